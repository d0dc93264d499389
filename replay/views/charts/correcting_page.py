"""The page marked up for correcting: line numbers, doubts, exclusions and the selection."""

from collections.abc import Collection

import numpy as np

from replay.models.drift import DOUBTFUL
from replay.models.moment import Moment
from replay.study.ragged import Ints
from replay.views.charts.page import Page
from replay.views.drawing.chart import Key
from replay.views.drawing.ink import Ink, Shape, Style
from replay.views.drawing.theme import Theme
from replay.views.options import FigureOptions


class CorrectingPage(Page):
    def __init__(self, moment: Moment, options: FigureOptions, selection: Collection[int]) -> None:
        super().__init__(moment, options)
        self.selected = np.array(sorted(selection), int)
        # Room for the line numbers.
        left, top, right, bottom = self.bounds
        self.bounds = left - 2 * self.stimulus.unit, top, right, bottom

    def legend(self, theme: Theme) -> list[Key]:
        return [*super().legend(theme), Key("Doubtful line", Style(theme.model, 1.5), "diamond")]

    def draw(self, ink: Ink) -> None:
        super().draw(ink)
        shown, theme = self.shown, self.over_picture(ink.theme)
        doubtful = np.flatnonzero(shown.confidence < DOUBTFUL)
        self._ring(ink, doubtful, 2, Style(theme.model, 1.5), "diamond")
        x, y, arm = shown.x[shown.excluded], shown.y[shown.excluded], 0.6 * self.stimulus.unit
        for turn in (arm, -arm):
            ink.segments(x - arm, y - turn, x + arm, y + turn, Style(theme.muted, 1.5))
        self._ring(ink, self.selected, 3, Style(theme.ink, 1.5, (3, 2)), "circle")
        self._line_numbers(ink, theme.model)

    def _ring(self, ink: Ink, fixations: Ints, spare: float, style: Style, shape: Shape) -> None:
        x, y = self.shown.x[fixations], self.shown.y[fixations]
        ink.dots(x, y, self.radius(ink, fixations) + spare, style, shape)

    def _line_numbers(self, ink: Ink, tone: str) -> None:
        layout = self.shown.layout
        for block in self.shown.blocks:
            for number, line in enumerate(range(*layout.blocks.lines[block : block + 2]), 1):
                x, y = ink.frame.map(layout.blocks.left[block], layout.lines.y[line])
                x = max(x - 8, ink.frame.rect.left() + ink.width(str(number)))
                ink.text(x, y, str(number), tone, 1, bold=True)
