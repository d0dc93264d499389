"""A study on disk: a folder with stimuli/ and sessions/, each holding tables."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from replay import parallel
from replay.analysis.plausibility.gate import Gate, kinds
from replay.analysis.plausibility.plausible_words import OddScreen, odd_screens
from replay.errors import InputError
from replay.formats import transaction
from replay.formats.decoding import check_encoding
from replay.formats.studies import earlier_corrections, left_out_file, settling, study_file
from replay.formats.studies.consistency import check_screens, check_sessions
from replay.formats.studies.study_tables import SESSIONS, STIMULI, TableFolder
from replay.formats.studies.study_tables import data_files as data_files
from replay.phrases import quoted
from replay.progress import Progress, part, silent
from replay.study.corrections import Corrections
from replay.study.stacked import StackedTable
from replay.study.study import Study
from replay.study.tables import Tables

HOMES = "stimuli", "sessions"
_CONFLICT = re.compile(r"replay[ ._(-].*json.*|replay\.json.+")
_PACKAGE = Path(__file__).resolve().parents[2]
# The wheel carries the example inside the package; a checkout has it at the top.
EXAMPLE = _PACKAGE / "example" if (_PACKAGE / "example").is_dir() else _PACKAGE.parent


def is_study(folder: Path) -> bool:
    transaction.recover(folder)
    return all((folder / name).is_dir() for name in HOMES)


def check_is_study(folder: Path) -> None:
    if not is_study(folder):
        raise InputError(
            f"{folder}: this is not a study, which is a folder with stimuli/ and sessions/ in it. "
            "To make one from a tracker's files, use `replay import`."
        )


def load(folder: Path, progress: Progress = silent, encoding: str = "", **rules: Any) -> Study:
    """The study, if it passes the gate. `encoding` overrides that of its settings, as do the
    `rules`: `exclude_participants` and `exclude_screens`."""
    study, gate = read(folder, progress, encoding)
    study = study.with_settings(**rules)
    gate.check(study.corrections, study.settings)
    return study


def read(folder: Path, progress: Progress = silent, encoding: str = "") -> tuple[Study, Gate]:
    """The study as it is, even if it is implausible, and the gate that says whether it is."""
    check_is_study(folder)
    saved = study_file.read(folder)
    settings = saved.settings.changed(encoding=encoding or saved.settings.encoding)
    check_encoding(settings.encoding)
    stimuli = TableFolder(folder, STIMULI, settings.encoding)
    sessions = TableFolder(folder, SESSIONS, settings.encoding)
    reading = part(progress, 0, 0.9)

    study, gate = of_tables(
        partial(stimuli.read, reading), partial(sessions.read, reading), saved.corrections, progress
    )
    notes = (*_conflicts(folder), *stimuli.notes, *sessions.notes, *study.notes)
    study = replace(study, settings=settings, folder=folder.resolve(), notes=notes)
    return study, replace(gate, of_the_folder=tuple(sessions.faults))


def _conflicts(folder: Path) -> list[str]:
    """A note on the copies of replay.json that a sync program leaves, if two people changed it."""
    copies = (path.name for path in folder.glob("replay*.json*") if path.name != study_file.NAME)
    if not (names := quoted(sorted(filter(_CONFLICT.fullmatch, copies)))):
        return []
    return [
        f"Only {study_file.NAME} is read, and not {names}. If that is a copy from a sync conflict, "
        "it may hold somebody's corrections: keep the right one under that name, and move the "
        "other away."
    ]


def of_tables(
    read_words: Callable[[], StackedTable],
    read_fixations: Callable[[], StackedTable],
    saved: Corrections = Corrections(),  # noqa: B008 - it is frozen
    progress: Progress = silent,
) -> tuple[Study, Gate]:
    """The study that two tables make, with default settings and no folder, and its gate."""

    def settled_words() -> tuple[StackedTable, StackedTable, list[str], dict[str, OddScreen]]:
        words, notes = settling.words(listed := read_words())
        check_screens(words)
        return listed, words, notes, odd_screens(words)

    def settled_fixations() -> settling.Sessions:
        rows = read_fixations()
        if rows.frame.empty:
            raise InputError(f"{rows.paths[0]}: there are no fixations. Add a row for each one.")
        return settling.Sessions.of(rows)

    stimuli, sessions = parallel.both(settled_words, settled_fixations)
    listed, words, of_words, odd = stimuli
    progress(0.9, "Checking the study")
    frame = sessions.table.frame
    by_import, of_import = left_out_file.read(sessions.listed.paths, frame["participant"].unique())
    tables = Tables(words.frame, frame, kinds(odd), (*by_import, *sessions.left_out))
    check_sessions(sessions.table, tables)
    pa.default_memory_pool().release_unused()  # several times the tables' size, after parsing
    notes: tuple[str, ...] = (*of_words, *sessions.notes, *of_import)
    corrections = earlier_corrections.renewed(saved.matched(tables), tables, listed, sessions)
    if respelt := set(saved.excluded_participants) - {*corrections.excluded_participants}:
        notes += (
            f"Participants {quoted(sorted(respelt))} were excluded, and still are under the "
            "spelling that the tables now have.",
        )
    return Study(tables, corrections=corrections, notes=notes), Gate(tables, odd, sessions.table)


def in_encoding(study: Study, encoding: str) -> Study:
    """The study, with its tables read again if `encoding` is not the one in its settings."""
    if not study.folder or encoding in ("", study.settings.encoding):
        return study
    again = load(study.folder, encoding=encoding)
    corrections = study.corrections.matched(again.tables)
    return replace(
        again, settings=study.settings.changed(encoding=encoding), corrections=corrections
    )


def picture(study: Study, name: object) -> Path | None:
    """The file that a cell of the column `image` names."""
    # A study must not make Replay call on another machine.
    if not isinstance(name, str) or not study.folder or name.startswith(("//", "\\\\")):
        return None
    homes = study.folder / "stimuli", study.folder
    # A Mac writes a file's accents apart from their letters.
    names = (unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD"))
    return next(filter(Path.is_file, (home / name for name in names for home in homes)), None)


def pictures(study: Study) -> set[Path]:
    found = (picture(study, name) for name in study.tables.screens.image.dropna().unique())
    return {path.resolve() for path in found if path}


def is_among_tables(folder: Path, path: Path) -> bool:
    """Whether the path is the study's stimuli/ or sessions/, or lies directly in one."""
    homes = {(folder / name).resolve() for name in HOMES}
    return not homes.isdisjoint((path.resolve(), path.resolve().parent))


def protect_sources(study: Study, out: Path) -> None:
    """Refuse output among a study's own files: it would overwrite them, or be read as data."""
    if not study.folder:
        return
    # Tables anywhere under sessions/ pass for participants who are not being read.
    under_sessions = out.resolve().is_relative_to((study.folder / "sessions").resolve())
    over_picture = out.is_file() and out.resolve() in pictures(study)
    if under_sessions or over_picture or is_among_tables(study.folder, out):
        raise InputError(f"{out}: the study's own files are there. Choose another place.")
