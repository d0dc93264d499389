"""Users' own columns in the results, and choosing and splitting trials by them."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import ODD, analyse, fixations, paragraph, values, write

import replay
from replay.analysis import result_tables
from replay.fitting import report
from replay.formats.column_meanings import OWN

TEXT = paragraph("snow and ice")


def trials(**columns):
    """Two trials of two fixations, with a value of each column for every fixation."""
    both = [fixations((110, 100), (190, 100), trial=name) for name in "ab"]
    return pd.concat(both, ignore_index=True).assign(**columns)


@pytest.fixture
def labelled(tmp_path, example):
    """The example, with a variable for each reader and another for each screen of a trial."""
    table = example.fixations
    group = table["participant"].map({"sim01": "young", "sim02": "young"}).fillna("old")
    place = example.tables.presentations.of_fixation % 2 + 1
    return write(tmp_path / "study", example.words, table.assign(group=group, half=place))


def test_the_goal_and_variables_reach_all_three_tables():
    result = analyse(TEXT.assign(font="mono"), trials(level=["hard", "hard", "easy", "easy"]))
    for table in (result.fixations, result.visits, result.words):
        assert set(table["goal"]) == {"goal"}
        assert set(table["font"]) == {"mono"}
        assert dict(zip(table["trial"], table["level"], strict=True)) == {"a": "hard", "b": "easy"}


def test_a_variable_may_be_given_on_one_row_of_its_screen():
    assert analyse(TEXT, trials(rt=[np.nan, 5, 7, np.nan])).visits["rt"].tolist() == [5, 7]


def test_a_variable_that_changes_on_a_screen_gives_its_first_value_under_another_name():
    result = analyse(TEXT, trials(level=["hard", "easy", "easy", "easy"], pupil=[1.0, 2, 3, 4]))
    assert result.visits["level_first"].tolist() == ["hard", "easy"]
    assert "level" not in result.visits
    assert result.fixations["level"].tolist() == ["hard", "easy", "easy", "easy"]
    assert result.fixations["pupil"].tolist() == [1, 2, 3, 4]
    assert not result.words.columns.str.startswith("pupil").any()


def test_word_columns_stay_with_their_words_and_paragraph_columns_reach_the_visits():
    words = [
        TEXT.assign(zipf=[4.5, 7, np.nan], genre="news"),
        paragraph("peak", name="q", left=700),
    ]
    result = analyse(words, fixations((110, 100), (710, 100)))
    assert values(result.words["zipf"]) == [4.5, 7, None, None]
    assert values(result.visits["genre"]) == ["news", None]


@given(st.sampled_from(["condition", "length", "goal", "gap", "word", "showing", "excluded"]))
def test_no_name_of_a_variable_replaces_one_of_ours_or_is_lost(name):
    plain, result = analyse(TEXT, trials()), analyse(TEXT, trials(**{name: "mine"}))
    for kind in ("fixations", "visits", "words"):
        ours, table = getattr(plain, kind), getattr(result, kind)
        pd.testing.assert_frame_equal(table[ours.columns], ours)
        assert set(table[f"{name}_input" if name in ours else name]) == {"mine"}


def test_a_word_column_and_a_variable_of_one_name_are_both_kept():
    table = analyse(TEXT.assign(length=[9, 8, 7]), trials(length="long")).words
    assert table["length"].tolist()[:3] == [4, 3, 3]
    assert table["length_input"].tolist()[:3] == [9, 8, 7]
    assert set(table["length_input_input"]) == {"long"}


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("level=hard", "a"),
        (" Level = HARD ", "a"),
        ("level=", "b"),
        ("size=2", "a"),
        ("size=0,50", "b"),
        (["size=2.0", "size=.5"], "ab"),
        ({"size": [2, 0.5], "trial": "b"}, "b"),
        ("text=x=1, or so", "a"),
    ],
)
def test_where_takes_values_as_people_type_them(where, kept):
    table = trials(
        level=pd.array(["hard", "hard", None, None], dtype="str"),
        size=[2, 2, 0.5, 0.5],
        text=["x=1, or so"] * 2 + ["x"] * 2,
    )
    result = replay.analyze(analyse(TEXT, table), where=where)
    assert result.visits["trial"].tolist() == list(kept)


@pytest.mark.parametrize(
    ("where", "says"),
    [
        ("level", "NAME=VALUE"),
        ("levels=hard", "Did you mean “level”"),
        ("level=soft", "“easy”, “hard”"),
        ("pupil=1", "changes within a screen"),
        (["level=hard", "trial=b"], "No trial meets all"),
    ],
)
def test_a_condition_that_picks_nothing_is_refused(where, says):
    table = trials(level=["hard", "hard", "easy", "easy"], pupil=[1.0, 2, 3, 4])
    with pytest.raises(replay.InputError, match=says):
        replay.analyze(analyse(TEXT, table), where=where)


def test_where_changes_no_readers_history(labelled):
    whole = replay.analyze(replay.load(labelled))
    some = replay.analyze(replay.load(labelled), where="half=2")
    assert some.visits["prior_paragraph"].notna().all()
    for name in ("fixations", "visits", "words"):
        table = getattr(whole, name)
        expected = table[table["half"] == 2].reset_index(drop=True)
        pd.testing.assert_frame_equal(getattr(some, name), expected)
    assert replay.analyze(some, rank="words").where == ("half=2",)


def test_where_picks_the_screens_of_figures(labelled, run, qapp, tmp_path):
    picked = "--trial", "01", "--where", "group=old", "--where", "half=2"
    run("figure", labelled, "--all", "--format", "svg", "--out", tmp_path / "all", *picked)
    assert len(list((tmp_path / "all").glob("*.svg"))) == 6
    run("figure", labelled, "--out", tmp_path / "one.svg", *picked)
    assert "sim03" in (tmp_path / "one.svg").read_text("utf-8")


def test_by_fits_each_value_as_where_would(labelled, run, qapp, tmp_path):
    out = tmp_path / "fit"
    status, said, _ = run("fit", labelled, "--by", "group", "--draws", 20, "--out", out)
    assert status == 0
    assert "young" in said
    alone = replay.fit(replay.load(labelled), where="group=old", draws=20)
    written = json.loads((out / "group-old" / "fit.json").read_text("utf-8"))
    expected = alone.comparison.tests["gap"].effect.estimate
    assert written["hazard"]["effects"]["gap"]["estimate"] == pytest.approx(expected)
    table = pd.read_csv(out / "by_value.csv")
    assert table["folder"].tolist() == ["group-old", "group-young"]
    assert table["gap_effect"][0] == pytest.approx(expected)
    described = pd.read_csv(out / "fit_columns.csv")
    assert set(described.loc[described["meaning"] == OWN, "column"]) <= set(
        replay.load(labelled).fixations
    )


def test_a_value_with_too_few_visits_is_named_and_has_no_fit(labelled):
    study = replay.load(labelled)
    found = replay.fit(study, where="participant=sim01", by="trial", draws=20)
    assert set(found.groups.values()) == {None}
    assert found.by_value["verdict"].str.startswith("Fewer than").all()
    assert set(report.by_value_table(found)["Supported"]) == {"too few visits"}


def test_the_summary_is_the_mean_of_participants_means(labelled):
    result = replay.analyze(replay.load(labelled))
    summary = replay.summarize(result, by="group").set_index(["value", "measure"])
    means = result.words.groupby(["group", "participant"])["gaze_duration"].mean()["old"]
    assert summary.loc[("old", "gaze_duration"), "mean"] == pytest.approx(means.mean(), abs=1e-4)
    assert summary.loc[("old", "gaze_duration"), "se"] == pytest.approx(means.sem(), abs=1e-4)


def test_tables_written_in_parts_equal_the_whole(labelled, tmp_path, monkeypatch):
    monkeypatch.setattr(result_tables, "_PART", 3000)
    result = replay.analyze(replay.load(labelled), where="group=old", regions="relevance")
    replay.save_tables(result, tmp_path, by="half")
    for name in ("fixations", "words", "regions"):
        whole = getattr(result, name)
        texts = dict.fromkeys(whole.select_dtypes("str"), "str")
        written = pd.read_csv(
            tmp_path / f"{name}.csv", dtype=texts, keep_default_na=False, na_values=[""]
        )
        pd.testing.assert_frame_equal(written, whole, check_dtype=False)
    described = pd.read_csv(tmp_path / "columns.csv")
    for name, rows in described.groupby("file"):
        assert rows["column"].tolist() == list(pd.read_csv(tmp_path / name, nrows=0))
    own = set(described.loc[described["meaning"] == OWN, "column"])
    assert own <= {*result.study.fixations, *result.study.words}


def test_users_text_stays_text_in_every_table(tmp_path):
    words = TEXT.assign(goal="=A1", note=["@SUM(A1)", "x", "y"])
    replay.save_tables(analyse(words, trials(**{"=B2": "=cmd|x"})), tmp_path, by="=B2")
    for path in tmp_path.glob("*.csv"):
        cells = pd.read_csv(path, header=None, dtype=str).stack()
        assert not cells.str.startswith(("=", "@")).any(), path.name


@pytest.mark.parametrize("name", ODD)
def test_odd_studies_give_every_table_and_a_report(name, tmp_path, qapp):
    result = analyse(*ODD[name])
    replay.save_tables(result, tmp_path, by="trial")
    assert len(pd.read_csv(tmp_path / "quality.csv")) == 1
    assert replay.report(result, tmp_path / "report.pdf") >= 1


def test_a_fit_without_goals_names_that_as_the_cause():
    with pytest.raises(replay.InputError, match="no goals"):
        replay.fit(analyse(TEXT.drop(columns="goal"), trials()))
