"""The export dialog: a live preview of exactly what will be saved, and the command that remakes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import QMimeData, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from replay.app import messages, widgets
from replay.app.form import Choice, Form
from replay.app.state import State
from replay.app.task_dialog import TaskDialog
from replay.formats.output import file_names
from replay.progress import Progress
from replay.views import batch, export
from replay.views.figures import Figures, join
from replay.views.options import (
    FIT_PANELS,
    LOOK,
    ONE_COLUMN,
    PAPER_FIGURES,
    TWO_COLUMNS,
    FigureOptions,
    Panel,
    VideoOptions,
)
from replay.views.publishing import ILLEGIBLE
from replay.views.sheet import Sheet

_FORMATS = ("pdf", "svg", "png", "tiff", "mp4", "gif")
_SCOPES = ("This screen", "All listed screens, as files", "All listed screens, as one PDF")
_PRESETS = {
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
            size = (
                self.image.size()
                .toSizeF()
                .scaled(self.width() - 20, self.height() - 20, Qt.AspectRatioMode.KeepAspectRatio)
            )
            target = QRectF(0, 0, size.width(), size.height())
            target.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, self.image)


@dataclass(frozen=True)
class Subject:
    """What is to be exported. With `figures`, it can be any screen, a batch or a video."""

    name: str
    options: FigureOptions
    figures: Figures | None = None
    showing: int = 0
    listed: Sequence[int] = ()
    # Or else: the sheet for some options, and its metadata for a file name.
    sheet: Callable[[FigureOptions], Sheet] | None = None
    metadata: Callable[[str, FigureOptions], dict[str, Any]] | None = None


class ExportDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State, subject: Subject, kind: str = "pdf") -> None:
        super().__init__(parent, state, "Export", "Save…")
        self.subject, self.options, self.video = subject, subject.options, VideoOptions()
        self.figures = subject.figures
        screens = subject.figures is not None and not set(subject.options.panels) & set(FIT_PANELS)
        self.kind, self.scope = (
            Choice(_FORMATS[: 6 if screens else 4]),
            Choice(_SCOPES[: 3 if screens else 1]),
        )
        self.kind.setCurrentText(kind)
        self.presets, self.data = (
            Choice(list(_PRESETS)[: 6 if screens else 3]),
            QCheckBox("Save the plotted numbers too"),
        )
        self.form = Form(FigureOptions, {"": LOOK + _CONTENT * screens}, suggested=["font"])
        self.form.editors["font"].offer(["", *QFontDatabase.families()], "")
        self.video_form = Form(VideoOptions, {"": VideoOptions.fields()})
        self.panels = QListWidget(
            accessibleName="Panels", dragDropMode=QAbstractItemView.DragDropMode.InternalMove
        )
        self.panels.setToolTip("Tick the panels, and drag them into order")
        self.panels.setFixedHeight(104)
        self.offered = [p for p in get_args(Panel) if (p in FIT_PANELS) != screens] * (
            self.figures is not None
        )
        self.form.rows.insertRow(0, "Panels", self.panels)
        self.form.rows.setRowVisible(0, bool(self.offered))
        self.picture, self.command = (
            Preview(),
            QLineEdit(readOnly=True, accessibleName="The command that makes this"),
        )
        self.size_label = messages.label(role="hint")
        choices = widgets.column(widgets.row(self.kind, self.presets), self.scope, margin=9)
        side = widgets.scrolling(
            widgets.holding(
                widgets.column(
                    choices, self.video_form, self.form, widgets.row(self.data, margin=9), None
                )
            )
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

        self.form.changed.connect(self._change)
        self.video_form.changed.connect(self._change_video)
        self.presets.textActivated.connect(self._preset)
        for signal in (self.panels.itemChanged, self.panels.model().rowsMoved):
            signal.connect(self._panels_changed)
        for signal in (self.kind.activated, self.scope.activated, self.data.toggled):
            signal.connect(self._update)
        self._list_panels()
        self._update()

    @property
    def moving(self) -> bool:
        return self.kind.currentText() in ("mp4", "gif")

    @property
    def batch(self) -> int:
        """0 for one figure, 1 for files, 2 for a booklet."""
        return 0 if self.moving else self.scope.currentIndex()

    def _change(self, name: str, value: object) -> None:
        if (options := self.changed(self.options, self.form, name, value)) != self.options:
            self.options = options
            self._update()

    def _change_video(self, name: str, value: object) -> None:
        self.video = self.changed(self.video, self.video_form, name, value)
        self._update()

    def _preset(self, name: str) -> None:
        chosen = _PRESETS[name]
        fresh = {
            key: getattr(self.subject.options, key)
            for key in ("layers", "beside", "crop", "numbers")
        }
        self.options = self.options.changed(**(fresh if "panels" in chosen else {}) | chosen)
        self.presets.setCurrentIndex(0)
        self._list_panels()
        self._update()

    def _list_panels(self) -> None:
        with QSignalBlocker(self.panels):
            self.panels.clear()
            for name in dict.fromkeys([*self.options.panels, *self.offered]):
                ticked = (
                    Qt.CheckState.Checked
                    if name in self.options.panels
                    else Qt.CheckState.Unchecked
                )
                QListWidgetItem(name, self.panels).setCheckState(ticked)

    def _panels_changed(self) -> None:
        items = (self.panels.item(row) for row in range(self.panels.count()))
        self._change(
            "panels", [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        )

    def _chosen(self) -> tuple[FigureOptions, Figures | None]:
        """A moment belongs to one screen: a batch or a video shows whole screens."""
        options = self.options
        if self.batch or (self.moving and options.fixation == self.subject.options.fixation):
            options = options.changed(
                fixation=0, from_fixation=0 if self.batch else options.from_fixation
            )
        return options, self.figures and replace(self.figures, options=options)

    def _sheet_maker(self) -> Callable[[], Sheet]:
        (options, figures), subject = self._chosen(), self.subject
        return lambda: figures.sheet(subject.showing) if figures else subject.sheet(options)  # type: ignore[misc]

    def _metadata(self, name: str) -> dict[str, Any]:
        options, figures = self._chosen()
        return (
            figures.metadata(self.subject.showing, name)
            if figures
            else self.subject.metadata(name, options)
        )  # type: ignore[misc]

    def _update(self) -> None:
        self.form.show_values(self.options)
        self.video_form.setVisible(self.moving)
        self.scope.setEnabled(not self.moving and self.scope.count() > 1)
        self.data.setEnabled(not self.moving and self.batch < 2)
        figures, make, video, showing, moving = (
            self._chosen()[1],
            self._sheet_maker(),
            self.video,
            self.subject.showing,
            self.moving,
        )
        self.command.setText(self._command())
        self.command.setCursorPosition(0)
        wide = round(max(self.picture.width(), 700) * self.devicePixelRatioF())

        def draw(_: Progress) -> tuple[QImage, str]:
            if moving and figures:
                from replay.views.video import Film

                film = Film(figures, showing, video)
                return (
                    film.image(film.frames * 2 // 3),
                    f"{film.wide} × {film.high} px, {film.frames:,} frames, {film.frames / video.fps:.1f} s",
                )
            sheet = make()
            high = sheet.options.width_mm * sheet.height / sheet.width
            return sheet.image(
                wide
            ), f"{sheet.options.width_mm:g} × {high:.0f} mm. " + ILLEGIBLE * sheet.illegible

        self.preview(draw, self._show)

    def _command(self) -> str:
        figures, kind = self._chosen()[1], self.kind.currentText()
        name = f"{self.subject.name}.{kind}"
        if not figures:
            return str(self._metadata(name)["command"])
        if self.moving:
            return f"{figures.command(self.subject.showing, name, 'video', True)} {join(self.video.arguments())}"
        extra = ["--data"] * (self.data.isChecked() and self.batch < 2)
        if self.batch:
            name, extra = (
                ("figures", ["--all", "--format", kind, *extra])
                if self.batch == 1
                else ("booklet.pdf", ["--all"])
            )
        return f"{figures.command(None if self.batch else self.subject.showing, name, whole_path=True)} {join(extra)}".strip()

    def _show(self, drawn: tuple[QImage, str]) -> None:
        self.picture.image = drawn[0]
        self.size_label.setText(
            drawn[1]
            + f" {len(self.subject.listed):,} screens pass the browser's filter; the command takes all."
            * bool(self.batch)
        )
        self.picture.update()

    def copy(self) -> None:
        make, metadata = self._sheet_maker(), self._metadata("figure.svg")

        def done(made: tuple[QImage, bytes]) -> None:
            both = QMimeData()
            both.setImageData(made[0])
            both.setData("image/svg+xml", made[1])
            QApplication.clipboard().setMimeData(both)
            self.size_label.setText("The figure is on the clipboard.")

        self.run(
            lambda _: ((sheet := make()).at_dpi(), export.encode(sheet, "svg", metadata)), done
        )

    def go(self) -> None:
        kind = "pdf" if self.batch == 2 else self.kind.currentText()
        if self.batch == 1:
            name = QFileDialog.getExistingDirectory(self, "Choose a Folder for the Figures")
        else:
            name = QFileDialog.getSaveFileName(
                self,
                "Save",
                f"{file_names([self.subject.name])[0]}.{kind}",
                f"{kind.upper()} (*.{kind})",
            )[0]
            if name and Path(name).suffix.lower()[1:] not in (*_FORMATS, "tif"):
                name += f".{kind}"
                if (
                    Path(name).exists()
                    and messages.ask(self, f"{name} exists. Replace it?", ("Replace", "Cancel"))
                    != "Replace"
                ):
                    return
        if name:
            self.save(Path(name))

    def save(self, path: Path) -> None:
        figures, subject, kind, video = (
            self._chosen()[1],
            self.subject,
            self.kind.currentText(),
            self.video,
        )
        scope, moving, numbers = self.batch, self.moving, self.data.isChecked()
        make, metadata = self._sheet_maker(), self._metadata(path.name)

        def work(progress: Progress) -> None:
            if figures and moving:
                from replay.views.video import save

                save(figures, subject.showing, path, video, progress)
            elif figures and scope == 1:
                batch.save_files(figures, subject.listed, path, kind, numbers, progress)
            elif figures and scope:
                batch.save_booklet(figures, subject.listed, path, progress)
            else:
                export.save(make(), path, metadata, numbers)

        def done(_: object) -> None:
            self.state.tell(f"Saved {path}.")
            self.accept()

        self.run(work, done)
