"""Does the model reproduce the stops? The readers' own, against stops simulated in their place.

Each participant's visits are simulated from the fit that left that participant out, with a newly
drawn intercept and slope. A simulated reader follows the real one's fixations. Where the real one
left first, it reads on at that visit's pace, with the last evidence, until it stops or finishes.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.fitting.hazard_model import FoldFits, HazardModel
from replay.fitting.stop_rows import StopRows

SIMULATIONS = 200
FEWEST_AT_RISK = 5  # visits, under which a curve is not drawn on
STATISTICS = {
    "stopped": "Visits that end in a stop (%)",
    "mean_stop": "Mean stop (fixations)",
    "sd_stop": "SD of the stops (fixations)",
    "sd_readers": "SD of readers' shares of stops (%)",
}
_MOST_ROWS, _FEWEST_VISITS = 100_000, 30  # of the visits that are drawn, where there are more
_USUAL_PACE_COUNTS = 10  # fixations: a shorter visit's pace is mostly the study's
_LONGEST = 3  # times the longest real visit: a simulated one goes no further


@dataclass(frozen=True, eq=False)
class Reproduction:
    """Two tables of what was `observed`, the median `simulated`, and the 95% range of that."""

    curve: pd.DataFrame  # the share still reading after each `fixation`
    statistics: pd.DataFrame  # one row for each `statistic`
    visits: int

    @property
    def missed(self) -> list[str]:
        """The statistics that lie outside their simulations' 95% range."""
        table = self.statistics
        outside = (table["observed"] < table["low"]) | (table["observed"] > table["high"])
        return list(table["statistic"][outside])


def reproduce(
    model: HazardModel, held_out: FoldFits, finish_share: float, seed: int
) -> Reproduction:
    """Simulates the model's visits from its fits without each reader, beside the real ones."""
    rng, real = np.random.default_rng([seed, 4]), model.rows
    more = _fixations_left(real, finish_share)
    order = rng.permutation(len(more))
    within = np.cumsum((np.diff(real.offsets) + more[:, 0])[order]) <= _MOST_ROWS
    visits = np.sort(order[: max(within.sum(), _FEWEST_VISITS)])
    rows = _read_on(real, visits, more[visits])
    data, log_odds = model.observations_of(rows, visits), np.empty(len(rows))
    for fold, fitted in enumerate(held_out.fits):
        left_out = np.repeat(held_out.fold[visits] == fold, data.lengths)
        log_odds[left_out] = model.log_odds_of_anybody(data, fitted)[left_out]
    of_readers = np.isin(data.term_of_score, model.of_participants)
    sd = np.where(of_readers, model.estimate.sd[data.term_of_score], 0)

    reader, last = ragged.group_ids(rows.participant[rows.first]), real.last[visits]
    lengths = real.fixation[last]
    at_risk = np.cumsum(np.bincount(lengths)[::-1])[::-1]
    shown = np.arange(1, np.flatnonzero(at_risk >= FEWEST_AT_RISK).max(initial=0) + 1)
    outcomes = [(lengths, real.stop[last])]
    for _ in range(SIMULATIONS):
        drawn = log_odds + data.to_rows(sd * rng.standard_normal(len(sd)))
        stop = ragged.first_true(rng.logistic(size=len(rows)) < drawn, rows.offsets)
        outcomes.append((rows.fixation[np.where(stop >= 0, stop, rows.last)], stop >= 0))
    curves = np.array([_still_reading(*outcome, shown) for outcome in outcomes])
    statistics = np.array([_statistics(*outcome, reader) for outcome in outcomes])
    return Reproduction(
        _beside({"fixation": shown}, curves),
        _beside({"statistic": list(STATISTICS)}, statistics),
        len(visits),
    )


def _fixations_left(rows: StopRows, finish_share: float) -> Floats:
    """(visits, 2) the further fixations at which a reader could stop, and the words for each."""
    first, last = rows.first, rows.last
    gained, taken = rows.words[last] - rows.words[first], rows.fixation[last] - rows.fixation[first]
    usual = max(gained.sum(), 1) / max(taken.sum(), 1)
    pace = (gained + _USUAL_PACE_COUNTS * usual) / (taken + _USUAL_PACE_COUNTS)
    left = (np.ceil(finish_share * rows.length[last]) - 0.5 - rows.words[last]) // pace
    most = _LONGEST * rows.fixation.max() - rows.fixation[last]
    return np.column_stack([np.where(rows.stop[last], np.clip(left, 0, most), 0), pace])


def _read_on(rows: StopRows, visits: Ints, more: Floats) -> StopRows:
    """These visits, each with its last row repeated while its reader reads on."""
    first, last = rows.first[visits], rows.last[visits]
    visit, row = ragged.expand_ranges(first, last + 1 + more[:, 0].astype(int))
    beyond = np.maximum(row - last[visit], 0)
    found = rows.take(row - beyond)
    words = found.words + np.round(beyond * more[visit, 1]).astype(int)
    rank = words if np.array_equal(rows.rank, rows.words) else found.rank + beyond
    return replace(found, fixation=found.fixation + beyond, words=words, rank=rank)


def _still_reading(length: Ints, stopped: Bools, fixations: Ints) -> Floats:
    """Kaplan and Meier's estimate after each of the fixations; finished visits are censored."""
    size = max(length.max(), fixations.max(initial=0)) + 1
    at_risk = np.cumsum(np.bincount(length, minlength=size)[::-1])[::-1]
    hazard = ragged.group_sums(stopped, length, size) / np.maximum(at_risk, 1)
    return np.asarray(np.cumprod(1 - hazard)[fixations])


def _statistics(length: Ints, stopped: Bools, reader: Ints) -> list[float]:
    stops = length[stopped] if stopped.any() else np.zeros(1)
    shares = ragged.group_sums(stopped, reader) / np.bincount(reader)
    return [100 * stopped.mean(), stops.mean(), stops.std(), 100 * shares.std()]


def _beside(key: dict[str, object], values: Floats) -> pd.DataFrame:
    """A table of observed and simulated values, from (1 + simulations, rows), observed first."""
    low, median, high = np.percentile(values[1:], (2.5, 50, 97.5), axis=0)
    return pd.DataFrame(
        key | {"observed": values[0], "simulated": median, "low": low, "high": high}
    )
