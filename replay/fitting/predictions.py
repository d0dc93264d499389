"""What a hazard model predicts: for each fixation, for each visit, and for a typical reader."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.fitting.hazard_model import HazardModel
from replay.fitting.reproduction import FEWEST_AT_RISK
from replay.fitting.resampling import Z

_MOST_STEPS = 300  # of a curve along the fixations
_GAPS, _DRAWS = 41, 500
_CALIBRATION_GROUPS = 10


@dataclass(frozen=True, eq=False)
class Predictions:
    """A fitted model's chances, with each participant's, paragraph's and goal's own effects."""

    model: HazardModel

    @cached_property
    def chance(self) -> Floats:
        """(rows,) of stopping at this fixation, for a reader who has got this far."""
        log_odds = self.model.estimate.log_odds(self.model.observations())
        return np.asarray(scipy.special.expit(log_odds))

    @cached_property
    def stopped_by(self) -> Floats:
        """(rows,) the chance of having stopped at this fixation or an earlier one."""
        going_on = np.log1p(-np.minimum(self.chance, 1 - 1e-12))
        return np.asarray(
            -np.expm1(ragged.running_total(going_on, ragged.run_starts(self.model.rows.visit)))
        )

    def rows_of(self, visit: int) -> slice:
        """The rows of one of the analysis's visits; empty if it was not fitted."""
        rows = self.model.rows
        found = np.flatnonzero(rows.visit[rows.first] == visit)
        return slice(*rows.offsets[found[0] : found[0] + 2].tolist()) if len(found) else slice(0, 0)

    def surprises(self) -> pd.DataFrame:
        """Each visit's chance of a stop so early, or of reading so long; the least first."""
        rows = self.model.rows
        last = rows.last
        stopped, read_on = rows.stop[last], 1 - self.stopped_by[last]
        early = np.where(stopped, self.stopped_by[last], 1)
        before_last = np.where(last > rows.first, 1 - self.stopped_by[last - 1], 1)
        late = np.where(stopped, before_last, read_on)
        table = pd.DataFrame(
            {
                "visit": rows.visit[last],
                "row": last,
                "surprise": np.where(early < late, "stopped early", "read on"),
                "chance": np.minimum(early, late),
            }
        )
        return table.sort_values("chance", kind="stable", ignore_index=True)

    def survival(self, among: Bools) -> pd.DataFrame:
        """The share still reading after each fixation, from some rows: observed and predicted."""
        rows = self.model.rows
        fixation = rows.fixation[among]
        at_risk = np.bincount(fixation)
        shown = np.flatnonzero(at_risk >= FEWEST_AT_RISK)

        def still_reading(stops: Floats | Bools) -> Floats:
            hazard = ragged.group_sums(stops[among], fixation) / np.maximum(at_risk, 1)
            return np.asarray(np.cumprod(1 - hazard)[shown])

        curves = {"observed": still_reading(rows.stop), "predicted": still_reading(self.chance)}
        return pd.DataFrame({"fixation": shown} | curves)

    def above_usual(self, rule: str) -> Bools:
        """(rows,) whether the rule's evidence is above its mean at that fixation of a visit."""
        values, fixation = self.model.rows.evidence[rule], self.model.rows.fixation
        mean = ragged.group_sums(values, fixation) / np.maximum(np.bincount(fixation), 1)
        return np.asarray(values > mean[fixation])

    def calibration(self) -> pd.DataFrame:
        """Rows in groups of rising chance, each expecting as many stops: the mean chance, and the
        share that stopped with its 95% Wilson interval."""
        order = np.argsort(self.chance, kind="stable")
        expected = np.cumsum(self.chance[order])
        group = ragged.group_ids(
            (expected / expected[-1] * (_CALIBRATION_GROUPS - 1e-9)).astype(int)
        )
        size = np.bincount(group)
        share = ragged.group_sums(self.model.rows.stop[order], group) / size
        centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
        half = Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
        predicted = ragged.group_sums(self.chance[order], group) / size
        return pd.DataFrame(
            {"predicted": predicted, "observed": share, "low": centre - half, "high": centre + half}
        )


def median_stops(model: HazardModel, seed: int) -> pd.DataFrame:
    """For each constant Gap, the rank by which half of typical readers have stopped, with its 95%
    band. It is missing where that lies beyond the ranks observed.

    A typical reader has random effects of 0, and has read the mean amount at each fixation.
    """
    rows, estimate = model.rows, model.estimate
    starts, step = _steps(rows.fixation)
    size = np.bincount(step, minlength=len(starts))[: len(starts)]

    def mean_by_step(values: Floats | Ints) -> Floats:
        return np.asarray(
            ragged.group_sums(values, step, len(starts))[: len(starts)] / np.maximum(size, 1)
        )

    amount = np.column_stack([mean_by_step(column) for column in model.baseline.predictors.T])[
        size > 0
    ]
    lengths = np.diff(starts, append=starts[-1] + 1)[size > 0]
    ranks = mean_by_step(rows.rank)[size > 0] + (lengths - 1) / 2
    ranks = np.append(ranks[0] - 1, ranks)
    lowest, highest = np.percentile(rows.evidence["gap"], (1, 99))
    gaps = np.linspace(lowest, highest, _GAPS)
    rng = np.random.default_rng([seed, 3])
    errors = rng.multivariate_normal(
        np.zeros(len(estimate.coefficients)), estimate.covariance, _DRAWS, method="eigh"
    )
    if (df := model.effect("gap").df) < np.inf:  # Student's t, as for the effect's interval
        errors *= np.sqrt(df / rng.chisquare(df, (_DRAWS, 1)))
    # (1 + draws, coefficients)
    coefficients = np.vstack([estimate.coefficients, estimate.coefficients + errors])
    of_amount = coefficients[:, :-1] @ amount.T  # (1 + draws, steps)

    found = []
    for gap in gaps:
        log_odds = of_amount + coefficients[:, -1:] * (gap - model.means[0]) / model.sds[0]
        hazards = np.cumsum(np.logaddexp(0, log_odds) * lengths, axis=1)  # minus the log survival
        stops = np.array(
            [np.interp(np.log(2), np.append(0, one), ranks, right=np.inf) for one in hazards]
        )
        found.append([gap, stops[0], *np.quantile(stops[1:], (0.025, 0.975), method="nearest")])
    table = pd.DataFrame(found, columns=["gap", "median_stop", "low", "high"])
    return table.replace(np.inf, np.nan)


def _steps(fixation: Ints) -> tuple[Ints, Ints]:
    """The fixation numbers at which steps start, and (rows,) each row's step. Long visits share
    steps, so that a curve costs no more for them; rows past the curve's end get one more step."""
    longest = np.flatnonzero(np.bincount(fixation) >= FEWEST_AT_RISK).max(initial=1)
    spaced = np.geomspace(1, longest, _MOST_STEPS).round().astype(int)
    starts = np.unique(spaced) if longest > _MOST_STEPS else np.arange(1, longest + 1)
    return starts, np.searchsorted(np.append(starts, longest + 1), fixation, "right") - 1
