"""The page's logs, as people bring them, and what results say of pointer data."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import convert
from sitting import log_of, saved

import replay
from replay.analysis import methods
from replay.experiment import pointer_log


def imported(folder, *logs, **options):
    files = [saved(folder / f"log{n}.json", log) for n, log in enumerate(logs)]
    account = replay.import_files(files, folder / "study", **options).log.lines()
    return replay.load(folder / "study"), " ".join(account)


def test_a_dwell_lasts_from_160_ms_to_4_s_on_one_word(tmp_path):
    pointer = [[0, 30, 50, 0], [159, 80, 50, 1], [199, 120, 70, 1], [319, 150, 50, 2]]
    pointer += [[4319, 630, 50, 3], [8320, None, None, -1], [9000, 630, 50, 3]]
    study, account = imported(tmp_path, log_of(pointers=[pointer]))
    assert study.fixations[["x", "y", "duration", "start"]].values.tolist() == [
        [110, 58.9, 160, 159],
        [150, 50, 4000, 319],
        [630, 50, 300, 9000],
    ]
    assert "1 stays were shorter and 1 longer" in account


@given(st.lists(st.tuples(st.integers(0, 500), st.integers(-9, 900), st.integers(-1, 5))))
def test_stays_lie_in_their_words_and_take_all_the_time_on_words(moves):
    times = pd.Series([0, *(wait for wait, _, _ in moves)]).cumsum().tolist()
    pointer = [[t, x, x, word] for t, (_, x, word) in zip(times, moves, strict=False)]
    logged = log_of()["screens"][0] | {"pointer": pointer, "end": times[-1]}
    stays = pointer_log.stays(screen := convert(logged, pointer_log.LoggedScreen))
    assert stays.duration.sum() == sum(wait for wait, _, word in moves if word >= 0)
    for x, y, start in zip(stays.x, stays.y, stays.start, strict=True):
        word = [word for t, _, _, word in pointer if t == start][-1]
        _, left, top, right, bottom = screen.words[word]
        assert left <= x < right and top <= y < bottom


def test_two_saves_of_a_sitting_are_one_participant_and_two_sittings_are_two(tmp_path):
    first, second = [[0, 30, 50, 0]], [[0, 100, 50, 1], [250, 150, 50, 2]]
    so_far, whole = log_of(pointers=[first], finished=False), log_of(pointers=[first, second])
    study, account = imported(tmp_path, so_far, whole, log_of(sitting="b"))
    assert study.fixations["participant"].value_counts().to_dict() == {"p1": 3, "p1-2": 3}
    assert "saved more than once" in account and "somebody else has this code" in account


def test_an_unanswered_screen_is_left_out_and_an_unread_one_keeps_its_answer(tmp_path):
    log = log_of(pointers=[[[0, 30, 50, 0]], [], [[0, 100, 50, 1]]], finished=False)
    log["screens"][-1] |= {"answer": None, "confidence": None}
    study, account = imported(tmp_path, log)
    assert study.fixations[["trial", "choice"]].values.tolist() == [["g01", "g01p1"], ["g02", "g01p1"]]  # fmt: skip
    assert study.fixations["x"].isna().tolist() == [False, True]
    assert "unfinished" in account and "no dwell" in account


def test_a_log_that_an_editor_has_indented_reads_the_same(tmp_path):
    (path := tmp_path / "log.json").write_text(json.dumps(log_of(), indent=2, sort_keys=True), "utf-16")  # fmt: skip
    assert replay.import_files([path], tmp_path / "study").fixations["x"].tolist() == [30, 100, 630]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "Upgrade Replay"),
        ("50, 3]", "50, 6]", "damaged"),
        ("]]", "", "damaged"),
    ],
)
def test_a_log_that_cannot_be_read_is_named(tmp_path, old, new, message):
    (path := tmp_path / "log.json").write_text(json.dumps(log_of()).replace(old, new))
    with pytest.raises(replay.InputError, match=f"log.json: .*{message}"):
        replay.import_files([path], tmp_path / "study")


def test_every_result_says_that_a_pointer_gave_it(tmp_path):
    study, _ = imported(tmp_path, log_of())
    result = replay.analyze(study)
    replay.save_tables(result, tmp_path / "out")
    replay.figure(result, tmp_path / "out" / "figure.svg", data=True)
    for path in (tmp_path / "out").glob("*.csv"):
        assert path.name == "columns.csv" or set(pd.read_csv(path)["pointer_data"]) == {"dwells"}
    assert "Pointer data" in (tmp_path / "out" / "figure.svg").read_text("utf-8")
    said = methods.paragraphs(result)[0]
    assert said.startswith("Pointer data: a pointer was recorded, and not the eyes.")
    assert "no drift correction" in said and "Markov" not in said and "Eye movements" not in said


def test_beside_a_tracker_only_the_pointer_goes_uncorrected(tmp_path, example):
    from making import write

    kept = example.tables.only(example.select(trial="01"))
    write(tmp_path / "study", kept.words, kept.fixations.drop(columns="simulated"))
    study, _ = imported(tmp_path, log_of(pointers=[[[0, 30, 41, 0], [300, 100, 61, 1]]]), add=True)
    fixations = replay.analyze(study).fixations
    pointed = fixations["participant"] == "p1"
    assert study.notice.startswith("Partly pointer data")
    assert fixations.loc[pointed, "y_corrected"].tolist() == [41, 61]
    assert fixations["line_confidence"].notna().groupby(pointed).any().to_dict() == {False: True, True: False}  # fmt: skip
