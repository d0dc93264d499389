"""The files that an import is given, with those in its folders and their subfolders."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from replay.formats import limits
from replay.formats.studies.study_folder import HOMES
from replay.formats.studies.study_tables import PICTURE_SUFFIXES, TABLE_SUFFIXES, is_hidden, is_note
from replay.formats.tables.many_files import natural

MOST_FILES = 20_000
_READ = (
    *TABLE_SUFFIXES,
    *PICTURE_SUFFIXES,
    ".asc",
    ".gz",
    ".ias",
    ".da1",
    ".json",
    ".edf",
    ".idf",
    ".hdf5",
)


@dataclass
class GivenFiles:
    files: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # by the user, so they have to be readable
    passed_over: dict[Path, str] = field(default_factory=dict)  # each with its reason


def list_files(places: Iterable[Path]) -> GivenFiles:
    """The files in and under these places, each once, however many ways lead to it."""
    given, files = GivenFiles(), dict[Path, Path]()
    for place in places:
        for path in _walk(place, given, set()) if place.is_dir() else [place]:
            first = files.setdefault(path.resolve(), path)
            given.named |= {first} if path is place else set()
            limits.check_count(place, len(files) + len(given.passed_over), MOST_FILES, "files")
    # The order of the trials bears on their lines, and shells sort names in their own ways.
    given.files = sorted(files.values(), key=natural)
    given.passed_over = {p: why for p, why in given.passed_over.items() if p.resolve() not in files}
    return given


def _walk(folder: Path, given: GivenFiles, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(path for path in folder.iterdir() if not is_hidden(path)):
        if not path.is_dir():
            if path.name.lower().endswith(_READ) and not is_note(path) and path.is_file():
                yield path
            else:
                given.passed_over[path] = "not a kind of file that holds recordings or words"
        elif _is_ours(path):
            given.passed_over[path] = "a study, or its results"
        elif path.resolve() not in visited:
            yield from _walk(path, given, visited)
        limits.check_count(folder, len(given.passed_over), MOST_FILES, "files")


def _is_ours(folder: Path) -> bool:
    """Importing into the folder of the recordings must not feed the next import."""

    def holds(place: Path, *names: str) -> bool:
        return all((place / name).exists() for name in names)

    of_a_study = folder.name.startswith((*HOMES, "replaced")) and holds(folder.parent, *HOMES)
    return of_a_study or holds(folder, *HOMES) or holds(folder, "settings.json", "visits.csv")
