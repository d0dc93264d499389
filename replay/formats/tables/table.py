"""Any table, with columns found by name and errors that name the line."""

import contextlib
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.formats import limits, stream
from replay.formats.decoding import as_utf8
from replay.formats.output import FORMULA
from replay.formats.tables import numbers, workbook
from replay.formats.tables.cells import HEADER_WITHIN, split_cells
from replay.phrases import quoted
from replay.progress import silent

_SAMPLE = 20_000  # rows of a column that are searched for its decimal mark


@dataclass(frozen=True, eq=False)
class Table:
    path: Path  # with the sheet's name after it, where a workbook has several
    columns: dict[str, Any]  # Arrow text, trimmed; an empty cell is null
    lines: Ints
    doubled: frozenset[str]  # names that head two different columns
    sheet: str = ""
    encoding: str = "utf-8"
    hidden: bool = False  # a sheet that its workbook does not show
    # For small files that were read end to end: each one, and the lines that come before it.
    joined: dict[Path, int] = field(default_factory=dict)

    @property
    def file(self) -> Path:
        return Path(str(self.path).removesuffix(f" [{self.sheet}]"))

    @cached_property
    def paths(self) -> list[Path]:
        return list(self.joined) or [self.path]

    @cached_property
    def places(self) -> tuple[Ints, Ints]:
        """For each row: its file, as an index into `paths`, and its line there."""
        before = np.array(list(self.joined.values()) or [0])
        file = np.searchsorted(before, self.lines).clip(1) - 1
        return file, self.lines - before[file]

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> str | None:
        """The column of this name. The exact case wins."""
        name = unicodedata.normalize("NFC", name)
        found = (
            [name]
            if name in self.columns
            else [n for n in self.columns if n.lower() == name.lower()]
        )
        if len(found) > 1 or self.doubled.intersection(found):
            raise InputError(f"{self.path}: two columns are called “{name}”. Rename one.")
        return found[0] if found else None

    def require(self, names: Iterable[str]) -> list[str]:
        found = {name: self.find(name) for name in names}
        if missing := [name for name, column in found.items() if column is None]:
            raise InputError(
                f"{self.path}: no column {', '.join(f'“{name}”' for name in missing)}. Add it, or "
                f"rename the column that holds it. The header has: {self.listed()}"
            )
        return [column for column in found.values() if column]

    def listed(self) -> str:
        names = [name[:40] for name in self.columns]
        return ", ".join(names[:30]) + (", …" if len(names) > 30 else "")

    def error(self, row: int, column: str, problem: str) -> InputError:
        file, line = (values[row] for values in self.places)
        return InputError(f"{self.paths[file]}, line {line}, column “{column}”: {problem}")

    def refuse(self, wrong: Bools, column: str, problem: str) -> None:
        """Raises for the first wrong row; `{}` in the problem stands for its cell."""
        if wrong.any():
            row = int(wrong.argmax())
            cell = " ".join((self.columns[column][row].as_py() or "").split())[:60]
            raise self.error(row, column, problem.replace("{}", f"“{cell}”"))

    def text(self, column: str, optional: bool = False) -> "pd.Series[str]":
        """A column as text. If it is `optional`, NA and its like are missing, and not words."""
        cells = self.columns[column]
        if pc.any(pc.starts_with(cells, "'")).as_py():
            cells = pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1")
        return pd.Series(numbers.without_missing(cells) if optional else cells, dtype="str")

    def names(self, column: str) -> "pd.Series[str]":
        """A column as names to match with another file's, in which 44.0 is spelt 44."""
        values = self.text(column)
        whole = pc.match_substring_regex(pc.unique(self.columns[column]), r"^\d+\.0$")
        return values.str.removesuffix(".0") if pc.all(whole).as_py() else values

    def filled(self, column: str) -> "pd.Series[str]":
        values = self.text(column)
        self.refuse(
            values.isna().to_numpy(), column, "there is no value. Add one, or delete the row."
        )
        return values

    def numbers(self, column: str) -> Floats:
        try:
            return numbers.parse(self.columns[column], self._decimal_mark)
        except numbers.BadNumber as bad:
            cell = self.columns[column][bad.row].as_py()[:60]
            problem = (
                f"“{cell}” could have a decimal or a thousands mark. Save it with a decimal "
                "point and no thousands marks."
                if bad.ambiguous
                else f"“{cell}” is not a number. Correct it, or leave the cell empty if unknown."
            )
            raise self.error(bad.row, column, problem) from None

    def measured(self, column: str, limit: float = limits.COORDINATE) -> Floats:
        values = self.numbers(column)
        self.refuse(abs(values) > limit, column, "{} is too large. Check the column's unit.")
        return values

    def variable(self, column: str) -> Any:
        """A user's column: as numbers if every cell is one, or else as text. 007 is text."""
        cells = self.columns[column]
        distinct = pc.unique(cells)  # few, and enough to show that a column is text
        if not pc.any(pc.match_substring_regex(distinct, r"^(0\d|\+|\d{16}|\d+[eE]\d)")).as_py():
            with contextlib.suppress(numbers.BadNumber):
                values = numbers.parse(distinct, self._decimal_mark)
                return values[np.asarray(pc.index_in(cells, distinct))]
        return self.text(column)

    def where(self, kept: Bools) -> "Table":
        columns = {name: cells.filter(pa.array(kept)) for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[kept])

    @cached_property
    def _decimal_mark(self) -> str | None:
        return numbers.decimal_mark(cells[:_SAMPLE] for cells in self.columns.values())


def read_tables(
    path: Path,
    expected: Collection[str] = (),
    headed: bool = True,
    most_rows: int = limits.ROWS,
    encoding: str = "",
) -> list[Table]:
    """A file's table, or one for each sheet. `expected` names columns that help to find the
    header, and `encoding` is for a file that is not Unicode."""
    limits.check_size(path, limits.TABLE_BYTES)
    if not workbook.is_workbook(path):
        data, encoding = as_utf8(_unpacked(path, most_rows), path, encoding)
        return [replace(parse_table(path, data, expected, headed), encoding=encoding)]
    sheets, tables = workbook.sheets(path) or [("", b"", False)], []
    for name, data, hidden in sheets:
        sheet = unicodedata.normalize("NFC", name) if len(sheets) > 1 else ""
        place = Path(f"{path} [{sheet}]") if sheet else path
        table = parse_table(place, as_utf8(data, place)[0], expected, headed)
        tables.append(replace(table, sheet=sheet, hidden=hidden))
    return tables


def read_table(
    path: Path, expected: Collection[str] = (), headed: bool = True, most_rows: int = limits.ROWS
) -> Table:
    """Read a file's one table. Of several sheets, it is the only one with the expected columns."""
    tables = read_tables(path, expected, headed, most_rows)
    fitting = [table for table in tables if all(map(table.find, expected))] or tables[:1]
    if len(fitting) > 1:
        sheets = quoted(table.sheet for table in fitting)
        raise InputError(f"{path}: the sheets {sheets} each hold a table. Put them on one sheet.")
    return fitting[0]


def _unpacked(path: Path, most_rows: int) -> bytes:
    blocks, lines = [], 0
    try:
        for block in stream.blocks(path, limits.TABLE_BYTES, silent):
            blocks.append(block)
            lines += block.count(b"\n")
            limits.check_count(path, lines - HEADER_WITHIN, most_rows, "rows")
    except stream.DAMAGE as error:
        raise stream.damaged(path, error) from None
    return b"".join(blocks)


def parse_table(
    path: Path, data: bytes, expected: Collection[str] = (), headed: bool = True
) -> Table:
    """The table in these UTF-8 bytes, without empty rows and repeated headers."""
    cells = split_cells(path, data, expected, headed)
    columns: dict[str, Any] = {}
    seen: Counter[str] = Counter()
    doubled = set()
    for number, name in enumerate(cells.header):
        column = pc.utf8_trim_whitespace(cells.columns[number])
        cells.columns[number] = None  # frees the untrimmed copy
        if pc.any(blank := pc.equal(column, "")).as_py():
            column = pc.if_else(blank, None, column)
        is_copy = name in columns and column.equals(columns[name])
        if is_copy or (not name and column.null_count == len(column)):
            continue
        name = name or f"column {number + 1}"
        seen[name] += 1
        if seen[name] > 1:
            doubled.add(name)
            name = f"{name} ({seen[name]})"
        columns[name] = column
    table = Table(path, columns, cells.lines, frozenset(doubled))
    empty = reduce(pc.and_, (pc.is_null(column) for column in columns.values()))
    # Files joined end to end repeat their header.
    named = (pc.equal(column, name) for name, column in columns.items() if name in cells.header)
    header = pc.fill_null(reduce(pc.and_, named), False)
    skipped = np.array(pc.or_(empty, header), bool)
    return table.where(~skipped) if skipped.any() else table
