"""Gap by Rank for one visit, against the line Gap₀; or the two similarities behind it."""

import math
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, Qt

from replay.analysis.moment import Moment
from replay.arrays import Floats
from replay.phrases import number
from replay.plotting.canvas.canvas import SPILL, Canvas, Style
from replay.plotting.canvas.chart import Axis, Chart, LegendEntry, say, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.stops import at_rank, stop_marks
from replay.stopping.decisions import READER_STOP
from replay.study.settings import Settings

_SHORTEST_LINE = 5  # ranks: a line that ends sooner is not given half of the axis


def rank_axis(settings: Settings, highest: float) -> Axis:
    counted = "Words processed" if settings.rank == "words" else "Fixations in the visit"
    return Axis(f"{counted} (Rank)", 0, highest, whole=True)


def gap_axis(highest: float = 1) -> Axis:
    return Axis("Difference in similarity (Gap)", 0, highest, short="Gap")


def threshold(theme: Theme) -> Style:
    """The style of the stopping line."""
    return Style(theme.model, 1.4)


def _overlay_style(theme: Theme) -> Style:
    return Style(theme.regression, 1.4, (2, 2))


def fitted_rank_axis(settings: Settings, longest: float) -> Axis:
    """A Rank axis for visits up to `longest`, which gives the stopping line half of its length.

    Past the rank at which the line reaches zero, a long visit is compressed.
    """
    axis = rank_axis(settings, longest * 1.05 + 1)
    bend = math.ceil(-settings.intercept / settings.slope) if settings.slope < 0 else 0
    if bend < _SHORTEST_LINE or axis.high <= 2.2 * bend:
        return axis
    label = f"{axis.label}, compressed after {bend}"
    return Axis(label, 0, 2 * bend, whole=True, compressed=(bend, axis.high / bend - 1))


def draw_stopping_line(
    canvas: Canvas, settings: Settings, axis: Axis, centre: float = 0, side: int = 1
) -> None:
    """Draws Gap₀ above (1) or below (-1) a level, and shades where the rule stops beyond it."""
    (left, right), (low, high) = canvas.frame.x, canvas.frame.y
    slope, intercept, edge = settings.slope, settings.intercept, high if side > 0 else low
    right = max(left, min(right, axis.compressed[0])) if axis.compressed else right
    levels = (0, side * (low - centre), side * (high - centre))
    bends = [(level - intercept) / slope for level in levels] if slope else []
    x = np.sort(np.clip([left, right, *bends], left, right))
    allowed = slope * x + intercept
    y = centre + side * np.maximum(allowed, 0)
    wash = Style(fill=canvas.theme.model, opacity=0.09)
    canvas.area([*x, right, left], [*y.clip(low, high), edge, edge], wash)
    seen = (allowed > -1e-9) & (abs(y - y.clip(low, high)) < 1e-9)
    canvas.line(x[seen], y[seen], threshold(canvas.theme))


class GapPlot(Chart):
    weight = 1.45
    about = labels.ABOUT_GAP
    inscriptions = ("stop", "finished")
    names_stops = True  # in its legend

    def __init__(
        self, moment: Moment, similarities: bool = False, overlay: Moment | None = None
    ) -> None:
        """Plots the moment's visit: its Gap, or with `similarities` the two similarities behind it.
        `overlay` is the same moment in another semantic space, whose curve is added."""
        self.moment, self.similarities, self.overlay = moment, similarities, overlay
        self.settings, decisions = moment.scanpath.settings, moment.scanpath.decisions
        self.why_not = labels.no_gap(moment)
        self.title, self.notes = "Gap against the stopping line", ("",)
        self.span, self.prior = slice(0, 0), np.nan
        self.ending = READER_STOP
        self.stops = dict.fromkeys(decisions.stops, np.nan)
        if not self.why_not and (visit := moment.visit) is not None:
            plain = "Similarity to the goal" if similarities else "Gap against the stopping line"
            self.title = plain if moment.whole else labels.verdict(moment)
            self.notes = (labels.scope(moment),)
            self.span = moment.scanpath.visit_span(visit)
            self.prior, self.ending = decisions.prior_sim[visit], moment.scanpath.ending(visit)
            self.stops = {name: ranks[visit] for name, ranks in decisions.stops.items()}
        self.rank, self.values = decisions.rank[self.span], self._curve(moment)
        self.passed = 0 if moment.at is None else moment.at + 1 - self.span.start
        reader, line = self.stops[READER_STOP], self.stops["gap_stop"]
        # A stop far past the reader's is left off the axis, which it would squeeze.
        longest = np.nanmax([20, reader, min(line, 3 * reader + 60)])
        self.x = self.ranks = fitted_rank_axis(self.settings, longest)
        self.across = self.ranks.position(self.rank)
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
        stops = self._marked_stops if self.names_stops else {}
        return keys + [at_rank(name, rank, theme) for name, rank in stops.items()]

    @property
    def _marked_stops(self) -> dict[str, float]:
        """The rank of each stop, under its name in `stop_marks`."""
        return {self.ending if n == READER_STOP else n: rank for n, rank in self.stops.items()}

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
        line = f"The Gap rule stops on entering the shaded region ({labels.line(self.settings)})"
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
            seen.setRight(canvas.frame.map(self.across[passed - 1], 0)[0] + self._radius(canvas))
            canvas.painter.save()
            canvas.painter.setClipRect(seen, Qt.ClipOperation.IntersectClip)
            canvas.layer("passed", key, partial(self._gaps, len(self.rank), True))
            canvas.painter.restore()
        elif passed:
            self._gaps(passed, True, canvas)
        if passed and not self.moment.whole:
            now = Style(canvas.theme.paper, 1.2, fill=canvas.theme.reader)
            size = 0.46 * canvas.theme.size
            canvas.dots(self.across[passed - 1], self.values[passed - 1], size, now)
        canvas.layer("stops", key, self._stops)

    def _ground(self, canvas: Canvas) -> None:
        theme, frame, settings = canvas.theme, canvas.frame, self.settings
        if self.similarities:  # the rule stops once the curve leaves the funnel round the prior
            for side in (-1, 1):
                draw_stopping_line(canvas, settings, self.ranks, self.prior, side)
            canvas.level(self.prior, Style(theme.muted, 1.4, (5, 3)))
        else:
            draw_stopping_line(canvas, settings, self.ranks)
            end = min(frame.x[1], self.ranks.compressed[0] if self.ranks.compressed else np.inf)
            if settings.slope * end + settings.intercept < 0.7 * frame.y[1]:
                right, top = frame.map(end, 0)[0] - 5, frame.rect.top() + theme.size
                top += theme.size * self._ends_low(frame)  # under the bar of finishing
                canvas.text(right, top, self.worded("stop"), theme.model, 1)
        self._finishing(canvas)
        if self.overlay:
            canvas.line(self.across, self._curve(self.overlay), _overlay_style(theme))
        self._gaps(len(self.rank), False, canvas)

    def _ends_low(self, frame: Frame) -> bool:
        return bool(np.nan_to_num(self.values[-1]) < sum(frame.y) / 2)

    def _finishing(self, canvas: Canvas) -> None:
        """Draws a bar over the ranks at which the paragraph counts as finished, along the edge that
        is further from the curve."""
        late = self.moment.scanpath.decisions.finished[self.span]
        if len(finished := self.across[late]):
            theme, word, foot = canvas.theme, self.worded("finished"), canvas.frame.rect.bottom()
            if self._ends_low(canvas.frame):
                foot = canvas.frame.rect.top() + 1.3 * theme.size
            left, right = canvas.frame.map(finished[[0, -1]] + [-0.4, 0.4], 0)[0]
            bar = Style(fill=theme.reader, opacity=0.14)
            canvas.in_pixels().boxes(left, foot - 1.3 * theme.size, right, foot, bar)
            if canvas.width(word) + 6 < right - left:
                canvas.text(left + 4, foot - 0.65 * theme.size, word, theme.reader)

    @staticmethod
    def _radius(canvas: Canvas) -> float:
        return min(0.25 * canvas.theme.size, 0.4 * canvas.frame.scale)

    def _gaps(self, count: int, passed: bool, canvas: Canvas) -> None:
        """Draws the curve's first `count` points: in colour if `passed`, or else faintly."""
        rank, values, radius = self.across[:count], self.values[:count], self._radius(canvas)
        tone = canvas.theme.reader if passed else canvas.theme.faint
        # Gap often holds still for many fixations, and a level stretch needs only its ends.
        bends = (np.diff(values, prepend=np.nan) != 0) | (np.diff(values, append=np.nan) != 0)
        # Thousands of wide segments would be slow, and merge anyway.
        canvas.line(rank[bends], values[bends], Style(tone, 1.5 if passed and radius > 0.6 else 1))
        if radius > 1:
            # Where the axis is compressed, dots would merge.
            apart = np.diff(rank, prepend=-1) * canvas.frame.scale > 2.2 * radius
            canvas.dots(rank[apart], values[apart], radius, Style(fill=tone))

    def _stops(self, canvas: Canvas) -> None:
        theme, last = canvas.theme, len(self.rank) - 1
        reader, line = self.stops[READER_STOP], self.stops["gap_stop"]
        if line > reader:
            onward = self.ranks.position([reader, line])
            canvas.line(onward, self.values[[last, last]], Style(theme.model, 1.3, (3, 2.5)))
        for name, stop in self._marked_stops.items():
            mark, across = stop_marks(theme)[name], self.ranks.position(stop)
            height = np.nan_to_num(self.values[min(int(np.searchsorted(self.rank, stop)), last)])
            stalk = Style(mark.tone, 0.9, (1.5, 2))
            canvas.segments(across, canvas.frame.y[0], across, height, stalk)
            mark.draw(canvas, across, height, 0.42 * theme.size)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        """The index of the fixation whose point on the curve is nearest to a click, or None."""
        scanpath = self.moment.scanpath
        found = frame.nearest(point, self.across, np.nan_to_num(self.values), 25)
        if found is None:
            return None
        return scanpath.place_of(self.span.start + found)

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
