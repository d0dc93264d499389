import json
from dataclasses import replace

import pandas as pd
import pytest
from making import analyse, fixations, paragraph, study_of, values, write
from msgspec import structs

import replay
from replay.formats.studies import study_file
from replay.study.corrections import Corrections, TrialNote

WORDS = [
    paragraph("snow peaks\ntax forms", goal="mountain"),
    paragraph("snow peaks\ntax forms", "s2", goal="mountain"),
]
POINTS = fixations((110, 100), (160, 100), (110, 150), ("s2", 110, 100))


def corrected(study, change):
    return replace(
        study,
        corrections=study.corrections.with_edit(change(study.corrections.edit_of(study.tables, 0))),
    )


@pytest.mark.parametrize("lines", ["nearest", "auto"])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda edit: edit.with_fixations([2], line=("p", 2)), [1, 2, 2, 1]),
        (lambda edit: edit.with_fixations([3], position=(110, 104)), [1, 1, 1, 1]),
        (lambda edit: edit.with_fixations([1, 2], excluded=True), [None, None, 2, 1]),
        (lambda edit: structs.replace(edit, shift=(0, 48)), [2, 2, 2, 1]),
    ],
)
def test_corrections_change_the_lines(change, expected, lines):
    study = corrected(study_of(WORDS, POINTS, lines=lines), change)
    assert values(replay.analyze(study).fixations["line"]) == expected


def test_an_excluded_screen_leaves_the_results_but_was_still_read():
    result = replay.analyze(
        corrected(study_of(WORDS, POINTS), lambda edit: structs.replace(edit, excluded=True))
    )
    assert result.visits[["screen", "visit"]].to_numpy().tolist() == [["s2", 2]]
    assert set(result.words["screen"]) == {"s2"}
    assert result.fixations["excluded"].tolist() == [1, 1, 1, 0]
    assert values(result.fixations["words"]) == [None, None, None, 4]


def test_an_excluded_participant_leaves_the_results():
    study = replace(study_of(WORDS, POINTS), corrections=Corrections().with_participant("r", True))
    assert replay.analyze(study).visits.empty


@pytest.mark.parametrize(
    ("rule", "ranks", "total"),
    [
        ("keep", [1, 2, 3, 4], 310),
        ("drop", [1, None, None, 2], 280),
        ("merge", [1, None, None, 2], 310),
    ],
)
def test_short_fixations(rule, ranks, total):
    points = fixations((110, 100, 200), (125, 100, 30), (180, 100, 79), (110, 100, 80))
    result = analyse(WORDS[0], points, short_fixations=rule)
    assert values(result.fixations["rank"]) == ranks
    assert result.words["total_time"][0] == total


def test_saved_corrections_reach_the_command_and_never_the_wrong_fixations(tmp_path, run):
    folder = write(tmp_path / "study", pd.concat(WORDS), POINTS)
    study = corrected(replay.load(folder), lambda edit: edit.with_fixations([2], line=("p", 2)))
    study_file.write(
        folder,
        study_file.Saved(
            settings=study.settings.changed(slope=-0.5), corrections=study.corrections
        ),
    )
    POINTS.to_csv(folder / "sessions" / "table.csv", sep=";", decimal=",", index=False)
    assert run("analyze", folder, "--out", tmp_path / "out")[::2] == (0, "")
    table = pd.read_csv(tmp_path / "out" / "fixations.csv")
    assert table["line"][1] == 2
    assert table["gap0"][0] == 1.268

    POINTS[1:].to_csv(folder / "sessions" / "table.csv", index=False)
    with pytest.warns(replay.StudyWarning, match="have changed under the corrections"):
        assert replay.analyze(replay.load(folder)).fixations["line"].tolist() == [1, 2, 1]


def test_version_1_of_the_study_file_keeps_opening(tmp_path):
    folder = write(tmp_path, pd.concat(WORDS), POINTS)
    screen = {
        "participant": "r",
        "trial": "t",
        "screen": "s",
        "showing": 1,
        "checksum": "fd274d40462e741e",
        "shift": [1, 0],
    }
    screen["fixations"] = [
        {"fixation": 1, "excluded": True},
        {"fixation": 2, "line": ["p", 2]},
        {"fixation": 3, "position": [110, 100]},
    ]
    notes = [{"participant": "r", "trial": "t", "starred": True, "note": "é <b>"}]
    stored = {
        "version": 1,
        "settings": {"pi": "4/11", "rank": "words"},
        "corrections": {"screens": [screen], "notes": notes, "excluded_participants": ["x"]},
    }
    (folder / "replay.json").write_text(json.dumps(stored))
    study = replay.load(folder)
    assert str(study.settings.pi) == "4/11"
    assert study.corrections.notes == (TrialNote("r", "t", True, "é <b>"),)
    with pytest.warns(replay.StudyWarning, match="“x” are excluded"):
        assert values(replay.analyze(study).fixations["line"]) == [None, 2, 1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 4}', "later Replay"),
        ("{", "Correct it"),
        ('{"version": 1, "settings": {"slop": 1}}', "slop"),
        ('{"version": 1, "settings": {"pi": "2"}}', "π"),
    ],
)
def test_a_bad_study_file_is_named_and_left_alone(folder, text, message):
    (folder / "replay.json").write_text(text)
    with pytest.raises(replay.InputError, match=f"replay.json.*{message}"):
        replay.load(folder)
    assert (folder / "replay.json").read_text() == text
