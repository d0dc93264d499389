"""The lines that drift can confuse: those that stand above one another on a screen.

A *column* is a stack of paragraphs. Its *rows* are their lines from top to bottom, with blank rows
above and below, so that a fixation off the text need not be explained as drift.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.layout import Layout
from replay.reading.lines import in_upper_half

BLANK_ROWS = 6  # at each end: 2 within reach, 2 more as candidates and 2 for a whole-line shift
_BLANK_ROWS_IN_REACH = 2
_TALL = 20.5  # pitches: a longer text was most likely scrolled, which moves the drift over it
_OVERLAP = 0.05  # characters by which paragraphs may overlap sideways and still stand side by side


@dataclass(frozen=True)
class Rows:
    """The rows of all columns, column by column. Each array is (rows,); positions are pixels."""

    column: Ints
    y: Floats
    start: Floats  # x times the direction of reading, so that it always grows along the line
    end: Floats
    line: Ints  # of the layout; the nearest one for a blank row
    blank: Bools
    opens_paragraph: Bools
    closes_paragraph: Bools


@dataclass(frozen=True)
class Columns:
    """The columns of all a study's screens, with their rows and each screen's extent."""

    rows: Rows
    row_of_line: Ints  # (lines,)
    of_block: Ints  # (blocks,)
    offsets: Ints  # (columns + 1,) into the rows
    # (columns,), in pixels
    direction: Ints  # 1, or -1 for right to left
    start: Floats  # as for rows
    width: Floats
    # (screens,), in pixels
    pitch: Floats
    centre: Floats  # the x of the middle of the text
    top: Floats  # the y of its first line
    bottom: Floats  # and of its last

    @cached_property
    def tall(self) -> Bools:
        """(screens,) whether the text is so long that one plane will not describe its drift."""
        return np.asarray(self.bottom - self.top > _TALL * self.pitch)

    @cached_property
    def _heights(self) -> ragged.SortedGroups:
        return ragged.SortedGroups(self.rows.column, self.rows.y)

    def nearest_row(self, column: Ints, y: Floats) -> Ints:
        """The row of its column that is nearest to each y in pixels, among those within reach."""
        rows, spare = self.rows, BLANK_ROWS - _BLANK_ROWS_IN_REACH
        below = self._heights.search(column, y)
        below = below.clip(self.offsets[column] + spare + 1, self.offsets[column + 1] - spare - 1)
        upper, lower = rows.y[below - 1], rows.y[below]
        return np.asarray(below - in_upper_half(y, upper, lower))


def find_columns(layout: Layout) -> Columns:
    """Stack a layout's paragraphs into columns, and add the blank rows at their ends."""
    blocks, lines, screens = layout.blocks, layout.lines, len(layout.screen_blocks) - 1
    of_block = _stack(layout)
    count = int(of_block.max(initial=-1)) + 1
    a_block = ragged.first_rows(of_block)
    direction = blocks.direction[a_block]
    left, right = ragged.group_extents(blocks.left, blocks.right, of_block, count)
    start = np.where(direction > 0, left, -right)

    ordered = ragged.order_in_groups(of_block[lines.block], lines.y)
    line_offsets = ragged.group_offsets(of_block[lines.block[ordered]], count)
    pitch = _screen_pitch(layout, ordered, line_offsets)
    column, place = ragged.expand_ranges(
        line_offsets[:-1] - BLANK_ROWS, line_offsets[1:] + BLANK_ROWS
    )
    on_text = place.clip(line_offsets[column], line_offsets[column + 1] - 1)
    line, blank = ordered[on_text], place != on_text
    line_start = np.where(direction[column] > 0, lines.left[line], -lines.right[line])
    row_start = np.where(blank, start[column], line_start)
    length = np.where(blank, (right - left)[column], (lines.right - lines.left)[line])
    rows = Rows(
        column,
        lines.y[line] + (place - on_text) * pitch[blocks.screen[a_block]][column],
        row_start.astype(np.float32),
        (row_start + length).astype(np.float32),
        line,
        blank,
        ~blank & (line == blocks.lines[lines.block[line]]),
        ~blank & (line == blocks.lines[lines.block[line] + 1] - 1),
    )
    text_left, text_right = ragged.group_extents(blocks.left, blocks.right, blocks.screen, screens)
    top, bottom = ragged.group_extents(blocks.top, blocks.bottom, blocks.screen, screens)
    # A screen without words has infinite extents, and any finite place will do.
    extents = np.nan_to_num([text_left, text_right, top, bottom], posinf=0, neginf=0)
    text_left, text_right, top, bottom = extents
    return Columns(
        rows,
        ragged.scatter(np.flatnonzero(~blank), line[~blank], len(lines.y), 0),
        of_block,
        ragged.group_offsets(column, count),
        direction,
        start,
        np.where(right > left, right - left, 1),
        pitch,
        (text_left + text_right) / 2,
        top,
        bottom,
    )


def _stack(layout: Layout) -> Ints:
    """Each block's column. Blocks that overlap sideways share one, unless two of them are level."""
    blocks = layout.blocks
    count = len(blocks.screen)
    if not count:
        return np.zeros(0, int)
    order = ragged.order_in_groups(blocks.screen, blocks.left)
    reached = ragged.running_maximum(blocks.right[order], blocks.screen[order])
    starts = ragged.run_starts(blocks.screen[order])
    starts[1:] |= blocks.left[order][1:] > reached[:-1] - _OVERLAP * blocks.character[order][1:]
    group = ragged.scatter(np.cumsum(starts) - 1, order, count, 0)

    order = ragged.order_in_groups(group, blocks.top)
    upper, lower = order[:-1], order[1:]
    level = blocks.top[lower] - blocks.bottom[upper] < blocks.character[lower] / 2
    tangled = np.isin(group, group[lower[level & (group[lower] == group[upper])]])
    return ragged.group_ids(np.where(tangled, count + np.arange(count), group))


def _screen_pitch(layout: Layout, ordered: Ints, line_offsets: Ints) -> Floats:
    """(screens,) the pitch of the paragraphs; in a list of single lines, that of the list."""
    blocks, lines, screens = layout.blocks, layout.lines, len(layout.screen_blocks) - 1
    several = np.diff(blocks.lines) > 1
    within = ragged.group_medians(blocks.pitch[several], blocks.screen[several], screens)
    lower = np.setdiff1d(np.arange(len(ordered)), line_offsets, assume_unique=True)
    gaps = lines.y[ordered[lower]] - lines.y[ordered[lower - 1]]
    between = ragged.group_medians(gaps, blocks.screen[lines.block[ordered[lower]]], screens)
    assumed = ragged.group_medians(blocks.pitch, blocks.screen, screens)
    pitch = np.where(np.isnan(within), np.fmin(between, assumed), within)
    return np.asarray(np.where(pitch > 0, pitch, 1))
