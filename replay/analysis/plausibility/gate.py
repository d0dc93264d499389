"""The gate that every study passes, imported or made by hand: can it be a recording of reading?"""

from dataclasses import dataclass, field

import numpy as np

from replay.analysis.exclusions import Exclusions
from replay.analysis.plausibility import plausible_fixations
from replay.analysis.plausibility.plausible_words import OddScreen
from replay.analysis.quality import Quality
from replay.arrays import Bools
from replay.errors import InputError
from replay.reading.trace import trace
from replay.semantics.space import NO_SPACE
from replay.study.corrections import Corrections
from replay.study.settings import Settings
from replay.study.stacked import StackedTable
from replay.study.study import Study
from replay.study.tables import Tables

_LITTLE_ELSE = 0.75  # of the fixations on boxes; questions and instructions get far fewer


@dataclass(frozen=True)
class Gate:
    tables: Tables
    odd_screens: dict[str, OddScreen]
    sessions: StackedTable
    of_the_folder: tuple[str, ...] = ()  # faults found before the tables were read
    _found: dict[bytes, list[str]] = field(default_factory=dict)  # by what was excluded

    def faults(self, corrections: Corrections, settings: Settings | None = None) -> list[str]:
        """A message for each kind of fault. What is excluded, by hand or by the rules of the
        `settings`, is not judged."""
        kept = self._kept_by_hand(corrections)
        faults = self._faults_of(kept)
        if faults and settings and (settings.exclude_participants or settings.exclude_screens):
            quality = Quality(trace(Study(self.tables, settings, corrections), NO_SPACE))
            by_rule = Exclusions.of(quality, settings).left_out
            faults = self._faults_of(kept & ~by_rule[self.tables.presentations.of_fixation])
        return [*self.of_the_folder, *faults]

    def check(self, corrections: Corrections, settings: Settings | None = None) -> None:
        if faults := self.faults(corrections, settings):
            raise InputError(faults[0])

    def _kept_by_hand(self, corrections: Corrections) -> Bools:
        """Whether each fixation, in the models' order, is one that nobody has excluded by hand."""
        shown = self.tables.presentations
        excluded = shown.table["participant"].isin(corrections.excluded_participants).to_numpy()
        kept: Bools = ~excluded[shown.of_fixation]
        for number, edit in corrections.applying(self.tables).items():
            own = kept[shown.span(number)]
            gone = [one.fixation for one in edit.fixations if one.excluded]
            own &= ~(np.isin(np.arange(len(own)) + 1, gone) | edit.excluded)
        return kept

    def _faults_of(self, kept: Bools) -> list[str]:
        if (key := np.packbits(kept).tobytes()) not in self._found:
            of_fixations = plausible_fixations.faults(self.sessions, self.tables, kept)
            self._found[key] = [*of_fixations, *self._no_running_text(kept)]
        return self._found[key]

    def _no_running_text(self, kept: Bools) -> list[str]:
        screens, shown = self.tables.screens, self.tables.presentations
        read = np.bincount(shown.screen[shown.of_fixation], kept, len(screens.names))
        read *= np.diff(screens.offsets) > 0
        odd = read * screens.names.isin(list(self.odd_screens))
        if odd.sum() <= _LITTLE_ELSE * read.sum():
            return []
        return [self.odd_screens[screens.names[np.flatnonzero(odd)[0]]].fault]


def kinds(odd_screens: dict[str, OddScreen]) -> dict[str, str]:
    """What `Tables` keeps of the screens that are not running text."""
    return {name: screen.kind for name, screen in odd_screens.items()}
