"""A study from two DataFrames, which go through the same checks as a study's files."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from replay.arrays import Floats
from replay.errors import InputError
from replay.formats import limits
from replay.formats.studies import study_folder
from replay.formats.studies.study_tables import SESSIONS, STIMULI, Home
from replay.formats.tables.table import Table
from replay.study.stacked import StackedTable
from replay.study.study import Study


@dataclass(frozen=True, eq=False)
class _FrameTable(Table):
    """A DataFrame as a table. Its numbers stay numbers, so no decimal mark is ever in doubt."""

    numeric: dict[str, Floats] = field(default_factory=dict)

    def error(self, row: int, column: str, problem: str) -> InputError:
        return InputError(f"{_place(self.path, self.lines[row])}, column “{column}”: {problem}")

    def numbers(self, column: str) -> Floats:
        if column not in self.numeric:
            return super().numbers(column)
        problem = "{} is not a number. Correct it, or make it missing if unknown."
        self.refuse(np.isinf(self.numeric[column]), column, problem)
        return self.numeric[column]

    def variable(self, column: str) -> Any:
        return self.numbers(column) if column in self.numeric else super().variable(column)


class _FrameRows(StackedTable):
    def place(self, row: int) -> str:
        return _place(self.paths[0], self.line[row])


def _place(name: Path, row: int) -> str:
    """`row` counts from 1, as a file's lines do."""
    return f"{name}.iloc[{row - 1}]" if row else str(name)


def study_of(words: Any, fixations: Any) -> Study:
    """Makes a study from two DataFrames, with the columns of stimuli/ and of sessions/.

    Parameters
    ----------
    words : pandas.DataFrame or polars.DataFrame
        A row for each word on a screen: screen, paragraph, word, left, top, right, bottom, and
        for Gap, goal.
    fixations : pandas.DataFrame or polars.DataFrame
        A row for each fixation, in order: participant, trial, screen, x, y and duration.

    Any other column of either is a variable. Time spans are taken as ms. Both are copied.

    Raises
    ------
    InputError
        For whatever a study's files would be refused for. The message names the row.
    """
    study, gate = study_folder.of_tables(
        partial(_rows, words, "words", STIMULI, limits.WORDS),
        partial(_rows, fixations, "fixations", SESSIONS, limits.FIXATIONS),
    )
    gate.check(study.corrections)
    return study


def _rows(given: Any, name: str, home: Home, most_rows: int) -> StackedTable:
    frame = given.to_pandas() if hasattr(given, "to_pandas") else given
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"{name}: this is a {type(given).__name__}, and not a DataFrame. "
            "For a study's folder, use `replay.load`."
        )
    limits.check_count(name, len(frame), most_rows, "rows")
    table = _table(frame, Path(name))
    return _FrameRows(home.read(table), [table.path], np.zeros(len(table), int), table.lines)


def _table(frame: pd.DataFrame, name: Path) -> Table:
    # After `set_index` or `groupby`, columns are to be found in the index.
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    frame = frame.reset_index(levels) if levels else frame
    names = [unicodedata.normalize("NFC", str(column).strip()) for column in frame.columns]
    if doubled := [column for column, count in Counter(names).items() if count > 1]:
        raise InputError(f"{name}: two columns are called “{doubled[0]}”. Rename one.")
    texts, numeric = {}, {}
    for column, (_, values) in zip(names, frame.items(), strict=True):
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = pd.Series(np.asarray(values))
        elif values.dtype.kind == "m":
            values = pd.Series(pd.TimedeltaIndex(values) / pd.Timedelta(milliseconds=1))
        is_number = pd.api.types.is_any_real_numeric_dtype(values)
        texts[column] = _text(values if is_number else values.astype("str"))
        # A long code would lose its last digits as a float.
        if is_number and not (values.dtype.kind in "iu" and (values.abs() > 2**53).any()):
            numeric[column] = values.to_numpy(float, copy=True, na_value=np.nan)
    return _FrameTable(name, texts, np.arange(len(frame)) + 1, frozenset(), numeric=numeric)


def _text(values: "pd.Series[Any]") -> Any:
    """A column as `Table` holds it: trimmed text, in which an empty cell is null."""
    cells = pa.table({"cells": values})[0].combine_chunks().cast(pa.large_string())
    cells = pc.utf8_trim_whitespace(pc.utf8_normalize(cells, "NFC"))
    return pc.if_else(pc.equal(cells, ""), None, cells)
