"""The page at one moment: the scanpath, the perceptual window and the words processed so far."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.models import window
from replay.models.moment import Moment
from replay.phrases import number
from replay.study.ragged import Floats, Ints
from replay.views.charts import lettering, page_labels, wording
from replay.views.charts.page_chart import PageChart
from replay.views.charts.stimulus import stimulus_of
from replay.views.drawing.chart import Key
from replay.views.drawing.frame import Frame
from replay.views.drawing.ink import Ink, Style
from replay.views.drawing.theme import Theme
from replay.views.options import FigureOptions

LAYERS = {
    "picture": "The screen's picture",
    "boxes": "Word boxes",
    "tints": "Processed words",
    "window": "Perceptual window",
    "fixations": "Fixations",
    "saccades": "Saccades",
    "coming": "Coming fixations",
    "recorded": "Recorded positions",
    "captions": "Paragraph captions",
}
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


class Page(PageChart):
    weight = 1.5

    def __init__(self, moment: Moment, options: FigureOptions) -> None:
        shown = self.shown = moment.shown
        self.moment, self.stimulus = moment, stimulus_of(shown)
        self.layers = frozenset(options.layers) - (set() if self.stimulus.picture else {"picture"})
        self.crop, self.numbered = options.crop, options.numbers
        self.bounds = self.stimulus.bounds(self.crop, moment.block)
        self.title, self.notes = wording.goal(shown), (wording.place(moment),)
        self.captioned = "captions" in self.layers and bool(shown.goal)
        self.headroom = 1.4 * self.captioned + self.numbered
        correction = np.hypot(shown.x - shown.recorded[0], shown.y - shown.recorded[1])
        self.moved = correction > 1.2 * self.stimulus.unit

    def marks(self, theme: Theme) -> Marks:
        return Marks.of(self.over_picture(theme), "picture" in self.layers)

    def over_picture(self, theme: Theme) -> Theme:
        return theme.over(self.stimulus.dark_picture) if "picture" in self.layers else theme

    def legend(self, theme: Theme) -> list[Key]:
        marks, shown = Marks.of(theme), self.shown
        keys = [
            ("fixations", True, Key("Fixation (area: duration)", marks.past, "circle")),
            ("saccades", shown.blocks, Key("Regression", marks.regression, "arc")),
            ("window", shown.blocks and not self.moment.whole, Key("Window", marks.window, "box")),
            ("tints", shown.blocks, Key("Processed", Style(fill=theme.tint(0)), "box")),
            ("tints", shown.goal, Key("Like the goal", Style(fill=theme.tint(1)), "box")),
            ("recorded", self.moved.any(), Key("As recorded", marks.recorded, "square")),
        ]
        return [key for layer, present, key in keys if present and layer in self.layers]

    def draw(self, ink: Ink) -> None:
        moment, shown, layers = self.moment, self.shown, self.layers
        now = moment.fixation
        settled = max(moment.first, moment.fixation // _BATCH * _BATCH)
        ink.layer("ground", (shown, layers), self._ground)
        if "tints" in layers:
            seen = shown.processed_at <= now
            tints = np.full(len(seen), np.nan)
            tints[seen] = np.nan_to_num(shown.trace.intake.cosine[shown.intake[seen]]) / _FULL_TINT
            self.stimulus.tint(ink, tints, under="picture" in layers)
        if "coming" in layers and "fixations" in layers and not moment.whole:
            # A kept layer holds them all, and the past is painted over it.
            start = now + 1 if ink.layers is None else 0
            ink.layer("coming", (shown, layers), partial(self._coming, start))
        if settled > moment.first:
            key = shown, layers, moment.first, settled
            ink.layer("past", key, partial(self._path, moment.first, settled))
        self._path(settled, now + 1, ink)
        if not moment.whole:
            self._current(ink)
        if "picture" not in layers:
            ink.layer("words", shown, partial(lettering.draw, self.stimulus))
        if self.captioned:
            page_labels.captions(moment, ink, self.numbered, self.crop == "paragraph")
        if self.numbered:
            page_labels.numbers(moment, ink, self.over_picture(ink.theme).reader)

    def _ground(self, ink: Ink) -> None:
        if "picture" in self.layers:
            self.stimulus.draw_picture(ink)
        if "boxes" in self.layers:
            self.stimulus.draw_boxes(ink)

    def radius(self, ink: Ink, fixations: Ints | slice) -> Floats:
        return np.maximum(self.stimulus.radius[fixations] * ink.frame.scale, 1)

    def _circles(self, ink: Ink, fixations: Ints, style: Style) -> None:
        ink.dots(
            self.shown.x[fixations], self.shown.y[fixations], self.radius(ink, fixations), style
        )

    def _coming(self, start: int, ink: Ink) -> None:
        self._circles(
            ink, np.flatnonzero(~self.shown.excluded[start:]) + start, self.marks(ink.theme).coming
        )

    def _path(self, start: int, stop: int, ink: Ink) -> None:
        shown = self.shown
        marks = self.marks(ink.theme)
        x = self.shown.x
        y = self.shown.y
        kept = np.flatnonzero(~shown.excluded[:stop] & np.isfinite(x[:stop] + y[:stop]))
        kept = kept[kept >= self.moment.first]
        source = kept[:-1][kept[1:] >= start]
        target = kept[1:][kept[1:] >= start]
        new = kept[kept >= start]
        if "saccades" in self.layers:
            back = shown.regression[target]
            a, b = source[~back], target[~back]
            ink.segments(x[a], y[a], x[b], y[b], marks.saccade)
            self._arcs(ink, source[back], target[back], marks.regression)
        if "recorded" in self.layers and len(moved := new[self.moved[new]]):
            raw_x, raw_y = (values[moved] for values in shown.recorded)
            ink.segments(raw_x, raw_y, x[moved], y[moved], marks.recorded)
            ink.dots(raw_x, raw_y, 0.14 * ink.theme.size, marks.recorded, "square")
        if "fixations" in self.layers:
            self._circles(ink, new, marks.past)

    def _arcs(self, ink: Ink, source: Ints, target: Ints, style: Style) -> None:
        """Regressions bow under the line, clear of the forward saccades that they retrace."""
        x, y, unit = self.shown.x, self.shown.y, self.stimulus.unit
        sag = np.minimum(1.7 * unit, 0.25 * abs(x[target] - x[source]) + 0.6 * unit)
        ink.arcs(x[source], y[source], x[target], y[target], sag, style)

    def _current(self, ink: Ink) -> None:
        shown, now, marks = self.shown, np.array([self.moment.fixation]), self.marks(ink.theme)
        if "window" in self.layers and (line := shown.line[now])[0] >= 0:
            layout, blocks = shown.layout, shown.layout.blocks
            block, y = layout.lines.block[line], layout.lines.y[line]
            character = blocks.character[block]
            half = np.maximum(1.5 * character, 0.8 * ink.theme.size / ink.frame.scale)
            half = np.minimum(half, blocks.pitch[block] / 2)
            # It ends with the paragraph, as nothing beyond can be processed.
            ends = blocks.left[block] - character, blocks.right[block] + character
            edges = window.edges(layout, block, shown.x[now], shown.settings)
            behind, ahead = np.clip(edges, *ends)
            ink.boxes(behind, y - half, ahead, y + half, marks.window)
        if "fixations" in self.layers:
            self._circles(ink, now, marks.coming if shown.excluded[now] else marks.current)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        reach = max(_REACH, 1.5 * self.stimulus.unit * frame.scale)
        return frame.nearest(point, self.shown.x, self.shown.y, reach)

    def explain(self, frame: Frame, point: QPointF) -> str:
        word = self.stimulus.word_at(frame, point)
        lines = [] if word is None else [wording.word(self.moment, word)]
        if (n := self.pick(frame, point)) is not None:
            sure = self.shown.confidence[n]
            lines.append(
                f"Fixation {n + 1}: {number(self.shown.duration[n], 0)} ms"
                + (f", {sure:.0%} sure of its line" if sure >= 0 else "")
            )
        return "\n".join(lines)

    def data(self) -> pd.DataFrame:
        shown = self.shown
        table = pd.DataFrame(
            {
                "fixation": np.arange(len(shown)) + 1,
                "x": shown.x,
                "y": shown.y,
                "duration": shown.duration,
                "regression": shown.regression.astype(int),
                "excluded": shown.excluded.astype(int),
            }
        )
        return table[self.moment.first : self.moment.fixation + 1]
