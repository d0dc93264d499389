"""The page marked up for correcting: line numbers, doubts, exclusions and the selection."""

from collections.abc import Collection

import numpy as np

from replay.analysis.moment import Moment
from replay.arrays import Ints
from replay.plotting.canvas.canvas import Canvas, Shape, Style
from replay.plotting.canvas.chart import LegendEntry
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.page import Page
from replay.plotting.figure_options import FigureOptions
from replay.reading.drift import DOUBTFUL


class CorrectingPage(Page):
    fades = False  # any fixation may be the one to correct

    def __init__(self, moment: Moment, options: FigureOptions, selection: Collection[int]) -> None:
        super().__init__(moment, options)
        self.selected = np.array(sorted(selection), int)
        # Room for the line numbers.
        left, top, right, bottom = self.bounds
        self.bounds = left - 2 * self.stimulus.unit, top, right, bottom

    def legend(self, theme: Theme) -> list[LegendEntry]:
        scanpath = self.scanpath
        line_off = scanpath.trace.gaze.screen_confidence[scanpath.presentation] < DOUBTFUL
        doubt = "The screen might be a line off" if line_off else "Doubtful line"
        return [*super().legend(theme), LegendEntry(doubt, Style(theme.model, 1.5), "diamond")]

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        scanpath, theme = self.scanpath, self.over_picture(canvas.theme)
        doubtful = np.flatnonzero(scanpath.confidence < DOUBTFUL)
        self._ring(canvas, doubtful, 2, Style(theme.model, 1.5), "diamond")
        x, y, arm = (
            scanpath.x[scanpath.excluded],
            scanpath.y[scanpath.excluded],
            0.6 * self.stimulus.unit,
        )
        for turn in (arm, -arm):
            canvas.segments(x - arm, y - turn, x + arm, y + turn, Style(theme.muted, 1.5))
        self._ring(canvas, self.selected, 3, Style(theme.ink, 1.5, (3, 2)), "circle")
        self._line_numbers(canvas, theme.model)

    def _ring(
        self, canvas: Canvas, fixations: Ints, spare: float, style: Style, shape: Shape
    ) -> None:
        x, y = self.scanpath.x[fixations], self.scanpath.y[fixations]
        canvas.dots(x, y, self.radius(canvas, fixations) + spare, style, shape)

    def _line_numbers(self, canvas: Canvas, tone: str) -> None:
        layout = self.scanpath.layout
        for block in self.scanpath.blocks:
            for number, line in enumerate(range(*layout.blocks.lines[block : block + 2]), 1):
                x, y = canvas.frame.map(layout.blocks.left[block], layout.lines.y[line])
                x = max(x - 8, canvas.frame.rect.left() + canvas.width(str(number)))
                canvas.text(x, y, str(number), tone, 1, bold=True)
