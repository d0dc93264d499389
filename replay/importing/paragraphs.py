"""Telling a screen's paragraphs apart by their layout."""

import numpy as np

from replay.importing.options import ImportOptions
from replay.models.layout import find_lines
from replay.study import ragged
from replay.study.ragged import Floats, Ints

_GUTTER = 2.5  # character widths of blank that part two paragraphs on one line
_BLANK_LINE = 1.4  # line pitches that part two paragraphs above each other


def infer(box: Floats, character: float, options: ImportOptions) -> tuple[Ints, Ints]:
    """Each word's paragraph, and the words in reading order.

    Words on a line keep the order they came in, which may be right to left.
    """
    left, top, right, bottom = box.T
    x, y = (left + right) / 2, (top + bottom) / 2
    split_x, split_y = options.splits()
    cell = ragged.codes(np.searchsorted(split_x, x), np.searchsorted(split_y, y))
    piece = _pieces(box, cell, np.inf if options.paragraphs == "one" else _GUTTER * character)
    starts, ends = ragged.extents(left, right, piece, piece.max() + 1)
    level = ragged.medians(y, piece, len(starts))
    if options.paragraphs == "auto":
        paragraph = _stack(starts, ends, level, cell[np.unique(piece, return_index=True)[1]])[piece]
    else:
        paragraph = cell if options.paragraphs == "one" else piece
    paragraph = ragged.codes(paragraph)
    return paragraph, np.argsort(_lines(box, paragraph), kind="stable")


def _lines(box: Floats, group: Ints) -> Ints:
    return find_lines(box.T, group, group.max() + 1)[0]


def _pieces(box: Floats, cell: Ints, gutter: float) -> Ints:
    """Runs of words on one line, with no wide blank among them."""
    left, right, row = box[:, 0], box[:, 2], _lines(box, cell)
    order = np.lexsort((left, row))
    new = ragged.changes(row[order]) | (left[order] - np.roll(right[order], 1) > gutter)
    return ragged.scatter(np.cumsum(new) - 1, order, len(row), 0)


def _stack(starts: Floats, ends: Floats, level: Floats, cell: Ints) -> Ints:
    """Joins pieces that lie one line above each other."""
    below = []
    for n in range(len(starts)):
        overlap = (starts < ends[n]) & (ends > starts[n]) & (cell == cell[n]) & (level > level[n])
        drop = np.where(overlap, level - level[n], np.inf)
        below.append((np.flatnonzero(overlap & (drop <= 1.1 * drop.min())), drop.min()))
    drops = [drop for pieces, drop in below if len(pieces)]
    pitch = np.percentile(drops, 25, method="lower") if drops else 0
    label = np.arange(len(starts))
    for n, (pieces, drop) in enumerate(below):
        if drop <= _BLANK_LINE * pitch:
            label[np.isin(label, label[pieces])] = label[n]
    return label
