"""Every edit is saved at once beside the data, without overwriting another window's unnoticed."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from replay.app.core.state import State
from replay.app.parts import messages
from replay.errors import InputError
from replay.formats.output import free_path
from replay.formats.studies import study_file, study_folder
from replay.formats.studies.study_file import Saved


class Saver(QObject):
    """Writes the study's settings and corrections to its folder soon after each edit."""

    message = Signal(str)

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.window, self.state = parent, state
        self.on_disk = Saved()  # as this window last read or wrote it
        self._asking = False
        # A drag makes many edits a second; the first one arms the timer, and the rest ride along.
        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self.save)
        state.opened.connect(self._opened)
        state.edited.connect(self._edited)

    @property
    def unsaved(self) -> bool:
        return self.state.is_open and Saved.of(self.state.study) != self.on_disk

    def _opened(self) -> None:
        self.on_disk = Saved.of(self.state.study)

    def _edited(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def save(self) -> None:
        self._soon.stop()
        if not self.unsaved or self._asking or not (study := self.state.study).folder:
            return
        if study.folder == study_folder.EXAMPLE:
            self.message.emit(
                "The example is never changed. To keep your changes, use File › Save a Copy."
            )
            return
        # The lock closes the gap between looking at the file and replacing it.
        lock = QLockFile(str(study.folder / ".replay.lock"))
        lock.tryLock(500)
        try:
            theirs = study_file.read(study.folder)
            if theirs != self.on_disk:  # matching names takes long after many corrections
                theirs = theirs.matched(study.tables)
            if theirs in (self.on_disk, Saved.of(study)):
                study_file.write(study.folder, Saved.of(study))
                self.on_disk = Saved.of(study)
                return
            lock.unlock()
            self._resolve(study.folder, theirs)
        except (InputError, OSError) as error:
            self.message.emit(f"Not saved. {error} Use File › Save a Copy to keep your changes.")
        finally:
            lock.unlock()

    def _resolve(self, folder: Path, theirs: Saved) -> None:
        name = free_path(folder, "replay-other", ".json").name
        self._asking = True
        answer = messages.ask(
            self.window,
            f"Another window or program has changed {study_file.NAME} since this one read it. "
            f"Whose settings and corrections should stand? The others are kept in {name}.",
            ("This Window's", "The Other's"),
        )
        self._asking = False
        mine = answer == "This Window's"
        study_file.write(folder, theirs if mine else Saved.of(self.state.study), name)
        self.on_disk = theirs
        if mine:
            self.save()
        else:
            self.state.edit(
                "Take the Other Window's Changes",
                lambda now: replace(now, settings=theirs.settings, corrections=theirs.corrections),
            )
