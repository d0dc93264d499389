"""What an import decided or left out, as records, and the words for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from replay.phrases import counted, quoted

_FEW_FILES = 3  # each of which is named


@dataclass(frozen=True)
class Note:
    text: str  # `{}` stands for the names, if there are any
    file: str = ""  # the name of the file that it is about
    names: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()  # ours, each with the file's own that was taken
    doubtful: bool = False  # it could be a wrong guess, so the user should check it

    def in_words(self, in_full: bool) -> str:
        """Long lists are cut short, unless it is wanted in full."""
        names = quoted(self.names, len(self.names)) if in_full else quoted(self.names)
        text = self.text.replace("{}", names) if self.names else self.text
        if self.columns:
            text = f"{text.removesuffix('.')} ({', '.join(map('='.join, self.columns))})."
        return f"{self.file}: {text}" if self.file else text


def briefly(notes: Iterable[Note]) -> list[str]:
    """Sentences in which whatever holds for many files is said once."""
    alike: dict[Note, list[Note]] = {}
    for note in notes:
        alike.setdefault(replace(note, file=note.file and "a file"), []).append(note)
    merged = (
        [replace(note, file=f"{len(same):,} files")] if len(same) > _FEW_FILES else same
        for note, same in alike.items()
    )
    return [note.in_words(in_full=False) for same in merged for note in same]


def rows_left_out(left_out: dict[str, dict[str, list[int]]], most: int | None) -> Iterator[str]:
    """Sentences on the lines that were left out, which are given by reason and then by file.

    They list at `most` so many spans of lines; None lists all, and each file.
    """
    for reason, files in left_out.items():
        if most and len(files) > _FEW_FILES:
            rows = counted(sum(map(len, files.values())), "row")
            yield f"{len(files):,} files: left out {rows}, {reason} (import.log has the lines)."
            continue
        for name, lines in files.items():
            spans = _spans(lines)
            where = ", ".join(spans[:most]) + (", …" if most and len(spans) > most else "")
            at = "line" if len(lines) == 1 else "lines"
            yield f"{name}: left out {counted(len(lines), 'row')}, {reason} ({at} {where})."


def _spans(lines: list[int]) -> list[str]:
    ordered = np.unique(lines)
    breaks = np.flatnonzero(np.diff(ordered) > 1)
    starts, ends = ordered[np.r_[0, breaks + 1]].tolist(), ordered[np.r_[breaks, -1]].tolist()
    return [str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True)]
