"""A file too large to hold, block by block."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from replay.errors import InputError
from replay.formats import limits
from replay.progress import Progress

DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)
_BLOCK = 2**20
_MOST_EXPANSION = 200  # real files unpack to about ten times their size


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def blocks(path: Path, limit: int, progress: Progress, size: int = 0) -> Iterator[bytes]:
    """Yield a file's bytes in blocks of at most `size`, unpacked if it is gzipped.

    A damaged archive gives what it can, then raises `DAMAGE`.
    """
    limits.check_size(path, limit)
    total, unpacked = path.stat().st_size, 0
    with path.open("rb") as raw:
        file: Any = gzip.GzipFile(fileobj=raw) if is_gzip(path) else raw
        while block := file.read1(size or _BLOCK):
            progress(raw.tell() / total, f"Reading {path.name}")
            limits.check_size(path, limit, unpacked := unpacked + len(block))
            if unpacked > _MOST_EXPANSION * raw.tell() + 64 * _BLOCK:
                raise InputError(
                    f"{path}: it unpacks to over {_MOST_EXPANSION} times its size, which no such "
                    "file does. If it is sound, unpack it first."
                )
            yield block


def text_blocks(path: Path, limit: int, progress: Progress, size: int = 0) -> Iterator[bytes]:
    """Yield a text file's bytes in an encoding whose lines can be cut before they are decoded.

    That is not so of UTF-16, which is converted.
    """
    wide, newline = None, b""
    for block in blocks(path, limit, progress, size):
        if not newline and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            wide = codecs.getincrementaldecoder("utf-16")("replace")
        block = wide.decode(block).encode() if wide else block
        if not newline:
            block = block.removeprefix(codecs.BOM_UTF8)
            newline = b"\r" if b"\r" in block and b"\n" not in block else b"\n"
        yield block if newline == b"\n" else block.replace(newline, b"\n")


def damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path}: the archive is damaged ({error}). Fetch it again.")
