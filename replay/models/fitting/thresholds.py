"""Rules that stop once a score passes a threshold, fitted to the stop error itself.

Gap > Gap₀ is Rank + w·Gap > T, with w = −1/slope. Kantor's line is F − w·S > T. In both, each
rank after the reader's stop adds 1 to the score. For one w, the error changes with T only where
T passes a visit's running maximum, so one pass over the fixations gives it for every T.
"""

from dataclasses import dataclass

import numpy as np

from replay.models.fitting.sample import Sample
from replay.progress import Progress, silent
from replay.study import ragged
from replay.study.ragged import Floats, Ints

_WEIGHTS = 240
_STEPS = 150  # thresholds per typical stop
_OFF_GRID = 0.37  # of a step: keeps whole-number scores from tying with a threshold


@dataclass(frozen=True)
class Family:
    base: Floats
    extra: Floats
    weights: Floats
    lowest: Floats  # the first threshold tried with each weight

    @staticmethod
    def of_gap(sample: Sample) -> "Family":
        typical = float(np.median(sample.stop))
        # Finest near 0, where Gap counts for nothing, and far enough for Gap to rule alone.
        weights = typical * (np.geomspace(1, 9, _WEIGHTS + 1)[1:] - 1) * 0.75
        usual_gap = np.median(sample.gap[sample.last])
        lowest = weights * usual_gap - 0.25 * np.maximum(weights - typical, 0)
        return Family(sample.rank, sample.gap, weights, lowest)

    @staticmethod
    def of_kantor(sample: Sample) -> "Family":
        weights = np.r_[0.01, np.arange(1, 61) / 20, np.geomspace(3.2, 30, 20)]
        return Family(sample.failures, -sample.successes, weights, np.zeros(len(weights)))


@dataclass(frozen=True)
class Surface:
    """The summed stop error of each group of visits, at every weight and threshold tried."""

    weights: Floats
    thresholds: Floats  # weight, threshold
    errors: Floats  # group, weight × threshold

    def best(self, counts: Floats) -> tuple[Floats, Floats]:
        """The weight and threshold of least error, for each row of how often each group counts."""
        found = []
        for some in np.array_split(counts, len(counts) // 100 + 1):
            for total in some.astype(np.float32) @ self.errors:
                tied = np.flatnonzero(total == total.min())
                found.append(tied[len(tied) // 2])
        weight, threshold = np.divmod(found, self.thresholds.shape[1])
        return self.weights[weight], self.thresholds[weight, threshold]


def surface(sample: Sample, family: Family, group: Ints, progress: Progress = silent) -> Surface:
    typical, groups = float(np.median(sample.stop)), int(group.max()) + 1
    per_rank = max(1, round(_STEPS / typical))
    ranks = int(2.5 * typical) + 2
    bins, stride = ranks * per_rank, max(1, round(typical / _STEPS))
    owner, last, going = sample.owner, sample.last, ~sample.censored
    miss = abs(sample.rank - sample.stop[owner])
    step = np.append(np.diff(miss), 0).astype(float)
    step[last] = 0
    at_first = np.bincount(group, miss[sample.offsets[:-1]], groups)[:, None]
    fixation_group = group[owner] * (bins + 1)

    def jumps(cell: Ints, at: Floats, size: Floats) -> Floats:
        place = np.clip(np.ceil(at * per_rank - _OFF_GRID), 0, bins).astype(int)
        return np.bincount(cell + place, size, groups * (bins + 1)).reshape(groups, -1)[:, :bins]

    errors = np.empty((groups, len(family.weights), len(range(0, bins, stride))), np.float32)
    for n, (weight, lowest) in enumerate(zip(family.weights, family.lowest, strict=True)):
        progress(n / len(family.weights), "Trying lines")
        score = family.base + weight * family.extra - lowest
        lift = owner * (np.ptp(score) + 1)
        highest = np.maximum.accumulate(score + lift) - lift
        # Once T is past a visit's own scores, the model goes on: one more error for each rank.
        peak = np.maximum(highest[last], 0)
        beyond = np.floor(peak - score[last] + 1e-7) + 1
        once = jumps(fixation_group, highest, step)
        once += jumps(fixation_group[last], peak, beyond * going)
        each_rank = jumps(fixation_group[last], score[last] + beyond, going * 1.0)
        each_rank = each_rank.reshape(groups, ranks, per_rank).cumsum(axis=1).reshape(groups, bins)
        errors[:, n] = (at_first + (once + each_rank).cumsum(axis=1))[:, ::stride]
    thresholds = family.lowest[:, None] + (np.arange(0, bins, stride) + _OFF_GRID) / per_rank
    return Surface(family.weights, thresholds, errors.reshape(groups, -1))


def kantor_stops(sample: Sample, weight: float, threshold: float) -> Floats:
    """If the reader left first, each further rank is one failure."""
    score = sample.failures - weight * sample.successes
    crossed = ragged.first_true(score > threshold, sample.offsets)
    later = sample.stop + np.floor(threshold - score[sample.last]) + 1
    return np.where(crossed >= 0, ragged.pick(sample.rank, crossed), later)
