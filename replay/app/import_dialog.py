"""The import dialog: what was guessed, and a picture of it, before anything is written."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from replay.app import messages, widgets
from replay.app.chart_view import ChartView
from replay.app.form import Choice, Form
from replay.app.state import State
from replay.app.task_dialog import TaskDialog
from replay.errors import InputError
from replay.formats import study_folder
from replay.importing import importer, sources
from replay.importing.assembly import Imported, assemble
from replay.importing.options import ImportOptions
from replay.importing.records import Account
from replay.importing.sources import Sources
from replay.models.analysis import Analysis
from replay.models.moment import Shown
from replay.models.space import NO_SPACE
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import Tables
from replay.views.figures import join
from replay.views.paragraphs_page import ParagraphsPage

_ROLES = ("participant", "trial", "screen", "goal", "x", "y", "duration", "start")
_BOX_ROLES = ("word", "left", "top", "right", "bottom")
_SECTIONS = {
    "Units and trials": ("eye", "screen_size", "units", "time_unit", "group_by"),
    "EyeLink messages": ("trial_message", "onset_message", "offset_message"),
    "Paragraphs": ("paragraphs", "split_x", "split_y"),
    "Texts without boxes": (
        "font",
        "font_size",
        "line_spacing",
        "text_left",
        "text_top",
        "text_width",
    ),
}
_NONE = "(none)"


class ImportDialog(TaskDialog):
    imported = Signal(object, object)  # the study's folder, and what was imported

    def __init__(self, parent: QWidget, state: State, files: list[Path]) -> None:
        super().__init__(parent, state, "Import", "Import…")
        self.files, self.options = files, ImportOptions()
        self.sources: Sources | None = None
        self.study: Study | None = None
        self.form = Form(
            ImportOptions, _SECTIONS, suggested=("group_by", *_SECTIONS["EyeLink messages"])
        )
        self.roles = {role: Choice() for role in (*_ROLES, *_BOX_ROLES)}
        self.form.rows.insertRow(0, messages.label("Columns and variables", role="heading"))
        for row, (role, choice) in enumerate(self.roles.items(), 1):
            self.form.rows.insertRow(row, role, choice)
            choice.textActivated.connect(lambda theirs, role=role: self._map(role, theirs))
        self.view, self.account = (
            ChartView("The screen as it will be imported"),
            QPlainTextEdit(readOnly=True),
        )
        self.account.setFixedHeight(110)
        self.which, self.command = QSpinBox(minimum=1, prefix="Screen "), QLineEdit(readOnly=True)
        hint = messages.label(
            "Click between two paragraphs side by side to part them; Shift-click for stacked ones.",
            role="hint",
        )
        side = widgets.scrolling(self.form)
        side.setFixedWidth(350)
        right = widgets.column(
            self.view,
            widgets.row(hint, self.which, grow=hint),
            self.account,
            widgets.row("Command", self.command),
            grow=self.view,
        )
        self.fill(
            widgets.row(side, right, grow=right),
            widgets.button(
                "Add Files…", self._add_files, "Word boxes, texts, pictures or more recordings"
            ),
        )
        self.resize(1160, 690)
        self.form.changed.connect(self._change)
        self.which.valueChanged.connect(self._draw)
        self.view.clicked.connect(self._split)
        self._draw()
        self._read()

    def _add_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Add Files")[0]:
            self.files += map(Path, names)
            self._read()

    def _read(self) -> None:
        def done(read: Sources) -> None:
            self.sources = read
            self._assemble()

        self.sources, files = None, list(self.files)
        self.preview(lambda progress: sources.read(files, progress), done)

    def _change(self, name: str, value: object) -> None:
        if (options := self.changed(self.options, self.form, name, value)) != self.options:
            self.options = options
            self._assemble()

    def _map(self, role: str, theirs: str) -> None:
        mapping = self.options.mapping() | {role: "" if theirs == _NONE else theirs}
        self._change("column", [f"{ours}={name}" for ours, name in mapping.items()])

    def _split(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        if self.view.chart:
            stacked = bool(keys & Qt.KeyboardModifier.ShiftModifier)
            name, at = ("split_x", "split_y")[stacked], self.view.frame.values(point)[stacked]
            self._change(name, [*getattr(self.options, name), f"{at:.0f}"])

    def _assemble(self) -> None:
        read, options, account = self.sources, self.options, Account()
        self.command.setText(
            join(
                ["replay", "import", *map(str, self.files), "--out", "STUDY", *options.arguments()]
            )
        )

        def failed(message: str) -> None:
            self.study = None
            self._offer(account)
            self.fail(message)

        def done(imported: Imported) -> None:
            words = imported.words
            if imported.pictures:  # which are still where the user has them
                words = words.assign(
                    image=words["image"].map(
                        {k: str(v.absolute()) for k, v in imported.pictures.items()}
                    )
                )
            self.study = Study(
                Tables(words, imported.fixations), Settings(lines="nearest"), folder=Path()
            )
            self.which.setMaximum(len(imported.tables.showings))
            self._offer(account, imported.summary)

        if read:
            self.preview(
                lambda progress: assemble(read, options, account, progress=progress), done, failed
            )

    def _offer(self, account: Account, summary: str = "") -> None:
        assert self.sources
        mapping, rows = account.mapping | self.options.mapping(), self.form.rows
        for role, choice in self.roles.items():
            choice.offer([_NONE, *account.columns], mapping.get(role) or _NONE)
            several = len(self.sources.tables) > (0 if self.sources.recordings else 1)
            rows.setRowVisible(
                choice,
                several if role in _BOX_ROLES else bool(self.sources.tables) or role in _ROLES[:4],
            )
        for name in _SECTIONS["EyeLink messages"]:
            self.form.editors[name].offer(["", *account.messages], getattr(self.options, name))
            self.form.editors[name].setEnabled(bool(self.sources.recordings))
        self.form.editors["group_by"].offer(
            dict.fromkeys(["auto", "goal", "none", *account.columns]), self.options.group_by
        )
        self.account.setPlainText("\n".join(filter(None, [summary, *account.lines()])))
        self._draw()

    def _draw(self) -> None:
        page = None
        if self.study:
            tables = self.study.tables.only(
                np.array([min(self.which.value(), len(self.study.tables.showings)) - 1])
            )
            page = ParagraphsPage(
                Shown(Analysis.of(replace(self.study, tables=tables), NO_SPACE), 0),
                *self.options.splits(),
            )
        self.view.show_chart(page, self.state.theme)

    def go(self) -> None:
        if not self.study:
            return
        start = str(self.files[0].parent / "study")
        options = QFileDialog.Option.DontConfirmOverwrite | QFileDialog.Option.ShowDirsOnly
        if name := QFileDialog.getSaveFileName(
            self, "Name the Study's Folder", start, options=options
        )[0]:
            self.write(Path(name))

    def write(self, folder: Path) -> None:
        answer = ""
        if study_folder.is_study(folder):
            answer = messages.ask(
                self,
                f"There is already a study in {folder}.",
                ("Add to It", "Replace It", "Cancel"),
            )
        if answer == "Cancel" or not (read := self.sources):
            return
        to, options = (
            importer.Destination(folder, answer == "Add to It", answer == "Replace It"),
            self.options,
        )
        try:
            importer.check(self.files, to)
        except InputError as error:
            self.fail(str(error))
            return

        def done(imported: Imported) -> None:
            self.accept()
            self.imported.emit(folder, imported)

        self.run(lambda progress: importer.write(read, to, options, progress), done)
