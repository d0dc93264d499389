"""What the export dialog can be asked to save, apart from how it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from PySide6.QtGui import QImage

from replay.analysis import overview
from replay.analysis.moment import Moment, Scanpath
from replay.analysis.overview import Listing
from replay.formats.studies import study_folder
from replay.phrases import counted
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts.scene import has_goal
from replay.plotting.export import batch, figure_files, lab_figure
from replay.plotting.export.figures import Figures
from replay.plotting.export.sheet import Sheet
from replay.plotting.export.video_frames import VideoFrames
from replay.plotting.figure_options import FigureOptions, Selection, VideoOptions
from replay.plotting.panels import FIT_PANELS, FITTED_SCREEN_PANELS, PANELS, SCREEN_PANELS
from replay.plotting.share_options import ShareOptions
from replay.plotting.web import shared_replay
from replay.progress import Progress
from replay.stopping.searcher import Searcher
from replay.study.study import Study

# The last three are what a web page holds.
Scope = Literal["figure", "files", "booklet", "video", "screen", "trial", "list"]


@dataclass(frozen=True)
class Request:
    scope: Scope
    kind: str
    options: FigureOptions
    video: VideoOptions
    data: bool
    anonymous: bool = False  # of a web page


@dataclass(frozen=True)
class Drawn:
    """A preview."""

    image: QImage
    size: str
    advice: str
    caption: str
    words: dict[str, str]  # that the author can change


class ExportSource:
    """One figure."""

    name: str
    panels: Sequence[str] = ()  # that it offers
    study: Study | None = None

    def sheet(self, options: FigureOptions) -> Sheet:
        raise NotImplementedError

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        raise NotImplementedError

    def command(self, request: Request) -> str:
        return str(self.metadata(request.options, f"{self.name}.{request.kind}")["command"])

    def preview(self, request: Request, pixels: int) -> Drawn:
        sheet, wide = self.sheet(request.options), request.options.width_mm
        size = f"{wide:g} × {wide * sheet.height / sheet.width:.0f} mm."
        return Drawn(sheet.image(pixels), size, sheet.advice, sheet.caption, sheet.words)

    def save(self, request: Request, path: Path, progress: Progress) -> None:
        options = request.options
        figure_files.save(
            self.sheet(options), path, self.metadata(options, path.name), request.data
        )


class LabSource(ExportSource):
    name = "searcher"

    def __init__(
        self, charts: list[Chart], searcher: Searcher, events: str, density: float
    ) -> None:
        self.charts, self.state = charts, (searcher, events, density)

    def sheet(self, options: FigureOptions) -> Sheet:
        return Sheet(self.charts, options)

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        return lab_figure.metadata(*self.state, name, options)


class StudySource(ExportSource):
    """A fit's figures; or, with a `listing`, a screen, which can be a video or a batch too."""

    study: Study

    def __init__(
        self, name: str, figures: Figures, presentation: int = 0, listing: Listing | None = None
    ) -> None:
        self.name, self.presentation, self._figures = name, presentation, figures
        self.listing = listing or Listing()
        of_a_screen = FITTED_SCREEN_PANELS if figures.fit else SCREEN_PANELS
        self.study = study = figures.analysis.study
        offered = of_a_screen if listing is not None else FIT_PANELS
        self.panels = [name for name in offered if has_goal(study) or not PANELS[name].needs_goal]

    @cached_property
    def listed(self) -> batch.Batch:
        table = overview.overview(self._figures.analysis.study, self._figures.analysis)
        return batch.Batch.of(overview.listed(table, self.listing), self.listing)

    def figures(self, options: FigureOptions) -> Figures:
        return replace(self._figures, options=options)

    def sheet(self, options: FigureOptions) -> Sheet:
        return self.figures(options).sheet(self.presentation)

    def metadata(self, options: FigureOptions, name: str) -> dict[str, Any]:
        return self.figures(options).recipe.metadata(self.presentation, name)

    def command(self, request: Request) -> str:
        recipe, name = self.figures(request.options).recipe, f"{self.name}.{request.kind}"
        one, every = recipe.picking(self.presentation), ["--all", *self.listing.arguments()]
        data = ["--data"] if request.data else []
        out, words, verb = {
            "figure": (name, [*one, *data], "figure"),
            "video": (name, [*one, *request.video.arguments()], "video"),
            "files": ("figures", [*every, "--format", request.kind, *data], "figure"),
            "booklet": ("booklet.pdf", every, "figure"),
        }[request.scope]
        return recipe.command(out, words, verb, folders=True)

    def preview(self, request: Request, pixels: int) -> Drawn:
        if request.scope == "video":
            film = VideoFrames(self.figures(request.options), self.presentation, request.video)
            length = f"{film.frames:,} frames, {film.frames / request.video.fps:.1f} s"
            size, still = f"{film.wide} × {film.high} px, {length}.", self.sheet(request.options)
            return Drawn(film.image(film.frames * 2 // 3), size, "", still.caption, still.words)
        if request.scope == "figure":
            return super().preview(request, pixels)
        listed = self.listed.presentations
        shown = self.presentation if self.presentation in listed else int(listed[0])
        one = StudySource(self.name, self._of_the_list(request.options), shown)
        drawn = one.preview(replace(request, scope="figure"), pixels)
        return replace(drawn, size=f"{drawn.size} The list has {counted(len(listed), 'screen')}.")

    def _of_the_list(self, options: FigureOptions) -> Figures:
        """As the command's `where` does, the list's also limits heat maps to its trials."""
        return replace(
            self.figures(options), analysis=self._figures.analysis.only(self.listing.where)
        )

    def save(self, request: Request, path: Path, progress: Progress) -> None:
        of_the_list = request.scope in ("files", "booklet")
        figures = (self._of_the_list if of_the_list else self.figures)(request.options)
        if request.scope == "video":
            from replay.plotting.export import video  # slow to load

            video.save(figures, self.presentation, path, request.video, progress)
        elif request.scope == "files":
            batch.save_files(
                figures, self.listed.presentations, path, request.kind, request.data, progress
            )
        elif request.scope == "booklet":
            batch.save_booklet(figures, self.listed, path, progress)
        else:
            figures.save(self.presentation, path, request.data)


class SharedSource:
    """A screen of the study, and the web pages that can be made from there."""

    def __init__(self, screen: StudySource) -> None:
        self.screen = screen

    def _presentations(self, request: Request) -> Sequence[int]:
        screen, shown = self.screen, self.screen.study.tables.presentations
        if request.scope == "list":
            return screen.listed.presentations
        one = screen.presentation
        return shown.in_trial(one) if request.scope == "trial" else [one]

    def name(self, request: Request) -> str:
        """For the file, which would otherwise give the participant away."""
        if request.anonymous or request.scope == "list":
            return "replay"
        key = self.screen.study.tables.presentations.keys[self.screen.presentation]
        return self.screen.name if request.scope == "screen" else "_".join(key[:2])

    def command(self, request: Request) -> str:
        screen = self.screen
        key = screen.study.tables.presentations.keys[screen.presentation]
        chosen = {"screen": Selection(*key), "trial": Selection(*key[:2]), "list": screen.listing}
        sharing = ShareOptions(all=request.scope == "list", anonymous=request.anonymous)
        words = [*sharing.arguments(), *chosen[request.scope].arguments()]
        recipe = screen.figures(request.options).recipe
        return recipe.command(f"{self.name(request)}.html", words, "share", folders=True)

    def preview(self, request: Request, pixels: int) -> Drawn:
        figures, presentations = self.screen.figures(request.options), self._presentations(request)
        shared_replay.check_panels(request.options.panels)
        size = shared_replay.check_size(self.screen.study, presentations)
        scanpath = Scanpath(figures.analysis, presentations[0])
        if request.anonymous:
            shared_replay.replace_names([scanpath])
        charts = figures.charts(Moment(scanpath, len(scanpath) * 2 // 3))
        sheet = Sheet(charts, request.options.changed(letters=False), self.screen.study.notice)
        said = f"{size}. The page plays these panels in any browser."
        return Drawn(sheet.image(pixels), said, "", sheet.caption, sheet.words)

    def save(self, request: Request, path: Path, progress: Progress) -> None:
        figures, presentations = self.screen.figures(request.options), self._presentations(request)
        study_folder.protect_sources(self.screen.study, path)
        shared_replay.make(figures, presentations, request.anonymous, progress).save(path)
