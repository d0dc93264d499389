import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph, values

import replay
from replay.reading import saccades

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


def test_a_regression_goes_back_along_the_line_or_up_but_a_return_sweep_is_none():
    points = fixations((110, 100), (170, 100), (140, 100), (110, 150), (170, 100))
    lengths, back = saccades.within_visits(analyse(paragraph("aaaa bbbb\ncccc dddd"), points).trace)
    assert values(lengths[:3]) == [None, 6, 3]
    assert back.tolist() == [False, False, True, False, True]


def test_a_visit_reaches_the_end_with_the_last_word():
    points = fixations((110, 100), (110, 150), trial="a"), fixations((110, 200), trial="b")
    assert analyse(paragraph("aa\nbb\ncc"), list(points)).visits["reached_end"].tolist() == [0, 1]
