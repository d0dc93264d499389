"""The fitted chance of stopping along one visit, with where the reader really stopped."""

from functools import lru_cache

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.analysis.moment import FINISHED, Moment, Scanpath
from replay.fitting import verdict
from replay.fitting.fit import Fit
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Axis, Chart, LegendEntry, say, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels
from replay.plotting.charts.gap_plot import rank_axis
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.stops import at_rank, stop_marks
from replay.stopping.decisions import READER_STOP
from replay.study.tables import PresentationKey

_WIDEST_BARS = 400  # fixations, past which bars would be under a pixel and slow to draw


@lru_cache(maxsize=1)
def _in_the_fit(fit: Fit, key: PresentationKey) -> Scanpath:
    """A presentation's scanpath in the fit's own analysis. The window may hold the trial alone,
    where its visits have other numbers."""
    return Scanpath(fit.analysis, fit.analysis.study.tables.presentations.by_key[key])


class ChancePlot(Chart):
    weight = 1.45
    about = (
        "Bars are the fitted chance that a reader who has got this far stops at this fixation "
        "(the hazard). The line is the chance of having stopped by then."
    )

    def __init__(self, moment: Moment, fit: Fit, names_stop: bool = True) -> None:
        """Plots the fit's chances for the moment's visit. Turn `names_stop` off where another
        chart's legend explains the mark of the reader's stop."""
        self.names_stop, self.ending = names_stop, READER_STOP
        scanpath = _in_the_fit(fit, moment.scanpath.key)
        self.moment = moment = Moment(scanpath, moment.fixation, moment.first, moment.whole)
        rows, predictions, visit = fit.comparison.rows, fit.predictions, moment.visit
        span = predictions.rows_of(visit) if predictions and visit is not None else slice(0, 0)
        self.rank, self.fixation = rows.rank[span], rows.fixation[span]
        self.chance = predictions.chance[span] if predictions else np.zeros(0)
        self.stopped_by = predictions.stopped_by[span] if predictions else np.zeros(0)
        self.title, self.notes, self.stop, self.passed = "Chance of stopping", ("",), 0, 0
        self.why_not = "" if len(self.rank) else _why_not(moment, fit)
        if visit is not None and not self.why_not:
            self.stop = int(scanpath.decisions.stop[visit])
            self.start = scanpath.visit_span(visit).start
            now = 0 if moment.at is None else moment.at - self.start + 1
            self.passed = int(np.searchsorted(self.fixation, now, "right"))
            self.ending = scanpath.ending(visit)
            self.notes = (
                "The reader finished the paragraph, which is no stop"
                if self.ending == FINISHED
                else "The reader left before the end of the text",
            )
            if not moment.whole and now in self.fixation:
                here, by_now = self.chance[self.passed - 1], self.stopped_by[self.passed - 1]
                self.title = f"Chance of stopping: {_percent(here)} here, {_percent(by_now)} by now"
        self.x = rank_axis(scanpath.settings, max(20, self.stop) * 1.05 + 1)
        self.y = Axis("Chance of stopping", 0, 1.04, short="Chance")

    @property
    def caption(self) -> str:
        return self.why_not or sentences(self.title, self.about, *self.notes)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        if self.why_not:
            return []
        return [
            LegendEntry("At this fixation", Style(fill=theme.pale(theme.model, 0.55)), "box"),
            LegendEntry("By then", Style(theme.model, 1.6)),
            *[at_rank(self.ending, self.stop, theme)] * self.names_stop,
        ]

    def draw(self, canvas: Canvas) -> None:
        theme, passed = canvas.theme, self.passed
        if self.why_not:
            say(canvas, self.why_not)
            return
        for span, tone in (
            (slice(passed, None), theme.grid),
            (slice(passed), theme.pale(theme.model, 0.55)),
        ):
            if len(self.rank) <= _WIDEST_BARS:
                canvas.boxes(
                    self.rank[span] - 0.4,
                    0,
                    self.rank[span] + 0.4,
                    self.chance[span],
                    Style(fill=tone),
                )
            else:
                canvas.line(self.rank[span], self.chance[span], Style(tone))
        coming = slice(max(passed - 1, 0), None)
        canvas.line(self.rank[coming], self.stopped_by[coming], Style(theme.faint, 1))
        width = 1.6 if len(self.rank) <= _WIDEST_BARS else 1
        canvas.line(self.rank[:passed], self.stopped_by[:passed], Style(theme.model, width))
        if passed and not self.moment.whole:
            now = Style(theme.paper, 1.2, fill=theme.model)
            canvas.dots(self.rank[passed - 1], self.stopped_by[passed - 1], 0.42 * theme.size, now)
        canvas.segments(
            self.stop, 0, self.stop, self.stopped_by[-1], Style(theme.reader, 0.9, (1.5, 2))
        )
        stop_marks(theme)[self.ending].draw(
            canvas, self.stop, self.stopped_by[-1], 0.42 * theme.size
        )

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        """The index of the fixation at the rank that was clicked, or None."""
        if self.why_not:
            return None
        scanpath = self.moment.scanpath
        nearest = abs(self.rank - frame.values(point)[0]).argmin()
        return scanpath.place_of(self.start + self.fixation[nearest] - 1)

    def data(self) -> pd.DataFrame:
        table = {"rank": self.rank, "chance": self.chance, "stopped_by": self.stopped_by}
        return pd.DataFrame(table).assign(reader_stop=self.stop)


def _percent(chance: float) -> str:
    """A fitted chance as a percentage, never rounded to a certain 0% or 100%."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _why_not(moment: Moment, fit: Fit) -> str:
    if not fit.predictions:
        return verdict.headline(fit.comparison)
    if moment.visit is None:
        return labels.no_gap(moment)
    if moment.visit in fit.sample.visit:
        return "No fixation of this visit has evidence before the end of the text."
    which = "" if fit.options.condition == "all" else f" {labels.CONDITIONS[fit.options.condition]}"
    return f"This visit was not fitted. The fit covers first visits{which}, unless excluded."


def chance_panel(scene: Scene) -> list[Chart]:
    return [ChancePlot(scene.moment, scene.fit, not scene.options.plots_gap)] if scene.fit else []
