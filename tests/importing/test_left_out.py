"""What an import leaves out is counted in the results and the methods."""

import json

import pandas as pd
import pytest

import replay
from replay.analysis import methods

pytestmark = pytest.mark.filterwarnings("ignore::replay.StudyWarning")
OTHER_EYE = "the other eye's fixations"


def two_eyes(participant, trials=(1, 2), shift=0):
    """Each trial has four fixations of the right eye, and `trial` of the left."""
    rows = [
        (participant, trial, 100 + 90 * n + shift, 200, 180 + n + shift, 300 * n, eye)
        for trial in trials
        for eye, count in (("R", 4), ("L", trial))
        for n in range(count)
    ]
    columns = ["participant", "trial", "x", "y", "duration", "start", "eye"]
    return pd.DataFrame(rows, columns=columns).to_csv(index=False)


def left_out(study, **options):
    table = replay.analyze(study, **options).excluded
    rows = table[table["excluded"] == "rows"]
    return {row["reason"]: row["rows"] for row in rows.to_dict("records")}


def test_a_tables_other_eye_is_counted_for_the_trials_that_are_analysed(imported):
    study, _ = imported({"a.csv": two_eyes("a"), "b.csv": two_eyes("b", [3], 5)})
    assert left_out(study) == {OTHER_EYE: 6}
    assert left_out(study, where=["trial=2"]) == {OTHER_EYE: 2}
    assert left_out(study, where=["participant=b"]) == {OTHER_EYE: 3}
    assert (
        f"We excluded 6 rows (33.3%): {OTHER_EYE}." in methods.paragraphs(replay.analyze(study))[0]
    )
    assert not study.notes


def test_a_recordings_fixations_are_counted_by_reason(imported):
    def fixation(start, eyes="LR"):
        return [f"EFIX {e} {start} {start + 199} 200 {start / 10} 200 900" for e in eyes]

    lines = ["** CONVERTED", *fixation(100, "R"), "MSG 900 TRIALID 1", "START 1000 LEFT RIGHT"]
    lines += [*fixation(1100), "MSG 1400 DISPLAY_ON", *fixation(1500), *fixation(1800)]
    lines += ["MSG 2100 TRIAL_RESULT 0", *fixation(2200), "END 2500", ""]
    study, _ = imported({"a.asc": "\n".join(lines)})
    assert len(study.fixations) == 2
    assert left_out(study) == {
        OTHER_EYE: 4,
        "fixations before the first trial": 1,
        "fixations before the onset message": 1,
        "fixations after TRIAL_RESULT": 1,
    }


def test_samples_of_one_fixation_count_once_and_only_if_all_are_lost(imported):
    marks = [(1, True), (1, False), (2, False), (2, False), (3, True)]
    lines = ["fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,on_surf"]
    lines += [f"{n},{n},200,0.{n},0.5,{on}" for n, on in marks]
    study, _ = imported({"a.csv": "\n".join(lines)}, screen_size="1000x800")
    assert left_out(study) == {"fixations off the surface": 1}


def test_counts_follow_adding_replacing_and_deleting(tmp_path):
    for name, text in (
        ("a", two_eyes("a")),
        ("b", two_eyes("b", [2], 5)),
        ("c", two_eyes("c", [0])),
    ):
        (tmp_path / f"{name}.csv").write_text(text)
    out = tmp_path / "study"

    def after(names, **options):
        replay.import_files([tmp_path / f"{name}.csv" for name in names], out, **options)
        return left_out(replay.load(out))

    assert after("a") == {OTHER_EYE: 3}
    assert after("ab", add=True) == {OTHER_EYE: 5}
    (out / "sessions" / "fixations.csv").unlink()
    assert left_out(replay.load(out)) == {OTHER_EYE: 2}
    assert after("c", add=True) == {OTHER_EYE: 2}
    assert after("c", overwrite=True) == {}


@pytest.mark.parametrize(
    ("stored", "counts", "said"),
    [
        ({"version": 1, "left_out": [["a", "1", 7, "why"]]}, {"why": 7}, ""),
        ({"version": 1, "left_out": [["z", "1", 7, "why"]]}, {}, "no longer in the sessions"),
        ({"version": 1, "left_out": [["a", "1", -8, "why"]]}, {}, "out of range"),
        ({"version": 2}, {}, "a later Replay"),
        ("damaged", {}, "cannot be read"),
    ],
)
def test_the_stored_counts_never_lock_a_study(imported, stored, counts, said):
    folder = imported({"a.csv": two_eyes("a")})[0].folder
    (folder / "sessions" / "fixations.left-out.json").write_text(json.dumps(stored))
    study = replay.load(folder)
    assert left_out(study) == counts
    assert [said in note for note in study.notes] == [True] * bool(said)
