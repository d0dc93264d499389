"""Boxes for a number and for a choice, which scrolling past does not change."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QHBoxLayout, QLabel, QLineEdit

from replay.errors import InputError
from replay.options import exact


def show_unit(line: QLineEdit, unit: str) -> None:
    """Show a unit in grey at the right end of a text field."""
    label = QLabel(unit)
    label.setProperty("role", "hint")
    label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    layout = QHBoxLayout(line)
    layout.setContentsMargins(0, 0, 4, 0)
    layout.addWidget(label, alignment=Qt.AlignmentFlag.AlignRight)
    line.setTextMargins(0, 0, label.sizeHint().width() + 4, 0)


class NumberBox(QAbstractSpinBox):
    """A box that holds a number as it was typed, so that 4/11 stays exact. The arrows step it."""

    changed = Signal(str)

    def __init__(
        self, step: str = "1", low: float | None = None, high: float | None = None, unit: str = ""
    ) -> None:
        super().__init__()
        self.step, self.low, self.high = Fraction(step), low, high
        self._shown = ""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(56)
        self.editingFinished.connect(self._typed)
        if unit:
            show_unit(self.lineEdit(), unit)

    def show_value(self, value: object) -> None:
        if isinstance(value, Fraction) and value.denominator > 12:
            value = float(value) if exact(float(value)) == value else value
        self._shown = str(value).removesuffix(".0")
        if self.text() != self._shown:
            self.lineEdit().setText(self._shown)
            self.lineEdit().setCursorPosition(0)

    def _typed(self) -> None:
        if self.text() != self._shown:
            self._shown = self.text()
            self.changed.emit(self._shown)

    def stepBy(self, steps: int) -> None:
        try:
            value = float((round(exact(self.text()) / self.step) + steps) * self.step)
        except InputError:
            return
        if (self.low is None or value >= self.low) and (self.high is None or value <= self.high):
            self.show_value(value)
            self.changed.emit(self._shown)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a form must not change what the pointer happens to pass over.
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Choice(QComboBox):
    """A drop-down list. Given a mapping, its values are the keys, and it shows their words."""

    chosen = Signal(str)  # the value

    def __init__(self, items: Iterable[str] = (), editable: bool = False) -> None:
        super().__init__()
        self._words: dict[str, str] = {}
        self._fill(items)
        self.setEditable(editable)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)
        self.textActivated.connect(self._activated)

    def _fill(self, items: Iterable[str]) -> None:
        words = items if isinstance(items, Mapping) else {}
        self._words = {value: words.get(value) or value for value in items}
        self.addItems(list(self._words.values()))

    def _value_of(self, text: str) -> str:
        return next((value for value, words in self._words.items() if words == text), text)

    def _activated(self, text: str) -> None:
        self.chosen.emit(self._value_of(text))

    @property
    def value(self) -> str:
        return self._value_of(self.currentText())

    def show_value(self, value: str) -> None:
        self.setCurrentText(self._words.get(value, value))

    def offer(self, items: Iterable[str], current: str) -> None:
        """Replace the items and show `current`, without emitting a signal."""
        with QSignalBlocker(self):
            self.clear()
            self._fill(items)
            self.show_value(current)

    def showPopup(self) -> None:
        """Open the list, as wide as its words however narrow the box is."""
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 40, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
