"""The main window: it puts the panels together, and remembers how they were left."""

import gc
import traceback
from functools import partial
from pathlib import Path
from types import TracebackType

import shiboken6
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSplitter, QTabWidget

from replay.app import actions, messages, style, widgets
from replay.app.browser import Browser
from replay.app.correcting import Corrector
from replay.app.corrections_panel import CorrectionsPanel
from replay.app.exports import Exports
from replay.app.files import Files
from replay.app.kantor_lab import KantorLab
from replay.app.menus import Menus
from replay.app.parameters import Parameters
from replay.app.player import Player
from replay.app.readers_view import ReadersView
from replay.app.replay_view import ReplayView
from replay.app.space_panel import SpacePanel
from replay.app.state import State
from replay.app.status import Banner, Status
from replay.app.study_view import StudyView
from replay.app.transport import Transport
from replay.formats import study_folder
from replay.version import __version__
from replay.views import fonts

_MEMORY = 1  # the version of what is remembered between runs
_ABOUT = f"""Replay {__version__}, under the MIT licence.

The stopping line is from López-Orozco, Guérin-Dugué and Lemaire (2012), and the searcher from \
Kantor (1987). The bundled spaces (CC BY-SA 4.0) are calibrated word embeddings, not LSA. The \
example's text is model-written, and its readers are simulated."""


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Replay")
        self.setAcceptDrops(True)
        fonts.start()
        # Left to Python, a widget in a reference cycle could be collected on a worker thread.
        self.collector = GarbageCollector(interval=2)
        self.memory = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Replay", f"window-{_MEMORY}"
        )
        self.state = state = State(self)
        self.player, self.corrector = Player(self, state), Corrector(state)
        self.files, self.exports = Files(self, state, self.memory), Exports(self)
        self.set_appearance(str(self.memory.value("appearance", "System")))
        self._build()
        self.menus = Menus(self, state, actions.table(self))
        self.transport = Transport(state, self.player, self.menus.actions)
        self.addToolBar(Qt.ToolBarArea.BottomToolBarArea, self.transport)
        self.recent = QMenu("Open Recent", self)
        self.menus.menus["&File"].insertMenu(self.menus.actions["example"], self.recent)
        self._connect()
        self._restore()

    def _build(self) -> None:
        state = self.state
        self.browser, self.parameters = Browser(state), Parameters(state)
        self.corrections, self.spaces = (
            CorrectionsPanel(state, self.corrector),
            SpacePanel(state, self.train, self.design),
        )
        self.side = QTabWidget(documentMode=True)
        self.side.setEnabled(False)
        self.side.addTab(self.browser, "Trials")
        self.side.addTab(widgets.scrolling(self.parameters), "Parameters")
        self.side.addTab(widgets.scrolling(self.corrections), "Correct")
        self.side.addTab(self.spaces, "Space")
        self.replay, self.readers = (
            ReplayView(state, self.player, self.corrector),
            ReadersView(state, self.player),
        )
        self.study, self.lab = StudyView(state), KantorLab(state)
        self.tabs = QTabWidget(documentMode=True)
        for view, name in (
            (self.replay, "Replay"),
            (self.readers, "Readers"),
            (self.study, "Study"),
            (self.lab, "Kantor Lab"),
        ):
            self.tabs.addTab(view, name)
        self.banner, self.status = Banner(state), Status(state)
        self.split = QSplitter(childrenCollapsible=False)
        self.split.addWidget(self.side)
        self.split.addWidget(self.tabs)
        self.split.setStretchFactor(1, 1)
        self.split.setSizes([330, 1036])
        body = widgets.column(self.banner, self.split, grow=self.split, gap=0)
        self.setCentralWidget(widgets.holding(body))
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        state = self.state
        for signal in (state.refused, state.jobs.failed):
            signal.connect(partial(messages.tell, self))
        state.opened.connect(self._opened)
        self.files.saver.told.connect(self.banner.unsaved)
        self.files.recent_changed.connect(self._list_recent)
        self.side.currentChanged.connect(self._side_changed)
        self.tabs.currentChanged.connect(self._tab_changed)
        self.study.visit_chosen.connect(partial(self.tabs.setCurrentWidget, self.replay))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._system_changed)
        self._list_recent()

    def _splitters(self) -> dict[str, QSplitter]:
        return {"sides": self.split, "searcher": self.replay, "plots": self.replay.stack}

    def _restore(self) -> None:
        room = self.screen().availableSize() - QSize(0, 30)  # less a title bar
        self.resize(room.boundedTo(QSize(1600, 950)))
        if isinstance(geometry := self.memory.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for name, splitter in self._splitters().items():
            if isinstance(sizes := self.memory.value(name), QByteArray):
                splitter.restoreState(sizes)
        if isinstance(layers := self.memory.value("layers"), str):
            self.state.set_view(
                layers=[name for name in layers.split() if f"layer_{name}" in self.menus.actions]
            )
        self.replay.page.setFocus()

    def _opened(self) -> None:
        assert self.state.study
        folder = self.state.study.folder
        name = "Simulated example" if folder == study_folder.EXAMPLE else folder and folder.name
        self.setWindowTitle(f"{name} – Replay")
        self.side.setEnabled(True)
        self.player.play(False)

    def _list_recent(self) -> None:
        self.recent.clear()
        for folder in self.files.recent:
            self.recent.addAction(folder.replace("&", "&&"), partial(self.files.open, Path(folder)))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _side_changed(self) -> None:
        correcting = self.side.tabText(self.side.currentIndex()) == "Correct"
        self.state.select(frozenset() if correcting else None)
        if correcting:
            self.tabs.setCurrentWidget(self.replay)

    def _tab_changed(self) -> None:
        self.player.play(False)
        self.tabs.setFocus()  # or a field left behind would keep the keys
        self.transport.setVisible(self.tabs.currentWidget() in (self.replay, self.readers))

    def _system_changed(self) -> None:
        self.set_appearance(self.appearance)

    def set_appearance(self, appearance: str) -> None:
        self.appearance, self.state.theme = appearance, style.theme_for(appearance)
        self.memory.setValue("appearance", appearance)
        style.apply(self, self.state.theme)
        self.state.restyled.emit()

    def has_appearance(self, appearance: str) -> bool:
        return self.appearance == appearance

    def show_side(self, name: str) -> None:
        self.side.show()
        self.side.setCurrentIndex(
            [self.side.tabText(n) for n in range(self.side.count())].index(name)
        )

    def step(self, steps: int) -> None:
        (self.lab if self.tabs.currentWidget() is self.lab else self.player).step(steps)

    def find_trials(self) -> None:
        self.show_side("Trials")
        self.browser.search.setFocus()
        self.browser.search.selectAll()

    def escape(self) -> None:
        self.tabs.setFocus()
        if self.state.selection:
            self.state.select(frozenset())

    def copy_values(self) -> str:
        QApplication.clipboard().setText(self.status.values.text())
        return "The current values are on the clipboard."

    def train(self) -> None:
        from replay.app.space_dialogs import TrainDialog

        TrainDialog(self, self.state).open()

    def design(self) -> None:
        from replay.app.space_dialogs import DesignDialog

        DesignDialog(self, self.state).open()

    def show_keys(self) -> None:
        self.menus.show_keys()

    def show_about(self) -> None:
        messages.inform(self, _ABOUT)

    def unexpected(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """For `sys.excepthook`: Qt would only print an exception in a slot."""
        details = "".join(traceback.format_exception(kind, error, trace))
        self.player.play(False)
        if not QApplication.activeModalWidget():
            kept = "Your settings and corrections are still here, and are saved as usual."
            messages.tell(self, f"Something went wrong in Replay: {error!r}\n\n{kept}", details)
        traceback.print_exception(kind, error, trace)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_leave())
        if event.isAccepted():
            self.player.play(False)
            self.memory.setValue("geometry", self.saveGeometry())
            self.memory.setValue("layers", " ".join(self.state.view.layers))
            for name, splitter in self._splitters().items():
                self.memory.setValue(name, splitter.saveState())
            self.memory.sync()

    def dispose(self) -> None:
        """Ends the workers and deletes the widgets: one that outlives Python crashes it."""
        self.state.close()
        self.collector.timer.stop()
        self.state.undo.blockSignals(True)
        shiboken6.delete(self)
        gc.enable()
