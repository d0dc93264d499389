"""The timeline: a click goes to a moment, and a drag chooses a range to loop or export."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame

from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView, Drag
from replay.app.parts.pane import Pane
from replay.plotting.canvas.theme import colour
from replay.plotting.charts.timeline import Timeline


class TimelinePane(Pane):
    export_asked = Signal(str)  # the format to start from

    def __init__(self, state: State, player: Player, close: Callable[[], object]) -> None:
        view = ChartView("The timeline")
        super().__init__("Timeline", view, close, overlaid=True)
        self.state, self.player, self.view = state, player, view
        view.setMinimumHeight(100)
        view.clear_right = self.closer.sizeHint().width() - 8
        view.box.setMouseEnabled(y=False)
        self.region = pg.LinearRegionItem()
        view.carry(self.region)
        for edge in self.region.lines:
            edge.setCursor(Qt.CursorShape.SizeHorCursor)
        view.advice = "Click to go to a moment, or drag to choose a range to loop or export."
        self.chosen = messages.label(wrap=False)
        self.uses = (
            widgets.flat_button("Loop", player.loop_range, "Play the range again and again"),
            widgets.flat_button("Figure…", lambda: self.export_asked.emit("pdf"), "Of the range"),
            widgets.flat_button("Video…", lambda: self.export_asked.emit("mp4"), "Of the range"),
            widgets.flat_button("Clear", lambda: player.choose(None), "The whole screen (Esc)"),
        )
        # Over the legend, so that the plot holds still while a range is dragged out.
        self.range_bar = QFrame()
        self.range_bar.setObjectName("range")
        self.range_bar.setLayout(row := widgets.row(self.chosen, *self.uses, None))
        row.setContentsMargins(10, 0, 2, 0)
        self.grid.addWidget(self.range_bar, 0, 0, Qt.AlignmentFlag.AlignBottom)
        view.grab_at = self._grab
        view.clicked.connect(lambda point: player.jump(view.picked(point)))
        self.region.sigRegionChangeFinished.connect(self._region_moved)
        player.range_changed.connect(self._show_range)
        state.restyled.connect(self._show_range)
        self._show_range()

    def _grab(self, start: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        if (first := self.view.picked(start)) is None:
            return None

        def drag(point: QPointF, finished: bool) -> None:
            if (last := self.view.picked(point)) is not None:
                self.player.choose((first, last))
                self.player.jump(max(first, last) if finished else last)

        return drag

    def _region_moved(self) -> None:
        """The range becomes the fixations that are mostly inside the region."""
        times = self.state.moment.scanpath.times / 1000
        first, end = ((times[:-1] + times[1:]) / 2).searchsorted(self.region.getRegion()).tolist()
        self.player.choose((first, end - 1) if first < end else None)

    def _show_range(self) -> None:
        if chosen := self.player.range:
            start, end = self.state.moment.scanpath.times[[chosen[0], chosen[1] + 1]] / 1000
            self.chosen.setText(
                f"Fixations {chosen[0] + 1} to {chosen[1] + 1}, {start:.2f} s to {end:.2f} s"
            )
            tone = self.state.theme.reader
            self.region.setBrush(colour(tone, 0.12))
            self.region.setHoverBrush(colour(tone, 0.2))
            for edge in self.region.lines:
                edge.setPen(tone)
                edge.setHoverPen(tone, width=4)
            with QSignalBlocker(self.region):
                self.region.setRegion((start, end))
        self.region.setVisible(chosen is not None)
        self.range_bar.setVisible(chosen is not None)

    def draw(self) -> None:
        if self.state.is_open and self.isVisible():
            self.view.show_chart(Timeline(self.state.moment, compact=True), self.state.theme)
