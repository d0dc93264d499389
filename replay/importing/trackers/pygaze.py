"""PyGaze's and OpenSesame's logs of an EyeTribe or a Tobii: gaze samples among messages."""

import re
from itertools import product
from pathlib import Path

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

# How the header of each tracker's log begins, and its columns for the time in ms and the position.
_HEADERS = {
    ("timestamp", "time", "fix", "state"): {"time": "time", "x": "rawx", "y": "rawy"},
    ("timestamp", "event", "gazepointxleft"): {
        "time": "timestamp",
        "x": "gazepointx",
        "y": "gazepointy",
    },
}
_RESOLUTION = re.compile(r"display resolution: (\d{3,5})x(\d{3,5})")


def is_log(head: bytes) -> bool:
    return _header(head.decode("latin-1").splitlines()[:HEADER_WITHIN]) is not None


def _header(lines: list[str]) -> tuple[int, str, dict[str, str]] | None:
    """Its line number, its separator and its usual columns. A spreadsheet may have saved it."""
    for (number, line), separator in product(enumerate(lines, 1), "\t;,"):
        names = _cells(line.lower(), separator)
        for start, columns in _HEADERS.items():
            if tuple(names[: len(start)]) == start:
                return number, separator, columns
    return None


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip(' "') for cell in line.rstrip(f'{separator} "').split(separator)]


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def read(path: Path, text: str, mapping: dict[str, str]) -> TrackerRecording:
    """`mapping` has the columns that the user named. Each `start_trial` begins a trial."""
    lines = text.splitlines()
    if not (found := _header(lines[:HEADER_WITHIN])):
        raise InputError(f"{path}: its header cannot be read. Save the file in UTF-8.")
    above, separator, usual = found
    header = _cells(lines[above - 1], separator)
    known = [name.lower() for name in header]
    names = [mapping.get(ours) or theirs for ours, theirs in usual.items()]
    if missing := [name for name in names if name.lower() not in known]:
        raise InputError(f"{path}: it has no column “{missing[0]}”. It has: {', '.join(header)}")
    places = [known.index(name.lower()) for name in names]
    events, blocks, unreadable = list[Event](), [list[list[float]]()], []
    for number, line in enumerate(lines[above:], above + 1):
        cells = _cells(line, separator)
        try:
            if cells[0] == "MSG" or (usual["time"] != "time" and any(cells[1:2])):
                # EyeTribe's messages have a mark and a date before their time.
                time, said = cells[2:4] if cells[0] == "MSG" else cells[:2]
                events += _events(Message(_number(time), said, number))
                blocks += [[]] if _begins_a_trial(said) else []
            elif any(cells):
                blocks[-1].append([*(_number(cells[place]) for place in places), number])
        except (ValueError, IndexError):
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
