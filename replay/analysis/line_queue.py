"""Which screens and fixations are most worth checking by hand, and in what order."""

import numpy as np

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.analysis.moment import Scanpath
from replay.arrays import Bools, Ints
from replay.reading.drift import DOUBTFUL


def with_doubts(analysis: Analysis) -> Bools:
    """(presentations,) whether each has a fixation whose line is doubtful."""
    offsets = analysis.study.tables.presentations.offsets
    return ragged.first_true(analysis.trace.gaze.confidence < DOUBTFUL, offsets) >= 0


def in_queue(analysis: Analysis) -> Bools:
    """(presentations,) whether each is still to be checked: it counts, and has a doubtful line.

    The queue's order is that of `Gaze.expected_errors`, with the most first.
    """
    return with_doubts(analysis) & ~analysis.left_out


def screen_in_doubt(scanpath: Scanpath) -> bool:
    """Whether the screen, or a long stretch of it, might be a whole line off."""
    return bool(scanpath.trace.gaze.screen_confidence[scanpath.presentation] < DOUBTFUL)


def places_to_check(scanpath: Scanpath) -> Ints:
    """The screen's fixations to look at, in order: the least sure of each run of doubtful ones.

    A screen that is in doubt as a whole is one such run.
    """
    judged = np.flatnonzero(~np.isnan(scanpath.confidence))
    confidence = scanpath.confidence[judged]
    doubtful = confidence < DOUBTFUL
    run = np.cumsum(~doubtful)[doubtful] * (not screen_in_doubt(scanpath))
    least_sure_first = ragged.order_in_groups(run, confidence[doubtful])
    return judged[doubtful][least_sure_first[ragged.run_starts(run)]]


def keeping_place(before: Ints, now: Ints, current: int) -> Ints:
    """A list of presentations that an edit has changed, with the current one where it stood.

    Correcting a screen can take it out of a filter or move it down the queue. Left in its place,
    it is still followed by the screens that were to come next.
    """
    if current not in before:
        return now
    others = now[now != current]
    passed = np.isin(others, before[: np.flatnonzero(before == current)[0]])
    return np.insert(others, np.flatnonzero(passed).max(initial=-1) + 1, current)
