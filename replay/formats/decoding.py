"""Bytes to text."""

from pathlib import Path

import charset_normalizer

from replay.errors import InputError
from replay.formats import limits

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of trust: any bytes pass for the last


def decode(data: bytes, path: Path) -> str:
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    # Its own ranking can prefer Windows-1252 for a short UTF-8 file.
    best = min(matches, key=lambda match: match.encoding == _ENCODINGS[-1], default=None)
    if best is None or "\0" in (text := str(best)):
        raise InputError(f"{path}: this is not a text file. Save it as CSV in UTF-8.")
    return text


def read_text(path: Path, limit: int = limits.SMALL_FILE_BYTES) -> str:
    limits.check_size(path, limit)
    return decode(path.read_bytes(), path)
