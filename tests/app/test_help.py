"""The tour, the way to one's own data, and the manual."""

import pytest
from driving import opened, press, settle, type_in
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication, QFileDialog

from replay.app.manual import Manual
from replay.app.tour import Tour
from replay.formats.studies.study_folder import EXAMPLE


def tour_of(window):
    return next((tour for tour in window.findChildren(Tour) if tour.isVisible()), None)


def test_only_the_first_opening_has_the_tour(qtbot, window):
    window.welcome()
    opened(qtbot, window, EXAMPLE)
    press(window, "Space")
    assert (tour_of(window).at, window.player.playing) == (1, False)
    press(window, "Escape")
    assert tour_of(window) is None
    window.welcome()
    opened(qtbot, window, EXAMPLE)
    assert tour_of(window) is None


def test_the_tour_opens_the_example_and_ends_at_ones_own_data(qtbot, window, folder, monkeypatch):
    asked = []
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: asked.append(1) or ([], ""))
    opened(qtbot, window, folder)
    assert not window.workspace.own_data.isVisible()
    press(window, "T")
    with qtbot.waitSignal(window.state.opened, timeout=60_000):
        window.menus.actions["tour"].trigger()
    settle(qtbot, window)
    tour = tour_of(window)
    for n, step in enumerate(tour.steps):
        tour.go_to(n)
        assert step.part.isVisible()
        assert window.rect().contains(tour.card.geometry())
    press(window, "Tab", "Return")
    assert (asked, tour_of(window)) == ([1], None)
    assert window.workspace.own_data.isVisible()


@pytest.fixture
def manual(window):
    press(window, "Shift+F1")
    QApplication.processEvents()
    return window.findChild(Manual)


def test_help_opens_the_glossary(manual):
    assert "A stay on one paragraph" in manual.text.toPlainText()


def test_a_link_goes_to_its_heading(manual):
    manual.text.anchorClicked.emit(QUrl("window.md#corrections"))
    assert manual.text.textCursor().block().text() == "Corrections"
    assert abs(manual.text.cursorRect().top()) < 40


def test_find_goes_on_to_other_pages(manual):
    type_in(manual.search, "import-linter")
    assert manual.page == "architecture"
    assert manual.text.textCursor().selectedText() == "import-linter"
