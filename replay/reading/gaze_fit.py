"""Does the gaze fit the words? The test knows no file format, and asks for positive evidence.

Text that was left unread proves nothing, as readers stop early and skim. A misfit is gaze that goes
where no reader's would, together with one simple change that puts it on the text.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats
from replay.reading.gaze_sample import GazeSample

_FEWEST = 30  # fixations, from which anything is concluded
_PRECISE = 0.35  # of the fixations go along lines: about 0.7 with a tracker, and 0.1 with a webcam
_CROWD = 10  # readers, whose webcams' errors then cancel out
_SCREENS = (
    *((800, 600), (1024, 768), (1280, 720), (1280, 800), (1280, 960), (1280, 1024), (1366, 768)),
    *((1440, 900), (1536, 864), (1600, 900), (1600, 1200), (1680, 1050), (1920, 1080)),
    *((1920, 1200), (2560, 1440), (3840, 2160)),
)
# Those between usual screens, and of Windows' and Macs' display scaling.
_RATIOS = (1.2, 1.25, 4 / 3, 1.4, 1.5, 1.6, 1.75, 1.875, 2, 2.5, 3)
_EDGES = 0.025, 0.95  # of a text's width: where readers' outermost fixations usually lie
_OTHER_TEXTS = 8  # tried on each screen


@dataclass(frozen=True)
class Mend:
    """A change to every position: y is turned over, then both are scaled, then shifted."""

    flip_y: float = 0  # the height in pixels from which y is subtracted; 0 leaves it
    scale: float = 1
    shift: tuple[float, float] = (0, 0)

    def apply(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        y = self.flip_y - y if self.flip_y else y
        return x * self.scale + self.shift[0], y * self.scale + self.shift[1]

    def then(self, other: "Mend") -> "Mend":
        """The one change that does this one, and then the other."""
        (x, _), (y, below) = other.apply(*self.apply(np.zeros(2), np.arange(2.0)))
        scale, x, y = round(self.scale * other.scale, 4), round(float(x), 2), round(float(y), 2)
        return Mend(0, scale, (x, y)) if below > y else Mend(round(y / scale, 2), scale, (x, 0))


@dataclass(frozen=True)
class Misfit:
    kind: Literal["upwards", "scale", "origin", "other texts", "away"]
    evidence: str  # a clause for the user
    presentation: int  # one that shows it well
    mend: Mend | None = None
    better: int | None = None  # a presentation whose text fits that one's gaze


class _Fit:
    """The figures by which a sample is judged."""

    def __init__(self, sample: GazeSample) -> None:
        self.sample, self.text = sample, sample.outlines

    def mended(self, mend: Mend) -> "_Fit":
        x, y = mend.apply(self.sample.x, self.sample.y)
        return _Fit(replace(self.sample, x=x, y=y))

    @cached_property
    def precise(self) -> bool:
        return bool(self.sample.reads.mean() > _PRECISE)

    @cached_property
    def crowd(self) -> bool:
        return len(np.unique(self.sample.reader)) >= _CROWD

    @cached_property
    def misses(self) -> Floats:
        """(showings,) fixations off the text."""
        return self.sample.off_text(np.ones(len(self.sample.x), bool))

    @cached_property
    def off(self) -> float:
        return float(self.misses.sum() / len(self.sample.x))

    @cached_property
    def edges(self) -> Floats:
        """Where the leftmost and the rightmost fixations lie, as shares of the text's width."""
        sample, text = self.sample, self.text
        across = (sample.x - sample.of_text(text.left)) / sample.of_text(text.right - text.left)
        return np.percentile(across, [2, 98])

    @cached_property
    def lines(self) -> Floats:
        """(fixations,) how far each is below its text's first line, in pitches."""
        sample, text = self.sample, self.text
        return (sample.y - sample.of_text(text.top)) / sample.of_text(text.pitch)

    @cached_property
    def off_centre(self) -> float:
        """The usual height between the gaze and the nearest line, in pitches."""
        sample, text, lines = self.sample, self.text, self.lines
        last = sample.of_text((text.bottom - text.top) / text.pitch)
        return float(np.mean(abs(lines - np.round(lines).clip(0, last)).clip(max=2)))

    @cached_property
    def sweeps(self) -> Floats:
        """How far down each long saccade back along the line goes, in pitches."""
        sample, text = self.sample, self.text
        along, down = sample.steps
        back = along < -0.3 * sample.of_text(text.right - text.left)
        return np.asarray((down / sample.of_text(text.pitch))[back])

    @cached_property
    def descent(self) -> Floats:
        """For each showing that covers several lines, the correlation of y with time.

        The first fixations are left out, in which the eyes go up to the text's beginning.
        """
        sample = self.sample
        count = np.bincount(sample.showing)
        time = ragged.occurrence(sample.showing).astype(float)
        later = time > np.minimum(count / 4, 10)[sample.showing]
        weight = sample.total(later)
        time, y = (
            later * (values - (sample.total(later * values) / weight)[sample.showing])
            for values in (time, sample.y)
        )
        spread = np.sqrt(sample.total(y * y) / weight)
        tall = (self.text.bottom > self.text.top)[sample.screen]
        tall &= (spread > 0.3 * self.text.pitch[sample.screen]) & (weight >= 6)
        scale = np.sqrt(sample.total(time * time) * sample.total(y * y))
        return np.asarray(sample.total(time * y)[tall] / scale[tall])

    def example(self, gain: Floats) -> int:
        """The presentation with the greatest gain, and else the most fixations."""
        return int(
            self.sample.presentation[np.lexsort((np.bincount(self.sample.showing), gain))[-1]]
        )


def misfit(sample: GazeSample | None, screen: tuple[int, int] | None = None) -> Misfit | None:
    """What is wrong with the sample as a whole, if the evidence is strong.

    `screen` is the screen's size in pixels, where that is known.
    """
    if sample is None or len(sample.x) < _FEWEST:
        return None
    fit = _Fit(sample)
    if not (fit.precise or fit.crowd):
        return None
    screens = [screen] if screen else list(_SCREENS)
    return (
        _origin(fit, screens)
        or _upwards(fit, screens)
        or _scale(fit)
        or _other_texts(fit)
        or _away(fit)
    )


def misfits_of_readers(sample: GazeSample) -> dict[int, Misfit]:
    """By reader. Only those whose gaze is often off the text, or stops short of it, are tried."""
    whole = _Fit(sample)
    reader, text = sample.reader[sample.showing], sample.outlines
    count = np.maximum(np.bincount(reader), 1)
    far = sample.x > sample.of_text(text.left + 0.8 * (text.right - text.left))
    along, down = sample.steps
    rises = np.bincount(reader, np.where(along < 0, np.sign(down), 0)) < 0
    odd = (np.bincount(sample.reader, whole.misses) > 0.03 * count) | rises
    odd |= np.bincount(reader, far) < 0.03 * count
    odd &= np.bincount(reader, sample.reads) > _PRECISE * count
    found = ((int(one), misfit(sample.only(reader == one))) for one in np.flatnonzero(odd))
    return {one: wrong for one, wrong in found if wrong}


def _best(fit: _Fit, mends: list[Mend]) -> tuple[Mend, _Fit]:
    """The mend that puts most gaze on the lines. A few thousand fixations show which."""
    few = _Fit(fit.sample.only(np.arange(len(fit.sample.x)) % (len(fit.sample.x) // 4000 + 1) == 0))

    def cost(mend: Mend) -> float:
        mended = few.mended(mend)
        across = abs(mended.edges - _EDGES).sum()
        # Reading begins on the first line, which tells a shift by whole lines.
        start = min(abs(float(np.percentile(mended.lines, 3))), 2) / 50
        return float(mended.off + mended.off_centre / 2 + across + start)

    mend = min(mends, key=cost)
    return mend, fit.mended(mend)


def _origin(fit: _Fit, screens: list[tuple[int, int]]) -> Misfit | None:
    negative = np.mean(fit.sample.x < 0)
    if negative < 0.2 or fit.off < 0.5:
        return None
    upwards = _rises(fit) or not len(fit.descent)
    mends = [
        Mend(high / 2, shift=(wide / 2, 0)) if upwards else Mend(shift=(wide / 2, high / 2))
        for wide, high in screens
    ]
    mend, mended = _best(fit, mends)
    if mended.off > fit.off / 2:
        return None
    evidence = f"{negative:.0%} of the positions lie left of the screen"
    return Misfit("origin", evidence, fit.example(fit.misses - mended.misses), mend)


def _rises(fit: _Fit) -> bool:
    """Whether the gaze works its way up the screen."""
    descent = fit.descent
    if not fit.precise:
        return len(descent) >= 50 and _mean_less_error(-descent, 4) > 0.08
    sweeps = fit.sweeps[abs(fit.sweeps) > 0.4]
    upward_sweeps = len(sweeps) >= 3 and np.mean(sweeps < 0) > 0.65
    return bool(upward_sweeps and len(descent) and descent.mean() < -0.3)


def _upwards(fit: _Fit, screens: list[tuple[int, int]]) -> Misfit | None:
    sample, rises = fit.sample, _rises(fit)
    # A single line has no direction to show, but is missed by more than any drift.
    lost = fit.precise and fit.off > 0.8 and not len(fit.descent) and abs(np.median(fit.lines)) > 3
    if not (rises or lost):
        return None
    mend, mended = _best(fit, [Mend(high) for high in sorted({high for _, high in screens})])
    if rises and mended.off > 0.15:  # a page that scrolls has a height of its own
        first = ragged.run_starts(sample.showing)
        highest = ragged.group_extents(sample.y, sample.y, sample.showing, len(sample))[1]
        guess = np.median(highest + sample.of_text(fit.text.top)[first])
        mend, mended = _best(fit, [mend, *(Mend(round(guess - less, -1)) for less in (0, 30, 60))])
    if lost and not rises and mended.off > 0.2:
        return None
    evidence = (
        "the gaze works its way up the text" if rises else "the gaze mirrors the text's place"
    )
    return Misfit("upwards", evidence, fit.example(fit.misses - mended.misses), mend)


def _scale(fit: _Fit) -> Misfit | None:
    left, right = fit.edges
    if 0.82 < right < 1.1 and fit.off < 0.2:
        return None
    mend, mended = _best(fit, [Mend(scale=round(r**way, 4)) for r in _RATIOS for way in (1, -1)])
    near_edge, far_edge = abs(mended.edges - _EDGES) < (0.06, 0.1)
    reaches_across = near_edge and far_edge and not 0.82 < right < 1.1
    sweep = np.median(fit.sweeps) if len(fit.sweeps) >= 3 else np.nan
    short_sweeps = 0.6 / mend.scale < sweep < min(1.15 / mend.scale, 0.88)
    if not fit.precise:
        # Noise carries a webcam's gaze to the ends of the lines, however little is read.
        wrong = reaches_across and len(fit.descent) >= 50 and mended.off < max(0.12, fit.off / 2)
    elif mended.off < min(fit.off - 0.08, fit.off / 3):
        # Scaling undoes drift too, so the width must be wrong as well as the height.
        too_narrow = left < -0.025 or (reaches_across and short_sweeps and len(fit.sweeps) >= 8)
        wrong = near_edge and (right > 1.1 if mend.scale < 1 else too_narrow)
    else:
        # The gaze is on the text either way, so its steps from line to line must be short too.
        nearer = abs(mended.edges[0] - _EDGES[0]) < abs(left - _EDGES[0])
        wrong = mend.scale > 1 and reaches_across and short_sweeps and nearer
        wrong = wrong and mended.off <= fit.off + 0.005 and mended.off_centre < fit.off_centre
    # One reader's calibration can fall short by a sixth.
    if not wrong or (1 < mend.scale < 1.25 and not fit.crowd):
        return None
    evidence = f"the gaze runs from {left:.0%} to {right:.0%} of the way across the text"
    return Misfit("scale", evidence, fit.example(fit.misses - mended.misses), mend)


def _other_texts(fit: _Fit) -> Misfit | None:
    """Gaze that is off its own text, though on others, and fits its own no better than any."""
    sample = fit.sample
    among = sample.reads if fit.precise else np.ones(len(sample.x), bool)
    own = sample.off_text(among)
    if own.sum() < 0.02 * among.sum():
        return None
    random = np.random.default_rng(0)
    others = np.array(
        [
            replace(sample, screen=random.permutation(sample.screen)).off_text(among)
            for _ in range(_OTHER_TEXTS)
        ]
    )
    least, usual = np.minimum(own, others.min(axis=0)), others.mean(axis=0)
    avoidable = own - least
    if avoidable.sum() < max(0.015 * among.sum(), 0.45 * own.sum()) or (avoidable >= 2).sum() < 3:
        return None
    # 0 where the texts are the right ones, and 1 where they are drawn by lot.
    by_lot = avoidable.sum() / max((usual - least).sum(), 1)
    if fit.precise:
        # Drift takes the gaze above or below a text, but not on and on beyond it.
        needed = 0.45 if len(sample) >= 20 else 0.6  # a few drifting screens come near by chance
        wrong = by_lot > needed and len(sample) >= 6 and _runs_over(fit, avoidable >= 2)
    else:
        follows_text = len(fit.descent) >= 250 and _mean_less_error(fit.descent, 4) > 0.08
        wrong = follows_text and by_lot > 0.8 and _mean_less_error(usual - own, 2) < 0
    evidence = (
        f"{own.sum() / among.sum():.0%} of the reading is where the screen has no words, and other "
        "screens' texts fit as well"
    )
    if not wrong:
        return None
    example = fit.example(avoidable)
    return Misfit("other texts", evidence, example, better=_best_text(sample, example))


def _best_text(sample: GazeSample, presentation: int) -> int:
    """The presentation with the smallest of the texts that hold most of this one's gaze."""
    gaze, text = sample.only(sample.presentation[sample.showing] == presentation), sample.outlines
    every, size = np.ones(len(gaze.x), bool), (text.right - text.left) * (text.bottom - text.top)
    misses = [replace(gaze, screen=np.array([one])).off_text(every)[0] for one in sample.screen]
    return int(sample.presentation[np.lexsort((size[sample.screen], misses))[0]])


def _runs_over(fit: _Fit, showings: Bools) -> bool:
    """Whether several of these showings miss their text however far they are moved up or down."""
    sample = fit.sample
    pitch = sample.of_text(fit.text.pitch)
    moved = (replace(sample, y=sample.y + lines * pitch) for lines in (-2.25, -0.25, 0.25, 2.25))
    misses = np.min([one.off_text(sample.reads) for one in moved], axis=0)
    return bool((misses[showings] >= 2).sum() >= max(3, showings.sum() / 2))


def _away(fit: _Fit) -> Misfit | None:
    """Reading that meets no word, on nearly every screen, and is further off than drift."""
    sample, text = fit.sample, fit.text
    if not fit.precise or fit.off < 0.9:
        return None
    beyond = np.maximum(sample.of_text(text.top) - sample.y, sample.y - sample.of_text(text.bottom))
    aside = np.maximum(sample.of_text(text.left) - sample.x, sample.x - sample.of_text(text.right))
    if np.mean(np.maximum(beyond, aside) > 3 * sample.of_text(text.pitch)) < 0.7:
        return None
    return Misfit("away", f"{fit.off:.0%} of the fixations miss the text", fit.example(fit.misses))


def _mean_less_error(values: Floats, errors: float) -> float:
    """The mean, less so many standard errors."""
    return float(values.mean() - errors * values.std() / np.sqrt(len(values)))
