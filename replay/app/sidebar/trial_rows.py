"""The rows and columns of the list of trials, in words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from replay.analysis.overview import RANK_COLUMNS, Listing, Overview
from replay.app.core.state import State
from replay.app.parts import messages, option_words
from replay.arrays import Ints
from replay.phrases import counted, number
from replay.stopping.registry import STOPS

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
GROUP_HEADING = -1  # in place of a row's presentation


@dataclass(frozen=True)
class ListColumn:
    heading: str
    name: str  # in menus
    explanation: str


OWN_COLUMNS = {
    "participant": ListColumn("Reader", "Participant", "The participant"),
    "trial": ListColumn("Trial", "Trial", "One participant pursuing one goal"),
    "place": ListColumn("Screen", "Place in the trial", "The screen's place in its trial"),
    "screen": ListColumn("Screen name", "Screen", "The screen's name"),
    "paragraphs": ListColumn("Paragraphs", "Paragraphs", "The names of the screen's paragraphs"),
    "goal": ListColumn("Goal", "Goal", "What the reader was looking for"),
    "condition": ListColumn(
        "Previous",
        "Previous paragraph (condition)",
        "Whether the paragraph read before was related to the goal",
    ),
    "fixations": ListColumn("Fixations", "Fixations", "How many fixations the screen has"),
    "stop": ListColumn(
        "Left at",
        "Reader's stop",
        "The rank at which the reader left the screen's new paragraph. “end” is a reader who "
        "finished it",
    ),
    **{
        name: ListColumn(
            stop.label,
            f"{stop.label}'s stop",
            f"The rank at which {stop.label}'s rule stops. “–” is a rule that reads on",
        )
        for name, stop in STOPS.items()
    },
    "disagreement": ListColumn(
        "Rules apart",
        "How far the rules disagree",
        "The ranks between the rules' stops, as far as the reader read",
    ),
    "error": ListColumn(
        "Gap is off by",
        "Gap's stop against the reader's",
        "How many ranks before or after the reader the Gap rule stops, if the reader left early",
    ),
}
MARKS = {
    "starred": ("★", "Starred"),
    "corrected": ("✎", "Corrected by hand"),
    "excluded": ("⊘", "Excluded"),
    "checked": ("✓", "Checked by hand"),
    "line-off": ("↕", "The screen might be a whole line off"),
    "flat": ("↕", "The recording does not tell this screen's lines apart"),
}
_AFTER = {"strong": "related", "between": "partly", "weak": "unrelated", "none": "none"}


def column_of(overview: Overview, name: str) -> ListColumn:
    if name in OWN_COLUMNS:
        return OWN_COLUMNS[name]
    theirs = overview.variable_columns[name]
    return ListColumn(theirs, theirs, f"The study's variable “{theirs}”")


class TrialRows(QAbstractTableModel):
    """Qt's model of the list of trials: a row for each listed screen, and for each group.

    The goal is no column: it is written under each row, where it has the whole width.
    """

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.state, self.listing = state, Listing()
        self.overview: Overview | None = None
        self.columns: list[str] = []
        self.presentations: Ints = np.zeros(0, int)  # of each row, or `GROUP_HEADING`
        self.group_headings: dict[int, str] = {}  # by row
        self._cells: dict[str, Any] = {}

    def arrange(
        self, overview: Overview, listed: Ints, listing: Listing, columns: list[str]
    ) -> None:
        self.beginResetModel()
        self.overview, self.listing, self.columns = overview, listing, columns
        self._cells = {name: overview.table[name].array for name in overview.table.columns}
        starts = np.zeros(0, int)
        if listing.group:
            group = overview.table[listing.group].factorize()[0][listed]
            starts = np.flatnonzero(np.diff(group, prepend=-2))
        sizes = np.diff(starts, append=len(listed))
        self.presentations = np.insert(listed, starts, GROUP_HEADING)
        self.group_headings = {
            int(start) + n: self._group_heading(overview, listed[start], size)
            for n, (start, size) in enumerate(zip(starts, sizes, strict=True))
        }
        self.endResetModel()

    def _group_heading(self, overview: Overview, presentation: int, size: int) -> str:
        name = self.listing.group
        value = self.text(name, presentation) or "not given"
        what = f"{column_of(overview, name).name}: {value}"
        if name == "condition":
            what = option_words.CONDITIONS.get(self._cells[name][presentation], "No condition")
        return f"{what} · {counted(size, 'screen')}"

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.presentations)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.row() in self.group_headings:
            return Qt.ItemFlag.NoItemFlags
        return super().flags(index)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or not self.overview:
            return None
        name = self.columns[section]
        column = column_of(self.overview, name)
        arrow = "↑↓"[self.listing.descending] if self.listing.sort == name else ""
        tip = messages.tooltip(f"{column.explanation}. Click to sort.")
        return {Role.DisplayRole: column.heading + arrow, Role.ToolTipRole: tip}.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        if (presentation := self.presentations[index.row()]) == GROUP_HEADING:
            return self.group_headings[index.row()] if role == Role.AccessibleTextRole else None
        if role == Role.DisplayRole:
            return self.text(self.columns[index.column()], presentation)
        if role == Role.ToolTipRole:
            return messages.tooltip(self._in_full(presentation))
        if role == Role.AccessibleDescriptionRole:
            return self._in_full(presentation)
        if role == Role.ForegroundRole and self._cells["excluded"][presentation]:
            return QColor(self.state.theme.muted)
        return None

    def text(self, name: str, presentation: int) -> str:
        value = self._cells[name][presentation]
        if name == "condition":
            return _AFTER.get(value, "")
        if name not in RANK_COLUMNS:
            return str(value)
        if np.isnan(value):
            return "–" if name in STOPS and self._cells["condition"][presentation] else ""
        if name == "stop" and not self._cells["left-early"][presentation]:
            return "end" if self._cells["finished"][presentation] else "glance"
        if name == "error" and value:
            return f"{number(abs(value), 0)} {'late' if value > 0 else 'early'}"
        return number(value, 0)

    def _marked(self, presentation: int) -> list[tuple[str, str]]:
        return [mark for name, mark in MARKS.items() if self._cells[name][presentation]]

    def marks(self, presentation: int) -> str:
        return "".join(dict.fromkeys(sign for sign, _ in self._marked(presentation)))

    def _in_full(self, presentation: int) -> str:
        assert self.overview
        names = dict.fromkeys(["participant", "trial", "screen", "goal", *self.columns])
        cells = [(column_of(self.overview, n).name, self.text(n, presentation)) for n in names]
        cells.append(("Note", self._cells["note"][presentation]))
        cells.append(("Excluded because", self.overview.why_excluded(presentation)))
        lines = [f"{name}: {text}" for name, text in cells if text]
        return "\n".join([*lines, *map(" ".join, self._marked(presentation))])
