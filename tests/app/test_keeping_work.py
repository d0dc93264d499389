"""What a user types is kept, and what they cancel does not happen."""

import threading

import pandas as pd
import pytest
from driving import choose_row, dialog, opened, press, saves_in, settle
from making import fixations, paragraph, write
from PySide6.QtTest import QTest

import replay
from replay.app.dialogs.design_dialog import DesignDialog
from replay.app.dialogs.import_dialog import ImportDialog
from replay.app.parts import messages
from replay.formats import transaction
from replay.formats.studies import study_file, study_writing
from replay.study.corrections import Corrections


@pytest.fixture
def noted(qtbot, window, folder):
    """A note has just been typed."""
    state = opened(qtbot, window, folder)
    press(window, "C")
    window.workspace.corrections.note.setFocus()
    QTest.keyClicks(window.workspace.corrections.note, "blinks")
    return state


def test_keys_on_another_trial_correct_it_and_stay_out_of_its_note(window, noted):
    window.workspace.side.setCurrentIndex(0)
    choose_row(window.workspace.trial_list, 7)
    press(window, "C", "X")
    assert [note.note for note in noted.study.corrections.notes] == ["blinks"]
    assert noted.study.corrections.screens[0].fixations[0].excluded


def test_going_to_another_screen_leaves_the_note(window, noted):
    window.workspace.trial_list.step(7)
    press(window, "X")
    assert [note.note for note in noted.study.corrections.notes] == ["blinks"]


def test_a_name_that_a_spreadsheet_respelt_is_no_other_windows_change(
    qtbot, window, tmp_path, monkeypatch
):
    folder = write(tmp_path / "study", paragraph("snow"), fixations((110, 100), participant="7"))
    study_file.write(
        folder, study_file.Saved(corrections=Corrections(excluded_participants=("007",)))
    )
    monkeypatch.setattr(messages, "ask", lambda *_: pytest.fail("asked"))
    opened(qtbot, window, folder).change(rank="words")
    window.files.saver.save()
    assert study_file.read(folder).corrections.excluded_participants == ("7",)


@pytest.mark.parametrize("how", ["Cancel", "Escape"])
@pytest.mark.parametrize(
    ("module", "step", "readers"),
    [(study_writing, "write_csv", 4), (transaction, "_rename", 1)],
    ids=["while writing", "too late"],
)
def test_after_cancelling_an_import_the_window_shows_what_is_on_disk(
    qtbot, window, folder, tmp_path, monkeypatch, how, module, step, readers
):
    state = opened(qtbot, window, folder)
    paragraph("snow", goal="snow").to_csv(tmp_path / "w.csv", index=False)
    fixations((110, 100)).to_csv(tmp_path / "f.csv", index=False)
    window.files.import_files([tmp_path / "f.csv", tmp_path / "w.csv"])
    importing = dialog(qtbot, window, ImportDialog)
    reached, cancelled, real = threading.Event(), threading.Event(), getattr(module, step)

    def held(*arguments):
        reached.set()
        cancelled.wait(30)
        real(*arguments)

    monkeypatch.setattr(module, step, held)
    monkeypatch.setattr(messages, "ask", lambda *_: "Replace It")
    importing.write(folder)
    qtbot.waitUntil(reached.is_set, timeout=30_000)
    if how == "Escape":
        importing.reject()
    else:
        qtbot.waitUntil(importing.bar.isVisible)
        importing.bar.cancel.click()
    cancelled.set()
    qtbot.waitUntil(lambda: not [*folder.glob(".replay-*")], timeout=30_000)
    settle(qtbot, window)
    assert replay.load(folder).fixations["participant"].nunique() == readers
    assert state.study.fixations["participant"].nunique() == readers


@pytest.fixture
def designing(qtbot, window, tmp_path, monkeypatch):
    saves_in(monkeypatch, tmp_path / "design")
    window.workspace.design()
    return dialog(qtbot, window, DesignDialog)


def test_design_saves_the_text_as_it_stands(qtbot, window, designing, tmp_path):
    designing.text.setPlainText("snow\n\nThe ice is cold.\n\nTaxes are due.")
    designing.go()
    settle(qtbot, window)
    saved = pd.read_csv(tmp_path / "design" / "paragraphs.csv")
    assert saved["text"].tolist() == ["The ice is cold.", "Taxes are due."]


def test_design_saves_nothing_of_text_that_it_cannot_score(qtbot, window, designing, tmp_path):
    designing.text.setPlainText("горы\nСнег лежит на вершинах.")
    designing.go()
    qtbot.waitUntil(lambda: not designing.found, timeout=30_000)
    settle(qtbot, window)
    assert "Neither bundled space" in designing.problem.text()
    assert not designing.go_button.isEnabled()
    assert not (tmp_path / "design").exists()


@pytest.mark.parametrize(("typed", "stays"), [("", False), ("More words.", True)])
def test_design_asks_before_discarding_typed_text(designing, monkeypatch, typed, stays):
    monkeypatch.setattr(messages, "ask", lambda *_: "Cancel")
    designing.text.insertPlainText(typed)
    designing.reject()
    assert designing.isVisible() == stays


def test_a_reason_is_saved_with_its_exclusion_and_goes_with_it(window, noted, folder):
    tab = window.workspace.corrections
    for box, field in ((tab.screen_out, tab.screen_reason), (tab.reader_out, tab.reader_reason)):
        box.click()
        QTest.keyClicks(field, "fell asleep")
    window.files.saver.save()
    saved = replay.load(folder).corrections
    assert saved.screens[0].reason == "fell asleep"
    assert saved.reason_for("sim01") == "fell asleep"
    tab.screen_out.click()
    tab.reader_out.click()
    assert noted.study.corrections.without_notes == Corrections()
