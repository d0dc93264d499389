"""What the readers hand over, and the log of what they left out or decided."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.formats.tables.table import Table
from replay.importing.notes import Note, briefly, rows_left_out

GOAL_NAMES = ("goal", "question", "query", "topic", "theme")
# A file's ending, and what trackers add to a participant's name.
_AFTER_THE_NAME = re.compile(
    r"(?i)([_ ](fixations|all_gaze|data[_ ]export|events))?(\.\w{1,4})?(\.gz)?$"
)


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
        """The other columns in a form that can be compared, as NaN does not equal itself."""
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


class Origin(NamedTuple):
    """Where fixations came from, in their file's own names."""

    path: Path
    participant: str = ""
    trial: tuple[str, ...] = ()  # whatever tells the participant's trials and screens apart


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
    stimuli: tuple[str, ...] = ()  # what its text, picture or boxes are called, best first
    in_characters: bool = False  # x counts a line's characters and y the lines, both from 0
    origin: Origin | None = None

    def __len__(self) -> int:
        return len(self.fixations["x"])


@dataclass
class ImportLog:
    notes: dict[Note, None] = field(default_factory=dict)  # in order, and each once
    left_out: dict[str, dict[str, list[int]]] = field(default_factory=dict)  # reason, file, lines
    # By origin and reason, for the results. Samples and unreadable lines are not among them.
    fixations_left_out: Counter[tuple[Origin, str]] = field(default_factory=Counter)
    # For the dialog: what was taken for each of our columns, and what else could be.
    mapping: dict[str, str] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict)
    messages: dict[str, None] = field(default_factory=dict)
    periods: dict[str, None] = field(default_factory=dict)

    # What the options had to act on, and which of our columns the tables had a use for.
    met: set[str] = field(default_factory=set)
    roles: set[str] = field(default_factory=set)
    used: set[Path] = field(default_factory=set)  # files of areas

    def add(self, note: Note) -> None:
        self.notes |= {note: None} if note.text else {}

    def note(self, text: str, path: Path | None = None) -> None:
        """Add a note to the log. `path` is the file that it is about, if any."""
        self.add(Note(text, path.name if path else ""))

    def warn(self, text: str, path: Path | None = None) -> None:
        """A note on something that could be a wrong guess."""
        self.add(Note(text, path.name if path else "", doubtful=True))

    def list_names(self, message: str, names: Iterable[str], warn: bool = False) -> None:
        """A note in which `{}` stands for the names, if there are any."""
        if listed := tuple(dict.fromkeys(names)):
            self.add(Note(message, names=listed, doubtful=warn))

    def note_names(self, path: Path, message: str, names: Iterable[str]) -> None:
        if listed := tuple(dict.fromkeys(names)):
            self.add(Note(f"{message}.", path.name, listed))

    def leave_out(self, path: Path, reason: str, lines: Iterable[int]) -> None:
        if listed := [int(line) for line in lines]:
            self.left_out.setdefault(reason, {}).setdefault(path.name, []).extend(listed)

    def leave_out_rows(self, table: Table, reason: str, rows: Bools | Ints) -> None:
        file, line = (values[rows] for values in table.places)
        for own in np.split(np.argsort(file), np.flatnonzero(np.diff(np.sort(file))) + 1):
            if len(own):
                self.leave_out(table.paths[file[own[0]]], reason, line[own])

    def lines(self, most: int | None = 6) -> list[str]:
        """The log in words. With no `most`, lists are given in full, and so is each file."""
        notes = briefly(self.notes) if most else [note.in_words(True) for note in self.notes]
        return [*notes, *rows_left_out(self.left_out, most)]

    @property
    def problems(self) -> list[str]:
        """What the user should check."""
        doubtful = (note for note in self.notes if note.doubtful)
        return [*briefly(doubtful), *rows_left_out(self.left_out, 6)]

    @property
    def facts(self) -> list[str]:
        """The other notes, without the columns that were taken, which the dialog's form shows."""
        return briefly(replace(note, columns=()) for note in self.notes if not note.doubtful)
