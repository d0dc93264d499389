"""The room that the page and the Gap plot get, and notices that move nothing."""

import numpy as np
import pandas as pd
import pytest
from driving import LEFT, click, opened, press, settle
from making import fixations, paragraph, write
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest

from replay.analysis import checks
from replay.app.core.memory import Memory
from replay.app.notices import StudyNotice
from replay.app.parts.chart_view import ChartView
from replay.formats.studies.study_folder import EXAMPLE

LINE = "snow and ice and rock and wind and rain and peaks and huts"


def place(window, widget):
    return QRect(widget.mapTo(window, QPoint()), widget.size())


def test_on_a_laptop_the_page_and_the_gap_plot_have_most_of_the_room(qtbot, window):
    opened(qtbot, window, EXAMPLE)
    view = window.workspace.replay
    shown = [one for one in view.findChildren(ChartView) if one.isVisible()]
    area = {one: one.width() * one.height() for one in shown}
    assert len(shown) == 3
    assert area[view.page] + area[view.gap] > 0.8 * sum(area.values())
    assert view.gap.frame.rect.height() > 140
    window.resize(1920, 1080)
    qtbot.waitUntil(view.timeline.isVisible)
    entries = [e for one in (*shown, view.timeline.view) for e in one.chart.legend(one.theme)]
    assert len({(entry.style, entry.mark) for entry in entries if "stops" in entry.text}) == 3
    assert sum("stops" in entry.text for entry in entries) == 3


def test_a_tall_page_has_its_plots_beside_it_and_each_shape_keeps_its_sizes(
    qtbot, window, folder, tmp_path
):
    words = paragraph("\n".join([LINE] * 30), goal="snow")
    tall, view = write(tmp_path / "tall", words, fixations((110, 100))), window.workspace.replay
    opened(qtbot, window, tall)
    assert view.page.height() == view.height()
    assert place(window, view.gap).left() > place(window, view.page).right()
    view.moveSplitter(450, 1)
    opened(qtbot, window, folder)
    assert view.page.width() == view.width()
    opened(qtbot, window, tall)
    assert view.page.width() == pytest.approx(450, abs=3)


def test_the_page_has_all_the_room_while_correcting(qtbot, window, folder):
    opened(qtbot, window, folder)
    view = window.workspace.replay
    press(window, "C")
    qtbot.waitUntil(lambda: view.page.size() == view.size())
    press(window, "C")
    assert view.gap.isVisible()


def test_one_trials_values_show_only_under_its_replay(qtbot, window, folder):
    opened(qtbot, window, folder)
    said = []
    for keys in ("Ctrl+3", "Ctrl+4", "Ctrl+1"):
        press(window, keys)
        said.append(bool(window.status.values.text()))
    assert said == [False, False, True]


def test_a_notice_moves_nothing_does_what_it_advises_and_stays_dismissed(
    qtbot, window, folder, tmp_path
):
    words = paragraph("snow and ice", goal="qqqzzz")
    odd, notices = write(tmp_path / "odd", words, fixations((110, 100))), window.notices
    opened(qtbot, window, folder)
    before = place(window, window.workspace.replay)
    opened(qtbot, window, odd)
    qtbot.waitUntil(notices.isVisible)
    assert place(window, window.workspace.replay) == before
    assert notices.shown.kind in checks.by_check(window.state.fresh)
    QTest.mouseClick(notices.act, LEFT)
    assert window.workspace.spaces.isVisible()
    while notices.shown:
        QTest.mouseClick(notices.dismiss, LEFT)
    opened(qtbot, window, folder)
    opened(qtbot, window, odd)
    qtbot.waitUntil(lambda: bool(notices.all))
    assert not notices.isVisible()


def test_every_check_has_a_button(window):
    own = [
        f for f in vars(checks).values() if getattr(f, "__annotations__", {}).get("return") is str
    ]
    own = [check for check in own if "analysis" in check.__annotations__]
    names = {check.__name__.lstrip("_") for check in (*own, *checks.LINE_CHECKS)}
    assert len(names) > 8
    assert names <= set(window.notices.remedies)


def test_a_notices_line_is_its_first_sentence_without_names():
    text = "It might be off on 7 screens (“a. B / (1)”, “c” and 5 more). In the window, list them."
    assert StudyNotice("a_line_off", text).headline == "It might be off on 7 screens."


def test_a_click_where_a_reader_left_replays_that_stop(qtbot, window, tmp_path):
    words = paragraph("\n".join([LINE] * 3), goal="snow")
    points = list(zip(words["left"] + 15, words["top"] + 10, strict=True))
    read = pd.concat(fixations(*points[:n], participant=f"p{n}") for n in (5, 9))
    state, readers = (
        opened(qtbot, window, write(tmp_path / "s", words, read)),
        window.workspace.readers,
    )
    press(window, "Ctrl+2")
    settle(qtbot, window)
    click(readers.page, *points[8])
    assert window.workspace.replay.isVisible()
    assert (state.presentation, state.moment.fixation) == (1, 8)
    assert np.isfinite(window.workspace.replay.gap.chart.stops["reader_stop"])


def test_a_view_kept_before_there_were_flags_gains_them_but_they_can_be_turned_off(window):
    memory = Memory()
    memory.setValue("view", '{"layers": ["fixations"]}')
    assert memory.view.layers == ("fixations", "stops")
    memory.view = memory.view.changed(layers=("fixations",))
    assert memory.view.layers == ("fixations",)
