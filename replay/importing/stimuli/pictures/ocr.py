"""Tesseract's reading of a picture, as a draft of its text for the user to confirm."""

import io
import shutil
import subprocess
from pathlib import Path

from PIL import Image

from replay.importing.stimuli.pictures.ink import letters_on_white

_PATIENCE = 60  # seconds; a screen takes about one
_ENLARGEMENT = 2  # Tesseract is trained on print, whose letters have more pixels than a screen's
_MOST_LANGUAGES = 4  # each one costs time; with more installed, only English is used


def is_available() -> bool:
    return shutil.which("tesseract") is not None


def read_text(picture: Path) -> str:
    """Line by line; empty where Tesseract is absent, fails or finds none."""
    if not (program := shutil.which("tesseract")):
        return ""
    shown = letters_on_white(picture)
    shown = shown.resize([_ENLARGEMENT * side for side in shown.size], Image.Resampling.BICUBIC)
    data = io.BytesIO()
    shown.save(data, "PPM")
    languages = [name for name in _run(program, "--list-langs").splitlines()[1:] if name != "osd"]
    chosen = ["-l", "+".join(languages)] if 0 < len(languages) <= _MOST_LANGUAGES else []
    lines = _run(program, "stdin", "stdout", *chosen, given=data.getvalue()).splitlines()
    # It puts blank lines inside widely spaced paragraphs, and the layout tells them apart anyway.
    return "\n".join(filter(str.strip, lines))


def _run(*command: str, given: bytes = b"") -> str:
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, timeout=_PATIENCE, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")
