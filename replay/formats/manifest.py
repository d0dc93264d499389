"""The record of the results that Replay wrote in a folder. It replaces those, and no others."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from replay import parallel
from replay.errors import InputError
from replay.formats.transaction import Outgoing, leaves_by_a_link

NAME = ".replay-files.json"
VERSION = 1
_OF_A_STUDY = re.compile(r"stimuli|sessions|spaces|replaced(-\d+)?|replay\.json|import.*\.log|\..*")


class Entry(msgspec.Struct, frozen=True):
    part_of: str  # the result: "analysis", "fit", or the name of a figure
    sha256: str


class Manifest(msgspec.Struct):
    version: int
    files: dict[str, Entry]


def plan(
    folder: Path, part_of: Callable[[str], str], named: str, made: list[Path], scratch: Path
) -> Outgoing:
    """Decide which old results make way for the files `made` in `scratch`, and record the new.

    A file that is in the way, and is not in the folder's record, is an error.
    """
    new = [path.as_posix() for path in made]
    results, unnamed = set(map(part_of, new)), [name for name in new if name != named]
    listed = _read(folder)
    stale = [name for name in listed.keys() - set(new) if listed[name].part_of in results]
    sums = _checksums(scratch, unnamed)
    old = _checksums(folder, [*unnamed, *stale])
    ours = {name for name in old if name in listed and old[name] == listed[name].sha256}
    for name in unnamed:
        if name in old and old[name] != sums[name] and name not in ours:
            raise _refusal(folder / name, changed=name in listed)
    files = {name: listed[name] for name in listed.keys() - {*stale, named}}
    files |= {name: Entry(part_of(name), sums[name]) for name in unnamed}
    deleted = [Path(name) for name in stale if name in ours]
    kept: list[Path] = []
    if (folder / "sessions").is_dir():  # a study may hold its raw files too, and come from anyone
        kept, deleted = deleted, []
    if files and files != listed:
        record = Manifest(VERSION, dict(sorted(files.items())))
        (scratch / NAME).write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
    elif listed and not files:
        deleted.append(Path(NAME))
    return Outgoing(deleted, kept)


def _refusal(path: Path, changed: bool) -> InputError:
    why = (
        "this file has changed since Replay wrote it"
        if changed
        else "Replay did not write this file, or did so as 0.1.0"
    )
    return InputError(
        f"{path}: {why}, so it will not be replaced. Rename it, or choose another folder."
    )


def _read(folder: Path) -> dict[str, Entry]:
    """The entries of a folder's record, by file name. A damaged record has none."""
    try:
        found = msgspec.json.decode((folder / NAME).read_bytes(), type=Manifest)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    if found.version > VERSION:
        raise InputError(
            f"{folder / NAME}: a later Replay wrote the results here. Upgrade Replay, or choose "
            "another folder."
        )
    return {name: entry for name, entry in found.files.items() if _may_be_a_result(folder, name)}


def _may_be_a_result(folder: Path, name: str) -> bool:
    """Whether a name in the record may be trusted to be a result in this folder.

    The record may come from anyone, so it has no say over a study's files or other folders'.
    """
    path = Path(name)
    if path.is_absolute() or ".." in path.parts or leaves_by_a_link(folder, path):
        return False
    parts = [part.lower().rstrip(". ") for part in path.parts]
    return bool(parts) and not any(map(_OF_A_STUDY.fullmatch, parts))


def _checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """The SHA-256 of each named file of the folder. Names that are not files are passed over."""

    def checksum(name: str) -> str:
        with (folder / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    there = [name for name in names if (folder / name).is_file()]
    there.sort(key=lambda name: (folder / name).stat().st_size)  # so that the halves are alike
    halves = parallel.each(lambda half: {n: checksum(n) for n in half}, (there[::2], there[1::2]))
    return {name: digest for half in halves for name, digest in half.items()}
