"""Bytes to text."""

from pathlib import Path

import charset_normalizer

from replay.errors import InputError
from replay.formats import limits


def decode(data: bytes, path: Path) -> str:
    # Left to choose among all encodings, it misreads short Windows-1252 files.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if best is None or "\0" in (text := str(best)):
        raise InputError(f"{path}: this is not a text file. Save it as CSV in UTF-8.")
    return text


def read_text(path: Path, limit: int = limits.SMALL_FILE_BYTES) -> str:
    limits.check_size(path, limit)
    return decode(path.read_bytes(), path)
