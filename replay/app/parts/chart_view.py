"""A chart in the window. pyqtgraph's ViewBox zooms and pans it, and carries what can be dragged.

The chart's own painter draws the marks behind the ViewBox, just as it draws them in a figure.
"""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QSizePolicy, QToolTip, QWidget

from replay.app.parts import messages
from replay.app.parts.keyboard import TABBING
from replay.plotting.canvas.canvas import Canvas, Layers, Style
from replay.plotting.canvas.chart import Chart
from replay.plotting.canvas.chart_layout import ChartLayout
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import LIGHT, Theme
from replay.plotting.charts.page import PageChart

# Given where a drag is now, and whether it has ended.
Drag = Callable[[QPointF, bool], None]
_MARGIN = 12
_WIDEST, _DEEPEST = 8, 40  # how many times the view may be zoomed out, and in

# Qt merges mouse moves already, and `Window.dispose` deletes the scenes.
pg.setConfigOptions(mouseRateLimit=0, exitCleanup=False)


class _ViewBox(pg.ViewBox):  # type: ignore[misc]
    """A ViewBox that offers each click and drag to its view before it pans."""

    def __init__(self, view: "ChartView") -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.view = view
        self.drag: Drag | None = None
        self.keys = Qt.KeyboardModifier.NoModifier  # held as the button went down

    def mousePressEvent(self, event: Any) -> None:
        self.keys = event.modifiers()
        event.ignore()  # so that the scene makes a click or a drag of it

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.double():
                self.view.reset_zoom()
            else:
                self.view.clicked.emit(QPointF(event.scenePos()), event.modifiers())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            grab_at = self.view.grab_at if event.button() == Qt.MouseButton.LeftButton else None
            self.drag = grab_at and grab_at(QPointF(event.buttonDownScenePos()), self.keys)
        if not (drag := self.drag):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.drag = None if event.isFinish() else drag
        drag(QPointF(event.scenePos()), event.isFinish())


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    """A widget that shows one chart, with zooming, panning, tooltips and clicks."""

    clicked = Signal(object, object)  # a point, and the keyboard's modifiers

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        self.chart: Chart | None = None
        self.theme = LIGHT.on_screen()
        self.frame = PIXELS  # where the chart is plotted now, and over what ranges
        self.zoomed = False  # or panned, by the user
        # Gives a use for a drag from there, or else None, and the view pans.
        self.grab_at: Callable[[QPointF, Qt.KeyboardModifier], Drag | None] | None = None
        self.advice = ""  # on using it, for the end of its tooltips
        self.clear_right = 0  # pixels kept free for a button
        self.band: QRectF | None = None  # being dragged out
        self._placed: ChartLayout | None = None
        self._layers: Layers = {}
        self._tabbed = False  # into, which is when the focus has to show
        super().__init__(parent, background=None)
        self.box = _ViewBox(self)
        self.addItem(self.box)
        self.box.sigRangeChangedManually.connect(self._moved_by_hand)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # The view asks for its own painting. The scene would ask again at each change of range.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # files are dropped on the window
        self.setAccessibleName(name)
        self.setMinimumSize(200, 130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> Any:
        """Ask for the least size. A QGraphicsView would ask for the size that it last had."""
        return self.minimumSize()

    def carry(self, item: QGraphicsItem) -> None:
        """Add an item that can be dragged, in the chart's units. It is repainted as it changes."""
        self.box.addItem(item, ignoreBounds=True)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)

    def show_chart(self, chart: Chart | None, theme: Theme) -> None:
        self.chart, self.theme = chart, theme
        self.setAccessibleDescription(
            ". ".join(filter(None, [chart.title or chart.about, *chart.notes])) if chart else ""
        )
        self._lay_out()

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(
            _MARGIN, _MARGIN * 0.7, -_MARGIN - self.clear_right, -_MARGIN * 0.5
        )

    def picked(self, point: QPointF) -> Any:
        """What the chart has at a point of the widget, such as a fixation's index, or None."""
        return self.chart.pick(self.frame, point) if self.chart else None

    def reset_zoom(self) -> None:
        self.zoomed = False
        self._lay_out()

    def zoom_by(self, factor: float) -> None:
        """Magnifies the view about its middle, as the wheel does about the pointer."""
        self.box.scaleBy([1 / factor if free else 1 for free in self.box.mouseEnabled()])
        self._moved_by_hand()

    def unzoomed(self, whole: Frame) -> Frame:
        """What shows until the user zooms, given the frame that holds the whole chart."""
        return whole

    def _lay_out(self) -> None:
        self.viewport().update()
        if not self.chart:
            self._placed, self.frame = None, PIXELS
            return
        self._placed = ChartLayout(self.chart, self.area.width(), self.theme)
        whole = self._placed.frame(self.area)
        if self.zoomed:
            self.box.setGeometry(whole.rect)
            self._read_ranges()
        elif not self.box.drag and (frame := self.unzoomed(whole)) != self.frame:
            self.frame = frame
            self._fit_box(whole)

    def _fit_box(self, whole: Frame) -> None:
        """Lays the ViewBox over the frame. A page keeps its proportions, with y downwards."""
        box, frame = self.box, self.frame
        wide, high = (abs(end - start) for start, end in (whole.x, whole.y))
        box.setAspectLocked(False)
        box.setGeometry(frame.rect)
        box.invertY(frame.y[0] > frame.y[1])
        box.setLimits(
            minXRange=wide / _DEEPEST,
            maxXRange=wide * _WIDEST,
            minYRange=high / _DEEPEST,
            maxYRange=high * _WIDEST,
        )
        box.setRange(xRange=frame.x, yRange=frame.y)
        box.setAspectLocked(isinstance(self.chart, PageChart))
        box.updateMatrix()

    def _moved_by_hand(self) -> None:
        if self.chart:
            self.zoomed = True
            self._read_ranges()

    def _read_ranges(self) -> None:
        (left, right), (low, high) = self.box.viewRange()
        upwards = (high, low) if self.box.yInverted() else (low, high)
        self.frame = Frame(self.box.geometry(), (left, right), upwards)
        self.box.updateMatrix()  # for a second turn of the wheel before the next paint
        self.viewport().update()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, self.theme.paper)
        if self._placed:
            self._placed.paint(painter, self.area, self.frame, self._layers)
        over = Canvas(painter, PIXELS, self.theme)
        if self._tabbed and self.hasFocus():
            over.boxes(1, 1, self.width() - 1, self.height() - 1, Style(self.theme.reader, 2))
        if band := self.band:
            corners = band.left(), band.top(), band.right(), band.bottom()
            over.boxes(*corners, Style(self.theme.ink, 1, (3, 2)))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed = event.reason() in TABBING
        self.viewport().update()
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # keys belong to the window or the dialog

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.chart:
            text = self.chart.tooltip(self.frame, QPointF(event.pos()))
            text = "\n\n".join(filter(None, (text, self.advice)))
            QToolTip.showText(event.globalPos(), messages.tooltip(text), self)
            return True
        return bool(super().viewportEvent(event))
