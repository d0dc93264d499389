"""What is written over a page: its paragraphs' similarities, and its fixations' numbers."""

import numpy as np

from replay.models.moment import Moment
from replay.study import ragged
from replay.views.charts import wording
from replay.views.charts.stimulus import stimulus_of
from replay.views.drawing.chart import wrap
from replay.views.drawing.ink import Ink, Style


def captions(moment: Moment, ink: Ink, numbered: bool, current_only: bool) -> None:
    shown, text = moment.shown, stimulus_of(moment.shown)
    blocks, theme, size = shown.layout.blocks, ink.theme, ink.theme.size
    lift = max(1.6 * text.unit * ink.frame.scale, 0.9 * size)
    lift += size * (1.5 if numbered else 0.7)
    for block, caption in wording.captions(moment).items():
        current = block == moment.block
        if current_only and not current:
            continue
        left, top = ink.frame.map(blocks.left[block], blocks.top[block])
        right, y = ink.frame.map(blocks.right[block], 0)[0], top - lift
        room = (right if len(shown.blocks) > 1 else ink.frame.rect.right()) - left
        line = wrap(caption, max(room * 0.95, 6 * size), theme.on_screen(size))[0]
        corners = left - 2, y - 0.6 * size, left + ink.width(line, current) + 2, y + 0.6 * size
        ink.in_pixels().boxes(*corners, Style(fill=theme.paper, opacity=0.85))
        ink.text(left, y, line, theme.reader if current else theme.muted, 0, current)
        ink.reserve(*corners)


def numbers(moment: Moment, ink: Ink, tone: str) -> None:
    shown, text = moment.shown, stimulus_of(moment.shown)
    # The latest first: they are the ones to keep where there is no room for all.
    oldest = max(moment.first, moment.fixation - (60 if ink.theme.live else 2000))
    clear = max(1.05 * text.unit * ink.frame.scale, 0.5 * ink.theme.size)
    (left, y), (right, _) = (ink.frame.pixels(x, text.y) for x in (text.left, text.right))
    ink.reserve(left - 3, y - clear + 0.1, right + 3, y + clear - 0.1)
    # Numbers sit between the lines, above or below their fixations.
    level = np.where(shown.line >= 0, ragged.pick(shown.layout.lines.y, shown.line), shown.y)
    for n in range(moment.fixation, oldest - 1, -1):
        if not shown.excluded[n]:
            ink.label(shown.x[n], level[n], str(n + 1), tone, clear)
