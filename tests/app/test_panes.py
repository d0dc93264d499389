"""The Replay view: panes, the zoom that follows the reader, the timeline and the fitted line."""

import threading
import time

import pandas as pd
import pytest
from driving import LEFT, click, dialog, drag, opened, pick, pick_in_menu, press, settle
from hypothesis import given
from hypothesis import strategies as st
from making import fixations, paragraph, write
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from replay.app.core.jobs import Work
from replay.app.dialogs.export_dialog import ExportDialog
from replay.app.window import Window
from replay.formats.studies import glimpse, study_folder
from replay.formats.studies.study_folder import EXAMPLE
from replay.plotting.charts.following import following

LINE = "snow and ice and rock and wind and rain and peaks and huts"


@pytest.fixture
def state(qtbot, window, folder):
    return opened(qtbot, window, folder)


@pytest.fixture
def long_page(qtbot, window, tmp_path):
    """Thirty lines with a fixation on every other word, for as many trials as are asked for."""

    def make(goal="snow", trials=1):
        words = paragraph("\n".join([LINE] * 30), goal=goal)
        words = words.assign(length_class=words["word"].str.len())
        points = list(zip(words["left"] + 15, (words["top"] + words["bottom"]) / 2, strict=True))
        read = [fixations(*points[: 300 + 4 * n : 2], trial=f"t{n}") for n in range(trials)]
        return opened(qtbot, window, write(tmp_path / "long", words, pd.concat(read)))

    return make


def open_panes(window):
    return {name for name, pane in window.workspace.replay.panes.items() if pane.isVisible()}


def test_panes_close_come_back_and_are_remembered(window, state):
    view = window.workspace.replay
    QTest.mouseClick(view.panes["searcher"].closer, LEFT)
    assert not window.menus.actions["pane_searcher"].isChecked()
    press(window, "T", "Alt+G")
    assert open_panes(window) == {"timeline"}
    press(window, "Right", "Alt+G")
    assert view.gap.chart.moment is state.moment
    window.close()
    again = Window()
    try:
        assert again.workspace.replay.arrangement.closed == {"searcher"}
        assert again.workspace.replay.arrangement.opened == {"gap", "timeline"}
    finally:
        again.dispose()


@pytest.mark.parametrize("back", ["A", "Escape"])
def test_one_key_shows_the_page_alone(qtbot, window, state, back):
    press(window, "A")
    settle(qtbot, window)
    assert window.workspace.replay.page.width() == window.width()
    assert open_panes(window) == set()
    press(window, back)
    assert open_panes(window) == {"gap", "searcher"}
    assert window.workspace.sidebar.isVisible()


def test_a_study_with_no_goal_has_no_empty_pane(qtbot, window, long_page, folder):
    long_page(goal=None)
    assert open_panes(window) == {"timeline"}
    assert not window.menus.actions["pane_gap"].isEnabled()
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    assert export.options.panels == ("page", "timeline")
    assert "gap" not in export.subject.panels
    export.reject()
    opened(qtbot, window, folder)
    assert open_panes(window) == {"gap", "searcher"}


def test_a_small_page_is_zoomed_to_be_read_and_keeps_the_eyes_in_view(window, long_page):
    state, page, places = long_page(), window.workspace.replay.page, set()
    scanpath = state.moment.scanpath
    for n in range(len(scanpath)):
        state.seek(n)
        assert page.frame.rect.contains(QPointF(*page.frame.map(scanpath.x[n], scanpath.y[n])))
        places.add(page.frame.y)
    assert page.chart.type_size(page.frame, state.theme) >= 11
    assert 1 < len(places) < 24  # lines read
    press(window, "F")
    assert page.frame.y[0] > page.chart.bounds[3] - 1
    press(window, "Z")
    assert page.frame.y[0] - page.frame.y[1] < (page.chart.bounds[3] - page.chart.bounds[1]) / 2


def test_the_page_holds_still_while_correcting(window, long_page):
    long_page()
    press(window, "C")
    before = window.workspace.replay.page.frame
    press(window, "End")
    page, scanpath = window.workspace.replay.page, window.state.moment.scanpath
    assert page.frame == before
    page.zoom_by(4)
    press(window, "Home")  # to a fixation that is out of view
    assert page.frame.rect.contains(*page.frame.map(scanpath.x[0], scanpath.y[0]))
    assert page.frame.scale == pytest.approx(4 * before.scale)


@given(st.floats(-500, 1500), st.floats(50, 2000), st.floats(0, 1000))
def test_following_keeps_the_zoom_shows_the_eyes_and_then_rests(low, span, eyes):
    shown = following((low, low + span), eyes, (0, 1000))
    assert shown[1] - shown[0] == pytest.approx(span)
    assert shown[0] - 1e-5 <= eyes <= shown[1] + 1e-5
    assert following(shown, eyes, (0, 1000)) == shown


def test_the_timeline_follows_the_cursor_and_a_click_seeks(window, state):
    view, seconds = window.workspace.replay.timeline.view, state.moment.scanpath.times / 1000
    press(window, "T", "Right", "Right")
    assert view.chart.moment.fixation == 2
    click(view, seconds[17] + 0.05, 10)
    assert state.moment.fixation == 17


def test_a_dragged_range_loops_and_is_exported(qtbot, window, state, monkeypatch):
    timeline, times = window.workspace.replay.timeline, state.moment.scanpath.times
    press(window, "T")
    settle(qtbot, window)
    drag(timeline.view, (times[11] / 1000 + 0.05, 10), (times[4] / 1000 + 0.05, 10))
    assert window.player.range == (4, 11)
    drag(timeline.view, (times[12] / 1000, 10), (times[15] / 1000, 10))  # by its edge
    assert window.player.range == (4, 14)
    drag(timeline.view, (times[15] / 1000, 10), (times[12] / 1000, 10))
    assert timeline.region.getRegion() == pytest.approx(times[[4, 12]] / 1000)
    loop, _, video, _ = timeline.uses
    with monkeypatch.context() as patch:
        now, seen = [0.0], set()
        patch.setattr(time, "perf_counter", lambda: now[0])
        loop.click()
        for _ in range(100):
            now[0] += 0.05
            window.player._tick()
            seen.add(state.moment.fixation)
    assert seen == set(range(4, 12))
    video.click()
    command = dialog(qtbot, window, ExportDialog).command.text()
    assert command.startswith("replay video")
    assert "--fixation 12 --from-fixation 5" in command


def test_a_range_is_chosen_with_keys_played_once_and_left_with_its_screen(window, state):
    player = window.player
    press(window, "Right", "I", "Right", "Right", "O")
    assert player.range == (1, 3)
    press(window, "Space")
    assert state.moment.fixation == 1
    player._read -= 60
    player._tick()
    assert (state.moment.fixation, player.playing) == (3, False)
    state.change(slope=-0.1)
    assert player.range == (1, 3)
    press(window, "PgDown")
    assert player.range is None


def test_far_past_the_line_the_fitted_one_is_offered(qtbot, window, long_page):
    state, offer = long_page(trials=24), window.workspace.replay.offer
    assert not offer.isVisible()
    press(window, "End")
    QTest.mouseClick(offer, LEFT)
    qtbot.waitUntil(lambda: state.undo.count() == 1, timeout=60_000)
    fitted = state.fit.models["direct"]["all_visits"]
    assert state.study.settings.slope == pytest.approx(fitted["slope"], abs=1e-6)
    assert not offer.isVisible()
    press(window, "Ctrl+Z")
    assert offer.isVisible()


def test_a_line_that_cannot_be_fitted_says_why(qtbot, window, long_page):
    long_page()
    press(window, "End")
    QTest.mouseClick(window.workspace.replay.offer, LEFT)
    assert "Too few visits" in dialog(qtbot, window, QMessageBox).text()


def test_the_page_is_tinted_by_a_word_column_until_another_study_opens(
    qtbot, window, long_page, folder
):
    state = long_page()
    pick_in_menu(window.view_bar.tint, "length_class")
    assert window.workspace.replay.page.chart.colour_bar(state.theme).title == "length_class"
    assert opened(qtbot, window, folder).view.tint == ""


def test_nothing_jumps_as_tabs_change_and_no_fit_outlives_its_study(qtbot, window, long_page):
    opened(qtbot, window, EXAMPLE)
    workspace = window.workspace

    def places(*widgets):
        return [(one.mapTo(window, QPoint()), one.height()) for one in widgets]

    side = places(workspace.trial_list, workspace.tabs.tabBar())
    press(window, "Ctrl+4")
    QTest.qWait(20)
    fitting = places(workspace.fit.choices.condition, workspace.fit.pages)
    assert places(workspace.trial_list, workspace.tabs.tabBar()) == side
    qtbot.waitUntil(lambda: window.state.fit is not None, timeout=60_000)
    for page in ("Surprises", "Paper's score", "Choices"):
        workspace.fit.show_page(page)
        QTest.qWait(20)
        assert places(workspace.fit.choices.condition, workspace.fit.pages) == fitting
    workspace.fit.show_page("By condition")
    pick(workspace.fit.choices.by, "participant")
    settle(qtbot, window)
    assert workspace.fit.by_table.rowCount() == 4
    press(window, "Ctrl+1")
    window.menus.actions["pane_chance"].trigger()
    assert "chance" in open_panes(window)
    long_page()
    assert "chance" not in open_panes(window)


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_large_study_shows_its_first_screen_while_it_is_read(
    qtbot, window, folder, monkeypatch, cancelled
):
    read, may_go_on = study_folder.read, threading.Event()
    monkeypatch.setattr(glimpse, "LARGE", 0)
    monkeypatch.setattr(study_folder, "read", lambda *given: may_go_on.wait(60) and read(*given))
    page = window.workspace.replay.page
    window.files.open(folder)
    qtbot.waitUntil(lambda: page.chart is not None, timeout=60_000)
    assert (page.chart.title, window.state.is_open) == ("Goal: “mountain tourism”", False)
    if cancelled:
        window.state.jobs.cancel(Work.OPEN)
    may_go_on.set()
    settle(qtbot, window)
    assert window.state.is_open != cancelled == (page.chart is None)


def test_the_plots_follow_the_page_into_a_new_visit(qtbot, window):
    state, view = opened(qtbot, window, EXAMPLE), window.workspace.replay
    state.show(int(state.fresh.trace.visits.presentation[state.fresh.trace.visits.prior >= 0][0]))
    scanpath = state.moment.scanpath
    start = scanpath.ends_of(scanpath.visits[1])[0]
    state.seek(start - 1)
    state.seek(start)
    assert view.page.chart.moment.fixation == start
    assert view.gap.chart.moment.fixation == start - 1
    qtbot.waitUntil(lambda: view.gap.chart.moment.fixation == start)
    events, passed = state.moment.events(state.view.level)
    qtbot.waitUntil(lambda: view.searcher.belief.chart.search.events.tolist() == events.tolist())
    assert view.searcher.belief.chart.search.passed == passed

    state.seek(start - 1)
    state.seek(len(scanpath) - 1)  # a jump draws everything at once
    assert view.gap.chart.moment is state.moment
