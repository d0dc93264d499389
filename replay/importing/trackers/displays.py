"""What stood on the screen during a trial, and from when, by the areas and pictures sent."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from replay.arrays import Floats
from replay.importing.stimuli.interest_areas import Area
from replay.importing.trackers.trials import SentPicture

AT_ONCE = 250  # ms; the messages about one display follow each other faster


@dataclass
class Display:
    """What was on the screen from some time on. With no areas and no pictures, it is blank."""

    time: float
    areas: list[Area] = field(default_factory=list)
    pictures: list[SentPicture] = field(default_factory=list)
    file: Path | None = None  # of its areas
    whole: bool = False  # it came as a file or after a clearing, so it is all that is shown
    until: float = -math.inf  # where its areas have an end

    @property
    def blank(self) -> bool:
        return not (self.areas or self.pictures)

    @property
    def content(self) -> tuple[object, ...]:
        return tuple(area[:5] for area in self.areas), tuple(self.pictures)

    def add(self, other: "Display") -> None:
        self.areas += other.areas
        self.pictures += other.pictures
        self.file, self.whole = self.file or other.file, self.whole or other.whole
        self.until = max(self.until, other.until)


def displays(
    sent: list[Display], starts: Floats, blocks: list[float], onsets: list[float]
) -> list[Display]:
    """The displays in turn, from one for each message.

    `starts` are the times of the fixations, `blocks` of the recordings and `onsets` of the texts.
    """
    found: list[Display] = []
    groups = _sent_together(sent)
    for new, following in zip(groups, [*groups[1:], None], strict=False):
        shown = next((display for display in reversed(found) if not display.blank), None)
        if shown is None:
            found += [] if new.blank else [new]
            continue
        if -math.inf < shown.until <= new.time + AT_ONCE and found[-1] is shown:
            found.append(Display(min(shown.until, new.time)))
        before, after = _count(starts, shown.time, new.time), _count(starts, new.time, math.inf)
        same_block = not any(shown.time < start <= new.time for start in blocks)
        # Before the text appears, a clearing only sets the colour of Data Viewer's backdrop.
        appears = min((t for t in onsets or blocks if t >= shown.time), default=shown.time)
        replaced = following and following.areas and not _count(starts, new.time, following.time)
        if (
            new.blank
            and not (before or replaced)
            and new.time <= max(appears, shown.time + AT_ONCE)
        ):
            continue
        cleared = found[-1].blank and bool(after)
        if new.blank or cleared or _is_another(shown, new, before, after, same_block):
            found.append(new)
        else:
            shown.add(new)
    if found and found[-1].until > -math.inf:
        found.append(Display(found[-1].until))
    return _sent_afterwards(found, starts, blocks) or found


def _sent_together(sent: list[Display]) -> list[Display]:
    groups, last = list[Display](), -math.inf
    for one in sorted(sent, key=lambda one: one.time):
        if one.time - last > AT_ONCE or (one.blank and not groups[-1].blank):
            groups.append(Display(one.time))
        groups[-1].add(one)
        last = one.time
    return groups


def _count(starts: Floats, since: float, until: float) -> int:
    return int(((starts >= since) & (starts < until)).sum())


def _is_another(shown: Display, new: Display, before: int, after: int, same_block: bool) -> bool:
    """Whether what was newly sent is another screen than the one that is shown.

    `before` and `after` count the fixations since the one was sent, and after the other.
    """
    if new.areas and shown.areas:
        numbered_anew = {area.id for area in new.areas} & {area.id for area in shown.areas}
        afresh = new.whole or new.pictures or numbered_anew or not same_block
        return _overlap(shown.areas, new.areas) or bool(before and afresh)
    if new.pictures and shown.pictures:
        return before > 0 and new.pictures != shown.pictures
    # A screen's areas and its picture need not be sent at the same time.
    return bool(new.pictures) and before >= after > 0


def _overlap(one: list[Area], other: list[Area]) -> bool:
    """Whether the centre of any of the other's first areas lies in one of these."""
    box = np.array([area[1:5] for area in one])
    corners = np.array([area[1:5] for area in other[:100]])
    centre = ((corners[:, :2] + corners[:, 2:]) / 2)[:, None]
    return bool(((box[:, :2] < centre) & (centre < box[:, 2:])).all(axis=2).any())


def _sent_afterwards(found: list[Display], starts: Floats, blocks: list[float]) -> list[Display]:
    """The displays, moved back in time if the experiment sent each after it was read."""
    shown = [display for display in found if not display.blank]
    if not shown or _count(starts, shown[-1].time, math.inf):
        return []
    first = shown[0].time
    next_block = min((start for start in blocks if start > first), default=math.inf)
    if _count(starts, first, next_block) or not _count(starts, -math.inf, first):
        return []
    ends = [display.time for display in shown]
    for display, begin in zip(shown, [-math.inf, *ends], strict=False):
        display.time = begin
    return shown
