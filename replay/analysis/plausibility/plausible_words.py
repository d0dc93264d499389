"""The screens whose boxes are not the words of a running text.

Such a screen replays without word measures. A study that has little else is refused.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.layout import find_lines, is_vertical
from replay.semantics import tokens
from replay.study.stacked import StackedTable
from replay.study.tables import BOX

_REGION = re.compile(r"(?i)(ia|aoi|roi|region|area|rect\w*|interest.?area|line|box)[ _.-]?\d+")
_LINE = 4  # words in a box; fewer may be a name or a phrase
_PILED = 0.6  # of the narrower box; padding overlaps less
_JUMBLED = 0.15  # of a paragraph's words step backwards; in a sorted list, half do
_FEW = 3  # odd boxes, which an ordinary screen may have
_VERTICAL = (
    "the text runs vertically, which Replay's models of lines and of the perceptual window do not "
    "cover. Keep only the horizontal screens."
)


def is_region(label: str) -> bool:
    """A name or a number for an area, where its word should be."""
    return bool(_REGION.fullmatch(label))


def is_line(label: str) -> bool:
    return len(re.split(r"[\s_^]+", label)) >= _LINE


def is_letter(label: str) -> bool:
    """Whether a box's label is a single letter. One Chinese character may well be a word."""
    return tokens.length(label) == 1 and not tokens.unspaced(label)


class Finding(NamedTuple):
    wrong: Bools  # (words,) of `Boxes`; any one condemns its screen
    kind: str  # what the screen's boxes are, in a few words
    problem: str  # the cause and the remedy, with a word's cells in braces


class Boxes:
    """The words of a table, paragraph by paragraph. Each array is (words,)."""

    def __init__(self, words: StackedTable) -> None:
        frame = words.frame
        rows = np.flatnonzero(frame["word"].notna())
        screen = ragged.group_ids(frame["screen"])[rows]
        block = ragged.group_ids(screen, frame["paragraph"].take(rows))
        order = np.argsort(block, kind="stable")
        self.rows, self.screen, self.block = rows[order], screen[order], block[order]
        self.box = np.array([frame[name].to_numpy(float)[self.rows] for name in BOX])
        self.token, spellings = pd.factorize(frame["word"].take(self.rows))
        self.spellings = spellings.tolist()

    def each(self, test: Callable[[str], float]) -> Floats:
        return np.array([test(word) for word in self.spellings])[self.token]

    def mostly(self, flags: Floats | Bools, group: Ints, share: float = 0.5) -> Bools:
        """For each word, whether more than this share of its group is flagged."""
        return np.asarray(np.bincount(group, flags) > share * np.bincount(group))[group]


class OddScreen(NamedTuple):
    kind: str  # what its boxes are, in a few words
    fault: str  # the message, should the study be refused for it


def odd_screens(words: StackedTable) -> dict[str, OddScreen]:
    """The screens of a word table that are not running text, by name.

    Screens with the same words and boxes are judged once.
    """
    distinct, found = words.distinct, dict[int, OddScreen]()
    if not len((boxes := Boxes(distinct)).rows):
        return {}
    # Boxes that are not words are usually out of order too, so the first finding counts.
    for wrong, kind, problem in (*_not_words(boxes), *(check(boxes) for check in _OF_PLACES)):
        screens, first = np.unique(boxes.screen[wrong], return_index=True)
        for screen, row in zip(screens.tolist(), boxes.rows[wrong][first].tolist(), strict=True):
            if screen not in found:
                found[screen] = OddScreen(kind, distinct.message(row, problem))
    names = zip(words.frame["screen"].unique(), words.screen_content[1].tolist(), strict=True)
    return {name: found[content] for name, content in names if content in found} if found else {}


def _not_words(boxes: Boxes) -> Iterator[Finding]:
    remedy = (
        "Give a box for each word, or import the screen's text with its picture or font (see "
        "“Word boxes” in the manual)."
    )
    region, line = boxes.each(is_region), boxes.each(is_line)
    # Bare numbers name regions if they count upwards, which numbers that are read do not.
    number = boxes.each(lambda word: int(word) if word.isdecimal() and len(word) < 6 else np.nan)
    counting = np.isin(np.diff(number, prepend=np.nan), (0, 1))
    region = region + (boxes.mostly(counting, boxes.screen, 0.8) & ~np.isnan(number))
    yield Finding(
        boxes.mostly(region, boxes.screen) & (region > 0),
        "regions",
        f"“{{word}}” on screen “{{screen}}” names a region, and is no word of its text. {remedy}",
    )
    yield Finding(
        _holds_lines(boxes, line > 0),
        "whole lines",
        f"the box of “{{word}}” on screen “{{screen}}” holds a line, not a word. {remedy}",
    )
    # Letters with a space between them are a string of one-letter words.
    left, _, right, _ = boxes.box
    gap = np.maximum(left - np.roll(right, 1), np.roll(left, 1) - right)
    follows = ~ragged.run_starts(boxes.block)
    letter = boxes.each(is_letter) > 0
    several = np.bincount(boxes.screen)[boxes.screen] > _FEW
    letters = boxes.mostly(letter, boxes.screen, 0.9) & several
    letters &= boxes.mostly(follows & (gap < (right - left) / 2), boxes.screen)
    again = follows & (boxes.token == np.roll(boxes.token, 1))
    # A row for each character may stand under the name of its word.
    lengths = boxes.each(tokens.length)
    run = np.cumsum(~again)
    spelt = (np.bincount(run)[run] == lengths) & (lengths > 1)
    spelt &= boxes.mostly(follows & (gap < (right - left) / 10), boxes.screen)
    yield Finding(
        letters | (boxes.mostly(spelt, boxes.screen) & several),
        "single letters",
        "the boxes of screen “{screen}” hold single letters, not words. Join them into words: "
        "`replay import` does so where the spaces show, or if given the text in a .txt file of "
        "the screen's name.",
    )


def _holds_lines(boxes: Boxes, line: Bools) -> Bools:
    """Whether most of a screen's letters are in such boxes: a question may have short answers."""
    letters = boxes.each(len)
    in_lines = np.bincount(boxes.screen, letters * line) > np.bincount(boxes.screen, letters) / 2
    return np.asarray(line & in_lines[boxes.screen])


def _piled(boxes: Boxes) -> Finding:
    line = find_lines(boxes.box, boxes.screen, boxes.screen.max() + 1)[0]
    order = ragged.order_in_groups(line, boxes.box[0] + boxes.box[2])
    box = boxes.box[:, order]
    before, size = np.roll(box, 1, axis=1), box[2:] - box[:2]
    shared = np.minimum(box[2:], before[2:]) - np.maximum(box[:2], before[:2])
    covered = (shared > _PILED * np.minimum(size, np.roll(size, 1, axis=1))).all(axis=0)
    # Padding overlaps too, but only with the next word, and both edges move on.
    padded = (abs(np.diff(order, prepend=0)) == 1) & (box[0] > before[0]) & (box[2] > before[2])
    piled = np.zeros(len(order), bool)
    piled[order] = covered & ~padded & ~ragged.run_starts(line[order])
    many = np.bincount(boxes.screen, piled)[boxes.screen] >= _FEW
    return Finding(
        piled & (many | boxes.mostly(piled, boxes.screen, 0.2)),
        "on top of each other",
        "the box of “{word}” lies on top of another word's, as do others of screen “{screen}”. "
        "These look like the words of several screens: give each its own name in a column "
        "“screen” (when importing, --column screen=NAME), or its own file.",
    )


def _vertical(boxes: Boxes) -> Finding:
    _, top, _, bottom = boxes.box
    stacked = boxes.mostly(np.diff(top, prepend=np.inf) > (bottom - top) / 2, boxes.block, 0.4)
    vertical = np.zeros(len(top), bool)
    for block in np.unique(boxes.block[stacked]):
        span = slice(*np.searchsorted(boxes.block, [block, block + 1]))
        words = [boxes.spellings[token] for token in boxes.token[span]]
        vertical[span] = is_vertical(words, boxes.box[:, span].T)
    return Finding(vertical, "vertical text", f"on screen “{{screen}}”, {_VERTICAL}")


def _out_of_order(boxes: Boxes) -> Finding:
    """A few misplaced words on the odd screen are in published data too, and only get a note."""
    backward = backward_steps(boxes.box, boxes.block, boxes.each(direction))
    count = np.bincount(boxes.block, backward)
    # Words that were sorted by their numbers as text (1, 10, 11, 2) step back once in every ten.
    usual = (count > 1).mean() >= 0.5
    return Finding(
        backward & (usual | boxes.mostly(backward, boxes.block, _JUMBLED)),
        "out of reading order",
        "“{word}” stands before the word listed above it, so the words of screen “{screen}” are "
        "not in reading order. Sort the rows as they are read, and give each paragraph or column "
        "its own id.",
    )


_OF_PLACES = _piled, _vertical, _out_of_order


def direction(word: str) -> int:
    """1 for left to right, -1 for right to left, and 0 for a number or a sign."""
    return -1 if tokens.right_to_left(word) else int(any(map(str.isalpha, word)))


def backward_steps(box: Floats, block: Ints, script: Floats) -> Bools:
    """For each word, whether it stands before the word that is listed before it.

    `box` is (4, words), `block` is sorted, and `script` is each word's `direction`.
    """
    line = find_lines(box, block, block.max() + 1)[0]
    follows = ~ragged.run_starts(block)
    # Footnote marks, numbers and words in another script may stand anywhere.
    usual = np.where(np.bincount(block, script) < 0, -1, 1)[block]
    judged = follows & (script == usual) & (np.roll(script, 1) == usual)
    along = judged & (line == np.roll(line, 1))
    against = along & (np.diff(box[0] + box[2], prepend=0) * usual < 0)
    # Mirror writing, or Hebrew in Latin letters, runs the other way throughout.
    mirrored = (np.bincount(block, against) == np.bincount(block, along))[block] & (usual > 0)
    near, far = np.where(usual > 0, box[[0, 2]], -box[[2, 0]])
    # A title may reach over both columns, so only the word before shows where the first ends.
    new_column = near > np.roll(far, 1)
    rises = follows & (np.roll(box[1] + box[3], 1) - (box[1] + box[3]) > box[3] - box[1])
    new_column &= np.bincount(block, rises)[block] < _FEW
    return np.asarray((judged & rises & ~new_column) | (against & ~mirrored))
