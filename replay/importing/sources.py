"""Recognising each file by its content, and reading it once whatever the options."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from replay.errors import InputError
from replay.formats import limits, stream
from replay.formats.decoding import read_text
from replay.formats.studies.study_tables import TABLE_SUFFIXES
from replay.formats.tables.table import Table, read_table
from replay.importing.import_options import ImportOptions
from replay.importing.trackers import asc_lines, vendors
from replay.importing.trackers.asc_lines import Events
from replay.importing.trackers.samples_table import SampleTable
from replay.progress import Progress, part, silent

_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
_ASC = re.compile(
    rb"(?m)^(?:\*\* (?:CONVERTED|DATE|TYPE)|(?:MSG|START|INPUT)[ \t]+\d|[SE]FIX [LR])"
)
_AREAS = re.compile(rb"(?m)^(?:-?\d+\s+)?(?:RECTANGLE|ELLIPSE|FREEHAND)\s+\d")
_IN_FOLDERS = (*TABLE_SUFFIXES, ".asc", ".gz", ".ias", ".png", ".jpg", ".jpeg", ".bmp")
MOST_FILES = 20_000


@dataclass
class Sources:
    recordings: list[Events] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    area_files: list[Path] = field(default_factory=list)
    pictures: list[Path] = field(default_factory=list)
    samples: list[SampleTable] = field(default_factory=list)
    texts: dict[Path, str] = field(default_factory=dict)


def read(
    places: Iterable[Path], progress: Progress = silent, options: ImportOptions | None = None
) -> Sources:
    """A folder stands for the data files in it."""
    paths: dict[Path, Path] = {}
    for place in places:
        inside = [p for p in sorted(place.iterdir()) if p.suffix in _IN_FOLDERS] if place.is_dir() else [place]
        paths |= {path.resolve(): path for path in inside}
        limits.check_count(place, len(paths), MOST_FILES, "files")
    sources = Sources()
    for number, path in enumerate(paths.values()):
        report = part(progress, number / len(paths), (number + 1) / len(paths))
        report(0, f"Reading {path.name}")
        _add(sources, path, report)
    return sources


def _add(sources: Sources, path: Path, progress: Progress) -> None:
    limits.check_size(path, limits.ASC_BYTES)
    with path.open("rb") as file:
        head = file.read(2**16)
    narrow = head.replace(b"\0", b"").lstrip(b"\xff\xfe\xef\xbb\xbf")  # whatever the encoding
    if head.startswith(b"SR_RESEARCH"):
        raise InputError(
            f"{path}: an EDF file needs SR Research's own library. Convert it with their edf2asc, "
            "and import the .asc file."
        )
    if head.startswith(_PICTURES) or (head[:2] == b"BM" and head[6:10] == bytes(4)):
        sources.pictures.append(path)
    elif stream.is_gzip(path) or _ASC.search(narrow):
        sources.recordings.append(asc_lines.read_events(path, progress))
    elif _AREAS.search(narrow):
        sources.area_files.append(path)
    elif path.suffix.lower() == ".txt" and _is_prose(narrow):
        sources.texts[path] = read_text(path)
    else:
        sources.tables.append(read_table(path, vendors.KNOWN_NAMES))


def _is_prose(head: bytes) -> bool:
    return b"\t" not in head and not re.search(rb"\d[,;]-?\d.*\d[,;]-?\d|(?i:[,;]\"?text\b)", head)
