"""Opening, importing, copying and exporting: what the File menu does."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from replay import api
from replay.app import messages
from replay.app.saving import Saver, saved_form
from replay.app.state import State
from replay.errors import InputError
from replay.formats import limits, spaces, study_file, study_folder
from replay.formats.output import staged
from replay.models.analysis import Analysis
from replay.models.space import NO_SPACE, Space
from replay.progress import Progress, part
from replay.study.study import Study

if TYPE_CHECKING:
    from replay.importing.assembly import Imported
    from replay.models.fitting.fit import Fit

_RECENT = 8


class Files(QObject):
    recent_changed = Signal()

    def __init__(self, parent: QWidget, state: State, memory: QSettings) -> None:
        super().__init__(parent)
        self.window, self.state, self.memory = parent, state, memory
        self.saver = Saver(parent, state)

    @property
    def recent(self) -> dict[str, list[int]]:
        """Each study's folder, with the screen and fixation at which it was left."""
        stored = self.memory.value("recent", {})
        found = stored if isinstance(stored, dict) else {}
        return {
            folder: [int(n) for n in place[1:]]
            for folder, place in sorted(found.items(), key=lambda item: int(item[1][0]))
        }

    def remember(self) -> None:
        study, moment = self.state.study, self.state.moment
        if study and moment and study.folder and study.folder != study_folder.EXAMPLE:
            here = {str(study.folder): [self.state.showing, moment.fixation]}
            latest = list((here | self.recent | here).items())[:_RECENT]
            self.memory.setValue(
                "recent", {folder: [n, *place] for n, (folder, place) in enumerate(latest)}
            )
            self.recent_changed.emit()

    def may_leave(self) -> bool:
        """Saves; and asks, if work would be lost all the same."""
        self.saver.save()
        self.remember()
        study = self.state.study
        trying_out = (
            study
            and study.folder == study_folder.EXAMPLE
            and study.corrections == self.saver.on_disk.corrections
        )
        if not self.saver.unsaved or trying_out:
            return True
        question = (
            "Your changes could not be saved beside this study. File › Save a Copy would keep them."
        )
        return messages.confirm(self.window, question, "Discard Them")

    def choose(self) -> None:
        if name := QFileDialog.getExistingDirectory(self.window, "Open a Study"):
            self.take([Path(name)])

    def choose_imports(self) -> None:
        if names := QFileDialog.getOpenFileNames(self.window, "Import a Tracker's Files")[0]:
            self.import_files(list(map(Path, names)))

    def take(self, paths: list[Path]) -> None:
        """A study, or anything in one, is opened; anything else is imported."""
        first = paths[0]
        own = first.name in ("stimuli", "sessions", study_file.NAME) or first.parent.name in (
            "stimuli",
            "sessions",
        )
        homes = [first, *(first.parents[:2] if own else ())]
        if home := next((path for path in homes if study_folder.is_study(path)), None):
            self.open(home)
        else:
            self.import_files(paths)

    def open(self, folder: Path) -> None:
        if not self.may_leave():
            return
        # The example opens on its first screen's end, where the Gap has crossed the line.
        usual = 0, limits.FIXATIONS if folder == study_folder.EXAMPLE else 0
        showing, fixation = self.recent.get(str(folder.resolve()), usual)

        def work(progress: Progress) -> tuple[Study, Space, int, Analysis, str]:
            study, problem = api.load(folder, progress=part(progress, 0, 0.8)), ""
            try:
                space = spaces.for_study(study, part(progress, 0.8, 1))
            except InputError as error:
                # The study must still open, or its space could never be chosen again.
                space, problem = (
                    NO_SPACE,
                    f"{error} Until another space is chosen, there is no Gap.",
                )
            start = showing if showing < len(study.tables.showings) else 0
            return (
                study,
                space,
                start,
                Analysis.of(study.trials_of(np.array([start])), space),
                problem,
            )

        def done(found: tuple[Study, Space, int, Analysis, str]) -> None:
            self.saver.save()
            self.state.open(*found[:4])
            self.state.seek(fixation)
            self.remember()
            if found[4]:
                messages.tell(self.window, found[4])

        self.state.jobs.start("open", work, done)

    def import_files(self, paths: list[Path]) -> None:
        from replay.app.import_dialog import ImportDialog

        dialog = ImportDialog(self.window, self.state, paths)
        dialog.imported.connect(self._imported)
        dialog.open()

    def _imported(self, folder: Path, imported: "Imported") -> None:
        self.open(folder)
        told = imported.account.lines()
        messages.inform(
            self.window,
            "\n\n".join([f"Imported {imported.summary}", *told[:6]]),
            ("\n".join(told) if len(told) > 6 else ""),
        )

    def save_copy(self) -> None:
        study = self.state.study
        assert study and study.folder
        if not (
            name := QFileDialog.getSaveFileName(self.window, "Name the Copy's Folder", "my-study")[
                0
            ]
        ):
            return
        source, folder = study.folder, Path(name)
        saved = saved_form(replace(study, settings=api.located(study)))

        def work(_: Progress) -> None:
            if folder.exists() and any(folder.iterdir()):
                raise InputError(f"{folder}: this folder is not empty. Choose a new name.")
            with staged(folder) as scratch:
                for kind in ("stimuli", "sessions"):
                    (scratch / kind).mkdir()
                    for path in (source / kind).rglob("*"):
                        if path.is_file():
                            (scratch / path.relative_to(source)).parent.mkdir(
                                parents=True, exist_ok=True
                            )
                            shutil.copyfile(path, scratch / path.relative_to(source))
                study_file.write(scratch, saved)

        def done(_: object) -> None:
            self.saver.on_disk = saved_form(study)
            self.open(folder)

        self.state.jobs.start("copy", work, done)

    def save_tables(self) -> None:
        study, previous = self.state.study, self.state.whole
        assert study
        if not (name := self._results_folder("Export the Tables to a Folder", "fixations.csv")):
            return
        space = self.state.space

        def work(progress: Progress) -> None:
            api.save_tables(
                Analysis.of(study, space, previous, part(progress, 0, 0.4)),
                name,
                progress=part(progress, 0.4, 1),
            )

        self.state.jobs.start(
            "tables", work, lambda _: self.state.tell(f"Saved the tables in {name}.")
        )

    def save_fit(self, fit: "Fit") -> None:
        from replay.views.publishing import save_fit

        if name := self._results_folder("Export the Fit to a Folder", "fit.json"):
            self.state.jobs.start(
                "saved fit",
                lambda progress: save_fit(fit, name, progress=progress),
                lambda _: self.state.tell(f"Saved the fit in {name}."),
            )

    def _results_folder(self, title: str, sign: str) -> str:
        name = QFileDialog.getExistingDirectory(self.window, title)
        taken = name and (Path(name) / sign).exists()
        question = f"{name} already has a {sign}. Replace it?"
        return name if not taken or messages.confirm(self.window, question, "Replace") else ""
