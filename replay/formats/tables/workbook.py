"""A workbook's sheets, each as the text of a tab-separated table."""

import csv
import datetime
import io
import re
import zipfile
from pathlib import Path
from typing import IO, Any

from replay.errors import InputError
from replay.formats import limits

_SIGNS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SHEET = re.compile(r"worksheets/[^/]+\.xml$")
# A cell that holds something: an empty one closes its own tag.
_CELL = rb'c\s(?:[^>]*?\s)?r="(%s)(\d{1,8})"[^>]*(?<!/)>'
_ANY_CELL, _CELL_BEYOND_Z = (re.compile(_CELL % column) for column in (b"[A-Z]+", b"[A-Z]{2,3}"))
_BLOCK = 2**22
# The reader holds every cell of the rectangle around the data, at about 40 bytes each.
_SMALL_RECTANGLE = 2_000_000  # cells
_SPARSEST = 50  # cells of the rectangle for each that holds something


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _SIGNS


def sheets(path: Path) -> list[tuple[str, bytes, bool]]:
    """The sheets that hold anything: each one's name, its text in UTF-8, and if it is hidden."""
    import python_calamine

    try:
        if zipfile.is_zipfile(path):
            _check_extent(path)
        with path.open("rb") as file:
            book = python_calamine.CalamineWorkbook.from_filelike(file)
            texts = {
                name: _as_text(
                    book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
                )
                for name in book.sheet_names
            }
            visible = python_calamine.SheetVisibleEnum.Visible
            hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != visible}
    except (python_calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: this workbook cannot be read ({error}). Save it as CSV."
        ) from None
    filled = (name for name, text in texts.items() if text.strip('\t\r\n "'))
    return [(name, texts[name].encode(), name in hidden) for name in filled]


def _check_extent(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(path, limits.WORKBOOK_BYTES, unpacked)
        for name in filter(_SHEET.search, archive.namelist()):
            with archive.open(name) as sheet:
                filled, lowest, widest = _extent(sheet)
            rectangle = lowest[1] * _column_number(widest[0])
            if rectangle > max(_SMALL_RECTANGLE, _SPARSEST * filled):
                column, row = lowest if lowest[1] > _column_number(widest[0]) else widest
                raise InputError(
                    f"{path}: the cell {column}{row} lies far outside the table. Delete it, "
                    "or copy the table to a new workbook."
                )


def _extent(sheet: IO[bytes]) -> tuple[int, tuple[str, int], tuple[str, int]]:
    """How many cells hold something, the lowest of them, and the furthest right (at least Z)."""
    filled, lowest, widest, rest = 0, ("A", 1), ("Z", 1), b""
    while block := sheet.read(_BLOCK):
        filled += block.count(b"</c>") + block.count(b":c>")
        block, rest = rest + block, block[-200:]
        # Rows stand in order, so the lowest cell is among the last.
        end = max(block.rfind(b"</c>"), block.rfind(b":c>"), 0)
        for column, row in _ANY_CELL.findall(block, max(0, end - 2**16), end)[-1:]:
            lowest = column.decode(), int(row)
        if wide := dict(_CELL_BEYOND_Z.findall(block)):
            cells = [widest, *((column.decode(), int(row)) for column, row in wide.items())]
            widest = max(cells, key=lambda cell: _column_number(cell[0]))
    return filled, lowest, widest


def _column_number(letters: str) -> int:
    return sum(
        (ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))
    )


def _as_text(rows: list[list[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([_typed(cell) for cell in row] for row in rows)
    return text.getvalue()


def _typed(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
