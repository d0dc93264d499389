"""The shared replay, driven in a real browser with the network off."""

import base64
import gzip
import re

import numpy as np
import pandas as pd
import pytest
from making import ODD, analyse, fixations, paragraph, study_of, write
from msgspec import structs
from PIL import Image, PngImagePlugin

import replay
from replay.phrases import number
from replay.plotting.share_options import SHARED_PANELS
from replay.plotting.web import shared_replay
from replay.study.corrections import TrialNote

pytestmark = pytest.mark.filterwarnings("ignore::replay.StudyWarning")
TRIAL = {"participant": "sim02", "trial": "01"}


@pytest.fixture(scope="module")
def trial(analysed):
    return replay.share(analysed, **TRIAL)


@pytest.fixture
def show(page, tmp_path):
    def opened(shared):
        shared.save(tmp_path / "replay.html")
        page.goto((tmp_path / "replay.html").as_uri())
        page.wait_for_selector("#values span")
        return page

    return opened


def unpacked(shared):
    """All the text that the file holds."""
    packed = r'(?<=class="screen">)[^<]*'
    screens = (gzip.decompress(base64.b64decode(one)) for one in re.findall(packed, shared.html))
    return re.sub(packed, "", shared.html) + "".join(screen.decode() for screen in screens)


def fixation_of(page):
    return int(re.match(r"fixation (\d+)/", page.inner_text("#place"))[1])


def of_trial(table):
    return table[(table["participant"] == "sim02") & (table["trial"] == "01")]


def test_it_shows_the_fixation_gap_and_stops_of_the_tables(show, trial, analysed):
    page, visits, stops = show(trial), of_trial(analysed.visits), 0
    screens = of_trial(analysed.fixations).groupby("screen", sort=False)
    for n, (_, rows) in enumerate(screens):
        page.select_option("#chooser", index=n)
        page.wait_for_selector(f".page figcaption >> text=screen {n + 1} of 6")
        for nth, row in enumerate(rows.itertuples(), 1):
            values = page.locator("#values span").all_inner_texts()
            assert values[0] == f"Fixation {nth}: {row.duration:.0f} ms"
            if not np.isnan(row.gap):
                assert {f"Rank {row.rank:.0f}", f"Gap {number(row.gap)}"} <= set(values)
                visit = visits.query(
                    "screen == @row.screen and paragraph == @row.paragraph and visit == @row.visit"
                ).iloc[0]
                keys = page.inner_text(".plot ul")
                reader = re.search(r"(?:Reader stops at|left at|glance, of) (\d+)", keys)
                assert int(reader[1]) == visit["reader_stop"]
                for rule in ("Gap", "Kantor"):
                    stop = visit[f"{rule.lower()}_stop"]
                    said = "reads on" if pd.isna(stop) else f"stops at {stop:.0f}"
                    assert f"{rule} {said}" in keys.splitlines()
                stops += 1
            page.keyboard.press("ArrowRight")
    assert stops > 80


CURRENT = """() => {
    const middle = (node) => {
        const box = node.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    };
    const circles = [...document.querySelectorAll(".page g[fill-opacity='0.38'] circle")];
    return [circles.map(middle), [...document.querySelectorAll(".page text")].map(
        (text) => [text.textContent, ...middle(text)])];
}"""


def test_the_fixation_is_drawn_on_its_word_however_it_was_reached(show):
    words = paragraph("snow covers every peak\nwhile skiers wait below", goal="mountain")
    middles = [((w.left + w.right) / 2, (w.top + w.bottom) / 2) for w in words.itertuples()]
    page = show(replay.share(analyse(words, fixations(*middles))))
    drawn = {}
    for key in ["Home", *["ArrowRight"] * 7, *["ArrowLeft"] * 7, "End", "Home"]:
        page.keyboard.press(key)
        [circle], texts = page.evaluate(CURRENT)
        nearest = min(texts, key=lambda text: np.hypot(text[1] - circle[0], text[2] - circle[1]))
        assert nearest[0] == words["word"][(n := fixation_of(page)) - 1]
        assert drawn.setdefault(n, page.inner_html("main")) == page.inner_html("main")
    assert len(set(drawn.values())) == 8


def test_it_plays_true_to_time_and_scrubs(show):
    durations = [100, 900, 300, 700, 500]
    points = [(110 + 10 * n, 100, ms) for n, ms in enumerate(durations)]
    shared = replay.share(analyse(paragraph("snow covers peaks"), fixations(*points)))
    page = show(shared)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.keyboard.press(" ")
    for ms, expected in ((50, 1), (900, 2), (200, 3)):
        page.clock.run_for(ms)
        assert fixation_of(page) == expected
    page.keyboard.press("]")
    page.clock.run_for(500)  # at twice the speed
    assert fixation_of(page) == 5
    page.clock.run_for(5000)
    assert page.inner_text("#place") == "fixation 5/5 · 2.50 s"
    assert page.get_attribute("#play", "aria-pressed") == "false"
    bar = page.locator("#seek").bounding_box()
    page.mouse.click(bar["x"] + 0.46 * bar["width"], bar["y"] + bar["height"] / 2)
    assert fixation_of(page) == 3


def test_hovering_explains_a_word_as_of_this_fixation(show):
    words = paragraph("the committee met again beside a glacier", goal="mountain")
    page = show(replay.share(analyse(words, fixations((110, 100), (450, 100)))))
    page.locator(".words rect").last.hover()
    assert re.match(r"(?s)“glacier”.*Not processed until fixation 2", page.inner_text("#tip"))
    page.keyboard.press("ArrowRight")
    assert "Processed at fixation 2." in page.inner_text("#tip")


@pytest.mark.parametrize("size", [(360, 640), (844, 390), (960, 540), (1920, 1080)])
def test_it_fits_a_phone_a_slide_and_a_monitor(show, trial, size):
    page = show(trial)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    for control in ("#play", "#seek", "#speed", "#chooser"):
        box = page.locator(control).bounding_box()
        assert box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1]
    if size[1] >= 540 and size[0] > size[1]:
        assert page.evaluate("document.documentElement.scrollHeight") <= size[1]


def test_it_plays_in_a_sandboxed_frame(page, trial):
    page.set_content(trial._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#values span").first.wait_for()
    frame.locator("#forward").click()
    assert frame.locator("#place").inner_text().startswith("fixation 2/")
    assert frame.locator("#notice").inner_text().startswith("Simulated readers")


def test_without_scripts_it_shows_the_finished_screen(page, trial):
    page.set_content(trial._repr_html_().replace("allow-scripts", ""))
    still = page.frame_locator("iframe").locator("#still")
    assert still.locator("circle").count() > 10 and "scripts on" in still.inner_text()


def test_users_text_stays_text(show):
    odd = "</script><img/src=x/onerror=alert(1)>\"'&amp;$x%s"
    words = paragraph(f"snow {odd} ice", screen=odd, goal=f"snow {odd}").assign(
        kind=[odd, "a", "b"]
    )
    session = fixations((110, 100), (300, 100), participant=odd, trial=odd, screen=odd)
    session = pd.concat([session, session.assign(trial="2")])
    page = show(replay.share(analyse(words, session), all=True, tint="kind"))
    assert page.locator("img").count() == 0 and page.locator("script").count() == 3
    assert odd in page.locator(".page text").all_text_contents()
    for part in ("#chooser", ".page h2", ".page figcaption p", ".page ul"):
        assert odd in page.text_content(part)
    page.locator(".words rect").nth(1).hover()
    assert odd in page.inner_text("#tip")


def test_no_note_path_variable_or_other_reader_is_in_the_file(tmp_path):
    words = paragraph("snow and ice", screen="Alice-1", goal="").assign(image="Alice.png")
    sessions = [
        fixations((110, 100), (160, 100), participant=name, trial=f"{name}-t", screen="Alice-1")
        for name in ("Bertrand", "Alice")
    ]
    folder = write(tmp_path / "Clinic", words, pd.concat(sessions).assign(diagnosis="dyslexia"))
    (tags := PngImagePlugin.PngInfo()).add_text("Author", "Alice")
    Image.new("RGB", (400, 200), "white").save(folder / "stimuli" / "Alice.png", pnginfo=tags)
    study = replay.load(folder)
    note = TrialNote("Alice", "Alice-t", note="seemed drowsy")
    study = type(study)(
        study.tables, study.settings, structs.replace(study.corrections, notes=(note,)), folder
    )
    named = unpacked(replay.share(study, find="drowsy"))
    assert "Participant Alice" in named and "data:image/webp" in named
    for secret in ("Bertrand", "drowsy", "dyslexia", "Clinic", tmp_path.name, "Alice.png"):
        assert secret not in named
    for source in (study, replay.analyze(study)):
        numbered = unpacked(replay.share(source, participant="Alice", anonymous=True))
        assert "Alice" not in numbered and "Participant 2 · trial 1" in numbered
        picture = base64.b64decode(re.search(r'webp;base64,([^"]*)', numbered)[1])
        assert b"Alice" not in picture


def test_it_holds_a_screen_a_trial_or_the_selection(example, trial, run, tmp_path):
    assert trial.screens == 6 and len(trial.html.encode()) < 500_000
    screen = of_trial(example.fixations)["screen"].unique()[2]
    one = replay.share(example, **TRIAL, screen=screen)
    assert one.screens == 1 and "screen 3 of 6" in one.html
    readers = example.fixations.query("screen == @screen")["participant"].nunique()
    assert replay.share(example, screen=screen, all=True, panels="gap").screens == readers > 1
    status, said, _ = run(
        "share", "--out", tmp_path / "a.html", "--participant=sim02", "--trial=01"
    )
    assert status == 0 and "6 screens" in said
    assert (tmp_path / "a.html").read_text("utf-8") == trial.html


@pytest.mark.parametrize("case", ODD)
def test_odd_screens_play_with_every_panel(show, case):
    shared = replay.share(analyse(*ODD[case]), panels=SHARED_PANELS, numbers=True)
    page = show(shared)
    page.keyboard.press("End")
    assert fixation_of(page) == len(ODD[case][1])
    assert not re.search(r"\b(nan|inf)\b", page.inner_html("main"))


def test_a_fixation_takes_no_more_room_on_a_long_screen():
    words = paragraph("\n".join(["snow ice rock peak tarn " * 3] * 20), goal="mountain")
    rng = np.random.default_rng(0)
    points = np.c_[rng.uniform(100, 800, 900), np.linspace(100, 1050, 900)].tolist()
    short, long = (
        len(replay.share(analyse(words, fixations(*points[::step]))).html) for step in (3, 1)
    )
    assert long < 3 * short


def test_what_cannot_be_shared_is_refused_before_it_is_drawn(example, tmp_path, monkeypatch):
    many = study_of(paragraph("snow"), fixations(*[(110, 100)] * 50_001))
    with pytest.raises(replay.InputError, match="at most 2,000 screens and 50,000 fixations"):
        replay.share(many, tmp_path / "a.html")
    with pytest.raises(replay.InputError, match="one reader at a time"):
        replay.share(example, tmp_path / "a.html", panels="page,heat-all")
    with pytest.raises(replay.InputError, match=r"End its name with \.html"):
        replay.share(example, tmp_path / "a.pdf")
    monkeypatch.setattr(shared_replay, "MOST_MEGABYTES", 0.01)
    with pytest.raises(replay.InputError, match="the limit of a shared replay"):
        replay.share(example, tmp_path / "a.html")
    assert not list(tmp_path.iterdir())
