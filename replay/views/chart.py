"""A chart: what it says, its axes and legend, and how it draws its marks.

Charts paint straight onto a QPainter. The window, figures and video so share every line of
drawing code, and figures can be drawn off the window's thread.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, QRectF

from replay.views import fonts
from replay.views.ink import Frame, Ink, Shape, Style, number
from replay.views.theme import Theme

Range = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    whole: bool = False  # ticks at whole numbers only
    names: tuple[str, ...] = ()  # for 0, 1, 2, …

    def ticks(self, shown: Range, room: float) -> list[tuple[float, str]]:
        """About `room` ticks, at round numbers."""
        if self.names:
            return list(enumerate(self.names))
        low, high = sorted(shown)
        rough = (high - low) / max(room, 2)
        power = 10 ** math.floor(math.log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        step = max(step, 1) if self.whole else step
        decimals = max(0, -math.floor(math.log10(step)))
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [(n * step, number(n * step, decimals)) for n in counts]


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    text: str
    style: Style
    mark: Shape | Literal["line", "box", "arc"] = "line"


class Chart:
    title = ""
    notes: tuple[str, ...] = ()
    x: Axis | None = None
    y: Axis | None = None
    weight = 1.0  # its share of a figure's row

    def legend(self, theme: Theme) -> list[Key]:
        return []

    def draw(self, ink: Ink) -> None:
        raise NotImplementedError

    def numbers(self) -> pd.DataFrame:
        """What is plotted."""
        raise NotImplementedError

    def ranges(self, rect: QRectF, theme: Theme) -> tuple[Range, Range]:
        assert self.x and self.y
        return (self.x.low, self.x.high), (self.y.low, self.y.high)

    def height(self, width: float, theme: Theme) -> float:
        """Of the plotting area in a figure."""
        return min(max(width * 0.42, 110), 170) * theme.size / fonts.SMALLEST

    def pick(self, frame: Frame, point: QPointF) -> Any:
        """What a click there chooses, if anything."""
        return None

    def explain(self, frame: Frame, point: QPointF) -> str:
        return ""


def wrap(text: str, width: float, theme: Theme, bold: bool = False) -> list[str]:
    """On the screen a note is cut short instead, so that plots do not jump during a replay."""

    def fits(line: str) -> bool:
        return fonts.width(line, theme.font, theme.size, bold) <= width

    lines, rest = [], text[:600]
    while not fits(rest) and len(rest) > 1:
        end = max(
            1, int(np.searchsorted([not fits(rest[: n + 1] + "…") for n in range(len(rest))], True))
        )
        if theme.live and not bold:
            return [rest[:end].rstrip() + "…"]
        space = rest.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(rest[:end].removesuffix(" ·"))
        rest = rest[end:].lstrip(" ·")
    return [*lines, rest] if text else []


def say(ink: Ink, text: str) -> None:
    """In the middle of a chart that has nothing to show."""
    area = ink.frame.rect
    lines = wrap(text, area.width() - 16, ink.theme, bold=True)
    for row, line in enumerate(lines):
        down = area.center().y() + (row - (len(lines) - 1) / 2) * ink.theme.size * 1.35
        ink.text(area.center().x(), down, line, ink.theme.muted, 0.5)
