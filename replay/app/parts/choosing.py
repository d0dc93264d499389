"""Asking where to write. Nothing is replaced without a question."""

import os
from collections.abc import Collection
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QWidget

from replay.app.parts import messages, widgets


class _FolderDialog(QDialog):
    """A dialog that names a new folder or picks an old one. None of Qt's own does both."""

    def __init__(self, parent: QWidget, title: str, start: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.name = widgets.named(QLineEdit(str(start.absolute())), "Folder")
        self.name.setMinimumWidth(460)
        self.name.setSelection(len(self.name.text()) - len(start.name), len(start.name))
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        place = widgets.row("Folder", self.name, widgets.button("Browse…", self._browse))
        hint = messages.label("It is made if it is not there.", wrap=False, role="hint")
        self.setLayout(widgets.column(place, widgets.row(hint, buttons), margin=12))

    def _browse(self) -> None:
        near = str(Path(self.name.text()).parent)
        self.name.setText(
            QFileDialog.getExistingDirectory(self, "Choose", near) or self.name.text()
        )


def folder(parent: QWidget, title: str, start: Path) -> Path | None:
    """Ask for a folder to write to; None if cancelled.

    It may exist already, so the caller must look at what is there.
    """
    dialog = _FolderDialog(parent, title, start)
    name = dialog.name.text().strip() if dialog.exec() else ""
    dialog.deleteLater()
    # A bare name means one beside the folder proposed.
    return start.absolute().parent / os.path.expanduser(name) if name else None  # noqa: PTH111 - Path's raises


def results_folder(parent: QWidget, title: str, start: Path, pattern: str) -> Path | None:
    """Ask for a folder for results, and confirm if it holds some already; None if cancelled.

    `pattern` matches the files that would be written.
    """
    if not (chosen := folder(parent, title, start)) or not (
        taken := next(chosen.glob(pattern), None)
    ):
        return chosen
    question = (
        f"{chosen} already has {taken.name}. Replace the results that Replay saved there? "
        "Files of your own, and any that you have edited, are never replaced."
    )
    return chosen if messages.confirm(parent, question, "Replace") else None


def new_file(parent: QWidget, start: Path, kinds: Collection[str]) -> Path | None:
    """Ask for a file to write; None if cancelled.

    A name that ends in none of the `kinds`, such as "png", gets the ending of `start`.
    """
    offered = f"{start.suffix[1:].upper()} (*{start.suffix})"
    if not (name := QFileDialog.getSaveFileName(parent, "Save", str(start), offered)[0]):
        return None
    if Path(name).suffix.lower()[1:] in kinds:
        return Path(name)
    path = Path(name + start.suffix)
    question = f"{path} exists. Replace it?"
    return path if not path.exists() or messages.confirm(parent, question, "Replace") else None
