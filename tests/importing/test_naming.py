"""What names a stimulus or a participant, and the readers that give typed events."""

import gzip
import json
import re

import numpy as np
import pandas as pd
import pytest

import replay

FONT = {"font_size": 26.66, "line_spacing": 40, "text_left": 100, "text_top": 205}
TEXTS = {f"{n}.txt": " ".join(f"wo{n}{chr(97 + k)}" for k in range(2 * n)) for n in range(2, 10)}


def shuffled_trials(readers):
    """Simulated readers, who fixate every word of each text."""
    rng = np.random.default_rng(0)
    rows = [
        (f"p{reader}", trial, item, 132 + 80 * word, 220, rng.integers(150, 400))
        for reader in range(readers)
        for trial, item in enumerate(rng.permutation(range(2, 10)), 2)
        for word in range(2 * item)
    ]
    return pd.DataFrame(rows, columns=["participant", "trial", "item", "x", "y", "duration"])


def items_shown(study):
    length = study.words.groupby("screen").size()
    return (study.fixations["screen"].map(length) // 2).tolist()


@pytest.mark.parametrize("without", [[], ["trial"]])
def test_the_gaze_decides_between_the_trial_and_the_item(imported, without):
    rows = shuffled_trials(4)
    rows["fix_num"] = rows.groupby(["participant", "trial"]).cumcount()
    study, log = imported({"f.csv": rows.drop(columns=without).to_csv(index=False)} | TEXTS, **FONT)
    assert items_shown(study) == rows["item"].tolist()
    assert "matched to the trials by “item”" in log


def test_where_the_gaze_cannot_decide_the_user_does(imported):
    rows = shuffled_trials(2).query("x < 300")
    files = {"f.csv": rows.to_csv(index=False)} | TEXTS
    with pytest.raises(replay.InputError, match="screen=trial or --column screen=item"):
        imported(files, **FONT)
    for name in ("item", "trial"):
        study = imported(files, column={"screen": name}, **FONT)[0]
        assert items_shown(study) == rows[name].tolist()


def test_stimuli_that_match_nothing_are_an_error(imported):
    rows = shuffled_trials(1).drop(columns="item").to_csv(index=False)
    with pytest.raises(replay.InputError, match=r"owls\.txt: no trial has this stimulus"):
        imported({"f.csv": rows, "owls.txt": "Owls hunt mice"}, **FONT)


def test_a_files_name_can_name_its_stimulus(imported):
    rows = "x,y,duration\n132,220,200\n"
    files = {"p1_owls.csv": rows, "owls.txt": "Owls hunt", "bees.txt": "Bees fly"}
    assert imported(files, **FONT)[0].words["word"].tolist() == ["Owls", "hunt"]


def test_readers_in_an_unknown_column_are_asked_about(imported):
    rows = shuffled_trials(2).rename(columns={"participant": "vp", "trial": "seq"})
    rows["fix_num"] = rows.groupby(["vp", "seq"]).cumcount()
    files = {"f.csv": rows.to_csv(index=False)}
    with pytest.raises(replay.InputError, match="--column participant=vp"):
        imported(files)
    for column, readers in (("vp", 2), ("", 1)):
        study = imported(files, column={"participant": column})[0]
        assert study.fixations["participant"].nunique() == readers


def test_da1_positions_are_the_centres_of_characters(imported):
    trial = "1 2 7 900 6 0 0 3 1 0 0 200 6 1 230 440 -1 -1 470 600"
    files = {"p1.da1": trial, "7-2.txt": "Owls hunt\nafter dark", "7.txt": "Another version"}
    fixations = imported(files, **FONT)[0].fixations
    assert fixations["x"].tolist() == pytest.approx([124, 204, np.nan], abs=0.1, nan_ok=True)
    assert np.diff(fixations["y"][:2]) == [40]
    assert fixations["duration"].tolist() == [200, 210, 130]


def gaze(start=0, places=(132, 220, 324)):
    """Time and x of samples at 100 Hz, for 240 ms at each place."""
    return list(enumerate(np.repeat(places, 24), start // 10))


def test_pygazes_messages_make_trials_and_variables(imported):
    lines = ["TimeStamp\tEvent\tGazePointXLeft\tGazePointX\tGazePointY"]
    for item, start in (("a", 0), ("b", 2000)):
        lines += [f"{start}\tstart_trial", f"{start}\tvar item {item}"]
        lines += [f"{10 * n}\t\t{x}\t{x}\t220" for n, x in gaze(start)]
        lines += [f"{start + 720}\tstop_trial"]
    fixations = imported({"subject-1.tsv": "\n".join(lines)})[0].fixations
    assert fixations["x"].tolist() == [132, 220, 324] * 2
    assert fixations["item"].tolist() == list("aaabbb")


def test_labvanceds_value_holds_four_cells(imported):
    lines = [
        "Trial_Nr,Task_Name,Exp_Subject_Id,variable_name,timestamp,value",
        "1,t,11,key,5,space",
    ]
    lines += [f"1,t,11,gaze_data,{10 * n + 60},{x},220,{10 * n},0.9" for n, x in gaze()]
    study, log = imported({"timeseries.csv": "\n".join(lines)})
    assert study.fixations["x"].tolist() == [132, 220, 324]
    assert set(study.fixations["participant"]) == {"11"}
    assert "not gaze (line 2)" in log


def test_samples_keep_their_own_fixations_unless_asked(imported):
    rows = "\n".join(f"{10 * n},{x},220,{int(x > 300)}" for n, x in gaze())
    files = {"p1.csv": f"time,x,y,fixation_id\n{rows}"}
    assert imported(files)[0].fixations[["x", "duration"]].to_numpy().tolist() == [
        [176, 480],
        [324, 240],
    ]
    assert len(imported(files, column={"fixation": ""})[0].fixations) == 3


def bids(events, origin=("top", "left"), places=(132, 220, 324)):
    columns = {"Columns": ["timestamp", "x_coordinate", "y_coordinate"], "SamplingFrequency": 100}
    samples = "".join(f"{10 * n}\t{x}\t20\n" for n, x in gaze(5000, places))
    screen = {"ScreenOrigin": origin, "ScreenResolution": [1024, 768]}
    return {
        "sub-01_task-a_recording-eye1_physio.json": json.dumps(columns),
        "sub-01_task-a_recording-eye1_physio.tsv.gz": gzip.compress(samples.encode()),
        "sub-01_task-a_events.json": json.dumps({"StimulusPresentation": screen}),
        "sub-01_task-a_events.tsv": "onset\tduration\ttrial_type\ttext length\n" + events,
    }


def test_a_variables_name_may_hold_a_space(imported):
    fixations = imported(bids("0\t0.48\ttext\t12\n0.48\t0.24\ttext\t30\n"))[0].fixations
    assert fixations["text length"].tolist() == [12, 12, 30]


def test_of_events_that_overlap_the_user_chooses_the_trials(imported):
    files = bids("0\t0.72\tblock\tn/a\n0\t0.48\ttext\t12\n0.48\t0.24\ttext\t30\n")
    with pytest.raises(replay.InputError, match="--interest-period: “block”, “text”"):
        imported(files)
    assert imported(files, interest_period="text")[0].fixations["trial"].tolist() == list("223")


def test_both_ways_out_of_a_centred_origin_work(imported):
    files = bids("0\t0.72\ttext\t12\n", ("center", "center"), (-380, -292, -188))
    with pytest.raises(replay.InputError) as refusal:
        imported(files)
    size, shift = re.search(
        r"--screen-size (\S+);.*--gaze-shift (\S+)\.", str(refusal.value)
    ).groups()
    upwards = imported(files, units="centred", screen_size=size)[0].fixations
    downwards = imported(files, units="pixels", gaze_shift=shift)[0].fixations
    assert upwards["x"].tolist() == downwards["x"].tolist() == [132, 220, 324]
    assert (upwards["y"][0], downwards["y"][0]) == (364, 404)


def asc(*messages, end="MSG 1500 TRIAL_RESULT 0"):
    words = zip(("Owls", "hunt", "mice", "here"), range(100, 500, 100), strict=True)
    areas = [f"!V IAREA RECTANGLE {x} {x} 200 {x + 100} 240 {word}" for word, x in words]
    lines = [f"MSG 1000 {text}" for text in (*areas, *messages)]
    return "\n".join(
        [*lines, "START 1001", "EFIX R 1010 1209 200 250 220 900", "END 1300", end, ""]
    )


@pytest.mark.parametrize(
    ("right", "regions"), [(300, ["", "c", "", ""]), (400, ["", "c", "c", ""])]
)
def test_a_critical_region_marks_its_words(imported, right, regions):
    text = "MSG 900 TRIALID 1\n" + asc(f"!V IAREA RECTANGLE 9 200 200 {right} 240 c")
    words = imported({"p1.asc": text})[0].words
    assert words["word"].tolist() == ["Owls", "hunt", "mice", "here"]
    assert words["region"].fillna("").tolist() == regions


def test_a_backdrop_clears_nothing_and_gaze_is_put_in_the_displays_pixels(imported):
    said = "!V CLEAR 255 255 255", "DISPLAY_COORDS 0 0 1000 800", "GAZE_COORDS 0 0 2000 1600"
    fixations = imported({"p1.asc": "MSG 900 TRIALID 1\n" + asc(*said)})[0].fixations
    assert fixations[["x", "y"]].to_numpy().tolist() == [[125, 110]]


def test_a_trial_whose_message_was_lost_is_kept(imported):
    second = re.sub(r"\b1(\d{3})\b", r"3\1", "MSG 1000 ERROR MESSAGES LOST 1\n" + asc())
    study, log = imported({"p1.asc": "MSG 900 TRIALID 1\n" + asc() + second})
    assert study.fixations["trial"].tolist() == ["1", "2"]
    assert "was lost" in log


def test_adding_passes_over_those_who_are_there_already(tmp_path):
    for name, rows in shuffled_trials(2).groupby("participant"):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    replay.import_files(tmp_path / "p0.csv", tmp_path / "study")
    added = replay.import_files(tmp_path.glob("*.csv"), tmp_path / "study", add=True)
    assert set(added.fixations["participant"]) == {"p1"}
