"""Across readers: a word heat map, and several readers of a paragraph on one clock."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.models.measures import MEASURES
from replay.models.moment import Shown
from replay.models.readers import Reader, Readers, own_measure
from replay.phrases import counted
from replay.study.ragged import Floats
from replay.views import wording
from replay.views.chart import Axis, Chart, Key
from replay.views.gap_plot import rank_axis, threshold
from replay.views.ink import Frame, Ink, Shape, Style, number
from replay.views.stimulus import PageChart, stimulus_of
from replay.views.theme import Theme

MOST_READERS = 8  # more than this cannot be told apart
_DASHES = ((), (5, 2), (1.5, 1.5), (5, 2, 1.5, 2))
_TRAIL = 40  # fixations


class HeatMap(PageChart):
    weight = 1.5

    def __init__(self, shown: Shown, measure: str, everyone: bool) -> None:
        self.stimulus, self.measure = stimulus_of(shown), measure
        self.bounds, self.title = self.stimulus.bounds("text"), MEASURES[measure]
        who = f"Participant {shown.key[0]} · trial {shown.key[1]}"
        self.values = own_measure(shown, measure)
        if everyone and shown.blocks:
            readers = [Readers(shown, block) for block in shown.blocks]
            self.values = np.concatenate([some.mean(measure) for some in readers])
            fewest, most = (pick(len(some.visits) for some in readers) for pick in (min, max))
            span = f"{fewest} to " if fewest < most else ""
            who = f"Mean of {span}{counted(most, 'first reading')}"
        self.notes = (f"{who} · {wording.goal(shown)}" if shown.goal else who,)
        self.top = max(float(np.nanmax(np.append(self.values, 0))), 1.0)

    def legend(self, theme: Theme) -> list[Key]:
        steps = np.linspace(0, 1, 5)
        decimals = 0 if self.top >= 10 else 2
        return [
            Key(number(s * self.top, decimals), Style(fill=theme.tint(s)), "box") for s in steps
        ]

    def draw(self, ink: Ink) -> None:
        self.stimulus.tint(ink, self.values / self.top)
        self.stimulus.draw_words(ink)

    def explain(self, frame: Frame, point: QPointF) -> str:
        n = self.stimulus.word_at(frame, point)
        return (
            "" if n is None else f"“{self.stimulus.shown.spellings[n]}”: {number(self.values[n])}"
        )

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "word": pd.array(self.stimulus.shown.spellings, dtype="str"),
                self.measure: self.values,
            }
        )


def chosen(readers: Readers, names: Collection[str]) -> list[Reader]:
    """Those named; or else the first few."""
    return [r for r in readers.each if r.participant in names or not names][:MOST_READERS]


def clock(readers: list[Reader]) -> Floats:
    """The moments at which any of the readers moves or stops."""
    return np.unique(np.concatenate([[0, 1], *(reader.times for reader in readers)]))


def _style(theme: Theme, n: int, width: float) -> Style:
    return Style(theme.series[n % len(theme.series)], width, _DASHES[n % 4] if theme.grey else ())


class ReadersPage(PageChart):
    weight = 1.5

    def __init__(self, readers: Readers, names: Collection[str], time: float = np.inf) -> None:
        self.stimulus, self.readers, self.time = (
            stimulus_of(readers.shown),
            chosen(readers, names),
            time,
        )
        self.block, self.bounds = readers.block, self.stimulus.bounds("paragraph", readers.block)
        self.title = wording.goal(readers.shown)
        name, when = (
            readers.layout.blocks.name[readers.block],
            (f" · {time / 1000:.1f} s" if time < np.inf else ""),
        )
        self.notes = (
            f"Paragraph {name} · first visits, {len(self.readers)} of {len(readers.visits)}{when}",
        )

    def legend(self, theme: Theme) -> list[Key]:
        keys = [Key(r.participant, _style(theme, n, 1.5)) for n, r in enumerate(self.readers)]
        return [*keys, Key("Stopped here", Style(theme.muted, 1.6), "square")]

    def draw(self, ink: Ink) -> None:
        size = max(self.stimulus.unit * ink.frame.scale, 4)
        for n, reader in enumerate(self.readers):
            style, end = _style(ink.theme, n, 1), reader.passed(self.time)
            start = max(0, end - _TRAIL) if self.time < np.inf else 0
            x, y = reader.x[start:end], reader.y[start:end]
            ink.line(x, y, Style(ink.theme.pale(style.line or "", 0.4), 1, style.dash))
            ink.dots(x, y, 0.25 * size, Style(fill=style.line, opacity=0.55))
            shape: Shape = "square" if self.time >= reader.times[-1] else "circle"
            ink.dots(
                x[-1:], y[-1:], size, Style(style.line, 1.8, fill=style.line, opacity=0.2), shape
            )
        ink.layer(
            "words",
            (self.stimulus, self.block),
            lambda on: self.stimulus.draw_words(on, self.block),
        )

    def numbers(self) -> pd.DataFrame:
        return _table(self.readers, self.time)


class ReadersGap(Chart):
    weight = 1.45

    def __init__(self, readers: Readers, names: Collection[str], time: float = np.inf) -> None:
        self.readers, self.time, self.settings = (
            chosen(readers, names),
            time,
            readers.shown.settings,
        )
        self.title = "Gap, and where each reader stopped"
        self.x = rank_axis(self.settings, 1.05 * max([20, *(r.rank[-1] for r in self.readers)]) + 1)
        self.y = Axis(
            "Gap", 0, np.nanmax(np.concatenate([[1], *(r.gap for r in self.readers)])) + 0.04
        )

    def legend(self, theme: Theme) -> list[Key]:
        keys = [
            Key(f"{r.participant}: {r.rank[-1]}", _style(theme, n, 1.5))
            for n, r in enumerate(self.readers)
        ]
        return [*keys, Key(wording.line(self.settings), threshold(theme))]

    def draw(self, ink: Ink) -> None:
        ink.straight(self.settings.slope, self.settings.intercept, threshold(ink.theme), shade=1)
        for n, reader in enumerate(self.readers):
            style, end = _style(ink.theme, n, 1.4), reader.passed(self.time)
            ink.line(reader.rank[:end], reader.gap[:end], style)
            last = reader.rank[end - 1], reader.gap[end - 1]
            if self.time >= reader.times[-1]:
                ink.dots(*last, 0.45 * ink.theme.size, Style(style.line, 1.6), "square")
            else:
                ink.dots(*last, 0.3 * ink.theme.size, Style(fill=style.line))

    def numbers(self) -> pd.DataFrame:
        return _table(self.readers, self.time)


def _table(readers: list[Reader], time: float) -> pd.DataFrame:
    rows = [
        (r.participant, r.times[n], r.x[n], r.y[n], r.rank[n], r.gap[n])
        for r in readers
        for n in range(r.passed(time))
    ]
    return pd.DataFrame(rows, columns=["participant", "time", "x", "y", "rank", "gap"])
