"""The export dialog: a live preview of what will be saved, and the command that remakes it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMargins, QMimeData, QSignalBlocker, Qt
from PySide6.QtGui import QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QWidget,
)

from replay.app import messages, widgets
from replay.app.form import Choice, Form
from replay.app.state import State
from replay.app.subjects import Request, Scope, Subject
from replay.app.task_dialog import TaskDialog
from replay.formats.output import file_names
from replay.progress import Progress
from replay.views import export
from replay.views.options import (
    FORMATS,
    LOOK,
    ONE_COLUMN,
    PAPER_FIGURES,
    TWO_COLUMNS,
    FigureOptions,
    VideoOptions,
)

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


class Preview(QWidget):
    image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if self.image.isNull():
                return
            ratio, keep = self.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio
            room = self.size().shrunkBy(QMargins(10, 10, 10, 10)) * ratio
            fitted = self.image.scaled(room, keep, Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            spare = (self.size().toSizeF() - fitted.deviceIndependentSize()) / 2
            painter.drawImage(round(spare.width()), round(spare.height()), fitted)


class ExportDialog(TaskDialog):
    def __init__(
        self, parent: QWidget, state: State, subject: Subject, options: FigureOptions, kind: str
    ) -> None:
        super().__init__(parent, state, "Export", "Save…")
        self.subject, self.first, self.options, self.video = (
            subject,
            options,
            options,
            VideoOptions(),
        )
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
        self.picture, self.size_label = Preview(), messages.label(role="hint")
        self.command = widgets.named(QLineEdit(readOnly=True), "The command that makes this")
        self._arrange()

        self.form.changed.connect(self._change)
        self.video_form.changed.connect(self._change_video)
        self.presets.textActivated.connect(self._preset)
        for signal in (self.panels.itemChanged, self.panels.model().rowsMoved):
            signal.connect(self._panels_changed)
        for signal in (self.kind.activated, self.scope.activated, self.data.toggled):
            signal.connect(self._update)
        self._list_panels()
        self._update()

    def _arrange(self) -> None:
        self.panels.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.panels.setToolTip("Tick the panels, and drag them into order")
        self.panels.setFixedHeight(104)
        self.form.rows.insertRow(0, "Panels", self.panels)
        self.form.rows.setRowVisible(0, bool(self.subject.panels))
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
        numbers = self.data.isChecked() and scope in ("figure", "files")
        return Request(scope, "pdf" if scope == "booklet" else kind, options, self.video, numbers)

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
        self._list_panels()
        self._update()

    def _list_panels(self) -> None:
        with QSignalBlocker(self.panels):
            widgets.fill_ticked(
                self.panels, [*self.options.panels, *self.subject.panels], self.options.panels
            )

    def _panels_changed(self) -> None:
        self._change("panels", widgets.ticked(self.panels))

    def _update(self) -> None:
        request, subject = self.request, self.subject
        self.form.show_values(request.options)
        self.video_form.setVisible(request.scope == "video")
        for name in ("width_mm", "dpi", "letters"):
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
            return sheet.at_dpi(), export.encode(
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
        kind = self.request.kind
        if self.request.scope == "files":
            name = QFileDialog.getExistingDirectory(self, "Choose a Folder for the Figures")
            taken = name and any(Path(name).glob(f"*.{kind}"))
            question = f"{name} has {kind} files already. Replace any of the same names?"
        else:
            start = f"{file_names([self.subject.name])[0]}.{kind}"
            typed = QFileDialog.getSaveFileName(self, "Save", start, f"{kind.upper()} (*.{kind})")[
                0
            ]
            known = Path(typed).suffix.lower()[1:] in (*FORMATS, *_MOVING)
            name = typed if known or not typed else f"{typed}.{kind}"
            taken, question = name != typed and Path(name).exists(), f"{name} exists. Replace it?"
        if name and (not taken or messages.confirm(self, question, "Replace")):
            self.save(Path(name))

    def save(self, path: Path) -> None:
        def done(_: object) -> None:
            self.state.tell(f"Saved {path}")
            self.accept()

        self.run(partial(self.subject.save, self.request, path), done)
