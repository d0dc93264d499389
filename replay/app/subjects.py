"""What the export dialog can be asked to save, apart from how it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from PySide6.QtGui import QImage

from replay.models.kantor import Searcher
from replay.progress import Progress
from replay.views import batch, export, lab_figure
from replay.views.chart import Chart
from replay.views.figures import Figures, join
from replay.views.options import FIT_PANELS, FigureOptions, Panel, VideoOptions
from replay.views.publishing import ILLEGIBLE
from replay.views.sheet import Sheet

Scope = Literal["figure", "files", "booklet", "video"]


@dataclass(frozen=True)
class Request:
    scope: Scope
    kind: str
    options: FigureOptions
    video: VideoOptions
    numbers: bool


class Subject:
    """One figure."""

    name: str
    panels: Sequence[str] = ()  # that it offers

    def sheet(self, options: FigureOptions) -> Sheet:
        raise NotImplementedError

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        raise NotImplementedError

    def command(self, request: Request) -> str:
        return str(self.metadata(request.options, f"{self.name}.{request.kind}")["command"])

    def preview(self, request: Request, pixels: int) -> tuple[QImage, str]:
        sheet, wide = self.sheet(request.options), request.options.width_mm
        size = f"{wide:g} × {wide * sheet.height / sheet.width:.0f} mm."
        return sheet.image(pixels), f"{size} {ILLEGIBLE}" if sheet.illegible else size

    def save(self, request: Request, path: Path, progress: Progress) -> None:
        options = request.options
        export.save(self.sheet(options), path, self.metadata(options, path.name), request.numbers)


class LabSubject(Subject):
    name = "searcher"

    def __init__(
        self, charts: list[Chart], searcher: Searcher, events: str, density: float
    ) -> None:
        self.charts, self.state = charts, (searcher, events, density)

    def sheet(self, options: FigureOptions) -> Sheet:
        return Sheet(self.charts, options)

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        return lab_figure.metadata(*self.state, name, options)


class StudySubject(Subject):
    """A fit's figures; or a screen, which can also be a video or one of a batch."""

    def __init__(
        self, name: str, figures: Figures, showing: int = 0, listed: Sequence[int] = ()
    ) -> None:
        self.name, self.showing, self.listed, self._figures = name, showing, listed, figures
        self.panels = (
            FIT_PANELS if figures.fit else [p for p in get_args(Panel) if p not in FIT_PANELS]
        )

    def figures(self, options: FigureOptions) -> Figures:
        return replace(self._figures, options=options)

    def sheet(self, options: FigureOptions) -> Sheet:
        return self.figures(options).sheet(self.showing)

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        return self.figures(options).metadata(self.showing, name)

    def command(self, request: Request) -> str:
        name, data = f"{self.name}.{request.kind}", ["--data"] if request.numbers else []
        showing, out, verb, extra = {
            "figure": (self.showing, name, "figure", data),
            "video": (self.showing, name, "video", request.video.arguments()),
            "files": (None, "figures", "figure", ["--all", "--format", request.kind, *data]),
            "booklet": (None, "booklet.pdf", "figure", ["--all"]),
        }[request.scope]
        command = self.figures(request.options).command(showing, out, verb, whole_path=True)
        return f"{command} {join(extra)}".strip()

    def preview(self, request: Request, pixels: int) -> tuple[QImage, str]:
        if request.scope == "video":
            from replay.views.video import Film

            film = Film(self.figures(request.options), self.showing, request.video)
            length = f"{film.frames:,} frames, {film.frames / request.video.fps:.1f} s"
            return film.image(film.frames * 2 // 3), f"{film.wide} × {film.high} px, {length}."
        image, told = super().preview(request, pixels)
        if request.scope != "figure":
            told += f" The browser lists {len(self.listed):,} screens; the command takes all."
        return image, told

    def save(self, request: Request, path: Path, progress: Progress) -> None:
        figures = self.figures(request.options)
        if request.scope == "video":
            from replay.views import video

            video.save(figures, self.showing, path, request.video, progress)
        elif request.scope == "files":
            batch.save_files(figures, self.listed, path, request.kind, request.numbers, progress)
        elif request.scope == "booklet":
            batch.save_booklet(figures, self.listed, path, progress)
        else:
            super().save(request, path, progress)
