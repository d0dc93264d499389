"""The status bar, with the current values as plain text; and the banner of a study's problems."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy, QStatusBar

from replay.analysis import checks
from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.job_bar import JobBar
from replay.formats.studies.plausibility import Gate
from replay.phrases import number
from replay.plotting.charts import labels
from replay.plotting.charts.scene import has_goal
from replay.plotting.charts.searcher_plots import Search
from replay.progress import Progress


def values(state: State) -> str:
    """The current values as plain text."""
    moment = state.moment
    if not has_goal(state.study):
        return labels.place(moment)
    if why := labels.no_gap(moment):
        return f"{labels.place(moment)}. {why}"
    search = Search.at(moment, state.view.level)
    parts = [labels.verdict(moment), f"Kantor's searcher: {search.tally}", search.verdict]
    if moment.at is not None:
        parts.insert(
            1, f"Similarity to the goal {number(moment.scanpath.decisions.sim[moment.at])}"
        )
    return " · ".join(parts)


class Status(QStatusBar):
    def __init__(self, state: State) -> None:
        super().__init__(sizeGripEnabled=False)
        self.state = state
        self.values = messages.label(wrap=False)
        self.notice = messages.label(wrap=False, role="problem")
        self.values.setAccessibleName("Current values")
        self.values.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.jobs = JobBar(state.jobs)
        self.setFixedHeight(self.jobs.sizeHint().height() + 4)
        self.addWidget(self.values, 1)
        self.addPermanentWidget(self.jobs)
        self.addPermanentWidget(self.notice)
        self.jobs.hide()
        state.moved.connect(self._show)
        state.message.connect(lambda text: self.showMessage(text, 7000))

    def _show(self) -> None:
        if self.state.is_open:
            self.clearMessage()  # which was about another moment, and would hide this one
            self.values.setText(values(self.state))
            self.notice.setText(self.state.study.notice)


class Banner(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.hide()
        self.state, self.text = state, messages.label()
        self._dismissed: set[str] = set()
        self._problems: list[str] = []
        self._unsaved = ""
        self._gate: Gate | None = None
        self.setLayout(
            widgets.row(
                self.text, widgets.button("Dismiss", self._dismiss), margin=6, grow=self.text
            )
        )
        self._soon = QTimer(self, singleShot=True, interval=200)
        self._soon.timeout.connect(self._check)
        state.opened.connect(self._opened)
        state.analysed.connect(self._soon.start)

    def unsaved(self, text: str) -> None:
        self._unsaved = text
        self._show(self._problems)

    def judge_by(self, gate: Gate) -> None:
        self._gate = gate
        self._soon.start()

    def _opened(self) -> None:
        self._dismissed, self._unsaved, self._gate = set(), "", None
        self._show([])

    def _check(self) -> None:
        whole, gate, study = self.state.fresh, self._gate, self.state.study

        def problems(_: Progress) -> list[str]:
            faults = gate.faults(study.corrections) if gate else []
            wrong = [f"Results are wrong until this is settled. {fault}" for fault in faults]
            return [*wrong, *(checks.problems(whole) if whole else []), *study.notes]

        if whole or not self._problems:
            self.state.jobs.start(Work.CHECKS, problems, self._show)

    def _show(self, problems: list[str]) -> None:
        self._problems = problems
        self.text.setText(
            "\n".join(p for p in [self._unsaved, *problems] if p and p not in self._dismissed)
        )
        self.setVisible(bool(self.text.text()))

    def _dismiss(self) -> None:
        self._dismissed |= {self._unsaved, *self._problems}
        self.hide()
