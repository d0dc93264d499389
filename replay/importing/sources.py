"""Recognising each file by its content, and reading it."""

import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from replay.errors import InputError
from replay.experiment import pointer_log
from replay.formats import decoding, limits, stream
from replay.formats.tables import many_files, workbook
from replay.formats.tables.table import Table, read_tables
from replay.importing.given_files import list_files
from replay.importing.import_options import ImportOptions
from replay.importing.records import Record, UnreadKind
from replay.importing.trackers import (
    bids,
    da1,
    eyelink,
    from_samples,
    json_files,
    labvanced,
    pygaze,
    smi,
    units,
    vendors,
)
from replay.importing.trackers.json_files import JsonFile
from replay.importing.trackers.samples.in_tables import SampleTable
from replay.importing.trackers.tracker_events import TrackerRecording
from replay.progress import Progress, part, silent

_HEAD = 2**16  # bytes
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
_ASC = re.compile(
    rb"(?m)^(?:\*\* (?:CONVERTED|DATE|TYPE)|(?:MSG|START|INPUT)[ \t]+\d|[SE]FIX [LR])"
)
_ONLY_SAMPLES = re.compile(rb"(?:\d[\d.]*\t[^\n]*\n){10}")
_AREAS = re.compile(rb"(?m)^(?:-?\d+\s+){0,2}(?:RECTANGLE|ELLIPSE|FREEHAND)\s+\d")
_JSON = re.compile(rb'\s*(?:\{\s*["}]|\[\s*[\[{])')
_AS_CSV = "Save its fixations or samples as CSV, and import that."
# How each kind of file that is not read begins, and the way out.
_UNREAD = {
    b"SR_RESEARCH": "an EDF file needs SR Research's own library. Convert it with their edf2asc, "
    "and import the .asc file.",
    b"\x89HDF": "an HDF5 file is not read. For ioHub's, write the FixationEndEvent table as text "
    "with PsychoPy's saveEventReport, and import that.",
    b"MATLAB": f"a MATLAB file is not read. {_AS_CSV}",
    b"PAR1": f"a Parquet file is not read. {_AS_CSV}",
    b"ARROW1": f"a Feather file is not read. {_AS_CSV}",
    b"RDX": f"an R data file is not read. {_AS_CSV}",
    b"X\n\0\0": f"an R data file is not read. {_AS_CSV}",
    b"#SimpleGazeTracker": "a SimpleGazeTracker file mixes its settings with its samples, and is "
    "not read. Convert it with GazeParser, and save the fixations as CSV.",
    b"%PDF": "a PDF is not read. Give each screen as a picture, with its text in a .txt file.",
    b"\xba\x16\x4f\x2f": "fastText's .bin holds no recording, and is not read. Give the .vec file "
    "of the same vectors to --space when you analyse.",
}


@dataclass
class Sources:
    recordings: list[TrackerRecording] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    samples: list[SampleTable] = field(default_factory=list)
    json_files: list[JsonFile] = field(default_factory=list)
    pointer_logs: list[tuple[Path, pointer_log.PointerLog]] = field(default_factory=list)
    trials: list[Record] = field(default_factory=list)  # of files that need no options
    area_files: list[Path] = field(default_factory=list)
    pictures: list[Path] = field(default_factory=list)
    texts: dict[Path, str] = field(default_factory=dict)
    named: set[Path] = field(default_factory=set)  # the files that the user named one by one
    passed_over: dict[Path, str] = field(default_factory=dict)  # each with its reason
    other_rows: dict[Path, list[int]] = field(default_factory=dict)  # lines that are not gaze
    encodings: dict[Path, str] = field(default_factory=dict)


def read(
    places: Iterable[Path], progress: Progress = silent, options: ImportOptions | None = None
) -> Sources:
    """Recognise and read the files of an import. A folder stands for those in and under it.

    Of the options, only the encoding and the columns matter here.
    """
    options, given = options or ImportOptions(), list_files(places)
    sources = Sources(named=given.named, passed_over=given.passed_over)
    dataset = bids.read(given.files, progress)
    sources.recordings += dataset.recordings
    sources.passed_over |= dataset.passed_over
    taken = dataset.used | set(dataset.passed_over)
    paths, done = [path for path in given.files if path not in taken], 0
    for run in many_files.runs_of(paths):
        if together := _fixations_of(run, options):
            sources.tables.append(together)
        for number, path in enumerate(() if together else run, done):
            report = part(progress, number / len(paths), (number + 1) / len(paths))
            report(0, f"Reading {path.name}")
            try:
                _add(sources, path, options, report)
            except UnreadKind as unread:
                if path in sources.named:
                    raise
                sources.passed_over[path] = unread.reason
        done += len(run)
    return sources


def _fixations_of(run: dict[Path, bytes], options: ImportOptions) -> Table | None:
    """The table of many small files, if the first shows that they hold fixations."""
    if len(run) < 2:
        return None
    with contextlib.suppress(InputError):  # reading them one by one says what is wrong
        _add(first := Sources(), next(iter(run)), options, silent)
        if first.tables and (table := many_files.joined(run, vendors.KNOWN_NAMES)):
            vendor, theirs = vendors.recognise(table, options.mapping())
            if vendor.kind == "fixations" and units.are_alike(table, theirs):
                return table
    return None


def _add(sources: Sources, path: Path, options: ImportOptions, progress: Progress) -> None:
    head = _head(path)
    narrow = head.replace(b"\0", b"").lstrip(b"\xff\xfe\xef\xbb\xbf").replace(b"\r", b"\n")
    _refuse_unread(path, head)
    if head.startswith(_PICTURES) or (head[:2] == b"BM" and head[6:10] == bytes(4)):
        sources.pictures.append(path)
    elif workbook.is_workbook(path):
        _add_tables(sources, path, options)
    elif _add_recording(sources, path, narrow, options, progress):
        return
    elif _AREAS.search(narrow):
        sources.area_files.append(path)
    elif path.suffix.lower() == ".json" or _JSON.match(narrow):
        sources.json_files.append(json_files.read(path, _text(sources, path, options)))
    elif found := from_samples.recognise(path, options):
        sources.samples.append(found)
    elif path.suffix.lower() == ".txt" and _is_prose(narrow):
        sources.texts[path] = _text(sources, path, options)
    else:
        _add_tables(sources, path, options)


def _add_recording(
    sources: Sources, path: Path, head: bytes, options: ImportOptions, progress: Progress
) -> bool:
    """Whether the file is of a kind that has a reader of its own, which has then read it."""
    if pointer_log.is_log(head):
        logs = pointer_log.parse(_text(sources, path, options), path)
        sources.pointer_logs += [(path, log) for log in logs]
    elif pygaze.is_log(head):
        sources.recordings.append(
            pygaze.read(path, _text(sources, path, options, limits.TABLE_BYTES), options.mapping())
        )
    elif labvanced.SIGN.match(head):
        table, others = labvanced.samples(path, _text(sources, path, options, limits.TABLE_BYTES))
        sources.samples += filter(None, [SampleTable.of(table, options)])
        sources.other_rows[path] = others
    elif path.suffix.lower() == ".da1":
        sources.trials += da1.records(path, _text(sources, path, options))
    elif _ASC.search(head) or path.name.lower().endswith(".asc.gz"):
        sources.recordings.append(eyelink.read(path, progress, options.encoding))
        sources.encodings[path] = sources.recordings[-1].encoding
    elif smi.SIGN in head:
        sources.recordings.append(smi.read(path, _text(sources, path, options)))
    else:
        return False
    return True


def _refuse_unread(path: Path, head: bytes) -> None:
    for sign, reason in _UNREAD.items():
        if head.startswith(sign):
            raise UnreadKind(path, reason)
    if path.suffix.lower() == ".asc" and _ONLY_SAMPLES.match(head) and not _ASC.search(head):
        raise UnreadKind(
            path,
            "it has samples alone, so nothing says which eye or trial they are of. Convert the EDF "
            "again, without edf2asc's -s.",
        )
    if path.suffix.lower() == ".idf":
        raise UnreadKind(path, "an IDF file is SMI's own. Export its events as text with BeGaze.")


def _add_tables(sources: Sources, path: Path, options: ImportOptions) -> None:
    if not _head(path).strip():
        raise UnreadKind(path, "the file is empty. It needs a header and at least one row.")
    tables = read_tables(path, vendors.KNOWN_NAMES, encoding=options.encoding)
    for table in tables:
        sources.encodings[path] = table.encoding
        if table.hidden and not all(other.hidden for other in tables):
            sources.passed_over[table.path] = "a hidden sheet. Unhide it if it should be read"
        elif found := SampleTable.of(table, options):
            sources.samples.append(found)
        else:
            sources.tables.append(table)


def _head(path: Path) -> bytes:
    """The first 64 kB of a file, unpacked if it is gzipped."""
    head = b""
    with contextlib.suppress(*stream.DAMAGE):  # whoever reads the file will say so
        for block in stream.blocks(path, limits.ASC_BYTES, silent):
            if len(head := head + block) >= _HEAD:
                break
    return head[:_HEAD]


def _text(
    sources: Sources, path: Path, options: ImportOptions, limit: int = limits.SMALL_FILE_BYTES
) -> str:
    try:
        data = b"".join(stream.blocks(path, limit, silent))
    except stream.DAMAGE as error:
        raise stream.damaged(path, error) from None
    text, sources.encodings[path] = decoding.decoded(data, path, options.encoding)
    return text


def _is_prose(head: bytes) -> bool:
    """Whether a file that begins so is a text to be read, and not a table.

    A table has a header of our names, or rows of as many cells, some of them numbers.
    """
    lines = [line for line in head.decode("latin-1").split("\n") if line.strip()[:1] not in "#"][
        :100
    ]
    known = {vendors.plain(name) for name in vendors.KNOWN_NAMES}
    for separator in "\t,;| ":
        rows = [[cell.strip(' "') for cell in line.strip().split(separator)] for line in lines]
        names = [sum(vendors.plain(cell) in known for cell in row) for row in rows]
        if separator != " " and any(
            n > max(1, len(r) / 2) for n, r in zip(names, rows, strict=True)
        ):
            return False
        numbers = [sum(bool(re.fullmatch(r"-?\d[\d.,]*", cell)) for cell in row) for row in rows]
        widths = [
            len(row) for row, n in zip(rows, numbers, strict=True) if n >= max(2, len(row) / 5)
        ]
        alike = max(map(widths.count, widths), default=0)
        if len(rows) > 1 and alike >= len(rows) / 2 and (separator != " " or max(names) > 2):
            return False
    return sum("\t" in line.strip() for line in lines) <= len(lines) / 2
