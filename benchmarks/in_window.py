"""The cases that need the window. Each frame is painted before its time is taken."""

import gc
import os
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from timing import main, megabytes, timed

os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # as the program does


def _open(source: Path, out: Path) -> Any:
    from PySide6.QtCore import QSettings, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from replay.app.window import Window

    QApplication.instance() or QApplication([])
    qInstallMessageHandler(
        lambda kind, context, text: "does not support" in text or sys.exit(f"Qt: {text}")
    )
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(out))
    window = Window()
    gc.freeze()  # as the program does
    window.files.saver.save = lambda: None
    window.files.may_leave = lambda: True
    window.files.open(source)
    window.resize(1600, 950)
    window.show()
    _wait(lambda: window.state.fresh)
    return window


def _wait(done: Callable[[], object]) -> None:
    from PySide6.QtWidgets import QApplication

    while not done():
        QApplication.processEvents()
        time.sleep(0.002)
    QApplication.processEvents()


def _each(window: Any, step: Callable[[int], object], count: int) -> dict[str, float]:
    from PySide6.QtWidgets import QApplication

    seconds = sorted(
        timed(lambda n=n: (step(n), QApplication.processEvents())) for n in range(count)
    )
    window.dispose()
    return {"seconds": sum(seconds) / count, "slowest": seconds[-1]}


def launch(source: Path, out: Path) -> None:
    """The program itself, up to the moment at which a page is on the screen."""
    gc.disable()  # as the program does for its own imports
    from PySide6.QtCore import QSettings, QTimer

    from replay.__main__ import run
    from replay.app.views.page_view import PageView

    def leave() -> None:
        print(f'{{"result": null, "megabytes": {megabytes()}}}', flush=True)
        os._exit(0)

    def paint(view: PageView, event: Any, usual: Any = PageView.paintEvent) -> None:
        usual(view, event)
        if view.chart:
            QTimer.singleShot(0, leave)

    PageView.paintEvent = paint
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(out))
    sys.argv[1:] = [] if source.name == "example" else [str(source)]
    run()


def frames(source: Path, out: Path, direction: str) -> dict[str, float]:
    """A new fixation in every frame, all through the screen.

    Every frame counts: the jump to the first, and those that run beside the study's checks.
    """
    window = _open(source, out)
    count = len(window.state.moment.scanpath)
    order = range(count)[:: int(direction)]
    return _each(window, lambda n: window.state.seek(order[n % count]), max(count, 500))


def screens(source: Path, out: Path) -> dict[str, float]:
    window = _open(source, out)
    return _each(window, lambda n: window.workspace.trial_list.step(1), 100)


def dragging(source: Path, out: Path) -> dict[str, float]:
    window = _open(source, out)
    window.state.show(777)
    changes = [
        lambda n: {"slope": -0.05 - n / 5000},
        lambda n: {"a": 10 + n},
        lambda n: {"pi": 0.2 + n / 1000},
    ]
    return _each(window, lambda n: window.state.change(**changes[n // 40](n)), 120)


def correcting(source: Path, out: Path) -> dict[str, float]:
    """Sends a fixation to a line, and paints the screen as it is then decoded."""
    window = _open(source, out)
    window.workspace.show_side("Correct")

    def send(n: int) -> None:
        window.state.select(frozenset({n * 5}))
        window.workspace.corrector.send_to_line(n % 9 + 1)

    return _each(window, send, 40)


def stalls(source: Path, out: Path) -> float:
    """The longest that the window goes unanswered while a study opens, is analysed and fitted."""
    from PySide6.QtCore import QTimer

    from replay.formats.studies import study_folder

    window = _open(study_folder.EXAMPLE, out)
    beats = [time.perf_counter()]
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    window.files.open(source)
    _wait(lambda: window.state.study.folder == source.resolve() and window.state.fresh)
    window.workspace.tabs.setCurrentWidget(window.workspace.fit)
    _wait(lambda: not window.state.jobs.running)
    assert window.state.fit
    window.dispose()
    return max(later - earlier for earlier, later in pairwise(beats))


def steadiness(source: Path, out: Path) -> str:
    """20,000 frames and 500 changes of trial and study; memory after a fifth, and at the end."""
    from PySide6.QtWidgets import QApplication

    from replay.formats.studies import study_folder

    window, peaks = _open(source, out), []
    for change in range(500):
        if change % 10 == 0:
            before = window.state.study
            window.files.open([source, study_folder.EXAMPLE][change // 10 % 2])
            _wait(lambda before=before: window.state.study is not before and window.state.fresh)
        window.state.show(change % 48)
        for frame in range(40):
            window.state.seek(frame * 7 % len(window.state.moment.scanpath))
            QApplication.processEvents()
        if change in (99, 499):
            gc.collect()
            peaks.append(megabytes())
    window.dispose()
    return f"peak {peaks[0]:.0f} MB after 4,000 frames, {peaks[1]:.0f} MB after 20,000"


if __name__ == "__main__":
    main(globals())
