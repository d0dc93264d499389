"""The word that is nearest to a fixation, on the line that the fixation was given."""

import numpy as np

from replay import ragged
from replay.arrays import Floats, Ints
from replay.reading.layout import Layout


def nearest_words(layout: Layout, line: Ints, x: Floats, among: slice = slice(None)) -> Ints:
    """For each fixation's line and x in pixels, the nearest word, counted within `among`."""
    words = layout.words
    of_word, left, right = words.line[among], words.left[among], words.right[among]
    order = ragged.order_in_groups(of_word, left)
    of_word, left, right = of_word[order], left[order], right[order]
    # A word's share of its line begins halfway from the word to its left.
    begins = (left + np.roll(right, 1)) / 2
    begins[ragged.run_starts(of_word)] = -np.finfo(float).max
    return order[ragged.SortedGroups(of_word, begins).search(line, x, "right") - 1]
