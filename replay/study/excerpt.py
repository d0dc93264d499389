"""Where some trials came from, so that alone they get the lines that they have in their study."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Ints
from replay.study.tables import Tables

SURROUNDING = 15  # a reader's presentations, on each side, that drift correction draws on


@dataclass(frozen=True, eq=False)
class Excerpt:
    source: Tables
    presentations: Ints  # of the source, in order

    def trimmed(self) -> "Excerpt":
        """With only the part of the source that these presentations' lines depend on."""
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
        """Another process is sent no more of the source than it needs."""
        trimmed = self.trimmed()
        return Excerpt, (trimmed.source, trimmed.presentations)


def whole_trials(tables: Tables, presentations: Ints) -> Ints:
    """All the presentations of the trials that hold these."""
    trial = tables.presentations.trial
    return np.flatnonzero(np.isin(trial, trial[presentations]))
