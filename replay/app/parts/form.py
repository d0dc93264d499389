"""A form for a record of options, made from the record's own description."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from msgspec import inspect
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from replay.app.parts import messages, option_words, widgets
from replay.app.parts.fold import Fold
from replay.app.parts.inputs import Choice, NumberBox, show_unit
from replay.options import Field, Options

_STEPS = {"slope": "0.005", "intercept": "0.05", "speed": "0.5", "shortest": "10"}
_STEPS |= {"dpi": "50", "width_px": "160", "reach_vertical": "0.1", "reach_sideways": "0.1"}
_STEPS |= dict.fromkeys(("pi", "strong", "weak", "success", "power"), "0.01")


class Editors(QWidget):
    """A widget with an editor for each of some options. Its subclasses lay them out."""

    changed = Signal(str, object)  # an option's name, and its new value

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Any] = {}
        self._setters: dict[str, Callable[[Any], object]] = {}

    def add_editor(self, field: Field, suggested: bool = False) -> QWidget:
        editor = self.editors[field.name] = self._editor(field, suggested)
        widgets.describe(editor, field)
        return editor

    def show_values(self, values: Options) -> None:
        for name, setter in self._setters.items():
            with QSignalBlocker(self.editors[name]):
                value = getattr(values, name)
                setter(", ".join(value) if isinstance(value, tuple) else value)

    def _editor(self, field: Field, suggested: bool) -> QWidget:
        kind, name, unit = field.kind, field.name, option_words.unit(field)

        def emit(value: object) -> None:
            self.changed.emit(name, value)

        if isinstance(kind, inspect.BoolType):
            box = QCheckBox(option_words.label(field))
            box.toggled.connect(emit)
            self._setters[name] = box.setChecked
            return box
        if field.choices or suggested:
            choice = Choice(option_words.choices(field), suggested)
            choice.chosen.connect(emit)
            if line := choice.lineEdit():
                line.editingFinished.connect(lambda: emit(choice.value))
            self._setters[name] = choice.show_value
            return choice
        if isinstance(kind, inspect.StrType | inspect.VarTupleType):
            text = QLineEdit()
            if unit:
                show_unit(text, unit)
            text.editingFinished.connect(lambda: emit(text.text().strip()))
            self._setters[name] = text.setText
            return text
        low = getattr(kind, "ge", float(_STEPS.get(name, 1)))
        high = getattr(kind, "le", 0.99 if name == "pi" else None)
        number = NumberBox(_STEPS.get(name, "1"), low, high, unit)
        number.changed.connect(emit)
        self._setters[name] = number.show_value
        return number


class Form(Editors):
    """A form with one option in each row, under headings."""

    def __init__(
        self,
        record: type[Options],
        sections: Mapping[str, Iterable[str]],
        suggested: Collection[str] = (),
        folded: Collection[str] = (),
    ) -> None:
        """`sections` gives the names of the record's options under each heading.

        The options in `suggested` get a list to choose from, which the owner fills. The sections in
        `folded` show only their headings until they are opened.
        """
        super().__init__()
        self.folds: dict[str, Fold] = {}
        self.rows = rows()
        self.setLayout(self.rows)
        self.rows_under: dict[str, QFormLayout] = {}  # by heading
        self._sections: dict[str, list[QWidget]] = {}
        for heading, names in sections.items():
            self._add_heading(heading, heading in folded)
            for name in names:
                self._add_option(heading, record.fields()[name], name in suggested)
        self.show_values(record())

    def _add_heading(self, heading: str, folded: bool) -> None:
        self.rows_under[heading], self._sections[heading] = self.rows, []
        if folded:
            self.rows_under[heading] = inner = rows()
            inner.setContentsMargins(0, 0, 0, 6)
            self.folds[heading] = Fold(heading, inner)
        if heading:
            top = self.folds.get(heading) or messages.label(heading, role="heading")
            self.rows.addRow(top)
            self._sections[heading].append(top)

    def _add_option(self, heading: str, field: Field, suggested: bool) -> None:
        editor = self.add_editor(field, suggested)
        label = "" if isinstance(editor, QCheckBox) else option_words.label(field)
        add_row(self.rows_under[heading], label, editor)
        if heading not in self.folds:
            self._sections[heading].append(editor)

    def show_section(self, heading: str, visible: bool) -> None:
        for widget in self._sections[heading]:
            self.rows.setRowVisible(widget, visible)

    def show_row(self, widget: QWidget, visible: bool) -> None:
        for layout in {self.rows, *self.rows_under.values()}:
            if layout.indexOf(widget) >= 0:
                layout.setRowVisible(widget, visible)


class FormRow(Editors):
    """A few options side by side."""

    def __init__(self, record: type[Options], names: Iterable[str]) -> None:
        super().__init__()
        self.setLayout(row := widgets.row())
        for field in record.fields(*names).values():
            row.addWidget(messages.label(option_words.label(field), wrap=False))
            row.addWidget(self.add_editor(field), 1)
        self.show_values(record())


def rows() -> QFormLayout:
    made = QFormLayout()
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    made.setVerticalSpacing(5)
    return made


def add_row(layout: QFormLayout, label: str, widget: QWidget, at: int = -1) -> None:
    """Add a labelled widget to a form, at its end or in row `at`.

    The label names the widget for screen readers, and has the widget's tooltip. Without a label,
    the widget takes the whole row.
    """
    if not label:
        layout.insertRow(at, widget)
        return
    text = messages.label(label, wrap=False)
    text.setToolTip(widget.toolTip())
    widget.setAccessibleName(widget.accessibleName() or label)
    layout.insertRow(at, text, widget)
