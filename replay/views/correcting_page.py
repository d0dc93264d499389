"""The page marked up for correcting: line numbers, doubts, exclusions and the selection."""

from collections.abc import Collection

import numpy as np

from replay.models.drift import DOUBTFUL
from replay.models.moment import Moment
from replay.views.chart import Key
from replay.views.ink import Ink, Style
from replay.views.page import Page
from replay.views.theme import Theme


class CorrectingPage(Page):
    def __init__(
        self, moment: Moment, layers: Collection[str], crop: str, selection: Collection[int]
    ) -> None:
        super().__init__(moment, layers, crop)
        self.selected = np.array(sorted(selection), int)
        # Room for the line numbers.
        left, top, right, bottom = self.bounds
        self.bounds = left - 2 * self.stimulus.unit, top, right, bottom

    def legend(self, theme: Theme) -> list[Key]:
        return [*super().legend(theme), Key("Doubtful line", Style(theme.model, 1.5), "diamond")]

    def draw(self, ink: Ink) -> None:
        super().draw(ink)
        shown, theme, selected = self.shown, ink.theme, self.selected
        doubtful, out = np.flatnonzero(shown.confidence < DOUBTFUL), np.flatnonzero(shown.excluded)
        ink.dots(
            shown.x[doubtful],
            shown.y[doubtful],
            self.radius(ink, doubtful) + 2,
            Style(theme.model, 1.5),
            "diamond",
        )
        for turn in (1, -1):
            arm = 0.6 * self.stimulus.unit
            x, y = shown.x[out], shown.y[out]
            ink.segments(x - arm, y - turn * arm, x + arm, y + turn * arm, Style(theme.muted, 1.5))
        ink.dots(
            shown.x[selected],
            shown.y[selected],
            self.radius(ink, selected) + 3,
            Style(theme.ink, 1.5, (3, 2)),
        )
        layout = shown.layout
        for block in shown.blocks:
            for line_number, line in enumerate(range(*layout.blocks.lines[block : block + 2]), 1):
                (x,), (y,) = ink.frame.pixels(layout.blocks.left[block], layout.lines.y[line])
                ink.text(
                    max(x - 8, ink.frame.rect.left() + ink.width(str(line_number))),
                    y,
                    str(line_number),
                    theme.model,
                    1,
                )
