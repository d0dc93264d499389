"""Knowing a participant by their fixations, as a name can change or pass to someone else."""

from collections import Counter

import numpy as np
import pandas as pd
from msgspec import Struct

from replay.study.tables import Tables

_KEPT = 5  # fixations: most of them outlast small edits, and no two readers share three
_COLUMNS = ["x", "y", "duration"]
_ALIKE = 0.51  # pixels or ms, so that a table saved with fewer decimals is the same


class Fingerprint(Struct, frozen=True, forbid_unknown_fields=True):
    participant: str
    fixations: tuple[tuple[float, float, float], ...]  # x, y and duration of a few

    @staticmethod
    def of(tables: Tables, participant: str) -> "Fingerprint":
        fixations = tables.fixations
        own = fixations.loc[fixations["participant"] == participant, _COLUMNS].dropna()
        spread = np.linspace(0, len(own) - 1, min(len(own), _KEPT)).astype(int)
        made = Fingerprint(participant, tuple(map(tuple, own.to_numpy(float)[spread].tolist())))
        # A recording that was imported twice, under two names, tells nothing.
        return (
            made if made._holders_in(fixations) == [participant] else Fingerprint(participant, ())
        )

    def holders(self, tables: Tables) -> list[str]:
        """The participants who have most of these fixations; its own alone, if that is one."""
        found = self._holders_in(tables.fixations)
        return [self.participant] if self.participant in found else found

    def _holders_in(self, fixations: pd.DataFrame) -> list[str]:
        x, y, duration = (fixations[name].to_numpy(float) for name in _COLUMNS)
        counts: Counter[str] = Counter()
        for one in self.fixations:
            same = np.flatnonzero((x > one[0] - _ALIKE) & (x < one[0] + _ALIKE))
            same = same[np.maximum(abs(y[same] - one[1]), abs(duration[same] - one[2])) < _ALIKE]
            counts.update(fixations["participant"].take(same).unique().tolist())
        return [name for name in counts if counts[name] > len(self.fixations) / 2]
