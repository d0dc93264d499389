"""The events file that SMI's BeGaze and IDF Event Detector write, as a recording's timeline."""

import math
import re
from pathlib import Path

from replay.errors import InputError
from replay.importing.trackers.tracker_events import (
    BlockStart,
    Event,
    Fixation,
    Message,
    PictureShown,
    TrackerRecording,
    TrialStart,
    in_time_order,
)

SIGN = b"Table Header for Fixations"
_NEEDED = ("Trial", "Start", "Duration", "Location X", "Location Y")
_PICTURE = re.compile(r"(?i).+\.(png|jpe?g|bmp|gif|tiff?|rtf|txt)")
_MICROSECONDS = 1000  # in a millisecond


def read(path: Path, text: str) -> TrackerRecording:
    """The recording in SMI's event file, whose tables are declared first and then mixed."""
    lines = text.replace("\xa0", " ").splitlines()
    header, separator = _header(path, lines)
    trials: dict[str, list[Event]] = {}
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.split(separator)]
        if re.fullmatch(r"Fixation [LRB]|UserEvent", cells[0]):
            row = dict(zip(header, cells, strict=False))
            try:
                event = _event(number, row, separator.join(cells[4:]).strip(separator))
                trials.setdefault(row["Trial"], []).append(event)
            except (KeyError, ValueError):
                raise InputError(
                    f"{path}, line {number}: this event lacks a number. Export the file again."
                ) from None
    events = list[Event]()
    for trial, own in trials.items():
        start = min(one.start if isinstance(one, Fixation) else one.time for one in own)
        events += [TrialStart(start, trial, own[0].line), BlockStart(start, own[0].line)]
        events += in_time_order(own)
    return TrackerRecording(path, "SMI events", events, participant=_subject(lines))


def _event(number: int, row: dict[str, str], message: str) -> Event:
    kind, start = next(iter(row.values())), _number(row["Start"]) / _MICROSECONDS
    if kind == "UserEvent":
        # Experiment Center announces each stimulus by its file's name.
        text = message.removeprefix("# Message:").strip()
        if _PICTURE.fullmatch(text):
            return PictureShown(start, re.split(r"[\\/]", text)[-1], number)
        return Message(start, text, number)
    duration = _number(row["Duration"]) / _MICROSECONDS
    x, y = _number(row["Location X"]), _number(row["Location Y"])
    return Fixation(start, duration, x, y, math.nan, number, kind[-1].replace("B", "R"))


def _header(path: Path, lines: list[str]) -> tuple[list[str], str]:
    after = next(n for n, line in enumerate(lines) if SIGN.decode() in line) + 1
    line = next((line for line in lines[after:] if line.strip("\t,; ")), "")
    separator = max("\t;,", key=line.count)
    header = [name.strip() for name in line.split(separator)]
    if missing := [name for name in _NEEDED if name not in header]:
        raise InputError(
            f"{path}, line {after + 1}: fixations have no column “{missing[0]}”. Export it again."
        )
    return header, separator


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _subject(lines: list[str]) -> str:
    named = (re.match(r"Subject:[\t,; ]*([^\t,;]+)", line) for line in lines[:60])
    return next((found[1].strip() for found in named if found), "")
