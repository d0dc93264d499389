"""The status bar: the current values as plain text, long work, and notices."""

from PySide6.QtWidgets import QSizePolicy, QStatusBar, QWidget

from replay.app.core.state import State
from replay.app.parts import messages
from replay.app.parts.job_bar import JobBar
from replay.app.parts.short_label import ShortLabel
from replay.phrases import number
from replay.plotting.charts import labels
from replay.plotting.charts.scene import has_goal
from replay.plotting.charts.searcher_plots import Search


def values(state: State) -> str:
    """The current values as plain text."""
    moment = state.moment
    if not has_goal(state.study):
        return labels.place(moment)
    if why := labels.no_gap(moment):
        return f"{labels.place(moment)}. {why}"
    search = Search.at(moment, state.view.level)
    parts = [labels.verdict(moment), search.heading, search.tally]
    if moment.at is not None:
        parts.insert(
            1, f"Similarity to the goal {number(moment.scanpath.decisions.sim[moment.at])}"
        )
    return " · ".join(parts)


class Status(QStatusBar):
    def __init__(self, state: State, notices: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        self.state = state
        self._of_one_trial = True
        self.values = ShortLabel()
        self.notice = messages.label(wrap=False, role="problem")
        self.values.setAccessibleName("Current values")
        self.values.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.jobs = JobBar(state.jobs)
        self.setFixedHeight(self.jobs.sizeHint().height() + 4)
        self.addWidget(self.values, 1)
        self.addPermanentWidget(self.jobs)
        self.addPermanentWidget(notices)
        self.addPermanentWidget(self.notice)
        notices.hide()
        self.jobs.hide()
        state.moved.connect(self._show)
        state.message.connect(lambda text: self.showMessage(text, 7000))

    def show_values(self, wanted: bool) -> None:
        """One trial's values belong only under the view that replays it."""
        self._of_one_trial = wanted
        self._show()

    def _show(self) -> None:
        if self.state.is_open:
            self.clearMessage()  # which was about another moment, and would hide this one
            self.values.setText(values(self.state) if self._of_one_trial else "")
            self.notice.setText(self.state.study.notice)
            self.notice.setVisible(bool(self.state.study.notice))
