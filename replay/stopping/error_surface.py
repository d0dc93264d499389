"""Rules that stop once a score passes a threshold, fitted to the stop error itself.

A score is base + w·extra, and each rank after the reader's stop adds 1 to it. For one weight w,
the error changes with the threshold T only where T passes a visit's running maximum, so one pass
over the fixations gives it for every T.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from replay import ragged
from replay.arrays import Floats, Ints
from replay.progress import Progress, silent
from replay.stopping.sample import Sample

_STEPS = 150  # thresholds per typical stop
_SPAN = 2.5  # typical stops that the thresholds cover
_OFF_GRID = 0.37  # of a step: keeps whole-number scores from tying with a threshold
_ROUNDING = 1e-7
_FITS_AT_ONCE = 100


@dataclass(frozen=True)
class Family:
    """The scores to try for one rule: base + w·extra, for each w in `weights`."""

    base: Floats  # (fixations,)
    extra: Floats  # (fixations,)
    weights: Floats  # (weights,)
    lowest: Floats  # (weights,) the first threshold tried with each


@dataclass(frozen=True)
class Surface:
    """The summed stop error of each group of visits, at every weight and threshold tried."""

    weights: Floats  # (weights,)
    thresholds: Floats  # (weights, thresholds)
    errors: NDArray[np.float32]  # (groups, weights × thresholds)

    def best(self, counts: Floats) -> list[tuple[float, float]]:
        """The weight and threshold of least error, for each row of (fits, groups) counts."""
        found = []
        for rows in np.array_split(counts, len(counts) // _FITS_AT_ONCE + 1):
            for total in rows.astype(np.float32) @ self.errors:
                tied = np.flatnonzero(total == total.min())
                found.append(tied[len(tied) // 2])
        weight, threshold = np.divmod(found, self.thresholds.shape[1])
        return list(zip(self.weights[weight], self.thresholds[weight, threshold], strict=True))


def error_surface(
    sample: Sample, family: Family, group: Ints, progress: Progress = silent
) -> Surface:
    """Sum the stop errors of each group of visits, for every weight and threshold of a family.

    `group` is (visits,), numbered from 0.
    """
    typical_stop, groups = float(np.median(sample.stop)), int(group.max()) + 1
    per_rank = max(1, round(_STEPS / typical_stop))
    ranks = int(_SPAN * typical_stop) + 2
    bins, stride = ranks * per_rank, max(1, round(typical_stop / _STEPS))
    visit, last = sample.visit_of_fixation, sample.last
    goes_on_costs = (~sample.censored).astype(float)
    error_here = abs(sample.rank - sample.stop[visit])  # of stopping at this fixation
    error_change = np.append(np.diff(error_here), 0).astype(float)  # of stopping at the next
    error_change[last] = 0
    error_at_first = np.bincount(group, error_here[sample.offsets[:-1]], groups)[:, None]
    row_start = group[visit] * (bins + 1)

    def jumps(row: Ints, threshold: Floats, size: Floats) -> Floats:
        """(groups, bins) the changes in error, each at the first bin past its threshold."""
        place = np.clip(np.ceil(threshold * per_rank - _OFF_GRID), 0, bins).astype(int)
        totals = ragged.group_sums(size, row + place, groups * (bins + 1))
        return totals.reshape(groups, -1)[:, :bins]

    errors = np.empty((groups, len(family.weights), len(range(0, bins, stride))), np.float32)
    for n, (weight, lowest) in enumerate(zip(family.weights, family.lowest, strict=True)):
        progress(n / len(family.weights), "Trying lines")
        score = family.base + weight * family.extra - lowest
        highest = ragged.running_maximum(score, visit)
        # Once T is past a visit's own scores, the model goes on: one more error for each rank.
        peak = np.maximum(highest[last], 0)
        ranks_past_peak = np.floor(peak - score[last] + _ROUNDING) + 1
        once = jumps(row_start, highest, error_change)
        once += jumps(row_start[last], peak, ranks_past_peak * goes_on_costs)
        each_rank = jumps(row_start[last], score[last] + ranks_past_peak, goes_on_costs)
        each_rank = each_rank.reshape(groups, ranks, per_rank).cumsum(axis=1).reshape(groups, bins)
        errors[:, n] = (error_at_first + (once + each_rank).cumsum(axis=1))[:, ::stride]
    thresholds = family.lowest[:, None] + (np.arange(0, bins, stride) + _OFF_GRID) / per_rank
    return Surface(family.weights, thresholds, errors.reshape(groups, -1))
