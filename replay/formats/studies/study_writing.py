"""Writing a study's folder: a new one, more tables for an old one, or a copy."""

import contextlib
import filecmp
import shutil
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import structs

from replay.errors import InputError, StudyWarning
from replay.formats.output import file_names, free_path, write_csv
from replay.formats.studies import left_out_file, study_file, study_folder
from replay.formats.studies.carrying_over import carry_over
from replay.formats.studies.named_files import named_files
from replay.formats.studies.study_file import Saved
from replay.formats.studies.study_folder import HOMES
from replay.formats.transaction import Outgoing, all_or_none, free_for_replaced, recover
from replay.phrases import quoted
from replay.progress import Progress
from replay.study.corrections import Corrections
from replay.study.study import Study
from replay.study.tables import Tables

_SPACES = "spaces"  # the folder of a study's own word vectors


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


def warn(message: str) -> None:
    warnings.warn(message, StudyWarning, stacklevel=2)


@contextlib.contextmanager
def writing(
    tables: Tables,
    folder: Path,
    overwrite: bool = False,
    add: bool = False,
    tell: Callable[[str], object] = warn,
) -> Iterator[Path]:
    """Writes a study, with whatever the block adds to the scratch folder that it is given.

    The old tables, their replay.json and any picture in the way move to replaced/, so that nothing
    is lost. `tell` hears what becomes of corrections, before the block runs.
    """

    def plan(made: list[Path], scratch: Path) -> Outgoing:
        old = [] if add else tables_to_replace(folder, overwrite)
        old += filter(Path.is_file, [*map(left_out_file.beside, old)])
        in_the_way = [name for name in made if (folder / name).is_file()]
        for name in () if overwrite else in_the_way:
            if name.name.endswith(left_out_file.SUFFIX):
                continue
            if not filecmp.cmp(folder / name, scratch / name, shallow=False):
                raise InputError(
                    f"{folder / name}: the study has another file of this name. Rename this one, "
                    "or choose another folder."
                )
        kept = [*in_the_way] if overwrite else []
        # Counts whose table has been deleted must not pass for the new table's.
        orphans = (left_out_file.beside(name) for name in made if name.parts[0] == "sessions")
        kept += [name for name in orphans if (folder / name).is_file()]
        return Outgoing(kept={*(path.relative_to(folder) for path in old), *kept})

    homes = (
        home for home in (folder.resolve(), *folder.resolve().parents) if home.name == "sessions"
    )
    if any(study_folder.is_study(home.parent) for home in homes):
        raise InputError(f"{folder}: another study's own files are there. Choose another place.")
    replacing = not add and bool(tables_to_replace(folder, overwrite))
    saved = _saved_for(tables, folder, replacing, tell)
    with all_or_none(folder, plan) as scratch:
        for home, stem in zip(HOMES, ("words", "fixations"), strict=True):
            (scratch / home).mkdir()
            name = free_path(folder / home, stem).name if add else stem
            write_csv(getattr(tables, stem), scratch / home / f"{name}.csv")
            if home == "sessions":
                left_out_file.write(scratch / home / f"{name}.csv", tables.left_out)
        if replacing and (folder / study_file.NAME).exists():
            (scratch / study_file.NAME).write_bytes(study_file.to_json(saved))
        yield scratch


def _saved_for(
    tables: Tables, folder: Path, replacing: bool, tell: Callable[[str], object]
) -> Saved:
    """What the folder's replay.json should hold once these tables are in it."""
    saved, old = study_file.read(folder), None
    if replacing and saved.corrections != Corrections():
        with contextlib.suppress(InputError):  # a broken study can be replaced too
            old = study_folder.read(folder)[0].tables
    by_name = saved.corrections.matched(tables).excluded_in(tables)
    if old:
        carried = carry_over(saved.corrections.matched(old), old, tables)
        saved, by_name = structs.replace(saved, corrections=carried.corrections), carried.by_name
        if carried.left_behind:
            tell(
                "Exclusions, corrections or notes of participants "
                f"{quoted(carried.left_behind)} were made for other recordings than these, so they "
                "do not apply here. They are kept with the old tables, in "
                f"{free_for_replaced(folder).name}/{study_file.NAME}."
            )
    if by_name:
        tell(
            f"The {study_file.NAME} that was in this folder excludes participants "
            f"{quoted(by_name)}. If it meant other people, include them again."
        )
    return saved


def copy(study: Study, folder: Path, progress: Progress) -> None:
    """A study that needs no other folder, with the settings and corrections as they stand now."""
    assert study.folder
    recover(folder)
    if folder.is_file() or any(folder.glob("*")):
        raise InputError(f"{folder}: there is something there already. Choose a new name.")
    files = {path.relative_to(study.folder): path for path in _own_files(study, study.folder)}
    settings = study.settings
    for setting, path in named_files(study).items():
        if path.is_relative_to(study.folder):
            name = path.relative_to(study.folder)
        else:
            stem = file_names([path.stem], (taken.stem for taken in files))[0]
            name = Path(_SPACES, stem + path.suffix)
        # A file that has gone must not cost the user the rest.
        files |= {name: path} if path.is_file() else {}
        settings = settings.changed(**{setting: f"./{name.as_posix()}"})
    with all_or_none(folder) as scratch:
        for number, (name, path) in enumerate(sorted(files.items())):
            progress(number / len(files), f"Copying {path.name}")
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)
        saved = structs.replace(Saved.of(study), settings=settings)
        (scratch / study_file.NAME).write_bytes(study_file.to_json(saved))
        progress(1, "Saving")


def _own_files(study: Study, folder: Path) -> set[Path]:
    """The paths of a study's tables, pictures, spaces and import logs."""
    found = {path for home in (*HOMES, _SPACES) for path in (folder / home).rglob("*")}
    found |= {*folder.glob("import*.log"), *study_folder.pictures(study)}
    return {path for path in found if path.is_file() and path.is_relative_to(folder)}
