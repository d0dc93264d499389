"""Qt for drawing, with the bundled fonts, so that a figure is the same on every machine."""

import sys
import threading
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGuiApplication

SANS, MONO = "Liberation Sans", "Liberation Mono"
# What an SVG viewer should use instead. These have the same widths.
STAND_INS = {SANS: "Arial, Helvetica, sans-serif", MONO: "'Courier New', Courier, monospace"}
SMALLEST = 10  # pixels of 1/96 inch: 7.5 pt
_FOLDER = Path(__file__).resolve().parents[2] / "data" / "fonts"


@cache
def start() -> object:
    """Makes drawing possible. Outside the window it needs no display."""
    # On Windows there is always a display, and the offscreen platform would see no system fonts.
    platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
    application = QGuiApplication.instance() or QGuiApplication(["replay", *platform])
    for path in sorted(_FOLDER.glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))
    return application


def font(family: str, size: int, bold: bool = False) -> QFont:
    return _font(family, size, bold, threading.get_ident())[0]


def width(text: str, family: str, size: int, bold: bool = False) -> float:
    return _width(text, family, bold) * size / 100


@lru_cache(maxsize=50_000)
def _width(text: str, family: str, bold: bool) -> float:
    return _font(family, 100, bold, threading.get_ident())[1].horizontalAdvance(text)


@lru_cache(maxsize=500)
def _font(family: str, size: int, bold: bool, thread: int) -> tuple[QFont, QFontMetricsF]:
    """A font's engine belongs to the thread that first used it, so each thread has its own."""
    made = QFont(family)
    made.setPixelSize(size)
    made.setBold(bold)
    # Unhinted, text is as wide at 600 dpi as on the screen.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made, QFontMetricsF(made)
