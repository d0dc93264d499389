"""A screen's words, each over its own box. The page is a picture: type is never condensed, and
shrinks with everything else."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from replay.arrays import Floats
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, printable
from replay.plotting.canvas.theme import colour
from replay.plotting.charts.stimulus import Stimulus

_MONO_WIDTH = 0.6  # of the font's size
# Pixels. Qt's fonts have whole sizes, so words are set at that of `fonts.width`, and then scaled.
_SET_AT = 100
_LEAST_SPACE = 0.3  # between words, of a character's width
_SPARE = 0.25  # beside a word in its tint or outline, of a character's width


class Paragraph(NamedTuple):
    """A typeset paragraph, in the screen's pixels. The arrays have a value for each word."""

    family: str
    size: float
    words: list[str]
    left: Floats
    right: Floats
    y: Floats


@lru_cache(maxsize=2)
def typeset(text: Stimulus, family: str) -> dict[int, Paragraph]:
    """Typesets each paragraph of a screen in a font family, and returns them by block number."""
    return {block: _typeset(text, text.span(block), family) for block in text.scanpath.blocks}


@lru_cache(maxsize=2)
def edges(text: Stimulus, family: str) -> tuple[Floats, Floats]:
    """The left and right edges, each (words,), of a box round each word as it is typeset. They are
    in the screen's pixels, and may differ from the word's box in the stimuli."""
    paragraphs, spare = typeset(text, family).values(), _SPARE * text.character
    left, right = np.concatenate([[[], []], *([one.left, one.right] for one in paragraphs)], axis=1)
    return left - spare, right + spare


def _typeset(text: Stimulus, span: slice, family: str) -> Paragraph:
    """Sets a paragraph in the largest type that keeps its words and lines apart, with each word
    centred on its box."""
    words = [printable(word) for word in text.scanpath.spellings[span]]
    character, pitch = text.character[span.start], text.pitch[span.start]
    centre, y = (text.left + text.right)[span] / 2, text.y[span]
    if text.monospaced and family == fonts.SANS:
        family, size = fonts.MONO, min(character / _MONO_WIDTH, pitch / 1.05)
        widths = _widths(words, family)
    else:
        widths = _widths(words, family)
        room = (abs(np.diff(centre)) - _LEAST_SPACE * character) / ((widths[1:] + widths[:-1]) / 2)
        usual = min(character / 0.45, pitch / 1.15)
        tightest = room[(y[1:] == y[:-1]) & (room > 0)].min(initial=usual)
        # One misplaced box should not shrink a whole paragraph to nothing.
        size = max(float(tightest), usual / 2)
    # Words are placed singly, so that they keep to their boxes in a viewer that lacks the font.
    return Paragraph(family, size, words, centre - widths * size / 2, centre + widths * size / 2, y)


def _widths(words: Sequence[str], family: str) -> Floats:
    """The width of each word, as a multiple of the font's size."""
    return np.array([fonts.width(word, family, 1) + 1e-6 for word in words])


def draw(text: Stimulus, canvas: Canvas, only: int | None = None) -> None:
    """Draws the words of all a screen's paragraphs, or `only` those of one block."""
    for block in text.scanpath.blocks if only is None else [only]:
        _write(typeset(text, canvas.theme.font)[block], canvas)


def _write(paragraph: Paragraph, canvas: Canvas) -> None:
    painter, frame = canvas.painter, canvas.frame
    (left, y), right = (
        frame.pixels(paragraph.left, paragraph.y),
        frame.pixels(paragraph.right, 0)[0],
    )
    zoom, area = paragraph.size * frame.scale / _SET_AT, frame.rect
    seen = (right >= area.left()) & (left <= area.right())
    seen &= abs(y - y.clip(area.top(), area.bottom())) <= _SET_AT * zoom
    # At that size whole pixels are exact enough, and quicker.
    places = np.rint([left / zoom, y / zoom + 0.3 * _SET_AT]).T[seen].astype(int).tolist()
    painter.save()
    painter.scale(zoom, zoom)
    painter.setFont(fonts.font(paragraph.family, _SET_AT))
    painter.setPen(colour(canvas.theme.ink))
    for word, (start, baseline) in zip(compress(paragraph.words, seen), places, strict=True):
        painter.drawText(start, baseline, word)
    painter.restore()
