"""Kantor's searcher beside the replay: its belief, its path, or both where there is room."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu

from replay.app.core.state import State
from replay.app.parts import widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.pane import Pane
from replay.plotting.charts.searcher_plots import BeliefPlot, PathPlot, Search

_LEVELS = {"words": "Among Words", "paragraphs": "Among Paragraphs"}
_WIDE_FOR_BOTH, _HIGH_FOR_BOTH = 620, 480  # pixels


class SearcherPane(Pane):
    settings_asked = Signal()

    def __init__(self, state: State, close: Callable[[], object]) -> None:
        belief, path = ChartView("The searcher's belief"), ChartView("The searcher's path")
        plots = widgets.row(belief, path, gap=0)
        tip = "What the searcher judges, which of its plots shows, and its prior belief"
        options = widgets.menu_button("Plot", self._menu, tip)
        super().__init__("Kantor's searcher", widgets.holding(plots), close, options, overlaid=True)
        self.state, self.belief, self.path, self.options = state, belief, path, options
        self._plots, self._first = plots, belief  # which shows where there is room for one
        self._drawn: object = None
        self.setMinimumSize(300, 130)

    @property
    def _room_for_both(self) -> bool:
        return self.width() >= _WIDE_FOR_BOTH or self.height() >= _HIGH_FOR_BOTH

    def _menu(self, menu: QMenu) -> None:
        if not self._room_for_both:
            for text, view in (("Its Belief", self.belief), ("Its Path", self.path)):
                widgets.add_tick(menu, text, view is self._first, partial(self._prefer, view))
            menu.addSeparator()
        for level, text in _LEVELS.items():
            choose = partial(self.state.set_view, level=level)
            widgets.add_tick(menu, text, self.state.view.level == level, choose)
        menu.addSeparator()
        menu.addAction("Prior Belief and Threshold…", self.settings_asked.emit)

    def _prefer(self, view: ChartView) -> None:
        self._first = view
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        across, way = self.width() >= _WIDE_FOR_BOTH, QBoxLayout.Direction
        self._plots.setDirection(way.LeftToRight if across else way.TopToBottom)
        for view in (self.belief, self.path):
            view.setVisible(self._room_for_both or view is self._first)
        self.draw()

    def draw(self) -> None:
        if not self.state.is_open or not self.isVisible():
            self._drawn = None
            return
        moment, level, theme = self.state.moment, self.state.view.level, self.state.theme
        search, shown = Search.at(moment, level), (self.belief.isHidden(), self.path.isHidden())
        # The searcher often stands still while the eyes move on.
        key = moment.scanpath, search.events.tobytes(), search.passed, level, theme, shown
        if key != self._drawn:
            self._drawn = key
            if not self.belief.isHidden():
                self.belief.show_chart(BeliefPlot(search, alone=self.path.isHidden()), theme)
            if not self.path.isHidden():
                self.path.show_chart(PathPlot(search), theme)
