"""A form for a record of options, made from the record's own description."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from msgspec import inspect
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from replay.app import messages
from replay.errors import InputError
from replay.study.options import Field, Options, exact

_STEPS = {
    "slope": "0.005",
    "intercept": "0.05",
    "pi": "0.01",
    "speed": "0.5",
    "dpi": "50",
    "width_px": "160",
    "shortest": "10",
    "draws": "100",
}
_STEPS |= dict.fromkeys(("strong", "weak", "success"), "0.01") | dict.fromkeys(
    ("reach_vertical", "reach_sideways"), "0.1"
)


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


class Form(QWidget):
    changed = Signal(str, object)  # an option's name, and its new value

    def __init__(
        self,
        record: type[Options],
        sections: Mapping[str, Iterable[str]],
        suggested: Iterable[str] = (),
    ) -> None:
        """The options in `suggested` get a list to choose from, which the owner fills."""
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setVerticalSpacing(5)
        self.editors: dict[str, Any] = {}
        self._setters: dict[str, Callable[[Any], object]] = {}
        for heading, names in sections.items():
            if heading:
                self.rows.addRow(messages.label(heading, role="heading"))
            for name in names:
                field = record.fields()[name]
                editor = self.editors[name] = self._editor(field, name in suggested)
                editor.setAccessibleName(field.title)
                editor.setToolTip(
                    "" if field.default is True else messages.tooltip(field.description)
                )
                self.rows.addRow("" if isinstance(editor, QCheckBox) else field.title, editor)
        self.show_values(record())

    def show_values(self, values: Options) -> None:
        for name, setter in self._setters.items():
            with QSignalBlocker(self.editors[name]):
                value = getattr(values, name)
                setter(", ".join(value) if isinstance(value, tuple) else value)

    def _editor(self, field: Field, suggested: bool) -> QWidget:
        kind, name = field.kind, field.name

        def emit(value: object) -> None:
            self.changed.emit(name, value)

        if isinstance(kind, inspect.BoolType):
            box = QCheckBox(field.title)
            box.toggled.connect(emit)
            self._setters[name] = box.setChecked
            return box
        if isinstance(kind, inspect.LiteralType) or suggested:
            order = getattr(kind, "values", ())
            choice = Choice(sorted(order, key=lambda value: value != field.default), suggested)
            choice.textActivated.connect(emit)
            if line := choice.lineEdit():
                line.editingFinished.connect(lambda: emit(choice.currentText()))
            self._setters[name] = choice.setCurrentText
            return choice
        if isinstance(kind, inspect.StrType | inspect.VarTupleType):
            text = QLineEdit()
            text.editingFinished.connect(lambda: emit(text.text().strip()))
            self._setters[name] = text.setText
            return text
        low = getattr(kind, "ge", float(_STEPS.get(name, 1)))
        number = NumberBox(
            _STEPS.get(name, "1"), low, getattr(kind, "le", 0.99 if name == "pi" else None)
        )
        number.changed.connect(emit)
        self._setters[name] = number.show_value
        return number
