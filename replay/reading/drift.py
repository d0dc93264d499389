"""`--lines auto`: which line each fixation is on, when the recording drifts.

A hidden Markov model over lines. A fixation's height is its line's, plus an offset that wanders,
a tilt across the screen and a local wobble, which a Kalman filter follows along the best path
into each candidate line. Nothing assumes that every line is read, or read once.
All heights are in line pitches.
"""

from dataclasses import dataclass

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress, silent
from replay.reading.layout import Layout
from replay.reading.lines import nearest_block, nearest_line, outside
from replay.study.settings import Settings

DOUBTFUL = 0.9  # confidence below which a fixation is worth a look
_LOOK = np.arange(-2, 2)  # the two lines above a fixation and the two below
_TAILS = 4  # Student's degrees of freedom
_PULL = 2.5  # SDs beyond which a stray fixation pulls the drift no harder
_IMPOSSIBLE = 1e4
_CELLS = 60_000  # fixations decoded at once
_WIDE = 16  # pitches: about one full line
_ON_THE_LINE = 0.4  # a corrected height stays this close to its line, short of halfway to the next
_USUAL_STEP, _USUAL_STEP_WEIGHT = 0.08, 2  # a vertical step, and how many steps it counts for
_LEAST_SD = 0.01  # keeps a perfect recording's variances above 0
_SWEEP_SHARPNESS = 12  # log odds of a return sweep, per paragraph width moved back
_SWEEP_FROM, _LEAST_SWEEP = 0.2, 0.4  # a sweep from further off the line's end keeps less weight
_LONG_SACCADE_ODDS = 8  # how much likelier a paragraph-wide saccade makes a change of line
_TWO_UP = 4  # times rarer than moving one line up
_MOST_BEYOND = 4  # the highest cost of lying past a line's end, at 1 for each pitch
_STILL_TRAVEL = 0.1  # the wobble fades even while the eye stays put


@dataclass(frozen=True)
class Model:
    offset: float = 1.5  # SD at the start, as a multiple of the screen's distance from its lines
    wander: float = 0.07  # SD of the offset's step, likewise
    memory: float = 150.0  # fixations over which the offset returns towards 0
    tilt: float = 2.0  # SD over one full line, likewise
    wobble: float = 2.0  # SD, as a multiple of the screen's median vertical step
    wobble_span: float = 12.0  # pitches of eye movement after which the wobble is forgotten
    noise: float = 1.0  # SD, likewise
    change: float = 5.0  # cost of changing line without a return sweep
    jump: float = 3.0  # further cost of passing over a line
    sweep: float = 0.35  # leftward share of the paragraph's width that is as likely one as not
    first_line: float = 3.0  # cost of entering a paragraph below its first line


SHIPPED = Model()


def correct(
    layout: Layout,
    presentation: Ints,
    block: Ints,
    x: Floats,
    y: Floats,
    progress: Progress = silent,
    model: Model = SHIPPED,
) -> tuple[Ints, Floats, Floats]:
    """Each fixation's line, its height without the drift, and the confidence in that line."""
    line, level, confidence = np.empty(len(x), int), np.empty(len(x)), np.empty(len(x))
    offsets = ragged.run_offsets(ragged.run_starts(presentation))
    lengths = np.diff(offsets)
    order, done = np.argsort(-lengths, kind="stable"), 0
    while done < len(order):
        progress(done / len(order), "Correcting drift")
        longest = lengths[order[done]]
        batch = order[done : done + max(1, _CELLS // longest)]
        done += len(batch)
        # Time runs down and screens across; a short screen repeats its last fixation.
        time = np.arange(longest)[:, None]
        rows = offsets[batch] + np.minimum(time, lengths[batch] - 1)
        real = time < lengths[batch]
        found = _correct(layout, block[rows], x[rows], y[rows], real, model)
        line[rows[real]], level[rows[real]], confidence[rows[real]] = (a[real] for a in found)
    return line, level, confidence


def _correct(
    layout: Layout, block: Ints, x: Floats, y: Floats, real: Bools, model: Model
) -> tuple[Ints, Floats, Floats]:
    pitch = layout.blocks.pitch[block]
    lines = _candidates(layout, block, x, y)  # time, candidate, screen
    height = (y[:, None] - layout.lines.y[lines]) / pitch[:, None]
    moves = _move_costs(layout, lines, block, x, model)  # time, from, to, screen
    across = (x - layout.blocks.left[block[0]]) / (_WIDE * pitch)
    travel = np.hypot(_steps(x), _steps(y)) / pitch
    spread = _spread(height[:, 1], real)
    jitter = np.minimum(_jitter(height[:, 1], real), spread)
    costs, drift = _follow(height, moves, across, travel, jitter, spread, model)
    belief = _beliefs(costs * real[:, None, None])
    best = belief.argmax(axis=1)[:, None]
    line = np.take_along_axis(lines, best, 1)[:, 0]
    own, drift, sure = (np.take_along_axis(a, best, 1)[:, 0] for a in (height, drift, belief))
    return (
        line,
        layout.lines.y[line] + np.clip(own - drift, -_ON_THE_LINE, _ON_THE_LINE) * pitch,
        sure,
    )


def _steps(values: Floats) -> Floats:
    return np.diff(values, axis=0, prepend=values[:1])


def _candidates(layout: Layout, block: Ints, x: Floats, y: Floats) -> Ints:
    """The lines around each fixation, also those of a paragraph above or below its own."""
    blocks = layout.blocks
    # Steps start from the nearest line, so that it is never missed where the spacing is uneven.
    level = layout.lines.y[nearest_line(layout, block.ravel(), y.ravel())].reshape(y.shape)
    steps = _LOOK[:, None] + (y >= level)[:, None]
    heights = level[:, None] + steps * blocks.pitch[block][:, None]
    near = np.broadcast_to(block[:, None], heights.shape).copy()
    away = np.flatnonzero(outside(heights, blocks.top[near], blocks.bottom[near]) > 0)
    own, there = near.flat[away], heights.flat[away]
    beside = np.broadcast_to(x[:, None], heights.shape).flat[away]
    other = nearest_block(layout, blocks.screen[own], beside, there, Settings(reach_sideways=0.5))
    stacked = (blocks.top[other] > blocks.bottom[own]) | (blocks.bottom[other] < blocks.top[own])
    near.flat[away] = np.where((other >= 0) & stacked, other, own)
    return nearest_line(layout, near.ravel(), heights.ravel()).reshape(heights.shape)


def _jitter(height: Floats, real: Bools) -> Floats:
    """Each screen's median vertical step, whole lines aside. A short one's is pulled in."""
    step = _steps(height)
    step = np.sort(np.where(real, abs(step - np.round(step)), np.inf)[1:], axis=0)
    count = real.sum(axis=0) - 1
    step = np.append(step, np.zeros((1, len(count))), 0)  # for a screen of one fixation
    median = step[count // 2 - (count == 0), np.arange(len(count))]
    pooled = (count * median + _USUAL_STEP_WEIGHT * _USUAL_STEP) / (count + _USUAL_STEP_WEIGHT)
    return np.asarray(pooled + _LEAST_SD)


def _spread(height: Floats, real: Bools) -> Floats:
    """Each screen's root mean square distance from a line. A clean recording gets little drift."""
    squares = ((height - np.round(height)) ** 2 * real).sum(axis=0)
    return np.asarray(np.sqrt(squares / real.sum(axis=0)) + _LEAST_SD)


def _move_costs(layout: Layout, lines: Ints, block: Ints, x: Floats, model: Model) -> Floats:
    """Minus the log probability of each change of line, given the saccade's horizontal part."""
    blocks, owner = layout.blocks, layout.lines.block[lines]
    width = (blocks.right - blocks.left)[block]
    back = -_steps(x) * blocks.direction[block] / width
    sweep = 1 / (1 + np.exp(np.clip((model.sweep - back) * _SWEEP_SHARPNESS, -30, 30)))
    # From the middle of a line, a long way back is as likely to be a regression.
    rest = np.where(blocks.direction[block] > 0, blocks.right[block] - x, x - blocks.left[block])
    sweep *= 1 - np.clip((np.roll(rest / width, 1, 0) - _SWEEP_FROM) * 2, 0, 1 - _LEAST_SWEEP)
    rare = np.exp(-model.change) * (1 + _LONG_SACCADE_ODDS * np.minimum(abs(back), 1))
    # By lines moved: two or more up, one up, none, one down, two or more down.
    odds = [rare / _TWO_UP, rare, 1 - sweep + rare, rare + sweep, rare * np.exp(-model.jump)]
    by_step = -np.log(np.stack(odds, axis=1), dtype=np.float32)
    before, owner_before = np.roll(lines, 1, 0)[:, :, None], np.roll(owner, 1, 0)[:, :, None]
    step = np.clip(lines[:, None] - before, -2, 2) + 2
    time = np.arange(len(x))[:, None, None, None]
    screen = np.arange(x.shape[1])
    costs = by_step[time, step, screen]

    entering = (model.first_line * (lines != blocks.lines[owner])).astype(np.float32)[:, None]
    costs = np.where(owner[:, None] == owner_before, costs, entering + np.float32(model.change / 2))
    costs[0] = entering[0]
    beyond = outside(x[:, None], layout.lines.left[lines], layout.lines.right[lines])
    own = np.minimum(beyond / blocks.pitch[block][:, None], _MOST_BEYOND)
    own[:, 1:] += _IMPOSSIBLE * (lines[:, 1:] == lines[:, :-1])
    return np.asarray(costs + own.astype(np.float32)[:, None])


def _follow(
    height: Floats,
    moves: Floats,
    across: Floats,
    travel: Floats,
    jitter: Floats,
    spread: Floats,
    model: Model,
) -> tuple[Floats, Floats]:
    """The cost of every move, and the slow drift at every candidate.

    The state is (offset, tilt, wobble). Its covariance does not depend on the path taken.
    """
    steps, candidates, screens = height.shape
    kept = np.ones((steps, 3, screens))
    kept[:, 0] = np.exp(-1 / model.memory)
    kept[:, 2] = np.exp(-(travel + _STILL_TRAVEL) / model.wobble_span)
    added = np.zeros((steps, 3, 3, screens))
    wobble, noise = (model.wobble * jitter) ** 2, (model.noise * jitter) ** 2
    added[:, 0, 0], added[:, 2, 2] = (model.wander * spread) ** 2, wobble * (1 - kept[:, 2] ** 2)
    added[0, 0, 0] = (model.offset * spread) ** 2
    added[0, 1, 1] = (model.tilt * spread) ** 2
    added[0, 2, 2] = wobble
    both_kept = kept[:, :, None] * kept[:, None]
    seen = np.stack([np.ones_like(across), across, np.ones_like(across)], axis=1)

    state, covariance = np.zeros((3, candidates, screens)), np.zeros((3, 3, screens))
    score, screen = np.zeros((candidates, screens)), np.arange(screens)
    costs, states = np.empty(moves.shape), np.empty((steps, *state.shape))
    for t in range(steps):
        covariance = covariance * both_kept[t] + added[t]
        shared = (covariance * seen[t]).sum(axis=1)
        variance = (shared * seen[t]).sum(axis=0) + noise
        gain = shared / variance
        covariance -= gain[:, None] * shared
        state *= kept[t, :, None]
        expected = state[0] + state[1] * across[t] + state[2]
        surprise = (height[t] - expected[:, None]) ** 2 / (_TAILS * variance)
        costs[t] = moves[t] + (_TAILS + 1) / 2 * np.log1p(surprise)
        total = score[:, None] + costs[t]
        source, score = total.argmin(axis=0), total.min(axis=0)
        error = height[t] - expected[source, screen]
        limit = _PULL * np.sqrt(variance)
        pull = np.minimum(np.maximum(error, -limit), limit)
        states[t] = state = state[:, source, screen] + gain[:, None] * pull
    return costs, states[:, 0] + states[:, 1] * across[:, None]


def _beliefs(costs: Floats) -> Floats:
    """Each candidate's share, from the cost of the best whole path through it."""
    ahead, behind = np.zeros(costs[:, 0].shape), np.zeros(costs[:, 0].shape)
    behind[0] = costs[0, 0]
    for t in range(1, len(costs)):
        behind[t] = (behind[t - 1][:, None] + costs[t]).min(axis=0)
        ahead[-t - 1] = (costs[-t] + ahead[-t]).min(axis=1)
    through = behind + ahead
    weight = np.exp(through.min(axis=1, keepdims=True) - through)
    return np.asarray(weight / weight.sum(axis=1, keepdims=True))
