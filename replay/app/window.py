"""The main window: menus and bars around the workspace, laid out as they were left."""

import gc
import traceback
from functools import partial
from pathlib import Path
from types import TracebackType

import shiboken6
from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from replay.app import actions
from replay.app.core.garbage import GarbageCollector
from replay.app.core.memory import Arrangement, Memory
from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.exports import Exports
from replay.app.files import Files
from replay.app.manual import Manual
from replay.app.menus import Action, Menu, Menus
from replay.app.notices import Notices, remedies
from replay.app.parts import messages, style, widgets
from replay.app.parts.keyboard import TabbedControls
from replay.app.status import Status
from replay.app.tour import Tour
from replay.app.transport import Transport
from replay.app.view_bar import ViewBar
from replay.app.workspace import Workspace
from replay.formats import limits
from replay.formats.studies import study_folder
from replay.plotting.canvas import fonts
from replay.version import __version__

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
        self.collector = GarbageCollector(self)
        self.memory, self.state = Memory(), State(self)
        self.state.view = self.memory.view
        self.player = Player(self, self.state)
        self._tour_wanted = False
        self.set_appearance(str(self.memory.value("appearance", "System")))
        self._build()
        self._connect()
        self._restore()

    def _build(self) -> None:
        state = self.state
        self.workspace = workspace = Workspace(state, self.player)
        self.setCentralWidget(workspace)
        self.files = Files(workspace, self.memory)
        self.notices = Notices(state, self.files, remedies(workspace, self.files, self.show_manual))
        self.status = Status(state, self.notices)
        self.setStatusBar(self.status)
        self.exports = Exports(workspace, self.files.saver)
        table = actions.table(workspace, self.files, self.exports) | self._own_actions()
        self.menus = Menus(self, state, table)
        self.transport = Transport(state, self.player, self.menus.actions)
        workspace.views.addWidget(self.transport)
        self.view_bar = ViewBar(state, self.menus.actions)
        workspace.tabs.setCornerWidget(widgets.holding(widgets.row(self.view_bar)))
        self.tabbed = TabbedControls(self)
        self.recent = QMenu("Open Recent", self)
        self.menus.menus["&File"].insertMenu(self.menus.actions["example"], self.recent)

    def _own_actions(self) -> dict[str, Menu]:
        def appearance(name: str) -> Action:
            choose = partial(self.set_appearance, name)
            return Action.anytime(name.lower(), name, choose, "", lambda: self.appearance == name)

        return {
            "&View/Appearance": [*map(appearance, style.APPEARANCES)],
            "&Help": [
                Action.anytime("manual", "Manual", partial(self.show_manual, "window"), "F1"),
                Action.anytime(
                    "glossary", "Glossary", partial(self.show_manual, "glossary"), "Shift+F1"
                ),
                Action.anytime("keys", "Keys", lambda: self.menus.show_keys(), "?"),
                Action.anytime("tour", "Tour of the Example", self.tour),
                Action("notices", "Notices About This Study", self.notices.show_all),
                None,
                Action.anytime("about", "About Replay", partial(messages.inform, self, _ABOUT)),
            ],
        }

    def _connect(self) -> None:
        for signal in (self.state.refused, self.state.jobs.failed):
            signal.connect(partial(messages.tell, self))
        self.state.opened.connect(self._opened)
        self.files.remembered.connect(self._list_recent)
        self.workspace.tabs.currentChanged.connect(self._tab_changed)
        self.workspace.readers.mode.activated.connect(self._show_transport)
        self.workspace.replay.arranged.connect(self.menus.refresh)
        self.workspace.own_data.import_asked.connect(self.files.choose_imports)
        self.workspace.own_data.open_asked.connect(self.files.choose)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._system_changed)

    def _restore(self) -> None:
        room = self.screen().availableSize() - QSize(0, 30)  # less a title bar
        self.resize(room.boundedTo(QSize(1600, 950)))
        if isinstance(geometry := self.memory.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(sizes := self.memory.value("sides"), QByteArray):
            self.workspace.restoreState(sizes)
        self.workspace.replay.arrange(self.memory.arrangement)
        self._list_recent()
        self.workspace.replay.page.setFocus()

    def welcome(self) -> None:
        """Ask for the tour to start once the example shows, unless it has been given before."""
        self._tour_wanted = not self.memory.contains("toured")

    def tour(self) -> None:
        if not (self.state.is_open and self.state.study.folder == study_folder.EXAMPLE):
            self._tour_wanted = True
            self.files.open(study_folder.EXAMPLE)
            return
        workspace = self.workspace
        self.memory.setValue("toured", True)
        self.player.play(False)
        self.state.show(0, limits.FIXATIONS)  # the screen that the tour speaks of, at its end
        workspace.tabs.setCurrentWidget(workspace.replay)
        workspace.show_side("Trials")
        workspace.replay.arrange(Arrangement())
        if not any(tour.isVisible() for tour in self.findChildren(Tour)):
            Tour(workspace, self.files.choose_imports).ended.connect(workspace.leave_field)

    def show_manual(self, page: str, heading: str = "") -> None:
        (self.findChild(Manual) or Manual(self)).show_page(page, heading)

    def _opened(self) -> None:
        folder = self.state.study.folder
        name = "Simulated example" if folder == study_folder.EXAMPLE else folder and folder.name
        self.setWindowTitle(f"{name} – Replay")
        self.player.play(False)
        wanted, self._tour_wanted = self._tour_wanted, False
        if wanted and folder == study_folder.EXAMPLE:
            self.tour()

    def _list_recent(self) -> None:
        self.recent.clear()
        for folder in self.memory.places:
            self.recent.addAction(folder.replace("&", "&&"), partial(self.files.open, Path(folder)))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _tab_changed(self) -> None:
        self._show_transport()
        replaying = self.workspace.tabs.currentWidget() is self.workspace.replay
        self.view_bar.setVisible(replaying)
        self.status.show_values(replaying)
        self.status.clearMessage()

    def _show_transport(self) -> None:
        self.transport.setVisible(self.workspace.plays)

    def _system_changed(self) -> None:
        self.set_appearance(self.appearance)

    def set_appearance(self, appearance: str) -> None:
        self.appearance, self.state.theme = appearance, style.theme_for(appearance)
        self.memory.setValue("appearance", appearance)
        style.apply(self, self.state.theme)
        self.state.restyled.emit()

    def unexpected(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Show an uncaught exception to the user.

        This is the `sys.excepthook`, as Qt would only print an exception in a slot.
        """
        details = "".join(traceback.format_exception(kind, error, trace))
        self.player.play(False)
        if not QApplication.activeModalWidget():
            kept = "Your settings and corrections are still here, and are saved as usual."
            messages.tell(self, f"Something went wrong in Replay: {error!r}\n\n{kept}", details)
        traceback.print_exception(kind, error, trace)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.files.take([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_leave())
        if event.isAccepted():
            self.player.play(False)
            self.memory.view = self.state.view
            self.memory.arrangement = self.workspace.replay.arrangement
            self.memory.setValue("geometry", self.saveGeometry())
            self.memory.setValue("sides", self.workspace.saveState())
            self.memory.sync()

    def dispose(self) -> None:
        """Ends the workers and deletes the widgets: one that outlives Python crashes it."""
        self.state.close()
        self.state.undo.blockSignals(True)
        shiboken6.delete(self)
        gc.enable()
