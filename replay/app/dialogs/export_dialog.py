"""The export dialog: a live preview of what will be saved, and the command that remakes it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSignalBlocker
from PySide6.QtGui import QFontDatabase, QImage, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QLineEdit,
    QListWidget,
    QWidget,
)

from replay.app.core.state import State
from replay.app.dialogs.export_sources import ExportSource, Request, Scope
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.form import Form
from replay.app.parts.inputs import Choice
from replay.app.parts.preview import Preview
from replay.formats.output import file_names
from replay.plotting.export import figure_files
from replay.plotting.figure_options import (
    FORMATS,
    LAYERS,
    LOOK,
    ONE_COLUMN,
    PAPER_FIGURES,
    STILL_ONLY,
    TWO_COLUMNS,
    FigureOptions,
    VideoOptions,
    look_of,
)
from replay.progress import Progress

_STILL, _MOVING = ("pdf", "svg", "png", "tiff"), ("mp4", "gif")
_SCOPES: dict[str, Scope] = {
    "This figure": "figure",
    "All listed screens, as files": "files",
    "All listed screens, as one PDF": "booklet",
}
_PRESETS: dict[str, dict[str, object]] = {
    "Presets…": {},
    "One column (84 mm)": {"width_mm": ONE_COLUMN},
    "Two columns (174 mm)": {"width_mm": TWO_COLUMNS},
    "López-Orozco's Fig. 2": PAPER_FIGURES["lopez-2"],
    "López-Orozco's Fig. 3": PAPER_FIGURES["lopez-3"],
    "Kantor's Fig. 1": PAPER_FIGURES["kantor-1"],
}
_CONTENT = ("fixation", "from_fixation", "crop", "numbers", "beside")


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
        self.kind = Choice([*_STILL, *_MOVING] if screens else _STILL)
        self.kind.setCurrentText(kind)
        self.scope = Choice(list(_SCOPES)[: None if screens else 1])
        self.presets = Choice(
            name for name, preset in _PRESETS.items() if screens or "panels" not in preset
        )
        self.data = QCheckBox("Save the plotted numbers too")
        self.form = Form(
            FigureOptions, {"": (*LOOK, *_CONTENT) if screens else LOOK}, suggested=["font"]
        )
        self.form.editors["font"].offer(["", *QFontDatabase.families()], "")
        self.video_form = Form(VideoOptions, {"": VideoOptions.fields()})
        self.panels = widgets.named(QListWidget(), "Panels")
        self.layers = widgets.named(QListWidget(), "Layers")
        self.picture, self.size_label = Preview(), messages.label(role="hint")
        self.command = widgets.named(QLineEdit(readOnly=True), "The command that makes this")
        self._arrange()

        self.form.changed.connect(self._change)
        self.video_form.changed.connect(self._change_video)
        self.layers.itemChanged.connect(self._layers_changed)
        self.presets.textActivated.connect(self._preset)
        for signal in (self.panels.itemChanged, self.panels.model().rowsMoved):
            signal.connect(self._panels_changed)
        for signal in (self.kind.activated, self.scope.activated, self.data.toggled):
            signal.connect(self._update)
        self._fill_lists()

    def _arrange(self) -> None:
        self.panels.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.panels.setToolTip("Tick the panels, and drag them into order")
        for ticks in (self.panels, self.layers):
            ticks.setFixedHeight(104)
        if self.subject.panels:
            self.form.rows.insertRow(0, "Panels", self.panels)
        if "page" in self.subject.panels:
            self.form.rows.addRow("Layers", self.layers)
        choices = widgets.column(
            widgets.row(self.kind, self.presets), self.scope, self.data, margin=9
        )
        side = widgets.scrolling(
            widgets.holding(widgets.column(choices, self.video_form, self.form, None, gap=0))
        )
        side.setFixedWidth(330)
        right = widgets.column(
            self.picture, self.size_label, widgets.row("Command", self.command), grow=self.picture
        )
        self.fill(
            widgets.row(side, right, grow=right),
            widgets.button("Copy", self.copy, "Copies the figure to the clipboard"),
        )
        self.resize(1080, 680)

    @property
    def request(self) -> Request:
        kind, options = self.kind.currentText(), self.options
        scope: Scope = "video" if kind in _MOVING else _SCOPES[self.scope.currentText()]
        # A moment belongs to one still picture, unless the user has asked a video to end there.
        if scope in ("files", "booklet"):
            options = options.changed(fixation=0, from_fixation=0)
        elif scope == "video" and options.fixation == self.first.fixation:
            # In the readers panel, the fixation says which paragraph is meant.
            options = options if "readers" in options.panels else options.changed(fixation=0)
        data = self.data.isChecked() and scope in ("figure", "files")
        return Request(scope, "pdf" if scope == "booklet" else kind, options, self.video, data)

    def _change(self, name: str, value: object) -> None:
        if (options := self.changed(self.options, self.form, name, value)) != self.options:
            self.options = options
            self._update()

    def _change_video(self, name: str, value: object) -> None:
        self.video = self.changed(self.video, self.video_form, name, value)
        self._update()

    def _preset(self, name: str) -> None:
        chosen = _PRESETS[name]
        fresh = {key: getattr(self.first, key) for key in ("layers", *_CONTENT)}
        self.options = self.options.changed(**(fresh if "panels" in chosen else {}) | chosen)
        self.presets.setCurrentIndex(0)
        self._fill_lists()
        self._update()

    def _fill_lists(self) -> None:
        chosen = self.options
        with QSignalBlocker(self.panels), QSignalBlocker(self.layers):
            widgets.fill_ticked(self.panels, [*chosen.panels, *self.subject.panels], chosen.panels)
            widgets.fill_ticked(self.layers, LAYERS, chosen.layers)

    def _panels_changed(self) -> None:
        self._change("panels", widgets.ticked(self.panels))

    def _layers_changed(self) -> None:
        self._change("layers", widgets.ticked(self.layers))

    def showEvent(self, event: QShowEvent) -> None:
        self._update()  # not sooner, as showing a form shows its hidden rows again

    def _update(self) -> None:
        request, subject = self.request, self.subject
        self.form.show_values(request.options)
        self.video_form.setVisible(request.scope == "video")
        for name in STILL_ONLY:
            self.form.rows.setRowVisible(self.form.editors[name], request.scope != "video")
        self.scope.setEnabled(request.scope != "video" and self.scope.count() > 1)
        self.data.setEnabled(request.scope in ("figure", "files"))
        self.command.setText(subject.command(request))
        self.command.setCursorPosition(0)
        pixels = round(2 * max(self.picture.width(), 720) * self.devicePixelRatioF())
        self.preview(lambda _: subject.preview(request, pixels), self._show)

    def _show(self, drawn: tuple[QImage, str]) -> None:
        self.picture.image = drawn[0]
        self.size_label.setText(drawn[1])
        self.picture.update()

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

        self.run(partial(self.subject.save, self.request, path), done)
