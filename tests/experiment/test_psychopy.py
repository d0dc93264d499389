"""The lab's script, sat in real PsychoPy on a virtual screen, with the mouse as the tracker.

It needs Xvfb, xdotool, and in REPLAY_PSYCHOPY the path of a Python that has PsychoPy.
"""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab
from sitting import CHINESE, ENGLISH, HEBREW, without_practice

import replay

PSYCHOPY = os.environ.get("REPLAY_PSYCHOPY")
pytestmark = [
    pytest.mark.skipif(not PSYCHOPY, reason="REPLAY_PSYCHOPY names no Python with PsychoPy"),
    pytest.mark.filterwarnings("ignore::replay.StudyWarning"),
]


@pytest.fixture(scope="module")
def display():
    command = "Xvfb -displayfd 1 -screen 0 1920x1080x24 -nolisten tcp"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Lab:
    def __init__(self, folder, display):
        self.folder, self.display = folder, display
        self.environment = os.environ | {"DISPLAY": display, "HOME": str(folder.parent)}
        self.dwells, self.screenshots, self.script = [], [], None

    def start(self, *arguments):
        command = [PSYCHOPY, self.folder / "run_psychopy.py", *arguments, "--tracker", "mouse"]
        self.script = subprocess.Popen(command, env=self.environment, start_new_session=True)
        self.wait_for("welcome", meanwhile=self.pass_calibration)
        self.do("key", "space")

    def pass_calibration(self, screen):
        """It waits for the space bar, before and after."""
        time.sleep(1)
        if screen.getextrema() == (0, 255) and self.screen() == screen:
            self.do("key", "space")

    def kill(self):
        if self.script and self.script.poll() is None:
            os.killpg(self.script.pid, signal.SIGKILL)
            self.script.wait()

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def screen(self):
        return ImageGrab.grab(xdisplay=self.display).convert("L")

    def place_of(self, name, screen):
        """Where a picture's top left corner is, found by its darkest row; or None."""
        picture = np.array(Image.open(self.folder / "pictures" / f"{name}.png").convert("L"))
        row = picture.sum(axis=1).argmin()
        top, left = divmod(screen.tobytes().find(picture[row].tobytes()), screen.width)
        return None if top < 0 else (left, top - row)

    def wait_for(self, name, meanwhile=lambda _: time.sleep(0.1)):
        deadline = time.monotonic() + 90
        while not self.place_of(name, screen := self.screen()):
            assert time.monotonic() < deadline and self.script.poll() is None, name
            meanwhile(screen)
        time.sleep(0.2)
        return screen

    def read(self, pictures, key="Left"):
        """Rests on every third word of whatever paragraphs the screenshot has."""
        self.screenshots.append(screen := self.wait_for("question"))
        for name, words in pictures["words"].items():
            if place := self.place_of(name, screen):
                for word, left, top, right, bottom in words[::3]:
                    x, y = place[0] + (left + right) / 2, place[1] + (top + bottom) / 2
                    self.do("mousemove", round(x), round(y), "sleep", 0.4)
                    self.dwells.append(word)
        self.do("key", key)
        self.wait_for("confidence")
        self.do("mousemove", 960, 60, "key", "4")


@pytest.fixture
def lab(tmp_path, display):
    made = Lab(tmp_path / "run", display)
    yield made
    made.kill()


def written(lab, texts, **options):
    instructions = without_practice(lab.folder.parent)
    replay.write_experiment(texts, lab.folder, instructions=instructions, **options)
    return json.loads((lab.folder / "pictures" / "pictures.json").read_text("utf-8"))


def assert_boxes_hold_the_ink(words, screenshot):
    """No ink lies over 2 px outside the boxes, and each box has some."""
    ink = np.array(screenshot) < 128
    band = slice(int(words["top"].min()) - 15, int(words["bottom"].max()) + 15)
    outside = ink.copy()
    for left, top, right, bottom in words[["left", "top", "right", "bottom"]].round().astype(int).values:  # fmt: skip
        assert ink[top:bottom, left:right].any()
        outside[top - 2 : bottom + 2, left - 2 : right + 2] = False
    # Between scripts of two directions, a comma can stand apart from its word.
    assert outside[band].sum() < 30


@pytest.mark.parametrize(
    ("texts", "events"),
    [(ENGLISH, ""), (HEBREW, ""), (CHINESE, ""), (ENGLISH, "FixationStartEvent FixationEndEvent")],
    ids=["en", "he", "zh", "the tracker's own fixations"],
)
def test_every_fixation_is_on_the_word_that_was_pointed_at(lab, texts, events):
    goal = next(iter(texts))
    pictures = written(lab, {goal: texts[goal]})
    if events:
        wanted = {"monitor_event_types": ["MonocularEyeSampleEvent", *events.split()]}
        (lab.folder / "tracker.json").write_text(json.dumps(wanted))
    lab.start("p01")
    lab.wait_for("heading-1")
    lab.do("key", "space")
    for _ in texts[goal][1:]:
        lab.read(pictures, "Right")
    lab.wait_for("end")
    lab.do("key", "space")
    assert lab.script.wait(60) == 0
    result = replay.analyze(replay.load(lab.folder / "study"))
    assert result.fixations["fixated_word"].tolist() == lab.dwells
    assert result.study.notice == "Pointer data"
    assert result.fixations["choice"].nunique() == 1
    screens = result.study.words.groupby("screen", sort=False)
    for (_, words), screenshot in zip(screens, lab.screenshots, strict=True):
        screenshot.save(lab.folder / "screenshot.png")
        assert_boxes_hold_the_ink(words, screenshot)


def test_a_crash_keeps_the_answered_screens_and_the_participant_can_go_on(lab):
    pictures = written(lab, {goal: some[:2] for goal, some in ENGLISH.items()}, procedure="single")
    lab.start("p01")
    lab.wait_for("heading-1")
    lab.do("key", "space")
    lab.read(pictures)
    lab.wait_for("question")
    lab.kill()
    assert replay.load(lab.folder / "study").describe().startswith("1 participant, 1 trial, 1 s")
    lab.start("p01", "--resume")
    lab.wait_for("heading-2")
    lab.do("key", "space")
    lab.read(pictures, "Right")
    lab.wait_for("question")
    lab.do("key", "Escape")
    assert lab.script.wait(60) == 0
    fixations = replay.analyze(replay.load(lab.folder / "study")).fixations
    assert fixations["fixated_word"].tolist() == lab.dwells
    assert fixations.drop_duplicates("screen")["related"].tolist() == [0, 1]
