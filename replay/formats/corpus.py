"""A corpus of plain text, streamed as passages."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from replay.errors import InputError
from replay.formats import limits
from replay.formats.text import decode
from replay.progress import Progress

_BLOCK = 2**22
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def passages(place: Path, progress: Progress) -> Iterator[list[str]]:
    """Batches of paragraphs. Blank lines part them; where there are hardly any, lines do."""
    paths = [place]
    if place.is_dir():
        found = (
            p for p in place.rglob("*") if p.is_file() and p.suffix.lower() in ("", ".txt", ".md")
        )
        paths = sorted(
            p for p in found if not any(n.startswith(".") for n in p.relative_to(place).parts)
        )
        if not paths:
            raise InputError(f"{place}: there is no plain text here. Add .txt files.")
    for path in paths:
        limits.check_size(path, limits.CORPUS_BYTES)
    total, done = sum(path.stat().st_size for path in paths), 0
    limits.check_count(place, total, limits.CORPUS_BYTES, "bytes")
    batch: list[str] = []
    reported = 0
    for path in paths:
        rest, by_blank = "", None
        for size, text in _texts(path):
            progress((done := done + size) / total, f"Reading {path.name}")
            if by_blank is None:
                by_blank = 50 * len(_BLANK_LINE.findall(text.strip())) > text.strip().count("\n")
            *whole, rest = _BLANK_LINE.split(rest + text) if by_blank else (rest + text).split("\n")
            batch += whole
            if len(rest) > _BLOCK:
                batch, rest = [*batch, rest], ""
            if done - reported >= _BLOCK:
                yield batch
                batch, reported = [], done
        batch.append(rest)
    yield batch


def _texts(path: Path) -> Iterator[tuple[int, str]]:
    with path.open("rb") as file:
        mark = file.read(2)
        if mark not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            mark = b""
            file.seek(0)
        # A block ends with its line, so that no character is cut in two.
        while block := file.read(_BLOCK) + (b"" if mark else file.readline(_BLOCK)):
            yield len(block), decode(mark + block, path).replace("\r\n", "\n").replace("\r", "\n")
