"""The log that the experiment's page saves, and the dwells in it.

Times are ms since the participant began, and positions are CSS pixels from the top left of the
page's stage, so they do not depend on the size of the window.
"""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Struct

from replay import ragged
from replay.arrays import Floats
from replay.errors import InputError

VERSION = 1
HEAD = 4096  # bytes, within which a log names its format

WordBox = tuple[str, float, float, float, float]  # the word, left, top, right and bottom
# The time, x and y (None outside the window), and the screen's word under the pointer, from 0.
PointerSample = tuple[float, float | None, float | None, Annotated[int, Meta(ge=-1)]]


class LoggedParagraph(Struct):
    name: str
    words: Annotated[list[WordBox], Meta(min_length=1)]


class LoggedScreen(Struct):
    """One showing of a screen. After a reload or a resize, the screen is shown again."""

    trial: str
    order: int  # the goal's place in this participant's order, from 1; 0 is practice
    step: int  # the screen's place in the trial, from 1
    goal: str
    paragraphs: Annotated[list[LoggedParagraph], Meta(min_length=1, max_length=2)]  # from the left
    start: float
    end: float
    pointer: list[PointerSample]  # each holds until the next
    answer: Literal["left", "right"] | None = None  # the arrow key
    confidence: int | None = None

    def __post_init__(self) -> None:
        words = len(self.words)
        if any(n >= words or (n >= 0 and None in (x, y)) for _, x, y, n in self.pointer):
            raise ValueError("the pointer is on a word that the screen does not have")

    @property
    def words(self) -> list[WordBox]:
        return [word for paragraph in self.paragraphs for word in paragraph.words]


class PointerLog(Struct):
    """One participant's sitting, as the experiment's page saves it."""

    version: Annotated[int, Meta(le=VERSION)]
    participant: Annotated[str, Meta(min_length=1)]
    sitting: str  # random: it tells two people with one code from two saves of one log
    procedure: Literal["pairs", "single"]
    finished: bool
    screens: list[LoggedScreen]


class Dwells(NamedTuple):
    """The pointer's stays on words. Each array is (dwells,), in pixels or ms."""

    x: Floats
    y: Floats
    duration: Floats
    start: Floats


def is_log(head: bytes) -> bool:
    """Whether a file that begins with these bytes is a log."""
    return b'"replay-pointer-log"' in head


def parse(text: str, path: Path) -> list[PointerLog]:
    """The logs in a file's text: one, or one a line as JATOS exports them."""
    try:
        return msgspec.json.Decoder(PointerLog).decode_lines(text)
    except msgspec.DecodeError as error:
        if f"<= {VERSION} - at" in str(error) and "].version" in str(error):
            raise InputError(f"{path}: a later Replay wrote this log. Upgrade Replay.") from None
        raise InputError(
            f"{path}: this log of an experiment is damaged ({error}). Save it again: open the "
            "page in the participant's browser, and enter their code."
        ) from None


def stays(screen: LoggedScreen) -> Dwells:
    """Every stay of the pointer on one word, however short or long, at its mean position."""
    time, x, y, word = np.array(screen.pointer, float).reshape(-1, 4).T
    held = np.diff(time, append=screen.end)
    stay = np.cumsum(ragged.run_starts(word)) - 1
    kept = (word >= 0) & (held > 0)
    left, top, right, bottom = np.array([box[1:] for box in screen.words])[word[kept].astype(int)].T
    # Between two words or lines, the page shows the window of the nearest point in the box.
    x, y = np.clip(x[kept], left, right - 0.1), np.clip(y[kept], top, bottom - 0.1)
    _, first, stay = np.unique(stay[kept], return_index=True, return_inverse=True)
    duration = np.bincount(stay, held[kept]).astype(float)
    mean_x, mean_y = (np.bincount(stay, held[kept] * along) / duration for along in (x, y))
    return Dwells(mean_x.round(1), mean_y.round(1), duration, time[kept][first])
