"""What is written on a page without covering its text: captions, and a flag at each stop.

Places are found in the pixels of the page as drawn, measured from the origin of the reader's
screen, so they hold still while the view pans.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from replay.analysis.moment import StopOnText
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import wrap
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import page_text
from replay.plotting.charts.stimulus import Bounds, Stimulus
from replay.plotting.charts.stops import stop_marks

# In sizes of the type.
MARGIN = 8.6  # beside a text whose lines leave no room between them
_TAG_HEIGHT = 1.2
_TAG_MARK = 1.35  # from a tag's left edge to its words
_CAPTION_WIDTH = 13.5
_GLYPHS = 0.46  # half the height of a line's letters, in sizes of the page's type


class Flag(NamedTuple):
    stop: StopOnText
    text: str
    word: Bounds  # its outline
    tag: Bounds | None  # None where there is no room to name it


class Notes(NamedTuple):
    captions: dict[int, Bounds]  # the room for each paragraph's, where it has any
    flags: list[Flag]


class _Room:
    """The part of a page that is still free."""

    def __init__(
        self, text: Stimulus, only: int | None, scale: float, page: Bounds, font: str
    ) -> None:
        self.page, self.close_set = page, text.close_set
        paragraphs = [p for b, p in page_text.typeset(text, font).items() if only in (None, b)]
        boxes = [
            [p.left, p.y - _GLYPHS * p.size, p.right, p.y + _GLYPHS * p.size] for p in paragraphs
        ]
        self.taken = np.concatenate(boxes, axis=1) * scale
        self.text_right = float(self.taken[2].max())

    def free(self, box: Bounds) -> bool:
        (left, top, right, bottom), page, taken = box, self.page, self.taken
        if left < page[0] or top < page[1] or right > page[2] or bottom > page[3]:
            return False
        across = (taken[0] < right + 2) & (taken[2] > left - 2)
        return not (across & (taken[1] < bottom) & (taken[3] > top)).any()

    def take(self, choices: Iterable[Bounds]) -> Bounds | None:
        """Takes and returns the first of the boxes that is free, or None if none is."""
        if box := next(filter(self.free, choices), None):
            self.taken = np.column_stack([self.taken, box])
        return box


@lru_cache(maxsize=4)
def place(
    text: Stimulus,
    only: int | None,
    page: Bounds,
    scale: float,
    theme: Theme,
    lift: float | None,
    stops: tuple[tuple[StopOnText, str], ...],
) -> Notes:
    """Finds room on the `page` for the captions, and for a flag with its words at each stop.

    `lift` is the pixels from a paragraph's first line up to its caption, or None for no captions.
    Every paragraph keeps its room, so that flags hold still as the captions move on.
    """
    room = _Room(text, only, scale, _scaled(page, scale), theme.font)
    captions = {}
    for block in text.scanpath.blocks if only is None else [only]:
        if lift and (box := room.take(_caption_places(text, block, room, scale, theme, lift))):
            captions[block] = box
    outlines = [
        _outline(text, stop.word, scale, theme, 2 * sum(s.word == stop.word for s, _ in stops[:n]))
        for n, (stop, _) in enumerate(stops)
    ]
    tags = _tags(room, outlines, [words for _, words in stops], theme)
    placed = zip(stops, outlines, tags, strict=True)
    return Notes(captions, [Flag(*named, outline, tag) for named, outline, tag in placed])


def _tags(room: _Room, words: list[Bounds], texts: list[str], theme: Theme) -> list[Bounds | None]:
    """Finds a box for each flagged word's tag, or None. If neighbours crowd some tags out, all are
    placed once more, with those first."""
    widths = [fonts.width(text, theme.font, theme.size, True) for text in texts]
    order, before = [n for n, text in enumerate(texts) if text], room.taken
    for _ in range(2):
        room.taken = before
        found = {n: room.take(_tag_places(words[n], widths[n], room, theme)) for n in order}
        if all(found.values()):
            break
        order = [n for n in order if not found[n]] + [n for n in order if found[n]]
    return [found.get(n) for n in range(len(texts))]


def _scaled(box: Bounds, scale: float) -> Bounds:
    return box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale


def _caption_places(
    text: Stimulus, block: int, room: _Room, scale: float, theme: Theme, lift: float
) -> Iterator[Bounds]:
    """Yields the boxes to try for a caption: over its paragraph, then two rows in the margin."""
    blocks, size = text.scanpath.layout.blocks, theme.size
    left, first_line = blocks.left[block] * scale, blocks.top[block] * scale
    right = left + _CAPTION_WIDTH * size
    if len(text.scanpath.blocks) > 1:
        right = min(right, max(blocks.right[block] * scale, left + 6 * size))
    right = min(right, room.page[2])
    yield left, first_line - lift - 0.55 * size, right, first_line - lift + 0.55 * size
    left = room.text_right + size
    yield left, first_line - 0.6 * size, left + (MARGIN - 1.1) * size, first_line + 1.8 * size


def _outline(text: Stimulus, word: int, scale: float, theme: Theme, spare: float) -> Bounds:
    left, right = (float(edge[word]) * scale for edge in page_text.edges(text, theme.font))
    y, half = text.y[word] * scale, text.half_height[word] * scale + spare
    return left - spare, y - half, right + spare, y + half


def _tag_places(word: Bounds, wide: float, room: _Room, theme: Theme) -> Iterator[Bounds]:
    """Yields the boxes to try for a word's tag: touching the word where the lines leave room, then
    in the margin near the word's line."""
    left, top, right, bottom = word
    wide += (_TAG_MARK + 0.4) * theme.size
    high, overlap = _TAG_HEIGHT * theme.size, 0.6 * theme.size
    for x in () if room.close_set else (left, right - wide, left + overlap - wide, right - overlap):
        for y in (top - high, bottom):
            yield x, y, x + wide, y + high
    x = room.text_right + theme.size
    for step in sorted(range(-12, 13), key=abs):
        y = (top + bottom - high) / 2 + step * (high + 1) / 2
        yield x, y, x + wide, y + high


def _on_canvas(canvas: Canvas, box: Bounds) -> Bounds:
    x, y = canvas.frame.map(0, 0)
    return box[0] + x, box[1] + y, box[2] + x, box[3] + y


def draw_captions(
    canvas: Canvas, notes: Notes, captions: Mapping[int, str], current: int | None
) -> None:
    theme, size = canvas.theme, canvas.theme.size
    for block, caption in captions.items():
        if not (caption and block in notes.captions):
            continue
        left, top, right, bottom = _on_canvas(canvas, notes.captions[block])
        rows = caption.split(" · ", 1) if bottom - top > 2 * size else [caption]
        bold = block == current
        for n, row in enumerate(rows):
            line, y = (
                wrap(row, right - left, theme.on_screen(size))[0],
                top + (0.55 + 1.2 * n) * size,
            )
            box = left - 2, y - 0.55 * size, left + canvas.width(line, bold) + 2, y + 0.55 * size
            canvas.in_pixels().boxes(*box, Style(fill=theme.paper, opacity=0.85))
            canvas.text(left, y, line, theme.reader if bold else theme.muted, 0, bold)
            canvas.reserve(*box)


def draw_flags(canvas: Canvas, flags: Mapping[Flag, bool]) -> None:
    """Draws the flags, with a filled tag for each that maps to True. The painting is kept while
    they stay the same."""

    def draw(on: Canvas) -> None:
        for flag, strong in flags.items():
            _draw_flag(on, flag, strong)

    canvas.layer("flags", tuple(flags.items()), draw)
    for flag in flags:
        if flag.tag:
            canvas.reserve(*_on_canvas(canvas, flag.tag))


def _draw_flag(canvas: Canvas, flag: Flag, strong: bool) -> None:
    """Draws an outline round a stop's word, and a tag that names it, filled if `strong`."""
    theme, size, pixels = canvas.theme, canvas.theme.size, canvas.in_pixels()
    left, top, right, bottom = _on_canvas(canvas, flag.word)
    mark = stop_marks(theme)[flag.stop.name]
    width = min((bottom - top) / 9, size / 7) if strong else min((bottom - top) / 16, size / 12)
    pixels.boxes(left, top, right, bottom, Style(mark.tone, width))
    if not flag.tag:
        mark.draw(pixels, right, top, 0.25 * size)
        return
    tag = x, high, _, low = _on_canvas(canvas, flag.tag)
    y = (high + low) / 2
    if x > right:  # in the margin: the leader runs under the line, clear of its letters
        bend = max(x - 0.8 * size, right)
        pixels.line([right, bend, x], [bottom, bottom, y], Style(mark.tone, min(width, size / 12)))
    if strong:
        pixels.boxes(*tag, Style(fill=mark.tone))
        hollow = Style(theme.paper, size / 10)
        mark = mark._replace(style=Style(fill=theme.paper) if mark.style.fill else hollow)
    else:
        pixels.boxes(*tag, Style(mark.tone, width, fill=theme.paper, opacity=0.9))
    mark.draw(pixels, x + 0.7 * size, y, (0.2 if mark.shape == "square" else 0.28) * size)
    canvas.text(x + _TAG_MARK * size, y, flag.text, mark.tone, 0, strong)


def draw_count(canvas: Canvas, text: Stimulus, word: int, count: str) -> None:
    """Draws an outline round a word, with a number on a badge at its corner."""
    theme, pixels = canvas.theme, canvas.in_pixels()
    box = _on_canvas(canvas, _outline(text, word, canvas.frame.scale, theme, 0))
    pixels.boxes(*box, Style(theme.ink, theme.size / 10))
    radius = max(0.5 * theme.size, canvas.width(count, True) / 2 + 1)
    x, y = box[2] + 0.2 * radius, box[1] - 0.2 * radius
    pixels.dots(x, y, radius, Style(fill=theme.ink))
    canvas.text(x, y, count, theme.paper, 0.5, True)
