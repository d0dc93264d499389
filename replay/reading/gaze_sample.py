"""Some screens of each reader, with the outline of their texts, for judging if the two belong
together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.layout import Layout, lay_out
from replay.study.tables import Tables

_SCREENS = 300  # in all, shared out among the readers
_OF_A_READER = 6  # screens, at least
_ROWS = 256  # in which a text's outline is held, from top to bottom
_MARGIN = 3  # characters beside a line that count as on it
_HALF_LINE = 0.6  # pitches above and below a line that count as on it
_DRIFTS = np.array([0, -0.5, 0.5, -1, 1])  # pitches by which a whole screen's gaze may be off
_LONGEST_STEP = 30  # characters: a saccade in reading, even at twice the scale
_STEEPEST_STEP = 0.35  # of its length


@dataclass(frozen=True)
class Outlines:
    """Where each screen has text. Each array is (screens,) unless said, and is in pixels."""

    left: Floats
    right: Floats
    top: Floats  # the centre of the first line
    bottom: Floats
    pitch: Floats
    character: Floats
    direction: Floats  # 1, or -1 for right to left
    row_left: Floats  # (screens, _ROWS + 2), with an empty row above and below the text
    row_right: Floats

    @staticmethod
    def of(layout: Layout) -> "Outlines":
        """Every screen of the layout must have words."""
        blocks, lines, count = layout.blocks, layout.lines, len(layout.screen_blocks) - 1
        screen = blocks.screen[lines.block]
        pitch, character, direction = (
            ragged.group_medians(values[lines.block].astype(float), screen, count)
            for values in (blocks.pitch, blocks.character, blocks.direction)
        )
        left, right = ragged.group_extents(lines.left, lines.right, screen, count)
        top, bottom = ragged.group_extents(lines.y, lines.y, screen, count)
        none = np.zeros(0)
        bare = Outlines(left, right, top, bottom, pitch, character, direction, none, none)
        reach, margin = _HALF_LINE * pitch[screen], _MARGIN * character[screen]
        first, last = (bare.row(screen, lines.y + side * reach).clip(1, _ROWS) for side in (-1, 1))
        line, row = ragged.expand_ranges(first, last + 1)
        edges = ragged.group_extents(
            (lines.left - margin)[line],
            (lines.right + margin)[line],
            screen[line] * (_ROWS + 2) + row,
            count * (_ROWS + 2),
        )
        row_left, row_right = (edge.reshape(count, -1) for edge in edges)
        return replace(bare, row_left=row_left, row_right=row_right)

    def row(self, screen: Ints, y: Floats) -> Ints:
        """The row of its screen's outline in which each height lies."""
        reach = _HALF_LINE * self.pitch
        rows_a_pixel = _ROWS / (self.bottom - self.top + 2 * reach)
        place = (y - (self.top - reach)[screen]) * rows_a_pixel[screen]
        return np.asarray((place + 1).clip(0, _ROWS + 1).astype(int))

    def misses(self, screen: Ints, x: Floats, y: Floats) -> Bools:
        """Which points lie on no line of their screen."""
        cell = screen * (_ROWS + 2) + self.row(screen, y)
        return np.asarray((x < self.row_left.take(cell)) | (x > self.row_right.take(cell)))


@dataclass(frozen=True)
class GazeSample:
    """Fixations in time order, showing by showing. A showing is one presentation."""

    outlines: Outlines
    presentation: Ints  # (showings,) in the study
    reader: Ints  # (showings,)
    screen: Ints  # (showings,) into `outlines`
    showing: Ints  # (fixations,)
    x: Floats
    y: Floats

    @staticmethod
    def of(tables: Tables, counted: Bools) -> "GazeSample | None":
        """From the `counted` presentations that have gaze on running text; None if none has."""
        shown = tables.presentations
        has_text = (np.diff(tables.screens.offsets) > 0) & ~tables.lacks_running_text
        usable = np.flatnonzero(counted & has_text[shown.screen] & ~tables.by_pointer)
        if not len(usable):
            return None
        reader = ragged.group_ids(shown.table["participant"])[usable]
        wanted = max(_OF_A_READER, _SCREENS // len(np.unique(reader)))
        # Evenly spread over each reader's screens.
        place, step = ragged.occurrence(reader), wanted / np.bincount(reader)[reader]
        taken = np.floor(place * step) > np.floor((place - 1) * step)
        chosen = usable[taken]
        few = tables.only(chosen)
        showing, rows = ragged.expand_ranges(shown.offsets[chosen], shown.offsets[chosen + 1])
        x, y = (tables.fixations[axis].to_numpy(float)[shown.rows[rows]] for axis in "xy")
        known = np.isfinite(x + y)
        if not known.any():
            return None
        screen = few.screens.names.get_indexer(tables.screens.names[shown.screen[chosen]])
        outlines = Outlines.of(lay_out(few, "centred"))
        sample = GazeSample(outlines, chosen, reader[taken], screen, showing, x, y)
        return sample.only(known)

    def __len__(self) -> int:
        return len(self.screen)

    def only(self, kept: Bools) -> "GazeSample":
        """With these fixations, and the showings that have any."""
        showings, showing = np.unique(self.showing[kept], return_inverse=True)
        presentation, reader, screen = (
            values[showings] for values in (self.presentation, self.reader, self.screen)
        )
        return GazeSample(
            self.outlines, presentation, reader, screen, showing, self.x[kept], self.y[kept]
        )

    def of_text(self, values: Floats) -> Floats:
        """(fixations,) from a value for each screen."""
        return values[self.screen][self.showing]

    def total(self, values: Floats | Bools) -> Floats:
        """(showings,) from a value for each fixation."""
        return ragged.group_sums(values, self.showing, len(self))

    @cached_property
    def steps(self) -> tuple[Floats, Floats]:
        """The saccade to each fixation: pixels in the direction of reading, and pixels down."""
        first = ragged.run_starts(self.showing)
        along, down = (np.where(first, np.nan, np.diff(v, prepend=0)) for v in (self.x, self.y))
        return along * self.of_text(self.outlines.direction), down

    @cached_property
    def reads(self) -> Bools:
        """Which fixations are among three that go along a line. Few of a webcam's are."""
        along, down = self.steps
        onward = abs(down) < _STEEPEST_STEP * along
        onward &= along < _LONGEST_STEP * self.of_text(self.outlines.character)
        onward &= abs(down) < self.of_text(self.outlines.pitch) / 2
        middle = onward & np.roll(onward, -1)
        return np.asarray(middle | np.roll(middle, 1) | np.roll(middle, -1))

    def off_text(self, among: Bools) -> Floats:
        """(showings,) how many of these fixations miss the text, at the drift that suits best."""
        showing, x, y = self.showing[among], self.x[among], self.y[among]
        screen = self.screen[showing]
        pitch = self.outlines.pitch[screen]
        misses = (self.outlines.misses(screen, x, y + drift * pitch) for drift in _DRIFTS)
        return np.asarray(np.min([np.bincount(showing, m, len(self)) for m in misses], axis=0))
