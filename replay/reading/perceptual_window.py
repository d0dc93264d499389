"""The perceptual window, and the words that it processes."""

import numpy as np

from replay import parallel, ragged
from replay.arrays import Floats, Ints
from replay.reading.layout import Layout
from replay.reading.lines import EDGE
from replay.study.settings import Settings


def edges(layout: Layout, block: Ints, x: Floats, settings: Settings) -> tuple[Floats, Floats]:
    """The x in pixels of the window's two ends, behind and ahead, for fixations at `x`."""
    step = (layout.blocks.character * layout.blocks.direction)[block]
    return x - settings.window_left * step, x + settings.window_right * step


def processed(layout: Layout, line: Ints, x: Floats, settings: Settings) -> tuple[Ints, Ints]:
    """Which words each fixation processes: those with their first third, or their last two thirds,
    in its window.

    From each fixation's line and x in pixels, it gives (pairs,) fixations and (pairs,) words.
    """
    words, direction = layout.words, layout.blocks.direction
    # Mirrored, right-to-left text runs left to right like any other.
    forward = direction[words.block] > 0
    start = np.where(forward, words.left, -words.right)
    end = np.where(forward, words.right, -words.left)
    # Either part has the point between the thirds in the window, which narrows the search.
    third = start + (end - start) / 3
    order = ragged.order_in_groups(words.line, third)
    thirds = ragged.SortedGroups(words.line[order], third[order])

    def pairs(span: slice) -> Ints:
        on, block = line[span], layout.lines.block[line[span]]
        behind, ahead = (
            edge * direction[block] for edge in edges(layout, block, x[span], settings)
        )
        behind, ahead = behind - EDGE, ahead + EDGE
        fixation, place = ragged.expand_ranges(
            thirds.search(on, behind), thirds.search(on, ahead, "right")
        )
        word = order[place]
        inside = (start[word] >= behind[fixation]) | (end[word] <= ahead[fixation])
        return np.array([fixation[inside] + span.start, word[inside]])

    fixation, word = parallel.by_rows(pairs, len(x))
    return fixation, word
