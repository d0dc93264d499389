"""Across readers: a heat map of any measure, or several readers on the transport's clock."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QListWidget, QWidget

from replay.analysis.moment import Scanpath
from replay.analysis.readers import Readers
from replay.app.core.jobs import Work
from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.inputs import Choice
from replay.app.parts.two_conditions import TwoConditions
from replay.plotting.canvas.chart import Chart, Notice
from replay.plotting.charts import readers_plots
from replay.plotting.charts.heat_map import HeatMap, compared
from replay.plotting.charts.leaving import leaving_charts
from replay.plotting.charts.readers_plots import ReadersGap, ReadersPage
from replay.plotting.charts.scene import has_goal
from replay.plotting.panels import PANELS
from replay.reading.measures import MEASURES

_MODES = {"leaving": PANELS["leaving"].title, "readers": "Readers on one clock"} | {
    name: PANELS[name].title for name in ("heat-all", "heat", "heat-compare")
}
_NO_CONDITIONS = "This study has no variable with two values to compare."


class ReadersView(QWidget):
    visit_chosen = Signal()

    def __init__(self, state: State, player: Player) -> None:
        super().__init__()
        self.state, self.player = state, player
        self.readers: Readers | None = None
        self.mode, self.measure = Choice(_MODES), Choice(one.label for one in MEASURES.values())
        widgets.named(self.mode, "What to show")
        widgets.named(self.measure, "Reading measure")
        self.paragraph = widgets.named(Choice(), "Paragraph", "Of the current screen")
        self.conditions = TwoConditions()
        self.names = widgets.named(QListWidget(), "Readers")
        self.second, self.difference = (
            ChartView("The second condition, or each reader's stop"),
            QCheckBox("Show their difference"),
        )
        self.difference.setToolTip("Only where both conditions read the same words")
        self._maps: list[Chart] = []
        self.page, self.gap = ChartView("The paragraph"), ChartView("Readers' Gaps")
        controls = widgets.column(self.conditions, self.difference, self.names, None, margin=8)
        controls.setStretchFactor(self.names, 100)  # the space below is for when it is hidden
        self.side = widgets.holding(controls)
        self.side.setFixedWidth(220)
        for choice in (self.mode, self.paragraph, self.measure):
            choice.setMinimumContentsLength(26)
        charts = widgets.column(self.page, self.gap, self.second, gap=1)
        for n in range(charts.count()):
            charts.setStretch(n, 1)
        top = widgets.row(self.mode, self.paragraph, self.measure, None, margin=6)
        body = widgets.row(charts, self.side, grow=charts, gap=0)
        self.setLayout(widgets.column(top, body, grow=body, gap=0))
        self._drawn: object = None
        self._picked: list[str] = []
        self._place: tuple[object, int] = None, 0  # a screen, and the paragraph chosen on it
        self.mode.activated.connect(self._load)
        self.paragraph.activated.connect(self._paragraph_chosen)
        for view in (self.page, self.second):
            view.clicked.connect(partial(self._replay, view))
        self.measure.activated.connect(self._measure_chosen)
        self.conditions.changed.connect(self._load)
        self.difference.toggled.connect(self._show_maps)
        self.names.itemChanged.connect(self._pick)
        for signal in (state.scanpath_changed, state.analysed, state.restyled):
            signal.connect(self._load)
        player.ticked.connect(self._draw)

    @property
    def panels(self) -> tuple[str, ...]:
        return (self.mode.value,)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.jobs.drop(Work.READERS)
        self._place = None, 0
        self._clear()

    def _clear(self) -> None:
        self.readers = None
        if self.player.shared is not None:
            self.player.share(None)

    def _measure_chosen(self, index: int) -> None:
        self.state.set_view(measure=list(MEASURES)[index])
        self._load()

    def _paragraph_chosen(self, index: int) -> None:
        """Show the chosen paragraph.

        The replay moves to it too, if it was read, so that an exported figure is of the same one.
        """
        scanpath = self.state.moment.scanpath
        self._place = scanpath.key, index
        blocks = scanpath.trace.visits.block
        visit = next((v for v in scanpath.visits if blocks[v] == scanpath.blocks[index]), None)
        if visit is not None:
            self.state.seek(scanpath.ends_of(visit)[0])
        self._load()

    def _replay(self, view: ChartView, point: QPointF, keys: object) -> None:
        if (whole := self.state.fresh) and (visit := view.picked(point)) is not None:
            presentation = int(whole.trace.visits.presentation[visit])
            self.visit_chosen.emit()
            self.state.show(presentation, Scanpath(whole, presentation).ends_of(visit)[1])

    def _offer_paragraphs(self, panel: str) -> int:
        """Lists the screen's paragraphs, and returns the place among them of the one to show."""
        state, scanpath = self.state, self.state.moment.scanpath
        if self._place[0] == scanpath.key:
            place = self._place[1]
        else:
            # A screen opens on its first paragraph, which is often a mere heading.
            if panel == "leaving" and not state.moment.fixation and scanpath.main_visit is not None:
                state.seek(scanpath.ends_of(scanpath.main_visit)[0])
            block = state.moment.block
            place = 0 if block is None else block - scanpath.blocks.start
        names = [f"Paragraph {scanpath.layout.blocks.name[block]}" for block in scanpath.blocks]
        self.paragraph.offer(names, names[place])
        self.paragraph.setVisible(len(names) > 1 and not panel.startswith("heat"))
        return place

    def _load(self) -> None:
        state, (panel,) = self.state, self.panels
        if not self.isVisible():
            return
        self.side.setVisible(panel in ("readers", "heat-compare"))
        self.names.setVisible(panel == "readers")
        self.gap.setVisible(panel == "readers" and (not state.is_open or has_goal(state.study)))
        self.measure.setCurrentText(MEASURES[state.view.measure].label)
        self.measure.setToolTip(messages.tooltip(MEASURES[state.view.measure].definition))
        self.measure.setVisible(panel.startswith("heat"))
        self.paragraph.hide()
        for widget in (self.conditions, self.difference):
            widget.setVisible(panel == "heat-compare")
        self.second.setVisible(panel in ("heat-compare", "leaving"))
        self._maps = []
        self._clear()
        state.catch_up()
        if not (whole := state.fresh) or not state.moment.scanpath.blocks:
            state.jobs.drop(Work.READERS)
            for view in (self.page, self.gap, self.second):
                view.show_chart(None, state.theme)
            return
        presentation, measure = state.presentation, state.view.measure
        place = self._offer_paragraphs(panel)
        if panel == "heat-compare":
            self.conditions.offer(state.study.variables)
            state.set_view(compare=self.conditions.compare)
        compare = state.view.compare

        def work(_: object) -> list[Chart] | Readers:
            here = Scanpath(whole, presentation)
            if panel == "heat-compare":
                return compared(here, measure, compare) if compare else [Notice(_NO_CONDITIONS)]
            if panel.startswith("heat"):
                return [HeatMap(here, measure, panel == "heat-all")]
            readers = Readers(here, here.blocks[place])
            if panel == "leaving":
                return leaving_charts(readers)
            readers.each  # noqa: B018 - worked out here, off the window's thread
            return readers

        state.jobs.start(Work.READERS, work, self._show)

    def _show(self, found: list[Chart] | Readers) -> None:
        self.page.reset_zoom()
        if isinstance(found, list):
            self._maps = found
            self._show_maps()
            return
        self.readers = found
        # Until the user ticks some, the reader being replayed and a few others.
        usual = [found.scanpath.key.participant, *found.participants]
        picked = [name for name in self._picked if name in found.participants]
        ticked = picked or list(dict.fromkeys(usual))[:4]
        with QSignalBlocker(self.names):
            widgets.fill_ticked(self.names, found.participants, ticked)
        self._ticked()

    def _show_maps(self) -> None:
        """Show the charts that were made: one or two, or the map of two conditions' difference."""
        maps, difference = self._maps[:2], self._maps[2:]
        self.difference.setEnabled(bool(difference))
        maps = difference if difference and self.difference.isChecked() else maps
        self.second.setVisible(len(maps) > 1)
        for view, chart in zip((self.page, self.second), maps, strict=False):
            view.show_chart(chart, self.state.theme)
            view.reset_zoom()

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
