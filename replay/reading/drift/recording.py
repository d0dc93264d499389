"""The fixations on the text, and the saccades between them, as drift correction measures them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import parallel, ragged
from replay.arrays import Bools, Floats, Ints, Numbers
from replay.progress import Progress
from replay.reading.drift.columns import Columns

_FULL_LINE = 16  # pitches: the usual width of a text
_FULL_PAGE = 10  # pitches: its usual height
_USUALLY_READ = 3  # pitches below the first line: the middle of what a reader who stops early sees
_SWEEP = 0.3  # share of the column's width: going back further may be a return sweep
_JUMP = 0.65  # pitches: a larger vertical step is more often a change of line than not
_GRID = 2.0**16
_BATCH = 50_000  # fixations decoded at once, which bounds the memory


@dataclass(frozen=True, eq=False)
class Recording:
    """The fixations that drift correction works on, and the measures that it takes of them.

    Each array is (fixations,) unless said, presentation by presentation and in time order.
    """

    columns: Columns
    screens: Ints  # (presentations,) the screen that each shows
    presentation: Ints
    column: Ints
    x: Floats  # pixels
    y: Floats

    def only(self, rows: Ints) -> "Recording":
        return Recording(
            self.columns,
            self.screens,
            self.presentation[rows],
            self.column[rows],
            self.x[rows],
            self.y[rows],
        )

    def batches(self, progress: Progress, doing: str) -> Iterator[Ints]:
        """Yield the fixations' indexes in batches of whole presentations, of like length."""
        offsets = ragged.run_offsets(self.first)
        lengths = np.diff(offsets)
        order = np.argsort(lengths, kind="stable")
        count = -(-len(self.x) // _BATCH)
        batch = (np.cumsum(lengths[order]) - 1) * count // max(len(self.x), 1)
        for number in np.unique(batch):
            progress(number / max(count, 1), doing)
            chosen = np.sort(order[batch == number])
            yield ragged.expand_ranges(offsets[chosen], offsets[chosen + 1])[1]

    def by_presentation(
        self, work: Callable[["Recording"], tuple[Floats, ...]], progress: Progress, doing: str
    ) -> list[Floats]:
        """Run `work` on each batch of the recording, and add up the arrays that it returns.

        Each must have the presentations as its last axis, with 0 for those of other batches.
        """
        batches = parallel.each(lambda rows: work(self.only(rows)), self.batches(progress, doing))
        totals = list(next(batches) if len(self.x) else work(self))
        for found in batches:
            totals = [total + values for total, values in zip(totals, found, strict=True)]
        return totals

    def total(self, values: Numbers | Bools) -> Floats:
        """Sum (…, fixations) values within each presentation, giving (…, presentations)."""
        sums = np.zeros((*values.shape[:-1], len(self.screens)))
        starts = np.flatnonzero(self.first)
        sums[..., self.presentation[starts]] = np.add.reduceat(values, starts, -1, float)
        return sums

    def mean(self, values: Numbers | Bools) -> Floats:
        """Average (…, fixations) values within each presentation; 0 where it has no fixation."""
        return self.total(values) / np.maximum(self.counts, 1)

    def step(self, values: Numbers) -> Floats:
        """The change since the fixation before; 0 at a presentation's first."""
        return np.where(self.first, 0.0, np.diff(values, prepend=0))

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.presentation, minlength=len(self.screens))

    @cached_property
    def first(self) -> Bools:
        """Whether each fixation is the first of its presentation."""
        return ragged.run_starts(self.presentation)

    @cached_property
    def time(self) -> Ints:
        """The number of earlier fixations in the presentation."""
        starts = np.cumsum(self.counts) - self.counts
        return np.arange(len(self.x)) - starts[self.presentation]

    @cached_property
    def pitch(self) -> Floats:
        return self.columns.pitch[self.screens][self.presentation]

    @cached_property
    def nearest_row(self) -> Ints:
        return self.columns.nearest_row(self.column, self.y)

    @cached_property
    def height(self) -> Floats:
        """How far each fixation lies below its nearest row, in pitches from -0.5 to 0.5."""
        return np.clip((self.y - self.columns.rows.y[self.nearest_row]) / self.pitch, -0.5, 0.5)

    @cached_property
    def width(self) -> Floats:
        """The width of each fixation's column, in pixels."""
        return self.columns.width[self.column]

    @cached_property
    def along(self) -> Floats:
        """x in the direction of reading, in pixels."""
        return self.x * self.columns.direction[self.column]

    @cached_property
    def landing(self) -> Floats:
        """Each fixation's place across its column: 0 where lines start, 1 at the other margin."""
        return _exact((self.along - self.columns.start[self.column]) / self.width)

    @cached_property
    def forward(self) -> Floats:
        """The incoming saccade in the direction of reading, as a share of the column's width."""
        return _exact(self.step(self.x) * self.columns.direction[self.column] / self.width)

    @cached_property
    def down(self) -> Floats:
        """The incoming saccade's vertical part, in pitches."""
        return _exact(self.step(self.y) / self.pitch)

    @cached_property
    def onward(self) -> Floats:
        """The incoming saccade in the direction of reading, in pitches."""
        return _exact(self.step(self.x) * self.columns.direction[self.column] / self.pitch)

    @cached_property
    def far_back(self) -> Bools:
        """Whether the incoming saccade is long enough for a return sweep."""
        return self.forward < -_SWEEP

    @cached_property
    def steep(self) -> Bools:
        """Whether the incoming saccade, by its height alone, changes line."""
        return np.asarray(abs(self.down) > _JUMP)

    @cached_property
    def jumped(self) -> Bools:
        """Whether the incoming saccade is steep enough to change line, and is no return sweep."""
        return self.steep & ~(self.far_back & (self.down > 0))

    @cached_property
    def at_the_front(self) -> Bools:
        """Whether the incoming saccade left from the lowest line that had been reached."""
        top = self.columns.top[self.screens][self.presentation]
        y = _exact((self.y - top) / self.pitch)
        # The first fixation was made before the text showed.
        lowest = ragged.running_maximum(np.where(self.first, y.min(), y), self.presentation)
        return np.roll(lowest - y <= _JUMP, 1) & (self.time > 1)

    def jumps_along(self, row: Ints) -> Bools:
        """Where a path through these rows changes line without a return sweep."""
        step = self.step(row)
        return np.asarray((step != 0) & ~(self.far_back & (step == 1)))

    @cached_property
    def place(self) -> Floats:
        """(3, fixations) each fixation's place on the page, as `place_on_page` gives it."""
        return place_on_page(self.columns, self.screens[self.presentation], self.x, self.y)


def _exact(ratios: Floats) -> Floats:
    """Ratios of lengths on a fine binary grid, which is the same at any pixel scale.

    Whole pixels often put a ratio right on a threshold, where rounding would otherwise decide.
    """
    return np.asarray(np.round(ratios * _GRID) / _GRID)


def place_on_page(columns: Columns, screen: Ints, x: Floats, y: Floats) -> Floats:
    """(3, fixations) the terms that drift is linear in: 1, and the way across and down the page.

    `x` and `y` are in pixels. The terms are in a usual page's widths and heights.
    """
    pitch = columns.pitch[screen]
    across = (x - columns.centre[screen]) / pitch / _FULL_LINE
    down = ((y - columns.top[screen]) / pitch - _USUALLY_READ) / _FULL_PAGE
    return np.stack([np.ones(len(x)), across, down])
