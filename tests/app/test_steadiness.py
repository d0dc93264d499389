"""A seeded random walk over the whole window, and a kill in the middle of saving."""

import os
import random
import subprocess
import sys
import time

import pytest
from driving import LEFT, PLAIN, opened, type_in
from making import ODD, write
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QTabBar,
    QToolButton,
    QWidget,
)

import replay
from replay.app.parts import choosing, messages
from replay.app.parts.chart_view import ChartView
from replay.app.parts.inputs import NumberBox
from replay.app.transport import SeekBar

STEPS = int(os.environ.get("REPLAY_STEPS", 250))
TYPED = ["0", "1", "3", "-1", "0.3", "4/11", "99", "1e9", "", "x", "<b>"]


def poke(rng, widget):
    if isinstance(widget, NumberBox | QLineEdit):
        type_in(widget, rng.choice(TYPED))
    elif isinstance(widget, QComboBox) and widget.count():
        widget.setCurrentIndex(rng.randrange(widget.count()))
        widget.activated.emit(widget.currentIndex())
        widget.textActivated.emit(widget.currentText())
    elif isinstance(widget, QTabBar):
        widget.setCurrentIndex(rng.randrange(widget.count()))
    elif isinstance(widget, QPushButton | QToolButton) and (menu := widget.menu()):
        menu.aboutToShow.emit()  # a click would wait for the menu to close
        if items := [one for one in menu.actions() if one.isEnabled()]:
            rng.choice(items).trigger()
    elif isinstance(widget, QAbstractButton):
        widget.click()
    elif isinstance(widget, ChartView | SeekBar):
        start, end = (
            QPoint(rng.randrange(1, widget.width()), rng.randrange(1, widget.height()))
            for _ in "ab"
        )
        keys = rng.choice([PLAIN, Qt.KeyboardModifier.ShiftModifier])
        moves = rng.random() < 0.5
        widget = widget.viewport() if isinstance(widget, ChartView) else widget
        QTest.mousePress(widget, LEFT, keys, start)
        QTest.mouseMove(widget, end if moves else start)
        QTest.mouseRelease(widget, LEFT, keys, end if moves else start)


@pytest.mark.parametrize("seed", range(int(os.environ.get("REPLAY_WALKS", 3))))
def test_a_random_walk_raises_nothing(qtbot, window, folder, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    studies = [
        folder,
        folder,
        *(write(tmp_path / str(n), *tables) for n, tables in enumerate(list(ODD.values())[:-1])),
    ]
    table = str(folder / "sessions" / "table.csv")
    monkeypatch.setattr(
        QFileDialog, "getExistingDirectory", lambda *_, **__: str(rng.choice([*studies, tmp_path]))
    )
    monkeypatch.setattr(
        QFileDialog, "getOpenFileName", lambda *_, **__: (rng.choice(["", table]), "")
    )
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([table], ""))
    monkeypatch.setattr(
        QFileDialog,
        "getSaveFileName",
        lambda *_, **__: (str(tmp_path / f"out{rng.randrange(5)}"), ""),
    )
    monkeypatch.setattr(
        choosing, "folder", lambda *_: rng.choice([None, tmp_path / f"out{rng.randrange(5)}"])
    )
    monkeypatch.setattr(messages, "ask", lambda _, text, answers: rng.choice(answers))
    kinds = NumberBox | QLineEdit | QComboBox | QTabBar | QAbstractButton | ChartView | SeekBar
    actions = [action for name, action in window.menus.actions.items() if name != "quit"]
    for step in range(STEPS):
        if step % 60 == 20:
            window.files.open(rng.choice(studies))
        dialogs = [one for one in window.findChildren(QDialog) if one.isVisible()]
        if dialogs and (rng.random() < 0.2 or dialogs[-1].windowTitle() == "Keys"):
            dialogs[-1].reject()
        elif dialogs or rng.random() < 0.5:
            home = dialogs[-1] if dialogs else window
            poke(
                rng,
                rng.choice(
                    [
                        w
                        for w in home.findChildren(QWidget)
                        if isinstance(w, kinds) and w.isVisible() and w.isEnabled()
                    ]
                ),
            )
        else:
            rng.choice(actions).trigger()
        QTest.qWait(rng.choice([0, 0, 0, 30]))
        QApplication.sendPostedEvents(None, 52)  # deferred deletes
    for one in window.findChildren(QDialog):
        one.reject()
    QApplication.clipboard().clear()
    window.state.jobs.drop(*window.state.jobs.running)
    monkeypatch.setattr(messages, "ask", lambda _, text, answers: answers[0])
    assert opened(qtbot, window, folder).study.folder == folder.resolve()


def test_killed_while_saving_the_file_is_the_old_one_or_the_new_one(folder):
    code = f"""
from pathlib import Path
from replay.formats.studies import study_file
from replay.study.corrections import Corrections, TrialNote
for n in range(10_000):
    notes = Corrections(notes=(TrialNote("r", "t", note="ab"[n % 2] * 2_000_000),))
    study_file.write(Path({str(folder)!r}), study_file.Saved(corrections=notes))
    print(flush=True)
"""
    for delay in (0.003, 0.011):
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as saving:
            saving.stdout.readline()
            time.sleep(delay)
            saving.kill()
        assert replay.load(folder).corrections.notes[0].note in ("a" * 2_000_000, "b" * 2_000_000)
