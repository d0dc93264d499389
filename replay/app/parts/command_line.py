"""The command that does what a dialog does, folded away."""

from PySide6.QtWidgets import QLineEdit

from replay.app.parts import widgets
from replay.app.parts.fold import Fold


class CommandLine(Fold):
    def __init__(self) -> None:
        line = widgets.named(QLineEdit(readOnly=True), "The command that does this")
        super().__init__("As a command", line)
        self.line = line

    def text(self) -> str:
        return self.line.text()

    def show_command(self, command: str) -> None:
        self.line.setText(command)
        self.line.setCursorPosition(0)
