"""Starts Qt for drawing, with the bundled fonts, so that a figure is the same on every machine."""

import os
import sys
import threading
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF
from PySide6.QtWidgets import QApplication

SANS, MONO = "Liberation Sans", "Liberation Mono"
# What an SVG viewer should use instead. These have the same widths.
STAND_INS = {SANS: "Arial, Helvetica, sans-serif", MONO: "'Courier New', Courier, monospace"}
SMALLEST = 10  # pixels of 1/96 inch: 7.5 pt
_FOLDER = Path(__file__).resolve().parents[2] / "data" / "fonts"


def start(on_display: bool = False) -> None:
    """Makes drawing possible, with or without a display.

    Qt allows one application in a process, so it is one that can show widgets too. A caller's own
    windows would be invisible off screen: `on_display` uses the display if there is one.
    """
    if not QApplication.instance():
        # Each platform that is tried and cannot start would print a complaint.
        handler = qInstallMessageHandler(lambda *_: None)
        # A figure takes nothing from the desktop's theme, and asking for it can fail on Windows.
        QApplication.setDesktopSettingsAware(sys.platform != "win32")
        QApplication(["replay", "-platform", _platforms(on_display)])
        qInstallMessageHandler(handler)
    _add_fonts()


def _platforms(on_display: bool) -> str:
    if sys.platform == "win32":
        return "windows"  # which always has a display; off screen, Qt sees no system fonts
    if not on_display or threading.current_thread() is not threading.main_thread():
        return "offscreen"
    # Wayland's own library complains when it is tried in vain.
    on_linux = "xcb;wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    usual = "cocoa" if sys.platform == "darwin" else on_linux
    return f"{os.environ.get('QT_QPA_PLATFORM') or usual};offscreen"


@cache
def _add_fonts() -> None:
    # Listing the system's fonts later would replace ours with any of the same name.
    QFontDatabase.families()
    for path in sorted(_FOLDER.glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))


def font(family: str, size: int, bold: bool = False) -> QFont:
    return _font(family, size, bold, threading.get_ident())[0]


def width(text: str, family: str, size: int, bold: bool = False) -> float:
    """The width of a line of text in pixels, in type of `size` pixels."""
    return _width(text, family, bold) * size / 100


@lru_cache(maxsize=50_000)
def _width(text: str, family: str, bold: bool) -> float:
    return _font(family, 100, bold, threading.get_ident())[1].horizontalAdvance(text)


@lru_cache(maxsize=500)
def _font(family: str, size: int, bold: bool, thread: int) -> tuple[QFont, QFontMetricsF]:
    """A font and its metrics. They are cached for each thread, since a font's engine belongs to the
    thread that first used it."""
    made = QFont(family)
    made.setPixelSize(size)
    made.setBold(bold)
    # Unhinted, text is as wide at 600 dpi as on the screen.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made, QFontMetricsF(made)
