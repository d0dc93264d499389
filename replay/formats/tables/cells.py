"""A file's cells as text, found under whatever title, separator and quoting it has."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from replay.arrays import Ints
from replay.errors import InputError
from replay.formats import limits

_SEPARATORS = "\t;,|"
_PIECE = 2**20  # bytes; a whole large file at once would hold up the window
HEADER_WITHIN = 60  # lines


@dataclass(frozen=True)
class Cells:
    header: list[str]
    columns: list[Any]  # Arrow arrays of text
    lines: Ints  # where each row stands in the file


def split_cells(path: Path, data: bytes, expected: Collection[str], headed: bool) -> Cells:
    """Split a table's UTF-8 bytes into its header and its columns of text.

    `expected` names columns that tell the header from a title above it.
    """
    if b"\r" in data:
        text = io.TextIOWrapper(io.BytesIO(data), "latin-1")  # which makes every line end in \n
        data = b"".join(piece.encode("latin-1") for piece in iter(lambda: text.read(_PIECE), ""))
    lines = data[: limits.LINE_BYTES].split(b"\n", 2 * HEADER_WITHIN)[: 2 * HEADER_WITHIN]
    top = [line.decode(errors="ignore") for line in lines]
    above, separator = _find_header(path, top, {name.lower() for name in expected})
    header = _split(top[above], separator)
    limits.check_count(path, len(header), limits.COLUMNS, "columns")
    if headed and _has_row_names(header, [_split(row, separator) for row in top[above + 1 : -1]]):
        header.insert(0, "row_name")
    if not headed:
        header, above = [f"column {n + 1}" for n in range(len(header))], -1
    start = sum(len(line) + 1 for line in lines[: above + 1])
    body = pa.py_buffer(data)[min(start, len(data)) :]
    if len(body) * len(header) > limits.CELLS:  # or else there is no need to count
        rows = pc.count_substring(_as_one_cell(body), "\n")[0].as_py()
        limits.check_count(path, rows * len(header), limits.CELLS, "cells")
    if data.find(b'"', start) >= 0:
        body = _with_sound_quotes(path, body, separator, len(header), above + 2)
    columns, numbers = _parse(path, body, separator, len(header), above + 2)
    return Cells([name.strip() for name in header], columns, numbers)


def _as_one_cell(body: pa.Buffer) -> pa.Array:
    offsets = pa.py_buffer(np.array([0, len(body)], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, body])


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """Whether each row begins with a number that has no header, as R's write.table writes it."""
    rows = [row for row in rows if any(row)]
    numbers = {row[0] for row in rows if row[0].isdigit() and len(row) == len(header) + 1}
    return len(numbers) == len(rows) and any(row[-1].strip() for row in rows)


def _find_header(path: Path, lines: list[str], expected: set[str]) -> tuple[int, str]:
    """The line with the most expected names; else the first of names as wide as those below."""
    candidates = []
    # R's write.table parts cells by spaces, but so are the words of a title.
    spaced = len(expected.intersection(_split(lines[0].lower(), " "))) > 2
    spaced &= not any(mark in lines[0] for mark in _SEPARATORS)
    for separator in _SEPARATORS + " " * spaced:
        rows = [_split(line, separator) for line in lines]
        widths = [len(row) for row in rows if any(row)]
        for number, row in enumerate(rows[:HEADER_WITHIN]):
            if not (names := [cell.strip().lower() for cell in row if cell.strip()]):
                continue
            del widths[0]
            full = len(names) > max(1, len(row) / 2)
            numeric = sum(not re.search(r"[^\W\de]", name) for name in names)
            worded = full and not numeric
            fits = full and widths.count(len(row)) >= 0.8 * len(widths)
            hits = len(expected.intersection(names))
            score = (
                hits if hits > max(1, numeric) else 0,
                worded and (fits or len(row) >= max(widths)),
                fits,
                -number,
            )
            candidates.append((score, len(row), separator))
    if not candidates:
        raise InputError(f"{path}: the file is empty. It needs a header and at least one row.")
    score, _, separator = max(candidates)
    return -score[-1], separator


def _with_sound_quotes(
    path: Path, body: pa.Buffer, separator: str, width: int, first: int
) -> pa.Buffer:
    """The table's body with stray quotation marks escaped.

    Trackers do not quote, so a word that opens with one would swallow the rows after it.
    """
    mark = re.escape(separator)
    cell = f'(?:"(?:[^"]|"")*"|[^"{mark}\\n][^{mark}\\n]*|)'
    whole = _as_one_cell(body)
    in_a_line = cell.replace('[^"]', '[^"\\n]')
    if pc.match_substring_regex(whole, f"^{in_a_line}(?:[{mark}\\n]{in_a_line})*$")[0].as_py():
        return body
    lines = pc.split_pattern(whole, "\n").flatten()
    unsound = pc.invert(pc.match_substring_regex(lines, f"^{cell}(?:{mark}{cell})*$"))
    plain = pc.equal(pc.count_substring(lines, separator), width - 1)
    sound = pc.match_substring_regex(whole, f"^{cell}(?:[{mark}\\n]{cell})*$")[0].as_py()
    short = pc.less(pc.count_substring(lines, separator), width - 1)
    if pc.any(pc.and_(short, pc.match_substring(lines, '"'))).as_py() and sound:
        return body  # cells of several lines, properly quoted
    if pc.all(pc.filter(plain, unsound)).as_py():
        quoted = pc.replace_substring(
            pc.replace_substring(lines, '"', '""'), separator, f'"{separator}"'
        )
        pairs = zip(lines.to_pylist(), quoted.to_pylist(), plain.to_pylist(), strict=True)
        return pa.py_buffer(
            b"\n".join(b'"' + new + b'"' if use else old for old, new, use in pairs)
        )
    line = first + pc.index(unsound, True).as_py()
    raise InputError(
        f'{path}, line {line}: a quotation mark (") is never closed. Close or double it.'
    )


def _parse(
    path: Path, body: pa.Buffer, separator: str, width: int, first: int
) -> tuple[list[Any], Ints]:
    names = [str(number) for number in range(width)]
    uneven: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = _split(row.text, separator)
        return "error" if any(cell.strip() for cell in uneven[row.number - 1][width:]) else "skip"

    try:
        table = pyarrow.csv.read_csv(
            body if len(body) else pa.py_buffer(b"\n"),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=2 * limits.LINE_BYTES, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        row = max(uneven, default=None)
        if row is None or len(uneven[row]) <= width:
            raise InputError(f"{path}: a line is longer than 4 MB. Is this a table?") from None
        raise InputError(
            f"{path}, line {first + row}: {len(uneven[row])} cells under a header of {width}. "
            f"Put quotation marks around any cell that holds “{separator}”."
        ) from None
    rows = np.arange(len(table) + len(uneven))
    if uneven:
        limits.check_count(path, len(uneven) * width, limits.CELLS // 10, "cells in uneven rows")
        padded = zip(*((row + [""] * width)[:width] for row in uneven.values()), strict=True)
        table = pa.concat_tables([table, pa.table(list(padded), schema=table.schema)])
        table = table.take(np.argsort(np.append(np.delete(rows, list(uneven)), list(uneven))))
    return list(table.columns), rows + first
