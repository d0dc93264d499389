"""Writing files whole or not at all, and keeping users' text inert in them."""

import contextlib
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from replay.errors import InputError
from replay.formats import limits

# Text that a spreadsheet would run. It is written after an apostrophe, and read without it.
FORMULA = r"=.|[-+@].*[(|!+*]"


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only if the block ends without an error."""
    home = next(filter(Path.exists, (folder.absolute(), *folder.absolute().parents)))
    try:
        with tempfile.TemporaryDirectory(prefix=".replay-", dir=home) as scratch:
            yield Path(scratch)
            made = [path for path in sorted(Path(scratch).rglob("*")) if path.is_file()]
            targets = [folder / path.relative_to(scratch) for path in made]
            if taken := [target for target in targets if target.is_dir()]:
                raise InputError(f"{taken[0]}: this is a folder. Choose another name.")
            for path, target in zip(made, targets, strict=True):
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    shutil.copymode(target, path)
                path.replace(target)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write there ({error.strerror or error}). "
            "Choose another folder, or make room in this one."
        ) from error


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that becomes `path` only if the block ends without an error."""
    with staged(path.parent) as scratch:
        yield scratch / path.name
        with (scratch / path.name).open("r+b") as file:
            os.fsync(file.fileno())


def protect_user_files(folder: Path, signs: Mapping[str, str]) -> None:
    """Results replace earlier results, each known by a sign in it, but never a user's own file."""
    for name, sign in signs.items():
        if (path := folder / name).is_file():
            with path.open("rb") as file:
                head = file.read(limits.LINE_BYTES)
            if head and sign.encode() not in head:
                raise InputError(
                    f"{path}: Replay did not write this file, so it will not replace it. "
                    "Choose another folder."
                )


def write_csv(table: pd.DataFrame, path: Path) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    columns = [_inert(c) if pa.types.is_large_string(c.type) else c for c in arrow.columns]
    names = _inert(pa.array(arrow.column_names)).to_pylist()
    with path.open("wb") as file:
        pyarrow.csv.write_csv(pa.table(columns, names=names), file)


def _inert(column: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(pc.unique(column), f"^(?:{FORMULA})")).as_py():
        return column
    return pc.replace_substring_regex(column, f"^({FORMULA})", r"'\1")


def file_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Names that stay in their folder and differ, also on Windows and without regard to case."""
    used, safe = {name.casefold() for name in taken}, []
    for name in names:
        stem = re.sub(r"[^\w\-]+", "-", unicodedata.normalize("NFC", name)).strip("-")
        stem = stem.encode()[:180].decode(errors="ignore") or "unnamed"
        stem += "_" if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem) else ""
        free, copy = stem, 1
        while free.casefold() in used:
            free = f"{stem}-{(copy := copy + 1)}"
        used.add(free.casefold())
        safe.append(free)
    return safe


def free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """One that nothing in the folder has taken, whatever its suffix."""
    return folder / (file_names([stem], (path.stem for path in folder.glob("*")))[0] + suffix)
