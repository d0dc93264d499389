"""Typing the text of a picture, from which its word boxes are then found."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from replay.app.core.jobs import Jobs
from replay.app.parts import messages, widgets
from replay.errors import InputError
from replay.formats.output import replacing
from replay.importing.import_options import ImportOptions
from replay.importing.stimuli.pictures import ocr
from replay.importing.stimuli.pictures.word_finding import from_picture
from replay.importing.stimuli.typesetting import Text

_PROMPT = "For a Gap, type the words of this picture here, in order."
_READING = "Tesseract is reading the picture…"
_CONFIRM = "This is Tesseract's reading. Check it against the picture, and correct it."


class TypingBox(QWidget):
    typed = Signal(object, str)  # the picture, and its text

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(visible=False)
        self._jobs, self._kind = jobs, object()
        self._readings: dict[Path | None, str] = {}  # Tesseract's
        self.hint = messages.label(role="hint")
        self.picture: Path | None = None
        self._drafts: dict[Path | None, str] = {}
        self.text = widgets.named(
            QPlainTextEdit(placeholderText=_PROMPT, tabChangesFocus=True), "The picture's text"
        )
        self.text.setFixedHeight(90)
        self.button = widgets.button(
            "Find the Words",
            lambda: self.typed.emit(self.picture, self.text.toPlainText()),
            "Saves the text beside the picture, under its name, and imports it too",
        )
        entry = widgets.row(self.text, self.button, grow=self.text)
        self.setLayout(widgets.column(self.hint, entry))

    @property
    def unsaved(self) -> bool:
        """Whether the user has typed anything that is not in a picture's text file."""
        return any(
            picture
            and text.strip() not in ("", self._readings.get(picture))
            and not picture.with_suffix(".txt").exists()
            for picture, text in (self._drafts | {self.picture: self.text.toPlainText()}).items()
        )

    def ask_for(self, picture: Path | None) -> None:
        if picture != self.picture:
            self._drafts[self.picture], self.picture = self.text.toPlainText(), picture
            self.text.setPlainText(self._drafts.get(picture, ""))
            self._say(_CONFIRM if self._readings.get(picture) else "")
            self.stop()
            if picture and picture not in self._readings and ocr.is_available():
                self._say(_READING)
                self._jobs.start(
                    self._kind, lambda _: ocr.read_text(picture), self._offer, self._say
                )
        self.setVisible(picture is not None)

    def stop(self) -> None:
        self._jobs.drop(self._kind)

    def _offer(self, reading: str) -> None:
        """Never in place of what the user has begun to type."""
        self._readings[self.picture] = reading = "" if self.text.toPlainText() else reading
        self._say(_CONFIRM if reading else "")
        if reading:
            self.text.setPlainText(reading)

    def _say(self, hint: str) -> None:
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))


def save_text(picture: Path, text: str, options: ImportOptions) -> Path:
    """Only text that fits the picture is saved."""
    if (path := picture.with_suffix(".txt")).exists():
        raise InputError(f"{path}: this file is there already. Use Add Files to import it.")
    from_picture(picture, Text.split(Path("the box"), text), options)
    with replacing(path) as scratch:
        scratch.write_text(text.strip() + "\n", "utf-8")
    return path
