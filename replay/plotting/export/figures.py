"""Builds the charts and the laid-out figure of any screen, from an analysis and figure options."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from replay.analysis import data_source
from replay.analysis.analysis import Analysis
from replay.analysis.moment import Moment, Scanpath
from replay.errors import InputError
from replay.fitting.fit import Fit
from replay.fitting.fit_options import FitOptions
from replay.formats import spaces
from replay.formats.studies import study_folder
from replay.formats.studies.named_files import with_settings
from replay.plotting.canvas import fonts
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts.scene import Scene, charts_of
from replay.plotting.export import figure_files
from replay.plotting.export.recipe import Recipe
from replay.plotting.export.sheet import Sheet
from replay.plotting.figure_options import USUAL_PANELS, FigureOptions, panels_for
from replay.plotting.panels import FIT_PANELS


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
        if (fit := self.fit) and self.options.needs_fit:
            own = tuple(rule.name for rule in fit.own_rules)
            return Recipe(self.analysis, self.options, fit.options, fit.analysis.where, own)
        return Recipe(self.analysis, self.options, FitOptions(), self.analysis.where)

    @cached_property
    def overlay(self) -> Analysis | None:
        """The study analysed in the `other_space` option's semantic space, if one is named."""
        if not self.options.other_space:
            return None
        study = with_settings(self.analysis.study, space=self.options.other_space)
        return Analysis.of(study, spaces.for_study(study), self.analysis)

    def moment(self, scanpath: Scanpath) -> Moment:
        """The moment of a scanpath that the options `fixation` and `from_fixation` ask for."""
        last = self.options.fixation
        first = max(self.options.from_fixation, 1)
        if last > len(scanpath) or first > (last or len(scanpath)):
            raise InputError(
                f"Screen “{scanpath.key.screen}” of participant “{scanpath.key.participant}” has "
                f"fixations 1 to {len(scanpath)}. Choose a fixation, or a rising range, among them."
            )
        return (
            Moment(scanpath, last - 1, first - 1)
            if last
            else Moment.whole_screen(scanpath, first - 1)
        )

    def sheet(self, presentation: int) -> Sheet:
        """The laid-out figure of one presentation of a screen."""
        moment = self.moment(Scanpath(self.analysis, presentation))
        return Sheet(self.charts(moment), self.options, self.analysis.study.notice)

    def scene(self, moment: Moment, clock: float = np.inf) -> Scene:
        other, presentation = self.overlay, moment.scanpath.presentation
        overlay = replace(moment, scanpath=Scanpath(other, presentation)) if other else None
        return Scene(moment, self.options, overlay, clock, self.fit)

    def _panels(self, scanpath: Scanpath) -> tuple[str, ...]:
        """The names of the panels to draw. The default figure leaves out those that this screen
        cannot fill."""
        if self.options.panels != USUAL_PANELS:
            return self.options.panels
        return panels_for(bool(scanpath.goal)) if scanpath.blocks else ("page",)

    def charts(self, moment: Moment, clock: float = np.inf) -> list[Chart]:
        """The charts of every panel at a moment. `clock` is for the readers panel: the ms since
        each reader's visit began."""
        scene, charts = self.scene(moment, clock), []
        for panel in self._panels(moment.scanpath):
            charts += charts_of(panel, self.fit if self.fit and panel in FIT_PANELS else scene)
        return charts

    def save(self, presentation: int, path: Path, data: bool = False) -> Sheet:
        study_folder.protect_sources(self.analysis.study, path)
        sheet = self.sheet(presentation)
        metadata = self.recipe.metadata(presentation, path.name, data=data)
        figure_files.save(sheet, path, metadata, data, data_source.marks(self.analysis.study))
        return sheet
