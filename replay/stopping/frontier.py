"""López-Orozco's own procedure: two distributions over Gap × Rank, and where they meet."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.stopping.sample import Sample

BINS = 100
CENTRES = (np.arange(BINS) + 0.5) / BINS
ENOUGH = 10  # counts at a rank, for its mean and SD to be used
SMALLEST_SD = 0.01
_MOST_RANKS = 400  # to which a curve is fitted; in longer visits, they are evenly spaced
_RATES = np.geomspace(1e-3, 2, 120)


class NoFrontier(Exception):
    """The paper's procedure gives no line for these visits. The message says why."""


@dataclass(frozen=True)
class Distribution:
    """How one class of fixations, abandon or no-abandon, is spread over Gap and Rank.

    Every array runs over the ranks, from 1.
    """

    counts: Floats  # (ranks, Gap bins)
    observed: dict[str, Floats]  # marginal, mean, sd; NaN where the counts are too few
    fitted: dict[str, Floats]
    parameters: dict[str, float]

    def log_density(self, gaps: Floats = CENTRES) -> Floats:
        """(ranks, gaps) the log of the fitted density, with Gap a Gaussian cut off at 0 and 1."""
        marginal, mean, sd = (self.fitted[name][:, None] for name in ("marginal", "mean", "sd"))
        # The paper multiplies by this mass, where it must divide.
        mass = np.maximum(
            scipy.special.ndtr((1 - mean) / sd) - scipy.special.ndtr(-mean / sd), 1e-300
        )
        scale = np.log(np.maximum(marginal, 1e-300)) - np.log(mass * sd * np.sqrt(2 * np.pi))
        return np.asarray(scale - ((gaps - mean) / sd) ** 2 / 2)


@dataclass(frozen=True)
class Frontier:
    """The two classes' distributions, and the boundary at which abandoning becomes likelier."""

    no_abandon: Distribution
    abandon: Distribution
    prior: float  # of abandoning

    def log_odds(self, gaps: Floats) -> Floats:
        """(ranks, gaps) the posterior log odds of abandoning."""
        ratio = self.abandon.log_density(gaps) - self.no_abandon.log_density(gaps)
        return np.asarray(ratio + scipy.special.logit(self.prior))

    @property
    def posterior(self) -> Floats:
        """(ranks, Gap bins) the posterior probability of abandoning."""
        return np.asarray(scipy.special.expit(self.log_odds(CENTRES)))

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        """Each Gap bin that holds a stop, and the rank at which abandoning first wins in it."""
        gaps = CENTRES[self.abandon.counts[-1] > 0]
        wins = self.log_odds(gaps) > 0
        met = wins.any(axis=0)
        return gaps[met], wins.argmax(axis=0)[met] + 0.5

    @property
    def parameters(self) -> dict[str, float]:
        named = {"no_abandon": self.no_abandon, "abandon": self.abandon}
        found = {f"{n}_{k}": v for n, side in named.items() for k, v in side.parameters.items()}
        return found | {"abandon_prior": self.prior}

    def line(self) -> tuple[float, float]:
        """The slope and intercept of Gap₀ through the `points`. Raises `NoFrontier` if none fits.

        Rank is regressed on Gap and inverted: the other way round is far worse.
        """
        gaps, ranks = self.points
        if len(gaps) < 2:
            raise NoFrontier("The posteriors meet in fewer than two Gap bins that hold a stop.")
        per_gap, at_zero = np.polyfit(gaps, ranks, 1)
        if per_gap > -1e-3:
            raise NoFrontier("Where the posteriors meet, a larger Gap brings no earlier stop.")
        return float(1 / per_gap), float(-at_zero / per_gap)


def counts(sample: Sample, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """No-abandon and abandon counts, (ranks, Gap bins). A stop recurs at each later rank."""
    weight = np.ones(len(sample)) if weights is None else weights
    ranks = int(sample.stop[weight > 0].max())
    cell = (sample.rank - 1) * BINS + np.minimum(
        np.round(sample.gap * BINS, 9).astype(int), BINS - 1
    )

    def grid(cells: Ints, sizes: Floats) -> Floats:
        return ragged.group_sums(sizes, cells, ranks * BINS)[: ranks * BINS].reshape(ranks, BINS)

    stops = grid(cell[sample.last], weight)
    return grid(cell, weight[sample.visit_of_fixation]) - stops, stops.cumsum(axis=0)


def learn(sample: Sample, weights: Floats | None = None) -> Frontier:
    """Fit both distributions to a sample, whose visits may have (visits,) `weights`.

    Raises `NoFrontier` if the data are too few.
    """
    no_abandon_counts, abandon_counts = counts(sample, weights)
    no_abandon, abandon = _no_abandon(no_abandon_counts), _abandon(abandon_counts)
    prior = float(abandon_counts.sum() / (abandon_counts.sum() + no_abandon_counts.sum()))
    return Frontier(no_abandon, abandon, prior)


def _moments(grid: Floats) -> tuple[dict[str, Floats], Bools, Floats]:
    """The observed curves, the ranks that have enough data, and their counts."""
    total = grid.sum(axis=1)
    enough = total >= ENOUGH
    if enough.sum() < 3:
        raise NoFrontier(f"Fewer than three ranks have {ENOUGH} counts, so the curves have no fit.")
    usable = np.where(enough, total, np.nan)
    mean = grid @ CENTRES / usable
    sd = np.sqrt(np.maximum(grid @ CENTRES**2 / usable - mean**2, 0))
    return {"marginal": total / total.sum(), "mean": mean, "sd": sd}, enough, total[enough]


def _spaced(ranks: int) -> slice:
    return slice(None, None, (ranks - 1) // _MOST_RANKS + 1)


def _sigmoid(marginal: Floats, sign: int) -> tuple[Floats, dict[str, float]]:
    """Fit a rising (1) or falling (-1) sigmoid to (ranks,) shares: its values and parameters.

    The curve sums to 1, so its slope and midpoint fix it.
    """
    ranks, spaced = np.arange(1, len(marginal) + 1), _spaced(len(marginal))
    target = marginal[spaced] / marginal[spaced].sum() if spaced.step > 1 else marginal

    def curve(slope: float, midpoint: float, rank: Ints = ranks) -> Floats:
        height = scipy.special.log_expit(sign * slope * (rank - midpoint))
        height = np.exp(height - height.max())
        return np.asarray(height / height.sum())

    def bounded(values: Floats) -> tuple[float, float]:
        return math.exp(min(max(values[0], -9.2), 3)), float(values[1])  # a slope of 0.0001 to 20

    def misfit(values: Floats) -> Floats:
        return np.asarray((curve(*bounded(values), ranks[spaced]) - target) * len(target))

    half = float((marginal > marginal.max() / 2).sum())
    start = np.array([-0.7, half if sign < 0 else len(ranks) - half])
    # MINPACK is several times quicker than `least_squares`, and each bootstrap draw comes here.
    found = scipy.optimize.leastsq(misfit, start, full_output=True)[0]
    slope, midpoint = bounded(found)
    return curve(slope, midpoint), {"sigmoid_slope": slope, "sigmoid_midpoint": midpoint}


def _no_abandon(grid: Floats) -> Distribution:
    """Fit the no-abandon counts. The mean and the SD of Gap are straight lines in the rank."""
    observed, enough, weight = _moments(grid)
    rank = np.arange(1, len(grid) + 1)
    marginal, parameters = _sigmoid(observed["marginal"], -1)
    fitted = {"marginal": marginal}
    for name in ("mean", "sd"):
        slope, intercept = np.polyfit(rank[enough], observed[name][enough], 1, w=np.sqrt(weight))
        fitted[name] = slope * rank + intercept
        parameters |= {f"{name}_slope": float(slope), f"{name}_intercept": float(intercept)}
    fitted["sd"] = np.maximum(fitted["sd"], SMALLEST_SD)
    return Distribution(grid, observed, fitted, parameters)


def _abandon(grid: Floats) -> Distribution:
    """Fit the abandon counts. At rank r, the mean of Gap is c + a·e^(−kr) and its SD s·e^(kr).

    Given k, each is a linear regression.
    """
    observed, enough, weight = _moments(grid)
    rank = np.arange(1, len(grid) + 1)
    marginal, parameters = _sigmoid(observed["marginal"], 1)
    spaced = _spaced(len(weight))
    used = np.flatnonzero(enough)[spaced]
    share, start = weight[spaced] / weight[spaced].sum(), rank[used][0]

    mean = observed["mean"][used]
    rates = _RATES[_RATES * start < 300]
    falling = np.exp(-rates[:, None] * (rank[used] - start))
    centred = falling - (falling @ share)[:, None]
    size = (centred * mean) @ share / (centred**2 @ share)
    best = (size * ((centred * mean) @ share)).argmax()
    floor, decay = mean @ share - size[best] * (falling[best] @ share), rates[best]
    amplitude = size[best] * np.exp(decay * start)

    sd = observed["sd"][used]
    rates = np.linspace(-3, 3, 241) / len(rank)
    rising = np.exp(rates[:, None] * rank[used])
    scale = (rising * sd) @ share / (rising**2 @ share)
    best = (scale * ((rising * sd) @ share)).argmax()
    fitted = {
        "marginal": marginal,
        "mean": (floor + amplitude * np.exp(-decay * rank)).clip(-1, 2),
        "sd": np.maximum(scale[best] * np.exp(rates[best] * rank), SMALLEST_SD),
    }
    found = {"mean_floor": floor, "mean_amplitude": amplitude, "mean_rate": decay}
    found |= {"sd_scale": scale[best], "sd_rate": rates[best]}
    return Distribution(
        grid, observed, fitted, parameters | {k: float(v) for k, v in found.items()}
    )
