"""Labvanced's timeseries.csv, whose last heading stands over all the cells of a value."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.formats.tables.table import Table, parse_table
from replay.importing.records import UnreadKind

SIGN = re.compile(rb'[^\n]*variable_name[ ",;\t]+timestamp[ ",;\t]+value"?[,;\t ]*\n')
_OF_GAZE = ["x", "y", "time", "gaze_confidence"]  # the cells of a gaze variable, in order
_OURS = {"Exp_Subject_Id": "participant", "Task_Name": "block", "Trial_Nr": "trial"}


def _cells(value: list[str]) -> list[str]:
    """The cells within one of Labvanced's values, which may be in quotes or in brackets."""
    filled = [cell.strip("[] ") for cell in value if cell.strip()]
    return filled[0].split(",") if len(filled) == 1 else filled


def samples(path: Path, text: str) -> tuple[Table, list[int]]:
    """The table of gaze samples, and the lines of the rows that hold anything else."""
    separator = max(",;\t", key=text[:1000].splitlines()[0].count)
    try:
        header, *rows = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise InputError(f'{path}: a quotation mark (") is never closed. Close it.') from None
    header = [name.strip() for name in header]
    keys = [_OURS.get(name, name) for name in header[: header.index("value") - 1]]
    values = [_cells(row[header.index("value") :]) for row in rows]
    is_gaze = np.array([len(value) == len(_OF_GAZE) for value in values], bool)
    if not is_gaze.any():
        raise UnreadKind(
            path,
            "no variable in it has gaze as x, y, time and confidence. Record gaze with all four.",
        )
    gaze = [[*rows[n][: len(keys)], *values[n]] for n in np.flatnonzero(is_gaze)]
    csv.writer(written := io.StringIO()).writerows([[*keys, *_OF_GAZE], *gaze])
    table, lines = (
        parse_table(path, written.getvalue().encode(), _OF_GAZE),
        np.arange(len(rows)) + 2,
    )
    return replace(table, lines=lines[is_gaze][table.lines - 2]), lines[~is_gaze].tolist()
