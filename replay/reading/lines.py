"""The nearest paragraph within reach of a point, and that paragraph's nearest line."""

import numpy as np

from replay import parallel, ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.layout import Layout
from replay.study.settings import Settings

EDGE = 1e-6  # pixels: a point on an edge is inside, whatever the rounding
_TIE = 1e-8  # of a pitch: distances this close are equal, at any pixel scale
ANY_REACH = Settings(reach_vertical=100, reach_sideways=100)


def nearest_block(layout: Layout, screen: Ints, x: Floats, y: Floats, settings: Settings) -> Ints:
    """The nearest block of its screen to each point (x, y) in pixels; -1 if none is in reach."""
    return parallel.by_rows(
        lambda rows: _nearest_block(layout, screen[rows], x[rows], y[rows], settings), len(x)
    )


def _nearest_block(layout: Layout, screen: Ints, x: Floats, y: Floats, settings: Settings) -> Ints:
    blocks = layout.blocks
    best, distance = np.full(len(x), -1), np.full(len(x), np.inf)
    for rows, block in ragged.nth_members(layout.screen_blocks, screen):
        beside = outside(x[rows], blocks.left[block], blocks.right[block])
        beyond = outside(y[rows], blocks.top[block], blocks.bottom[block])
        pitch = blocks.pitch[block]
        away = np.sqrt(beside**2 + beyond**2)
        better = (
            (beside <= (settings.reach_sideways + _TIE) * pitch)
            & (beyond <= (settings.reach_vertical + _TIE) * pitch)
            & (away < distance[rows] - _TIE * pitch)
        )
        best[rows[better]], distance[rows[better]] = block[better], away[better]
    return best


def nearest_line(layout: Layout, block: Ints, y: Floats) -> Ints:
    """The nearest line of its block to each y in pixels, or -1 where the block is -1.

    A point halfway between two lines gets the upper one.
    """
    lines, offsets = layout.lines, layout.blocks.lines
    # Paragraphs end to end on one axis. Rounding is harmless, as both neighbours are compared.
    low, high = lines.y.min(initial=0), lines.y.max(initial=0)
    room = high - low + 1
    axis = lines.block * room + lines.y

    def nearest(span: slice) -> Ints:
        rows = np.flatnonzero(block[span] >= 0)
        inside, height = block[span][rows], y[span][rows]
        below = np.searchsorted(axis, inside * room + height.clip(low, high))
        above = np.maximum(below - 1, offsets[inside])
        below = np.minimum(below, offsets[inside + 1] - 1)
        line = np.where(in_upper_half(height, lines.y[above], lines.y[below]), above, below)
        return ragged.scatter(line, rows, span.stop - span.start, -1)

    return parallel.by_rows(nearest, len(block))


def in_upper_half(y: Floats, upper: Floats, lower: Floats) -> Bools:
    """Whether each y is nearer to the upper of two heights than to the lower, or halfway."""
    return np.asarray(y - upper <= (0.5 + _TIE) * (lower - upper))


def line_below(layout: Layout, screen: int, line: Ints, step: int) -> Ints:
    """The line next below (1) or above (-1) each of a screen's lines, in any paragraph, or -1."""
    lines, blocks = layout.lines, layout.blocks
    others = np.arange(*blocks.lines[layout.screen_blocks[screen : screen + 2]])
    distinct, which = np.unique(line, return_inverse=True)
    own, other = lines.block[distinct, None], lines.block[others]
    stacked = (blocks.left[other] <= blocks.right[own]) & (blocks.left[own] <= blocks.right[other])
    distance = (lines.y[others] - lines.y[distinct, None]) * step
    distance = np.where(stacked & (distance > 0), distance, np.inf)
    return np.where(np.isfinite(distance.min(axis=1)), others[distance.argmin(axis=1)], -1)[which]


def outside(value: Floats, low: Floats, high: Floats) -> Floats:
    """How far a value lies outside a range."""
    return np.asarray(np.maximum(np.maximum(low - value, value - high), 0))
