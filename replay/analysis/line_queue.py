"""Which screens and fixations are most worth checking by hand, and in what order."""

import numpy as np

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.analysis.moment import Scanpath
from replay.arrays import Bools, Ints
from replay.reading.drift import DOUBTFUL

_TOO_MANY = 0.1  # of a participant's lines wrong: those whom labs did correct stay under 0.09
_FEWEST = 50  # fixations to judge a participant by


def too_scattered(analysis: Analysis) -> Bools:
    """(presentations,) whether each is by a participant whose lines nobody could set right."""
    gaze, presentations = analysis.trace.gaze, analysis.study.tables.presentations
    reader = ragged.group_ids(presentations.table["participant"])
    used = ~np.isnan(gaze.screen_confidence) & ~analysis.left_out
    judged = used * np.diff(presentations.offsets)
    fixations, wrong = (ragged.group_sums(n, reader) for n in (judged, judged * gaze.error_rate))
    return np.asarray(used & ((fixations >= _FEWEST) & (wrong > _TOO_MANY * fixations))[reader])


def with_doubts(analysis: Analysis) -> Bools:
    """(presentations,) whether each is in doubt as a whole, or has a doubtful fixation."""
    gaze, offsets = analysis.trace.gaze, analysis.study.tables.presentations.offsets
    some = ragged.first_true(gaze.confidence < DOUBTFUL, offsets) >= 0
    return some | (gaze.screen_confidence < DOUBTFUL)


def in_queue(analysis: Analysis) -> Bools:
    """(presentations,) whether each is still to be checked: it counts, and has doubts that a
    corrector could settle."""
    return with_doubts(analysis) & ~analysis.left_out & ~too_scattered(analysis)


def worst_first(analysis: Analysis, presentations: Ints) -> Ints:
    """These presentations in the queue's order: by their expected errors, with the most first."""
    errors = analysis.trace.gaze.expected_errors[presentations]
    return presentations[np.argsort(-errors, kind="stable")]


def screen_in_doubt(scanpath: Scanpath) -> bool:
    """Whether the screen, or a long stretch of it, might be a whole line off."""
    return bool(scanpath.trace.gaze.screen_confidence[scanpath.presentation] < DOUBTFUL)


def places_to_check(scanpath: Scanpath) -> Ints:
    """The screen's fixations to look at, in order: the least sure of each run of doubtful ones.

    On a screen that is in doubt as a whole, there is only the least sure of all.
    """
    judged = np.flatnonzero(~np.isnan(scanpath.confidence))
    confidence = scanpath.confidence[judged]
    doubtful = (confidence < DOUBTFUL) | screen_in_doubt(scanpath)
    run = np.cumsum(~doubtful, dtype=int)[doubtful]
    least_sure_first = ragged.order_in_groups(run, confidence[doubtful])
    return judged[doubtful][least_sure_first[ragged.run_starts(run)]]


def keeping_place(before: Ints, now: Ints, current: int) -> Ints:
    """The list of presentations `now`, after an edit, with `current` where it stood `before`.

    Correcting a screen can take it out of a filter or move it down the queue. Left in its place, it
    is still followed by the screens that were to come next.
    """
    if current not in before:
        return now
    others = now[now != current]
    passed = np.isin(others, before[: np.flatnonzero(before == current)[0]])
    return np.insert(others, np.flatnonzero(passed).max(initial=-1) + 1, current)
