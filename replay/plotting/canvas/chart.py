"""A chart: what it says, its axes and legend, and how it draws its marks.

Charts paint straight onto a QPainter. The window, figures and video so share every line of
drawing code, and figures can be drawn off the window's thread.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import MappingProxyType
from typing import Any, Literal

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, QRectF

from replay.phrases import number
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Shape, Style
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme

Range = tuple[float, float]
_LONGEST_IN_FULL = 100_000  # steps from which ticks would run into each other


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    whole: bool = False  # ticks at whole numbers only
    names: tuple[str, ...] = ()  # for 0, 1, 2, …
    log: bool = False  # positions are natural logs, and ticks are labelled with the ratios
    ticked: Range | None = None  # the part that has ticks, where the rest holds other things
    short: str = ""  # in place of a label that is longer than the axis
    unit: str = ""  # after each tick, where there is no label
    # A value, and the factor by which the axis is compressed past it. `low`, `high` and what is
    # drawn are then in `position`s.
    compressed: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not 1e-12 < self.high - self.low < math.inf:  # nothing to span, as with flat data
            low = self.low if math.isfinite(self.low) else 0.0
            object.__setattr__(self, "low", low)
            object.__setattr__(self, "high", low + max(1, abs(low)))

    def position(self, values: Any) -> Any:
        """The positions of values along the axis: the values themselves, unless it is
        compressed."""
        if not self.compressed:
            return values
        bend, factor = self.compressed
        return np.minimum(values, bend) + np.maximum(np.subtract(values, bend), 0) / factor

    def ticks(self, shown: Range, room: float) -> list[tuple[float, str]]:
        """About `room` ticks at round numbers in the `shown` range, each a position and a label."""
        if self.names:
            return list(enumerate(self.names))
        low, high = sorted(shown)
        if self.compressed:
            return self._compressed_ticks(low, high, room, *self.compressed)
        if self.ticked:
            first, last = self.ticked
            ticks = replace(self, ticked=None).ticks(shown, room)
            opening = [(first, f"{first:g}")] if low <= first <= min(last, high) else []
            clear = first + 0.5 * (high - low) / max(room, 2)
            return opening + [tick for tick in ticks if clear < tick[0] <= last]
        if self.log:
            return _ratio_ticks(low, high, room)
        rough = (high - low) / max(room, 2)
        power = 10 ** math.floor(math.log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        step = max(step, 1) if self.whole else step
        decimals = max(0, -math.floor(math.log10(step)))
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if step >= _LONGEST_IN_FULL:
            return [
                (n * step, f"{n * step:.3g}".replace("e+0", "e").replace("e+", "e")) for n in counts
            ]
        return [(n * step, number(n * step, decimals)) for n in counts]

    def _compressed_ticks(
        self, low: float, high: float, room: float, bend: float, factor: float
    ) -> list[tuple[float, str]]:
        plain, apart = replace(self, compressed=None), (high - low) / max(room, 2)
        ticks = []
        if low < (end := min(bend, high)):
            ticks += plain.ticks((low, end), (end - low) / apart)
        if (start := max(bend, low)) < high:
            values = bend + (start - bend) * factor, bend + (high - bend) * factor
            later = [(self.position(v), t) for v, t in plain.ticks(values, (high - start) / apart)]
            ticks += [tick for tick in later if tick[0] > bend + 0.6 * apart]
        return ticks


def _ratio_ticks(low: float, high: float, room: float) -> list[tuple[float, str]]:
    """The ticks of a log axis: round ratios, chosen outwards from 1 and far enough apart."""
    candidates = [
        1.01,
        1.02,
        1.05,
        1.1,
        1.2,
        1.5,
        *(n * 10.0**k for k in range(12) for n in (2, 5, 10)),
    ]
    ticks = [(0.0, "1")]
    for side in (1, -1):
        last = 0.0
        for ratio in candidates:
            rounded = ratio if side > 0 else float(f"{1 / ratio:.{2 if ratio < 1.15 else 1}g}")
            if abs(math.log(rounded) - last) >= (high - low) / max(room, 2):
                last = math.log(rounded)
                ticks.append((last, f"{rounded:g}"))
    return [tick for tick in ticks if low <= tick[0] <= high]


@dataclass(frozen=True)
class LegendEntry:
    """An entry of the legend."""

    text: str
    style: Style
    mark: Shape | Literal["line", "box", "arc", "point", "tick", "heading"] = "line"


@dataclass(frozen=True)
class ColourBar:
    """The key to a scale of colours: what it measures, and the values at its two ends."""

    title: str
    low: str
    high: str
    colours: tuple[str, ...]


class Chart:
    """What every chart has: a heading, optional axes, a legend, its marks and their numbers."""

    title = ""
    notes: tuple[str, ...] = ()
    x: Axis | None = None
    y: Axis | None = None
    weight = 1.0  # its share of a figure's row
    slim = False  # two of its kind fit side by side in one column
    wide = False  # it has a row to itself
    about = ""  # how to read it, for someone who has not read the papers
    inscriptions: tuple[str, ...] = ()  # the words that it writes among its marks
    rewording: Mapping[str, str] = MappingProxyType({})  # an author's words for ours

    def worded(self, text: str) -> str:
        return self.rewording.get(text, text)

    @property
    def caption(self) -> str:
        """This chart's part of a figure's draft caption."""
        return sentences(self.title, *self.notes)

    def colour_bar(self, theme: Theme) -> ColourBar | None:
        return None

    def legend(self, theme: Theme) -> list[LegendEntry]:
        return []

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def data(self) -> pd.DataFrame:
        """The plotted numbers, as the table that is saved beside a figure."""
        raise NotImplementedError

    def ranges(self, rect: QRectF, theme: Theme) -> tuple[Range, Range]:
        """The x and y ranges to show in a plotting area of this size."""
        assert self.x and self.y
        return (self.x.low, self.x.high), (self.y.low, self.y.high)

    def height(self, width: float, theme: Theme) -> float:
        """The height of the plotting area, in pixels, when a figure gives the chart this width."""
        return min(max(width * 0.42, 110), 170) * theme.size / fonts.SMALLEST

    def pick(self, frame: Frame, point: QPointF) -> Any:
        """What a click at a point chooses, such as a fixation or a visit, or None."""
        return None

    def explain(self, frame: Frame, point: QPointF) -> str:
        """The tooltip for a point inside the plotting area, or ""."""
        return ""

    def tooltip(self, frame: Frame, point: QPointF) -> str:
        """The tooltip at a point: what the mark there is or, over the heading, axes and legend, how
        to read the chart."""
        return self.explain(frame, point) if frame.rect.contains(point) else self.about


def sentences(*parts: str) -> str:
    """Joins headings and notes into running text, each as a sentence."""
    said = [part.replace(" · ", ", ") for part in parts if part]
    return " ".join(part if part.endswith((".", "?", "?”")) else f"{part}." for part in said)


def wrap(text: str, width: float, theme: Theme, bold: bool = False) -> list[str]:
    """Breaks text into lines of at most `width` pixels. On the screen, text that is not bold is cut
    short to one line instead, so that plots do not jump during a replay."""

    def fits(line: str) -> bool:
        return fonts.width(line, theme.font, theme.size, bold) <= width

    def overflows(line: str, last: int) -> bool:
        return not fits(line[: last + 1] + "…")

    lines, rest = [], text[:600]
    while not fits(rest) and len(rest) > 1:
        end = max(1, bisect_left(range(len(rest)), True, key=partial(overflows, rest)))
        if theme.live and not bold:
            return [rest[:end].rstrip() + "…"]
        # Between two items of a list, rather than between a name and its value.
        space = max(rest.rfind(" · ", end * 2 // 3, end + 3), 0) or rest.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(rest[:end].removesuffix(" ·"))
        rest = rest[end:].lstrip(" ·")
    return [*lines, rest] if text else []


def say(canvas: Canvas, text: str) -> None:
    """Writes a message in the middle of a chart that has nothing to show."""
    area = canvas.frame.rect
    lines = wrap(text, area.width() - 16, canvas.theme, bold=True)
    for row, line in enumerate(lines):
        down = area.center().y() + (row - (len(lines) - 1) / 2) * canvas.theme.size * 1.35
        canvas.text(area.center().x(), down, line, canvas.theme.muted, 0.5)


class Notice(Chart):
    """A message that stands in for a chart which cannot be drawn, and says why."""

    def __init__(self, text: str) -> None:
        self.text = text

    def ranges(self, rect: QRectF, theme: Theme) -> tuple[Range, Range]:
        return (0, 1), (0, 1)

    @property
    def caption(self) -> str:
        return self.text

    def height(self, width: float, theme: Theme) -> float:
        return 4 * theme.size

    def draw(self, canvas: Canvas) -> None:
        say(canvas, self.text)

    def data(self) -> pd.DataFrame:
        return pd.DataFrame()
