"""What an author can decide about a figure: its words, height, caption and style."""

import json
import shlex
from xml.etree import ElementTree

import av
import pypdf
import pytest
from PIL import Image

import replay
from replay.plotting import styles
from replay.plotting.export.figures import Figures
from replay.plotting.figure_options import FigureOptions
from replay.plotting.panels import PANELS

pytestmark = pytest.mark.usefixtures("qapp")
MARK = "Simulated readers, model-written text"


def words_in(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture(scope="module")
def fit(analysed):
    return replay.fit(analysed, draws=20, sensitivity=True, condition="all", differs_by="condition")


@pytest.mark.parametrize(
    ("change", "gone", "new"),
    [
        ("a.subtitle=Reader 1, n = 22", "Participant sim01", "Reader 1, n = 22"),
        ("b.title=<b>Ours & theirs", "Gap against", "<b>Ours & theirs"),
        ("b.x=Fixation", "(Rank)", "Fixation"),
        ("bar=Relatedness", "Similarity to the goal (cosine)", "Relatedness"),
        ("Regression=Look back", "Regression", "Look back"),
        ("Threshold (π = 1/2)=π = 0.5", "Threshold", "π = 0.5"),
        ("d.quit=give up", "quit\n", "give up"),
    ],
)
def test_any_label_can_be_reworded(analysed, tmp_path, change, gone, new):
    replay.figure(analysed, tmp_path / "a.svg", wording=change)
    assert new in words_in(tmp_path / "a.svg")
    assert gone not in "\n".join(words_in(tmp_path / "a.svg"))


@pytest.mark.parametrize("panel", PANELS)
def test_every_word_can_be_removed_but_the_mark_of_simulated_data(analysed, fit, tmp_path, panel):
    options = FigureOptions((panel,), letters=False, compare="participant=sim01,sim02")
    parts = Figures(analysed, options, fit).sheet(1).words
    bare = options.changed(wording=dict.fromkeys(parts, ""))
    Figures(analysed, bare, fit).save(1, tmp_path / "a.svg")
    stimulus = " ".join(analysed.study.words["word"])
    left = [text for text in words_in(tmp_path / "a.svg") if text and text not in stimulus]
    assert [text for text in left if any(map(str.isalpha, text))] == [MARK]


@pytest.mark.parametrize("change", ["e.title=x", "Regresion=x", "title", f"{MARK}="])
@pytest.mark.parametrize(
    ("make", "name"),
    [
        (replay.figure, "a.png"),
        (replay.figures, "all"),
        (replay.figures, "a.pdf"),
        (replay.video, "a.mp4"),
    ],
)
def test_wording_that_fits_nothing_is_refused(analysed, tmp_path, make, name, change):
    with pytest.raises(replay.InputError, match="wording"):
        make(analysed, tmp_path / name, participant="sim01", trial="01", wording=change)
    assert list(tmp_path.iterdir()) == []


def test_the_journal_style_moves_the_titles_to_a_caption(run, tmp_path):
    words = "--style", "journal", "--wording", "b.title=Kept"
    assert run("figure", "--out", tmp_path / "a.svg", *words)[0] == 0
    drawn, caption = words_in(tmp_path / "a.svg"), (tmp_path / "a-caption.txt").read_text("utf-8")
    assert not [text for text in drawn if "Participant" in text or "Goal" in text]
    assert {"Kept", MARK} <= set(drawn)
    assert caption.startswith("(a) Participant sim01, trial 01, screen 1 of 6. Goal: “mountain")
    assert caption.endswith(f"{MARK}.\n")


def test_batches_have_captions(analysed, tmp_path):
    picked = {"participant": "sim01", "trial": "01", "caption": True}
    replay.figures(analysed, tmp_path / "files", "svg", **picked)
    replay.figures(analysed, tmp_path / "all.pdf", **picked)
    assert len(list((tmp_path / "files").glob("*-caption.txt"))) == 6
    assert "Page 6. (a)" in (tmp_path / "all-caption.txt").read_text("utf-8")


@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
@pytest.mark.parametrize("height", [80, 150.5])
def test_a_figure_has_the_height_that_was_asked(analysed, tmp_path, height):
    for kind in ("png", "svg", "pdf"):
        replay.figure(analysed, tmp_path / f"a.{kind}", height_mm=height)
    with Image.open(tmp_path / "a.png") as image:
        assert image.height == round(height / 25.4 * 300)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().get("height") == f"{height:.3f}mm"
    points = float(pypdf.PdfReader(tmp_path / "a.pdf").pages[0].mediabox.height)
    assert points / 72 * 25.4 == pytest.approx(height, abs=0.36)


def test_too_low_a_figure_names_the_height_that_it_needs(analysed, tmp_path):
    with pytest.raises(replay.InputError, match=r"at least \d+ mm"):
        replay.figure(analysed, tmp_path / "a.png", height_mm=20)


def test_a_saved_style_gives_the_same_figure_and_its_command_needs_no_file(run, tmp_path):
    look, style = ["--grey", "--no-titles", "--dpi", 96, "--no-fade"], tmp_path / "ours.json"
    run("figure", "--out", tmp_path / "1" / "a.png", *look, "--save-style", style)
    run("figure", "--out", tmp_path / "2" / "a.png", "--style", style)
    assert (tmp_path / "1" / "a.png").read_bytes() == (tmp_path / "2" / "a.png").read_bytes()
    with Image.open(tmp_path / "2" / "a.png") as image:
        assert "--grey" in shlex.split(json.loads(image.info["Description"])["command"])


def test_a_style_of_version_1_opens(tmp_path):
    (tmp_path / "a.json").write_text('{"replay_style": 1, "options": {"width_mm": 84}}')
    assert styles.read(tmp_path / "a.json") == {"width_mm": 84}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xff{", "not a saved style"),
        (b'{"version": 1}', "not a saved style"),
        (b'{"replay_style": 2, "options": {}}', "newer"),
        (b'{"replay_style": 1, "options": {"other_space": "x"}}', "no option"),
        (b'{"replay_style": 1, "options": {"dpi": 5}}', "dpi"),
    ],
)
def test_a_bad_style_is_refused(tmp_path, content, message):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(replay.InputError, match=message):
        styles.read(tmp_path / "a.json")


def test_a_style_replaces_no_other_kind_of_file(tmp_path):
    (tmp_path / "replay.json").write_text("{}")
    with pytest.raises(replay.InputError, match="not a style"):
        styles.write(FigureOptions(), tmp_path / "replay.json")


@pytest.mark.parametrize(("wide", "high"), [(1920, 1080), (640, 360)])
def test_a_video_for_slides_is_16_by_9(analysed, tmp_path, wide, high):
    replay.video(analysed, tmp_path / "a.mp4", slides=True, width_px=wide, speed=20, fps=5)
    with av.open(str(tmp_path / "a.mp4")) as container:
        frame = next(container.decode(video=0))
    assert (frame.width, frame.height) == (wide, high)


def test_too_many_pixels_are_refused(analysed, tmp_path):
    with pytest.raises(replay.InputError, match="250 million"):
        replay.figure(analysed, tmp_path / "a.png", width_mm=600, height_mm=600, dpi=1200)
