"""Reading measures of words or regions, as Data Viewer defines them: one function for each.

Each takes `AreaFixations` and gives one value for each area shown. They speak of words, and hold
for regions alike. "Earlier" and "later" words are those of the same paragraph on the same screen,
so that reading the second of two paragraphs first skips nothing in the other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints, Numbers
from replay.reading.areas import ReadingAreas
from replay.reading.trace import Trace


class AreaFixations:
    """The fixations that fell on words: paragraph by paragraph, and within each in time order.

    Areas are numbered over the presentations, in reading order. Each array is (fixations,).
    Indexed with a measure's name, it gives that measure, which is worked out only once. It is NaN
    on a screen that is not running text.
    """

    def __init__(
        self, trace: Trace, rank: Ints, word: Ints, areas: ReadingAreas, shown: range
    ) -> None:
        """`rank` is that of each fixation in a visit, and `word` is each fixation's, or -1.
        Only the presentations `shown` are measured."""
        self.trace, self.rank, self.of_word, self.shown = trace, rank, areas.of_word, shown
        layout, presentations = trace.layout, trace.study.tables.presentations
        first_area, end = self._bounds = areas.on(presentations.screen[shown.start : shown.stop])
        self.areas = int((end - first_area).sum())
        # (shown,) what to add to an area of the layout, for its number here.
        self.shift: Ints = np.subtract(np.cumsum(end - first_area), end)

        kept = np.arange(*presentations.offsets[[shown.start, shown.stop]])
        kept = kept[~trace.gaze.excluded[kept]]
        presentation, word = presentations.of_fixation[kept] - shown.start, word[kept]
        area = ragged.take_or(areas.of_word, word, -1)
        # A fixation off the words ends a run.
        run: Ints = ragged.run_starts(presentation, area).astype(int).cumsum()
        paragraph = ragged.group_ids(presentation, ragged.take_or(layout.words.block, word, -1))
        order = np.flatnonzero(word >= 0)
        order = order[np.argsort(paragraph[order], kind="stable")]
        self.area: Ints = (self.shift[presentation] + area)[order]
        self.run: Ints = run[order]  # of fixations on one area
        self.paragraph: Ints = paragraph[order]
        self.duration: Floats = trace.gaze.duration[kept[order]]  # ms
        self._measured: dict[str, Numbers] = {}

    def __getitem__(self, name: str) -> Numbers:
        if name not in self._measured:
            values, tables = MEASURES[name].compute(self), self.trace.study.tables
            if tables.not_running_text:
                unmeasured = tables.lacks_running_text[tables.presentations.screen[self.rows[0]]]
                values = np.where(unmeasured, np.nan, values)
            self._measured[name] = values
        return self._measured[name]

    @cached_property
    def rows(self) -> tuple[Ints, Ints]:
        """(areas,) the presentation of each, and its number in the layout."""
        presentation, area = ragged.expand_ranges(*self._bounds)
        return presentation + self.shown.start, area

    @cached_property
    def first(self) -> Ints:
        """(fixated areas,) the first fixation on each."""
        return ragged.first_rows(ragged.group_ids(self.area))

    @cached_property
    def position(self) -> Ints:
        """Rises with the area, and from one paragraph to the next."""
        return self.paragraph * self.areas + self.area

    @cached_property
    def furthest(self) -> Ints:
        """The highest position reached so far."""
        return np.maximum.accumulate(self.position)

    @cached_property
    def first_pass(self) -> Bools:
        """(fixated areas,) whether each was fixated before any later word."""
        return ragged.run_starts(self.furthest)[self.first]

    @cached_property
    def regressions(self) -> Ints:
        """The fixations that are on an earlier word than the one before."""
        return np.flatnonzero(np.diff(self.position) < 0) + 1

    @cached_property
    def runs(self) -> tuple[Ints, Floats, Ints]:
        """(runs,) each one's area, duration and number of fixations."""
        starts = ragged.run_starts(self.run)
        run = np.cumsum(starts) - 1
        return self.area[starts], ragged.group_sums(self.duration, run), np.bincount(run)

    @cached_property
    def run_number(self) -> Ints:
        """(runs,) 1 for the first on its area."""
        return ragged.occurrence(self.runs[0])

    def of_runs(self, values: Numbers, chosen: Bools) -> Floats:
        """From (runs,) to (areas,): the value of the run that is chosen on each, or NaN."""
        return ragged.scatter(values[chosen].astype(float), self.runs[0][chosen], self.areas)

    def by_area(self, values: Floats) -> Floats:
        """From (fixated areas,) to (areas,), with NaN for one that was never fixated."""
        return ragged.scatter(values, self.area[self.first], self.areas)

    def count(self, fixations: Ints | slice) -> Ints:
        """(areas,) how many of these fixations are on each."""
        return np.bincount(self.area[fixations], minlength=self.areas)


MeasureFunction = Callable[[AreaFixations], Numbers]


@dataclass(frozen=True)
class Measure:
    label: str
    compute: MeasureFunction

    @property
    def unit(self) -> str:
        return "ms" if self.label.endswith("(ms)") else ""

    @property
    def definition(self) -> str:
        return " ".join((self.compute.__doc__ or "").split())


MEASURES: dict[str, Measure] = {}  # by their columns in words.csv, in order


def _measure(label: str) -> Callable[[MeasureFunction], MeasureFunction]:
    def register(compute: MeasureFunction) -> MeasureFunction:
        MEASURES[compute.__name__] = Measure(label, compute)
        return compute

    return register


@_measure("Fixations")
def fixation_count(fixations: AreaFixations) -> Ints:
    """The number of fixations on the word."""
    return fixations.count(slice(None))


@_measure("First fixation (ms)")
def first_fixation(fixations: AreaFixations) -> Floats:
    """The duration of the first fixation on the word, in any pass."""
    return fixations.by_area(fixations.duration[fixations.first])


@_measure("First run (ms)")
def first_run(fixations: AreaFixations) -> Floats:
    """The summed duration of the first unbroken run of fixations on the word, in any pass."""
    return fixations.of_runs(fixations.runs[1], fixations.run_number == 1)


@_measure("Go-past time (ms)")
def go_past(fixations: AreaFixations) -> Floats:
    """The time on words from the word's first fixation up to the first one on a later word.
    A word that was skipped and fixated later has one too, as in Data Viewer; popEye gives 0."""
    first, position = fixations.first, fixations.position
    # In first pass, that is when the furthest point moves on.
    end = np.searchsorted(fixations.furthest, position[first], "right")
    # A skipped word is followed fixation by fixation, until one is on a later word.
    following = np.flatnonzero(~fixations.first_pass)
    end[following] = first[following] + 1
    while len(following := following[end[following] < len(position)]):
        following = following[position[end[following]] <= position[first[following]]]
        end[following] += 1
    elapsed = np.append(0, np.cumsum(np.nan_to_num(fixations.duration)))
    unknown = np.append(0, np.cumsum(np.isnan(fixations.duration)))
    time = np.round(elapsed[end] - elapsed[first], 4)
    return fixations.by_area(np.where(unknown[end] > unknown[first], np.nan, time))


@_measure("Total time (ms)")
def total_time(fixations: AreaFixations) -> Floats:
    """The summed duration of all fixations on the word."""
    return ragged.group_sums(fixations.duration, fixations.area, fixations.areas)


@_measure("Skipped in first pass")
def skipped(fixations: AreaFixations) -> Ints:
    """1 unless the word was fixated before any later word."""
    return 1 - fixations.count(fixations.first[fixations.first_pass])


@_measure("First-pass gaze duration (ms)")
def gaze_duration(fixations: AreaFixations) -> Floats:
    """The first run, if the word was not skipped."""
    return np.where(fixations["skipped"], np.nan, fixations["first_run"])


@_measure("Regressions in")
def regressions_in(fixations: AreaFixations) -> Ints:
    """The number of times that the word was entered from a later word."""
    return fixations.count(fixations.regressions)


@_measure("Regressions out")
def regressions_out(fixations: AreaFixations) -> Ints:
    """The number of exits to an earlier word, before any later word was fixated."""
    launch = fixations.regressions - 1
    return fixations.count(launch[fixations.position[launch] == fixations.furthest[launch]])


@_measure("Rank when processed")
def processed_rank(fixations: AreaFixations) -> Floats:
    """The rank at which the perceptual window first processed the word, if on this screen."""
    trace, shown = fixations.trace, fixations.shown
    visits, processed = trace.visits, trace.processed
    first, end = visits.offsets[np.searchsorted(visits.presentation, [shown.start, shown.stop])]
    rows = np.flatnonzero((first <= processed.fixation) & (processed.fixation < end))
    visit = visits.of_fixation[processed.fixation[rows]]
    word = trace.layout.blocks.words[visits.block[visit]] + processed.position[rows]
    area = fixations.of_word[word] + fixations.shift[visits.presentation[visit] - shown.start]
    earliest = ragged.first_rows(ragged.group_ids(area))
    ranks = fixations.rank[processed.fixation[rows[earliest]]].astype(float)
    return ragged.scatter(ranks, area[earliest], fixations.areas)


@_measure("First-pass first fixation (ms)")
def first_pass_fixation(fixations: AreaFixations) -> Floats:
    """The duration of the first fixation on the word, if the word was not skipped."""
    return np.where(fixations["skipped"], np.nan, fixations["first_fixation"])


@_measure("First-pass fixations")
def first_pass_count(fixations: AreaFixations) -> Floats:
    """The number of fixations in the first run; 0 if the word was skipped."""
    in_first_run = fixations.of_runs(fixations.runs[2], fixations.run_number == 1)
    return np.where(fixations["skipped"], 0, in_first_run)


@_measure("Single fixation (ms)")
def single_fixation(fixations: AreaFixations) -> Floats:
    """The gaze duration, if the first pass had exactly one fixation on the word."""
    return np.where(fixations["first_pass_count"] == 1, fixations["first_fixation"], np.nan)


@_measure("Rereading time (ms)")
def rereading_time(fixations: AreaFixations) -> Floats:
    """The total time less the gaze duration: all the time on the word after the first pass."""
    in_first_pass = np.where(fixations["skipped"], 0, fixations["first_run"])
    return np.round(fixations["total_time"] - in_first_pass, 4)


@_measure("Runs")
def run_count(fixations: AreaFixations) -> Ints:
    """The number of times that the word was entered."""
    return np.bincount(fixations.runs[0], minlength=fixations.areas)


@_measure("Second run (ms)")
def second_run(fixations: AreaFixations) -> Floats:
    """The summed duration of the second unbroken run of fixations on the word."""
    return fixations.of_runs(fixations.runs[1], fixations.run_number == 2)


@_measure("Last run (ms)")
def last_run(fixations: AreaFixations) -> Floats:
    """The summed duration of the last unbroken run of fixations on the word."""
    area, duration, _ = fixations.runs
    return fixations.of_runs(duration, fixations.run_number == fixations["run_count"][area])
