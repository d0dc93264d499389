"""Gap by Rank for one visit, against the line Gap₀; or the two similarities behind it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.models.moment import Moment
from replay.phrases import number
from replay.study.ragged import Floats
from replay.study.settings import Settings
from replay.views.charts import wording
from replay.views.drawing.chart import Axis, Chart, Key, say
from replay.views.drawing.frame import Frame
from replay.views.drawing.ink import Ink, Shape, Style
from replay.views.drawing.theme import Theme


def rank_axis(settings: Settings, highest: float) -> Axis:
    return Axis(f"Rank ({settings.rank})", 0, highest, whole=True)


def threshold(theme: Theme) -> Style:
    return Style(theme.model, 1.4)


def _rival(theme: Theme) -> Style:
    return Style(theme.regression, 1.4, (2, 2))


def stop_marks(theme: Theme) -> Sequence[tuple[str, Style, Shape]]:
    return (
        ("Reader stops", Style(theme.reader, 1.4), "square"),
        ("Model", Style(theme.paper, 0.8, fill=theme.model), "diamond"),
        ("Kantor", Style(theme.paper, 0.8, fill=theme.kantor), "triangle"),
    )


class GapPlot(Chart):
    weight = 1.45

    def __init__(
        self, moment: Moment, similarities: bool = False, rival: Moment | None = None
    ) -> None:
        """`rival` is the same moment in another space, whose curve is overlaid."""
        self.moment, self.similarities, self.rival = moment, similarities, rival
        self.settings, decisions = moment.shown.settings, moment.shown.decisions
        self.why_not = wording.no_gap(moment)
        self.title, self.notes = "Gap", (wording.line(self.settings),)
        self.span, self.stops, self.prior = slice(0, 0), [np.nan] * 3, np.nan
        if not self.why_not and (visit := moment.visit) is not None:
            plain = "Similarity to the goal" if similarities else "Gap against the stopping line"
            self.title = plain if moment.whole else wording.verdict(moment)
            self.notes = (wording.scope(moment),)
            self.span = moment.shown.visit_span(visit)
            self.prior = decisions.prior_sim[visit]
            self.stops = [
                decisions.reader_stop[visit],
                decisions.gap_stop[visit],
                decisions.kantor_stop[visit],
            ]
        self.rank, self.values = decisions.rank[self.span], self._curve(moment)
        self.passed = 0 if moment.at is None else moment.at + 1 - self.span.start
        longest = np.nanmax([20, self.stops[0], min(self.stops[1], 3 * self.stops[0] + 60)])
        self.x = rank_axis(self.settings, longest * 1.05 + 1)
        plotted = np.r_[0, 1, self.values, self._curve(rival), self.prior * similarities]
        low = np.nanmin(plotted) - 0.1 * similarities
        self.y = Axis(
            "sim with the goal" if similarities else "Gap", low, np.nanmax(plotted) + 0.04
        )

    def _curve(self, moment: Moment | None) -> Floats:
        if moment is None or moment.visit is None or self.why_not:
            return np.zeros(0)
        decisions = moment.shown.decisions
        values = decisions.sim if self.similarities else decisions.gap
        return values[moment.shown.visit_span(moment.visit)]

    def legend(self, theme: Theme) -> list[Key]:
        line = "Prior ± Gap₀" if self.similarities else wording.line(self.settings)
        keys, own = [Key(line, threshold(theme))], Style(theme.reader, 1.5)
        if self.similarities:
            keys += [Key("Current", own), Key("Prior", Style(theme.muted, 1.4, (5, 3)))]
        if self.rival:
            keys.append(Key(self.moment.shown.analysis.space.name, own))
            keys.append(Key(self.rival.shown.analysis.space.name, _rival(theme)))
        if not self.why_not:
            for (name, style, shape), stop in zip(stop_marks(theme), self.stops, strict=True):
                where = "no stop" if np.isnan(stop) else number(stop, 0)
                keys.append(Key(f"{name}: {where}", style, shape))
        return keys

    def draw(self, ink: Ink) -> None:
        theme, slope, intercept = ink.theme, self.settings.slope, self.settings.intercept
        if self.why_not:
            say(ink, self.why_not)
            return
        if self.similarities:
            self._bands(ink)
        else:
            ink.straight(slope, intercept, threshold(theme), shade=1)
            right, top = ink.frame.rect.right(), ink.frame.rect.top()
            if slope * ink.frame.x[1] + intercept < 0.7 * ink.frame.y[1]:
                ink.text(right - 5, top + theme.size, "stop", theme.model, 1)
        if self.rival:
            ink.line(self.rank, self._curve(self.rival), _rival(theme))
        self._gaps(ink)
        self._stops(ink)

    def _gaps(self, ink: Ink) -> None:
        theme = ink.theme
        rank, values, passed = self.rank, self.values, self.passed
        radius = min(0.25 * theme.size, 0.4 * ink.frame.scale)
        place = np.arange(len(rank))
        # Gap often holds still for many fixations, and a level stretch needs only its ends.
        bends = (
            (np.diff(values, prepend=np.nan) != 0)
            | (np.diff(values, append=np.nan) != 0)
            | (place == passed - 1)
        )
        for span, tone, width in (
            (place >= passed - 1, theme.faint, 1),
            (place < passed, theme.reader, 1.5),
        ):
            # Thousands of wide segments would slow a replay, and merge anyway.
            ink.line(
                rank[span & bends], values[span & bends], Style(tone, width if radius > 0.6 else 1)
            )
            if radius > 1:
                ink.dots(rank[span], values[span], radius, Style(fill=tone))
        if passed and not self.moment.whole:
            now = Style(theme.paper, 1.2, fill=theme.reader)
            ink.dots(rank[passed - 1], values[passed - 1], 0.46 * theme.size, now)

    def _bands(self, ink: Ink) -> None:
        """The model stops once the current sim leaves the funnel around the prior's."""
        left, right = ink.frame.x
        slope, intercept = self.settings.slope, self.settings.intercept
        closes = np.clip([-intercept / slope] if slope else [], left, right)
        x = np.union1d(np.linspace(left, right, 200), [*closes, *(closes - 1e-6)])
        allowed = np.maximum(slope * x + intercept, 0)
        for side, edge in zip((-1, 1), ink.frame.y, strict=True):
            y = self.prior + side * allowed
            wash = Style(fill=ink.theme.model, opacity=0.09)
            ink.area([*x, right, left], [*y.clip(*ink.frame.y), edge, edge], wash)
            seen = (allowed > 0) & (y == y.clip(*ink.frame.y))
            ink.line(x[seen], y[seen], threshold(ink.theme))
        ink.level(self.prior, Style(ink.theme.muted, 1.4, (5, 3)))

    def _stops(self, ink: Ink) -> None:
        theme, last = ink.theme, len(self.rank) - 1
        if self.stops[1] > self.stops[0]:
            ink.line(self.stops[:2], self.values[[last, last]], Style(theme.model, 1.3, (3, 2.5)))
        for (_, style, shape), stop in zip(stop_marks(theme), self.stops, strict=True):
            height = np.nan_to_num(self.values[min(int(np.searchsorted(self.rank, stop)), last)])
            tone = style.fill or style.line
            ink.segments(stop, ink.frame.y[0], stop, height, Style(tone, 0.9, (1.5, 2)))
            # The reader's square is the largest, so that stops at one rank all show.
            ink.dots(stop, height, theme.size * (0.62 if shape == "square" else 0.4), style, shape)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        """The fixation of the nearest point."""
        shown = self.moment.shown
        found = frame.nearest(point, self.rank, np.nan_to_num(self.values), 25)
        if found is None:
            return None
        return int(shown.places[self.span.start - shown.on_text.start + found])

    def explain(self, frame: Frame, point: QPointF) -> str:
        fixation = self.pick(frame, point)
        return "" if fixation is None else wording.verdict(Moment(self.moment.shown, fixation))

    def data(self) -> pd.DataFrame:
        decisions = self.moment.shown.decisions
        table = pd.DataFrame(
            {name: getattr(decisions, name)[self.span] for name in ("rank", "sim", "gap", "gap0")}
        )
        stops = dict(zip(("reader_stop", "gap_stop", "kantor_stop"), self.stops, strict=True))
        rival = {"other_space": self._curve(self.rival)} if self.rival else {}
        return table.assign(prior_sim=self.prior, **stops, **rival)
