"""A chart's heading, axes and legend, laid out for whatever size it is given."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Layers, Style
from replay.plotting.canvas.chart import Axis, Chart, LegendEntry, Range, wrap
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import Theme


class ChartLayout:
    """A chart's parts, measured for a width."""

    def __init__(
        self, chart: Chart, width: float, theme: Theme, letter: str = "", legends: bool = True
    ) -> None:
        self.chart, self.theme, self.letter = chart, theme, letter
        self.pitch = theme.size * 1.35
        self.indent = theme.size * 1.3 if letter else 0
        self.heading = [
            (line, True) for line in wrap(chart.title, width - self.indent, theme, True)
        ]
        self.heading += [
            (line, False) for note in chart.notes for line in wrap(note, width - self.indent, theme)
        ]
        self.keys = _flow(chart.legend(theme) if legends else [], width, theme)
        self.above = max(len(self.heading), bool(letter)) * self.pitch + theme.size * 0.7
        self.axis_room = theme.size * (3 if chart.x and chart.x.label else 1.7) if chart.x else 0
        self.below = (
            self.axis_room + (self.keys[-1][1] + 1.3) * self.pitch if self.keys else self.axis_room
        )
        self.left = self.right = 0.0
        if chart.y:
            labels = chart.y.ticks((chart.y.low, chart.y.high), 8)
            widest = max(
                fonts.width(text, theme.font, theme.size) for _, text in [*labels, (0, "0.0")]
            )
            self.left = widest + theme.size * (2.1 if chart.y.label else 0.7)
            self.right = theme.size * 0.9

    def frame(self, rect: QRectF, zoom: tuple[Range, Range] | None = None) -> Frame:
        area = rect.adjusted(self.left, self.above, -self.right, -self.below)
        area.setSize(area.size().expandedTo(QRectF(0, 0, 20, 20).size()))
        return Frame(area, *(zoom or self.chart.ranges(area, self.theme)))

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
        if self.chart.x and self.chart.y:
            self._axes(canvas, frame, rect, self.chart.x, self.chart.y)
        painter.save()
        spill = 5 if self.chart.x else 0  # so that a dot on an axis is whole
        painter.setClipRect(frame.rect.adjusted(-spill, -spill, spill, spill))
        self.chart.draw(Canvas(painter, frame, theme, layers))
        painter.restore()
        for across, row, key in self.keys:
            down = frame.rect.bottom() + self.axis_room + (row + 0.8) * self.pitch
            _key(canvas, rect.left() + across, down, key)

    def _axes(self, canvas: Canvas, frame: Frame, rect: QRectF, x: Axis, y: Axis) -> None:
        theme, area, size = self.theme, frame.rect, self.theme.size
        rule = Style(theme.muted, 0.8)
        for value, text in y.ticks(frame.y, area.height() / (2.3 * size)):
            down = frame.map(0, value)[1]
            canvas.segments(area.left(), down, area.right(), down, Style(theme.grid, 0.8))
            canvas.text(area.left() - 0.5 * size, down, text, theme.muted, 1)
        ticks = x.ticks(frame.x, area.width() / (3.6 * size))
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
        canvas.text(area.center().x(), area.bottom() + 2.3 * size, x.label, theme.ink, 0.5)
        canvas.painter.save()
        canvas.painter.translate(rect.left() + 0.55 * size, area.center().y())
        canvas.painter.rotate(-90)
        canvas.text(0, 0, y.label, theme.ink, 0.5)
        canvas.painter.restore()


def _flow(
    keys: list[LegendEntry], width: float, theme: Theme
) -> list[tuple[float, int, LegendEntry]]:
    placed, across, row = [], 0.0, 0
    for key in keys:
        text = wrap(key.text, width - 1.8 * theme.size, theme.on_screen(theme.size))[0]
        wide = 1.8 * theme.size + fonts.width(text, theme.font, theme.size)
        if across and across + wide > width:
            across, row = 0, row + 1
        placed.append((across, row, LegendEntry(text, key.style, key.mark)))
        across += wide + theme.size
    return placed


def _key(canvas: Canvas, x: float, y: float, key: LegendEntry) -> None:
    size = canvas.theme.size
    if key.mark == "line":
        canvas.segments(x, y, x + 1.4 * size, y, key.style)
    elif key.mark == "arc":
        canvas.arcs(x, y - 0.2 * size, x + 1.4 * size, y - 0.2 * size, 0.45 * size, key.style)
    elif key.mark == "box":
        canvas.boxes(x + 0.5, y - 0.4 * size, x + 1.4 * size, y + 0.4 * size, key.style)
    else:
        canvas.dots(x + 0.8 * size, y, 0.33 * size, key.style, key.mark)
    canvas.text(x + 1.8 * size, y, key.text, canvas.theme.muted)
