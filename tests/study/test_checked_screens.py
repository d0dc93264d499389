"""Screens whose lines were accepted, and the versions of replay.json that hold them."""

import json
import tarfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from scanning import along, recorded, session

import replay
from replay.analysis.line_queue import keeping_place
from replay.formats.studies import study_file
from replay.reading import checked_lines

pytestmark = pytest.mark.filterwarnings("ignore::replay.StudyWarning")


def edited(study, change):
    edit = change(study.corrections.edit_of(study.tables, 0))
    return replace(study, corrections=study.corrections.with_edit(edit))


def gaze(study):
    return replay.analyze(study).trace.gaze


@pytest.fixture(scope="module")
def accepted():
    study = session([recorded(along([3, 4]), 0.5)])
    assert gaze(study).expected_errors[0] > 1
    lines = checked_lines.record(gaze(study).line + 1)
    return edited(study, lambda edit: structs.replace(edit, checked=lines))


def test_an_accepted_screen_is_in_no_doubt(accepted):
    found = gaze(accepted)
    assert found.checked.tolist() == [True]
    assert (found.expected_errors[0], found.screen_confidence[0]) == (0, 1)


def test_a_check_lapses_when_a_line_changes(accepted):
    assert not gaze(accepted.with_settings(lines="nearest")).checked[0]
    assert not gaze(edited(accepted, lambda e: e.with_fixations([3], line=("p", 8)))).checked[0]


def test_a_check_outlasts_the_exclusion_of_a_fixation(accepted):
    assert gaze(edited(accepted, lambda edit: edit.with_fixations([3], excluded=True))).checked[0]


@given(st.permutations(range(8)), st.permutations(range(8)), st.integers(0, 8), st.integers(0, 7))
def test_an_edited_list_keeps_only_unseen_screens_after_the_current_one(before, now, size, place):
    current, now = before[place], now[:size]
    kept = keeping_place(np.array(before), np.array(now, int), current).tolist()
    assert [n for n in kept if n != current] == [n for n in now if n != current]
    assert not set(kept[kept.index(current) + 1 :]) & set(before[:place])


@pytest.mark.parametrize(("commit", "version"), [("2ac5c0e", 1), ("778e61f", 2)])
def test_each_released_version_opens_whole_and_is_saved_as_the_newest(
    data, tmp_path, commit, version
):
    with tarfile.open(data / "stored" / commit / "study.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    file = next(tmp_path.rglob("replay.json"))
    before, study = json.loads(file.read_bytes()), replay.load(file.parent)
    study_file.write(file.parent, study_file.Saved.of(study))
    after = json.loads(file.read_bytes())
    assert (before["version"], after["version"]) == (version, 3)
    for part in ("settings", "corrections"):
        assert {key: after[part][key] for key in before[part]} == before[part]
    then = pd.read_csv(data / "stored" / commit / "fixations.csv.gz")
    now = replay.analyze(replay.load(file.parent)).fixations
    assert now["excluded"].tolist() == then["excluded"].tolist()


def test_a_file_of_version_2_has_no_checked_screen(tmp_path):
    edit = {"participant": "r", "trial": "t", "screen": "s", "showing": 1, "checksum": "0"}
    edit |= {"excluded": True, "fixations": [{"fixation": 2, "line": ["p", 3]}], "reason": "why"}
    stored = {"version": 2, "corrections": {"screens": [edit]}}
    (tmp_path / "replay.json").write_text(json.dumps(stored))
    saved = study_file.read(tmp_path)
    assert saved.corrections.screens[0].checked == ""
    assert json.loads(study_file.to_json(saved))["corrections"] == stored["corrections"]
