"""A screen's words, each over its own box, in type that is never too small to read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from replay.arrays import Floats
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Style, printable
from replay.plotting.canvas.theme import Theme, colour
from replay.plotting.charts.stimulus import Stimulus, smallest_type

_MONO_WIDTH = 0.6  # of the font's size
_NARROWEST = 0.5  # to which words are condensed, to stay at 7 pt in a narrow figure


class _Type(NamedTuple):
    family: str
    size: int  # 0 if the words cannot fit
    narrow: float  # the factor of their width


def draw(text: Stimulus, canvas: Canvas, only: int | None = None) -> None:
    """All paragraphs, or one. Words that cannot fit become bars."""
    for block in text.scanpath.blocks if only is None else [only]:
        span = text.span(block)
        if (face := _type(text, span, canvas.frame.scale, canvas.theme)).size:
            _write(text, span, face, canvas)
        else:
            y, half = text.y[span], text.half_height[span] * 0.35
            bar = Style(fill=canvas.theme.faint)
            canvas.boxes(text.left[span], y - half, text.right[span], y + half, bar)


def legible(text: Stimulus, scale: float, theme: Theme) -> bool:
    return all(_type(text, text.span(block), scale, theme).size for block in text.scanpath.blocks)


def _type(text: Stimulus, span: slice, scale: float, theme: Theme) -> _Type:
    cell, pitch = text.character[span.start] * scale, text.pitch[span.start] * scale
    size = max(int(min(cell / _MONO_WIDTH, pitch / 1.05)), 8 if theme.live else fonts.SMALLEST)
    narrow = cell / _MONO_WIDTH / size
    if text.monospaced and theme.font == fonts.SANS and narrow >= 0.55 and pitch >= size:
        return _Type(fonts.MONO, size, min(narrow, 1.1))
    size = max(int(min(cell / 0.5, pitch / 1.15)), smallest_type(theme))
    widths = _widths(text.scanpath.spellings[span], theme.font, size)
    centre, line = (text.left + text.right)[span] / 2 * scale, text.y[span]
    room = (abs(np.diff(centre)) - 0.35 * cell) / ((widths[1:] + widths[:-1]) / 2)
    narrow = float(room[(line[1:] == line[:-1]) & (room > 0)].min(initial=1))
    if theme.live:
        return _Type(theme.font, size if pitch > 4 else 0, max(narrow, _NARROWEST))
    return _Type(theme.font, size if narrow >= _NARROWEST and pitch >= size else 0, narrow)


def _widths(words: Sequence[str], family: str, size: int) -> Floats:
    return np.array([fonts.width(word, family, size) + 1e-6 for word in words])


def _write(text: Stimulus, span: slice, face: _Type, canvas: Canvas) -> None:
    words, painter, area = text.scanpath.spellings[span], canvas.painter, canvas.frame.rect
    x, y = canvas.frame.pixels((text.left + text.right)[span] / 2, text.y[span])
    widths = _widths(words, face.family, face.size)
    seen = abs(x - x.clip(area.left(), area.right())) <= widths
    seen &= abs(y - y.clip(area.top(), area.bottom())) <= face.size
    starts, baselines = (x / face.narrow - widths / 2).tolist(), (y + 0.3 * face.size).tolist()
    painter.save()
    painter.scale(face.narrow, 1)
    painter.setFont(fonts.font(face.family, face.size))
    painter.setPen(colour(canvas.theme.ink))
    for n in np.flatnonzero(seen).tolist():
        painter.drawText(QPointF(starts[n], baselines[n]), printable(words[n]))
    painter.restore()
