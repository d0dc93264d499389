"""The trial browser: one row for each screen shown, to filter and sort."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView, QWidget

from replay.app import messages, widgets
from replay.app.form import Choice
from replay.app.state import State
from replay.models.gap import CONDITIONS
from replay.models.overview import overview
from replay.study.ragged import Ints
from replay.views.ink import number
from replay.views.wording import CONDITION_CODES

Index = QModelIndex | QPersistentModelIndex
_COLUMNS = {
    "participant": ("Reader", "The participant"),
    "goal": ("Goal", "The goal; or the trial, where there is none"),
    "place": ("#", "The screen's place in its trial"),
    "condition": ("Prior", "The condition: C|S strong, C|– between, C|W weak, C|0 none"),
    "stop": ("Stop", "The rank at which the reader left the screen's new paragraph"),
    "error": ("Error", "The model's stop less the reader's"),
}
_FILTERS = ("All", *CONDITIONS, "starred", "corrected", "doubtful")


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.state = state
        self.columns: dict[str, Any] = {}
        self.rows: Ints = np.zeros(0, int)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if (
            role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
            and orientation == Qt.Orientation.Horizontal
        ):
            return list(_COLUMNS.values())[section][role != Qt.ItemDataRole.DisplayRole]
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(list(_COLUMNS)[index.column()], self.rows[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            cells = {
                name: self.columns[name][self.rows[index.row()]]
                for name in ("participant", "trial", "screen", "goal", "note")
            }
            return messages.tooltip(
                "\n".join(f"{name}: {cell}" for name, cell in cells.items() if cell)
            )
        if (
            role == Qt.ItemDataRole.ForegroundRole
            and self.columns["excluded"][self.rows[index.row()]]
        ):
            return QColor(self.state.theme.faint)
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column() > 1:
            return Qt.AlignmentFlag.AlignCenter
        return None

    def _text(self, name: str, showing: int) -> str:
        value = self.columns[name][showing]
        if name == "goal":
            return ("★ " if self.columns["starred"][showing] else "") + str(value)
        if name == "condition":
            return CONDITION_CODES.get(value, "")
        if name in ("stop", "error"):
            sign = "+" if name == "error" and value > 0 else ""
            return "" if np.isnan(value) else sign + number(value, 0)
        return str(value)


class Browser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.model = state, _Model(self, state)
        self._table = pd.DataFrame()
        self.search = widgets.named(
            QLineEdit(placeholderText="Filter", clearButtonEnabled=True), "Filter the trials"
        )
        self.search.setToolTip("Words to find in the participant, trial, screen, goal or note")
        self.only, self.count = Choice(_FILTERS), messages.label(role="hint")
        self.only.setAccessibleName("Show only")
        self.view = view = widgets.named(QTableView(showGrid=False, wordWrap=False), "Trials")
        view.setTabKeyNavigation(False)
        view.setModel(self.model)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header, digit = view.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        header.setMinimumSectionSize(2 * digit)
        header.setHighlightSections(False)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        for section, wide in ((2, 2), (3, 4.6), (4, 4.6), (5, 4.8)):
            header.resizeSection(section, round(wide * digit) + 6)
        header.setSectionsClickable(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        self.setLayout(
            widgets.column(
                widgets.row(self.search, self.only, margin=6, grow=self.search),
                view,
                widgets.row(self.count, margin=4),
                grow=view,
                gap=0,
            )
        )

        for signal in (
            header.sortIndicatorChanged,
            self.search.textChanged,
            self.only.currentIndexChanged,
        ):
            signal.connect(self._arrange)
        view.selectionModel().currentRowChanged.connect(self._chosen)
        state.opened.connect(self._opened)
        state.analysed.connect(self._reload)
        state.shown_changed.connect(self._highlight)

    @property
    def listed(self) -> Ints:
        """The showings that pass the filter, in the order shown."""
        return self.model.rows

    def step(self, steps: int) -> None:
        if len(self.listed):
            here = np.flatnonzero(self.listed == self.state.showing)
            row = min(max(here[0] + steps, 0), len(self.listed) - 1) if len(here) else 0
            if self.listed[row] != self.state.showing:
                self.state.show(self.listed[row])

    def _opened(self) -> None:
        with QSignalBlocker(self.search), QSignalBlocker(self.only):
            self.search.clear()
            self.only.setCurrentIndex(0)
        assert self.state.study
        names = self.state.study.tables.showings.table["participant"].unique()[:50]
        wide = max(self.fontMetrics().horizontalAdvance(name[:10]) for name in [*names, "Reader"])
        self.view.horizontalHeader().resizeSection(0, wide + 14)
        self._reload()

    def _reload(self) -> None:
        assert self.state.study
        self._table = overview(self.state.study, self.state.fresh)
        self._arrange()

    def _arrange(self) -> None:
        if (table := self._table).empty:
            return
        only, header = self.only.currentText(), self.view.horizontalHeader()
        kept = (
            table[only].to_numpy(copy=True)
            if only in table
            else np.array((table["condition"] == only) | (only == "All"))
        )
        for word in self.search.text().split():
            names = ("participant", "trial", "screen", "goal", "note")
            kept &= np.any(
                [table[name].str.contains(word, case=False, regex=False) for name in names], axis=0
            )
        if 0 <= header.sortIndicatorSection() < len(_COLUMNS):
            values = table[list(_COLUMNS)[header.sortIndicatorSection()]][kept]
            if values.dtype == "str":
                values = (
                    values.str.lower()
                    .str.replace(r"(\d+)", r"00000000\1", regex=True)
                    .str.replace(r"0*(\d{8})", r"\1", regex=True)
                )
            rising = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            rows = values.sort_values(ascending=rising, kind="stable").index.to_numpy()
        else:
            rows = np.flatnonzero(kept)
        scrolled = self.view.verticalScrollBar().value()
        self.model.beginResetModel()
        self.model.columns, self.model.rows = (
            {name: table[name].array for name in table.columns},
            rows,
        )
        self.model.endResetModel()
        self.view.verticalScrollBar().setValue(scrolled)
        self.count.setText(f"{len(rows):,} of {len(table):,} screens")
        self._highlight()

    def _highlight(self) -> None:
        here = np.flatnonzero(self.listed == self.state.showing)
        if len(here):
            self.view.setCurrentIndex(self.model.index(int(here[0]), 0))
        else:
            self.view.selectionModel().clear()

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid() and self.listed[index.row()] != self.state.showing:
            self.state.show(self.listed[index.row()])
