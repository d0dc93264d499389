"""Word reading measures, as Data Viewer defines them: one function for each.

Each takes `WordFixations` and gives one value for each word shown. "Earlier" and "later" words
are those of the same paragraph on the same screen, so that reading the second of two paragraphs
first skips nothing in the other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints, Numbers
from replay.reading.fixated_words import fixated_words
from replay.reading.trace import Trace


class WordFixations:
    """The fixations that fell on words: paragraph by paragraph, and within each in time order.

    Words are numbered over all presentations, in reading order. Each array is (fixations,).
    """

    def __init__(self, trace: Trace, rank: Ints) -> None:
        """`rank` is that of each fixation on the text."""
        self.trace, self.rank = trace, rank
        layout, presentations = trace.layout, trace.study.tables.presentations
        first_word, end = layout.words_of(presentations.screen)
        self.words = int((end - first_word).sum())
        # (presentations,) what to add to a word of the layout, for its number here.
        self.word_shift: Ints = np.subtract(np.cumsum(end - first_word), end)

        kept = np.flatnonzero(~trace.gaze.excluded)
        presentation, word = presentations.of_fixation[kept], fixated_words(trace)[kept]
        # A fixation off the words ends a run.
        run: Ints = ragged.run_starts(presentation, word).astype(int).cumsum()
        paragraph = ragged.group_ids(presentation, ragged.take_or(layout.words.block, word, -1))
        order = np.flatnonzero(word >= 0)
        order = order[np.argsort(paragraph[order], kind="stable")]
        self.word: Ints = (self.word_shift[presentation] + word)[order]
        self.run: Ints = run[order]  # of fixations on one word
        self.paragraph: Ints = paragraph[order]
        self.duration: Floats = trace.gaze.duration[kept[order]]  # ms

    @cached_property
    def first(self) -> Ints:
        """(fixated words,) the first fixation on each."""
        return ragged.first_rows(ragged.group_ids(self.word))

    @cached_property
    def position(self) -> Ints:
        """Rises with the word, and from one paragraph to the next."""
        return self.paragraph * self.words + self.word

    @cached_property
    def furthest(self) -> Ints:
        """The highest position reached so far."""
        return np.maximum.accumulate(self.position)

    @cached_property
    def first_pass(self) -> Bools:
        """(fixated words,) whether each was fixated before any later word."""
        return ragged.run_starts(self.furthest)[self.first]

    @cached_property
    def regressions(self) -> Ints:
        """The fixations that are on an earlier word than the one before."""
        return np.flatnonzero(np.diff(self.position) < 0) + 1

    def by_word(self, values: Floats) -> Floats:
        """From (fixated words,) to (words,), with NaN for a word that was never fixated."""
        return ragged.scatter(values, self.word[self.first], self.words)

    def count(self, fixations: Ints | slice) -> Ints:
        """(words,) how many of these fixations are on each."""
        return np.bincount(self.word[fixations], minlength=self.words)


MeasureFunction = Callable[[WordFixations], Numbers]


@dataclass(frozen=True)
class Measure:
    label: str
    compute: MeasureFunction


MEASURES: dict[str, Measure] = {}  # by their columns in words.csv, in order


def _measure(label: str) -> Callable[[MeasureFunction], MeasureFunction]:
    def register(compute: MeasureFunction) -> MeasureFunction:
        MEASURES[compute.__name__] = Measure(label, compute)
        return compute

    return register


@_measure("Fixations")
def fixation_count(fixations: WordFixations) -> Ints:
    """The number of fixations on the word."""
    return fixations.count(slice(None))


@_measure("First fixation (ms)")
def first_fixation(fixations: WordFixations) -> Floats:
    """The duration of the first fixation on the word, in any pass."""
    return fixations.by_word(fixations.duration[fixations.first])


@_measure("First run (ms)")
def first_run(fixations: WordFixations) -> Floats:
    """The summed duration of the first unbroken run of fixations on the word, in any pass."""
    run_durations = ragged.group_sums(fixations.duration, fixations.run)
    return fixations.by_word(run_durations[fixations.run[fixations.first]])


@_measure("Go-past time (ms)")
def go_past(fixations: WordFixations) -> Floats:
    """The time on words from the word's first fixation up to the first one on a later word."""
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
    return fixations.by_word(np.where(unknown[end] > unknown[first], np.nan, time))


@_measure("Total time (ms)")
def total_time(fixations: WordFixations) -> Floats:
    """The summed duration of all fixations on the word."""
    return ragged.group_sums(fixations.duration, fixations.word, fixations.words)


@_measure("Skipped in first pass")
def skipped(fixations: WordFixations) -> Ints:
    """1 unless the word was fixated before any later word."""
    return 1 - fixations.count(fixations.first[fixations.first_pass])


@_measure("First-pass gaze duration (ms)")
def gaze_duration(fixations: WordFixations) -> Floats:
    """The first run, if the word was not skipped."""
    return np.where(skipped(fixations), np.nan, first_run(fixations))


@_measure("Regressions in")
def regressions_in(fixations: WordFixations) -> Ints:
    """The number of times that the word was entered from a later word."""
    return fixations.count(fixations.regressions)


@_measure("Regressions out")
def regressions_out(fixations: WordFixations) -> Ints:
    """The number of exits to an earlier word, before any later word was fixated."""
    launch = fixations.regressions - 1
    return fixations.count(launch[fixations.position[launch] == fixations.furthest[launch]])


@_measure("Rank when processed")
def processed_rank(fixations: WordFixations) -> Floats:
    """The rank at which the perceptual window first processed the word, if on this screen."""
    trace = fixations.trace
    visits, processed = trace.visits, trace.processed
    visit = visits.of_fixation[processed.fixation]
    word = trace.layout.blocks.words[visits.block[visit]] + processed.position
    word += fixations.word_shift[visits.presentation[visit]]
    return ragged.scatter(fixations.rank[processed.fixation].astype(float), word, fixations.words)
