"""Word boxes from pictures and from fonts."""

import io
import textwrap

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import replay
from replay.formats import goal_texts
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.stimuli.pictures import ocr
from replay.importing.stimuli.pictures.word_finding import from_picture
from replay.importing.stimuli.typesetting import MONO, SANS, Text, from_font

TEXT = "Otters build their dens\nbeside quiet rivers, and\nhunt for fish at dawn."
HEBREW = "דבורים נושאות אבקה\nמפרח לפרח בכל בוקר"
SIZE = 24


def page(text=TEXT, font=SANS, spaces=1, left=150, picture=None, ink=0):
    """A picture of 1000×600, and each word's left and right."""
    picture = picture or Image.new("L", (1000, 600), 255)
    font, edges = ImageFont.truetype(font, SIZE), []
    for number, line in enumerate(text.splitlines()):
        x = left
        for word in line.split():
            ImageDraw.Draw(picture).text((x, 150 + 50 * number), word, ink, font)
            edges.append((x, x + font.getlength(word)))
            x = edges[-1][1] + spaces * font.getlength(" ")
    return picture, np.array(edges)


@pytest.fixture
def read(tmp_path):
    def call(picture, text=TEXT, log=None):
        picture.save(path := tmp_path / "page.png")
        return from_picture(path, Text.split(path, text), ImportOptions(), log)

    return call


def button(draw, filled):
    draw.rounded_rectangle((150, 500, 290, 550), 6, 0 if filled else None, 0, 2)
    draw.text((170, 512), "Continue", 255 * filled, ImageFont.truetype(SANS, SIZE))


ORNAMENTS = {
    "dot in the corner": lambda d: d.ellipse((950, 550, 966, 566), 0),
    "dot before the first word": lambda d: d.ellipse((110, 157, 124, 171), 0),
    "target between two lines": lambda d: d.ellipse((60, 165, 110, 215), None, 0, 3),
    "cross": lambda d: [d.rectangle(r, 0) for r in ((100, 163, 116, 165), (107, 156, 109, 172))],
    "frame": lambda d: d.rectangle((130, 130, 700, 320), None, 0, 3),
    "rule": lambda d: d.rectangle((150, 186, 700, 187), 0),
    "outlined button": lambda d: button(d, False),
    "filled button": lambda d: button(d, True),
    "instruction": lambda d: d.text((150, 20), "Press space", 0, ImageFont.truetype(SANS, SIZE)),
}


@pytest.mark.parametrize("font", [MONO, SANS], ids=["mono", "sans"])
@pytest.mark.parametrize("ornament", ORNAMENTS)
def test_what_is_not_text_changes_no_box(read, ornament, font):
    picture, _ = page(font=font)
    plain = read(picture).box
    ORNAMENTS[ornament](ImageDraw.Draw(picture))
    assert read(picture).box == pytest.approx(plain, abs=3)


def test_text_that_was_left_out_is_in_the_log(read):
    picture, log = page()[0], ImportLog()
    button(ImageDraw.Draw(picture), False)
    read(picture, log=log)
    assert "the marks at (17" in log.lines()[0]


@pytest.mark.parametrize("panel", [(100, 100, 700, 350), (40, 40, 960, 560)])
def test_text_on_a_panel(read, panel):
    picture = Image.new("L", (1000, 600), 40)
    ImageDraw.Draw(picture).rectangle(panel, 255)
    edges = page(picture=picture)[1]
    assert read(picture).box[:, [0, 2]] == pytest.approx(edges, abs=4)


@settings(max_examples=12)
@given(
    st.sampled_from([text for texts in goal_texts.example().values() for text in texts]),
    st.sampled_from([MONO, SANS]),
    st.integers(1, 4),
)
def test_each_word_gets_its_own_ink_at_any_spacing(read, text, font, spaces):
    picture, edges = page(textwrap.fill(text, 30), font, spaces)
    assert read(picture, text).box[:, [0, 2]] == pytest.approx(edges, abs=SIZE / 3)


def test_two_columns_are_read_one_after_the_other(read):
    other = "Snow covers the peaks\nuntil late in spring"
    picture, first = page()
    second = page(other, left=560, picture=picture)[1]
    found = read(picture, f"{TEXT}\n\n{other}").box[:, [0, 2]]
    assert found == pytest.approx(np.vstack([first, second]), abs=4)


@pytest.mark.parametrize("kept", [slice(1, None), slice(0, 2)])
def test_a_text_that_lacks_a_line_is_refused(read, kept):
    with pytest.raises(replay.InputError, match="every word"):
        read(page()[0], " ".join(TEXT.splitlines()[kept]))


def test_a_blank_picture_is_refused(read):
    with pytest.raises(replay.InputError, match="its 0 lines"):
        read(Image.new("L", (50, 50), 255))


def test_hebrew_in_a_picture_runs_from_the_right(read):
    turned = "\n".join(" ".join(line.split()[::-1]) for line in HEBREW.splitlines())
    picture, edges = page(turned)
    assert read(picture, HEBREW).box[:3, [0, 2]] == pytest.approx(edges[2::-1], abs=4)


def ideographs(count):
    """Square marks of 30 px with a stroke or two, as no bundled font has Chinese."""
    picture = Image.new("L", (600, 200), 255)
    for n in range(count):
        x = 100 + 30 * n
        ImageDraw.Draw(picture).line([(x + 2, 52), (x + 27, 52), (x + 2, 78), (x + 27, 78)], 0, 2)
    return picture


def test_chinese_in_a_picture_stands_on_a_grid(read):
    found = read(ideographs(7), "山区|的|博物馆|多").box[:, 0]
    assert found == pytest.approx([100, 160, 190, 280], abs=3)


def test_chinese_with_a_character_missing_is_refused(read):
    with pytest.raises(replay.InputError, match="line breaks"):
        read(ideographs(7), "山区|博物馆|多")


@pytest.mark.skipif(not ocr.is_available(), reason="Tesseract is not installed")
def test_tesseract_reads_light_text_in_a_frame(tmp_path):
    picture = page(picture=Image.new("L", (1000, 600), 128), ink=255)[0]
    ImageDraw.Draw(picture).rectangle((130, 130, 700, 320), None, 255, 3)
    picture.save(tmp_path / "a.png")
    assert ocr.read_text(tmp_path / "a.png").split() == TEXT.split()


def test_without_tesseract_there_is_no_reading(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ocr.read_text(tmp_path / "a.png") == ""


def typeset(text, **options):
    """Each word's left and right. Latin and Hebrew letters are 12 px wide."""
    options = ImportOptions(font_size=20, line_spacing=50, text_left=100, **options)
    areas = from_font(Text.split(MONO, text), options)
    return list(zip(areas.labels, *areas.box[:, [0, 2]].round().T.tolist(), strict=True))


def test_hebrew_is_set_from_the_right():
    assert typeset("שלום עולם", text_width=400) == [("שלום", 452, 500), ("עולם", 392, 440)]


def test_hebrew_with_no_width_is_flush_with_its_longest_line():
    assert typeset("שלום עולם\nטוב")[2] == ("טוב", 172, 208)


def test_english_within_hebrew_keeps_its_direction():
    words = sorted(typeset("אני גר בעיר New York"), key=lambda word: word[1])
    assert [word for word, *_ in words] == ["New", "York", "בעיר", "גר", "אני"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("山区|的|旅游", [("山区", 100, 140), ("的", 140, 160), ("旅游", 160, 200)]),
        ("山区 旅游", [("山区", 100, 140), ("旅游", 152, 192)]),
        ("山，“区”42", [("山，", 100, 140), ("“区”42", 140, 208)]),
    ],
)
def test_chinese_is_set_at_full_width(text, expected):
    assert typeset(text) == expected


@pytest.fixture
def placed(tmp_path):
    """Imports the page with a fixation on each word, as if shown so scaled and shifted."""

    def call(scale=1.0, shift=(0, 0), **options):
        picture, edges = page()
        y = 163 + 50 * np.repeat([0, 1, 2], [4, 4, 5])
        at = np.column_stack([edges.mean(axis=1), y]) * scale + shift
        table = pd.DataFrame(at, columns=["x", "y"]).assign(screen="page", duration=200)
        table.to_csv(tmp_path / "p1.csv", index=False)
        picture.save(tmp_path / "page.png")
        (tmp_path / "page.txt").write_text(TEXT)
        files = [tmp_path / name for name in ("p1.csv", "page.png", "page.txt")]
        replay.import_files(files, tmp_path / "study", **options)
        return replay.load(tmp_path / "study")

    return call


@pytest.mark.parametrize(
    ("place", "scale", "shift"),
    [
        ("centre", 1, (500, 450)),
        ("fit", 2, (0, 150)),
        ("fill", (2, 2.5), (0, 0)),
        ("top-left", 1, (0, 0)),
        ("300,100,500,300", 0.5, (300, 100)),
    ],
)
def test_a_placed_picture_has_its_words_where_they_were_seen(placed, place, scale, shift):
    study = placed(np.array(scale), shift, picture_place=place, screen_size="2000x1500")
    assert replay.analyze(study).words["total_time"].tolist() == [200] * 13


def test_the_study_keeps_the_picture_as_it_stood(placed):
    study = placed(1, (500, 450), picture_place="centre", screen_size="2000x1500")
    kept = (study.folder / "stimuli" / study.words["image"][0]).read_bytes()
    inked = np.asarray(Image.open(io.BytesIO(kept)).convert("L")) < 128
    assert inked.any(axis=0).argmax() == pytest.approx(study.words["left"].min(), abs=1)


def test_a_picture_of_another_size_than_the_screen_is_refused(placed):
    with pytest.raises(
        replay.InputError, match=r"1000×600 pixels and the screen 1250×750.*--picture-place"
    ):
        placed(1.25, screen_size="1250x750")


def test_fixations_that_miss_the_words_show_that_a_picture_was_moved(placed):
    with pytest.raises(replay.InputError, match="moved or scaled"):
        placed(1, (460, 240))


@pytest.mark.parametrize("place", ["middle", "1,2,3", "0,0,0,0", "0,0,99999,99999", "centre"])
def test_a_place_that_makes_no_sense_is_refused(placed, place):
    with pytest.raises(replay.InputError, match=r"--picture-place|--screen-size"):
        placed(picture_place=place)


@pytest.mark.parametrize(
    ("text", "x", "first"),
    [(HEBREW, 480, "דבורים"), ("山区|旅游|每年|吸引|很多|游客", 120, "山区")],
)
def test_a_study_set_from_a_font_begins_where_its_script_does(tmp_path, text, x, first):
    (tmp_path / "page.txt").write_text(text, "utf-8")
    (tmp_path / "p1.csv").write_text(f"screen,x,y,duration\npage,{x},10,200\n")
    font = {"font_size": 20, "line_spacing": 50, "text_left": 100, "text_width": 400}
    replay.import_files(sorted(tmp_path.iterdir()), tmp_path / "study", **font)
    words = replay.analyze(replay.load(tmp_path / "study")).words
    assert words.loc[0, ["word", "total_time"]].tolist() == [first, 200]
