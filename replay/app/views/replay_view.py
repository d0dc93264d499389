"""The first view: the page, and around it the panes that can be closed."""

from functools import partial

import msgspec
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QWidget

from replay.analysis.moment import Moment
from replay.app.core.memory import Arrangement
from replay.app.core.other_space import OtherSpace
from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.form import Form
from replay.app.parts.inputs import Choice
from replay.app.parts.pane import Pane
from replay.app.views.corrector import Corrector
from replay.app.views.page_view import PageView
from replay.app.views.timeline_pane import TimelinePane
from replay.plotting.charts import labels
from replay.plotting.charts.chance_plot import ChancePlot
from replay.plotting.charts.correcting_page import CorrectingPage
from replay.plotting.charts.gap_plot import GapPlot
from replay.plotting.charts.page import Page
from replay.plotting.charts.scene import has_goal
from replay.plotting.charts.searcher_plots import BeliefPlot, PathPlot, Search
from replay.plotting.figure_options import USUAL_PANELS, WITH_SIMILARITIES, FigureOptions
from replay.study.settings import Settings

_PRIOR = "Prior belief and threshold"
_STILL = "The first screen, while the rest of the study is read…"
_FITTED_LINE = (
    "This reader went on far past the stopping line. Replace it with the line that best fits "
    "this study's readers. It can be undone"
)


class ReplayView(QSplitter):
    arranged = Signal()
    fitted_line_asked = Signal()

    def __init__(self, state: State, player: Player, corrector: Corrector) -> None:
        super().__init__(childrenCollapsible=False)
        self.state, self.player, self.corrector = state, player, corrector
        self.arrangement = Arrangement()
        self.alone = False  # the page is, whichever panes are open
        self._has_goal = True
        self._other = OtherSpace(state)
        self._key: object = None
        self._drawn: object = None
        self._still: Moment | None = None
        self.page = PageView("The page")
        self.timeline = TimelinePane(state, player, partial(self.toggle, "timeline"))
        self.panes = self._stopping_panes() | {"timeline": self.timeline}
        self.panes["searcher"] = self._searcher_pane()
        plots = widgets.row(self.panes["gap"], self.panes["chance"], gap=0)
        plots.setStretch(0, 3)  # the Gap's heading shares its line with buttons
        plots.setStretch(1, 2)
        self.plots = widgets.holding(plots)
        self.stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        _fill(self.stack, {self.page: 295, self.plots: 195, self.timeline: 130})
        _fill(self, {self.stack: 780, self.panes["searcher"]: 265})
        self._connect()
        self._show_panes()

    def _stopping_panes(self) -> dict[str, Pane]:
        self.gap, self.chance = ChartView("Gap by rank"), ChartView("The chance of stopping")
        tip = "The Gap, or the two paragraphs' similarities to the goal that it lies between (G)"
        self.plotted = widgets.menu_button("Plot", self._plot_menu, tip)
        self.offer = widgets.button("Use the Fitted Line", self.fitted_line_asked.emit)
        widgets.named(self.offer, self.offer.text(), _FITTED_LINE).hide()
        close_gap, close_chance = (partial(self.toggle, name) for name in ("gap", "chance"))
        return {
            "gap": Pane("Gap", self.gap, close_gap, self.offer, self.plotted, overlaid=True),
            "chance": Pane("Chance of stopping", self.chance, close_chance, overlaid=True),
        }

    def _searcher_pane(self) -> Pane:
        self.belief = ChartView("The searcher's belief")
        self.path = ChartView("The searcher's path")
        self.level = widgets.named(
            Choice({"words": "Among words", "paragraphs": "Among paragraphs"}),
            "What the searcher judges",
            "Whether each word or each paragraph is a success or a failure (Shift+K)",
        )
        self.prior = Form(Settings, {_PRIOR: ("a", "b", "pi")}, folded=[_PRIOR])
        self.prior.rows.setContentsMargins(10, 2, 8, 0)
        self.prior.rows.insertRow(0, self.level)
        content = widgets.column(self.prior, self.belief, self.path, gap=0)
        title = messages.label("Kantor's searcher", wrap=False, role="title")
        close = partial(self.toggle, "searcher")
        return Pane("Kantor's searcher", widgets.holding(content), close, title, None)

    def _connect(self) -> None:
        state = self.state
        self.page.grab_at = partial(self.corrector.grab, self.page)
        self.page.clicked.connect(self._page_clicked)
        self.gap.clicked.connect(lambda point: self.player.jump(self.gap.picked(point)))
        self.chance.clicked.connect(lambda point: self.player.jump(self.chance.picked(point)))
        self.level.chosen.connect(lambda level: state.set_view(level=level))
        self.prior.changed.connect(lambda name, value: state.change(**{name: value}))
        for signal in (state.opened, state.edited):
            signal.connect(self._show_settings)
        for signal in (state.opened, state.fitted):
            signal.connect(self._show_panes)
        state.scanpath_changed.connect(self._new_screen)
        state.moved.connect(self._draw)
        state.restyled.connect(self._draw)

    def arrange(self, arrangement: Arrangement, alone: bool = False) -> None:
        self.arrangement, self.alone = arrangement, alone
        self._show_panes()

    def why_empty(self, pane: str) -> str:
        """Why a pane would have nothing to show, if so."""
        if pane != "timeline" and not self._has_goal:
            return "This study has no goals, so the models of stopping have nothing to go by."
        if pane == "chance" and not (self.state.fit and self.state.fit.predictions):
            return "The chance of stopping shows once the Fit tab has fitted the study."
        return ""

    def shows(self, pane: str) -> bool:
        return not (self.alone or pane in self.arrangement.closed or self.why_empty(pane))

    def toggle(self, pane: str) -> str:
        """Returns why it cannot be opened, if so."""
        if why := self.why_empty(pane):
            return why
        closed = self.arrangement.closed
        closed = closed | {pane} if self.shows(pane) else closed - {pane}
        self.arrange(msgspec.structs.replace(self.arrangement, closed=closed))
        return ""

    def follow(self, following: bool) -> None:
        self.page.reset_zoom()
        self.arrange(msgspec.structs.replace(self.arrangement, following=following), self.alone)

    def _show_panes(self) -> None:
        self._has_goal = not self.state.is_open or has_goal(self.state.study)
        for name, pane in self.panes.items():
            if not self.shows(name) and pane.isAncestorOf(QApplication.focusWidget() or self):
                self.page.setFocus()
            pane.setVisible(self.shows(name))
        self.plots.setVisible(self.shows("gap") or self.shows("chance"))
        self._draw()
        self.arranged.emit()

    def _plot_menu(self, menu: QMenu) -> None:
        for text, panels in (("Gap", USUAL_PANELS), ("The Two Similarities", WITH_SIMILARITIES)):
            choose = partial(self.state.set_view, panels=panels)
            widgets.add_tick(menu, text, self.state.view.panels == panels, choose)

    def show_still(self, moment: Moment | None) -> None:
        """Until a study is open. It is no part of the state, so nothing can edit or save it."""
        self._still = moment
        self._draw()

    def reset_zoom(self) -> None:
        for view in self.findChildren(ChartView):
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
            for empty in self.findChildren(ChartView):
                empty.show_chart(None, theme)
            if self._still:
                still = Page(self._still, FigureOptions())
                still.notes = (_STILL,)
                self.page.show_chart(still, theme)
        if not state.is_open or not self.isVisible():
            return
        moment, selection = state.moment, state.selection
        page = Page(moment, view) if selection is None else CorrectingPage(moment, view, selection)
        # Correcting needs a page that holds still.
        self.page.following = self.arrangement.following and selection is None
        self.page.show_chart(page, theme)
        self.timeline.draw()
        if self.shows("gap"):
            self._draw_gap()
        if self.shows("chance") and state.fit:
            self.chance.show_chart(ChancePlot(moment, state.fit), theme)
        if self.shows("searcher"):
            self._draw_searcher()

    def _draw_gap(self) -> None:
        state, moment = self.state, self.state.moment
        similarities = "similarities" in state.view.panels
        self.gap.show_chart(GapPlot(moment, similarities, self._other.at(moment)), state.theme)
        now, published = state.study.settings, Settings()
        untouched = (now.slope, now.intercept) == (published.slope, published.intercept)
        self.offer.setVisible(untouched and labels.far_past_the_line(moment))

    def _draw_searcher(self) -> None:
        moment, level, theme = self.state.moment, self.state.view.level, self.state.theme
        search = Search.at(moment, level)
        self.level.show_value(level)
        # The searcher often stands still while the eyes move on.
        key = moment.scanpath, search.events.tobytes(), search.passed, level, theme
        if key != self._drawn:
            self._drawn = key
            self.belief.show_chart(BeliefPlot(search), theme)
            self.path.show_chart(PathPlot(search), theme)


def _fill(splitter: QSplitter, sizes: dict[QWidget, int]) -> None:
    for n, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(n, 1)
    splitter.setSizes(list(sizes.values()))
