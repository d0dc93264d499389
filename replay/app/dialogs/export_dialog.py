"""The export dialog: a live preview of what will be saved, and the command that remakes it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QWidget

from replay.app.core.state import State
from replay.app.dialogs.export_form import LOOK, ExportForm
from replay.app.dialogs.export_sources import (
    Drawn,
    ExportSource,
    Request,
    Scope,
    SharedSource,
    StudySource,
)
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.command_line import CommandLine
from replay.app.parts.form import Form, add_row
from replay.app.parts.inputs import Choice
from replay.app.parts.preview import Preview
from replay.errors import InputError
from replay.formats.output import file_names
from replay.plotting import styles
from replay.plotting.export import figure_files
from replay.plotting.figure_options import (
    FORMATS,
    ONE_COLUMN,
    PAPER_FIGURES,
    TWO_COLUMNS,
    FigureOptions,
    VideoOptions,
    look_of,
)
from replay.plotting.share_options import ShareOptions, shareable
from replay.progress import Progress

_STILL = {kind: f"Figure, {kind.upper()}" for kind in ("pdf", "svg", "png", "tiff")}
_MOVING = {kind: f"Video, {kind.upper()}" for kind in ("mp4", "gif")}
_WEB = {"html": "Web page that plays, HTML"}
_HELD: dict[str, Scope] = {
    "This trial": "trial",
    "This screen": "screen",
    "All listed screens": "list",
}
_SCOPES: dict[str, Scope] = {
    "This figure": "figure",
    "All listed screens, as files": "files",
    "All listed screens, as one PDF": "booklet",
}
_PRESETS: dict[str, dict[str, object]] = {
    "Choose…": {},
    "One column (84 mm)": {"width_mm": ONE_COLUMN},
    "Two columns (174 mm)": {"width_mm": TWO_COLUMNS},
    "For a journal: no titles, and a draft caption": styles.STYLES["journal"],
    "With titles, and no caption": {"titles": True, "caption": False},
    "López-Orozco's Fig. 2": PAPER_FIGURES["lopez-2"],
    "López-Orozco's Fig. 3": PAPER_FIGURES["lopez-3"],
    "Kantor's Fig. 1": PAPER_FIGURES["kantor-1"],
}
_CONTENT = ("layers", "fixation", "from_fixation", "crop", "numbers", "beside")


class ExportDialog(TaskDialog):
    def __init__(
        self,
        parent: QWidget,
        state: State,
        subject: ExportSource,
        options: FigureOptions,
        kind: str,
    ) -> None:
        super().__init__(parent, state, "Export", "Save…")
        self.subject = subject
        self.first = options
        self.options = options
        self.video = VideoOptions()
        screens = "page" in subject.panels
        self.kind = Choice(_STILL | _MOVING | _WEB if screens else _STILL)
        self.kind.show_value(kind)
        self.scope = Choice(list(_SCOPES)[: None if screens else 1])
        self.held, self.anonymous = Choice(list(_HELD)), QCheckBox("Numbers in place of names")
        widgets.describe(self.anonymous, ShareOptions.fields()["anonymous"])
        self.presets = Choice(
            name for name, preset in _PRESETS.items() if screens or "panels" not in preset
        )
        self.data = QCheckBox("Save the plotted numbers too")
        self.form = ExportForm(subject.panels, subject.study)
        self.video_form = Form(VideoOptions, {"": VideoOptions.fields()})
        self.picture, self.size_label = Preview(), messages.label(role="hint")
        self.advice, self.command = messages.label(role="problem"), CommandLine()
        self.copy_button = widgets.button("Copy", self.copy, "Copies the figure to the clipboard")
        self._arrange()

        self.form.changed.connect(self._change)
        self.video_form.changed.connect(self._change_video)
        self.presets.chosen.connect(self._preset)
        for choice in (self.kind, self.scope, self.held):
            choice.activated.connect(self._update)
        for box in (self.data, self.anonymous):
            box.toggled.connect(self._update)
        self.form.fill_lists(options)

    def _arrange(self) -> None:
        form = self.form
        self.video_form.rows.setContentsMargins(0, 0, 0, 0)
        first = (
            ("Save as", self.kind),
            ("Of", self.scope),
            ("Holding", self.held),
            ("", self.anonymous),
            ("Preset", self.presets),
            ("", self.video_form),
        )
        for row, (label, widget) in enumerate(first):
            add_row(form.rows, label, widget, row)
        tip = "A style holds the size, type, colours and layers, for use with any study"
        form.rows_under[LOOK].addRow(
            widgets.row(
                widgets.button("Use a Style…", self._use_style, tip),
                widgets.button("Save This Style…", self._save_style, tip),
            )
        )
        form.rows.addRow(self.data)
        side = widgets.scrolling(widgets.holding(widgets.column(form, None)))
        side.setFixedWidth(380)
        said = widgets.row(self.size_label, self.advice, grow=self.advice, gap=12)
        self.size_label.setWordWrap(False)
        right = widgets.column(self.picture, said, self.command, grow=self.picture)
        self.fill(widgets.row(side, right, grow=right), self.copy_button)
        self.resize(1160, 680)

    @property
    def request(self) -> Request:
        kind, options = self.kind.value, self.options
        if kind in _WEB:
            held, anonymous = _HELD[self.held.currentText()], self.anonymous.isChecked()
            return Request(held, kind, shareable(options), self.video, False, anonymous)
        scope: Scope = "video" if kind in _MOVING else _SCOPES[self.scope.currentText()]
        # A moment belongs to one still picture, unless the user has asked a video to end there.
        if scope in ("files", "booklet"):
            options = options.changed(fixation=0, from_fixation=0)
        elif (
            scope == "video"
            and options.fixation == self.first.fixation
            and not self.first.from_fixation
        ):
            # In the readers panel, the fixation says which paragraph is meant.
            options = options if "readers" in options.panels else options.changed(fixation=0)
        data = self.data.isChecked() and scope in ("figure", "files")
        return Request(scope, "pdf" if scope == "booklet" else kind, options, self.video, data)

    @property
    def source(self) -> ExportSource | SharedSource:
        """What previews and saves the kind of file that is chosen."""
        if self.kind.value in _WEB and isinstance(self.subject, StudySource):
            return SharedSource(self.subject)
        return self.subject

    def _change(self, name: str, value: object) -> None:
        self._use(self.changed(self.options, self.form, name, value))

    def _use(self, options: FigureOptions) -> None:
        if options.panels != self.options.panels:
            options = options.changed(wording=())  # until the panels' new letters are known
        if options != self.options:
            self.options = options
            self._update()

    def _change_video(self, name: str, value: object) -> None:
        self.video = self.changed(self.video, self.video_form, name, value)
        self._update()

    def _preset(self, name: str) -> None:
        self.presets.setCurrentIndex(0)
        chosen = _PRESETS[name]
        fresh = {key: getattr(self.first, key) for key in _CONTENT if "panels" in chosen}
        self._take(fresh | chosen)

    def _take(self, changes: dict[str, object]) -> None:
        self._use(self.options.changed(**changes))
        self.form.fill_lists(self.options)

    def _use_style(self) -> None:
        start = str(self.state.out_folder)
        if name := QFileDialog.getOpenFileName(self, "Choose a Style", start, "Styles (*.json)")[0]:
            try:
                self._take(styles.read(Path(name)))
            except InputError as error:
                self.fail(str(error))

    def _save_style(self) -> None:
        options = self.options
        if path := choosing.new_file(self, self.state.out_folder / "style.json", ("json",)):
            self.run(
                lambda _: styles.write(options, path),
                lambda _: self.size_label.setText(f"Saved the style as {path.name}."),
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._update()  # not sooner, as showing a form shows its hidden rows again

    def _update(self) -> None:
        form, subject = self.form, self.subject
        if subject.study and "compare" not in self.options.unused:
            form.conditions.offer(subject.study.variables, self.options.compare)
            self.options = self.options.changed(compare=form.conditions.compare)
        request, source = self.request, self.source
        video, web = request.scope == "video", request.kind in _WEB
        form.show_options(request.options, video, request.scope in ("files", "booklet"), web)
        form.show_row(self.video_form, video)
        form.show_row(self.scope, not (video or web) and self.scope.count() > 1)
        form.show_row(self.presets, not web)
        self.copy_button.setEnabled(not web)
        for widget in (self.held, self.anonymous):
            form.show_row(widget, web)
        form.show_row(self.data, request.scope in ("figure", "files"))
        self.command.show_command(source.command(request))
        pixels = round(2 * max(self.picture.width(), 720) * self.devicePixelRatioF())
        self.preview(lambda _: source.preview(request, pixels), self._show)

    def _show(self, drawn: Drawn) -> None:
        self.picture.image = drawn.image
        self.picture.setAccessibleDescription(drawn.caption)
        self.picture.update()
        self.size_label.setText(drawn.size)
        self.advice.setText(drawn.advice)
        if self.kind.value not in _WEB:  # which keeps Replay's own words
            self.form.words.show_words(drawn.words)
            self._use(self.options.changed(wording=self.form.words.wording))

    def copy(self) -> None:
        options, subject = self.request.options, self.subject

        def work(_: Progress) -> tuple[QImage, bytes]:
            sheet = subject.sheet(options)
            return sheet.at_dpi(), figure_files.encode(
                sheet, "svg", subject.metadata(options, "figure.svg")
            )

        def done(made: tuple[QImage, bytes]) -> None:
            both = QMimeData()
            both.setImageData(made[0])
            both.setData("image/svg+xml", made[1])
            QApplication.clipboard().setMimeData(both)
            self.size_label.setText("The figure is on the clipboard.")

        self.run(work, done)

    def go(self) -> None:
        kind, start = self.request.kind, self.state.out_folder
        if self.request.scope == "files":
            path = choosing.results_folder(self, "Save the Figures", start / "figures", f"*.{kind}")
        elif isinstance(source := self.source, SharedSource):
            name = f"{file_names([source.name(self.request)])[0]}.{kind}"
            path = choosing.new_file(self, start / name, _WEB)
        else:
            name = f"{file_names([self.subject.name])[0]}.{kind}"
            path = choosing.new_file(self, start / name, (*FORMATS, *_MOVING))
        if path:
            self.save(path)

    def save(self, path: Path) -> None:
        def done(_: object) -> None:
            self.state.set_view(**look_of(self.options))  # the next figure is for the same paper
            self.state.saved("", path)
            self.accept()

        self.run(partial(self.source.save, self.request, path), done)
