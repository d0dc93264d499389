"""Simulated readers in López-Orozco's design: two paragraphs a screen, and the better one stays.

All readers advance together, one visit at a time. Each visit is first read to the end of the
paragraph, analysed by the product's own models, and then cut where the reader stops.
"""

import string
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from replay.analysis.analysis import Analysis
from replay.arrays import Bools, Ints
from replay.errors import InputError
from replay.fitting.stop_rows import StopRows, rules_for, whole_visits
from replay.progress import Progress, silent
from replay.semantics.space import Space
from replay.simulation import chance, eye_movements
from replay.simulation.eye_movements import Habits
from replay.simulation.simulate_options import SimulateOptions
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import BOX, MODEL_WRITTEN, SIMULATED, Tables

RELEVANCE = ("high", "high", "moderate", "moderate", "none", "none", "none")  # of the bundled texts
_OPENING = [0, 4, 2, 1, 5, 3, 6]  # the example opens on a strong paragraph and a weak one
_STIMULI = ["screen", "goal", "paragraph", "word", *BOX]
_LETTERS = string.ascii_lowercase  # that name a goal's paragraphs
_MOST_WORDS_READ = 10_000_000
GLANCE = 4  # fixations of a look back at the other paragraph
VISIT_SD = 1.5  # in ranks: a tidy reader's noise. Such readers differ with an SD of 1.
_LOOK_BACK = 0.55  # its chance, less the difference between the two similarities
_CHOICE_SD = 0.06  # of the felt difference in similarity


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
    rows: list[tuple[str, float, float, float]] = field(default_factory=list)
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
    finished: Bools  # (rows,) the text's last word has been processed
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
        _check_size(texts, options.participants)
        self.space, self.options = space, options
        self.settings = settings.changed(lines="nearest", glance=0)
        self.rng = np.random.default_rng(options.seed)
        self.trials = [
            trial for n in range(options.participants) for trial in self._reader(n, texts)
        ]
        of_paragraphs = np.random.default_rng([options.seed, 1])
        self.paragraph_scores = of_paragraphs.standard_normal((len(texts) + 1) * len(_LETTERS))
        self.whole_visits: list[WholeVisits] = []  # of readers who stop by chance
        self._screens: dict[str, list[tuple[object, ...]]] = {}

    def run(self, progress: Progress = silent) -> Tables:
        screens = max(1, *(len(trial.order) - 1 for trial in self.trials))
        for screen in range(screens):
            progress(screen / screens, "Simulating readers")
            pairs = [trial for trial in self.trials if screen + 1 < len(trial.order)]
            self._show(pairs if screen else self.trials)
            if screen == 0:
                self._visit([(trial, 0) for trial in self.trials], again=False)
            self._visit([(trial, trial.new_side) for trial in pairs], again=False)
            # The closer the two paragraphs seem, the likelier a look back at the other.
            unsure = [t for t in pairs if self.rng.random() < _LOOK_BACK - abs(t.lead)]
            self._visit([(trial, 1 - trial.new_side) for trial in unsure], again=True)
            for trial in pairs:
                self._choose(trial, screen)
        return Tables(self._stimuli, self._timed())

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

    def _show(self, trials: list[_Trial]) -> None:
        """Adds their present screens to the stimuli."""
        bundled = not self.options.texts
        for trial in trials:
            if trial.screen not in self._screens:
                self._screens[trial.screen] = [
                    (
                        trial.screen,
                        trial.goal,
                        trial.name(n),
                        *box,
                        *((RELEVANCE[n], 1) if bundled else ()),
                    )
                    for side, n in enumerate(trial.sides)
                    for box in eye_movements.boxes(trial.texts[n], side)
                ]
        rows = [row for name in sorted(self._screens) for row in self._screens[name]]
        labels = ["relevance", MODEL_WRITTEN] if bundled else []
        self._stimuli = pd.DataFrame(rows, columns=[*_STIMULI, *labels])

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
        sessions = _sessions([trial for trial, _ in looks])
        analysis = Analysis.of(Study(Tables(self._stimuli, sessions), self.settings), self.space)
        decisions, visits = analysis.decisions, analysis.trace.visits
        ends = np.cumsum([len(trial.rows) for trial, _ in looks])
        latest = visits.of_fixation[np.searchsorted(visits.fixations, ends) - 1]
        if again or self.options.noise == "tidy":
            lengths = self._near_threshold(analysis, latest, looks, again)
        else:
            lengths = self._by_chance(analysis, latest, looks)
        last = visits.offsets[latest] + lengths - 1
        for (trial, side), kept, fixation in zip(looks, before + lengths, last, strict=True):
            del trial.rows[kept:]
            trial.sim[trial.sides[side]] = float(np.nan_to_num(decisions.sim[fixation]))
            trial.reached[trial.sides[side]] = int(decisions.words[fixation])

    def _near_threshold(self, analysis: Analysis, visits: Ints, looks: Looks, again: bool) -> Ints:
        """(visits,) how many fixations a tidy reader makes."""
        decisions, lengths = analysis.decisions, []
        of_rule = None if again else decisions.stops.get(f"{self.options.rule}_stop")
        fixed = GLANCE if again else self.options.typical_stop
        for (trial, _), visit in zip(looks, visits, strict=True):
            threshold = fixed if of_rule is None else of_rule[visit]
            stop = np.round(threshold + trial.patience + self.rng.normal(0, VISIT_SD))
            ranks = decisions.rank[decisions.offsets[visit] : decisions.offsets[visit + 1]]
            # A missing stop sorts last, so that reader reads on to the end.
            lengths.append(min(int(np.searchsorted(ranks, stop)) + 1, len(ranks)))
        return np.array(lengths)

    def _by_chance(self, analysis: Analysis, visits: Ints, looks: Looks) -> Ints:
        """(visits,) how many fixations a noisy reader makes."""
        options = self.options
        rows, finished = whole_visits(analysis, visits, rules_for(analysis, ()))
        lengths = np.diff(rows.offsets)
        reader = np.repeat([trial.reader for trial, _ in looks], lengths)
        paragraph = np.repeat(
            [t.number * len(_LETTERS) + t.sides[side] for t, side in looks], lengths
        )
        rows = replace(rows, participant=reader, paragraph=paragraph)
        self.whole_visits.append(
            WholeVisits(rows, finished, analysis.decisions.condition[rows.visit])
        )
        intercepts = options.paragraph_sd * self.paragraph_scores[paragraph]
        intercepts -= options.participant_sd * np.repeat(
            [trial.patience for trial, _ in looks], lengths
        )
        return rows.fixation[chance.draw_stops(rows, intercepts, options, self.rng)]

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
        table = _sessions(self.trials)
        screens = [table[name] for name in ("participant", "trial", "screen")]
        # A saccade takes 22 ms, and 6 more for every 100 pixels.
        saccade = np.round(22 + 0.06 * table["x"].groupby(screens).diff().abs().fillna(0))
        lag = table["duration"] + saccade + self.rng.integers(0, 5, len(table))
        table["start"] = lag.groupby(screens).cumsum() - table["duration"]
        answers = [t.answers.get(row[0], (None, None)) for t in self.trials for row in t.rows]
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
