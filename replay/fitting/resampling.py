"""Folds and bootstrap draws. Both keep a participant's visits together."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Floats, Ints

FEWEST_PARTICIPANTS = 5  # to be drawn whole; below it, blocks of their visits are drawn
FOLDS = 10
Z = 1.959963984540054  # standard errors on each side of a 95% interval
_BLOCKS = 40
Interval = list[float]  # the low and high ends, at 95%


@dataclass(frozen=True)
class Groups:
    unit: str  # "participants" or "visits"
    of_visit: Ints
    participant: Ints  # of each group
    # How often each group counts.
    training: Floats  # (folds, groups)
    draws: Floats  # (draws, groups)

    @staticmethod
    def of(participant: Ints, seed: int, draws: int) -> "Groups":
        """The groups, with their folds and bootstrap draws, from each visit's participant."""
        rng = np.random.default_rng([seed, 1])
        reader = group = ragged.group_ids(participant)
        readers = int(reader.max()) + 1
        if few := readers < FEWEST_PARTICIPANTS:
            group = ragged.group_ids(reader, rng.permutation(len(reader)) % (_BLOCKS // readers))
        first = ragged.first_rows(group)
        size = len(first)
        fold = (rng.permutation(readers)[reader[first]] if readers > 1 else np.arange(size)) % FOLDS
        training = (fold != np.arange(fold.max() + 1)[:, None]).astype(float)
        drawn = rng.multinomial(size, np.full(size, 1 / size), draws).astype(float)
        unit = "visits" if few else "participants"
        return Groups(unit, group, participant[first], training, drawn)

    def __len__(self) -> int:
        return len(self.participant)

    def totals(self, by_visit: Floats) -> Floats:
        return ragged.group_sums(by_visit, self.of_visit)

    def mean_interval(self, totals: Floats) -> Interval:
        """The bootstrap interval of the mean for a visit, from each group's total."""
        return interval(self.draws @ totals / (self.draws @ np.bincount(self.of_visit)))


def interval(values: Any) -> Interval:
    return list(np.percentile(values, (2.5, 97.5))) if len(values) else [np.nan, np.nan]
