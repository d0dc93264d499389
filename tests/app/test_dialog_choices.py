"""The author's words, styles and slides in the export dialog; the import's account."""

import shlex

import pypdf
import pytest
from driving import dialog, opened, pick, press, saves_as, settle, type_in
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from replay.app.dialogs.account_list import ImportAccount
from replay.app.dialogs.export_dialog import ExportDialog
from replay.importing.records import ImportLog
from replay.plotting.canvas.theme import LIGHT


@pytest.fixture
def export(qtbot, window, folder):
    opened(qtbot, window, folder)
    press(window, "End", "Ctrl+E")
    return dialog(qtbot, window, ExportDialog)


def reword(export, part, text):
    table = export.form.words
    table.item(table.findItems(part, Qt.MatchFlag.MatchExactly)[0].row(), 1).setText(text)


def test_own_words_stay_with_their_panel_and_reach_the_file(qtbot, window, export, tmp_path):
    reword(export, "b: Title", "Experiment <1> = A")
    reword(export, "a: Subtitle", "")
    export.form.panels.setCurrentRow(1)
    export.form._move_panel(-1)
    settle(qtbot, window)
    assert export.options.wording == ("a.title=Experiment <1> = A", "b.subtitle=")
    assert "a.title=Experiment <1> = A" in shlex.split(export.command.text())
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.save(tmp_path / "a.pdf")
    text = " ".join(pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text().split())
    assert "Experiment <1> = A" in text
    assert "sim01" not in text


def test_the_journal_preset_and_a_height(qtbot, window, export, tmp_path):
    pick(export.presets, "For a journal: no titles, and a draft caption")
    type_in(export.form.editors["height_mm"], "120")
    settle(qtbot, window)
    assert export.size_label.text() == "174 × 120 mm."
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.save(tmp_path / "a.pdf")
    assert "mountain tourism" in next(tmp_path.glob("a*.txt")).read_text("utf-8")


def test_a_style_is_saved_and_used_again(qtbot, window, export, tmp_path, monkeypatch):
    type_in(export.form.editors["width_mm"], "120")
    saves_as(monkeypatch, tmp_path / "ours")
    export._save_style()
    settle(qtbot, window)
    pick(export.presets, "One column (84 mm)")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (tmp_path / "ours.json", ""))
    export._use_style()
    assert export.form.editors["width_mm"].text() == "120"


def test_a_video_for_slides(qtbot, window, export):
    pick(export.kind, "mp4")
    export.video_form.editors["slides"].click()
    settle(qtbot, window)
    assert export.size_label.text().startswith("1280 × 720 px")
    assert not export.form.editors["height_mm"].isVisible()


def test_the_imports_account_puts_problems_first_and_keeps_text_as_text(qtbot, tmp_path):
    log = ImportLog()
    log.note("A fact.")
    log.warn("A <b>doubt</b>.")
    log.leave_out(tmp_path / "f.csv", "with no x", [3])
    qtbot.addWidget(account := ImportAccount())
    account.show_log("2 fixations.", log, LIGHT)
    assert account.toPlainText().splitlines() == [
        "2 fixations.",
        "To check (2)",
        "A <b>doubt</b>.",
        "f.csv: left out 1 row, with no x (line 3).",
        "How the files were read",
        "A fact.",
    ]


def test_words_are_changed_with_the_keyboard_alone(qtbot, window, export):
    export.form.folds["Your own words"].unfold()
    export.activateWindow()
    export.form.editors["caption"].setFocus()
    QApplication.processEvents()
    press(export, "Tab", "Down", "F2")
    type_in(QApplication.focusWidget(), "Ours")
    qtbot.waitUntil(lambda: bool(export.options.wording))
    assert export.options.wording == ("a.subtitle=Ours",)
