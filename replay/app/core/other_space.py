"""The visible screen in a second space, whose Gap is overlaid."""

from functools import partial

import numpy as np

from replay.analysis.analysis import Analysis
from replay.analysis.moment import Moment, Scanpath
from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.formats import spaces
from replay.formats.studies.named_files import with_settings
from replay.semantics.space import Space


class OtherSpace:
    def __init__(self, state: State) -> None:
        self.state = state
        self._read: tuple[str, Space] | None = None
        self._pair: tuple[Scanpath, Scanpath] | None = None  # a screen, and the same in this space

    def at(self, moment: Moment) -> Moment | None:
        """The same moment in the other space; None if none is chosen, or while it is being read."""
        state, name, scanpath = self.state, self.state.view.other_space, moment.scanpath
        if not name:
            self._read = self._pair = None
            return None
        if not self._read or self._read[0] != name:
            if Work.OTHER_SPACE not in state.jobs.running:
                work = partial(spaces.for_study, with_settings(state.study, space=name))
                state.jobs.start(Work.OTHER_SPACE, work, partial(self._got, name), self._failed)
            return None
        if not self._pair or self._pair[0] is not scanpath:
            study = state.study.trials_of(np.array([state.presentation]))
            trial = Analysis.of(study, self._read[1], state.whole)
            self._pair = scanpath, Scanpath(trial, scanpath.presentation - scanpath.in_trial.start)
        return Moment(self._pair[1], moment.fixation)

    def _got(self, name: str, space: Space) -> None:
        self._read, self._pair = (name, space), None
        self.state.moved.emit()

    def _failed(self, message: str) -> None:
        self.state.set_view(other_space="")
        if message:
            self.state.refused.emit(message)
