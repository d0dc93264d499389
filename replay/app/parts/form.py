"""A form for a record of options, made from the record's own description."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from msgspec import inspect
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from replay.app.parts import messages, widgets
from replay.app.parts.inputs import Choice, NumberBox
from replay.options import Field, Options

_STEPS = {"slope": "0.005", "intercept": "0.05", "speed": "0.5", "shortest": "10"}
_STEPS |= {"dpi": "50", "width_px": "160", "reach_vertical": "0.1", "reach_sideways": "0.1"}
_STEPS |= dict.fromkeys(("pi", "strong", "weak", "success"), "0.01")


class Editors(QWidget):
    changed = Signal(str, object)  # an option's name, and its new value

    def __init__(
        self, record: type[Options], names: Iterable[str], suggested: Iterable[str]
    ) -> None:
        """The options in `suggested` get a list to choose from, which the owner fills."""
        super().__init__()
        self.editors: dict[str, Any] = {}
        self._setters: dict[str, Callable[[Any], object]] = {}
        for name in names:
            self.editors[name] = self._editor(record.fields()[name], name in suggested)
            widgets.describe(self.editors[name], record.fields()[name])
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
        if field.choices or suggested:
            order = field.choices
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


class Form(Editors):
    """One option a row, under headings."""

    def __init__(
        self,
        record: type[Options],
        sections: Mapping[str, Iterable[str]],
        suggested: Iterable[str] = (),
    ) -> None:
        super().__init__(record, chain(*sections.values()), suggested)
        self.rows = QFormLayout(self)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setVerticalSpacing(5)
        self._sections: dict[str, list[QWidget]] = {}
        for heading, names in sections.items():
            self._sections[heading] = [self.editors[name] for name in names]
            if heading:
                self.rows.addRow(label := messages.label(heading, role="heading"))
                self._sections[heading].append(label)
            for name in names:
                ticks = isinstance(self.editors[name], QCheckBox)
                self.rows.addRow("" if ticks else record.fields()[name].title, self.editors[name])

    def show_section(self, heading: str, visible: bool) -> None:
        for widget in self._sections[heading]:
            self.rows.setRowVisible(widget, visible)


class FormRow(Editors):
    """A few options side by side."""

    def __init__(self, record: type[Options], names: Iterable[str]) -> None:
        super().__init__(record, names, ())
        self.setLayout(row := widgets.row())
        for name, editor in self.editors.items():
            row.addWidget(messages.label(record.fields()[name].title, wrap=False))
            row.addWidget(editor, 1)
