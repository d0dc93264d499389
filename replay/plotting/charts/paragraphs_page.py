"""The preview of a screen about to be imported: its fixations, and its paragraphs outlined."""

from replay.analysis.moment import Moment, Scanpath
from replay.phrases import counted
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.charts.page import Page
from replay.plotting.figure_options import FigureOptions

_OPTIONS = FigureOptions(layers=("picture", "boxes", "fixations", "saccades"), crop="screen")


class ParagraphsPage(Page):
    def __init__(self, scanpath: Scanpath, split_x: list[float], split_y: list[float]) -> None:
        super().__init__(Moment.whole_screen(scanpath), _OPTIONS)
        if self.stimulus.picture and not scanpath.blocks:  # its words are to be read, and typed
            self.layers -= {"saccades"}
        self.splits, count = (split_x, split_y), len(scanpath.blocks)
        self.notes = (
            f"{self.notes[0]} · {len(scanpath)} fixations · {counted(count, 'paragraph')}",
        )

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        blocks, series = self.scanpath.layout.blocks, self.over_picture(canvas.theme).series
        for block in self.scanpath.blocks:
            tone = series[(block + 1) % len(series)]
            spare = 1.5 * self.stimulus.unit
            corners = (
                blocks.left[block] - spare / 2,
                blocks.top[block] - spare,
                blocks.right[block] + spare / 2,
                blocks.bottom[block] + spare,
            )
            canvas.boxes(*corners, Style(tone, 1.5, fill=tone, opacity=0.08))
        canvas.upright(self.splits[0], Style(canvas.theme.model, 1.2, (4, 3)))
        canvas.level(self.splits[1], Style(canvas.theme.model, 1.2, (4, 3)))
