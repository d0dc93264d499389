"""Visits to paragraphs, and the previous ("prior") paragraph of each.

A *reading* is one paragraph in one trial: what its visits, on any screen, add up to.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Ints
from replay.reading.layout import Layout
from replay.study.tables import Presentations


@dataclass(frozen=True)
class Visits:
    fixations: Ints  # those on the text, in order; `offsets` point into these
    offsets: Ints  # (visits + 1,)
    # (visits,)
    presentation: Ints
    block: Ints
    reading: Ints
    number: Ints  # within the reading, from 1
    prior: Ints  # the last visit to the previous paragraph, or -1

    def __len__(self) -> int:
        return len(self.presentation)

    @cached_property
    def of_fixation(self) -> Ints:
        return ragged.group_of_rows(self.offsets)

    @property
    def last(self) -> Ints:
        return self.offsets[1:] - 1


def find(layout: Layout, presentations: Presentations, line: Ints) -> Visits:
    fixations = np.flatnonzero(line >= 0)
    presentation, block = presentations.of_fixation[fixations], layout.lines.block[line[fixations]]
    first = ragged.run_starts(presentation, block)
    presentation, block = presentation[first], block[first]
    trial, text = presentations.trial[presentation], layout.blocks.text[block]
    reading = ragged.group_ids(trial, text)
    prior = _priors(layout, presentations.screen[presentation], trial, text)
    number = ragged.occurrence(reading)
    return Visits(fixations, ragged.run_offsets(first), presentation, block, reading, number, prior)


def _priors(layout: Layout, screen: Ints, trial: Ints, text: Ints) -> Ints:
    """The latest earlier visit to another paragraph of this screen, or else to any other."""
    texts = len(layout.blocks.text)
    reading = trial * texts + text
    order = np.argsort(reading, kind="stable")
    in_order, on_screen = ragged.SortedGroups(reading[order], order), np.full(len(text), -1)
    for visits, block in ragged.nth_members(layout.screen_blocks, screen):
        other = trial[visits] * texts + layout.blocks.text[block]
        place = in_order.search(other, visits) - 1
        found = (place >= 0) & (reading[order[place]] == other) & (other != reading[visits])
        on_screen[visits] = np.maximum(on_screen[visits], np.where(found, order[place], -1))

    moved = ragged.run_starts(reading)
    before = np.flatnonzero(moved)[np.cumsum(moved) - 1] - 1
    anywhere = np.where((before >= 0) & (trial[before] == trial), before, -1)
    return np.where(on_screen >= 0, on_screen, anywhere)
