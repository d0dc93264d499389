"""A figure: charts in rows, laid out for the final width. One unit is 1/96 inch."""

import math
import string
from dataclasses import replace
from itertools import groupby

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontDatabase, QImage, QPainter

from replay.errors import InputError
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Layers
from replay.plotting.canvas.chart import Chart, wrap
from replay.plotting.canvas.chart_layout import ChartLayout
from replay.plotting.canvas.frame import PIXELS
from replay.plotting.canvas.theme import GREY, LIGHT, Theme
from replay.plotting.charts.page import PageChart
from replay.plotting.figure_options import FigureOptions

UNITS_PER_MM = 96 / 25.4
_MARGIN, _GUTTER = 3.0, 14.0
_NARROWEST = 17.5  # type sizes: below this a plot's axes crowd it
_SLIMMEST = 15
ILLEGIBLE = "The words do not fit at 7 pt, so they are drawn as bars. Widen the figure, or crop it."
_MOST_PIXELS = 400_000_000


def theme_of(options: FigureOptions) -> Theme:
    """Figures are light, whatever the window's theme."""
    if options.font and not QFontDatabase.hasFamily(options.font):
        raise InputError(
            f"The font “{options.font}” is not installed. Leave it out for {fonts.SANS}."
        )
    return replace(GREY if options.grey else LIGHT, font=options.font or fonts.SANS)


class Sheet:
    def __init__(
        self,
        charts: list[Chart],
        options: FigureOptions,
        notice: str = "",
        theme: Theme | None = None,
    ) -> None:
        if not charts:
            raise InputError("There is nothing to draw. Choose a panel that these data can fill.")
        self.charts = charts
        self.theme = theme or theme_of(options)
        self.options = options
        self.width = options.width_mm * UNITS_PER_MM
        self.cells: list[tuple[ChartLayout, QRectF]] = []
        top = _MARGIN
        for row in self._rows():
            top = self._place(row, top) + _GUTTER * 0.8
        self.notice = wrap(notice, self.width - 2 * _MARGIN, self.theme)
        self.bottom = top - _GUTTER * 0.8
        self.height = math.ceil(self.bottom + len(self.notice) * self.theme.size * 1.5 + _MARGIN)

    @property
    def illegible(self) -> bool:
        """Whether a page's words are drawn as bars, because 7 pt would not fit."""
        pages = ((p.chart, r) for p, r in self.cells if isinstance(p.chart, PageChart))
        return any(not page.legible(rect.width(), self.theme) for page, rect in pages)

    def _rows(self) -> list[list[Chart]]:
        most, rows = max(1, int(self.width / (_NARROWEST * self.theme.size))), []

        def kind(chart: Chart) -> str:
            if chart.wide or (isinstance(chart, PageChart) and not self.options.beside):
                return "page"
            return "slim" if chart.slim and most == 1 else "plot"

        for name, run in groupby(self.charts, kind):
            charts = list(run)
            room = {"page": 1, "plot": most, "slim": self.width // (_SLIMMEST * self.theme.size)}
            # Even numbers of plots come in pairs that are meant to be compared.
            across = min(int(room[name]), 2 if len(charts) % 2 == 0 else 3)
            rows += [charts[n : n + across] for n in range(0, len(charts), across)]
        return rows

    def _place(self, row: list[Chart], top: float) -> float:
        share = (self.width - 2 * _MARGIN - _GUTTER * (len(row) - 1)) / sum(c.weight for c in row)
        lettered = self.options.letters and 1 < len(self.charts) <= 26
        parts = []
        for n, chart in enumerate(row, len(self.cells)):
            letter = string.ascii_lowercase[n] if lettered else ""
            parts.append(
                ChartLayout(chart, share * chart.weight, self.theme, letter, self.options.legends)
            )
        # Plots in a row share their top and bottom.
        above = max(p.above for p in parts)
        tall = max(p.chart.height(share * p.chart.weight, self.theme) for p in parts)
        left = _MARGIN
        for placed in parts:
            placed.above = above
            rect = QRectF(left, top, share * placed.chart.weight, above + tall + placed.below)
            self.cells.append((placed, rect))
            left = rect.right() + _GUTTER
        return top + above + tall + max(p.below for p in parts)

    def paint(self, painter: QPainter, layers: list[Layers] | None = None) -> None:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if not isinstance(painter.device(), QImage):  # which is filled already
            painter.fillRect(QRectF(0, 0, self.width, self.height), self.theme.paper)
        for n, (placed, rect) in enumerate(self.cells):
            placed.paint(painter, rect, placed.frame(rect), layers[n] if layers else None)
        for n, line in enumerate(self.notice):
            down = self.bottom + (n + 0.7) * self.theme.size * 1.5
            Canvas(painter, PIXELS, self.theme).text(
                self.width - _MARGIN, down, line, self.theme.muted, 1
            )

    def image(
        self, wide: int, high: int | None = None, layers: list[Layers] | None = None
    ) -> QImage:
        scale = wide / self.width
        high = high or round(self.height * scale)
        if wide * high > _MOST_PIXELS:
            raise InputError(f"{wide} × {high} pixels is too large. Lower the dpi, or use PDF.")
        image = QImage(wide, high, QImage.Format.Format_RGB32)
        image.fill(self.theme.paper)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter, layers)
        return image

    def at_dpi(self) -> QImage:
        return self.image(round(self.options.width_mm / 25.4 * self.options.dpi))
