"""A screen's text at true proportions: what every picture of a page is drawn on."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QImageReader

from replay.models.moment import UNKNOWN_DURATION, Shown
from replay.study import ragged
from replay.study.ragged import Floats
from replay.views import fonts
from replay.views.chart import Chart, Range
from replay.views.ink import Frame, Ink, Style, printable
from replay.views.theme import Theme, colour

_MONO_WIDTH = 0.6  # of the font's size
_NARROWEST = 0.5  # to which words are condensed, to stay at 7 pt in a narrow figure
_TINTS = 8
Bounds = tuple[float, float, float, float]


class Stimulus:
    def __init__(self, shown: Shown) -> None:
        self.shown = shown
        words, blocks, span = shown.layout.words, shown.layout.blocks, shown.words
        self.block = words.block[span]
        self.left, self.right = words.left[span], words.right[span]
        self.y = shown.layout.lines.y[words.line[span]]
        self.character, self.pitch = blocks.character[self.block], blocks.pitch[self.block]
        self.half_height = np.minimum(self.character * 1.05, self.pitch * 0.46)
        # A page with no words still needs a size for its fixations.
        some = len(self.block) > 0
        self.unit = float(np.minimum(self.character, self.pitch / 3.2).mean()) if some else 14.0

    @cached_property
    def radius(self) -> Floats:
        """Of each fixation's circle, whose area shows its duration."""
        duration = np.nan_to_num(self.shown.duration, nan=UNKNOWN_DURATION)
        return np.asarray(0.85 * self.unit * np.sqrt(np.minimum(duration, 3000) / 200))

    @cached_property
    def dark_picture(self) -> bool:
        return self.picture is not None and self.picture.pixelColor(0, 0).lightness() < 150

    @cached_property
    def picture(self) -> QImage | None:
        name, folder = (
            self.shown.tables.screens.image[self.shown.screen],
            self.shown.analysis.study.folder,
        )
        if not isinstance(name, str) or folder is None:
            return None
        if name.startswith(("//", "\\\\")):  # a study must not make Replay call on another machine
            return None
        paths = (home / name.replace("\\", "/") for home in (folder / "stimuli", folder))
        return next(
            (_picture(path, path.stat().st_mtime) for path in paths if path.is_file()), None
        )

    def bounds(self, crop: str, block: int | None = None) -> Bounds:
        """Left, top, right and bottom of the screen, of its text or of one paragraph."""
        shown, margin = self.shown, 1.6 * self.unit
        # As recorded, so that the page holds still while a fixation is dragged.
        placed = np.isfinite(sum(shown.recorded))
        x, y = (values[placed] for values in shown.recorded)
        words = (
            self.block == block if crop == "paragraph" and block is not None else self.block >= 0
        )
        if not words.any() or crop == "screen":
            if self.picture:
                return 0, 0, self.picture.width(), self.picture.height()
            x, y = (
                np.r_[0, 100, x.clip(-500, 8000), self.right],
                np.r_[0, 100, y.clip(-500, 8000), self.y],
            )
            return x.min() - margin, y.min() - margin, x.max() + 3 * margin, y.max() + 3 * margin
        left, right = self.left[words].min(), self.right[words].max()
        top, bottom = self.y[words].min(), self.y[words].max()
        reach = self.pitch.max() * (0.6 if crop == "paragraph" else 2)
        near = (abs(x - x.clip(left, right)) <= reach) & (abs(y - y.clip(top, bottom)) <= reach)
        x, y, spare = x[near], y[near], self.radius[placed][near] + 0.1 * margin
        return (
            (x - spare).min(initial=left - margin),
            (y - spare).min(initial=top - 1.25 * margin),
            (x + spare).max(initial=right + margin),
            (y + spare).max(initial=bottom + margin),
        )

    def word_at(self, frame: Frame, point: QPointF) -> int | None:
        x, y = frame.values(point)
        spare = self.character / 2
        found = (
            (self.left - spare <= x)
            & (x <= self.right + spare)
            & (abs(y - self.y) <= 1.3 * self.half_height)
        )
        return int(found.argmax()) if found.any() else None

    def draw_picture(self, ink: Ink) -> None:
        if picture := self.picture:
            (left, right), (top, bottom) = ink.frame.pixels(
                [0, picture.width()], [0, picture.height()]
            )
            picture = (
                picture.convertToFormat(QImage.Format.Format_Grayscale8)
                if ink.theme.grey
                else picture
            )
            ink.painter.drawImage(QRectF(left, top, right - left, bottom - top), picture)

    def tint(self, ink: Ink, strength: Floats, under: bool = False) -> None:
        """Behind each word, by a strength from 0 to 1; NaN leaves it bare.

        A picture's words cannot be drawn over the tint, so there it goes `under` them as a bar.
        """
        level = np.round(np.clip(strength, 0, 1) * _TINTS)
        half = np.maximum(self.half_height, 0.62 * self._floor(ink.theme) / ink.frame.scale)
        half, spare = np.minimum(half, self.pitch * 0.48), self.character * 0.3
        top, bottom = (
            (self.y + half, self.y + 1.45 * half) if under else (self.y - half, self.y + half)
        )
        box = np.array([self.left - spare, top, self.right + spare, bottom])
        for step in np.unique(level[level >= 0]).tolist():
            left, top, right, bottom = box[:, level == step]
            ink.boxes(left, top, right, bottom, Style(fill=ink.theme.tint(step / _TINTS)))

    def draw_boxes(self, ink: Ink) -> None:
        left, top, right, bottom = self.shown.layout.words.box[:, self.shown.words]
        ink.boxes(left, top, right, bottom, Style(ink.theme.faint, 0.6))

    def draw_words(self, ink: Ink, only: int | None = None) -> None:
        edges = self.shown.layout.blocks.words - self.shown.words.start
        for block in self.shown.blocks if only is None else [only]:
            span = slice(edges[block], edges[block + 1])
            family, size, narrow = self._type(span, ink.frame.scale, ink.theme)
            if size:
                self._write(ink, span, family, size, narrow)
            else:
                half = self.half_height[span] * 0.35
                ink.boxes(
                    self.left[span],
                    self.y[span] - half,
                    self.right[span],
                    self.y[span] + half,
                    Style(fill=ink.theme.faint),
                )

    def legible(self, scale: float, theme: Theme) -> bool:
        edges = self.shown.layout.blocks.words - self.shown.words.start
        return all(
            self._type(slice(edges[b], edges[b + 1]), scale, theme)[1] for b in self.shown.blocks
        )

    @staticmethod
    def _floor(theme: Theme) -> int:
        return 4 if theme.live else fonts.SMALLEST

    def _type(self, span: slice, scale: float, theme: Theme) -> tuple[str, int, float]:
        """The family, size and width factor of a paragraph's words. Size 0 if they can't fit."""
        cell, pitch = self.character[span.start] * scale, self.pitch[span.start] * scale
        size = max(int(min(cell / _MONO_WIDTH, pitch / 1.05)), 8 if theme.live else fonts.SMALLEST)
        narrow = cell / _MONO_WIDTH / size
        if self._monospaced and theme.font == fonts.SANS and narrow >= 0.55 and pitch >= size:
            return fonts.MONO, size, min(narrow, 1.1)
        size = max(int(min(cell / 0.5, pitch / 1.15)), self._floor(theme))
        widths = self._widths(self.shown.spellings[span], theme.font, size)
        centre, line = (self.left + self.right)[span] / 2 * scale, self.y[span]
        room = (abs(np.diff(centre)) - 0.35 * cell) / ((widths[1:] + widths[:-1]) / 2)
        narrow = float(room[(line[1:] == line[:-1]) & (room > 0)].min(initial=1))
        if theme.live:
            return theme.font, size if pitch > 4 else 0, max(narrow, _NARROWEST)
        return theme.font, size if narrow >= _NARROWEST and pitch >= size else 0, narrow

    @staticmethod
    def _widths(words: Sequence[str], family: str, size: int) -> Floats:
        return np.array([fonts.width(word, family, size) + 1e-6 for word in words])

    @cached_property
    def _monospaced(self) -> bool:
        """In a fixed-width font, one character's width lies between neighbouring words."""
        after = ~ragged.changes(self.y, self.block)
        gaps = (
            abs(np.diff(self.left + self.right, prepend=0)) / 2
            - (self.right - self.left + np.roll(self.right - self.left, 1)) / 2
        )
        return bool((abs(gaps / self.character - 1)[after] < 0.35).sum() >= 0.9 * after.sum())

    def _write(self, ink: Ink, span: slice, family: str, size: int, narrow: float) -> None:
        words, painter, area = self.shown.spellings[span], ink.painter, ink.frame.rect
        x, y = ink.frame.pixels((self.left + self.right)[span] / 2, self.y[span])
        widths = self._widths(words, family, size)
        seen = (abs(x - x.clip(area.left(), area.right())) <= widths) & (
            abs(y - y.clip(area.top(), area.bottom())) <= size
        )
        starts, baselines = (x / narrow - widths / 2).tolist(), (y + 0.3 * size).tolist()
        painter.save()
        painter.scale(narrow, 1)
        painter.setFont(fonts.font(family, size))
        painter.setPen(colour(ink.theme.ink))
        for n in np.flatnonzero(seen).tolist():
            painter.drawText(QPointF(starts[n], baselines[n]), printable(words[n]))
        painter.restore()


@lru_cache(maxsize=2)  # each one keeps its whole analysis alive
def stimulus_of(shown: Shown) -> Stimulus:
    return Stimulus(shown)


@lru_cache(maxsize=4)
def _picture(path: Path, changed: float) -> QImage | None:
    image = QImageReader(str(path)).read()
    return None if image.isNull() else image


class PageChart(Chart):
    """A chart in the screen's own pixels, with the same scale on both axes."""

    stimulus: Stimulus
    bounds: Bounds
    headroom = 0.0  # lines of type above the text, for captions

    def _fit(self, width: float, height: float, theme: Theme) -> float:
        left, top, right, bottom = self.bounds
        tall = max(height - self.headroom * theme.size, 10) / (bottom - top)
        # Beyond this a short text would look like a poster.
        largest = theme.size * (1.25 if theme.live else 1.0) / self.stimulus.unit
        return min(width / (right - left), tall, largest)

    def ranges(self, rect: QRectF, theme: Theme) -> tuple[Range, Range]:
        left, top, right, bottom = self.bounds
        scale = self._fit(rect.width(), rect.height(), theme)
        x, y = (left + right) / 2, (top + bottom - self.headroom * theme.size / scale) / 2
        across, down = rect.width() / scale / 2, rect.height() / scale / 2
        return (x - across, x + across), (y + down, y - down)

    def height(self, width: float, theme: Theme) -> float:
        scale = self._fit(width, 1.3 * width, theme)
        return (self.bounds[3] - self.bounds[1]) * scale + self.headroom * theme.size

    def legible(self, width: float, theme: Theme) -> bool:
        return self.stimulus.legible(self._fit(width, 1.3 * width, theme), theme)
