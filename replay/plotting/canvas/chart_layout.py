"""A chart's heading, axes and legend, laid out for whatever size it is given."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import SPILL, Canvas, Layers, Style
from replay.plotting.canvas.chart import Axis, Chart, ColourBar, LegendEntry, wrap
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import Theme

# In sizes of the type.
_BAR_LENGTH = 7
_LONGEST_UPRIGHT = 13  # a label beside the lowest plot, beyond which it takes another line
_LABEL_PITCH = 1.15
_LOW_PANE = 19


class ChartLayout:
    """A chart's parts, measured for a width."""

    def __init__(
        self,
        chart: Chart,
        width: float,
        theme: Theme,
        letter: str = "",
        legends: bool = True,
        in_row: bool = False,
    ) -> None:
        """Measures a chart for `width` pixels. `in_row` is for a figure's chart, whose axes must
        stay level with its neighbours'."""
        self.chart, self.theme, self.letter = chart, theme, letter
        self.pitch = theme.size * 1.35
        self.indent = theme.size * 1.3 if letter else 0
        self.heading = [
            (line, True) for line in wrap(chart.title, width - self.indent, theme, True)
        ]
        self.heading += [
            (line, False) for note in chart.notes for line in wrap(note, width - self.indent, theme)
        ]
        self.keys = _flow(_keys(chart, theme) if legends else (), width, theme)
        self.above = max(len(self.heading), bool(letter)) * self.pitch + theme.size * 0.7
        size = theme.size
        self.x_label, self.y_label, widest = _labels(chart.x, chart.y, width, theme)
        self.axis_room = size * (1.8 + _LABEL_PITCH * len(self.x_label)) if chart.x else 0
        self.below = (
            self.axis_room + (self.keys[-1][1] + 1.3) * self.pitch if self.keys else self.axis_room
        )
        self.may_tuck = False
        if not in_row and len(self.x_label) == 1 and self.keys:
            across, _, key = self.keys[-1]
            end = across + _pieces(key, width, theme)[-1][1]
            self.may_tuck = end + 2 * size + fonts.width(self.x_label[0], theme.font, size) < width
        self.left = self.right = 0.0
        if chart.y:
            self.left = widest + size * (1 + _LABEL_PITCH * len(self.y_label))
            self.right = theme.size * 0.9

    def _tucked(self, rect: QRectF) -> float:
        """The pixels of height that a low pane saves by moving the x label to the end of the
        legend's last row, or 0 if the label stays."""
        size = self.theme.size
        return _LABEL_PITCH * size if self.may_tuck and rect.height() < _LOW_PANE * size else 0

    def frame(self, rect: QRectF) -> Frame:
        area = rect.adjusted(self.left, self.above, -self.right, self._tucked(rect) - self.below)
        area.setSize(area.size().expandedTo(QRectF(0, 0, 20, 20).size()))
        return Frame(area, *self.chart.ranges(area, self.theme))

    def paint(
        self, painter: QPainter, rect: QRectF, frame: Frame, layers: Layers | None = None
    ) -> None:
        theme, canvas = self.theme, Canvas(painter, PIXELS, self.theme)
        if self.letter:
            canvas.text(rect.left(), rect.top() + self.pitch / 2, self.letter, theme.ink, bold=True)
        for row, (line, bold) in enumerate(self.heading):
            down = rect.top() + (row + 0.5) * self.pitch
            canvas.text(
                rect.left() + self.indent, down, line, theme.ink if bold else theme.muted, 0, bold
            )
        whole = Frame(rect, (0, 1), (0, 1))
        ranges = (frame.x, frame.y) if self.chart.x else None
        key = self.chart.x, self.chart.y, ranges, tuple(self.keys), frame.rect.getRect()
        Canvas(painter, whole, theme, layers).layer(
            "axes and legend", key, lambda on: self._axes_and_legend(on.in_pixels(), frame, rect)
        )
        painter.save()
        spill = SPILL if self.chart.x else 0
        painter.setClipRect(frame.rect.adjusted(-spill, -spill, spill, spill))
        self.chart.draw(Canvas(painter, frame, theme, layers))
        painter.restore()

    def _axes_and_legend(self, canvas: Canvas, frame: Frame, rect: QRectF) -> None:
        if self.chart.x and self.chart.y:
            self.draw_axes(canvas, frame, rect, self.chart.x, self.chart.y)
        for across, row, key in self.keys:
            down = self._key_level(frame, rect, row)
            if isinstance(key, ColourBar):
                _bar(canvas, rect.left() + across, down, key)
            else:
                draw_key(canvas, rect.left() + across, down, key)

    def _key_level(self, frame: Frame, rect: QRectF, row: int) -> float:
        return frame.rect.bottom() + self.axis_room - self._tucked(rect) + (row + 0.8) * self.pitch

    def draw_axes(self, canvas: Canvas, frame: Frame, rect: QRectF, x: Axis, y: Axis) -> None:
        theme, area, size = self.theme, frame.rect, self.theme.size
        rule = Style(theme.muted, 0.8)
        for value, text in y.ticks(frame.y, area.height() / (2.3 * size)):
            down = frame.map(0, value)[1]
            canvas.segments(area.left(), down, area.right(), down, Style(theme.grid, 0.8))
            canvas.text(area.left() - 0.5 * size, down, text, theme.muted, 1)
        ticks = x.ticks(frame.x, area.width() / (3.6 * size + canvas.width(x.unit)))
        ticks = [(value, f"{text} {x.unit}".strip()) for value, text in ticks]
        places = frame.pixels([value for value, _ in ticks], 0)[0]
        canvas.segments(places, area.bottom(), places, area.bottom() + 3, rule)
        for across, (_, text) in zip(places.tolist(), ticks, strict=True):
            centre = min(across, rect.right() - canvas.width(text) / 2)
            canvas.text(centre, area.bottom() + size, text, theme.muted, 0.5)
        canvas.line(
            [area.left(), area.left(), area.right()],
            [area.top(), area.bottom(), area.bottom()],
            rule,
        )
        if x.compressed and frame.x[0] < x.compressed[0] < frame.x[1]:
            bend, tall = (
                frame.map(x.compressed[0], 0)[0] + np.array([0.25, 0.55]) * size,
                0.3 * size,
            )
            canvas.segments(
                bend - 1.5, area.bottom() + tall, bend + 1.5, area.bottom() - tall, rule
            )
        self._x_label(canvas, frame, rect)
        self._y_label(canvas, area, rect, y)

    def _x_label(self, canvas: Canvas, frame: Frame, rect: QRectF) -> None:
        area, theme = frame.rect, self.theme
        for row, line in enumerate(self.x_label):
            half = canvas.width(line) / 2
            across = min(area.center().x(), rect.right() - half)
            down = area.bottom() + (2.3 + row * _LABEL_PITCH) * theme.size
            if self._tucked(rect):
                across, down = rect.right() - half, self._key_level(frame, rect, self.keys[-1][1])
            canvas.text(across, down, line, theme.ink, 0.5)

    def _y_label(self, canvas: Canvas, area: QRectF, rect: QRectF, y: Axis) -> None:
        """Draws the y label. If it is longer than its axis, it hangs down clear of the heading."""
        theme, size, lines = self.theme, self.theme.size, self.y_label
        room = area.height() + size / 2 + self.axis_room - self._tucked(rect)
        if max(map(canvas.width, lines), default=0) > room:
            cut = theme.on_screen(size)
            lines = [wrap(line, room, cut)[0] for line in ([y.short] if y.short else lines)]
        half = max(map(canvas.width, lines), default=0) / 2
        canvas.painter.save()
        canvas.painter.translate(rect.left(), max(area.center().y(), area.top() + half - size / 2))
        canvas.painter.rotate(-90)
        for row, line in enumerate(lines):
            canvas.text(0, (0.55 + row * _LABEL_PITCH) * size, line, theme.ink, 0.5)
        canvas.painter.restore()


def _keys(chart: Chart, theme: Theme) -> tuple[LegendEntry | ColourBar, ...]:
    """A chart's legend entries and colour bar, in the author's wording. An entry whose words the
    author has removed is left out."""
    keys: list[LegendEntry | ColourBar] = [
        LegendEntry(text, key.style, key.mark)
        for key in chart.legend(theme)
        if (text := chart.worded(key.text))
    ]
    if bar := chart.colour_bar(theme):
        keys.append(replace(bar, title=chart.worded(bar.title)))
    return tuple(keys)


@lru_cache(maxsize=32)
def _labels(
    x: Axis | None, y: Axis | None, width: float, theme: Theme
) -> tuple[list[str], list[str], float]:
    """The lines of each axis's name, which is never cut short, and the widest tick of y."""
    whole, size = replace(theme, live=False), theme.size
    ticks = [text for _, text in y.ticks((y.low, y.high), 8)] if y else []
    least = "0.00" if theme.live else "0.0"  # zooming in adds a digit
    return (
        wrap(x.label, width - size, whole) if x else [],
        wrap(y.label, _LONGEST_UPRIGHT * size, whole) if y else [],
        max(fonts.width(text, theme.font, size) for text in [*ticks, least]),
    )


@lru_cache(maxsize=32)  # a replay lays out the same legends in every frame
def _flow(
    keys: tuple[LegendEntry | ColourBar, ...], width: float, theme: Theme
) -> list[tuple[float, int, LegendEntry | ColourBar]]:
    """Flows a legend's keys into rows. Each gives its pixels from the left, its row and itself."""
    placed: list[tuple[float, int, LegendEntry | ColourBar]] = []
    across, row, size = 0.0, 0, theme.size
    for key in keys:
        for n, (piece, wide) in enumerate(_pieces(key, width, theme)):
            if n or (across and across + wide > width):
                across, row = 0, row + 1
            placed.append((across, row, piece))
            across += wide + size
    return placed


def _pieces(
    key: LegendEntry | ColourBar, width: float, theme: Theme
) -> list[tuple[LegendEntry | ColourBar, float]]:
    """Splits a legend's key into pieces that each fit a row, with their widths in pixels."""

    def measured(text: str) -> float:
        return fonts.width(text, theme.font, theme.size)

    if isinstance(key, LegendEntry):
        lines = wrap(key.text, width - 1.8 * theme.size, theme)
        return [
            (LegendEntry(line, Style() if n else key.style, key.mark), 1.8 * theme.size + wide)
            for n, (line, wide) in enumerate(zip(lines, map(measured, lines), strict=True))
        ]
    scale = measured(key.low + key.high) + (_BAR_LENGTH + 1.6) * theme.size
    if measured(key.title) + scale <= width:
        return [(key, measured(key.title) + scale)]
    titles = [
        (ColourBar(line, "", "", ()), measured(line)) for line in wrap(key.title, width, theme)
    ]
    return [*titles, (replace(key, title=""), scale)]


def _bar(canvas: Canvas, x: float, y: float, bar: ColourBar) -> None:
    theme, size = canvas.theme, canvas.theme.size
    if bar.title:
        canvas.text(x, y, bar.title, theme.ink)
        x += canvas.width(bar.title) + 0.8 * size
    if not bar.colours:
        return
    canvas.text(x, y, bar.low, theme.muted)
    left = x + canvas.width(bar.low) + 0.4 * size
    right, top, bottom = left + _BAR_LENGTH * size, y - 0.4 * size, y + 0.4 * size
    # Each step runs to the end, under the next, so that no seam shows between them.
    starts = np.linspace(left, right, len(bar.colours), endpoint=False).tolist()
    for start, tone in zip(starts, bar.colours, strict=True):
        canvas.boxes(start, top, right, bottom, Style(fill=tone))
    canvas.boxes(left, top, right, bottom, Style(theme.faint, 0.6))
    canvas.text(right + 0.4 * size, y, bar.high, theme.muted)


def draw_key(canvas: Canvas, x: float, y: float, key: LegendEntry) -> None:
    """Draws a legend's entry, with its left end at `x` and its middle at `y`, in pixels."""
    size = canvas.theme.size
    if key.mark == "heading":  # of the entries that follow
        canvas.text(x + 1.8 * size, y, key.text, canvas.theme.ink)
        return
    if key.mark == "line":
        canvas.segments(x, y, x + 1.4 * size, y, key.style)
    elif key.mark == "arc":
        canvas.arcs(x, y - 0.2 * size, x + 1.4 * size, y - 0.2 * size, 0.45 * size, key.style)
    elif key.mark == "box":
        canvas.boxes(x + 0.5, y - 0.4 * size, x + 1.4 * size, y + 0.4 * size, key.style)
    elif key.mark == "tick":
        canvas.segments(x + 0.8 * size, y - 0.4 * size, x + 0.8 * size, y + 0.4 * size, key.style)
    elif key.mark == "point":
        canvas.dots(x + 0.8 * size, y, 0.12 * size, key.style)
    else:
        canvas.dots(x + 0.8 * size, y, 0.33 * size, key.style, key.mark)
    canvas.text(x + 1.8 * size, y, key.text, canvas.theme.muted)
