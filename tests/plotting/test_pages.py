"""The page, its tints and its timeline."""

import numpy as np
import pandas as pd
import pytest
from making import analyse, fixations, paragraph, study_of, values
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

import replay
from replay.analysis.moment import Moment, Scanpath
from replay.plotting.canvas.canvas import Canvas
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import LIGHT
from replay.plotting.charts import heat_map, labels, page_text
from replay.plotting.charts.page import Page
from replay.plotting.charts.shading import round_range
from replay.plotting.charts.stimulus import stimulus_of
from replay.plotting.charts.timeline import Timeline
from replay.plotting.export.figures import Figures
from replay.plotting.export.pixels import to_array
from replay.plotting.export.sheet import Sheet
from replay.plotting.figure_options import FigureOptions

pytestmark = pytest.mark.usefixtures("qapp")
TEXT = "snow and ice fell\nover the high hills"  # words begin at x = 100, 150, 190 and 230


def scanpath_of(words, sessions):
    return Scanpath(analyse(words, sessions), 0)


def pixels(sheet, layers=None):
    image = sheet.image(round(2 * sheet.width), layers=layers)
    return to_array(image)[..., :3].astype(int)


def test_the_timeline_tells_skips_regressions_rereading_and_blinks():
    points = [(110, 100), (130, 100), (200, 100), (160, 100), (200, 100), (900, 900), (160, 150)]
    sessions = fixations(*points).assign(blink=[0.0, 0, 1, 0, 0, 0, 0])
    table = Timeline(Moment.whole_screen(scanpath_of(paragraph(TEXT), sessions))).data()
    assert values(table["word_number"]) == [1, 1, 3, 2, 3, None, 6]
    assert table["words_skipped"].tolist() == [0, 0, 1, 0, 0, 0, 2]
    assert table["regression"].tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert table["rereading"].tolist() == [0, 0, 0, 0, 1, 0, 0]
    assert table["blink"].tolist() == [0, 0, 1, 0, 0, 0, 0]


def test_a_range_fills_the_timeline(analysed):
    timeline = Timeline(Moment(scanpath := Scanpath(analysed, 0), 9, 4))
    assert timeline.data()["fixation"].tolist() == [5, 6, 7, 8, 9, 10]
    assert timeline.x.low == scanpath.times[4] / 1000


def test_without_a_goal_the_default_figure_is_the_page_and_its_timeline():
    analysis = analyse(paragraph(TEXT, goal=None), fixations((110, 100), (200, 100)))
    assert list(map(type, Figures(analysis).sheet(0).charts)) == [Page, Timeline]


def test_past_the_line_the_heading_says_when_the_model_stopped(analysed):
    moment = Moment(Scanpath(analysed, 0), 26)
    assert labels.verdict(moment) == "The Gap rule stopped after 13 fixations"


@pytest.mark.parametrize("seed", range(5))
def test_type_keeps_its_proportions_and_each_word_its_box(seed):
    words = paragraph(TEXT)
    shift = np.random.default_rng(seed).choice([0, 0, 1.5], len(words))
    words = words.assign(left=words["left"] + shift, right=words["right"] + shift)
    text = stimulus_of(scanpath_of(words, fixations((110, 100))))
    (set_as,) = page_text.typeset(text, LIGHT.font).values()
    cell = 0.6 * set_as.size
    centres = (set_as.left + set_as.right) / 2
    assert cell == pytest.approx(10, abs=0.4)
    assert centres == pytest.approx(((words["left"] + words["right"]) / 2).tolist(), abs=0.01)


@pytest.mark.parametrize("width", [84, 174])
@pytest.mark.parametrize("seed", range(5))
def test_no_mark_reaches_the_edge_of_the_page(seed, width):
    random = np.random.default_rng(seed)
    points = random.uniform([60, 60, 50], [330, 215, 1500], (30, 3))
    analysis = analyse(paragraph(TEXT), fixations(*map(tuple, points)))
    options = FigureOptions(("page",), width_mm=width, layers=("fixations", "saccades"))
    sheet = Figures(analysis, options).sheet(0)
    (placed, rect), picture = sheet.cells[0], pixels(sheet)
    left, top, right, bottom = (round(2 * edge) for edge in placed.frame(rect).rect.getCoords())
    inside = picture[top:bottom, left:right]
    assert min(edge.min() for edge in (inside[0], inside[-1], inside[:, 0], inside[:, -1])) > 240


def test_old_fixations_are_paler_unless_asked(analysed):
    def ink(**options):
        chosen = FigureOptions(("page",), fixation=27, layers=("fixations",), **options)
        picture = pixels(Figures(analysed, chosen).sheet(0))
        return (255 - picture[:, : picture.shape[1] // 2]).sum()

    assert ink() < ink(fade=False)


def test_kept_layers_show_what_a_fresh_painting_does_forwards_and_back():
    points = np.random.default_rng(0).uniform([100, 95], [280, 155], (400, 2))
    scanpath = scanpath_of(paragraph(TEXT), fixations(*map(tuple, points)))
    figures = Figures(scanpath.analysis, FigureOptions(("page", "timeline", "gap", "kantor")))
    kept = [{} for _ in range(5)]
    for fixation in (3, 60, 399, 330, 49, 5):
        charts = figures.charts(Moment(scanpath, fixation))
        sheet = Sheet(charts, figures.options, theme=LIGHT.on_screen())
        assert (pixels(sheet, kept) == pixels(sheet, [{} for _ in charts])).all()


def test_a_view_that_moves_over_the_page_repaints_nothing_and_shows_the_right_part(analysed):
    page = Page(Moment(Scanpath(analysed, 0), 20), FigureOptions())
    theme, (left, top, _, _) = LIGHT.on_screen(), page.bounds

    def painted(x, layers):
        image = QImage(400, 200, QImage.Format.Format_RGB32)
        image.fill("white")
        frame = Frame(QRectF(0, 0, 400, 200), (x, x + 600), (top + 300, top))
        with QPainter(image) as painter:
            page.draw(Canvas(painter, frame, theme, layers))
        # Blurred, as a layer is placed to the nearest pixel.
        return to_array(image)[..., 0].reshape(20, 10, 40, 10).mean(axis=(1, 3))

    painted(left, kept := {})
    words = kept["words"][1]
    moved = painted(left + 217.3, kept)
    assert kept["words"][1] is words
    assert abs(moved - painted(left + 217.3, None)).mean() < 3


@pytest.mark.parametrize(
    ("name", "shown"),
    [("surprisal", "2.5"), ("kind", "noun"), ("total_time", "200")],
)
def test_the_page_is_tinted_by_a_column_or_a_measure(name, shown):
    words = paragraph(TEXT).assign(surprisal=np.arange(8) + 2.5, kind=["noun", "other"] * 4)
    scanpath = scanpath_of(words, fixations((110, 100)))
    assert (
        Page(Moment.whole_screen(scanpath), FigureOptions(tint=name)).shading.value_of(0) == shown
    )


def test_a_column_has_the_whole_studys_scale_in_a_figure_of_one_trial(tmp_path):
    words = [
        paragraph(TEXT, name).assign(z=np.arange(8.0) * n) for name, n in (("s", 1), ("u", 10))
    ]
    sessions = [fixations((110, 100), trial=name, screen=name) for name in "su"]
    replay.figure(study_of(words, sessions), tmp_path / "a.svg", panels="page", tint="z")
    assert ">70<" in (tmp_path / "a.svg").read_text("utf-8")


def test_an_unknown_tint_suggests_the_nearest(analysed, tmp_path):
    with pytest.raises(replay.InputError, match="total_time"):
        replay.figure(analysed, tmp_path / "a.png", tint="total_tim")


@pytest.mark.parametrize("seed", range(20))
def test_a_colour_bar_holds_every_value(seed):
    random = np.random.default_rng(seed)
    found = random.normal(random.normal(0, 3), 1, random.integers(1, 5)) * 10.0 ** (seed - 10)
    low, high = round_range(found)
    assert low <= found.min() <= found.max() <= high
    assert low < high


def two_conditions(second_text):
    words = [paragraph(TEXT, "s1", "p1"), paragraph(second_text, "s2", "p1")]
    sessions = [
        fixations((110, 100, duration), participant=name, screen=screen).assign(level=level)
        for name, screen, level, duration in (
            ("r1", "s1", "easy", 100),
            ("r2", "s1", "easy", 200),
            ("r3", "s2", "hard", 400),
        )
    ]
    return scanpath_of(words, pd.concat(sessions, ignore_index=True))


def test_heat_maps_of_one_text_in_two_conditions_have_their_difference():
    charts = heat_map.compared(two_conditions(TEXT), "total_time", "level=hard,easy")
    assert [chart.values[0] for chart in charts] == [400, 150, 250]
    assert charts[0].shading.high == charts[1].shading.high


def test_a_condition_with_its_own_version_of_the_text_shows_that():
    charts = heat_map.compared(two_conditions(TEXT.replace("ice", "fog")), "total_time", "level")
    assert [chart.data()["word"][2] for chart in charts] == ["ice", "fog"]


def test_an_unrelated_text_is_not_taken_for_a_version():
    charts = heat_map.compared(two_conditions("the pension vote failed"), "total_time", "level")
    assert "Nobody read" in charts[1].text


@pytest.mark.parametrize(
    ("compare", "message"),
    [("", "level"), ("levl", "level"), ("participant", "two values"), ("level=easy,x", "hard")],
)
def test_a_comparison_that_cannot_be_made_names_the_choices(compare, message):
    with pytest.raises(replay.InputError, match=message):
        heat_map.compared(two_conditions(TEXT), "total_time", compare)
