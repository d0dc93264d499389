"""Corrections and exclusions stay with the recordings that they were made for, or say so."""

import shutil
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import fixations, paragraph, study_of, values, write
from msgspec import structs

import replay
from replay.analysis import correction_checks
from replay.formats.studies import study_file
from replay.formats.studies.carrying_over import carry_over
from replay.study.corrections import Corrections, TrialNote

# Two paragraphs, one above the other.
WORDS = pd.concat(
    [
        paragraph("snow peaks\ntax forms", "01", "01", goal="mountain"),
        paragraph("ice rock\nski slope", "01", "02", goal="mountain", top=300),
    ]
)
BOXES = WORDS.drop(columns="paragraph")


def reader(name, seed):
    """Twelve fixations, the last six on the first line of the lower paragraph."""
    rng = np.random.default_rng(seed)
    x, duration = rng.integers(100, 170, 12), rng.integers(100, 400, 12)
    points = zip(x, [100] * 6 + [300] * 6, duration, strict=True)
    return fixations(*points, participant=name, trial="01", screen="01")


def readers(**seeds):
    return pd.concat([reader(name[1:], seed) for name, seed in seeds.items()], ignore_index=True)


def store(folder, change):
    study = replay.load(folder)
    study = replace(study.with_settings(lines="nearest"), corrections=change(study))
    study_file.write(folder, study_file.Saved.of(study))


def excluding(name):
    return lambda study: study.corrections.with_participant(name, True, "asleep")


def to_the_last_line(study):
    edit = study.corrections.edit_of(study.tables, 0)
    edit = edit.with_fixations([12], line=(study.words["paragraph"].iloc[-1], 2))
    return study.corrections.with_edit(edit.with_fixations([1], excluded=True))


def analysed(folder):
    with warnings.catch_warnings(action="ignore", category=replay.StudyWarning):
        return replay.analyze(replay.load(folder))


def counted(folder):
    return analysed(folder).visits["participant"].unique().tolist()


def said(folder):
    return " ".join(correction_checks.lapsed(analysed(folder)))


@pytest.fixture
def imported(tmp_path):
    def call(sessions, words=BOXES, **options):
        words.to_csv(tmp_path / "w.csv", index=False)
        sessions.to_csv(tmp_path / "f.csv", index=False)
        files = tmp_path / "w.csv", tmp_path / "f.csv"
        replay.import_files(files, tmp_path / "study", overwrite=True, **options)
        return tmp_path / "study"

    return call


@pytest.mark.parametrize(
    ("name", "now"),
    [("007", "7"), ("7", "007"), ("1e3", "1000"), ("1.50", "1,5"), ("true", "TRUE")],
)
def test_an_exclusion_by_name_outlasts_a_spreadsheet(tmp_path, name, now):
    write(tmp_path, WORDS, pd.concat([reader(now, 0), reader("other", 1)]))
    (tmp_path / "replay.json").write_text(
        f'{{"version": 1, "corrections": {{"excluded_participants": ["{name}"]}}}}'
    )
    assert counted(tmp_path) == ["other"]
    assert said(tmp_path) == ""


def test_corrections_and_notes_outlast_a_spreadsheet(tmp_path):
    write(tmp_path, WORDS, readers(p007=0))
    store(tmp_path, lambda s: to_the_last_line(s).with_note(TrialNote("007", "01", note="n")))
    for path in tmp_path.glob("*/*.csv"):
        pd.read_csv(path).to_csv(path, index=False)
    assert values(analysed(tmp_path).fixations["line"])[::11] == [None, 2]
    assert replay.load(tmp_path).corrections.note_of("7", "1").note == "n"
    assert said(tmp_path) == ""


def test_an_exclusion_and_its_reason_follow_a_renumbering(tmp_path):
    write(tmp_path, WORDS, readers(p1=0, p2=1))
    store(tmp_path, excluding("2"))
    write(tmp_path, WORDS, readers(p2=0, p3=1))
    assert counted(tmp_path) == ["2"]
    assert replay.load(tmp_path).corrections.reason_for("3") == "asleep"


@pytest.mark.parametrize(
    ("now", "message"),
    [
        (readers(p1=0), "nobody of that name"),
        (readers(p1=0, p02=5), "not those that they had then"),
        (readers(p02=1, p2=5), "“02” is excluded, but “2” is counted"),
    ],
    ids=["gone", "someone else", "two spellings"],
)
def test_an_exclusion_in_doubt_is_named(tmp_path, now, message):
    write(tmp_path, WORDS, readers(p1=0, p02=1))
    store(tmp_path, excluding("02"))
    write(tmp_path, WORDS, now)
    assert message in said(tmp_path)


@pytest.mark.parametrize("by_hand", [True, False])
@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
def test_an_excluded_double_takes_nobody_with_it(imported, by_hand):
    folder = imported(readers(p1=0, p1b=0))
    store(folder, excluding("1b"))
    if by_hand:
        readers(p1=0).to_csv(folder / "sessions" / "fixations.csv", index=False)
    else:
        imported(readers(p1=0))
    assert counted(folder) == ["1"]


def test_a_line_that_is_gone_is_named(tmp_path):
    write(tmp_path, WORDS, readers(p1=0))
    store(tmp_path, to_the_last_line)
    write(tmp_path, WORDS.assign(paragraph="all"), readers(p1=0))
    assert "lines that the stimuli no longer have" in said(tmp_path)


def test_a_pilots_exclusions_and_notes_stay_with_the_pilot(imported):
    folder = imported(readers(p1=0, p2=1))
    store(folder, lambda s: excluding("2")(s).with_note(TrialNote("1", "01", note="pilot")))
    with pytest.warns(replay.StudyWarning, match="“1”, “2” were made for other recordings"):
        imported(readers(p1=2, p2=3))
    assert replay.load(folder).corrections == Corrections()
    assert replay.load(folder).settings.lines == "nearest"
    assert counted(folder / "replaced") == ["1"]
    assert "other recordings" in (folder / "import-2.log").read_text("utf-8")


@pytest.mark.parametrize(
    ("again", "kept"),
    [
        (readers(p1=0, p2=1, p3=2), ["1", "3"]),
        (readers(p2=0, p1=1), ["2"]),
        (readers(p1=0, p2=1).drop(index=15), ["1"]),
        (readers(p1=0, p2=1).eval("x = x + 3"), ["1"]),
    ],
    ids=["more readers", "other names", "a fixation fewer", "positions converted"],
)
def test_an_exclusion_follows_its_recording_into_a_new_import(imported, again, kept):
    store(imported(readers(p1=0, p2=1)), excluding("2"))
    folder = imported(again)
    assert counted(folder) == kept
    assert said(folder) == ""


def test_a_study_file_without_tables_is_kept_and_spoken_of(imported):
    folder = imported(readers(p1=0, p2=1))
    store(folder, excluding("2"))
    for home in ("stimuli", "sessions"):
        shutil.rmtree(folder / home)
    with pytest.warns(replay.StudyWarning, match="excludes participants “2”"):
        imported(readers(p1=0, p2=1))
    assert counted(folder) == ["1"]


def test_a_line_correction_outlasts_other_paragraphs(imported):
    store(imported(readers(p1=0)), to_the_last_line)
    for options, line in (({"paragraphs": "one"}, 4), ({}, 2)):
        folder = imported(readers(p1=0), **options)
        assert values(analysed(folder).fixations["line"])[::11] == [None, line]
        assert said(folder) == ""


def test_when_the_words_move_exclusions_hold_and_the_rest_waits_for_them(imported):
    store(imported(readers(p1=0)), to_the_last_line)
    before = replay.load(imported(readers(p1=0))).corrections
    folder = imported(readers(p1=0), BOXES.eval("top = top + 2"))
    assert values(analysed(folder).fixations["line"])[::11] == [None, 1]
    assert "kept in replay.json, but not applied" in said(folder)
    assert replay.load(imported(readers(p1=0))).corrections == before


@given(st.permutations(range(5)), st.sets(st.integers(0, 4)), st.integers(0, 5))
def test_whatever_the_new_names_the_same_people_are_excluded(order, excluded, pilots):
    """The first `pilots` recordings are other people's in the new import."""
    old = study_of(WORDS, [reader(str(n), n) for n in range(5)]).tables
    new = [reader(str(order[n]), n + 100 * (n < pilots)) for n in range(5)]
    corrections = Corrections(excluded_participants=tuple(map(str, excluded)))
    carried = carry_over(corrections, old, study_of(WORDS, new).tables)
    expected = {str(order[n]) for n in excluded if n >= pilots}
    assert set(carried.corrections.excluded_participants) == expected
    assert carried.left_behind == sorted(str(n) for n in excluded if n < pilots)


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(
    "command", ["figure --out a.svg", "video --out a.gif --fps 1 --width-px 320"]
)
def test_a_picture_of_one_trial_does_not_doubt_the_others(folder, run, monkeypatch, command):
    def change(study):
        edit = structs.replace(study.corrections.edit_of(study.tables, 7), shift=(0, 2))
        return excluding("sim03")(study).with_edit(edit).with_note(TrialNote("sim04", "01", True))

    store(folder, change)
    monkeypatch.chdir(folder.parent)
    assert run(*command.split(), folder)[::2] == (0, "")
