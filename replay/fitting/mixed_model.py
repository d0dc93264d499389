"""Logistic regression with crossed random intercepts and slopes, by Laplace's approximation.

logit P(stop) = predictors · coefficients + the random terms, which are uncorrelated. This is the
model that lme4's `glmer` fits. Each random effect is its term's SD times a standard normal score.
Time is linear in the rows, which are summed by visit before they meet the random effects.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats
from replay.fitting.curvature import Curvature
from replay.fitting.observations import Observations
from replay.progress import Progress, silent

# Of each coefficient, for predictors with an SD of 1. It keeps a coefficient finite where no reader
# ever stops, as at the first ranks, and moves any other by less than a thousandth.
PRIOR_SD = 30.0
_FIRST_SD = 0.4  # of the random intercepts, from which the search starts
_LEAST_FIRST_SD = 0.15  # at 0 the likelihood is level, and a search would not leave it
_LEAST_SD = 1e-4  # stands for 0, by which the gradient cannot be divided
# With very few stops for each reader, Laplace's approximation rewards absurd SDs. Their prior is
# therefore flat up to an SD that no people reach, and falls as a normal curve beyond it.
_LARGE_SD, _BEYOND_LARGE = 3.0, 0.5
_SETTLED = 1e-9  # log likelihood that one more Newton step would gain
_FLAT = 2e-3  # gradient at the maximum, for parameters measured in standard errors
_MOST_STEPS = 100
_NUDGE = 1e-3  # of an SD, for the curvature


class NotConverged(Exception):
    """The likelihood's maximum was not found."""


@dataclass(frozen=True)
class Parameters:
    coefficients: Floats  # (coefficients,)
    sd: Floats  # (terms,) in log odds
    scores: Floats  # (scores,) each random effect in SDs, term after term

    def random_effects(self, data: Observations) -> Floats:
        """(scores,) in log odds."""
        return np.asarray(self.sd[data.term_of_score] * self.scores)

    def log_odds(self, data: Observations) -> Floats:
        """(rows,) of a stop."""
        return data.weighted_predictors(self.coefficients) + data.to_rows(self.random_effects(data))


@dataclass(frozen=True)
class Estimate(Parameters):
    covariance: Floats  # (coefficients, coefficients)
    log_likelihood: float


def log_loss(log_odds: Floats, stop: Floats) -> Floats:
    """Minus the log probability of what each row did."""
    return np.asarray(np.log1p(np.exp(-abs(log_odds))) + np.maximum(log_odds, 0) - stop * log_odds)


class _Point:
    """The penalised loss at some parameters, and its derivatives."""

    def __init__(self, data: Observations, at: Parameters) -> None:
        self.data, self.at, self.scale = data, at, at.sd[data.term_of_score]
        log_odds = at.log_odds(data)
        self.chance = scipy.special.expit(log_odds)
        self.residual = (data.stop - self.chance) * data.row_weight
        self.variance = self.chance * (1 - self.chance) * data.row_weight
        penalty = at.scores @ at.scores + at.coefficients @ at.coefficients / PRIOR_SD**2
        self.loss = float((log_loss(log_odds, data.stop) * data.row_weight).sum() + penalty / 2)

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature(self.data, self.at.sd, self.variance)

    @cached_property
    def information(self) -> tuple[Floats, Floats]:
        """The curvature in the coefficients once the scores have followed them, and (scores,
        coefficients) how far the scores fall for each."""
        sums, products = self.data.moments(self.variance)
        cross = self.scale[:, None] * sums
        following = self.curvature.solve(cross)
        own = products + np.eye(len(products)) / PRIOR_SD**2
        return own - cross.T @ following, following

    def newton_step(self, coefficients_too: bool) -> tuple[Floats, Floats, float]:
        """The change in the coefficients and in the scores, and twice the fall that it promises."""
        data, at = self.data, self.at
        uphill = self.scale * data.score_sums(self.residual) - at.scores
        scores = self.curvature.solve(uphill)
        gain = uphill @ scores
        if not coefficients_too:
            return np.zeros(len(at.coefficients)), scores, float(gain)
        information, following = self.information
        slope = data.predictor_sums(self.residual) - at.coefficients / PRIOR_SD**2
        slope -= uphill @ following
        coefficients = np.linalg.solve(information, slope)
        return coefficients, scores - following @ coefficients, float(gain + slope @ coefficients)

    def laplace(self) -> tuple[float, Floats]:
        """Minus the marginal log likelihood, and its gradient in the coefficients and the SDs.

        The scores must be at their modes. The determinant moves with the log odds, and so also
        with the modes; that adds the terms in `skew`.
        """
        data, at, curvature = self.data, self.at, self.curvature
        skew = curvature.row_variances() * self.variance * (0.5 - self.chance)
        shift = curvature.solve(self.scale * data.score_sums(skew))
        by_row = skew - self.residual - self.variance * data.to_rows(self.scale * shift)
        by_score = data.score_sums(by_row) * at.scores + data.score_sums(self.residual) * shift
        by_score += (1 - curvature.score_variances()) / self.scale
        gradient = np.r_[
            data.predictor_sums(by_row) + at.coefficients / PRIOR_SD**2,
            ragged.group_sums(by_score, data.term_of_score),
        ]
        return self.loss + float(curvature.log_determinant) / 2, gradient

    def rough_errors(self) -> Floats:
        """A square root of the covariance that the coefficients and the SDs roughly have."""
        learnt = (1 - self.curvature.score_variances()) ** 2
        spread = np.sqrt(2 * ragged.group_sums(learnt, self.data.term_of_score))
        of_coefficients = np.linalg.cholesky(np.linalg.inv(self.information[0]))
        return scipy.linalg.block_diag(of_coefficients, np.diag(self.at.sd / np.maximum(spread, 1)))


def _modes(
    data: Observations, start: Parameters, coefficients_too: bool, settled: float = _SETTLED
) -> _Point:
    """Newton's method on the scores, halving any step that overshoots."""
    point = _Point(data, start)
    for _ in range(_MOST_STEPS):
        coefficients, scores, gain = point.newton_step(coefficients_too)
        if gain < settled:
            return point
        at = point.at
        for share in 0.5 ** np.arange(30):
            moved = Parameters(
                at.coefficients + share * coefficients, at.sd, at.scores + share * scores
            )
            if (tried := _Point(data, moved)).loss <= point.loss * (1 + 1e-12):
                break
        point = tried
    raise NotConverged


def refit(data: Observations, start: Parameters) -> Parameters:
    """The joint modes of the coefficients and the scores, with the SDs as they are in `start`."""
    return _modes(data, start, coefficients_too=True, settled=1e-3).at


def fit(
    data: Observations, near: Parameters | None = None, progress: Progress = silent
) -> Estimate:
    """The maximum likelihood estimate.

    `near` is the estimate of a model with only the first few predictors and random terms.
    """
    size, free = data.size, np.array([term.levels > 1 for term in data.terms])
    point = _modes(data, _start(data, near), coefficients_too=True, settled=1e-3)
    varied = np.r_[np.ones(size, bool), free]

    def objective(values: Floats) -> tuple[float, Floats]:
        nonlocal point
        progress(0, "Fitting the chance of stopping")
        # The likelihood is the same for an SD and for its negative, so the search needs no bounds.
        sign = np.where(values[size:] < 0, -1, 1)
        at = Parameters(values[:size], np.maximum(abs(values[size:]), _LEAST_SD), point.at.scores)
        point = _modes(data, at, coefficients_too=False)
        loss, gradient = point.laplace()
        excess = np.maximum(at.sd - _LARGE_SD, 0) / _BEYOND_LARGE
        gradient[size:] += excess / _BEYOND_LARGE
        return loss + excess @ excess / 2, gradient * np.r_[np.ones(size), sign] * varied

    # The search runs in rough standard errors, where the likelihood is nearly a round bowl.
    origin, unit = np.r_[point.at.coefficients, point.at.sd], point.rough_errors()

    def standardised(steps: Floats) -> tuple[float, Floats]:
        loss, gradient = objective(origin + unit @ steps)
        return loss, gradient @ unit

    found = scipy.optimize.minimize(
        standardised,
        np.zeros(len(origin)),
        jac=True,
        method="BFGS",
        options={"gtol": _FLAT, "maxiter": _MOST_STEPS},
    )
    if not abs(np.asarray(found.jac)).max() < 10 * _FLAT:
        raise NotConverged
    values = origin + unit @ found.x
    values[size:] = np.maximum(abs(values[size:]), _LEAST_SD)
    loss, gradient = objective(values)
    at, information = point.at, point.information[0]
    # The SDs' own uncertainty widens the coefficients'.
    hessian: Floats = scipy.linalg.block_diag(information, np.eye(len(free)))
    uncertain = size + np.flatnonzero(values[size:] > 10 * _NUDGE)
    for n in uncertain:
        change = (objective(values + _NUDGE * (np.arange(len(values)) == n))[1] - gradient) / _NUDGE
        rows = np.r_[np.arange(size), uncertain]
        hessian[n, rows] = hessian[rows, n] = change[rows]
    if np.linalg.eigvalsh(hessian)[0] <= 0:
        # Two SDs that the data cannot tell apart. They are then taken as known, as lme4 does.
        hessian = information
    return Estimate(at.coefficients, at.sd, at.scores, np.linalg.inv(hessian)[:size, :size], -loss)


def _start(data: Observations, near: Parameters | None) -> Parameters:
    coefficients, scores = np.zeros(data.size), np.zeros(len(data.term_of_score))
    sd = np.array([_LEAST_FIRST_SD if term.column else _FIRST_SD for term in data.terms])
    if near:
        coefficients[: len(near.coefficients)] = near.coefficients
        scores[: len(near.scores)] = near.scores
        sd[: len(near.sd)] = np.maximum(near.sd, _LEAST_FIRST_SD)
    return Parameters(
        coefficients, np.where([term.levels > 1 for term in data.terms], sd, _LEAST_SD), scores
    )


@dataclass(frozen=True)
class LevelFits:
    """One factor's levels, each fitted by itself."""

    losses: Floats  # (levels,) minus the log probability of its rows, its effects integrated out
    effects: Floats  # (the factor's terms, levels) in log odds
    errors: Floats  # their standard errors


def fit_levels(data: Observations, log_odds: Floats, factor: str, sd: Floats) -> LevelFits:
    """Fits each level of one factor to (rows,) log odds that lack the factor's effects.

    `sd` is (the factor's terms,). The losses are those of levels that were never seen before.
    """
    terms = tuple(term for term in data.terms if term.factor == factor)
    alone = replace(data, predictors=(log_odds[:, None],), terms=terms, weight=None)
    start = Parameters(np.ones(1), sd, np.zeros(len(alone.term_of_score)))
    point = _modes(alone, start, coefficients_too=False)
    by_visit = alone.visit_sums(log_loss(point.at.log_odds(alone), data.stop))
    scores = point.at.scores.reshape(len(terms), -1)
    width = np.linalg.slogdet(point.curvature.blocks)[1]
    losses = ragged.group_sums(by_visit, terms[0].level) + ((scores**2).sum(axis=0) + width) / 2
    variances = point.curvature.score_variances().reshape(scores.shape)
    return LevelFits(losses, sd[:, None] * scores, sd[:, None] * np.sqrt(variances))
