"""Simulated readers in López-Orozco's design: two paragraphs a screen, and the better one stays.

All readers advance together, one visit at a time. Each visit is first read to the end of the
paragraph, analysed by the product's own models, and then cut where the reader stops. Glances and
peeks are added at the end, as they change nothing in the reader's mind.
"""

import string
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from replay.analysis.analysis import Analysis
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.fitting.fixation_table import FixationTable
from replay.fitting.stop_rows import StopRows, refuse_taken, whole_visits
from replay.progress import Progress, part, silent
from replay.semantics.space import Space
from replay.simulation import chance, eye_movements
from replay.simulation.eye_movements import Habits
from replay.simulation.simulate_options import SimulateOptions
from replay.stopping.registry import RULES
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import BOX, MODEL_WRITTEN, SIMULATED, Tables

RELEVANCE = ("high", "high", "moderate", "moderate", "none", "none", "none")  # of the bundled texts
_OPENING = [0, 4, 2, 1, 5, 3, 6]  # the example opens on a strong paragraph and a weak one
_STIMULI = ["screen", "goal", "paragraph", "word", *BOX]
_LETTERS = string.ascii_lowercase  # that name a goal's paragraphs
_MOST_WORDS_READ = 10_000_000
_LOOKING_BACK = 4  # fixations of a look back at the other paragraph
VISIT_SD = 1.5  # in ranks: a tidy reader's noise. Such readers differ with an SD of 1.
_LOOK_BACK = 0.55  # its chance, less the difference between the two similarities
_CHOICE_SD = 0.06  # of the felt difference in similarity
_LARGE_GAP = 0.45  # over which readers glance more
_OTHER_GLANCES, _OTHER_PEEKS = 1 / 6, 1 / 5  # times the chances that the options give
Fixation = tuple[str, float, float, float]  # its screen, x, y and duration


@dataclass
class _Trial:
    reader: int
    number: int  # of its goal, from 1
    goal: str
    texts: list[str]
    order: list[int]  # in which the paragraphs appear
    habits: Habits
    patience: float  # in SDs
    sides: list[int]  # the paragraph on each
    new_side: int = 1
    reached: dict[int, int] = field(default_factory=dict)  # words processed, by paragraph
    sim: dict[int, float] = field(default_factory=dict)
    rows: list[Fixation] = field(default_factory=list)
    asides: dict[int, list[Fixation]] = field(default_factory=dict)  # by the row that they follow
    answers: dict[str, tuple[str, int]] = field(default_factory=dict)

    def name(self, paragraph: int) -> str:
        return f"{self.number:02}{_LETTERS[paragraph]}"

    @property
    def screen(self) -> str:
        return f"{self.number:02}{''.join(_LETTERS[paragraph] for paragraph in self.sides)}"

    @property
    def lead(self) -> float:
        """How much more like the goal the left paragraph seems."""
        return self.sim[self.sides[0]] - self.sim[self.sides[1]]


class WholeVisits(NamedTuple):
    """First visits as they would have gone, had nobody stopped."""

    rows: StopRows
    unfinished: Bools  # (rows,) the paragraph does not yet count as finished
    condition: Ints  # (rows,)


Looks = list[tuple[_Trial, int]]  # each a trial, and the side of its screen that is read


class Experiment:
    def __init__(
        self,
        texts: dict[str, list[str]],
        space: Space,
        options: SimulateOptions,
        settings: Settings,
    ) -> None:
        if options.goals > len(texts):
            raise InputError(f"goals: the texts have only {len(texts)}. Ask for no more than that.")
        texts = dict(list(texts.items())[: options.goals or None])
        _check_size(texts, options.participants)
        if options.own_rule:
            refuse_taken(options.own_rule.name, "rule")
        self.space, self.options, self.goals = space, options, len(texts)
        self.settings = settings.changed(lines="nearest", glance=0)
        self.rng = np.random.default_rng(options.seed)
        self.trials = [
            trial for n in range(options.participants) for trial in self._reader(n, texts)
        ]
        of_paragraphs = np.random.default_rng([options.seed, 1])
        self.paragraph_scores = of_paragraphs.standard_normal((len(texts) + 1) * len(_LETTERS))
        # Streams of their own, so that adding a habit leaves the rest of a seed's study as it was.
        of_slopes, self.habit_rng = (np.random.default_rng([options.seed, n]) for n in (3, 4))
        self.reader_slopes = of_slopes.normal(0, options.slope_sds[0], options.participants)
        self.goal_slopes = of_slopes.normal(0, options.slope_sds[1], len(texts))
        self._typical = options.followed.typical if options.followed else None
        self._read = pd.DataFrame()  # the table of finished trials, for a rule of the user's
        self.whole_visits: list[WholeVisits] = []  # of readers who stop by chance
        self._screens: dict[str, list[tuple[object, ...]]] = {}

    def run(self, progress: Progress = silent) -> Tables:
        if self.options.own_rule:
            # It may look back over the reader's earlier trials, so they must come first.
            for turn in range(self.goals):
                trials = self.trials[turn :: self.goals]
                self._run_trials(trials, part(progress, turn / self.goals, (turn + 1) / self.goals))
                self._read = self._after_earlier_trials(FixationTable(self._analyse(trials)))
        else:
            self._run_trials(self.trials, progress)
        return Tables(self._stimuli(self._screens), self._timed())

    def above_typical(self, rows: StopRows) -> Floats:
        """(rows,) how far the evidence of the readers' rule lies above a middling value."""
        if not (rule := self.options.followed):
            return np.zeros(len(rows))
        values = rows.evidence[rule.name]
        if self._typical is None and not np.isnan(values).all():
            self._typical = float(np.nanmean(values))
        return np.nan_to_num(values - (self._typical or 0))

    def _run_trials(self, trials: list[_Trial], progress: Progress) -> None:
        screens, shown = max(1, *(len(trial.order) - 1 for trial in trials)), set()
        for screen in range(screens):
            progress(screen / screens, "Simulating readers")
            pairs = [trial for trial in trials if screen + 1 < len(trial.order)]
            shown |= {self._show(trial) for trial in (pairs if screen else trials)}
            self._shown = self._stimuli(shown)
            if screen == 0:
                self._visit([(trial, 0) for trial in trials], again=False)
            self._visit([(trial, trial.new_side) for trial in pairs], again=False)
            # The closer the two paragraphs seem, the likelier a look back at the other.
            unsure = [t for t in pairs if self.rng.random() < _LOOK_BACK - abs(t.lead)]
            self._visit([(trial, 1 - trial.new_side) for trial in unsure], again=True)
            for trial in pairs:
                self._choose(trial, screen)

    def _reader(self, reader: int, texts: dict[str, list[str]]) -> list[_Trial]:
        rng, goals, trials = self.rng, list(texts), []
        habits, patience = Habits.drawn(rng), rng.normal()
        for number in [0, *(rng.permutation(len(goals) - 1) + 1).tolist()]:
            goal = goals[number]
            order = rng.permutation(len(texts[goal])).tolist()
            if reader == number == 0 and not self.options.texts:
                order = _OPENING
            trials.append(
                _Trial(reader, number + 1, goal, texts[goal], order, habits, patience, order[:2])
            )
        return trials

    def _show(self, trial: _Trial) -> str:
        """Sets the words of a trial's present screen, and gives its name."""
        if trial.screen not in self._screens:
            self._screens[trial.screen] = [
                (
                    trial.screen,
                    trial.goal,
                    trial.name(n),
                    *box,
                    *(() if self.options.texts else (RELEVANCE[n], 1)),
                )
                for side, n in enumerate(trial.sides)
                for box in eye_movements.boxes(trial.texts[n], side)
            ]
        return trial.screen

    def _stimuli(self, screens: Iterable[str]) -> pd.DataFrame:
        rows = [row for name in sorted(screens) for row in self._screens[name]]
        labels = [] if self.options.texts else ["relevance", MODEL_WRITTEN]
        return pd.DataFrame(rows, columns=[*_STIMULI, *labels])

    def _analyse(self, trials: list[_Trial]) -> Analysis:
        return Analysis.of(Study(Tables(self._shown, _sessions(trials)), self.settings), self.space)

    def _after_earlier_trials(self, table: FixationTable) -> pd.DataFrame:
        """The table that a user's rule would be given, had the study ended here."""
        if self._read.empty:
            return table.whole
        renumbered = table.whole["visit_id"] + self._read["visit_id"].max()
        return pd.concat([self._read, table.whole.assign(visit_id=renumbered)], ignore_index=True)

    def _visit(self, looks: Looks, again: bool) -> None:
        if not looks:
            return
        before = [len(trial.rows) for trial, _ in looks]
        for trial, side in looks:
            text, reached = trial.texts[trial.sides[side]], trial.reached.get(trial.sides[side], 0)
            first_word = int(self.rng.integers(max(1, reached - 2))) if again else 0
            screen = trial.screen
            trial.rows += [
                (screen, *f) for f in trial.habits.read(text, side, first_word, self.rng)
            ]
        analysis = self._analyse([trial for trial, _ in looks])
        decisions, visits = analysis.decisions, analysis.trace.visits
        ends = np.cumsum([len(trial.rows) for trial, _ in looks])
        latest = visits.of_fixation[np.searchsorted(visits.fixations, ends) - 1]
        if again or self.options.noise == "tidy":
            lengths = self._near_threshold(analysis, latest, looks, again)
        else:
            lengths = self._by_chance(analysis, latest, looks)
        last = visits.offsets[latest] + lengths - 1
        for (trial, side), first, length, fixation in zip(
            looks, before, lengths, last, strict=True
        ):
            left_early = first + length < len(trial.rows)
            del trial.rows[first + length :]
            trial.sim[trial.sides[side]] = float(np.nan_to_num(decisions.sim[fixation]))
            trial.reached[trial.sides[side]] = int(decisions.words[fixation])
            if not again:
                gaps = decisions.gap[fixation + 1 - length : fixation + 1]
                self._look_aside(trial, side, gaps, left_early)

    def _look_aside(self, trial: _Trial, side: int, gaps: Floats, left_early: bool) -> None:
        """Notes the glances and the peek of the visit just made, whose fixations had these Gaps."""
        rng, options, first = self.habit_rng, self.options, len(trial.rows) - len(gaps)
        asides = {}
        if options.glancing and len(trial.sides) > 1:
            chances = options.glancing * np.where(gaps > _LARGE_GAP, 1, _OTHER_GLANCES)
            for n in np.flatnonzero(rng.random(len(gaps)) < chances).tolist():
                asides[n] = trial.habits.glance(trial.texts[trial.sides[1 - side]], 1 - side, rng)
        strong = trial.sim[trial.sides[side]] > self.settings.strong
        if left_early and rng.random() < options.peeking * (1 if strong else _OTHER_PEEKS):
            asides[len(gaps) - 1] = trial.habits.peek(trial.texts[trial.sides[side]], side, rng)
        for n, path in asides.items():
            trial.asides[first + n] = [(trial.screen, *fixation) for fixation in path]

    def _near_threshold(self, analysis: Analysis, visits: Ints, looks: Looks, again: bool) -> Ints:
        """(visits,) how many fixations a tidy reader makes."""
        decisions, lengths = analysis.decisions, []
        of_rule = None if again else decisions.stops.get(f"{self.options.rule}_stop")
        fixed = _LOOKING_BACK if again else self.options.typical_stop
        for (trial, _), visit in zip(looks, visits, strict=True):
            threshold = fixed if of_rule is None else of_rule[visit]
            stop = np.round(threshold + trial.patience + self.rng.normal(0, VISIT_SD))
            ranks = decisions.rank[decisions.offsets[visit] : decisions.offsets[visit + 1]]
            # A missing stop sorts last, so that reader reads on to the end.
            lengths.append(min(int(np.searchsorted(ranks, stop)) + 1, len(ranks)))
        return np.array(lengths)

    def _by_chance(self, analysis: Analysis, visits: Ints, looks: Looks) -> Ints:
        """(visits,) how many fixations a noisy reader makes."""
        options, table = self.options, FixationTable(analysis)
        evidence = table.evidence(RULES)
        if own := options.own_rule:
            evidence[own.name] = own.values(self._after_earlier_trials(table))[len(self._read) :]
        rows, unfinished = whole_visits(analysis, visits, evidence)
        reader, goal, paragraph, patience = (
            np.repeat(values, np.diff(rows.offsets))
            for values in zip(
                *((t.reader, t.number - 1, t.sides[side], t.patience) for t, side in looks),
                strict=True,
            )
        )
        paragraph = (goal + 1) * len(_LETTERS) + paragraph
        rows = replace(rows, participant=reader, paragraph=paragraph, goal=goal)
        self.whole_visits.append(
            WholeVisits(rows, unfinished, analysis.decisions.condition[rows.visit])
        )
        slope = options.log_odds_per_unit + self.reader_slopes[reader] + self.goal_slopes[goal]
        log_odds = slope * self.above_typical(rows) - options.participant_sd * patience
        log_odds += options.paragraph_sd * self.paragraph_scores[paragraph]
        return rows.fixation[chance.draw_stops(rows, log_odds, options, self.rng)]

    def _choose(self, trial: _Trial, screen: int) -> None:
        felt = trial.lead + self.rng.normal(0, _CHOICE_SD)
        kept = 0 if felt > 0 else 1
        # On a scale of 1 to 5, which a difference of 0.6 fills.
        confidence = min(max(round(1.5 + 6 * abs(felt) + self.rng.normal(0, 0.5)), 1), 5)
        trial.answers[trial.screen] = trial.name(trial.sides[kept]), confidence
        if screen + 2 < len(trial.order):
            trial.new_side = 1 - kept
            trial.sides[trial.new_side] = trial.order[screen + 2]

    def _timed(self) -> pd.DataFrame:
        """The sessions as a tracker would give them, with the readers' answers."""
        luck = self.habit_rng.random(len(self.trials))
        trials = [
            replace(
                t, rows=[f for n, row in enumerate(t.rows) for f in (row, *t.asides.get(n, ()))]
            )
            for t, kept in zip(self.trials, luck >= min(self.options.lost, luck.max()), strict=True)
            if kept
        ]
        table = _sessions(trials)
        screens = [table[name] for name in ("participant", "trial", "screen")]
        # A saccade takes 22 ms, and 6 more for every 100 pixels.
        saccade = np.round(22 + 0.06 * table["x"].groupby(screens).diff().abs().fillna(0))
        lag = table["duration"] + saccade + self.rng.integers(0, 5, len(table))
        table["start"] = lag.groupby(screens).cumsum() - table["duration"]
        answers = [t.answers.get(row[0], (None, None)) for t in trials for row in t.rows]
        table["choice"], table["confidence"] = map(pd.Series, zip(*answers, strict=True))
        table[SIMULATED] = 1
        return table.dropna(axis=1, how="all")


def _sessions(trials: list[_Trial]) -> pd.DataFrame:
    lengths = [len(trial.rows) for trial in trials]
    table = pd.DataFrame(
        [row for t in trials for row in t.rows], columns=["screen", "x", "y", "duration"]
    )
    table.insert(
        0,
        "participant",
        np.repeat(np.array([f"sim{t.reader + 1:02}" for t in trials], object), lengths),
    )
    table.insert(
        1, "trial", np.repeat(np.array([f"{t.number:02}" for t in trials], object), lengths)
    )
    return table


def _check_size(texts: dict[str, list[str]], participants: int) -> None:
    if not texts:
        raise InputError("There are no texts to read. Give each goal its paragraphs.")
    for goal, paragraphs in texts.items():
        if len(paragraphs) > len(_LETTERS):
            raise InputError(
                f"The goal “{goal}” has over {len(_LETTERS)} paragraphs, which is the limit."
            )
    words = sum(len(text.split()) for paragraphs in texts.values() for text in paragraphs)
    if words * participants > _MOST_WORDS_READ:
        raise InputError(
            f"That is over {_MOST_WORDS_READ:,} words to read, which is the limit. Ask for fewer "
            "participants or texts."
        )
