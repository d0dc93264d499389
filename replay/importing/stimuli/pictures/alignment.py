"""Sharing out a picture's marks among the words of its text, by their widths and the blanks."""

from dataclasses import dataclass

import numpy as np

from replay.arrays import Floats, Ints

_MOST_MARKS = 24  # in one word; letters that nearly touch are one mark
_BLANK_WEIGHT = 6  # blanks are surer evidence than widths, as the font is unknown
_OMISSION = 3.0  # the cost of leaving out a dot or a block: that of one word that fits badly


@dataclass(frozen=True)
class InkMarks:
    """Runs of inked columns in reading order. Each array has a value for each mark."""

    box: Floats  # (marks, 4): left, top, right, bottom
    blank: Floats  # pixels before it; infinite where a line begins
    omit_from: Ints  # the first of the marks that may be left out, ending with it; or -1


def align(marks: InkMarks, widths: Floats, character: float, space: float) -> Ints | None:
    """Each word's first and last mark, (words, 2), at least cost; None if they cannot all have one.

    `widths` holds the words' expected widths, and `space` the narrowest space, all in pixels.
    """
    count = len(marks.blank)
    # Row k describes a word of k + 1 marks that ends with each mark.
    first = np.arange(count) - np.arange(_MOST_MARKS)[:, None]
    possible, first = first >= 0, np.maximum(first, 0)
    left, right = marks.box[:, 0], marks.box[:, 2]
    width = np.maximum(right, right[first]) - np.minimum(left, left[first])
    as_space = _BLANK_WEIGHT * np.maximum(1 - marks.blank / space, 0)
    as_letter_gap = _BLANK_WEIGHT * np.maximum(marks.blank / space - 0.8, 0)
    within = np.cumsum(np.vstack([np.zeros(count), as_letter_gap[first[:-1]]]), axis=0)
    blanks = np.where(possible, within + as_space[first], np.inf)

    omissions = [
        (int(marks.omit_from[n]), int(n) + 1) for n in np.flatnonzero(marks.omit_from >= 0)
    ]
    # For the words so far, the least cost of using the first n marks, and how that ends:
    # with a word of so many marks, or with 0 for an omission.
    cost = np.append(0.0, np.full(count, np.inf))
    endings = np.zeros((len(widths) + 1, count + 1), np.int8)
    _omit(cost, endings[0], omissions)
    for word, expected in enumerate(widths, 1):
        error = (width - expected) / (0.5 * character + 0.08 * expected)
        options = cost[first] + blanks + np.log1p(error**2)
        endings[word, 1:] = options.argmin(axis=0) + 1
        cost = np.append(np.inf, options.min(axis=0))
        _omit(cost, endings[word], omissions)
    return _traced(endings, marks) if np.isfinite(cost[-1]) else None


def _omit(cost: Floats, ending: Ints, omissions: list[tuple[int, int]]) -> None:
    for start, stop in omissions:
        if cost[start] + _OMISSION < cost[stop]:
            cost[stop], ending[stop] = cost[start] + _OMISSION, 0


def _traced(endings: Ints, marks: InkMarks) -> Ints:
    spans, word, used = [], len(endings) - 1, len(marks.blank)
    while word:
        if length := int(endings[word, used]):
            spans.append((used - length, used - 1))
            word, used = word - 1, used - length
        else:
            used = int(marks.omit_from[used - 1])
    return np.array(spans[::-1], np.int64)
