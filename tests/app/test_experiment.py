"""From texts to one's own readers, in the window."""

from pathlib import Path

import pytest
from driving import dialog, drop, opened, saves_as, saves_in, settle
from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog
from sitting import Sitter, log_of, saved

import replay
from replay.app.dialogs.design_dialog import DesignDialog
from replay.app.dialogs.experiment_dialog import ExperimentDialog
from replay.app.dialogs.make_space_dialog import MakeSpaceDialog
from replay.app.dialogs.try_dialog import TryDialog
from replay.app.parts import messages
from replay.formats.studies.study_folder import EXAMPLE
from replay.semantics import encoder

GERMAN = "Bergtourismus\nWanderer übernachten auf Berghütten.\nSteuererklärungen müssen rechtzeitig eingehen."


@pytest.fixture
def addresses(monkeypatch):
    """The files that were handed to the desktop to open."""
    given = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not given.append(Path(url.toLocalFile())))  # fmt: skip
    return given


@pytest.fixture
def design(qtbot, window):
    window.menus.actions["design"].trigger()
    made = dialog(qtbot, window, DesignDialog)
    made.text.setPlainText(GERMAN)
    qtbot.waitUntil(lambda: "Make a Space" in made.problem.text(), timeout=30_000)
    return made


def test_try_it_yourself_ends_in_a_replay_of_your_reading(
    qtbot, window, page, addresses, monkeypatch, tmp_path
):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    state = opened(qtbot, window, EXAMPLE)
    window.workspace.own_data.try_asked.emit()
    dialog(qtbot, window, TryDialog).go_button.click()
    sitter = Sitter(page).open(addresses[0])
    sitter.finish(tmp_path, 4, every=4)
    qtbot.waitUntil(lambda: state.study.folder != EXAMPLE, timeout=60_000)
    settle(qtbot, window)
    assert state.study.notice == "Pointer data, model-written text"
    result = replay.analyze(state.study)
    assert result.fixations["fixated_word"].tolist() == [word for word, _ in sitter.dwells]
    assert result.fixations["gap"].notna().any()
    assert not addresses[0].exists()


def test_dropping_logs_is_the_whole_import(qtbot, window, monkeypatch, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    saves_in(monkeypatch, tmp_path / "study")
    drop(window, saved(logs / "a.json", log_of("p1")))
    settle(qtbot, window)
    saved(logs / "b.json", log_of("p2", pointers=[[[0, 100, 50, 1]]]))
    monkeypatch.setattr(messages, "ask", lambda *_: "Add to This Study")
    drop(window, logs)
    settle(qtbot, window)
    assert window.state.study.fixations["participant"].tolist() == ["p1"] * 3 + ["p2"]


def test_german_is_scored_once_a_space_is_made(qtbot, window, design, monkeypatch, tmp_path):
    def make(language, keep, progress):
        assert language == "de"
        return replay.Space.of({word: [1, n] for n, word in enumerate(keep)})

    monkeypatch.setattr(encoder, "make", make)
    saves_as(monkeypatch, tmp_path / "de.npz")
    design.make_space()
    making = dialog(qtbot, window, MakeSpaceDialog)
    making.language.show_value("de")
    making.go_button.click()
    settle(qtbot, window)
    assert design.space.currentText() == "de.npz"
    assert design.found.paragraphs["unknown"].tolist() == [0, 0]


def test_text_that_cannot_be_scored_is_saved_on_closing(qtbot, design, monkeypatch, tmp_path):
    monkeypatch.setattr(messages, "ask", lambda parent, text, answers: answers[0])
    saves_as(monkeypatch, tmp_path / "texts.txt")
    with qtbot.waitSignal(design.rejected):
        design.reject()
    assert (tmp_path / "texts.txt").read_text("utf-8") == GERMAN


def test_a_table_of_texts_opens_for_editing(qtbot, window, design, monkeypatch, tmp_path):
    (path := tmp_path / "texts.csv").write_text('goal;text\nsnow;"Ice is\ncold."\nsun;It is hot.\n')
    monkeypatch.setattr(messages, "ask", lambda *_: "Discard It")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    design.open_text()
    settle(qtbot, window)
    assert design.text.toPlainText() == "snow\nIce is cold.\n\nsun\nIt is hot."


def test_edited_instructions_reach_the_page(
    qtbot, window, design, addresses, monkeypatch, tmp_path
):
    saves_in(monkeypatch, tmp_path / "run")
    design.experiment()
    writing = dialog(qtbot, window, ExperimentDialog)
    writing.go_button.click()
    settle(qtbot, window)
    writing.edit.click()
    addresses[0].write_text(addresses[0].read_text("utf-8").replace("Thank you", "Danke"), "utf-8")
    writing.sit.click()
    settle(qtbot, window)
    assert all(word in addresses[1].read_text("utf-8") for word in ("Danke", "Berghütten"))
