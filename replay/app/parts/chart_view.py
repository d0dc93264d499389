"""A chart in the window. pyqtgraph gives it zooming, panning, clicks and drags."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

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
_DEEPEST_ZOOM = 40


class _Box(pg.ViewBox):  # type: ignore[misc]
    """Pans by default, unless the view has a use for the drag."""

    def __init__(self, view: "ChartView") -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.view = view
        self.drag: Drag | None = None

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.double():
            self.view.reset_zoom()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.view.clicked.emit(QPointF(event.scenePos()), event.modifiers())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            left = event.button() == Qt.MouseButton.LeftButton
            start, grab = QPointF(event.buttonDownScenePos()), self.view.grab_at
            self.drag = grab(start, self.view.keys) if left and grab else None
        if self.drag:
            event.accept()
            self.drag(QPointF(event.scenePos()), event.isFinish())
        elif event.button() != Qt.MouseButton.RightButton:
            super().mouseDragEvent(event, axis)


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    clicked = Signal(object, object)  # a point, and the keyboard's modifiers

    def __init__(self, name: str, parent: QWidget | None = None, wheel: bool = True) -> None:
        super().__init__(parent, background=None)
        self.chart: Chart | None = None
        self.theme = LIGHT.on_screen()
        self.grab_at: Callable[[QPointF, Qt.KeyboardModifier], Drag | None] | None = None
        self.advice = ""  # on using it, for the end of its tooltips
        self.clear_right = 0  # pixels kept free for a button
        self.band: QRectF | None = None  # being dragged out
        self.keys = Qt.KeyboardModifier.NoModifier  # held at the last press
        self.zoom: tuple[Range, Range] | None = None
        self._placed: ChartLayout | None = None
        self._layers: Layers = {}
        self._wheel = wheel
        self._tabbed = False  # into, which is when the focus has to show
        self.box = _Box(self)
        self.scene().addItem(self.box)
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._zoomed)
        self.setAccessibleName(name)
        self.setMinimumSize(200, 130)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)

    def show_chart(self, chart: Chart | None, theme: Theme) -> None:
        self.chart, self.theme, self._placed = chart, theme, None
        self.setAccessibleDescription(
            ". ".join(filter(None, [chart.title or chart.about, *chart.notes])) if chart else ""
        )
        self.viewport().update()

    @property
    def area(self) -> QRectF:
        return QRectF(self.viewport().rect()).adjusted(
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
        self.viewport().update()

    def zoom_by(self, factor: float) -> None:
        self._follow()
        self.box.scaleBy((1 / factor, 1 / factor))
        self._zoomed()

    def _follow(self) -> None:
        """The box takes the chart's place and range only when the mouse is about to use it."""
        frame = self.frame
        self.box.setGeometry(frame.rect)
        self.box.invertY(frame.y[0] > frame.y[1])
        self.box.setRange(xRange=frame.x, yRange=sorted(frame.y), padding=0)
        self.box.updateMatrix()

    def _zoomed(self, *_: object) -> None:
        if not self.chart:
            return
        x, y = self.box.viewRange()
        usual = self.chart.ranges(self.frame.rect, self.theme)[0]
        if 1 / 8 < (usual[1] - usual[0]) / (x[1] - x[0]) < _DEEPEST_ZOOM:
            self.zoom = (x[0], x[1]), (y[1], y[0]) if self.box.yInverted() else (y[0], y[1])
        self.viewport().update()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, self.theme.paper)
        if self.chart:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            frame = self.frame
            assert self._placed
            self._placed.paint(painter, self.area, frame, self._layers)
        if self._tabbed and self.hasFocus():
            ring = 1, 1, self.viewport().width() - 1, self.viewport().height() - 1
            Canvas(painter, PIXELS, self.theme).boxes(*ring, Style(self.theme.reader, 2))
        if band := self.band:
            corners = band.left(), band.top(), band.right(), band.bottom()
            Canvas(painter, PIXELS, self.theme).boxes(*corners, Style(self.theme.ink, 1, (3, 2)))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._placed = None
        super().resizeEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed = event.reason() in TABBING
        super().focusInEvent(event)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()

    def mousePressEvent(self, event: Any) -> None:
        self.keys = event.modifiers()
        self._follow()
        super().mousePressEvent(event)

    def wheelEvent(self, event: Any) -> None:
        if self._wheel or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._follow()
            super().wheelEvent(event)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.chart:
            text = self.chart.tooltip(self.frame, QPointF(event.pos()))
            text = "\n\n".join(filter(None, (text, self.advice)))
            QToolTip.showText(event.globalPos(), messages.tooltip(text), self)
            return True
        return bool(super().viewportEvent(event))
