"""Lays out a figure's charts in rows, at the final width, and paints them. A unit is 1/96 inch."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontDatabase, QImage, QPainter

from replay.errors import InputError
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Layers
from replay.plotting.canvas.chart import Chart, sentences, wrap
from replay.plotting.canvas.chart_layout import ChartLayout
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import GREY, LIGHT, Theme
from replay.plotting.charts.page import Page, PageChart
from replay.plotting.export import wording
from replay.plotting.figure_options import TWO_COLUMNS, FigureOptions

UNITS_PER_MM = 96 / 25.4
_GUTTER = 14.0
_PRINT_MARGIN, _VIDEO_MARGIN = 3.0, 12.0
_NARROWEST = 17.5  # type sizes: below this a plot's axes crowd it
_SLIMMEST = 15
_LOWEST = 3  # type sizes: the least height of a plotting area
_SMALLEST_WORDS = 4.5  # points: smaller type is hard to read in print
_MOST_PIXELS = 250_000_000  # nearly twice an A4 page at 1200 dpi, and under 2 GB to save
_Row = list[tuple[ChartLayout, float]]  # each chart, with its width


def theme_of(options: FigureOptions) -> Theme:
    """The colours and font that a figure's options ask for: light or grey, whatever the window's
    theme."""
    if options.font and not QFontDatabase.hasFamily(options.font):
        raise InputError(
            f"The font “{options.font}” is not installed. Leave it out for {fonts.SANS}."
        )
    return replace(GREY if options.grey else LIGHT, font=options.font or fonts.SANS)


class Sheet:
    """One laid-out figure, ready to paint on any device."""

    def __init__(
        self,
        charts: list[Chart],
        options: FigureOptions,
        notice: str = "",
        theme: Theme | None = None,
    ) -> None:
        """Lays out the charts. `notice` is the footer that marks simulated data, which no wording
        can remove."""
        if not charts:
            raise InputError("There is nothing to draw. Choose a panel that these data can fill.")
        self.theme = theme or theme_of(options)
        self.options, self._as_given, self._notice = options, charts, notice
        wanted = wording.changes(options.wording)
        self.charts = [
            wording.reworded(chart, n, wanted, options.titles, self.theme)
            for n, chart in enumerate(charts)
        ]
        self.width = options.width_mm * UNITS_PER_MM
        self.margin = _VIDEO_MARGIN if self.theme.live else _PRINT_MARGIN
        self.notice = wrap(notice, self.width - 2 * self.margin, self.theme)
        self._foot = len(self.notice) * self.theme.size * 1.5 + self.margin
        self.cells: list[tuple[ChartLayout, QRectF]] = []
        self._arrange()

    def _arrange(self) -> None:
        """Fills `cells`, and sets the `height` and the `bottom` of the charts."""
        rows, foot = self._layouts(), self._foot
        # All but the plotting areas.
        self.furniture = self.margin + foot + _GUTTER * 0.8 * (len(rows) - 1)
        self.furniture += sum(row[0][0].above + max(p.below for p, _ in row) for row in rows)
        heights = self._heights(rows)  # of each row's plotting areas
        top = self.margin
        for row, tall in zip(rows, heights, strict=True):
            top = self._place(row, top, tall) + _GUTTER * 0.8
        self.height = self.options.height_mm * UNITS_PER_MM or math.ceil(top - _GUTTER * 0.8 + foot)
        self.bottom = self.height - foot

    @property
    def words(self) -> dict[str, str]:
        """Every part that `wording` can change, with the words that it has unchanged."""
        return wording.all_words(self._as_given, self.theme)

    def unmatched(self, parts: Sequence[str]) -> list[str]:
        return wording.unmatched(parts, self._as_given, self.theme)

    @property
    def caption(self) -> str:
        """A draft caption for the figure, which says what the panels' titles would."""
        several = len(self.charts) > 1
        parts = [
            f"({wording.letter(n) or n + 1}) {chart.caption}" if several else chart.caption
            for n, chart in enumerate(self._as_given)
        ]
        return " ".join([*parts, sentences(self._notice)]).strip()

    @property
    def advice(self) -> str:
        """A warning with remedies if a page's words are too small to print, or else ""."""
        pages = [
            (placed.chart.type_size(placed.frame(rect), self.theme) * 0.75, placed.chart)
            for placed, rect in self.cells
            if isinstance(placed.chart, PageChart)
        ]
        if not pages or (smallest := min(pages, key=itemgetter(0)))[0] >= _SMALLEST_WORDS:
            return ""
        (points, page), options = smallest, self.options
        several = isinstance(page, Page) and len(page.scanpath.blocks) > 1
        remedies = {
            f"use two columns ({TWO_COLUMNS:g} mm)": options.width_mm < TWO_COLUMNS,
            "allow more height": options.height_mm,
            "put the page above the plots": options.beside,
            "crop it to the text": options.crop == "screen",
            "crop it to a paragraph": options.crop == "text" and several,
        }
        remedy = ", or ".join(text for text, helps in remedies.items() if helps) or "widen it"
        return f"The page's words print at only {points:.1f} pt. To enlarge them, {remedy}."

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

    def _layouts(self) -> list[_Row]:
        lettered, rows, n = self.options.letters and 1 < len(self.charts) <= 26, [], 0
        for charts in self._rows():
            room = self.width - 2 * self.margin - _GUTTER * (len(charts) - 1)
            row = []
            for chart in charts:
                width = room * chart.weight / sum(one.weight for one in charts)
                letter, n = wording.letter(n) if lettered else "", n + 1
                row.append(
                    (
                        ChartLayout(
                            chart, width, self.theme, letter, self.options.legends, in_row=True
                        ),
                        width,
                    )
                )
            # Plots in a row share their top and bottom.
            above = max(placed.above for placed, _ in row)
            for placed, _ in row:
                placed.above = above
            rows.append(row)
        return rows

    def _heights(self, rows: list[_Row]) -> list[float]:
        natural = np.array([max(p.chart.height(w, self.theme) for p, w in row) for row in rows])
        if not self.options.height_mm:
            return list(natural)
        room = self.options.height_mm * UNITS_PER_MM - self.furniture
        least = np.minimum(natural, _LOWEST * self.theme.size)
        if room < least.sum():
            needed = math.ceil((self.furniture + least.sum()) / UNITS_PER_MM)
            raise InputError(
                f"These panels need a height of at least {needed} mm. "
                "Raise it, or leave out panels, titles or legends."
            )
        # A page that fills its width gains nothing from more height, so the plots take it.
        plots = np.array([not isinstance(row[0][0].chart, PageChart) for row in rows])
        share = natural - least if room < natural.sum() else natural * (plots | ~plots.any())
        return list(natural + (room - natural.sum()) * share / share.sum())

    def _place(self, row: _Row, top: float, tall: float) -> float:
        left = self.margin
        for placed, width in row:
            self.cells.append(
                (placed, QRectF(left, top, width, placed.above + tall + placed.below))
            )
            left += width + _GUTTER
        return top + tall + max(placed.above + placed.below for placed, _ in row)

    def frame(self, placed: ChartLayout, rect: QRectF) -> Frame:
        return placed.frame(rect)

    def paint(self, painter: QPainter, layers: list[Layers] | None = None) -> None:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if not isinstance(painter.device(), QImage):  # which is filled already
            painter.fillRect(QRectF(0, 0, self.width, self.height), self.theme.paper)
        for n, (placed, rect) in enumerate(self.cells):
            placed.paint(painter, rect, self.frame(placed, rect), layers[n] if layers else None)
        for n, line in enumerate(self.notice):
            down = self.bottom + (n + 0.7) * self.theme.size * 1.5
            Canvas(painter, PIXELS, self.theme).text(
                self.width - self.margin, down, line, self.theme.muted, 1
            )

    def image(
        self, wide: int, high: int | None = None, layers: list[Layers] | None = None
    ) -> QImage:
        """Paints the figure into an image `wide` by `high` pixels; by default, as high as it needs.
        `layers` keeps each chart's unchanged marks from one frame of a video to the next."""
        scale = wide / self.width
        high = high or round(self.height * scale)
        if wide * high > _MOST_PIXELS:
            raise InputError(
                f"{wide:,} × {high:,} pixels is over {_MOST_PIXELS // 10**6} million. "
                "Lower the dpi, or use PDF."
            )
        image = QImage(wide, high, QImage.Format.Format_RGB32)
        image.fill(self.theme.paper)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter, layers)
        return image

    def at_dpi(self) -> QImage:
        """Paints the figure into an image of the size and resolution that its options state."""
        wide, high = (
            round(mm / 25.4 * self.options.dpi)
            for mm in (self.options.width_mm, self.options.height_mm)
        )
        return self.image(wide, high)
