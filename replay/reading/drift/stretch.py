"""Where a stretch of a screen that slipped by a line begins and ends.

The researcher points at one fixation of the stretch. Moving a stretch changes little but its two
joints with the rest, so each end is put where the path then reads most smoothly.
"""

import numpy as np

from replay.arrays import Bools, Floats, Ints
from replay.reading.layout import Layout

_SWEEP = 0.3  # share of a line: going back further may be a return sweep
_JUMP = 1.0  # cost of a change of line without a return sweep
_NO_NEW_LINE = 0.7  # cost of a return sweep that does not reach the next line
_DRIFT_STEP = 4.0  # cost of a change in the drift, for each pitch
_AROUND = 6  # fixations on each side of a joint that show its change in the drift
_OFF_THE_LINE = 0.5  # cost of a fixation that lies a pitch or more past its line's ends
_MOVING = 0.035  # cost of moving any fixation: of two likely ends, the nearer is taken
_NO_LINE = 1.0  # cost of a fixation that has no line to go to


def slipped_stretch(
    layout: Layout, x: Floats, y: Floats, line: Ints, moved: Ints, fixation: int
) -> Bools:
    """Which fixations belong on their `moved` line, given that the one at index `fixation` does.

    The arrays are of one screen's fixations on the text, in order. `x` and `y` are pixels, with the
    drift still in them. `line` is each one's line of the layout, and `moved` is the line above or
    below it, or -1.
    """
    lines, blocks = layout.lines, layout.blocks
    block = lines.block[line]
    pitch, other = blocks.pitch[block], np.where(moved < 0, line, moved)
    back = -np.diff(x) * blocks.direction[block[1:]]
    sweep = back > _SWEEP * (lines.right - lines.left)[line[:-1]]

    def own_costs(on: Ints) -> Floats:
        past = np.maximum(lines.left[on] - x, x - lines.right[on]) / pitch
        return np.asarray(_OFF_THE_LINE * past.clip(0, 1))

    def joint_costs(before: Ints, after: Ints) -> Floats:
        """The cost of each saccade, if it leaves the lines `before` for the lines `after`."""
        earlier, later = (y - lines.y[before]) / pitch, (y - lines.y[after]) / pitch
        at_once = later[1:] - earlier[:-1]
        lasting = _trailing_mean(later[::-1])[::-1][1:] - _trailing_mean(earlier)[:-1]
        step = after[1:] - before[:-1]
        oddity = np.where(sweep, _NO_NEW_LINE * (step != 1), _JUMP * (step != 0))
        return np.asarray(oddity + _DRIFT_STEP * (abs(at_once) + abs(lasting)) / 2)

    moving = np.where(moved < 0, _NO_LINE, own_costs(other) - own_costs(line) + _MOVING)
    total, as_it_is = np.append(0, np.cumsum(moving)), joint_costs(line, line)
    starting = np.append(0, joint_costs(line, other) - as_it_is) - total[:-1]
    ending = np.append(joint_costs(other, line) - as_it_is, 0) + total[1:]
    first, last = starting[: fixation + 1].argmin(), fixation + ending[fixation:].argmin()
    number = np.arange(len(x))
    return np.asarray((first <= number) & (number <= last))


def _trailing_mean(values: Floats) -> Floats:
    """The mean of each value and the few before it."""
    sums = np.convolve(values, np.ones(_AROUND))[: len(values)]
    return np.asarray(sums / np.minimum(np.arange(len(values)) + 1, _AROUND))
