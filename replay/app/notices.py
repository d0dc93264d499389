"""What is wrong with the open study, one line at a time, with a button that does what it advises.

The line sits in the status bar, so its coming and going moves nothing.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame

from replay.analysis import checks
from replay.analysis.plausibility.gate import Gate
from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.files import Files
from replay.app.parts import messages, widgets
from replay.app.parts.short_label import ShortLabel
from replay.app.workspace import Workspace
from replay.progress import Progress

# Kinds of notice, besides the names of the checks in `checks.by_check`.
_UNSAVED, _IN_THE_FILES = "unsaved", "files"
_NAMES = re.compile(r" \(“.*?”[^“”()]*\)")  # a list of them, in brackets


class StudyNotice(NamedTuple):
    """One thing that is wrong with the open study, and its kind, which decides the remedy."""

    kind: str
    text: str

    @property
    def headline(self) -> str:
        """The notice's first sentence, without lists of names. A fault in the files is whole."""
        short = " ".join(_NAMES.sub("", self.text).split())
        return short if self.kind == _IN_THE_FILES else re.split(r"(?<=\.) (?=[A-Z])", short)[0]

    @property
    def key(self) -> str:
        """What is remembered of a dismissed notice.

        For a check it is the kind, so that the notice stays dismissed when its counts change.
        """
        return self.text if self.kind in (_UNSAVED, _IN_THE_FILES) else self.kind


class Remedy(NamedTuple):
    label: str
    run: Callable[[], object]


def remedies(
    workspace: Workspace, files: Files, show_manual: Callable[[str, str], object]
) -> dict[str, Remedy]:
    """The button for each kind of notice."""

    def show_folder() -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(workspace.state.study.folder)))

    def check_lines() -> None:
        workspace.show_side("Correct")
        workspace.state.tell(workspace.checking.start_queue())

    folder = Remedy("Show the Files", show_folder)
    quality = Remedy("Show Quality", lambda: workspace.tabs.setCurrentWidget(workspace.quality))
    space = Remedy("Choose a Space", lambda: workspace.show_side("Space"))
    return {
        _UNSAVED: Remedy("Save a Copy…", files.save_copy),
        _IN_THE_FILES: folder,
        "durations": folder,
        "misfit": Remedy(
            "How to Mend It", partial(show_manual, "importing", "does-the-gaze-fit-the-words")
        ),
        **dict.fromkeys(("no_words", "one_text"), Remedy("Import Again…", files.choose_imports)),
        **dict.fromkeys(("no_running_text", "odd_fixations"), quality),
        "a_line_off": Remedy("Check Them", check_lines),
        **dict.fromkeys(("vocabulary", "unknown_goals"), space),
        **dict.fromkeys(
            ("off_the_text", "idle_rules", "no_vertical_information", "unclear_lines"), quality
        ),
    }


class Notices(QFrame):
    """The status bar's line for the gravest notice that has not been dismissed."""

    def __init__(self, state: State, files: Files, remedies: Mapping[str, Remedy]) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.state, self.memory, self.remedies = state, files.memory, remedies
        self.shown: StudyNotice | None = None
        self._found: list[StudyNotice] = []
        self._unsaved: list[StudyNotice] = []
        self._dismissed: set[str] = set()
        self._gate: Gate | None = None
        self.text = ShortLabel()
        self.act = widgets.flat_button("Do what it advises", self._act)
        self.act.setObjectName("remedy")
        self.more = widgets.flat_button("Details", self.show_all, "Every notice, in full")
        tip = "Dismiss it for this study. Help › Notices About This Study still shows it"
        self.dismiss = widgets.named(widgets.flat_button("×", self._dismiss, tip), "Dismiss")
        parts = self.text, self.act, self.more, self.dismiss
        self.setLayout(widgets.row(*parts, margin=1, grow=self.text, gap=3))
        self._soon = QTimer(self, singleShot=True, interval=200)
        self._soon.timeout.connect(self._check)
        self.state.opened.connect(self._opened)
        self.state.analysed.connect(self._soon.start)
        files.saver.message.connect(self._not_saved)
        files.gated.connect(self._judge_by)

    @property
    def all(self) -> list[StudyNotice]:
        """Every notice about the study, dismissed or not, with the gravest first."""
        return [*self._unsaved, *self._found]

    def show_all(self) -> None:
        texts = "\n\n".join(notice.text for notice in self.all)
        messages.inform(self.window(), texts or "Nothing was found wrong with this study.")

    def _not_saved(self, text: str) -> None:
        self._unsaved = [StudyNotice(_UNSAVED, text)]
        self._show()

    def _judge_by(self, gate: Gate) -> None:
        self._gate = gate
        self._soon.start()

    def _opened(self) -> None:
        self._dismissed = set(self.memory.dismissed.get(str(self.state.study.folder), ()))
        self._found, self._unsaved, self._gate = [], [], None
        self._show()

    def _check(self) -> None:
        whole, gate, study = self.state.fresh, self._gate, self.state.study

        def find(_: Progress) -> list[StudyNotice]:
            faults = gate.faults(study.corrections, study.settings) if gate else []
            wrong = [f"Results are wrong until this is settled. {fault}" for fault in faults]
            by_check = checks.by_check(whole) if whole else {}
            problems = checks.problems(whole) if whole else []
            kinds = {text: name for name, text in by_check.items()}
            texts = [*wrong, *problems, *study.notes]
            return [StudyNotice(kinds.get(text, _IN_THE_FILES), text) for text in texts]

        def found(notices: list[StudyNotice]) -> None:
            self._found = notices
            self._show()

        if whole or not self._found:
            self.state.jobs.start(Work.CHECKS, find, found)

    def _show(self) -> None:
        waiting = [notice for notice in self.all if notice.key not in self._dismissed]
        self.shown = notice = waiting[0] if waiting else None
        self.setVisible(notice is not None)
        if notice:
            remedy = self.remedies.get(notice.kind)
            self.act.setVisible(remedy is not None)
            self.act.setText(remedy.label if remedy else "")
            self.act.setAccessibleName(self.act.text())
            self.more.setText(f"Details, and {len(waiting) - 1} More" if waiting[1:] else "Details")
            widgets.named(self.text, notice.headline, notice.text).setText(notice.headline)

    def _act(self) -> None:
        if self.shown:
            self.remedies[self.shown.kind].run()

    def _dismiss(self) -> None:
        if self.shown:
            self._dismissed.add(self.shown.key)
            if self.shown.kind != _UNSAVED:  # next time, other work would be at stake
                self.memory.dismiss(str(self.state.study.folder), self.shown.key)
            self._show()
