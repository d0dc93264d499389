"""The counts of what an import left out, kept beside its table in sessions/.

The counts for fixations.csv are in fixations.left-out.json, and hold only while that table does.
"""

from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec

from replay.errors import InputError
from replay.formats.decoding import read_text
from replay.phrases import quoted
from replay.study.tables import LeftOut

SUFFIX = ".left-out.json"
VERSION = 1


class _Version(msgspec.Struct):
    version: int


class _Counts(_Version):
    left_out: list[LeftOut]


def beside(table: Path) -> Path:
    """The file of counts that belongs to a table of sessions/, whether or not it exists."""
    return table.parent / (table.name.partition(".")[0] + SUFFIX)


def write(table: Path, left_out: Iterable[LeftOut]) -> None:
    """Write the counts beside their table, unless there are none."""
    if counts := list(left_out):
        beside(table).write_bytes(msgspec.json.encode(_Counts(VERSION, counts)) + b"\n")


def read(tables: Iterable[Path], participants: Collection[str]) -> tuple[list[LeftOut], list[str]]:
    """The counts beside these tables, and a sentence on any that cannot be used.

    Counts of participants who are not among `participants` are passed over. No fault here keeps a
    study from opening.
    """
    found, notes = list[LeftOut](), []
    for path in filter(Path.is_file, dict.fromkeys(map(beside, tables))):
        try:
            counts = _decoded(path)
        except (msgspec.DecodeError, InputError) as error:
            problem = str(error).removeprefix(f"{path}: ").removesuffix(".")
            notes.append(
                f"{path.name} cannot be read ({problem}), so the results do not count what the "
                "import left out."
            )
            continue
        gone = {one.participant for one in counts}.difference(participants, [""])
        found += [one for one in counts if one.participant not in gone]
        if gone:
            notes.append(
                f"Participants {quoted(sorted(gone))} are no longer in the sessions, so the "
                "results do not count what the import left out of their recordings."
            )
    return found, notes


def _decoded(path: Path) -> list[LeftOut]:
    text = read_text(path)
    if msgspec.json.decode(text, type=_Version).version > VERSION:
        raise InputError("a later Replay wrote it")
    counts = msgspec.json.decode(text, type=_Counts).left_out
    if not all(0 < one.rows < 2**40 for one in counts):
        raise InputError("a count is out of range")
    return counts
