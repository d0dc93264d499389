"""The window's one mutable object: the study, its analysis and the cursor.

Widgets talk to it, and never to each other. An edit swaps one frozen study for another; the
visible trial is analysed at once, and the whole study in the background.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from replay.analysis.analysis import Analysis
from replay.analysis.moment import Moment, Scanpath
from replay.app.core.jobs import FOR_THE_OPEN_STUDY, Jobs, Work
from replay.app.core.undo import Edit
from replay.errors import InputError
from replay.fitting.fit import Fit
from replay.formats import spaces
from replay.formats.studies.named_files import with_settings
from replay.formats.studies.study_folder import EXAMPLE
from replay.plotting.canvas.theme import LIGHT
from replay.plotting.figure_options import FigureOptions
from replay.progress import Progress
from replay.semantics.space import Space
from replay.study.corrections import Corrections
from replay.study.study import Study

_SETTLED = 120  # ms without an edit before the whole study is analysed again


class State(QObject):
    """The open study, its analysis and the moment shown, with a signal for each kind of change."""

    opened = Signal()
    edited = Signal()
    analysed = Signal()
    fitted = Signal()
    scanpath_changed = Signal()
    moved = Signal()
    restyled = Signal()
    refused = Signal(str)
    message = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs, self.undo = Jobs(self), QUndoStack(self)
        self._study: Study | None = None
        self.whole: Analysis | None = None  # may lag behind the study
        self.fit: Fit | None = None  # of the study as it is now, once the Fit tab has made it
        self._moment: Moment | None = None
        self.presentation = 0
        self.out_folder = Path()  # where saving starts from
        self.theme = LIGHT.on_screen()
        self.view = FigureOptions()  # layers, level and the like, which exports start from
        self.selection: frozenset[int] | None = None  # fixations, while correcting
        self._trial: Analysis | None = None
        self._trial_number = -1
        self._spaces: dict[tuple[str, str], Space] = {}
        self._settle = QTimer(self, singleShot=True, interval=_SETTLED)
        self._settle.timeout.connect(self._analyse)

    @property
    def is_open(self) -> bool:
        """Whether a study is open. Until one is, `study` and `moment` raise `LookupError`."""
        return self._moment is not None

    @property
    def study(self) -> Study:
        if self._study is None:
            raise LookupError("No study is open")
        return self._study

    @property
    def moment(self) -> Moment:
        if self._moment is None:
            raise LookupError("No study is open")
        return self._moment

    @property
    def fresh(self) -> Analysis | None:
        """The whole study's analysis, unless an edit has outdated it."""
        return self.whole if self.whole and self.whole.study is self._study else None

    @property
    def space(self) -> Space:
        return self._spaces[_space_key(self.study)]

    def open(self, study: Study, presentation: int, trial: Analysis) -> None:
        """Make a study the open one, at a presentation. `trial` is the analysis of its trial."""
        self.jobs.drop(*FOR_THE_OPEN_STUDY)
        self.undo.clear()
        self.fit = None  # of the study before, which must not be drawn over this one
        self._study, self.whole, self._trial = study, None, trial
        self._trial_number = int(study.tables.presentations.trial[presentation])
        self._spaces = {_space_key(study): trial.space}
        self.out_folder = study.folder if study.folder and study.folder != EXAMPLE else Path()
        self.view = self.view.changed(readers=(), other_space="", tint="", compare="", height_mm=0)
        self.show(presentation)
        self.opened.emit()
        self._settle.start()

    def show(self, presentation: int, fixation: int = 0) -> None:
        self.presentation = int(presentation)
        self.selection = None if self.selection is None else frozenset()
        self._refresh(fixation)

    def show_visit(self, analysis: Analysis, visit: int) -> None:
        presentation = int(analysis.trace.visits.presentation[visit])
        self.show(presentation, Scanpath(analysis, presentation).ends_of(visit)[0])

    def seek(self, fixation: int) -> None:
        moment = self.moment
        if (fixation := min(max(fixation, 0), len(moment.scanpath) - 1)) != moment.fixation:
            self._moment = Moment(moment.scanpath, fixation)
            self.moved.emit()

    def saved(self, what: str, path: Path) -> None:
        self.out_folder = path.parent
        self.tell(f"Saved {what}{path}")

    def tell(self, text: str) -> None:
        if text:
            self.message.emit(text)

    def set_fit(self, fit: Fit | None) -> None:
        self.fit = fit
        self.fitted.emit()

    def set_view(self, **changes: Any) -> None:
        self.view = self.view.changed(**changes)
        self.moved.emit()

    def select(self, fixations: frozenset[int] | None) -> None:
        self.selection = fixations
        if fixations and not self._holds_trial:
            self._analyse_trial()  # now, so that the correction that follows has less to do
        self.moved.emit()

    def change(self, text: str = "", **settings: Any) -> None:
        """Change settings as one undoable step named `text`. Bad values emit `refused`."""
        if not self.is_open:
            return
        try:
            study = with_settings(self.study, **settings)
        except InputError as error:
            self._refuse(str(error))
            return
        titles = ", ".join(study.settings.fields()[name].title for name in settings)
        checked = {name: getattr(study.settings, name) for name in settings}
        self.edit(text or f"Change {titles}", lambda now: now.with_settings(**checked), not text)

    def correct(self, text: str, corrections: Corrections, merge: bool = False) -> None:
        """Replace the study's corrections, as one undoable step named `text`."""
        self.edit(text, lambda now: replace(now, corrections=corrections), merge)

    def edit(self, text: str, change: Callable[[Study], Study], merge: bool = False) -> None:
        """Apply `change` to the study, as one undoable step named `text`.

        If the result needs another space, that is read first. With `merge`, edits of the same name
        in quick succession are one step.
        """
        study = change(self.study)
        if _space_key(study) not in self._spaces:

            def loaded(space: Space) -> None:
                self._spaces[_space_key(study)] = space
                self.edit(text, change)

            self.jobs.start(Work.SPACE, partial(spaces.for_study, study), loaded, self._refuse)
        elif study != self.study:
            self.undo.push(Edit(self.adopt, text, self.study, study, merge))

    def use_new_space(self, path: str) -> None:
        """Switch to a space whose file was just written. It is read anew, even if read before."""
        if not self.is_open:
            return
        study = with_settings(self.study, space=path)

        def loaded(space: Space) -> None:
            self._spaces[_space_key(study)] = space
            self.change("Change the Space", space=path)
            self.adopt(replace(self.study))

        self.jobs.start(Work.SPACE, partial(spaces.for_study, study), loaded, self._refuse)

    def adopt(self, study: Study) -> None:
        """Put an edited study in place of the open one, with no undo step, and analyse it again."""
        self._study = study
        self.jobs.drop(Work.ANALYSIS)
        self._refresh(self.moment.fixation)
        self._settle.start()
        self.edited.emit()

    def _refuse(self, message: str) -> None:
        self.edited.emit()  # forms go back to what holds
        if message:
            self.refused.emit(message)

    def _refresh(self, fixation: int) -> None:
        if whole := self.fresh:
            scanpath = Scanpath(whole, self.presentation)
        else:
            first = self.study.tables.presentations.in_trial(self.presentation).start
            scanpath = Scanpath(self._analyse_trial(), self.presentation - first)
        self._moment = Moment(scanpath, min(fixation, len(scanpath) - 1))
        self.scanpath_changed.emit()
        self.moved.emit()

    @property
    def _holds_trial(self) -> bool:
        """Whether the trial that was last analysed alone is the one shown."""
        return bool(self.study.tables.presentations.trial[self.presentation] == self._trial_number)

    def _analyse_trial(self) -> Analysis:
        """Analyse the trial shown, alone, using again whatever still holds."""
        if self._trial and self._holds_trial:
            before = self._trial.study
            trial = replace(self.study, tables=before.tables, excerpt=before.excerpt)
            self._trial = Analysis.of(trial, self.space, self._trial)
        else:
            trial = self.study.trials_of(np.array([self.presentation]))
            self._trial = Analysis.of(trial, self.space, self.whole)  # which knows the drift
        self._trial_number = int(self.study.tables.presentations.trial[self.presentation])
        return self._trial

    def analysing(self) -> Callable[[Progress], Analysis]:
        """The work of analysing the whole study as it is now, for another thread."""
        return partial(Analysis.of, self.study, self.space, self.whole)

    def _analyse(self) -> None:
        def work(progress: Progress) -> Analysis:
            analysis = analysing(progress)
            # The window needs these, and they are slow for a large study.
            _ = analysis.study.variables.conditions, analysis.left_out
            return analysis

        def done(analysis: Analysis) -> None:
            self.whole = analysis
            self.analysed.emit()

        if self.is_open:
            analysing = self.analysing()
            self.jobs.start(Work.ANALYSIS, work, done)

    def catch_up(self) -> None:
        """Analyses the whole study, if that was cancelled."""
        if not self.fresh and Work.ANALYSIS not in self.jobs.running:
            self._settle.start()

    def close(self) -> None:
        self._settle.stop()
        self.jobs.close()


def _space_key(study: Study) -> tuple[str, str]:
    return study.settings.space, study.settings.function_words
