"""Kantor's Bayesian searcher. Fractions keep a tie a tie, and a tie quits."""

import copy
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.options import exact
from replay.study.settings import Settings, check_searcher

LONGEST_SEARCH = 20_000  # steps of the lattice that are walked
_NEGLIGIBLE = 1e-30


@dataclass(frozen=True)
class Searcher:
    """Kantor's searcher: it believes p ~ Beta(a, b), and continues while the mean is above π.

    Parameters
    ----------
    a, b : Fraction
        Successes and failures in the prior; above 0, and at most a million.
    pi : Fraction
        Between 0 and 1.

    Raises
    ------
    InputError
        If a value is outside those limits.

    Examples
    --------
    >>> replay.Searcher.of(20, 10, "4/11").quits_on_failure
    25
    """

    a: Fraction = Fraction(20)
    b: Fraction = Fraction(10)
    pi: Fraction = Fraction(1, 2)

    def __post_init__(self) -> None:
        for name in ("a", "b", "pi"):
            if not isinstance(value := getattr(self, name), Fraction):
                object.__setattr__(self, name, exact(value))
        check_searcher(self.a, self.b, self.pi)

    @staticmethod
    def of(a: object = 20, b: object = 10, pi: object = "1/2") -> "Searcher":
        """A searcher made from numbers, or from text such as "4/11"."""
        return Searcher(exact(a), exact(b), exact(pi))

    @staticmethod
    def of_settings(settings: Settings) -> "Searcher":
        return Searcher(settings.a, settings.b, settings.pi)

    def after(self, successes: int, failures: int) -> "Searcher":
        """The searcher once these events are counted. Its a and b may pass the limit on a prior."""
        belief = copy.copy(self)
        object.__setattr__(belief, "a", self.a + successes)
        object.__setattr__(belief, "b", self.b + failures)
        return belief

    @property
    def mean(self) -> Fraction:
        return self.a / (self.a + self.b)

    @property
    def variance(self) -> Fraction:
        # The paper's Eq. 8 misprints the numerator as a + b.
        return self.a * self.b / ((self.a + self.b) ** 2 * (self.a + self.b + 1))

    @property
    def continues(self) -> bool:
        return self.mean > self.pi

    @property
    def quits_on_failure(self) -> int:
        """The failure on which the searcher quits, if no success comes first."""
        return max(0, math.ceil(self.a * (1 - self.pi) / self.pi - self.b))

    def quitting_failures(self, successes: Ints) -> Ints:
        """For each number of successes, the number of failures from which the searcher quits."""
        counts = range(int(successes.max(initial=0)) + 1)
        return np.array([self.after(s, 0).quits_on_failure for s in counts])[successes]

    @property
    def line(self) -> tuple[float, float]:
        """The slope and intercept of S on F along the quitting line, which meets (−b, −a)."""
        slope = self.pi / (1 - self.pi)
        return float(slope), float(slope * self.b - self.a)

    def density(self, p: Floats) -> Floats:
        """The probability density of the Beta(a, b) belief at each chance of success `p`."""
        a, b = float(self.a), float(self.b)
        log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
        return np.asarray(np.exp((a - 1) * np.log(p) + (b - 1) * np.log1p(-p) - log_beta))


def prior_from_moments(mean: object, sd: object) -> tuple[Fraction, Fraction]:
    """The a and b of the Beta prior with this mean and SD. `InputError` if there is none."""
    m, s = exact(mean), exact(sd)
    if not (0 < m < 1 and s > 0 and s**2 < m * (1 - m)):
        raise InputError(
            f"No Beta prior has mean {mean} and SD {sd}. The mean must lie between 0 and 1, "
            "and the SD between 0 and √(mean·(1 − mean))"
        )
    weight = m * (1 - m) / s**2 - 1
    return m * weight, (1 - m) * weight


def pi_from_utilities(success: object, failure: object, go_on: object, stop: object) -> Fraction:
    """The threshold π, from the utilities that the paper calls v(R), v(R′), v₀(C) and v₀(C′).

    The paper's Eq. 7 omits v(R′) from the numerator.
    """
    if exact(success) <= exact(failure):
        raise InputError("A success must be worth more than a failure")
    return (exact(stop) - exact(go_on) - exact(failure)) / (exact(success) - exact(failure))


def event_counts(events: str) -> tuple[Ints, Ints]:
    """The running counts of successes and of failures in a text of S, F and N (neutral).

    Each array is (events + 1,), and starts at 0, before any event.
    """
    letters = "".join(events.replace(",", " ").split()).upper()
    if wrong := set(letters) - set("SFN"):
        raise InputError(f"Events are S, F or N (success, failure, neutral), not “{min(wrong)}”")
    each = np.array(list(" " + letters))
    return np.cumsum(each == "S"), np.cumsum(each == "F")


@dataclass(frozen=True)
class SearchLength:
    """How many events a search lasts, at one true density of successes."""

    probability: Floats  # of quitting after exactly 0, 1, 2, … events
    expected: float  # infinite unless the density is below π
    before_success: float  # the chance of quitting before any success


def check_density(density: object) -> Fraction:
    """A true density of successes as an exact fraction. `InputError` unless it is from 0 to 1."""
    if not 0 <= exact(density) <= 1:
        raise InputError(f"The density must lie between 0 and 1, not {density}")
    return exact(density)


def search_length(searcher: Searcher, density: object) -> SearchLength:
    """The exact distribution of a search's length, at a true density of successes.

    It is found by walking the lattice of failures and successes.
    """
    true = check_density(density)
    if not searcher.continues:
        return SearchLength(np.ones(1), 0.0, 1.0)
    p, pi = float(true), searcher.pi
    margin = searcher.a - pi * (searcher.a + searcher.b)  # continues while margin + S − π·n > 0
    alive, fewest = np.ones(1), 0  # alive[i]: still searching, with fewest + i successes
    quits, overshoot = [0.0], []
    while len(quits) <= LONGEST_SEARCH:
        alive = np.convolve(alive, (1 - p, p))
        height = margin + fewest - pi * len(quits)
        quits.append(alive[0] if height <= 0 else 0.0)
        overshoot.append(float(-height) * quits[-1])
        alive[0] -= quits[-1]
        kept = np.flatnonzero(alive > _NEGLIGIBLE)
        if not len(kept):
            break
        alive, fewest = alive[kept[0] : kept[-1] + 1], fewest + int(kept[0])
    before_success = float((1 - p) ** searcher.quits_on_failure)
    # Wald's identity: it holds even where the walk was cut off before every search had ended.
    past_line = sum(overshoot) / sum(quits) if sum(quits) else 0.0
    expected = (float(margin) + past_line) / float(pi - true) if true < pi else math.inf
    return SearchLength(np.array(quits), expected, before_success)


def searcher_summary(
    searcher: Searcher, events: str = "", density: object = None
) -> dict[str, Any]:
    """A searcher's prior, and its belief and decision after `events` such as "SFFN", by name.

    With a true `density` of successes, it adds how long the search is expected to last.
    """
    successes, failures = event_counts(events)
    now = searcher.after(int(successes[-1]), int(failures[-1]))
    quit_at = np.flatnonzero(failures >= searcher.quitting_failures(successes))
    found: dict[str, Any] = {
        "a": float(searcher.a),
        "b": float(searcher.b),
        "pi": float(searcher.pi),
        "successes": int(successes[-1]),
        "failures": int(failures[-1]),
        "mean": float(now.mean),
        "variance": float(now.variance),
        "continues": now.continues,
        "failures_left": now.quits_on_failure,
        "quit_at_event": int(quit_at[0]) if len(quit_at) else None,
        "quits_on_failure": searcher.quits_on_failure,
    }
    if density is not None:
        length = search_length(searcher, density)
        found["p_quit_before_success"] = length.before_success
        found["expected_length"] = length.expected if math.isfinite(length.expected) else None
    return found
