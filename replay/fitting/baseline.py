"""The hazard model's baseline: smooth functions of how much has been read, and any controls.

Every rule's evidence grows or falls with the amount read. Without the words and the share as well
as Rank, rules are credited for readers who have not yet seen the goal.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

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
    mixing: Floats  # (plain columns, terms): how the predictors are made of the plain columns
    controls: tuple[str, ...]  # the names of the last plain columns

    @staticmethod
    def of(rows: StopRows) -> "Baseline":
        """The rows' baseline. Knots part the stops equally, as it is they that shape a hazard."""
        terms = int(np.clip(rows.stop.sum() // _STOPS_FOR_EACH_TERM, 1, _MOST_TERMS))
        knots = {}
        for name, amount in _AMOUNTS.items():
            values = amount(rows)
            inner = np.quantile(values[rows.stop], np.arange(1, terms) / terms, method="lower")
            if len(distinct := np.unique(np.r_[values.min(), inner, values.max()])) > 1:
                knots[name] = distinct
        count = 1 + sum(len(at) - 1 for at in knots.values()) + len(rows.controls)
        predictors, mixing = _orthonormal(_plain_columns(rows, knots), count, len(rows))
        return Baseline(knots, predictors, mixing, tuple(rows.controls))

    def predictors_at(self, rows: StopRows) -> Floats:
        """(rows, terms) the predictors of rows that were not fitted."""
        return np.column_stack(list(_plain_columns(rows, self.knots))) @ self.mixing

    @property
    def control_weights(self) -> dict[str, Floats]:
        """(terms,) what gives each control's own coefficient from the predictors'."""
        last = self.mixing[len(self.mixing) - len(self.controls) :]
        return dict(zip(self.controls, last, strict=True))

    def spans(self, values: Floats) -> bool:
        """Whether (rows,) values are constant, or follow from the amount read and the controls."""
        centred = values - values.mean()
        rest = centred - self.predictors @ (centred @ self.predictors / len(values))
        return bool(np.ptp(values) == 0 or rest.std() < _DEPENDENT * centred.std())


def _plain_columns(rows: StopRows, knots: dict[str, Floats]) -> Iterator[Floats]:
    yield np.ones(len(rows))
    for name, at in knots.items():
        yield from natural_spline(_AMOUNTS[name](rows), at)
    yield from rows.controls.values()


def natural_spline(values: Floats, knots: Floats) -> list[Floats]:
    """A basis, without the constant, of the cubic splines that are straight at the end knots."""

    def ramp(knot: float) -> Floats:
        return np.asarray(np.maximum(values - knot, 0) ** 3 / (knots[-1] - knot))

    return [values, *(ramp(knot) - ramp(knots[-2]) for knot in knots[:-2])]


def _orthonormal(columns: Iterator[Floats], count: int, rows: int) -> tuple[Floats, Floats]:
    """Uncorrelated predictors (rows, kept) that span the columns, and their mixing (count, kept).

    A column that the earlier ones already span is passed over, as when Rank counts words.
    """
    basis, mixing, kept = np.empty((count, rows)), np.empty((count, count)), 0
    for rest, mix in zip(columns, np.eye(count), strict=True):
        before = np.linalg.norm(rest)
        for _ in range(2):  # the second pass takes out the first one's rounding
            overlap = basis[:kept] @ rest
            rest, mix = rest - overlap @ basis[:kept], mix - overlap @ mixing[:kept]
        if (size := np.linalg.norm(rest)) > _DEPENDENT * before:
            basis[kept], mixing[kept], kept = rest / size, mix / size, kept + 1
    basis[:kept] *= np.sqrt(rows)
    return basis[:kept].T, mixing[:kept].T * np.sqrt(rows)
