"""Trials cut from a study, with the study that they came from.

Drift correction draws on a reader's other screens, so the trials need their source to get the same
lines alone as they have in the whole study.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Ints
from replay.study.tables import Tables

SURROUNDING = 15  # a reader's presentations, on each side, that drift correction draws on


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The tables of a whole study, and which of its presentations were taken from it."""

    source: Tables
    presentations: Ints  # of the source, in order

    def trimmed(self) -> "Excerpt":
        """This excerpt with only the part of its source that its drift correction depends on."""
        reader = ragged.group_ids(self.source.presentations.table["participant"])
        order = np.argsort(reader, kind="stable")
        place = np.flatnonzero(np.isin(order, self.presentations))
        readers = ragged.group_offsets(reader[order], int(reader.max(initial=-1)) + 1)
        own = reader[order[place]]
        _, near = ragged.expand_ranges(
            np.maximum(place - SURROUNDING, readers[own]),
            np.minimum(place + SURROUNDING + 1, readers[own + 1]),
        )
        # Whole trials, in which a screen that is shown again keeps its number and its corrections.
        kept = whole_trials(self.source, order[near])
        return Excerpt(self.source.only(kept), np.searchsorted(kept, self.presentations))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the trimmed excerpt, so that another process is sent no more than it needs."""
        trimmed = self.trimmed()
        return Excerpt, (trimmed.source, trimmed.presentations)


def whole_trials(tables: Tables, presentations: Ints) -> Ints:
    """The indexes of all presentations in the trials that hold the given presentations."""
    trial = tables.presentations.trial
    return np.flatnonzero(np.isin(trial, trial[presentations]))
