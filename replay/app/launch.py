"""Starting the application."""

import gc
import os
import re
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from replay.app import advice
from replay.formats.studies import study_folder

_NO_PLUGIN = re.compile("Could not (find|load) the Qt platform plugin")


def launch(study: str | None) -> int:
    folder = study_folder.EXAMPLE if study is None else Path(study)
    study_folder.check_is_study(folder)
    gc.disable()  # what is made from here until the window shows lasts as long as the window
    application = _application()
    from replay.app.window import Window

    window = Window()
    sys.excepthook = window.unexpected
    signal.signal(signal.SIGINT, lambda *_: window.close())
    gc.freeze()
    window.welcome()
    window.files.open(folder)
    window.show()
    status = application.exec()
    window.dispose()
    return status


def _application() -> QApplication:
    said: list[str] = []
    to_try = len(os.environ.get("QT_QPA_PLATFORM", "").split(";"))

    def instead_of_aborting(kind: QtMsgType, context: object, message: str) -> None:
        said.append(message)
        # With no console, Qt on Windows waits on a pop-up before its fatal message.
        failed = sum(bool(_NO_PLUGIN.match(line)) for line in said)
        if kind == QtMsgType.QtFatalMsg or (sys.platform == "win32" and failed == to_try):
            has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
            refused = any("could not connect" in line for line in said)
            no_display = sys.platform == "linux" and (refused or not has_display)
            print(
                f"replay: {advice.NO_DISPLAY if no_display else advice.MISSING_LIBRARY}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(2)

    qInstallMessageHandler(instead_of_aborting)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    application.setApplicationName("Replay")
    application.setOrganizationName("Replay")
    return application
