"""The middle of the window: the side panel, and the views beside it."""

from functools import partial

from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSplitter,
    QTabWidget,
    QWidget,
)

from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.dialogs.design_dialog import DesignDialog
from replay.app.dialogs.train_dialog import TrainDialog
from replay.app.parts import keyboard, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.sidebar.checking import Checking
from replay.app.sidebar.corrections_tab import CorrectionsTab
from replay.app.sidebar.own_data import OwnData
from replay.app.sidebar.settings_tab import SettingsTab
from replay.app.sidebar.space_tab import SpaceTab
from replay.app.sidebar.trial_list import TrialList
from replay.app.views.corrector import Corrector
from replay.app.views.fit_view import FitView
from replay.app.views.kantor_lab import KantorLab
from replay.app.views.quality_view import QualityView
from replay.app.views.readers_view import ReadersView
from replay.app.views.replay_view import ReplayView

_SIDE = "Trials", "Settings", "Correct", "Space"
_FIELDS = QLineEdit, QPlainTextEdit, QAbstractSpinBox, QComboBox
VIEWS = "Replay", "Readers", "Quality", "Fit", "Kantor Lab"


class Workspace(QSplitter):
    def __init__(self, state: State, player: Player) -> None:
        super().__init__(childrenCollapsible=False)
        self.state, self.player, self.corrector = state, player, Corrector(state)
        self.trial_list, self.settings = TrialList(state), SettingsTab(state)
        self._shown = state.presentation
        state.scanpath_changed.connect(self._scanpath_changed)  # before the fields change
        self.corrections = CorrectionsTab(state, self.corrector)
        self.spaces = SpaceTab(state, self.train, self.design)
        self.checking = Checking(self.corrector, self.trial_list)
        correct = widgets.holding(widgets.column(self.checking, self.corrections, gap=0))
        forms = map(widgets.scrolling, (self.settings, correct))
        self.side = _tabs("Side panel", _SIDE, self.trial_list, *forms, self.spaces)
        self.side.setEnabled(False)
        self.own_data = OwnData(state)
        self.sidebar = widgets.holding(widgets.column(self.side, self.own_data, gap=0))
        self._side_wanted = True

        self.replay = ReplayView(state, player, self.corrector)
        self.readers = ReadersView(state, player)
        self.quality = QualityView(state)
        self.fit, self.lab = FitView(state), KantorLab(state)
        self.tabs = _tabs(
            "Views", VIEWS, self.replay, self.readers, self.quality, self.fit, self.lab
        )
        # What is added under the views comes and goes without moving the side panel.
        self.views = widgets.column(self.tabs, grow=self.tabs, gap=0)
        self.addWidget(self.sidebar)
        self.addWidget(widgets.holding(self.views))
        self.setStretchFactor(1, 1)
        self.setSizes([338, 1028])

        state.opened.connect(partial(self.side.setEnabled, True))
        self.side.currentChanged.connect(self._side_changed)
        self.tabs.currentChanged.connect(self._tab_changed)
        for chosen in (
            self.fit.visit_chosen,
            self.readers.visit_chosen,
            self.quality.screen_chosen,
        ):
            chosen.connect(partial(self.tabs.setCurrentWidget, self.replay))
        self.trial_list.filtered.connect(self.fit.offer_filter)
        self.replay.fitted_line_asked.connect(self.fit.use_fitted_line)
        self.replay.searcher.settings_asked.connect(partial(self.show_side, "Settings"))
        self.replay.arranged.connect(self._show_sidebar)

    @property
    def plays(self) -> bool:
        """Whether the current view is one that the transport plays."""
        view = self.tabs.currentWidget()
        return view is self.replay or (view is self.readers and view.panels == ("readers",))

    def _side_changed(self, index: int) -> None:
        correcting = _SIDE[index] == "Correct"
        self.state.select(frozenset() if correcting else None)
        if correcting:
            self.tabs.setCurrentWidget(self.replay)
        # Qt gives a tab's focus back to the field that last had it, which would take the keys.
        if isinstance(QApplication.focusWidget(), _FIELDS):
            self.leave_field()

    def _scanpath_changed(self) -> None:
        """Leave the Correct tab's fields on a new screen, so that keys do not land in them."""
        shown, self._shown = self._shown, self.state.presentation
        typing = any(field.hasFocus() for field in self.corrections.findChildren(QWidget))
        if typing and shown != self._shown:
            self.leave_field()

    def _tab_changed(self) -> None:
        self.player.play(False)
        self.leave_field()
        self.replay.arrange(self.replay.arrangement)  # the page is alone no longer

    def _show_sidebar(self) -> None:
        self.sidebar.setVisible(self._side_wanted and not self.replay.alone)

    def want_side(self, wanted: bool) -> None:
        self._side_wanted = wanted
        self.replay.arrange(self.replay.arrangement)

    def toggle_alone(self) -> None:
        alone = not self.replay.alone
        self.tabs.setCurrentWidget(self.replay)
        self.leave_field()
        self.replay.arrange(self.replay.arrangement, alone)

    def show_side(self, name: str) -> None:
        self.want_side(True)
        self.side.setCurrentIndex(_SIDE.index(name))

    def step(self, steps: int) -> None:
        (self.lab if self.tabs.currentWidget() is self.lab else self.player).step(steps)

    def find_trials(self) -> None:
        self.show_side("Trials")
        self.trial_list.search.setFocus()
        self.trial_list.search.selectAll()

    def leave_field(self) -> None:
        """Take the focus from a field, so that what was typed takes effect and keys work again."""
        self.tabs.setFocus()

    def escape(self) -> None:
        """Handle Escape: leave any field, and end one of the selection, the range or Page Alone."""
        typing = isinstance(QApplication.focusWidget(), _FIELDS)
        self.leave_field()
        keyboard.mark(self.tabs.tabBar(), tabbed=False)
        if self.state.selection:
            self.state.select(frozenset())
        elif self.player.range and not typing:
            self.player.choose(None)
        elif self.replay.alone:
            self.toggle_alone()

    def zoom_by(self, factor: float) -> None:
        """Zoom the plot that has the focus, or else the page."""
        focused = QApplication.focusWidget()
        (focused if isinstance(focused, ChartView) else self.replay.page).zoom_by(factor)

    def zoom_to_fit(self) -> None:
        self.replay.follow(False)
        for view in self.findChildren(ChartView):
            view.reset_zoom()

    def train(self) -> None:
        TrainDialog(self, self.state).open()

    def design(self) -> None:
        DesignDialog(self, self.state).open()


def _tabs(name: str, titles: tuple[str, ...], *pages: QWidget) -> QTabWidget:
    tabs = QTabWidget(documentMode=True)
    tabs.tabBar().setAccessibleName(name)
    for page, title in zip(pages, titles, strict=True):
        tabs.addTab(page, title)
    return tabs
