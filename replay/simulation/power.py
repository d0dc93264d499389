"""The chance that a fit names the true rule, from what one trial says about the rules' effects.

Each trial gives a score for every rule: normal, with the trial's Fisher information as its
covariance, and a mean that follows the true rule's slope for that participant and goal. A mixed
model of such scores is a two-way analysis of variance. It needs only their mean and their sums of
squares between participants and between goals, which are drawn directly. The fit's whole decision
(signs, Student's t, Holm's correction, held-out loss and ties) is then made on each draw.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # which loads its slow parts on first use

from replay.arrays import Floats, Ints
from replay.fitting.comparison import LEVEL, holm
from replay.fitting.hazard_model import FEWEST_GOALS, degrees_of_freedom
from replay.fitting.resampling import FOLDS

_DECISIONS = 3000


@dataclass(frozen=True)
class Truth:
    """What the simulated readers do."""

    rule: int  # the number of the one that they follow
    signs: Ints  # (rules,) as each predicts
    effect: float  # in log odds for one unit, as are the two SDs
    participant_sd: float
    goal_sd: float
    paragraphs: int  # for each goal


@dataclass(frozen=True)
class _Studies:
    """Drawn studies, in scores for one trial."""

    information: Floats  # (rules, rules) in one trial
    sizes: tuple[int, int]  # the numbers of participants, and of goals or else paragraphs
    mean: Floats  # (studies, rules)
    squares: tuple[Floats, Floats]  # (studies, rules, rules) between the levels of each


def standard_error(truth: Truth, information: Floats, participants: int, goals: int) -> float:
    """The SE of the true rule's effect. `information` is (rules, rules), for one trial."""
    of_slopes = truth.participant_sd**2 / participants + truth.goal_sd**2 / goals
    return float(
        np.sqrt(of_slopes + 1 / (information[truth.rule, truth.rule] * participants * goals))
    )


def power(truth: Truth, information: Floats, participants: int, goals: int) -> float:
    """The share of studies that name the true rule. `information` is as for `standard_error`."""
    studies, own, rules = (
        _draw(truth, information, participants, goals),
        truth.rule,
        len(information),
    )
    estimate, p, gain = _test(studies, np.diag(1 / np.diag(information)))
    right_sign = estimate * truth.signs >= 0
    has_effect = (p < LEVEL) & right_sign
    named = (np.where(right_sign, gain, -np.inf).argmax(axis=1) == own) & has_effect[:, own]
    named &= (holm(p)[:, own] < LEVEL) & (gain[:, own] > 0)
    for rival in set(range(rules)) - {own}:
        pair, weights = [own, rival], np.zeros((1, rules))
        weights[0, pair] = np.linalg.inv(information[np.ix_(pair, pair)])[0]
        beside, p_beside, _ = _test(studies, weights)
        adds = (p_beside < LEVEL) & (beside * truth.signs[own] >= 0)
        named &= adds[:, 0] | ~has_effect[:, rival]
    return float(named.mean())


def _draw(truth: Truth, information: Floats, participants: int, goals: int) -> _Studies:
    rng = np.random.default_rng(0)  # the same draws at every size make the curve smooth
    # With few goals, slopes go by paragraph, and a goal's paragraphs share its slope.
    levels = goals if goals >= FEWEST_GOALS else goals * truth.paragraphs
    between_levels = truth.goal_sd**2 * (1 - 1 / goals) / (1 - 1 / max(levels, 2))
    information = information * goals / levels
    for_unit = information[truth.rule]  # the scores that a slope of 1 gives

    def root(slope_variance: float, trials: int) -> Floats:
        return np.linalg.cholesky(
            np.outer(for_unit, for_unit) * slope_variance + information / trials
        )

    of_mean = root(
        truth.participant_sd**2 / participants + truth.goal_sd**2 / goals, participants * levels
    )
    mean = for_unit * truth.effect + rng.standard_normal((_DECISIONS, len(for_unit))) @ of_mean.T
    squares = (
        _wishart(root(truth.participant_sd**2, levels), participants - 1, seed=1),
        _wishart(root(between_levels, participants), levels - 1, seed=2),
    )
    return _Studies(information, (participants, levels), mean, squares)


def _wishart(root: Floats, df: int, seed: int) -> Floats:
    """Sums of squares of `df` normal vectors with the covariance root · root′, after Bartlett."""
    rng, place = np.random.default_rng(seed), np.arange(len(root))
    lower = np.tril(rng.standard_normal((_DECISIONS, len(root), len(root))), -1) * (place < df)
    lower[:, place, place] = np.sqrt(rng.gamma(np.maximum(df - place, 0) / 2, 2, lower.shape[:2]))
    return np.asarray((root @ lower) @ (root @ lower).swapaxes(1, 2))


def _test(studies: _Studies, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """For (effects, rules) weights that turn scores into effects: each study's estimate, its p,
    and its gain in log likelihood on held-out participants, all (studies, effects)."""
    (participants, levels), estimate = studies.sizes, studies.mean @ weights.T
    noise = np.einsum("er,rs,es->e", weights, studies.information, weights)  # in one trial
    of_reader, of_level = noise / levels, noise / participants
    readers, goals = (((weights @ one) * weights).sum(axis=-1) for one in studies.squares)
    reader_variance = np.maximum(readers / participants - of_reader, 0)
    goal_variance = np.maximum(goals / levels - of_level, 0)
    variance = (reader_variance + of_reader) / participants + goal_variance / levels
    sds = np.sqrt(reader_variance), np.sqrt(goal_variance)
    df = degrees_of_freedom(variance, sds, studies.sizes)
    p = 2 * scipy.special.stdtr(df, -abs(estimate) / np.sqrt(variance))

    # A held-out participant's slope is integrated out, and the goals' come from the other folds.
    folds, spread = min(participants, FOLDS), reader_variance + of_reader
    missed = readers * (participants / (participants - 1)) ** 2 / spread
    gain = (participants * estimate**2 + readers) / of_reader - missed
    gain -= participants * np.log(spread / of_reader)
    trust = goal_variance / (goal_variance + of_level * folds / (folds - 1))
    by_chance = (levels - 1) * of_level
    gain += (
        2 * trust * (goals - by_chance) - trust**2 * (goals + by_chance / (folds - 1))
    ) / of_level
    return estimate, p, gain / 2
