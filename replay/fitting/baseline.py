"""The hazard model's baseline: smooth functions of how much has been read.

Every rule's evidence grows or falls with the amount read. Without the words and the share as well
as Rank, rules are credited for readers who have not yet seen the goal.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from replay.arrays import Floats
from replay.fitting.stop_rows import StopRows

_STOPS_FOR_EACH_TERM = 40
_MOST_TERMS = 4  # of each spline
_DEPENDENT = 1e-7  # the share of a column's size under which it adds nothing to the others
# By their expressions in R.
_AMOUNTS: dict[str, Callable[[StopRows], Floats]] = {
    "log1p(rank)": lambda rows: np.log1p(rows.rank),
    "log1p(words)": lambda rows: np.log1p(rows.words),
    "share": lambda rows: rows.share,
}


@dataclass(frozen=True)
class Baseline:
    knots: dict[str, Floats]  # of each natural cubic spline, with its two ends
    # (rows, terms): uncorrelated, with a mean square of 1; the first is constant
    predictors: Floats

    @staticmethod
    def of(rows: StopRows) -> "Baseline":
        """The knots part the stops into equal shares, as it is the stops that shape a hazard."""
        terms = int(np.clip(rows.stop.sum() // _STOPS_FOR_EACH_TERM, 1, _MOST_TERMS))
        knots = {}
        for name, amount in _AMOUNTS.items():
            values = amount(rows)
            inner = np.quantile(values[rows.stop], np.arange(1, terms) / terms, method="lower")
            if len(distinct := np.unique(np.r_[values.min(), inner, values.max()])) > 1:
                knots[name] = distinct
        splines = (natural_spline(_AMOUNTS[name](rows), at) for name, at in knots.items())
        columns = chain([np.ones(len(rows))], chain.from_iterable(splines))
        return Baseline(knots, _orthonormal(columns, 1 + len(knots) * terms, len(rows)))

    def spans(self, values: Floats) -> bool:
        """Whether (rows,) values are constant, or follow from the amount read."""
        centred = values - values.mean()
        rest = centred - self.predictors @ (centred @ self.predictors / len(values))
        return bool(np.ptp(values) == 0 or rest.std() < _DEPENDENT * centred.std())


def natural_spline(values: Floats, knots: Floats) -> list[Floats]:
    """A basis, without the constant, of the cubic splines that are straight at the end knots."""

    def ramp(knot: float) -> Floats:
        return np.asarray(np.maximum(values - knot, 0) ** 3 / (knots[-1] - knot))

    return [values, *(ramp(knot) - ramp(knots[-2]) for knot in knots[:-2])]


def _orthonormal(columns: Iterable[Floats], most: int, rows: int) -> Floats:
    """Without those that the earlier ones already span, as when Rank counts words."""
    basis, kept = np.empty((most, rows)), 0
    for column in columns:
        rest = column
        for _ in range(2):  # the second pass takes out the first one's rounding
            rest = rest - (basis[:kept] @ rest) @ basis[:kept]
        if (size := np.linalg.norm(rest)) > _DEPENDENT * np.linalg.norm(column):
            basis[kept], kept = rest / size, kept + 1
    basis[:kept] *= np.sqrt(rows)
    return basis[:kept].T
