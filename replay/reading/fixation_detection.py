"""Fixations from gaze samples, with thresholds that follow the recording's own noise.

Every movement is measured in multiples of the noise around it, so neither the screen's geometry
nor the unit of position matters. Movement is measured over two spans. The short one times the
edges of a saccade; the long one averages noise away, and so finds the saccades that it hides.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # which loads its slow parts on first use

from replay.arrays import Bools, Floats, Ints

# Spans, in ms.
_SHORT_SPAN = 6  # a fraction of the shortest saccade
_LONG_SPAN = 30  # twice this still fits in a short fixation
_NOISE_SPAN = 2000  # several fixations, yet short enough to follow a change of posture
_BURST_SPAN = 250  # one fixation, in a part of the screen that the tracker follows badly
_HALF_SACCADE = 14  # of reading's usual 28 ms
_SHORTEST_REST = 20  # a briefer pause is the turn of an overshoot
_LONGEST_DISTURBANCE = 75  # a longer one parts two fixations even at one place
_POSITION_SPAN = 60  # of a fixation's end, to compare with the next one's beginning
_LONGEST_HOLD = 70  # between the frames of the slowest camera

# Shares of the saccade threshold.
_EDGE = 0.45  # a saccade lasts for as long as the eye moves this fast
_SAME_PLACE = 0.5  # a smaller displacement is noise
_HIDDEN = 0.75  # the long span's threshold: its noise has fewer outliers
_CLEAR = 4  # a saccade this fast shows its own edges

# The eye rests for most of the time, so the lower quartile of movement is all noise. For Gaussian
# noise in two dimensions, the median is this many times the quartile.
_MEDIAN_PER_QUARTILE = 1.55
_NOISE_POINTS = 50  # in a noise span; more cost time and change nothing
_QUIETEST = 0.8  # of the whole recording's noise: a lull must not make tremor a saccade
_BURST = 1.8  # times the noise around it, which chance seldom reaches
_DRIFT = 2.5  # the long span's noise over the short one's; a tracker's own noise gives about 1
_RESOLUTION = 0.002  # of a large saccade: the noise of positions that were rounded or made up
_SPIKE_FILTER = 5  # samples in a running median, which removes spikes of two
_INTERVAL_SAMPLES = 8  # clocks jitter, and EyeLink's whole ms repeat at 2000 Hz

# What trackers write in both x and y for a lost sample. No screen reaches a 16-bit integer's end.
_LOST_CODES = (0, -1, -99, -999, -9999)
_OFF_ANY_SCREEN = 32767


@dataclass(frozen=True)
class Samples:
    """One eye's gaze, in time order. Each array has a value for each sample."""

    time: Floats  # ms
    x: Floats  # in any unit that y shares
    y: Floats

    @property
    def lost(self) -> Bools:
        """Missing, or holding a tracker's code for that, such as (0, 0)."""
        coded = (self.x == self.y) & np.isin(self.x, _LOST_CODES)
        return np.asarray(coded | ~(np.maximum(abs(self.x), abs(self.y)) < _OFF_ANY_SCREEN))

    @property
    def interval(self) -> float:
        """The usual ms from one sample to the next; 0 if time does not pass."""
        apart = min(_INTERVAL_SAMPLES, len(self.time) - 1)
        if apart < 1:
            return 0.0
        return float(np.median(self.time[apart:] - self.time[:-apart])) / apart


@dataclass(frozen=True)
class Thresholds:
    saccade: float = 5.0  # times the noise
    shortest_fixation: float = 40.0  # ms
    longest_gap: float = 75.0  # ms of lost samples within a fixation; a blink takes longer


@dataclass(frozen=True)
class DetectedFixations:
    """Each array has a value for each fixation, in time order."""

    start: Floats  # ms, on the samples' clock
    duration: Floats  # ms; the last sample counts for one interval
    x: Floats  # the mean position
    y: Floats


def detect(samples: Samples, thresholds: Thresholds) -> DetectedFixations:
    """The fixations of one recording. Time and memory are in proportion to its samples."""
    samples = _without_repeats(samples)
    interval, found = samples.interval, ~samples.lost
    if not interval or found.sum() < 2:
        return DetectedFixations(*np.zeros((4, 0)))
    time = samples.time[found]
    position = _without_spikes(np.array([samples.x[found], samples.y[found]]), interval)
    gap = np.diff(time) - interval > max(thresholds.longest_gap, interval / 2)
    movement = _Movement.of(position, interval)

    # Step n leads from sample n to n + 1, so a run of resting steps ends on the sample after it.
    first, last = _runs(~_moving(movement, gap, interval, thresholds.saccade))
    rests = time[last] - time[first] + interval >= _SHORTEST_REST
    first, last = first[rests], last[rests]

    near = _displacements(position, first, last, interval) < (
        _SAME_PLACE * thresholds.saccade * movement.long_noise[last[:-1]]
    )
    soon = time[first[1:]] - time[last[:-1]] <= max(_LONGEST_DISTURBANCE, thresholds.longest_gap)
    gaps_before = np.append(0, np.cumsum(gap))
    joins = np.flatnonzero(near & soon & (gaps_before[first[1:]] == gaps_before[last[:-1]]))
    first, last = np.delete(first, joins + 1), np.delete(last, joins)

    end = np.minimum(time[last] + interval, np.append(time[first[1:]], np.inf))
    duration = np.round(end - time[first], 4)
    kept = duration >= thresholds.shortest_fixation
    x, y = _means(position, first[kept], last[kept] + 1)
    return DetectedFixations(time[first[kept]], duration[kept], x, y)


def safe_cut(samples: Samples) -> int:
    """The sample before which these can be parted at least harm: in their largest saccade."""
    found = np.flatnonzero(~samples.lost)
    if len(found) < 2:
        return 0
    position = np.array([samples.x[found], samples.y[found]])
    steps = _steps(position, _count(_LONG_SPAN, samples.interval or _LONG_SPAN))
    return int(found[steps.argmax() + 1])


@dataclass(frozen=True)
class _Movement:
    """For each step between two samples."""

    short: Floats  # over the short span, in multiples of its noise
    long: Floats
    long_noise: Floats  # in the unit of position
    drifting: Bools  # the eye's drift outweighs the noise, so the long span adds nothing

    @staticmethod
    def of(position: Floats, interval: float) -> "_Movement":
        short = _steps(position, _count(_SHORT_SPAN, interval))
        long = _steps(position, _count(_LONG_SPAN, interval))
        # The second term outweighs the rounding error of sums, where the eye never moves.
        least = float(_RESOLUTION * np.quantile(long, 0.98) + 1e-6 * abs(position).max())
        short_noise, long_noise = _noise(short, interval, least), _noise(long, interval, least)
        drifting = long_noise > _DRIFT * short_noise
        if _count(_SHORT_SPAN, interval) > 1:  # a slow tracker has too few samples in a burst
            burst = _MEDIAN_PER_QUARTILE * _running_quartile(short, _count(_BURST_SPAN, interval))
            short_noise = np.where(burst > _BURST * short_noise, burst, short_noise)
        return _Movement(short / short_noise, long / long_noise, long_noise, drifting)


def _moving(movement: _Movement, gap: Bools, interval: float, threshold: float) -> Bools:
    """The steps that belong to a saccade, its overshoot, a gap, or the lid's sweep around one."""
    reach = 2 * _count(_LONG_SPAN, interval) + 1
    peak = movement.long == scipy.ndimage.maximum_filter1d(movement.long, reach)
    peak &= movement.long > _HIDDEN * threshold
    peak &= ~movement.drifting
    # Where noise hides a saccade's edges, it is given the usual length.
    faint = peak & (movement.short < _CLEAR * threshold)
    assumed = scipy.ndimage.maximum_filter1d(faint, 2 * round(_HALF_SACCADE / interval) + 1)
    certain = (movement.short > threshold) | peak | assumed | gap
    saccades = _spread(certain, movement.short > _EDGE * threshold)
    return saccades | _spread(gap, movement.long > _SAME_PLACE * threshold)


def _without_repeats(samples: Samples) -> Samples:
    """A program that asks faster than the tracker measures gets each sample several times."""
    moves = np.flatnonzero((np.diff(samples.x) != 0) | (np.diff(samples.y) != 0))
    repeats = int(np.median(np.diff(moves))) if len(moves) > _INTERVAL_SAMPLES else 1
    if repeats == 1 or repeats * samples.interval > _LONGEST_HOLD:
        return samples
    return Samples(samples.time[::repeats], samples.x[::repeats], samples.y[::repeats])


def _without_spikes(position: Floats, interval: float) -> Floats:
    """Slow trackers are left alone: there a median would level the noise that is to be measured."""
    if _count(_SHORT_SPAN, interval) == 1:
        return position
    return np.array(
        [scipy.ndimage.median_filter(a, _SPIKE_FILTER, mode="nearest") for a in position]
    )


def _steps(position: Floats, span: int) -> Floats:
    """For each step, the distance between the means of `span` samples before it and after it.

    `position` has the shape (2, samples).
    """
    sums = np.cumsum(np.pad(position, ((0, 0), (span, span - 1)), "symmetric"), axis=1)
    across, down = (sums[:, 2 * span :] - 2 * sums[:, span:-span] + sums[:, : -2 * span]) / span
    return np.asarray(np.sqrt(across**2 + down**2))


def _noise(steps: Floats, interval: float, least: float) -> Floats:
    """For each step, the median size that the steps around it would have with no saccades."""
    quartile = np.maximum(
        _running_quartile(steps, _count(_NOISE_SPAN, interval)),
        _QUIETEST * np.quantile(steps, 0.25),
    )
    return np.maximum(_MEDIAN_PER_QUARTILE * quartile, least)


def _running_quartile(values: Floats, span: int) -> Floats:
    stride = max(1, span // _NOISE_POINTS)
    some = values[::stride]
    quartile = scipy.ndimage.percentile_filter(some, 25, min(span // stride + 1, len(some)))
    return np.repeat(quartile, stride)[: len(values)]


def _displacements(position: Floats, first: Ints, last: Ints, interval: float) -> Floats:
    """From the end of each rest to the beginning of the next."""
    span = _count(_POSITION_SPAN, interval)
    beginnings = _means(position, first, np.minimum(first + span, last + 1))
    ends = _means(position, np.maximum(last + 1 - span, first), last + 1)
    return np.asarray(np.hypot(*(beginnings[:, 1:] - ends[:, :-1])))


def _means(position: Floats, starts: Ints, stops: Ints) -> Floats:
    """The mean position, (2, ranges), of the samples from each start to before its stop."""
    sums = np.cumsum(np.pad(position, ((0, 0), (1, 0))), axis=1)
    return np.asarray((sums[:, stops] - sums[:, starts]) / (stops - starts))


def _spread(seeds: Bools, through: Bools) -> Bools:
    """The seeds, and every run of `through` that touches one."""
    either = seeds | through
    run = np.cumsum(~either)
    seeded = np.zeros(run[-1] + 1, bool)
    seeded[run[seeds]] = True
    return either & seeded[run]


def _runs(flags: Bools) -> tuple[Ints, Ints]:
    """Where each run of True begins, and the place after its end."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _count(span: float, interval: float) -> int:
    """The samples in so many ms; at least one."""
    return max(1, round(span / interval))
