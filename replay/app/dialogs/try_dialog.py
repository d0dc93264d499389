"""Try It Yourself: two of the example's goals in the browser, and then that reading as a study."""

import secrets
import tempfile
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from replay.app.core.state import State
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import messages, widgets
from replay.experiment import browser_page, experiment_plan
from replay.formats.output import free_path
from replay.formats.studies import study_writing
from replay.importing import sources
from replay.importing.assembly import assemble
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.progress import Progress
from replay.study.tables import MODEL_WRITTEN, Tables

_HINT = (
    "Read for two goals in your browser, with the pointer standing for your eyes. It takes about "
    "two minutes, and nothing leaves this computer.\n\n"
    "At the end the browser saves a file among your downloads, and Replay opens your reading. "
    "If the file goes elsewhere, drop it here."
)
_DONE = "This is your own reading. Space plays it, and the list has your other screens."
_LOOK_EVERY = 500  # ms


def _place(kind: QStandardPaths.StandardLocation) -> Path:
    return Path(QStandardPaths.writableLocation(kind))


class TryDialog(TaskDialog):
    made = Signal(object, str)  # the study's folder, and what to say of it

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Try It Yourself", "Open in the Browser")
        self.participant = f"you-{secrets.token_hex(2)}"
        self.downloads = _place(QStandardPaths.StandardLocation.DownloadLocation)
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.waiting = messages.label(role="hint")
        choose = widgets.button("Choose the File…", self._choose, "The file that the browser saved")
        self.fill(widgets.column(messages.label(_HINT), self.waiting, None), choose)
        self.setAcceptDrops(True)
        self.resize(520, 220)
        self._looking = QTimer(self, interval=_LOOK_EVERY)
        self._looking.timeout.connect(self._look)

    def go(self) -> None:
        # A sandboxed browser, such as Ubuntu's, can read the downloads but no temporary folder.
        home = self.downloads if self.downloads.is_dir() else None
        try:
            self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="replay-", dir=home)
            path = Path(self._scratch.name, browser_page.NAME)
            path.write_text(
                browser_page.html(experiment_plan.for_trying(self.participant)), "utf-8"
            )
        except OSError as error:
            self.fail(f"The page could not be written: {error}")
            return
        opened = QDesktopServices.openUrl(QUrl.fromLocalFile(path))
        self.waiting.setText(
            "Waiting for your reading…" if opened else f"Open {path} in a browser."
        )
        self._looking.start()

    def _look(self) -> None:
        saved = self.downloads.glob(f"replay-{self.participant}-*.json")
        # Firefox makes an empty file first.
        if log := next((path for path in saved if path.stat().st_size), None):
            self.take(log)

    def _choose(self) -> None:
        start, kinds = str(self.downloads), "Logs (replay-*.json)"
        if name := QFileDialog.getOpenFileName(self, "Choose the Saved File", start, kinds)[0]:
            self.take(Path(name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(Path(event.mimeData().urls()[0].toLocalFile()))

    def take(self, log: Path) -> None:
        """Makes a study of the log, among Replay's own data."""
        self._looking.stop()
        folder = free_path(
            _place(QStandardPaths.StandardLocation.AppLocalDataLocation), "my-reading"
        )

        def work(_: Progress) -> None:
            imported = assemble(sources.read([log]), ImportOptions(), ImportLog())
            words = imported.words.assign(**{MODEL_WRITTEN: 1})
            with study_writing.writing(Tables(words, imported.fixations), folder):
                pass

        def done(_: object) -> None:
            self.accept()
            self.made.emit(folder, _DONE)

        self.run(work, done)

    def done(self, result: int) -> None:
        self._looking.stop()
        if self._scratch:
            self._scratch.cleanup()
        super().done(result)
