"""PyGaze's and OpenSesame's logs of an EyeTribe or a Tobii: gaze samples among messages."""

import re
from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.importing.trackers.recording import (
    BlockEnd,
    BlockStart,
    Event,
    Message,
    Recording,
    TrialEnd,
    TrialStart,
)
from replay.importing.trackers.samples_stretches import HeldSamples

# The header of each tracker's log, and its columns for the time in ms and the position.
_HEADERS = {
    "timestamp\ttime\tfix\tstate": {"time": "time", "x": "rawx", "y": "rawy"},
    "TimeStamp\tEvent\tGazePointXLeft": {"time": "TimeStamp", "x": "GazePointX", "y": "GazePointY"},
}
_RESOLUTION = re.compile(r"display resolution: (\d{3,5})x(\d{3,5})")


def is_log(head: bytes) -> bool:
    return any(b"\n" + header.encode() in b"\n" + head for header in _HEADERS)


def read(path: Path, text: str, mapping: dict[str, str]) -> Recording:
    """`mapping` has the columns that the user named. Each `start_trial` begins a trial."""
    lines = text.splitlines()
    above, usual = next(
        (number, columns)
        for number, line in enumerate(lines, 1)
        for start, columns in _HEADERS.items()
        if line.startswith(start)
    )
    header = lines[above - 1].split("\t")
    names = [mapping.get(ours) or theirs for ours, theirs in usual.items()]
    if missing := [name for name in names if name not in header]:
        raise InputError(f"{path}: it has no column “{missing[0]}”. It has: {', '.join(header)}")
    places = [header.index(name) for name in names]
    events, blocks, unreadable = list[Event](), [list[list[float]]()], []
    for number, line in enumerate(lines[above:], above + 1):
        cells = line.rstrip().split("\t")
        try:
            if cells[0] == "MSG" or len(cells) == 2:
                # EyeTribe's messages have a mark and a date before their time.
                time, *words = cells[2:] if cells[0] == "MSG" else cells
                events += _events(Message(float(time), " ".join(words), number))
                blocks += [[]] if _begins_a_trial(" ".join(words)) else []
            elif line.strip() and cells != header:
                blocks[-1].append([*(float(cells[place]) for place in places), number])
        except (ValueError, IndexError):
            unreadable.append(number)
    size = _RESOLUTION.search("\n".join(lines[:above]))
    return Recording(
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
