"""Replay's own space files, the two that are bundled, and the choice of a space for a study."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from replay.errors import InputError
from replay.formats import limits, vectors
from replay.formats.decoding import read_text
from replay.formats.output import replacing
from replay.progress import Progress, silent
from replay.semantics import tokens
from replay.semantics.space import NO_SPACE, Space, coverage
from replay.study.study import Study

BUNDLED = ("en", "fr")
FOLDER = Path(__file__).resolve().parents[1] / "data" / "spaces"
VERSION = 1
COMMON_WORDS = 2000  # kept of any file, to make unrelated text from
# Of a text's letters. Short words collide across languages, so counting words would not do.
ENOUGH = 0.7
_CERTAIN = 0.99  # so that no other language need be tried


def for_study(study: Study, progress: Progress = silent) -> Space:
    """The space that the study's settings name. A file's path is taken from the study's folder."""
    name, folder = study.settings.space, study.folder or Path()
    return with_function_words(open_space(name, study.tables.token_counts, folder, progress), study)


def with_function_words(space: Space, study: Study) -> Space:
    """The space with the list of function words that the study's settings name, if any."""
    name = study.settings.function_words
    listed = _word_list((study.folder or Path()) / name) if name else None
    return space if listed == space.listed_words else replace(space, listed_words=listed)


def open_space(
    name: str, counts: Mapping[str, int], folder: Path = Path(), progress: Progress = silent
) -> Space:
    """Open a bundled space or a file of vectors, by name.

    `counts` holds the tokens that are needed; of a large file, only those and the first few are
    kept.
    """
    if name == "auto":
        letters, shares = {token: count * len(token) for token, count in counts.items()}, {}
        for language in BUNDLED:
            shares[language] = coverage(_bundled_index(language), letters)
            if shares[language] > _CERTAIN:
                break
        name = max(shares, key=lambda name: shares[name])
        if shares[name] < ENOUGH:
            return NO_SPACE
    if name in BUNDLED:
        return bundled(name)
    return read(folder / name, keys_of(counts), progress, COMMON_WORDS)


def keys_of(words: Iterable[str]) -> set[str]:
    """Every key that a space may be asked for these tokens."""
    keys = {spelling for word in words for spelling in tokens.spellings(tokens.key(word))}
    keys = keys.union(*map(tokens.parts, keys))
    return keys | {
        key[start : start + length]
        for key in filter(tokens.unspaced, keys)
        for start in range(len(key))
        for length in range(1, tokens.LONGEST_UNSPACED + 1)
    }


def read(path: Path, needed: set[str], progress: Progress = silent, first: int = 0) -> Space:
    limits.check_size(path, limits.VECTOR_BYTES)
    with path.open("rb") as file:
        own = file.read(4) == b"PK\x03\x04"
    return _read_own(path) if own else vectors.read(path, needed, first, progress)


@cache
def bundled(name: str) -> Space:
    space = _read_own(FOLDER / f"{name}.npz", _bundled_index(name))
    return replace(space, name=name, function_words=_word_list(FOLDER / f"{name}.txt"))


@cache
def _bundled_index(name: str) -> dict[str, int]:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return _index(arrays)


def _index(arrays: Any) -> dict[str, int]:
    words = arrays["words"].tobytes().decode().split("\n")
    return dict(zip(words, range(len(words)), strict=True))


def _word_list(path: Path) -> frozenset[str]:
    return frozenset(map(tokens.key, read_text(path).replace(",", " ").split()))


def _read_own(path: Path, index: dict[str, int] | None = None) -> Space:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            unpacked = sum(entry.file_size for entry in arrays.zip.infolist())
            limits.check_size(path, limits.VECTOR_BYTES, unpacked)
            if arrays.get("version", 1) > VERSION:
                raise InputError(f"{path}: a later Replay wrote this space. Upgrade Replay.")
            index = index or _index(arrays)
            table = arrays["q"]
            scale = arrays["scale"]
            if table.ndim != 2 or scale.shape != (len(table),) or len(index) != len(table):
                raise ValueError("its arrays differ in length")
    except InputError:
        raise
    except (KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path}: this is not a space that Replay wrote ({error}). Unpack it if it is an "
            "archive, or save the vectors as word2vec text."
        ) from None
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return Space(path.name, checksum, index, table, scale)


def write(space: Space, path: Path) -> None:
    """Save a space: as word2vec text if the name ends in .txt or .vec, or else in Replay's form."""
    words, rows = list(space.index), list(space.index.values())
    table = space.table[rows].astype(np.float32) * space.scale[rows, None].astype(np.float32)
    with replacing(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() in (".txt", ".vec"):
            file.write(f"{len(words)} {table.shape[1]}\n".encode())
            pattern = "%s" + " %.6g" * table.shape[1] + "\n"
            for word, row in zip(words, table, strict=True):
                file.write((pattern % (word, *row.tolist())).encode())
            return
        scale = abs(table).max(axis=1) / 127
        np.savez(
            file,
            version=VERSION,
            words=np.frombuffer("\n".join(words).encode(), np.uint8),
            q=np.round(table / np.where(scale > 0, scale, 1)[:, None]).astype(np.int8),
            scale=scale,
        )
