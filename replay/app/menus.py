"""The table of actions as Qt's menus, and as a help sheet."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu

from replay.app import widgets
from replay.app.actions import Action, Menu
from replay.app.state import State


class Menus:
    def __init__(self, window: QMainWindow, state: State, table: dict[str, Menu]) -> None:
        self.window, self.state, self.table = window, state, table
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for path, entries in table.items():
            parent, _, title = path.rpartition("/")
            menu = self.menus[path] = (self.menus[parent] if parent else window.menuBar()).addMenu(
                title
            )
            menu.aboutToShow.connect(self.refresh)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                else:
                    action = self.actions[entry.name] = self._action(entry)
                    window.addAction(action)
                    menu.addActions([action] if entry.listed else [])
        state.opened.connect(self.refresh)
        state.undo.indexChanged.connect(self.refresh)
        self.refresh()

    def _entries(self) -> list[Action]:
        return [entry for entries in self.table.values() for entry in entries if entry]

    def _action(self, entry: Action) -> QAction:
        action = QAction(entry.text, self.window, checkable=entry.checked is not None)
        action.setShortcuts(QKeySequence.listFromString(entry.keys) if entry.keys else [])
        action.setToolTip(entry.text + (entry.keys and f" ({_keys(action)})"))
        action.triggered.connect(partial(self._run, entry.run))
        return action

    def _run(self, run: Callable[[], object], *_: object) -> None:
        if isinstance(told := run(), str):
            self.state.tell(told)
        self.refresh()

    def refresh(self) -> None:
        for entry in self._entries():
            self.actions[entry.name].setEnabled(
                self.state.study is not None or not entry.needs_study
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
        third, tables = -(-len(keys) // 3), [widgets.TableView(scrolls=True) for _ in range(3)]
        for n, table in enumerate(tables):
            table.show_table(keys[n * third : (n + 1) * third])
        mouse = "In any plot, the wheel zooms, dragging pans and a double click fits."
        dialog.setLayout(widgets.column(widgets.row(*tables), mouse, margin=10))
        dialog.resize(1100, 500)
        dialog.show()


def _keys(action: QAction) -> str:
    return " or ".join(
        key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
    )
