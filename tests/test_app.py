"""The window, with real keys and clicks."""

import json
import shlex
import time

import av
import numpy as np
import pandas as pd
import pytest
from driving import LEFT, PLAIN, click, dialog, drag, opened, point, press, settle, type_in
from making import fixations, paragraph, write
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QToolTip

import replay
from replay.app import messages
from replay.app.export_dialog import ExportDialog
from replay.app.import_dialog import ImportDialog
from replay.app.space_dialogs import DesignDialog, TrainDialog
from replay.app.window import Window
from replay.formats import spaces, study_file, study_folder
from replay.models.space import unit


@pytest.fixture
def state(qtbot, window, folder):
    return opened(qtbot, window, folder)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))


def saves_as(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))


def test_play_step_back_and_export_that_moment(qtbot, window, state, run, tmp_path, monkeypatch):
    press(window, "]", "]", "Space")
    qtbot.waitUntil(lambda: state.moment.fixation >= 5)
    press(window, "Space")
    reached = state.moment.fixation
    press(window, "Left", "Ctrl+E")
    assert (window.player.playing, state.moment.fixation) == (False, reached - 1)
    export = dialog(qtbot, window, ExportDialog)
    assert not export.picture.image.isNull()
    export.kind.setCurrentText("png")
    export.kind.activated.emit(2)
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
    assert (window.player.clock, state.moment.fixation) == (3000, state.moment.shown.at_time(3000))
    now[0] += state.moment.shown.times[-1] / 2000
    window.player._tick()
    assert (window.player.clock, window.player.playing) == (pytest.approx(3000), True)


def test_keys_jump_to_visits_and_stops_wherever_the_focus_is(window, state):
    window.browser.view.setFocus()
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
    assert (state.showing, window.browser.view.currentIndex().row()) == (1, 1)
    press(window, "Ctrl+F", "M", "Space", "Left")
    assert (window.browser.search.text().lower(), window.player.playing) == ("m ", False)


def test_clicks_seek_and_hovering_explains(window, state):
    press(window, "End")
    click(window.replay.gap, 4, state.fresh.fixations["gap"][15])
    assert state.moment.fixation == 15
    click(window.replay.page, state.moment.shown.x[5], state.moment.shown.y[5])
    assert state.moment.fixation == 5
    bar = window.transport.bar
    QTest.mouseClick(bar, LEFT, PLAIN, QPoint(bar.width() - 1, 20))
    assert state.moment.fixation == 26
    page, told = window.replay.page, {}
    for word in ("Alpine", "the", "month."):
        box = state.study.words.query("screen == '01ae' and word == @word").iloc[0]
        at = point(page, box["left"] + 9, box["top"] + 9)
        QApplication.sendEvent(
            page.viewport(), QHelpEvent(QHelpEvent.Type.ToolTip, at, page.mapToGlobal(at))
        )
        told[word] = QToolTip.text()
    assert ("cosine 0." in told["Alpine"], "a success" in told["Alpine"]) == (True, True)
    assert ("function word" in told["the"], "Not processed" in told["month."]) == (True, True)


def test_zoom_and_pan_keep_true_proportions(window, state):
    page = window.replay.page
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
    browser, visits = (
        window.browser,
        state.fresh.visits.query("visit == 1")
        .groupby(["participant", "screen"], sort=False)
        .last(),
    )
    browser.view.horizontalHeader().setSortIndicator(4, Qt.SortOrder.AscendingOrder)
    assert [int(browser.model.index(n, 4).data()) for n in range(24)] == sorted(
        visits["reader_stop"]
    )
    type_in(browser.search, "SIM03 mountain")
    assert sorted(browser.listed) == list(range(12, 18))
    QTest.mouseClick(
        browser.view.viewport(),
        LEFT,
        PLAIN,
        browser.view.visualRect(browser.model.index(2, 1)).center(),
    )
    shown, row = state.moment.shown, visits.iloc[state.showing]
    press(window, "End")
    assert state.showing == browser.listed[2]
    assert row["prior_sim"] in shown.made.prior_sim[list(shown.visits)]


def test_parameters_apply_at_once_undo_and_are_saved(qtbot, window, state, folder):
    press(window, "End", "P")
    editors = window.parameters.form.editors
    type_in(editors["intercept"], "1,2")
    assert (state.fresh, state.moment.shown.made.gap0[state.moment.at]) == (None, -0.15)
    type_in(editors["pi"], "4/11")
    qtbot.waitUntil(lambda: str(replay.load(folder).settings.pi) == "4/11")
    assert window.replay.prior.editors["pi"].text() == "4/11"
    press(window, "Escape", "Ctrl+Z")
    assert (editors["pi"].text(), editors["intercept"].text()) == ("1/2", "1.2")
    window.menus.actions["reset"].trigger()
    assert state.study.settings == replay.Settings()
    type_in(editors["weak"], "0.9")
    assert (
        "must not be above" in dialog(qtbot, window, QMessageBox).text(),
        editors["weak"].text(),
    ) == (True, "0.05")


def test_the_example_is_never_written_to_but_can_be_copied(qtbot, window, tmp_path, monkeypatch):
    state = opened(qtbot, window, study_folder.EXAMPLE)
    assert "Gap 0.62 > Gap₀" in window.status.values.text()
    state.change(slope=-0.2)
    qtbot.waitUntil(window.banner.isVisible)
    assert not (study_folder.EXAMPLE / "replay.json").exists()
    saves_as(monkeypatch, tmp_path / "mine")
    with qtbot.waitSignal(state.opened, timeout=30_000):
        press(window, "Ctrl+Shift+S")
    assert (state.study.folder.name, replay.load(tmp_path / "mine").settings.slope) == (
        "mine",
        -0.2,
    )


def test_correcting_and_finding_everything_as_it_was(qtbot, window, state, folder):
    page, shown = window.replay.page, state.moment.shown
    press(window, "X")
    assert not state.undo.count()
    press(window, "End", "C")
    drag(page, (shown.x[20], shown.y[20]), (900, 513))
    assert state.moment.shown.line[20] == shown.line[12] + 4
    assert state.moment.shown.made.gap[20] != shown.made.gap[20]
    drag(page, (60, 240), (620, 300), Qt.KeyboardModifier.ShiftModifier)
    first_line = np.flatnonzero(shown.line == shown.line[0])
    assert sorted(state.selection) == first_line.tolist()
    press(window, "5", "Escape", "End", "X", "S", "Alt+Down")
    QTest.keyClicks(window.corrections.note, "odd <b>")
    window.corrections.reader_out.click()
    press(window, "Escape", "Ctrl+Z", "PgDown", "Right")
    assert window.close()

    table = replay.analyze(replay.load(folder)).fixations
    assert (
        set(table["line"][first_line]),
        table["line"][20],
        table["excluded"][:28].tolist().index(1),
    ) == ({5}, 5, 26)
    again = Window()
    try:
        qtbot.waitUntil(lambda: bool(opened(qtbot, again, folder)))
        assert (
            again.state.study.corrections,
            again.state.showing,
            again.state.moment.fixation,
        ) == (state.study.corrections, 1, 1)
        assert (again.corrections.note.toPlainText(), again.corrections.starred.isChecked()) == (
            "odd <b>",
            True,
        )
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
    assert (state.showing, state.selection) == (1, {3})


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
    assert ("screen “<b>” is not in stimuli" in box.text(), box.textFormat(), state.study) == (
        True,
        Qt.TextFormat.PlainText,
        before,
    )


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
    importing.roles["x"].textActivated.emit("h")
    settle(qtbot, window)
    click(importing.view, 185, 125)
    settle(qtbot, window)
    assert "2 paragraphs" in importing.view.chart.notes[0]
    assert ("--column x=h" in importing.command.text(), len(list(tmp_path.glob("*/sessions")))) == (
        True,
        0,
    )
    saves_as(monkeypatch, tmp_path / "new")
    with qtbot.waitSignal(window.state.opened, timeout=30_000):
        QTest.mouseClick(importing.go_button, LEFT)
    assert "2 fixations" in dialog(qtbot, window, QMessageBox).text()
    assert len(window.state.fresh.visits) == 2


def test_the_study_view(qtbot, window, tmp_path, monkeypatch):
    state = opened(qtbot, window, study_folder.EXAMPLE)
    press(window, "Ctrl+3")
    view = window.study
    qtbot.waitUntil(lambda: view.fit is not None, timeout=60_000)
    fit, plot = view.fit, view.views[0]
    QApplication.processEvents()
    drag(plot, ((1.768 - 0.5) / 0.09, 0.5), (17, 0.5))
    assert state.study.settings.intercept == pytest.approx(0.5 + 0.09 * 17, abs=0.02)
    assert (
        f"error {fit.sample.errors(fit.sample.line_stops(-0.09, state.study.settings.intercept)).mean():.2f}"
        in plot.chart.notes[0]
    )
    QTest.mouseClick(view.apply, LEFT)
    assert state.study.settings.slope == pytest.approx(
        fit.models["direct"]["all_visits"]["slope"], abs=1e-6
    )
    press(window, "Ctrl+Z", "Ctrl+Z")
    settle(qtbot, window)
    assert (state.study.settings, view.fit) == (replay.Settings(), fit)
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    assert "--panels posterior,errors" in export.command.text()
    export.reject()
    cloud = plot.chart.series[0]
    n = cloud.x.argmin()
    click(plot, cloud.x[n], cloud.y[n])
    assert (window.tabs.currentWidget(), state.moment.visit) == (window.replay, cloud.ids[n])


def test_readers_share_a_clock_and_export_as_video(qtbot, window, state, tmp_path):
    press(window, "Ctrl+2")
    qtbot.waitUntil(lambda: window.readers.readers is not None)
    press(window, "Home", "Right", "Right")
    assert window.readers.gap.chart.numbers().groupby("participant").size().sum() == 5
    window.readers.names.item(0).setCheckState(Qt.CheckState.Unchecked)
    press(window, "Ctrl+Shift+E")
    export = dialog(qtbot, window, ExportDialog)
    assert "--readers sim02,sim03,sim04" in export.command.text()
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
    type_in(window.browser.search, "sim04")
    window.set_appearance("Dark")
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    export.copy()
    settle(qtbot, window)
    image = QApplication.clipboard().image()
    assert (image.width(), image.pixelColor(1, 1).name()) == (2055, "#ffffff")
    QApplication.clipboard().clear()
    export.scope.setCurrentIndex(1)
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.save(tmp_path / "batch")
    assert [path.name[:5] for path in (tmp_path / "batch").glob("*.pdf")] == ["sim04"] * 6


def test_the_kantor_lab_needs_no_study(qtbot, window):
    press(window, "Ctrl+4")
    lab = window.lab
    type_in(lab.boxes["pi"], "4/11")
    assert (lab.path.chart.title, lab.boxes["go_on"].text()) == (
        "Continues: 25 failures left",
        "-4/11",
    )
    type_in(lab.boxes["go_on"], "-0.5")
    type_in(lab.events, "SFXFN")
    press(window, "Escape", "Left", "Left")
    assert lab.belief.chart.notes[0].startswith("S 1 · F 1 · mean 0.656")
    settle(qtbot, window)
    assert "0.6648" in lab.length.chart.notes[0]
    press(window, "Ctrl+E")
    assert (
        "replay kantor --a 20 --b 10 --pi 1/2 --events SF"
        in dialog(qtbot, window, ExportDialog).command.text()
    )


def test_choosing_calibrating_and_overlaying_a_space(qtbot, window, state, tmp_path):
    words = list(spaces.bundled("en").index)[:5000]
    shifted = unit(spaces.bundled("en").vectors(words))[:, :60] + 0.05
    spaces.write(replay.Space.of(dict(zip(words, shifted, strict=True))), tmp_path / "raw.txt")
    window.show_side("Space")
    window.spaces.space.textActivated.emit(str(tmp_path / "raw.txt"))
    qtbot.waitUntil(window.spaces.calibrate.isVisible, timeout=30_000)
    assert (
        "raw.txt” knows" in window.spaces.facts.text(),
        window.spaces.unknown.rowCount() > 0,
    ) == (True, True)
    QTest.mouseClick(window.spaces.calibrate, LEFT)
    qtbot.waitUntil(lambda: "calibrated" in window.spaces.facts.text(), timeout=30_000)
    assert (state.study.settings.space, window.spaces.calibrate.isVisible()) == (
        "./spaces/raw-calibrated.npz",
        False,
    )
    window.spaces.other.textActivated.emit("en")
    settle(qtbot, window)
    assert (
        window.replay.gap.chart.numbers()["other_space"].tolist()
        == replay.analyze(state.study, space="en").fixations["gap"][:12].tolist()
    )


def test_a_space_trained_again_under_the_same_name_is_read_again(qtbot, window, state, tmp_path):
    for alpine, sim in (([1, 0], 1), ([0, 1], 0)):
        spaces.write(replay.Space.of({"mountain": [1, 0], "alpine": alpine}), tmp_path / "s.txt")
        state.use_new_space(str(tmp_path / "s.txt"))
        settle(qtbot, window)
        assert state.fresh.fixations["sim"][0] == state.moment.shown.made.sim[0] == sim


def test_training_and_designing(qtbot, window, tmp_path, monkeypatch):
    (tmp_path / "c.txt").write_text("\n".join(f"w{n % 31} w{n % 29} w{n % 37}" for n in range(300)))
    window.train()
    training = dialog(qtbot, window, TrainDialog)
    training.corpus.setText(str(tmp_path / "c.txt"))
    saves_as(monkeypatch, tmp_path / "lsa.npz")
    QTest.mouseClick(training.go_button, LEFT)
    qtbot.waitUntil(lambda: "too small" in training.problem.text(), timeout=30_000)
    type_in(training.form.editors["dimensions"], "5")
    with qtbot.waitSignal(training.accepted, timeout=30_000):
        QTest.mouseClick(training.go_button, LEFT)
    assert spaces.read(tmp_path / "lsa.npz", set()).table.shape == (37, 5)
    window.design()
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
    assert (outcomes, window.state.jobs.running) == ([""], {})
