import numpy as np
import pandas as pd
import pytest
from driving import LEFT, dialog, drop, settle, type_in
from making import fixations
from PIL import Image, ImageDraw
from PySide6.QtTest import QTest

from replay.app.dialogs.import_dialog import ImportDialog
from replay.app.parts import messages
from replay.importing.stimuli.pictures import ocr


def test_the_plot_of_samples_follows_the_thresholds(qtbot, window, tmp_path):
    x = np.repeat([132, 220, 324], [20, 8, 20])
    samples = pd.DataFrame({"time": 10 * np.arange(len(x)), "x": x, "y": 220})
    samples.to_csv(tmp_path / "p1.csv", index=False)
    drop(window, tmp_path / "p1.csv")
    importing = dialog(qtbot, window, ImportDialog)
    plot = importing.samples
    assert plot.isVisible()
    assert plot.bars.yData[:6:2].tolist() == [132, 220, 324]
    type_in(plot.editors.editors["shortest_fixation"], "100")
    assert plot.bars.yData[:4:2].tolist() == [132, 324]
    settle(qtbot, window)
    assert len(importing.tables.fixations) == 2
    assert "--shortest-fixation 100" in importing.command.text()


@pytest.fixture
def with_a_picture(qtbot, window, tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_available", lambda: True)
    monkeypatch.setattr(ocr, "read_text", lambda _: "snow and rock")
    picture = Image.new("RGB", (400, 200), "white")
    ImageDraw.Draw(picture).text((100, 85), "snow and rock", "black", font_size=24)
    picture.save(tmp_path / "s.png")
    fixations((110, 100)).to_csv(tmp_path / "f.csv", index=False)
    drop(window, tmp_path / "f.csv", tmp_path / "s.png")
    return dialog(qtbot, window, ImportDialog)


def test_a_reading_is_offered_but_not_used_unasked(with_a_picture):
    assert with_a_picture.typing.text.toPlainText() == "snow and rock"
    assert "0 words" in with_a_picture.log.toPlainText()


def test_a_placed_pictures_text_is_saved_beside_the_users_file(
    qtbot, window, with_a_picture, tmp_path
):
    type_in(with_a_picture.form.editors["picture_place"].lineEdit(), "50,0,400,200")
    settle(qtbot, window)
    QTest.mouseClick(with_a_picture.typing.button, LEFT)
    settle(qtbot, window)
    assert (tmp_path / "s.txt").read_text() == "snow and rock\n"
    assert with_a_picture.tables.words["left"].min() == pytest.approx(150, abs=2)


def test_typed_text_is_not_lost_unasked(with_a_picture, monkeypatch):
    monkeypatch.setattr(messages, "confirm", lambda *_: False)
    with_a_picture.typing.text.setPlainText("snow and rocks")
    with_a_picture.reject()
    assert with_a_picture.isVisible()
    with_a_picture.typing.text.clear()


@pytest.mark.parametrize(("button", "flag"), [("mend", "--flip-y 800"), ("trust", "--trust-gaze")])
def test_a_misfit_is_shown_both_ways_and_settled_by_a_button(
    qtbot, window, tmp_path, example, button, flag
):
    few = example.tables.only(example.select(trial="01"))
    few.words.to_csv(tmp_path / "words.csv", index=False)
    upwards = few.fixations.assign(y=800 - few.fixations["y"])
    upwards.to_csv(tmp_path / "fixations.csv", index=False)
    drop(window, tmp_path / "words.csv", tmp_path / "fixations.csv")
    importing = dialog(qtbot, window, ImportDialog)
    assert not importing.go_button.isEnabled()
    assert importing.misfit.recorded.isVisible()
    assert importing.misfit.mended.chart.title == "With --flip-y 800"
    QTest.mouseClick(getattr(importing.misfit, button), LEFT)
    settle(qtbot, window)
    assert importing.go_button.isEnabled()
    assert flag in importing.command.text()
    expected = few.fixations if button == "mend" else upwards
    assert importing.tables.fixations["y"].tolist() == pytest.approx(expected["y"].tolist())
