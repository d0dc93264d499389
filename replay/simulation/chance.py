"""Simulated readers who may stop after any fixation, with a chance that rises as they read."""

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats, Ints
from replay.fitting.stop_rows import StopRows
from replay.simulation.simulate_options import ReaderOptions
from replay.stopping.registry import EVIDENCE

# logit P(stop) = −5.2 + 1.1·ln Rank gives a mean stop near 15, and the paper's spread around it.
_INTERCEPT, _GROWTH, _MEAN_STOP = -5.2, 1.1, 15
_WORDS_PER_FIXATION = 1.3


def draw_stops(
    rows: StopRows, intercepts: Floats, options: ReaderOptions, rng: np.random.Generator
) -> Ints:
    """(visits,) the row on which each reader stops; the last, for one who reads to the end.

    `rows` run to the end of each text, and `intercepts` is (rows,): the participant's and the
    paragraph's log odds.
    """
    pace = _MEAN_STOP / options.typical_stop
    amount = rows.words / _WORDS_PER_FIXATION if options.rule == "words" else rows.rank
    log_odds = (
        _INTERCEPT + _GROWTH * np.log(np.maximum(amount, 1) * pace) + np.log(pace) + intercepts
    )
    if options.rule in EVIDENCE:
        evidence = rows.evidence[options.rule] - EVIDENCE[options.rule].typical
        log_odds += options.log_odds_per_unit * np.nan_to_num(evidence)
    stops = rng.random(len(rows)) < scipy.special.expit(log_odds)
    return ragged.first_true(stops | rows.stop, rows.offsets)
