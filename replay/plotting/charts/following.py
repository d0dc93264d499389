"""A view of a page that is zoomed in far enough to be read, and moves on with the eyes."""

import math

from replay.plotting.canvas.chart import Range
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.page import Page

# Sizes of the page's type, in sizes of the labels' type.
_LEGIBLE = 0.92  # from which the whole page shows
_COMFORTABLE = 1.25  # the most that is zoomed to
_FOR_WHOLE_LINES = 0.6  # which will do if it spares moving from side to side on every line
_WORTH_IT = 1.15  # the least zoom for which part of the page is given up
_EDGE = 0.15  # of the view: the eyes may come this near its edge before it moves
_BEHIND = 0.3  # of the view: how much of what has been read stays in it after a move


class Follower:
    """Remembers where the view stands, from one moment of a screen to the next."""

    def __init__(self) -> None:
        self._last: Frame | None = None

    def frame(self, whole: Frame, page: Page, theme: Theme) -> Frame:
        """The frame in which to show a page: `whole`, the whole page's, if its words are legible
        there, or else one that is zoomed in on the current fixation."""
        type_size = page.type_size(whole, theme) / whole.scale / theme.size  # at a scale of 1
        if whole.scale * type_size >= _LEGIBLE:
            return whole
        rect, (left, _, right, _) = whole.rect, page.bounds
        across = (rect.width() - page.margin * theme.size) / (right - left)
        scale = min(across, _COMFORTABLE / type_size)
        if scale * type_size < _FOR_WHOLE_LINES:
            scale = _COMFORTABLE / type_size
        if scale < _WORTH_IT * whole.scale:
            return whole
        last = self._last
        if not last or last.rect != rect or not math.isclose(last.scale, scale):
            x, y = whole.x[0], whole.y[1]
            last = Frame(rect, (x, x + rect.width() / scale), (y + rect.height() / scale, y))
        self._last = on_the_eyes(last, page, theme)
        return self._last


def on_the_eyes(frame: Frame, page: Page, theme: Theme) -> Frame:
    """The frame, moved if need be to hold the page's current fixation."""
    left, top, right, bottom = page.extent(frame.scale, theme)
    x, y = (float(values[page.moment.fixation]) for values in (page.scanpath.x, page.scanpath.y))
    high, low = following((frame.y[1], frame.y[0]), y, (top, bottom))
    return Frame(frame.rect, following(frame.x, x, (left, right)), (low, high))


def following(shown: Range, eyes: float, page: Range) -> Range:
    """The range to show along one axis, so that it holds `eyes` and keeps to the `page`. It moves
    seldom and far, as text that slides is hard to read."""
    low, high = shown
    span = high - low
    if math.isfinite(eyes) and not low + _EDGE * span <= eyes <= high - _EDGE * span:
        low = eyes - _BEHIND * span
    low = min(max(low, page[0]), page[1] - span)
    if span > page[1] - page[0]:
        low = (page[0] + page[1] - span) / 2
    return shown if math.isclose(low, shown[0], abs_tol=1e-6) else (low, low + span)
