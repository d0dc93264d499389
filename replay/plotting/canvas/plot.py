"""A chart made of a list of marks, for pictures that do not move with the replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from replay.arrays import Floats, Ints
from replay.plotting.canvas.canvas import Canvas, Shape, Style
from replay.plotting.canvas.chart import Axis, Chart, ColourBar, LegendEntry, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme, mix

_SHADES = 24


@dataclass(frozen=True, eq=False)
class Series:
    """One set of a plot's marks: a line, dots, a cloud of small dots, or a straight line.

    `tone` names a colour of the theme, or numbers one of its series' colours.
    """

    name: str
    kind: Literal["line", "dots", "cloud", "straight"]
    x: Any  # for a straight line, its slope
    y: Any  # and its intercept
    tone: str | int = "reader"
    dash: tuple[float, ...] = ()
    shape: Shape = "circle"
    x_interval: Any = None  # lows and highs: bars for dots, and a band for a line
    y_interval: Any = None
    ids: Ints | None = None  # what a click on each point gives
    width: float = 1.4
    listed: bool = True

    def style(self, theme: Theme) -> Style:
        tone, series = self.tone, theme.series
        colour = series[tone % len(series)] if isinstance(tone, int) else getattr(theme, tone)
        if self.kind in ("line", "straight"):
            return Style(colour, self.width, self.dash)
        return Style(fill=colour, opacity=0.4 if self.kind == "cloud" else 1)

    def data(self) -> pd.DataFrame:
        x, y = ("slope", "intercept") if self.kind == "straight" else ("x", "y")
        columns = {"series": self.name, x: np.atleast_1d(self.x), y: self.y}
        interval = self.y_interval if self.x_interval is None else self.x_interval
        if interval is not None:
            columns |= {"low": interval[0], "high": interval[1]}
        return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class Grid:
    """Values by rank (from 1) and Gap bin, shaded from 0 to `top`."""

    name: str
    values: Floats
    top: float
    tone: str = "reader"
    depth: float = 1.0  # how dark `top` is
    title: str = ""  # of its colour bar

    def shade(self, theme: Theme, share: float) -> str:
        return mix(theme.paper, getattr(theme, self.tone), share * self.depth)

    def data(self) -> pd.DataFrame:
        rank, place = np.indices(self.values.shape).reshape(2, -1)
        cells = {"x": rank + 1, "y": (place + 0.5) / self.values.shape[1]}
        return pd.DataFrame({"series": self.name, **cells, "value": self.values.ravel()})


class Plot(Chart):
    """A chart that draws its `series` on two axes, over an optional shaded `grid`."""

    def __init__(
        self,
        title: str,
        x: Axis,
        y: Axis,
        series: Sequence[Series] = (),
        grid: Grid | None = None,
        notes: Sequence[str] = (),
        about: str = "",
    ) -> None:
        self.title, self.x, self.y, self.notes = title, x, y, tuple(notes)
        self.series, self.grid, self.about = series, grid, about

    @property
    def caption(self) -> str:
        return sentences(self.title, *self.notes, self.about)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        return [
            LegendEntry(s.name, s.style(theme), s.shape if s.kind in ("dots", "cloud") else "line")
            for s in self.series
            if s.listed
        ]

    def colour_bar(self, theme: Theme) -> ColourBar | None:
        if not (grid := self.grid):
            return None
        shades = tuple(grid.shade(theme, n / _SHADES) for n in range(_SHADES + 1))
        return ColourBar(grid.title, "0", f"{grid.top:,.0f}", shades)

    def draw(self, canvas: Canvas) -> None:
        still = [s for s in self.series if s.kind == "cloud"]
        # Thousands of cells and points are kept as a layer while a line is dragged over them.
        canvas.layer("cloud", (self.grid, *still), lambda on: self._draw(on, still, self.grid))
        self._draw(canvas, [s for s in self.series if s.kind != "cloud"], None)

    def _draw(self, canvas: Canvas, series: list[Series], grid: Grid | None) -> None:
        if grid:
            _draw_grid(canvas, grid)
        for one in series:
            style = one.style(canvas.theme)
            if one.kind == "line":
                _draw_band(canvas, one, Style(fill=style.line, opacity=0.18))
                canvas.line(one.x, one.y, style)
                continue
            if one.x_interval is not None:
                canvas.segments(
                    one.x_interval[0], one.y, one.x_interval[1], one.y, Style(style.fill, 1.2)
                )
            if one.y_interval is not None:
                canvas.segments(
                    one.x, one.y_interval[0], one.x, one.y_interval[1], Style(style.fill, 1.2)
                )
            if one.kind == "straight":
                canvas.straight(one.x, one.y, style)
            else:
                many = one.kind == "cloud" or np.size(one.x) > 25
                canvas.dots(
                    one.x, one.y, canvas.theme.size * (0.14 if many else 0.26), style, one.shape
                )

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        for one in self.series:
            if one.ids is not None and (found := frame.nearest(point, one.x, one.y)) is not None:
                return int(one.ids[found])
        return None

    def explain(self, frame: Frame, point: QPointF) -> str:
        return self.about if self.pick(frame, point) is None else "Click to replay this visit"

    def data(self) -> pd.DataFrame:
        tables = [one.data() for one in self.series] + ([self.grid.data()] if self.grid else [])
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _draw_band(canvas: Canvas, line: Series, style: Style) -> None:
    if line.x_interval is not None:
        # A missing end lies beyond the data, and so beyond the axis.
        low, high = np.nan_to_num(line.x_interval, nan=canvas.frame.x[1])
        canvas.area(np.r_[low, high[::-1]], np.r_[line.y, line.y[::-1]], style)
    if line.y_interval is not None:
        (low, high), x = np.asarray(line.y_interval), np.asarray(line.x)
        canvas.area(np.r_[x, x[::-1]], np.r_[low, high[::-1]], style)


def _draw_grid(canvas: Canvas, grid: Grid) -> None:
    level = np.ceil(np.clip(grid.values / grid.top, 0, 1) * _SHADES - 0.01)
    bins = level.shape[1]
    # Cells of one shade that follow each other along Rank make one box.
    starts = np.diff(level, axis=0, prepend=-1) != 0
    ends = np.diff(level, axis=0, append=-1) != 0
    (place, first), last = np.nonzero(starts.T), np.nonzero(ends.T)[1]
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for shade in np.unique(level[level > 0]).tolist():
        some = level[first, place] == shade
        # Cells overlap a little, or PDF viewers show hairlines between them.
        top = (place[some] + 1.25) / bins
        # The outer cells run to the axes: a Gap over 1 counts in the last bin.
        top[place[some] == bins - 1] = canvas.frame.y[1]
        left = np.where(first[some] == 0, canvas.frame.x[0], first[some] + 0.5)
        right = np.where(last[some] == len(level) - 1, canvas.frame.x[1], last[some] + 1.5)
        style = Style(fill=grid.shade(canvas.theme, shade / _SHADES))
        canvas.boxes(left, place[some] / bins, right, top, style)
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    # The axes, which the cells covered.
    canvas.level(canvas.frame.y[0], Style(canvas.theme.muted, 0.8))
    canvas.upright(canvas.frame.x[0], Style(canvas.theme.muted, 0.8))


def spanning(label: str, *values: Any, zero: bool = False, whole: bool = False) -> Axis:
    """An axis that holds all the values, with a little room."""
    known = np.concatenate([np.ravel(np.asarray(v, float)) for v in values] + [np.zeros(int(zero))])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 1)
    room = 0.06 * (high - low) or 0.5
    return Axis(label, low if zero and low == 0 else low - room, high + room, whole)


def categories(label: str, names: Sequence[str]) -> Axis:
    """An axis with the names at 0, 1, 2 and so on."""
    return Axis(label, -0.6, len(names) - 0.4, names=tuple(names))
