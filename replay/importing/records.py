"""What the readers hand over, and the log of what they left out or decided."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.phrases import counted, quoted

GOAL_NAMES = ("goal", "question", "query", "topic", "theme")
# A file's ending, and what trackers add to a participant's name.
_AFTER_THE_NAME = re.compile(
    r"(?i)([_ ](fixations|all_gaze|data[_ ]export|events))?(\.\w{1,4})?(\.gz)?$"
)
_OF_A_FILE = re.compile(r"[^:“]+\.\w{1,4}: (.*)")  # a note that begins with a file's name
_FEW_FILES = 3  # each of which the log names


class UnreadKind(InputError):
    """A file of a kind that is not read. Met in a folder, it is only named in the log."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.reason = reason


def name_of_file(path: Path) -> str:
    return unicodedata.normalize("NFC", _AFTER_THE_NAME.sub("", path.name, count=1) or path.name)


@dataclass(frozen=True, eq=False)
class Areas:
    """The labelled boxes of one screen."""

    labels: list[str]
    box: Floats  # a row each: left, top, right, bottom
    paragraphs: list[str] | None = None  # where the file names them
    relevance: list[Any] | None = None
    goal: str = ""
    picture: Path | None = None
    source: Path | None = None
    columns: dict[str, Any] = field(default_factory=dict)  # the file's others, an array each

    @staticmethod
    def of(rows: Iterable[tuple[str, float, float, float, float]]) -> "Areas":
        listed = list(rows)
        return Areas(
            [row[0] for row in listed], np.array([row[1:] for row in listed], float).reshape(-1, 4)
        )

    def take(self, kept: Ints) -> "Areas":
        labels, paragraphs, relevance = (
            column and [column[n] for n in kept.tolist()]
            for column in (self.labels, self.paragraphs, self.relevance)
        )
        return replace(
            self,
            labels=labels or [],
            box=self.box[kept],
            paragraphs=paragraphs,
            relevance=relevance,
            columns={name: values[kept] for name, values in self.columns.items()},
        )

    @property
    def column_values(self) -> dict[str, object]:
        """For comparing, since a missing number does not equal itself."""
        return {
            name: tuple(values.tolist()) if values.dtype == object else values.tobytes()
            for name, values in self.columns.items()
        }

    @property
    def content(self) -> tuple[object, ...]:
        return tuple(self.labels), self.box.tobytes(), tuple(self.paragraphs or ()), self.goal


@dataclass(frozen=True)
class Placement:
    """Where a picture stood on the screen, in pixels. Without a size, it has its own."""

    x: float
    y: float
    width: float | None = None
    height: float | None = None
    centred: bool = False  # x and y are its centre, not its top left corner


@dataclass(eq=False)
class Record:
    """One screen as a tracker recorded it."""

    path: Path
    participant: str
    label: str  # the tracker's name for the trial
    fixations: dict[str, Any]  # columns of equal length: x, y, duration, and any others
    variables: dict[str, Any] = field(default_factory=dict)
    screen: str = ""
    goal: str = ""
    areas: Areas | None = None
    alone: bool = False  # the source says what a trial is, so goals group nothing
    follows: bool = False  # it is a further screen of the trial of the record before it
    placement: Placement | None = None  # of its picture
    screen_size: tuple[int, int] | None = None  # pixels, where the file gives it
    pictures: dict[str, Placement | None] = field(default_factory=dict)  # that its messages name
    lines: Ints = field(default_factory=lambda: np.zeros(0, int))  # of the file, by fixation

    def __len__(self) -> int:
        return len(self.fixations["x"])


@dataclass
class ImportLog:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # the notes that the user should check
    left_out: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    # For the dialog: what was taken for each of our columns, and what else could be.
    mapping: dict[str, str] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict)
    messages: dict[str, None] = field(default_factory=dict)
    periods: dict[str, None] = field(default_factory=dict)

    # What the options had to act on, and which of our columns the tables had a use for.
    met: set[str] = field(default_factory=set)
    roles: set[str] = field(default_factory=set)
    used: set[Path] = field(default_factory=set)  # files of areas
    _in_full: dict[str, str] = field(default_factory=dict)  # the notes whose lists are cut short

    def note(self, text: str) -> None:
        if text and text not in self._in_full:
            self.notes.append(text)
            self._in_full[text] = text

    def warn(self, text: str) -> None:
        """A note on something that could be a wrong guess."""
        self.warnings += [text] if text and text not in self._in_full else []
        self.note(text)

    def list_names(self, message: str, names: Iterable[str], warn: bool = False) -> None:
        """Only if there are any; `{}` stands for them."""
        if listed := list(dict.fromkeys(names)):
            (self.warn if warn else self.note)(short := message.replace("{}", quoted(listed)))
            self._in_full[short] = message.replace("{}", quoted(listed, len(listed)))

    def note_names(self, path: Path, message: str, names: Iterable[str]) -> None:
        self.list_names(f"{path.name}: {message}.", names)

    def leave_out(self, path: Path, reason: str, lines: Iterable[int]) -> None:
        if listed := [int(line) for line in lines]:
            self.left_out.setdefault((path.name, reason), []).extend(listed)

    def lines(self, most: int | None = 6) -> list[str]:
        """With no `most`, lists are given in full, and so is each file."""
        notes = _merged(self.notes) if most else [self._in_full[note] for note in self.notes]
        return [*notes, *self._rows_left_out(most)]

    @property
    def problems(self) -> list[str]:
        """What the user should check."""
        return [*_merged(self.warnings), *self._rows_left_out(6)]

    @property
    def facts(self) -> list[str]:
        return _merged([note for note in self.notes if note not in self.warnings])

    def _rows_left_out(self, most: int | None) -> Iterator[str]:
        by_reason: dict[str, dict[str, list[int]]] = {}
        for (name, reason), lines in self.left_out.items():
            by_reason.setdefault(reason, {})[name] = lines
        for reason, files in by_reason.items():
            if most and len(files) > _FEW_FILES:
                rows = counted(sum(map(len, files.values())), "row")
                yield f"{len(files):,} files: left out {rows}, {reason} (import.log has the lines)."
                continue
            for name, lines in files.items():
                spans = _spans(lines)
                where = ", ".join(spans[:most]) + (", …" if most and len(spans) > most else "")
                at = "line" if len(lines) == 1 else "lines"
                yield f"{name}: left out {counted(len(lines), 'row')}, {reason} ({at} {where})."


def _merged(notes: list[str]) -> list[str]:
    """What is said of many files is said once."""
    alike: dict[str, list[str]] = {}
    for note in notes:
        of_a_file = _OF_A_FILE.fullmatch(note)
        alike.setdefault(of_a_file[1] if of_a_file else note, []).append(note)
    return [
        line
        for said, same in alike.items()
        for line in ([f"{len(same):,} files: {said}"] if len(same) > _FEW_FILES else same)
    ]


def _spans(lines: list[int]) -> list[str]:
    ordered = np.unique(lines)
    breaks = np.flatnonzero(np.diff(ordered) > 1)
    starts, ends = ordered[np.r_[0, breaks + 1]].tolist(), ordered[np.r_[breaks, -1]].tolist()
    return [str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True)]
