"""How the stops of the reader and of each rule are marked, alike in every chart."""

import math
from functools import lru_cache
from typing import NamedTuple

from replay.analysis.moment import FINISHED, GLANCED
from replay.plotting.canvas.canvas import Canvas, Shape, Style
from replay.plotting.canvas.chart import LegendEntry
from replay.plotting.canvas.theme import Theme
from replay.stopping.decisions import READER_STOP
from replay.stopping.registry import STOPS

_AT_RANK = {FINISHED: "Finished, and left at {}", GLANCED: "Only a glance, of {}"}


class StopMark(NamedTuple):
    label: str
    style: Style
    shape: Shape

    @property
    def tone(self) -> str:
        return self.style.fill or self.style.line or ""

    def draw(self, canvas: Canvas, x: object, y: object, radius: float) -> None:
        """Draws the mark. The reader's are larger, so that several stops at one place all show."""
        larger = {"square": 1.5, "check": 1.4}.get(self.shape, 1)
        canvas.dots(x, y, radius * larger, self.style, self.shape)


@lru_cache(maxsize=8)
def stop_marks(theme: Theme) -> dict[str, StopMark]:
    """The marks for each way in which a reader's visit ends, and then for each rule's stop."""
    marks = {
        READER_STOP: StopMark("Reader stops", Style(theme.reader, 1.4), "square"),
        FINISHED: StopMark("Finished", Style(theme.paper, 0.6, fill=theme.reader), "check"),
        GLANCED: StopMark("Glance", Style(theme.muted, 1, (2, 1.5)), "circle"),
    }
    for name, stop in STOPS.items():
        style = Style(theme.paper, 0.8, fill=getattr(theme, stop.colour))
        marks[name] = StopMark(f"{stop.label} stops", style, stop.shape)
    return marks


def at_rank(name: str, rank: float, theme: Theme) -> LegendEntry:
    """The legend's entry for one of `stop_marks` at a rank, which is NaN if it never stops."""
    label, style, shape = stop_marks(theme)[name]
    if math.isnan(rank):
        return LegendEntry(f"{label.removesuffix(' stops')} reads on", style, shape)
    return LegendEntry(_AT_RANK.get(name, label + " at {}").format(f"{rank:,.0f}"), style, shape)
