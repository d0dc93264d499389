"""The gate that every study passes, imported or made by hand: can it be a recording of reading?"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from replay import parallel
from replay.errors import InputError
from replay.formats.studies import plausible_fixations, plausible_words
from replay.formats.studies.stacked_table import StackedTable
from replay.study.corrections import Corrections
from replay.study.tables import Tables


@dataclass(frozen=True)
class Gate:
    tables: Tables
    words: StackedTable
    sessions: StackedTable
    of_the_folder: tuple[str, ...] = ()  # faults found before the tables were read
    _found: dict[bytes, list[str]] = field(default_factory=dict)  # by what was excluded

    def faults(self, corrections: Corrections) -> list[str]:
        """A message for each kind of fault. What the researcher has excluded is not judged."""
        tables, shown = self.tables, self.tables.presentations
        counted = ~shown.table["participant"].isin(corrections.excluded_participants).to_numpy()
        if any(edit.excluded for edit in corrections.screens):
            edits = corrections.applying(tables)
            counted[[number for number, edit in edits.items() if edit.excluded]] = False
        if (key := np.packbits(counted).tobytes()) not in self._found:
            screens = np.bincount(shown.screen, counted, len(tables.screens.names)) > 0
            of_fixations, of_words = parallel.both(
                partial(plausible_fixations.faults, self.sessions, shown, counted),
                partial(plausible_words.faults, self.words, tables.screens, screens),
            )
            self._found[key] = [*self.of_the_folder, *of_fixations, *of_words]
        return self._found[key]

    def check(self, corrections: Corrections) -> None:
        if faults := self.faults(corrections):
            raise InputError(faults[0])
