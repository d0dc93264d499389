"""The event lines of an EyeLink ASC file, found without ever holding its samples."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from replay.formats import limits, stream
from replay.formats.decoding import decode
from replay.progress import Progress

_WANTED = np.zeros(2**16, bool)
for _start in (b"EF", b"MS", b"ST", b"EN", b"EV"):
    _WANTED[_start[0] << 8 | _start[1]] = True


@dataclass(frozen=True)
class Events:
    path: Path
    numbers: list[int]
    lines: list[str]
    complete: bool  # the last line has its end
    damage: str = ""


def read_events(path: Path, progress: Progress) -> Events:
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
        for block in stream.text_blocks(path, limits.ASC_BYTES, progress):
            rest = take(rest + block)
            limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a line")
            limits.check_count(path, len(kept), 3 * limits.FIXATIONS, "events")
    except stream.DAMAGE:
        damage = f"{path.name}: the archive is damaged or cut off after line {before:,}."
    whole = len(kept)
    take(rest + b"\n")
    lines = decode(b"\n".join(kept).replace(b"\0", b""), path).split("\n")[: len(kept)]
    return Events(path, numbers, lines, len(kept) == whole, damage)
