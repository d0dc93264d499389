"""The page, with a zoom that can follow the reader."""

import math

from replay.app.parts.chart_view import ChartView
from replay.plotting.canvas.chart import Chart, Range
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.page import Page

# Sizes of the page's type in the window, in pixels.
_LEGIBLE = 11.0  # from which the whole page shows
_COMFORTABLE = 15.0  # the most that is zoomed to
_FOR_WHOLE_LINES = 9.0  # which will do if it spares moving from side to side on every line
_EDGE = 0.15  # of the view: the eyes may come this near its edge before it moves
_BEHIND = 0.3  # of the view: how much of what has been read stays in it after a move


class PageView(ChartView):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.following = False
        self._followed: Frame | None = None  # where the view last stood

    def reset_zoom(self) -> None:
        self._followed = None
        super().reset_zoom()

    def show_chart(self, chart: Chart | None, theme: Theme) -> None:
        super().show_chart(chart, theme)
        if self.following and self.zoomed and isinstance(chart, Page):
            self.frame = _on_the_eyes(self.frame, chart)  # at the user's own zoom
            self.box.setRange(xRange=self.frame.x, yRange=self.frame.y)

    def unzoomed(self, whole: Frame) -> Frame:
        if not self.following or not isinstance(page := self.chart, Page):
            return whole
        type_size = page.type_size(whole, self.theme) / whole.scale  # on the reader's screen
        if whole.scale * type_size >= _LEGIBLE:
            return whole
        rect, (left, _, right, _) = whole.rect, page.bounds
        scale = min(rect.width() / (right - left), _COMFORTABLE / type_size)
        if scale * type_size < _FOR_WHOLE_LINES:
            scale = _COMFORTABLE / type_size
        if not self._followed or self._followed.rect != rect:
            x, y = whole.x[0], whole.y[1]
            across, down = rect.width() / scale, rect.height() / scale
            self._followed = Frame(rect, (x, x + across), (y + down, y))
        self._followed = _on_the_eyes(self._followed, page, page.headroom * self.theme.size)
        return self._followed


def _on_the_eyes(frame: Frame, page: Page, headroom: float = 0) -> Frame:
    """`headroom` is in the window's pixels."""
    left, top, right, bottom = page.bounds
    x, y = (float(values[page.moment.fixation]) for values in (page.scanpath.x, page.scanpath.y))
    across = following(frame.x, x, (left, right))
    high, low = following((frame.y[1], frame.y[0]), y, (top - headroom / frame.scale, bottom))
    return Frame(frame.rect, across, (low, high))


def following(shown: Range, eyes: float, page: Range) -> Range:
    """Along one axis. It moves seldom and far, as text that slides is hard to read."""
    low, high = shown
    span = high - low
    if math.isfinite(eyes) and not low + _EDGE * span <= eyes <= high - _EDGE * span:
        low = eyes - _BEHIND * span
    low = min(max(low, page[0]), page[1] - span)
    if span > page[1] - page[0]:
        low = (page[0] + page[1] - span) / 2
    return shown if math.isclose(low, shown[0], abs_tol=1e-6) else (low, low + span)
