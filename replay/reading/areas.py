"""What reading measures are taken on: single words, or regions of several."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Ints
from replay.reading.layout import Layout


@dataclass(frozen=True, eq=False)
class ReadingAreas:
    """Runs of neighbouring words, in the layout's order. None reaches into another paragraph."""

    of_word: Ints  # (words,)
    words: Ints  # (areas + 1,) offsets into the layout's words
    screen_areas: Ints  # (screens + 1,) offsets

    @staticmethod
    def of(layout: Layout, labels: Any = None) -> "ReadingAreas":
        """A region is a run of words with one label. Without labels, each word is an area."""
        block = layout.words.block
        label = np.arange(len(block)) if labels is None else ragged.group_ids(labels)
        starts = ragged.run_starts(block, label)
        words = ragged.run_offsets(starts)
        screen_areas = np.searchsorted(words, layout.blocks.words[layout.screen_blocks])
        return ReadingAreas(np.cumsum(starts) - 1, words, screen_areas)

    def on(self, screen: Ints) -> tuple[Ints, Ints]:
        """The first area of each screen, and one past its last."""
        return self.screen_areas[screen], self.screen_areas[screen + 1]
