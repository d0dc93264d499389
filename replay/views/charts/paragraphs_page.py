"""A screen about to be imported: its fixations, and its paragraphs outlined."""

from replay.models.moment import Moment, Shown
from replay.phrases import counted
from replay.views.charts.page import Page
from replay.views.drawing.ink import Ink, Style
from replay.views.options import FigureOptions

_OPTIONS = FigureOptions(layers=("picture", "boxes", "fixations", "saccades"), crop="screen")


class ParagraphsPage(Page):
    def __init__(self, shown: Shown, split_x: list[float], split_y: list[float]) -> None:
        super().__init__(Moment.whole_screen(shown), _OPTIONS)
        if self.stimulus.picture and not shown.blocks:  # its words are to be read, and typed
            self.layers -= {"saccades"}
        self.splits, count = (split_x, split_y), len(shown.blocks)
        self.notes = (f"{self.notes[0]} · {len(shown)} fixations · {counted(count, 'paragraph')}",)

    def draw(self, ink: Ink) -> None:
        super().draw(ink)
        blocks, series = self.shown.layout.blocks, self.over_picture(ink.theme).series
        for block in self.shown.blocks:
            tone = series[(block + 1) % len(series)]
            spare = 1.5 * self.stimulus.unit
            corners = (
                blocks.left[block] - spare / 2,
                blocks.top[block] - spare,
                blocks.right[block] + spare / 2,
                blocks.bottom[block] + spare,
            )
            ink.boxes(*corners, Style(tone, 1.5, fill=tone, opacity=0.08))
        ink.upright(self.splits[0], Style(ink.theme.model, 1.2, (4, 3)))
        ink.level(self.splits[1], Style(ink.theme.model, 1.2, (4, 3)))
