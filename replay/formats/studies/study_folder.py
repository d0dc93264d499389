"""A study on disk: a folder with stimuli/ and sessions/, each holding tables."""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from replay.arrays import Ints
from replay.errors import InputError
from replay.formats import limits
from replay.formats.studies import study_file
from replay.formats.studies.consistency import StackedTable, check_screens, check_sessions
from replay.formats.studies.study_reading import read_fixations, read_words
from replay.progress import Progress, part, silent
from replay.study.study import Study
from replay.study.tables import Tables

HOMES = "stimuli", "sessions"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx")
_PACKAGE = Path(__file__).resolve().parents[2]
# The wheel carries the example inside the package; a checkout has it at the top.
EXAMPLE = _PACKAGE / "example" if (_PACKAGE / "example").is_dir() else _PACKAGE.parent


def is_study(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in HOMES)


def check_is_study(folder: Path) -> None:
    if not is_study(folder):
        raise InputError(
            f"{folder}: this is not a study, which is a folder with stimuli/ and sessions/ in it. "
            "To make one from a tracker's files, use `replay import`."
        )


def load(folder: Path, progress: Progress = silent) -> Study:
    check_is_study(folder)
    saved = study_file.read(folder)
    words = _join(folder / "stimuli", read_words, limits.WORDS, part(progress, 0, 0.4))
    fixations = _join(
        folder / "sessions", read_fixations, limits.FIXATIONS, part(progress, 0.4, 0.9)
    )
    if fixations.frame.empty:
        raise InputError(f"{fixations.paths[0]}: there are no fixations. Add a row for each one.")
    progress(0.9, "Checking the study")
    tables = Tables(words.frame, fixations.frame)
    check_screens(words)
    check_sessions(fixations, tables)
    pa.default_memory_pool().release_unused()  # several times the tables' size, after parsing
    return Study(tables, saved.settings, saved.corrections, folder.resolve())


def data_files(folder: Path, suffixes: Collection[str] = TABLE_SUFFIXES) -> list[Path]:
    """Without hidden files, office programs' lock files and notes."""
    found = (p for p in folder.iterdir() if p.suffix.lower() in suffixes and p.is_file())
    return sorted(p for p in found if not p.name.lower().startswith((".", "~", "readme", "licen")))


def _join(
    folder: Path, read: Callable[[Path], tuple[pd.DataFrame, Ints]], limit: int, progress: Progress
) -> StackedTable:
    if not (paths := data_files(folder)):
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
    return StackedTable(_stack(frames), paths, file, np.concatenate(lines))


def _stack(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """A column that is text in one table and numbers in another becomes text."""
    joined = pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)
    for name in joined.columns[joined.dtypes.map(lambda kind: kind == np.dtype(object))]:
        cells = joined[name].map(lambda v: f"{v:.15g}" if isinstance(v, float) else v, "ignore")
        joined[name] = cells.astype("str")
    # Taking a trial's rows is slow from text that is held in many pieces.
    for name in joined.columns[joined.dtypes == "str"]:
        joined[name] = pd.Series(pa.table({name: joined[name]})[0].combine_chunks(), dtype="str")
    return joined


def picture(study: Study, name: object) -> Path | None:
    """The file that a cell of the column `image` names."""
    # A study must not make Replay call on another machine.
    if not isinstance(name, str) or not study.folder or name.startswith(("//", "\\\\")):
        return None
    homes = study.folder / "stimuli", study.folder
    return next(filter(Path.is_file, (home / name.replace("\\", "/") for home in homes)), None)


def pictures(study: Study) -> set[Path]:
    found = (picture(study, name) for name in study.tables.screens.image.dropna().unique())
    return {path.resolve() for path in found if path}


def is_among_tables(folder: Path, path: Path) -> bool:
    """Whether the path is the study's stimuli/ or sessions/, or lies directly in one."""
    homes = {(folder / name).resolve() for name in HOMES}
    return not homes.isdisjoint((path.resolve(), path.resolve().parent))


def protect_sources(study: Study, out: Path) -> None:
    """Output among the sources would overwrite them, or be read as data the next time."""
    if not study.folder:
        return
    if is_among_tables(study.folder, out) or (out.is_file() and out.resolve() in pictures(study)):
        raise InputError(f"{out}: the study's own files are there. Choose another place.")
