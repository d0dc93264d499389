"""The record of a screen's lines at the moment when the researcher accepted them.

A check vouches for the lines that were seen. If a correction, a setting or a later release of the
drift correction changes any of them, the screen is no longer checked.
"""

import numpy as np

from replay.arrays import Bools, Ints
from replay.reading.layout import Layout


def numbered_on_screen(layout: Layout, screen: int | Ints, line: Ints) -> Ints:
    """The layout's lines, numbered from 1 through all of a screen's paragraphs; 0 off the text."""
    first = layout.blocks.lines[layout.screen_blocks[screen]]
    return np.where(line < 0, 0, line - first + 1)


def record(numbers: Ints) -> str:
    """Each fixation's line, as `numbered_on_screen` gives it, in a text such as "1 1 2 0"."""
    return " ".join(map(str, numbers.tolist()))


def still_holds(recorded: str, numbers: Ints, excluded: Bools) -> bool:
    """Whether every fixation that is not excluded has the line that was recorded for it."""
    then = np.array(recorded.split())
    return len(then) == len(numbers) and bool(((then == numbers.astype(str)) | excluded).all())
