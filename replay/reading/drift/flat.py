"""Recordings whose y says nothing about the line, as after a horizontal (H3) calibration."""

import numpy as np

from replay import ragged
from replay.arrays import Bools
from replay.reading.drift.neighbours import Neighbours
from replay.reading.drift.recording import Recording

_CONSTANT = 0.01  # pitches: a y that moves less than this was not measured
_FEWEST = 5  # fixations that show a y to be constant
_ACROSS = 0.5  # share of the column: a saccade back over more is nearly always a return sweep
_LEVEL = 0.35  # pitches: a return sweep that moves less has not moved to another line
_FEWEST_SWEEPS = 3
_MOSTLY = 0.8  # of the sweeps: readers do sometimes go back to the start of the same line


def flat_presentations(recording: Recording, neighbours: Neighbours) -> Bools:
    """(presentations,) whether each is *flat*: its text has several lines, but its y is constant or
    ignores the return sweeps."""
    columns, count = recording.columns, len(recording.screens)
    rows = columns.rows
    several = np.bincount(rows.column[~rows.blank], minlength=len(columns.width)) > 1
    on_lines = several[recording.column]
    top, bottom = ragged.group_extents(recording.y, recording.y, recording.presentation, count)
    enough = recording.total(on_lines) >= _FEWEST
    constant = enough & (bottom - top < _CONSTANT * columns.pitch[recording.screens])

    sweep = on_lines & (recording.forward < -_ACROSS)
    alike = np.asarray(neighbours.weight > 0, float)
    sweeps = neighbours.total(recording.total(sweep), alike)
    level = neighbours.total(recording.total(sweep & (abs(recording.down) < _LEVEL)), alike)
    # Where few screens have a sweep, the readers stopped on the first line.
    usual = sweeps >= np.maximum(_FEWEST_SWEEPS, alike.sum(axis=0) / 2)
    from_mean = (
        recording.y - recording.mean(recording.y)[recording.presentation]
    ) / recording.pitch
    one_band = recording.mean(from_mean**2) < _LEVEL**2
    return np.asarray(constant | (enough & one_band & usual & (level >= _MOSTLY * sweeps)))
