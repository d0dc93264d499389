"""Stops, glances and finishing, as the page and the plots show them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from making import analyse, fixations, paragraph

import replay
from replay.analysis import overview
from replay.analysis.moment import Moment, Scanpath
from replay.analysis.overview import Listing
from replay.analysis.readers import Readers
from replay.plotting import styles
from replay.plotting.canvas.chart import Axis
from replay.plotting.canvas.theme import LIGHT
from replay.plotting.charts import labels, page_text
from replay.plotting.charts.chance_plot import _percent
from replay.plotting.charts.gap_plot import GapPlot
from replay.plotting.charts.leaving import LeavingPage, LeavingPlot
from replay.plotting.charts.page import Page
from replay.plotting.export.figures import Figures
from replay.plotting.export.video_frames import VideoFrames
from replay.plotting.figure_options import FigureOptions, VideoOptions

pytestmark = pytest.mark.usefixtures("qapp")
TEXT = "\n".join(["snow falls upon rocky peaks while winds sweep every ridge"] * 4)
FIRST = paragraph(TEXT, goal="snow", name="a")
WORDS = pd.concat([FIRST, paragraph(TEXT.upper(), goal="snow", name="b", top=500)])
GLANCE = [(120, 500)]


def reading(words, start=0):
    """A fixation on each of so many words."""
    some = WORDS.iloc[start : start + words]
    return list(zip((some["left"] + some["right"]) / 2, some["top"] + 10, strict=True))


def read(*points):
    return Scanpath(analyse(WORDS, fixations(*points)), 0)


def legend(chart):
    return [entry.text for entry in chart.legend(LIGHT)]


def flags(page):
    return {stop.name: stop.word for stop in page.stops}


def test_each_stop_is_flagged_on_the_word_that_was_fixated(analysed):
    scanpath = Scanpath(analysed, 0)
    page = Page(Moment(scanpath, 26), FigureOptions(crop="paragraph"))
    words = {name: scanpath.spellings[word] for name, word in flags(page).items()}
    assert words == {"gap_stop": "asked", "kantor_stop": "for", "reader_stop": "clearer"}
    assert not Page(Moment(scanpath, 26), FigureOptions(layers=("fixations",))).stops


def test_a_glance_is_shown_as_one_and_is_no_stop():
    scanpath = read(*reading(4), *GLANCE, *reading(3, 4))
    assert scanpath.glance.tolist() == [False] * 4 + [True] + [False] * 3
    moment = Moment(scanpath, 4)
    assert labels.verdict(moment) == "A glance away, not a stop"
    assert "Reader stops at 7" in legend(GapPlot(moment))
    page = Page(moment, FigureOptions())
    assert (flags(page), "Glance" in legend(page)) == ({"reader_stop": 6}, True)


def test_a_screen_with_nothing_but_a_glance_has_no_stop():
    moment = Moment.whole_screen(read(*GLANCE))
    assert "Only a glance, of 1" in legend(GapPlot(moment))
    assert not Page(moment, FigureOptions()).stops


def test_a_reader_who_finished_is_never_said_to_stop():
    scanpath = read(*reading(40), *reading(2))  # and then looks back at the start
    panels = "page", "gap", "timeline", "readers", "leaving"
    sheet = Figures(scanpath.analysis, FigureOptions(panels=panels)).sheet(0)
    said = " ".join(sheet.words.values())
    assert "Finished, and left at 42" in said
    assert "Reader stops" not in said
    assert "r stops at 42" not in said
    assert flags(sheet.charts[0])["finished"] == 39


def test_the_list_finds_who_left_early_who_finished_and_where_rules_disagree():
    visits = {"early": reading(6), "end": reading(40), "glance": GLANCE}
    analysis = analyse(WORDS, [fixations(*p, participant=name) for name, p in visits.items()])
    found = overview.overview(analysis.study, analysis)

    def listed(**options):
        return found.table["participant"][overview.listed(found, Listing(**options))].tolist()

    assert (listed(only="left-early"), listed(only="finished")) == (["early"], ["end"])
    assert found.table["error"].notna().tolist() == [True, False, False]
    gap, kantor = found.table.loc[1, ["gap_stop", "kantor_stop"]].fillna(41)
    assert found.table["disagreement"].tolist() == [0, abs(gap - kantor), 0]
    assert listed(only="disagree") == listed(sort="disagreement", descending=True)[:1] == ["end"]


def test_a_screen_is_summed_up_by_its_stop_rather_than_by_a_later_finish():
    words = pd.concat([WORDS, paragraph("snow on the hills", goal="snow", name="c", top=900)])
    last = [(120, 900), (160, 900), (195, 900), (240, 900)]
    scanpath = Scanpath(analyse(words, fixations(*reading(40), *reading(5, 40), *last)), 0)
    assert [scanpath.ending(v) for v in scanpath.visits] == ["finished", "reader_stop", "finished"]
    assert scanpath.main_visit == 1


def test_all_the_readers_of_a_paragraph_show_where_they_left_it():
    lengths = {"p1": 6, "p2": 40, "p3": 6, "p4": 13}
    analysis = analyse(WORDS, [fixations(*reading(n), participant=p) for p, n in lengths.items()])
    readers = Readers(Scanpath(analysis, 0), 0)
    page = LeavingPage(readers)
    table = page.data()
    assert table.query("left_here > 0")["left_here"].to_dict() == {5: 2, 12: 1}
    assert table["reached"][[0, 5, 6, 13, 39]].tolist() == [100, 100, 50, 25, 25]
    assert page.notes[0].endswith("4 first visits: 3 left early, 1 finished")
    assert LeavingPlot(readers).data()["participant"].tolist() == ["p1", "p3", "p4", "p2"]


def overlap(one, other):
    return (one[0] < other[2]) & (one[2] > other[0]) & (one[1] < other[3]) & (one[3] > other[1])


@pytest.mark.parametrize("seed", range(12))
def test_no_caption_or_flag_covers_a_word_or_another(seed):
    rng = np.random.default_rng(seed)
    pitch, apart = rng.choice([22, 28, 50]), rng.choice([1.2, 3])
    y = 100 + pitch * (np.arange(80) // 10 + (apart - 1) * (np.arange(80) // 40))
    words = WORDS.assign(top=y - 8, bottom=y + 8)
    order = [*range(rng.integers(4, 40)), *range(40, rng.integers(44, 80))]
    points = zip(words["left"].iloc[order] + 15, y[order], strict=True)
    options = FigureOptions(panels=("page",), width_mm=float(rng.choice([84, 174])))
    sheet = Figures(analyse(words, fixations(*points)), options).sheet(0)
    ((placed, rect),) = sheet.cells
    scale = placed.frame(rect).scale
    notes = placed.chart.notes_at(scale, sheet.theme)
    boxes = [*notes.captions.values(), *(flag.tag for flag in notes.flags if flag.tag)]
    assert len(boxes) >= 3
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    for one in page_text.typeset(placed.chart.stimulus, sheet.theme.font).values():
        letters = np.array([one.left, one.y - 0.45 * one.size, one.right, one.y + 0.45 * one.size])
        assert not any(overlap(letters * scale, box).any() for box in boxes)


@pytest.mark.filterwarnings("ignore::replay.errors.StudyWarning")
def test_every_fixation_on_a_line_is_in_the_picture(data):
    analysis = replay.analyze(replay.load(data / "studies" / "culemann"))
    for presentation in range(len(analysis.study.tables.presentations)):
        scanpath = Scanpath(analysis, presentation)
        assert Page(Moment.whole_screen(scanpath), FigureOptions()).inside[scanpath.line >= 0].all()


def test_a_long_visit_leaves_half_of_the_gap_plot_to_the_stopping_line():
    plot = GapPlot(Moment.whole_screen(read(*reading(40) * 8)))
    assert plot.x.position(20) == plot.x.high / 2 < plot.across[-1] < plot.x.high
    for position, text in plot.x.ticks((0, plot.x.high), 10):
        assert plot.x.position(int(text)) == pytest.approx(position)
    assert plot.data()["rank"].iloc[-1] == 320


@pytest.mark.parametrize("shown", [(0, 40), (3, 9), (25, 31), (-50, 90)])
def test_a_compressed_axis_has_ticks_at_any_zoom(shown):
    positions = [at for at, _ in Axis("", 0, 40, compressed=(20, 15)).ticks(shown, 8)]
    assert len(positions) > 2
    assert positions == sorted(set(positions))
    assert shown[0] <= positions[0] < positions[-1] <= shown[1]


def test_a_chance_is_never_negative_zero_or_certain():
    assert list(map(_percent, (-0.0, 0.004, 0.5, 1.0))) == ["under 1%"] * 2 + ["50%", "over 99%"]


def test_the_journal_style_has_no_drift_stalks():
    assert set(FigureOptions().layers) - set(styles.read("journal")["layers"]) == {"recorded"}


@pytest.mark.parametrize("lines", [4, 40])
def test_a_slide_is_filled_and_can_be_read_to_the_end(lines):
    words = paragraph("\n".join(TEXT.split("\n")[:1] * lines), goal="snow")
    points = zip(words["left"][::3] + 15, words["top"][::3] + 10, strict=True)
    figures = Figures(analyse(words, fixations(*points)))
    film = VideoFrames(figures, 0, VideoOptions(slides=True))
    slide = film._sheet(last := len(film.scanpath) - 1, 0)
    assert (film.wide, film.high) == (1280, 720)
    assert sum(r.width() * r.height() for _, r in slide.cells) > 0.85 * slide.width * slide.height
    (placed, rect), pixels = slide.cells[0], film.wide / slide.width
    frame = slide.frame(placed, rect)
    assert slide.theme.size * pixels > 20
    assert placed.chart.type_size(frame, slide.theme) * pixels > 16
    assert frame.y[1] < film.scanpath.y[last] < frame.y[0]


@pytest.mark.parametrize("goal", ["snow", None])
def test_a_paragraph_that_nobody_visited_has_an_empty_picture_of_leaving(goal):
    analysis = analyse(paragraph(TEXT, goal=goal), fixations((5000, -900)))
    sheet = Figures(analysis, FigureOptions(panels=("leaving",))).sheet(0)
    assert not sheet.image(400).isNull()
    assert sheet.charts[0].notes[0].endswith("0 first visits: 0 left early, 0 finished")
    assert [len(chart.data()) for chart in sheet.charts] == [40, 0]
