"""Nothing that Replay writes may cost users a file of their own."""

import pandas as pd
import pytest
from making import fixations, paragraph, write
from PIL import Image

import replay
from replay.formats.studies import study_writing
from replay.progress import silent

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def pictured(tmp_path):
    """One picture is in stimuli/, and one in a folder of its own."""
    names = {"s": "s.png", "t": "pictures/t.png"}
    words = [paragraph("snow and ice", s, goal="snow").assign(image=n) for s, n in names.items()]
    folder = write(tmp_path / "study", pd.concat(words), fixations((110, 100)))
    (folder / "pictures").mkdir()
    for path in (folder / "stimuli" / "s.png", folder / "pictures" / "t.png"):
        Image.new("RGB", (400, 300), "grey").save(path)
    return folder


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("command", "out"),
    [
        ("figure", "stimuli/s.png"),
        ("figure", "pictures/t.png"),
        ("figure --data", "sessions/a.pdf"),
        ("figure --all", "sessions"),
        ("figure --all", "stimuli/a.pdf"),
        ("video", "stimuli/a.gif"),
    ],
)
def test_a_figure_never_lands_on_a_source(pictured, run, command, out):
    before = contents(pictured)
    status, _, err = run(*command.split(), pictured, "--out", pictured / out)
    assert status == 2
    assert "own files" in err
    assert contents(pictured) == before


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("analyze", "fixations.csv"),
        ("analyze", "words.csv"),
        ("analyze", "settings.json"),
        ("fit --draws 20", "participants.csv"),
        ("fit --draws 20", "methods.txt"),
    ],
)
def test_results_replace_results_but_not_a_users_file_of_that_name(
    folder, run, tmp_path, command, name
):
    words = *command.split(), folder, "--out", tmp_path / "out"
    words += ("--condition", "all") if "fit" in command else ()
    assert run(*words)[0] == 0
    assert run(*words)[0] == 0
    (tmp_path / "out" / name).write_text("participant,age\np01,23\n")
    before = contents(tmp_path / "out")
    status, _, err = run(*words)
    assert status == 2
    assert name in err
    assert contents(tmp_path / "out") == before


def test_a_design_never_replaces_its_texts(run, tmp_path):
    (tmp_path / "paragraphs.csv").write_text("goal,text\nsnow,The ice is cold.\n")
    for texts, out, status in (
        (".", ".", 2),
        (".", "a", 0),
        (".", "a", 0),
        ("a", "a", 2),
        ("a", ".", 2),
    ):
        assert (
            run("space", "design", tmp_path / texts / "paragraphs.csv", "--out", tmp_path / out)[0]
            == status
        )
    assert (tmp_path / "paragraphs.csv").read_text() == "goal,text\nsnow,The ice is cold.\n"


def test_a_copy_has_every_picture(pictured, tmp_path):
    study_writing.copy(replay.load(pictured), tmp_path / "copy", silent)
    assert contents(pictured).items() < contents(tmp_path / "copy").items()


def test_overwriting_keeps_the_picture_that_was_in_the_way(pictured, tmp_path):
    before = (pictured / "stimuli" / "s.png").read_bytes()
    Image.new("RGB", (9, 9)).save(tmp_path / "s.png")
    fixations((110, 100)).to_csv(tmp_path / "f.csv", index=False)
    replay.import_files([tmp_path / "f.csv", tmp_path / "s.png"], pictured, overwrite=True)
    assert (pictured / "replaced" / "stimuli" / "s.png").read_bytes() == before
    assert (pictured / "stimuli" / "s.png").read_bytes() != before
