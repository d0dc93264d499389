"""An import from start to end: read, assemble, write, and give the account."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from replay.errors import InputError
from replay.formats import study_folder
from replay.formats.output import file_names
from replay.importing import sources
from replay.importing.assembly import Imported, assemble
from replay.importing.options import ImportOptions
from replay.importing.records import Account
from replay.importing.sources import Sources
from replay.phrases import some
from replay.progress import Progress, part, silent


@dataclass(frozen=True)
class Destination:
    folder: Path
    add: bool = False
    overwrite: bool = False


def run(
    files: Iterable[Path], to: Destination, options: ImportOptions, progress: Progress = silent
) -> Imported:
    files = list(files)
    check(files, to)
    return write(sources.read(files, part(progress, 0, 0.5)), to, options, part(progress, 0.5, 1))


def check(files: list[Path], to: Destination) -> None:
    homes = [to.folder.resolve() / name for name in ("stimuli", "sessions")]
    if inside := [path for path in files if {path.resolve(), path.resolve().parent} & set(homes)]:
        raise InputError(
            f"{inside[0]}: this is in the study being written. Choose another folder for it."
        )
    if not to.add:
        study_folder.tables_to_replace(to.folder, to.overwrite)


def write(
    read: Sources, to: Destination, options: ImportOptions, progress: Progress = silent
) -> Imported:
    taken: set[str] = set()
    existing = study_folder.load(to.folder, part(progress, 0, 0.2)) if to.add else None
    if existing:
        taken = {
            *existing.tables.screens.names,
            *(p.name for p in (to.folder / "stimuli").iterdir()),
        }
    imported = assemble(read, options, Account(), frozenset(taken), part(progress, 0.2, 0.8))
    if existing and (
        both := set(existing.fixations["participant"].unique())
        & set(imported.fixations["participant"].unique())
    ):
        raise InputError(
            f"{to.folder}: participants {some(sorted(both))} are already in this study. "
            "Leave their files out, or give them other names."
        )
    progress(0.8, "Writing the study")
    with study_folder.writing(imported.tables, to.folder, to.overwrite, to.add) as scratch:
        for name, picture in imported.pictures.items():
            shutil.copyfile(picture, scratch / "stimuli" / name)
        (name,) = file_names(["import"], [path.stem for path in to.folder.glob("import*")])
        told = [
            imported.summary,
            *imported.account.lines(most=None),
            f"Options: {' '.join(options.arguments()) or 'none'}",
        ]
        (scratch / f"{name}.log").write_text("\n".join(told) + "\n", "utf-8")
    return imported
