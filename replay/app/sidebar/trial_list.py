"""The list of trials: one row for each screen shown, to find, filter, sort and group."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from replay.analysis import line_queue, overview
from replay.analysis.overview import Listing, Overview
from replay.app.core.state import State
from replay.app.parts import messages, option_words, widgets
from replay.app.parts.inputs import Choice
from replay.app.sidebar.trial_rows import MARKS, OWN_COLUMNS, TrialRows, column_of
from replay.app.sidebar.trial_table import TrialTable
from replay.arrays import Ints
from replay.errors import InputError
from replay.stopping.registry import STOPS

_ONLY = {
    "all": "All screens",
    "left-early": "The reader left early",
    "finished": "The reader finished",
    "disagree": "The rules disagree",
    **{name: " ".join(mark) for name, mark in MARKS.items() if name != "flat"},
    "queue": "To check, worst first",
    "doubtful": "With doubtful fixations",
    "line-off": "↕ Perhaps a line off",
    **option_words.CONDITIONS,
}
_MOST_VALUES = 200  # in a menu


class TrialList(QWidget):
    filtered = Signal(object)  # the conditions on variables, as NAME=VALUE

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.model = state, TrialRows(self, state)
        self.listing = Listing()
        self.columns: tuple[
            str, ...
        ] = ()  # that the user chose; none for those that suit the study
        self.listed: Ints = np.zeros(0, int)  # the presentations that pass the filters, in order
        self._overview: Overview | None = None
        self._sized_for: object = None
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.only, self.count = Choice(_ONLY), messages.label(role="hint")
        self.only.setMinimumContentsLength(10)
        for name, widget in (("find", self.search), ("only", self.only)):
            widgets.describe(widget, Listing.fields()[name])
        self.view = TrialTable(self.model)
        self.menus = {
            text: widgets.menu_button(text, fill, tip)
            for text, fill, tip in (
                ("Filter", self._filter_menu, "Keep the screens with some values of a variable"),
                ("Sort", partial(self._order_menu, "sort"), "By any column or variable"),
                ("Group", partial(self._order_menu, "group"), "By any column or variable"),
                ("Columns", self._columns_menu, "Choose what the list shows"),
            )
        }
        self.clear = widgets.flat_button("Show All", self._show_all, "Clears the filters")
        head = widgets.column(
            widgets.row(self.search, self.only, grow=self.search),
            widgets.row(*self.menus.values(), None, gap=2),
            margin=6,
            gap=3,
        )
        foot = widgets.row(self.count, self.clear, margin=4, grow=self.count)
        self.setLayout(widgets.column(head, self.view, foot, grow=self.view, gap=0))
        self.clear.hide()

        self.view.horizontalHeader().sectionClicked.connect(self._heading_clicked)
        self.search.textChanged.connect(lambda text: self._change(find=text))
        self.only.chosen.connect(lambda value: self._change(only=value))
        self.view.selectionModel().currentRowChanged.connect(self._chosen)
        state.opened.connect(self._opened)
        state.analysed.connect(self._reload)
        state.scanpath_changed.connect(self._highlight)

    def show_listing(self, listing: Listing, columns: tuple[str, ...] = ()) -> None:
        with QSignalBlocker(self.search):
            self.search.setText(listing.find)
        self.only.show_value(listing.only)
        self.listing, self.columns = listing, columns
        self._arrange()
        self.view.scrollTo(self.view.currentIndex())

    def step(self, steps: int) -> None:
        if len(listed := self.listed):
            here = np.flatnonzero(listed == self.state.presentation)
            self._show(listed[np.clip(here[0] + steps, 0, len(listed) - 1) if len(here) else 0])

    def _names(self) -> dict[str, str]:
        """The menu text of each column that the list can show or be ordered by."""
        if not (found := self._overview):
            return {}
        return {
            name: column_of(found, name).name for name in (*OWN_COLUMNS, *found.variable_columns)
        }

    def _order_menu(self, option: str, menu: QMenu) -> None:
        now, unordered = getattr(self.listing, option), Listing.fields()[option].default
        names = {unordered: "As recorded" if option == "sort" else "No groups"} | self._names()
        if option == "sort":
            reverse = partial(self._change, descending=not self.listing.descending)
            widgets.add_tick(menu, "Descending", self.listing.descending, reverse)
            menu.addSeparator()
        for name, text in names.items():
            widgets.add_tick(menu, text, name == now, partial(self._change, **{option: name}))

    def _columns_menu(self, menu: QMenu) -> None:
        shown, names = self._shown_columns(), self._names()

        def toggle(name: str) -> None:
            self.columns = tuple(one for one in names if (one in shown) != (one == name))
            self._arrange()

        for name, text in names.items():
            tick = widgets.add_tick(menu, text, name in shown, partial(toggle, name))
            tick.setEnabled(bool({*shown} - {name, "goal"}))  # a row needs one cell

    def _filter_menu(self, menu: QMenu) -> None:
        if not (found := self._overview) or not found.analysis:
            menu.addAction("The study is still being analysed").setEnabled(False)
            return
        own = {name: OWN_COLUMNS[name].name for name in ("participant", "trial", "screen", "goal")}
        for name, text in (own | {name: name for name in found.variable_columns.values()}).items():
            values = QMenu(text.replace("&", "&&"), menu)
            values.aboutToShow.connect(partial(self._values_menu, name, values))
            menu.addMenu(values)

    def _values_menu(self, name: str, menu: QMenu) -> None:
        menu.clear()
        values, where = self.state.study.variables.values(name), self.listing.where
        for value in values[:_MOST_VALUES]:
            condition = f"{name}={value}"
            toggled = [c for c in where if c != condition] + [condition] * (condition not in where)
            choose = partial(self._change, where=toggled)
            widgets.add_tick(menu, value or "(not given)", condition in where, choose)
        if more := len(values[_MOST_VALUES:]):
            menu.addAction(f"{more:,} more, which Find will find").setEnabled(False)

    def _show_all(self) -> None:
        self.show_listing(self.listing.changed(find="", only="all", where=()), self.columns)

    def _heading_clicked(self, section: int) -> None:
        """Sort by the clicked column: rising at first, then falling, then as recorded."""
        again = self.listing.sort == (name := self.model.columns[section])
        if again and self.listing.descending:
            self._change(sort="none", descending=False)
        else:
            self._change(sort=name, descending=again)

    def _change(self, **changes: object) -> None:
        self.listing = self.listing.changed(**changes)
        self._arrange()
        self.view.scrollToTop()  # where the answer is

    def _opened(self) -> None:
        self._overview = None
        self._reload()

    def _reload(self) -> None:
        first = not (self._overview and self._overview.analysis)
        self._overview = overview.overview(self.state.study, self.state.fresh)
        scrolled = self.view.verticalScrollBar().value()
        self._arrange(edited=not first)
        if not first:
            self.view.verticalScrollBar().setValue(scrolled)

    def _shown_columns(self) -> list[str]:
        chosen = [name for name in self.columns if name in self._names()]
        if {*chosen} - {"goal"}:
            return chosen
        presentations = self.state.study.tables.presentations
        several_screens = len(presentations.trial_offsets) <= len(presentations)
        usual = ["participant", "trial", *["place"] * several_screens]
        if not presentations.goals[1]:
            return [*usual, "fixations"]
        return [*usual, "goal", "stop", *STOPS]

    def _list(self, found: Overview) -> tuple[Listing, Ints]:
        """The listing that can be applied, and the presentations that it lists.

        Conditions, order and groups are dropped if the variables are not yet read, or if the study
        has lost one since.
        """
        plain = self.listing.changed(where=(), sort="none", group="")
        if found.analysis:
            try:
                return self.listing, overview.listed(found, self.listing)
            except InputError as error:
                self.listing = plain
                self.state.tell(f"The list's filter and order were cleared. {error}")
        return plain, overview.listed(found, plain)

    def _arrange(self, edited: bool = False) -> None:
        if not (found := self._overview):
            return
        listing, listed = self._list(found)
        if edited:
            listed = line_queue.keeping_place(self.listed, listed, self.state.presentation)
        self.listed = listed
        columns, screens = self._shown_columns(), len(found.table)
        self.model.arrange(found, self.listed, listing, [n for n in columns if n != "goal"])
        if (key := (found.study.tables, bool(found.analysis), columns)) != self._sized_for:
            self._sized_for, self.view.shows_goals = key, "goal" in columns
            self.view.fit_to(screens)
        where = "".join(f" · {condition.replace('=', ': ', 1)}" for condition in listing.where)
        self.count.setText(f"{len(self.listed):,} of {screens:,} screens{where}")
        self.clear.setVisible(bool(listing.where) or len(self.listed) < screens)
        self._highlight()
        self.filtered.emit(listing.where)

    def _highlight(self) -> None:
        here = np.flatnonzero(self.model.presentations == self.state.presentation)
        if len(here):
            self.view.setCurrentIndex(self.model.index(int(here[0]), 0))
        else:
            self.view.selectionModel().clear()

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() not in self.model.group_headings:
            self._show(self.model.presentations[index.row()])

    def _show(self, presentation: int) -> None:
        """Show a presentation. One found by its main visit's stop or condition opens there."""
        if presentation == self.state.presentation:
            return
        self.state.show(presentation)
        scanpath = self.state.moment.scanpath
        if self.listing.by_visit and scanpath.main_visit is not None:
            self.state.seek(scanpath.ends_of(scanpath.main_visit)[0])
