"""Correcting lines from the keyboard."""

import numpy as np
import pytest
from driving import opened, pick, press, settle
from making import write
from scanning import along, page, recorded, session

import replay
from replay.reading.drift import correction

LONG_PAGE = [16] * 12


@pytest.fixture
def correcting(qtbot, window, tmp_path):
    def start(screens):
        study = session(screens, page(LONG_PAGE))
        state = opened(qtbot, window, write(tmp_path / "study", study.words, study.fixations))
        press(window, "C")
        return state

    return start


def lines(state):
    return (state.moment.scanpath.line + 1).tolist()


def reading(numbers, offset=0.0, seed=0):
    return recorded(along([n - 1 for n in numbers], LONG_PAGE), offset, seed=seed)


def test_one_key_repairs_a_screen_and_says_so(qtbot, window, correcting):
    state = correcting([reading([4, 5], offset=0.9)])
    assert lines(state) == [5] * 9 + [6] * 9
    with qtbot.waitSignal(state.message) as said:
        press(window, "Right", "4")
    assert lines(state) == [4] * 9 + [5] * 9
    assert said.args == ["17 other fixations changed line too."]


def test_lines_past_nine_are_reached_a_line_at_a_time(window, correcting):
    state = correcting([reading(range(1, 13))])
    press(window, "9", "Shift+Down", "Shift+Down", "Shift+Down", "Shift+Down", "Shift+Up")
    assert lines(state)[:2] == [11, 1]


@pytest.mark.parametrize(("there", "back", "step"), [("Down", "Up", 1), ("Up", "Down", -1)])
def test_a_screen_moves_by_a_line_and_back(qtbot, window, correcting, tmp_path, there, back, step):
    state = correcting([reading(range(1, 13))])
    before = lines(state)
    press(window, f"Ctrl+{there}")
    assert lines(state) == np.clip(np.add(before, step), 1, 12).tolist()
    settle(qtbot, window)
    qtbot.waitUntil((tmp_path / "study" / "replay.json").exists)
    assert replay.analyze(replay.load(tmp_path / "study")).fixations["line"].tolist() == lines(
        state
    )
    press(window, f"Ctrl+{back}")
    assert lines(state) == before


def test_an_edit_shows_at_once_what_the_whole_analysis_gives(
    qtbot, window, correcting, monkeypatch
):
    drifting = [reading(range(1, 13), 0.9, seed) for seed in range(4)]
    state = correcting([*drifting, reading([4, 5], 0.9)])
    state.show(4)
    monkeypatch.delattr(correction, "learn")  # which would take too long for an edit
    press(window, "X")
    assert state.fresh is None
    at_once = lines(state)
    settle(qtbot, window)
    state.show(4)
    assert at_once == lines(state) == [0] + [4] * 8 + [5] * 9


def test_the_list_marks_a_screen_that_might_be_a_line_off(window, correcting):
    correcting([reading([1, 2]), reading([4, 5], 0.5).assign(participant="other")])
    trials = window.workspace.trial_list
    pick(trials.only, "line-off")
    assert trials.listed.tolist() == [1]
    assert "↕" in trials.model.marks(1)
