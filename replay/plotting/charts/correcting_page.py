"""The page for correcting: the whole path as it was recorded, and the line of each fixation."""

from collections.abc import Collection
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from replay.analysis import line_queue
from replay.analysis.moment import Moment, Scanpath
from replay.arrays import Floats, Ints
from replay.phrases import counted
from replay.plotting.canvas.canvas import Canvas, Shape, Style
from replay.plotting.canvas.chart import LegendEntry
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import page_text
from replay.plotting.charts.page import Page
from replay.plotting.figure_options import FigureOptions
from replay.reading.checked_lines import numbered_on_screen

_COLOURS = 4  # of the theme's series, in turn: more would be harder to tell apart
_RADIUS = 0.42  # of a fixation, in `Stimulus.unit`s
_SMALLEST, _LARGEST = 2.2, 5.0  # pixels of that radius
_REACH = 16  # pixels from a fixation within which a click means it


def positions(scanpath: Scanpath) -> tuple[Floats, Floats]:
    """The x and y in pixels at which the correcting page draws each fixation.

    The drift is left in, as the lines are judged by it.
    """
    return scanpath.x, scanpath.trace.gaze.y_with_drift[scanpath.span]


class CorrectingPage(Page):
    about = (
        "Each dot is a fixation where it was recorded. It has the colour of the line that it was "
        "given, and a stalk to that line. A diamond marks each run of doubtful fixations."
    )

    def __init__(self, moment: Moment, options: FigureOptions, selection: Collection[int]) -> None:
        ground = [layer for layer in options.layers if layer in ("picture", "boxes")]
        super().__init__(moment, options.changed(layers=[*ground, "fixations"]))
        self.selected = np.array(sorted(selection), int)
        self.in_doubt = line_queue.screen_in_doubt(self.scanpath)
        self.notes = (f"{self.notes[0]} · {self._verdict()}",)
        # Room for the line numbers.
        left, top, right, bottom = self.bounds
        self.bounds = left - 2 * self.stimulus.unit, top, right, bottom

    def _verdict(self) -> str:
        gaze, presentation = self.scanpath.trace.gaze, self.scanpath.presentation
        if gaze.checked[presentation]:
            return "✓ checked"
        if np.isnan(gaze.screen_confidence[presentation]):
            return "not checked"
        return f"{counted(round(gaze.expected_errors[presentation]), 'error')} expected"

    def legend(self, theme: Theme) -> list[LegendEntry]:
        doubt = Style(theme.model, 1.5)
        return [
            LegendEntry("Fixation, tied to its line", Style(fill=theme.series[0]), "circle"),
            LegendEntry("The screen, or a stretch of it, might be a line off", doubt, "box")
            if self.in_doubt
            else LegendEntry("Doubtful", doubt, "diamond"),
        ]

    def draw(self, canvas: Canvas) -> None:
        scanpath, theme = self.scanpath, self.over_picture(canvas.theme)
        left, top, right, bottom = np.rint(self.bounds).tolist()
        canvas.extent = left - 2, top - 2, right + 2, bottom + 2  # so that panning repaints nothing
        text = scanpath.key.screen, self.stimulus.text_key, self.layers, self.bounds
        canvas.layer("text to correct", text, partial(self._text, theme))
        canvas.layer("path to correct", (scanpath, self.layers), partial(self._whole_path, theme))
        self._ring(canvas, np.array([self.moment.fixation]), 2.5, Style(theme.ink, 2), "circle")
        self._ring(canvas, self.selected, 5, Style(theme.ink, 1, (3, 2)), "circle")

    def _text(self, theme: Theme, canvas: Canvas) -> None:
        if "picture" in self.layers:
            self.stimulus.draw_picture(canvas)
        if "boxes" in self.layers:
            self.stimulus.draw_boxes(canvas)
        self._lines(canvas, theme)
        if "picture" not in self.layers:
            page_text.draw(self.stimulus, canvas)

    def _whole_path(self, theme: Theme, canvas: Canvas) -> None:
        self._fixations(canvas, theme)
        if self.in_doubt:
            canvas.boxes(*self.bounds, Style(theme.model, 1.5))
        else:
            places = line_queue.places_to_check(self.scanpath)
            self._ring(canvas, places, 3, Style(theme.model, 1.5), "diamond")

    def _tones(self, line: Ints) -> Ints:
        """Each line's colour, as an index into the theme's series."""
        return (numbered_on_screen(self.scanpath.layout, self.scanpath.screen, line) - 1) % _COLOURS

    def _lines(self, canvas: Canvas, theme: Theme) -> None:
        """Draw a coloured band behind each line, and the line's number in its paragraph."""
        layout, unit = self.scanpath.layout, self.stimulus.unit
        for block in self.scanpath.blocks:
            lines = np.arange(*layout.blocks.lines[block : block + 2])
            for number, (line, tone) in enumerate(zip(lines, self._tones(lines), strict=True), 1):
                left, right, level = (
                    layout.lines.left[line],
                    layout.lines.right[line],
                    layout.lines.y[line],
                )
                band = Style(fill=theme.series[tone], opacity=0.16)
                canvas.boxes(left, level - 0.8 * unit, right, level + 0.8 * unit, band)
                x, y = canvas.frame.map(self.bounds[0], level)
                beside = canvas.frame.map(layout.blocks.left[block], level)[0] - 8
                x = max(beside, x + canvas.width(str(number), bold=True) + 2)
                canvas.text(x, y, str(number), theme.series[tone], 1, bold=True)

    def _fixations(self, canvas: Canvas, theme: Theme) -> None:
        scanpath, radius = self.scanpath, self._radius(canvas)
        (x, y), line, out = positions(scanpath), scanpath.line, scanpath.excluded
        kept = np.flatnonzero(~out & np.isfinite(x + y))
        a, b = kept[:-1], kept[1:]
        along = (line[a] == line[b]) & (line[b] >= 0)
        between = Style(theme.pale(theme.muted, 0.4))
        canvas.segments(x[a[~along]], y[a[~along]], x[b[~along]], y[b[~along]], between)
        tones = np.where(line < 0, -1, self._tones(line))
        for tone, colour in enumerate(theme.series[:_COLOURS]):
            own, read = np.flatnonzero(tones == tone), along & (tones[b] == tone)
            canvas.segments(x[a[read]], y[a[read]], x[b[read]], y[b[read]], Style(colour))
            level = scanpath.layout.lines.y[line[own]]
            canvas.segments(x[own], y[own], x[own], level, Style(theme.pale(colour, 0.55)))
            canvas.dots(x[own], y[own], radius, Style(fill=colour))
        self._ring(canvas, kept[line[kept] < 0], 0, Style(theme.muted), "circle")
        arm = 0.6 * self.stimulus.unit
        for turn in (arm, -arm):
            cross = x[out] - arm, y[out] - turn, x[out] + arm, y[out] + turn
            canvas.segments(*cross, Style(theme.muted, 1.5))

    def _radius(self, canvas: Canvas) -> float:
        return min(max(_RADIUS * self.stimulus.unit * canvas.frame.scale, _SMALLEST), _LARGEST)

    def _ring(
        self, canvas: Canvas, fixations: Ints, spare: float, style: Style, shape: Shape
    ) -> None:
        x, y = positions(self.scanpath)
        canvas.dots(x[fixations], y[fixations], self._radius(canvas) + spare, style, shape)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        return frame.nearest(point, *positions(self.scanpath), _REACH)
