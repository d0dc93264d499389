"""Simulated readers who may stop after any fixation, with a chance that rises as they read."""

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats, Ints
from replay.fitting.stop_rows import StopRows
from replay.simulation.simulate_options import ReaderOptions

# logit P(stop) = −5.2 + 1.1·ln Rank gives a mean stop near 15, and the paper's spread around it.
_INTERCEPT, _GROWTH, _MEAN_STOP = -5.2, 1.1, 15
_WORDS_PER_FIXATION = 1.3


def draw_stops(
    rows: StopRows, log_odds: Floats, options: ReaderOptions, rng: np.random.Generator
) -> Ints:
    """(visits,) the row on which each reader stops; the last, for one who reads to the end.

    `rows` run to the end of each text. `log_odds` is (rows,): all that does not come from the
    amount read, which is the random intercepts and the rule's effect.
    """
    pace = _MEAN_STOP / options.typical_stop
    amount = rows.words / _WORDS_PER_FIXATION if options.rule == "words" else rows.rank
    of_amount = _INTERCEPT + _GROWTH * np.log(np.maximum(amount, 1) * pace) + np.log(pace)
    stops = rng.random(len(rows)) < scipy.special.expit(of_amount + log_odds)
    return ragged.first_true(stops | rows.stop, rows.offsets)
