"""What the text's shape says about the line that a fixation is on, whatever its height.

Readers seldom look past a line's end or at blank rows, mostly begin on a paragraph's first line,
and mostly sweep back from the end of a line. Each is a cost, and none is a requirement.
"""

import numpy as np

from replay.arrays import Floats, Ints
from replay.reading.drift.columns import Rows
from replay.reading.drift.parameters import DriftParameters
from replay.reading.drift.recording import Recording

SHIFTS = np.arange(-2, 3)  # the whole-line shifts that are compared, in rows down

_OPENING = 8  # fixations that show where reading began: the very first is often a stray
_SIDEWAYS_ERROR = 0.3  # pitches past a line's end that cost nothing
_UNFIXATED_END = 2  # pitches at a line's end that are read without being fixated
_MOST = 3.0  # cost of any one oddity, as readers do look at blank screen
_SHORTEST_LINE = 0.2  # share of the column: shorter lines need a sweep as long as this one's
_MARGIN = 0.3  # share of the column in which return sweeps land
_UNEVEN = 0.25  # pitches: SD of the misfit that uneven line spacing may leave after a shift
_CERTAIN = 20  # log odds beyond which nothing changes, kept from overflowing


def opening_costs(recording: Recording, late_start: Floats) -> Floats:
    """(fixations,) the cost of not being on a paragraph's first line.

    Each presentation's `late_start` is shared among its opening fixations. Later ones cost nothing.
    """
    return (recording.time < _OPENING) * late_start[recording.presentation] / _OPENING


def position_costs(
    rows: Rows,
    row: Ints,
    along: Floats,
    pitch: Floats,
    opening: Floats,
    parameters: DriftParameters,
) -> Floats:
    """(candidates, fixations), like `row`: the cost of being on a row, apart from its being blank.

    The other arrays are (fixations,), as `Recording` and `opening_costs` give them.
    """
    past = np.maximum(rows.start[row] - along, along - rows.end[row]) / pitch - _SIDEWAYS_ERROR
    costs = np.clip(parameters.past_end * past, 0, _MOST)
    early = np.flatnonzero(opening)
    costs[:, early] += opening[early] * ~rows.opens_paragraph[row[:, early]]
    return np.asarray(costs)


def sweep_chances(
    rows: Rows,
    launch_row: Ints,
    along: Floats,
    forward: Floats,
    landing: Floats,
    width: Floats,
    parameters: DriftParameters,
) -> tuple[Floats, Floats]:
    """The chance that each incoming saccade was a return sweep from each candidate row, and the
    share of the column's width that it left unread there.

    Both are (candidates, fixations), like `launch_row`. The other arrays are (fixations,), as
    `Recording` has them.
    """
    end = rows.end[launch_row]
    length = np.maximum((end - rows.start[launch_row]) / width, _SHORTEST_LINE)
    unread = np.maximum((end - along) / width + forward, 0)
    log_odds = (
        parameters.sweep_length * np.minimum(-forward / length, 1)
        - parameters.sweep_landing * np.maximum(landing, 0)
        - parameters.sweep_launch * unread
    )
    return np.asarray(1 / (1 + np.exp(-np.maximum(log_odds, -_CERTAIN)))), unread


def compare_shifts(
    recording: Recording, row: Ints, late_start: Floats, parameters: DriftParameters
) -> tuple[Floats, Floats]:
    """For a path moved by each of `SHIFTS`: its cost, and its mean drift in pixels.

    Both are (shifts, presentations).
    """
    rows, pitch, along = recording.columns.rows, recording.pitch, recording.along
    shifted = row + SHIFTS[:, None]
    opening = opening_costs(recording, late_start)
    costs = position_costs(
        rows, shifted, along.astype(np.float32), pitch.astype(np.float32), opening, parameters
    )
    costs += np.float32(parameters.off_text_shift) * rows.blank[shifted]
    costs *= ~recording.jumped  # reading keeps to the text, but a look elsewhere lands anywhere

    went_back = recording.onward < -1
    sweep = np.flatnonzero((recording.step(row) == 1) & went_back & (recording.landing < _MARGIN))
    unread = (rows.end[shifted[:, sweep - 1]] - along[sweep - 1]) / pitch[sweep] - _UNFIXATED_END
    costs[:, sweep] += np.clip(parameters.early_sweep * unread, 0, _MOST)

    moved = rows.y[shifted] - rows.y[row]
    mean_move = recording.mean(moved)
    misfit = (moved - mean_move.take(recording.presentation, axis=1)) / (pitch * _UNEVEN)
    totals = recording.total(costs + np.minimum(misfit**2 / 2, _MOST))
    reading = recording.mean(~recording.jumped)  # the shape says little about one who only looks
    drift = recording.mean(recording.y - rows.y[row])
    return parameters.shape_weight * reading * totals, drift - mean_move
