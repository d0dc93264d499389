"""The middle of the window: the side panel, and the four views beside it."""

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
from replay.app.parts import widgets
from replay.app.sidebar.corrections_tab import CorrectionsTab
from replay.app.sidebar.settings_tab import SettingsTab
from replay.app.sidebar.space_tab import SpaceTab
from replay.app.sidebar.trial_list import TrialList
from replay.app.views.corrector import Corrector
from replay.app.views.fit_view import FitView
from replay.app.views.kantor_lab import KantorLab
from replay.app.views.readers_view import ReadersView
from replay.app.views.replay_view import ReplayView

_SIDE = "Trials", "Settings", "Correct", "Space"
_FIELDS = QLineEdit, QPlainTextEdit, QAbstractSpinBox, QComboBox
VIEWS = "Replay", "Readers", "Fit", "Kantor Lab"


class Workspace(QSplitter):
    def __init__(self, state: State, player: Player) -> None:
        super().__init__(childrenCollapsible=False)
        self.state, self.player, self.corrector = state, player, Corrector(state)
        self.trial_list, self.settings = TrialList(state), SettingsTab(state)
        self._shown = state.presentation
        state.scanpath_changed.connect(self._scanpath_changed)  # before the fields change
        self.corrections = CorrectionsTab(state, self.corrector)
        self.spaces = SpaceTab(state, self.train, self.design)
        forms = map(widgets.scrolling, (self.settings, self.corrections))
        self.side = self._add_tabs(_SIDE, self.trial_list, *forms, self.spaces)
        self.side.setEnabled(False)

        self.replay = ReplayView(state, player, self.corrector)
        self.readers = ReadersView(state, player)
        self.fit, self.lab = FitView(state), KantorLab(state)
        self.tabs = self._add_tabs(VIEWS, self.replay, self.readers, self.fit, self.lab)
        self.setStretchFactor(1, 1)
        self.setSizes([330, 1036])

        state.opened.connect(partial(self.side.setEnabled, True))
        self.side.currentChanged.connect(self._side_changed)
        self.tabs.currentChanged.connect(self._tab_changed)
        self.fit.visit_chosen.connect(partial(self.tabs.setCurrentWidget, self.replay))

    def _add_tabs(self, names: tuple[str, ...], *pages: QWidget) -> QTabWidget:
        tabs = QTabWidget(documentMode=True)
        for page, name in zip(pages, names, strict=True):
            tabs.addTab(page, name)
        self.addWidget(tabs)
        return tabs

    @property
    def splitters(self) -> dict[str, QSplitter]:
        return {"sides": self, "searcher": self.replay, "plots": self.replay.stack}

    @property
    def plays(self) -> bool:
        return self.tabs.currentWidget() in (self.replay, self.readers)

    def _side_changed(self, index: int) -> None:
        correcting = _SIDE[index] == "Correct"
        self.state.select(frozenset() if correcting else None)
        if correcting:
            self.tabs.setCurrentWidget(self.replay)
        # Qt gives a tab's focus back to the field that last had it, which would take the keys.
        if isinstance(QApplication.focusWidget(), _FIELDS):
            self.leave_field()

    def _scanpath_changed(self) -> None:
        """Keys that are meant for the next screen must not land in its note or its shift."""
        shown, self._shown = self._shown, self.state.presentation
        typing = any(field.hasFocus() for field in self.corrections.findChildren(QWidget))
        if typing and shown != self._shown:
            self.leave_field()

    def _tab_changed(self) -> None:
        self.player.play(False)
        self.leave_field()

    def show_side(self, name: str) -> None:
        self.side.show()
        self.side.setCurrentIndex(_SIDE.index(name))

    def step(self, steps: int) -> None:
        (self.lab if self.tabs.currentWidget() is self.lab else self.player).step(steps)

    def find_trials(self) -> None:
        self.show_side("Trials")
        self.trial_list.search.setFocus()
        self.trial_list.search.selectAll()

    def leave_field(self) -> None:
        """What was typed in it takes effect, and the keys work again."""
        self.tabs.setFocus()

    def escape(self) -> None:
        self.leave_field()
        if self.state.selection:
            self.state.select(frozenset())

    def train(self) -> None:
        TrainDialog(self, self.state).open()

    def design(self) -> None:
        DesignDialog(self, self.state).open()
