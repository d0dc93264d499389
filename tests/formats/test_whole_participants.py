"""A participant's numbers depend neither on the files that hold them, nor on who else is there."""

import errno
import hashlib
import json
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import paragraph, write
from msgspec import structs

import replay
from replay.analysis import methods
from replay.formats.studies import study_file
from replay.study.corrections import Corrections
from replay.study.tables import Tables

WORDS = paragraph("Alpine resorts welcome a few walkers\nwho climb to the high lakes\nin summer")


def reader(name, seed, trials=12, eyes="R", events=False):
    """Simulated: each word in turn, with a drift that grows from trial to trial."""
    rng, parts = np.random.default_rng(seed), []
    for trial in range(1, trials + 1):
        duration = rng.integers(120, 400, len(WORDS))
        one = pd.DataFrame(
            {"participant": name, "trial": trial, "screen": "s", "duration": duration}
        )
        one["x"] = np.round(WORDS.left + rng.normal(12, 6, len(WORDS)), 1)
        one["y"] = np.round(WORDS.top + 10 + 2.5 * trial + rng.normal(0, 7, len(WORDS)), 1)
        one = one.assign(start=np.cumsum(duration + 30) - duration, event="fixation", eye=eyes[0])
        parts.append(one)
        if len(eyes) > 1:
            parts.append(one[:-3].assign(eye=eyes[1], x=one.x + 9, start=one.start + 2))
        if events:
            parts.append(one.assign(event="saccade", start=one.start + duration, duration=30))
    return pd.concat(parts).sort_values(["trial", "start"], kind="stable", ignore_index=True)


def results(folder):
    with warnings.catch_warnings(action="ignore"):
        table = replay.analyze(replay.load(folder)).fixations
    return table[table.participant == "a"].reset_index(drop=True)


@settings(max_examples=8)
@given(st.integers(0, 99), st.sampled_from(["L", "R", "LR", "RL"]), st.booleans(), st.data())
def test_files_and_other_participants_change_nobodys_numbers(
    tmp_path_factory, seed, eyes, events, data
):
    own = reader("a", seed, eyes=eyes, events=events)
    other = reader("b", seed + 100, 20, data.draw(st.sampled_from(["L", "R", "RL"])))
    alone, together, split = (
        write(tmp_path_factory.mktemp("study"), WORDS, rows)
        for rows in (own, pd.concat([other, own]), other)
    )
    cuts = sorted(data.draw(st.sets(st.integers(1, len(own) - 1), min_size=1, max_size=14)))
    for number, (start, end) in enumerate(zip([0, *cuts], [*cuts, len(own)], strict=True), 1):
        own[start:end].to_csv(split / "sessions" / f"trial{number}.csv", index=False)
    expected = results(alone)
    assert len(expected) == 12 * len(WORDS)
    pd.testing.assert_frame_equal(results(together), expected)
    pd.testing.assert_frame_equal(results(split), expected)


def test_a_file_for_each_trial_is_imported_as_one_file_is(tmp_path):
    rows, raw = reader("a", 0, eyes="LR", events=True), tmp_path / "raw"
    raw.mkdir()
    WORDS.to_csv(words := tmp_path / "words.csv", index=False)
    rows.to_csv(tmp_path / "all.csv", index=False)
    for trial, own in rows.groupby("trial"):
        own.to_csv(raw / f"trial{trial}.csv", index=False)
    one = replay.import_files([tmp_path / "all.csv", words], tmp_path / "one")
    many = replay.import_files([*sorted(raw.iterdir()), words], tmp_path / "many")
    pd.testing.assert_frame_equal(many.fixations, one.fixations)
    assert "trial10.csv: left out 11 rows, the other eye (lines 3," in "".join(many.log.lines(None))


def test_a_fault_among_many_files_is_named_by_its_own_file_and_line(tmp_path):
    write(tmp_path, WORDS, reader("b", 1))
    for trial, own in reader("a", 0).astype({"x": object}).groupby("trial"):
        own.iloc[2, own.columns.get_loc("x")] = "oops" if trial == 11 else 150
        own.to_csv(tmp_path / "sessions" / f"trial{trial}.csv", index=False)
    with pytest.raises(replay.InputError, match=r"trial11\.csv, line 4, column “x”"):
        replay.load(tmp_path)


def test_an_eye_is_kept_where_the_other_was_not_recorded(tmp_path):
    rows = reader("a", 0, trials=1).assign(eye=["L"] * 9 + ["R"] * 5)
    assert len(replay.load(write(tmp_path, WORDS, rows)).fixations) == 14


def test_a_condition_called_fixation_is_no_event(tmp_path):
    rows = reader("a", 0, trials=2).assign(event=np.repeat(["fixation", "pursuit"], 14))
    assert len(replay.load(write(tmp_path, WORDS, rows)).fixations) == 28


def test_rows_that_are_left_out_are_counted_in_the_results_and_the_methods(tmp_path):
    study = replay.load(write(tmp_path, WORDS, reader("a", 0, 2, "LR", events=True)))
    with warnings.catch_warnings(action="ignore"):
        result = replay.analyze(study)
    assert result.excluded["rows"].tolist() == [28, 22]
    assert "50 rows" in methods.paragraphs(result)[0]


@pytest.mark.parametrize("then_read", ["every row", "the other eye"])
def test_corrections_made_when_other_rows_were_read_apply_again(tmp_path, then_read):
    rows = reader("a", 0, 1, "LR").astype({"trial": "str"})
    old = Tables(WORDS, rows if then_read == "every row" else rows[rows.eye == "R"].reset_index())
    edit = Corrections().edit_of(old, 0)
    moved = edit.with_fixations([5] * (then_read == "every row"), excluded=True)
    saved = Corrections(screens=(structs.replace(moved, shift=(0, 7)),))
    study_file.write(write(tmp_path, WORDS, rows), study_file.Saved(corrections=saved))
    study = replay.load(tmp_path)
    (applied,) = study.corrections.applying(study.tables).values()
    assert applied.shift == (0, 7)
    assert [one.fixation for one in applied.fixations] == [3] * (then_read == "every row")


def test_a_question_screen_replays_without_word_measures_and_is_named(tmp_path):
    question = paragraph("x\nx\nx", screen="q").assign(
        word=["Who climbs to the lakes?", "Yes", "No"]
    )
    rows = reader("a", 0, 2).assign(screen=np.repeat(["s", "q"], 14))
    study = replay.load(write(tmp_path, pd.concat([WORDS, question]), rows))
    with pytest.warns(replay.StudyWarning) as said:
        result = replay.analyze(study)
    assert any("“q” are not running text" in str(one.message) for one in said)
    assert len(result.fixations) == 28
    assert result.words.groupby("screen")["total_time"].count().to_dict() == {"q": 0, "s": 14}


def test_a_question_screen_has_no_visits_and_is_nobodys_previous_paragraph(tmp_path):
    question = paragraph("x\nx\nx", screen="q").assign(
        word=["Who climbs to the lakes?", "Yes", "No"], paragraph="question"
    )
    rows = reader("a", 0, 2).assign(trial=1, screen=np.repeat(["q", "s"], 14))
    words = pd.concat([WORDS, question]).assign(goal="mountain lakes")
    with pytest.warns(replay.StudyWarning):
        result = replay.analyze(replay.load(write(tmp_path, words, rows)))
    assert result.visits["screen"].tolist() == ["s"]
    assert result.visits["prior_paragraph"].isna().all()
    assert result.fixations.groupby("screen")["rank"].count().to_dict() == {"q": 0, "s": 14}
    assert "(1 screen) had no visits" in methods.paragraphs(result)[0]


def test_a_few_odd_fixations_are_a_matter_for_quality(tmp_path):
    rows = reader("a", 0)
    rows.loc[5, "start"] = rows.start[4]
    with pytest.warns(replay.StudyWarning) as said:
        result = replay.analyze(replay.load(write(tmp_path, WORDS, rows)))
    assert any("a / 1 / s" in str(one.message) for one in said)
    assert (result.screens["out_of_order"] > 0).tolist() == [True] + [False] * 11


@pytest.mark.parametrize(
    "odd",
    [
        reader("b", 1, 1)[:3].assign(y=-20),
        reader("b", 1).assign(duration=[3.0, 25_000] + [np.nan] * 166),
    ],
    ids=["gave up", "few durations"],
)
def test_little_evidence_about_a_participant_locks_nothing(tmp_path, odd):
    assert "b" in set(
        replay.load(write(tmp_path, WORDS, pd.concat([reader("a", 0), odd]))).fixations.participant
    )


def test_a_rule_of_exclusion_settles_a_fault(tmp_path, run):
    write(tmp_path, WORDS, pd.concat([reader("a", 0), reader("b", 1).assign(x=0.2, y=0.1)]))
    assert run("check", tmp_path)[0] == 2
    with warnings.catch_warnings(action="ignore"):
        assert run("check", tmp_path, "--exclude-participants", "off_text>90")[0] == 0


@pytest.mark.parametrize("name", ["sessions/table.csv", "./Stimuli/table.csv", "replay.json"])
def test_a_record_of_results_has_no_say_over_a_studys_files(folder, run, name):
    (folder / "replay.json").write_text('{"version": 1}')
    digest = hashlib.sha256((source := folder / name.lower()).read_bytes()).hexdigest()
    record = {"version": 1, "files": {name: {"part_of": "analysis", "sha256": digest}}}
    (folder / ".replay-files.json").write_text(json.dumps(record))
    assert run("analyze", folder, "--out", folder)[0] == 0
    assert source.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
def test_a_left_over_save_puts_nothing_outside_the_study(folder, run, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (folder / "link").symlink_to(outside)
    (waiting := folder / ".replay-new-1" / "old" / "link").mkdir(parents=True)
    (waiting / "file").write_text("x")
    run("check", folder)
    assert not list(outside.iterdir())


def test_results_cannot_go_anywhere_among_the_tables(folder, run):
    status, _, said = run("analyze", folder, "--out", folder / "sessions" / "a" / "results")
    assert status == 2
    assert "own files" in said


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOTSUP])
def test_a_drive_without_locks_can_be_written_to(folder, run, tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "not supported")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    assert run("analyze", folder, "--out", tmp_path / "out")[0] == 0
    assert [path.name for path in (tmp_path / "out").glob(".*")] == [".replay-files.json"]


@pytest.mark.parametrize(
    "name", ["replay (conflicted copy).json", "replay.sync-conflict-1.json", "replay-LAPTOP.json"]
)
def test_a_sync_conflicts_copy_is_named(folder, name):
    (folder / name).write_text("{}")
    assert name in replay.load(folder).notes[0]
