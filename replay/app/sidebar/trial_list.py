"""The list of trials: one row for each screen shown, to filter and sort."""

from typing import Any, get_args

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

from replay.analysis import overview
from replay.analysis.listing import Listing, Only
from replay.analysis.overview import SEARCHED
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.inputs import Choice
from replay.arrays import Ints
from replay.phrases import number

_DIGITS = {"place": 2.6, "condition": 5, "stop": 5, "error": 5.2}  # of each column's width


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
_WARNINGS = {
    "line-off": "↕ This screen might be a whole line off.",
    "flat": "↕ The recording does not tell this screen's lines apart.",
}
_CODES = {"strong": "C|S", "between": "C|–", "weak": "C|W", "none": "C|0"}


class TrialRows(QAbstractTableModel):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.state, self.listing = state, Listing()
        self.columns: dict[str, Any] = {}
        self.presentations: Ints = np.zeros(0, int)

    def use(self, table: pd.DataFrame) -> None:
        """Must be followed by `arrange`."""
        self.columns = {name: table[name].array for name in table.columns}
        trials = table[table["place"] == 1]
        repeated = trials.duplicated(["participant", "goal"], keep=False) | (trials["goal"] == "")
        self.columns["needs_trial"] = repeated.to_numpy()[(table["place"] == 1).cumsum() - 1]

    def arrange(self, presentations: Ints, listing: Listing) -> None:
        self.beginResetModel()
        self.presentations, self.listing = presentations, listing
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.presentations)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, tip = _HEADINGS[COLUMNS[section]]
        arrow = "↑↓"[self.listing.descending] if self.listing.sort == COLUMNS[section] else ""
        return {Role.DisplayRole: title + arrow, Role.ToolTipRole: tip}.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        presentation = self.presentations[index.row()]
        if role == Role.DisplayRole:
            return self._text(COLUMNS[index.column()], presentation)
        if role == Role.ToolTipRole:
            cells = ((name, self.columns[name][presentation]) for name in SEARCHED)
            lines = [f"{name}: {cell}" for name, cell in cells if cell]
            return messages.tooltip("\n".join(lines + self._warnings(presentation)))
        if role == Role.ForegroundRole and self.columns["excluded"][presentation]:
            return QColor(self.state.theme.faint)
        if role == Role.TextAlignmentRole and index.column() > 1:
            return Qt.AlignmentFlag.AlignCenter
        return None

    def _warnings(self, presentation: int) -> list[str]:
        return [text for mark, text in _WARNINGS.items() if self.columns[mark][presentation]]

    def _text(self, name: str, presentation: int) -> str:
        value = self.columns[name][presentation]
        if name == "goal":
            trial = (
                self.columns["trial"][presentation]
                if self.columns["needs_trial"][presentation]
                else ""
            )
            star = "★ " if self.columns["starred"][presentation] else ""
            warning = "↕ " if self._warnings(presentation) else ""
            return star + warning + " · ".join(filter(None, (value, trial)))
        if name == "condition":
            return _CODES.get(value, "")
        if name in ("stop", "error"):
            sign = "+" if name == "error" and value > 0 else ""
            return "" if np.isnan(value) else sign + number(value, 0)
        return str(value)


class TrialList(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.model = state, TrialRows(self, state)
        self.listing, self._table = Listing(), pd.DataFrame()
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.only, self.count = Choice(get_args(Only)), messages.label(role="hint")
        for name, widget in (("find", self.search), ("only", self.only)):
            widgets.describe(widget, Listing.fields()[name])
        self.view = self._table_view()
        filters = widgets.row(self.search, self.only, margin=6, grow=self.search)
        foot = widgets.row(self.count, margin=4)
        self.setLayout(widgets.column(filters, self.view, foot, grow=self.view, gap=0))

        self.view.horizontalHeader().sectionClicked.connect(self._sort)
        self.search.textChanged.connect(lambda text: self._change(find=text))
        self.only.currentTextChanged.connect(lambda text: self._change(only=text))
        self.view.selectionModel().currentRowChanged.connect(self._chosen)
        state.opened.connect(self._opened)
        state.analysed.connect(self._reload)
        state.scanpath_changed.connect(self._highlight)

    def _table_view(self) -> QTableView:
        view = widgets.named(QTableView(showGrid=False, wordWrap=False), "Trials")
        view.setTabKeyNavigation(False)
        view.setModel(self.model)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names differ most at their ends
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header, digit = view.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        header.setMinimumSectionSize(2 * digit)
        header.setHighlightSections(False)
        header.setSectionResizeMode(COLUMNS.index("goal"), QHeaderView.ResizeMode.Stretch)
        for name, wide in _DIGITS.items():
            header.resizeSection(COLUMNS.index(name), round(wide * digit) + 6)
        return view

    @property
    def listed(self) -> Ints:
        """The presentations that pass the filters, in the order shown."""
        return self.model.presentations

    def show_listing(self, listing: Listing) -> None:
        with QSignalBlocker(self.search), QSignalBlocker(self.only):
            self.search.setText(listing.find)
            self.only.setCurrentText(listing.only)
        self.listing = listing
        self._arrange()
        self.view.scrollTo(self.view.currentIndex())

    def step(self, steps: int) -> None:
        if len(self.listed):
            here = np.flatnonzero(self.listed == self.state.presentation)
            self._show(min(max(here[0] + steps, 0), len(self.listed) - 1) if len(here) else 0)

    def _sort(self, section: int) -> None:
        """Rising, then falling, then as recorded."""
        again = self.listing.sort == COLUMNS[section]
        if again and self.listing.descending:
            self._change(sort="none", descending=False)
        else:
            self._change(sort=COLUMNS[section], descending=again)

    def _change(self, **changes: object) -> None:
        self.listing = self.listing.changed(**changes)
        self._arrange()
        self.view.scrollToTop()  # where the answer is

    def _opened(self) -> None:
        presentations = self.state.study.tables.presentations
        names = [*presentations.table["participant"].unique()[:50], "Reader↑"]
        wide = max(self.fontMetrics().horizontalAdvance(name[:10]) for name in names)
        self.view.horizontalHeader().resizeSection(0, wide + 8)
        single_screens = len(presentations.trial_offsets) > len(presentations)
        self.view.setColumnHidden(COLUMNS.index("place"), single_screens)
        self._reload()

    def _reload(self) -> None:
        first = self._table.empty or not self._table["stop"].notna().any()
        self._table = overview.overview(self.state.study, self.state.fresh)
        self.model.use(self._table)
        scrolled = self.view.verticalScrollBar().value()
        self._arrange()
        if not first:
            self.view.verticalScrollBar().setValue(scrolled)

    def _arrange(self) -> None:
        if not self._table.empty:
            self.model.arrange(overview.listed(self._table, self.listing), self.listing)
            self.count.setText(f"{len(self.listed):,} of {len(self._table):,} screens")
            self._highlight()

    def _highlight(self) -> None:
        here = np.flatnonzero(self.listed == self.state.presentation)
        if len(here):
            self.view.setCurrentIndex(self.model.index(int(here[0]), 0))
        else:
            self.view.selectionModel().clear()

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid():
            self._show(index.row())

    def _show(self, row: int) -> None:
        """A screen found by its visit's stop or condition opens on that visit."""
        if self.listed[row] == self.state.presentation:
            return
        self.state.show(self.listed[row])
        scanpath = self.state.moment.scanpath
        if self.listing.by_visit and scanpath.main_visit is not None:
            self.state.seek(scanpath.ends_of(scanpath.main_visit)[0])
