"""What the panels of a figure are drawn from."""

import math
import pkgutil
from dataclasses import dataclass

from replay.analysis.moment import Moment
from replay.analysis.readers import Readers, readers_of
from replay.errors import InputError
from replay.fitting.fit import Fit
from replay.plotting.canvas.chart import Chart
from replay.plotting.figure_options import FigureOptions
from replay.plotting.panels import PANELS
from replay.study.study import Study


@dataclass(frozen=True)
class Scene:
    """All that a panel about one screen is drawn from: the moment, the options and any fit."""

    moment: Moment
    options: FigureOptions
    overlay: Moment | None = None  # the same moment in a second space
    clock: float = math.inf  # ms from the start of each reader's visit
    fit: Fit | None = None

    @property
    def readers(self) -> Readers:
        """Everyone who read the current paragraph."""
        scanpath, block = self.moment.scanpath, self.moment.block
        if not scanpath.blocks:
            raise InputError(
                f"Screen “{scanpath.key.screen}” has no words, so it has no readers to compare."
            )
        return readers_of(scanpath, scanpath.blocks[0] if block is None else block)


def has_goal(study: Study) -> bool:
    return bool(study.tables.presentations.goals[1])


def charts_of(panel: str, source: Scene | Fit) -> list[Chart]:
    """The charts of the panel with this name in `PANELS`; none if the data cannot fill it."""
    charts: list[Chart] = pkgutil.resolve_name(f"{__package__}.{PANELS[panel].draw}")(source)
    return charts
