"""A trial as a timeline: its screens, and the part of each fixation that fell on each."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from replay.arrays import Floats
from replay.importing.trackers.displays import AT_ONCE, Display, displays
from replay.importing.trackers.trials import Trial, Value

START, DURATION, X, Y, PUPIL, LINE = range(6)  # the columns of a table of fixations
BEFORE_ONSET = "before the onset message"
BEFORE_AREAS = "before the text's areas or picture were sent (--onset-message none keeps them)"
_OTHER_TRIAL = "in another trial"


class Span(NamedTuple):
    since: float
    until: float
    reason: str = ""  # why its fixations are left out


@dataclass
class Screen:
    display: Display
    name: str  # the value of the variable that names screens, if any
    spans: list[Span]
    fixations: Floats = field(default_factory=lambda: np.zeros((0, 6)))


class TrialTimeline:
    def __init__(
        self,
        trial: Trial,
        fixations: Floats,
        sent: list[Display],
        onsets: list[float] | None,
        offsets: list[float],
        names: list[Value],
    ) -> None:
        """`fixations` is (fixations, 6), in time order. `onsets` is None where the user wants no
        onset at all. `names` are the values of the variable that names screens."""
        self.trial, self.fixations, self.names = trial, fixations, names
        self.onsets, self.offsets = sorted(onsets or []), sorted(offsets)
        starts = fixations[:, START]
        self.starts = starts[starts + fixations[:, DURATION] > min(self.onsets, default=-math.inf)]
        shown = displays(sent, self.starts, trial.block_starts, self.onsets)
        self.displays = shown or [Display(-math.inf)]
        self.gaps = [] if onsets is None else self._before_areas()
        self.begins = [-math.inf, *(self._begin(display.time) for display in self.displays[1:])]
        self.gaps += self._around_messages()

    def _begin(self, time: float) -> float:
        """A display began with the onset message beside it, or with the recording just before."""
        if near := [onset for onset in self.onsets if abs(onset - time) <= AT_ONCE]:
            return near[0]
        block = max((start for start in self.trial.block_starts if start <= time), default=None)
        ends = self.fixations[:, START] + self.fixations[:, DURATION]
        if block is not None and not ((ends > block) & (ends <= time)).any():
            return block
        return time

    def _before_areas(self) -> list[Span]:
        """The span before a trial's first display, if no message marks the onset.

        There is none if most fixations were over by then: the screen was described late.
        """
        time = self.displays[0].time
        start, duration = self.fixations[:, START], self.fixations[:, DURATION]
        over = start + duration <= time
        if self.onsets or not 0 < over.sum() <= (start >= time).sum():
            return []
        return [Span(-math.inf, float(start[~over].min()), BEFORE_AREAS)]

    def _around_messages(self) -> list[Span]:
        trial, gaps = self.trial, []
        if self.onsets:
            gaps.append(Span(-math.inf, self.onsets[0], BEFORE_ONSET))
        for since, until in pairwise([*trial.block_starts, math.inf]):
            if own := [onset for onset in self.onsets if since - AT_ONCE <= onset < until]:
                gaps.append(Span(since, own[0], BEFORE_ONSET))
        for offset in (t for t in self.offsets if t > min(self.onsets, default=-math.inf)):
            # Only another screen, with its own onset, goes on after the text has gone.
            gone = self._shown(math.nextafter(offset, -math.inf))
            others = (t for t in self.onsets if t >= offset and self._shown(t) != gone)
            gaps.append(Span(offset, next(others, math.inf), "after the offset message"))
        return [
            Span(-math.inf, trial.since, _OTHER_TRIAL),
            Span(trial.until, math.inf, _OTHER_TRIAL),
            *gaps,
            Span(trial.result, math.inf, "after TRIAL_RESULT"),
        ]

    def _display(self, time: float) -> Display:
        return self.displays[bisect_right(self.begins, time) - 1]

    def _shown(self, time: float) -> tuple[object, str]:
        return self._display(time).content, self.value(self.names, time)

    def value(self, values: list[Value], time: float) -> str:
        """A variable holds from when it is sent, unless it is always sent afterwards."""
        if len(values) < 2 or not len(self.starts):
            return values[-1].text if values else ""
        if values[0].time > self.starts[0] + AT_ONCE and values[-1].time > self.starts[-1]:
            return next((value for value in values if value.time > time), values[-1]).text
        held = [value for value in values if self._begin(value.time) <= time]
        return (held[-1] if held else values[0]).text

    def screens(self) -> tuple[list[Screen], list[Span]]:
        """The trial's screens that have fixations, and the spans of time that belong to none."""
        changes = {value.time for value in self.names} | {self._begin(v.time) for v in self.names}
        edges = {time for gap in self.gaps for time in gap[:2]}
        screens, unshown, last = list[Screen](), list[Span](), None
        for since, until in pairwise(sorted({-math.inf, math.inf, *self.begins, *edges, *changes})):
            display, shown = self._display(since), self._shown(since)
            reason = next((gap.reason for gap in self.gaps if gap.since <= since < gap.until), "")
            if display.blank and display is not self.displays[0]:
                reason = reason or "after the screen was cleared"
            if reason:
                unshown.append(Span(since, until, reason))
            elif shown != last:
                screens.append(Screen(display, shown[1], [Span(since, until)]))
                last = shown
            elif (spans := screens[-1].spans)[-1].until == since:
                spans[-1] = Span(spans[-1].since, until)
            else:
                spans.append(Span(since, until))
        for screen in screens:
            screen.fixations = np.vstack([within(self.fixations, span) for span in screen.spans])
        unshown = [span for span in unshown if span.reason != _OTHER_TRIAL]
        return [screen for screen in screens if len(screen.fixations)], unshown


def within(fixations: Floats, span: Span) -> Floats:
    """The fixations in a span. One that is under way at either end keeps the part inside."""
    start, end = fixations[:, START], fixations[:, START] + fixations[:, DURATION]
    inside = (start < span.until) & ((start >= span.since) | (end > span.since))
    parts = fixations[inside]
    early, late = np.maximum(span.since - start, 0), np.fmax(end - span.until, 0)
    parts[:, DURATION] = np.round(parts[:, DURATION] - early[inside] - late[inside], 3)
    parts[:, START] = np.maximum(parts[:, START], span.since)
    return parts
