"""The page at one moment: the scanpath, the perceptual window and the words processed so far."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, QRectF

from replay import ragged
from replay.analysis.moment import Moment
from replay.arrays import Floats, Ints
from replay.phrases import number
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Chart, LegendEntry, Range, wrap
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels, page_text
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.stimulus import Bounds, Stimulus, stimulus_of
from replay.plotting.figure_options import FigureOptions
from replay.reading import perceptual_window

_FULL_TINT = 0.5  # cosine
_REACH = 16  # pixels from a fixation within which a click means it
_BATCH = 48  # fixations: the past is repainted only this often


@dataclass(frozen=True)
class Marks:
    past: Style
    current: Style
    coming: Style
    saccade: Style
    regression: Style
    window: Style
    recorded: Style

    @staticmethod
    def of(theme: Theme, on_picture: bool = False) -> "Marks":
        # Qt strokes lines of one pixel many times faster than wider ones.
        thin = 1.0 if theme.live else 0.7
        # Pale lines would be lost on a picture.
        pale = (lambda tone, _: tone) if on_picture else theme.pale
        return Marks(
            past=Style(pale(theme.reader, 0.72), thin, fill=theme.reader, opacity=0.16),
            current=Style(theme.reader, 2 * thin, fill=theme.reader, opacity=0.38),
            coming=Style(pale(theme.faint, 0.7), thin),
            saccade=Style(pale(theme.reader, 0.48), thin),
            regression=Style(theme.regression, 1.0),
            window=Style(theme.ink, 1.3 * thin, fill=theme.reader, opacity=0.07),
            recorded=Style(pale(theme.muted, 0.6), thin),
        )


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
        # A video is to fit a monitor, with its plots under the page.
        scale = self._fit(width, (0.36 if theme.live else 1.3) * width, theme)
        return (self.bounds[3] - self.bounds[1]) * scale + self.headroom * theme.size

    def legible(self, width: float, theme: Theme) -> bool:
        return page_text.legible(self.stimulus, self._fit(width, 1.3 * width, theme), theme)


class Page(PageChart):
    weight = 1.5

    def __init__(self, moment: Moment, options: FigureOptions) -> None:
        scanpath = self.scanpath = moment.scanpath
        self.moment, self.stimulus = moment, stimulus_of(scanpath)
        self.layers = frozenset(options.layers) - (set() if self.stimulus.picture else {"picture"})
        self.crop, self.numbered = options.crop, options.numbers
        self.bounds = self.stimulus.bounds(self.crop, moment.block)
        self.title, self.notes = labels.goal(scanpath), (labels.place(moment),)
        self.captioned = "captions" in self.layers and bool(scanpath.goal)
        self.headroom = 1.4 * self.captioned + self.numbered
        correction = np.hypot(scanpath.x - scanpath.recorded[0], scanpath.y - scanpath.recorded[1])
        self.moved = correction > 1.2 * self.stimulus.unit

    def marks(self, theme: Theme) -> Marks:
        return Marks.of(self.over_picture(theme), "picture" in self.layers)

    def over_picture(self, theme: Theme) -> Theme:
        return theme.over(self.stimulus.dark_picture) if "picture" in self.layers else theme

    def legend(self, theme: Theme) -> list[LegendEntry]:
        marks, scanpath = Marks.of(theme), self.scanpath
        keys = [
            ("fixations", True, LegendEntry("Fixation (area: duration)", marks.past, "circle")),
            ("saccades", scanpath.blocks, LegendEntry("Regression", marks.regression, "arc")),
            (
                "window",
                scanpath.blocks and not self.moment.whole,
                LegendEntry("Window", marks.window, "box"),
            ),
            ("tints", scanpath.blocks, LegendEntry("Processed", Style(fill=theme.tint(0)), "box")),
            (
                "tints",
                scanpath.goal,
                LegendEntry("Like the goal", Style(fill=theme.tint(1)), "box"),
            ),
            ("recorded", self.moved.any(), LegendEntry("As recorded", marks.recorded, "square")),
        ]
        return [key for layer, present, key in keys if present and layer in self.layers]

    def draw(self, canvas: Canvas) -> None:
        moment, scanpath, layers = self.moment, self.scanpath, self.layers
        now = moment.fixation
        settled = max(moment.first, moment.fixation // _BATCH * _BATCH)
        canvas.layer("ground", (scanpath, layers), self._ground)
        if "tints" in layers:
            seen = scanpath.processed_at <= now
            tints = np.full(len(seen), np.nan)
            tints[seen] = (
                np.nan_to_num(scanpath.trace.processed.cosine[scanpath.processed[seen]])
                / _FULL_TINT
            )
            self.stimulus.tint(canvas, tints, under="picture" in layers)
        if "coming" in layers and "fixations" in layers and not moment.whole:
            # A kept layer holds them all, and the past is painted over it.
            start = now + 1 if canvas.layers is None else 0
            canvas.layer("coming", (scanpath, layers), partial(self._coming, start))
        if settled > moment.first:
            key = scanpath, layers, moment.first, settled
            canvas.layer("past", key, partial(self._path, moment.first, settled))
        self._path(settled, now + 1, canvas)
        if not moment.whole:
            self._current(canvas)
        if "picture" not in layers:
            canvas.layer("words", scanpath, partial(page_text.draw, self.stimulus))
        if self.captioned:
            _captions(moment, canvas, self.numbered, self.crop == "paragraph")
        if self.numbered:
            _numbers(moment, canvas, self.over_picture(canvas.theme).reader)

    def _ground(self, canvas: Canvas) -> None:
        if "picture" in self.layers:
            self.stimulus.draw_picture(canvas)
        if "boxes" in self.layers:
            self.stimulus.draw_boxes(canvas)

    def radius(self, canvas: Canvas, fixations: Ints | slice) -> Floats:
        return (self.stimulus.radius[fixations] * canvas.frame.scale).clip(min=1)

    def _circles(self, canvas: Canvas, fixations: Ints, style: Style) -> None:
        canvas.dots(
            self.scanpath.x[fixations],
            self.scanpath.y[fixations],
            self.radius(canvas, fixations),
            style,
        )

    def _coming(self, start: int, canvas: Canvas) -> None:
        self._circles(
            canvas,
            np.flatnonzero(~self.scanpath.excluded[start:]) + start,
            self.marks(canvas.theme).coming,
        )

    def _path(self, start: int, stop: int, canvas: Canvas) -> None:
        scanpath = self.scanpath
        marks = self.marks(canvas.theme)
        x = self.scanpath.x
        y = self.scanpath.y
        kept = np.flatnonzero(~scanpath.excluded[:stop] & np.isfinite(x[:stop] + y[:stop]))
        kept = kept[kept >= self.moment.first]
        source = kept[:-1][kept[1:] >= start]
        target = kept[1:][kept[1:] >= start]
        new = kept[kept >= start]
        if "saccades" in self.layers:
            back = scanpath.regression[target]
            a, b = source[~back], target[~back]
            canvas.segments(x[a], y[a], x[b], y[b], marks.saccade)
            self._arcs(canvas, source[back], target[back], marks.regression)
        if "recorded" in self.layers and len(moved := new[self.moved[new]]):
            raw_x, raw_y = (values[moved] for values in scanpath.recorded)
            canvas.segments(raw_x, raw_y, x[moved], y[moved], marks.recorded)
            canvas.dots(raw_x, raw_y, 0.14 * canvas.theme.size, marks.recorded, "square")
        if "fixations" in self.layers:
            self._circles(canvas, new, marks.past)

    def _arcs(self, canvas: Canvas, source: Ints, target: Ints, style: Style) -> None:
        """Regressions bow under the line, clear of the forward saccades that they retrace."""
        x, y, unit = self.scanpath.x, self.scanpath.y, self.stimulus.unit
        sag = np.minimum(1.7 * unit, 0.25 * abs(x[target] - x[source]) + 0.6 * unit)
        canvas.arcs(x[source], y[source], x[target], y[target], sag, style)

    def _current(self, canvas: Canvas) -> None:
        scanpath, now, marks = (
            self.scanpath,
            np.array([self.moment.fixation]),
            self.marks(canvas.theme),
        )
        if "window" in self.layers and (line := scanpath.line[now])[0] >= 0:
            layout, blocks = scanpath.layout, scanpath.layout.blocks
            block, y = layout.lines.block[line], layout.lines.y[line]
            character = blocks.character[block]
            half = np.maximum(1.5 * character, 0.8 * canvas.theme.size / canvas.frame.scale)
            half = np.minimum(half, blocks.pitch[block] / 2)
            # It ends with the paragraph, as nothing beyond can be processed.
            ends = blocks.left[block] - character, blocks.right[block] + character
            edges = perceptual_window.edges(layout, block, scanpath.x[now], scanpath.settings)
            behind, ahead = np.clip(edges, *ends)
            canvas.boxes(behind, y - half, ahead, y + half, marks.window)
        if "fixations" in self.layers:
            self._circles(canvas, now, marks.coming if scanpath.excluded[now] else marks.current)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        reach = max(_REACH, 1.5 * self.stimulus.unit * frame.scale)
        return frame.nearest(point, self.scanpath.x, self.scanpath.y, reach)

    def explain(self, frame: Frame, point: QPointF) -> str:
        word = self.stimulus.word_at(frame, point)
        lines = [] if word is None else [labels.word(self.moment, word)]
        if (n := self.pick(frame, point)) is not None:
            sure = self.scanpath.confidence[n]
            lines.append(
                f"Fixation {n + 1}: {number(self.scanpath.duration[n], 0)} ms"
                + (f", {sure:.0%} sure of its line" if sure >= 0 else "")
            )
        return "\n".join(lines)

    def data(self) -> pd.DataFrame:
        scanpath = self.scanpath
        table = pd.DataFrame(
            {
                "fixation": np.arange(len(scanpath)) + 1,
                "x": scanpath.x,
                "y": scanpath.y,
                "duration": scanpath.duration,
                "regression": scanpath.regression.astype(int),
                "excluded": scanpath.excluded.astype(int),
            }
        )
        return table[self.moment.first : self.moment.fixation + 1]


def _captions(moment: Moment, canvas: Canvas, numbered: bool, current_only: bool) -> None:
    scanpath, text = moment.scanpath, stimulus_of(moment.scanpath)
    blocks, theme, size = scanpath.layout.blocks, canvas.theme, canvas.theme.size
    lift = max(1.6 * text.unit * canvas.frame.scale, 0.9 * size)
    lift += size * (1.5 if numbered else 0.7)
    for block, caption in labels.captions(moment).items():
        current = block == moment.block
        if current_only and not current:
            continue
        left, top = canvas.frame.map(blocks.left[block], blocks.top[block])
        right, y = canvas.frame.map(blocks.right[block], 0)[0], top - lift
        room = (right if len(scanpath.blocks) > 1 else canvas.frame.rect.right()) - left
        line = wrap(caption, max(room * 0.95, 6 * size), theme.on_screen(size))[0]
        corners = left - 2, y - 0.6 * size, left + canvas.width(line, current) + 2, y + 0.6 * size
        canvas.in_pixels().boxes(*corners, Style(fill=theme.paper, opacity=0.85))
        canvas.text(left, y, line, theme.reader if current else theme.muted, 0, current)
        canvas.reserve(*corners)


def _numbers(moment: Moment, canvas: Canvas, tone: str) -> None:
    scanpath, text = moment.scanpath, stimulus_of(moment.scanpath)
    # The latest first: they are the ones to keep where there is no room for all.
    oldest = max(moment.first, moment.fixation - (60 if canvas.theme.live else 2000))
    clear = max(1.05 * text.unit * canvas.frame.scale, 0.5 * canvas.theme.size)
    (left, y), (right, _) = (canvas.frame.pixels(x, text.y) for x in (text.left, text.right))
    canvas.reserve(left - 3, y - clear + 0.1, right + 3, y + clear - 0.1)
    # Numbers sit between the lines, above or below their fixations.
    level = np.where(
        scanpath.line >= 0,
        ragged.take_or_nan(scanpath.layout.lines.y, scanpath.line),
        scanpath.y,
    )
    for n in range(moment.fixation, oldest - 1, -1):
        if not scanpath.excluded[n]:
            canvas.label(scanpath.x[n], level[n], str(n + 1), tone, clear)


def page_panel(scene: Scene) -> list[Chart]:
    return [Page(scene.moment, scene.options)]
