"""Charts of several readers of one paragraph, each timed from the start of their visit."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from replay.analysis.moment import FINISHED, GLANCED
from replay.analysis.readers import Reader, Readers
from replay.arrays import Floats
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Chart, LegendEntry, sentences
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels, page_text
from replay.plotting.charts.gap_plot import (
    draw_stopping_line,
    fitted_rank_axis,
    gap_axis,
    threshold,
)
from replay.plotting.charts.page import PageChart
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.stimulus import stimulus_of
from replay.plotting.charts.stops import stop_marks
from replay.stopping.decisions import READER_STOP

MOST_READERS = 8  # more than this cannot be told apart
_DASHES = ((), (5, 2), (1.5, 1.5), (5, 2, 1.5, 2))
_TRAIL = 40  # fixations
_ENDINGS = {READER_STOP: "stops at", FINISHED: "finished, and left at", GLANCED: "glanced for"}


def chosen(readers: Readers, names: Collection[str]) -> list[Reader]:
    """The readers with these participant names, or all if none is named, up to `MOST_READERS`."""
    return [r for r in readers.each if r.participant in names or not names][:MOST_READERS]


def clock(readers: list[Reader]) -> Floats:
    """The times at which any of the readers moves or stops, in ms from the start of their
    visits."""
    return np.unique(np.concatenate([[0, 1], *(reader.times for reader in readers)]))


def _style(theme: Theme, n: int, width: float) -> Style:
    return Style(theme.series[n % len(theme.series)], width, _DASHES[n % 4] if theme.grey else ())


def _draw_end(canvas: Canvas, reader: Reader, x: float, y: float, size: float, tone: str) -> None:
    """Draws the mark of how a reader's visit ended, in that reader's colour."""
    mark = stop_marks(canvas.theme)[reader.ending]
    style = Style(fill=tone) if mark.style.fill else Style(tone, size / 4, mark.style.dash)
    canvas.dots(x, y, size, style, mark.shape)


class ReadersPage(PageChart):
    weight = 1.5
    about = (
        "Each reader's first visit to the paragraph, from its start. A mark shows where it ended."
    )

    def __init__(self, readers: Readers, names: Collection[str], time: float = np.inf) -> None:
        self.stimulus = stimulus_of(readers.scanpath)
        self.readers = chosen(readers, names)
        self.time = time
        self.block, self.beside_gap = readers.block, bool(readers.scanpath.goal)
        left, top, right, bottom = self.stimulus.bounds("paragraph", readers.block)
        # The other readers' fixations may lie further out than this screen's own.
        x, y = np.concatenate([np.zeros((2, 0)), *([r.x, r.y] for r in self.readers)], axis=1)
        spare = 1.2 * self.stimulus.unit
        self.bounds = (
            x.min(initial=left + spare) - spare,
            y.min(initial=top + spare) - spare,
            x.max(initial=right - spare) + spare,
            y.max(initial=bottom - spare) + spare,
        )
        self.title = labels.goal(readers.scanpath)
        name = readers.layout.blocks.name[readers.block]
        when = f" · {time / 1000:.1f} s" if time < np.inf else ""
        self.notes = (
            f"Paragraph {name} · {len(self.readers)} of {len(readers.visits)} first visits{when}",
        )

    @property
    def caption(self) -> str:
        return sentences(self.title, *self.notes, self.about)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        """The marks of how visits ended, and the readers' names unless a Gap plot gives them."""
        keys = [
            LegendEntry(r.participant, _style(theme, n, 1.5)) for n, r in enumerate(self.readers)
        ]
        endings = {reader.ending for reader in self.readers}
        marks = stop_marks(replace(theme, reader=theme.muted))
        ends = [LegendEntry(*mark) for name, mark in marks.items() if name in endings]
        return ends if self.beside_gap else keys + ends

    def draw(self, canvas: Canvas) -> None:
        size = self.stimulus.unit * canvas.frame.scale
        thin = float(np.clip(size / 9, 0.35, 1))
        for n, reader in enumerate(self.readers):
            style, end = _style(canvas.theme, n, 1), reader.passed(self.time)
            start = max(0, end - _TRAIL) if self.time < np.inf else 0
            x, y = reader.x[start:end], reader.y[start:end]
            canvas.line(x, y, Style(canvas.theme.pale(style.line or "", 0.4), thin, style.dash))
            canvas.dots(x, y, 0.25 * size, Style(fill=style.line, opacity=0.55))
            if self.time >= reader.times[-1]:
                _draw_end(canvas, reader, x[-1], y[-1], size, style.line or "")
            else:
                now = Style(style.line, 1.8 * thin, fill=style.line, opacity=0.2)
                canvas.dots(x[-1:], y[-1:], size, now)
        canvas.layer(
            "words",
            (self.stimulus, self.block),
            lambda on: page_text.draw(self.stimulus, on, self.block),
        )

    def data(self) -> pd.DataFrame:
        return _table(self.readers, self.time)


class ReadersGap(Chart):
    weight = 1.45
    about = labels.ABOUT_GAP

    def __init__(self, readers: Readers, names: Collection[str], time: float = np.inf) -> None:
        self.readers = chosen(readers, names)
        self.time = time
        self.settings = readers.scanpath.settings
        self.title = "Gap, and where each reader left"
        longest = max([20, *(r.rank[-1] for r in self.readers)])
        self.x = self.ranks = fitted_rank_axis(self.settings, longest)
        self.y = gap_axis(np.nanmax(np.concatenate([[1], *(r.gap for r in self.readers)])) + 0.04)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        keys = [
            LegendEntry(f"{r.participant} {_ENDINGS[r.ending]} {r.rank[-1]}", _style(theme, n, 1.5))
            for n, r in enumerate(self.readers)
        ]
        return [*keys, LegendEntry("Stopping line (Gap₀)", threshold(theme))]

    def draw(self, canvas: Canvas) -> None:
        draw_stopping_line(canvas, self.settings, self.ranks)
        for n, reader in enumerate(self.readers):
            style, end = _style(canvas.theme, n, 1.4), reader.passed(self.time)
            across = self.ranks.position(reader.rank)
            canvas.line(across[:end], reader.gap[:end], style)
            last = across[end - 1], reader.gap[end - 1]
            if self.time >= reader.times[-1]:
                _draw_end(canvas, reader, *last, 0.5 * canvas.theme.size, style.line or "")
            else:
                canvas.dots(*last, 0.3 * canvas.theme.size, Style(fill=style.line))

    def data(self) -> pd.DataFrame:
        return _table(self.readers, self.time)


def _table(readers: list[Reader], time: float) -> pd.DataFrame:
    rows = [
        (r.participant, r.times[n], r.x[n], r.y[n], r.rank[n], r.gap[n])
        for r in readers
        for n in range(r.passed(time))
    ]
    return pd.DataFrame(rows, columns=["participant", "time", "x", "y", "rank", "gap"])


def readers_panel(scene: Scene) -> list[Chart]:
    given = scene.readers, scene.options.readers, scene.clock
    return [ReadersPage(*given), *([ReadersGap(*given)] if scene.moment.scanpath.goal else [])]
