"""How many participants and goals a study needs: a power curve that follows the options."""

from PySide6.QtWidgets import QWidget

from replay.api import studies
from replay.app.core.state import State
from replay.app.dialogs.readers_form import ReadersForm, keywords_of
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.plotting.charts.power_plot import power_plot
from replay.plotting.export import plan_folder
from replay.simulation.planning import Plan
from replay.simulation.simulate_options import PlanOptions


class PlanDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        self.found: Plan | None = None
        super().__init__(parent, state, "Plan a Study", "Save…")
        self.options = PlanOptions()
        self.form = ReadersForm(self.options, first=("rule", "effect", "goals", "power"))
        self.form.setFixedWidth(390)
        self.answer, self.view = messages.label(role="headline"), ChartView("The power curve")
        self.assumptions = messages.label(role="hint")
        result = widgets.column(self.answer, self.view, self.assumptions, grow=self.view)
        self.fill(widgets.row(self.form, result, grow=result))
        self.resize(900, 480)
        self.form.changed.connect(self._change)
        self._plan()

    @property
    def ready(self) -> bool:
        return self.found is not None

    def _change(self, name: str, value: object) -> None:
        # An effect is in the units of one rule's evidence.
        usual = dict.fromkeys(("effect", "participant_slope_sd", "goal_slope_sd"), "usual")
        before = self.options.changed(**usual) if name == "rule" else self.options
        if (options := self.changed(before, self.form, name, value)) != self.options:
            self.options = options
            self._plan()

    def _plan(self) -> None:
        options = keywords_of(self.options)
        self._show(None)
        self.preview(lambda progress: studies.plan(progress=progress, **options), self._show)

    def _show(self, found: Plan | None) -> None:
        self.found = found
        self.answer.setText(found.summary if found else "")
        self.assumptions.setText(found.assumptions if found else "")
        self.view.show_chart(power_plot(found) if found else None, self.state.theme)
        self.fail("")

    def go(self) -> None:
        found, start = self.found, self.state.out_folder / "plan"
        if found and (folder := choosing.folder(self, "Save the Plan", start)):
            self.run(
                lambda _: plan_folder.write(found, folder),
                lambda _: self.state.saved("the plan in ", folder),
            )
