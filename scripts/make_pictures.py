"""Regenerates the manual's screenshots, gallery and animation from the simulated example."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QWidget

import replay
from replay.app.dialogs.export_dialog import ExportDialog
from replay.app.window import Window
from replay.formats.studies import study_folder
from replay.plotting.export.pixels import to_pillow

OUT = Path(__file__).resolve().parents[1] / "docs" / "pictures"
GALLERY = {
    "moment": {"fixation": 23},
    "one-column": {"panels": "page,similarities", "width_mm": 84, "grey": True},
    "journal": {"panels": "page,timeline", "style": "journal"},
    "lopez-2": {"paper": "lopez-2"},
    "lopez-3": {"paper": "lopez-3"},
    "lopez-6": {"paper": "lopez-6", "width_mm": 84},
    "kantor-1": {"paper": "kantor-1", "width_mm": 84},
    "leaving": {"panels": "leaving"},
    "readers": {"panels": "heat-all,readers"},
}


def keep(image: Image.Image, name: str) -> None:
    image.quantize(256, dither=Image.Dither.NONE).save(OUT / f"{name}.png", optimize=True)


def shoot(window: Window, name: str, subject: Callable[[], QWidget] | None = None) -> None:
    quiet = time.monotonic()
    while time.monotonic() - quiet < 0.5:
        QApplication.processEvents()
        quiet = time.monotonic() if window.state.jobs.running else quiet
    to_pillow((subject() if subject else window).grab().toImage()).save(
        OUT / f"{name}.png", optimize=True
    )


def screenshots() -> None:
    window = Window()
    window.set_appearance("Light")
    window.resize(1440, 860)
    window.show()
    window.files.open(study_folder.EXAMPLE)
    shoot(window, "window")
    window.exports.figure()
    shoot(window, "export", lambda: window.findChild(ExportDialog))
    window.findChild(ExportDialog).reject()
    window.workspace.show_side("Settings")
    window.workspace.tabs.setCurrentWidget(window.workspace.fit)
    shoot(window, "fit")
    window.dispose()


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        screenshots()
        result = replay.analyze(replay.load())
        for name, options in GALLERY.items():
            replay.figure(result, Path(scratch) / "figure.png", dpi=130, **options)
            with Image.open(Path(scratch) / "figure.png") as image:
                keep(image.convert("RGB"), name)
    replay.video(result, OUT / "replay.gif", fps=10, width_px=800)
