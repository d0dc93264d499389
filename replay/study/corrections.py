"""What a researcher changed or noted by hand. The source files are never touched."""

import hashlib
from functools import cache
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from msgspec import Meta, Struct, structs

from replay.arrays import Ints
from replay.study.recordings import Fingerprint
from replay.study.spellings import Spellings
from replay.study.tables import BOX, PresentationKey, Tables

Pixels = Annotated[float, Meta(ge=-1e6, le=1e6)]
Number = Annotated[int, Meta(ge=1)]
# Every edit asks again for those of all the screens that were corrected or checked.
_CHECKSUMS: WeakKeyDictionary[Tables, dict[int, str]] = WeakKeyDictionary()


class FixationEdit(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    fixation: Number  # within the screen
    position: tuple[Pixels, Pixels] | None = None
    line: tuple[str, Number] | None = None  # a paragraph, and a line of it
    excluded: bool = False


class ScreenEdit(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    participant: str
    trial: str
    screen: str
    showing: Number
    checksum: str  # of the data that were corrected
    shift: tuple[Pixels, Pixels] = (0.0, 0.0)
    excluded: bool = False
    fixations: tuple[FixationEdit, ...] = ()
    reason: str = ""  # for excluding it; unlike a note, this goes into the results
    checked: str = ""  # the lines that it had when it was accepted: see `reading/checked_lines.py`

    @property
    def key(self) -> PresentationKey:
        return PresentationKey(self.participant, self.trial, self.screen, self.showing)

    @property
    def only_checked(self) -> bool:
        """Whether the screen was accepted as it was, with nothing corrected or excluded."""
        return self == ScreenEdit(*self.key, self.checksum, checked=self.checked)

    def with_fixations(self, numbers: list[int], **changes: Any) -> "ScreenEdit":
        edits = {edit.fixation: edit for edit in self.fixations}
        for number in numbers:
            edits[number] = structs.replace(edits.get(number, FixationEdit(number)), **changes)
        kept = tuple(edits[n] for n in sorted(edits) if edits[n] != FixationEdit(n))
        return structs.replace(self, fixations=kept)


class TrialNote(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    participant: str
    trial: str
    starred: bool = False
    note: str = ""


class Corrections(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    screens: tuple[ScreenEdit, ...] = ()
    notes: tuple[TrialNote, ...] = ()
    excluded_participants: tuple[str, ...] = ()
    reasons: tuple[tuple[str, str], ...] = ()  # an excluded participant, and why
    recordings: tuple[Fingerprint, ...] = ()  # of the excluded participants

    @property
    def without_notes(self) -> "Corrections":
        """Those that results depend on, and may show."""
        return structs.replace(self, notes=(), recordings=())

    def matched(self, tables: Tables) -> "Corrections":
        """With each name as the tables now spell it: a spreadsheet saves 007 as 7.

        An excluded participant whose recording is known is found under any name.
        """
        if self == Corrections():
            return self
        shown = tables.presentations.table
        spelling, screen = Spellings(shown["participant"]), Spellings(tables.screens.names)
        holders = {one.participant: one.holders(tables) for one in self.recordings}
        rows = shown.groupby("participant").indices

        def participant(name: str) -> str:
            found = holders.get(name, [])
            return found[0] if len(found) == 1 else spelling(name)

        @cache
        def trial(of: str) -> Spellings:
            return Spellings(shown["trial"].take(np.asarray(rows.get(participant(of), []), int)))

        @cache
        def paragraph(on: str) -> Spellings:
            number = tables.screens.names.get_indexer(pd.Index([screen(on)]))[0]
            return Spellings(tables.words["paragraph"].take(word_rows(tables, number)))

        def names(one: ScreenEdit | TrialNote) -> dict[str, str]:
            who = one.participant
            return {"participant": participant(who), "trial": trial(who)(one.trial)}

        def respelt(edit: ScreenEdit) -> ScreenEdit:
            fixations = tuple(
                structs.replace(one, line=(paragraph(edit.screen)(one.line[0]), one.line[1]))
                if one.line
                else one
                for one in edit.fixations
            )
            return structs.replace(
                edit, **names(edit), screen=screen(edit.screen), fixations=fixations
            )

        return structs.replace(
            self.with_exclusions_renamed({n: participant(n) for n in self.excluded_participants}),
            screens=tuple(map(respelt, self.screens)),
            notes=tuple(structs.replace(note, **names(note)) for note in self.notes),
        )

    def with_exclusions_renamed(self, names: dict[str, str]) -> "Corrections":
        """Only these participants stay excluded, each under their new name."""
        names = {name: names[name] for name in self.excluded_participants if name in names}
        return structs.replace(
            self,
            excluded_participants=tuple(dict.fromkeys(names.values())),
            reasons=tuple((names[name], why) for name, why in self.reasons if name in names),
            recordings=tuple(
                structs.replace(one, participant=names[one.participant])
                for one in self.recordings
                if one.participant in names
            ),
        )

    def with_recordings(self, tables: Tables) -> "Corrections":
        """For storing: with the means to know each excluded participant again."""
        known = {one.participant for one in self.recordings}
        if known.issuperset(self.excluded_participants):
            return self
        new = (Fingerprint.of(tables, n) for n in self.excluded_in(tables) if n not in known)
        recordings = sorted([*self.recordings, *new], key=lambda one: one.participant)
        return structs.replace(self, recordings=tuple(recordings))

    def excluded_in(self, tables: Tables) -> tuple[str, ...]:
        """The excluded participants who are in the tables."""
        present = set(tables.presentations.table["participant"].unique())
        return tuple(name for name in self.excluded_participants if name in present)

    def applying(self, tables: Tables) -> dict[int, ScreenEdit]:
        """The edits by presentation, without those whose data have changed since."""
        found = ((tables.presentations.by_key.get(edit.key), edit) for edit in self.screens)
        return {n: e for n, e in found if n is not None and e.checksum == checksum(tables, n)}

    def edit_of(self, tables: Tables, presentation: int) -> ScreenEdit:
        blank = ScreenEdit(*tables.presentations.keys[presentation], checksum(tables, presentation))
        return next((edit for edit in self.screens if _same_data(edit, blank)), blank)

    def with_edit(self, edit: ScreenEdit) -> "Corrections":
        edit = edit if edit.excluded else structs.replace(edit, reason="")
        others = tuple(other for other in self.screens if not _same_data(other, edit))
        blank = edit == ScreenEdit(*edit.key, edit.checksum)
        return structs.replace(self, screens=others if blank else (*others, edit))

    def note_of(self, participant: str, trial: str) -> TrialNote:
        found = (n for n in self.notes if (n.participant, n.trial) == (participant, trial))
        return next(found, TrialNote(participant, trial))

    def with_note(self, note: TrialNote) -> "Corrections":
        old = self.note_of(note.participant, note.trial)
        others = tuple(other for other in self.notes if other != old)
        return structs.replace(self, notes=(*others, note) if note.starred or note.note else others)

    def reason_for(self, participant: str) -> str:
        return dict(self.reasons).get(participant, "")

    def with_participant(self, participant: str, excluded: bool, reason: str = "") -> "Corrections":
        """Excluding again keeps the reason, unless another is given."""
        if not excluded:
            others = set(self.excluded_participants) - {participant}
            return self.with_exclusions_renamed({name: name for name in others})
        names = tuple(sorted({*self.excluded_participants, participant}))
        changed = structs.replace(self, excluded_participants=names)
        return changed.with_reason(participant, reason) if reason else changed

    def with_reason(self, participant: str, reason: str) -> "Corrections":
        reasons = dict(self.reasons) | {participant: reason}
        return structs.replace(self, reasons=tuple(sorted(r for r in reasons.items() if r[1])))


def _same_data(one: ScreenEdit, other: ScreenEdit) -> bool:
    return (one.key, one.checksum) == (other.key, other.checksum)


def word_rows(tables: Tables, screen: int) -> Ints:
    """A screen's rows of the word table. Screen -1, which is not there, has none."""
    start, end = tables.screens.offsets[screen : screen + 2] if screen >= 0 else (0, 0)
    return tables.screens.rows[start:end]


def checksum(tables: Tables, presentation: int) -> str:
    """Identifies a presentation's fixations and word boxes by value, however they are spelt."""
    known = _CHECKSUMS.setdefault(tables, {})
    if presentation not in known:
        known[presentation] = _checksum(tables, presentation)
    return known[presentation]


def _checksum(tables: Tables, presentation: int) -> str:
    words = word_rows(tables, tables.presentations.screen[presentation])
    span = tables.presentations.span(presentation)
    columns = [tables.column(name, span) for name in ("x", "y", "duration")]
    columns += [tables.words[name].to_numpy(float)[words] for name in BOX]
    values = np.nan_to_num(np.concatenate(columns), nan=-1e9)
    return hashlib.sha256(np.round(values * 1000).astype("<i8").tobytes()).hexdigest()[:16]
