"""A canvas whose marks become pieces of SVG, so that a web page needs no charts of its own.

Qt's SVG generator will not do: it writes whole documents, and a replay needs each mark once.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import chain
from typing import cast

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Rows, Style
from replay.plotting.canvas.frame import PIXELS, Frame
from replay.plotting.canvas.theme import Theme

# Pieces of text that make one element when joined. A piece that recurs is stored only once.
Mark = tuple[str, ...]
KeptLayers = dict[Hashable, Mark]
# Gives the id under which the web page holds a picture.
PictureStore = Callable[[QImage], str]
BOX = 'x="%.1f" y="%.1f" width="%.1f" height="%.1f"'


class SvgPainter:
    """Collects marks, from back to front. It stands in for a QPainter where a chart calls on one
    itself: for text, pictures, transforms and clipping."""

    def __init__(self, picture_id: PictureStore | None = None) -> None:
        self.picture_id = picture_id
        self.marks: list[Mark] = []
        self._ink, self._font = "", (fonts.SANS, fonts.SMALLEST, False)
        self._opening = self._closing = ""  # the tags of the clipping and the transforms
        self._saved: list[tuple[str, str]] = []

    def place(self, mark: Mark) -> None:
        """Adds a mark, under the present clipping and transforms."""
        self.marks.append((self._opening, *mark, self._closing) if self._opening else mark)

    def _within(self, opening: str, closing: str = "</g>") -> None:
        self._opening, self._closing = self._opening + opening, closing + self._closing

    def save(self) -> None:
        self._saved.append((self._opening, self._closing))

    def restore(self) -> None:
        self._opening, self._closing = self._saved.pop()

    def translate(self, x: float, y: float) -> None:
        self._within(f'<g transform="translate({x:.1f} {y:.1f})">')

    def rotate(self, degrees: float) -> None:
        self._within(f'<g transform="rotate({degrees:g})">')

    def scale(self, x: float, y: float) -> None:
        self._within(f'<g transform="scale({x:.6g} {y:.6g})">')

    def setClipRect(self, rect: QRectF, operation: object = None) -> None:
        box = rect.left(), rect.top(), rect.width(), rect.height()
        self._within(f'<svg {BOX} viewBox="%.1f %.1f %.1f %.1f">' % (box + box), "</svg>")

    def setPen(self, ink: QColor) -> None:
        self._ink = ink.name()

    def setFont(self, font: QFont) -> None:
        self._font = font.family(), font.pixelSize(), font.bold()

    def drawText(self, *place_and_text: QPointF | float | str) -> None:
        """Adds text whose baseline starts at a place, given as one point or as x and y."""
        *place, text = place_and_text
        x, y = (place[0].x(), place[0].y()) if isinstance(place[0], QPointF) else place
        family, size, bold = self._font
        # With its length given, text takes the same room in a browser that lacks the font.
        length = fonts.width(str(text), family, size, bold)
        style = f'lengthAdjust="spacingAndGlyphs" font-size="{size}" fill="{self._ink}"'
        style += ' font-weight="bold"' * bold + ' class="mono"' * (family == fonts.MONO)
        placed = f'x="{x:.1f}" y="{y:.1f}" textLength="{length:.1f}"'
        self.place((f"<text {style} {placed}>{escape(str(text))}</text>",))

    def drawImage(self, rect: QRectF, picture: QImage) -> None:
        assert self.picture_id
        zoom = rect.width() / picture.width()
        placed = f"translate({rect.left():.1f} {rect.top():.1f}) scale({zoom:.6g})"
        self.place((f'<use href="#{self.picture_id(picture)}" transform="{placed}"/>',))


class SvgCanvas(Canvas):
    """A canvas that draws SVG. Given `kept`, it stores each layer there for reuse, as the window
    stores pixels, so that a fixation costs no more on a long screen than on a short one."""

    def __init__(
        self, svg: SvgPainter, frame: Frame, theme: Theme, kept: KeptLayers | None = None
    ) -> None:
        super().__init__(cast(QPainter, svg), frame, theme, None if kept is None else {})
        self.svg, self.kept = svg, kept

    def in_pixels(self) -> Canvas:
        return SvgCanvas(self.svg, PIXELS, self.theme)

    def layer(self, name: str, key: Hashable, draw: Callable[[Canvas], None]) -> None:
        if self.kept is None:
            draw(self)
            return
        key = name, key, self.frame.x, self.frame.y, self.frame.rect.getRect()
        if (mark := self.kept.get(key)) is None:
            draw(SvgCanvas(alone := SvgPainter(self.svg.picture_id), self.frame, self.theme))
            mark = self.kept[key] = (f"<g>{joined(alone.marks)}</g>",)
        self.svg.place(mark)

    def _lines(self, rows: Rows, style: Style) -> None:
        self._path(_each("M%.1f %.1f %.1f %.1f", rows), style, filled=False)

    def _curves(self, rows: Rows, style: Style) -> None:
        self._path(_each("M%.1f %.1f Q%.1f %.1f %.1f %.1f", rows), style)

    def _polyline(self, points: Rows, style: Style) -> None:
        self._path(_through(points), style, filled=False)

    def _polygons(self, polygons: list[Rows], style: Style) -> None:
        self._group("".join(f'<path d="{_through(points)}z"/>' for points in polygons), style)

    def _rects(self, rows: Rows, style: Style) -> None:
        self._group(_each(f"<rect {BOX}/>", rows), style)

    def _circles(self, rows: Rows, style: Style) -> None:
        self._group(_each('<circle cx="%.1f" cy="%.1f" r="%.1f"/>', rows), style)

    def _path(self, steps: str, style: Style, filled: bool = True) -> None:
        self.svg.place((f'<path {_attributes(style, filled)} d="{steps}"/>',))

    def _group(self, elements: str, style: Style) -> None:
        self.svg.place((f"<g {_attributes(style, True)}>{elements}</g>",))


def joined(marks: Iterable[Mark]) -> str:
    return "".join(chain.from_iterable(marks))


def _each(pattern: str, rows: Sequence[Sequence[float]]) -> str:
    return (pattern * len(rows)) % tuple(chain.from_iterable(rows))


def _through(points: Rows) -> str:
    return "M" + _each("%.1f %.1f ", points)


@lru_cache(maxsize=1024)
def _attributes(style: Style, filled: bool) -> str:
    text = f'fill="{(filled and style.fill) or "none"}"'
    if style.opacity < 1:
        text += f' fill-opacity="{style.opacity:.2g}"'
    if style.line:
        text += f' stroke="{style.line}" stroke-width="{style.width:.3g}"'
    if style.dash:
        text += f' stroke-dasharray="{" ".join(f"{length:g}" for length in style.dash)}"'
    return text
