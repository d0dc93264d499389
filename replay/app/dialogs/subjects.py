"""What the export dialog can be asked to save, apart from how it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from PySide6.QtGui import QImage

from replay.models import overview
from replay.models.kantor import Searcher
from replay.models.options import Listing
from replay.phrases import counted
from replay.progress import Progress
from replay.views.drawing.chart import Chart
from replay.views.exporting import batch, export, lab_figure
from replay.views.exporting.figures import Figures
from replay.views.exporting.film import Film
from replay.views.exporting.sheet import ILLEGIBLE, Sheet
from replay.views.options import FIT_PANELS, SCREEN_PANELS, FigureOptions, VideoOptions

Scope = Literal["figure", "files", "booklet", "video"]


@dataclass(frozen=True)
class Request:
    scope: Scope
    kind: str
    options: FigureOptions
    video: VideoOptions
    data: bool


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
        export.save(self.sheet(options), path, self.metadata(options, path.name), request.data)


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
        self, name: str, figures: Figures, showing: int = 0, listing: Listing | None = None
    ) -> None:
        self.name, self.showing, self._figures = name, showing, figures
        self.listing = listing or Listing()
        self.panels = FIT_PANELS if figures.fit else SCREEN_PANELS

    @cached_property
    def listed(self) -> batch.Screens:
        table = overview.overview(self._figures.analysis.study, self._figures.analysis)
        return batch.Screens.of(overview.listed(table, self.listing), self.listing)

    def figures(self, options: FigureOptions) -> Figures:
        return replace(self._figures, options=options)

    def sheet(self, options: FigureOptions) -> Sheet:
        return self.figures(options).sheet(self.showing)

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        return self.figures(options).recipe.metadata(self.showing, name)

    def command(self, request: Request) -> str:
        recipe, name = self.figures(request.options).recipe, f"{self.name}.{request.kind}"
        one, every = recipe.picking(self.showing), ["--all", *self.listing.arguments()]
        data = ["--data"] if request.data else []
        out, words, verb = {
            "figure": (name, [*one, *data], "figure"),
            "video": (name, [*one, *request.video.arguments()], "video"),
            "files": ("figures", [*every, "--format", request.kind, *data], "figure"),
            "booklet": ("booklet.pdf", every, "figure"),
        }[request.scope]
        return recipe.command(out, words, verb, folders=True)

    def preview(self, request: Request, pixels: int) -> tuple[QImage, str]:
        if request.scope == "video":
            film = Film(self.figures(request.options), self.showing, request.video)
            length = f"{film.frames:,} frames, {film.frames / request.video.fps:.1f} s"
            return film.image(film.frames * 2 // 3), f"{film.wide} × {film.high} px, {length}."
        image, told = super().preview(request, pixels)
        if request.scope != "figure":
            told += f" The list of trials has {counted(len(self.listed.showings), 'screen')}."
        return image, told

    def save(self, request: Request, path: Path, progress: Progress) -> None:
        figures = self.figures(request.options)
        if request.scope == "video":
            from replay.views.exporting import video  # slow to load

            video.save(figures, self.showing, path, request.video, progress)
        elif request.scope == "files":
            batch.save_files(
                figures, self.listed.showings, path, request.kind, request.data, progress
            )
        elif request.scope == "booklet":
            batch.save_booklet(figures, self.listed, path, progress)
        else:
            figures.save(self.showing, path, request.data)
