"""Across readers: a heat map of any measure, or several readers on the transport's clock."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from replay.analysis.moment import Scanpath
from replay.analysis.readers import Readers
from replay.app.core.jobs import Work
from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.parts import widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.inputs import Choice
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts import readers_plots
from replay.plotting.charts.heat_map import HeatMap
from replay.plotting.charts.readers_plots import ReadersGap, ReadersPage
from replay.reading.measures import MEASURES

_MODES = {
    "Readers on one clock": "readers",
    "Heat map, all readers": "heat-all",
    "Heat map, this reader": "heat",
}


class ReadersView(QWidget):
    def __init__(self, state: State, player: Player) -> None:
        super().__init__()
        self.state, self.player = state, player
        self.readers: Readers | None = None
        self.mode, self.measure = Choice(_MODES), Choice(one.label for one in MEASURES.values())
        self.names = widgets.named(QListWidget(), "Readers")
        self.page, self.gap = ChartView("The paragraph"), ChartView("Readers' Gaps")
        controls = widgets.column(self.mode, self.measure, self.names, None, margin=8)
        controls.setStretchFactor(self.names, 100)  # the space below is for when it is hidden
        side = widgets.holding(controls)
        side.setFixedWidth(220)
        charts = widgets.column(self.page, self.gap, gap=1)
        self.setLayout(widgets.row(charts, side, grow=charts, gap=0))
        self._drawn: object = None
        self._picked: list[str] = []
        self.mode.activated.connect(self._load)
        self.measure.activated.connect(self._measure_chosen)
        self.names.itemChanged.connect(self._pick)
        for signal in (state.scanpath_changed, state.analysed, state.restyled):
            signal.connect(self._load)
        player.ticked.connect(self._draw)

    @property
    def panels(self) -> tuple[str, ...]:
        return (_MODES[self.mode.currentText()],)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.jobs.drop(Work.READERS)
        self._clear()

    def _clear(self) -> None:
        self.readers = None
        if self.player.shared is not None:
            self.player.share(None)

    def _measure_chosen(self, index: int) -> None:
        self.state.set_view(measure=list(MEASURES)[index])
        self._load()

    def _load(self) -> None:
        state, (panel,) = self.state, self.panels
        if not self.isVisible():
            return
        for widget in (self.names, self.gap):
            widget.setVisible(panel == "readers")
        self.measure.setCurrentText(MEASURES[state.view.measure].label)
        self.measure.setVisible(panel != "readers")
        self._clear()
        state.catch_up()
        if not (whole := state.fresh) or not (moment := state.moment).scanpath.blocks:
            state.jobs.drop(Work.READERS)
            for view in (self.page, self.gap):
                view.show_chart(None, state.theme)
            return
        presentation, measure, scanpath = state.presentation, state.view.measure, moment.scanpath
        place = 0 if moment.block is None else moment.block - scanpath.blocks.start

        def work(_: object) -> Chart | Readers:
            here = Scanpath(whole, presentation)
            if panel != "readers":
                return HeatMap(here, measure, panel == "heat-all")
            readers = Readers(here, here.blocks[place])
            readers.each  # noqa: B018 - worked out here, off the window's thread
            return readers

        state.jobs.start(Work.READERS, work, self._show)

    def _show(self, found: Chart | Readers) -> None:
        self.page.reset_zoom()
        if isinstance(found, Chart):
            self.page.show_chart(found, self.state.theme)
            return
        self.readers = found
        # Until the user ticks some, the reader being replayed and a few others.
        usual = [found.scanpath.key.participant, *found.participants]
        picked = [name for name in self._picked if name in found.participants]
        ticked = picked or list(dict.fromkeys(usual))[:4]
        with QSignalBlocker(self.names):
            widgets.fill_ticked(self.names, found.participants, ticked)
        self._ticked()

    def _pick(self) -> None:
        self._picked = widgets.ticked(self.names)
        self._ticked()

    def _ticked(self) -> None:
        if not self.readers:
            return
        self.state.set_view(readers=widgets.ticked(self.names))
        self.player.share(
            readers_plots.clock(readers_plots.chosen(self.readers, self.state.view.readers))
        )

    def _draw(self) -> None:
        if not self.readers or (times := self.player.shared) is None:
            return
        names, theme = self.state.view.readers, self.state.theme
        passed = times.searchsorted(self.player.clock, "right")
        clock = times[passed - 1] if passed < len(times) else np.inf
        if (key := (self.readers, names, clock)) != self._drawn:
            self._drawn = key
            self.page.show_chart(ReadersPage(self.readers, names, clock), theme)
            self.gap.show_chart(ReadersGap(self.readers, names, clock), theme)
