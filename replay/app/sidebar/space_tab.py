"""Choosing a semantic space, with what must be known of it before its results are trusted."""

import math
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from replay.api import semantics
from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.parts import messages, option_words, widgets
from replay.app.parts.form import Form
from replay.app.parts.inputs import Choice
from replay.formats import spaces
from replay.formats.output import free_path
from replay.formats.studies import study_folder
from replay.phrases import number
from replay.plotting.figure_options import FigureOptions
from replay.progress import Progress
from replay.semantics import calibration
from replay.semantics.calibration import SpaceCheck
from replay.study.settings import Settings

_BROWSE, _NONE = "A file…", "none"
_WORDS = {"auto": option_words.AUTOMATIC, _NONE: "None", "en": "English", "fr": "French"}
_NOT_ZERO = "The paper's constants presume that it scores about 0."
_UNCOVERED = "No space covers this study, so it has no Gap. Make one, choose a file, or train LSA."
_BUNDLED = "The bundled spaces are calibrated word embeddings, not LSA."


class SpaceTab(QWidget):
    make_asked = Signal()

    def __init__(
        self, state: State, train: Callable[[], object], design: Callable[[], object]
    ) -> None:
        super().__init__()
        self.state = state
        self.space, self.other = Choice(), Choice()
        widgets.describe(self.space, Settings.fields()["space"])
        widgets.describe(self.other, FigureOptions.fields()["other_space"])
        self.form = Form(Settings, {"": ("function_words",)})
        self.facts, self.problem = messages.label(), messages.label(role="problem")
        tip = "Saves a calibrated copy, and uses that"
        self.calibrate = widgets.button("Calibrate It", self._calibrate, tip)
        self.unknown = widgets.named(widgets.TableView(scrolls=True), "Unknown words")
        self._measured: object = None
        self._arrange(
            widgets.button("Make a Space…", self.make_asked.emit, "For another language"),
            widgets.button("Train LSA…", train),
            widgets.button("Design Stimuli…", design),
        )
        self.space.chosen.connect(self._choose_space)
        self.other.chosen.connect(self._choose_other)
        self.form.changed.connect(lambda name, value: state.change(**{name: value}))
        state.opened.connect(self._show)
        state.edited.connect(self._show)

    def _arrange(self, *tools: QWidget) -> None:
        self.form.rows.insertRow(0, "Space", self.space)
        self.form.rows.addRow("Other space", self.other)
        self.form.rows.setContentsMargins(0, 0, 0, 0)
        above = self.form, self.facts, self.problem, self.calibrate
        hint = messages.label(_BUNDLED, role="hint")
        below: tuple[widgets.Part, ...] = hint, widgets.row(*tools[:2]), *tools[2:]
        self.setLayout(widgets.column(*above, self.unknown, *below, margin=10, grow=self.unknown))

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _choose_space(self, item: str) -> None:
        if name := self._named(item):
            self.state.change("Change the Space", space=name)
        self._show()

    def _choose_other(self, item: str) -> None:
        if name := self._named(item):
            self.state.set_view(other_space="" if name == _NONE else name)
        self._show()

    def _named(self, item: str) -> str:
        """The name or path of the space for an item of the list; "" if browsing was cancelled."""
        if item == _BROWSE:
            return QFileDialog.getOpenFileName(self, "Choose a File of Word Vectors")[0]
        return item if item in (_NONE, "auto", *spaces.BUNDLED) else str(self._path(item))

    def _path(self, name: str) -> Path:
        return (self.state.study.folder or Path()) / name

    def _show(self) -> None:
        state = self.state
        if not state.is_open or not self.isVisible():
            return
        study = state.study
        for choice, first, now in (
            (self.space, "auto", study.settings.space),
            (self.other, _NONE, state.view.other_space or _NONE),
        ):
            names = first, *spaces.BUNDLED, now, _BROWSE
            choice.offer({name: _WORDS.get(name, name) for name in names}, now)
        self.form.show_values(study.settings)
        if (key := (study.tables, space := state.space)) != self._measured:
            self._measured = key
            self.calibrate.hide()
            state.jobs.start(
                Work.SPACE_CHECK,
                lambda _: calibration.check_space(space, study.tables),
                self._show_check,
            )

    def _show_check(self, found: SpaceCheck) -> None:
        space = self.state.space
        goals = f" and {found.goal_words:.0%} of the goals' words" if found.goal_words >= 0 else ""
        unrelated = f" Unrelated text has a similarity of {number(found.unrelated)} in it."
        facts = (
            f"“{_WORDS.get(space.name, space.name)}” knows {found.words:.1%} of the study's words"
            f"{goals}.{'' if math.isnan(found.unrelated) else unrelated}\n"
            f"Checksum {space.checksum[:12]}"
        )
        self.facts.setText(facts if space.index else "")
        self.problem.setText(_NOT_ZERO if space.index else _UNCOVERED)
        self.problem.setVisible(found.needs_calibration or not space.index)
        self.calibrate.setVisible(found.needs_calibration and space.name not in spaces.BUNDLED)
        self.unknown.show_table(
            pd.DataFrame(list(found.unknown.items())[:500], columns=["Unknown word", "Times"])
        )

    def _calibrate(self) -> None:
        state, study = self.state, self.state.study
        source = self._path(study.settings.space)
        writable = study.folder not in (None, study_folder.EXAMPLE)
        home = self._path("spaces") if writable else source.parent
        out = free_path(home, f"{source.stem}-calibrated", ".npz")

        def work(progress: Progress) -> None:
            semantics.calibrate_space(
                source, out, keep=study.tables.token_counts, progress=progress
            )

        state.jobs.start(Work.SPACE, work, lambda _: state.change("Calibrate the Space", space=out))
