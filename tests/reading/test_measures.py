from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph, space_with, values

import replay
from replay.reading import saccades
from replay.reading.measures import MEASURES

TEXT = paragraph("aaaa bbbb cccc dddd eeee")


def on(*words):
    """Fixation n lasts 2**n ms, so that every sum shows what went into it. None is off the text."""
    return fixations(
        *[(900 if w is None else 120 + 50 * w, 100, 2**n) for n, w in enumerate(words)]
    )


def test_each_measure():
    table = analyse(TEXT, on(0, 2, 2, 1, 2, None, 2, 3)).words
    assert {name: values(table[name]) for name in table.columns[5:14]} == {
        "fixation_count": [1, 1, 4, 1, 0],
        "first_fixation": [1, 8, 2, 128, None],
        "first_run": [1, 8, 6, 128, None],
        "go_past": [1, 8, 94, 128, None],
        "total_time": [1, 8, 86, 128, 0],
        "skipped": [0, 1, 0, 0, 1],
        "gaze_duration": [1, None, 6, 128, None],
        "regressions_in": [0, 1, 0, 0, 0],
        "regressions_out": [0, 0, 1, 0, 0],
    }
    assert values(table["processed_rank"]) == [1, 1, 2, 2, 7]


@given(st.lists(st.integers(0, 4), min_size=1, max_size=14))
def test_go_past_runs_until_a_later_word(words):
    expected = [None] * 5
    for word in set(words):
        first = words.index(word)
        end = next((n for n in range(first, len(words)) if words[n] > word), len(words))
        expected[word] = 2**end - 2**first
    assert values(analyse(TEXT, on(*words)).words["go_past"]) == expected


def test_tight_boxes_grow_to_meet_their_neighbours_halfway():
    table = analyse(
        paragraph("aaaa bbbb\ncccc dddd"),
        fixations((144.9, 124.9), (145, 100), (100, 125), (100, 175)),
    ).words
    assert table["fixation_count"].tolist() == [1, 1, 1, 0]


def test_reading_the_second_paragraph_first_skips_nothing_in_the_other():
    words = [paragraph("aaaa"), paragraph("bbbb", name="q", left=700)]
    assert analyse(words, fixations((720, 100), (120, 100))).words["skipped"].tolist() == [0, 0]


def test_a_missing_duration_is_not_zero():
    table = analyse(TEXT, fixations((120, 100, np.nan), (170, 100, 50))).words
    assert values(table["total_time"][:2]) == [None, 50]
    assert values(table["go_past"][:2]) == [None, 50]


def test_the_measures_equal_data_viewers_own(data):
    ours = replay.analyze(replay.load(data / "studies" / "onestop"), lines="nearest").words
    theirs = pd.read_csv(
        data / "vendor" / "onestop" / "ia.csv", na_values=".", dtype={"TRIAL_INDEX": str}
    )
    theirs = theirs.assign(
        participant=theirs["participant_id"],
        trial=theirs["TRIAL_INDEX"],
        position=theirs["IA_ID"] + 1,
    )
    both = ours.merge(theirs, on=["participant", "trial", "position"])
    assert len(both) == 2614
    names = {
        "fixation_count": "IA_FIXATION_COUNT",
        "first_fixation": "IA_FIRST_FIXATION_DURATION",
        "first_run": "IA_FIRST_RUN_DWELL_TIME",
        "go_past": "IA_REGRESSION_PATH_DURATION",
        "total_time": "IA_DWELL_TIME",
        "skipped": "IA_SKIP",
    }
    for name, column in names.items():
        # The report has 0 for the durations of a word never fixated, where ours are missing.
        assert (
            both[name]
            .isna()
            .equals(
                (both["fixation_count"] == 0) & (name in ("first_fixation", "first_run", "go_past"))
            )
        )
        assert both[name].fillna(0).tolist() == both[column].fillna(0).tolist(), name
    assert (both["regressions_in"] == both["IA_REGRESSION_IN_COUNT"].fillna(0)).all()
    for name, column in (
        ("second_run", "IA_SECOND_RUN_DWELL_TIME"),
        ("last_run", "IA_LAST_RUN_DWELL_TIME"),
        ("length", "word_length"),
    ):
        assert both[name].fillna(0).tolist() == both[column].fillna(0).tolist(), name


def test_a_regression_goes_back_along_the_line_or_up_but_a_return_sweep_is_none():
    points = fixations((110, 100), (170, 100), (140, 100), (110, 150), (170, 100))
    lengths, back = saccades.within_visits(analyse(paragraph("aaaa bbbb\ncccc dddd"), points).trace)
    assert values(lengths[:3]) == [None, 6, 3]
    assert back.tolist() == [False, False, True, False, True]


def test_a_visit_reaches_the_end_with_the_last_word():
    points = fixations((110, 100), (110, 150), trial="a"), fixations((110, 200), trial="b")
    assert analyse(paragraph("aa\nbb\ncc"), list(points)).visits["reached_end"].tolist() == [0, 1]


@given(st.lists(st.sampled_from([0, 1, 2, 3, 4, None]), min_size=1, max_size=14))
def test_the_measures_of_runs_follow_their_definitions(words):
    table = analyse(TEXT, on(*words)).words
    runs = [
        (word, [2**n for n, _ in run]) for word, run in groupby(enumerate(words), lambda x: x[1])
    ]
    for word, found in enumerate(table.to_dict("records")):
        own = [durations for on_word, durations in runs if on_word == word]
        before = words[: words.index(word)] if own else [9]
        first_pass = [] if any(other and other > word for other in before) else own[0]
        expected = {
            "first_pass_fixation": first_pass[0] if first_pass else None,
            "first_pass_count": len(first_pass),
            "single_fixation": first_pass[0] if len(first_pass) == 1 else None,
            "rereading_time": sum(map(sum, own)) - sum(first_pass),
            "run_count": len(own),
            "second_run": sum(own[1]) if len(own) > 1 else None,
            "last_run": sum(own[-1]) if own else None,
        }
        assert values([found[name] for name in expected]) == list(expected.values())


@given(st.lists(st.sampled_from([0, 1, 2, 3, 4, None]), min_size=1, max_size=14))
def test_a_region_is_measured_as_one_word_in_its_place_would_be(words):
    regions = analyse(TEXT.assign(region=list("aabbc")), on(*words)).regions
    wide = TEXT.iloc[[0, 2, 4]].assign(right=[190, 290, 340], word=["a" * 9, "b" * 9, "eeee"])
    as_words = analyse(wide, on(*words)).words
    names = [name for name in MEASURES if name != "processed_rank"]
    pd.testing.assert_frame_equal(regions[names], as_words[names])


def test_a_region_is_a_run_of_one_value_and_words_without_one_have_no_row():
    words = TEXT.assign(part=pd.array(["x", "x", None, "x", "y"], dtype="str"))
    table = analyse(words, on(0, 1, 2, 3), regions="part").regions
    assert table["region"].tolist() == ["x", "x", "y"]
    assert table["text"].tolist() == ["aaaa bbbb", "dddd", "eeee"]
    assert table["position"].tolist() == [1, 4, 5]
    assert table["gaze_duration"].fillna(0).tolist() == [3, 8, 0]
    assert table["processed_rank"].tolist() == [1, 3, 4]


def test_regions_from_a_column_that_is_not_there_are_refused():
    with pytest.raises(replay.InputError, match="Did you mean “part”"):
        _ = analyse(TEXT.assign(part=list("aabbc")), on(0), regions="parts").regions


@pytest.mark.parametrize("mirrored", [False, True])
def test_landing_and_launch_are_characters_from_the_words_beginning(mirrored):
    words = paragraph("aaaa bbbb\ncccc dddd")
    points = fixations((115, 100), (175, 100), (147, 100), (120, 150), (900, 900))
    if mirrored:
        words = words.assign(left=1000 - words["right"], right=1000 - words["left"])
        points = points.assign(x=1000 - points["x"])
    table = analyse(words, points).fixations
    assert values(table["fixated_word"]) == ["aaaa", "bbbb", "bbbb", "cccc", None]
    assert values(table["fixated_position"]) == [1, 2, 2, 3, None]
    assert values(table["landing_position"]) == [1.5, 2.5, -0.3, 2, None]
    assert values(table["launch_distance"]) == [None, 3.5, -2.5, None, None]
    assert values(table["saccade_length"]) == [None, 6, 2.8, 5.68, None]
    assert values(table["regression"]) == [None, 0, 1, 0, None]


def test_a_saccade_starts_from_the_last_fixation_that_counts():
    points = fixations((110, 100), (300, 100, 20), (170, 100))
    table = analyse(TEXT, points, short_fixations="drop").fixations
    assert values(table["saccade_length"]) == [None, None, 6]


def test_words_have_their_length_and_cosine():
    words = paragraph("“Snow,” café ?")
    table = analyse(words, on(0), space_with(snow=0.6)).words
    assert table["length"].tolist() == [7, 4, 1]
    assert table["letters"].tolist() == [4, 4, 0]
    assert values(table["cosine"]) == [0.6, None, None]
