"""One screen of an analysis, and one moment of it: everything a picture is drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay.models import gap, saccades
from replay.models.analysis import Analysis
from replay.models.space import unit
from replay.models.visits import Visits
from replay.study import ragged
from replay.study.ragged import Bools, Floats, Ints

UNKNOWN_DURATION = 200.0  # ms that a fixation of unknown duration is shown for
LONGEST_PAUSE = 10_000.0  # ms between fixations that a replay sits through


class Shown:
    """A showing's slices of the analysis. Fixations and words are numbered from 0 within it."""

    def __init__(self, analysis: Analysis, showing: int) -> None:
        self.analysis, self.showing = analysis, showing
        self.trace, self.decisions = analysis.trace, analysis.decisions
        self.layout, self.settings = self.trace.layout, analysis.study.settings
        self.tables = analysis.study.tables
        showings, gaze = self.tables.showings, self.trace.gaze
        self.span = span = showings.span(showing)
        self.key = showings.keys[showing]
        self.screen = int(showings.screen[showing])
        self.x, self.y, self.duration = gaze.x[span], gaze.y[span], gaze.duration[span]
        self.line, self.excluded = gaze.line[span], gaze.excluded[span]
        self.confidence = gaze.confidence[span]
        self.words = slice(*self.layout.words_of(self.screen))
        self.blocks = range(*self.layout.screen_blocks[self.screen : self.screen + 2])
        self.in_trial = showings.in_trial(showing)
        edges = [self.in_trial.start, showing, showing + 1]
        trial_start, first, end = np.searchsorted(self.trace.visits.showing, edges).tolist()
        self.visits, self.visits_so_far = range(first, end), range(trial_start, end)
        self.on_text = slice(*self.trace.visits.offsets[[first, end]].tolist())

    def __len__(self) -> int:
        return len(self.x)

    @property
    def goal(self) -> str:
        numbers, texts = self.tables.showings.goals
        return texts[numbers[self.showing]] if numbers[self.showing] >= 0 else ""

    @cached_property
    def main_visit(self) -> int | None:
        own = slice(self.visits.start, self.visits.stop)
        main = main_visits(self.trace.visits, self.showing + 1, own)[-1]
        return int(main) if self.visits else None

    @cached_property
    def places(self) -> Ints:
        """The number of each of the screen's fixations on the text."""
        return self.trace.visits.fixations[self.on_text] - int(self.span.start)

    @cached_property
    def recorded(self) -> tuple[Floats, Floats]:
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
        return int(np.clip(np.searchsorted(self.times, time, "right") - 1, 0, len(self) - 1))

    @cached_property
    def regression(self) -> Bools:
        back = saccades.within_visits(self.trace, self.on_text)[1]
        return ragged.scatter(back, self.places, len(self), False)

    @cached_property
    def spellings(self) -> list[str]:
        return [self.layout.vocabulary[t] for t in self.layout.words.token[self.words].tolist()]

    @cached_property
    def cosines(self) -> Floats:
        """Of every word on the screen with the goal."""
        vectors = unit(self.analysis.space.vectors([self.goal, *self.spellings]))
        return np.asarray(vectors[1:] @ vectors[0])

    @cached_property
    def readings(self) -> dict[int, int]:
        """The reading of each of the screen's blocks that the trial has visited by its end."""
        visits, text = self.trace.visits, self.layout.blocks.text
        of_text = {text[visits.block[v]]: int(visits.reading[v]) for v in self.visits_so_far}
        return {block: of_text[text[block]] for block in self.blocks if text[block] in of_text}

    def intake_rows(self, reading: int) -> slice:
        return slice(*np.searchsorted(self.trace.intake.reading, [reading, reading + 1]))

    @cached_property
    def intake(self) -> Ints:
        """Each word's row of the intake, if the trial has processed it by this screen's end."""
        intake = self.trace.intake
        row = np.full(self.words.stop - self.words.start, -1)
        for block, reading in self.readings.items():
            rows = np.r_[self.intake_rows(reading)]
            rows = rows[intake.fixation[rows] < self.on_text.stop]
            row[self.layout.blocks.words[block] - self.words.start + intake.position[rows]] = rows
        return row

    @cached_property
    def processed_at(self) -> Floats:
        """The fixation that processed each word: negative on an earlier screen, else infinite."""
        taken, visits = np.flatnonzero(self.intake >= 0), self.trace.visits
        fixation = visits.fixations[self.trace.intake.fixation[self.intake[taken]]]
        return ragged.scatter(fixation - self.span.start, taken, len(self.intake), np.inf)

    def visit_span(self, visit: int) -> slice:
        return slice(*self.trace.visits.offsets[visit : visit + 2].tolist())

    def fixation_at_rank(self, visit: int, rank: float) -> int | None:
        """The visit's first fixation of that rank or more, if the reader got so far."""
        span = self.visit_span(visit)
        place = span.start + int(np.searchsorted(self.decisions.rank[span], rank))
        return int(self.places[place - self.on_text.start]) if place < span.stop else None

    def ends_of(self, visit: int) -> tuple[int, int]:
        span, start = self.visit_span(visit), self.on_text.start
        return int(self.places[span.start - start]), int(self.places[span.stop - 1 - start])


def main_visits(visits: Visits, showings: int, some: slice = slice(None)) -> Ints:
    """The visit that stands for each showing: its last first visit, or else its first visit."""
    showing, number = visits.showing[some], np.arange(*some.indices(len(visits)))
    main, opening, first = np.full(showings, -1), ragged.changes(showing), visits.number[some] == 1
    main[showing[opening]] = number[opening]
    np.maximum.at(main, showing[first], number[first])
    return main


@dataclass(frozen=True, eq=False)
class Moment:
    shown: Shown
    fixation: int
    first: int = 0  # of a range of fixations
    whole: bool = False  # the finished screen, rather than a moment in it

    @staticmethod
    def whole_screen(shown: Shown, first: int = 0) -> "Moment":
        return Moment(shown, len(shown) - 1, first, whole=True)

    @cached_property
    def now(self) -> int:
        """The latest fixation on the text, in the analysis's numbering of those."""
        passed = np.searchsorted(self.shown.places, self.fixation, "right")
        return int(self.shown.on_text.start + passed - 1)

    @cached_property
    def visit(self) -> int | None:
        """The visit under way, or about to begin."""
        shown, visits = self.shown, self.shown.trace.visits
        if self.whole or not shown.visits:
            return shown.main_visit
        return int(visits.of_fixation[max(self.now, shown.on_text.start)])

    @property
    def block(self) -> int | None:
        """The paragraph of the visit."""
        return None if self.visit is None else int(self.shown.trace.visits.block[self.visit])

    @cached_property
    def at(self) -> int | None:
        """The visit's latest fixation, once it has begun."""
        if self.visit is None or self.now < self.shown.on_text.start:
            return None
        return min(self.now, self.shown.visit_span(self.visit).stop - 1)

    @property
    def condition(self) -> str:
        return (
            "" if self.visit is None else gap.CONDITIONS[self.shown.decisions.condition[self.visit]]
        )

    def sim_of(self, block: int) -> float:
        """Of the words processed so far in one of the screen's paragraphs."""
        intake = self.shown.trace.intake
        rows = self.shown.intake_rows(self.shown.readings.get(block, -1))
        until = self.now if self.at is None else self.at
        taken = int(np.searchsorted(intake.fixation[rows], until, "right"))
        return float(intake.sim[rows.start + taken - 1]) if taken else np.nan

    def events(self, level: str) -> tuple[Ints, int]:
        """The searcher's events up to the end of the visit or screen, and how many have passed."""
        shown, visits = self.shown, self.shown.trace.visits
        if level == "paragraphs":
            some = slice(shown.visits_so_far.start, shown.visits_so_far.stop)
            events, when, now = shown.decisions.event[some], visits.offsets[1:][some] - 1, self.now
        elif self.visit is None:
            return np.zeros(0, int), 0
        else:
            rows, span = shown.intake_rows(visits.reading[self.visit]), shown.visit_span(self.visit)
            when = shown.trace.intake.fixation[rows]
            events, when = (
                shown.decisions.word_event[rows][when < span.stop],
                when[when < span.stop],
            )
            now = self.now
        return events[events != 0], int(((when <= now) & (events != 0)).sum())
