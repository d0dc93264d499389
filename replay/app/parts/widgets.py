"""Small pieces that several panels are built from."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from replay.app.parts import messages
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


def named(widget: Widget, name: str) -> Widget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def describe(widget: QWidget, field: Field) -> None:
    """The tooltip gives the command's name for the same option."""
    widget.setAccessibleName(field.title)
    widget.setToolTip(messages.tooltip(f"{field.flag}: {field.description}"))


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    made.clicked.connect(lambda: pressed())
    return made


def fill_ticked(view: QListWidget, names: Iterable[str], chosen: Collection[str]) -> None:
    view.clear()
    for name in dict.fromkeys(names):
        state = Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked
        QListWidgetItem(name, view).setCheckState(state)


def ticked(view: QListWidget) -> list[str]:
    items = (view.item(row) for row in range(view.count()))
    return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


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
