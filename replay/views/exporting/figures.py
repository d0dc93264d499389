"""From an analysis and a choice of options to a figure."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.formats import spaces, study_folder
from replay.formats.named_files import with_settings
from replay.models.analysis import Analysis
from replay.models.fitting.fit import Fit
from replay.models.moment import Moment, Shown
from replay.models.options import FitOptions
from replay.models.readers import Readers, readers_of
from replay.views.charts import fit_plots
from replay.views.charts.gap_plot import GapPlot
from replay.views.charts.heat_map import HeatMap
from replay.views.charts.page import Page
from replay.views.charts.readers_plots import ReadersGap, ReadersPage
from replay.views.charts.searcher_plots import BeliefPlot, PathPlot, Search
from replay.views.drawing import fonts
from replay.views.drawing.chart import Chart
from replay.views.exporting import export
from replay.views.exporting.recipe import Recipe
from replay.views.exporting.sheet import Sheet
from replay.views.options import FigureOptions


@dataclass(frozen=True, eq=False)
class Figures:
    """The figures of one analysis, all with the same options."""

    analysis: Analysis
    options: FigureOptions = field(default_factory=FigureOptions)
    fit: Fit | None = None

    def __post_init__(self) -> None:
        fonts.start()

    @cached_property
    def recipe(self) -> Recipe:
        fitting = self.fit.options if self.fit and self.options.needs_fit else FitOptions()
        return Recipe(self.analysis, self.options, fitting)

    @cached_property
    def rival(self) -> Analysis | None:
        if not self.options.other_space:
            return None
        study = with_settings(self.analysis.study, space=self.options.other_space)
        return Analysis.of(study, spaces.for_study(study), self.analysis)

    def moment(self, shown: Shown) -> Moment:
        last = self.options.fixation
        first = max(self.options.from_fixation, 1)
        if last > len(shown) or first > (last or len(shown)):
            raise InputError(
                f"Screen “{shown.key.screen}” of participant “{shown.key.participant}” has "
                f"fixations 1 to {len(shown)}. Choose a fixation, or a rising range, among them."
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
                f"Screen “{shown.key.screen}” has no words, so it has no readers to compare."
            )
        return readers_of(shown, shown.blocks[0] if moment.block is None else moment.block)

    def _panel(self, panel: str, moment: Moment, clock: float) -> list[Chart]:
        options, shown, other = self.options, moment.shown, self.rival
        match panel:
            case "page":
                return [Page(moment, options)]
            case "gap" | "similarities":
                rival = replace(moment, shown=Shown(other, shown.showing)) if other else None
                return [GapPlot(moment, panel == "similarities", rival)]
            case "kantor":
                search = Search.at(moment, options.level)
                return [BeliefPlot(search), PathPlot(search)]
            case "boundaries":
                return [PathPlot(Search.at(moment, options.level), paper_lines=True)]
            case "heat" | "heat-all":
                return [HeatMap(shown, options.measure, panel == "heat-all")]
            case "readers":
                given = self.readers(moment), options.readers, clock
                return [ReadersPage(*given), ReadersGap(*given)]

        assert self.fit
        return fit_plots.PANELS[panel](self.fit)

    def save(self, showing: int, path: Path, data: bool = False) -> Sheet:
        study_folder.refuse_sources(self.analysis.study, path)
        sheet = self.sheet(showing)
        export.save(sheet, path, self.recipe.metadata(showing, path.name), data)
        return sheet
