"""One PDF about the whole study."""

from PySide6.QtWidgets import QWidget

from replay.app.core.state import State
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, form, messages, widgets
from replay.app.parts.inputs import Choice
from replay.fitting.fit_options import FitOptions
from replay.plotting.export import report_pdf
from replay.plotting.report_options import ReportOptions
from replay.progress import Progress, part

_HOLDS = (
    "The participants, the data's quality and the exclusions, the usual measures of reading, the "
    "fit where there is one, the settings and a methods section."
)


class ReportDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Write a Report", "Save…")
        self.options = ReportOptions()
        self.form = form.Form(ReportOptions, {"": ReportOptions.fields()})
        names = state.study.variables.conditions
        self.by = Choice({"": "Nothing"} | {name: name for name in names})
        widgets.named(self.by, "Split by", "The measures and the fit for each value of a variable")
        form.add_row(self.form.rows, "Split by", self.by, 1)
        self.fill(widgets.column(messages.label(_HOLDS, role="hint"), self.form))
        self.setMinimumWidth(460)
        self.form.changed.connect(self._change)

    def _change(self, name: str, value: object) -> None:
        self.options = self.changed(self.options, self.form, name, value)

    def go(self) -> None:
        self.go_button.setFocus()  # so that a title being typed counts
        state, options, analysing = self.state, self.options, self.state.analysing()
        if not (path := choosing.new_file(self, state.out_folder / "report.pdf", ("pdf",))):
            return
        # As in the Fit tab, if it has a fit.
        fitting = (state.fit.options if state.fit else FitOptions()).changed(by=self.by.value)

        def work(progress: Progress) -> None:
            analysis = analysing(part(progress, 0, 0.2))
            report_pdf.write(analysis, path, options, fitting, part(progress, 0.2, 1))

        def done(_: object) -> None:
            state.saved("the report as ", path)
            self.accept()

        self.run(work, done)
