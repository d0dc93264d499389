"""A corpus of plain text, streamed as passages."""

import re
from collections.abc import Iterator
from pathlib import Path

from replay.errors import InputError
from replay.formats import limits, stream
from replay.formats.decoding import decode
from replay.progress import Progress, part

_BATCH = 2**22  # characters
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def passages(place: Path, progress: Progress) -> Iterator[list[str]]:
    """Yield the passages of a corpus's file or folder, in batches."""
    paths = _files_in(place) if place.is_dir() else [place]
    for path in paths:
        limits.check_size(path, limits.CORPUS_BYTES)
    total = sum(path.stat().st_size for path in paths)
    limits.check_count(place, total, limits.CORPUS_BYTES, "bytes")
    batch: list[str] = []
    start, held = 0.0, 0
    for path in paths:
        end = start + path.stat().st_size / max(total, 1)
        for some in _passages(_texts(path, part(progress, start, end))):
            batch += some
            if (held := held + sum(map(len, some))) >= _BATCH:
                yield batch
                batch, held = [], 0
        start = end
    yield batch


def _files_in(folder: Path) -> list[Path]:
    found = (
        p for p in folder.rglob("*") if p.is_file() and p.suffix.lower() in ("", ".txt", ".md")
    )
    paths = [p for p in found if not any(n.startswith(".") for n in p.relative_to(folder).parts)]
    if not paths:
        raise InputError(f"{folder}: there is no plain text here. Add .txt files.")
    return sorted(paths)


def _passages(texts: Iterator[str]) -> Iterator[list[str]]:
    """Blank lines part them; where there are hardly any, lines do."""
    rest, by_blank = "", None
    for text in texts:
        if by_blank is None:
            by_blank = 50 * len(_BLANK_LINE.findall(text.strip())) > text.strip().count("\n")
        *whole, rest = _BLANK_LINE.split(rest + text) if by_blank else (rest + text).split("\n")
        if len(rest) > _BATCH:
            whole, rest = [*whole, rest], ""
        yield whole
    yield [rest]


def _texts(path: Path, progress: Progress) -> Iterator[str]:
    rest = b""
    try:
        for block in stream.text_blocks(path, limits.CORPUS_BYTES, progress):
            # Cut after a line or a word, so that no character is cut in two.
            data = rest + block
            end = data.rfind(b"\n") + 1 or data.rfind(b" ") + 1
            rest = data[end:]
            limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a word")
            if end:
                yield decode(data[:end], path).replace("\r\n", "\n")
    except stream.DAMAGE as error:
        raise stream.damaged(path, error) from None
    yield decode(rest, path)
