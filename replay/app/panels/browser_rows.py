"""An overview of the screens as the rows of a Qt table."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from replay.app.core.state import State
from replay.app.parts import messages
from replay.models.options import Listing
from replay.models.overview import SEARCHED
from replay.phrases import number
from replay.study.ragged import Ints

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_HEADINGS = {
    "participant": ("Reader", "The participant"),
    "goal": ("Goal", "The goal, and the trial where the goal does not tell it"),
    "place": ("#", "The screen's place in its trial"),
    "condition": ("Prior", "The condition: C|S strong, C|– between, C|W weak, C|0 none"),
    "stop": ("Stop", "The rank at which the reader left the screen's new paragraph"),
    "error": ("Error", "The model's stop less the reader's"),
}
COLUMNS = list(_HEADINGS)
_CODES = {"strong": "C|S", "between": "C|–", "weak": "C|W", "none": "C|0"}


class Rows(QAbstractTableModel):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.state, self.listing = state, Listing()
        self.columns: dict[str, Any] = {}
        self.showings: Ints = np.zeros(0, int)

    def use(self, table: pd.DataFrame) -> None:
        """Must be followed by `arrange`."""
        self.columns = {name: table[name].array for name in table.columns}
        trials = table[table["place"] == 1]
        repeated = trials.duplicated(["participant", "goal"], keep=False) | (trials["goal"] == "")
        self.columns["needs_trial"] = repeated.to_numpy()[(table["place"] == 1).cumsum() - 1]

    def arrange(self, showings: Ints, listing: Listing) -> None:
        self.beginResetModel()
        self.showings, self.listing = showings, listing
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.showings)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, tip = _HEADINGS[COLUMNS[section]]
        arrow = "↑↓"[self.listing.descending] if self.listing.sort == COLUMNS[section] else ""
        return {Role.DisplayRole: title + arrow, Role.ToolTipRole: tip}.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        showing = self.showings[index.row()]
        if role == Role.DisplayRole:
            return self._text(COLUMNS[index.column()], showing)
        if role == Role.ToolTipRole:
            cells = ((name, self.columns[name][showing]) for name in SEARCHED)
            return messages.tooltip("\n".join(f"{name}: {cell}" for name, cell in cells if cell))
        if role == Role.ForegroundRole and self.columns["excluded"][showing]:
            return QColor(self.state.theme.faint)
        if role == Role.TextAlignmentRole and index.column() > 1:
            return Qt.AlignmentFlag.AlignCenter
        return None

    def _text(self, name: str, showing: int) -> str:
        value = self.columns[name][showing]
        if name == "goal":
            trial = self.columns["trial"][showing] if self.columns["needs_trial"][showing] else ""
            star = "★ " if self.columns["starred"][showing] else ""
            return star + " · ".join(filter(None, (value, trial)))
        if name == "condition":
            return _CODES.get(value, "")
        if name in ("stop", "error"):
            sign = "+" if name == "error" and value > 0 else ""
            return "" if np.isnan(value) else sign + number(value, 0)
        return str(value)
