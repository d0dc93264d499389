"""Choosing a variable and two of its values, for heat maps of two conditions."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from replay.analysis.analysis import MOST_VALUES
from replay.app.parts import widgets
from replay.app.parts.form import add_row, rows
from replay.app.parts.inputs import Choice
from replay.study.variables import Variables


class TwoConditions(QWidget):
    changed = Signal(str)  # as the figures' option `compare`

    def __init__(self) -> None:
        super().__init__()
        self.variables: Variables | None = None
        tip = "The variable whose values are the conditions."
        self.variable = widgets.named(Choice(), "Compare by", tip)
        self.sides = [widgets.named(Choice(), f"{nth} condition") for nth in ("First", "Second")]
        self.setLayout(layout := rows())
        layout.setContentsMargins(0, 0, 0, 0)
        for label, choice in zip(
            ("Compare by", "First", "Second"), (self.variable, *self.sides), strict=True
        ):
            add_row(layout, label, choice)
        self.variable.chosen.connect(self._offer_values)
        for choice in (self.variable, *self.sides):
            choice.chosen.connect(lambda _: self.changed.emit(self.compare))

    @property
    def compare(self) -> str:
        """The choice as NAME=A,B, or "" if the study has nothing to compare."""
        pair = ",".join(side.value for side in self.sides)
        return f"{self.variable.value}={pair}" if self.variable.count() else ""

    def offer(self, variables: Variables, compare: str = "") -> None:
        """List a study's variables, and show the choice `compare` if one is given.

        The likeliest conditions come first: variables of two values, with short names.
        """
        if variables is self.variables:
            return
        self.variables = variables
        counts = {name: variables.table[name].nunique() for name in (*variables.own, "participant")}
        usable = [name for name, count in counts.items() if 2 <= count <= MOST_VALUES]

        def unlikeliness(name: str) -> tuple[bool, bool, int]:
            longest = max(map(len, variables.values(name)))
            many = counts[name] > 2 or name == "participant"
            return many, variables.table[name].dtype != "str", longest

        usable.sort(key=unlikeliness)
        name, pair = variables.parts(compare) if compare else (next(iter(usable), ""), "")
        self.variable.offer(usable, name)
        self._offer_values(name, pair)

    def _offer_values(self, name: str, pair: str = "") -> None:
        values = list(filter(None, self.variables.values(name))) if self.variables and name else []
        given = ((a, pair[len(a) + 1 :]) for a in values if pair.startswith(f"{a},"))
        for side, value in zip(self.sides, next(given, [*values, "", ""]), strict=False):
            side.offer(values, value)
