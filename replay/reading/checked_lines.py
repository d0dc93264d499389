"""The record of a screen's lines at the moment when the researcher accepted them.

A check vouches for the lines that were seen. If a correction, a setting or a later release of the
drift correction changes any of them, the screen is no longer checked.
"""

import numpy as np

from replay.arrays import Bools, Ints
from replay.reading.layout import Layout


def numbered_on_screen(layout: Layout, screen: int | Ints, line: Ints) -> Ints:
    """Turn the layout's line indexes into numbers from 1 through all of a screen's paragraphs.

    A fixation off the text, whose line is -1, gets 0.
    """
    first = layout.blocks.lines[layout.screen_blocks[screen]]
    return np.where(line < 0, 0, line - first + 1)


def record(numbers: Ints) -> str:
    """The text that stores a screen's line numbers from `numbered_on_screen`, such as "1 1 2 0"."""
    return " ".join(map(str, numbers.tolist()))


def still_holds(recorded: str, numbers: Ints, excluded: Bools) -> bool:
    """Whether every fixation that is not excluded has the line that was recorded for it."""
    then = np.array(recorded.split())
    return len(then) == len(numbers) and bool(((then == numbers.astype(str)) | excluded).all())
