"""The window, with real keys and clicks."""

import json
import shlex
import time
from fractions import Fraction

import av
import numpy as np
import pandas as pd
import pypdf
import pytest
from driving import (
    LEFT,
    PLAIN,
    choose_row,
    click,
    dialog,
    drag,
    drop,
    opened,
    pick,
    point,
    press,
    saves_as,
    saves_in,
    settle,
    sort_by,
    type_in,
)
from making import fixations, paragraph, write
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QToolTip

import replay
from replay.app.dialogs.design_dialog import DesignDialog
from replay.app.dialogs.export_dialog import ExportDialog
from replay.app.dialogs.import_dialog import ImportDialog
from replay.app.dialogs.plan_dialog import PlanDialog
from replay.app.dialogs.train_dialog import TrainDialog
from replay.app.parts import messages
from replay.app.window import Window
from replay.formats import spaces
from replay.formats.studies import study_file, study_folder
from replay.plotting.figure_options import FigureOptions
from replay.semantics.space import unit
from replay.stopping.gap import GapLine


@pytest.fixture
def state(qtbot, window, folder):
    return opened(qtbot, window, folder)


def test_play_step_back_and_export_that_moment(qtbot, window, state, run, tmp_path, monkeypatch):
    press(window, "]", "]", "Space")
    qtbot.waitUntil(lambda: state.moment.fixation >= 5)
    press(window, "Space")
    reached = state.moment.fixation
    press(window, "Left", "Ctrl+E")
    assert not (window.player.playing)
    assert state.moment.fixation == reached - 1
    export = dialog(qtbot, window, ExportDialog)
    assert not export.picture.image.isNull()
    pick(export.kind, "png")
    command = shlex.split(export.command.text().replace("\\", "/"))
    saves_as(monkeypatch, tmp_path / command[4])
    with qtbot.waitSignal(export.accepted, timeout=30_000):
        QTest.mouseClick(export.go_button, LEFT)
    from_window = (tmp_path / command[4]).read_bytes()
    monkeypatch.chdir(tmp_path)
    assert command[-2:] == ["--fixation", str(reached)]
    assert run(*command[1:])[0] == 0
    assert (tmp_path / command[4]).read_bytes() == from_window


def test_playback_reads_the_clock_and_loops(window, state, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    press(window, "]", "L", "Space")
    now[0] = 1.5
    window.player._tick()
    assert window.player.clock == 3000
    assert state.moment.fixation == state.moment.scanpath.at_time(3000)
    now[0] += state.moment.scanpath.times[-1] / 2000
    window.player._tick()
    assert window.player.clock == pytest.approx(3000)
    assert window.player.playing


def test_keys_jump_to_visits_and_stops_wherever_the_focus_is(window, state):
    window.workspace.trial_list.view.setFocus()
    visit, reached = state.fresh.visits.iloc[1], []
    for key in ("Shift+Right", "M", "K", "R", "Home", "Right"):
        press(window, key)
        reached.append(state.moment.fixation + 1)
    assert reached == [
        13,
        12 + visit["gap_stop"],
        12 + visit["kantor_stop"],
        12 + visit["reader_stop"],
        1,
        2,
    ]
    press(window, "PgDown")
    assert state.presentation == 1
    assert window.workspace.trial_list.view.currentIndex().row() == 1
    press(window, "Ctrl+F", "M", "Space", "Left")
    assert window.workspace.trial_list.search.text().lower() == "m "
    assert not (window.player.playing)


def test_clicks_seek_and_hovering_explains(window, state):
    press(window, "End")
    click(window.workspace.replay.gap, 4, state.fresh.fixations["gap"][15])
    assert state.moment.fixation == 15
    click(window.workspace.replay.page, state.moment.scanpath.x[5], state.moment.scanpath.y[5])
    assert state.moment.fixation == 5
    bar = window.transport.bar
    QTest.mouseClick(bar, LEFT, PLAIN, QPoint(bar.width() - 1, 20))
    assert state.moment.fixation == 26
    page, message = window.workspace.replay.page, {}
    for word in ("Alpine", "the", "month."):
        box = state.study.words.query("screen == '01ae' and word == @word").iloc[0]
        at = point(page, box["left"] + 9, box["top"] + 9)
        QApplication.sendEvent(
            page.viewport(), QHelpEvent(QHelpEvent.Type.ToolTip, at, page.mapToGlobal(at))
        )
        message[word] = QToolTip.text()
    assert "cosine 0." in message["Alpine"]
    assert "a success" in message["Alpine"]
    assert "function word" in message["the"]
    assert "Not processed" in message["month."]


def test_a_double_click_fits_the_page_unless_it_becomes_a_drag(window, state):
    page = window.workspace.replay.page
    page.zoom_by(2)
    zoomed, at = page.frame, page.rect().center()
    QTest.mouseDClick(page.viewport(), LEFT, pos=at)
    QTest.mouseMove(page.viewport(), moved := at + QPoint(40, 0))
    QTest.mouseRelease(page.viewport(), LEFT, pos=moved)
    assert page.frame.x[0] < zoomed.x[0]
    QTest.mouseDClick(page.viewport(), LEFT, pos=at)
    QTest.mouseRelease(page.viewport(), LEFT, pos=at)
    assert not page.zoomed


def test_zoom_and_pan_keep_true_proportions(window, state):
    page = window.workspace.replay.page
    before, at = page.frame, QPointF(point(page, 300, 330))
    QApplication.sendEvent(
        page.viewport(),
        QWheelEvent(
            at,
            page.mapToGlobal(at),
            QPoint(),
            QPoint(0, 240),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        ),
    )
    zoomed = page.frame
    assert zoomed.scale > 1.3 * before.scale
    assert zoomed.values(at) == pytest.approx(before.values(at), abs=2)
    assert zoomed.rect.height() / (zoomed.y[0] - zoomed.y[1]) == pytest.approx(zoomed.scale)
    drag(page, (400, 420), (300, 420))
    assert page.frame.x[0] == pytest.approx(zoomed.x[0] + 100, abs=2)
    press(window, "F")
    assert page.frame == before


def test_the_browser_filters_and_sorts_without_changing_history(window, state):
    trial_list = window.workspace.trial_list
    visits = (
        state.fresh.visits.query("visit == 1").groupby(["participant", "screen"], sort=False).last()
    )
    sort_by(trial_list, "stop")
    early = visits.query("finished == 0")["reader_stop"].sort_values().astype(str).tolist()
    assert [trial_list.model.index(n, 3).data() for n in range(24)] == early + ["end"] * (
        24 - len(early)
    )
    type_in(trial_list.search, "SIM03 mountain")
    assert sorted(trial_list.listed) == list(range(12, 18))
    QTest.mouseClick(
        trial_list.view.viewport(),
        LEFT,
        PLAIN,
        trial_list.view.visualRect(trial_list.model.index(2, 1)).center(),
    )
    scanpath, row = state.moment.scanpath, visits.iloc[state.presentation]
    press(window, "End")
    assert state.presentation == trial_list.listed[2]
    assert row["prior_sim"] in scanpath.decisions.prior_sim[list(scanpath.visits)]


def test_settings_apply_at_once_undo_and_are_saved(qtbot, window, state, folder):
    press(window, "End", "P")
    editors = window.workspace.settings.form.editors
    type_in(editors["intercept"], "1,2")
    assert state.fresh is None
    assert state.moment.scanpath.decisions.gap0[state.moment.at] == -0.15
    type_in(editors["pi"], "4/11")
    qtbot.waitUntil(lambda: str(replay.load(folder).settings.pi) == "4/11")
    assert window.workspace.replay.searcher.belief.chart.search.prior.pi == Fraction(4, 11)
    press(window, "Escape", "Ctrl+Z")
    assert editors["pi"].text() == "1/2"
    assert editors["intercept"].text() == "1.2"
    window.menus.actions["reset"].trigger()
    assert state.study.settings == replay.Settings()
    type_in(editors["weak"], "0.9")
    assert "must not be above" in dialog(qtbot, window, QMessageBox).text()
    assert editors["weak"].text() == "0.05"


def test_the_example_is_never_written_to_but_can_be_copied(qtbot, window, tmp_path, monkeypatch):
    state = opened(qtbot, window, study_folder.EXAMPLE)
    assert "The Gap rule stopped after 13 fixations" in window.status.values.text()
    state.change(slope=-0.2)
    qtbot.waitUntil(window.notices.isVisible)
    assert not (study_folder.EXAMPLE / "replay.json").exists()
    saves_in(monkeypatch, tmp_path / "mine")
    with qtbot.waitSignal(state.opened, timeout=30_000):
        press(window, "Ctrl+Shift+S")
    assert state.study.folder.name == "mine"
    assert replay.load(tmp_path / "mine").settings.slope == -0.2


def test_correcting_and_finding_everything_as_it_was(qtbot, window, state, folder):
    page, scanpath = window.workspace.replay.page, state.moment.scanpath
    press(window, "X")
    assert not state.undo.count()
    press(window, "End", "C")
    drag(page, (scanpath.x[20], scanpath.y[20]), (900, 513))
    assert state.moment.scanpath.line[20] == scanpath.line[12] + 4
    assert state.moment.scanpath.decisions.gap[20] != scanpath.decisions.gap[20]
    drag(page, (60, 240), (620, 300), Qt.KeyboardModifier.ShiftModifier)
    first_line = np.flatnonzero(scanpath.line == scanpath.line[0])
    assert sorted(state.selection) == first_line.tolist()
    press(window, "5", "Escape", "End", "X", "S", "Alt+Down")
    QTest.keyClicks(window.workspace.corrections.note, "odd <b>")
    window.workspace.corrections.reader_out.click()
    press(window, "Escape", "Ctrl+Z", "PgDown", "Right")
    assert window.close()

    table = replay.analyze(replay.load(folder)).fixations
    assert set(table["line"][first_line]) == {5}
    assert table["line"][20] == 5
    assert table["excluded"][:28].tolist().index(1) == 26
    again = Window()
    try:
        qtbot.waitUntil(lambda: bool(opened(qtbot, again, folder)))
        assert again.state.study.corrections == state.study.corrections
        assert again.state.presentation == 1
        assert again.state.moment.fixation == 1
        assert again.workspace.corrections.note.toPlainText() == "odd <b>"
        assert again.workspace.corrections.starred.isChecked()
    finally:
        again.dispose()


def test_a_key_finds_the_next_doubtful_fixation(qtbot, window, tmp_path):
    points = [
        fixations((110, 100), trial="a"),
        fixations((110, 104), (170, 96), (230, 103), (130, 126), trial="b"),
    ]

    state = opened(
        qtbot,
        window,
        write(
            tmp_path / "s",
            paragraph("snow and ice and rock\nsnow and ice and rock", goal="snow"),
            pd.concat(points),
        ),
    )
    press(window, "D")
    assert state.presentation == 1
    assert state.selection == {3}


@pytest.mark.parametrize(
    ("answer", "standing", "aside"), [("This Window's", -0.2, -0.3), ("The Other's", -0.3, -0.2)]
)
def test_two_windows_never_overwrite_each_other_unnoticed(
    qtbot, window, state, folder, monkeypatch, answer, standing, aside
):
    study_file.write(folder, study_file.Saved(settings=replay.Settings(slope=-0.3)))
    monkeypatch.setattr(messages, "ask", lambda *_: answer)
    state.change(slope=-0.2)
    window.files.saver.save()
    assert replay.load(folder).settings.slope == state.study.settings.slope == standing
    assert json.loads((folder / "replay-other.json").read_text())["settings"]["slope"] == aside


def test_a_bad_study_gets_a_dialog_and_leaves_the_open_one(qtbot, window, state, tmp_path):
    before = state.study
    drop(
        window,
        write(tmp_path / "bad", paragraph("a"), fixations((1, 1), screen="<b>"))
        / "sessions"
        / "table.csv",
    )
    box = dialog(qtbot, window, QMessageBox)
    assert "screen “<b>” is not in stimuli" in box.text()
    assert box.textFormat() == Qt.TextFormat.PlainText
    assert state.study == before


def test_an_unexpected_error_shows_a_dialog_and_keeps_the_work(
    qtbot, window, state, folder, capsys
):
    state.change(slope=-0.2)
    window.unexpected(KeyError, KeyError("oops"), None)
    assert "oops" in dialog(qtbot, window, QMessageBox).text()
    qtbot.waitUntil(lambda: replay.load(folder).settings.slope == -0.2)


def test_dropped_files_are_previewed_corrected_and_imported(qtbot, window, tmp_path, monkeypatch):
    paragraph("snow ice rock peak\nsnow ice rock tarn", goal="snow").drop(
        columns="paragraph"
    ).to_csv(tmp_path / "w.csv", index=False)
    fixations((110, 100), (250, 100)).rename(columns={"x": "h"}).to_csv(
        tmp_path / "f.csv", index=False
    )
    drop(window, tmp_path / "f.csv", tmp_path / "w.csv")
    importing = dialog(qtbot, window, ImportDialog)
    assert "no column for x" in importing.problem.text()
    assert not importing.go_button.isEnabled()
    importing.form.roles["x"].textActivated.emit("h")
    settle(qtbot, window)
    click(importing.view, 185, 125)
    settle(qtbot, window)
    assert "2 paragraphs" in importing.view.chart.notes[0]
    assert "--column x=h" in importing.command.text()
    assert len(list(tmp_path.glob("*/sessions"))) == 0
    saves_in(monkeypatch, tmp_path / "new")
    with qtbot.waitSignal(window.state.opened, timeout=30_000):
        QTest.mouseClick(importing.go_button, LEFT)
    settle(qtbot, window)
    assert "2 fixations" in window.status.currentMessage()
    assert len(window.state.fresh.visits) == 2


def test_the_fit_view(qtbot, window, tmp_path, monkeypatch):
    state = opened(qtbot, window, study_folder.EXAMPLE)
    press(window, "Ctrl+4")
    view = window.workspace.fit
    qtbot.waitUntil(lambda: view.fit is not None, timeout=60_000)
    view.show_page("Paper's score")
    fit, plot = view.fit, view.views[0]
    QApplication.processEvents()
    drag(plot, ((1.768 - 0.5) / 0.09, 0.5), (17, 0.5))
    assert state.study.settings.intercept == pytest.approx(0.5 + 0.09 * 17, abs=0.02)
    assert (
        f"error {GapLine(-0.09, state.study.settings.intercept).errors(fit.sample).mean():.2f}"
        in plot.chart.notes[0]
    )
    settings = state.study.settings
    low, high = ((gap - settings.intercept) / settings.slope for gap in (0.1, 0.9))
    drag(plot, (low, 0.1), (low + 6, 0.1))  # a handle turns the line about the other
    assert state.study.settings.slope == pytest.approx(-0.8 / (low + 6 - high), rel=0.05)
    QTest.mouseClick(view.apply, LEFT)
    assert state.study.settings.slope == pytest.approx(
        fit.models["direct"]["all_visits"]["slope"], abs=1e-6
    )
    press(window, "Ctrl+Z", "Ctrl+Z")
    settle(qtbot, window)
    assert state.study.settings == replay.Settings()
    assert view.fit == fit
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    assert "--panels posterior,errors" in export.command.text().replace('"', "")
    export.reject()
    cloud = plot.chart.series[0]
    n = cloud.x.argmin()
    click(plot, cloud.x[n], cloud.y[n])
    assert window.workspace.tabs.currentWidget() == window.workspace.replay
    assert state.moment.visit == cloud.ids[n]


def test_readers_share_a_clock_and_export_as_video(qtbot, window, state, tmp_path):
    press(window, "Ctrl+2")
    pick(window.workspace.readers.mode, "readers")
    qtbot.waitUntil(lambda: window.workspace.readers.readers is not None)
    press(window, "Home", "Right", "Right")
    assert window.workspace.readers.gap.chart.data().groupby("participant").size().sum() == 5
    window.workspace.readers.names.item(0).setCheckState(Qt.CheckState.Unchecked)
    press(window, "Ctrl+Shift+E")
    export = dialog(qtbot, window, ExportDialog)
    assert "--readers sim02,sim03,sim04" in export.command.text().replace('"', "")
    type_in(export.video_form.editors["speed"], "8")
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.save(tmp_path / "a.mp4")
    with av.open(str(tmp_path / "a.mp4")) as container:
        assert len(list(container.decode(video=0))) == np.ceil(
            (window.player.shared[-1] + 500) / 320
        )


def test_a_batch_takes_the_browsers_filter_and_the_clipboard_gets_a_picture(
    qtbot, window, state, tmp_path
):
    type_in(window.workspace.trial_list.search, "sim04")
    window.set_appearance("Dark")
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    export.copy()
    settle(qtbot, window)
    image = QApplication.clipboard().image()
    assert image.width() == 2055
    assert image.pixelColor(1, 1).name() == "#ffffff"
    QApplication.clipboard().clear()
    export.scope.setCurrentIndex(1)
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.save(tmp_path / "batch")
    assert [path.name[:5] for path in (tmp_path / "batch").glob("*.pdf")] == ["sim04"] * 6


def test_the_kantor_lab_needs_no_study(qtbot, window):
    press(window, "Ctrl+5")
    lab = window.workspace.lab
    type_in(lab.boxes["pi"], "4/11")
    assert lab.path.chart.title == "Kantor continues: 25 failures left"
    assert lab.boxes["go_on"].text() == "-4/11"
    type_in(lab.boxes["go_on"], "-0.5")
    type_in(lab.events, "SFXFN")
    press(window, "Escape", "Left", "Left")
    assert lab.belief.chart.notes[0].startswith("Expects 65.6% success")
    assert lab.path.chart.notes[0] == "1 success, 1 failure"
    settle(qtbot, window)
    assert "66.48%" in lab.length.chart.notes[0]
    press(window, "Ctrl+E")
    assert (
        "replay kantor --a 20 --b 10 --pi 1/2 --events SF"
        in dialog(qtbot, window, ExportDialog).command.text()
    )


def test_choosing_calibrating_and_overlaying_a_space(qtbot, window, state, tmp_path):
    words = list(spaces.bundled("en").index)[:5000]
    shifted = unit(spaces.bundled("en").vectors(words))[:, :60] + 0.05
    spaces.write(replay.Space.of(dict(zip(words, shifted, strict=True))), tmp_path / "raw.txt")
    window.workspace.show_side("Space")
    window.workspace.spaces.space.textActivated.emit(str(tmp_path / "raw.txt"))
    qtbot.waitUntil(window.workspace.spaces.calibrate.isVisible, timeout=30_000)
    assert "raw.txt” knows" in window.workspace.spaces.facts.text()
    assert window.workspace.spaces.unknown.rowCount() > 0
    QTest.mouseClick(window.workspace.spaces.calibrate, LEFT)
    qtbot.waitUntil(lambda: "calibrated" in window.workspace.spaces.facts.text(), timeout=30_000)
    assert state.study.settings.space == "./spaces/raw-calibrated.npz"
    assert not window.workspace.spaces.calibrate.isVisible()
    window.workspace.spaces.other.textActivated.emit("en")
    settle(qtbot, window)
    assert (
        window.workspace.replay.gap.chart.data()["other_space"].tolist()
        == replay.analyze(state.study, space="en").fixations["gap"][:12].tolist()
    )


def test_a_space_trained_again_under_the_same_name_is_read_again(qtbot, window, state, tmp_path):
    for alpine, sim in (([1, 0], 1), ([0, 1], 0)):
        spaces.write(replay.Space.of({"mountain": [1, 0], "alpine": alpine}), tmp_path / "s.txt")
        state.use_new_space(str(tmp_path / "s.txt"))
        settle(qtbot, window)
        assert state.fresh.fixations["sim"][0] == state.moment.scanpath.decisions.sim[0] == sim


def test_training_and_designing(qtbot, window, tmp_path, monkeypatch):
    (tmp_path / "c.txt").write_text("\n".join(f"w{n % 31} w{n % 29} w{n % 37}" for n in range(300)))
    window.workspace.train()
    training = dialog(qtbot, window, TrainDialog)
    training.corpus.setText(str(tmp_path / "c.txt"))
    saves_as(monkeypatch, tmp_path / "lsa.npz")
    QTest.mouseClick(training.go_button, LEFT)
    qtbot.waitUntil(lambda: "too small" in training.problem.text(), timeout=30_000)
    type_in(training.form.editors["dimensions"], "5")
    with qtbot.waitSignal(training.accepted, timeout=30_000):
        QTest.mouseClick(training.go_button, LEFT)
    assert spaces.read(tmp_path / "lsa.npz", set()).table.shape == (37, 5)
    window.workspace.design()
    assert dialog(qtbot, window, DesignDialog).found.paragraphs["class"].tolist()[::3] == [
        "strong",
        "weak",
    ]


def test_long_work_can_be_cancelled(qtbot, window):
    def forever(progress):
        while True:
            progress(0.5, "Working")
            time.sleep(0.005)

    outcomes = []
    window.state.jobs.start("test", forever, outcomes.append, outcomes.append)
    qtbot.waitUntil(window.status.jobs.isVisible)
    QTest.mouseClick(window.status.jobs.cancel, LEFT)
    assert outcomes == [""]
    assert window.state.jobs.running == {}


def test_sorting_shows_the_top_of_the_list_and_an_edit_keeps_the_place(qtbot, window):
    state, trial_list = opened(qtbot, window, study_folder.EXAMPLE), window.workspace.trial_list
    stops = []
    for _ in range(3):
        sort_by(trial_list, "gap_stop")
        assert trial_list.view.rowAt(0) == 0
        stops.append([int(trial_list.model.index(n, 4).data()) for n in range(480)])
    assert stops[0] == sorted(stops[2]) == stops[1][::-1] != stops[2]
    trial_list.view.verticalScrollBar().setValue(200)
    state.change(slope=-0.1)
    settle(qtbot, window)
    assert trial_list.view.rowAt(0) == 200


def test_a_row_found_by_its_stop_opens_on_that_visit(window, state):
    trial_list, gap = window.workspace.trial_list, window.workspace.replay.gap
    sort_by(trial_list, "kantor_stop")
    choose_row(trial_list, 0)
    for row in range(24):
        cells = [trial_list.model.index(row, n).data() for n in (3, 4, 5)]
        ranks = ["–" if np.isnan(rank) else f"{rank:.0f}" for rank in gap.chart.stops.values()]
        assert cells == ["end" if gap.chart.ending == "finished" else ranks[0], *ranks[1:]]
        press(window, "PgDown")


def test_trials_of_one_goal_are_told_apart(qtbot, window, tmp_path):
    points = pd.concat(fixations((110, 100), trial=trial) for trial in ("f1", "f2"))
    opened(qtbot, window, write(tmp_path / "s", paragraph("snow", goal="snow"), points))
    model = window.workspace.trial_list.model
    assert [model.index(n, 1).data() for n in range(2)] == ["f1", "f2"]


def test_what_is_still_in_a_field_counts_for_the_export(qtbot, window, state):
    press(window, "P")
    box = window.workspace.settings.form.editors["window_right"]
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "12")
    press(window, "Ctrl+E")
    assert "--window-right 12" in dialog(qtbot, window, ExportDialog).command.text()


def test_the_readers_start_with_the_one_being_replayed(qtbot, window, tmp_path):
    points = pd.concat(fixations((110, 100), participant=f"p{n}") for n in range(7))
    state = opened(qtbot, window, write(tmp_path / "s", paragraph("snow", goal="snow"), points))
    state.show(5)
    press(window, "Ctrl+2")
    pick(window.workspace.readers.mode, "readers")
    qtbot.waitUntil(lambda: window.workspace.readers.readers is not None)
    assert state.view.readers == ("p0", "p1", "p2", "p5")


def test_a_batchs_command_takes_the_listed_screens_in_order(
    qtbot, window, state, run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    trial_list = window.workspace.trial_list
    type_in(trial_list.search, "sim02")
    pick(trial_list.only, "strong")
    sort_by(trial_list, "gap_stop")
    sort_by(trial_list, "gap_stop")
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    export.scope.setCurrentIndex(2)
    export.scope.activated.emit(2)
    assert run(*shlex.split(export.command.text().replace("\\", "/"))[1:])[0] == 0
    described = pypdf.PdfReader("booklet.pdf").xmp_metadata.dc_description["x-default"]
    keys = state.study.tables.presentations.keys
    screens = [page["screen"] for page in json.loads(described)["pages"]]
    assert screens == [keys[n].screen for n in trial_list.listed]
    assert 1 < len(screens) <= 6
    assert "--find sim02 --only strong --sort gap_stop --descending" in described


def test_typed_text_is_saved_only_if_it_fits_the_picture(qtbot, window, tmp_path):
    picture = Image.new("RGB", (400, 200), "white")
    ImageDraw.Draw(picture).text((100, 85), "snow   and   rock", "black", font_size=24)
    picture.save(tmp_path / "s.png")
    fixations((110, 100)).to_csv(tmp_path / "f.csv", index=False)
    drop(window, tmp_path / "f.csv", tmp_path / "s.png")
    importing = dialog(qtbot, window, ImportDialog)
    assert "“s.png” have no text" in importing.log.toPlainText()
    for text, fits in (("snow", False), ("snow and rock", True)):
        importing.typing.text.setPlainText(text)
        QTest.mouseClick(importing.typing.button, LEFT)
        settle(qtbot, window)
        assert (tmp_path / "s.txt").exists() == fits != importing.typing.isVisible()
    assert "3 words" in importing.log.toPlainText()
    assert "s.txt" in importing.command.text()


@pytest.mark.parametrize("junk", ["", "{", '{"x": 1}', '{"/a": {"showing": "z"}}'])
def test_a_spoilt_memory_is_dropped(window, junk):
    for key in ("places", "view"):
        window.memory.setValue(key, junk)
    assert window.memory.places == {}
    assert window.memory.view == FigureOptions()


def test_participants_are_added_to_a_study_that_is_there(
    qtbot, window, folder, tmp_path, monkeypatch
):
    fixations((110, 100), participant="new").to_csv(tmp_path / "f.csv", index=False)
    drop(window, tmp_path / "f.csv")
    importing = dialog(qtbot, window, ImportDialog)
    monkeypatch.setattr(messages, "ask", lambda _, text, answers: "Add to It")

    def answer():
        asking = QApplication.activeModalWidget()
        QTest.keyClicks(asking.name, folder.name)
        QTest.keyClick(asking.name, Qt.Key.Key_Return)

    QTimer.singleShot(0, answer)
    with qtbot.waitSignal(window.state.opened, timeout=30_000):
        importing.go()
    assert set(window.state.study.fixations["participant"]) > {"new", "sim01"}


@pytest.mark.parametrize("edit", ["window", "exclusion"])
def test_a_fit_that_an_edit_has_outdated_is_not_exported(
    qtbot, window, tmp_path, monkeypatch, edit
):
    state, workspace = opened(qtbot, window, study_folder.EXAMPLE), window.workspace
    press(window, "Ctrl+4")
    qtbot.waitUntil(lambda: workspace.fit.fit is not None, timeout=60_000)
    press(window, "Ctrl+1", "S")
    assert workspace.fit.fit is not None
    if edit == "window":
        state.change(window_right=14)
    else:
        workspace.corrector.exclude_participant(True)
    saves_in(monkeypatch, tmp_path / "fit")
    window.menus.actions["save_fit"].trigger()
    settle(qtbot, window)
    assert not (tmp_path / "fit" / "fit.json").exists()
    assert workspace.fit.fit.analysis.study is state.study


def test_a_surprising_visit_is_replayed_with_its_chance_of_stopping(qtbot, window):
    state, workspace = opened(qtbot, window, study_folder.EXAMPLE), window.workspace
    assert not workspace.replay.chance.isVisible()
    press(window, "Ctrl+4")
    qtbot.waitUntil(lambda: state.fit is not None, timeout=60_000)
    assert workspace.fit.headline.text().startswith("Readers stopped sooner where Gap was larger")
    workspace.fit.show_page("Surprises")
    QApplication.processEvents()
    QTest.mouseClick(workspace.fit.long_table.viewport(), LEFT, PLAIN, QPoint(20, 8))
    visit, predictions = state.fit.surprises.index[0], state.fit.predictions
    assert state.moment.visit == visit
    state.change(slope=-0.1)  # which no fit depends on, and which shows the trial alone
    window.menus.actions["pane_chance"].trigger()
    press(window, "R")
    here, by_now = (
        values[predictions.rows_of(visit)][-1]
        for values in (predictions.chance, predictions.stopped_by)
    )
    here = "under 1%" if here < 0.01 else f"{here:.0%}"
    assert workspace.replay.chance.chart.title.startswith(f"Chance of stopping: {here} here, ")
    assert workspace.replay.chance.chart.data()["stopped_by"].iloc[-1] == by_now
    state.change(window_right=9)
    assert not workspace.replay.chance.isVisible()


def test_planning_follows_the_options_and_saves(qtbot, window, tmp_path, monkeypatch):
    PlanDialog(window, window.state).open()
    planning = dialog(qtbot, window, PlanDialog)
    usual = planning.found.participants
    type_in(planning.form.editors["effect"], "0,9")
    settle(qtbot, window)
    assert planning.found.participants > usual
    saves_in(monkeypatch, tmp_path / "plan")
    QTest.mouseClick(planning.go_button, LEFT)
    settle(qtbot, window)
    assert (tmp_path / "plan" / "power.pdf").exists()
