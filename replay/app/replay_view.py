"""The first view: the page above its Gap plot, with the searcher beside them."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from replay import api
from replay.app import messages, widgets
from replay.app.chart_view import ChartView
from replay.app.correcting import Corrector
from replay.app.form import Choice, Form
from replay.app.player import Player
from replay.app.state import State
from replay.formats import spaces
from replay.models.analysis import Analysis
from replay.models.moment import Moment, Shown
from replay.models.space import Space
from replay.study.settings import Settings
from replay.views.correcting_page import CorrectingPage
from replay.views.gap_plot import GapPlot
from replay.views.page import Page
from replay.views.searcher_plots import BeliefPlot, PathPlot, Search


class ReplayView(QSplitter):
    def __init__(self, state: State, player: Player, corrector: Corrector) -> None:
        super().__init__(childrenCollapsible=False)
        self.state, self.player, self.corrector = state, player, corrector
        self.page, self.gap = ChartView("The page"), ChartView("Gap by Rank")
        self.belief, self.path = (
            ChartView("The searcher's belief"),
            ChartView("The searcher's path"),
        )
        self.plotted, self.level = Choice(["Gap", "Similarities"]), Choice(["words", "paragraphs"])
        self.plotted.setParent(self.gap)
        self.plotted.setAccessibleName("Plot Gap or the two similarities")
        self.level.setAccessibleName("The searcher's level")
        self.gap.setLayout(widgets.column(widgets.row(None, self.plotted), None, margin=8))
        self.prior = Form(Settings, {"": ("a", "b", "pi")})
        editors = self.prior.editors
        fields = widgets.row("a", editors["a"], "b", editors["b"], "π", editors["pi"])
        self.prior.setParent(self.page)
        self.prior.hide()
        for place in (1, 3, 5):
            fields.setStretch(place, 1)
        title = messages.label("Kantor's searcher", wrap=False, role="heading")
        controls = widgets.column(widgets.row(title, None, self.level), fields, margin=8)
        self.searcher = widgets.holding(widgets.column(controls, self.belief, self.path, gap=0))
        self.stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._arrange(self.stack, self.page, self.gap, (400, 260))
        self._arrange(self, self.stack, self.searcher, (780, 270))
        self.setStretchFactor(0, 4)
        self._rival_space: tuple[str, Space] | None = None
        self._rival: Shown | None = None
        self._key: object = None
        self._drawn: object = None

        self.page.grab_at = lambda point, keys: corrector.grab(self.page, point, keys)
        self.page.clicked.connect(self._page_clicked)
        self.gap.clicked.connect(lambda point: player.jump(self.gap.picked(point)))
        self.plotted.activated.connect(lambda index: self.plot_similarities(bool(index)))
        self.level.textActivated.connect(lambda level: state.set_view(level=level))
        self.prior.changed.connect(lambda name, value: state.change(**{name: value}))
        for signal in (state.opened, state.edited):
            signal.connect(self._show_settings)
        state.shown_changed.connect(self._new_screen)
        state.moved.connect(self._draw)
        state.restyled.connect(self._draw)

    @staticmethod
    def _arrange(
        splitter: QSplitter, first: QWidget, second: QWidget, sizes: tuple[int, int]
    ) -> None:
        for n, widget in enumerate((first, second)):
            splitter.addWidget(widget)
            splitter.setStretchFactor(n, 1)
        splitter.setSizes(list(sizes))

    def plot_similarities(self, on: bool) -> None:
        self.state.set_view(panels=("page", "similarities" if on else "gap", "kantor"))

    def reset_zoom(self) -> None:
        for view in (self.page, self.gap, self.belief, self.path):
            view.reset_zoom()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _show_settings(self) -> None:
        assert self.state.study
        self.prior.show_values(self.state.study.settings)

    def _new_screen(self) -> None:
        assert self.state.moment and self.state.study
        self._rival = None
        if (key := (self.state.study.tables, self.state.showing)) != self._key:
            self._key = key
            self.reset_zoom()

    def _page_clicked(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        fixation = self.page.picked(point)
        if self.state.selection is not None:
            self.corrector.choose(fixation, keys)
        self.player.jump(fixation)

    def _draw(self) -> None:
        state, view, theme = self.state, self.state.view, self.state.theme
        if not (moment := state.moment):
            for empty in (self.page, self.gap, self.belief, self.path):
                empty.show_chart(None, theme)
        if not moment or not self.isVisible():
            return
        similarities, search = "similarities" in view.panels, Search.at(moment, view.level)
        self.plotted.setCurrentIndex(similarities)
        self.level.setCurrentText(view.level)
        if state.selection is None:
            self.page.show_chart(Page(moment, view.layers, view.crop), theme)
        else:
            self.page.show_chart(
                CorrectingPage(moment, view.layers, view.crop, state.selection), theme
            )
        self.gap.show_chart(GapPlot(moment, similarities, self._other(moment)), theme)
        # The searcher often stands still while the eyes move on.
        key = moment.shown, search.events.tobytes(), search.passed, view.level, theme
        if key != self._drawn:
            self._drawn = key
            self.belief.show_chart(BeliefPlot(search), theme)
            self.path.show_chart(PathPlot(search), theme)

    def _other(self, moment: Moment) -> Moment | None:
        """The same moment in the space that is being compared, once that has been read."""
        state, name = self.state, self.state.view.other_space
        if not name or not state.study:
            self._rival_space = None
            return None
        if not self._rival_space or self._rival_space[0] != name:
            if "rival" not in state.jobs.running:
                study = api.with_settings(state.study, space=name)
                state.jobs.start(
                    "rival",
                    lambda progress: (name, spaces.for_study(study, progress)),
                    self._got_space,
                    self._no_space,
                )
            return None
        if not self._rival:
            trial = state.study.trials_of(np.array([state.showing]))
            self._rival = Shown(
                Analysis.of(trial, self._rival_space[1]),
                moment.shown.showing - moment.shown.in_trial.start,
            )
        return Moment(self._rival, moment.fixation)

    def _got_space(self, found: tuple[str, Space]) -> None:
        self._rival_space, self._rival = found, None
        self._draw()

    def _no_space(self, message: str) -> None:
        self.state.set_view(other_space="")
        if message:
            self.state.refused.emit(message)
