"""The event lines of an EyeLink ASC file, found without ever holding its samples."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from replay.errors import InputError
from replay.formats import limits
from replay.formats.text import decode
from replay.progress import Progress

_BLOCK = 2**20
_MOST_EXPANSION = 200  # real recordings unpack to about ten times their size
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


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def read_events(path: Path, progress: Progress) -> Events:
    limits.check_size(path, limits.ASC_BYTES)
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
        kept.extend(
            block[a:b] for a, b in zip(starts[found].tolist(), ends[found].tolist(), strict=True)
        )
        numbers.extend((found + before + 1).tolist())
        before += len(ends)
        return block[starts[-1] :]

    try:
        for block in _blocks(path, progress):
            rest = take(rest + block)
            limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a line")
            limits.check_count(path, len(kept), 3 * limits.FIXATIONS, "events")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        damage = f"{path.name}: the archive is damaged or cut off after line {before:,}."
    whole = len(kept)
    take(rest + b"\n")
    return Events(
        path,
        numbers,
        decode(b"\n".join(kept).replace(b"\0", b""), path).split("\n")[: len(kept)],
        len(kept) == whole,
        damage,
    )


def _blocks(path: Path, progress: Progress) -> Iterator[bytes]:
    size, unpacked, newline = path.stat().st_size, 0, b""
    with path.open("rb") as raw:
        file: Any = gzip.GzipFile(fileobj=raw) if is_gzip(path) else raw
        opening = file.peek(4)[:4]
        if opening.startswith(codecs.BOM_UTF8):
            file.read(3)
        utf16 = opening[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        wide = codecs.getincrementaldecoder("utf-16")("replace") if utf16 else None
        while block := file.read1(_BLOCK):
            progress(raw.tell() / size, f"Reading {path.name}")
            limits.check_size(path, limits.ASC_BYTES, unpacked := unpacked + len(block))
            if unpacked > _MOST_EXPANSION * raw.tell() + 64 * _BLOCK:
                raise InputError(
                    f"{path}: it unpacks to over {_MOST_EXPANSION} times its size, which no "
                    "recording does. If it is one, unpack it first."
                )
            block = wide.decode(block).encode() if wide else block
            newline = newline or (b"\n" if b"\n" in block else b"\r")
            yield block if newline == b"\n" else block.replace(newline, b"\n")
