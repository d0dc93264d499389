"""A tracker's recording as typed events, whichever reader made them. Times are ms on its clock."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from replay.importing.trackers.samples.stretches import RecordingKey, Stretch
from replay.progress import Progress

EYES = {"L": "left", "R": "right", "C": "cyclopean"}
# A leading whole number is an offset to subtract, unless it is all the message says.
_OFFSET = re.compile(r"([-+]?\d{1,9})\s+(?=\S)")


class Fixation(NamedTuple):
    start: float
    duration: float
    x: float
    y: float
    pupil: float
    line: int  # of the file, as in every event
    eye: str  # a key of EYES

    @property
    def time(self) -> float:
        """When a tracker would write it: with its last sample."""
        return self.start + (self.duration - 0.01 if self.duration > 0 else 0)


class Message(NamedTuple):
    """The experiment's own text. EyeLink's conventions in it are understood, whoever wrote it."""

    time: float
    text: str
    line: int

    @staticmethod
    def sent(time: float, text: str, line: int) -> "Message":
        """The message without any offset before it, at the time that it stands for."""
        if offset := _OFFSET.match(text):
            time, text = time - int(offset[1]), text[offset.end() :]
        return Message(time, text.rstrip(), line)


class Variable(NamedTuple):
    time: float
    name: str
    value: str
    line: int


class PictureShown(NamedTuple):
    time: float
    name: str
    line: int


class Blink(NamedTuple):
    time: float
    eye: str
    line: int


class TrialStart(NamedTuple):
    time: float
    label: str  # empty where it is to be numbered
    line: int


class TrialEnd(NamedTuple):
    time: float
    line: int


class BlockStart(NamedTuple):
    """The tracker began to record."""

    time: float  # NaN if unknown
    line: int


class BlockEnd(NamedTuple):
    time: float
    line: int


Event = (
    Fixation
    | Message
    | Variable
    | PictureShown
    | Blink
    | TrialStart
    | TrialEnd
    | BlockStart
    | BlockEnd
)


class Period(NamedTuple):
    """A stretch of the task that is listed apart from the recording, and may be a trial."""

    start: float
    end: float  # NaN where it lasts until the next
    label: str
    kind: str
    variables: dict[str, str]


class GazeSamples(Protocol):
    path: Path
    unreadable: list[int]  # lines; known once the samples have been read

    def stretches(self, progress: Progress) -> Iterator[Stretch]: ...

    def name_of(self, key: RecordingKey) -> str: ...


@dataclass(frozen=True)
class TrackerRecording:
    path: Path
    source: str  # the kind of file, for the log
    events: list[Event]  # in the order in which a tracker writes them
    samples: GazeSamples | None = None  # where it has no fixations of its own
    periods: list[Period] = field(default_factory=list)
    participant: str = ""  # where the file itself says who it is
    screen_size: tuple[int, int] | None = None
    unknown_units: str = ""  # why the user has to say what its positions are
    columns: tuple[str, ...] = ()  # that the user may name
    unreadable: list[int] = field(default_factory=list)  # lines
    damage: tuple[str, ...] = ()  # sentences for the log
    encoding: str = "utf-8"


def in_time_order(events: Iterable[Event]) -> list[Event]:
    """The events sorted by time, for sources that are not. Those of one time keep their order."""
    return sorted(events, key=lambda event: event.time)
