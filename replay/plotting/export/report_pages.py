"""Headings, paragraphs, tables and figures, flowed over the pages of a PDF.

One unit is 1/96 inch, as in figures. Users' text is only ever drawn as plain text.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPageSize, QPainter

from replay.arrays import Bools
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import printable
from replay.plotting.canvas.theme import LIGHT, colour
from replay.plotting.export import figure_files
from replay.plotting.export.sheet import UNITS_PER_MM, Sheet
from replay.plotting.figure_options import TWO_COLUMNS

WIDTH = TWO_COLUMNS * UNITS_PER_MM
_MARGIN = 18 * UNITS_PER_MM  # above and below
_TITLE, _HEADING, _BODY, _SMALL = 24, 16, 12, 10  # type sizes
_PADDING = 5  # on each side of a cell's text
_MOST_SPARE = 50  # added to a column, so that the eye can follow a row
_UNDIVIDED = 14  # rows of a table that stays on one page
_LONGEST_CELL = 400  # characters
_WRAPPED = int(Qt.TextFlag.TextWordWrap)
_LEFT, _RIGHT = int(Qt.AlignmentFlag.AlignLeft), int(Qt.AlignmentFlag.AlignRight)
_NUMERIC = re.compile(r"[\d.,–−<%() ]*(to [\d.,−) ]+)?")


@dataclass(frozen=True)
class Strip:
    """A block of the report, such as a paragraph or a table's row, that no page break divides."""

    height: float
    paint: Callable[[QPainter], None]
    before: float = 0  # space, except at the top of a page
    keep: bool = False  # on one page with what follows
    header: "Strip | None" = None  # repeated above it, if it begins a page


class ReportPages:
    """Collects a report's content in order, and then lays it out as a PDF."""

    def __init__(self, title: str, footer: str) -> None:
        self.title, self.footer = title, footer
        self.strips = [_text(title, _TITLE, bold=True)]

    def heading(self, text: str) -> None:
        self.strips.append(_text(text, _HEADING, bold=True, before=24, keep=True))

    def paragraph(self, text: str, bold: bool = False, keep: bool = False) -> None:
        if text:
            self.strips.append(_text(text, _BODY, bold=bold, before=8, keep=keep))

    def caption(self, text: str) -> None:
        """Adds a caption, which stays on one page with the figure or table that follows it."""
        self.strips.append(_text(text, _SMALL, tone=LIGHT.muted, before=12, keep=True))

    def figure(self, sheet: Sheet) -> None:
        self.strips.append(Strip(sheet.height, sheet.paint, before=8))

    def table(self, table: pd.DataFrame, marked: Bools | None = None) -> None:
        """Adds a table, with its cells as text. Cells are highlighted where `marked`, an array of
        the table's shape, is true."""
        names = [printable(str(name))[:_LONGEST_CELL] for name in table.columns]
        cells = [[_cell(cell) for cell in row] for row in table.to_numpy().tolist()]
        columns = list(zip(*cells, strict=True))
        widths = _widths(names, columns)
        sides = [_RIGHT if all(map(_NUMERIC.fullmatch, column)) else _LEFT for column in columns]
        marked = np.zeros(table.shape, bool) if marked is None else marked
        header = _row(names, widths, sides, [False] * len(names), None, keep=True)
        self.strips.append(header)
        for number, (row, marks) in enumerate(zip(cells, marked.tolist(), strict=True)):
            # Of a long table, neither the first row nor the last stands alone on a page.
            joined = len(cells) <= _UNDIVIDED or number in (0, len(cells) - 2)
            keep = joined and number < len(cells) - 1
            self.strips.append(_row(row, widths, sides, marks, header, keep))

    def pdf(self, page_size: str, description: str) -> tuple[bytes, int]:
        """Returns the PDF's bytes and its number of pages. `description` is its metadata."""
        size = QPageSize(QPageSize.PageSizeId[page_size])
        paper = size.size(QPageSize.Unit.Millimeter) * UNITS_PER_MM
        pages, left = self._paginate(paper.height() - 2 * _MARGIN), (paper.width() - WIDTH) / 2
        writer = figure_files.pdf_writer(buffer := QBuffer(), description)
        writer.setPageSize(size)
        writer.setPageMargins(QMarginsF())
        writer.setTitle(self.title)
        with QPainter(writer) as painter:
            for number, page in enumerate(pages, 1):
                if number > 1:
                    writer.newPage()
                footer = _text(
                    f"{self.footer} · page {number} of {len(pages)}", _SMALL, LIGHT.muted
                )
                for top, strip in (*page, (paper.height() - 1.7 * _MARGIN, footer)):
                    painter.save()
                    painter.translate(left, _MARGIN + top)
                    strip.paint(painter)
                    painter.restore()
        return bytes(buffer.data().data()), len(pages)

    def _paginate(self, room: float) -> list[list[tuple[float, Strip]]]:
        pages: list[list[tuple[float, Strip]]] = [[]]
        down, together = 0.0, []
        for strip in self.strips:
            together.append(strip)
            if strip.keep and strip is not self.strips[-1]:
                continue
            if down and down + sum(one.before + one.height for one in together) > room:
                pages.append([])
                down, header = 0, together[0].header
                together = [header, *together] if header else together
            for one in together:
                down += one.before if down else 0
                pages[-1].append((down, one))
                down += one.height
            together = []
        return pages


def _cell(value: object) -> str:
    text = printable(str(value))
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"


def _height(text: str, width: float, size: int, bold: bool, flags: int) -> float:
    metrics = QFontMetricsF(fonts.font(fonts.SANS, size, bold))
    return metrics.boundingRect(QRectF(0, 0, width, 0), flags, text or " ").height()


def _wrapping(text: str, width: float, size: int, bold: bool) -> int:
    """Qt's flag for wrapping a text: between words, or anywhere if a word is wider than a line."""
    fits = all(fonts.width(word, fonts.SANS, size, bold) <= width for word in text.split())
    return _WRAPPED if fits else int(Qt.TextFlag.TextWrapAnywhere)


def _text(
    text: str,
    size: int,
    tone: str = LIGHT.ink,
    bold: bool = False,
    before: float = 0,
    keep: bool = False,
) -> Strip:
    text = printable(text)
    flags = _wrapping(text, WIDTH, size, bold)
    height = _height(text, WIDTH, size, bold, flags)

    def paint(painter: QPainter) -> None:
        painter.setFont(fonts.font(fonts.SANS, size, bold))
        painter.setPen(colour(tone))
        painter.drawText(QRectF(0, 0, WIDTH, 2 * height), flags, text)

    return Strip(height, paint, before, keep)


def _widths(names: list[str], columns: Sequence[Sequence[str]]) -> list[float]:
    """The width of each column of a table. Cells stay on one line where there is room; headings
    wrap first, then the widest cells."""

    def widest(texts: Sequence[str], bold: bool) -> float:
        sizes = (fonts.width(text, fonts.SANS, _SMALL, bold) for text in texts)
        return max(sizes, default=0) + 2 * _PADDING + 1

    pairs = list(zip(names, columns, strict=True))
    needed = np.array([max(widest(n.split(), True), widest(cells, True)) for n, cells in pairs])
    if needed.sum() <= WIDTH:
        wanted = np.maximum(needed, [widest([name], True) for name in names])
        spare, lacking = WIDTH - needed.sum(), wanted - needed
        needed += lacking * min(1, spare / max(lacking.sum(), 1))
        return list(needed + min((WIDTH - needed.sum()) / len(needed), _MOST_SPARE))
    # The limit at which the columns, none wider than it, just fill the page.
    limits = np.sort(np.append(needed, 0))
    return list(
        np.minimum(needed, np.interp(WIDTH, np.minimum.outer(limits, needed).sum(1), limits))
    )


def _row(
    cells: list[str],
    widths: list[float],
    sides: list[int],
    marks: list[bool],
    header: Strip | None,
    keep: bool,
) -> Strip:
    """One row of a table, under its `header` row. With no `header`, it is the header row itself."""
    boxes, left = [], 0.0
    for text, width, side, marked in zip(cells, widths, sides, marks, strict=True):
        inner, bold = width - 2 * _PADDING, marked or not header
        flags = side | _wrapping(text, inner, _SMALL, bold)
        boxes.append((text, left, inner, flags, bold, _height(text, inner, _SMALL, bold, flags)))
        left += width
    height = max(box[-1] for box in boxes) + 6

    def paint(painter: QPainter) -> None:
        for (text, left, inner, flags, bold, tall), marked in zip(boxes, marks, strict=True):
            if marked:
                tint = colour(LIGHT.pale(LIGHT.related, 0.45))
                painter.fillRect(QRectF(left, 0, inner + 2 * _PADDING, height), tint)
            painter.setFont(fonts.font(fonts.SANS, _SMALL, bold))
            painter.setPen(colour(LIGHT.ink))
            top = 3 if header else height - tall - 3
            painter.drawText(QRectF(left + _PADDING, top, inner, 2 * tall), flags, text)
        rule = colour(LIGHT.grid if header else LIGHT.muted)
        painter.fillRect(QRectF(0, height - 0.7, sum(widths), 0.7), rule)

    return Strip(height, paint, 0 if header else 6, keep, header)
