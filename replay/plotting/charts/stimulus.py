"""A screen's text at true proportions: what every picture of a page is drawn on."""

from collections.abc import Hashable
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QImageReader

from replay import ragged
from replay.analysis.moment import UNKNOWN_DURATION, Scanpath
from replay.arrays import Floats
from replay.formats.studies import study_folder
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.frame import Frame
from replay.study.tables import Tables

DEEPEST_ARC = 1.7  # how far a regression hangs below its fixations, in `Stimulus.unit`s
Bounds = tuple[float, float, float, float]
_ROOMY = 3.6  # character widths from one line to the next, from which a label fits between
# A text's height over its width, from which its plots go beside it: that of most screens in a
# study, and that of one screen by itself.
_TALL, VERY_TALL = 0.55, 0.85
_SAMPLED = 50  # screens by which a study's are judged


def mostly_tall(tables: Tables) -> bool:
    """Whether the text is tall on most of a study's screens."""
    screens, shapes = tables.screens, []
    for screen in np.unique(np.linspace(0, len(screens.names) - 1, _SAMPLED).astype(int)):
        if len(rows := screens.rows[slice(*screens.offsets[screen : screen + 2])]):
            left, top, right = (tables.words[n].to_numpy()[rows] for n in ("left", "top", "right"))
            shapes.append(np.ptp(top) / max(right.max() - left.min(), 1))
    return bool(shapes) and bool(np.median(shapes) > _TALL)


class Stimulus:
    """The geometry of a scanpath's screen, in its own pixels. Arrays are (words,) unless said.

    `unit` is about one character's width, and sets the size of the marks.
    """

    def __init__(self, scanpath: Scanpath) -> None:
        self.scanpath = scanpath
        words, blocks, span = scanpath.layout.words, scanpath.layout.blocks, scanpath.words
        self.block = words.block[span]
        self.left, self.right = words.left[span], words.right[span]
        self.y = scanpath.layout.lines.y[words.line[span]]
        self.character, self.pitch = blocks.character[self.block], blocks.pitch[self.block]
        self.half_height = np.minimum(self.character * 1.05, self.pitch * 0.46)
        # A page with no words still needs a size for its fixations.
        some = len(self.block) > 0
        self.unit = float(np.minimum(self.character, self.pitch / 3.2).mean()) if some else 14.0
        self._bounds: dict[tuple[str, int | None], Bounds] = {}

    @cached_property
    def radius(self) -> Floats:
        """The radius of each fixation's circle, whose area shows its duration: (fixations,)."""
        duration = np.nan_to_num(self.scanpath.duration, nan=UNKNOWN_DURATION)
        return np.asarray(0.85 * self.unit * np.sqrt(np.minimum(duration, 3000) / 200))

    @cached_property
    def dark_picture(self) -> bool:
        return self.picture is not None and self.picture.pixelColor(0, 0).lightness() < 150

    @cached_property
    def picture(self) -> QImage | None:
        name = self.scanpath.tables.screens.image[self.scanpath.screen]
        path = study_folder.picture(self.scanpath.analysis.study, name)
        return _picture(path, path.stat().st_mtime) if path else None

    @cached_property
    def monospaced(self) -> bool:
        """Whether the text seems to be in a fixed-width font, with one character's width between
        neighbouring words."""
        after, width = ~ragged.run_starts(self.y, self.block), self.right - self.left
        gaps = (abs(np.diff(self.left + self.right, prepend=0)) - width - np.roll(width, 1)) / 2
        return bool((abs(gaps / self.character - 1)[after] < 0.35).sum() >= 0.9 * after.sum())

    # Kept layers go by what they show, so an edit repaints only those that it changes.

    @cached_property
    def text_key(self) -> Hashable:
        """A cache key, equal for two stimuli whose words look the same."""
        arrays = self.left, self.right, self.y, self.character, self.pitch
        return "\n".join(self.scanpath.spellings), np.concatenate(arrays).tobytes()

    @cached_property
    def path_key(self) -> Hashable:
        """A cache key, equal for two stimuli whose fixations and saccades look the same."""
        path = self.scanpath
        arrays = path.x, path.y, *path.recorded, self.radius, path.excluded, path.glance
        return self.text_key, np.concatenate([*arrays, path.regression]).tobytes()

    @cached_property
    def tint_key(self) -> Hashable:
        """A cache key, equal for two stimuli whose words are tinted alike at every fixation."""
        path = self.scanpath
        cosines = ragged.take_or_nan(path.trace.processed.cosine, path.processed)
        return self.text_key, np.concatenate([path.processed_at, cosines]).tobytes()

    def span(self, block: int) -> slice:
        """The slice of the screen's words that one paragraph takes."""
        return slice(
            *self.scanpath.layout.blocks.words[block : block + 2] - self.scanpath.words.start
        )

    @cached_property
    def close_set(self) -> bool:
        """Whether the lines leave no room to write between them."""
        return bool(len(self.block)) and bool(np.median(self.pitch / self.character) < _ROOMY)

    @cached_property
    def shape(self) -> float:
        """The text's height over its width."""
        if not len(self.block):
            return 0.0
        return float(np.ptp(self.y) / max(np.ptp([self.left, self.right]), 1))

    def bounds(self, crop: str, block: int | None = None) -> Bounds:
        """Left, top, right and bottom of the "screen", of its "text" or of one "paragraph", with
        the fixations near them; or of its "words" or the "paragraph words" alone."""
        if (key := (crop, block if "paragraph" in crop else None)) not in self._bounds:
            self._bounds[key] = self._measured(*key)
        return self._bounds[key]

    def _measured(self, crop: str, block: int | None) -> Bounds:
        scanpath, margin = self.scanpath, 1.6 * self.unit
        # Each fixation twice: as recorded, and as corrected.
        x, y = np.concatenate([scanpath.recorded, [scanpath.x, scanpath.y]], axis=1)
        placed = np.isfinite(x + y)
        x, y = x[placed], y[placed]
        words = self.block >= 0 if block is None else self.block == block
        if not words.any() or crop == "screen":
            if self.picture:
                return 0, 0, self.picture.width(), self.picture.height()
            x = np.r_[0, 100, x.clip(-500, 8000), self.right]
            y = np.r_[0, 100, y.clip(-500, 8000), self.y]
            return x.min() - margin, y.min() - margin, x.max() + 3 * margin, y.max() + 3 * margin
        left, right = float(self.left[words].min()), float(self.right[words].max())
        top, bottom = float(self.y[words].min()), float(self.y[words].max())
        if "words" in crop:
            return left - margin / 2, top - margin, right + margin / 2, bottom + margin
        reach = self.pitch.max() * (0.6 if crop == "paragraph" else 2)
        near = (abs(x - x.clip(left, right)) <= reach) & (abs(y - y.clip(top, bottom)) <= reach)
        if crop != "paragraph":  # however far the drift took it, a fixation on a line shows
            near |= np.tile(scanpath.line >= 0, 2)[placed]
        x, y, spare = x[near], y[near], np.tile(self.radius, 2)[placed][near] + 0.1 * margin
        hanging = np.maximum(spare, (DEEPEST_ARC + 0.2) * self.unit)  # as a regression does
        return (
            (x - spare).min(initial=left - margin),
            (y - spare).min(initial=top - 1.25 * margin),
            (x + spare).max(initial=right + margin),
            (y + hanging).max(initial=bottom + 1.4 * margin),
        )

    def around(self, start: int, stop: int) -> Bounds:
        """The bounds of the fixations from `start` up to `stop`, and of the saccades into them."""
        scanpath = self.scanpath
        drawn = np.flatnonzero(
            ~scanpath.excluded[:stop] & np.isfinite(scanpath.x + scanpath.y)[:stop]
        )
        some = drawn[max(drawn.searchsorted(start) - 1, 0) :]
        if not len(some):
            return 0, 0, 0, 0
        x, y, spare = (
            scanpath.x[some],
            scanpath.y[some],
            self.radius[some].max() + 2 * DEEPEST_ARC * self.unit,
        )
        return x.min() - spare, y.min() - spare, x.max() + spare, y.max() + spare

    def word_at(self, frame: Frame, point: QPointF) -> int | None:
        x, y = frame.values(point)
        spare = self.character / 2
        found = (
            (self.left - spare <= x)
            & (x <= self.right + spare)
            & (abs(y - self.y) <= 1.3 * self.half_height)
        )
        return int(found.argmax()) if found.any() else None

    def draw_picture(self, canvas: Canvas) -> None:
        if picture := self.picture:
            left, top = canvas.frame.map(0, 0)
            right, bottom = canvas.frame.map(picture.width(), picture.height())
            if canvas.theme.grey:
                picture = picture.convertToFormat(QImage.Format.Format_Grayscale8)
            canvas.painter.drawImage(QRectF(left, top, right - left, bottom - top), picture)

    def draw_boxes(self, canvas: Canvas) -> None:
        left, top, right, bottom = self.scanpath.layout.words.box[:, self.scanpath.words]
        canvas.boxes(left, top, right, bottom, Style(canvas.theme.faint, 0.6))


@lru_cache(maxsize=2)  # each one keeps its whole analysis alive
def stimulus_of(scanpath: Scanpath) -> Stimulus:
    return Stimulus(scanpath)


@lru_cache(maxsize=4)
def _picture(path: Path, changed: float) -> QImage | None:
    image = QImageReader(str(path)).read()
    return None if image.isNull() else image
