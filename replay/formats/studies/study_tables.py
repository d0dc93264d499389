"""The tables in a study's stimuli/ or sessions/, with a word for every file that is not one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from replay.errors import InputError
from replay.formats import decoding, limits, manifest
from replay.formats.studies import left_out_file
from replay.formats.studies.typed_columns import read_fixations, read_words
from replay.formats.tables import many_files
from replay.formats.tables.table import Table, read_tables
from replay.phrases import quoted
from replay.progress import Progress
from replay.study.stacked import StackedTable
from replay.study.tables import FIXATION_COLUMNS, WORD_COLUMNS

_TEXT = ".csv", ".tsv", ".txt"
TABLE_SUFFIXES = (*_TEXT, *(f"{s}.gz" for s in _TEXT), ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff"


@dataclass(frozen=True)
class Home:
    name: str
    columns: tuple[str, ...]
    read: Callable[[Table], pd.DataFrame]


STIMULI = Home("stimuli", WORD_COLUMNS, read_words)
SESSIONS = Home("sessions", FIXATION_COLUMNS, read_fixations)


def is_hidden(path: Path) -> bool:
    """Whether a file was left by the system, or by an office program that has another open."""
    name = path.name.lower()
    return name.startswith((".", "~$")) or name in ("thumbs.db", "desktop.ini", "__macosx")


def is_note(path: Path) -> bool:
    return path.name.lower().startswith(("~", "readme", "licen"))


def data_files(folder: Path) -> list[Path]:
    found = (p for p in folder.iterdir() if p.name.lower().endswith(TABLE_SUFFIXES) and p.is_file())
    return sorted((p for p in found if not is_hidden(p) and not is_note(p)), key=many_files.natural)


class TableFolder:
    def __init__(self, study: Path, home: Home, encoding: str) -> None:
        self.folder, self.home, self.encoding = study / home.name, home, encoding
        self.limit = limits.WORDS if home is STIMULI else limits.FIXATIONS
        self.notes: list[str] = []
        self.faults: list[str] = []

    def read(self, progress: Progress) -> StackedTable:
        paths = data_files(self.folder)
        self._name_others(paths)
        if not paths:
            none = (
                f"{self.folder}: there is no table here. Add a .csv file, or use `replay import`."
            )
            raise InputError(next(iter(self.faults), none))
        frames, places, files, lines = [], list[Path](), [], []
        for run in many_files.runs_of(paths):
            progress(min(len(places) / len(paths), 1), f"Reading {next(iter(run)).name}")
            together = many_files.joined(run, self.home.columns)
            apart = (table for path in run for table in self._sheets(path))
            for table in [together] if together and self._fits(together) else apart:
                frames.append(self.home.read(table))
                files.append(table.places[0] + len(places))
                lines.append(table.places[1])
                places += table.paths
            limits.check_count(self.folder, sum(map(len, lines)), self.limit, "rows")
        return StackedTable(_stack(frames), places, np.concatenate(files), np.concatenate(lines))

    def _tables(self, path: Path) -> list[Table]:
        return read_tables(path, self.home.columns, most_rows=self.limit, encoding=self.encoding)

    def _fits(self, table: Table) -> bool:
        """Whether a table has most of the columns that this folder needs, so is meant for it."""
        names = {name.lower() for name in table.columns}
        return 2 * len(names.intersection(self.home.columns)) > len(self.home.columns)

    def _sheets(self, path: Path) -> list[Table]:
        tables = self._tables(path)
        self.notes += filter(None, [decoding.describe(path, tables[0].encoding)])
        fitting = list(filter(self._fits, tables)) or tables[:1]
        if others := [table.sheet for table in tables if table not in fitting]:
            self.notes.append(
                f"{path.name}: the sheets {quoted(others)} were not read, as they lack the columns "
                f"{', '.join(self.home.columns)}."
            )
        if hidden := quoted(table.sheet for table in fitting if table.hidden):
            self.notes.append(f"{path.name}: the hidden sheets {hidden} were read too.")
        return fitting

    def _name_others(self, read: list[Path]) -> None:
        others = sorted(_files_under(self.folder, {*read, *map(left_out_file.beside, read)}))
        others = [path for path in others if path.suffix.lower() not in PICTURE_SUFFIXES]
        names = [path.relative_to(self.folder).as_posix() for path in others]
        if names:
            self.notes.append(f"Not read, in {self.home.name}/: {quoted(names)}.")
        # A subfolder may hold another group of participants, or those who were set aside.
        if self.home is SESSIONS and (stray := next(filter(self._holds_table, others), None)):
            self.faults.append(
                f"{stray}: this holds fixations, but only tables that lie directly in sessions/ "
                "and end in .csv, .tsv, .txt or .xlsx are read. Move or rename it so that it is "
                "read, or move it out of sessions/."
            )

    def _holds_table(self, path: Path) -> bool:
        if not path.name.lower().endswith((*TABLE_SUFFIXES, ".dat", ".tab")):
            return False
        if (path.parent / manifest.NAME).exists():  # results that were once saved there
            return False
        try:
            return any(map(self._fits, self._tables(path)))
        except InputError:
            return False


def _files_under(folder: Path, but: set[Path]) -> Iterator[Path]:
    for path in set(folder.rglob("*")) - but:
        if path.is_file() and not any(map(is_hidden, map(Path, path.relative_to(folder).parts))):
            yield path


def _stack(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """The tables end to end. A column that is text in one and numbers in another becomes text."""
    joined = pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)
    for name in joined.columns[joined.dtypes.map(lambda kind: kind == np.dtype(object))]:
        cells = joined[name].map(lambda v: f"{v:.15g}" if isinstance(v, float) else v, "ignore")
        joined[name] = cells.astype("str")
    # Taking a trial's rows is slow from text that is held in many pieces.
    for name in joined.columns[joined.dtypes == "str"]:
        joined[name] = pd.Series(pa.table({name: joined[name]})[0].combine_chunks(), dtype="str")
    return joined
