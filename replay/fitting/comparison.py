"""Scoring the models: on the paper's held-out third, and by cross-validation with intervals."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import permutations
from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.fitting.resampling import Groups, Interval, interval
from replay.progress import Progress, part, silent
from replay.stopping.kantor import QuittingLine
from replay.stopping.rule import Model, Threshold, TrainingSet
from replay.stopping.sample import Sample

FEWEST_VISITS = 20
_CREDITABLE = ("direct", "kantor")


@dataclass(frozen=True)
class HeldOut:
    """The mean error in ranks on a third of the visits, of a threshold from the others."""

    error: float
    se: float
    threshold: Threshold | None

    def as_json(self) -> dict[str, Any]:
        parameters = self.threshold.parameters if self.threshold else {}
        return {"error": self.error, "se": self.se} | parameters


@dataclass(frozen=True)
class CrossValidated:
    error: float
    interval: Interval
    difference: float  # from a fixed rank's error
    difference_interval: Interval


@dataclass(frozen=True)
class Foresight:
    excess: float
    interval: Interval


@dataclass(frozen=True)
class Score:
    held_out: HeldOut
    threshold: Threshold | None  # from all the visits
    intervals: dict[str, Interval]  # of its parameters
    cross_validated: CrossValidated | None
    foresight: Foresight | None
    worse_than: dict[str, Interval] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        intervals = {f"{name}_interval": span for name, span in self.intervals.items()}
        worse = {f"less_{name}_interval": span for name, span in self.worse_than.items()}
        return {
            **self.held_out.as_json(),
            "all_visits": self.threshold and self.threshold.parameters | intervals,
            **({"foresight": asdict(self.foresight)} if self.foresight else {}),
            "cross_validated": self.cross_validated and asdict(self.cross_validated) | worse,
        }


@dataclass(frozen=True)
class Comparison:
    train: Ints
    scores: dict[str, Score]
    by_participant: dict[int, Threshold | None]  # the direct line, for those with enough visits
    folds: int
    resampled: str  # "participants" or "visits"

    @property
    def supported(self) -> str:
        errors = {
            name: found.error
            for name in _CREDITABLE
            if self.credits(name) and (found := self.scores[name].cross_validated)
        }
        return min(errors, key=lambda name: errors[name], default="rank_only")

    def credits(self, model: str) -> bool:
        return self.beats_rank(model) and self.foresees(model) and not self.outdone(model)

    def beats_rank(self, model: str) -> bool:
        found = model in self.scores and self.scores[model].cross_validated
        return bool(found and found.difference_interval[1] < 0)

    def foresees(self, model: str) -> bool:
        found = self.scores[model].foresight
        return bool(found and found.interval[0] > 0)

    def outdone(self, model: str) -> bool:
        """Gap and Kantor's counts draw on the same words, so each can pass for the other."""
        worse_than = self.scores[model].worse_than.items()
        return any(low > 0 and self.foresees(other) for other, (low, _) in worse_than)


def held_out(
    sample: Sample, models: Sequence[Model], seed: int, progress: Progress = silent
) -> tuple[Ints, dict[str, HeldOut]]:
    """Trains on two thirds of the visits, which it gives first, and scores on the rest."""
    if len(sample) < FEWEST_VISITS:
        raise InputError(f"There are {len(sample)} stops to fit, where {FEWEST_VISITS} are needed.")
    order = np.random.default_rng(seed).permutation(len(sample))
    train, test = np.split(order, [round(2 * len(order) / 3)])
    training = TrainingSet(sample.take(train), np.zeros(len(train), int), progress)
    tested, scores = sample.take(test), {}
    for model in models:
        (threshold,) = model.learn(training, np.ones((1, 1)))
        errors = _errors(threshold, tested)
        se = errors.std(ddof=1) / np.sqrt(len(errors))
        scores[model.name] = HeldOut(float(errors.mean()), float(se), threshold)
    return train, scores


def compare(
    sample: Sample, models: Sequence[Model], seed: int, draws: int, progress: Progress = silent
) -> Comparison:
    train, on_a_third = held_out(sample, models, seed, part(progress, 0, 0))
    groups = Groups.of(sample.participant, seed, draws)
    errors, scores, by_participant = {}, {}, {}
    for n, model in enumerate(models):
        report = part(progress, n / len(models), (n + 1) / len(models))
        training, name = TrainingSet(sample, groups.of_visit, report), model.name
        errors[name] = groups.totals(_cross_validated_errors(training, model, groups))
        (threshold,) = model.learn(training, np.ones((1, len(groups))))
        intervals = _intervals(training, model, groups) if threshold else {}
        foresight = _foresight(sample, threshold, groups) if name in _CREDITABLE else None
        scores[name] = Score(on_a_third[name], threshold, intervals, None, foresight)
        if name == "direct":
            by_participant = _own_lines(training, model, groups)
    for name, score in scores.items():
        crossed = _summary(errors[name], errors["rank_only"], groups)
        scores[name] = replace(score, cross_validated=crossed)
    for name, other in permutations(set(_CREDITABLE) & set(scores), 2):
        scores[name].worse_than[other] = groups.mean_interval(errors[name] - errors[other])
    return Comparison(train, scores, by_participant, len(groups.training), groups.unit)


def _errors(threshold: Threshold | None, sample: Sample) -> Floats:
    return threshold.errors(sample) if threshold else np.full(len(sample), np.nan)


def _cross_validated_errors(training: TrainingSet, model: Model, groups: Groups) -> Floats:
    """(visits,) each one's error under the threshold from the other folds."""
    errors = np.empty(len(training.sample))
    thresholds = model.learn(training, groups.training)
    for weights, threshold in zip(groups.training, thresholds, strict=True):
        test = np.flatnonzero(weights[groups.of_visit] == 0)
        errors[test] = _errors(threshold, training.sample.take(test))
    return errors


def _summary(errors: Floats, baseline: Floats, groups: Groups) -> CrossValidated | None:
    """From each group's total error, and a fixed rank's."""
    if np.isnan(errors).any():
        return None
    return CrossValidated(
        float(errors.sum() / len(groups.of_visit)),
        groups.mean_interval(errors),
        float((errors - baseline).sum() / len(groups.of_visit)),
        groups.mean_interval(errors - baseline),
    )


def _intervals(training: TrainingSet, model: Model, groups: Groups) -> dict[str, Interval]:
    if not model.most_draws:
        return {}
    drawn = model.learn(training, groups.draws[: model.most_draws])
    found = [threshold.parameters for threshold in drawn if threshold]
    return {name: interval([one[name] for one in found]) for name in (found[0] if found else ())}


def _own_lines(training: TrainingSet, model: Model, groups: Groups) -> dict[int, Threshold | None]:
    participants, visits = np.unique(training.sample.participant, return_counts=True)
    enough = participants[visits >= FEWEST_VISITS]
    own = (groups.participant == enough[:, None]).astype(float)
    lines = model.learn(training, own) if len(enough) else []
    return dict(zip(enough.tolist(), lines, strict=True))


def _foresight(sample: Sample, threshold: Threshold | None, groups: Groups) -> Foresight:
    """How much higher the evidence is where readers abandon than at that rank in all visits.

    A stop error alone can flatter a model, because going on past the reader starts from the
    reader's own stop. This test uses nothing that comes after the fixation it judges.
    """
    evidence = sample.gap
    if isinstance(threshold, QuittingLine):
        evidence = sample.failures - threshold.failures_per_success * sample.successes
    usual = ragged.group_sums(evidence, sample.rank) / np.maximum(np.bincount(sample.rank), 1)
    excess = groups.totals((evidence[sample.last] - usual[sample.stop]) * sample.abandoned)
    stops = groups.totals(sample.abandoned)
    if stops.sum() < FEWEST_VISITS:
        return Foresight(np.nan, [np.nan, np.nan])
    return Foresight(float(excess.sum() / stops.sum()), groups.mean_interval(excess, stops))
