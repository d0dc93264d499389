"""The fast likelihood against its textbook form, with dense matrices."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, special, stats

from replay.fitting import mixed_model
from replay.fitting import observations as observations_module
from replay.fitting.mixed_model import PRIOR_SD
from replay.fitting.observations import Observations, Term


def observations(seed, participants, paragraphs, visits=150):
    """Intercepts by participant and paragraph, and slopes by participant and goal."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 9, visits)
    reader, text = np.arange(visits) % participants, rng.permutation(visits) % paragraphs
    terms = (
        Term("participant", reader, participants),
        Term("paragraph", text, paragraphs),
        Term("participant", reader, participants, 1),
        Term("goal", text // 2, (paragraphs + 1) // 2, 1),
    )
    x = rng.normal(size=lengths.sum())
    data = Observations(
        x * 0, (np.ones((len(x), 1)), x[:, None]), np.r_[0, lengths.cumsum()], terms, (x,)
    )
    random = design(data, [0.8, 0.6, 0.5, 0.4])
    chance = special.expit(-1 + 0.7 * x + random @ rng.normal(size=random.shape[1]))
    return replace(data, stop=(rng.random(len(chance)) < chance).astype(float))


def design(data, sds):
    columns = [np.ones(len(data.stop)), *data.slopes]
    return np.hstack(
        [
            sd * np.eye(t.levels)[t.level].repeat(data.lengths, axis=0) * columns[t.column][:, None]
            for t, sd in zip(data.terms, sds, strict=True)
        ]
    )


def laplace(data, coefficients, sd):
    levels = design(data, sd)
    scores = np.zeros(levels.shape[1])
    for _ in range(12):
        chance = special.expit(np.hstack(data.predictors) @ coefficients + levels @ scores)
        curvature = np.eye(len(scores)) + (levels.T * chance * (1 - chance)) @ levels
        scores += np.linalg.solve(curvature, (data.stop - chance) @ levels - scores)
    fit = np.log(np.where(data.stop, chance, 1 - chance)).sum()
    prior = scores @ scores + coefficients @ coefficients / PRIOR_SD**2
    return fit - (prior + np.linalg.slogdet(curvature)[1]) / 2


@settings(max_examples=6)
@given(st.integers(0, 999), st.sampled_from([(12, 5), (5, 12), (1, 9), (9, 1)]))
def test_the_estimate_is_the_maximum_of_laplaces_approximation(seed, levels):
    data = observations(seed, *levels)
    found, varies = mixed_model.fit(data), np.array([term.levels > 1 for term in data.terms])
    assert found.log_likelihood == pytest.approx(laplace(data, found.coefficients, found.sd))
    best = optimize.minimize(
        lambda v: -laplace(data, v[:2], v[2:] * varies),
        (ours := np.r_[found.coefficients, found.sd]) + 0.05,
        method="L-BFGS-B",
        jac="3-point",
        tol=1e-13,
        bounds=optimize.Bounds(ours - 0.2, ours + 0.2),  # a long first step can stall at an SD of 0
    )
    assert found.log_likelihood == pytest.approx(-best.fun, abs=1e-3)
    assert found.coefficients == pytest.approx(best.x[:2], abs=2e-3)


def test_the_standard_error_is_that_of_the_likelihoods_curvature():
    data = observations(1, 12, 8)
    found, step = mixed_model.fit(data), np.eye(6) * 1e-3
    at = np.r_[found.coefficients, found.sd]

    def height(v):
        return laplace(data, v[:2], v[2:])

    curvature = [
        [
            (height(at + a + b) - height(at + a - b) - height(at - a + b) + height(at - a - b))
            / 4e-6
            for a in step
        ]
        for b in step
    ]
    assert found.covariance[1, 1] == pytest.approx(-np.linalg.inv(curvature)[1, 1], rel=0.02)


def test_held_out_rows_count_for_nothing():
    data = observations(2, 10, 6)
    start, kept = mixed_model.fit(data), data.terms[0].level > 2
    flipped = np.where(np.repeat(kept, data.lengths), data.stop, 1 - data.stop)
    one, other = (
        mixed_model.refit(replace(data, stop=stop, weight=kept * 1.0), start)
        for stop in (data.stop, flipped)
    )
    assert one.coefficients == pytest.approx(other.coefficients)
    assert one.coefficients != pytest.approx(start.coefficients, abs=1e-3)


def test_an_unseen_participants_intercept_and_slope_are_integrated_out():
    data = observations(3, 4, 5)
    log_odds = np.hstack(data.predictors) @ [-1, 0.7]
    own = np.repeat(data.terms[0].level, data.lengths) == 2
    scores = np.linspace(-6, 6, 121)
    effects = 0.8 * scores[:, None, None] + 0.5 * scores[:, None] * data.slopes[0][own]
    losses = mixed_model.log_loss(log_odds[own] + effects, data.stop[own]).sum(axis=-1)
    density = np.exp(100 - losses) * np.outer(*[stats.norm.pdf(scores)] * 2)
    exact = 100 - np.log(integrate.trapezoid(integrate.trapezoid(density, scores), scores))
    found = mixed_model.fit_levels(data, log_odds, "participant", np.array([0.8, 0.5]))
    assert found.losses[2] == pytest.approx(exact, abs=0.02)


def test_moments_do_not_depend_on_how_many_rows_are_taken_at_once(monkeypatch):
    data = observations(5, 4, 6)
    plain, weights = np.hstack(data.predictors), np.linspace(0, 1, len(data.stop))
    monkeypatch.setattr(observations_module, "_AT_ONCE", 5)
    sums, products = data.moments(weights)
    np.testing.assert_allclose(sums, design(data, [1] * 4).T * weights @ plain)
    np.testing.assert_allclose(products, plain.T * weights @ plain)
