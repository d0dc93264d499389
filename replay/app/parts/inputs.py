"""Boxes for a number and for a choice, which scrolling past does not change."""

from collections.abc import Iterable
from fractions import Fraction

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
)

from replay.errors import InputError
from replay.options import exact


class NumberBox(QAbstractSpinBox):
    """Holds a number as it was typed, so that 4/11 stays exact. The arrows step it."""

    changed = Signal(str)

    def __init__(
        self, step: str = "1", low: float | None = None, high: float | None = None
    ) -> None:
        super().__init__()
        self.step, self.low, self.high = Fraction(step), low, high
        self._shown = ""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(56)
        self.editingFinished.connect(self._typed)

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
    def __init__(self, items: Iterable[str] = (), editable: bool = False) -> None:
        super().__init__()
        self.addItems(list(items))
        self.setEditable(editable)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)

    def offer(self, items: Iterable[str], current: str) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(items))
            self.setCurrentText(current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
