"""Other programs' word vectors: word2vec text and binary, GloVe, fastText and CSV matrices."""

import hashlib
import re
from collections.abc import Callable, Iterator
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from replay.arrays import Floats
from replay.errors import InputError
from replay.formats import limits, stream
from replay.formats.tables.table import read_table
from replay.progress import Progress
from replay.semantics import tokens
from replay.semantics.space import Space

_HEAD = 2**20  # bytes by which the kind of file is told
_COUNTS = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+) +([1-9]\d{0,4}) *\r?\n")
_SPACED = re.compile(rb"\s*\S+(?:[ \t]+[-+]?[\d.]+(?:[eE][-+]?\d+)?){2,}[ \t]*\r?(?:\n|$)")
_R_HEADER = re.compile(rb'(?:"\w+" )+"\w+"\r?\n')
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
# Given a word, the key under which to keep its vector, if it is wanted.
Wanted = Callable[[str], str | None]
Entry = tuple[str, Floats]


def read(path: Path, needed: set[str], first: int, progress: Progress) -> Space:
    """Keeps the needed words and the first few. Of two spellings, the plain or first one wins."""
    digest = hashlib.sha256()
    is_plain: dict[str, bool] = {}

    def wanted(word: str) -> str | None:
        key = word.lower() if word.isascii() and word.isalnum() else tokens.key(word)
        if not key or (key not in needed and len(is_plain) >= first):
            return None
        if key in is_plain and (is_plain[key] or key != word):
            return None
        is_plain[key] = key == word
        return key

    blocks = _hashed(stream.blocks(path, limits.VECTOR_BYTES, progress), digest)
    try:
        kept = dict(_entries(path, blocks, wanted))
    except stream.DAMAGE as error:
        raise stream.damaged(path, error) from None
    if not kept:
        raise InputError(f"{path}: it holds none of the words needed. Is it for this language?")
    index = {key: row for row, key in enumerate(kept)}
    table = np.array(list(kept.values()))
    if not np.isfinite(table).all():
        word = list(kept)[np.isfinite(table).all(axis=1).argmin()]
        raise InputError(f"{path}: the vector of “{word}” has a missing number. Complete it.")
    return Space(path.name, digest.hexdigest(), index, table, np.ones(len(table)))


def _hashed(blocks: Iterator[bytes], digest: Any) -> Iterator[bytes]:
    for block in blocks:
        digest.update(block)
        yield block


def _entries(path: Path, blocks: Iterator[bytes], wanted: Wanted) -> Iterator[Entry]:
    head = b""
    while len(head) < _HEAD and (block := next(blocks, b"")):
        head += block
    if head.startswith(b"\x80"):
        raise InputError(f"{path}: this is a pickle, which can run code. Save it as word2vec text.")
    if head.startswith(_FASTTEXT_MODEL):
        raise InputError(
            f"{path}: this is a fastText model, which is not read. Use the .vec file that is "
            "published beside it."
        )
    if counts := _COUNTS.match(head):
        body, size = head[counts.end() :], int(counts[2])
        if _NOT_TEXT.search(body[:20_000]):
            return _binary(path, chain([body], blocks), size, int(counts[1]), wanted)
        return _text(path, chain([body], blocks), size, 2, wanted, int(counts[1]))
    if names := _R_HEADER.match(head):
        return _text(path, chain([head[names.end() :]], blocks), len(names[0].split()), 2, wanted)
    if top := _SPACED.match(head):
        body = head.removeprefix(b"\xef\xbb\xbf")
        return _text(path, chain([body], blocks), len(top[0].split()) - 1, 1, wanted)
    for _ in blocks:  # for the checksum
        pass
    return _matrix(path, wanted)


def _word(spelling: bytes) -> str:
    word = spelling.decode(errors="replace")
    # R on Windows writes accents in Windows-1252, but large files hold stray bytes too.
    return word if "\ufffd" not in word else spelling.decode("cp1252", "replace")


def _text(
    path: Path, blocks: Iterator[bytes], size: int, first: int, wanted: Wanted, count: int = 0
) -> Iterator[Entry]:
    """Yield the entries of a text file of word vectors.

    `first` is the first line's number, and `count` the words that a header promises.
    """
    rest, found, last = b"", 0, b""
    for block in chain(blocks, [b"\n"]):
        *lines, rest = (rest + block).split(b"\n")
        limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a line")
        for number, line in enumerate(lines, first):
            start = line[:200].split(None, 2)
            if start:
                found, last = found + 1, line
            # GloVe has a few keys with spaces in them, which no token can match.
            if len(start) < 2 or (not start[1][-1:].isdigit() and len(line.split()) > size + 1):
                continue
            if key := wanted(_word(start[0].strip(b'"'))):
                try:
                    yield key, np.array(line.split()[1:], float).reshape(size)
                except ValueError:
                    raise InputError(
                        f"{path}, line {number}: expected a word and {size} numbers. Correct it."
                    ) from None
        first += len(lines)
    if last and len(last.split()) <= size:  # cut off within a word that is not needed
        found, count = found - 1, max(count, found)
    _check_whole(path, found, count)


def _check_whole(path: Path, found: int, count: int) -> None:
    if found < count:
        raise InputError(f"{path}: it ends after {found:,} of {count:,} words. Fetch it again.")


def _binary(
    path: Path, blocks: Iterator[bytes], size: int, count: int, wanted: Wanted
) -> Iterator[Entry]:
    rest, found = b"", 0
    for block in blocks:
        data, at = rest + block, 0
        while 0 <= (gap := data.find(b" ", at)) < len(data) - 4 * size:
            if key := wanted(data[at:gap].strip().decode(errors="replace")):
                yield key, np.frombuffer(data, "<f4", size, gap + 1).copy()
            at, found = gap + 1 + 4 * size, found + 1
        rest = data[at:]
        limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a word")
    _check_whole(path, found, count)


def _is_heading(cells: list[str]) -> bool:
    word, *values = cells
    counting = len(values) > 3 and values in (
        [str(n + start) for n in range(len(values))] for start in (0, 1)
    )
    return not word or counting or not any(re.fullmatch(r"[-+\d.,]+(?:[eE].*)?", v) for v in values)


def _matrix(path: Path, wanted: Wanted) -> Iterator[Entry]:
    """A word and its numbers on each row, as R and MATLAB write them, with or without a header."""
    table = read_table(path, headed=False)
    filled = [name for name, cells in table.columns.items() if cells.null_count < len(cells)]
    if len(filled) < 3:
        raise InputError(
            f"{path}: these are not word vectors. Give word2vec, GloVe or fastText vectors, or a "
            "table with a word and its numbers on each row."
        )
    first, *others = filled
    rows = (
        [table.columns[name][row].as_py() or "" for name in filled] for row in range(len(table))
    )
    table = table.where(np.arange(len(table)) >= sum(1 for _ in takewhile(_is_heading, rows)))
    matrix = np.column_stack([table.numbers(column) for column in others])
    for word, row in zip(table.filled(first).tolist(), matrix, strict=True):
        if key := wanted(word):
            yield key, row
