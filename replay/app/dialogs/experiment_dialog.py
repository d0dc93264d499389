"""Writing an experiment from the texts of Design Stimuli, and trying it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from replay.api import experiments
from replay.app.core.state import State
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.form import Form
from replay.experiment import browser_page, instructions
from replay.experiment.experiment_options import ExperimentOptions
from replay.formats.goal_texts import Texts
from replay.phrases import counted
from replay.progress import Progress

_WRITTEN = (
    "It is in {folder}. Give participants experiment.html, and drop their logs on Replay's window; "
    "or run run_psychopy.py in the lab. After editing the instructions, press Open in the Browser: "
    "that writes the experiment again, with your words."
)


class ExperimentDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State, texts: Texts, space: str | None) -> None:
        super().__init__(parent, state, "Run an Experiment", "Write the Experiment…")
        self.texts, self.space, self.options = texts, space, ExperimentOptions()
        self.folder: Path | None = None
        self.form = Form(ExperimentOptions, {"": ExperimentOptions.fields()})
        self.form.show_values(self.options)
        self.form.changed.connect(self._change)
        paragraphs = counted(sum(map(len, texts.values())), "paragraph")
        hint = (
            f"A folder that shows your {counted(len(texts), 'goal')} and {paragraphs} to readers: "
            "in a browser, where the pointer stands for the eyes, or in PsychoPy with a tracker."
        )
        self.outcome = messages.label()
        self.edit = widgets.button("Edit the Instructions", partial(self._open, instructions.NAME))
        self.sit = widgets.button("Open in the Browser", self._sit)
        self.next_steps = widgets.holding(
            widgets.column(self.outcome, widgets.row(self.edit, self.sit, None))
        )
        self.next_steps.hide()
        self.fill(
            widgets.column(messages.label(hint, role="hint"), self.form, self.next_steps, None)
        )
        self.resize(560, 360)

    def _change(self, name: str, value: object) -> None:
        self.options = self.changed(self.options, self.form, name, value)

    def go(self) -> None:
        start = self.folder or self.state.out_folder / "experiment"
        if folder := choosing.results_folder(
            self, "Write the Experiment", start, browser_page.NAME
        ):
            self._write(folder)

    def _sit(self) -> None:
        assert self.folder
        self._write(self.folder, then_open=True)

    def _write(self, folder: Path, then_open: bool = False) -> None:
        texts, space, options = self.texts, self.space, self.options

        def work(progress: Progress) -> str:
            return experiments.write(texts, folder, None, space, options, progress)

        def done(warning: str) -> None:
            self.folder = folder
            self.outcome.setText(f"{_WRITTEN.format(folder=folder)}\n\n{warning}".strip())
            self.next_steps.show()
            if then_open:
                self._open(browser_page.NAME)

        self.run(work, done)

    def _open(self, name: str) -> None:
        assert self.folder
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self.folder / name)):
            self.fail(f"No program would open it. Open {self.folder / name} yourself.")
