"""Nothing that Replay writes may cost users a file of their own."""

import shutil
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from making import fixations, paragraph, write
from PIL import Image
from pypdf import PdfReader

import replay
from replay.formats import manifest, spaces
from replay.formats.output import saving_results
from replay.formats.studies import study_file, study_writing
from replay.formats.studies.named_files import with_settings
from replay.progress import silent
from replay.study.corrections import TrialNote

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


@pytest.fixture(scope="module")
def fitted(example):
    return replay.fit(example, draws=20)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("participants.csv", "participant,calibration_intercept\n1,0.3\n"),
        ("methods.txt", "We looked at the data with Replay."),
        ("errors.png", "a picture"),
    ],
)
def test_a_users_file_is_not_taken_for_a_result_by_its_content(fitted, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    before = contents(tmp_path)
    with pytest.raises(replay.InputError, match=f"{name}: Replay did not write this file"):
        replay.save_fit(fitted, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("words", "name"), [("fig1.png --data", "fig1-a.csv"), (". --all", "r_t_s.png")]
)
def test_a_figure_replaces_only_the_file_that_was_named(pictured, run, monkeypatch, words, name):
    monkeypatch.chdir(pictured.parent)
    Path(name).write_text("mine")
    status, _, err = run("figure", pictured, "--out", *words.split())
    assert status == 2
    assert name in err
    assert run("figure", pictured, "--out", "r_t_s.png")[0] == 0


def save(folder, result, **files):
    with saving_results(folder, result) as scratch:
        for name, text in files.items():
            (path := scratch / name.replace("_", "/")).parent.mkdir(exist_ok=True)
            path.write_text(text)


def test_stale_results_go_unless_edited_or_of_another_result(tmp_path):
    save(tmp_path, "analysis", a="1")
    save(tmp_path, "fit", b="1", c="1", d="1", by_e="1")
    (tmp_path / "d").write_text("edited")
    save(tmp_path, "fit", b="2")
    assert sorted(path.name for path in tmp_path.iterdir()) == [manifest.NAME, "a", "b", "d"]


def test_figures_of_other_screens_stay_and_a_figures_old_tables_go(folder, run, tmp_path):
    words = "figure", folder, "--all", "--format", "svg", "--out", tmp_path / "out", "--screen"
    first, second = replay.load(folder).fixations["screen"].unique()[:2]
    for more in ([first, "--data"], [second], [first]):
        assert run(*words, *more, "--participant", "sim01")[0] == 0
    assert [path.suffix for path in (tmp_path / "out").glob("sim*")] == [".svg", ".svg"]


def test_a_record_from_elsewhere_reaches_no_file_outside_its_folder(tmp_path):
    (tmp_path / "mine").write_text("1")
    save(tmp_path / "out", "fit", a="1")
    record = tmp_path / "out" / manifest.NAME
    record.write_text(record.read_text().replace('"a"', '"../mine"'))
    save(tmp_path / "out", "fit", b="1")
    assert (tmp_path / "mine").exists()


def test_a_first_import_does_not_push_a_users_picture_aside(tmp_path):
    for path, colour in ((tmp_path / "s.png", "red"), (tmp_path / "study/stimuli/s.png", "blue")):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (400, 300), colour).save(path)
    fixations((110, 100)).to_csv(tmp_path / "f.csv", index=False)
    with pytest.raises(replay.InputError, match="another file of this name"):
        replay.import_files([tmp_path / "f.csv", tmp_path / "s.png"], tmp_path / "study")


@pytest.fixture
def private(folder, tmp_path):
    """A study with a note, its own space, and a list of words from a folder of the user's."""
    (tmp_path / "SECRET").mkdir()
    (tmp_path / "SECRET" / "words.txt").write_text("the of")
    (folder / "import.log").write_text("log")
    shutil.copyfile(spaces.FOLDER / "en.npz", folder / "own.npz")
    study = with_settings(
        replay.load(folder), space=folder / "own.npz", function_words=tmp_path / "SECRET/words.txt"
    )
    noted = study.corrections.with_note(TrialNote("sim01", "01", note="SECRET"))
    study_file.write(folder, study_file.Saved(settings=study.settings, corrections=noted))
    return folder


def test_a_copy_needs_no_other_folder(private, tmp_path):
    before = replay.analyze(replay.load(private))
    study_writing.copy(before.study, tmp_path / "copy", silent)
    for gone in (private, tmp_path / "SECRET"):
        shutil.rmtree(gone)
    moved = (tmp_path / "copy").rename(tmp_path / "moved")
    pd.testing.assert_frame_equal(replay.analyze(replay.load(moved)).visits, before.visits)
    assert (moved / "import.log").read_text() == "log"
    assert tmp_path.name not in (moved / "replay.json").read_text("utf-8")


@pytest.mark.parametrize(
    "command",
    [
        "analyze --out out",
        "fit --draws 20 --condition all --out out",
        "figure --data --other-space SPACE --out out/a.svg",
        "figure --out out/a.png",
        "figure --out out/a.tiff",
        "figure --all --participant sim01 --out out/a.pdf",
        "figure --all --participant sim01 --format pdf --out out",
        "figure --all --find SECRET --out out/a.pdf",
        "report --draws 20 --out out/a.pdf",
        "video --fps 1 --width-px 320 --out out/a.mp4",
    ],
)
def test_no_output_holds_a_note_or_a_folder(private, tmp_path, run, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    words = [private / "own.npz" if word == "SPACE" else word for word in command.split()]
    assert run(words[0], private, *words[1:])[0] == 0
    for name, content in contents(tmp_path / "out").items():
        if name.suffix == ".pdf":
            content += "".join(p.extract_text() for p in PdfReader(BytesIO(content)).pages).encode()
        assert b"SECRET" not in content, name
        assert tmp_path.name.encode() not in content, name
