"""A chart in the window, which can be zoomed, panned, clicked and dragged."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from replay.app.parts import messages
from replay.app.parts.keyboard import TABBING
from replay.plotting.canvas.canvas import Canvas, Layers, Style
from replay.plotting.canvas.chart import Chart, Range
from replay.plotting.canvas.chart_layout import ChartLayout
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import LIGHT, Theme
from replay.plotting.charts.page import PageChart

# Given where a drag is now, and whether it has ended.
Drag = Callable[[QPointF, bool], None]
_MARGIN = 12
_ZOOMS = 1 / 8, 40  # the widest and the deepest
_WHEEL = 1.0025  # zoom for an eighth of a degree, of which a notch has 120
_STILL = 4  # pixels that a click may move, and not be a drag


class ChartView(QWidget):
    clicked = Signal(object, object)  # a point, and the keyboard's modifiers

    def __init__(self, name: str, parent: QWidget | None = None, wheel: bool = True) -> None:
        """Without `wheel`, zooming needs Ctrl, so that what holds the view can scroll."""
        super().__init__(parent)
        self.chart: Chart | None = None
        self.theme = LIGHT.on_screen()
        # Gives a use for a drag from there, or else None, and the view pans.
        self.grab_at: Callable[[QPointF, Qt.KeyboardModifier], Drag | None] | None = None
        self.advice = ""  # on using it, for the end of its tooltips
        self.clear_right = 0  # pixels kept free for a button
        self.band: QRectF | None = None  # being dragged out
        self.zoom: tuple[Range, Range] | None = None
        self.only_sideways = False  # zooming and panning leave y as it is
        self._placed: ChartLayout | None = None
        self._layers: Layers = {}
        self._wheel = wheel
        self._tabbed = False  # into, which is when the focus has to show
        self._pressed: tuple[QPointF, Qt.KeyboardModifier] | None = None
        self._doubled = False
        self._drag: Drag | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(200, 130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_chart(self, chart: Chart | None, theme: Theme) -> None:
        self.chart, self.theme, self._placed = chart, theme, None
        self.setAccessibleDescription(
            ". ".join(filter(None, [chart.title or chart.about, *chart.notes])) if chart else ""
        )
        self.update()

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(
            _MARGIN, _MARGIN * 0.7, -_MARGIN - self.clear_right, -_MARGIN * 0.5
        )

    @property
    def frame(self) -> Frame:
        if not self.chart:
            return PIXELS
        self._placed = self._placed or ChartLayout(self.chart, self.area.width(), self.theme)
        frame = self._placed.frame(self.area, self.zoom)
        if self.zoom and isinstance(self.chart, PageChart):
            # A page keeps its proportions when the window is resized while zoomed.
            middle, half = sum(frame.y) / 2, frame.rect.height() / frame.scale / 2
            return Frame(frame.rect, frame.x, (middle + half, middle - half))
        return frame

    def picked(self, point: QPointF) -> Any:
        return self.chart.pick(self.frame, point) if self.chart else None

    def reset_zoom(self) -> None:
        self.zoom = None
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        frame = self.frame
        fixed = frame.rect.center() if about is None else about
        self._carry(frame, fixed, fixed, factor)

    def _carry(self, frame: Frame, start: QPointF, end: QPointF, factor: float = 1) -> None:
        """Puts what the frame has at `start` under `end`, magnified by the factor."""
        if not self.chart:
            return
        axes = zip((frame.x, frame.y), frame.values(start), frame.values(end), strict=True)
        x, y = ((a + (low - b) / factor, a + (high - b) / factor) for (low, high), a, b in axes)
        usual = self.chart.ranges(frame.rect, self.theme)[0]
        if _ZOOMS[0] < (usual[1] - usual[0]) / (x[1] - x[0]) < _ZOOMS[1]:
            self.zoom = x, frame.y if self.only_sideways else y
            self.update()

    def _drag_from(self, start: QPointF, keys: Qt.KeyboardModifier, left: bool) -> Drag:
        frame, own = self.frame, self.grab_at(start, keys) if left and self.grab_at else None
        return own or (lambda point, _: self._carry(frame, start, point))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.theme.paper)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if self.chart:
                frame = self.frame
                assert self._placed
                self._placed.paint(painter, self.area, frame, self._layers)
            over = Canvas(painter, PIXELS, self.theme)
            if self._tabbed and self.hasFocus():
                over.boxes(1, 1, self.width() - 1, self.height() - 1, Style(self.theme.reader, 2))
            if band := self.band:
                corners = band.left(), band.top(), band.right(), band.bottom()
                over.boxes(*corners, Style(self.theme.ink, 1, (3, 2)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._placed = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed = event.reason() in TABBING
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Qt sends the second press of a double click here too. It may yet become a drag."""
        if event.button() != Qt.MouseButton.RightButton and not self._drag:
            self._pressed = event.position(), event.modifiers()
            self._doubled = event.type() == QEvent.Type.MouseButtonDblClick

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and (event.position() - self._pressed[0]).manhattanLength() > _STILL:
            left = bool(event.buttons() & Qt.MouseButton.LeftButton)
            self._drag, self._pressed = self._drag_from(*self._pressed, left), None
        if self._drag:
            self._drag(event.position(), False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, drag, self._pressed, self._drag = self._pressed, self._drag, None, None
        if drag:
            drag(event.position(), True)
        elif pressed and self._doubled:
            self.reset_zoom()
        elif pressed and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(*pressed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._wheel or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(_WHEEL ** event.angleDelta().y(), event.position())
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.chart:
            text = self.chart.tooltip(self.frame, QPointF(event.pos()))
            text = "\n\n".join(filter(None, (text, self.advice)))
            QToolTip.showText(event.globalPos(), messages.tooltip(text), self)
            return True
        return super().event(event)
