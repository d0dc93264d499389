"""The list of trials: one row for each screen shown, to filter and sort."""

from typing import get_args

import numpy as np
import pandas as pd
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView, QWidget

from replay.app.core.state import State
from replay.app.panels.browser_rows import COLUMNS, Rows
from replay.app.parts import messages, widgets
from replay.app.parts.inputs import Choice
from replay.models import overview
from replay.models.options import Listing, Only
from replay.study.ragged import Ints

_DIGITS = {"place": 2.6, "condition": 5, "stop": 5, "error": 5.2}  # of each column's width


class Browser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.model = state, Rows(self, state)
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
        state.shown_changed.connect(self._highlight)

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
        """The showings that pass the filters, in the order shown."""
        return self.model.showings

    def show_listing(self, listing: Listing) -> None:
        with QSignalBlocker(self.search), QSignalBlocker(self.only):
            self.search.setText(listing.find)
            self.only.setCurrentText(listing.only)
        self.listing = listing
        self._arrange()
        self.view.scrollTo(self.view.currentIndex())

    def step(self, steps: int) -> None:
        if len(self.listed):
            here = np.flatnonzero(self.listed == self.state.showing)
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
        assert self.state.study
        showings = self.state.study.tables.showings
        names = [*showings.table["participant"].unique()[:50], "Reader↑"]
        wide = max(self.fontMetrics().horizontalAdvance(name[:10]) for name in names)
        self.view.horizontalHeader().resizeSection(0, wide + 8)
        single_screens = len(showings.trial_offsets) > len(showings)
        self.view.setColumnHidden(COLUMNS.index("place"), single_screens)
        self._reload()

    def _reload(self) -> None:
        assert self.state.study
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
        here = np.flatnonzero(self.listed == self.state.showing)
        if len(here):
            self.view.setCurrentIndex(self.model.index(int(here[0]), 0))
        else:
            self.view.selectionModel().clear()

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid():
            self._show(index.row())

    def _show(self, row: int) -> None:
        """A screen found by its visit's stop or condition opens on that visit."""
        if self.listed[row] == self.state.showing:
            return
        self.state.show(self.listed[row])
        assert self.state.moment
        shown = self.state.moment.shown
        if self.listing.by_visit and shown.main_visit is not None:
            self.state.seek(shown.ends_of(shown.main_visit)[0])
