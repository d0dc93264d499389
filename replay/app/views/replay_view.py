"""The first view: the page above its Gap plot, with the searcher beside them."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from replay.app.core.other_space import OtherSpace
from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.form import FormRow
from replay.app.parts.inputs import Choice
from replay.app.views.corrector import Corrector
from replay.plotting.charts.chance_plot import ChancePlot
from replay.plotting.charts.correcting_page import CorrectingPage
from replay.plotting.charts.gap_plot import GapPlot
from replay.plotting.charts.page import Page
from replay.plotting.charts.searcher_plots import BeliefPlot, PathPlot, Search
from replay.plotting.figure_options import USUAL_PANELS, WITH_SIMILARITIES
from replay.study.settings import Settings


class ReplayView(QSplitter):
    def __init__(self, state: State, player: Player, corrector: Corrector) -> None:
        super().__init__(childrenCollapsible=False)
        self.state, self.player, self.corrector = state, player, corrector
        self.page, self.gap = ChartView("The page"), ChartView("Gap by Rank")
        self.chance = ChartView("The chance of stopping")
        self.chance.hide()
        self.belief = ChartView("The searcher's belief")
        self.path = ChartView("The searcher's path")
        self.plotted, self.level = Choice(["Gap", "Similarities"]), Choice(["words", "paragraphs"])
        self.plotted.setParent(self.gap)
        self.plotted.setAccessibleName("Plot Gap or the two similarities")
        self.level.setAccessibleName("The searcher's level")
        self.gap.setLayout(widgets.column(widgets.row(None, self.plotted), None, margin=8))
        self.prior = FormRow(Settings, ("a", "b", "pi"))
        title = messages.label("Kantor's searcher", wrap=False, role="heading")
        controls = widgets.column(widgets.row(title, None, self.level), self.prior, margin=8)
        self.searcher = widgets.holding(widgets.column(controls, self.belief, self.path, gap=0))
        self.stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        plots = widgets.holding(widgets.row(self.gap, self.chance, gap=0))
        self._arrange(self.stack, self.page, plots, (400, 260))
        self._arrange(self, self.stack, self.searcher, (780, 270))
        self.setStretchFactor(0, 4)
        self._other = OtherSpace(state)
        self._key: object = None
        self._drawn: object = None
        self._connect()

    def _connect(self) -> None:
        state = self.state
        self.page.grab_at = partial(self.corrector.grab, self.page)
        self.page.clicked.connect(self._page_clicked)
        self.gap.clicked.connect(lambda point: self.player.jump(self.gap.picked(point)))
        self.chance.clicked.connect(lambda point: self.player.jump(self.chance.picked(point)))
        self.plotted.activated.connect(lambda index: self._plot_similarities(bool(index)))
        self.level.textActivated.connect(lambda level: state.set_view(level=level))
        self.prior.changed.connect(lambda name, value: state.change(**{name: value}))
        for signal in (state.opened, state.edited):
            signal.connect(self._show_settings)
        state.scanpath_changed.connect(self._new_screen)
        state.moved.connect(self._draw)
        state.fitted.connect(self._draw)
        state.restyled.connect(self._draw)

    @staticmethod
    def _arrange(
        splitter: QSplitter, first: QWidget, second: QWidget, sizes: tuple[int, int]
    ) -> None:
        for n, widget in enumerate((first, second)):
            splitter.addWidget(widget)
            splitter.setStretchFactor(n, 1)
        splitter.setSizes(list(sizes))

    def _plot_similarities(self, on: bool) -> None:
        self.state.set_view(panels=WITH_SIMILARITIES if on else USUAL_PANELS)

    def reset_zoom(self) -> None:
        for view in (self.page, self.gap, self.chance, self.belief, self.path):
            view.reset_zoom()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _show_settings(self) -> None:
        self.prior.show_values(self.state.study.settings)

    def _new_screen(self) -> None:
        if (key := (self.state.study.tables, self.state.presentation)) != self._key:
            self._key = key
            self.reset_zoom()

    def _page_clicked(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        fixation = self.page.picked(point)
        if self.state.selection is not None:
            self.corrector.choose(fixation, keys)
        self.player.jump(fixation)

    def _draw(self) -> None:
        state, view, theme = self.state, self.state.view, self.state.theme
        if not state.is_open:
            for empty in (self.page, self.gap, self.chance, self.belief, self.path):
                empty.show_chart(None, theme)
        if not state.is_open or not self.isVisible():
            return
        moment = state.moment
        similarities = "similarities" in view.panels
        search = Search.at(moment, view.level)
        self.plotted.setCurrentIndex(similarities)
        self.level.setCurrentText(view.level)
        selection = state.selection
        page = Page(moment, view) if selection is None else CorrectingPage(moment, view, selection)
        self.page.show_chart(page, theme)
        self.gap.show_chart(GapPlot(moment, similarities, self._other.at(moment)), theme)
        fit = state.fit if state.fit and state.fit.predictions else None
        self.chance.setVisible(fit is not None)
        self.chance.show_chart(ChancePlot(moment, fit) if fit else None, theme)
        # The searcher often stands still while the eyes move on.
        key = moment.scanpath, search.events.tobytes(), search.passed, view.level, theme
        if key != self._drawn:
            self._drawn = key
            self.belief.show_chart(BeliefPlot(search), theme)
            self.path.show_chart(PathPlot(search), theme)
