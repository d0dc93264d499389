"""Fixations that no eye makes: they repeat a row, go back in time, or overlap.

A few are a matter for the data's quality. Many are a fault in the tables, which the gate names.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints

# Times are rounded, and a slow tracker's fixations can share a sample with their neighbours.
_ROUNDING = 50  # ms
_LONG_REPEAT = 5  # fixations in a row; a reader never repeats so many to the pixel and millisecond
_VARIED = 3  # different durations, without which equal rows could be a made-up example


@dataclass(frozen=True)
class OddFixations:
    """Each array is (fixations,), in the models' order."""

    fingerprint: Ints  # equal for fixations with the same position and duration
    repeats: Bools
    goes_back: Bools
    overlaps: Bools

    @staticmethod
    def of(
        reader: Ints,
        screen: Ints,
        presentation: Ints,
        x: Floats,
        y: Floats,
        duration: Floats,
        start: Floats,
    ) -> "OddFixations":
        """`screen` numbers the screens of each trial, however often they are shown."""
        fingerprint, follows = hashed(x, y, duration), ~ragged.run_starts(presentation)
        return OddFixations(
            fingerprint,
            _repeats(screen, follows, fingerprint, duration, start) & np.isfinite(x),
            _goes_back(presentation, follows, start),
            _overlaps(reader, follows, duration, start),
        )

    @property
    def any(self) -> Bools:
        return self.repeats | self.goes_back | self.overlaps


def _repeats(
    screen: Ints, follows: Bools, fingerprint: Ints, duration: Floats, start: Floats
) -> Bools:
    number, first = np.arange(len(screen)), first_alike(screen, fingerprint)
    # A later start makes it another fixation.
    again: Bools = (first != number) & ~(abs(start - start[first]) > 0)
    if not again.any():
        return again
    at_once = again & follows & (first == np.roll(first, 1))
    distinct = np.bincount(screen, first == number)[screen]
    each_sample = at_once & (group_share(at_once, screen) >= 0.5) & (distinct >= _VARIED)
    run = ragged.group_of_rows(ragged.run_offsets(ragged.run_starts(again, number - first)))
    enough = np.bincount(run)[run] >= np.minimum(_LONG_REPEAT, distinct)
    pasted = enough & (distinct_values(duration, run) >= _VARIED)
    return np.asarray(again & (np.isfinite(start) | each_sample | pasted))


def _goes_back(presentation: Ints, follows: Bools, start: Floats) -> Bools:
    """Where the clock starts again, all that follows is out of place, not just one fixation."""
    back: Bools = follows & (np.diff(start, prepend=0) < 0)
    if not back.any():
        return back
    # One start that is far too late puts only itself out of place.
    spike = np.roll(back, -1) & follows & (np.roll(start, -1) >= np.roll(start, 1))
    latest = pd.Series(np.where(spike, np.nan, start)).groupby(presentation).cummax().to_numpy()
    return np.asarray(back | (start < latest))


def _overlaps(reader: Ints, follows: Bools, duration: Floats, start: Floats) -> Bools:
    step, before = np.diff(start, prepend=np.nan), np.roll(duration, 1)
    allowed = np.maximum(_ROUNDING, np.minimum(before, duration) / 2)
    # A screen's first fixation can have begun before the first sample that was exported.
    overlap = follows & np.roll(follows, 1) & (before - step > allowed)
    # Some programs note the time at which a fixation ends.
    as_ends = follows & (duration - step > allowed)
    together = follows & (step < 0.1 * np.minimum(before, duration))
    fewer_as_ends = np.bincount(reader, as_ends) < np.bincount(reader, overlap) / 5
    return np.asarray(together | np.where(fewer_as_ends[reader], as_ends, overlap))


def hashed(*keys: Ints | Floats) -> Ints:
    """One number for each row, which two different rows all but never share."""
    columns = pd.DataFrame(dict(enumerate(keys)), copy=False)
    return pd.util.hash_pandas_object(columns, index=False).to_numpy()


def first_alike(*keys: Ints | Floats) -> Ints:
    """For each row, the first one with the same keys. Sorting shows quickly that most have none."""
    key, first = hashed(*keys), np.arange(len(keys[0]))
    ordered = np.sort(key)
    rows = np.flatnonzero(pd.Series(key).isin(ordered[1:][ordered[1:] == ordered[:-1]]))
    group = ragged.group_ids(key[rows])
    first[rows] = rows[ragged.first_rows(group)[group]]
    return first


def group_share(flags: Bools, group: Ints) -> Floats:
    """For each row, the share of its group that is flagged."""
    return (np.bincount(group, flags) / np.maximum(np.bincount(group), 1))[group]


def distinct_values(values: Floats, group: Ints) -> Ints:
    """For each row, how many different values its group has."""
    first = first_alike(group, values) == np.arange(len(group))
    return np.bincount(group, first).astype(int)[group]
