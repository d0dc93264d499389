"""What trackers record of their own quality, and whole paths from their reports to results."""

import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from making import values

import replay

pytestmark = pytest.mark.filterwarnings("ignore::replay.StudyWarning")
VALIDATION = (
    "MSG {} !CAL VALIDATION HV9 LR {} GOOD ERROR {} avg. 0.90 max  OFFSET 0.1 deg. 1,1 pix."
)


def trial(number, *before, blinks=()):
    time = 10_000 * number
    lines = [*before, f"MSG {time} TRIALID {number}", f"START {time} RIGHT EVENTS"]
    for n in range(3):
        start = time + 100 + 400 * n
        lines.append(f"EFIX R {start} {start + 199} 200 {100 + 70 * n + number} 300 900")
        lines += [f"EBLINK {eye} {start + 220} {start + 320} 100" for eye, at in blinks if at == n]
    return [*lines, f"END {time + 2000} EVENTS"]


def analysed(path, tmp_path):
    replay.import_files(path, tmp_path / "study")
    return replay.analyze(replay.load(tmp_path / "study"), lines="nearest")


def test_an_asc_gives_the_errors_in_force_and_the_blinks_of_the_eye_used(tmp_path):
    first = VALIDATION.format(100, "RIGHT", 0.8), VALIDATION.format(200, "RIGHT", 0.3)
    lines = trial(
        1,
        *first,
        VALIDATION.format(200, "LEFT ", 0.7),
        "MSG 300 DRIFTCORRECT LR RIGHT at 10,383  OFFSET 0.41 deg.  -2.0,15.8 pix.",
        blinks=[("R", 0), ("L", 1)],
    )
    lines += trial(2, "MSG 15000 DRIFTCORRECT R ABORTED", blinks=[("R", 1), ("R", 2)])
    lines += trial(3, "MSG 25000 !CAL CALIBRATION HV9 R RIGHT   GOOD")
    (tmp_path / "p.asc").write_text("\n".join(["** CONVERTED FROM p.edf", *lines, ""]))
    result = analysed(tmp_path / "p.asc", tmp_path)
    assert values(result.screens["calibration_error"]) == [0.3, 0.3, None]
    assert values(result.screens["drift_check"]) == [0.41, None, None]
    assert result.fixations["blink"].tolist() == [1, 0, 0, 0, 1, 0, 0, 0, 0]
    assert "calibration_error_input" not in result.screens


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("NEXT_SAC_CONTAINS_BLINK", ["false", "true", "."]),
        ("PREVIOUS_SAC_CONTAINS_BLINK", ["TRUE", "FALSE", "TRUE"]),
        ("CURRENT_FIX_BLINK_AROUND", ["BEFORE", "AFTER", "BEFORE"]),
    ],
)
def test_each_of_data_viewers_columns_gives_the_same_blink(column, cells, tmp_path):
    report = {
        "RECORDING_SESSION_LABEL": "p",
        "TRIAL_INDEX": 1,
        "CURRENT_FIX_X": [100, 170, 240],
        "CURRENT_FIX_Y": 300,
        "CURRENT_FIX_DURATION": 200,
        "CURRENT_FIX_PUPIL": [900, 910, 890],
    }
    pd.DataFrame(report | {column: cells}).to_csv(tmp_path / "r.csv", index=False)
    table = analysed(tmp_path / "r.csv", tmp_path).fixations
    assert table["blink"].tolist() == [0, 1, 0]
    assert table["CURRENT_FIX_PUPIL"].tolist() == [900, 910, 890]


def test_a_real_recording_has_all_its_blinks(data, tmp_path):
    quality = analysed(data / "vendor" / "fdbeye" / "1950168.asc.gz", tmp_path).quality
    assert quality["blinks"].tolist() == [24]  # of the right eye; the left has 25
    assert quality["calibration_error"].tolist() == [0.19]


def test_the_fixated_words_are_data_viewers(data, tmp_path):
    table = analysed(sorted((data / "vendor" / "onestop").glob("*.csv")), tmp_path).fixations
    theirs = table["CURRENT_FIX_INTEREST_AREA_LABEL"].replace(".", None)
    assert values(table["fixated_word"]) == values(theirs)
    assert values(table["fixated_position"]) == values(table["CURRENT_FIX_INTEREST_AREA_ID"])


def test_the_manuals_mixed_model_runs_on_onestop(data, tmp_path):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(lme4)"]).returncode:
        pytest.skip("R with lme4 is not installed")
    result = analysed(sorted((data / "vendor" / "onestop").glob("*.csv")), tmp_path)
    replay.save_tables(result, tmp_path / "results")
    page = (Path(__file__).parents[2] / "docs" / "results.md").read_text("utf-8")
    (tmp_path / "model.R").write_text(re.search(r"(?s)```r\n(.*?)```", page)[1])
    done = subprocess.run(["Rscript", "model.R"], cwd=tmp_path, capture_output=True, text=True)
    assert f"Number of obs: {result.words['gaze_duration'].count()}" in done.stdout
