"""What an editor sees, and what a script can get wrong."""

import doctest
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import replay

pytestmark = pytest.mark.usefixtures("qapp")
ROOT = Path(__file__).resolve().parents[2]
PUBLIC = [name for name in replay.__all__ if name != "__version__"]


def test_the_stub_and_the_reference_are_up_to_date():
    for path, write in runpy.run_path(ROOT / "scripts" / "write_api.py")["FILES"].items():
        assert path.read_text("utf-8") == write(), "run scripts/write_api.py"


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_in_docstrings_are_true(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = getattr(replay, name)
    test = doctest.DocTestParser().get_doctest(found.__doc__, {"replay": replay}, name, None, 0)
    assert test.examples or inspect.isclass(found)
    assert doctest.DocTestRunner().run(test).failed == 0


def test_a_signature_shows_every_keyword():
    parameters = inspect.signature(replay.figure).parameters
    assert {"width_mm", "trial", "paper", "seed", "window_right"} <= set(parameters)
    assert all(one.kind != one.VAR_KEYWORD for one in parameters.values())


def test_reprs_are_short(example, analysed):
    for found in (example, analysed, analysed.space, replay.fit(analysed, draws=20)):
        assert len(repr(found)) < 150


def test_a_list_of_function_words_can_be_taken_back(example, analysed, tmp_path):
    (tmp_path / "f.txt").write_text("mountain")
    listed = replay.analyze(example, function_words=tmp_path / "f.txt")
    assert not listed.visits.equals(analysed.visits)
    assert replay.analyze(listed, function_words="").visits.equals(analysed.visits)
    assert replay.analyze(example, space=listed.space).visits.equals(analysed.visits)


def test_settings_stop_naming_a_space_that_was_replaced(example, analysed):
    with pytest.warns(replay.StudyWarning):
        french = replay.analyze(example.trials_of([0]), space="fr")
    assert replay.analyze(french, space=analysed.space).study.settings.space == "en"


def test_widgets_can_be_made_after_a_figure(tmp_path):
    code = f"""
import replay
replay.figure(replay.load(), {str(tmp_path / "a.svg")!r})
from PySide6.QtWidgets import QLabel
print(QLabel("alive").text())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0
    assert done.stdout.strip() == "alive"


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda s: replay.simulate(space="no-such-file"), "“space” does not apply"),
        (lambda s: replay.simulate(rule="rank", slope=-1), "“slope” does not apply"),
        (lambda s: replay.simulate(overwrite=True), "“overwrite” does not apply"),
        (lambda s: replay.design_stimuli({"a": ["b"]}, lines="auto"), "“lines”"),
        (lambda s: replay.import_files([], "x", add=True, overwrite=True), "“add” or"),
        (lambda s: replay.figures(s, "a.pdf", data=True), "“data” does not apply"),
        (lambda s: replay.figures(s, "a.pdf", "svg"), "“format” does not apply"),
        (lambda s: replay.figure(s, "a.pdf", measure="go_past"), "“measure” does not apply"),
        (lambda s: replay.figure(s, "a.pdf", seed=3), "“seed” does not apply"),
        (lambda s: replay.figure(s, "a.pdf", panels="errors", trial="01"), "“trial” does not"),
        (lambda s: replay.video(s, "a.mp4", dpi=300), "“dpi” of video"),
        (lambda s: replay.figure(s, "a.pdf", width=84), "Did you mean “width_mm”"),
        (lambda s: replay.analyze(s, windw_left=3), "Did you mean “window_left”"),
        (lambda s: replay.Settings(rank="word"), "fixations, words"),
        (lambda s: replay.Settings(window_left=-1), "window_left"),
        (lambda s: replay.Searcher(-2, 10, 3), "above 0"),
        (lambda s: replay.Searcher(2, 10, 3), "between 0 and 1"),
    ],
)
def test_a_mistake_is_refused_by_name(analysed, tmp_path, monkeypatch, call, named):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(replay.InputError, match=named):
        call(analysed)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("kantor --log a.csv --figure k.png", "“figure” does not apply with --log"),
        ("kantor --censored-at 10", "without --log"),
        ("kantor --grey", "without --figure"),
        ("figure --out a.png --width 84", "Did you mean “--width-mm”"),
    ],
)
def test_the_command_refuses_it_too(run, words, named):
    status, _, err = run(*words.split())
    assert status == 2
    assert named in err


EXTREME = st.sampled_from(["1/1000000", "1/1000", "1", "1000", "1000000"])


@given(
    EXTREME,
    EXTREME,
    st.sampled_from(["1/1000000", "1/2", "999999/1000000"]),
    st.sampled_from(["", "SSF"]),
)
def test_any_searcher_within_the_limits_can_be_drawn(run, tmp_path, a, b, pi, events):
    words = "--a", a, "--b", b, "--pi", pi, "--events", events, "--figure", tmp_path / "k.svg"
    status, _, err = run("kantor", *words)
    assert err == ""
    assert status == 0
