"""Correcting lines from the keyboard."""

import numpy as np
import pytest
from driving import click, opened, pick, press, settle
from making import write
from scanning import along, page, recorded, session

import replay
from replay.analysis import line_queue, methods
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


def unsure(count, participant):
    """A screen with this many fixations halfway between two lines, and far apart."""
    points = along(range(12), LONG_PAGE)
    for n in range(13, 13 + 18 * count, 18):
        points[n] = points[n][0], points[n][1] - 0.7
    return recorded(points, noise=0.1).assign(participant=participant)


@pytest.fixture
def queue(correcting, window):
    state = correcting([unsure(count, f"p{n}") for n, count in enumerate([1, 0, 5, 3])])
    press(window, "Q")
    return state


def test_the_queue_has_the_worst_screen_first_and_no_clean_one(window, queue):
    assert window.workspace.trial_list.listed.tolist() == [2, 3, 0]
    assert queue.presentation == 2


def test_one_key_accepts_a_screen_and_goes_on_and_the_methods_count_it(qtbot, window, queue):
    press(window, "V", "V")
    assert queue.presentation == 0
    settle(qtbot, window)
    assert window.workspace.trial_list.listed.tolist() == [0]
    assert window.workspace.trial_list.model.marks(2) == "✓"
    qtbot.waitUntil(lambda: len(replay.load(queue.study.folder).corrections.screens) == 2)
    text = methods.paragraphs(replay.analyze(replay.load(queue.study.folder)))[0]
    assert "accepted the lines of 2 screens (50.0%)" in text
    assert "We corrected" not in text


def test_the_list_goes_on_from_a_screen_that_was_corrected(qtbot, window, queue):
    for _ in range(5):
        press(window, "D", "Shift+Up")
    settle(qtbot, window)
    assert queue.presentation == 2
    press(window, "PgDown")
    assert queue.presentation == 3


def test_the_next_doubt_is_among_the_listed_screens(window, queue):
    window.workspace.trial_list.search.setText("p3")
    queue.show(3)
    seen = set()
    for _ in range(6):
        press(window, "D")
        seen.add((queue.presentation, queue.moment.fixation))
    assert seen == {(3, 13), (3, 31), (3, 49)}


def test_a_screen_in_doubt_is_one_place_to_check(correcting):
    scanpath = correcting([reading([4, 5], 0.5)]).moment.scanpath
    assert (scanpath.confidence < 0.9).all()
    assert len(line_queue.places_to_check(scanpath)) == 1


def test_the_whole_path_shows_whichever_fixation_is_chosen(window, correcting):
    state = correcting([reading(range(1, 13), 0.9)])
    view, (x, y) = window.workspace.replay.page, state.moment.scanpath.recorded

    def lower_half():
        picture = view.grab().toImage()
        return picture.copy(0, picture.height() // 2, picture.width(), picture.height() // 2)

    click(view, x[30], y[30])
    assert state.selection == {30}
    before = lower_half()
    click(view, x[2], y[2])
    assert state.selection == {2}
    assert lower_half() == before


@pytest.mark.parametrize(("first", "last"), [(40, 99), (40, 67), (9, 50)])
def test_one_key_moves_back_a_stretch_that_slipped(window, correcting, first, last):
    state = correcting([reading(range(1, 12))])
    right = lines(state)
    state.select(frozenset(range(first, last)))
    press(window, "Shift+Down")
    assert lines(state) != right
    state.select(frozenset([45]))
    press(window, "Ctrl+Shift+Up")
    assert lines(state) == right
