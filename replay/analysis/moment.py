"""One screen of an analysis, and one moment of it: everything a picture is drawn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Bools, Floats, Ints
from replay.reading import saccades
from replay.reading.nearest_words import nearest_words
from replay.semantics.space import unit
from replay.stopping import gap
from replay.stopping.decisions import READER_STOP

UNKNOWN_DURATION = 200.0  # ms that a fixation of unknown duration is shown for
LONGEST_PAUSE = 10_000.0  # ms between fixations that a replay sits through
# With READER_STOP, the ways in which a reader's visit ends: these two are no stop.
FINISHED, GLANCED = "finished", "glanced"


class StopOnText(NamedTuple):
    """Where in a visit the reader or a rule stopped, or the reader finished."""

    visit: int
    name: str  # one of `Decisions.stops`, or FINISHED
    fixation: int  # of the screen
    word: int  # of the screen


class Scanpath:
    """One presentation's part of an analysis, with its fixations and words numbered from 0."""

    def __init__(self, analysis: Analysis, presentation: int) -> None:
        self.analysis, self.presentation = analysis, presentation
        self.trace, self.decisions = analysis.trace, analysis.decisions
        self.layout, self.settings = self.trace.layout, analysis.study.settings
        self.tables = analysis.study.tables
        presentations, gaze = self.tables.presentations, self.trace.gaze
        self.span = span = presentations.span(presentation)
        self.key = presentations.keys[presentation]
        self.screen = int(presentations.screen[presentation])
        self.x, self.y, self.duration = gaze.x[span], gaze.y[span], gaze.duration[span]
        self.line, self.excluded = gaze.line[span], gaze.excluded[span]
        self.confidence = gaze.confidence[span]
        self.words = slice(*self.layout.words_of(self.screen))
        self.blocks = range(*self.layout.screen_blocks[self.screen : self.screen + 2])
        self.in_trial = presentations.in_trial(presentation)
        edges = [self.in_trial.start, presentation, presentation + 1]
        trial_start, first, end = np.searchsorted(self.trace.visits.presentation, edges).tolist()
        self.visits, self.visits_so_far = range(first, end), range(trial_start, end)
        # This screen's part of the (fixations in visits,) arrays, which leave glances out.
        self.in_visits = slice(*self.trace.visits.offsets[[first, end]].tolist())

    def __len__(self) -> int:
        return len(self.x)

    @property
    def goal(self) -> str:
        numbers, texts = self.tables.presentations.goals
        return texts[numbers[self.presentation]] if numbers[self.presentation] >= 0 else ""

    @cached_property
    def main_visit(self) -> int | None:
        """The visit that stands for this screen, as `main_visits` chooses it; None if it has
        none."""
        own = slice(self.visits.start, self.visits.stop)
        main = main_visits(self.analysis, self.presentation + 1, own)[-1]
        return int(main) if self.visits else None

    @cached_property
    def places(self) -> Ints:
        """The indexes, on this screen, of the fixations that belong to a visit."""
        return self.trace.visits.fixations[self.in_visits] - int(self.span.start)

    def place_of(self, index: int) -> int:
        """The screen's fixation that has this index in the (fixations in visits,) arrays."""
        return int(self.places[index - self.in_visits.start])

    @cached_property
    def glance(self) -> Bools:
        """Whether each fixation is part of a glance at a paragraph, outside any visit."""
        glances = self.trace.visits.glances
        own = glances[slice(*glances.searchsorted([self.span.start, self.span.stop]))]
        return ragged.scatter(np.ones(len(own), bool), own - self.span.start, len(self), False)

    @cached_property
    def recorded(self) -> tuple[Floats, Floats]:
        """Each fixation's x and y in pixels as they were recorded, before any correction."""
        return self.tables.column("x", self.span), self.tables.column("y", self.span)

    @cached_property
    def times(self) -> Floats:
        """When each fixation begins, in ms from the first, and when the last one ends."""
        steps = np.nan_to_num(self.tables.column("duration", self.span), nan=UNKNOWN_DURATION)
        if "start" in self.tables.fixations:
            between = np.diff(self.tables.column("start", self.span))
            between = np.minimum(between, steps[:-1] + LONGEST_PAUSE)
            steps[:-1] = np.where(np.isnan(between), steps[:-1], between)
        return np.append(0, np.cumsum(np.maximum(steps, 1)))

    def at_time(self, time: float) -> int:
        """The index of the fixation under way at `time`, in ms from the screen's first."""
        return int(np.clip(np.searchsorted(self.times, time, "right") - 1, 0, len(self) - 1))

    @cached_property
    def regression(self) -> Bools:
        """Whether each fixation was reached by a regression within its visit."""
        back = saccades.within_visits(self.trace, self.in_visits)[1]
        return ragged.scatter(back, self.places, len(self), False)

    @cached_property
    def blinks(self) -> Bools:
        """Whether a blink is known to follow each fixation."""
        blinks = self.analysis.study.variables.blinks
        return np.zeros(len(self), bool) if blinks is None else blinks[self.span] > 0

    @cached_property
    def nearest_word(self) -> Ints:
        """For each fixation, the screen's word that is nearest on its line, or -1 off the text."""
        read = np.flatnonzero((self.line >= 0) & ~self.excluded)
        found = nearest_words(self.layout, self.line[read], self.x[read], self.words)
        return ragged.scatter(found, read, len(self), -1)

    @cached_property
    def spellings(self) -> list[str]:
        return [self.layout.vocabulary[t] for t in self.layout.words.token[self.words].tolist()]

    @cached_property
    def cosines(self) -> Floats:
        """(words,) the cosine of each of the screen's words with the goal."""
        whole = [
            self.layout.vocabulary[t] for t in self.layout.words.whole_token[self.words].tolist()
        ]
        vectors = unit(self.analysis.space.vectors([self.goal, *whole]))
        return np.asarray(vectors[1:] @ vectors[0])

    @cached_property
    def readings(self) -> dict[int, int]:
        """The reading of each of the screen's blocks that the trial has visited by its end."""
        visits, text = self.trace.visits, self.layout.blocks.text
        of_text = {text[visits.block[v]]: int(visits.reading[v]) for v in self.visits_so_far}
        return {block: of_text[text[block]] for block in self.blocks if text[block] in of_text}

    def processed_rows(self, reading: int) -> slice:
        """The rows of `Trace.processed` that belong to one reading."""
        return slice(*np.searchsorted(self.trace.processed.reading, [reading, reading + 1]))

    @cached_property
    def processed(self) -> Ints:
        """Each word's row of `Trace.processed`, or -1 if this screen ends before it has one."""
        processed = self.trace.processed
        row = np.full(self.words.stop - self.words.start, -1)
        for block, reading in self.readings.items():
            rows = np.r_[self.processed_rows(reading)]
            rows = rows[processed.fixation[rows] < self.in_visits.stop]
            row[self.layout.blocks.words[block] - self.words.start + processed.position[rows]] = (
                rows
            )
        return row

    @cached_property
    def processed_at(self) -> Floats:
        """(words,) the index of the fixation that processed each word.

        It is negative if that was on an earlier screen, and infinite if none has by this one's end.
        """
        taken, visits = np.flatnonzero(self.processed >= 0), self.trace.visits
        fixation = visits.fixations[self.trace.processed.fixation[self.processed[taken]]]
        return ragged.scatter(fixation - self.span.start, taken, len(self.processed), np.inf)

    def visit_span(self, visit: int) -> slice:
        """A visit's fixations, as a slice of the analysis's (fixations in visits,) arrays."""
        return slice(*self.trace.visits.offsets[visit : visit + 2].tolist())

    def stop_fixation(self, visit: int, name: str) -> int | None:
        """The screen's fixation at which the stop `name`, of `Decisions.stops`, falls in a visit.

        None if the reader left before it.
        """
        if name == READER_STOP:
            return self.ends_of(visit)[1]
        span, rank = self.visit_span(visit), self.decisions.stops[name][visit]
        place = span.start + int(np.searchsorted(self.decisions.rank[span], rank))
        return self.place_of(place) if place < span.stop else None

    def ending(self, visit: int) -> str:
        """How the reader's visit ended: READER_STOP, FINISHED or GLANCED."""
        if self.decisions.finished[self.visit_span(visit).stop - 1]:
            return FINISHED
        return READER_STOP if left_early(self.analysis, slice(visit, visit + 1))[0] else GLANCED

    def stops_in(self, visit: int) -> list[StopOnText]:
        """The stops that fall on a word of the visit: not those of rules that outlast the reader.

        A finished paragraph has its mark at the furthest word that was fixated.
        """
        found = []
        for rule in self.decisions.stops:
            name = self.ending(visit) if rule == READER_STOP else rule
            if name == GLANCED or (fixation := self.stop_fixation(visit, rule)) is None:
                continue
            word = self.furthest_word(visit) if name == FINISHED else self.nearest_word[fixation]
            found.append(StopOnText(visit, name, fixation, int(word)))
        return found

    def furthest_word(self, visit: int) -> int:
        """The last of the screen's words, in reading order, that the visit fixated."""
        span, start = self.visit_span(visit), self.in_visits.start
        return int(self.nearest_word[self.places[span.start - start : span.stop - start]].max())

    @cached_property
    def first_stops(self) -> list[StopOnText]:
        """The stops of the screen's first visits. Reading with no goal has none."""
        first = [v for v in self.visits if self.trace.visits.number[v] == 1 and self.goal]
        return [stop for visit in first for stop in self.stops_in(visit)]

    def ends_of(self, visit: int) -> tuple[int, int]:
        """The indexes, on this screen, of a visit's first fixation and its last."""
        span = self.visit_span(visit)
        return self.place_of(span.start), self.place_of(span.stop - 1)


def left_early(analysis: Analysis, some: slice = slice(None)) -> Bools:
    """Whether each of these visits ended in a stop: it was no glance, and was left unfinished."""
    offsets = analysis.trace.visits.offsets
    start, end = offsets[:-1][some], offsets[1:][some]
    return (end - start > analysis.study.settings.glance) & ~analysis.decisions.finished[end - 1]


def main_visits(analysis: Analysis, presentations: int, some: slice = slice(None)) -> Ints:
    """(presentations,) the visit, among `some`, that stands for each; -1 where it has none.

    It is the last first visit that followed another paragraph and ended in a stop. Failing that, it
    is the last first visit, or else the screen's earliest visit.
    """
    visits = analysis.trace.visits
    presentation, number = visits.presentation[some], np.arange(*some.indices(len(visits)))
    first = visits.number[some] == 1
    stopped = first & (visits.prior[some] >= 0) & left_early(analysis, some)
    main = np.full(presentations, -1)
    for chosen in (ragged.run_starts(presentation), first, stopped):
        main[presentation[chosen]] = -1
        np.maximum.at(main, presentation[chosen], number[chosen])
    return main


@dataclass(frozen=True, eq=False)
class Moment:
    """A scanpath as it stands at one of its fixations, counted from 0."""

    scanpath: Scanpath
    fixation: int
    first: int = 0  # of a range of fixations
    whole: bool = False  # the finished screen, rather than a moment in it
    until: int | None = None  # where the range ends, while a video is on its way there

    @property
    def last(self) -> int:
        return self.fixation if self.until is None else self.until

    @staticmethod
    def whole_screen(scanpath: Scanpath, first: int = 0) -> "Moment":
        return Moment(scanpath, len(scanpath) - 1, first, whole=True)

    @cached_property
    def now(self) -> int:
        """The latest fixation in a visit, as an index into the (fixations in visits,) arrays."""
        passed = np.searchsorted(self.scanpath.places, self.fixation, "right")
        return int(self.scanpath.in_visits.start + passed - 1)

    @cached_property
    def visit(self) -> int | None:
        """The visit under way, or about to begin."""
        scanpath, visits = self.scanpath, self.scanpath.trace.visits
        if self.whole or not scanpath.visits:
            return scanpath.main_visit
        return int(visits.of_fixation[max(self.now, scanpath.in_visits.start)])

    @property
    def block(self) -> int | None:
        """The paragraph of the visit."""
        return None if self.visit is None else int(self.scanpath.trace.visits.block[self.visit])

    @cached_property
    def at(self) -> int | None:
        """The latest fixation of this moment's visit, indexed as `now` is; None until it begins."""
        if self.visit is None or self.now < self.scanpath.in_visits.start:
            return None
        return min(self.now, self.scanpath.visit_span(self.visit).stop - 1)

    @property
    def glancing(self) -> bool:
        """Whether the eyes are on a paragraph for a glance, which is no part of any visit."""
        return not self.whole and bool(self.scanpath.glance[self.fixation])

    @property
    def condition(self) -> str:
        """The visit's condition, which is one of `gap.CONDITIONS`, or "" if there is no visit."""
        return (
            ""
            if self.visit is None
            else gap.CONDITIONS[self.scanpath.decisions.condition[self.visit]]
        )

    def sim_of(self, block: int) -> float:
        """The similarity to the goal of the words processed so far in a paragraph, or NaN."""
        processed = self.scanpath.trace.processed
        rows = self.scanpath.processed_rows(self.scanpath.readings.get(block, -1))
        until = self.now if self.at is None else self.at
        taken = int(np.searchsorted(processed.fixation[rows], until, "right"))
        return float(processed.sim[rows.start + taken - 1]) if taken else np.nan

    def events(self, level: str) -> tuple[Ints, int]:
        """The searcher's successes (1) and failures (-1), and how many of them have passed.

        At the `level` "paragraphs" they are the trial's, up to the end of this screen. At "words"
        they are the paragraph's, up to the end of the visit.
        """
        scanpath, visits = self.scanpath, self.scanpath.trace.visits
        if level == "paragraphs":
            some = slice(scanpath.visits_so_far.start, scanpath.visits_so_far.stop)
            events, when, now = (
                scanpath.decisions.event[some],
                visits.offsets[1:][some] - 1,
                self.now,
            )
        elif self.visit is None:
            return np.zeros(0, int), 0
        else:
            rows, span = (
                scanpath.processed_rows(visits.reading[self.visit]),
                scanpath.visit_span(self.visit),
            )
            when = scanpath.trace.processed.fixation[rows]
            events, when = (
                scanpath.decisions.word_event[rows][when < span.stop],
                when[when < span.stop],
            )
            now = self.now
        return events[events != 0], int(((when <= now) & (events != 0)).sum())
