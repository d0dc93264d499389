"""López-Orozco's rule: stop at the first rank with Gap > Gap₀."""

import numpy as np

from replay.models.space import DECIMALS
from replay.study import ragged
from replay.study.ragged import Floats, Ints
from replay.study.settings import Settings

CONDITIONS = ("strong", "between", "weak", "none")


def gap(prior_sim: Floats, sim: Floats) -> Floats:
    return np.round(abs(prior_sim - sim), DECIMALS)


def gap0(rank: Floats, slope: float, intercept: float) -> Floats:
    return np.round(slope * rank + intercept, DECIMALS)


def condition(sim: Floats, settings: Settings) -> Ints:
    """An index into `CONDITIONS`."""
    return np.select([np.isnan(sim), sim > settings.strong, sim < settings.weak], [3, 0, 2], 1)


def stops(rank: Ints, gaps: Floats, offsets: Ints, slope: float, intercept: float) -> Floats:
    """The model's stop in each visit. If the reader leaves first, it goes on with the last Gap."""
    crossed = ragged.first_true(gaps > gap0(rank, slope, intercept), offsets)
    last = offsets[1:] - 1
    later = np.full(len(last), np.nan)
    if slope < 0:
        # The division may round either way, so the rule itself decides between its neighbours.
        later = np.round((gaps[last] - intercept) / slope)
        later += ~(gaps[last] > gap0(later, slope, intercept))
    return np.where(crossed >= 0, ragged.pick(rank, crossed), later)
