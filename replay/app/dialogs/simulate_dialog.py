"""Making a study of simulated readers."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from replay.api import studies
from replay.app.core.state import State
from replay.app.dialogs.readers_form import ReadersForm, keywords_of
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.formats.studies import study_folder
from replay.simulation.simulate_options import SimulateOptions

_HINT = (
    "Simulated readers in the paper's design: two paragraphs a screen, and the better one stays."
)


class SimulateDialog(TaskDialog):
    made = Signal(object)  # the study's folder

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Simulate", "Simulate…")
        self.options = SimulateOptions(participants=22, noise="paper")
        self.form = ReadersForm(self.options, first=("participants", "noise"))
        self.form.changed.connect(self._change)
        self.fill(widgets.column(messages.label(_HINT, role="hint"), self.form, None))
        self.resize(480, 400)

    def _change(self, name: str, value: object) -> None:
        self.options = self.changed(self.options, self.form, name, value)

    def go(self) -> None:
        if not (folder := choosing.folder(self, "Save the Study", Path("simulated"))):
            return
        if study_folder.is_study(folder):
            self.fail(f"There is already a study in {folder}. Choose another name.")
            return
        options = keywords_of(self.options)

        def done(_: object) -> None:
            self.accept()
            self.made.emit(folder)

        self.run(lambda progress: studies.simulate(folder, progress=progress, **options), done)
