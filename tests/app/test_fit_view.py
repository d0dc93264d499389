"""The Fit view's pages and questions."""

import pytest
from driving import opened, pick, press, settle

import replay
from replay.app.views.fit_view import TABS
from replay.fitting import sensitivity
from replay.plotting.panels import FIT_PANELS, PANELS


@pytest.fixture
def view(qtbot, window, tmp_path):
    replay.simulate(tmp_path / "study", participants=5, goals=4, noise="paper", effect=3)
    opened(qtbot, window, tmp_path / "study")
    press(window, "Ctrl+4")
    qtbot.waitUntil(lambda: window.state.fit is not None, timeout=60_000)
    return window.workspace.fit


def test_every_panel_of_a_fit_is_on_a_page():
    pages = {page for some in TABS.values() for page in some}
    assert {PANELS[name].page for name in FIT_PANELS} == pages


def test_the_fit_stays_while_the_sensitivity_table_is_made(qtbot, window, view, monkeypatch):
    monkeypatch.setattr(sensitivity, "WINDOWS", ())
    compared = view.fit.comparison
    view.show_page("Sensitivity")
    assert view.fit.comparison is compared and view.headline.text()
    settle(qtbot, window)
    assert view.fit.comparison is compared
    assert view.long_table.rowCount() == 8


def test_controls_and_differences_are_asked_in_the_window(qtbot, window, view):
    choices = view.choices
    offered = [choices.evidence.itemText(n) for n in range(choices.evidence.count())]
    assert offered == ["Nothing", "Fixation duration", "Word length", "Word's similarity"]
    view.show_page("By condition")
    choices.toggle_control("length")
    pick(choices.differs_by, "goal")
    settle(qtbot, window)
    assert list(view.fit.comparison.rows.controls) == ["length"]
    assert "by “goal”" in view.findings.text()
    assert view.table.rowCount() == len(view.fit.interactions) > 0
