"""A study from DataFrames is the study that their files would make."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import fixations, paragraph, values, write

import replay

pytestmark = pytest.mark.filterwarnings("ignore::replay.StudyWarning")
WORDS, SESSION = paragraph("snow and ice"), fixations((110, 100), (160, 100), (200, 100))


def same(one, other):
    pd.testing.assert_frame_equal(one.words, other.words)
    pd.testing.assert_frame_equal(one.fixations, other.fixations)


def test_the_example_comes_back_whole(example):
    study = replay.Study.of(example.words, example.fixations)
    assert isinstance(study, replay.Study) and study.notice == example.notice
    same(study, example)


@pytest.mark.parametrize("name", ["onestop", "grenoble", "carr", "culemann", "webqa-seek"])
def test_real_studies_come_back_whole(data, name):
    loaded = replay.load(data / "studies" / name)
    same(replay.Study.of(loaded.words, loaded.fixations), loaded)


@settings(max_examples=20)
@given(
    st.sampled_from(["int64", "int16", "float32", "Int64", "Float64", "int64[pyarrow]", "object"]),
    st.sampled_from(["str", "object", "category", "string"]),
    st.booleans(),
)
def test_types_and_the_index_do_not_matter(numbers, texts, indexed):
    session = SESSION.assign(participant=7.0, group="a", age=30.0)
    kinds = dict.fromkeys(("participant", "x", "y", "duration", "age"), numbers)
    typed = session.astype(kinds | dict.fromkeys(("trial", "screen", "group"), texts))
    typed = typed.set_index(["participant", "trial"]) if indexed else typed.set_axis([5, 5, 1])
    words = WORDS.astype({"left": numbers, "word": texts, "goal": texts})
    study = replay.Study.of(words, typed)
    same(study, replay.Study.of(WORDS, session))
    assert list(study.fixations["participant"]) == ["7"] * 3


def test_it_is_what_files_give_and_a_copy(tmp_path):
    words = paragraph("NA cafe\u0301 null").assign(goal=" the  goal ", target=[True, False, False])
    session = SESSION.rename(columns={"x": "X"}).assign(code="007", id=2**60 + 1, day=pd.NaT)
    study = replay.Study.of(words, session)
    loaded = replay.load(write(tmp_path, words, session))
    session.loc[0, "y"] = 0.0
    same(study, loaded)


def test_time_spans_are_milliseconds():
    spans = SESSION.assign(duration=pd.to_timedelta([0.25, 0.1325, None], unit="s"))
    assert values(replay.Study.of(WORDS, spans).fixations["duration"]) == [250, 132.5, None]


def test_numbers_are_never_mistaken_for_thousands():
    study = replay.Study.of(WORDS, SESSION.assign(x=[110, 160.125, 200], size=[861, 1.301, 12]))
    assert list(study.fixations["size"]) == [861, 1.301, 12]


@pytest.mark.parametrize(
    ("words", "session", "message"),
    [
        (WORDS, SESSION.drop(columns="y"), "fixations: no column “y”"),
        (WORDS, SESSION.assign(duration=[1, -2, 3]), r"fixations.iloc\[1\], column “duration”"),
        (WORDS, SESSION.assign(x=[1, 2, np.inf]), r"fixations.iloc\[2\], column “x”"),
        (WORDS, SESSION.assign(x=[1, "left", 3]), r"iloc\[1\].*“left” is not a number"),
        (WORDS, SESSION.assign(screen="other"), r"fixations.iloc\[0\]: screen “other” is not in"),
        (
            WORDS,
            SESSION.assign(trial=[1, None, 1]),
            r"iloc\[1\], column “trial”: there is no value",
        ),
        (WORDS, SESSION[:0], "there are no fixations"),
        (WORDS, pd.concat([SESSION, SESSION["x"]], axis=1), "two columns are called “x”"),
        (WORDS.assign(right=0), SESSION, r"words.iloc\[0\], column “right”"),
        (SESSION, WORDS, "no column"),
        ("words.csv", SESSION, "words: this is a str"),
    ],
)
def test_a_fault_names_its_table_and_row(words, session, message):
    with pytest.raises(replay.InputError, match=message):
        replay.Study.of(words, session)


def test_implausible_data_are_refused_as_in_files(tmp_path):
    backwards = SESSION.assign(start=[900, 600, 300])
    with pytest.raises(replay.InputError) as of_files:
        replay.load(write(tmp_path, WORDS, backwards))
    with pytest.raises(replay.InputError) as of_frames:
        replay.Study.of(WORDS, backwards)
    assert str(of_frames.value).split(": ", 1)[1] == str(of_files.value).split(": ", 1)[1]


def test_an_added_column_works_with_every_option(example, tmp_path):
    words, session = example.words, example.fixations
    words["length"] = words["word"].str.len()
    words["long"] = words["length"] > 6
    session["late"] = session["trial"].astype(int) > 10
    session["group"] = pd.Categorical(np.where(session["participant"] < "sim03", "a", "b"))
    session["pupil"] = np.random.default_rng(0).normal(4, 1, len(session)).astype("float32")
    result = replay.analyze(replay.Study.of(words, session), regions="long")
    assert {"late", "group"} <= set(result.visits) and "length" in result.words
    assert result.regions["region"].nunique() == 2
    assert replay.analyze(result, where={"late": True}).visits["trial"].nunique() == 10
    assert set(replay.summarize(result, by="group")["value"]) == {"a", "b"}
    fit = replay.fit(
        result, evidence="pupil", control="length,long", differs_by="late", by="group", draws=20
    )
    assert "pupil" in fit.comparison.tests and set(fit.groups) == {"a", "b"}
    assert fit.differences is not None and len(fit.comparison.rows.controls) == 2
    assert "by length" in replay.figure(result, tint="length", sort="late").caption
    assert "group" in replay.figure(result, panels="heat-compare", compare="group").caption
    shared = replay.share(result, where="group=b", tint="long")
    assert "sim03" in shared.html and "sim01" not in shared.html
    replay.save_tables(result, tmp_path / "results", by="late")
    assert "pupil" in pd.read_csv(tmp_path / "results" / "fixations.csv")
