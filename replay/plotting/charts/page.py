"""The page at one moment: the scanpath, the perceptual window and the words processed so far."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, QRectF

from replay import ragged
from replay.analysis.moment import GLANCED, Moment, StopOnText
from replay.arrays import Bools, Floats, Ints
from replay.phrases import counted, number
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Chart, ColourBar, LegendEntry, Range, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import LIGHT, Theme
from replay.plotting.charts import labels, page_notes, page_text
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.shading import Shading
from replay.plotting.charts.stimulus import DEEPEST_ARC, Bounds, Stimulus, stimulus_of
from replay.plotting.charts.stops import stop_marks
from replay.plotting.charts.word_values import shading_of
from replay.plotting.figure_options import FigureOptions
from replay.reading import perceptual_window
from replay.stopping.registry import STOPS

_FULL_TINT = 0.5  # cosine
_REACH = 16  # pixels from a fixation within which a click means it
_BATCH = 40  # fixations that are kept painted together
# How strongly fixations are drawn as they age: the oldest, then the latest, `_AT_A_TIME`.
_FADED, _FRESH = 0.55, (0.7, 1.0, 1.4)
_AT_A_TIME = 3
_TRAIL = 7  # batches, a long page's worth: in a replay, older fixations have faded away
_THINNEST = 1 / 3  # pixels: the 0.25 pt that journals still print


@dataclass(frozen=True)
class Marks:
    """The style of each kind of mark on a page."""

    past: Style
    current: Style
    coming: Style
    glance: Style
    saccade: Style
    regression: Style
    window: Style
    recorded: Style

    @staticmethod
    @lru_cache(maxsize=64)
    def of(
        theme: Theme, on_picture: bool = False, character: float = 10, strength: float = 1
    ) -> "Marks":
        """The styles for a page whose characters are drawn `character` pixels wide: lines thin as
        the text shrinks. A `strength` below 1 fades them."""
        # Qt strokes lines of one pixel many times faster than wider ones.
        thin = float(np.clip(character / 9, _THINNEST, 1.0 if theme.live else 0.7))

        def pale(tone: str, share: float) -> str:
            # Pale lines would be lost on a picture.
            share = min(share * strength, 1)
            # On a dark ground, a weak line needs more of its colour to be seen at all.
            return tone if on_picture else theme.pale(tone, share**0.5 if theme.dark else share)

        line = max(thin * min(strength, 1), _THINNEST) if on_picture else thin
        wash = (0.24 if theme.dark else 0.16) * strength
        return Marks(
            past=Style(pale(theme.reader, 0.72), line, fill=theme.reader, opacity=wash),
            current=Style(theme.reader, 2 * thin, fill=theme.reader, opacity=0.38),
            coming=Style(pale(theme.faint, 0.5), thin),
            glance=stop_marks(theme)[GLANCED].style,
            saccade=Style(pale(theme.reader, 0.52 * strength**0.1), line),
            regression=Style(pale(theme.regression, 0.9), min(1.3 * line, 1)),
            window=Style(theme.ink, 1.3 * thin, fill=theme.reader, opacity=0.07),
            recorded=Style(pale(theme.muted, 0.5), line),
        )


class PageChart(Chart):
    """A chart in the screen's own pixels, with the same scale on both axes."""

    stimulus: Stimulus
    bounds: Bounds
    headroom = 0.0  # lines of type above the text, for captions
    margin = 0.0  # sizes of the type to the right of the text, for captions and flags

    def extent(self, scale: float, theme: Theme) -> Bounds:
        """The page's bounds, widened by the room that captions and flags need at this scale."""
        (left, top, right, bottom), size = self.bounds, theme.size / scale
        return left, top - self.headroom * size, right + self.margin * size, bottom

    def _fit(self, width: float, height: float, theme: Theme) -> float:
        left, top, right, bottom = self.bounds
        tall = max(height - self.headroom * theme.size, 10) / (bottom - top)
        # Beyond this a short text would look like a poster.
        largest = theme.size * (1.25 if theme.live else 0.8) / self.stimulus.unit
        return min(max(width - self.margin * theme.size, 10) / (right - left), tall, largest)

    def ranges(self, rect: QRectF, theme: Theme) -> tuple[Range, Range]:
        scale = self._fit(rect.width(), rect.height(), theme)
        left, top, right, bottom = self.extent(scale, theme)
        x, y = (left + right) / 2, (top + bottom) / 2
        across, down = rect.width() / scale / 2, rect.height() / scale / 2
        return (x - across, x + across), (y + down, y - down)

    def height(self, width: float, theme: Theme) -> float:
        # A video is to fit a monitor, with its plots under the page.
        scale = self._fit(width, (0.36 if theme.live else 1.3) * width, theme)
        return (self.bounds[3] - self.bounds[1]) * scale + self.headroom * theme.size

    def type_size(self, frame: Frame, theme: Theme) -> float:
        """The font size of the page's smallest words as drawn in this frame, in pixels."""
        paragraphs = page_text.typeset(self.stimulus, theme.font).values()
        return min((one.size for one in paragraphs), default=np.inf) * frame.scale


class Page(PageChart):
    """The chart of a screen's text with one reader's scanpath, up to a moment."""

    weight = 1.5
    about = (
        "Circles are fixations, larger when longer, and lines are the saccades between them. "
        "A word is tinted once it has lain in the perceptual window, the span of characters that "
        "a fixation takes in. Similarity is the cosine between the goal and the words processed. "
        "Flags mark the words at which the reader and each rule stopped. A glance is a fixation or "
        "two on another paragraph, and is no stop."
    )

    def __init__(self, moment: Moment, options: FigureOptions) -> None:
        scanpath = self.scanpath = moment.scanpath
        self.moment, self.stimulus = moment, stimulus_of(scanpath)
        self.layers = frozenset(options.layers) - (set() if self.stimulus.picture else {"picture"})
        self.numbered = options.numbers
        self.fading = options.fade and not moment.whole
        self.only = moment.block if options.crop == "paragraph" else None
        self.bounds = left, top, right, bottom = self.stimulus.bounds(options.crop, moment.block)
        x, y = scanpath.x, scanpath.y
        self.inside = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
        self.title, self.notes = labels.goal(scanpath), (labels.place(moment),)
        if moment.whole and self.only is None and self.left_out:
            self.notes = (f"{self.notes[0]} · {self.left_out}",)
        self.captions = labels.captions(moment) if "captions" in self.layers else {}
        self.captions = {b: text for b, text in self.captions.items() if self.only in (None, b)}
        self.stops = self._stops() if "stops" in self.layers and scanpath.goal else []
        self.names_stops = not options.plots_gap
        flagged = (stop_marks(LIGHT)[stop.name].label for stop in self.stops)
        self.inscriptions = (*self.captions.values(), *flagged)
        annotated = scanpath.goal and self.layers & {"captions", "stops"}
        self.margin = page_notes.MARGIN if annotated and self.stimulus.close_set else 0
        self.headroom = (
            1.4 * ("captions" in self.layers and bool(scanpath.goal and scanpath.blocks))
            + self.numbered
        )
        correction = np.hypot(x - scanpath.recorded[0], y - scanpath.recorded[1])
        self.moved = correction > 1.2 * self.stimulus.unit
        self.shading = shading_of(scanpath, options.tint) if options.tint else None

    def _stops(self) -> list[StopOnText]:
        """The stops to flag: those of the current visit, and of each other paragraph's first.

        In a replay, the other paragraphs show only where the reader left them.
        """
        moment, scanpath = self.moment, self.scanpath
        stops, visits = scanpath.first_stops, scanpath.trace.visits
        if moment.visit is not None and visits.number[moment.visit] > 1:
            stops = [stop for stop in stops if visits.block[stop.visit] != moment.block]
            stops += scanpath.stops_in(moment.visit)
        if not moment.whole:
            stops = [s for s in stops if s.visit == moment.visit or s.name not in STOPS]
        return [stop for stop in stops if self.only in (None, visits.block[stop.visit])]

    def _flagged(self, stop: StopOnText) -> bool:
        """Whether a stop's flag shows now. One still to come shows with the coming fixations."""
        reached = stop.fixation <= self.moment.fixation or "coming" in self.layers
        return reached and self.moment.first <= stop.fixation

    @property
    def left_out(self) -> str:
        """A note of how many fixations lie outside the crop, or "" if none does."""
        beyond = (~self.inside & ~self.scanpath.excluded)[
            self.moment.first : self.moment.fixation + 1
        ]
        return (
            f"{counted(int(beyond.sum()), 'fixation')} outside the picture" if beyond.any() else ""
        )

    @property
    def caption(self) -> str:
        moment, drawn = self.moment, self.layers
        tinted = "Tinted words have been processed" + (
            ", and are darker where they are more similar to the goal" if self.scanpath.goal else ""
        )
        parts = {
            "fixations": "Circles are fixations, with areas in proportion to their durations"
            + (", and older ones are paler" if self.fading else "")
            + ("; dashed ones are glances" if self.scanpath.glance.any() else ""),
            "stops": "Flags mark the words at which the reader and each rule stopped, or the "
            "furthest word of a paragraph that was finished"
            if self.stops
            else "",
            "saccades": "Straight lines are forward saccades, and arcs are regressions",
            "window": "" if moment.whole else "The box is the perceptual window",
            "tints": f"Words are tinted by {self.shading.title}" if self.shading else tinted,
            "recorded": "Small squares mark where corrected fixations were recorded"
            if self.moved.any()
            else "",
        }
        marks = [text for layer, text in parts.items() if layer in drawn]
        return sentences(labels.place(moment), self.title, *marks, self.left_out)

    def marks(self, canvas: Canvas, strength: float = 1) -> Marks:
        theme, character = self.over_picture(canvas.theme), self.stimulus.unit * canvas.frame.scale
        return Marks.of(theme, "picture" in self.layers, round(character, 1), strength)

    def over_picture(self, theme: Theme) -> Theme:
        return theme.over(self.stimulus.dark_picture) if "picture" in self.layers else theme

    def legend(self, theme: Theme) -> list[LegendEntry]:
        marks, scanpath = Marks.of(theme), self.scanpath
        processed = scanpath.blocks and not (scanpath.goal or self.shading)
        keys = [
            ("fixations", True, LegendEntry("Fixation (area: duration)", marks.past, "circle")),
            ("fixations", scanpath.glance.any(), LegendEntry("Glance", marks.glance, "circle")),
            ("saccades", scanpath.blocks, LegendEntry("Regression", marks.regression, "arc")),
            (
                "window",
                scanpath.blocks and not self.moment.whole,
                LegendEntry("Perceptual window", marks.window, "box"),
            ),
            ("tints", processed, LegendEntry("Processed word", Style(fill=theme.tint(0)), "box")),
            ("recorded", self.moved.any(), LegendEntry("As recorded", marks.recorded, "square")),
        ]
        # Small print may have no room to name a flag. On the screen, hovering does.
        named = {stop.name for stop in self.stops if self.names_stops and not theme.live}
        keys += [("stops", n in named, LegendEntry(*mark)) for n, mark in stop_marks(theme).items()]
        own = self.shading.legend(theme) if self.shading and "tints" in self.layers else []
        return [*(key for layer, present, key in keys if present and layer in self.layers), *own]

    def colour_bar(self, theme: Theme) -> ColourBar | None:
        tinted = "tints" in self.layers and self.scanpath.blocks
        if not (tinted and (self.shading or self.scanpath.goal)):
            return None
        return (self.shading or self._processed(0, 0)).colour_bar(theme)

    def _processed(self, start: float, stop: float) -> Shading:
        """Tints, by similarity to the goal, for the words that were processed at the fixations from
        `start` up to but not including `stop`."""
        scanpath = self.scanpath
        seen = (start <= scanpath.processed_at) & (scanpath.processed_at < stop)
        cosines = np.full(len(seen), np.nan)
        cosines[seen] = np.nan_to_num(scanpath.trace.processed.cosine[scanpath.processed[seen]])
        return Shading("Similarity to the goal (cosine)", cosines, 0, _FULL_TINT, open_ended=True)

    def _tints(self, canvas: Canvas) -> None:
        def draw(shading: Shading, on: Canvas) -> None:
            shading.draw(self.stimulus, on, "picture" in self.layers, self.only)

        key, end = (self.stimulus.tint_key, self.layers, self.only), self.moment.fixation + 1
        if self.shading:
            canvas.layer("tints", (key, self.shading), partial(draw, self.shading))
            return
        # Out of step with the batches of fixations, so that no frame repaints both.
        settled = end if canvas.layers is None else end - (end + _BATCH // 2) % _BATCH
        canvas.layer(
            "tints", (key, settled), lambda on: draw(self._processed(-np.inf, settled), on)
        )
        draw(self._processed(settled, end), canvas)

    def draw(self, canvas: Canvas) -> None:
        moment, scanpath, layers = self.moment, self.scanpath, self.layers
        now, text, look = moment.fixation, self.stimulus, (layers, self.only)
        left, top, right, bottom = self.extent(canvas.frame.scale, canvas.theme)
        # In whole pixels, so that a view which stops at the page's edge lies inside it.
        canvas.extent = left // 1 - 1, top // 1 - 1, right // 1 + 2, bottom // 1 + 2
        if layers & {"picture", "boxes"}:
            canvas.layer("ground", (scanpath, look), self._ground)
        if "tints" in layers:
            self._tints(canvas)
        if "coming" in layers and "fixations" in layers and not moment.whole:
            # A kept layer holds them all, and the past is painted over it.
            start = now + 1 if canvas.layers is None else 0
            canvas.layer("coming", (text.path_key, look), partial(self._coming, start))
        self._past(canvas)
        if not moment.whole:
            self._current(canvas)
        if "picture" not in layers:
            write = partial(page_text.draw, text, only=self.only)
            canvas.layer("words", (text.text_key, look), write)
        if self.captions or self.stops:
            self._write_notes(canvas)
        if self.numbered:
            _numbers(moment, canvas, self.over_picture(canvas.theme).reader, self._shown(canvas))

    def notes_at(self, scale: float, theme: Theme) -> page_notes.Notes:
        """Where the captions and flags go when the page is drawn at this scale."""
        scale, marks = round(scale, 9), stop_marks(theme)  # panning leaves rounding errors in it
        lift = 1.6 * self.stimulus.unit * scale + theme.size * (1.7 if self.numbered else 0.7)
        tagged = bool(self.margin) or not self.numbered  # numbers need the room between the lines
        return page_notes.place(
            self.stimulus,
            self.only,
            self.extent(scale, theme),
            scale,
            theme,
            lift if "captions" in self.layers else None,
            tuple((stop, self.worded(marks[stop.name].label) * tagged) for stop in self.stops),
        )

    def _write_notes(self, canvas: Canvas) -> None:
        moment, notes = self.moment, self.notes_at(canvas.frame.scale, canvas.theme)
        captions = {block: self.worded(text) for block, text in self.captions.items()}
        page_notes.draw_captions(canvas, notes, captions, moment.block)
        flags = {
            flag: flag.stop.visit == moment.visit and flag.stop.fixation <= moment.fixation
            for flag in notes.flags
            if self._flagged(flag.stop)
        }
        if flags:
            page_notes.draw_flags(canvas, flags)

    def _shown(self, canvas: Canvas) -> Bools:
        """Which fixations to draw, (fixations,). A figure leaves out those beyond its crop, to have
        no half circles at its edge; the window keeps them, for zooming out."""
        kept = ~self.scanpath.excluded
        return kept if canvas.theme.live and self.only is None else kept & self.inside

    def _past(self, canvas: Canvas) -> None:
        first, end = self.moment.first, self.moment.fixation + 1
        old, fresh = (_FADED, _FRESH) if self.fading else (1, ())
        aged = max(end - _AT_A_TIME * len(fresh), first)
        settled = max(aged // _BATCH * _BATCH, first) if canvas.layers is not None else first
        # Each batch has a layer of its own, so that no frame repaints more than one.
        edges = [max(settled - n * _BATCH, first) for n in range(_TRAIL, -1, -1)]
        for start, stop in pairwise(edges if self.fading else (first, settled)):
            if start < stop:
                name = f"past {start // _BATCH % _TRAIL}"
                key = self.stimulus.path_key, self.layers, self.only, first, start, stop, old
                canvas.inked = self.stimulus.around(start, stop) if self.fading else None
                canvas.layer(name, key, partial(self._path, start, stop, old))
        canvas.inked = None
        self._path(settled, aged, old, canvas)
        for n, strength in enumerate(fresh):
            start = end - _AT_A_TIME * (len(fresh) - n)
            self._path(max(start, first), start + _AT_A_TIME, strength, canvas)

    def _ground(self, canvas: Canvas) -> None:
        if "picture" in self.layers:
            self.stimulus.draw_picture(canvas)
        if "boxes" in self.layers:
            self.stimulus.draw_boxes(canvas)

    def radius(self, canvas: Canvas, fixations: Ints | slice) -> Floats:
        return (self.stimulus.radius[fixations] * canvas.frame.scale).clip(min=0.6)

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
            np.flatnonzero(self._shown(canvas)[start:]) + start,
            self.marks(canvas).coming,
        )

    @cached_property
    def _kept(self) -> Ints:
        scanpath = self.scanpath
        kept = np.flatnonzero(~scanpath.excluded & np.isfinite(scanpath.x + scanpath.y))
        return kept[kept >= self.moment.first]

    def _path(self, start: int, stop: int, strength: float, canvas: Canvas) -> None:
        """Draws the fixations from `start` up to `stop`, and the saccade into each."""
        if stop <= start:
            return
        scanpath, marks, shown = self.scanpath, self.marks(canvas, strength), self._shown(canvas)
        x, y = scanpath.x, scanpath.y
        begin, end = np.searchsorted(self._kept, [start, stop])
        kept = self._kept[max(begin - 1, 0) : end]
        drawn = (kept[1:] >= start) & shown[kept[:-1]] & shown[kept[1:]]
        source, target = kept[:-1][drawn], kept[1:][drawn]
        new = kept[(kept >= start) & shown[kept]]
        if "saccades" in self.layers:
            back = scanpath.regression[target]
            a, b = source[~back], target[~back]
            canvas.segments(x[a], y[a], x[b], y[b], marks.saccade)
            if back.any():
                self._arcs(canvas, source[back], target[back], marks.regression)
        # In a replay the stalks go as their fixations age, or a drifting page would be all stalks.
        stalks = "recorded" in self.layers and not (self.fading and strength == _FADED)
        if stalks and len(moved := new[self.moved[new]]):
            raw_x, raw_y = (values[moved] for values in scanpath.recorded)
            canvas.segments(raw_x, raw_y, x[moved], y[moved], marks.recorded)
            size = 0.18 * self.stimulus.unit * canvas.frame.scale
            canvas.dots(raw_x, raw_y, size, marks.recorded, "square")
        if "fixations" in self.layers:
            glance = scanpath.glance[new]
            self._circles(canvas, new[~glance], marks.past)
            if glance.any():
                self._circles(canvas, new[glance], marks.glance)

    def _arcs(self, canvas: Canvas, source: Ints, target: Ints, style: Style) -> None:
        """Draws regressions as arcs under the line, clear of the saccades that they retrace."""
        x, y, unit = self.scanpath.x, self.scanpath.y, self.stimulus.unit
        sag = np.minimum(DEEPEST_ARC * unit, 0.25 * abs(x[target] - x[source]) + 0.6 * unit)
        canvas.arcs(x[source], y[source], x[target], y[target], sag, style)

    def _current(self, canvas: Canvas) -> None:
        scanpath, now, marks = (
            self.scanpath,
            np.array([self.moment.fixation]),
            self.marks(canvas),
        )
        glancing = self.moment.glancing  # a glance takes in no words
        if "window" in self.layers and not glancing and (line := scanpath.line[now])[0] >= 0:
            layout, blocks = scanpath.layout, scanpath.layout.blocks
            block, y = layout.lines.block[line], layout.lines.y[line]
            character = blocks.character[block]
            half = np.minimum(1.5 * character, blocks.pitch[block] / 2)
            # It ends with the paragraph, as nothing beyond can be processed.
            ends = blocks.left[block] - character, blocks.right[block] + character
            edges = perceptual_window.edges(layout, block, scanpath.x[now], scanpath.settings)
            behind, ahead = np.clip(edges, *ends)
            canvas.boxes(behind, y - half, ahead, y + half, marks.window)
        if "fixations" in self.layers:
            style = replace(marks.current, dash=marks.glance.dash) if glancing else marks.current
            self._circles(canvas, now, marks.coming if scanpath.excluded[now] else style)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        reach = max(_REACH, 1.5 * self.stimulus.unit * frame.scale)
        return frame.nearest(point, self.scanpath.x, self.scanpath.y, reach)

    def explain(self, frame: Frame, point: QPointF) -> str:
        word = self.stimulus.word_at(frame, point)
        lines = [] if word is None else [labels.word(self.moment, word)]
        if word is not None and self.shading:
            lines.append(f"{self.shading.title}: {self.shading.value_of(word)}")
        lines += [
            f"{stop_marks(LIGHT)[stop.name].label} here."
            for stop in self.stops
            if stop.word == word
        ]
        if (n := self.pick(frame, point)) is not None:
            sure = self.scanpath.confidence[n]
            lines.append(
                f"Fixation {n + 1}: {number(self.scanpath.duration[n], 0)} ms"
                + ", a glance" * bool(self.scanpath.glance[n])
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
                "glance": scanpath.glance.astype(int),
            }
        )
        return table[self.moment.first : self.moment.fixation + 1]


def _numbers(moment: Moment, canvas: Canvas, tone: str, shown: Bools) -> None:
    scanpath, text = moment.scanpath, stimulus_of(moment.scanpath)
    # The latest first: they are the ones to keep where there is no room for all.
    oldest = max(moment.first, moment.fixation - (60 if canvas.theme.live else 2000))
    clear = 1.05 * text.unit * canvas.frame.scale
    (left, y), (right, _) = (canvas.frame.pixels(x, text.y) for x in (text.left, text.right))
    canvas.reserve(left - 3, y - clear + 0.1, right + 3, y + clear - 0.1)
    # Numbers sit between the lines, above or below their fixations.
    level = np.where(
        scanpath.line >= 0,
        ragged.take_or_nan(scanpath.layout.lines.y, scanpath.line),
        scanpath.y,
    )
    for n in range(moment.fixation, oldest - 1, -1):
        if shown[n]:
            canvas.label(scanpath.x[n], level[n], str(n + 1), tone, clear)


def page_panel(scene: Scene) -> list[Chart]:
    return [Page(scene.moment, scene.options)]
