"""Scoring the rivals: on the paper's held-out third, and by cross-validation with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from replay.errors import InputError
from replay.models.fitting import rivals
from replay.models.fitting.rivals import LINES, Rule, Teacher
from replay.models.fitting.sample import Sample
from replay.progress import Progress, part, silent
from replay.study import ragged
from replay.study.ragged import Floats, Ints

FEWEST_VISITS = 20
FEWEST_READERS = 5  # to resample participants; below it, blocks of visits are resampled
FOLDS = 10
_BLOCKS = 40
_SLOW_DRAWS = 200  # of the frontier, which takes longest to fit
Scores = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Comparison:
    train: Ints
    scores: Scores
    by_participant: dict[int, Rule]  # the direct line, for those with enough visits
    folds: int
    resampled: str  # "participants" or "visits"

    @property
    def supported(self) -> str:
        credited = [name for name in ("direct", "kantor") if self.credits(name)]
        return min(
            credited, key=lambda n: self.scores[n]["cross_validated"]["error"], default="rank_only"
        )

    def credits(self, model: str) -> bool:
        return self.beats_rank(model) and self.foresees(model) and not self.outdone(model)

    def foresees(self, model: str) -> bool:
        return bool(self.scores[model]["foresight"]["interval"][0] > 0)

    def outdone(self, model: str) -> bool:
        """Gap and Kantor's counts draw on the same words, so each can pass for the other."""
        other = "kantor" if model == "direct" else "direct"
        interval = self.scores[model]["cross_validated"].get(f"less_{other}_interval")
        return bool(interval and interval[0] > 0 and self.foresees(other))

    def beats_rank(self, model: str) -> bool:
        found = self.scores.get(model, {}).get("cross_validated")
        return bool(found and found["difference_interval"][1] < 0)


def held_out(
    sample: Sample, models: Sequence[str], seed: int, progress: Progress = silent
) -> tuple[Ints, Scores]:
    """Trains on two thirds of the visits, and scores on the rest."""
    if len(sample) < FEWEST_VISITS:
        raise InputError(f"There are {len(sample)} stops to fit, where {FEWEST_VISITS} are needed.")
    order = np.random.default_rng(seed).permutation(len(sample))
    train, test = np.split(order, [round(2 * len(order) / 3)])
    teacher, tested = (
        Teacher(sample.take(train), np.zeros(len(train), int), progress),
        sample.take(test),
    )
    scores: Scores = {}
    for model in models:
        (rule,) = teacher.learn(model, np.ones((1, 1)))
        errors = rivals.errors(model, rule, tested)
        scores[model] = {
            "error": errors.mean(),
            "se": errors.std(ddof=1) / np.sqrt(len(errors)),
        } | rule
    return train, scores


def compare(
    sample: Sample, models: Sequence[str], seed: int, draws: int, progress: Progress = silent
) -> Comparison:
    train, scores = held_out(sample, models, seed, lambda _, doing: progress(0, doing))
    rng = np.random.default_rng([seed, 1])
    reader = ragged.codes(sample.participant)
    readers = int(reader.max()) + 1
    group = reader
    if readers < FEWEST_READERS:
        group = ragged.codes(reader, rng.permutation(len(reader)) % (_BLOCKS // readers))
    groups, size = int(group.max()) + 1, np.bincount(group)
    group_reader = reader[ragged.firsts(group)]
    fold = (
        rng.permutation(readers)[group_reader] % FOLDS if readers > 1 else np.arange(groups) % FOLDS
    )
    training = np.array([fold != n for n in range(fold.max() + 1)], float)
    drawn = rng.multinomial(groups, np.full(groups, 1 / groups), draws)

    totals: dict[str, Floats] = {}
    by_participant: dict[int, Rule] = {}
    for n, model in enumerate(models):
        teacher = Teacher(sample, group, part(progress, n / len(models), (n + 1) / len(models)))
        errors = np.empty(len(sample))
        for number, rule in enumerate(teacher.learn(model, training)):
            test = np.flatnonzero(fold[group] == number)
            errors[test] = rivals.errors(model, rule, sample.take(test))
        totals[model] = np.bincount(group, errors)
        whole: dict[str, Any] = teacher.learn(model, np.ones((1, groups)))[0]
        if whole and model in (*LINES[1:], "kantor"):
            again = teacher.learn(model, drawn[: _SLOW_DRAWS if model == "frontier" else draws])
            whole |= {f"{k}_interval": _interval([r[k] for r in again if r]) for k in whole}
        scores[model]["all_visits"] = whole or None
        if model in ("direct", "kantor"):
            weight = whole.get("failures_per_success")
            evidence = sample.gap if weight is None else sample.failures - weight * sample.successes
            scores[model]["foresight"] = _foresight(sample, evidence, group, drawn)
        if model == "direct":
            enough = np.flatnonzero(np.bincount(reader) >= FEWEST_VISITS)
            own = (
                teacher.learn(model, (group_reader == enough[:, None]) * 1.0) if len(enough) else []
            )
            by_participant = dict(
                zip(sample.participant[ragged.firsts(reader)][enough].tolist(), own, strict=True)
            )

    for model, total in totals.items():
        difference = total - totals["rank_only"]
        scores[model]["cross_validated"] = (
            None
            if np.isnan(total).any()
            else {
                "error": total.sum() / len(sample),
                "interval": _interval(drawn @ total / (drawn @ size)),
                "difference": difference.sum() / len(sample),
                "difference_interval": _interval(drawn @ difference / (drawn @ size)),
            }
        )
    for model, other in permutations({"direct", "kantor"} & set(totals), 2):
        between = drawn @ (totals[model] - totals[other]) / (drawn @ size)
        scores[model]["cross_validated"][f"less_{other}_interval"] = _interval(between)
    resampled = "participants" if readers >= FEWEST_READERS else "visits"
    return Comparison(train, scores, by_participant, len(training), resampled)


def _foresight(sample: Sample, evidence: Floats, group: Ints, drawn: Ints) -> dict[str, Any]:
    """How much higher the evidence is where readers abandon than at that rank in all visits.

    A stop error alone can flatter a model, because going on past the reader starts from the
    reader's own stop. This test uses nothing that comes after the fixation it judges.
    """
    usual = np.bincount(sample.rank, evidence) / np.maximum(np.bincount(sample.rank), 1)
    excess = (evidence[sample.last] - usual[sample.stop]) * sample.abandoned
    total, stops = np.bincount(group, excess), np.bincount(group, sample.abandoned)
    if stops.sum() < FEWEST_VISITS:
        return {"excess": np.nan, "interval": [np.nan, np.nan]}
    interval = _interval(drawn @ total / np.maximum(drawn @ stops, 1))
    return {"excess": total.sum() / stops.sum(), "interval": interval}


def _interval(values: Any) -> list[float]:
    return list(np.percentile(values, (2.5, 97.5))) if len(values) else [np.nan, np.nan]
