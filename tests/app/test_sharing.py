"""The export dialog's web page is the one that its command writes."""

import shlex

import pytest
from driving import dialog, opened, pick, saves_as, settle

from replay.app.dialogs.export_dialog import ExportDialog


@pytest.mark.parametrize(
    ("held", "screens"), [("This screen", 1), ("This trial", 6), ("All listed screens", 6)]
)
def test_the_dialog_saves_what_its_command_does(
    qtbot, window, folder, tmp_path, monkeypatch, run, held, screens
):
    opened(qtbot, window, folder)
    window.workspace.trial_list.search.setText("sim03")
    window.workspace.trial_list.step(1)
    settle(qtbot, window)
    window.menus.actions["share"].trigger()
    export = dialog(qtbot, window, ExportDialog)
    pick(export.held, held)
    export.anonymous.setChecked(True)
    settle(qtbot, window)
    assert export.size_label.text().startswith(f"{screens} screen")
    assert not export.form.editors["width_mm"].isVisible()
    command = shlex.split(export.command.text())[1:]
    saves_as(monkeypatch, tmp_path / "saved")
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.go()
    monkeypatch.chdir(tmp_path)
    assert run(*command)[0] == 0
    saved = (tmp_path / "saved.html").read_text("utf-8")
    assert saved == (tmp_path / "replay.html").read_text("utf-8")
    assert saved.count("<option>Participant 3") == screens
