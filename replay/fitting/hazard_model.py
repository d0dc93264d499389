"""One hazard model: the baseline and the evidence of some rules, with their random effects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats, Ints
from replay.fitting import mixed_model
from replay.fitting.baseline import Baseline
from replay.fitting.mixed_model import Estimate, Parameters
from replay.fitting.observations import Observations, Term
from replay.fitting.resampling import Groups, Interval
from replay.fitting.stop_rows import StopRows
from replay.progress import Progress, silent

PARTICIPANT, PARAGRAPH, GOAL = "participant", "paragraph", "goal"
FEWEST_GOALS = 5  # for slopes by goal; with fewer, they go by paragraph
NEGLIGIBLE = 0.05  # the share of an effect's variance under which a slope costs no freedom
_UNBOUNDED = 2.0  # a standard error, in log odds for one SD, at which the data set no limit


@dataclass(frozen=True)
class Effect:
    """An effect in log odds for one unit of evidence. NaN where the data put no bound on it."""

    estimate: float = np.nan
    se: float = np.nan
    p: float = np.nan
    direction: int = 0  # 1 if more of the evidence makes a stop likelier
    df: float = np.inf  # of Student's t

    @staticmethod
    def of(estimate: float, se: float, df: float = np.inf) -> "Effect":
        p = 2 * scipy.special.stdtr(df, -abs(estimate) / se)
        return Effect(float(estimate), float(se), float(p), int(np.sign(estimate)), float(df))

    @property
    def interval(self) -> Interval:
        half = float(scipy.special.stdtrit(self.df, 0.975)) * self.se
        return [self.estimate - half, self.estimate + half]

    @property
    def bounded(self) -> bool:
        return not np.isnan(self.estimate)

    def as_json(self) -> dict[str, Any]:
        found = {"estimate": self.estimate, "se": self.se, "interval": self.interval, "p": self.p}
        return found | {"df": self.df if np.isfinite(self.df) else None}


def degrees_of_freedom(variance: Any, sds: Sequence[Any], levels: Sequence[int]) -> Floats:
    """Student's df for an effect with this variance, and random slopes of these SDs and levels.

    With c = SD² ÷ levels and r = variance − Σc, it is variance² ÷ Σ (c + r)² / (levels − 1), over
    the slopes whose c is not negligible; infinite if none is. Arrays are taken element by element.
    """
    shares = [sd**2 / count for sd, count in zip(sds, levels, strict=True)]
    rest = np.maximum(variance - sum(shares), 0)
    spread = sum(
        np.where(share > NEGLIGIBLE * variance, (share + rest) ** 2 / max(count - 1, 1), 0)
        for share, count in zip(shares, levels, strict=True)
    )
    with np.errstate(divide="ignore"):
        return np.asarray(np.maximum(np.square(variance) / spread, 1))


def slope_factors(rows: StopRows) -> tuple[str, str]:
    """What a rule's effect may differ by."""
    return PARTICIPANT, GOAL if len(np.unique(rows.goal[rows.first])) >= FEWEST_GOALS else PARAGRAPH


def factor_levels(rows: StopRows, factor: str) -> Ints:
    """(visits,) each one's participant, paragraph or goal, numbered from 0 as they appear."""
    return ragged.group_ids(getattr(rows, factor)[rows.first])


@dataclass(frozen=True)
class FoldFits:
    """A model fitted again without each fold of participants."""

    loss: float  # the log loss for a visit, with each predicted from the other folds
    fold: Ints  # (visits,)
    fits: list[Parameters]  # by fold


class HazardModel:
    """The baseline with the evidence of some rules, each of which has random slopes."""

    def __init__(
        self,
        rows: StopRows,
        baseline: Baseline,
        rules: Sequence[str] = (),
        simpler: "HazardModel | None" = None,
        progress: Progress = silent,
        without_slopes: Collection[tuple[str, str]] = (),
    ) -> None:
        """Fits the model. The search starts from `simpler`, which has the first few of the rules.

        `without_slopes` holds the (rule, factor) pairs that get no random slope.
        """
        self.rows, self.baseline, self.rules = rows, baseline, tuple(rules)
        self.means = np.array([rows.evidence[name].mean() for name in rules])
        self.sds = np.array([rows.evidence[name].std() for name in rules])
        wanted = [(PARTICIPANT, 0), (PARAGRAPH, 0)] + [
            (factor, column)
            for column, name in enumerate(rules, 1)
            for factor in slope_factors(rows)
            if (name, factor) not in without_slopes
        ]
        levels = {factor: factor_levels(rows, factor) for factor, _ in wanted}
        self.terms = tuple(Term(f, levels[f], int(levels[f].max()) + 1, n) for f, n in wanted)
        near = simpler.estimate if simpler else None
        self.estimate: Estimate = mixed_model.fit(self.observations(), near, progress)

    def observations(self) -> Observations:
        """The fitted rows, made anew each time, as a copy for every model would fill the memory."""
        return self._observations(self.rows, self.baseline.predictors, self.terms)

    def observations_of(self, rows: StopRows, visits: Ints) -> Observations:
        """Other rows, which stand for these of the fitted visits."""
        terms = tuple(replace(term, level=term.level[visits]) for term in self.terms)
        return self._observations(rows, self.baseline.predictors_at(rows), terms)

    def _observations(
        self, rows: StopRows, amount: Floats, terms: tuple[Term, ...]
    ) -> Observations:
        evidence = zip(self.rules, self.means, self.sds, strict=True)
        scaled = tuple((rows.evidence[name] - mean) / sd for name, mean, sd in evidence)
        predictors = amount, *(values[:, None] for values in scaled)
        return Observations(rows.stop.astype(float), predictors, rows.offsets, terms, scaled)

    def random_sds(self, rule: str | None = None) -> dict[str, tuple[float, int]]:
        """The SD of a rule's slopes in log odds for one unit, and their number, by factor.

        Without a rule, it gives the intercepts'. A factor with one level has neither.
        """
        column = 0 if rule is None else self.rules.index(rule) + 1
        unit = self.sds[column - 1] if column else 1
        return {
            term.factor: (float(sd / unit), term.levels)
            for term, sd in zip(self.terms, self.estimate.sd, strict=True)
            if term.column == column and term.levels > 1
        }

    def rule_effects(self) -> tuple[Floats, Floats]:
        """The rules' log odds for one unit (rules,), and their covariance (rules, rules)."""
        own, estimate = slice(-len(self.rules), None), self.estimate
        covariance = estimate.covariance[own, own] / np.outer(self.sds, self.sds)
        return estimate.coefficients[own] / self.sds, covariance

    def effect(self, rule: str, without: "HazardModel | None" = None) -> Effect:
        """A rule's effect. `without` is the same model less that rule, for its likelihood."""
        n, (estimates, covariance) = self.rules.index(rule), self.rule_effects()
        slopes, se = self.random_sds(rule).values(), np.sqrt(covariance[n, n])
        if se * self.sds[n] < _UNBOUNDED:
            df = degrees_of_freedom(se**2, [sd for sd, _ in slopes], [size for _, size in slopes])
            return Effect.of(estimates[n], se, float(df))
        if not without:
            return Effect()
        # Wald's test fails where the evidence parts stops from the rest; the likelihood's holds.
        gain = max(self.estimate.log_likelihood - without.estimate.log_likelihood, 0)
        p = scipy.special.chdtrc(1 + len(slopes), 2 * gain)
        return Effect(p=float(p), direction=int(np.sign(estimates[n])))

    def control_effects(self) -> dict[str, Effect]:
        """Each control's log odds for one unit; none for one that adds nothing to the others."""
        own, found = slice(self.baseline.predictors.shape[1]), {}
        for name, weights in self.baseline.control_weights.items():
            variance = weights @ self.estimate.covariance[own, own] @ weights
            estimate = weights @ self.estimate.coefficients[own]
            found[name] = (
                Effect.of(float(estimate), float(np.sqrt(variance))) if variance else Effect()
            )
        return found

    @property
    def of_participants(self) -> list[int]:
        """The numbers of the participants' terms: their intercept, then their slopes."""
        return [n for n, term in enumerate(self.terms) if term.factor == PARTICIPANT]

    def log_odds_of_anybody(self, data: Observations, fitted: Parameters) -> Floats:
        """(rows,) with the paragraphs' and goals' effects, but no participant's."""
        sd = fitted.sd.copy()
        sd[self.of_participants] = 0
        return replace(fitted, sd=sd).log_odds(data)

    def held_out(self, groups: Groups, progress: Progress) -> FoldFits:
        """Predicts each fold from the others, with its participants' effects integrated out."""
        data, log_odds, fits = self.observations(), np.empty(len(self.rows)), []
        for n, weights in enumerate(groups.training):
            progress(n / len(groups.training), "Predicting held-out participants")
            training = replace(data, weight=weights[groups.of_visit])
            fits.append(mixed_model.refit(training, self.estimate))
            predicted = self.log_odds_of_anybody(data, fits[-1])
            np.copyto(log_odds, predicted, where=np.equal(training.row_weight, 0))
        sd = self.estimate.sd[self.of_participants]
        losses = mixed_model.fit_levels(data, log_odds, PARTICIPANT, sd).losses
        fold = groups.training.argmin(axis=0)[groups.of_visit]
        return FoldFits(float(losses.sum() / len(data.lengths)), fold, fits)
