"""A study on disk: a folder with stimuli/ and sessions/, each holding tables."""

import contextlib
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from replay.errors import InputError
from replay.formats import limits, study_file
from replay.formats.consistency import Joined, check_screens, check_sessions
from replay.formats.output import file_names, staged, write_csv
from replay.formats.table import Table, read_table
from replay.progress import Progress, part, silent
from replay.study.ragged import Floats, Ints
from replay.study.study import Study
from replay.study.tables import (
    BOX,
    FIXATION_COLUMNS,
    FIXATION_OPTIONS,
    SCREEN_KEY,
    WORD_COLUMNS,
    WORD_OPTIONS,
    Tables,
)

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx")
_PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries the example inside the package; a checkout has it at the top.
EXAMPLE = _PACKAGE / "example" if (_PACKAGE / "example").is_dir() else _PACKAGE.parent


def is_study(folder: Path) -> bool:
    return (folder / "sessions").is_dir() and (folder / "stimuli").is_dir()


def check_is_study(folder: Path) -> None:
    if not is_study(folder):
        raise InputError(
            f"{folder}: this is not a study, which is a folder with stimuli/ and sessions/ in it. "
            "To make one from a tracker's files, use `replay import`."
        )


def load(folder: Path, progress: Progress = silent) -> Study:
    check_is_study(folder)
    saved = study_file.read(folder)
    words = _join(folder / "stimuli", _words, limits.WORDS, part(progress, 0, 0.4))
    fixations = _join(folder / "sessions", _fixations, limits.FIXATIONS, part(progress, 0.4, 0.9))
    if fixations.frame.empty:
        raise InputError(f"{fixations.paths[0]}: there are no fixations. Add a row for each one.")
    progress(0.9, "Checking the study")
    tables = Tables(words.frame, fixations.frame)
    check_screens(words)
    check_sessions(fixations, tables)
    pa.default_memory_pool().release_unused()  # several times the tables' size, after parsing
    return Study(tables, saved.settings, saved.corrections, folder.resolve())


def table_files(folder: Path) -> list[Path]:
    """Without hidden files, office programs' lock files and notes."""
    found = (p for p in folder.iterdir() if p.suffix.lower() in TABLE_SUFFIXES and p.is_file())
    return sorted(p for p in found if not p.name.lower().startswith((".", "~", "readme", "licen")))


def _join(
    folder: Path, read: Callable[[Path], tuple[pd.DataFrame, Ints]], limit: int, progress: Progress
) -> Joined:
    if not (paths := table_files(folder)):
        raise InputError(
            f"{folder}: there is no table here. Add a .csv file, or use `replay import`."
        )
    frames, lines = [], []
    for number, path in enumerate(paths):
        progress(number / len(paths), f"Reading {path.name}")
        frame, line = read(path)
        frames.append(frame)
        lines.append(line)
        limits.check_count(folder, sum(map(len, lines)), limit, "rows")
    file = np.repeat(np.arange(len(paths), dtype=np.int32), [len(line) for line in lines])
    return Joined(stack(frames), paths, file, np.concatenate(lines))


def stack(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """A column that is text in one table and numbers in another becomes text."""
    joined = pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)
    for name in joined.columns[joined.dtypes.map(lambda kind: kind == np.dtype(object))]:
        cells = joined[name].map(lambda v: f"{v:.15g}" if isinstance(v, float) else v, "ignore")
        joined[name] = cells.astype("str")
    # Taking a trial's rows is slow from text that is held in many pieces.
    for name in joined.columns[joined.dtypes == "str"]:
        joined[name] = pd.Series(pa.table({name: joined[name]})[0].combine_chunks(), dtype="str")
    return joined


def measured(table: Table, column: str, limit: float = limits.COORDINATE) -> Floats:
    values = table.numbers(column)
    table.refuse(abs(values) > limit, column, "{} is too large. Check the column's unit.")
    return values


def _words(path: Path) -> tuple[pd.DataFrame, Ints]:
    table = read_table(path, WORD_COLUMNS, most_rows=limits.WORDS)
    theirs = dict(zip(WORD_COLUMNS, table.require(WORD_COLUMNS), strict=True))
    frame = pd.DataFrame({"screen": table.filled(theirs["screen"])})
    for name in WORD_COLUMNS[1:]:
        frame[name] = measured(table, theirs[name]) if name in BOX else table.text(theirs[name])
    empty = frame[list(WORD_COLUMNS[1:])].isna()
    declaration = empty.all(axis=1)
    for name in WORD_COLUMNS[1:]:
        wrong = (empty[name] & ~declaration).to_numpy()
        table.refuse(wrong, theirs[name], "there is no value. Add one, or delete the row.")
    for low, high in (("left", "right"), ("top", "bottom")):
        problem = f"{{}} is not beyond {low}. Boxes are in pixels from the top left."
        table.refuse((frame[high] <= frame[low]).to_numpy(), theirs[high], problem)
    for name in WORD_OPTIONS:
        if column := table.find(name):
            theirs[name], frame[name] = column, table.text(column, optional=name != "relevance")
    if "goal" in frame:
        code, goals = pd.factorize(frame["goal"])
        tidy = [unicodedata.normalize("NFC", " ".join(goal.split())) for goal in goals]
        frame["goal"] = pd.array(tidy, dtype="str").take(code, allow_fill=True)
    for column in table.columns:
        if column not in theirs.values():
            frame[column] = table.text(column)
    return frame, table.lines


def _fixations(path: Path) -> tuple[pd.DataFrame, Ints]:
    table = read_table(path, FIXATION_COLUMNS, most_rows=limits.FIXATIONS)
    ours = dict(zip(table.require(FIXATION_COLUMNS), FIXATION_COLUMNS, strict=True))
    ours |= {column: name for name in FIXATION_OPTIONS if (column := table.find(name))}
    frame: dict[str, Any] = {}
    for column in table.columns:
        name = ours.get(column, column)
        if name in SCREEN_KEY:
            frame[name] = table.filled(column)
        elif name in ("x", "y", "duration", "start"):
            values = measured(table, column, 1e15 if name == "start" else limits.COORDINATE)
            if name == "duration":
                table.refuse(values < 0, column, "{} is negative. Leave it empty if unknown.")
            frame[name] = pd.Series(values)
        else:
            frame[name] = table.text(column, True) if name == "choice" else table.variable(column)
    return pd.DataFrame(frame, copy=False), table.lines


def tables_to_replace(folder: Path, overwrite: bool) -> list[Path]:
    homes = (folder / name for name in ("stimuli", "sessions"))
    old = [path for home in homes if home.is_dir() for path in table_files(home)]
    if old and not overwrite:
        raise InputError(
            f"{folder}: there is already a study here. Choose another folder, add to it (--add), "
            "or replace it (--overwrite)."
        )
    return old


@contextlib.contextmanager
def writing(
    tables: Tables, folder: Path, overwrite: bool = False, add: bool = False
) -> Iterator[Path]:
    """Writes a study, with whatever the block adds to the scratch folder that it is given.

    Overwriting moves the old tables to replaced/, so that nothing is lost.
    """
    old = [] if add else tables_to_replace(folder, overwrite)
    with staged(folder) as scratch:
        for kind, stem, table in (
            ("stimuli", "words", tables.words),
            ("sessions", "fixations", tables.fixations),
        ):
            (scratch / kind).mkdir()
            taken = [path.stem for path in (folder / kind).iterdir()] if add else []
            write_csv(table, scratch / kind / f"{file_names([stem], taken)[0]}.csv")
        yield scratch
        aside = (
            folder / file_names(["replaced"], [path.name for path in folder.glob("replaced*")])[0]
        )
        for path in old:
            (aside / path.parent.name).mkdir(parents=True, exist_ok=True)
            path.replace(aside / path.parent.name / path.name)
