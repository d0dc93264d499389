"""An import from start to end: read, assemble, write, and keep a log."""

import glob
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from replay.analysis.plausibility.gate import Gate
from replay.errors import InputError
from replay.formats.output import free_path
from replay.formats.studies import study_folder, study_writing
from replay.formats.studies.named_files import bare_name
from replay.importing import sources
from replay.importing.assembly import Imported, assemble
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.sources import Sources
from replay.phrases import quoted
from replay.progress import Progress, part, silent
from replay.study.stacked import StackedTable
from replay.study.study import Study
from replay.study.tables import Tables


@dataclass(frozen=True)
class Destination:
    folder: Path
    add: bool = False
    overwrite: bool = False


def run(
    files: list[Path], to: Destination, options: ImportOptions, progress: Progress = silent
) -> Imported:
    files = [path for pattern in files for path in _expand(pattern)]
    check(files, to)
    read = sources.read(files, part(progress, 0, 0.5), options)
    return write(read, to, options, part(progress, 0.5, 1))


def _expand(pattern: Path) -> list[Path]:
    """The files that a pattern with * or ? names, since Windows' shells do not expand it."""
    if not {"*", "?"} & set(str(pattern)) or os.path.lexists(pattern):
        return [pattern]
    if not (found := sorted(glob.glob(str(pattern).replace("[", "[[]")))):  # noqa: PTH207 - it may be absolute
        raise InputError(f"{pattern}: no file has such a name. Check the folder and the ending.")
    return list(map(Path, found))


def check(files: list[Path], to: Destination) -> None:
    if inside := [path for path in files if study_folder.is_among_tables(to.folder, path)]:
        raise InputError(
            f"{inside[0]}: this is in the study being written. Choose another folder for it."
        )
    if not to.add:
        study_writing.tables_to_replace(to.folder, to.overwrite)


def write(
    read: Sources,
    to: Destination,
    options: ImportOptions,
    progress: Progress = silent,
    tell: Callable[[str], object] = study_writing.warn,
) -> Imported:
    """Assemble the sources into a study, and write it with its pictures and its log.

    `tell` hears of the folder's corrections that no longer apply, or may mean other people.
    """
    old = study_folder.read(to.folder, part(progress, 0, 0.2)) if to.add else None
    imported = assemble(
        read, options, ImportLog(), old[0] if old else None, part(progress, 0.2, 0.8)
    )
    if old:
        _check_together(to.folder, *old, imported)
    progress(0.8, "Writing the study")
    shared = options.changed(font=bare_name(options.font))  # the log travels with the study
    chosen = f"Options: {' '.join(shared.arguments()) or 'none'}"
    said: list[str] = []
    with study_writing.writing(
        imported.tables, to.folder, to.overwrite, to.add, said.append
    ) as scratch:
        for name, picture in imported.pictures.items():
            progress(0.9, "Copying the pictures")
            shutil.copyfile(picture, scratch / "stimuli" / name)
        log = "\n".join([imported.summary, *imported.log.lines(most=None), *said, chosen, ""])
        (scratch / free_path(to.folder, "import", ".log").name).write_text(log, "utf-8")
        progress(1, "Saving")
    for message in said:
        tell(message)
    return imported


def _check_together(folder: Path, study: Study, gate: Gate, imported: Imported) -> None:
    """Refuse an addition with which the study would fail the gate.

    Each part can be plausible and the whole not, as with one recording under two names.
    """
    participants = set(study.fixations["participant"].unique())
    if both := participants.intersection(imported.fixations["participant"].unique()):
        raise InputError(
            f"{folder}: participants {quoted(sorted(both))} are already in this study. "
            "Leave their files out, or give them other names."
        )

    if gate.faults(study.corrections, study.settings):
        return  # they are the old study's, and it says so whenever it is opened

    def joined(*frames: pd.DataFrame) -> StackedTable:
        frame = pd.concat(frames, ignore_index=True)
        nowhere = np.zeros(len(frame), int)
        return StackedTable(frame, [folder], nowhere, nowhere)

    words, sessions = (
        joined(study.words, imported.words),
        joined(study.fixations, imported.fixations),
    )
    Gate(Tables(words.frame, sessions.frame), {}, sessions).check(study.corrections, study.settings)
