"""Going through the listed screens to check their lines."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from replay.analysis import line_queue
from replay.app.parts import messages, widgets
from replay.app.sidebar.trial_list import TrialList
from replay.app.views.corrector import Corrector
from replay.arrays import Ints
from replay.phrases import counted

_WAIT = "The other screens are still being analysed."
_ONLY_AUTO = "Only “auto” lines have a confidence."
_QUEUE = "Lists the screens that are not yet checked, with the most expected errors first"
_ACCEPT = "Saves that this screen's lines are right, and shows the next screen of the list"


class Checking(QWidget):
    """The buttons for checking screens' lines, one screen after another.

    Each step keeps to the list's filter and order, and returns a message for the user, or "".
    """

    def __init__(self, corrector: Corrector, trial_list: TrialList) -> None:
        super().__init__()
        self.state, self.corrector, self.trial_list = corrector.state, corrector, trial_list
        self.progress = messages.label(role="hint")
        self.checked = QCheckBox("This screen is checked")

        def button(text: str, step: Callable[[], str], tip: str) -> QPushButton:
            return widgets.button(text, lambda: self.state.tell(step()), tip)

        parts = (
            button("Start the Queue (Q)", self.start_queue, _QUEUE),
            self.progress,
            widgets.row(
                button("Next Doubt (D)", self.next_doubtful, "Selects the next doubtful fixation"),
                button("Accept, and Next (V)", self.accept, _ACCEPT),
            ),
            self.checked,
        )
        column = widgets.column(*parts)
        column.setContentsMargins(10, 10, 10, 0)
        self.setLayout(column)
        self.checked.clicked.connect(corrector.mark_checked)
        self.state.scanpath_changed.connect(self._show_screen)
        for signal in (self.state.opened, self.state.analysed):
            signal.connect(self._show_progress)

    def start_queue(self) -> str:
        """Lists the screens still to be checked, and shows the one with most expected errors."""
        if self.state.study.settings.lines != "auto":
            return _ONLY_AUTO
        if not self.state.whole:
            return _WAIT
        trials = self.trial_list
        queue = trials.listing.changed(only="queue", sort="none", descending=False, group="")
        trials.show_listing(queue, trials.columns)
        if not len(trials.listed):
            return "No screen is left to check."
        self.state.show(trials.listed[0])
        return ""

    def accept(self) -> str:
        """Saves the screen as checked, and shows the next one of the list."""
        accepted = self.state.presentation
        self.corrector.accept(partial(self.trial_list.step, 1))
        return "Checked. That was the list's last screen." * (self.state.presentation == accepted)

    def next_doubtful(self) -> str:
        """Selects the next place to check, on this screen or on a later one of the list."""
        state = self.state
        if state.study.settings.lines != "auto":
            return _ONLY_AUTO
        places = line_queue.places_to_check(state.moment.scanpath)
        # With nothing selected, the first fixation has not been looked at yet.
        later = places[places >= state.moment.fixation + bool(state.selection)]
        if not len(later):
            if not state.whole:
                return _WAIT
            following = self._following()
            for presentation in following[line_queue.with_doubts(state.whole)[following]]:
                state.show(presentation)
                if len(places := line_queue.places_to_check(state.moment.scanpath)):
                    break
            if not len(later := places):
                return "No fixation of the listed screens is doubtful."
        state.seek(int(later[0]))
        state.select(frozenset([state.moment.fixation]))
        return ""

    def _show_screen(self) -> None:
        scanpath = self.state.moment.scanpath
        self.checked.setChecked(bool(scanpath.trace.gaze.checked[scanpath.presentation]))

    def _show_progress(self) -> None:
        if not (whole := self.state.whole):
            self.progress.setText(_WAIT)
            return
        text = f"{counted(int(whole.trace.gaze.checked.sum()), 'screen')} checked"
        if whole.trace.gaze.expectation:
            text += f", and {line_queue.in_queue(whole).sum():,} in the queue"
        if scattered := line_queue.too_scattered(whole).sum():
            text += f". It leaves out {scattered:,} whose gaze is too scattered to correct by hand"
        self.progress.setText(f"{text}.")

    def _following(self) -> Ints:
        """The other listed screens: those after this one, and then those before it."""
        listed = self.trial_list.listed
        here = np.flatnonzero(listed == self.state.presentation)
        return np.roll(listed, -here[0])[1:] if len(here) else listed
