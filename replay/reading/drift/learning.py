"""What to expect on each screen, from that screen and the same reader's neighbouring ones.

Each screen is first decoded alone. That fixes its drift but for a whole number of lines, which is
chosen from the text's shape and the neighbours' drift. Neighbours whose drift is then alike share
their tilt, their stretch and their habits; others, as after a new calibration, share nothing.
"""

from dataclasses import dataclass, replace

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress, silent
from replay.reading.drift import text_shape
from replay.reading.drift.flat import flat_presentations
from replay.reading.drift.neighbours import Neighbours
from replay.reading.drift.parameters import SHIPPED, DriftParameters
from replay.reading.drift.recording import Recording
from replay.reading.drift.tracking import Freedom, ScreenHabits, change_exposure, track
from replay.reading.drift.well_calibrated import jumps_about, shows_no_drift

_USUAL_JITTER = 0.08  # pitches, towards which that of a screen with few fixations is drawn
_JITTER_PRIOR = 2  # fixations' worth of that
_LEAST_JITTER = 0.01  # pitches
_LEAST_SPREAD = 0.02
_CHANGE_PRIOR = 30  # saccades' worth of the usual odds of changing line
_SKIP_PRIOR = 24  # and of skipping ahead, in which readers differ more
_BEST_CALIBRATION = 0.03  # pitches: the usual mean drift of a reader with no spread
_CALIBRATION_TAILS = 3  # Student's degrees of freedom: a few calibrations are very bad
_PERSISTENCE_TAILS = 8
_NEW_CALIBRATION = 0.3  # neighbours' worth of the chance that a screen is like none of them
_SKIMMERS_START = 0.1  # share of the cost of a late start, for a reader who jumps about
_NO_SHIFT = 12.0  # the cost of a whole-line shift where no drift shows: more than one anchor weighs
_PLANE_PRIOR = np.diag([1e-3, 4.0, 4.0])  # fixations' worth of no offset, no tilt and no stretch


@dataclass(frozen=True)
class Expectation:
    """The drift and the reader's habits to expect on each presentation.

    The last axis of each array is the presentations.
    """

    plane: Floats  # (3, …) pixels: the drift, as weights of `place_on_page`
    habits: ScreenHabits  # around that plane
    shift_drifts: Floats  # (shifts, …) pixels: the mean drift under each whole-line shift
    shift_costs: Floats  # (shifts, …) the plane is that of the cheapest
    keeping: Floats  # the cost of leaving the nearest line as recorded; infinite with no drift
    flat: Bools  # y holds no information

    def only(self, presentations: Ints) -> "Expectation":
        return Expectation(
            self.plane[:, presentations],
            ScreenHabits(
                **{name: values[presentations] for name, values in vars(self.habits).items()}
            ),
            self.shift_drifts[:, presentations],
            self.shift_costs[:, presentations],
            self.keeping[presentations],
            self.flat[presentations],
        )

    def replaced(self, where: Bools, other: "Expectation") -> "Expectation":
        """A copy that has `other`'s values for the presentations at which `where` is true."""
        theirs, ours = vars(other.habits), vars(self.habits)
        return Expectation(
            np.where(where, other.plane, self.plane),
            ScreenHabits(**{name: np.where(where, theirs[name], ours[name]) for name in ours}),
            np.where(where, other.shift_drifts, self.shift_drifts),
            np.where(where, other.shift_costs, self.shift_costs),
            np.where(where, other.keeping, self.keeping),
            np.where(where, other.flat, self.flat),
        )


@dataclass(frozen=True)
class _Scatter:
    """How fixations scatter in height, as far as can be measured before their lines are known.

    Each array is (presentations,), in pitches.
    """

    jitter: Floats
    about_lines: Floats  # the mean squared distance from the nearest row
    about_mean: Floats  # the same, with the screen's mean offset taken out


@dataclass(frozen=True)
class _Alone:
    """Each screen decoded alone. The last axis of each array is the presentations."""

    shape_costs: Floats  # (shifts, …)
    shift_drifts: Floats  # (shifts, …) pixels
    # Sums of products of the three terms of `place_on_page` and the drift about its mean, in pixels
    products: Floats  # (4, 4, …)
    jumps: Floats  # (4, …) as `_count_jumps` gives them


def learn(
    recording: Recording,
    reader: Ints,
    progress: Progress = silent,
    parameters: DriftParameters = SHIPPED,
) -> Expectation:
    """Learn the drift and habits to expect on each presentation of a recording.

    `reader` is (presentations,): a number for the participant who saw each.
    """
    neighbours = Neighbours(reader)
    pitch, counts = recording.columns.pitch[recording.screens], recording.counts.astype(float)
    flat = flat_presentations(recording, neighbours)
    used = (counts > 0) & ~flat
    informative = neighbours.weight * used[neighbours.index]

    def pooled(values: Floats, weight: Floats) -> Floats:
        fixations = neighbours.total(counts, weight)
        return neighbours.total(values * counts, weight) / np.maximum(fixations, 1)

    scatter = _measure_scatter(recording)
    spread = _spread(pooled(scatter.about_lines, informative), pooled(scatter.jitter, informative))
    late_start = parameters.late_start * spread**2 / (spread**2 + parameters.clean**2)
    jumping = jumps_about(recording, neighbours, used)
    late_start *= np.where(jumping, _SKIMMERS_START, 1)
    alone = _decode_alone(recording, scatter, late_start, progress, parameters)
    costs = _weigh_shifts(alone, pitch, spread, neighbours.index, informative, parameters)
    drift = np.take_along_axis(alone.shift_drifts, costs.argmin(axis=0)[None], 0)[0]

    apart = (drift[neighbours.index] - drift) / (pitch * parameters.persistence)
    alike = informative * np.exp(-(apart**2) / 2)
    plane, square = _fit_planes(alone.products, drift, neighbours, alike)
    jitter = np.maximum(pooled(scatter.jitter, alike), _LEAST_JITTER)
    spread = _spread(pooled(square / pitch**2, alike), jitter)
    change, skip = _odds(neighbours.total(alone.jumps, alike), parameters)
    habits = ScreenHabits(jitter, spread, change, skip, late_start)
    from_lines = pooled(alone.products[3, 3] / np.maximum(counts, 1) + drift**2, alike) / pitch**2
    keeping = parameters.keeping * np.exp(-from_lines / parameters.near_lines**2)
    learnt = Expectation(plane, habits, alone.shift_drifts, costs, keeping, flat)
    if not jumping.any():
        return learnt

    noise = np.maximum(np.sqrt(pooled(scatter.about_lines, informative)), _LEAST_JITTER)
    shifts = text_shape.SHIFTS[:, None]
    no_drift = Expectation(
        np.zeros_like(plane),
        replace(habits, jitter=noise, spread=np.full_like(noise, _LEAST_SPREAD)),
        -shifts * pitch,
        _NO_SHIFT * (shifts != 0) * np.ones_like(pitch),
        np.full_like(pitch, np.inf),
        flat,
    )
    return learnt.replaced(jumping & shows_no_drift(recording, neighbours, used), no_drift)


def chances(costs: Floats) -> Floats:
    """Turn costs, which are minus log probabilities, into chances that sum to 1 along axis 0."""
    weights = np.exp(costs.min(axis=0) - costs)
    return np.asarray(weights / weights.sum(axis=0))


def _measure_scatter(recording: Recording) -> _Scatter:
    def measure(part: Recording) -> tuple[Floats, ...]:
        height, later = part.height, ~part.first
        steps = abs(_within_a_line(part.step(height)[later]))
        step = ragged.group_medians(steps, part.presentation[later], len(part.screens))
        # Heights repeat with every line, as angles do with every turn, so their mean is circular.
        angle = (2 * np.pi * height).astype(np.float32)
        mean = np.arctan2(part.total(np.sin(angle)), part.total(np.cos(angle))) / (2 * np.pi)
        about_mean = _within_a_line(height - mean[part.presentation])
        return np.nan_to_num(step), part.mean(height**2), part.mean(about_mean**2)

    usual_step, about_lines, about_mean = recording.by_presentation(measure, silent, "")
    counts = recording.counts
    jitter = (counts * usual_step + _JITTER_PRIOR * _USUAL_JITTER) / (counts + _JITTER_PRIOR)
    return _Scatter(
        np.minimum(jitter, np.sqrt(about_lines)) + _LEAST_JITTER, about_lines, about_mean
    )


def _within_a_line(pitches: Floats) -> Floats:
    """Heights in pitches with whole lines taken out, so from -0.5 to 0.5."""
    return np.asarray(pitches - np.round(pitches))


def _spread(square: Floats, jitter: Floats) -> Floats:
    return np.asarray(np.sqrt(np.maximum(square - jitter**2, 0)) + _LEAST_SPREAD)


def _count_jumps(recording: Recording, jumped: Bools, parameters: DriftParameters) -> Floats:
    """(4, presentations) the changes of line without a return sweep, and the chances of one that
    were not taken, in short saccades; then the same for those that skip ahead to a new line."""
    front, stayed = recording.at_the_front, ~jumped
    counted = (
        jumped,
        stayed * change_exposure(recording, parameters),
        jumped & front & (recording.down > 0),
        stayed & front,
    )
    return recording.total(np.array(counted, float))


def _odds(counts: Floats, parameters: DriftParameters) -> tuple[Floats, Floats]:
    """Two (presentations,) odds from the counts of `_count_jumps`: of a change of line in one given
    direction, up or down, and of a skip ahead."""
    jumps, stays, skips, stays_in_front = counts
    return (
        (jumps / 2 + _CHANGE_PRIOR * parameters.change) / (stays + _CHANGE_PRIOR),
        (skips + _SKIP_PRIOR * parameters.skip) / (stays_in_front + _SKIP_PRIOR),
    )


def _decode_alone(
    recording: Recording,
    scatter: _Scatter,
    late_start: Floats,
    progress: Progress,
    parameters: DriftParameters,
) -> _Alone:
    spread = _spread(scatter.about_mean, scatter.jitter)
    freedom = Freedom(
        rows=2,
        offset=parameters.offset * _spread(scatter.about_lines, scatter.jitter),
        tilt=parameters.tilt * spread,
        wander=parameters.wander * spread,
        wobble=parameters.wobble * (scatter.jitter + spread),
        renewal=np.zeros_like(spread),
    )

    def decode(part: Recording) -> tuple[Floats, ...]:
        change, skip = _odds(_count_jumps(part, part.jumped, parameters), parameters)
        no_drift, no_anchors = np.zeros(len(part.x)), np.full(len(part.x), -1)
        habits = ScreenHabits(scatter.jitter, spread, change, skip, late_start)
        row = track(part, no_drift, no_anchors, habits, freedom, parameters).row

        costs, drifts = text_shape.compare_shifts(part, row, late_start, parameters)
        drift = part.y - part.columns.rows.y[row]
        terms = np.array([*part.place, drift - part.mean(drift)[part.presentation]])
        products = part.total(terms[:, None] * terms)
        return costs, drifts, products, _count_jumps(part, part.jumps_along(row), parameters)

    if not len(recording.x):
        shapes = (len(text_shape.SHIFTS),), (len(text_shape.SHIFTS),), (4, 4), (4,)
        return _Alone(*(np.zeros((*shape, len(recording.screens))) for shape in shapes))
    return _Alone(*recording.by_presentation(decode, progress, "Measuring drift"))


def _weigh_shifts(
    alone: _Alone,
    pitch: Floats,
    spread: Floats,
    neighbour: Ints,
    weight: Floats,
    parameters: DriftParameters,
) -> Floats:
    """(shifts, presentations) the cost of each shift, given the text and the neighbours.

    A screen's drift is either new, or like that of one neighbour. The neighbours' chances are
    added, not multiplied, so a habit such as skipping the first line never adds up to a shift.
    """
    drifts = alone.shift_drifts
    usual = _BEST_CALIBRATION + parameters.calibration * spread
    if_new = _student(drifts / pitch, usual, _CALIBRATION_TAILS)
    by_itself = chances(alone.shape_costs - np.log(if_new))
    prior = _NEW_CALIBRATION * if_new
    for lag, (index, lag_weight) in enumerate(zip(neighbour, weight, strict=True)):
        if lag != Neighbours.OWN:
            apart = (
                drifts - drifts.take(index, axis=1)[:, None]
            ) / pitch  # their shift, our shift, screen
            if_alike = _student(apart, parameters.persistence, _PERSISTENCE_TAILS)
            prior += lag_weight * (by_itself.take(index, axis=1)[:, None] * if_alike).sum(axis=0)
    return np.asarray(alone.shape_costs - np.log(prior))


def _student(value: Floats, scale: Floats | float, tails: int) -> Floats:
    """Student's density, but for a constant that is nearly the same for any `tails`."""
    return np.asarray(np.exp(-(tails + 1) / 2 * np.log(1 + (value / scale) ** 2 / tails)) / scale)


def _fit_planes(
    products: Floats, drift: Floats, neighbours: Neighbours, weight: Floats
) -> tuple[Floats, Floats]:
    """Fit a plane of drift to each screen and its neighbours, by weighted least squares.

    Returns the (3, presentations) planes, and each screen's own mean squared residual in pixels².
    """
    design, count = products[:3, :3], products[0, 0]
    moments = products[:3, 3] + drift * design[0]
    plane = np.linalg.solve(
        neighbours.total(design, weight).T + _PLANE_PRIOR,
        neighbours.total(moments, weight).T[..., None],
    )[..., 0].T
    fitted = (design * plane).sum(axis=1)
    residual = products[3, 3] + count * drift**2 + (plane * (fitted - 2 * moments)).sum(axis=0)
    return plane, residual / np.maximum(count, 1)
