"""The word that each fixation counts for, in the reading measures."""

import numpy as np

from replay import ragged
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
    words, box = layout.words, grown_boxes(layout)
    screen = study.tables.presentations.screen[study.tables.presentations.of_fixation]
    # A box can stretch past the models' reach, and still holds what falls in it.
    line, lost = gaze.line.copy(), np.flatnonzero((gaze.line < 0) & ~gaze.excluded)
    block = nearest_block(layout, screen[lost], gaze.x[lost], gaze.y[lost], ANY_REACH)
    line[lost] = nearest_line(layout, block, gaze.y[lost])

    rows = np.flatnonzero(line >= 0)
    x, y, line = gaze.x[rows], gaze.y[rows], line[rows]
    as_recorded = np.isnan(gaze.confidence[rows])
    block = layout.lines.block[line]
    tops = ragged.group_extents(box[1], box[3], words.line, len(layout.lines.y))[0]
    holding = ragged.search_in_groups(layout.lines.block, tops, block, y, "right") - 1
    line = np.where(as_recorded, np.maximum(holding, layout.blocks.lines[block]), line)

    order = ragged.order_in_groups(words.line, box[0])
    word = order[ragged.search_in_groups(words.line[order], box[0, order], line, x, "right") - 1]
    inside = (words.line[word] == line) & (box[0, word] <= x) & (x < box[2, word])
    inside &= ~as_recorded | ((box[1, word] <= y) & (y < box[3, word]))
    return ragged.scatter(word[inside], rows[inside], len(gaze.x), -1)
