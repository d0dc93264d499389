"""What a study's own columns settle: which rows are fixations, which eye, and in what order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.plausibility import plausible_words
from replay.arrays import Bools, Floats, Ints
from replay.formats.tables import row_kinds, row_order
from replay.phrases import counted, quoted
from replay.study.stacked import StackedTable
from replay.study.tables import BOX, FIXATION_COLUMNS, SCREEN_KEY, LeftOut

_FIXATION_INDEX = re.compile(r"(?i)(current_)?fix(ation)?[ _.]?(index|idx|id|n|nr|num|number)")
_WORD_INDEX = re.compile(r"(?i)(ia|aoi|word)[ _.]?(index|idx|id|n|nr|num|number)")


@dataclass
class Sessions:
    """The rows of a study's sessions that are its fixations, and what became of the others."""

    listed: StackedTable  # as the files have it
    rows: Ints  # of `listed`: those that are read, in order
    notes: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    @staticmethod
    def of(listed: StackedTable) -> "Sessions":
        settled = Sessions(listed, np.arange(len(listed.frame)))
        settled._only_fixations()
        settled._one_eye()
        settled._by_fixation_index()
        return settled

    @property
    def changed(self) -> bool:
        return bool(self.notes)

    @cached_property
    def table(self) -> StackedTable:
        return self.listed.take(self.rows) if self.changed else self.listed

    @cached_property
    def _screen(self) -> Ints:
        """For each listed row, a number for its screen of a trial."""
        return ragged.group_ids(*(self.listed.frame[name] for name in SCREEN_KEY))

    @cached_property
    def _eye_column(self) -> str:
        names = self.listed.frame.columns
        return next((name for name in names if name.lower() in row_kinds.EYE_COLUMNS), "")

    def rows_of_each_eye(self) -> Iterator[Ints]:
        """The rows that would be read if one eye were taken throughout."""
        cells = self.listed.frame.get(self._eye_column, pd.Series())
        for eye in cells.dropna().unique():
            other = Sessions(self.listed, np.flatnonzero((cells == eye) | cells.isna()))
            other._only_fixations()
            other._by_fixation_index()
            yield other.rows

    def _numbers(self, name: str) -> Floats:
        if name not in self.listed.frame:
            return np.full(len(self.rows), np.nan)
        return pd.to_numeric(self.listed.frame[name], errors="coerce").to_numpy(float)[self.rows]

    def _keep(self, kept: Bools, reason: str, note: str) -> None:
        """Leave out the rows that are not `kept`, count them under `reason`, and add the note.

        `{}` in the note stands for the number of rows that go.
        """
        if not kept.all():
            gone = self.listed.frame[["participant", "trial"]].take(self.rows[~kept])
            trials = gone.groupby(["participant", "trial"], sort=False).size().reset_index()
            counts = trials.to_numpy().tolist()
            self.left_out += [LeftOut(who, trial, rows, reason) for who, trial, rows in counts]
            self.notes.append(note.replace("{}", counted(len(gone), "row")))
            self.rows = self.rows[kept]

    def _only_fixations(self) -> None:
        frame = self.listed.frame
        others = {name: frame[name] for name in frame.columns if name not in FIXATION_COLUMNS}
        if found := row_kinds.by_event_type(others, lambda: self._screen):
            note = f"Left out {{}} that “{found[0]}” calls no fixation."
            self._keep(found[1][self.rows], row_kinds.OTHER_EVENTS, note)

    def _one_eye(self) -> None:
        if not (column := self._eye_column):
            return
        frame, start = self.listed.frame, self._numbers("start")
        eye = row_kinds.one_eye(
            frame[column].take(self.rows),
            ragged.group_ids(frame["participant"])[self.rows],
            self._screen[self.rows],
            start,
            start + np.nan_to_num(self._numbers("duration")),
        )
        note = f"Took the {eye.sentence}, by the column “{column}”, and left out {{}}."
        self._keep(eye.kept, row_kinds.OTHER_EYE, note)

    def _by_fixation_index(self) -> None:
        column = next(filter(_FIXATION_INDEX.fullmatch, self.listed.frame.columns), "")
        if not column:
            return
        values = map(self._numbers, (column, "x", "y", "duration", "start"))
        again = row_kinds.repeats(self._screen[self.rows], *values, self.listed.file[self.rows])
        note = f"Left out {{}} that repeat a fixation, by “{column}”."
        self._keep(~again, row_kinds.REPEATS, note)
        screen, index = self._screen[self.rows], self._numbers(column)
        # An index that starts again, on a screen shown twice, does not tell the showings apart.
        order = row_order.by_clock(
            screen, np.where(row_kinds.repeats(screen, index), np.nan, index)
        )
        if (np.diff(order) < 0).any():
            self.rows = self.rows[order]
            self.notes.append(f"Fixations were taken in the order of “{column}”.")


def words(table: StackedTable) -> tuple[StackedTable, list[str]]:
    """The stimuli as they should be read, and a sentence on their order if it is odd."""
    frame = table.frame
    if not (placed := frame["word"].notna()).any() or not len(_misplaced(table.distinct.frame)):
        return table, []
    if column := _index_column(frame[placed], _WORD_INDEX):
        index = pd.to_numeric(frame[column], errors="coerce").fillna(0).to_numpy(float)
        indexed = table.take(ragged.order_in_groups(_blocks(frame), index))
        if not len(_misplaced(indexed.distinct.frame)):
            return indexed, [f"Words were taken in the order of “{column}”."]
    screens = quoted(frame["screen"].take(_misplaced(frame)).unique().tolist())
    return table, [f"Some words of screens {screens} are not listed in reading order."]


def _blocks(frame: pd.DataFrame) -> Ints:
    return ragged.group_ids(frame["screen"], frame["paragraph"].fillna(""))


def _misplaced(frame: pd.DataFrame) -> Ints:
    """The rows of the words that stand before the one listed above them."""
    block = _blocks(frame)
    token, spellings = pd.factorize(frame["word"].fillna(""))
    script = np.array([plausible_words.direction(word) for word in spellings])[token]
    box, rows = np.nan_to_num(frame[list(BOX)].to_numpy(float).T), np.argsort(block, kind="stable")
    return rows[plausible_words.backward_steps(box[:, rows], block[rows], script[rows])]


def _index_column(frame: pd.DataFrame, pattern: re.Pattern[str]) -> str:
    named = (str(name) for name in frame if pattern.fullmatch(str(name)))
    return next((n for n in named if pd.to_numeric(frame[n], errors="coerce").notna().all()), "")
