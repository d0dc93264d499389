"""A chart's three parts in a web page. The heading and the legend are HTML, so that they wrap on
a phone, and the picture between them is SVG."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from html import escape

import numpy as np
from PySide6.QtCore import QRectF

from replay.plotting.canvas.canvas import Canvas
from replay.plotting.canvas.chart import Axis, Chart, ColourBar, LegendEntry
from replay.plotting.canvas.chart_layout import ChartLayout, draw_key
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import LIGHT
from replay.plotting.charts.page import Page
from replay.plotting.web.svg_marks import (
    KeptLayers,
    Mark,
    PictureStore,
    SvgCanvas,
    SvgPainter,
    joined,
)

THEME = LIGHT.on_screen()
# Pixels, before the browser scales them. A plot, or two slim ones, are still legible on a phone.
_PLOT_WIDTH, _PLOT_HEIGHT = 500, 175
_CHARACTER = 8  # wide, in the page's words


def size_of(chart: Chart) -> tuple[float, float]:
    """The width and height of a chart's picture, in pixels before the browser scales it."""
    if not isinstance(chart, Page):
        return _PLOT_WIDTH / (2 if chart.slim else 1), _PLOT_HEIGHT
    text = chart.stimulus
    scale = _CHARACTER / float(np.median(text.character) if len(text.character) else text.unit)
    left, top, right, bottom = chart.extent(scale, THEME)
    return (right - left) * scale, (bottom - top) * scale


def heading(chart: Chart) -> list[Mark]:
    notes = " · ".join(filter(None, chart.notes))
    return [(f"<h2>{escape(chart.title)}</h2>",), (f"<p>{escape(notes)}</p>",)]


def frame_of(chart: Chart, size: tuple[float, float]) -> Frame:
    """The plotting area of a chart whose picture has this width and height in pixels."""
    if chart.x and chart.y:
        return _axes(chart.x, chart.y, size)[0]
    area = QRectF(0, 0, *size)
    return Frame(area, *chart.ranges(area, THEME))


def picture(
    chart: Chart, size: tuple[float, float], kept: KeptLayers, picture_id: PictureStore
) -> list[Mark]:
    """A chart's axes and marks as SVG, from back to front. `kept` holds its unchanged layers from
    one fixation to the next."""
    painter = SvgPainter(picture_id)
    if chart.x and chart.y:
        painter.place(_axes(chart.x, chart.y, size)[1])
    chart.draw(SvgCanvas(painter, frame_of(chart, size), THEME, kept))
    return painter.marks


def drawn(draw: Callable[[Canvas], None]) -> str:
    """Calls `draw` on a canvas whose units are pixels, and returns its marks as SVG."""
    draw(SvgCanvas(painter := SvgPainter(), PIXELS, THEME))
    return joined(painter.marks)


def legend(chart: Chart) -> list[Mark]:
    bar = chart.colour_bar(THEME)
    return [*map(_key, chart.legend(THEME)), *([_bar(bar)] if bar else [])]


@lru_cache(maxsize=256)
def _axes(x: Axis, y: Axis, size: tuple[float, float]) -> tuple[Frame, Mark]:
    """The plotting area that two axes leave in a picture of this size, and the axes as SVG."""
    bare, rect = Chart(), QRectF(0, 0, *size)
    bare.x, bare.y = x, y
    layout = ChartLayout(bare, rect.width(), THEME)
    frame = layout.frame(rect)
    return frame, (f"<g>{drawn(lambda canvas: layout.draw_axes(canvas, frame, rect, x, y))}</g>",)


@lru_cache(maxsize=256)
def _key(key: LegendEntry) -> Mark:
    size = THEME.size
    sample = drawn(lambda canvas: draw_key(canvas, 0, size / 2, replace(key, text="")))
    return (f'<li><svg viewBox="0 0 {1.5 * size:g} {size}">{sample}</svg>{escape(key.text)}</li>',)


@lru_cache(maxsize=16)
def _bar(bar: ColourBar) -> Mark:
    scale = f'<i style="background:linear-gradient(90deg,{",".join(bar.colours)})"></i>'
    return (f"<li>{escape(bar.title)} {escape(bar.low)}{scale}{escape(bar.high)}</li>",)
