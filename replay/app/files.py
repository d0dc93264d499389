"""Getting a study into the window: opening, importing, simulating and copying."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from replay.analysis.analysis import Analysis
from replay.analysis.moment import Moment, Scanpath
from replay.analysis.plausibility.gate import Gate
from replay.app.core.jobs import Work
from replay.app.core.memory import Bookmark, Memory
from replay.app.dialogs.make_space_dialog import MakeSpaceDialog
from replay.app.dialogs.simulate_dialog import SimulateDialog
from replay.app.parts import choosing, messages
from replay.app.saving import Saver
from replay.app.workspace import Workspace
from replay.errors import InputError
from replay.experiment import lab_script
from replay.formats import limits, spaces
from replay.formats.studies import glimpse, study_file, study_folder, study_writing
from replay.formats.studies.study_folder import EXAMPLE, HOMES
from replay.progress import Progress, part
from replay.semantics.space import NO_SPACE
from replay.study.study import Study

# The example opens on its first screen's end, where the Gap has crossed the line.
_IN_THE_EXAMPLE = Bookmark(fixation=limits.FIXATIONS)


class _Loaded(NamedTuple):
    study: Study
    presentation: int
    trial: Analysis
    problem: str
    gate: Gate


def _load(folder: Path, presentation: int, progress: Progress) -> _Loaded:
    # An implausible study opens too, so that its fault can be seen and settled.
    (study, gate), problem = study_folder.read(folder, part(progress, 0, 0.8)), ""
    try:
        space = spaces.for_study(study, part(progress, 0.8, 1))
    except InputError as error:
        # The study must still open, or its space could never be chosen again.
        space, problem = NO_SPACE, f"{error} Until another space is chosen, there is no Gap."
    presentation = presentation if 0 <= presentation < len(study.tables.presentations) else 0
    trial = Analysis.of(study.trials_of(np.array([presentation])), space)
    return _Loaded(study, presentation, trial, problem, gate)


def _first_screen(folder: Path, progress: Progress) -> Moment | None:
    """The first screen of a large study, to look at while the whole is read, or None."""
    if not (start := glimpse.of(folder)):
        return None
    try:
        quick = start.settings.space in ("auto", *spaces.BUNDLED)
        space = spaces.for_study(start) if quick else NO_SPACE
        return Moment.whole_screen(Scanpath(Analysis.of(start.trials_of(np.array([0])), space), 0))
    except InputError:
        return None  # reading the whole will say what is wrong


class Files(QObject):
    """The File menu's ways to get a study into the window, and to leave the open one safely."""

    remembered = Signal()
    gated = Signal(object)  # the gate of the study that has just been opened

    def __init__(self, workspace: Workspace, memory: Memory) -> None:
        super().__init__(workspace)
        self.workspace, self.state, self.memory = workspace, workspace.state, memory
        self.saver = Saver(workspace, self.state)
        workspace.own_data.try_asked.connect(self.try_it)
        workspace.spaces.make_asked.connect(self.make_space)

    def _remember(self) -> None:
        if self.state.is_open and (folder := self.state.study.folder) and folder != EXAMPLE:
            moment, trials = self.state.moment, self.workspace.trial_list
            place = Bookmark(
                self.state.presentation, moment.fixation, trials.listing, trials.columns
            )
            self.memory.leave(folder, place)
            self.remembered.emit()

    def may_leave(self) -> bool:
        """Save, and return whether the study may be left. If work would be lost, ask the user."""
        self.workspace.leave_field()
        self.saver.save()
        self._remember()
        if not self.saver.unsaved:
            return True
        study = self.state.study
        if study.folder == EXAMPLE and study.corrections == self.saver.on_disk.corrections:
            return True  # settings were only tried out
        message = (
            "Your changes could not be saved beside this study. File › Save a Copy would keep them."
        )
        return messages.confirm(self.workspace, message, "Discard Them")

    def choose(self) -> None:
        if name := QFileDialog.getExistingDirectory(self.workspace, "Open a Study"):
            self.take([Path(name)])

    def choose_imports(self) -> None:
        if names := QFileDialog.getOpenFileNames(self.workspace, "Import a Tracker's Files")[0]:
            self.import_files(list(map(Path, names)))

    def take(self, paths: list[Path]) -> None:
        """Open the study that these paths are, or lie in. Import them if they are no study."""
        first = paths[0]
        own = first.name in (*HOMES, study_file.NAME) or first.parent.name in HOMES
        homes = [first, *(first.parents[:2] if own else ())]
        homes += [first / "study"] if (first / lab_script.NAME).is_file() else []
        if home := next(filter(study_folder.is_study, homes), None):
            self.open(home)
        else:
            self.import_files(paths)

    def open(self, folder: Path, message: str = "") -> None:
        """Open a study in the background, where it was left. `message` is shown once it is open."""
        if not self.may_leave():
            return
        usual = _IN_THE_EXAMPLE if folder == EXAMPLE else Bookmark()
        place = self.memory.places.get(str(folder.resolve()), usual)

        def done(loaded: _Loaded) -> None:
            self.saver.save()
            self.state.open(loaded.study, loaded.presentation, loaded.trial)
            self.gated.emit(loaded.gate)
            self.state.seek(place.fixation)
            self.workspace.trial_list.show_listing(place.listing, place.columns)
            self._remember()
            self.state.tell(message)
            if loaded.problem:
                messages.tell(self.workspace, loaded.problem)

        def failed(problem: str) -> None:
            self.workspace.replay.show_still(None)
            if problem:
                self.state.refused.emit(problem)

        def load(first_screen: Moment | None = None) -> None:
            self.workspace.replay.show_still(first_screen)
            work = partial(_load, folder, place.presentation)
            self.state.jobs.start(Work.OPEN, work, done, failed)

        if self.state.is_open or folder == EXAMPLE:
            load()
        else:
            self.state.jobs.start(Work.OPEN, partial(_first_screen, folder), load, failed)

    def import_files(self, paths: list[Path]) -> None:
        from replay.app.dialogs.import_dialog import ImportDialog  # slow to load
        from replay.importing.pointer_logs import are_logs

        if are_logs(paths):
            self._import_logs(paths)
            return
        dialog = ImportDialog(self.workspace, self.state, paths)
        dialog.made.connect(self.open)
        dialog.open()

    def _import_logs(self, paths: list[Path]) -> None:
        """Import an experiment's logs. The only choice to make is the study that they go into."""
        from replay.importing import importer
        from replay.importing.assembly import Imported
        from replay.importing.import_options import ImportOptions

        if not (folder := self._study_for_logs(paths[0].parent / "study")):
            return

        def done(imported: Imported) -> None:
            self.open(folder, f"Imported {imported.summary}")
            if problems := imported.log.problems:
                messages.inform(self.workspace, "\n\n".join(problems))

        to = importer.Destination(folder, add=study_folder.is_study(folder))
        self.state.jobs.start(Work.COPY, partial(importer.run, paths, to, ImportOptions()), done)

    def _study_for_logs(self, usual: Path) -> Path | None:
        """Ask which study's folder to import into, new or not; None if the user cancels."""
        shown = self.state.study.folder if self.state.is_open else None
        if shown and shown != EXAMPLE:
            answers = "Add to This Study", "Another Study…", "Cancel"
            question = f"Add these participants to “{shown.name}”?"
            if (answer := messages.ask(self.workspace, question, answers)) != answers[1]:
                return shown if answer == answers[0] else None
        return choosing.folder(self.workspace, "A New Study, or One to Add To", usual)

    def try_it(self) -> None:
        from replay.app.dialogs.try_dialog import TryDialog  # slow to load

        dialog = TryDialog(self.workspace, self.state)
        dialog.made.connect(self.open)
        dialog.open()

    def make_space(self) -> None:
        words = self.state.study.tables.token_counts if self.state.is_open else ()
        dialog = MakeSpaceDialog(self.workspace, self.state, words)
        dialog.made.connect(self.state.use_new_space)
        dialog.open()

    def simulate(self) -> None:
        dialog = SimulateDialog(self.workspace, self.state)
        dialog.made.connect(self.open)
        dialog.open()

    def save_copy(self) -> None:
        self.workspace.leave_field()
        study = self.state.study
        if not (folder := choosing.folder(self.workspace, "Save a Copy", Path("my-study"))):
            return

        def done(_: object) -> None:
            self.saver.on_disk = study_file.Saved.of(study)
            self.open(folder)

        self.state.jobs.start(Work.COPY, partial(study_writing.copy, study, folder), done)
