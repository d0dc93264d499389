"""Draws a chart's marks, which are placed in the chart's units and sized in pixels of 1/96 inch."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product, starmap
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPen, QPolygonF

from replay.arrays import Floats
from replay.plotting.canvas import fonts
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import Theme, colour

Shape = Literal["circle", "diamond", "triangle", "square", "check"]
Layers = dict[str, tuple[Hashable, QImage]]
Rows = list[list[float]]
_CORNERS = {
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle": ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "check": (
        (-1.25, 0.1),
        (-0.8, -0.35),
        (-0.35, 0.15),
        (0.85, -1.05),
        (1.3, -0.6),
        (-0.35, 1.05),
    ),
}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
SPILL = 8  # pixels that marks may run past the axes, so that one on an axis is whole
_MOST_VIEWS = 5  # that a layer may hold, for the sake of memory
_FAR = 1e5  # pixels: Qt's rasteriser overflows well beyond this


@dataclass(frozen=True)
class Style:
    """How a mark is drawn: its line's colour, width and dashes (in pixels), and its fill."""

    line: str | None = None
    width: float = 1.0
    dash: tuple[float, ...] = ()
    fill: str | None = None
    # Of the fill only: in a PDF, Qt would turn a translucent line into a filled outline.
    opacity: float = 1.0


class Canvas:
    """Draws marks on a painter, within a frame. Most coordinates may be numbers or arrays."""

    def __init__(
        self, painter: QPainter, frame: Frame, theme: Theme, layers: Layers | None = None
    ) -> None:
        self.painter, self.frame, self.theme, self.layers = painter, frame, theme, layers
        self.extent: tuple[float, float, float, float] | None = None  # a page's, as `Bounds`
        # Left, top, right and bottom of the next layers' marks, where they fill little of a page.
        self.inked: tuple[float, float, float, float] | None = None
        self._taken: Floats = np.zeros((0, 4))

    def in_pixels(self) -> "Canvas":
        return Canvas(self.painter, PIXELS, self.theme)

    def _use(self, style: Style) -> None:
        pen, brush = _tools(style)
        self.painter.setPen(pen)
        self.painter.setBrush(brush)

    @staticmethod
    def _rows(*columns: Any) -> Rows:
        """Turns columns, each a number or an array, into rows. A row with a missing or far-off
        value is left out."""
        sizes = [len(column) for column in columns if isinstance(column, np.ndarray)]
        if not sizes:
            return [list(map(float, columns))] if sum(map(abs, columns)) < _FAR else []
        table = np.empty((min(sizes) and max(sizes), len(columns)))
        for n, column in enumerate(columns):
            table[:, n] = column
        near = abs(table) < _FAR
        rows: Rows = (table if near.all() else table[near.all(axis=1)]).tolist()
        return rows

    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, style: Style) -> None:
        if rows := self._rows(*self.frame.map(x0, y0), *self.frame.map(x1, y1)):
            self._lines(rows, style)

    def arcs(self, x0: Any, y0: Any, x1: Any, y1: Any, sag: Any, style: Style) -> None:
        """Draws arcs from (x0, y0) to (x1, y1), each hanging `sag` chart units below its chord."""
        middle = self.frame.map((x0 + x1) / 2, (y0 + y1) / 2 + 2 * sag)
        self._curves(self._rows(*self.frame.map(x0, y0), *middle, *self.frame.map(x1, y1)), style)

    def line(self, x: Any, y: Any, style: Style) -> None:
        if len(rows := self._rows(*self.frame.map(x, y))) > 1:
            self._polyline(rows, style)

    def upright(self, x: Any, style: Style) -> None:
        """Draws a vertical line across the frame at each `x`."""
        self.segments(x, self.frame.y[0], x, self.frame.y[1], style)

    def level(self, y: Any, style: Style) -> None:
        """Draws a horizontal line across the frame at each `y`."""
        self.segments(self.frame.x[0], y, self.frame.x[1], y, style)

    def straight(self, slope: float, intercept: float, style: Style, shade: int = 0) -> None:
        """Draws a straight line across the frame. `shade` tints the side above (1) or below
        (-1)."""
        (left, right), (low, high) = self.frame.x, self.frame.y
        crossings = [(edge - intercept) / slope for edge in (low, high)] if slope else []
        x = np.sort(np.clip([left, right, *crossings], left, right))
        y = slope * x + intercept
        if shade:
            edge = high if shade > 0 else low
            wash = Style(fill=style.line, opacity=0.09)
            self.area([*x, right, left], [*np.clip(y, low, high), edge, edge], wash)
        inside = abs(y - np.clip(y, low, high)) < 1e-9 * (1 + abs(intercept))
        self.line(x[inside], y[inside], style)

    def area(self, x: Any, y: Any, style: Style) -> None:
        if rows := self._rows(*self.frame.map(x, y)):
            self._polygons([rows], style)

    def boxes(self, x0: Any, y0: Any, x1: Any, y1: Any, style: Style) -> None:
        (a, b), (c, d) = self.frame.map(x0, y0), self.frame.map(x1, y1)
        wide, high = abs(c - a), abs(d - b)
        if rows := self._rows((a + c - wide) / 2, (b + d - high) / 2, wide, high):
            self._rects(rows, style)

    def dots(self, x: Any, y: Any, radius: Any, style: Style, shape: Shape = "circle") -> None:
        if not (rows := self._rows(*self.frame.map(x, y), radius)):
            return
        if shape == "circle":
            self._circles(rows, style)
        else:
            corners = _CORNERS[shape]
            self._polygons(
                [[[x + a * r, y + b * r] for a, b in corners] for x, y, r in rows], style
            )

    # Every mark ends in one of these six, in pixels. A web page's canvas has its own.

    def _lines(self, rows: Rows, style: Style) -> None:
        self._use(style)
        self.painter.drawLines(list(starmap(QLineF, rows)))

    def _curves(self, rows: Rows, style: Style) -> None:
        self._use(style)
        # One path for them all would take longer to rasterise.
        for a, b, *curve in rows:
            path = QPainterPath(QPointF(a, b))
            path.quadTo(*curve)
            self.painter.drawPath(path)

    def _polyline(self, points: Rows, style: Style) -> None:
        self._use(style)
        self.painter.drawPolyline(QPolygonF(list(starmap(QPointF, points))))

    def _polygons(self, polygons: list[Rows], style: Style) -> None:
        self._use(style)
        for points in polygons:
            self.painter.drawPolygon(QPolygonF(list(starmap(QPointF, points))))

    def _rects(self, rows: Rows, style: Style) -> None:
        self._use(style)
        self.painter.drawRects(list(starmap(QRectF, rows)))

    def _circles(self, rows: Rows, style: Style) -> None:
        self._use(style)
        for x, y, r in rows:
            self.painter.drawEllipse(QRectF(x - r, y - r, 2 * r, 2 * r))

    def width(self, text: str, bold: bool = False) -> float:
        return fonts.width(text, self.theme.font, self.theme.size, bold)

    def text(
        self, x: float, y: float, text: str, tone: str, align: float = 0, bold: bool = False
    ) -> None:
        """Writes text at a position in pixels, in the colour `tone`. `y` is the text's middle, and
        `align` runs from 0, where it starts at `x`, to 1, where it ends there."""
        self.painter.setFont(fonts.font(self.theme.font, self.theme.size, bold))
        self.painter.setPen(colour(tone))
        start = QPointF(x - align * self.width(text, bold), y + 0.35 * self.theme.size)
        self.painter.drawText(start, printable(text))

    def label(
        self, x: float, y: float, text: str, tone: str, away: float = 4, bold: bool = False
    ) -> None:
        """Writes a label `away` pixels above or below a point in the chart's units. It is left out
        if no such place is inside the frame and clear of the reserved boxes."""
        across, down = self.frame.map(x, y)
        wide, high = self.width(text, bold) + 3, 0.85 * self.theme.size
        for dx, dy in product((0, 0.6, -0.6, 1.1, -1.1), (-1, 1)):
            rect = QRectF(0, 0, wide, high)
            rect.moveCenter(QPointF(across + dx * wide, down + dy * (high / 2 + away)))
            left, top, right, bottom = self._taken.T
            apart = (
                (left >= rect.right())
                | (right <= rect.left())
                | (top >= rect.bottom())
                | (bottom <= rect.top())
            )
            if self.frame.rect.contains(rect) and apart.all():
                self.reserve(rect.left(), rect.top(), rect.right(), rect.bottom())
                self.text(rect.center().x(), rect.center().y(), text, tone, 0.5, bold)
                return

    def reserve(self, left: Any, top: Any, right: Any, bottom: Any) -> None:
        """Reserves boxes, in pixels, that later labels must keep off."""
        self._taken = np.vstack([self._taken, np.column_stack([left, top, right, bottom])])

    def layer(self, name: str, key: Hashable, draw: Callable[["Canvas"], None]) -> None:
        """Paints what `draw` draws. In the window and in video, the result is kept as an image
        under `name`, and is reused until `key` or the view changes."""
        if self.layers is None:
            draw(self)
            return
        device, frame = self.painter.deviceTransform(), self._kept_frame
        rect = frame.rect
        if self.inked:
            rect = rect & QRectF(
                QPointF(*frame.map(*self.inked[:2])), QPointF(*frame.map(*self.inked[2:]))
            )
            if rect.isEmpty():
                return
        room = device.mapRect(rect.adjusted(-SPILL, -SPILL, SPILL, SPILL))
        area = room.toAlignedRect()
        corner = QPointF(area.topLeft())
        if frame is not self.frame:  # it will be shown at other places, to the nearest pixel
            corner = room.topLeft()
            area.moveTopLeft(corner.toPoint())
        place = frame.rect.getRect() if frame is self.frame else (round(frame.scale, 9),)
        key = (key, place, frame.x, frame.y, self.theme, device.m11())
        if name not in self.layers or self.layers[name][0] != key:
            image = self.layers.pop(name, (None, QImage()))[1]
            if image.size() != area.size():  # fresh memory takes longer to clear than to paint
                image = QImage(area.size(), QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as painter:
                painter.setRenderHints(self.painter.renderHints())
                painter.translate(-corner)
                painter.setTransform(device, combine=True)
                draw(Canvas(painter, frame, self.theme))
            self.layers[name] = key, image
        image = self.layers[name][1]
        area.setSize(image.size())
        self.painter.drawImage(device.inverted()[0].mapRect(QRectF(area)), image)

    @cached_property
    def _kept_frame(self) -> Frame:
        """The frame that a kept layer covers: the view, or the whole page if the view is zoomed in
        only a little, so that following the reader repaints nothing."""
        view = self.frame
        if not self.extent:
            return view
        left, top, right, bottom = self.extent
        x = min(view.x[0], left), max(view.x[1], right)
        y = max(view.y[0], bottom), min(view.y[1], top)
        rect = QRectF(QPointF(*view.map(x[0], y[1])), QPointF(*view.map(x[1], y[0])))
        larger = rect.width() * rect.height() / (view.rect.width() * view.rect.height())
        return Frame(rect, x, y) if 1.25 < larger < _MOST_VIEWS else view


@lru_cache(maxsize=1024)
def _tools(style: Style) -> tuple[QPen, QBrush]:
    pen = QPen(Qt.PenStyle.NoPen)
    if style.line:
        pen = QPen(colour(style.line), style.width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if style.dash:
            pen.setDashPattern([length / style.width for length in style.dash])
    return pen, QBrush(colour(style.fill, style.opacity)) if style.fill else QBrush()


def printable(text: str) -> str:
    """The text with spaces in place of control characters, and of others that XML forbids."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)
