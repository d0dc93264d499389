"""A screen's words, each over its own box. The page is a picture: type is never condensed, and
shrinks with everything else."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from replay.arrays import Floats
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, printable
from replay.plotting.canvas.theme import colour
from replay.plotting.charts.stimulus import Stimulus

_MONO_WIDTH = 0.6  # of the font's size
_SET_AT = 20  # pixels. Qt's fonts have whole sizes, so words are set at one and then scaled.
_LEAST_SPACE = 0.3  # between words, of a character's width


class Face(NamedTuple):
    family: str
    size: float  # in the screen's pixels


@lru_cache(maxsize=2)
def faces(text: Stimulus, family: str) -> dict[int, Face]:
    """Each paragraph's: the largest type that keeps its words and lines apart."""
    return {block: _face(text, text.span(block), family) for block in text.scanpath.blocks}


def _face(text: Stimulus, span: slice, family: str) -> Face:
    character, pitch = text.character[span.start], text.pitch[span.start]
    if text.monospaced and family == fonts.SANS:
        return Face(fonts.MONO, min(character / _MONO_WIDTH, pitch / 1.05))
    widths = _widths(text.scanpath.spellings[span], family) / _SET_AT
    centre, line = (text.left + text.right)[span] / 2, text.y[span]
    room = (abs(np.diff(centre)) - _LEAST_SPACE * character) / ((widths[1:] + widths[:-1]) / 2)
    usual = min(character / 0.45, pitch / 1.15)
    tightest = room[(line[1:] == line[:-1]) & (room > 0)].min(initial=usual)
    # One misplaced box should not shrink a whole paragraph to nothing.
    return Face(family, max(float(tightest), usual / 2))


def _widths(words: Sequence[str], family: str) -> Floats:
    return np.array([fonts.width(word, family, _SET_AT) + 1e-6 for word in words])


def draw(text: Stimulus, canvas: Canvas, only: int | None = None) -> None:
    """All paragraphs, or one."""
    for block in text.scanpath.blocks if only is None else [only]:
        _write(text, text.span(block), faces(text, canvas.theme.font)[block], canvas)


def _write(text: Stimulus, span: slice, face: Face, canvas: Canvas) -> None:
    words, painter, area = text.scanpath.spellings[span], canvas.painter, canvas.frame.rect
    x, y = canvas.frame.pixels((text.left + text.right)[span] / 2, text.y[span])
    zoom, widths = face.size * canvas.frame.scale / _SET_AT, _widths(words, face.family)
    seen = abs(x - x.clip(area.left(), area.right())) <= widths * zoom
    seen &= abs(y - y.clip(area.top(), area.bottom())) <= _SET_AT * zoom
    starts, baselines = (x / zoom - widths / 2).tolist(), (y / zoom + 0.3 * _SET_AT).tolist()
    painter.save()
    painter.scale(zoom, zoom)
    painter.setFont(fonts.font(face.family, _SET_AT))
    painter.setPen(colour(canvas.theme.ink))
    for n in np.flatnonzero(seen).tolist():
        painter.drawText(QPointF(starts[n], baselines[n]), printable(words[n]))
    painter.restore()
