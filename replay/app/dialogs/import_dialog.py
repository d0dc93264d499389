"""The import dialog: what was guessed, and a picture of it, before anything is written."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QSpinBox, QTabWidget, QWidget

from replay.app.core.state import State
from replay.app.dialogs.account_list import ImportAccount
from replay.app.dialogs.import_form import ImportForm
from replay.app.dialogs.import_misfit import MisfitView, scanpath_of
from replay.app.dialogs.import_samples_plot import SamplesPlot
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.dialogs.typing_box import TypingBox, save_text
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.command_line import CommandLine
from replay.formats.shell import join
from replay.formats.studies import study_folder
from replay.importing import importer, sources
from replay.importing.assembly import GazeMisfit, Imported, assemble
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.sources import Sources
from replay.importing.trackers.from_samples import SampleFile
from replay.plotting.charts.paragraphs_page import ParagraphsPage
from replay.progress import Progress
from replay.study.tables import Tables

_HINT = "Click between two paragraphs side by side to part them; Shift-click for stacked ones."
_FOR_READING = {"encoding", "column", "time_unit"}  # the options that decide what a file holds


class ImportDialog(TaskDialog):
    made = Signal(object, str)  # the study's folder, and what to say of it

    def __init__(self, parent: QWidget, state: State, files: list[Path]) -> None:
        super().__init__(parent, state, "Import", "Import…")
        self.files, self.options = files, ImportOptions()
        self.sources: Sources | None = None
        self._read_with = self.options
        self.tables: Tables | None = None
        self.form, self.typing = ImportForm(), TypingBox(state.jobs)
        self.view = ChartView("The screen as it will be imported")
        self.log, self.command = ImportAccount(), CommandLine()
        self.which = widgets.named(QSpinBox(minimum=1, prefix="Screen "), "The screen to show")
        self.samples, self.tabs = SamplesPlot(state.jobs, state.theme), QTabWidget()
        self.misfit = MisfitView()
        self._arrange()
        self.form.offer(Sources(), self.options, ImportLog(), sound=False)
        self.form.changed.connect(self._change)
        self.samples.changed.connect(self._change)
        self.misfit.chosen.connect(self._choose)
        self.typing.typed.connect(self._typed)
        self.which.valueChanged.connect(self._draw)
        self.view.clicked.connect(self._split)
        self._read()

    def _arrange(self) -> None:
        self.log.setFixedHeight(150)
        side = widgets.scrolling(widgets.holding(widgets.column(self.form, None)))
        hint = messages.label(_HINT, role="hint")
        side.setFixedWidth(350)
        below = widgets.row(hint, self.which, grow=hint), self.typing
        self.tabs.addTab(
            widgets.holding(widgets.column(self.view, *below, grow=self.view)), "Screens"
        )
        self.tabs.setTabBarAutoHide(True)
        self.tabs.tabBar().setAccessibleName("What to preview")
        self.tabs.setDocumentMode(True)
        for later in (self.samples, self.misfit):
            later.setParent(self)
            later.hide()
        right = widgets.column(self.tabs, self.log, self.command, grow=self.tabs)
        tip = "Word boxes, texts, pictures or more recordings"
        self.fill(
            widgets.row(side, right, grow=right), widgets.button("Add Files…", self._add, tip)
        )
        self.resize(1160, 690)

    @property
    def ready(self) -> bool:
        return self.tables is not None

    def fail(self, message: str) -> None:
        super().fail(message)
        self.form.unfold_remedies(message)

    def _add(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Add Files")[0]:
            self._read(*map(Path, names))

    def _typed(self, picture: Path, text: str) -> None:
        options = self.options
        self.run(lambda _: save_text(picture, text, options), self._read)

    def _read(self, *more: Path) -> None:
        """Files that cannot be read are not added, so that the others can still be imported."""

        def done(read: Sources) -> None:
            self.sources, self.files, self._read_with = read, files, options
            self._assemble()

        files, options = [*self.files, *more], self.options
        self.preview(partial(sources.read, files, options=options), done)
        self._draw()

    def _change(self, name: str, value: object) -> None:
        if (options := self.changed(self.options, self.form, name, value)) != self.options:
            self.options = options
            outdated = _FOR_READING.intersection(options.differences(self._read_with))
            if outdated or not self.sources:
                self._read()
            else:
                self._assemble()
        self.samples.editors.show_values(self.options)  # also where a value was refused

    def _choose(self, options: ImportOptions) -> None:
        self.options = options
        self.form.show_values(options)
        self._assemble()

    def _split(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        if self.view.chart:
            stacked = bool(keys & Qt.KeyboardModifier.ShiftModifier)
            name, at = ("split_x", "split_y")[stacked], self.view.frame.values(point)[stacked]
            self._change(name, [*getattr(self.options, name), f"{at:.0f}"])

    def _assemble(self) -> None:
        read, options, log = self.sources, self.options, ImportLog()
        if not read:
            return
        words = ["replay", "import", *map(str, self.files), "--out", "STUDY", *options.arguments()]
        self.command.show_command(join(words))
        self._plot_samples(read)

        def show(imported: Imported | None, problem: str = "") -> None:
            self.tabs.removeTab(self.tabs.indexOf(self.misfit))
            self.tables = _in_place(imported) if imported else None
            self.form.offer(read, options, log, sound=imported is not None)
            self.log.show_log(imported.summary if imported else "", log, self.state.theme)
            self.fail(problem)
            self._draw()

        def work(progress: Progress) -> Imported | GazeMisfit:
            try:
                return assemble(read, options, log, progress=progress)
            except GazeMisfit as refusal:
                return refusal

        def done(found: Imported | GazeMisfit) -> None:
            if isinstance(found, Imported):
                show(found)
                return
            show(None, str(found))
            tables = _in_place(found.imported)
            self.misfit.show_misfit(tables, found.misfit, options, self.state.theme)
            self.tabs.setCurrentIndex(self.tabs.addTab(self.misfit, "Gaze and Words"))

        self.preview(work, done, partial(show, None))

    def _plot_samples(self, read: Sources) -> None:
        files: list[SampleFile] = [file for file in read.samples if "fixation" not in file.theirs]
        files += [recording.samples for recording in read.recordings if recording.samples]
        if files and self.tabs.indexOf(self.samples) < 0:
            self.tabs.setCurrentIndex(self.tabs.addTab(self.samples, "Gaze Samples"))
        self.samples.offer(files, self.options)

    def _draw(self) -> None:
        page = unread = None
        if tables := self.tables:
            self.which.setMaximum(len(tables.presentations))
            self.which.setSuffix(f" of {len(tables.presentations):,}")
            screen = tables.only(np.array([self.which.value() - 1]))
            scanpath = scanpath_of(screen)
            page = ParagraphsPage(scanpath, *self.options.splits())
            if not scanpath.blocks:
                unread = self._original(
                    study_folder.picture(scanpath.analysis.study, screen.screens.image[0])
                )
        self.view.show_chart(page, self.state.theme)
        self.typing.ask_for(unread)

    def _original(self, shown: Path | None) -> Path | None:
        """The user's own file, where the preview shows a copy that was placed on the screen."""
        theirs = [path.absolute() for path in self.sources.pictures] if self.sources else []
        if shown is None or shown in theirs:
            return shown
        return next((path for path in theirs if path.stem == shown.stem), shown)

    def reject(self) -> None:
        lost = "Your text has not been saved."
        if not self.typing.unsaved or messages.confirm(self, lost, "Discard It"):
            super().reject()

    def done(self, result: int) -> None:
        self.typing.stop()
        self.samples.stop()
        super().done(result)

    def go(self) -> None:
        start = self.files[0].parent / "study"
        if folder := choosing.folder(self, "Save the Study", start):
            self.write(folder)

    def write(self, folder: Path) -> None:
        answer = ""
        if study_folder.is_study(folder):
            answers = "Add to It", "Replace It", "Cancel"
            answer = messages.ask(self, f"There is already a study in {folder}.", answers)
        if answer == "Cancel" or not (read := self.sources):
            return
        to = importer.Destination(folder, answer == "Add to It", answer == "Replace It")
        files, options = self.files, self.options
        said: list[str] = []

        def work(progress: Progress) -> Imported:
            importer.check(files, to)
            return importer.write(read, to, options, progress, said.append)

        def done(imported: Imported) -> None:
            if said:
                messages.inform(self, "\n\n".join(said))
            self.accept()
            self.made.emit(
                folder, f"Imported {imported.summary} The details are in the study's import.log."
            )

        self.run(work, done)


def _in_place(imported: Imported) -> Tables:
    """With the pictures where the user has them."""
    words = imported.words
    if imported.pictures:
        paths = {name: str(path.absolute()) for name, path in imported.pictures.items()}
        words = words.assign(image=words["image"].map(paths))
    return Tables(words, imported.fixations)
