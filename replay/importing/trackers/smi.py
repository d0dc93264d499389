"""The events file that SMI's BeGaze and IDF Event Detector write, as a recording's timeline."""

import re
from pathlib import Path
from typing import NamedTuple

from replay.errors import InputError
from replay.importing.trackers.asc_lines import Events, efix

SIGN = b"Table Header for Fixations"
_NEEDED = ("Trial", "Start", "Duration", "Location X", "Location Y")
_PICTURE = re.compile(r"(?i).+\.(png|jpe?g|bmp|gif|tiff?|rtf|txt)")
_MICROSECONDS = 1000  # in a millisecond


class _Event(NamedTuple):
    written: float  # ms; a tracker writes a fixation when it ends
    start: float
    number: int  # of its line
    line: str  # as an EyeLink would write it


def events(path: Path, text: str) -> Events:
    """Its tables are declared at the top, and their rows follow mixed together."""
    lines = text.replace("\xa0", " ").splitlines()
    header, separator = _header(path, lines)
    trials: dict[str, list[_Event]] = {}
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
    numbers, written = [], []
    for trial, own in trials.items():
        own.sort()
        start = min(event.start for event in own)
        numbers += [own[0].number] * 2 + [event.number for event in own]
        written += [f"MSG {start:.3f} TRIALID {trial}", f"START {start:.3f}"]
        written += [event.line for event in own]
    return Events(path, numbers, written, True, source="SMI events", participant=_subject(lines))


def _event(number: int, row: dict[str, str], message: str) -> _Event:
    kind, start = next(iter(row.values())), _number(row["Start"]) / _MICROSECONDS
    if kind == "UserEvent":
        # Experiment Center announces each stimulus by its file's name.
        text = message.removeprefix("# Message:").strip()
        text = f"!V IMGLOAD UNPLACED {text}" if _PICTURE.fullmatch(text) else text
        return _Event(start, start, number, f"MSG {start:.3f} {text}")
    duration = _number(row["Duration"]) / _MICROSECONDS
    x, y = _number(row["Location X"]), _number(row["Location Y"])
    line = efix(kind[-1].replace("B", "R"), start, duration, x, y)
    return _Event(start + duration, start, number, line)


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
