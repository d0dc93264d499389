"""A figure's titles and labels, for the author to change or remove."""

from collections import Counter

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QAbstractItemView, QTableWidgetItem

from replay.app.parts import messages, widgets
from replay.plotting.export import wording

# A part of a panel, by which it is known wherever the panel stands in the figure.
PartKey = tuple[object, int, str]


class WordsTable(widgets.TableView):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(scrolls=True)
        self.setAccessibleName("The figure's words")
        self.setColumnCount(2)
        self.horizontalHeader().hide()
        self.setFixedHeight(210)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.AllEditTriggers ^ triggers.CurrentChanged)
        self._words: dict[str, str] = {}
        self._keys: dict[str, PartKey] = {}
        self._own: dict[PartKey, str] = {}
        self.itemChanged.connect(self._edited)
        self.itemClicked.connect(self.editItem)

    @property
    def wording(self) -> tuple[str, ...]:
        """As the figures' option."""
        return tuple(
            f"{part}={self._own[key]}" for part, key in self._keys.items() if key in self._own
        )

    def show_words(self, words: dict[str, str]) -> None:
        """`words` are the figure's own, by part, as in "b.title"."""
        if words != self._words:
            self._words, self._keys = words, _keys(words)
            self._fill()

    def restore(self) -> None:
        self._own.clear()
        self._fill()
        self.changed.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would start in the first column, which cannot be entered."""
        if self.currentRow() < 0:
            self.setCurrentCell(0, 1)
        super().focusInEvent(event)

    def _fill(self) -> None:
        with QSignalBlocker(self):
            self.setRowCount(len(self._words))
            for row, (part, text) in enumerate(self._words.items()):
                name = QTableWidgetItem(wording.part_name(part))
                name.setFlags(Qt.ItemFlag.NoItemFlags)
                name.setForeground(self.palette().placeholderText())
                cell = QTableWidgetItem(self._own.get(self._keys[part], text))
                cell.setToolTip(messages.tooltip(text))
                self.setItem(row, 0, name)
                self.setItem(row, 1, cell)
        self.resizeColumnToContents(0)

    def _edited(self, cell: QTableWidgetItem) -> None:
        part, usual = list(self._words.items())[cell.row()]
        self._own[self._keys[part]] = cell.text().strip()
        if cell.text().strip() == usual:
            del self._own[self._keys[part]]
        self.changed.emit()


def _keys(words: dict[str, str]) -> dict[str, PartKey]:
    """Letters change as panels are added and moved, so a panel is known by its axes."""
    seen: Counter[object] = Counter()
    panels = {}
    for letter in dict.fromkeys(part[0] for part in words):
        axes = tuple(words.get(f"{letter}.{axis}") for axis in ("x", "y"))
        seen[axes] += 1
        panels[letter] = axes, seen[axes]
    return {part: (*panels[part[0]], part[2:]) for part in words}
