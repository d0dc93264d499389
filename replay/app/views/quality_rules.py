"""Writing a rule of exclusion, seeing what it would do, and taking rules back."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QListWidgetItem, QWidget

from replay.analysis import methods
from replay.analysis.analysis import Analysis
from replay.analysis.exclusions import PARTICIPANTS, SCREENS, Exclusions
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.inputs import Choice
from replay.errors import InputError
from replay.phrases import counted, quoted
from replay.study.exclusion_rules import QUALITY, ExclusionRule

_TO_START = "Type a limit to see what it would exclude. Nothing changes until you press Exclude."
_RULE = Qt.ItemDataRole.UserRole


class RuleEditor(QWidget):
    drafted = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.of = state, PARTICIPANTS
        self.analysis: Analysis | None = None
        self.measure = widgets.named(Choice(), "The measure to plot, and to exclude by")
        self.measure.setMinimumContentsLength(16)
        self.side = widgets.named(Choice({">": "above", "<": "below"}), "Above or below the limit")
        self.limit = widgets.named(QLineEdit(placeholderText="limit"), "The limit")
        self.heading, self.effect = messages.label(role="heading"), messages.label(role="hint")
        self.effect.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 4)
        self.effect.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.exclude = widgets.button("Exclude", self._exclude, "Adds the rule; it can be undone")
        self.in_force = widgets.named(QListWidget(), "The exclusions in force")
        self.in_force.setWordWrap(True)
        self.in_force.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.remove = widgets.button("Remove the Rule", self._remove, "Counts those data again")
        self.copy = widgets.button("Copy Methods", self._copy, "With the counts by reason")
        draft = widgets.row(self.side, self.limit, self.exclude, grow=self.limit)
        self.setLayout(
            widgets.column(
                self.heading,
                self.measure,
                draft,
                self.effect,
                messages.label("Excluded now", role="heading"),
                self.in_force,
                widgets.row(self.remove, None, self.copy),
                margin=8,
            )
        )
        for signal in (self.measure.chosen, self.side.chosen, self.limit.textChanged):
            signal.connect(self._preview)
        self.limit.returnPressed.connect(self._exclude)
        self.in_force.currentRowChanged.connect(self._chosen)

    def show_for(self, analysis: Analysis | None, of: str, outliers: dict[str, int]) -> None:
        """Show an analysis's exclusions, and offer its measures for a new rule.

        `of` is PARTICIPANTS or SCREENS. `outliers` says how many of those stand out on each
        measure. Until a measure is chosen, that with the most is shown.
        """
        self.analysis, self.of = analysis, of
        self.heading.setText(f"Exclude {of} by a rule")
        worst = max(outliers, key=lambda name: (outliers[name], name == "short"), default="")
        shown = self.measure.value if self.measure.value in outliers else worst
        self.measure.offer({name: QUALITY[name].heading for name in outliers}, shown)
        self.in_force.clear()
        if analysis:
            self._list(analysis.excluded)
        self.copy.setEnabled(analysis is not None)
        self._chosen()
        self._preview()

    def choose(self, measure: str) -> None:
        self.measure.show_value(measure)
        self._preview()

    @property
    def rules(self) -> tuple[str, ...]:
        """The rules in force for participants or for screens, and the one being written."""
        draft = self._draft()
        return (*self._in_force(self.of), *([str(draft)] if draft else []))

    def _in_force(self, of: str) -> tuple[str, ...]:
        return tuple(getattr(self.state.study.settings, f"exclude_{of}", ()))

    def _draft(self) -> ExclusionRule | None:
        try:
            return ExclusionRule.of(f"{self.measure.value}{self.side.value}{self.limit.text()}")
        except InputError:
            return None

    def _preview(self) -> None:
        draft = self._draft() if self.analysis else None
        self.exclude.setEnabled(bool(draft) and str(draft) not in self._in_force(self.of))
        if self.analysis and draft:
            self.effect.setText(self._effect(self.analysis))
        else:
            self.effect.setText("The limit must be a number." if self.limit.text() else _TO_START)
        self.drafted.emit()

    def _effect(self, analysis: Analysis) -> str:
        settings = analysis.study.settings.changed(**{f"exclude_{self.of}": self.rules})
        lost = Exclusions.of(analysis.exclusions.quality, settings).left_out & ~analysis.left_out
        if not lost.any():
            return "This would exclude nothing that counts now."
        presentations = analysis.study.tables.presentations
        sizes, people = np.diff(presentations.offsets), presentations.table["participant"][lost]
        screens = f"{counted(int(lost.sum()), 'screen')} ({lost.mean():.1%})"
        share = sizes[lost].sum() / sizes.sum()
        fixations = f"{counted(int(sizes[lost].sum()), 'fixation')} ({share:.1%})"
        who = counted(people.nunique(), "participant")
        if self.of == PARTICIPANTS:
            names = quoted(people.unique())
            return f"This would exclude {who}, with {screens} and {fixations}: {names}."
        return f"This would exclude {screens} of {who}, with {fixations}."

    def _list(self, counts: pd.DataFrame) -> None:
        rules = {
            (of, ExclusionRule.of(rule).reason): rule
            for of in (PARTICIPANTS, SCREENS)
            for rule in self._in_force(of)
        }
        for row in counts.to_dict("records"):
            of, reason = row["excluded"], row["reason"]
            text = f"{counted(row[of], of[:-1])} ({row['percent']:.1f}%): {reason}"
            item = QListWidgetItem(text, self.in_force)
            if (of, reason) in rules:
                item.setData(_RULE, (of, rules[of, reason]))
        if not len(counts):
            QListWidgetItem("Nothing is excluded.", self.in_force).setFlags(Qt.ItemFlag.NoItemFlags)

    def _chosen(self) -> None:
        item = self.in_force.currentItem()
        self.remove.setEnabled(bool(item and item.data(_RULE)))

    def _exclude(self) -> None:
        if self.exclude.isEnabled():
            rules = self.rules
            self.limit.clear()
            self.state.change("Exclude by a Rule", **{f"exclude_{self.of}": rules})

    def _remove(self) -> None:
        of, rule = self.in_force.currentItem().data(_RULE)
        others = [other for other in self._in_force(of) if other != rule]
        self.state.change("Remove a Rule", **{f"exclude_{of}": others})

    def _copy(self) -> None:
        if self.analysis:
            QApplication.clipboard().setText(" ".join(methods.paragraphs(self.analysis)))
            self.state.tell("The methods paragraph is on the clipboard.")
