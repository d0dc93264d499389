import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from making import fixations, paragraph, write

import replay
from replay.formats.studies import study_folder

NAMES = {
    "fixations": "participant trial screen x y duration start choice confidence simulated paragraph line visit rank words sim prior_sim gap gap0 successes failures",
    "visits": "participant trial screen paragraph visit condition fixations prior_paragraph prior_sim reader_stop gap_stop kantor_stop",
    "words": "participant trial screen paragraph word fixation_count first_fixation first_run go_past total_time",
}


def python(code, **environment):
    env = {
        k: v
        for k, v in os.environ.items()
        if k not in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    }
    return subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        env=env | environment,
        timeout=120,
    )


def test_the_files_have_the_contracts_columns_and_equal_the_data_frames(folder, tmp_path, run):
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert (
        run("analyze", folder, "--out", tmp_path / "out", "--rank", "words", "--pi", "4/11")[0] == 0
    )
    result = replay.analyze(replay.load(folder), rank="words", pi="4/11")
    for name, columns in NAMES.items():
        table = pd.read_csv(tmp_path / "out" / f"{name}.csv", dtype={"trial": str})
        assert list(table.columns[: len(columns.split())]) == columns.split()
        pd.testing.assert_frame_equal(table, getattr(result, name), check_dtype=False)
    used = json.loads((tmp_path / "out" / "settings.json").read_text("utf-8"))
    assert used["settings"]["pi"] == "4/11"
    assert used["space"]["name"] == "en"
    assert len(used["space"]["sha256"]) == 64
    assert before == {path: path.read_bytes() for path in folder.rglob("*.*")}


def test_an_input_column_with_one_of_our_names_is_kept(tmp_path):
    study = replay.load(
        write(tmp_path, paragraph("some words"), fixations((110, 100)).assign(line=9, code="007"))
    )
    assert replay.analyze(study).fixations.loc[0, ["line", "line_input", "code"]].tolist() == [
        1,
        9,
        "007",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rank", "letters"], "fixations, words"),
        (["--slope", "steep"], "slope"),
        (["--space", "absent.txt"], "absent.txt"),
        (["--weak", "0.9"], "weak"),
        (["--nonsense"], "--help"),
    ],
)
def test_bad_options(run, tmp_path, words, message):
    status, _, err = run("analyze", "--out", tmp_path / "out", *words)
    assert status == 2
    assert message in err
    assert list(tmp_path.iterdir()) == []


def test_results_never_land_among_the_sources(folder, run):
    assert run("analyze", folder, "--out", folder / "sessions")[0] == 2
    assert [path.name for path in (folder / "sessions").iterdir()] == ["table.csv"]


def test_a_folder_that_is_no_study(tmp_path, run):
    status, _, err = run(tmp_path)
    assert status == 2
    assert "replay import" in err


def test_check_names_what_would_spoil_results(folder, run):
    table = pd.read_csv(folder / "sessions" / "table.csv", dtype={"trial": str})
    table.assign(y=-table["y"], duration=table["duration"] / 1000).to_csv(
        folder / "sessions" / "table.csv", index=False
    )
    status, out, err = run("check", folder)
    assert status == 0
    assert "3 problems" in out
    assert "y seems to run upwards" in err
    assert "off the text" in err
    assert "milliseconds" in err


def test_analysing_loads_no_qt():
    done = python(
        "import sys, replay; replay.analyze(replay.load()).words; assert 'PySide6' not in sys.modules"
    )
    assert done.returncode == 0
    assert done.stderr == ""


def test_a_figure_needs_no_display(tmp_path):
    done = python(
        f"import replay; replay.figure(replay.load(), {str(tmp_path / 'a.png')!r}, dpi=72)"
    )
    assert done.returncode == 0
    assert done.stderr == ""
    assert (tmp_path / "a.png").exists()


def test_where_qt_would_abort_it_says_what_to_do():
    done = python(
        "import runpy; runpy.run_module('replay', run_name='__main__')", QT_QPA_PLATFORM="absent"
    )
    assert done.returncode == 2
    assert done.stdout == ""
    assert "needs a display" in done.stderr or "library is missing" in done.stderr


def test_a_missing_system_library_says_what_to_install():
    code = """
import sys
class Broken:
    def find_spec(self, name, *_):
        if name == "PySide6.QtWidgets":
            raise ImportError("libEGL.so.1: cannot open shared object file", name="QtWidgets")
sys.meta_path.insert(0, Broken())
import runpy; runpy.run_module("replay", run_name="__main__")
"""
    done = python(code)
    assert done.returncode == 2
    assert "apt install libegl1" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_example_is_in_the_papers_design(example, analysed):
    paragraphs = example.words.drop_duplicates(["screen", "paragraph"]).drop_duplicates("paragraph")
    assert paragraphs.groupby(["goal", "relevance"]).size().unstack()[
        ["high", "moderate", "none"]
    ].drop_duplicates().to_numpy().tolist() == [[2, 2, 3]]
    assert paragraphs["goal"].nunique() == 20
    assert example.notice == "Simulated readers, model-written text"
    assert 28 < example.words.groupby(["screen", "paragraph"]).size().mean() < 32
    assert (
        sum(
            path.stat().st_size
            for kind in ("stimuli", "sessions")
            for path in (study_folder.EXAMPLE / kind).iterdir()
        )
        < 3e6
    )
    opening = analysed.visits.iloc[1]
    assert opening["condition"] == "strong"
    assert opening["gap_stop"] <= opening["reader_stop"]


def test_simulation_is_seeded_and_never_overwrites_unasked(tmp_path, run):
    for name in "ab":
        assert run("simulate", "--out", tmp_path / name, "--participants", 1, "--seed", 3)[0] == 0
    made = (tmp_path / "a" / "sessions" / "fixations.csv").read_bytes()
    assert made == (tmp_path / "b" / "sessions" / "fixations.csv").read_bytes()
    assert run("simulate", "--out", tmp_path / "a", "--participants", 1)[0] == 2
    assert run("simulate", "--out", tmp_path / "a", "--participants", 1, "--overwrite")[0] == 0
    assert (tmp_path / "a" / "replaced" / "sessions" / "fixations.csv").read_bytes() == made
    assert (tmp_path / "a" / "sessions" / "fixations.csv").read_bytes() != made


def test_an_analysis_keeps_its_space_when_a_setting_changes(example, qapp, tmp_path):
    space = replay.Space.of({"mountain": [1, 0], "alpine": [3, 4]})
    study = example.trials_of([0])
    with pytest.warns(replay.StudyWarning):
        first = replay.analyze(study, space=space)
        assert replay.analyze(first, rank="words").fixations["sim"][0] == 0.6
        assert replay.analyze(first, space="en").fixations["sim"][0] != 0.6
        replay.figure(first, tmp_path / "a.svg", panels="gap", slope=-0.1, data=True)
    assert '"name":"custom"' in (tmp_path / "a.svg").read_text("utf-8")


def test_function_words_apply_to_a_space_given_in_python(example, tmp_path):
    space, study = replay.Space.of({"mountain": [1, 0], "alpine": [3, 4]}), example.trials_of([0])
    (tmp_path / "f.txt").write_text("alpine")
    with pytest.warns(replay.StudyWarning):
        plain = replay.analyze(study, space=space)
        listed = replay.analyze(study, space=space, function_words=tmp_path / "f.txt")
    assert plain.fixations["successes"][0] == 1
    assert listed.fixations["successes"][0] == 0


def test_the_command_finds_the_earliest_stop(run, analysed, qapp, tmp_path):
    assert (
        run("figure", "--sort", "stop", "--panels", "gap", "--data", "--out", tmp_path / "a.svg")[0]
        == 0
    )
    firsts = analysed.visits.query("visit == 1").groupby(["participant", "trial", "screen"])
    assert pd.read_csv(tmp_path / "a-a.csv")["reader_stop"][0] == firsts["reader_stop"].last().min()
    status, _, err = run("figure", "--find", "nobody", "--out", tmp_path / "b.svg")
    assert status == 2
    assert "No screen passes --find nobody" in err


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_the_version_and_the_help_load_no_large_library(flag):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "replay", flag],
        capture_output=True,
        text=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0 and "eplay" in done.stdout
    assert "pandas" not in done.stderr and "numpy" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe in its own way")
def test_a_reader_that_has_had_enough_is_no_error():
    command = [sys.executable, "-m", "replay", "kantor"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
