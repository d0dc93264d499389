"""Dialogs and labels that show users' text as typed, never as HTML."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget


def label(text: str = "", wrap: bool = True, role: str = "") -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setIndent(0)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    made.setText(text)
    return made


def tooltip(text: str) -> str:
    return f'<div style="white-space: pre-wrap">{html.escape(text)}</div>' if text else ""


def _box(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "Replay", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    return box


def tell(
    parent: QWidget, text: str, details: str = "", icon: QMessageBox.Icon = QMessageBox.Icon.Warning
) -> None:
    """Show a message box, and return at once. The box stays until it is dismissed."""
    box = _box(parent, text, icon)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def inform(parent: QWidget, text: str, details: str = "") -> None:
    tell(parent, text, details, QMessageBox.Icon.Information)


def ask(parent: QWidget, text: str, answers: Sequence[str]) -> str:
    """Ask a question, and return the answer that was chosen.

    The last answer must be the safe one, as Escape gives it.
    """
    box = _box(parent, text, QMessageBox.Icon.Question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setEscapeButton(buttons[-1])
    box.setDefaultButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    answer = answers[buttons.index(clicked) if clicked in buttons else -1]
    box.deleteLater()
    return answer


def confirm(parent: QWidget, text: str, verb: str) -> bool:
    return ask(parent, text, (verb, "Cancel")) == verb
