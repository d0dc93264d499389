"""Simulated readers in López-Orozco's design: two paragraphs a screen, and the better one stays.

All readers advance together, one visit at a time. Each visit is first read to the end of the
paragraph, analysed by the product's own models, and then cut where the reader's rule stops.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from replay.analysis.analysis import Analysis
from replay.progress import Progress, silent
from replay.semantics.space import Space
from replay.simulation import eye_movements
from replay.simulation.eye_movements import Habits
from replay.simulation.simulate_options import SimulateOptions
from replay.stopping.registry import STOPS
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import BOX, MODEL_WRITTEN, SIMULATED, Tables

RELEVANCE = ("high", "high", "moderate", "moderate", "none", "none", "none")
_STIMULI = ["screen", "goal", "paragraph", "word", *BOX, "relevance", MODEL_WRITTEN]
SCREENS = len(RELEVANCE) - 1
TYPICAL_STOP = 15  # of readers who go by rank alone
GLANCE = 4  # fixations of a look back at the other paragraph
READER_SD, VISIT_SD = 1.0, 1.5  # in ranks: differences between readers, and noise


@dataclass
class _Trial:
    participant: str
    number: int
    goal: str
    texts: list[str]
    order: list[int]  # in which the paragraphs appear
    eyes: Habits
    patience: float
    shown: list[int]  # the paragraph on each side
    new_side: int = 1
    reached: dict[int, int] = field(default_factory=dict)  # words processed, by paragraph
    sim: dict[int, float] = field(default_factory=dict)
    rows: list[tuple[str, float, float, float]] = field(default_factory=list)
    answers: dict[str, tuple[str, int]] = field(default_factory=dict)

    def name(self, paragraph: int) -> str:
        return f"{self.number:02}{'abcdefg'[paragraph]}"

    @property
    def screen(self) -> str:
        return self.name(self.shown[0]) + self.name(self.shown[1])[-1]


def simulate(
    texts: dict[str, list[str]],
    space: Space,
    options: SimulateOptions,
    settings: Settings,
    progress: Progress = silent,
) -> Tables:
    rng = np.random.default_rng(options.seed)
    trials = _trials(texts, options.participants, rng)
    words: dict[str, list[tuple[object, ...]]] = {}
    settings = settings.changed(lines="nearest")

    def visit(readers: list[tuple[_Trial, int]], again: bool) -> None:
        if not readers:
            return
        before = [len(trial.rows) for trial, _ in readers]
        for trial, side in readers:
            text = trial.texts[trial.shown[side]]
            reached = trial.reached.get(trial.shown[side], 0)
            first = int(rng.integers(max(1, reached - 2))) if again else 0
            trial.rows += [(trial.screen, *f) for f in trial.eyes.read(text, side, first, rng)]
        study = Study(Tables(stimuli, _sessions([trial for trial, _ in readers])), settings)
        _cut(Analysis.of(study, space), readers, before, "glance" if again else options.rule, rng)

    for screen in range(SCREENS):
        progress(screen / SCREENS, "Simulating readers")
        words |= {t.screen: _stimulus(t) for t in trials if t.screen not in words}
        stimuli = pd.DataFrame(
            [row for name in sorted(words) for row in words[name]], columns=_STIMULI
        )
        if screen == 0:
            visit([(trial, 0) for trial in trials], again=False)
        visit([(trial, trial.new_side) for trial in trials], again=False)
        # The closer the two paragraphs seem, the likelier a look back at the other.
        unsure = [t for t in trials if rng.random() < 0.55 - abs(_lead(t))]
        visit([(trial, 1 - trial.new_side) for trial in unsure], again=True)
        for trial in trials:
            _choose(trial, screen, rng)
    return Tables(stimuli, _timed(trials, rng))


def _trials(
    texts: dict[str, list[str]], participants: int, rng: np.random.Generator
) -> list[_Trial]:
    trials, goals = [], list(texts)
    for reader in range(participants):
        eyes, patience = Habits.drawn(rng), rng.normal(0, READER_SD)
        for place, number in enumerate([0, *rng.permutation(len(goals) - 1) + 1]):
            order = rng.permutation(len(RELEVANCE)).tolist()
            if reader == place == 0:
                order = [0, 4, 2, 1, 5, 3, 6]  # opens on a strong paragraph and a weak rival
            goal, name = goals[number], f"sim{reader + 1:02}"
            trials.append(
                _Trial(name, number + 1, goal, texts[goal], order, eyes, patience, order[:2])
            )
    return trials


def _stimulus(trial: _Trial) -> list[tuple[object, ...]]:
    return [
        (trial.screen, trial.goal, trial.name(paragraph), *box, RELEVANCE[paragraph], 1)
        for side, paragraph in enumerate(trial.shown)
        for box in eye_movements.boxes(trial.texts[paragraph], side)
    ]


def _sessions(trials: list[_Trial]) -> pd.DataFrame:
    rows = [(t.participant, f"{t.number:02}", *row) for t in trials for row in t.rows]
    return pd.DataFrame(rows, columns=["participant", "trial", "screen", "x", "y", "duration"])


def _cut(
    analysis: Analysis,
    readers: list[tuple[_Trial, int]],
    before: list[int],
    rule: str,
    rng: np.random.Generator,
) -> None:
    decisions, visits = analysis.decisions, analysis.trace.visits
    ends = np.cumsum([len(trial.rows) for trial, _ in readers])
    last_visits = visits.of_fixation[np.searchsorted(visits.fixations, ends) - 1]
    for (trial, side), kept, visit in zip(readers, before, last_visits, strict=True):
        span = slice(visits.offsets[visit], visits.offsets[visit + 1])
        ideal = {
            **{name.removesuffix("_stop"): decisions.stops[name][visit] for name in STOPS},
            "rank": TYPICAL_STOP,
            "glance": GLANCE,
        }
        stop = ideal[rule] + trial.patience + rng.normal(0, VISIT_SD)
        # A missing stop sorts last, so that reader reads on to the end.
        place = min(
            np.searchsorted(decisions.rank[span], np.round(stop)), span.stop - span.start - 1
        )
        del trial.rows[kept + place + 1 :]
        trial.sim[trial.shown[side]] = float(np.nan_to_num(decisions.sim[span][place]))
        trial.reached[trial.shown[side]] = int(decisions.words[span][place])


def _lead(trial: _Trial) -> float:
    return trial.sim[trial.shown[0]] - trial.sim[trial.shown[1]]


def _choose(trial: _Trial, screen: int, rng: np.random.Generator) -> None:
    felt = _lead(trial) + rng.normal(0, 0.06)
    kept = 0 if felt > 0 else 1
    confidence = int(np.clip(np.round(1.5 + 6 * abs(felt) + rng.normal(0, 0.5)), 1, 5))
    trial.answers[trial.screen] = trial.name(trial.shown[kept]), confidence
    if screen + 1 < SCREENS:
        trial.new_side = 1 - kept
        trial.shown[trial.new_side] = trial.order[screen + 2]


def _timed(trials: list[_Trial], rng: np.random.Generator) -> pd.DataFrame:
    table = _sessions(trials)
    screens = [table[name] for name in ("participant", "trial", "screen")]
    saccade = np.round(22 + 0.06 * table["x"].groupby(screens).diff().abs().fillna(0))
    lag = table["duration"] + saccade + rng.integers(0, 5, len(table))
    table["start"] = lag.groupby(screens).cumsum() - table["duration"]
    answers = [trial.answers[row[0]] for trial in trials for row in trial.rows]
    table["choice"], table["confidence"] = zip(*answers, strict=True)
    table[SIMULATED] = 1
    return table
