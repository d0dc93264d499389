"""The event lines of an EyeLink ASC file, found without ever holding its samples."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from replay.formats import decoding, limits, stream
from replay.progress import Progress

_BLOCK = 2**18  # bytes; a larger one takes twice as long, as its memory is mapped anew each time
_LONG_MESSAGE = 100  # bytes; trackers keep from 120 to 243
_CUT = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\r?$")
_WANTED = np.zeros(2**16, bool)
for _start in (b"EF", b"EB", b"MS", b"ST", b"EN", b"EV"):
    _WANTED[_start[0] << 8 | _start[1]] = True


@dataclass(frozen=True)
class Events:
    path: Path
    numbers: list[int]
    lines: list[str]
    complete: bool  # the last line has its end
    damage: str = ""
    source: str = "EyeLink ASC"  # other trackers' events are written in its words
    participant: str = ""  # where the file itself says who it is
    encoding: str = "utf-8"
    chosen_encoding: str = ""  # by the user, for the files that this one names


def efix(eye: str, start: float, duration: float, x: float, y: float) -> str:
    return f"EFIX {eye} {start:.3f} {start + duration:.3f} {duration} {x} {y} ."


def read_events(path: Path, progress: Progress, chosen_encoding: str = "") -> Events:
    numbers: list[int] = []
    kept: list[bytes] = []
    rest, before, damage = b"", 0, ""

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
        damage = f"{path.name}: the archive is damaged or cut off after line {before:,}."
    whole = len(kept)
    take(rest + b"\n")
    data = b"\n".join(kept).replace(b"\0", b"")
    encoding = "utf-8" if data.isascii() else _encoding(kept, chosen_encoding)
    text = unicodedata.normalize("NFC", data.decode(encoding, "replace"))
    lines = text.split("\n")[: len(kept)]
    if "\ufffd" in text:
        garbled = [str(n) for n, line in zip(numbers, lines, strict=True) if "\ufffd" in line]
        damage += (
            f" {path.name}: lines {', '.join(garbled[:6])} have letters that are not {encoding}."
        )
    events = Events(path, numbers, lines, len(kept) == whole, damage.strip(), encoding=encoding)
    return replace(events, chosen_encoding=chosen_encoding)


def _encoding(lines: list[bytes], chosen: str) -> str:
    """That of the words, or else of the variables: other messages may come from other programs."""
    # The tracker cuts a long message short, even inside a character.
    whole = [_CUT.sub(b"", line) if len(line) > _LONG_MESSAGE else line for line in lines]
    for wanted in (rb"IAREA\s+RECT|REGION CHAR", rb"TRIAL_VAR|\svar\s", b""):
        own = b"\n".join(line for line in whole if re.search(wanted, line)).replace(b"\0", b"")
        if not own.isascii():
            return decoding.detect(own, chosen)
    return chosen or "utf-8"
