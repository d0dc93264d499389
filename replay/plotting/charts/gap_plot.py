"""Gap by Rank for one visit, against the line Gap₀; or the two similarities behind it."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, Qt

from replay.analysis.moment import Moment
from replay.arrays import Floats
from replay.phrases import number
from replay.plotting.canvas.canvas import SPILL, Canvas, Shape, Style
from replay.plotting.canvas.chart import Axis, Chart, LegendEntry, say, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels
from replay.plotting.charts.scene import Scene
from replay.stopping.decisions import READER_STOP
from replay.stopping.registry import STOPS
from replay.study.settings import Settings


def rank_axis(settings: Settings, highest: float) -> Axis:
    counted = "Words processed" if settings.rank == "words" else "Fixations in the visit"
    return Axis(f"{counted} (Rank)", 0, highest, whole=True)


def gap_axis(highest: float = 1) -> Axis:
    return Axis("Difference in similarity (Gap)", 0, highest, short="Gap")


def threshold(theme: Theme) -> Style:
    return Style(theme.model, 1.4)


def _overlay_style(theme: Theme) -> Style:
    return Style(theme.regression, 1.4, (2, 2))


class StopMark(NamedTuple):
    label: str
    style: Style
    shape: Shape


def stop_marks(theme: Theme) -> dict[str, StopMark]:
    """The reader's, then each rule's, by their names in `Decisions.stops`."""
    marks = {READER_STOP: StopMark("Reader stops", Style(theme.reader, 1.4), "square")}
    for name, stop in STOPS.items():
        style = Style(theme.paper, 0.8, fill=getattr(theme, stop.colour))
        marks[name] = StopMark(f"{stop.label} stops", style, stop.shape)
    return marks


class GapPlot(Chart):
    weight = 1.45
    about = labels.ABOUT_GAP
    inscriptions = ("stop",)

    def __init__(
        self, moment: Moment, similarities: bool = False, overlay: Moment | None = None
    ) -> None:
        """`overlay` is the same moment in another space, whose curve is overlaid."""
        self.moment, self.similarities, self.overlay = moment, similarities, overlay
        self.settings, decisions = moment.scanpath.settings, moment.scanpath.decisions
        self.why_not = labels.no_gap(moment)
        self.title, self.notes = "Gap against the stopping line", ("",)
        self.span, self.prior = slice(0, 0), np.nan
        self.stops = dict.fromkeys(decisions.stops, np.nan)
        if not self.why_not and (visit := moment.visit) is not None:
            plain = "Similarity to the goal" if similarities else "Gap against the stopping line"
            self.title = plain if moment.whole else labels.verdict(moment)
            self.notes = (labels.scope(moment),)
            self.span = moment.scanpath.visit_span(visit)
            self.prior = decisions.prior_sim[visit]
            self.stops = {name: ranks[visit] for name, ranks in decisions.stops.items()}
        self.rank, self.values = decisions.rank[self.span], self._curve(moment)
        self.passed = 0 if moment.at is None else moment.at + 1 - self.span.start
        reader, line = self.stops[READER_STOP], self.stops["gap_stop"]
        # A stop far past the reader's is left off the axis, which it would squeeze.
        longest = np.nanmax([20, reader, min(line, 3 * reader + 60)])
        self.x = rank_axis(self.settings, longest * 1.05 + 1)
        plotted = np.r_[0, 1, self.values, self._curve(overlay), self.prior * similarities]
        low = np.nanmin(plotted) - 0.1
        self.y = gap_axis(np.nanmax(plotted) + 0.04)
        if similarities:
            self.y = Axis("Similarity to the goal (cosine)", low, self.y.high, short="Similarity")

    def _curve(self, moment: Moment | None) -> Floats:
        if moment is None or moment.visit is None or self.why_not:
            return np.zeros(0)
        decisions = moment.scanpath.decisions
        values = decisions.sim if self.similarities else decisions.gap
        return values[moment.scanpath.visit_span(moment.visit)]

    def legend(self, theme: Theme) -> list[LegendEntry]:
        if self.why_not:
            return []
        line = "Stopping lines (previous ± Gap₀)" if self.similarities else "Stopping line (Gap₀)"
        keys, own = [LegendEntry(line, threshold(theme))], Style(theme.reader, 1.5)
        if self.similarities:
            keys += [
                LegendEntry("This paragraph", own),
                LegendEntry("Previous paragraph", Style(theme.muted, 1.4, (5, 3))),
            ]
        if self.overlay:
            keys.append(LegendEntry(self.moment.scanpath.analysis.space.name, own))
            keys.append(
                LegendEntry(self.overlay.scanpath.analysis.space.name, _overlay_style(theme))
            )
        for name, (label, style, shape) in stop_marks(theme).items():
            stop = self.stops[name]
            never = f"{label.removesuffix(' stops')} reads on"
            text = never if np.isnan(stop) else f"{label} at {number(stop, 0)}"
            keys.append(LegendEntry(text, style, shape))
        return keys

    @property
    def caption(self) -> str:
        if self.why_not:
            return self.why_not
        plotted = (
            "The similarity to the goal of the words read so far, and of the previous paragraph"
            if self.similarities
            else "The difference between this paragraph's similarity to the goal and the previous "
            "paragraph's (Gap), as the visit goes on"
        )
        line = f"The model stops on entering the shaded region ({labels.line(self.settings)})"
        return sentences(plotted, labels.scope(self.moment), line)

    def draw(self, canvas: Canvas) -> None:
        if self.why_not:
            say(canvas, self.why_not)
            return
        other, passed = self.overlay and self.overlay.scanpath, self.passed
        key = self.moment.scanpath, self.moment.visit, self.similarities, other
        canvas.layer("ground", key, self._ground)
        if passed and canvas.layers is not None:
            # The whole curve is kept as a layer, and shown as far as the reader has got.
            seen = canvas.frame.rect.adjusted(-SPILL, -SPILL, 0, SPILL)
            seen.setRight(canvas.frame.map(self.rank[passed - 1], 0)[0] + self._radius(canvas))
            canvas.painter.save()
            canvas.painter.setClipRect(seen, Qt.ClipOperation.IntersectClip)
            canvas.layer("passed", key, partial(self._gaps, len(self.rank), True))
            canvas.painter.restore()
        elif passed:
            self._gaps(passed, True, canvas)
        if passed and not self.moment.whole:
            now = Style(canvas.theme.paper, 1.2, fill=canvas.theme.reader)
            size = 0.46 * canvas.theme.size
            canvas.dots(self.rank[passed - 1], self.values[passed - 1], size, now)
        canvas.layer("stops", key, self._stops)

    def _ground(self, canvas: Canvas) -> None:
        theme, slope, intercept = canvas.theme, self.settings.slope, self.settings.intercept
        if self.similarities:
            self._bands(canvas)
        else:
            canvas.straight(slope, intercept, threshold(theme), shade=1)
            right, top = canvas.frame.rect.right(), canvas.frame.rect.top()
            if slope * canvas.frame.x[1] + intercept < 0.7 * canvas.frame.y[1]:
                canvas.text(right - 5, top + theme.size, self.worded("stop"), theme.model, 1)
        if self.overlay:
            canvas.line(self.rank, self._curve(self.overlay), _overlay_style(theme))
        self._gaps(len(self.rank), False, canvas)

    @staticmethod
    def _radius(canvas: Canvas) -> float:
        return min(0.25 * canvas.theme.size, 0.4 * canvas.frame.scale)

    def _gaps(self, count: int, passed: bool, canvas: Canvas) -> None:
        """The curve's first `count` points."""
        rank, values, radius = self.rank[:count], self.values[:count], self._radius(canvas)
        tone = canvas.theme.reader if passed else canvas.theme.faint
        # Gap often holds still for many fixations, and a level stretch needs only its ends.
        bends = (np.diff(values, prepend=np.nan) != 0) | (np.diff(values, append=np.nan) != 0)
        # Thousands of wide segments would be slow, and merge anyway.
        canvas.line(rank[bends], values[bends], Style(tone, 1.5 if passed and radius > 0.6 else 1))
        if radius > 1:
            canvas.dots(rank, values, radius, Style(fill=tone))

    def _bands(self, canvas: Canvas) -> None:
        """The model stops once the similarity leaves the funnel around the previous paragraph's."""
        left, right = canvas.frame.x
        slope, intercept = self.settings.slope, self.settings.intercept
        closes = np.clip([-intercept / slope] if slope else [], left, right)
        x = np.union1d(np.linspace(left, right, 200), [*closes, *(closes - 1e-6)])
        allowed = np.maximum(slope * x + intercept, 0)
        for side, edge in zip((-1, 1), canvas.frame.y, strict=True):
            y = self.prior + side * allowed
            wash = Style(fill=canvas.theme.model, opacity=0.09)
            canvas.area([*x, right, left], [*y.clip(*canvas.frame.y), edge, edge], wash)
            seen = (allowed > 0) & (y == y.clip(*canvas.frame.y))
            canvas.line(x[seen], y[seen], threshold(canvas.theme))
        canvas.level(self.prior, Style(canvas.theme.muted, 1.4, (5, 3)))

    def _stops(self, canvas: Canvas) -> None:
        theme, last = canvas.theme, len(self.rank) - 1
        reader, line = self.stops[READER_STOP], self.stops["gap_stop"]
        if line > reader:
            canvas.line(
                [reader, line], self.values[[last, last]], Style(theme.model, 1.3, (3, 2.5))
            )
        for name, (_, style, shape) in stop_marks(theme).items():
            stop = self.stops[name]
            height = np.nan_to_num(self.values[min(int(np.searchsorted(self.rank, stop)), last)])
            tone = style.fill or style.line
            canvas.segments(stop, canvas.frame.y[0], stop, height, Style(tone, 0.9, (1.5, 2)))
            # The reader's square is the largest, so that stops at one rank all show.
            canvas.dots(
                stop, height, theme.size * (0.62 if shape == "square" else 0.4), style, shape
            )

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        """The fixation of the nearest point."""
        scanpath = self.moment.scanpath
        found = frame.nearest(point, self.rank, np.nan_to_num(self.values), 25)
        if found is None:
            return None
        return int(scanpath.places[self.span.start - scanpath.on_text.start + found])

    def explain(self, frame: Frame, point: QPointF) -> str:
        fixation = self.pick(frame, point)
        if fixation is None:
            return f"{self.about} Here, {labels.line(self.settings)}."
        there = Moment(self.moment.scanpath, fixation)
        decisions, at = there.scanpath.decisions, there.now
        after = f"After {labels.ranks(decisions.rank[at], self.settings)}"
        values = f"similarity {number(decisions.sim[at])}, Gap {number(decisions.gap[at])}"
        return f"{after}: {values}.\n{labels.verdict(there)}."

    def data(self) -> pd.DataFrame:
        decisions = self.moment.scanpath.decisions
        table = pd.DataFrame(
            {name: getattr(decisions, name)[self.span] for name in ("rank", "sim", "gap", "gap0")}
        )
        overlay = {"other_space": self._curve(self.overlay)} if self.overlay else {}
        return table.assign(prior_sim=self.prior, **self.stops, **overlay)


def gap_panel(scene: Scene) -> list[Chart]:
    return [GapPlot(scene.moment, overlay=scene.overlay)]


def similarities_panel(scene: Scene) -> list[Chart]:
    return [GapPlot(scene.moment, similarities=True, overlay=scene.overlay)]
