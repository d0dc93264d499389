"""A table that is kept as many small files, such as one for each trial.

Reading a file costs milliseconds however few its rows, so alike files are read end to end.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path

from replay.errors import InputError
from replay.formats.decoding import as_utf8
from replay.formats.tables.table import Table, parse_table

_SMALL = 2**18  # bytes; a larger file costs little more than its rows
_MOST_JOINED = 2**25  # bytes
_FEW = 8  # files, which are as quick to read one by one
_TEXT = ".csv", ".tsv", ".txt"


def natural(path: Path) -> list[tuple[str, int, str]]:
    """A key that sorts names as people do: trial.csv, trial2.csv, Trial10.csv."""
    runs = re.findall(r"(\D*)(\d{0,30})", (path.parent / path.stem).as_posix().casefold())
    return [*((text, int(number or -1), "") for text, number in runs), ("", -1, str(path))]


def runs_of(paths: Iterable[Path]) -> Iterator[dict[Path, bytes]]:
    """The files in their order, in runs that may be joined. A file alone comes with no content."""
    contents = ((path, _content(path)) for path in paths)
    for kind, alike in groupby(contents, lambda file: _kind(file[1])):
        run, size = dict[Path, bytes](), 0
        for path, data in alike:
            run[path], size = data, size + len(data)
            if not kind or size > _MOST_JOINED:
                yield from _if_many(run)
                run, size = {}, 0
        yield from _if_many(run)


def _if_many(run: dict[Path, bytes]) -> list[dict[Path, bytes]]:
    return [run] if len(run) > _FEW else [{path: b""} for path in run]


def _content(path: Path) -> bytes:
    """The bytes of a small UTF-8 text file, with its last line ended. Other files give none."""
    try:
        if path.suffix.lower() not in _TEXT or path.stat().st_size > _SMALL:
            return b""
        text = path.read_text("utf-8-sig")  # which makes every line end in \n
    except (OSError, UnicodeDecodeError):
        return b""  # reading it alone says what is wrong
    return b"" if "\0" in text else (text.removesuffix("\n") + "\n").encode()


def _kind(data: bytes) -> tuple[bytes, bool] | None:
    """The first line, and whether numbers have commas: the decimal mark is a file's own."""
    header, _, rows = data.partition(b"\n")
    comma = rb'"-?[\d.]+,[\d.]+"' if b"," in header else rb",\d"
    return (header, bool(re.search(comma, rows))) if rows else None


def joined(run: dict[Path, bytes], expected: Collection[str]) -> Table | None:
    """One table of a run's files; or None, if they have to be read one by one."""
    if len(run) < 2:
        return None
    first = next(iter(run))
    path = Path(f"{first} and {len(run) - 1:,} more files")
    try:
        table = parse_table(path, as_utf8(b"".join(run.values()), path, "utf-8")[0], expected)
    except InputError:
        return None
    before = accumulate((data.count(b"\n") for data in run.values()), initial=0)
    table = replace(table, joined=dict(zip(run, before, strict=False)))
    # A title above the header, or a cell of several lines, puts a row in a header's place.
    return table if len(table) and table.lines[0] == 2 and table.places[1].min() > 1 else None
