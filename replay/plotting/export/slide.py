"""A frame of a video for a talk: 16:9, filled to its edges, in type that a room can read."""

import copy
import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF

from replay.plotting.canvas.chart import Chart
from replay.plotting.canvas.chart_layout import ChartLayout
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.following import Follower
from replay.plotting.charts.gap_plot import GapPlot
from replay.plotting.charts.page import Page, PageChart
from replay.plotting.charts.searcher_plots import BeliefPlot, PathPlot
from replay.plotting.charts.stimulus import VERY_TALL
from replay.plotting.export.sheet import Sheet
from replay.plotting.figure_options import FigureOptions

# So small a layout is magnified, lines and all: its labels are 16 pt on a slide of 7.5 inches.
SIZE_MM = 208, 117
_PAGE_SHARE = 0.6  # of the height; or, for a tall page, of the width
_GUTTER = 12.0
_MOST_IN_A_ROW = 3


class Slide(Sheet):
    """A 16:9 sheet, whose charts share the frame as the window's panes do, without subtitles."""

    def __init__(
        self,
        charts: list[Chart],
        options: FigureOptions,
        notice: str,
        theme: Theme,
        follower: Follower,
    ) -> None:
        """Lays out one frame. `follower` zooms in on a page whose words would be too small, and
        keeps its place from frame to frame."""
        self.follower = follower
        super().__init__(charts, options, notice, theme)

    def _arrange(self) -> None:
        self.height = self.width * SIZE_MM[1] / SIZE_MM[0]
        self.bottom = self.height - self._foot
        whole = QRectF(0, 0, self.width, self.bottom).adjusted(
            self.margin, self.margin, -self.margin, 0
        )
        charts = [self._brief(*pair) for pair in zip(self.charts, self._as_given, strict=True)]
        pages = [chart for chart in charts if isinstance(chart, PageChart)]
        plots = [chart for chart in charts if not isinstance(chart, PageChart)]
        tall = any(page.stimulus.shape > VERY_TALL for page in pages) and len(plots) <= 2
        places = _grid(pages or plots, whole, _MOST_IN_A_ROW)
        if pages and plots:
            first, rest = _divided(whole, [_PAGE_SHARE, 1 - _PAGE_SHARE], across=tall)
            places = _grid(pages, first, _MOST_IN_A_ROW)
            places |= _grid(plots, rest, 1 if tall else _MOST_IN_A_ROW)
        self.cells = [(self._layout(chart, places[chart]), places[chart]) for chart in charts]

    @staticmethod
    def _brief(chart: Chart, as_given: Chart) -> Chart:
        """The chart without its subtitle, unless the author has reworded that."""
        if chart.notes == as_given.notes:
            chart = copy.copy(chart)
            chart.notes = ()
        return chart

    def _layout(self, chart: Chart, rect: QRectF) -> ChartLayout:
        return ChartLayout(chart, rect.width(), self.theme, legends=self.options.legends)

    def frame(self, placed: ChartLayout, rect: QRectF) -> Frame:
        whole, page = placed.frame(rect), placed.chart
        return self.follower.frame(whole, page, self.theme) if isinstance(page, Page) else whole


def fewer(usual: list[Chart]) -> list[Chart]:
    """Simplifies the default charts for a slide: the searcher keeps one plot, and where the page
    flags the stops, the Gap plot's legend leaves them out."""
    flagged = any(isinstance(chart, Page) and chart.stops for chart in usual)
    kept: list[Chart] = []
    for chart in usual:
        if isinstance(chart, GapPlot):
            chart.names_stops = not flagged
        if isinstance(chart, BeliefPlot):
            kept.append(BeliefPlot(chart.search, alone=True))
        elif not isinstance(chart, PathPlot):
            kept.append(chart)
    return kept


def _grid(charts: Sequence[Chart], room: QRectF, most: int) -> dict[Chart, QRectF]:
    """Gives each chart a rectangle of `room`, in rows of at most `most`, as even as may be."""
    across = math.ceil(len(charts) / math.ceil(len(charts) / most))
    rows = [charts[n : n + across] for n in range(0, len(charts), across)]
    return {
        chart: cell
        for row, strip in zip(rows, _divided(room, [1] * len(rows), across=False), strict=True)
        for chart, cell in zip(row, _divided(strip, [c.weight for c in row], True), strict=True)
    }


def _divided(room: QRectF, shares: Sequence[float], across: bool) -> list[QRectF]:
    length = (room.width() if across else room.height()) - _GUTTER * (len(shares) - 1)
    parts, start = [], 0.0
    for share in shares:
        size = length * share / sum(shares)
        parts.append(
            QRectF(room.left() + start, room.top(), size, room.height())
            if across
            else QRectF(room.left(), room.top() + start, room.width(), size)
        )
        start += size + _GUTTER
    return parts
