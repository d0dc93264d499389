import json
import re
import shlex
import sys
import warnings
from xml.etree import ElementTree

import av
import numpy as np
import pandas as pd
import pypdf
import pytest
from making import ODD, fixations, paragraph, study_of, write
from PIL import Image

import replay
from replay.analysis.moment import Scanpath
from replay.plotting.canvas import fonts
from replay.plotting.canvas.theme import LIGHT
from replay.plotting.export import batch
from replay.plotting.export.figures import Figures
from replay.plotting.figure_options import (
    PAPER_FIGURES,
    FigureOptions,
)
from replay.plotting.panels import PANELS
from replay.progress import Cancelled

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"


def texts(path):
    """Each text of an SVG: its words, left, right, baseline and size, in the figure's units."""
    found = []
    for group in ElementTree.parse(path).iter(f"{SVG}g"):
        for text in group.findall(f"{SVG}text"):
            a, b, _, d, e, f = map(float, re.findall(r"[-\d.e]+(?=[,)])", group.get("transform")))
            size, x, y = (float(text.get(name)) for name in ("font-size", "x", "y"))
            wide = fonts.width(
                text.text,
                text.get("font-family").split("'")[1],
                int(size),
                text.get("font-weight") == "700",
            )
            if not b:
                found.append((text.text, a * x + e, a * (x + wide) + e, d * y + f, size * d))
    return found


@pytest.fixture(scope="module")
def fit(analysed):
    study = analysed.study
    half = study.fixations["trial"].map(lambda trial: "early" if trial < "11" else "late")
    halves = replay.Study.of(study.words, study.fixations.assign(half=half))
    return replay.fit(halves, draws=20, sensitivity=True, differs_by="half")


@pytest.mark.parametrize("width", [84, 174])
@pytest.mark.parametrize("panel", PANELS)
def test_no_label_is_under_7_pt_and_no_text_is_clipped_or_on_other_text(
    analysed, fit, tmp_path, panel, width
):
    from replay.plotting.export import figure_files

    options = FigureOptions(
        (panel,), width_mm=width, numbers=True, compare="participant=sim01,sim02"
    )
    sheet = Figures(analysed, options, fit).sheet(1)
    figure_files.save(sheet, tmp_path / "a.svg", {}, data=True)
    found = texts(tmp_path / "a.svg")
    stimulus = " ".join(analysed.study.words["word"])
    assert min(size for text, *_, size in found if text not in stimulus) * 0.75 >= 7
    assert all(
        left >= 0 and right <= sheet.width and size * 0.7 <= y <= sheet.height
        for _, left, right, y, size in found
    )
    for n, one in enumerate(found):
        assert not [
            (one, other)
            for other in found[:n]
            if one[1] < other[2] - 0.5
            and other[1] < one[2] - 0.5
            and abs(one[3] - other[3]) < 0.35 * (one[4] + other[4])
        ]
    assert "Simulated readers, model-written text" in [text for text, *_ in found]
    assert len(pd.read_csv(tmp_path / "a-a.csv"))


@pytest.mark.parametrize("width", [84, 174])
def test_sizes_and_metadata_in_every_format(analysed, tmp_path, width):
    for kind in ("png", "tiff", "svg", "pdf"):
        replay.figure(analysed, tmp_path / f"a.{kind}", width_mm=width, dpi=200, fixation=20)
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "a.tiff") as tiff:
        assert png.width == tiff.width == round(width / 25.4 * 200)
        assert [*png.info["dpi"], *map(float, tiff.info["dpi"])] == pytest.approx(
            [200] * 4, abs=0.01
        )
        described = [png.info["Description"], tiff.tag_v2[270]]
    svg, pdf = ElementTree.parse(tmp_path / "a.svg").getroot(), pypdf.PdfReader(tmp_path / "a.pdf")
    assert svg.get("width") == f"{width}mm"
    assert list(svg.iter(f"{SVG}image")) == []
    (sheet,) = pdf.pages
    assert float(sheet.mediabox.width) / 72 * 25.4 == pytest.approx(width, abs=0.2)
    assert "Alpine" in sheet.extract_text()
    assert list(sheet.images) == []
    assert all(
        "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]
        for font in sheet["/Resources"]["/Font"].values()
    )
    for text in [
        *described,
        svg.find(f"{SVG}desc").text,
        pdf.xmp_metadata.dc_description["x-default"],
    ]:
        found = json.loads(text)
        assert found["replay"] == replay.__version__
        assert found["selection"]["screen"] == "01ae"
        assert found["settings"]["slope"] == -0.09


def test_colours_at_known_places(analysed):
    sheet = Figures(analysed, FigureOptions(fixation=27)).sheet(0)
    image = sheet.image(round(sheet.width * 4))

    def colour(panel, x, y):
        placed, rect = sheet.cells[panel]
        across, down = placed.frame(rect).pixels(x, y)
        return image.pixelColor(round(across[0] * 4), round(down[0] * 4)).name()

    resorts = analysed.study.words.query("screen == '01ae' and word == 'resorts'").iloc[0]
    assert colour(0, resorts["left"] - 2, resorts["top"] + 3) == LIGHT.related
    assert colour(1, 17, 1.768 - 0.09 * 17) == LIGHT.model
    assert colour(1, 5, analysed.fixations["gap"][12 + 4]) == LIGHT.reader
    assert colour(1, 3, 0.9) == "#ffffff"
    assert colour(1, 18, 0.9) != "#ffffff"


def test_the_command_in_a_figure_makes_it_again_and_names_no_folder(folder, run, monkeypatch):
    monkeypatch.chdir(folder.parent)
    replay.figure(
        replay.load(folder),
        "a.png",
        participant="sim02",
        fixation=9,
        from_fixation=3,
        slope=-0.07,
        grey=True,
        dpi=96,
        legends=False,
        data=True,
    )
    first = (folder.parent / "a.png").read_bytes()
    with Image.open("a.png") as image:
        described, mode = image.info["Description"], image.mode
    assert str(folder.parent) not in described
    assert mode == "L"
    assert run(*shlex.split(json.loads(described)["command"])[1:])[0] == 0
    assert (folder.parent / "a.png").read_bytes() == first
    assert pd.read_csv("a-a.csv")["fixation"].tolist() == list(range(3, 10))


@pytest.mark.parametrize("paper", PAPER_FIGURES)
def test_the_papers_figures(run, tmp_path, paper):
    assert run("figure", "--paper", paper, "--out", tmp_path / "a.svg")[0] == 0
    expected = {
        "lopez-2": "Alpine",
        "lopez-3": "Gap against",
        "lopez-4": "abandon counts",
        "lopez-5": "SD of Gap",
        "lopez-6": "frontier",
        "kantor-1": "D: prior a = 40, b = 20",
    }
    assert expected[paper] in (tmp_path / "a.svg").read_text("utf-8")


def test_users_text_comes_out_as_typed_and_steers_no_file(tmp_path):
    odd = "<b>&\"é'/..\\%1"
    points = [fixations((110, 100), participant=name, screen=odd) for name in (odd, "../../x")]
    study = replay.load(
        write(
            tmp_path / "study",
            paragraph(f"{odd} mountain\nvillages", odd, goal=f"mountain {odd}"),
            pd.concat(points),
        )
    )
    with warnings.catch_warnings(action="ignore", category=replay.StudyWarning):
        paths = replay.figures(study, tmp_path / "out", "svg", space="en")
    assert sorted(paths) == sorted((tmp_path / "out").glob("[!.]*"))
    assert {odd, f"Goal: “mountain {odd}”", f"Participant {odd} · trial t"} <= {
        text for text, *_ in texts(paths[0])
    }


@pytest.mark.skipif(sys.platform == "win32", reason="its workers cannot draw off screen there")
def test_a_batch_on_other_processes_gives_the_same_files(analysed, tmp_path, monkeypatch):
    made = []
    for name, processes_from in (("threads", 400), ("processes", 1)):
        monkeypatch.setattr(batch, "PROCESSES_FROM", processes_from)
        paths = replay.figures(analysed, tmp_path / name, "svg", trial="05", data=True)
        made.append({path.name: path.read_bytes() for path in paths[0].parent.glob("[!.]*")})
    assert len(made[0]) == 24 * 5
    assert made[0] == made[1]


def test_each_pdf_of_a_batch_is_its_own_screen(analysed, tmp_path):
    for path in replay.figures(analysed, tmp_path, "pdf", participant="sim02", trial="03"):
        pdf = pypdf.PdfReader(path)
        screen = json.loads(pdf.xmp_metadata.dc_description["x-default"])["selection"]["screen"]
        last_word = analysed.study.words.query("screen == @screen")["word"].iloc[-1]
        assert path.stem[-4:] == screen
        assert len(pdf.pages) == 1
        assert last_word in pdf.pages[0].extract_text()


def test_a_booklet_has_a_page_for_each_screen(analysed, tmp_path):
    replay.figures(analysed, tmp_path / "all.pdf", participant="sim02", trial="03")
    pages = pypdf.PdfReader(tmp_path / "all.pdf").pages
    assert [
        f"screen {n} of 6" in " ".join(one.extract_text().split()) for n, one in enumerate(pages, 1)
    ] == [True] * 6


@pytest.mark.parametrize(
    ("make", "name"),
    [(replay.figures, "batch"), (replay.figures, "a.pdf"), (replay.video, "a.mp4")],
)
def test_a_cancel_leaves_no_file_and_spoils_no_earlier_one(analysed, tmp_path, make, name):
    def cancel(share, doing):
        if share > 0.3:
            raise Cancelled

    before = {"a.pdf": "old", "a.mp4": "old"}
    for old in before:
        (tmp_path / old).write_text("old")
    with pytest.raises(Cancelled):
        make(analysed, tmp_path / name, participant="sim01", trial="01", progress=cancel)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--fixation", 99], "fixations 1 to 27"),
        (["--participant", "x"], "sim01"),
        (["--panels", "pie"], "page"),
        (["--font", "No Such"], "not installed"),
        (["--out", "a.bmp"], "png, svg"),
    ],
)
def test_bad_requests(run, tmp_path, words, message):
    status, _, err = run("figure", "--out", tmp_path / "a.png", *words)
    assert status == 2
    assert message in err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("kind", "speed", "fps"), [("mp4", 4, 30), ("gif", 8, 20), ("mp4", 0.5, 2)]
)
def test_video_is_true_to_time(analysed, tmp_path, kind, speed, fps):
    replay.video(analysed, tmp_path / f"a.{kind}", speed=speed, fps=fps, width_px=481)
    with av.open(str(tmp_path / f"a.{kind}")) as container:
        frames = [
            (frame.time, frame.to_ndarray(format="rgb24")) for frame in container.decode(video=0)
        ]
    seconds = Scanpath(analysed, 0).times[-1] / 1000 / speed
    assert len(frames) == np.ceil(seconds * fps)
    assert frames[-1][0] == pytest.approx((len(frames) - 1) / fps)
    assert frames[0][1].shape[1] == 480
    assert frames[0][1][-2, 2].min() > 250
    assert (frames[0][1] != frames[-1][1]).any()


@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
@pytest.mark.parametrize("name", ODD)
def test_odd_studies_are_analysed_drawn_and_filmed(tmp_path, name):
    result = replay.analyze(study_of(*ODD[name], lines="auto"))
    assert len(result.fixations) == len(ODD[name][1])
    assert len(result.words) == ODD[name][0]["word"].count()
    replay.figure(
        result,
        tmp_path / "a.pdf",
        panels="page,gap,similarities,kantor,heat,heat-all",
        fixation=1,
        numbers=True,
        data=True,
    )
    assert replay.video(result, tmp_path / "a.mp4", width_px=320, fps=5) >= 1


def test_words_too_small_to_print_are_still_drawn_and_a_remedy_is_named(tmp_path):
    with pytest.warns(replay.StudyWarning, match="two columns"):
        replay.figure(study_of(*ODD["5,000 words"]), tmp_path / "a.svg", width_mm=84, panels="page")
    assert "snow" in (tmp_path / "a.svg").read_text("utf-8")
