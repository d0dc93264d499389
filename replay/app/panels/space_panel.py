"""Choosing a semantic space, with what must be known of it before its results are trusted."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from replay.api import semantics
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.form import Form
from replay.app.parts.inputs import Choice
from replay.formats import spaces, study_folder
from replay.formats.output import file_names
from replay.models import calibration
from replay.models.calibration import Fitness
from replay.phrases import number
from replay.study.settings import Settings

_BROWSE, _NONE = "A file…", "none"
_NOT_ZERO = "The paper's constants presume that it scores about 0."
_UNCOVERED = "No space covers this study, so it has no Gap. Choose a file of vectors, or train LSA."
_BUNDLED = "The bundled spaces are calibrated word embeddings, not LSA."


class SpacePanel(QWidget):
    def __init__(
        self, state: State, train: Callable[[], object], design: Callable[[], object]
    ) -> None:
        super().__init__()
        self.state = state
        self.space, self.other = Choice(), Choice()
        self.space.setAccessibleName("Space")
        self.other.setAccessibleName("Overlay another space")
        self.form = Form(Settings, {"": ("function_words",)})
        self.form.rows.insertRow(0, "Space", self.space)
        self.form.rows.addRow("Overlay", self.other)
        self.form.rows.setContentsMargins(0, 0, 0, 0)
        self.facts, self.problem = messages.label(), messages.label(role="problem")
        self.calibrate = widgets.button(
            "Calibrate It", self._calibrate, "Saves a calibrated copy, and uses that"
        )
        self.unknown = widgets.TableView(scrolls=True)
        tools = widgets.row(
            widgets.button("Train LSA…", train), widgets.button("Design Stimuli…", design)
        )
        hint = messages.label(_BUNDLED, role="hint")
        self.setLayout(
            widgets.column(
                self.form,
                self.facts,
                self.problem,
                self.calibrate,
                self.unknown,
                hint,
                tools,
                margin=10,
                grow=self.unknown,
            )
        )
        self._measured: object = None
        self.space.textActivated.connect(
            lambda name: self._choose(
                name, lambda found: state.change("Change the Space", space=found)
            )
        )
        self.other.textActivated.connect(
            lambda name: self._choose(
                name, lambda found: state.set_view(other_space=(found if found != _NONE else ""))
            )
        )
        self.form.changed.connect(lambda name, value: state.change(**{name: value}))
        state.opened.connect(self._show)
        state.edited.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _choose(self, name: str, use: Callable[[str], None]) -> None:
        if name == _BROWSE:
            name = QFileDialog.getOpenFileName(self, "Choose a File of Word Vectors")[0]
        if name:
            use(name if name in (_NONE, "auto", *spaces.BUNDLED) else str(self._path(name)))
        self._show()

    def _path(self, name: str) -> Path:
        assert self.state.study
        return (self.state.study.folder or Path()) / name

    def _show(self) -> None:
        state = self.state
        if not (study := state.study) or not self.isVisible():
            return
        for choice, first, now in (
            (self.space, "auto", study.settings.space),
            (self.other, _NONE, state.view.other_space or _NONE),
        ):
            choice.offer(dict.fromkeys([first, *spaces.BUNDLED, now, _BROWSE]), now)
        self.form.show_values(study.settings)
        if (key := (study.tables, space := state.space)) != self._measured:
            self._measured = key
            self.calibrate.hide()
            state.jobs.start(
                "fitness", lambda _: calibration.fitness(space, study.tables), self._show_fitness
            )

    def _show_fitness(self, found: Fitness) -> None:
        space = self.state.space
        goals = f" and {found.goal_words:.0%} of the goals' words" if found.goal_words >= 0 else ""
        self.facts.setText(
            f"“{space.name}” knows {found.words:.1%} of the study's words{goals}. Unrelated text "
            f"scores {number(found.unrelated)} in it.\nChecksum {space.checksum[:12]}"
            if space.index
            else ""
        )
        if not space.index:
            self.problem.setText(_UNCOVERED)
        else:
            self.problem.setText(_NOT_ZERO if found.needs_calibration else "")
        self.problem.setVisible(bool(self.problem.text()))
        self.calibrate.setVisible(found.needs_calibration and space.name not in spaces.BUNDLED)
        self.unknown.show_table(
            pd.DataFrame(list(found.unknown.items())[:500], columns=["Unknown word", "Times"])
        )

    def _calibrate(self) -> None:
        state, study = self.state, self.state.study
        assert study
        source = self._path(study.settings.space)
        home = (
            source.parent if study.folder in (None, study_folder.EXAMPLE) else self._path("spaces")
        )
        (stem,) = file_names([f"{source.stem}-calibrated"], (path.stem for path in home.glob("*")))
        out = home / f"{stem}.npz"
        state.jobs.start(
            "space",
            lambda progress: semantics.calibrate_space(
                source, out, keep=study.tables.token_counts, progress=progress
            ),
            lambda _: state.change("Calibrate the Space", space=out),
        )
