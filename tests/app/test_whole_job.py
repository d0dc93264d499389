"""A researcher's whole job in the window; then the command and Python must give the same."""

import json
import shlex
import shutil

import av
import pandas as pd
import pypdf
import pytest
from driving import (
    LEFT,
    choose_row,
    dialog,
    drag,
    drop,
    opened,
    press,
    saves_as,
    saves_in,
    settle,
    sort_by,
    type_in,
)
from PySide6.QtTest import QTest

import replay
from replay.app.dialogs.export_dialog import ExportDialog
from replay.app.dialogs.import_dialog import ImportDialog
from replay.app.dialogs.simulate_dialog import SimulateDialog
from replay.app.window import Window

pytestmark = pytest.mark.filterwarnings("ignore::replay.StudyWarning")


def onestop(qtbot, window, request, tmp_path):
    drop(window, *(request.getfixturevalue("data") / "vendor" / "onestop").glob("*.csv"))
    return dialog(qtbot, window, ImportDialog)


def grenoble(qtbot, window, request, tmp_path):
    """The texts are typed, as the lab has only pictures of them."""
    data = request.getfixturevalue("data")
    words = replay.load(data / "studies" / "grenoble").words
    theirs = data / "vendor" / "grenoble"
    files = [theirs / "text_reading.csv", *theirs.glob("*.png")]
    drop(window, *(shutil.copyfile(path, tmp_path / path.name) for path in files))
    importing = dialog(qtbot, window, ImportDialog)
    for _, text in words.groupby("screen")["word"]:
        assert importing.typing.isVisible()
        importing.typing.text.setPlainText(" ".join(text))
        QTest.mouseClick(importing.typing.button, LEFT)
        settle(qtbot, window)
        importing.which.stepUp()
    assert "39 fixations, 61 words" in importing.log.toPlainText()
    assert importing.form.roles["screen"].currentText() == "TEXT"
    return importing


def simulated(qtbot, window, request, tmp_path):
    window.menus.actions["simulate"].trigger()
    simulating = dialog(qtbot, window, SimulateDialog)
    type_in(simulating.form.editors["participants"], "2")
    return simulating


def export(qtbot, window, monkeypatch, key, path, preset="Choose…"):
    press(window, key)
    exporting = dialog(qtbot, window, ExportDialog)
    exporting.presets.textActivated.emit(preset)
    if path.suffix == ".mp4":
        type_in(exporting.video_form.editors["speed"], "20")
        assert not exporting.form.editors["dpi"].isVisible()
    command = shlex.split(exporting.command.text().replace("\\", "/"))
    saves_as(monkeypatch, path)
    with qtbot.waitSignal(exporting.accepted, timeout=60_000):
        QTest.mouseClick(exporting.go_button, LEFT)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    return command


@pytest.mark.parametrize("source", [onestop, grenoble, simulated])
def test_the_whole_job(qtbot, window, request, run, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    state, workspace, folder = window.state, window.workspace, tmp_path / "study"
    making = source(qtbot, window, request, tmp_path)
    saves_in(monkeypatch, folder)
    with qtbot.waitSignal(state.opened, timeout=60_000):
        QTest.mouseClick(making.go_button, LEFT)
    settle(qtbot, window)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)

    sort_by(workspace.trial_list, "stop")
    choose_row(workspace.trial_list, 0)
    firsts = state.fresh.visits.query("visit == 1")
    earliest = firsts.groupby(["participant", "trial", "screen"]).last().query("finished == 0")
    reader_stop, gap_stop, _ = workspace.replay.gap.chart.stops.values()
    assert reader_stop == earliest["reader_stop"].min()
    press(window, "M", "C")
    scanpath, fixation = state.moment.scanpath, state.moment.fixation
    assert scanpath.decisions.rank[state.moment.at] == min(gap_stop, reader_stop)
    x, y = scanpath.x[fixation], scanpath.y[fixation]
    drag(workspace.replay.page, (x, y), (x - 70, y))
    press(window, "P")
    type_in(workspace.settings.form.editors["window_right"], "14")

    remake = export(qtbot, window, monkeypatch, "Ctrl+E", tmp_path / "a.pdf", "One column (84 mm)")
    export(qtbot, window, monkeypatch, "Ctrl+Shift+E", tmp_path / "a.mp4")
    saves_in(monkeypatch, tmp_path / "window")
    window.menus.actions["tables"].trigger()
    press(window, "Escape", "G", "Ctrl+4")
    settle(qtbot, window)
    window.menus.actions["save_fit"].trigger()
    settle(qtbot, window)
    fit, left = (
        workspace.fit.fit,
        (state.study.corrections, state.presentation, state.moment.fixation),
    )
    assert window.close()

    again = Window()
    try:
        now = opened(qtbot, again, folder)
        assert (now.study.corrections, now.presentation, now.moment.fixation) == left
        assert len(now.study.corrections.screens) == 1
        assert now.study.settings.window_right == 14
        assert now.view.width_mm == 84
        assert "similarities" in now.view.panels
        assert again.workspace.trial_list.listing.sort == "stop"
    finally:
        again.dispose()

    assert run("analyze", folder, "--out", "command")[0] == 0
    result = replay.analyze(replay.load(folder))
    for name in ("fixations", "visits", "words"):
        written = (tmp_path / "window" / f"{name}.csv").read_bytes()
        assert written == (tmp_path / "command" / f"{name}.csv").read_bytes()
    table = pd.read_csv("window/visits.csv")[["sim", "gap", "gap_stop"]]
    pd.testing.assert_frame_equal(table, result.visits[list(table)], check_dtype=False)
    if source is grenoble:
        assert "There are 2 in all" in workspace.fit.views[0].chart.text
    else:
        condition = fit.options.condition
        saved = json.loads((tmp_path / "window" / "fit.json").read_text("utf-8"))["models"]
        for name, model in replay.fit(result, condition=condition).models.items():
            assert saved[name]["error"] == model["error"]
            assert saved[name]["all_visits"] == model["all_visits"]

    assert run(*remake[1:])[0] == 0
    (page,), (remade,) = (pypdf.PdfReader(name).pages for name in ("a.pdf", remake[4]))
    assert page.get_contents().get_data() == remade.get_contents().get_data()
    assert float(page.mediabox.height) / 72 * 25.4 < 234  # a journal's page
    with av.open("a.mp4") as film:
        assert next(film.decode(video=0)).height <= 1080
