"""The best path through the lines of each screen, with the drift followed along it.

A hidden Markov model over the rows around each fixation. A fixation's height is its row's, plus an
offset that wanders, a tilt across the page and a short-lived wobble. A Kalman filter follows those
three along the best path into each candidate row. Heights are in line pitches.

All screens advance together, a fixation at a time, and no screen's result depends on the others.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.drift import text_shape
from replay.reading.drift.parameters import DriftParameters
from replay.reading.drift.recording import Recording

_FAR = 0.3  # odds of a jump over a line, against one to the next line
_RETURN = 0.4  # odds of a change of line that undoes the jump before it
_LEAVING_SPAN = 2  # fixations before the last over which the odds of turning away fall to 1/e
_NEARLY_READ = 0.3  # share of the last line left unread at which `finished` falls to 1/e
_SETTLING_SPAN = 12  # fixations over which the drift settles, as the pupil does
_AFTER_FIRST = 0.2  # odds of a change after the first fixation, which was made before the text
_FIRST_NOISE = 3.0  # jitters: the first fixation's SD, for the same reason
_FIXATION_SPAN = 2.3  # pitches of eye movement that forget as much wobble as one fixation does
_NEXT_LINE = 1.5  # pitches: a longer vertical saccade reaches a new part of the page
_STRAY = 1.0  # SDs from its line beyond which an anchor says nothing about the drift
_IMPOSSIBLE = 1e4  # a cost
_OFFSET, _TILT, _WOBBLE = range(3)  # the filter's state


@dataclass(frozen=True)
class ScreenHabits:
    """How each screen was read and recorded. Each array is (presentations,)."""

    jitter: Floats  # pitches: the usual vertical step along a line
    spread: Floats  # pitches: the distance from the lines that jitter does not explain
    change: Floats  # odds of changing line on a short saccade, within what has been reached
    skip: Floats  # odds of going down to a new line without a return sweep
    late_start: Floats  # cost of beginning below a paragraph's first line


@dataclass(frozen=True)
class Freedom:
    """How far to look for the drift. Each SD is (presentations,), in pitches."""

    rows: int  # candidates on each side of the nearest
    offset: Floats
    tilt: Floats
    wander: Floats
    wobble: Floats
    renewal: Floats  # the share of the offset that is replaced by a new one with each line read


@dataclass(frozen=True)
class Track:
    """The best path through the rows, and the drift along it. Each array is (fixations,)."""

    row: Ints
    margin: Floats  # the extra cost of the best path through another line
    drift: Floats  # pixels, without the wobble

    def only(self, fixations: Ints) -> "Track":
        return Track(self.row[fixations], self.margin[fixations], self.drift[fixations])


def track(
    recording: Recording,
    expected: Floats,
    anchor: Ints,
    habits: ScreenHabits,
    freedom: Freedom,
    parameters: DriftParameters,
    keeping: Floats | None = None,
) -> Track:
    """Find the best path through the rows of each presentation in a recording.

    `expected` is each fixation's drift in pixels, and `anchor` its known row or -1.

    `keeping` is (presentations,): a fixation stays on its nearest row as recorded unless the best
    path through another is cheaper by this much. It is no part of a path's cost, where it would add
    up along a line that has drifted.
    """
    steps, rows = _Steps(recording), recording.columns.rows
    y = recording.y - expected
    centre = np.where(anchor < 0, recording.columns.nearest_row(recording.column, y), anchor)
    around = np.arange(-freedom.rows, freedom.rows + 1)[:, None]
    candidates = centre[steps.order] + around
    pitch, anchored = steps.arrange(recording.pitch), anchor[steps.order] >= 0
    heights = (y[steps.order] - rows.y[candidates]).astype(np.float32) / pitch

    costs = _move_costs(recording, steps, candidates, habits, parameters)
    costs[:, :, anchored] += np.float32(_IMPOSSIBLE) * (around != 0)
    scatter = steps.arrange(np.hypot(habits.jitter, habits.spread)[recording.presentation])
    stray = anchored & (abs(heights[freedom.rows]) > _STRAY * scatter)
    process = _drift_process(recording, steps, stray, habits, freedom, parameters)
    so_far, states = _forward(steps, heights, costs, process, parameters.tails)
    through = so_far + _backward(steps, costs)

    choice = through
    if keeping is not None:
        bonus = steps.arrange(np.minimum(keeping, _IMPOSSIBLE / 2)[recording.presentation])
        choice = through - bonus * (candidates == recording.nearest_row[steps.order])
    best, each = choice.argmin(axis=0), np.arange(len(y))
    row = candidates[best, each]
    rivals = np.where(rows.line[candidates] == rows.line[row], _IMPOSSIBLE, through)
    margin = rivals.min(axis=0) - through[best, each]
    drift = (states[_OFFSET, best, each] + states[_TILT, best, each] * process.across) * pitch
    in_steps = Track(row, margin, expected[steps.order] + drift)
    return in_steps.only(ragged.scatter(each, steps.order, len(y), 0))


class _Steps:
    """The fixations in order of time: every screen's first, then every screen's second, and so on.

    The longest screens come first, so those still being read are always the first of a step.
    """

    def __init__(self, recording: Recording) -> None:
        offsets = ragged.run_offsets(recording.first)
        lengths = np.diff(offsets)
        longest_first = np.argsort(-lengths, kind="stable")
        running = np.searchsorted(-lengths[longest_first], -np.arange(lengths.max()))
        starts = np.append(0, np.cumsum(running))
        time, screen = ragged.expand_ranges(np.zeros_like(running), running)
        self.order: Ints = offsets[longest_first[screen]] + time  # into the recording
        self.before: Ints = starts[np.maximum(time - 1, 0)] + screen  # the fixation before
        self.spans = [slice(start, end) for start, end in pairwise(starts.tolist())]

    def arrange(self, values: Floats) -> Floats:
        """(fixations,) values in the steps' order, and in single precision, for twice the speed."""
        return values.astype(np.float32)[self.order]


def change_exposure(recording: Recording, parameters: DriftParameters) -> Floats:
    """(fixations,) how many times likelier a change of line is than on a short saccade."""
    return np.asarray(1 + parameters.long_saccade * np.minimum(abs(recording.forward), 1))


def _jump_odds(
    recording: Recording, habits: ScreenHabits, parameters: DriftParameters
) -> tuple[Floats, Floats]:
    """Two (fixations,) odds: of changing line upwards, and downwards without a return sweep."""
    change = habits.change[recording.presentation] * change_exposure(recording, parameters)
    turned = recording.steep & (recording.down * np.roll(recording.down, 1) < 0)
    usual = np.maximum(
        _RETURN * (turned & np.roll(recording.jumped, 1)), _AFTER_FIRST * (recording.time == 1)
    )
    to_come = recording.counts[recording.presentation] - recording.time - 1
    leaving = np.exp(to_come / -_LEAVING_SPAN)
    downwards = np.where(recording.at_the_front, habits.skip[recording.presentation], change)
    return (
        np.minimum(change + usual + parameters.leaving_up * leaving, 1),
        np.minimum(downwards + usual + parameters.leaving_down * leaving, 1),
    )


def _move_costs(
    recording: Recording,
    steps: _Steps,
    candidates: Ints,
    habits: ScreenHabits,
    parameters: DriftParameters,
) -> Floats:
    """(from, to, fixations): the cost of each move between candidates, without their heights."""
    rows, start = recording.columns.rows, steps.spans[0]
    along, launch = steps.arrange(recording.along), candidates.take(steps.before, axis=1)
    forward, landing, width, pitch = map(
        steps.arrange, (recording.forward, recording.landing, recording.width, recording.pitch)
    )
    sweep, unread = text_shape.sweep_chances(
        rows, launch, along, forward, landing, width, parameters
    )
    up, down = map(steps.arrange, _jump_odds(recording, habits, parameters))
    # A sweep seldom misses the next line, but from the end of the text the eyes go anywhere.
    up = up * (1 - (1 - parameters.astray) * sweep)
    up += rows.closes_paragraph[launch] * np.exp(unread / -_NEARLY_READ) * parameters.finished

    moved = candidates.astype(np.int32) - launch.astype(np.int32)[:, None]  # rows down
    chances = (moved <= 0) * up[:, None] + (moved > 0) * down
    chances *= (abs(moved) <= 1) + np.float32(_FAR)
    chances += (moved == 0) * (1 - sweep)[:, None]
    chances += (moved == 1) * sweep[:, None]
    chances[:, :, start] = 1
    opening = steps.arrange(text_shape.opening_costs(recording, habits.late_start))
    there = text_shape.position_costs(rows, candidates, along, pitch, opening, parameters)
    there += np.float32(parameters.off_text) * rows.blank[candidates]
    return np.asarray(np.subtract(there, np.log(chances, out=chances), out=chances))


@dataclass(frozen=True)
class _Process:
    """The Kalman filter's matrices, in the order of `_Steps`."""

    kept: Floats  # (3, fixations) the share of each part of the state that lasts to this fixation
    added: Floats  # (3, 3, fixations) the variance that it gains
    across: Floats  # (fixations,) the tilt's weight in the fixation's height
    noise: Floats  # (fixations,) a variance


def _drift_process(
    recording: Recording,
    steps: _Steps,
    stray: Bools,
    habits: ScreenHabits,
    freedom: Freedom,
    parameters: DriftParameters,
) -> _Process:
    start, size = steps.spans[0], len(steps.order)
    jitter = steps.arrange(habits.jitter[recording.presentation])
    spread = steps.arrange(habits.spread[recording.presentation])
    wander = steps.arrange(freedom.wander[recording.presentation])
    wobble = steps.arrange(freedom.wobble[recording.presentation])
    sideways = abs(recording.onward)
    travel = steps.arrange(sideways + parameters.jump_span * recording.jumped)
    # Judged by return sweeps: were a step's own height to count, a jump could pass for drift.
    lines_passed = steps.arrange(
        np.maximum(-recording.forward, 0) + np.maximum(abs(recording.down) - _NEXT_LINE, 0)
    )
    kept = np.ones((3, size), np.float32)
    kept[_WOBBLE] = np.exp(-(travel + _FIXATION_SPAN) / parameters.wobble_span)
    kept[_OFFSET] = np.exp(-lines_passed * steps.arrange(freedom.renewal[recording.presentation]))
    kept[:, start] = 0

    added = np.zeros((3, 3, size), np.float32)
    added[_OFFSET, _OFFSET] = wander**2 * (1 + lines_passed)
    usual_offset = steps.arrange(freedom.offset[recording.presentation])
    added[_OFFSET, _OFFSET] += usual_offset**2 * (1 - kept[_OFFSET] ** 2)
    unsettled = steps.arrange(np.exp(recording.time / -_SETTLING_SPAN))
    added[_OFFSET, _OFFSET] += (parameters.settling * spread) ** 2 * unsettled
    added[_TILT, _TILT] = (parameters.tilt_wander * spread) ** 2 * lines_passed
    added[_WOBBLE, _WOBBLE] = wobble**2 * (1 - kept[_WOBBLE] ** 2)
    presentation = recording.presentation[steps.order[start]]
    added[_OFFSET, _OFFSET, start] = freedom.offset[presentation] ** 2
    added[_TILT, _TILT, start] = freedom.tilt[presentation] ** 2

    noise = (parameters.noise * jitter) ** 2
    noise[start] = (_FIRST_NOISE * jitter[start]) ** 2
    noise[stray] = _IMPOSSIBLE
    return _Process(kept, added, steps.arrange(recording.place[1]), noise)


def _forward(
    steps: _Steps, heights: Floats, costs: Floats, process: _Process, tails: float
) -> tuple[Floats, Floats]:
    """The cost of the best path into each candidate, (candidates, fixations), and its state.

    The cost of each height is added to `costs`. The state's covariance is the same on every path.
    """
    candidates, screens = len(heights), steps.spans[0].stop
    so_far, states = np.empty_like(heights), np.empty((3, *heights.shape), np.float32)
    score = np.zeros((candidates, screens), np.float32)
    state = np.zeros((3, candidates, screens), np.float32)
    covariance = np.zeros((3, 3, screens), np.float32)
    both_kept, each = process.kept[:, None] * process.kept, np.arange(screens)
    # With arrays this small, converting a Python number takes as long as the arithmetic.
    one, degrees, power = (np.array(n, np.float32) for n in (1, tails, (tails + 1) / 2))
    for now in steps.spans:
        running, across, height = now.stop - now.start, process.across[now], heights[:, now].copy()
        covariance = covariance[..., :running] * both_kept[..., now]
        covariance += process.added[..., now]
        shared = _height_of(covariance, across)
        variance = _height_of(shared, across) + process.noise[now]
        gain = (shared / variance)[:, None]
        covariance -= gain * shared

        state = state[..., :running]
        state *= process.kept[:, None, now]
        predicted = _height_of(state, across)
        surprise = np.square(height - predicted[:, None]) / (degrees * variance)
        costs[..., now] = cost = power * np.log(one + surprise) + costs[..., now]
        total = score[:, None, :running] + cost
        so_far[:, now] = score = np.minimum.reduce(total)
        source = total.argmin(axis=0) * running + each[:running]
        state = state.reshape(3, -1).take(source, axis=1) + gain * (height - predicted.take(source))
        states[..., now] = state
    return so_far, states


def _height_of(state: Floats, across: Floats) -> Floats:
    """The drift and wobble that a state gives a fixation. The state's parts are its first axis."""
    height: Floats = state[_OFFSET] + state[_TILT] * across + state[_WOBBLE]
    return height


def _backward(steps: _Steps, costs: Floats) -> Floats:
    """(candidates, fixations) the cost of the best path on from each candidate."""
    ahead = np.zeros(costs.shape[1:], np.float32)
    for now, before in pairwise(reversed(steps.spans)):
        continuing = slice(before.start, before.start + now.stop - now.start)
        ahead[:, continuing] = np.minimum.reduce(costs[..., now] + ahead[:, now], axis=1)
    return ahead
