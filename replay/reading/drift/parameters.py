"""The constants of drift correction that scripts/fit_drift.py scores, and can tune.

Distances are in line pitches, and a cost is minus a log probability. *Jitter* is a reader's usual
vertical step along a line, and *spread* is how far they lie from the lines beyond that. Drift is
scaled by the spread, so a recording that lies on its lines is given none.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class DriftParameters:
    """The constants of the model of drift and of changes of line."""

    # SDs of the drift on a screen decoded alone, as multiples of the spread
    offset: float = 7.6
    tilt: float = 2.3  # from one end of a full line to the other
    wander: float = 0.11  # of the offset, from one fixation to the next
    # The same, around the drift that the reader's screens lead one to expect
    residual_offset: float = 1.05
    residual_tilt: float = 1.4
    residual_wander: float = 0.04
    renewal: float = 0.15  # on a tall page: the share of the offset that is new with each line
    settling: float = 0.38  # more wander at a screen's first fixation, which fades
    tilt_wander: float = 0.43  # from one line to the next

    # The eye's own departures from a line
    wobble: float = 0.9  # SD of the part that lasts, as a multiple of jitter + spread
    residual_wobble: float = 0.7  # the same, once the drift is known
    wobble_span: float = 11.0  # the eye movement after which that part is forgotten
    jump_span: float = 4.3  # the eye movement that a jump to another line counts as
    noise: float = 0.55  # SD of the rest, as a multiple of the jitter
    tails: float = 23.0  # Student's degrees of freedom

    # Changes of line
    change: float = 0.017  # the odds of one without a return sweep, before a reader's are known
    skip: float = 0.0046  # the same, for going down to a line that has not been reached
    finished: float = 0.18  # more odds of going back up, from the end of a paragraph
    leaving_up: float = 0.3  # and at a screen's last fixation, as the reader turns away
    leaving_down: float = 0.1  # the same, of going down
    astray: float = 0.19  # the share of the odds of going back that a return sweep keeps
    long_saccade: float = 5.9  # a saccade as wide as the text adds this many times those odds
    sweep_length: float = 11.0  # log odds of a return sweep, for going back a whole line
    sweep_landing: float = 4.0  # less this for landing a whole line from the margin
    sweep_launch: float = 10.0  # and this for leaving with a whole line unread

    # The text's shape
    late_start: float = 22.0  # cost of beginning below a paragraph's first line
    clean: float = 0.35  # the spread at which that is halved: with none, a late start is just that
    past_end: float = 8.1  # cost of a fixation, for each pitch past its line's ends
    early_sweep: float = 0.68  # cost of a return sweep, for each pitch of its line left unread
    off_text: float = 2.1  # cost of a fixation above or below the text, when following drift
    off_text_shift: float = 4.1  # and when comparing whole-line shifts
    shape_weight: float = 0.68  # of these costs in that comparison: fixations are not independent

    # A close call goes to the nearest line, if the recording lies near its lines
    keeping: float = 3.0  # the cost by which another line must be better
    near_lines: float = 0.3  # the root mean square distance from the lines that cuts that to 1/e

    # A screen's mean drift
    calibration: float = 0.92  # its usual size, as a multiple of the reader's spread
    persistence: float = 0.15  # its usual change from one of a reader's screens to another


@dataclass(frozen=True)
class DoubtWeights:
    """A logistic regression of whether a fixation's line is wrong."""

    intercept: float = -1.92
    margin: float = -1.6  # times log(1 + the extra cost of the best path through another line)
    distance: float = 2.33  # times the distance from the line, with the expected drift taken out
    residual: float = 1.05  # and with the drift that was followed along the path
    jumps: float = 1.58  # times the changes of line, into it and out of it, that are no sweep


SHIPPED = DriftParameters()
SHIPPED_DOUBT = DoubtWeights()
