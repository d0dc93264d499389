"""Logistic regression with crossed random intercepts, by Laplace's approximation as in lme4.

logit P(stop) = predictors · coefficients + the participant's intercept + the paragraph's.
Each intercept is its factor's SD times a standard normal score. Time is linear in the rows, which
are summed by visit before they meet the random effects.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats, Ints
from replay.progress import Progress, silent

# Of each coefficient, for predictors with an SD of 1. It keeps a coefficient finite where no reader
# ever stops, as at the first ranks, and moves any other by less than a thousandth.
PRIOR_SD = 30.0
_FIRST_SD = 0.4  # of the random intercepts, from which the search starts
_LEAST_SD = 1e-4  # stands for 0, by which the gradient cannot be divided
_MOST_SD = 15.0  # past which the intercepts alone are explaining every stop
_SETTLED = 1e-9  # log likelihood that one more Newton step would gain
_FLAT = 2e-3  # gradient at the maximum, for parameters measured in standard errors
_MOST_STEPS = 100
_AT_ONCE = 8192  # rows
_NUDGE = 1e-3  # of an SD, for the curvature


class NotConverged(Exception):
    """The likelihood's maximum was not found."""


@dataclass(frozen=True, eq=False)
class Observations:
    stop: Floats  # (rows,) 1 or 0
    # Blocks of columns that make (rows, coefficients) side by side, so that models can share one
    predictors: tuple[Floats, ...]
    offsets: Ints  # (visits + 1,); no visit is empty
    # (visits,), numbered from 0. A factor with one level has no random intercept.
    participant: Ints
    paragraph: Ints
    weight: Floats | None = None  # (visits,) 0 for those that are held out

    @cached_property
    def levels(self) -> tuple[int, int]:
        return int(self.participant.max()) + 1, int(self.paragraph.max()) + 1

    @cached_property
    def factor_of_level(self) -> Ints:
        """(levels,) 0 for each participant, then 1 for each paragraph."""
        return np.repeat([0, 1], self.levels)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def row_weight(self) -> Floats | float:
        return 1.0 if self.weight is None else np.repeat(self.weight, self.lengths)

    @cached_property
    def _indicators(self) -> "scipy.sparse.csr_array[np.float64]":
        """(levels, visits) 1 for each visit's participant, and for its paragraph."""
        level = np.r_[self.participant, self.levels[0] + self.paragraph]
        visit = np.tile(np.arange(len(self.participant)), 2)
        return scipy.sparse.csr_array((np.ones(len(level)), (level, visit)))

    @cached_property
    def size(self) -> int:
        """The number of coefficients."""
        return sum(block.shape[1] for block in self.predictors)

    def weighted_predictors(self, coefficients: Floats) -> Floats:
        """(rows,) predictors · coefficients."""
        total, first = np.zeros(len(self.stop)), 0
        for block in self.predictors:
            end = first + block.shape[1]
            total += block @ coefficients[first:end]
            first = end
        return total

    def predictor_sums(self, weights: Floats) -> Floats:
        """(coefficients,) each predictor's sum over the rows, with (rows,) weights."""
        return np.concatenate([weights @ block for block in self.predictors])

    def moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """With (rows,) weights: the predictors' sums (visits, coefficients), and the sums of their
        products (coefficients, coefficients). A few visits at a time, to spare memory."""
        sums, products = [], np.zeros((self.size, self.size))
        runs = ragged.run_offsets(ragged.run_starts(self.offsets[:-1] // _AT_ONCE))
        for first, end in pairwise(runs.tolist()):
            rows = slice(*self.offsets[[first, end]])
            plain = np.concatenate([block[rows].T for block in self.predictors])
            weighted = plain * weights[rows]
            sums.append(np.add.reduceat(weighted, self.offsets[first:end] - rows.start, axis=1).T)
            products += weighted @ plain.T
        return np.concatenate(sums), products

    def visit_sums(self, by_row: Floats) -> Floats:
        return np.add.reduceat(by_row, self.offsets[:-1])

    def level_sums(self, by_visit: Floats) -> Floats:
        return np.asarray(self._indicators @ by_visit)

    def to_visits(self, by_level: Floats) -> Floats:
        """Each visit's participant's value, plus its paragraph's."""
        return np.asarray(by_level[self.participant] + by_level[self.levels[0] + self.paragraph])

    def to_rows(self, by_level: Floats) -> Floats:
        return np.repeat(self.to_visits(by_level), self.lengths)


@dataclass(frozen=True)
class Parameters:
    coefficients: Floats  # (coefficients,)
    sd: Floats  # (2,) of the participants' intercepts and of the paragraphs', in log odds
    scores: Floats  # (levels,) each intercept in SDs

    def intercepts(self, data: Observations) -> Floats:
        return np.asarray(self.sd[data.factor_of_level] * self.scores)

    def log_odds(self, data: Observations) -> Floats:
        """(rows,)"""
        return data.weighted_predictors(self.coefficients) + data.to_rows(self.intercepts(data))


@dataclass(frozen=True)
class Estimate(Parameters):
    covariance: Floats  # (coefficients, coefficients)
    log_likelihood: float


def log_loss(log_odds: Floats, stop: Floats) -> Floats:
    """Minus the log probability of what each row did."""
    return np.asarray(np.log1p(np.exp(-abs(log_odds))) + np.maximum(log_odds, 0) - stop * log_odds)


class _Curvature:
    """H = I + ΛZ′WZΛ, the curvature in the scores, where Z marks the levels and Λ holds the SDs.

    Within a factor it is diagonal, so the factor with more levels is eliminated by division.
    """

    def __init__(self, data: Observations, sd: Floats, variance: Floats) -> None:
        """`variance` is (visits,), the sum of p·(1 − p)."""
        self.sd, participants = sd, data.levels[0]
        diagonal = 1 + sd[data.factor_of_level] ** 2 * data.level_sums(variance)
        factors = [
            (slice(participants), data.participant),
            (slice(participants, None), data.paragraph),
        ]
        self.swapped = data.levels[0] > data.levels[1]
        (self.few, self.row), (self.many, self.column) = factors[:: -1 if self.swapped else 1]
        few, self.diagonal = diagonal[self.few], diagonal[self.many]
        cell, size = self.row * len(self.diagonal) + self.column, len(few) * len(self.diagonal)
        cross = sd.prod() * ragged.group_sums(variance, cell, size).reshape(len(few), -1)
        self.ratio = cross / self.diagonal
        complement = np.diag(few) - self.ratio @ cross.T
        self.inverse = np.linalg.inv(complement)
        self.log_determinant = np.linalg.slogdet(complement)[1] + np.log(self.diagonal).sum()

    def solve(self, right: Floats) -> Floats:
        """H⁻¹ · right, for (levels,) or (levels, columns)."""
        found = np.empty_like(right)
        found[self.few] = self.inverse @ (right[self.few] - self.ratio @ right[self.many])
        found[self.many] = (right[self.many].T / self.diagonal).T - self.ratio.T @ found[self.few]
        return found

    def uncertainties(self) -> tuple[Floats, Floats]:
        """The variance of each score (levels,), and of each visit's summed intercepts (visits,)."""
        between = -self.inverse @ self.ratio
        few, many = np.diag(self.inverse), 1 / self.diagonal - (self.ratio * between).sum(axis=0)
        sd_few, sd_many = self.sd[::-1] if self.swapped else self.sd
        of_visit = sd_few**2 * few[self.row] + sd_many**2 * many[self.column]
        of_visit += 2 * sd_few * sd_many * between[self.row, self.column]
        return np.r_[many, few] if self.swapped else np.r_[few, many], of_visit


class _Point:
    """The penalised loss at some parameters, and its derivatives."""

    def __init__(self, data: Observations, at: Parameters) -> None:
        self.data, self.at, self.scale = data, at, at.sd[data.factor_of_level]
        log_odds = at.log_odds(data)
        self.chance = scipy.special.expit(log_odds)
        self.residual = (data.stop - self.chance) * data.row_weight
        self.variance = self.chance * (1 - self.chance) * data.row_weight
        penalty = at.scores @ at.scores + at.coefficients @ at.coefficients / PRIOR_SD**2
        self.loss = float((log_loss(log_odds, data.stop) * data.row_weight).sum() + penalty / 2)

    @cached_property
    def curvature(self) -> _Curvature:
        return _Curvature(self.data, self.at.sd, self.data.visit_sums(self.variance))

    @cached_property
    def information(self) -> tuple[Floats, Floats]:
        """The curvature in the coefficients once the scores have followed them, and (levels,
        coefficients) how far the scores fall for each."""
        sums, products = self.data.moments(self.variance)
        cross = self.scale[:, None] * self.data.level_sums(sums)
        following = self.curvature.solve(cross)
        own = products + np.eye(len(products)) / PRIOR_SD**2
        return own - cross.T @ following, following

    def newton_step(self, coefficients_too: bool) -> tuple[Floats, Floats, float]:
        """The change in the coefficients and in the scores, and twice the fall that it promises."""
        data, at = self.data, self.at
        uphill = self.scale * data.level_sums(data.visit_sums(self.residual)) - at.scores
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
        of_score, of_visit = curvature.uncertainties()
        skew = np.repeat(of_visit, data.lengths) * self.variance * (0.5 - self.chance)
        shift = curvature.solve(self.scale * data.level_sums(data.visit_sums(skew)))
        by_row = skew - self.residual - self.variance * data.to_rows(self.scale * shift)
        by_level = data.level_sums(data.visit_sums(by_row)) * at.scores
        by_level += data.level_sums(data.visit_sums(self.residual)) * shift
        by_level += (1 - of_score) / self.scale
        gradient = np.r_[
            data.predictor_sums(by_row) + at.coefficients / PRIOR_SD**2,
            ragged.group_sums(by_level, data.factor_of_level),
        ]
        return self.loss + float(curvature.log_determinant) / 2, gradient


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
    """The joint modes of the coefficients and the scores, with the SDs as they are."""
    return _modes(data, start, coefficients_too=True, settled=1e-3).at


def fit(
    data: Observations, near: Parameters | None = None, progress: Progress = silent
) -> Estimate:
    """The maximum likelihood estimate. `near` is that of a model with the first few predictors."""
    size, free = data.size, np.array(data.levels) > 1
    coefficients = np.zeros(size)
    if near:
        coefficients[: len(near.coefficients)] = near.coefficients
        start = Parameters(coefficients, np.maximum(near.sd, _FIRST_SD / 4), near.scores)
    else:
        start = Parameters(coefficients, np.full(2, _FIRST_SD), np.zeros(sum(data.levels)))
    start = replace(start, sd=np.where(free, start.sd, _LEAST_SD))
    point = _modes(data, start, coefficients_too=True, settled=1e-3)
    varied = np.r_[np.ones(size, bool), free]

    def objective(values: Floats) -> tuple[float, Floats]:
        nonlocal point
        progress(0, "Fitting the chance of stopping")
        # The likelihood is the same for an SD and for its negative, so the search needs no bounds.
        sign = np.where(values[size:] < 0, -1, 1)
        at = Parameters(values[:size], np.maximum(abs(values[size:]), _LEAST_SD), point.at.scores)
        point = _modes(data, at, coefficients_too=False)
        loss, gradient = point.laplace()
        return loss, gradient * np.r_[np.ones(size), sign] * varied

    # The search runs in rough standard errors, where the likelihood is nearly a round bowl.
    origin = np.r_[point.at.coefficients, point.at.sd]
    sd_errors = np.diag(0.5 / np.sqrt(data.levels))
    unit = scipy.linalg.block_diag(
        np.linalg.cholesky(np.linalg.inv(point.information[0])), sd_errors
    )

    def standardised(steps: Floats) -> tuple[float, Floats]:
        loss, gradient = objective(origin + unit @ steps)
        return loss, gradient @ unit

    def refuse_runaway(intermediate_result: object) -> None:
        if point.at.sd.max() > _MOST_SD:
            raise NotConverged

    found = scipy.optimize.minimize(
        standardised,
        np.zeros(size + 2),
        jac=True,
        method="BFGS",
        options={"gtol": _FLAT, "maxiter": _MOST_STEPS},
        callback=refuse_runaway,
    )
    if not abs(np.asarray(found.jac)).max() < 10 * _FLAT:
        raise NotConverged
    values = origin + unit @ found.x
    values[size:] = np.maximum(abs(values[size:]), _LEAST_SD)
    loss, gradient = objective(values)
    best = point
    # The SDs' own uncertainty widens the coefficients'.
    hessian = scipy.linalg.block_diag(best.information[0], np.eye(2))
    uncertain = size + np.flatnonzero(values[size:] > 10 * _NUDGE)
    for n in uncertain:
        change = (objective(values + _NUDGE * (np.arange(size + 2) == n))[1] - gradient) / _NUDGE
        rows = np.r_[np.arange(size), uncertain]
        hessian[n, rows] = hessian[rows, n] = change[rows]
    if np.linalg.eigvalsh(hessian)[0] <= 0:
        raise NotConverged
    at, covariance = best.at, np.linalg.inv(hessian)[:size, :size]
    return Estimate(at.coefficients, at.sd, at.scores, covariance, -loss)


def held_out_losses(data: Observations, log_odds: Floats, sd: float) -> Floats:
    """(participants,) minus the log probability of each one's rows, from (rows,) log odds that
    lack their intercept. It is integrated out, as for a participant who was never seen."""
    one_factor = Observations(
        data.stop,
        (log_odds[:, None],),
        data.offsets,
        data.participant,
        np.zeros_like(data.paragraph),
    )
    start = Parameters(np.ones(1), np.array([sd, 0]), np.zeros(data.levels[0] + 1))
    point = _modes(one_factor, start, coefficients_too=False)

    def by_participant(by_row: Floats) -> Floats:
        return ragged.group_sums(data.visit_sums(by_row), data.participant)

    losses = by_participant(log_loss(point.at.log_odds(one_factor), data.stop))
    width = np.log1p(sd**2 * by_participant(point.variance))
    return np.asarray(losses + (point.at.scores[:-1] ** 2 + width) / 2)
