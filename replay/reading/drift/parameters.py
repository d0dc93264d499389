"""The constants of drift correction that scripts/fit_drift.py tunes.

Distances are in line pitches, and a cost is minus a log probability. *Jitter* is a reader's usual
vertical step along a line, and *spread* is how far they lie from the lines beyond that. Drift is
scaled by the spread, so a recording that lies on its lines is given none.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class DriftParameters:
    # SDs of the drift on a screen decoded alone, as multiples of the spread
    offset: float = 4.5
    tilt: float = 3.9  # from one end of a full line to the other
    wander: float = 0.095  # of the offset, from one fixation to the next
    # The same, around the drift that the reader's screens lead one to expect
    residual_offset: float = 1.8
    residual_tilt: float = 1.7
    residual_wander: float = 0.033
    tilt_wander: float = 0.29  # from one line to the next

    # The eye's own departures from a line
    wobble: float = 0.9  # SD of the part that lasts, as a multiple of jitter + spread
    wobble_span: float = 13.0  # the eye movement after which that part is forgotten
    jump_span: float = 5.6  # the eye movement that a jump to another line counts as
    noise: float = 0.4  # SD of the rest, as a multiple of the jitter
    tails: float = 18.0  # Student's degrees of freedom

    # Changes of line
    change: float = 0.02  # the odds of one without a return sweep, before a reader's are known
    long_saccade: float = 7.5  # a saccade as wide as the text adds this many times those odds
    sweep_length: float = 9.0  # log odds of a return sweep, for going back a whole line
    sweep_landing: float = 3.8  # less this for landing a whole line from the margin
    sweep_launch: float = 9.8  # and this for leaving with a whole line unread

    # The text's shape
    late_start: float = 11.0  # cost of beginning below a paragraph's first line
    clean: float = 0.29  # the spread at which that is halved: with none, a late start is just that
    past_end: float = 2.7  # cost of a fixation, for each pitch past its line's ends
    early_sweep: float = 0.76  # cost of a return sweep, for each pitch of its line left unread
    off_text: float = 0.77  # cost of a fixation above or below the text, when following drift
    off_text_shift: float = 2.7  # and when comparing whole-line shifts
    shape_weight: float = 0.76  # of these costs in that comparison: fixations are not independent

    # A screen's mean drift
    calibration: float = 0.54  # its usual size, as a multiple of the reader's spread
    persistence: float = 0.13  # its usual change from one of a reader's screens to another


@dataclass(frozen=True)
class DoubtWeights:
    """A logistic regression of whether a fixation's line is wrong."""

    intercept: float = -0.59
    margin: float = -1.85  # times log(1 + the extra cost of the best path through another line)
    distance: float = 3.7  # times the distance from the line, with the expected drift taken out
    jumps: float = 1.39  # times the changes of line, into it and out of it, that are no sweep


SHIPPED = DriftParameters()
SHIPPED_DOUBT = DoubtWeights()
