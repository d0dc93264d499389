"""Visits to paragraphs, and the previous ("prior") paragraph of each.

A *visit* begins with a run of more than `glance` fixations on one paragraph, and lasts until a
visit to another begins or the screen ends. Shorter runs on other paragraphs are *glances*.
A *reading* is one paragraph in one trial: what its visits, on any screen, add up to.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Bools, Ints
from replay.reading.layout import Layout
from replay.study.tables import Presentations

# The most that one fixation reads. A paragraph that a glance could read whole is always visited.
_WORDS_AT_ONCE, _CHARACTERS_AT_ONCE = 3, 16


@dataclass(frozen=True)
class Visits:
    """All the visits of a study, in the order of their fixations."""

    fixations: Ints  # those in visits, in order; `offsets` point into these
    glances: Ints  # the other fixations on a paragraph, in order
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
        """(fixations in visits,) the visit that each belongs to."""
        return ragged.group_of_rows(self.offsets)

    @property
    def last(self) -> Ints:
        """(visits,) each visit's last fixation, as an index into `fixations`."""
        return self.offsets[1:] - 1


def find(layout: Layout, presentations: Presentations, line: Ints, glance: int) -> Visits:
    """The visits, from each fixation's line (-1 off the text) and the longest glance."""
    on_text = np.flatnonzero(line >= 0)
    presentation, block = presentations.of_fixation[on_text], layout.lines.block[line[on_text]]
    visiting = _in_visits(layout, presentation, block, glance)
    presentation, block = presentation[visiting], block[visiting]
    first = ragged.run_starts(presentation, block)
    presentation, block = presentation[first], block[first]
    trial, text = presentations.trial[presentation], layout.blocks.text[block]
    reading = ragged.group_ids(trial, text)
    return Visits(
        fixations=on_text[visiting],
        glances=on_text[~visiting],
        offsets=ragged.run_offsets(first),
        presentation=presentation,
        block=block,
        reading=reading,
        number=ragged.occurrence(reading),
        prior=_priors(layout, presentations.screen[presentation], trial, text),
    )


def _in_visits(layout: Layout, presentation: Ints, block: Ints, glance: int) -> Bools:
    """Whether each fixation on the text is part of a visit, and not of a glance."""
    starts = ragged.run_starts(presentation, block)
    length = np.diff(ragged.run_offsets(starts))
    presentation, block = presentation[starts], block[starts]
    long = length > glance
    none_long = ragged.group_sums(long, presentation)[presentation] == 0
    opens = long | none_long | _read_at_a_glance(layout, glance)[block]
    opening = np.maximum.accumulate(np.where(opens, np.arange(len(opens)), -1))
    same = (opening >= 0) & (presentation[opening] == presentation) & (block[opening] == block)
    return np.repeat(same, length)


def _read_at_a_glance(layout: Layout, glance: int) -> Bools:
    """(blocks,) whether each paragraph is as short as an item of a list."""
    blocks, lines = layout.blocks, layout.lines
    width = ragged.group_sums(lines.right - lines.left, lines.block, len(blocks.text))
    few_words = np.diff(blocks.words) <= glance * _WORDS_AT_ONCE
    return np.asarray(few_words & (width <= glance * _CHARACTERS_AT_ONCE * blocks.character))


def _priors(layout: Layout, screen: Ints, trial: Ints, text: Ints) -> Ints:
    """(visits,) the visit that gives each its previous paragraph, or -1.

    It is the trial's latest earlier visit to another paragraph of this screen, or else to any other
    paragraph.
    """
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
