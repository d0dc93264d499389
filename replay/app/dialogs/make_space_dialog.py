"""Making a semantic space for another language."""

from collections.abc import Iterable

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QWidget

from replay.api import semantics
from replay.app.core.state import State
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.inputs import Choice
from replay.formats import spaces
from replay.semantics.encoder import LANGUAGES

_HINT = (
    "This takes a few minutes, and fetches an encoder of 470 MB from Hugging Face the first time. "
    "The space has the language's commonest words and those of your texts, which stay on this "
    "computer."
)


class MakeSpaceDialog(TaskDialog):
    made = Signal(str)  # the space's file

    def __init__(self, parent: QWidget, state: State, words: Iterable[str]) -> None:
        """`words` are those of the user's texts, which go into the space however rare they are."""
        super().__init__(parent, state, "Make a Space", "Make…")
        self.words, self.language = words, widgets.named(Choice(), "Language")
        own = QLocale().name().partition("_")[0]
        self.language.offer(LANGUAGES, own if own in LANGUAGES.keys() - spaces.BUNDLED else "de")
        choice = widgets.row("Language", self.language, grow=self.language)
        self.fill(widgets.column(messages.label(_HINT, role="hint"), choice, None))
        self.resize(560, 170)

    def go(self) -> None:
        language, words = self.language.value, self.words
        start = self.state.out_folder / f"{language}.npz"
        if not (out := choosing.new_file(self, start, ("npz", "txt", "vec"))):
            return

        def done(_: object) -> None:
            self.state.saved("", out)
            self.accept()
            self.made.emit(str(out))

        self.run(
            lambda report: semantics.make_space(language, out, keep=words, progress=report), done
        )
