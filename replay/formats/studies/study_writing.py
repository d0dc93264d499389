"""Writing a study's folder: a new one, more tables for an old one, or a copy."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from replay.errors import InputError
from replay.formats.output import free_path, write_csv
from replay.formats.studies import study_file, study_folder
from replay.formats.studies.named_files import located
from replay.formats.studies.study_folder import HOMES
from replay.formats.transaction import Outgoing, all_or_none, recover
from replay.progress import Progress
from replay.study.study import Study
from replay.study.tables import Tables


def tables_to_replace(folder: Path, overwrite: bool) -> list[Path]:
    recover(folder)
    homes = filter(Path.is_dir, (folder / name for name in HOMES))
    old = [path for home in homes for path in study_folder.data_files(home)]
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

    The old tables, and any picture in the way, move to replaced/, so that nothing is lost.
    """

    def plan(made: list[Path], scratch: Path) -> Outgoing:
        old = [] if add else tables_to_replace(folder, overwrite)
        in_the_way = [name for name in made if (folder / name).is_file()]
        return Outgoing(kept={*(path.relative_to(folder) for path in old), *in_the_way})

    if not add:
        tables_to_replace(folder, overwrite)
    with all_or_none(folder, plan) as scratch:
        for home, stem in zip(HOMES, ("words", "fixations"), strict=True):
            (scratch / home).mkdir()
            name = free_path(folder / home, stem).name if add else stem
            write_csv(getattr(tables, stem), scratch / home / f"{name}.csv")
        yield scratch


def copy(study: Study, folder: Path, progress: Progress) -> None:
    """The source files as they are, with the settings and corrections as they stand now."""
    assert study.folder
    recover(folder)
    if folder.is_file() or any(folder.glob("*")):
        raise InputError(f"{folder}: there is something there already. Choose a new name.")
    files = {path for home in HOMES for path in (study.folder / home).rglob("*") if path.is_file()}
    files |= {path for path in study_folder.pictures(study) if path.is_relative_to(study.folder)}
    with all_or_none(folder) as scratch:
        for number, path in enumerate(sorted(files)):
            progress(number / len(files), f"Copying {path.name}")
            target = scratch / path.relative_to(study.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        saved = study_file.Saved(settings=located(study), corrections=study.corrections)
        study_file.write(scratch, saved)
