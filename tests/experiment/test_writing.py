"""Writing an experiment, and the parts of its lab script that need no PsychoPy."""

import json
import re
import sys
from collections import Counter, namedtuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sitting import CHINESE, ENGLISH, HEBREW, lab_script

import replay
from replay.semantics import splitting

Sample = namedtuple("MonocularEyeSampleEventNT", "time gaze_x gaze_y status")
Both = namedtuple("BinocularEyeSampleEventNT", "time left_gaze_x left_gaze_y right_gaze_x right_gaze_y status")  # fmt: skip
Start = namedtuple("FixationStartEventNT", "time eye")
End = namedtuple("FixationEndEventNT", "time eye duration")


def described(folder, name="plan.json"):
    return json.loads((folder / name).read_text("utf-8"))


@pytest.fixture
def script(tmp_path):
    return lab_script(replay.write_experiment(ENGLISH, tmp_path).parent)


def test_the_command_writes_both_runners_with_one_plan(run, tmp_path):
    rows = [(goal, text) for goal, some in ENGLISH.items() for text in some]
    pd.DataFrame(rows, columns=["goal", "text"]).to_csv(tmp_path / "texts.csv", index=False)
    status, said, _ = run("experiment", tmp_path / "texts.csv", "--out", out := tmp_path / "run")
    assert (status, "run_psychopy.py" in said) == (0, True)
    page = (out / "experiment.html").read_text("utf-8")
    assert json.loads(re.search(r'application/json">(.*)</script>', page)[1]) == described(out)
    assert [goal["text"] for goal in described(out)["goals"]] == list(ENGLISH)
    for path in out.glob("*.py"):
        assert not re.search(r"(?m)^\s*(from|import) replay", path.read_text("utf-8"))


def test_edited_instructions_and_recordings_outlast_a_rewrite(tmp_path):
    replay.write_experiment(ENGLISH, tmp_path)
    own, recorded = tmp_path / "instructions.txt", tmp_path / "study" / "sessions" / "p.csv"
    own.write_text(own.read_text("utf-8").replace("Thank you!", "Merci, à bientôt !"), "utf-16")
    recorded.parent.mkdir(parents=True)
    recorded.write_text("kept")
    replay.write_experiment(HEBREW, tmp_path)
    assert described(tmp_path)["instructions"]["end"].endswith("Merci, à bientôt !")
    assert (recorded.read_text(), (tmp_path / "pictures" / "g02.png").exists()) == ("kept", False)
    other = replay.write_experiment(ENGLISH, tmp_path / "other").with_name("instructions.txt")
    with pytest.raises(replay.InputError, match="would be lost"):
        replay.write_experiment(HEBREW, tmp_path, instructions=other)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[end]", "[ende]", r"no heading \[ende\]. Did you mean “end”"),
        ("[end]", "", r"\[end\] is missing"),
        ("[end]", "[start]", "is there twice"),
        ("# Everything", "Everything", "line 1: this text is under no"),
    ],
)
def test_a_slip_in_the_instructions_is_named(tmp_path, old, new, message):
    own = replay.write_experiment(HEBREW, tmp_path).with_name("instructions.txt")
    own.write_text(own.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(replay.InputError, match=message):
        replay.write_experiment(HEBREW, tmp_path)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({}, "no texts"),
        ({"snow": ["Only one."]}, "has 1 paragraph"),
        ({"snow": ["Short.", "long " * 400]}, "Paragraph 2 .* fit no screen"),
        ({"snow": ["x" * 50, "Short."]}, "longer than a line"),
    ],
)
def test_texts_that_cannot_be_shown_are_refused(tmp_path, texts, message):
    with pytest.raises(replay.InputError, match=message):
        replay.write_experiment(texts, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("texts", [ENGLISH, HEBREW, CHINESE])
def test_the_lab_pictures_have_their_ink_in_the_boxes_and_start_at_the_margin(tmp_path, texts):
    replay.write_experiment(texts, tmp_path)
    words = described(tmp_path, "pictures/pictures.json")["words"]["g01p1"]
    ink = np.array(Image.open(tmp_path / "pictures" / "g01p1.png")) < 128
    for _, *box in words:
        left, top, right, bottom = map(round, box)
        ink[top - 2 : bottom + 2, max(left - 2, 0) : right + 2] = False
    assert not ink.any()
    start = ink.shape[1] - words[0][3] if texts is HEBREW else words[0][1]
    assert start == pytest.approx(0, abs=2)


def test_chinese_is_split_by_the_space_or_else_into_characters(tmp_path):
    texts = {"旅游": ["“高山”度假村接待Tom的游客。", "游客可以滑雪和徒步旅游。"]}

    def words():
        return [word[0] for word in described(tmp_path)["goals"][0]["paragraphs"][0]["words"]]

    space = replay.Space.of(dict.fromkeys(["高山", "度假村", "接待", "游客"], (1, 0)))
    replay.write_experiment(texts, tmp_path, space=space)
    assert words() == ["“高山”", "度假村", "接待", "Tom", "的", "游客。"]
    with pytest.warns(replay.StudyWarning, match="single characters"):
        replay.write_experiment(texts, tmp_path)
    assert words()[:3] == ["“高", "山”", "度"]


@given(st.text("ab é山地，“” \t\u00a0\u200b1-"))
def test_splitting_loses_nothing_but_spaces(text):
    words = [word for word, _ in splitting.split(text, {"山地": 0})]
    assert all(word.strip() for word in words)
    assert re.sub(r"\s", "", "".join(words)) == re.sub(r"[\s\u200b]", "", text)


def test_every_order_is_about_as_likely(script):
    items = [{"name": f"g01p{n}"} for n in range(1, 5)]
    orders = Counter(str(script["shuffled"](items, f"p{n:02}")) for n in range(4800))
    assert len(orders) == 24
    assert all(150 < count < 250 for count in orders.values())


def test_gaze_is_from_the_top_left_and_of_the_eyes_that_were_seen(script):
    def gaze(event):
        return script["gaze_of"](event, (1000, 800))

    assert gaze(Sample(1.5, -100, 50, 0)) == (1500, 400, 350)
    assert [gaze(Both(1, 10, 0, 30, 0, status)).x for status in (0, 2, 20)] == [520, 510, 530]
    assert gaze(Both(1, 0, 0, 0, 0, 22)) is gaze(Sample(1, 0, 0, 2)) is None


def test_the_last_fixation_is_kept_and_that_on_the_cross_is_not(script):
    events = [End(1.25, 21, 0.5), Start(1.25, 21), End(1.5, 21, 0.25), End(1.5, 22, 0.25), Start(1.5, 21)]  # fmt: skip
    samples = [
        script["TrackerSample"](t, 100 if t < 1500 else 200, 50) for t in range(750, 2000, 10)
    ]
    rows = script["fixations"](script["tracked_spans"](events, 1900), samples, (1000, 1900))
    assert [tuple(row.values()) for row in rows] == [(100, 50, 250, 1250), (200, 50, 400, 1500)]


def test_a_screen_without_gaze_keeps_a_row_for_its_answer(script):
    rows = script["fixations"](script["detected_spans"]([]), [], (1000, 1900))
    assert rows == [{"x": "", "y": "", "duration": "", "start": 1000}]


def test_a_screen_is_declared_once_for_each_set_of_boxes(script):
    lefts = [10.5, 10.5, 99, 10.5, 99]
    names = [script["declare_screen"]("s", [{"word": "a", "left": left}]) for left in lefts]
    assert names == ["s", "s", "s-2", "s", "s-2"]


@pytest.mark.parametrize("name", ["p01", "P01", "../p02"])
def test_no_participant_is_overwritten(script, monkeypatch, name):
    script["write_rows"](script["sessions_file"]("p01"), [{"trial": "g01"}])
    monkeypatch.setattr(sys, "argv", ["run_psychopy.py", name, "--tracker", "mouse"])
    with pytest.raises(SystemExit, match="2"):
        script["main"]()
