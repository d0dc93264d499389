"""The table of actions as Qt's menus, and as a help sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
)

from replay.app.core.state import State
from replay.app.parts import widgets


@dataclass(frozen=True)
class Action:
    """One entry of the table of actions: its name, menu text, keys and what it runs."""

    name: str
    text: str
    run: Callable[[], object]  # any text that it returns is shown
    keys: str = ""
    checked: Callable[[], bool] | None = None
    needs_study: bool = True
    listed: bool = True
    possible: Callable[[], bool] | None = None  # where an open study is not all that it needs

    @staticmethod
    def anytime(*fields: Any) -> "Action":
        """An action that is enabled even when no study is open."""
        return replace(Action(*fields), needs_study=False)


Menu = list[Action | None]  # None is a separator


class Menus(QObject):
    """Builds the window's menus and shortcuts from a table, and keeps their states current."""

    def __init__(self, window: QMainWindow, state: State, table: dict[str, Menu]) -> None:
        super().__init__(window)
        self.window, self.state, self.table = window, state, table
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for path, entries in table.items():
            parent, _, title = path.rpartition("/")
            holder = self.menus[parent] if parent else window.menuBar()
            menu = self.menus[path] = holder.addMenu(title)
            menu.aboutToShow.connect(self.refresh)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                else:
                    action = self.actions[entry.name] = self._action(entry)
                    window.addAction(action)
                    menu.addActions([action] if entry.listed else [])
        for kind in (QLineEdit, QAbstractSpinBox, QPlainTextEdit):
            for field in window.findChildren(kind):
                field.installEventFilter(self)
        state.opened.connect(self.refresh)
        state.undo.indexChanged.connect(self.refresh)
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep Ctrl+E for exporting. On Linux, a text field would take it as "end of line"."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        return bool(QKeySequence(event.keyCombination()) == self.actions["figure"].shortcut())

    def _entries(self) -> list[Action]:
        return [entry for entries in self.table.values() for entry in entries if entry]

    def _action(self, entry: Action) -> QAction:
        action = QAction(entry.text, self.window, checkable=entry.checked is not None)
        action.setShortcuts(QKeySequence.listFromString(entry.keys) if entry.keys else [])
        action.setToolTip(entry.text + (entry.keys and f" ({_keys(action)})"))
        action.triggered.connect(partial(self._run, entry.run))
        return action

    def _run(self, run: Callable[[], object], *_: object) -> None:
        if isinstance(message := run(), str):
            self.state.tell(message)
        self.refresh()

    def refresh(self) -> None:
        for entry in self._entries():
            possible = self.state.is_open or not entry.needs_study
            self.actions[entry.name].setEnabled(
                possible and (not entry.possible or entry.possible())
            )
            if entry.checked:
                self.actions[entry.name].setChecked(entry.checked())
        undo = self.state.undo
        for name, text, possible in (
            ("undo", undo.undoText(), undo.canUndo()),
            ("redo", undo.redoText(), undo.canRedo()),
        ):
            self.actions[name].setText(f"{name.capitalize()} {text}".strip())
            self.actions[name].setEnabled(possible)

    def keys(self) -> pd.DataFrame:
        rows = [
            (_keys(self.actions[entry.name]), entry.text)
            if entry.name != "line_1"
            else ("1 to 9", "Send to That Line")
            for entry in self._entries()
            if entry.keys and (entry.listed or not entry.name.startswith("line"))
        ]
        return pd.DataFrame(rows, columns=["Key", "Does"])

    def show_keys(self) -> None:
        dialog, keys = QDialog(self.window), self.keys()
        dialog.setWindowTitle("Keys")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        third = -(-len(keys) // 3)
        tables = [
            widgets.named(widgets.TableView(scrolls=True), f"Keys, part {n}") for n in (1, 2, 3)
        ]
        for n, table in enumerate(tables):
            table.show_table(keys[n * third : (n + 1) * third])
        mouse = "In any plot, the wheel zooms, dragging pans and a double click fits."
        dialog.setLayout(widgets.column(widgets.row(*tables), mouse, margin=10))
        dialog.resize(1220, 540)
        dialog.show()


def _keys(action: QAction) -> str:
    return " or ".join(
        key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
    )
