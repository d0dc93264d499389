"""The saccade into each fixation."""

import numpy as np

from replay.arrays import Bools, Floats
from replay.reading.trace import Trace


def within_visits(trace: Trace, span: slice = slice(None)) -> tuple[Floats, Bools]:
    """For a span of whole visits' fixations: each saccade's length in characters, and whether it
    is a regression, to an earlier line or back along the line. A visit's first has no length."""
    fixations, visit = trace.visits.fixations[span], trace.visits.of_fixation[span]
    blocks, block = trace.layout.blocks, trace.visits.block[visit]
    x, y, line = (a[fixations] for a in (trace.gaze.x, trace.gaze.y, trace.gaze.line))
    dx, dy, lines, new = (np.diff(a, prepend=-1) for a in (x, y, line, visit))
    back = (lines < 0) | ((lines == 0) & (dx * blocks.direction[block] < 0))
    return np.where(new > 0, np.nan, np.hypot(dx, dy) / blocks.character[block]), back & (new == 0)
