"""The paper's score: how many ranks each model's stop lies from the reader's.

It sets the thresholds, but cannot choose between rules: a model that goes on past the reader starts
from the reader's own stop, which flatters some rules more than others. `comparison` chooses.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.fitting.resampling import Groups, Interval, interval
from replay.progress import Progress, part, silent
from replay.stopping.rule import Model, Threshold, TrainingSet
from replay.stopping.sample import Sample

FEWEST_VISITS = 20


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
class Score:
    held_out: HeldOut
    threshold: Threshold | None  # from all the visits
    intervals: dict[str, Interval]  # of its parameters
    cross_validated: CrossValidated | None

    def as_json(self) -> dict[str, Any]:
        intervals = {f"{name}_interval": span for name, span in self.intervals.items()}
        return {
            **self.held_out.as_json(),
            "all_visits": self.threshold and self.threshold.parameters | intervals,
            "cross_validated": self.cross_validated and asdict(self.cross_validated),
        }


@dataclass(frozen=True)
class PaperScore:
    train: Ints
    scores: dict[str, Score]
    by_participant: dict[int, Threshold | None]  # the direct line, for those with enough visits
    folds: int
    resampled: str  # "participants" or "visits"


def held_out(
    sample: Sample, models: Sequence[Model], seed: int, progress: Progress = silent
) -> tuple[Ints, dict[str, HeldOut]]:
    """A random two thirds of the visits, and each model's score on the rest when so trained."""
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


def score_models(
    sample: Sample, models: Sequence[Model], seed: int, draws: int, progress: Progress = silent
) -> PaperScore:
    train, on_a_third = held_out(sample, models, seed, part(progress, 0, 0))
    groups = Groups.of(sample.participant, seed, draws)
    errors, scores, by_participant = {}, {}, {}
    for n, model in enumerate(models):
        report = part(progress, n / len(models), (n + 1) / len(models))
        training, name = TrainingSet(sample, groups.of_visit, report), model.name
        errors[name] = groups.totals(_cross_validated_errors(training, model, groups))
        (threshold,) = model.learn(training, np.ones((1, len(groups))))
        intervals = _intervals(training, model, groups) if threshold else {}
        scores[name] = Score(on_a_third[name], threshold, intervals, None)
        if name == "direct":
            by_participant = _own_lines(training, model, groups)
    for name, score in scores.items():
        crossed = _summary(errors[name], errors["rank_only"], groups)
        scores[name] = replace(score, cross_validated=crossed)
    return PaperScore(train, scores, by_participant, len(groups.training), groups.unit)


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
    """A model's cross-validated error, from each group's total error and a fixed rank's."""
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
