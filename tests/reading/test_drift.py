import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import ODD, analyse, fixations
from msgspec import structs
from PySide6.QtGui import QImage
from scanning import along, page, recorded, session

import replay
from replay.analysis import line_queue
from replay.analysis.analysis import Analysis
from replay.analysis.line_checks import a_line_off, no_vertical_information, unclear_lines
from replay.formats import spaces
from replay.reading import gaze
from replay.reading.drift import DOUBTFUL, correction
from replay.study.study import Study
from replay.study.tables import BOX, POINTER, Tables

SEEDS = st.integers(0, 99)


def analysis_of(study, previous=None):
    return Analysis.of(study, spaces.bundled("en"), previous)


def share_right(study):
    table = analysis_of(study).fixations
    return (table["line"] == table["true_line"]).mean()


def sent(study, fixation, line, presentation=0):
    edit = study.corrections.edit_of(study.tables, presentation)
    edit = edit.with_fixations([fixation], line=("p", line))
    return replace(study, corrections=study.corrections.with_edit(edit))


def shifted(study, presentation, down):
    edit = structs.replace(study.corrections.edit_of(study.tables, presentation), shift=(0, down))
    return replace(study, corrections=study.corrections.with_edit(edit))


# Drift


@given(
    st.sampled_from([[0, 1], [0, 1, 2, 3], [0, 1, 2, 1, 2, 3], list(range(8))]),
    st.floats(-0.35, 0.35),
    st.floats(-0.7, 0.7),
    SEEDS,
)
def test_drift_is_corrected_though_the_reader_stops_early_or_rereads(lines, offset, tilt, seed):
    assert share_right(session([recorded(along(lines), offset, tilt, seed=seed)])) == 1


@given(st.sampled_from([-1.3, -1, -0.8, 0.8, 1, 1.3]), SEEDS)
def test_drift_of_a_whole_line_shows_at_the_edges_of_the_text(offset, seed):
    assert share_right(session([recorded(along(range(8)), offset, seed=seed)])) == 1


def test_drift_of_a_whole_line_shows_in_the_lengths_of_the_lines():
    lengths = [16, 16, 5, 16, 9, 16, 16, 16]
    screen = recorded(along(range(1, 6), lengths), offset=1)
    assert share_right(session([screen], page(lengths))) == 1


def test_a_screen_too_short_to_tell_takes_the_drift_of_the_readers_others():
    whole = [recorded(along(range(8)), 0.9, seed=seed) for seed in range(4)]
    short = recorded(along([3, 4]), 0.9)
    assert share_right(session([short])) == 0
    assert share_right(session([*whole[:2], short, *whole[2:]])) == 1


def test_one_readers_drift_is_not_anothers():
    drifting = [recorded(along(range(8)), 0.9, seed=seed, participant="a") for seed in range(4)]
    assert share_right(session([*drifting, recorded(along([3, 4]), participant="b")])) == 1


def test_a_new_calibration_ends_the_old_drift():
    offsets = [0.8] * 5 + [-0.1] * 5
    screens = [recorded(along(range(8)), offset, seed=n) for n, offset in enumerate(offsets)]
    assert share_right(session(screens)) == 1


@given(st.floats(-1.4, 2), st.integers(100, 890), SEEDS)
def test_a_stray_first_fixation_moves_no_other(line, x, seed):
    study = session([recorded([(x, line), *along(range(4))], seed=seed)])
    table = analysis_of(study).fixations[1:]
    assert table["line"].tolist() == table["true_line"].tolist()


@given(SEEDS)
def test_drift_that_settles_along_the_first_line_is_no_change_of_line(seed):
    screen = recorded(along(range(6)), 0.3, 0.3, seed=seed)
    settling = 0.9 * 50 * np.exp(-np.arange(len(screen)) / 4)
    assert share_right(session([screen.assign(y=screen["y"] - settling)])) == 1


def test_drift_brings_a_line_back_within_reach():
    screens = [recorded(along(range(8)), -1.3, -0.4, seed=seed) for seed in range(3)]
    assert analysis_of(session(screens, lines="nearest")).fixations["line"].isna().any()
    assert share_right(session(screens)) == 1


@given(st.floats(-0.35, 0.35), st.floats(-0.7, 0.7), SEEDS)
def test_right_to_left_text_gives_what_its_mirror_image_gives(offset, tilt, seed):
    words, screen = page(), recorded(along(range(5)), offset, tilt, noise=0.15, seed=seed)
    mirrored = words.assign(left=1000 - words["right"], right=1000 - words["left"])
    one = analysis_of(session([screen])).fixations
    other = analysis_of(session([screen.assign(x=1000 - screen["x"])], mirrored)).fixations
    assert one["line"].equals(other["line"])


def test_paragraphs_side_by_side():
    left = recorded(along([0, 1, 2]), tilt=0.3)
    right = recorded(along([0, 1], left=1100), 0.4, 0.3)
    result = analyse([page(), page(name="q", left=1100)], [left, right], lines="auto").fixations
    assert result["line"].tolist() == result["true_line"].tolist()
    assert result["paragraph"].tolist() == ["p"] * 27 + ["q"] * 18


def test_drift_does_not_carry_a_line_into_the_paragraph_below():
    points = recorded(along([0, 1]), offset=0.2, tilt=0.7)
    words = [page([16, 16]), page([16, 16], name="q", top=215)]
    assert set(analyse(words, points).fixations["paragraph"]) == {"p", "q"}
    assert set(analyse(words, points, lines="auto").fixations["paragraph"]) == {"p"}


# No harm


@given(st.lists(st.tuples(st.integers(100, 890), st.integers(0, 7)), min_size=1, max_size=30))
def test_fixations_exactly_on_lines_stay_there_however_the_reader_jumps(points):
    assert share_right(session([recorded(points, noise=0)])) == 1


@given(st.lists(st.integers(38, 62), min_size=7, max_size=7), st.integers(-3, 3))
def test_uneven_line_spacing_never_moves_a_fixation_off_the_line_it_is_on(spacing, offset):
    levels, words = np.cumsum([100, *spacing]), page()
    centre = levels[(words["top"] - 90) // 50]
    points = fixations(*[(x, y + offset) for y in levels for x in (130, 500, 850)])
    result = analyse(words.assign(top=centre - 10, bottom=centre + 10), points, lines="auto")
    assert result.fixations["line"].tolist() == np.repeat(np.arange(1, 9), 3).tolist()


def looks_back(rng):
    points = []
    for x, line in along(range(6)):
        back = [(rng.uniform(110, 880), line - 1)] if line and rng.random() < 0.08 else []
        points += [(x, line), *back]
    return points


def scans_a_list(rng):
    return [(rng.normal(170, 25), line) for line in range(8) for _ in range(rng.integers(1, 3))]


def skims(rng):
    lines = np.sort(rng.choice(8, 5, replace=False))
    return [(x + rng.uniform(0, 400), line) for line in lines for x in (120, 420)]


def skips_the_first_line(rng):
    return along(range(1, rng.integers(3, 8)))


@pytest.mark.parametrize("habit", [looks_back, scans_a_list, skims, skips_the_first_line])
def test_a_clean_recording_is_left_as_it_is(habit):
    rng = np.random.default_rng(0)
    screens = [recorded(habit(rng), noise=0.1, seed=seed) for seed in range(30)]
    assert share_right(session(screens)) >= 0.995


@pytest.mark.parametrize("habit", [scans_a_list, skims])
@pytest.mark.parametrize("noise", [0.18, 0.25])
def test_a_noisy_list_with_no_drift_gets_the_nearest_lines(habit, noise):
    rng = np.random.default_rng(0)
    study = session([recorded(habit(rng), noise=noise, seed=seed) for seed in range(30)])
    auto, nearest = analysis_of(study), analysis_of(study.with_settings(lines="nearest"))
    assert auto.fixations["line"].equals(nearest.fixations["line"])


@pytest.mark.parametrize("habit", [scans_a_list, skims])
@pytest.mark.parametrize("offset", [-0.35, 0.35])
def test_a_list_that_drifts_is_still_corrected(habit, offset):
    rng = np.random.default_rng(0)
    study = session([recorded(habit(rng), offset, noise=0.12, seed=seed) for seed in range(30)])
    assert share_right(study) > 0.97 > 0.93 > share_right(study.with_settings(lines="nearest"))


@given(st.sampled_from([1 / 1920, 0.1, 0.5, 1.37, 3]), st.sampled_from([0, 333.3]), SEEDS)
def test_lines_do_not_change_with_the_pixel_scale(scale, origin, seed):
    """Whole pixels, as trackers give them, put some fixations exactly between two lines."""
    screens = [recorded(along(range(8)), 0.4, 0.3, 0.3, seed + n).round() for n in range(3)]
    study = session(screens)
    words, points = study.words, study.fixations
    words[list(BOX)] = words[list(BOX)] * scale + origin
    points[["x", "y"]] = points[["x", "y"]] * scale + origin
    scaled = replace(study, tables=Tables(words, points))
    assert analysis_of(scaled).fixations["line"].equals(analysis_of(study).fixations["line"])


@pytest.mark.parametrize("others", [0, 2])
def test_a_pointer_is_given_no_drift(others):
    screens = [recorded(along(range(8)), 0.9, seed=seed) for seed in range(1 + others)]
    screens[0][POINTER] = "mouse"
    study = session(screens)
    auto, nearest = analysis_of(study), analysis_of(study.with_settings(lines="nearest"))
    assert auto.fixations["line"][:72].equals(nearest.fixations["line"][:72])
    assert auto.fixations["line_confidence"][:72].isna().all()
    assert auto.fixations["line"][72:].tolist() == auto.fixations["true_line"][72:].tolist()


def test_a_list_of_one_line_paragraphs_is_left_as_it_is():
    words = pd.concat([page([9], name=f"p{n}", top=100 + 50 * n) for n in range(8)])
    screens = [
        recorded(scans_a_list(np.random.default_rng(n)), noise=0.1, seed=n) for n in range(9)
    ]
    table = analysis_of(session(screens, words)).fixations
    assert table["paragraph"].tolist() == [f"p{line - 1:.0f}" for line in table["true_line"]]


def test_reading_a_goal_above_the_text_is_not_taken_for_drift():
    goal = [(x, -2) for x, _ in along([0])]
    table = analysis_of(session([recorded(goal + along(range(3)))])).fixations
    assert table["line"].fillna(-1).tolist() == table["true_line"].tolist()


def test_it_does_no_harm_on_the_simulated_example(example, analysed):
    nearest = replay.analyze(example, lines="nearest")
    assert analysed.fixations["line"].equals(nearest.fixations["line"])


# Doubt


def test_a_fixation_between_two_lines_is_the_doubtful_one():
    points = along(range(4))
    points[13] = points[13][0], 0.3
    confidence = analysis_of(session([recorded(points, noise=0.1)])).fixations["line_confidence"]
    assert np.flatnonzero(confidence < DOUBTFUL).tolist() == [13]


def halfway():
    """Lines 4 and 5 read half a line low, or lines 5 and 6 half a line high."""
    return session([recorded(along([3, 4]), 0.5)])


def test_a_screen_that_might_be_a_line_off_is_reported():
    analysis = analysis_of(halfway())
    assert (analysis.fixations["line_confidence"] < DOUBTFUL).all()
    assert "a whole line off on 1 screen (“r / t0 / s”)" in a_line_off(analysis)


def test_a_screen_whose_reading_runs_between_the_lines_is_in_doubt_as_a_whole():
    found = analysis_of(session([recorded(along(range(8)), noise=0.5)])).fixations
    assert found["screen_confidence"].iloc[0] < DOUBTFUL
    assert (found["line_confidence"] > DOUBTFUL).any()  # which are on their lines all the same


def test_a_clean_study_is_not_reported(analysed):
    assert not a_line_off(analysed) + no_vertical_information(analysed) + unclear_lines(analysed)


def test_gaze_too_scattered_for_lines_is_reported():
    screens = [recorded(along(range(8)), noise=0.8, seed=seed) for seed in range(3)]
    analysis = analysis_of(session(screens))
    assert "1 participant (“r”) is too scattered" in unclear_lines(analysis)
    assert "about 0% of their fixations in another paragraph" in unclear_lines(analysis)
    assert not a_line_off(analysis)
    assert not line_queue.in_queue(analysis).any()


@pytest.mark.parametrize("lines", ["auto", "nearest"])
@pytest.mark.parametrize("noise", [0, 0.08])
def test_a_recording_with_no_vertical_information_is_reported_and_not_corrected(noise, lines):
    screen = recorded([(x, 3) for x, _ in along(range(8))], offset=0.1, noise=noise)
    analysis = analysis_of(session([screen], lines=lines))
    assert "(H3)" in no_vertical_information(analysis)
    assert set(analysis.fixations["line"]) == {4}
    assert analysis.fixations["line_confidence"].isna().all()


def test_a_constant_y_is_no_fault_on_a_single_line():
    study = session([recorded(along([0, 0, 0, 0]), noise=0)], page([16]))
    assert not no_vertical_information(analysis_of(study))


def test_readers_who_stop_on_the_first_line_are_not_reported():
    study = session([recorded(along([0]), seed=seed) for seed in range(12)])
    assert not no_vertical_information(analysis_of(study))


# Hand corrections


@given(st.integers(1, 18), st.sampled_from([0, 1]))
def test_one_correction_settles_a_screen_that_might_be_a_line_off(fixation, lower):
    true = np.repeat([4, 5], 9) + lower
    analysis = analysis_of(sent(halfway(), fixation, int(true[fixation - 1])))
    assert analysis.fixations["line"].tolist() == true.tolist()
    assert not a_line_off(analysis)


@given(st.integers(1, 18))
def test_one_correction_repairs_a_screen_that_is_a_line_off(fixation):
    study = session([recorded(along([3, 4]), 0.9)])
    assert share_right(sent(study, fixation, 4 if fixation <= 9 else 5)) == 1


@given(st.integers(1, 72), st.integers(1, 8), SEEDS)
def test_a_correction_that_the_text_contradicts_moves_only_its_own_fixation(fixation, line, seed):
    study = session([recorded(along(range(8)), seed=seed)])
    expected = study.fixations["true_line"].tolist()
    expected[fixation - 1] = line
    assert analysis_of(sent(study, fixation, line)).fixations["line"].tolist() == expected


@pytest.mark.parametrize(
    "edit", [lambda study: sent(study, 5, 4), lambda study: shifted(study, 0, -45)]
)
def test_a_correction_changes_no_other_screen(edit):
    study = session([recorded(along([3, 4]), 0.9, seed=seed) for seed in range(3)])
    before, after = (analysis_of(one).fixations[18:] for one in (study, edit(study)))
    assert after.equals(before)


def test_long_fixations_can_be_dropped():
    screen = recorded(along([0])).assign(duration=[200.0] * 8 + [5000.0])
    study = session([screen], long_fixations="drop", longest=800)
    assert analysis_of(study).fixations["line"].isna().tolist() == [False] * 8 + [True]


def test_screens_that_were_shifted_by_hand_are_not_corrected_twice():
    study = session([recorded(along(range(8)), 0.9, seed=seed) for seed in range(4)])
    for presentation in range(2):
        study = shifted(study, presentation, -45)
    assert share_right(study) == 1


@pytest.mark.parametrize("name", ODD)
def test_odd_screens_get_the_nearest_lines(name):
    auto, nearest = (analyse(*ODD[name], lines=lines).fixations for lines in ("auto", "nearest"))
    assert auto["line"].equals(nearest["line"])


# A trial alone


@pytest.fixture(scope="module")
def long_study():
    """Two readers in turn, noisy enough for every neighbour to leave a mark."""
    rng = np.random.default_rng(0)
    screens = [
        recorded(
            along(range(rng.integers(2), rng.integers(3, 9))),
            *(rng.normal(0.5, 0.25), rng.normal(0, 0.3), 0.2, n),
            participant="ab"[n % 2],
        )
        for n in range(100)
    ]
    study = shifted(sent(session(screens), 3, 2, presentation=40), 44, 20)
    return study, analysis_of(study)


def placed(analysis, presentation):
    found, span = analysis.trace.gaze, analysis.study.tables.presentations.span(presentation)
    values = found.line[span], found.y[span], found.confidence[span]
    both = np.concatenate([*values, found.screen_confidence[[presentation]]])
    return np.nan_to_num(both).tolist()


def same(values):
    """But for rounding, which is far less than any neighbour's mark."""
    return pytest.approx(values, abs=1e-5)


@given(st.integers(0, 99))
def test_a_trial_alone_gets_exactly_what_it_gets_in_its_study(long_study, presentation):
    study, whole = long_study
    alone = analysis_of(study.trials_of(np.array([presentation])))
    assert placed(alone, 0) == same(placed(whole, presentation))


def test_so_does_a_trial_of_some_trials_in_another_process(long_study):
    study, whole = long_study
    some = pickle.loads(pickle.dumps(study.trials_of(np.array([7, 40, 42]))))
    assert len(some.excerpt.source.presentations) < 60
    assert placed(analysis_of(some.trials_of(np.array([1]))), 0) == same(placed(whole, 40))


def test_an_edit_is_answered_without_learning_the_drift_again(long_study, monkeypatch):
    study, whole = long_study
    edited = sent(study, 5, 1, presentation=50)
    expected = placed(analysis_of(edited), 50)
    monkeypatch.delattr(correction, "learn")
    assert placed(analysis_of(edited.trials_of(np.array([50])), whole), 0) == same(expected)


@given(st.lists(st.integers(0, 99), min_size=1, max_size=3))
def test_trials_take_their_lines_from_the_whole_study_while_those_hold(long_study, presentations):
    study, whole = long_study
    some = study.with_settings(slope=-0.05).trials_of(np.array(presentations))
    expected = analysis_of(some).fixations
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(gaze, "place")
        found = analysis_of(some, whole).fixations
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)


def test_a_shifted_screen_alone_gets_what_it_gets_in_its_study(long_study):
    study, whole = long_study
    assert placed(analysis_of(study.trials_of(np.array([44]))), 0) == same(placed(whole, 44))


@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
def test_a_figure_of_one_trial_shows_the_lines_of_the_whole_study(tmp_path):
    short = recorded(along([3, 4]), 0.9)
    study = session([short, *(recorded(along(range(8)), 0.9, seed=seed) for seed in range(4))])

    def picture(source):
        replay.figure(source, tmp_path / "figure.png", trial="t0")
        return QImage(str(tmp_path / "figure.png"))

    assert picture(study) == picture(replay.analyze(study))
    assert picture(study) != picture(session([short]))


# Other people's recordings


@pytest.mark.parametrize(
    ("name", "whole", "cut"),
    [
        ("carr", 0.995, 0.99),
        ("oz", 0.995, 0.99),
        ("two-lines", 0.997, 0.997),
        ("culemann", 0.955, 0.93),
        ("haskins", 0.92, 0.9),
    ],
)
def test_it_agrees_with_human_correctors(data, name, whole, cut):
    study = replay.load(data / "studies" / name)
    table = study.fixations.rename(columns={"reference_line": "human_line"})
    trials = table.groupby(["participant", "trial"])
    for share, target in ((1, whole), (0.4, cut)):
        kept = table[trials.cumcount() < trials["x"].transform("size") * share]
        part = Study(Tables(study.words, kept.reset_index(drop=True)))
        result = analysis_of(part).fixations.query("human_line > 0")
        assert (result["line"] == result["human_line"]).mean() >= target
