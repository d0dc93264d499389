"""Buttons under the side panel that lead to the user's own data, until a study of theirs is
open."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.formats.studies.study_folder import EXAMPLE


class OwnData(QFrame):
    import_asked = Signal()
    open_asked = Signal()
    try_asked = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("welcome")
        tip = "Your tracker's files, with their word boxes, pictures or texts"
        importing = widgets.button("Import Your Data…", self.import_asked.emit, tip)
        importing.setObjectName("primary")
        opening = widgets.button("Open a Study…", self.open_asked.emit, "One imported before")
        hint = messages.label("Or drop your tracker's files on the window.", role="hint")
        tip = "Read two goals in your browser, with no tracker, and see your reading replayed"
        trying = widgets.button("Try It Yourself…", self.try_asked.emit, tip)
        own = widgets.row(importing, opening)
        self.setLayout(widgets.column(trying, own, hint, margin=8, gap=4))
        state.opened.connect(lambda: self.setVisible(state.study.folder == EXAMPLE))
