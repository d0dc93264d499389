"""The experiment's page, sat in real Chromium, and its logs imported."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sitting import CHINESE, ENGLISH, HEBREW, STILL_CLOCK, Sitter, lab_script, without_practice

import replay
from replay.formats import goal_texts
from replay.reading import perceptual_window

# What the page needs of JATOS's library, as its source describes it.
JATOS = """window.sent = []; window.jatos = {
    studyResultId: 17, urlQueryParameters: %s,
    onLoad: (ready) => setTimeout(ready, 20),
    submitResultData: async (text) => { if (%s) throw new Error('down'); sent.push(text); },
    endStudy: () => { window.ended = true; },
};"""


def written(folder, texts=ENGLISH, **options):
    instructions = without_practice(folder)
    return replay.write_experiment(texts, folder / "run", instructions=instructions, **options)


def imported(*logs):
    study = logs[0].parent / "study"
    replay.import_files(list(logs), study)
    return replay.analyze(replay.load(study))


def dwells(result):
    return list(zip(result.fixations["fixated_word"], result.fixations["duration"], strict=True))


@pytest.mark.filterwarnings("ignore:Neither bundled space")
@pytest.mark.parametrize(("texts", "screens"), [(ENGLISH, 3), (HEBREW, 1), (CHINESE, 1)])
def test_every_dwell_is_on_the_word_that_was_pointed_at(page, tmp_path, texts, screens):
    sitter = Sitter(page).open(written(tmp_path, texts))
    sitter.enter("p01")
    result = imported(sitter.finish(tmp_path, screens, every=1))
    assert dwells(result) == sitter.dwells
    assert result.study.notice == "Pointer data"
    assert set(result.fixations["participant"]) == {"p01"}
    assert set(result.fixations["goal"]) == set(texts)


@pytest.mark.filterwarnings("ignore:Neither bundled space")
@pytest.mark.parametrize("texts", [ENGLISH, HEBREW, CHINESE])
def test_what_is_sharp_is_the_window_that_the_analysis_takes(page, tmp_path, texts):
    def picture():
        return np.array(Image.open(io.BytesIO(page.screenshot())).convert("L"), int)

    goal = next(iter(texts))
    sitter = Sitter(page).open(written(tmp_path, {goal: texts[goal][:2]}), "?participant=1")
    words = sitter.to_text()
    blurred = picture()
    sitter.dwell(words[3])
    rows, columns = np.nonzero(abs(picture() - blurred) > 8)
    stage = page.locator("#stage").bounding_box()
    with page.expect_download() as saving:
        sitter.answer()
    saving.value.save_as(tmp_path / "log.json")
    trace = imported(tmp_path / "log.json").trace
    block = trace.layout.lines.block[trace.gaze.line]
    edges = perceptual_window.edges(trace.layout, block, trace.gaze.x, trace.study.settings)
    left, right = sorted(stage["x"] + edge[0] for edge in edges)
    assert left - 1 <= columns.min() <= left + 12
    assert right - 12 <= columns.max() <= right + 1
    assert abs(rows - words[3][2]).max() <= 23


def test_the_better_paragraph_stays_and_practice_is_left_out(page, tmp_path):
    texts = {"mountain tourism": goal_texts.example()["mountain tourism"][:4]}
    sitter = Sitter(page).open(replay.write_experiment(texts, tmp_path / "run"), "?id=007")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowLeft"):
        sitter.read(key, every=9)
    study = imported(sitter.finish(tmp_path, key="ArrowRight", every=9)).study
    (first, _), (second, _), (third, _) = sitter.answers[2:]
    assert (second[1], third[0]) == (first[1], second[0])
    assert {*first, *second, *third} == set(texts["mountain tourism"])
    screens = study.fixations.drop_duplicates("screen")
    chosen = [texts["mountain tourism"][int(name[-1]) - 1] for name in screens["choice"]]
    assert chosen == [first[1], second[0], third[1]]
    assert screens[["participant", "trial", "confidence"]].drop_duplicates().values.tolist() == [
        ["007", "g01", 4]
    ]


def test_one_paragraph_a_screen(page, tmp_path):
    sitter = Sitter(page).open(written(tmp_path, procedure="single"), "?participant=1")
    sitter.read("ArrowRight")
    result = imported(sitter.finish(tmp_path, 4))
    assert [len(shown) for shown, _ in sitter.answers] == [1] * 5
    assert result.study.fixations.drop_duplicates("screen")["related"].tolist() == [1, 0, 0, 0, 0]
    assert dwells(result) == sitter.dwells


@pytest.mark.parametrize("name", ["p01", "Zoë 李"])
def test_both_runners_give_a_participant_the_same_order(page, tmp_path, name):
    texts = {f"goal {n}": [f"snow {n} {m}" for m in range(3)] for n in range(4)}
    path = written(tmp_path, texts, procedure="single")
    sitter = Sitter(page).open(path)
    sitter.enter(f" {name} ")
    sitter.finish(tmp_path, 12, every=9)
    shuffled = lab_script(path.parent)["shuffled"]
    goals = shuffled(json.loads(path.with_name("plan.json").read_text("utf-8"))["goals"], name)
    in_the_lab = [one for goal in goals for one in shuffled(goal["paragraphs"], name)]
    assert [shown for (shown,), _ in sitter.answers] == [
        " ".join(word[0] for word in one["words"]) for one in in_the_lab
    ]


def test_a_reload_and_a_resize_lose_nothing(page, tmp_path):
    sitter = Sitter(page).open(written(tmp_path))
    sitter.enter("p01")
    sitter.read()
    sitter.dwell(sitter.to_text()[1])
    page.reload()
    page.wait_for_selector("#stage button")
    sitter.dwell(sitter.to_text()[2])
    page.set_viewport_size({"width": 800, "height": 600})
    page.wait_for_selector("#too-small")
    page.keyboard.press("ArrowLeft")
    page.set_viewport_size({"width": 1501, "height": 903})
    page.wait_for_selector("#too-small", state="hidden")
    result = imported(sitter.finish(tmp_path, 2))
    assert dwells(result) == sitter.dwells
    assert result.study.fixations.drop_duplicates("screen")["interrupted"].tolist() == [0, 1, 0]


def test_a_small_window_is_refused_from_the_start(page, tmp_path):
    page.set_viewport_size({"width": 1366, "height": 300})
    Sitter(page).open(written(tmp_path), "?participant=1")
    before = page.inner_text("#stage")
    page.keyboard.press("Space")
    assert "too small" in page.inner_text("#too-small")
    assert page.inner_text("#stage") == before


def test_a_finished_code_is_not_taken_again_and_nothing_names_the_person(page, tmp_path):
    sitter = Sitter(page).open(path := written(tmp_path))
    sitter.enter("p01")
    log = json.loads(sitter.finish(tmp_path, 3, every=9).read_text("utf-8"))
    assert set(log) == {"format", "version", "participant", "sitting", "procedure", "finished", "screens"}  # fmt: skip
    assert log["screens"][0]["start"] == 0
    sitter.open(path).enter("p01")
    assert "already been used" in page.inner_text("#stage")
    with page.expect_download() as again:
        page.click("text=Save the answers")
    assert json.loads(Path(again.value.path()).read_text("utf-8")) == log


def test_markup_stays_text(page, tmp_path):
    odd = """</script><script>window.hacked=1</script> a<b & "c" 'd' <!-- $plan ${x} =1+1 \\u003c"""
    goal = "<img src=x onerror=alert(1)> snow"
    sitter = Sitter(page).open(written(tmp_path, {goal: [odd, "Snow fell."]}), "?participant=<b>")
    study = imported(sitter.finish(tmp_path)).study
    assert odd in sitter.answers[0][0]
    assert page.evaluate("window.hacked") is None
    assert " ".join(study.words.query("paragraph == 'g01p1'")["word"]) == odd
    assert (study.words["goal"][0], study.fixations["participant"][0]) == (goal, "<b>")


@pytest.mark.parametrize(("address", "name"), [("{}", "jatos-17"), ("{PROLIFIC_PID: 'a1'}", "a1")])
def test_jatos_gets_the_log_after_each_goal(page, tmp_path, address, name):
    page.add_init_script(JATOS % (address, "false"))
    sitter = Sitter(page).open(written(tmp_path))
    for _ in range(3):
        sitter.read(every=5)
    page.wait_for_function("window.ended")
    sent = page.evaluate("sent")
    assert [json.loads(text)["finished"] for text in sent] == [False, True]
    (tmp_path / "jatos_results.txt").write_text("\n".join(sent), "utf-8")
    result = imported(tmp_path / "jatos_results.txt")
    assert dwells(result) == sitter.dwells
    assert set(result.fixations["participant"]) == {name}


def test_the_log_is_saved_as_a_file_if_jatos_and_the_storage_fail(page, tmp_path):
    page.add_init_script(JATOS % ("{}", "true"))
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); };")
    sitter = Sitter(page).open(written(tmp_path))
    assert dwells(imported(sitter.finish(tmp_path, 3, every=5))) == sitter.dwells
    assert not page.evaluate("window.ended")


def quick_readers(page, folder, readers, goals, effect, seed=0):
    """The logs of simulated readers who follow Gap with this effect."""
    texts = dict(list(goal_texts.example().items())[:goals])
    design, path = replay.design_stimuli(texts), written(folder, texts)
    curves = design.curves.groupby(["goal", "paragraph"], sort=False)["sim"]
    sims = dict(zip(design.paragraphs["text"], (one.fillna(0).tolist() for _, one in curves), strict=True))  # fmt: skip
    page.add_init_script(STILL_CLOCK)
    page.add_init_script(path=Path(__file__).with_name("quick_reader.js"))
    for reader in range(seed + 1, seed + readers + 1):
        page.goto(f"{path.as_uri()}?participant=sim{reader}")
        page.wait_for_selector("#stage button")
        with page.expect_download(timeout=300_000) as saving:
            page.evaluate("sitQuickly", {"sims": sims, "effect": effect, "seed": reader * 7919})
        saving.value.save_as(log := folder / saving.value.suggested_filename)
        yield log


def test_a_fit_names_the_rule_of_readers_who_sat_the_page(page, tmp_path):
    logs = list(quick_readers(page, tmp_path, readers=10, goals=10, effect=3))
    assert (
        replay.fit(imported(*logs).study).comparison.supported == "direct"
    )  # the name of Gap's line
