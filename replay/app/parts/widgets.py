"""Small pieces that several panels are built from."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from replay.app.parts import messages, option_words
from replay.options import Field

Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | str | None  # text is a label, and None is a stretch


def _fill(
    layout: QBoxLayout, parts: tuple[Part, ...], margin: int, grow: Part, gap: int
) -> QBoxLayout:
    layout.setContentsMargins(*[margin] * 4)
    layout.setSpacing(gap)
    for one in parts:
        if one is None:
            layout.addStretch(1)
        elif isinstance(one, QLayout):
            layout.addLayout(one, int(one is grow))
        else:
            layout.addWidget(
                messages.label(one, wrap=False) if isinstance(one, str) else one, int(one is grow)
            )
    return layout


def row(*parts: Part, margin: int = 0, grow: Part = None, gap: int = 6) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, grow, gap)


def column(*parts: Part, margin: int = 0, grow: Part = None, gap: int = 6) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, grow, gap)


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    """Give a widget a name for screen readers, and a tip for them and for hovering. Returns it."""
    widget.setAccessibleName(name)
    if tip:
        widget.setAccessibleDescription(tip)
        widget.setToolTip(messages.tooltip(tip))
    return widget


def describe(widget: QWidget, field: Field) -> None:
    """Give the editor of an option that option's name and explanation."""
    name = ", ".join(filter(None, (option_words.label(field), option_words.unit(field))))
    named(widget, name, option_words.explanation(field))


def holding(layout: QLayout) -> QWidget:
    """A plain widget that holds a layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it scrolls to whatever has the focus
    area.setWidget(widget)
    return area


def button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    made.clicked.connect(lambda: pressed())
    return made


def flat_button(text: str, pressed: Callable[[], object], tip: str = "") -> QToolButton:
    made = named(QToolButton(autoRaise=True), text, tip)
    made.setText(text)
    made.clicked.connect(lambda: pressed())
    return made


def menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "") -> QToolButton:
    """A button that opens a menu. `fill` is given the emptied menu each time that it opens."""
    made = named(QToolButton(autoRaise=True), text, tip)
    made.setText(f"{text} ▾")
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setMenu(menu := QMenu(made, toolTipsVisible=True))

    def refill() -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return made


def add_tick(menu: QMenu, text: str, checked: bool, chosen: Callable[[], object]) -> QAction:
    action = menu.addAction(text.replace("&", "&&"))
    action.setCheckable(True)
    action.setChecked(checked)
    action.triggered.connect(lambda: chosen())
    return action


def fill_ticked(view: QListWidget, names: Iterable[str], chosen: Collection[str]) -> None:
    """Fill a list with names to tick, and tick those `chosen`.

    If `names` is a mapping, the list shows the words for each name.
    """
    view.clear()
    for name in dict.fromkeys(names):
        item = QListWidgetItem(names[name] if isinstance(names, Mapping) else name, view)
        item.setData(Qt.ItemDataRole.UserRole, name)
        item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)


def ticked(view: QListWidget) -> list[str]:
    items = (view.item(row) for row in range(view.count()))
    chosen = (item for item in items if item.checkState() == Qt.CheckState.Checked)
    return [item.data(Qt.ItemDataRole.UserRole) for item in chosen]


class TableView(QTableWidget):
    """A small table, whose height fits its rows unless it scrolls."""

    def __init__(self, scrolls: bool = False) -> None:
        super().__init__()
        self.scrolls = scrolls
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)  # or Tab could never leave it
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)

    def show_table(self, table: pd.DataFrame) -> None:
        self.setRowCount(len(table))
        self.setColumnCount(len(table.columns))
        self.setHorizontalHeaderLabels(list(table.columns))
        for down, values in enumerate(table.itertuples(index=False)):
            for across, value in enumerate(values):
                self.setItem(down, across, QTableWidgetItem(_cell(value)))
        for across in range(len(table.columns) - 1):  # the last one stretches
            self.resizeColumnToContents(across)
            self.setColumnWidth(across, self.columnWidth(across) + 12)
        if not self.scrolls:
            rows = len(table) * self.verticalHeader().defaultSectionSize()
            self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 18)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.3g}".replace("-", "−") if isinstance(value, float) else str(value)
