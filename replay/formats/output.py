"""Writing files whole or not at all, and keeping users' text inert in them."""

import contextlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from replay import parallel
from replay.formats import manifest
from replay.formats.transaction import all_or_none

# Text that a spreadsheet would run. It is written after an apostrophe, and read without it.
FORMULA = r"=.|[-+@].*[(|!+*]"
_BATCH = 8192  # rows; a fifth faster than Arrow's default


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that becomes `path`, which the user named, if the block ends well."""
    with all_or_none(path.parent) as scratch:
        yield scratch / path.name


def saving_results(
    folder: Path, part_of: str | Callable[[str], str], named: str = ""
) -> contextlib.AbstractContextManager[Path]:
    """A scratch folder whose files all move into `folder` if the block ends well.

    They replace only what Replay wrote, and the file that the user `named`. `part_of` is the name
    of the result, such as "fit", or gives it for each file's name. Whatever an earlier result of
    that name had, and this one lacks, is removed.
    """
    result = (lambda _: part_of) if isinstance(part_of, str) else part_of
    return all_or_none(folder, partial(manifest.plan, folder, result, named))


def write_csv(table: pd.DataFrame | Iterable[pd.DataFrame], path: Path) -> list[str]:
    """Write a table, given whole or in parts, as CSV. Returns the names of its columns."""
    parts = [table] if isinstance(table, pd.DataFrame) else table
    names: list[str] = []
    with path.open("wb") as file:
        for header, text in parallel.each(lambda part: _as_csv(*part), enumerate(parts)):
            names = header
            file.write(text)
    return names


def _as_csv(number: int, table: pd.DataFrame) -> tuple[list[str], pa.Buffer]:
    """The columns' names, and the text. Only the first part has a header."""
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    columns = [_prepared(column.combine_chunks()) for column in arrow.columns]
    names, text = _inert(pa.array(arrow.column_names)).to_pylist(), pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(include_header=number == 0, batch_size=_BATCH)
    pyarrow.csv.write_csv(pa.table(columns, names=names), text, options)
    return list(table.columns), text.getvalue()


def _prepared(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        # Whole numbers are spelt several times faster as integers, and never as 1e+12.
        with contextlib.suppress(pa.ArrowInvalid):
            return column.cast(pa.int64())
    return _inert(column) if pa.types.is_large_string(column.type) else column


def _inert(column: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(pc.unique(column), f"^(?:{FORMULA})")).as_py():
        return column
    return pc.replace_substring_regex(column, f"^({FORMULA})", r"'\1")


def file_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Names that stay in their folder and differ, also on Windows and without regard to case."""
    used, safe = {name.casefold() for name in taken}, []
    for name in names:
        stem = re.sub(r"[^\w\-]+", "-", unicodedata.normalize("NFC", name)).strip("-")
        stem = stem.encode()[:180].decode(errors="ignore") or "unnamed"
        stem += "_" if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem) else ""
        free, copy = stem, 1
        while free.casefold() in used:
            free = f"{stem}-{(copy := copy + 1)}"
        used.add(free.casefold())
        safe.append(free)
    return safe


def free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """A path in the folder, named after `stem`, whose stem nothing there has yet."""
    return folder / (file_names([stem], (path.stem for path in folder.glob("*")))[0] + suffix)
