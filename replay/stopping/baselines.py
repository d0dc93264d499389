"""Stopping without regard to what the text says: at a fixed rank, or by a fixed chance."""

from dataclasses import dataclass

import numpy as np

from replay.arrays import Bools, Floats, Ints
from replay.stopping.rule import Model, Threshold, TrainingSet
from replay.stopping.sample import Sample

_CHANCES = np.geomspace(1e-4, 1, 1500)


@dataclass(frozen=True)
class FixedRank(Threshold):
    """A reader who always stops at the same rank."""

    rank: float

    def errors(self, sample: Sample) -> Floats:
        return sample.errors(np.full(len(sample), self.rank))

    def describe(self) -> str:
        return f"Rank = {self.rank:.0f}"


@dataclass(frozen=True)
class FixedChance(Threshold):
    """A reader who has the same chance of stopping at every rank."""

    p: float  # of stopping after each rank

    def errors(self, sample: Sample) -> Floats:
        return expected_error(np.array(self.p), sample.stop, sample.censored)

    def describe(self) -> str:
        return f"p = {self.p:.3f}"


def expected_error(p: Floats, stop: Ints, censored: Bools) -> Floats:
    """The exact mean distance, in ranks, from the reader's stop to that of a model that stops with
    chance `p` at each rank. The arguments broadcast."""
    overshoot = (1 - p) ** stop / p  # the mean number of ranks past the reader's stop
    # stop − 1/p counts the overshoot as negative. Where censored, it is cancelled, not counted.
    return np.asarray(stop - 1 / p + overshoot * np.where(censored, 1, 2))


def _distinct_stops(sample: Sample) -> tuple[Ints, Bools, Ints]:
    """The distinct pairs of (stop, censored), in rising order, and (visits,) each visit's pair."""
    pairs, pair = np.unique(np.c_[sample.stop, sample.censored], axis=0, return_inverse=True)
    return pairs[:, 0], pairs[:, 1].astype(bool), pair.ravel()


def _median_rank(training: TrainingSet, weights: Floats) -> list[FixedRank]:
    """For each row of weights, the fixed rank of least error.

    It is the median stop, with searches that were cut off counted as longer.
    """
    stop, censored, pair = _distinct_stops(training.sample)
    late_by = stop[:, None] - stop  # (candidate, reader's stop)
    errors = np.where((late_by > 0) & censored, 0, abs(late_by))
    totals = (errors @ np.bincount(pair, row) for row in training.visit_weights(weights))
    return [FixedRank(float(stop[total.argmin()])) for total in totals]


def _best_chance(training: TrainingSet, weights: Floats) -> list[FixedChance]:
    """For each row of weights, the fixed chance of least expected error."""
    stop, censored, pair = _distinct_stops(training.sample)
    errors = expected_error(_CHANCES[:, None], stop, censored)
    totals = (errors @ np.bincount(pair, row) for row in training.visit_weights(weights))
    return [FixedChance(float(_CHANCES[total.argmin()])) for total in totals]


MODELS = (
    Model("rank_only", "Fixed rank", _median_rank, dash=(6, 2, 1.5, 2)),
    Model("random", "Fixed chance", _best_chance, colour="faint", dash=(1, 3)),
)
