"""From an analysis and a choice of options to a figure, and to the command that remakes it."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from replay import api
from replay.errors import InputError
from replay.formats import spaces, study_file, study_folder
from replay.models.analysis import Analysis
from replay.models.moment import Moment, Shown
from replay.models.readers import Readers, readers_of
from replay.study.settings import Settings
from replay.views import fonts
from replay.views.chart import Chart
from replay.views.gap_plot import GapPlot
from replay.views.options import FIT_PANELS, FigureOptions, Selection
from replay.views.page import Page
from replay.views.readers_plots import HeatMap, ReadersGap, ReadersPage
from replay.views.searcher_plots import BeliefPlot, PathPlot, Search
from replay.views.sheet import Sheet

if TYPE_CHECKING:
    from replay.models.fitting.fit import Fit

_FILES = ("--space", "--function-words", "--other-space")


@dataclass(frozen=True, eq=False)
class Figures:
    """The figures of one analysis, all with the same options."""

    analysis: Analysis
    options: FigureOptions = field(default_factory=FigureOptions)
    fit: "Fit | None" = None

    def __post_init__(self) -> None:
        fonts.start()

    @cached_property
    def rival(self) -> Analysis | None:
        if not self.options.other_space:
            return None
        study = api.with_settings(self.analysis.study, space=self.options.other_space)
        return Analysis.of(study, spaces.for_study(study), self.analysis)

    def moment(self, shown: Shown) -> Moment:
        last, first = self.options.fixation, max(self.options.from_fixation, 1)
        if last > len(shown) or first > (last or len(shown)):
            raise InputError(
                f"Screen “{shown.key[2]}” of participant “{shown.key[0]}” has fixations 1 to "
                f"{len(shown)}. Choose a fixation, or a rising range, among them."
            )
        return Moment(shown, last - 1, first - 1) if last else Moment.whole_screen(shown, first - 1)

    def sheet(self, showing: int) -> Sheet:
        moment = self.moment(Shown(self.analysis, showing))
        return Sheet(self.charts(moment), self.options, self.analysis.study.notice)

    def charts(self, moment: Moment, clock: float = np.inf) -> list[Chart]:
        return [
            chart for panel in self.options.panels for chart in self._panel(panel, moment, clock)
        ]

    def readers(self, moment: Moment) -> Readers:
        shown = moment.shown
        if not shown.blocks:
            raise InputError(
                f"Screen “{shown.key[2]}” has no words, so it has no readers to compare."
            )
        block = shown.blocks[0] if moment.visit is None else shown.trace.visits.block[moment.visit]
        return readers_of(shown, int(block))

    def _panel(self, panel: str, moment: Moment, clock: float) -> list[Chart]:
        options, shown = self.options, moment.shown
        match panel:
            case "page":
                return [
                    Page(
                        moment,
                        {*options.layers, *(["numbers"] if options.numbers else [])},
                        options.crop,
                    )
                ]
            case "gap" | "similarities":
                rival = (
                    replace(moment, shown=Shown(self.rival, shown.showing)) if self.rival else None
                )
                return [GapPlot(moment, panel == "similarities", rival)]
            case "kantor":
                search = Search.at(moment, options.level)
                return [BeliefPlot(search), PathPlot(search)]
            case "boundaries":
                return [PathPlot(Search.at(moment, options.level), paper_lines=True)]
            case "heat" | "heat-all":
                return [HeatMap(shown, options.measure, panel == "heat-all")]
            case "readers":
                return [
                    kind(self.readers(moment), options.readers, clock)
                    for kind in (ReadersPage, ReadersGap)
                ]
        from replay.views import fit_plots

        assert self.fit
        return fit_plots.FIT_PANELS[panel](self.fit)

    def selection(self, showing: int) -> Selection:
        participant, trial, screen, number = self.analysis.study.tables.showings.keys[showing]
        return Selection(participant, trial, screen, number if number > 1 else 0)

    def arguments(self, showing: int | None) -> list[str]:
        whole_study = showing is None or set(self.options.panels) <= set(FIT_PANELS)
        words = [] if showing is None or whole_study else self.selection(showing).arguments()
        words += self.options.arguments()
        if self.fit and needs_fit(self.options):
            words += self.fit.options.arguments()
        return words + self._settings

    @cached_property
    def _settings(self) -> list[str]:
        """Those that differ from the defaults, or from what the command would load."""
        study = self.analysis.study
        saved = study_file.read(study.folder).settings if study.folder else Settings()
        settings = api.located(study)
        for name in api.FILE_SETTINGS:
            is_file = Path(getattr(settings, name)).is_absolute()
            if is_file and getattr(study.settings, name) == getattr(saved, name):
                # The command finds a saved file by itself.
                default = {name: getattr(Settings(), name)}
                settings, saved = settings.changed(**default), saved.changed(**default)
        return settings.arguments(saved)

    def command(
        self, showing: int | None, out: str, verb: str = "figure", whole_path: bool = False
    ) -> str:
        """A figure's own copy names the study's folder alone: a full path is nobody's business."""
        folder = self.analysis.study.folder
        if folder == study_folder.EXAMPLE:
            place = []
        else:
            place = [str(folder) if whole_path else folder.name] if folder else ["STUDY"]
        words = self.arguments(showing)
        if not whole_path:
            words = [
                Path(w).name if Path(w).is_absolute() and flag in _FILES else w
                for flag, w in zip(["", *words], words, strict=False)
            ]
        return join(["replay", verb, *place, "--out", out, *words])

    @cached_property
    def _provenance(self) -> dict[str, Any]:
        options = self.options.changed(other_space=Path(self.options.other_space).name)
        return api.provenance(self.analysis) | {"figure": options}

    def metadata(self, showing: int, out: str, verb: str = "figure") -> dict[str, Any]:
        return self._provenance | {
            "selection": self.selection(showing),
            "command": self.command(showing, out, verb),
        }


def needs_fit(options: FigureOptions) -> bool:
    return not set(options.panels).isdisjoint(FIT_PANELS)


def needs_everyone(options: FigureOptions) -> bool:
    """Whether a panel looks beyond one trial."""
    return needs_fit(options) or not {"readers", "heat-all"}.isdisjoint(options.panels)


def join(words: list[str]) -> str:
    """Quoted for the user's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
