"""A table of data quality that can be sorted, in which outliers and exclusions stand out."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont

from replay.analysis.quality import outliers
from replay.arrays import Ints
from replay.plotting.canvas.theme import LIGHT, colour
from replay.study.exclusion_rules import QUALITY

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_NAMES = {"participant": "Participant", "trial": "Trial", "screen": "Screen", "screens": "Screens"}
_REASON = "reason"
_HEADING = 7  # characters in a line, so that all the measures fit a laptop's screen


class QualityTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.table = self.far = pd.DataFrame()
        self.measures: list[str] = []
        self.names: list[str] = []
        self.order: Ints = np.arange(0)  # the row of `table` in each place
        self._sorted: dict[str, str] = {}  # a column's name, and its arrow

    def show(self, table: pd.DataFrame) -> None:
        """Show a table of quality by participant or by screen, without measures that it lacks."""
        self.beginResetModel()
        self.table, self.far = table, outliers(table)
        self.measures = [name for name in self.far.columns if table[name].notna().any()]
        keys = [name for name in _NAMES if name in table]
        self.names = [*keys, *self.measures, *([_REASON] if table["excluded"].any() else [])]
        self.order, self._sorted = np.arange(len(table)), {}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        name = self.names[section]
        if measure := QUALITY.get(name):
            lines = textwrap.wrap(measure.label, _HEADING, break_long_words=False)
            heading = "\n".join([*lines, f"({measure.unit})"] if measure.unit else lines)
            tip = f"{measure.label}: {measure.meaning}. Click to sort and plot."
        else:
            heading, tip = _NAMES.get(name, "Excluded for"), "Click to sort."
        heading = f"{self._sorted.get(name, '')}\n{heading}"
        side = _side(name) | Qt.AlignmentFlag.AlignBottom
        found = {Role.DisplayRole: heading, Role.ToolTipRole: tip, Role.TextAlignmentRole: side}
        return found.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        row, name = self.order[index.row()], self.names[index.column()]
        far = name in QUALITY and self.far[name].iloc[row]
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            value = self.table[name].iloc[row]
            text = QUALITY[name].text(value) if name in QUALITY else "" if pd.isna(value) else value
            return f"{text}, an outlier" if far and role == Role.AccessibleTextRole else str(text)
        if role == Role.TextAlignmentRole:
            return _side(name) | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole and far:
            return colour(self.theme.related, 0.5)
        if role == Role.FontRole and far:
            font = QFont()
            font.setBold(True)
            return font
        if role == Role.ForegroundRole and self.table["excluded"].iloc[row]:
            return colour(self.theme.muted)
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Sort by a column. Names sort in the study's order, as in the list of trials."""
        if not 0 <= column < len(self.names):
            return
        name, rising = self.names[column], order == Qt.SortOrder.AscendingOrder
        values = self.table[name].reset_index(drop=True)
        if name in _NAMES and values.dtype == "str":
            values = pd.Series(pd.factorize(values)[0])
        self.beginResetModel()
        self.order = values.sort_values(ascending=rising, kind="stable").index.to_numpy()
        self._sorted = {name: "▲" if rising else "▼"}
        self.endResetModel()


def _side(name: str) -> Qt.AlignmentFlag:
    numeric = name in QUALITY or name == "screens"
    return Qt.AlignmentFlag.AlignRight if numeric else Qt.AlignmentFlag.AlignLeft
