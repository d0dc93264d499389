"""The saccade into each fixation."""

import numpy as np

from replay import parallel, ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.trace import Trace

LANDINGS = "landing_position", "launch_distance", "saccade_length", "regression"


def within_visits(trace: Trace, span: slice = slice(None)) -> tuple[Floats, Bools]:
    """Each saccade's length in characters, and whether it is a regression.

    Both arrays are (fixations in visits,), or the `span` of those, which must hold whole visits. A
    regression goes to an earlier line, or back along the line. A visit's first length is NaN.
    """
    fixations, visit = trace.visits.fixations[span], trace.visits.of_fixation[span]
    blocks, block = trace.layout.blocks, trace.visits.block[visit]
    x, y, line = (a[fixations] for a in (trace.gaze.x, trace.gaze.y, trace.gaze.line))
    dx, dy, lines, new = (np.diff(a, prepend=-1) for a in (x, y, line, visit))
    back = (lines < 0) | ((lines == 0) & (dx * blocks.direction[block] < 0))
    return np.where(new > 0, np.nan, np.hypot(dx, dy) / blocks.character[block]), back & (new == 0)


def landings(trace: Trace, word: Ints) -> dict[str, Floats]:
    """The measures in `LANDINGS` of the saccade into each fixation, each (fixations,).

    A saccade starts at the screen's last fixation that is not excluded. `word` is each fixation's
    word, or -1. Distances are in characters. Landing and launch are measured from where the word
    begins, in the direction of reading.
    """
    counting = np.flatnonzero(~trace.gaze.excluded)
    presentation = trace.study.tables.presentations.of_fixation[counting]
    earlier = np.where(ragged.run_starts(presentation), -1, np.roll(counting, 1))
    before = ragged.scatter(earlier, counting, len(word), -1)
    found = parallel.by_rows(
        lambda rows: _reached(trace, rows, before[rows], word[rows]), len(word)
    )
    return dict(zip(LANDINGS, found, strict=True))


def _reached(trace: Trace, rows: slice, before: Ints, word: Ints) -> Floats:
    """(4, rows) the `LANDINGS` of these fixations. `before` is where each came from, or -1."""
    gaze, layout = trace.gaze, trace.layout
    x, y, line = gaze.x[rows], gaze.y[rows], gaze.line[rows]
    from_x, from_y = ragged.take_or_nan(gaze.x, before), ragged.take_or_nan(gaze.y, before)
    from_line = ragged.take_or(gaze.line, before, -1)

    block = ragged.take_or(layout.lines.block, line, -1)
    block = np.where(word >= 0, ragged.take_or(layout.words.block, word, -1), block)
    # Pixels to a character, negative where the text runs from right to left.
    step = ragged.take_or_nan(layout.blocks.character * layout.blocks.direction, block)
    left, right = (
        ragged.take_or_nan(edge, word) for edge in (layout.words.left, layout.words.right)
    )
    beginning = np.where(step > 0, left, right)
    same_line = (from_line == line) & (from_line >= 0)
    same_paragraph = (from_line >= 0) & (line >= 0)
    same_paragraph &= ragged.take_or(layout.lines.block, from_line, -1) == block
    back = np.where(same_line, (x - from_x) / step < 0, line < from_line)
    return np.array(
        [
            (x - beginning) / step,
            np.where(same_line, (beginning - from_x) / step, np.nan),
            np.hypot(x - from_x, y - from_y) / abs(step),
            np.where(same_paragraph, back, np.nan),
        ]
    )
