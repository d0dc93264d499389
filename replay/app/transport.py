"""The transport: buttons, speed, and a seek bar marked with visits and stops."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from replay.analysis.moment import GLANCED
from replay.app.core.player import SPEEDS, Player
from replay.app.core.state import State
from replay.app.parts import messages, style, widgets
from replay.app.parts.inputs import Choice
from replay.plotting.canvas.canvas import Canvas, Layers, Style
from replay.plotting.canvas.frame import Frame
from replay.plotting.charts.stops import stop_marks

_GLYPHS = {"square": "■", "diamond": "◆", "triangle": "▲", "circle": "●", "check": "✓"}
_BUTTONS = {
    "previous_visit": "-next",
    "back": "-forward",
    "play": "play",
    "forward": "forward",
    "next_visit": "next",
}


class SeekBar(QWidget):
    def __init__(self, state: State, player: Player) -> None:
        super().__init__()
        self.state, self.player = state, player
        self._layers: Layers = {}
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(34)
        self.setAccessibleName("Seek bar")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the arrow keys move it, as everywhere
        marked = {n: mark for n, mark in stop_marks(state.theme).items() if n != GLANCED}
        marks = (f"{_GLYPHS[m.shape]} {m.label}" for m in marked.values())
        self.setToolTip(f"Bars are visits. In first visits: {', '.join(marks)}")
        player.ticked.connect(self.update)
        player.range_changed.connect(self.update)

    @property
    def frame(self) -> Frame:
        times = self.player.times
        end = max(float(times[-1]), 1.0)
        return Frame(QRectF(self.rect()), (-0.012 * end, 1.012 * end), (0, self.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.state.is_open:
            return
        moment = self.state.moment
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            theme, clock = self.state.theme, self.player.clock
            canvas = Canvas(painter, self.frame, theme, self._layers)
            canvas.layer("marks", (moment.scanpath, self.player.shared is None), self._marks)
            if self.player.range and self.player.shared is None:
                start, end = self.player.played
                canvas.boxes(start, 3, end, 21, Style(fill=theme.reader, opacity=0.18))
            canvas.boxes(0, 9, clock, 15, Style(fill=theme.reader, opacity=0.75))
            canvas.dots(
                clock,
                12,
                8.5 if self.hasFocus() else 6.5,
                Style(theme.paper, 1.5, fill=theme.reader),
            )

    def _marks(self, canvas: Canvas) -> None:
        scanpath, times, theme = self.state.moment.scanpath, self.player.times, canvas.theme
        canvas.boxes(0, 11, times[-1], 13, Style(fill=theme.faint))
        if self.player.shared is not None:
            return
        ends = np.array([scanpath.ends_of(visit) for visit in scanpath.visits], int).reshape(-1, 2)
        canvas.boxes(
            times[ends[:, 0]],
            9,
            times[ends[:, 1] + 1] - 2 / canvas.frame.scale,
            15,
            Style(fill=theme.faint),
        )
        for stop in scanpath.first_stops:
            stop_marks(theme)[stop.name].draw(canvas, times[stop.fixation], 25, 3.6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.player.go_to(self.frame.values(event.position())[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class Transport(QToolBar):
    def __init__(self, state: State, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__("Transport", movable=False)
        self.state, self.player, self.by_name = state, player, actions
        self.setIconSize(QSize(22, 22))
        self.toggleViewAction().setVisible(False)
        self.addActions([actions[name] for name in _BUTTONS])
        self.bar, self.place = SeekBar(state, player), messages.label(wrap=False)
        # With a fixed size, a new text in every frame does not have the window laid out again.
        self.place.setFixedSize(self.fontMetrics().size(0, "fixation 0000/0000 · 000.00 s"))
        self.speed = Choice(f"{speed:g}×" for speed in SPEEDS)
        self.speed.setMinimumContentsLength(4)
        widgets.named(self.speed, "Speed", "Times real time. The keys [ and ] change it")
        self.speed.activated.connect(lambda index: player.set_speed(SPEEDS[index]))
        for widget in (self.bar, self.place, self.speed):
            self.addWidget(widget)
        self.addAction(actions["loop"])
        for name in (*_BUTTONS, "loop"):
            button = widgets.named(self.widgetForAction(actions[name]), actions[name].text())
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        player.ticked.connect(self._show_place)
        player.changed.connect(self._show_controls)
        state.restyled.connect(self._show_controls)
        self._show_controls()

    def _show_place(self) -> None:
        place = f"{self.player.clock / 1000:.2f} s"
        if self.state.is_open and self.player.shared is None:
            moment = self.state.moment
            place = f"fixation {moment.fixation + 1}/{len(moment.scanpath)} · {place}"
        self.place.setText(place)

    def _show_controls(self) -> None:
        self.by_name["loop"].setChecked(self.player.looping)
        self.speed.setCurrentIndex(SPEEDS.index(self.player.speed))
        for name, picture in (
            _BUTTONS | {"play": "pause" if self.player.playing else "play"}
        ).items():
            self.by_name[name].setIcon(style.icon(picture, self.state.theme))
            self.by_name[name].setIconVisibleInMenu(False)
        self.bar.update()
