"""PyGaze's and OpenSesame's logs of an EyeTribe or a Tobii: gaze samples among messages."""

import re
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from replay.errors import InputError
from replay.formats.tables.cells import HEADER_WITHIN
from replay.importing.trackers.samples.stretches import HeldSamples
from replay.importing.trackers.tracker_events import (
    BlockEnd,
    BlockStart,
    Event,
    Message,
    TrackerRecording,
    TrialEnd,
    TrialStart,
)


class _Tracker(NamedTuple):
    """The columns of one tracker's log, in lower case."""

    opening: tuple[str, ...]  # as PyGaze writes it, the header begins with these
    sign: str  # a column that tells the log if they have been moved: Tobii Studio has the others
    samples: dict[str, str]  # the time in ms, and the position
    message: tuple[str, str]  # where a message has its time and its text
    mark: str = ""  # what a message has under "timestamp"; without one, any text is a message


_TRACKERS = (
    _Tracker(
        ("timestamp", "time", "fix", "state"),
        "rawx",
        {"time": "time", "x": "rawx", "y": "rawy"},
        ("fix", "state"),
        "MSG",
    ),
    _Tracker(
        ("timestamp", "event", "gazepointxleft"),
        "pupilvalidityleft",
        {"time": "timestamp", "x": "gazepointx", "y": "gazepointy"},
        ("timestamp", "event"),
    ),
)
_RESOLUTION = re.compile(r"display resolution: (\d{3,5})x(\d{3,5})")


def is_log(head: bytes) -> bool:
    return _header(head.decode("latin-1").splitlines()[:HEADER_WITHIN]) is not None


def _header(lines: list[str]) -> tuple[int, str, _Tracker] | None:
    """The header's line number, its separator and its tracker, if these lines begin a log."""
    for (number, line), separator in product(enumerate(lines, 1), "\t;,"):
        names = _cells(_plain(line), separator)
        for tracker in _TRACKERS:
            as_written = tuple(names[: len(tracker.opening)]) == tracker.opening
            if as_written or {"timestamp", *tracker.message, tracker.sign} <= set(names):
                return number, separator, tracker
            # With columns deleted too, PyGaze's own message still tells the log.
            if {*tracker.message, *tracker.samples.values(), "timestamp"} <= set(names) and any(
                _begins_a_trial(cell) for row in lines[number:] for cell in _cells(row, separator)
            ):
                return number, separator, tracker
    return None


def _plain(names: str) -> str:
    """Columns' names in lower case, and without whatever has been put between their words."""
    return re.sub(r"[ _.]", "", names.lower())


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip(' "') for cell in line.rstrip(f'{separator} "').split(separator)]


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def read(path: Path, text: str, mapping: dict[str, str]) -> TrackerRecording:
    """The recording in a log's text, with a trial for each `start_trial`.

    `mapping` has the columns that the user named.
    """
    lines = text.splitlines()
    if not (found := _header(lines[:HEADER_WITHIN])):
        raise InputError(f"{path}: its header cannot be read. Save the file in UTF-8.")
    above, separator, tracker = found
    header = _cells(lines[above - 1], separator)
    known = list(map(_plain, header))
    names = [mapping.get(ours) or theirs for ours, theirs in tracker.samples.items()]
    if missing := [name for name in names if _plain(name) not in known]:
        raise InputError(f"{path}: it has no column “{missing[0]}”. It has: {', '.join(header)}")
    places = [known.index(_plain(name)) for name in names]
    stamp, when, what = map(known.index, ("timestamp", *tracker.message))
    events, blocks, unreadable = list[Event](), [list[list[float]]()], []
    for number, line in enumerate(lines[above:], above + 1):
        cells = _cells(line, separator)
        cells += [""] * (len(header) - len(cells))
        try:
            if cells[stamp] == tracker.mark if tracker.mark else cells[what]:
                said = cells[what]
                events += _events(Message(_number(cells[when]), said, number))
                blocks += [[]] if _begins_a_trial(said) else []
            elif any(cells):
                blocks[-1].append([*(_number(cells[place]) for place in places), number])
        except ValueError:
            unreadable.append(number)
    size = _RESOLUTION.search("\n".join(lines[:above]))
    return TrackerRecording(
        path,
        "PyGaze log",
        events,
        HeldSamples(path, {(str(n), "C"): np.array(rows) for n, rows in enumerate(blocks) if rows}),
        screen_size=(int(size[1]), int(size[2])) if size else None,
        columns=tuple(header),
        unreadable=unreadable,
    )


def _begins_a_trial(text: str) -> bool:
    return text.split()[:1] == ["start_trial"]


def _events(message: Message) -> list[Event]:
    time, text, line = message
    if _begins_a_trial(text):
        return [
            TrialStart(time, text.removeprefix("start_trial").strip(), line),
            BlockStart(time, line),
            message,
        ]
    if text in ("stop_trial", "end_trial"):
        return [message, TrialEnd(time, line), BlockEnd(time, line)]
    return [message]
