"""Importing gaze samples. The readers here are simulated."""

import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import replay
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.trackers import from_samples
from replay.importing.trackers.samples import stretches

PLACES = [132, 220, 324, 420]


def gaze(trials=2, repeats=1):
    """At 250 Hz, 200 ms at each place."""
    x = np.tile(np.repeat(PLACES, 50), repeats)
    one = pd.DataFrame({"time": 1000 + 4 * np.arange(len(x)), "x": x, "y": 220})
    table = pd.concat(one.assign(trial=n + 1, time=one.time + 10**6 * n) for n in range(trials))
    noise = np.random.default_rng(0).normal(0, 0.5, (2, len(table)))
    return table.assign(x=(table.x + noise[0]).round(2), y=(table.y + noise[1]).round(2))


@pytest.fixture
def imported(tmp_path):
    """The fixations and the log."""
    count = iter(range(100))

    def call(content, name="p01.csv", **options):
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        out = tmp_path / f"study{next(count)}"
        log = replay.import_files([tmp_path / name], out, **options).log
        return replay.load(out).fixations, "\n".join(log.lines())

    return call


def test_fixations_are_detected_on_the_samples_clock(imported):
    found, log = imported(gaze(1))
    assert found["x"].tolist() == pytest.approx(PLACES, abs=0.5)
    assert found["start"].tolist() == pytest.approx([1000, 1200, 1400, 1600], abs=8)
    assert "4 fixations in 200 gaze samples at 250 Hz" in log


FORMS = {
    "seconds": lambda t: t.assign(time=t.time / 1000),
    "microseconds": lambda t: t.assign(time=t.time * 1000),
    "nanoseconds": lambda t: t.assign(time=t.time * 10**6),
    "other names": lambda t: t.rename(
        columns={"time": "Timestamp", "x": "Gaze X [px]", "y": "Gaze Y [px]"}
    ),
    "semicolons": lambda t: t.to_csv(index=False, sep=";", decimal=","),
    "title and CRLF": lambda t: ("Recorded in 2024\n\n" + t.to_csv(index=False)).replace(
        "\n", "\r\n"
    ),
    "UTF-16": lambda t: t.to_csv(index=False, sep="\t").encode("utf-16"),
    "gzip": lambda t: gzip.compress(t.to_csv(index=False).encode()),
    "sorted by x": lambda t: t.sort_values(["trial", "x"]),
    "latest first": lambda t: t.sort_values(["trial", "time"], ascending=[True, False]),
}


@pytest.mark.parametrize("block", [2**20, 2000])
@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_the_file_changes_nothing(imported, monkeypatch, form, block):
    clean = imported(gaze())[0]
    monkeypatch.setattr(stretches, "_BLOCK", block)
    monkeypatch.setattr("replay.formats.stream._BLOCK", block)
    pd.testing.assert_frame_equal(imported(FORMS[form](gaze()))[0], clean)


def test_a_long_recording_is_parted_between_fixations(imported, monkeypatch):
    monkeypatch.setattr(stretches, "LONGEST", 800)
    monkeypatch.setattr(stretches, "_CUT_WITHIN", 130)
    assert imported(gaze(1, 20))[0]["x"].tolist() == pytest.approx(PLACES * 20, abs=1)


def test_columns_can_be_named(imported):
    table = gaze().set_axis(["clock", "h", "v", "item"], axis=1)
    found = imported(table, column={"time": "clock", "x": "h", "y": "v", "trial": "item"})[0]
    assert found["trial"].tolist() == ["1"] * 4 + ["2"] * 4


def test_naming_the_clock_is_enough_where_positions_have_a_vendors_names(imported):
    table = gaze().rename(columns={"time": "TIME", "x": "FPOGX", "y": "FPOGY"})
    with pytest.raises(replay.InputError, match="--column time=NAME"):
        imported(table)
    assert imported(table, column={"time": "TIME"})[0].equals(imported(gaze())[0])


@pytest.mark.parametrize("marks", [(True, False), (1, 0), ("WAHR", "FALSCH")])
def test_samples_marked_invalid_are_lost(imported, marks):
    table = gaze(trials=1)
    wrong = table["x"].between(300, 350)
    found, log = imported(table.assign(valid=np.where(wrong, marks[1], marks[0])))
    assert found["x"].round().tolist() == [132, 220, 420]
    assert "marks as invalid count as lost" in log


@pytest.mark.parametrize(
    ("name", "content", "way_out"),
    [
        (
            "a.asc",
            "".join(f"{t}\t 655.6\t 599.9\t 1121.0\t...\n" for t in range(99)),
            "edf2asc's -s",
        ),
        ("a.csv", "#SimpleGazeTrackerDataFile\n#DATAFORMAT,T,X,Y\n0.0,1,2\n", "GazeParser"),
    ],
    ids=["asc", "SimpleGazeTracker"],
)
def test_samples_that_are_not_read_are_named_with_the_way_out(imported, name, content, way_out):
    with pytest.raises(replay.InputError, match=way_out):
        imported(content, name)


def test_a_clock_that_starts_again_begins_another_screen(imported):
    table = pd.concat([gaze(1)] * 2).drop(columns="trial")
    table["y"] += np.repeat([0, 50], 200)
    assert imported(table)[0].groupby("screen").size().tolist() == [4, 4]


def test_trial_variables_are_kept_and_signals_are_named(imported):
    found, log = imported(gaze().assign(condition=lambda t: t.trial * 10, pupil=np.arange(400)))
    assert found["condition"].tolist() == [10] * 4 + [20] * 4
    assert "“pupil” were not copied" in log


@pytest.mark.parametrize(("eye", "shift"), [("left", 0), ("right", 9)])
def test_one_eye_is_taken_from_columns_for_both(imported, eye, shift):
    table = gaze(1).rename(columns={"x": "left_x", "y": "left_y"})
    table = table.assign(right_x=table.left_x + 9, right_y=table.left_y)
    assert imported(table, eye=eye)[0]["x"].tolist() == pytest.approx(np.add(PLACES, shift), abs=1)


def test_one_eye_is_taken_from_rows_for_both(imported):
    both = pd.concat([gaze(1).assign(eye="L"), gaze(1).assign(eye="R", x=lambda t: t.x + 9)])
    found = imported(both.sort_values("time"), eye="left")[0]
    assert found["x"].tolist() == pytest.approx(PLACES, abs=1)


def test_smi_samples_with_a_message_among_them(imported):
    rows = [f"{1000 * t}\tSMP\t1\t{x}\t{y}" for t, x, y, _ in gaze(1).itertuples(index=False)]
    rows.insert(3, "1009000\tMSG\t1\t# Message: page.bmp")
    header = ["## [iView]", "## Sample Rate:\t250", "Time\tType\tTrial\tL POR X [px]\tL POR Y [px]"]
    found, log = imported("\n".join(header + rows), "p01.txt")
    assert found["x"].tolist() == pytest.approx(PLACES, abs=1)
    assert "a message, or with no time (line 7)" in log


def test_fractions_of_the_screen(imported):
    table = gaze(1).assign(x=lambda t: t.x / 1000, y=lambda t: t.y / 800)
    found = imported(table, units="fractions", screen_size="1000x800")[0]
    assert found["x"].tolist() == pytest.approx(PLACES, abs=1)


def test_a_trial_whose_samples_are_all_lost_is_named(imported):
    table = gaze()
    table.loc[table.trial == 2, ["x", "y"]] = 0
    assert "no fixation was found in “trial 2”" in imported(table)[1]


def test_a_bad_cell_is_named_by_its_line_in_any_block(imported, monkeypatch):
    monkeypatch.setattr(stretches, "_BLOCK", 2000)
    monkeypatch.setattr("replay.formats.stream._BLOCK", 2000)
    table = gaze().astype({"x": object})
    table.iloc[350, 1] = "oops"
    with pytest.raises(replay.InputError, match="line 352, column “x”"):
        imported(table)


@pytest.mark.parametrize("steps", [[250, 210, 300, 190], [450, 800, 500, 1200]])
def test_fixations_with_only_a_time_are_not_taken_for_samples(imported, steps):
    table = pd.DataFrame({"time": np.cumsum(steps * 5), "x": PLACES * 5, "y": 220})
    with pytest.raises(replay.InputError, match="If the rows are fixations"):
        imported(table)


def durations(count):
    time = np.random.default_rng(0).gamma(7, 32, count).round()
    return pd.DataFrame({"time": time, "x": 100 + 3 * np.arange(count), "y": 220})


@pytest.mark.parametrize("count", [30, 2000])
def test_durations_called_time_are_not_taken_for_a_clock(imported, count):
    with pytest.raises(replay.InputError, match="If the rows are fixations"):
        imported(durations(count))


def test_durations_called_time_can_be_named(imported):
    found = imported(durations(30), column={"duration": "time"})[0]
    assert found["duration"].tolist() == durations(30)["time"].tolist()


def test_the_clock_cannot_be_given_as_the_duration(imported):
    with pytest.raises(replay.InputError, match="is a clock"):
        imported(gaze(), column={"duration": "time"})


def asc(eyes="RIGHT", kind="GAZE"):
    lines = ["** CONVERTED FROM a simulation"]
    for trial, rows in gaze().groupby("trial"):
        begin, end = rows.time.min(), rows.time.max()
        lines += [
            f"MSG\t{begin} TRIALID {trial}",
            f"START\t{begin} \t{eyes}\tSAMPLES",
            f"SAMPLES\t{kind}\t{eyes}\tRATE\t250.00",
        ]
        for time, x, y in rows[["time", "x", "y"]].itertuples(index=False):
            cells = [f"  {x + 9 * n:.1f}\t  {y:.1f}\t 900.0" for n in range(len(eyes.split()))]
            cells = ["   .\t   .\t    0.0"] * len(cells) if time - begin in (100, 104) else cells
            lines.append("\t".join([str(time), *cells, "..."]))
        lines.append(f"END\t{end} \tSAMPLES")
    return "\n".join(lines) + "\n"


def test_an_asc_file_without_events(imported):
    found = imported(asc(), "p01.asc")[0]
    assert found["x"].tolist() == pytest.approx(PLACES * 2, abs=1)
    assert found["trial"].tolist() == ["1"] * 4 + ["2"] * 4


def test_the_right_eye_of_a_binocular_asc_file(imported):
    found = imported(asc("LEFT\tRIGHT"), "p01.asc", eye="right")[0]
    assert found["x"].tolist() == pytest.approx(np.add(PLACES * 2, 9), abs=1)


def test_a_sample_that_was_cut_off_is_named(imported):
    assert "incomplete or unreadable (line 408)" in imported(asc()[:-36], "p01.asc")[1]


def test_head_referenced_samples_are_refused(imported):
    with pytest.raises(replay.InputError, match="not screen positions"):
        imported(asc(kind="HREF"), "p01.asc")


def test_the_samples_are_never_all_held(tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "LONGEST", 4000)
    monkeypatch.setattr(stretches, "_CUT_WITHIN", 500)
    monkeypatch.setattr(stretches, "_BLOCK", 50_000)
    monkeypatch.setattr("replay.formats.stream._BLOCK", 50_000)
    peaks = []
    for repeats in (50, 250):
        gaze(1, repeats).to_csv(tmp_path / "a.csv", index=False)
        file = from_samples.recognise(tmp_path / "a.csv", ImportOptions())
        tracemalloc.start()
        from_samples.detected_table(file, ImportOptions(), ImportLog())
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]
