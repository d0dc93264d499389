"""The events of an EyeLink ASC file, found without ever holding its samples."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.formats import decoding, limits, stream
from replay.importing.trackers.samples.in_asc import AscSamples
from replay.importing.trackers.tracker_events import (
    Blink,
    BlockEnd,
    BlockStart,
    Event,
    Fixation,
    Message,
    TrackerRecording,
)
from replay.progress import Progress

_BLOCK = 2**18  # bytes; a larger one takes twice as long, as its memory is mapped anew each time
_LONG_MESSAGE = 100  # bytes; trackers keep from 120 to 243
_CUT = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\r?$")
_TIME = r"(-?\d{1,15}(?:\.\d+)?)"
_MESSAGE = re.compile(rf"MSG\s+{_TIME}\s+(.*)")
_BLINK = re.compile(rf"EBLINK\s+([LR])\s+{_TIME}")
_WANTED = np.zeros(2**16, bool)
for _start in (b"EF", b"EB", b"MS", b"ST", b"EN", b"EV"):
    _WANTED[_start[0] << 8 | _start[1]] = True


def read(path: Path, progress: Progress, chosen_encoding: str = "") -> TrackerRecording:
    numbers: list[int] = []
    kept: list[bytes] = []
    rest, before, damage = b"", 0, []

    def take(block: bytes) -> bytes:
        nonlocal before
        data = np.frombuffer(block, np.uint8)
        ends = np.flatnonzero(data == 10)
        starts = np.append(0, ends + 1)
        opening = data[starts[:-1]].astype(np.uint16) << 8 | data.take(starts[:-1] + 1, mode="clip")
        found = np.flatnonzero(_WANTED[opening])
        spans = zip(starts[found].tolist(), ends[found].tolist(), strict=True)
        kept.extend(block[a:b] for a, b in spans)
        numbers.extend((found + before + 1).tolist())
        before += len(ends)
        return block[starts[-1] :]

    try:
        for block in stream.text_blocks(path, limits.ASC_BYTES, progress, _BLOCK):
            rest = take(rest + block)
            limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a line")
            limits.check_count(path, len(kept), 3 * limits.FIXATIONS, "events")
    except stream.DAMAGE:
        damage.append(f"the archive is damaged or cut off after line {before:,}.")
    whole = len(kept)
    take(rest + b"\n")
    data = b"\n".join(kept).replace(b"\0", b"")
    encoding = "utf-8" if data.isascii() else _encoding(kept, chosen_encoding)
    text = unicodedata.normalize("NFC", data.decode(encoding, "replace"))
    lines = text.split("\n")[: len(kept)]
    if "\ufffd" in text:
        garbled = [str(n) for n, line in zip(numbers, lines, strict=True) if "\ufffd" in line]
        damage.append(f"lines {', '.join(garbled[:6])} have letters that are not {encoding}.")
    cut_line = numbers[-1] if len(kept) > whole else 0
    recording = _typed(path, zip(numbers, lines, strict=True), cut_line)
    has_own = any(line.startswith("EFIX") for line in lines)
    samples = None if has_own else AscSamples(path)
    return replace(recording, samples=samples, damage=tuple(damage), encoding=encoding)


def _typed(path: Path, lines: Iterable[tuple[int, str]], cut_line: int) -> TrackerRecording:
    """The recording that an ASC file's numbered lines hold, as typed events.

    `cut_line` is the last, if it has no end and may have lost digits.
    """
    events, unreadable = list[Event](), []
    gaze_at, trailing = 5, 0  # the field of x, and how many of resolution end an event
    for number, line in lines:
        if line.startswith("EFIX"):
            fields = line.split()
            if gaze_at > 5 and 8 <= len(fields) < gaze_at + 2 + trailing:
                raise InputError(
                    f"{path}, line {number}: fixations are in head-referenced units (EVENTS HREF), "
                    "with no screen position. Convert the EDF again with gaze events."
                )
            cut = number == cut_line and len(fields) < gaze_at + 3
            if not cut and (fixation := _sound_fixation(fields, gaze_at, number)):
                events.append(fixation)
            else:
                unreadable.append(number)
        elif found := _MESSAGE.match(line):
            events.append(Message.sent(float(found[1]), found[2], number))
        elif line.startswith(("START", "END")):
            time = float(found[0]) if (found := re.search(_TIME, line)) else math.nan
            events.append((BlockStart if line[0] == "S" else BlockEnd)(time, number))
        elif line.startswith("EVENTS"):
            gaze_at, trailing = 8 if "HREF" in line else 5, 2 * ("RES" in line.split())
        elif found := _BLINK.match(line):
            events.append(Blink(float(found[2]), found[1], number))
    return TrackerRecording(path, "EyeLink ASC", events, unreadable=unreadable)


def _number(cell: str) -> float:
    return math.nan if cell == "." else float(cell)


def _sound_fixation(fields: list[str], gaze_at: int, line: int) -> Fixation | None:
    try:
        start, duration = float(fields[2]), _number(fields[4])
        x, y = _number(fields[gaze_at]), _number(fields[gaze_at + 1])
    except (ValueError, IndexError):
        return None
    most = limits.COORDINATE
    wild = duration < 0 or duration > most or abs(x) > most or abs(y) > most
    if wild or fields[1] not in ("L", "R") or not 0 <= start < 1e15:
        return None
    size = fields[gaze_at + 2] if len(fields) > gaze_at + 2 else ""
    pupil = float(size) if size.replace(".", "", 1).isdecimal() else 0
    return Fixation(start, duration, x, y, pupil or math.nan, line, fields[1])


def _encoding(lines: list[bytes], chosen: str) -> str:
    """The encoding of an ASC file's words, or else of its variables.

    Other messages may come from other programs.
    """
    # The tracker cuts a long message short, even inside a character.
    whole = [_CUT.sub(b"", line) if len(line) > _LONG_MESSAGE else line for line in lines]
    for wanted in (rb"IAREA\s+RECT|REGION CHAR", rb"TRIAL_VAR|\svar\s", b""):
        own = b"\n".join(line for line in whole if re.search(wanted, line)).replace(b"\0", b"")
        if not own.isascii():
            return decoding.detect(own, chosen)
    return chosen or "utf-8"
