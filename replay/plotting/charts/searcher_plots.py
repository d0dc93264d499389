"""Kantor's searcher: its belief, its path against the quitting line, and how long it searches."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.analysis.moment import Moment
from replay.arrays import Floats, Ints
from replay.phrases import counted
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Axis, Chart, LegendEntry, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels
from replay.plotting.charts.scene import Scene
from replay.stopping.searcher import Searcher, search_length

PAPER_LINES = {
    "A": Searcher.of(20, 10, "1/2"),
    "B": Searcher.of(20, 10, "4/11"),
    "C": Searcher.of(40, 20, "1/2"),
    "D": Searcher.of(40, 20, "4/11"),
}

_ABOUT = (
    "Kantor's searcher counts successes (what is related to the goal) and failures (what is not). "
    "It begins with a prior belief, as if it had already met a successes and b failures, and quits "
    "once the chance of success that it expects falls to its quitting threshold (π)."
)


@dataclass(frozen=True, eq=False)
class Search:
    """A searcher's events, and how many of them have `passed` at the moment shown."""

    prior: Searcher
    events: Ints  # 1 for a success, -1 for a failure
    passed: int
    level: str = ""
    idle: bool = False  # there is nothing to judge by

    @staticmethod
    def at(moment: Moment, level: str) -> "Search":
        events, passed = moment.events(level)
        idle = not len(events) and bool(labels.no_gap(moment))
        return Search(Searcher.of_settings(moment.scanpath.settings), events, passed, level, idle)

    @cached_property
    def path(self) -> tuple[Ints, Ints]:
        """The running counts of successes and of failures, each (events + 1,), from 0."""
        return np.append(0, np.cumsum(self.events > 0)), np.append(0, np.cumsum(self.events < 0))

    def counts(self, passed: int | None = None) -> tuple[int, int]:
        """The successes and failures so far, or after `passed` events; -1 means after all."""
        at = self.passed if passed is None else passed
        return int(self.path[0][at]), int(self.path[1][at])

    @property
    def belief(self) -> str:
        now = self.prior.after(*self.counts())
        mean, sd = float(now.mean), float(now.variance) ** 0.5
        return f"Expects {mean:.1%} success (SD\u00a0{sd:.1%})"

    @property
    def tally(self) -> str:
        successes, failures = self.counts()
        found = f"{successes:,} {'success' if successes == 1 else 'successes'}"
        return f"{found}, {counted(failures, 'failure')}"

    @property
    def verdict(self) -> str:
        if self.idle:
            return "No events to judge"
        if left := self.prior.after(*self.counts()).quits_on_failure:
            return f"Continues: {counted(left, 'failure')} left"
        return "Quits: success is unlikely"

    @property
    def heading(self) -> str:
        """The verdict as a title that names Kantor, as in "Kantor quits: success is unlikely"."""
        return self.verdict if self.idle else f"Kantor {self.verdict[0].lower()}{self.verdict[1:]}"


def _name(value: Fraction) -> str:
    return str(value) if len(str(value)) < 7 else f"{float(value):.4g}"


def _round_up(value: float, step: int) -> float:
    """Rounds up to a multiple of `step`, so that an axis seldom changes from visit to visit."""
    return float(np.ceil(value / step) * step)


def _inside(searcher: Searcher, p: Floats) -> Floats:
    """Clips chances `p` just short of 0 and 1, where a density can be infinite. The margin narrows
    if the searcher's mean lies that near an end."""
    mean = float(searcher.mean)
    margin = min(0.002, max(min(mean, 1 - mean) / 2, 1e-12))
    return p.clip(margin, 1 - margin)


class BeliefPlot(Chart):
    slim = True
    about = f"{_ABOUT} The curve is its belief about that chance, and the triangle what it expects."

    def __init__(self, search: Search, alone: bool = False) -> None:
        """Plots the searcher's belief. If it stands `alone`, with no plot of the path beside it,
        its heading says what the searcher does."""
        self.search, prior = search, search.prior
        self.now = prior.after(*search.counts())
        self.title = search.heading if alone else "Searcher's belief"
        self.notes = (f"{search.tally} · {search.belief}" if alone else search.belief,)
        # The scale is that of the search's end, so that it holds still during a replay.
        peaks = map(self._peak, (prior, self.now, prior.after(*search.counts(-1))))
        self.x = Axis("Chance of success (p)", 0, 1)
        self.y = Axis("Probability density", 0, _round_up(1.12 * max(peaks), 2), short="Density")

    @property
    def caption(self) -> str:
        search = self.search
        return sentences(
            f"The belief of Kantor's searcher about its chance of success, after {search.tally}",
            f"It {search.belief[0].lower()}{search.belief[1:]}, and quits in the shaded region",
        )

    def explain(self, frame: Frame, point: QPointF) -> str:
        return self.about

    @staticmethod
    @lru_cache(maxsize=8)
    def _curve(searcher: Searcher) -> tuple[Floats, Floats]:
        around = float(searcher.mean) + float(searcher.variance) ** 0.5 * np.linspace(-4.5, 4.5, 61)
        p = np.unique(_inside(searcher, np.r_[np.linspace(0, 1, 21), around]))
        return p, searcher.density(p)

    @staticmethod
    @lru_cache(maxsize=8)
    def _peak(searcher: Searcher) -> float:
        """The height to allow for a belief's curve. It ignores the very highest densities, which at
        0 or 1 may dwarf the rest."""
        density = np.sort(BeliefPlot._curve(searcher)[1])
        return float(density[int(0.98 * (len(density) - 1))])

    def legend(self, theme: Theme) -> list[LegendEntry]:
        prior = self.search.prior
        return [
            LegendEntry("Prior belief", Style(theme.muted, 1.1, (4, 2.5))),
            LegendEntry("Now", Style(theme.kantor, 1.6)),
            LegendEntry(f"Threshold (π = {_name(prior.pi)})", Style(theme.model, 1.4)),
        ]

    def draw(self, canvas: Canvas) -> None:
        theme = canvas.theme
        top = canvas.frame.y[1]
        canvas.layer("prior", self.search.prior, self._prior)
        p, density = self._curve(self.now)
        canvas.area(
            [0, *p, 1], [0, *np.minimum(density, top), 0], Style(fill=theme.kantor, opacity=0.15)
        )
        canvas.line(p, density, Style(theme.kantor, 1.6))
        mean = _inside(self.now, np.array([float(self.now.mean)]))
        canvas.segments(mean, 0, mean, self.now.density(mean), Style(theme.kantor, 1))
        canvas.dots(
            mean, 0, 0.33 * theme.size, Style(theme.paper, 0.8, fill=theme.kantor), "triangle"
        )

    def _prior(self, canvas: Canvas) -> None:
        theme, pi = canvas.theme, float(self.search.prior.pi)
        canvas.boxes(0, 0, pi, canvas.frame.y[1], Style(fill=theme.model, opacity=0.09))
        canvas.upright(pi, Style(theme.model, 1.4))
        canvas.line(*self._curve(self.search.prior), Style(theme.muted, 1.1, (4, 2.5)))

    def data(self) -> pd.DataFrame:
        p = self._curve(self.now)[0]
        return pd.DataFrame(
            {"p": p, "prior": self.search.prior.density(p), "now": self.now.density(p)}
        )


class PathPlot(Chart):
    about = f"{_ABOUT} Each failure is a step to the right, and each success a step up."
    inscriptions = ("quit",)

    def __init__(self, search: Search, paper_lines: bool = False) -> None:
        """Plots the search's successes against its failures. With `paper_lines`, it has the four
        quitting lines of Kantor's Fig. 1."""
        self.search = search
        self.slim = not paper_lines
        self.lines = PAPER_LINES if paper_lines else {}
        prior, level = search.prior, search.level
        self.title = "Kantor's quitting lines" if paper_lines else search.heading
        self.notes = () if paper_lines else (search.tally,)
        successes, failures = search.counts(-1)
        wide = max(failures + 2, 70 if paper_lines else 1.5 * prior.quits_on_failure, 6)
        wide = _round_up(wide, 5)
        self.x = Axis(f"Unrelated {level} (F)" if level else "Failures (F)", 0, wide, whole=True)
        upwards = f"Related {level} (S)" if level else "Successes (S)"
        self.y = Axis(upwards, 0, max(successes + 1.5, 0.5 * wide), whole=True, short="Successes")

    @property
    def caption(self) -> str:
        prior = self.search.prior
        path = "The searcher's path, a step up for each success and a step right for each failure"
        if self.lines:
            return sentences(
                path,
                "Each line is where one of Kantor's searchers quits, given its prior successes "
                "(a), prior failures (b) and quitting threshold (π)",
            )
        return sentences(
            path,
            f"With {_name(prior.a)} prior successes (a), {_name(prior.b)} prior failures (b) and "
            f"a threshold (π) of {_name(prior.pi)}, it quits in the shaded region",
        )

    def explain(self, frame: Frame, point: QPointF) -> str:
        return self.about

    def _style(self, theme: Theme, n: int) -> Style:
        return Style(
            theme.series[(n + 1) % len(theme.series)], 1.3, ((), (6, 2), (2, 2), (6, 2, 2, 2))[n]
        )

    def legend(self, theme: Theme) -> list[LegendEntry]:
        keys = [
            LegendEntry(
                f"{name}: prior a = {s.a}, b = {s.b}; threshold π = {s.pi}", self._style(theme, n)
            )
            for n, (name, s) in enumerate(self.lines.items())
        ]
        path = LegendEntry("Path", Style(theme.ink if self.lines else theme.kantor, 1.6))
        return [*(keys or [LegendEntry("Quitting line", Style(theme.model, 1.4))]), path]

    def _quitting_lines(self, canvas: Canvas) -> None:
        theme = canvas.theme
        for n, (name, searcher) in enumerate(self.lines.items()):
            canvas.straight(*searcher.line, self._style(theme, n))
            slope, intercept = searcher.line
            at = min(0.93 * canvas.frame.x[1], (0.88 * canvas.frame.y[1] - intercept) / slope)
            canvas.label(at, slope * at + intercept, name, theme.ink, 5, bold=True)
        if not self.lines:
            canvas.straight(*self.search.prior.line, Style(theme.model, 1.4), shade=-1)
        slope, intercept = self.search.prior.line
        (wide, high), area = (canvas.frame.x[1], canvas.frame.y[1]), canvas.frame.rect
        if (depth := min(slope * wide + intercept, high)) > 0.2 * high and not self.lines:
            canvas.text(
                area.right() - 4,
                canvas.frame.map(0, 0.3 * depth)[1],
                self.worded("quit"),
                theme.model,
                1,
            )

    def draw(self, canvas: Canvas) -> None:
        theme, passed = canvas.theme, self.search.passed
        tone = theme.ink if self.lines else theme.kantor
        canvas.layer("quitting", (self.search.prior, self.slim), self._quitting_lines)
        successes, failures = self.search.path
        # A straight stretch needs only its ends.
        corners = np.r_[0, np.flatnonzero(np.diff(self.search.events)) + 1, len(failures) - 1]
        coming, gone = (
            np.r_[passed, corners[corners > passed]],
            np.r_[corners[corners < passed], passed],
        )
        canvas.line(failures[coming], successes[coming], Style(theme.faint, 1))
        canvas.line(failures[gone], successes[gone], Style(tone, 1.8))
        canvas.dots(
            failures[passed], successes[passed], 0.36 * theme.size, Style(theme.paper, 1, fill=tone)
        )

    def data(self) -> pd.DataFrame:
        successes, failures = (counts[: self.search.passed + 1] for counts in self.search.path)
        quits = self.search.prior.quitting_failures(successes)
        return pd.DataFrame(
            {"successes": successes, "failures": failures, "quits_at_failures": quits}
        )


class LengthPlot(Chart):
    """The exact distribution of search length."""

    about = f"{_ABOUT} Each bar is the exact chance that it quits after that many events."

    def __init__(self, searcher: Searcher, density: float) -> None:
        found = search_length(searcher, density)
        self.probability, ended = found.probability, found.probability.sum()
        self.title = f"Search length, when {100 * density:g}% of events succeed"
        expected = f"{found.expected:.2f} events" if np.isfinite(found.expected) else "no end"
        self.notes = (f"Expected: {expected} · {found.before_success:.2%} quit before any success",)
        if ended < 0.9995:
            walked = len(self.probability) - 1
            self.notes += (f"Still searching after {walked:,} events: {1 - ended:.1%}",)
        last = min(int(np.searchsorted(np.cumsum(self.probability), 0.995 * ended)), 600)
        self.x = Axis("Events before quitting", -0.5, max(last + 3, 12), whole=True)
        self.y = Axis("Probability", 0, 1.08 * float(self.probability.max(initial=1e-3)))

    def draw(self, canvas: Canvas) -> None:
        length = np.flatnonzero(self.probability[: int(canvas.frame.x[1])])
        canvas.boxes(
            length - 0.42,
            0,
            length + 0.42,
            self.probability[length],
            Style(fill=canvas.theme.kantor),
        )

    def data(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"length": np.arange(len(self.probability)), "probability": self.probability}
        )


def kantor_panel(scene: Scene) -> list[Chart]:
    search = Search.at(scene.moment, scene.options.level)
    return [BeliefPlot(search), PathPlot(search)]


def boundaries_panel(scene: Scene) -> list[Chart]:
    return [PathPlot(Search.at(scene.moment, scene.options.level), paper_lines=True)]
