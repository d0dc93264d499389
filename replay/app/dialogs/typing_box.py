"""Typing the text of a picture, from which its word boxes are then found."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from replay.app.parts import widgets
from replay.errors import InputError
from replay.formats.output import replacing
from replay.importing.import_options import ImportOptions
from replay.importing.stimuli.pictures import from_picture
from replay.importing.stimuli.typesetting import Text

_PROMPT = "Replay cannot read pictures. For a Gap, type all the words of this one here, in order."


class TypingBox(QWidget):
    typed = Signal(object, str)  # the picture, and its text

    def __init__(self) -> None:
        super().__init__(visible=False)
        self.picture: Path | None = None
        self._drafts: dict[Path | None, str] = {}
        self.text = widgets.named(QPlainTextEdit(placeholderText=_PROMPT), "The picture's text")
        self.text.setFixedHeight(62)
        self.button = widgets.button(
            "Find the Words",
            lambda: self.typed.emit(self.picture, self.text.toPlainText()),
            "Saves the text beside the picture, under its name, and imports it too",
        )
        self.setLayout(widgets.row(self.text, self.button, grow=self.text))

    def ask_for(self, picture: Path | None) -> None:
        if picture != self.picture:
            self._drafts[self.picture], self.picture = self.text.toPlainText(), picture
            self.text.setPlainText(self._drafts.get(picture, ""))
        self.setVisible(picture is not None)


def save_text(picture: Path, text: str, options: ImportOptions) -> Path:
    """Only text that fits the picture is saved."""
    if (path := picture.with_suffix(".txt")).exists():
        raise InputError(f"{path}: this file is there already. Use Add Files to import it.")
    from_picture(picture, Text.split(Path("the box"), text), options)
    with replacing(path) as scratch:
        scratch.write_text(text.strip() + "\n", "utf-8")
    return path
