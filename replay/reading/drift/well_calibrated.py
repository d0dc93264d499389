"""Screens on which the nearest line cannot be bettered: lists and skimming, well calibrated.

Drift is followed along runs of fixations on one line. A reader who keeps changing line has few
such runs, so their scatter would be taken for drift. Whether there is any drift can be seen without
knowing the lines: heights repeat with every line, as angles do with every turn, and the angles of
a well-calibrated recording gather around 0 all over the page.
"""

import numpy as np

from replay.arrays import Bools, Floats
from replay.reading.drift.neighbours import Neighbours
from replay.reading.drift.recording import Recording

_JUMPING = 0.3  # share of saccades that change line; in reading, it is about half of this
_NEIGHBOURS_WORTH = 20  # saccades' worth of the reader's usual share, in judging one screen's
_FEWEST_JUMPS = 2  # on the reader's screens: one stray look is no habit
_GATHERED = 0.2  # the least mean cosine of the angles, which a scatter of 0.29 pitches gives
_BEYOND = 0.05  # share of the fixations that may be nearest to a row above or below the text
_SLIGHT = 0.1  # pitches of drift that cost less than following them would
_SURE = 3.0  # standard errors


def jumps_about(recording: Recording, neighbours: Neighbours, used: Bools) -> Bools:
    """(presentations,) whether the reader keeps changing line, as in a list or when skimming.

    Each is judged together with those of its neighbours that are `used`.
    """
    weight = _equal_weights(neighbours, used)
    jumps, saccades = (recording.total(one) for one in (recording.steep, ~recording.first))
    all_jumps = neighbours.total(jumps, weight)
    usual = all_jumps / np.maximum(neighbours.total(saccades, weight), 1)
    share = (jumps + _NEIGHBOURS_WORTH * usual) / (saccades + _NEIGHBOURS_WORTH)
    return np.asarray((share > _JUMPING) & (all_jumps >= _FEWEST_JUMPS))


def shows_no_drift(recording: Recording, neighbours: Neighbours, used: Bools) -> Bools:
    """(presentations,) whether each, with its neighbours that are `used`, lies on its lines."""
    weight = _equal_weights(neighbours, used)

    def pooled(values: Floats | Bools) -> Floats:
        return neighbours.total(recording.total(values), weight)

    angle = 2 * np.pi * recording.height
    count = np.maximum(neighbours.total(recording.counts.astype(float), weight), 1)
    cosine, sine = pooled(np.cos(angle)) / count, np.sin(angle)
    gathered = cosine + _SURE * np.sqrt(0.5 / count) > _GATHERED
    # A whole line of drift leaves the angles as they are, but puts fixations beyond the text.
    on_text = pooled(recording.columns.rows.blank[recording.nearest_row]) <= 1 + _BEYOND * count
    # An offset, a tilt or a stretch turns the angles one way, in step with its term of `place`.
    turn = abs(pooled(sine * recording.place))
    by_chance = _SURE * np.sqrt(pooled((sine * recording.place) ** 2))
    slight = np.tan(2 * np.pi * _SLIGHT) * cosine * pooled(abs(recording.place))
    unturned = (turn <= np.maximum(by_chance, slight)).all(axis=0)
    return np.asarray(gathered & on_text & unturned)


def _equal_weights(neighbours: Neighbours, used: Bools) -> Floats:
    return np.asarray((neighbours.weight > 0) & used[neighbours.index], float)
