"""The Quality tab and the report, as a user drives them."""

import json

import pandas as pd
import pytest
from driving import opened
from making import write
from PySide6.QtCore import Qt

from replay.app.dialogs.report_dialog import ReportDialog
from replay.app.parts import choosing


@pytest.fixture
def view(window, folder, qtbot):
    window.files.open(folder)
    qtbot.waitUntil(lambda: window.state.fresh is not None, timeout=60_000)
    found = window.workspace.quality
    window.workspace.tabs.setCurrentWidget(found)
    up_to_date(found, qtbot)
    found.kinds.setCurrentIndex(1)
    return found


def up_to_date(view, qtbot):
    qtbot.waitUntil(
        lambda: bool(view.analysis) and view.analysis is view.state.fresh, timeout=60_000
    )


def test_a_rule_shows_its_effect_first_and_can_be_taken_back(view, window, folder, qtbot):
    rules, short = view.rules, view.analysis.screens["fixations"] < 15
    rules.choose("fixations")
    rules.side.show_value("<")
    qtbot.keyClicks(rules.limit, "15")
    assert f"exclude {short.sum()} screens" in rules.effect.text()
    assert window.state.study.settings.exclude_screens == ()

    qtbot.mouseClick(rules.exclude, Qt.MouseButton.LeftButton)
    up_to_date(view, qtbot)
    assert view.analysis.left_out.tolist() == short.tolist()
    window.files.saver.save()
    saved = json.loads((folder / "replay.json").read_text("utf-8"))
    assert saved["settings"]["exclude_screens"] == ["fixations<15"]

    rules.in_force.setCurrentRow(0)
    qtbot.mouseClick(rules.remove, Qt.MouseButton.LeftButton)
    assert window.state.study.settings.exclude_screens == ()
    window.state.undo.undo()
    assert window.state.study.settings.exclude_screens == ("fixations<15",)


def test_it_opens_on_the_measure_with_most_outliers(window, qtbot, example, tmp_path):
    readers = [
        example.fixations.query(f"participant == 'sim01' and trial == '0{n}'") for n in range(1, 7)
    ]
    errors = 0.3, 0.4, 0.3, 2.5, 0.4, 0.3
    table = pd.concat(
        rows.assign(participant=f"p{n}", calibration_error=error)
        for n, (rows, error) in enumerate(zip(readers, errors, strict=True))
    )
    opened(qtbot, window, write(tmp_path / "six", example.words, table))
    window.workspace.tabs.setCurrentWidget(view := window.workspace.quality)
    up_to_date(view, qtbot)
    assert view.rules.measure.value == "calibration_error"


def test_a_click_replays_the_screen_of_a_sorted_row(view, window, qtbot):
    column = view.model.names.index("fixations")
    view.table.sortByColumn(column, Qt.SortOrder.DescendingOrder)
    place = view.table.visualRect(view.model.index(0, column)).center()
    qtbot.mouseClick(view.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert window.state.presentation == view.analysis.screens["fixations"].idxmax()
    assert window.workspace.tabs.currentWidget() is window.workspace.replay


def test_the_dialog_writes_the_report(view, window, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(choosing, "new_file", lambda *_: tmp_path / "report.pdf")
    dialog = ReportDialog(window, window.state)
    dialog.open()
    dialog.by.show_value("participant")
    with qtbot.waitSignal(dialog.accepted, timeout=120_000):
        dialog.go()
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
