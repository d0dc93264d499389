"""The boxes in which the Fit view's options are chosen."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QMenu

from replay.analysis.analysis import Analysis
from replay.app.parts import option_words, widgets
from replay.app.parts.inputs import Choice
from replay.fitting import interactions
from replay.fitting.fit_options import FitOptions
from replay.fitting.fixation_table import offered_columns
from replay.fitting.paper_score import FEWEST_VISITS
from replay.fitting.sampling import visits_with_gap
from replay.phrases import counted

_NOTHING = {"": "Nothing"}
_COLUMNS = {
    "duration": "Fixation duration",
    "length": "Word length",
    "cosine": "Word's similarity",
}


class FitChoices(QObject):
    """`main` is the row above the verdict, and `conditions` that of the page "By condition"."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.where: tuple[str, ...] = ()  # the list's filter
        self.controls: list[str] = []
        self._columns: dict[str, str] = {}
        fields = FitOptions.fields()
        self.condition = Choice(option_words.choices(fields["condition"]))
        self.condition.setMinimumContentsLength(23)
        self.evidence, self.differs_by, self.by = (Choice(_NOTHING) for _ in range(3))
        self.control = widgets.menu_button("Nothing", self._fill_controls)
        for name in ("condition", "evidence", "control", "differs_by", "by"):
            widgets.describe(box := getattr(self, name), fields[name])
            if isinstance(box, Choice):
                box.setMinimumContentsLength(max(box.minimumContentsLength(), 12))
                box.activated.connect(self.changed)
        self.differs_by.setMinimumContentsLength(20)
        self.only_listed = QCheckBox("Use the list's filter")
        self.only_listed.setEnabled(False)
        self.only_listed.setToolTip(
            "Fit only the trials with the values chosen under Filter in the list"
        )
        self.only_listed.toggled.connect(self.changed)
        self.main = widgets.row(
            *("First visits", self.condition, "Also test", self.evidence),
            *("Hold constant", self.control, self.only_listed, None),
        )
        self.conditions = widgets.holding(
            widgets.row(
                *("Test whether the effects differ by", self.differs_by),
                *("Also fit apart by", self.by, None),
                margin=8,
            )
        )

    @property
    def options(self) -> FitOptions:
        return FitOptions().changed(
            condition=self.condition.value,
            evidence=[self.evidence.value],
            control=self.controls,
            differs_by=self.differs_by.value,
            by=self.by.value,
            where=self.where if self.only_listed.isChecked() else (),
        )

    def offer(self, whole: Analysis | None) -> None:
        """Starts afresh with a study's columns and variables, or with none until it is analysed."""
        columns = offered_columns(whole.study) if whole else []
        self._columns = {name: _COLUMNS.get(name, name) for name in columns}
        self.evidence.offer(_NOTHING | self._columns, "")
        self._show_controls([])
        variables = whole.study.variables.conditions if whole else []
        self.by.offer(_NOTHING | {name: name for name in variables}, "")
        self.differs_by.offer(_NOTHING | (_moderators(whole) if whole else {}), "")
        if whole:
            enough = len(visits_with_gap(whole, "strong")) >= FEWEST_VISITS
            self.condition.show_value("strong" if enough else "all")

    def toggle_control(self, name: str) -> None:
        self._show_controls([n for n in self._columns if (n in self.controls) != (n == name)])
        self.changed.emit()

    def _show_controls(self, names: list[str]) -> None:
        self.controls = names
        one = self._columns[names[0]][:20].replace("&", "&&") if names else "Nothing"
        self.control.setText(f"{counted(len(names), 'column') if len(names) > 1 else one} ▾")

    def _fill_controls(self, menu: QMenu) -> None:
        for name, words in self._columns.items():
            widgets.add_tick(menu, words, name in self.controls, partial(self.toggle_control, name))


def _moderators(whole: Analysis) -> dict[str, str]:
    """The variables with few enough values to compare, and the visit's own condition."""
    variables = whole.study.variables
    few = (
        n for n in variables.conditions if variables.table[n].nunique() <= interactions.MOST_VALUES
    )
    return {interactions.CONDITION: "The previous paragraph"} | {name: name for name in few}
