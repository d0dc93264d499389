"""The word that each fixation counts for, in the reading measures."""

import numpy as np

from replay import parallel, ragged
from replay.arrays import Floats, Ints
from replay.reading.layout import Layout
from replay.reading.lines import ANY_REACH, nearest_block, nearest_line
from replay.reading.trace import Trace


def grown_boxes(layout: Layout) -> Floats:
    """(4, words) boxes that meet their neighbours halfway. Outer edges grow as much as usual."""
    words, lines = layout.words, layout.lines
    order = ragged.order_in_groups(words.line, words.box[0] + words.box[2])
    box = np.empty_like(words.box)
    box[0, order], box[2, order] = _grow(
        words.box[0, order], words.box[2, order], words.line[order], words.block[order]
    )
    tops, bottoms = ragged.group_extents(words.box[1], words.box[3], words.line, len(lines.y))
    tops, bottoms = _grow(tops, bottoms, lines.block, lines.block)
    box[1], box[3] = tops[words.line], bottoms[words.line]
    return box


def _grow(low: Floats, high: Floats, run: Ints, block: Ints) -> tuple[Floats, Floats]:
    after = np.flatnonzero(~ragged.run_starts(run))
    half = np.maximum(low[after] - high[after - 1], 0) / 2
    usual = np.nan_to_num(ragged.group_medians(half, block[after], block.max(initial=0) + 1))[block]
    before, beyond = usual, usual.copy()
    before[after], beyond[after - 1] = half, half
    return low - before, high + beyond


def fixated_words(trace: Trace) -> Ints:
    """(fixations,) the word whose grown box holds it, or -1."""
    layout, gaze, study = trace.layout, trace.gaze, trace.study
    words, lines, box = layout.words, layout.lines, grown_boxes(layout)
    presentations = study.tables.presentations
    # A box can stretch past the models' reach, and still holds what falls in it.
    nearest, lost = gaze.line.copy(), np.flatnonzero((gaze.line < 0) & ~gaze.excluded)
    screen = presentations.screen[presentations.of_fixation[lost]]
    block = nearest_block(layout, screen, gaze.x[lost], gaze.y[lost], ANY_REACH)
    nearest[lost] = nearest_line(layout, block, gaze.y[lost])

    top = ragged.group_extents(box[1], box[3], words.line, len(lines.y))[0]
    order = ragged.order_in_groups(words.line, box[0])
    tops = ragged.SortedGroups(lines.block, top)
    lefts = ragged.SortedGroups(words.line[order], box[0, order])

    def holding(span: slice) -> Ints:
        rows = np.flatnonzero(nearest[span] >= 0)
        x, y, line = gaze.x[span][rows], gaze.y[span][rows], nearest[span][rows]
        as_recorded, block = np.isnan(gaze.confidence[span][rows]), lines.block[line]
        at_height = np.maximum(tops.search(block, y, "right") - 1, layout.blocks.lines[block])
        line = np.where(as_recorded, at_height, line)
        word = order[lefts.search(line, x, "right") - 1]
        inside = (words.line[word] == line) & (box[0, word] <= x) & (x < box[2, word])
        inside &= ~as_recorded | ((box[1, word] <= y) & (y < box[3, word]))
        return ragged.scatter(word[inside], rows[inside], span.stop - span.start, -1)

    return parallel.by_rows(holding, len(nearest))
