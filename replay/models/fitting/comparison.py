"""Scoring the rivals: on the paper's held-out third, and by cross-validation with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from replay.errors import InputError
from replay.models.fitting import rivals
from replay.models.fitting.resampling import Groups, interval
from replay.models.fitting.rivals import Rule, Teacher
from replay.models.fitting.sample import Sample
from replay.progress import Progress, part, silent
from replay.study.ragged import Floats, Ints

FEWEST_VISITS = 20
_CREDITABLE = ("direct", "kantor")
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
        credited = [name for name in _CREDITABLE if self.credits(name)]
        errors = {name: self.scores[name]["cross_validated"]["error"] for name in credited}
        return min(errors, key=lambda name: errors[name], default="rank_only")

    def credits(self, model: str) -> bool:
        return self.beats_rank(model) and self.foresees(model) and not self.outdone(model)

    def beats_rank(self, model: str) -> bool:
        found = self.scores.get(model, {}).get("cross_validated")
        return bool(found and found["difference_interval"][1] < 0)

    def foresees(self, model: str) -> bool:
        return bool(self.scores[model]["foresight"]["interval"][0] > 0)

    def outdone(self, model: str) -> bool:
        """Gap and Kantor's counts draw on the same words, so each can pass for the other."""
        other = "kantor" if model == "direct" else "direct"
        worse_by = self.scores[model]["cross_validated"].get(f"less_{other}_interval")
        return bool(worse_by and worse_by[0] > 0 and self.foresees(other))


def held_out(
    sample: Sample, models: Sequence[str], seed: int, progress: Progress = silent
) -> tuple[Ints, Scores]:
    """Trains on two thirds of the visits, and scores on the rest."""
    if len(sample) < FEWEST_VISITS:
        raise InputError(f"There are {len(sample)} stops to fit, where {FEWEST_VISITS} are needed.")
    order = np.random.default_rng(seed).permutation(len(sample))
    train, test = np.split(order, [round(2 * len(order) / 3)])
    teacher = Teacher(sample.take(train), np.zeros(len(train), int), progress)
    tested, scores = sample.take(test), Scores()
    for model in models:
        (rule,) = teacher.learn(model, np.ones((1, 1)))
        errors = rivals.errors(model, rule, tested)
        se = errors.std(ddof=1) / np.sqrt(len(errors))
        scores[model] = {"error": errors.mean(), "se": se} | rule
    return train, scores


def compare(
    sample: Sample, models: Sequence[str], seed: int, draws: int, progress: Progress = silent
) -> Comparison:
    train, scores = held_out(sample, models, seed, part(progress, 0, 0))
    groups = Groups.of(sample.participant, seed, draws)
    errors, by_participant = {}, {}
    for n, model in enumerate(models):
        report = part(progress, n / len(models), (n + 1) / len(models))
        teacher = Teacher(sample, groups.of_visit, report)
        errors[model] = groups.totals(_cross_validated_errors(teacher, model, groups))
        rule = _from_all_visits(teacher, model, groups)
        scores[model]["all_visits"] = rule or None
        if model in _CREDITABLE:
            scores[model]["foresight"] = _foresight(sample, rule, groups)
        if model == "direct":
            by_participant = _own_lines(teacher, groups)
    for model in models:
        scores[model]["cross_validated"] = _summary(errors[model], errors["rank_only"], groups)
    for model, other in permutations(set(_CREDITABLE) & set(models), 2):
        worse_by = groups.mean_interval(errors[model] - errors[other])
        scores[model]["cross_validated"][f"less_{other}_interval"] = worse_by
    return Comparison(train, scores, by_participant, len(groups.training), groups.unit)


def _cross_validated_errors(teacher: Teacher, model: str, groups: Groups) -> Floats:
    errors = np.empty(len(teacher.sample))
    for training, rule in zip(groups.training, teacher.learn(model, groups.training), strict=True):
        test = np.flatnonzero(training[groups.of_visit] == 0)
        errors[test] = rivals.errors(model, rule, teacher.sample.take(test))
    return errors


def _summary(errors: Floats, baseline: Floats, groups: Groups) -> dict[str, Any] | None:
    if np.isnan(errors).any():
        return None
    return {
        "error": errors.sum() / len(groups.of_visit),
        "interval": groups.mean_interval(errors),
        "difference": (errors - baseline).sum() / len(groups.of_visit),
        "difference_interval": groups.mean_interval(errors - baseline),
    }


def _from_all_visits(teacher: Teacher, model: str, groups: Groups) -> dict[str, Any]:
    """The rule; a fitted line comes with its intervals."""
    (rule,) = teacher.learn(model, np.ones((1, len(groups))))
    if not rule or model not in ("frontier", *_CREDITABLE):
        return rule
    again = teacher.learn(model, groups.draws[: _SLOW_DRAWS if model == "frontier" else None])
    return rule | {f"{k}_interval": interval([one[k] for one in again if one]) for k in rule}


def _own_lines(teacher: Teacher, groups: Groups) -> dict[int, Rule]:
    participants, visits = np.unique(teacher.sample.participant, return_counts=True)
    enough = participants[visits >= FEWEST_VISITS]
    own = (groups.participant == enough[:, None]).astype(float)
    lines = teacher.learn("direct", own) if len(enough) else []
    return dict(zip(enough.tolist(), lines, strict=True))


def _foresight(sample: Sample, rule: Rule, groups: Groups) -> dict[str, Any]:
    """How much higher the evidence is where readers abandon than at that rank in all visits.

    A stop error alone can flatter a model, because going on past the reader starts from the
    reader's own stop. This test uses nothing that comes after the fixation it judges.
    """
    weight = rule.get("failures_per_success")
    evidence = sample.gap if weight is None else sample.failures - weight * sample.successes
    usual = np.bincount(sample.rank, evidence) / np.maximum(np.bincount(sample.rank), 1)
    excess = groups.totals((evidence[sample.last] - usual[sample.stop]) * sample.abandoned)
    stops = groups.totals(sample.abandoned)
    if stops.sum() < FEWEST_VISITS:
        return {"excess": np.nan, "interval": [np.nan, np.nan]}
    return {"excess": excess.sum() / stops.sum(), "interval": groups.mean_interval(excess, stops)}
