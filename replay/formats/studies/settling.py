"""What a study's own columns settle: which rows are fixations, which eye, and in what order.

Each function gives the table as it should be read, and a sentence for each thing that it did.
"""

import re

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Ints
from replay.formats.studies import plausible_words
from replay.formats.studies.stacked_table import StackedTable
from replay.formats.tables import row_kinds
from replay.phrases import counted, quoted
from replay.study.tables import BOX, FIXATION_COLUMNS, SCREEN_KEY

_FIXATION_INDEX = re.compile(r"(?i)(current_)?fix(ation)?[ _.]?(index|idx|id|n|nr|num|number)")
_WORD_INDEX = re.compile(r"(?i)(ia|aoi|word)[ _.]?(index|idx|id|n|nr|num|number)")


def sessions(table: StackedTable) -> tuple[StackedTable, list[str]]:
    notes = []
    for settle in (_only_fixations, _one_eye, _by_fixation_index):
        table, note = settle(table)
        notes += [note] if note else []
    return table, notes


def _only_fixations(table: StackedTable) -> tuple[StackedTable, str]:
    others = {n: table.frame[n] for n in table.frame.columns if n not in FIXATION_COLUMNS}
    if not (found := row_kinds.fixation_rows(others)):
        return table, ""
    column, kept = found
    # A table without that column lists only fixations.
    kept |= (np.bincount(table.file, others[column].notna()) == 0)[table.file]
    if kept.all():
        return table, ""
    rows = counted(int((~kept).sum()), "row")
    return table.take(np.flatnonzero(kept)), f"Left out {rows} that “{column}” calls no fixation."


def _one_eye(table: StackedTable) -> tuple[StackedTable, str]:
    frame = table.frame
    if not (column := next((n for n in frame if str(n).lower() in row_kinds.EYE_COLUMNS), None)):
        return table, ""
    eye = row_kinds.one_eye(frame[column], [frame[name] for name in SCREEN_KEY])
    kept = eye.kept | frame[column].isna().to_numpy()
    if kept.all():
        return table, ""
    rows = counted(int((~kept).sum()), "row")
    note = f"Took the {eye.sentence}, by the column “{column}”, and left out {rows}."
    return table.take(np.flatnonzero(kept)), note


def _by_fixation_index(table: StackedTable) -> tuple[StackedTable, str]:
    frame = table.frame
    if not (column := _index_column(frame, _FIXATION_INDEX)):
        return table, ""
    values = [column, *FIXATION_COLUMNS, *(["start"] if "start" in frame else [])]
    rows = np.flatnonzero(~frame[values].assign(file=table.file).duplicated())
    screen = ragged.group_ids(*(frame[name] for name in SCREEN_KEY))[rows]
    index = frame[column].to_numpy(float)[rows]
    # An index that starts again, on a screen shown twice, does not say which showing a row is of.
    twice = pd.DataFrame({"screen": screen, "index": index}).duplicated().to_numpy()
    sortable = (np.bincount(screen, twice) == 0)[screen]
    places = np.argsort(screen, kind="stable")
    rows[places] = rows[ragged.order_in_groups(screen, np.where(sortable, index, rows))]
    if np.array_equal(rows, np.arange(len(frame))):
        return table, ""
    return table.take(rows), f"Fixations were taken once each, in the order of “{column}”."


def words(table: StackedTable) -> tuple[StackedTable, list[str]]:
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
