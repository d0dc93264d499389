"""Corrections follow the recordings that they were made for into a new import of a study.

Names prove nothing: a pilot has a participant 2 as well, and an option can rename paragraphs.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec import structs

from replay import ragged
from replay.reading.layout import find_lines
from replay.study.corrections import (
    Corrections,
    FixationEdit,
    ScreenEdit,
    TrialNote,
    checksum,
    word_rows,
)
from replay.study.recordings import Fingerprint
from replay.study.tables import BOX, Tables

# Durations in a row that identify a recording, and how many of them must differ. Shorter or more
# even runs come up by chance, as a 60 Hz tracker gives only some twenty durations.
_RUN, _DIFFERENT = 8, 4
_SHARED = 0.5  # of their fixations, for two recordings to be one participant's


class Carried(NamedTuple):
    corrections: Corrections
    left_behind: list[str]  # participants who had something that does not apply to the new tables
    by_name: tuple[str, ...]  # excluded in the new tables, though the old ones had no such name


def carry_over(corrections: Corrections, old: Tables, new: Tables) -> Carried:
    """Move corrections from a study's old tables to the same recordings in its new ones.

    Whatever names a participant whom the old tables lack stays as it is.
    """
    excluded = corrections.excluded_participants
    entries: list[ScreenEdit | TrialNote] = [*corrections.screens, *corrections.notes]
    named = {*excluded, *(one.participant for one in entries)}
    known = named.intersection(old.fixations["participant"].unique())
    now = _same_participants(old, new, known)
    left_behind = known - set(now)
    same = _same_presentations(old, new, now)
    trials = _same_trials(old, new, now, same)
    notes = [note for note in corrections.notes if note.participant not in known]
    for note in (note for note in corrections.notes if note.participant in now):
        if trial := trials.get((note.participant, note.trial)):
            notes.append(structs.replace(note, participant=now[note.participant], trial=trial))
        else:
            left_behind.add(note.participant)
    screens = [edit for edit in corrections.screens if edit.participant not in known]
    for edit in (edit for edit in corrections.screens if edit.participant in now):
        before = old.presentations.by_key.get(edit.key, -1)
        if before in same and edit.checksum == checksum(old, before):
            screens += _carry_edit(edit, old, before, new, same[before])
        else:  # its checksum keeps it from other fixations, and the checks name it
            screens.append(structs.replace(edit, participant=now[edit.participant]))
    by_name = corrections.with_exclusions_renamed({n: n for n in excluded if n not in known})
    carried = corrections.with_exclusions_renamed({n: n for n in named - known} | now)
    carried = structs.replace(
        carried, screens=_merged(screens), notes=tuple(notes), recordings=by_name.recordings
    )
    return Carried(
        carried.with_recordings(new), sorted(left_behind), by_name.matched(new).excluded_in(new)
    )


def _same_participants(old: Tables, new: Tables, names: Collection[str]) -> dict[str, str]:
    """The name in the new tables of each of these participants whose recording is there.

    Fixations identify it if some were left out, and runs of durations if positions were converted.
    """
    found: dict[str, str] = {}
    mine = old.fixations[old.fixations["participant"].isin(names)]
    for marks in (_fixation_marks, _duration_marks):
        if len(found) == len(names):
            break
        before, after = marks(mine).drop_duplicates(), marks(new.fixations).drop_duplicates()
        sizes = [side["participant"].value_counts() for side in (before, after)]
        shared = before.merge(after, on="mark")[["participant_x", "participant_y"]].value_counts()
        candidates: dict[str, list[str]] = {}
        for (was, now), count in zip(shared.index.tolist(), shared.tolist(), strict=True):
            # Under the same name, a recording may have gained or lost sessions.
            size = (min if was == now else max)(sizes[0][was], sizes[1][now])
            # A recording that the old tables had twice must not pass to its double.
            if count > _SHARED * size and (was == now or Fingerprint.of(old, was).fixations):
                candidates.setdefault(was, []).append(now)
        found = {was: was if was in some else some[0] for was, some in candidates.items()} | found
    return found


def _fixation_marks(fixations: pd.DataFrame) -> pd.DataFrame:
    whole = fixations.dropna(subset=["x", "y"])
    values = whole[["x", "y", "duration"]].astype(float).round()
    return whole[["participant"]].assign(mark=pd.util.hash_pandas_object(values, index=False))


def _duration_marks(fixations: pd.DataFrame) -> pd.DataFrame:
    durations = fixations["duration"].astype("float32").round().groupby(fixations["participant"])
    runs = pd.DataFrame({n: durations.shift(n) for n in range(_RUN)}).dropna()
    runs = runs[np.count_nonzero(np.diff(np.sort(runs.to_numpy())), axis=1) + 1 >= _DIFFERENT]
    marks = pd.util.hash_pandas_object(runs, index=False)
    return pd.DataFrame({"participant": fixations["participant"].loc[runs.index], "mark": marks})


def _same_presentations(old: Tables, new: Tables, now: dict[str, str]) -> dict[int, int]:
    """For each old presentation of the participants in `now`, the new one with its fixations."""

    def fixations(tables: Tables, names: Collection[str]) -> dict[int, tuple[str, bytes]]:
        values = np.column_stack([tables.column(name) for name in ("x", "y", "duration")])
        exact = np.round(np.nan_to_num(values, nan=-1e9) * 1000).astype(np.int64)
        return {
            number: (key.participant, exact[tables.presentations.span(number)].tobytes())
            for number, key in enumerate(tables.presentations.keys)
            if key.participant in names
        }

    after = fixations(new, set(now.values()))
    by_fixations = {found: number for number, found in after.items()}
    same = {}
    for before, (was, values) in fixations(old, now).items():
        key, wanted = (
            old.presentations.keys[before]._replace(participant=now[was]),
            (now[was], values),
        )
        if after.get(namesake := new.presentations.by_key.get(key, -1)) == wanted:
            same[before] = namesake
        elif wanted in by_fixations:
            same[before] = by_fixations[wanted]
    return same


def _same_trials(
    old: Tables, new: Tables, now: dict[str, str], same: dict[int, int]
) -> dict[tuple[str, str], str]:
    """Each old trial's new name: by its fixations, or else by its name and a screen."""
    shown = {key[:3] for key in new.presentations.keys}
    keys = old.presentations.keys
    by_name = {k[:2]: k.trial for k in keys if (now.get(k.participant), *k[1:3]) in shown}
    return by_name | {keys[n][:2]: new.presentations.keys[m].trial for n, m in same.items()}


def _carry_edit(
    edit: ScreenEdit, old: Tables, before: int, new: Tables, after: int
) -> Iterator[ScreenEdit]:
    """Yield a screen's edit as it applies to the same fixations in the new tables.

    If the words have moved, only its exclusions still hold.
    """
    key = new.presentations.keys[after]
    edit = structs.replace(edit, **key._asdict())
    old_words, new_words = _words(old, before), _words(new, after)
    both = old_words.merge(new_words, on=list(BOX), suffixes=("", "_now"))
    x = old.column("x", old.presentations.span(before)) + edit.shift[0]

    def moved(one: FixationEdit) -> FixationEdit:
        """The edit, moved to the line that now has the word that was nearest on its own."""
        if not one.line or one.fixation > len(x):
            return one
        line = both[(both["paragraph"] == one.line[0]) & (both["line"] == one.line[1])]
        if line.empty:
            return one
        at = one.position[0] if one.position else x[one.fixation - 1]
        word = line.iloc[int(np.argmin(np.maximum(line["left"] - at, at - line["right"])))]
        return structs.replace(one, line=(word["paragraph_now"], int(word["line_now"])))

    if len(both) == min(len(old_words), len(new_words)):
        fixations = tuple(map(moved, edit.fixations))
        yield structs.replace(edit, checksum=checksum(new, after), fixations=fixations)
        return
    numbers = [one.fixation for one in edit.fixations if one.excluded]
    exclusions = ScreenEdit(*key, checksum(new, after), excluded=edit.excluded, reason=edit.reason)
    yield exclusions.with_fixations(numbers, excluded=True)
    yield structs.replace(edit, excluded=False, reason="").with_fixations(numbers, excluded=False)


def _words(tables: Tables, presentation: int) -> pd.DataFrame:
    """Each word's box, its paragraph, and its line in that paragraph."""
    rows = word_rows(tables, tables.presentations.screen[presentation])
    words = tables.words.take(rows)[["paragraph", *BOX]].astype(dict.fromkeys(BOX, float))
    if words.empty:
        return words.assign(line=0)
    block = ragged.group_ids(words["paragraph"])
    line, line_block, _ = find_lines(words[list(BOX)].to_numpy().T, block, block.max() + 1)
    return words.round(3).assign(line=ragged.occurrence(line_block)[line])


def _merged(edits: list[ScreenEdit]) -> tuple[ScreenEdit, ...]:
    """The edits, with one for each presentation and state of its data, and no empty ones."""
    found: dict[tuple[object, str], ScreenEdit] = {}
    for edit in edits:
        if other := found.get((edit.key, edit.checksum)):
            # The words are back where they were, so the two parts of an edit are one again.
            out = [one.fixation for one in other.fixations if one.excluded]
            by_number = {one.fixation: one for one in (*other.fixations, *edit.fixations)}
            edit = structs.replace(
                edit,
                shift=edit.shift if any(edit.shift) else other.shift,
                excluded=edit.excluded or other.excluded,
                reason=edit.reason or other.reason,
                checked=edit.checked or other.checked,
                fixations=tuple(by_number.values()),
            ).with_fixations(out, excluded=True)
        found[edit.key, edit.checksum] = edit
    return tuple(edit for edit in found.values() if edit != ScreenEdit(*edit.key, edit.checksum))
