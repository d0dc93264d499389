"""Each fixation's line, given the drift to expect and the fixations that were placed by hand."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from replay import parallel, ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress, silent
from replay.reading.drift import CAUTION, text_shape
from replay.reading.drift.learning import Expectation, chances
from replay.reading.drift.parameters import SHIPPED, SHIPPED_DOUBT, DoubtWeights, DriftParameters
from replay.reading.drift.recording import Recording
from replay.reading.drift.tracking import Freedom, Track, track

# The most cost that one anchor outweighs, to shift its whole screen. Shifting a clean recording
# costs more, so there one correction moves one fixation.
_ANCHOR = 10.0
_LEAST_ANCHOR = 4.0  # enough to settle any screen that is in doubt
_BEYOND_DOUBT = 60.0  # a margin
_ON_BLANK_ROW = 0.8  # the most confidence in a fixation that seems to be above or below the text
_READING_BLANK = 3  # fixations in the midst of others there, which are no mere glance
_TOO_SURE = 1.5  # a shift's cost is divided by this, as the first path may itself have slipped
_OVERRULED = 0.6  # least confidence in a shift: a path that defies the first is mostly right
_ON_ITS_LINE = 0.4  # pitches: the furthest that a corrected fixation is drawn from its line


@dataclass(frozen=True)
class Assignment:
    """The line found for each fixation, with the confidence in it and in its screen."""

    # (fixations,)
    line: Ints
    y: Floats  # pixels, with the drift taken out
    confidence: Floats  # the chance that the line is right, erring towards doubt
    warning_signs: Floats  # (terms of `DoubtWeights`, fixations)
    # (presentations,) the confidence that no long stretch is a line off; NaN with no fixations
    screen_confidence: Floats
    error_rate: Floats  # (presentations,) the likely share of wrong lines, unless it is a line off


def expected_drift(plane: Floats, place: Floats) -> Floats:
    """(fixations,) the vertical drift to expect, in pixels.

    `plane` holds the weights of each fixation's screen, and `place` comes from `place_on_page`.
    Both are (3, fixations).
    """
    return np.asarray((plane * place).sum(axis=0))


def assign(
    recording: Recording,
    sent: Ints,
    expectation: Expectation,
    progress: Progress = silent,
    parameters: DriftParameters = SHIPPED,
    doubt_weights: DoubtWeights = SHIPPED_DOUBT,
) -> Assignment:
    """Decode a recording's screens with the drift to expect, and give each fixation a line.

    `sent` is (fixations,): the line that each was sent to by hand, or -1. Those are the *anchors*.
    """
    size, rows = len(recording.x), recording.columns.rows
    anchor = ragged.take_or(recording.columns.row_of_line, sent, -1)
    row, y = np.empty(size, int), np.empty(size)
    signs = np.empty((len(astuple(doubt_weights)), size), np.float32)

    def decode(batch: Ints) -> None:
        part = recording.only(batch)
        expected = expected_drift(expectation.plane.take(part.presentation, axis=1), part.place)
        found, unaided = _track_twice(part, expected, anchor[batch], expectation, parameters)
        shift_costs = expectation.shift_costs + _votes(part, unaided, anchor[batch], expectation)
        if (change := _drift_change(expectation, shift_costs)).any():
            expected += change[part.presentation]
            moved = replace(expectation, keeping=np.where(change == 0, expectation.keeping, 0))
            found = _track(part, expected, anchor[batch], moved, parameters)
        row[batch], signs[:, batch] = found.row, _warning_signs(part, found, expected, expectation)
        level, limit = (
            rows.y[part.columns.row_of_line[rows.line[found.row]]],
            _ON_ITS_LINE * part.pitch,
        )
        y[batch] = level + np.clip(part.y - found.drift - level, -limit, limit)

    list(parallel.each(decode, recording.batches(progress, "Correcting drift")))
    wrong = doubt_of(signs, doubt_weights)
    own = np.minimum(1 - _cautious(wrong), np.where(rows.blank[row], _ON_BLANK_ROW, 1))
    # Where a path slips a line, a long stretch of plain reading is in doubt. That casts no doubt
    # on the screen's other fixations, as a whole-line shift does.
    slipping = recording.mean(_cautious(doubt_of(signs, replace(doubt_weights, jumps=0))))
    settled = _settled_by_hand(recording, row, anchor)
    unshifted = np.where(settled, 1, _shift_confidence(recording, row, expectation))
    screen_confidence = np.where(settled, 1, np.minimum(unshifted, 1 - slipping))
    return Assignment(
        rows.line[row],
        y,
        np.minimum(own, unshifted[recording.presentation]),
        signs,
        np.where(recording.counts > 0, screen_confidence, np.nan),
        recording.mean(wrong),
    )


def doubt_of(warning_signs: Floats, weights: DoubtWeights) -> Floats:
    """(fixations,) the chance that a line is wrong, if its screen is not a whole line off."""
    terms = zip(astuple(weights), warning_signs, strict=True)
    return np.asarray(1 / (1 + np.exp(-sum(weight * sign for weight, sign in terms))))


def _cautious(chance: Floats) -> Floats:
    """The chance of a wrong line, with its odds multiplied by `CAUTION`."""
    return CAUTION * chance / (1 + (CAUTION - 1) * chance)


def _track(
    recording: Recording,
    expected: Floats,
    anchor: Ints,
    expectation: Expectation,
    parameters: DriftParameters,
) -> Track:
    spread = expectation.habits.spread
    freedom = Freedom(
        rows=1,
        offset=parameters.residual_offset * spread,
        tilt=parameters.residual_tilt * spread,
        wander=parameters.residual_wander * spread,
        wobble=parameters.residual_wobble * (expectation.habits.jitter + spread),
        renewal=parameters.renewal * (recording.columns.tall[recording.screens]),
    )
    habits, keeping = expectation.habits, expectation.keeping
    return track(recording, expected, anchor, habits, freedom, parameters, keeping)


def _track_twice(
    recording: Recording,
    expected: Floats,
    anchor: Ints,
    expectation: Expectation,
    parameters: DriftParameters,
) -> tuple[Track, Track]:
    """The best paths with the anchors, and without them.

    Screens are decoded side by side in little more time than one takes. So a copy of each screen
    that has anchors goes along without them, which halves the wait for a correction.
    """
    if (anchor < 0).all():
        found = _track(recording, expected, anchor, expectation, parameters)
        return found, found
    own, presentations = np.arange(len(anchor)), np.arange(len(recording.screens))
    copied = np.flatnonzero((recording.total(anchor >= 0) > 0)[recording.presentation])
    rows, is_copy = np.append(own, copied), np.arange(len(own) + len(copied)) >= len(own)
    both = replace(
        recording.only(rows),
        screens=np.tile(recording.screens, 2),
        presentation=recording.presentation[rows] + is_copy * len(presentations),
    )
    twice = expectation.only(np.tile(presentations, 2))
    found = _track(both, expected[rows], np.where(is_copy, -1, anchor[rows]), twice, parameters)
    unaided = own.copy()
    unaided[copied] = np.flatnonzero(is_copy)
    return found.only(own), found.only(unaided)


def _shift_taken(recording: Recording, row: Ints, expectation: Expectation) -> Ints:
    """(presentations,) which of the whole-line shifts a path through these rows is nearest to."""
    drift = recording.mean(recording.y - recording.columns.rows.y[row])
    return np.asarray(abs(expectation.shift_drifts - drift).argmin(axis=0))


def _rows_beside(recording: Recording, row: Ints) -> tuple[Ints, Ints]:
    """The rows of the fixations before and after each, or -1."""
    first, last = recording.first, np.roll(recording.first, -1)
    return np.where(first, -1, np.roll(row, 1)), np.where(last, -1, np.roll(row, -1))


def _shift_confidence(recording: Recording, row: Ints, expectation: Expectation) -> Floats:
    """(presentations,) the confidence that a path through these rows is not a whole line off."""
    shift = _shift_taken(recording, row, expectation)
    confidence = np.take_along_axis(chances(expectation.shift_costs / _TOO_SURE), shift[None], 0)[0]
    confidence = np.maximum(confidence, _OVERRULED)
    # Nobody reads a blank row, so a path that does is a line off there, if not everywhere.
    blank = recording.columns.rows.blank[row]
    before, after = _rows_beside(recording, row)
    reads_blank = recording.total(blank & (row == before) & (row == after)) >= _READING_BLANK
    return np.asarray(np.minimum(confidence, np.where(reads_blank, _ON_BLANK_ROW, 1)))


def _settled_by_hand(recording: Recording, row: Ints, anchor: Ints) -> Bools:
    """(presentations,) whether corrections by hand leave no doubt about a whole-line shift.

    They do if an anchor is on one line with a fixation next to it, or if all are anchors.
    """
    before, after = _rows_beside(recording, row)
    confirmed = recording.total((anchor == row) & ((row == before) | (row == after))) > 0
    return np.asarray(confirmed | (recording.total(anchor < 0) == 0))


def _votes(recording: Recording, found: Track, anchor: Ints, expectation: Expectation) -> Floats:
    """(shifts, presentations) the cost of each shift's disagreeing with the anchors.

    An anchor speaks for its screen when it was plainly on one line with the fixation next to it.
    If it was doubtful, alone, or is sent to join that fixation, it is a local repair.
    """
    if (anchor < 0).all():
        return np.zeros_like(expectation.shift_costs)
    row = found.row
    before, after = _rows_beside(recording, row)
    swept, sweeps = recording.far_back, np.roll(recording.far_back, -1)
    joins = (anchor != row) & (((anchor == before) & ~swept) | ((anchor == after) & ~sweeps))
    speaks = (anchor >= 0) & ((row == before) | (row == after)) & ~joins
    weight = speaks * np.clip(found.margin, _LEAST_ANCHOR, _ANCHOR)
    wanted = _shift_taken(recording, row, expectation)[recording.presentation] + anchor - row
    return recording.total(weight * (wanted != np.arange(len(text_shape.SHIFTS))[:, None]))


def _drift_change(expectation: Expectation, shift_costs: Floats) -> Floats:
    """(presentations,) pixels from the drift that was expected to that of the cheapest shift."""
    drifts, each = expectation.shift_drifts, np.arange(shift_costs.shape[1])
    before, now = expectation.shift_costs.argmin(axis=0), shift_costs.argmin(axis=0)
    return np.asarray(drifts[now, each] - drifts[before, each])


def _warning_signs(
    recording: Recording, found: Track, expected: Floats, expectation: Expectation
) -> Floats:
    """(terms of `DoubtWeights`, fixations) the predictors of a fixation's line being wrong."""
    level = recording.columns.rows.y[found.row]
    # Where the nearest line is kept, jumps are usual, and a fixation's height is all its evidence.
    kept = np.isinf(expectation.keeping)[recording.presentation]
    by_height = (0.5 - abs(recording.height)) / expectation.habits.jitter[
        recording.presentation
    ] ** 2
    jumped = (recording.jumps_along(found.row) & ~kept).astype(float)
    return np.stack(
        [
            np.ones(len(level)),
            np.log1p(np.clip(np.where(kept, by_height, found.margin), 0, _BEYOND_DOUBT)),
            np.minimum(abs(recording.y - expected - level) / recording.pitch, 1),
            np.minimum(abs(recording.y - found.drift - level) / recording.pitch, 1),
            jumped + np.roll(jumped, -1),
        ]
    )
