"""When a reader has finished a paragraph, so that leaving it is no longer abandoning it.

The last word alone cannot decide this: many readers who finish never process it, and some who give
up peek at it.
"""

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats
from replay.reading.trace import Trace
from replay.semantics.space import DECIMALS


def finished(trace: Trace, share: Floats) -> Bools:
    """(fixations in visits,) whether the paragraph counts as finished at each.

    `share` is the share of the paragraph's words processed by each of those fixations. A paragraph
    that is finished stays so for the rest of the visit.
    """
    settings, visit = trace.study.settings, trace.visits.of_fixation
    near_end = ragged.running_total(_near_end(trace).astype(int), ragged.run_starts(visit))
    return (share >= settings.finish_share) | (near_end >= settings.ending_fixations)


def _near_end(trace: Trace) -> Bools:
    """Whether each fixation of the visits is among the paragraph's closing words."""
    words, blocks, visits = trace.layout.words, trace.layout.blocks, trace.visits
    count = np.diff(blocks.words)[visits.block]
    closing = np.floor(np.round(count * trace.study.settings.ending_share, DECIMALS)).astype(int)
    first = blocks.words[visits.block + 1] - np.maximum(closing, 1)
    direction = blocks.direction[visits.block]
    # Half of the space before the word belongs to it.
    edge = np.where(direction > 0, words.left[first], -words.right[first])
    edge -= blocks.character[visits.block] / 2
    line, x = trace.gaze.line[visits.fixations], trace.gaze.x[visits.fixations]
    visit = visits.of_fixation
    first_line = words.line[first][visit]
    return np.asarray(
        (line > first_line) | ((line == first_line) & (x * direction[visit] >= edge[visit]))
    )
