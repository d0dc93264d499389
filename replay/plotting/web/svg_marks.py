"""A canvas whose marks become pieces of SVG, so that a web page needs no charts of its own."""

from collections.abc import Callable, Hashable, Sequence
from html import escape
from typing import cast

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPainterPath, QPen, QPolygonF

from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme

# Pieces of text that make one element when joined. A piece that recurs is stored only once.
Mark = tuple[str, ...]
KeptLayers = dict[Hashable, Mark]
# Gives the id under which the web page holds a picture.
PictureStore = Callable[[QImage], str]


class SvgPainter:
    """Stands in for the QPainter of a `Canvas`, with the methods that the charts call.

    Qt's own SVG generator writes whole documents, which are several times larger.
    """

    def __init__(self, picture_id: PictureStore | None = None) -> None:
        self.picture_id = picture_id
        self._marks: list[Mark] = []
        self._run: list[str] = []  # elements in one style, which make one mark
        self._stroke = self._fill = self._ink = ""
        self._font = fonts.SANS, fonts.SMALLEST, False
        self._opening = self._closing = ""  # the tags of the clipping and the transforms
        self._saved: list[tuple[str, str]] = []

    @property
    def as_qt(self) -> QPainter:
        return cast(QPainter, self)

    def marks(self) -> list[Mark]:
        """All that was painted, from back to front."""
        self._end_run()
        return self._marks

    def place(self, mark: Mark) -> None:
        """Adds a finished mark, under the present clipping and transforms."""
        self._end_run()
        self._marks.append((self._opening, *mark, self._closing) if self._opening else mark)

    def _end_run(self) -> None:
        if run := "".join(self._run):
            self._run = []
            self.place((f"<g{self._stroke}{self._fill}>{run}</g>",))

    def _within(self, opening: str, closing: str) -> None:
        self._end_run()
        self._opening, self._closing = self._opening + opening, closing + self._closing

    def save(self) -> None:
        self._saved.append((self._opening, self._closing))

    def restore(self) -> None:
        self._end_run()
        self._opening, self._closing = self._saved.pop()

    def translate(self, x: float, y: float) -> None:
        self._within(f'<g transform="translate({x:.1f} {y:.1f})">', "</g>")

    def rotate(self, degrees: float) -> None:
        self._within(f'<g transform="rotate({degrees:g})">', "</g>")

    def scale(self, x: float, y: float) -> None:
        self._within(f'<g transform="scale({x:.6g} {y:.6g})">', "</g>")

    def setClipRect(self, rect: QRectF, operation: object = None) -> None:
        box = " ".join(f"{value:.1f}" for value in _box(rect))
        self._within(f'<svg {box_attributes(*_box(rect))} viewBox="{box}">', "</svg>")

    def setPen(self, pen: QPen | QColor) -> None:
        """A colour alone is that of text."""
        if isinstance(pen, QColor):
            self._ink = pen.name()
            return
        self._end_run()
        self._stroke = ""
        if pen.style() != Qt.PenStyle.NoPen:
            width = pen.widthF()
            dashes = " ".join(f"{length * width:.3g}" for length in pen.dashPattern())
            self._stroke = f' stroke="{pen.color().name()}" stroke-width="{width:.3g}"'
            self._stroke += dashes and f' stroke-dasharray="{dashes}"'

    def setBrush(self, brush: QBrush) -> None:
        self._end_run()
        self._fill = ' fill="none"'
        if brush.style() != Qt.BrushStyle.NoBrush:
            colour = brush.color()
            self._fill = f' fill="{colour.name()}"'
            self._fill += f' fill-opacity="{colour.alphaF():.2g}"' if colour.alpha() < 255 else ""

    def setFont(self, font: QFont) -> None:
        self._font = font.family(), font.pixelSize(), font.bold()

    def drawLines(self, lines: Sequence[QLineF]) -> None:
        steps = "".join(f"M{a.x1():.1f} {a.y1():.1f} {a.x2():.1f} {a.y2():.1f}" for a in lines)
        self._run.append(f'<path d="{steps}"/>')

    def drawPath(self, path: QPainterPath) -> None:
        elements = map(path.elementAt, range(path.elementCount()))
        # After a curve's first point come its two others, which need no letter.
        steps = "".join(f"{'MLC '[one.type.value]}{one.x:.1f} {one.y:.1f}" for one in elements)  # type: ignore[attr-defined]
        self._run.append(f'<path d="{steps}"/>')

    def drawPolyline(self, points: QPolygonF) -> None:
        self._run.append(f'<path fill="none" d="{_through(points)}"/>')

    def drawPolygon(self, points: QPolygonF) -> None:
        self._run.append(f'<path d="{_through(points)}z"/>')

    def drawRects(self, rects: Sequence[QRectF]) -> None:
        self._run += [f"<rect {box_attributes(*_box(rect))}/>" for rect in rects]

    def drawEllipse(self, rect: QRectF) -> None:
        """The charts' ellipses are all circles."""
        left, top, wide, _ = _box(rect)
        r = wide / 2
        self._run.append(f'<circle cx="{left + r:.1f}" cy="{top + r:.1f}" r="{r:.1f}"/>')

    def drawText(self, *place_and_text: QPointF | float | str) -> None:
        """At a point, or at x and y: the left end of the baseline."""
        *place, text = place_and_text
        x, y = (place[0].x(), place[0].y()) if isinstance(place[0], QPointF) else place
        family, size, bold = self._font
        # With its length given, text takes the same room in a browser that lacks the font.
        length = fonts.width(str(text), family, size, bold)
        style = f'textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs" font-size="{size}"'
        style += ' font-weight="bold"' * bold + ' class="mono"' * (family == fonts.MONO)
        style += f' fill="{self._ink}"'
        self.place((f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(str(text))}</text>',))

    def drawImage(self, rect: QRectF, picture: QImage) -> None:
        assert self.picture_id
        zoom = rect.width() / picture.width()
        placed = f"translate({rect.left():.1f} {rect.top():.1f}) scale({zoom:.6g})"
        self.place((f'<use href="#{self.picture_id(picture)}" transform="{placed}"/>',))


class SvgCanvas(Canvas):
    """Keeps each layer as SVG, where the window keeps it as pixels. A fixation so costs no more
    on a long screen than on a short one."""

    def __init__(self, svg: SvgPainter, frame: Frame, theme: Theme, kept: KeptLayers) -> None:
        super().__init__(svg.as_qt, frame, theme, layers={})
        self.svg, self.kept = svg, kept

    def layer(self, name: str, key: Hashable, draw: Callable[[Canvas], None]) -> None:
        key = name, key, self.frame.x, self.frame.y, _box(self.frame.rect)
        if key not in self.kept:
            alone = SvgPainter(self.svg.picture_id)
            draw(Canvas(alone.as_qt, self.frame, self.theme))
            self.kept[key] = (f"<g>{joined(alone.marks())}</g>",)
        self.svg.place(self.kept[key])


def joined(marks: Sequence[Mark]) -> str:
    return "".join(map("".join, marks))


def box_attributes(left: float, top: float, wide: float, high: float) -> str:
    return f'x="{left:.1f}" y="{top:.1f}" width="{wide:.1f}" height="{high:.1f}"'


def _box(rect: QRectF) -> tuple[float, float, float, float]:
    return cast(tuple[float, float, float, float], rect.getRect())


def _through(points: QPolygonF) -> str:
    return "M" + " ".join(f"{point.x():.1f} {point.y():.1f}" for point in points.toList())
