"""Asking where to write. Nothing is replaced without a question."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from replay.app.parts import messages


def new_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    """Whoever writes it must look at what is there."""
    options = QFileDialog.Option.DontConfirmOverwrite | QFileDialog.Option.ShowDirsOnly
    name = QFileDialog.getSaveFileName(parent, title, str(start), options=options)[0]
    return Path(name) if name else None


def results_folder(parent: QWidget, title: str, start: Path, pattern: str) -> Path | None:
    """`pattern` matches the files that would be written."""
    if not (name := QFileDialog.getExistingDirectory(parent, title, str(start))):
        return None
    taken = next(Path(name).glob(pattern), None)
    question = f"{name} already has {taken and taken.name}. Replace any files of the same names?"
    return Path(name) if not taken or messages.confirm(parent, question, "Replace") else None


def new_file(parent: QWidget, start: Path, kinds: Collection[str]) -> Path | None:
    """A name that ends in none of the `kinds` gets the ending of `start`."""
    offered = f"{start.suffix[1:].upper()} (*{start.suffix})"
    if not (name := QFileDialog.getSaveFileName(parent, "Save", str(start), offered)[0]):
        return None
    if Path(name).suffix.lower()[1:] in kinds:
        return Path(name)
    path = Path(name + start.suffix)
    question = f"{path} exists. Replace it?"
    return path if not path.exists() or messages.confirm(parent, question, "Replace") else None
