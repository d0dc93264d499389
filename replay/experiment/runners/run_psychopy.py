"""Runs the experiment in this folder under PsychoPy, with any of ioHub's eye trackers.

    python run_psychopy.py PARTICIPANT --tracker eyelink|tobii|gazepoint|mouse

With no arguments, as from PsychoPy's Runner, it asks for them. Escape quits, and C on a goal's
opening screen calibrates again. After every screen it adds to study/, which Replay opens as it is,
and to samples/. Positions are pixels from the screen's top left, and times are ms.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import os
import re
import sys
import time
import unicodedata
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
from fixation_detection import Samples, Thresholds, detect  # type: ignore[import-not-found]

HERE = Path(__file__).resolve().parent
WORDS = HERE / "study" / "stimuli" / "words.csv"
TRACKERS = {
    "mouse": "eyetracker.hw.mouse.EyeTracker",
    "eyelink": "eyetracker.hw.sr_research.eyelink.EyeTracker",
    "tobii": "eyetracker.hw.tobii.EyeTracker",
    "gazepoint": "eyetracker.hw.gazepoint.gp3.EyeTracker",
}
CROSS_SECONDS = 0.7
# ioHub's `status` of a sample, by the eyes that were lost.
LOST = {"left_": (20, 22), "right_": (2, 22)}

Row = dict[str, Any]
Span = tuple[float, float]  # a start and an end, in ms


class TrackerSample(NamedTuple):
    time: float
    x: float
    y: float


# ---- Orders. experiment.html has the same, so a participant gets one order in both.


def shuffled(items: list[Row], participant: str) -> list[Row]:
    """Goals or paragraphs, shuffled into an order that the participant's code decides."""

    def place(item: Row) -> int:
        value = 0x811C9DC5
        for byte in f"{participant}/{item['name']}/order".encode():
            value = (value ^ byte) * 0x85EBCA6B & 0xFFFFFFFF
            value ^= value >> 15
        return value

    return sorted(items, key=place)


# ---- From a tracker's events to fixations


def gaze_of(event: Any, size: tuple[int, int]) -> TrackerSample | None:
    """A sample's position, averaged over the eyes that were seen. None if it has none."""
    if hasattr(event, "left_gaze_x"):
        eyes = [eye for eye, lost in LOST.items() if event.status not in lost]
    else:
        eyes = [] if event.status else [""]
    points = [(getattr(event, f"{eye}gaze_x"), getattr(event, f"{eye}gaze_y")) for eye in eyes]
    if not (points := [point for point in points if math.isfinite(sum(point))]):
        return None
    x, y = fmean(x for x, _ in points), fmean(y for _, y in points)
    return TrackerSample(1000 * event.time, size[0] / 2 + x, size[1] / 2 - y)


def tracked_spans(events: list[Any], end: float) -> list[Span]:
    """The start and end in ms of each fixation that the tracker found in one eye.

    If the last is still going on, it is ended at `end`.
    """
    marks = [event for event in events if type(event).__name__.startswith("Fixation")]
    eyes = [event.eye for event in marks]
    eye = max(sorted(set(eyes)), key=eyes.count, default=None)
    marks = [event for event in marks if event.eye == eye]
    spans = [
        (1000 * (event.time - event.duration), 1000 * event.time)
        for event in marks
        if hasattr(event, "duration")
    ]
    going_on = marks and not hasattr(marks[-1], "duration")
    return [*spans, (1000 * marks[-1].time, end)] if going_on else spans


def detected_spans(samples: list[TrackerSample]) -> list[Span]:
    """The fixations that Replay's own detector finds, for a tracker that finds none itself."""
    columns = np.array(samples, float).reshape(-1, 3).T
    found = detect(Samples(*columns), Thresholds())
    return list(zip(found.start.tolist(), (found.start + found.duration).tolist(), strict=True))


def fixations(spans: list[Span], samples: list[TrackerSample], shown: Span) -> list[Row]:
    """The rows of the fixations that began while the text was shown, at their median position."""
    rows = []
    for start, end in spans:
        if shown[0] <= start < shown[1]:
            end = min(end, shown[1])
            within = [sample for sample in samples if start <= sample.time < end]
            x, y = (round(median(s[axis] for s in within), 1) if within else "" for axis in (1, 2))
            rows.append({"x": x, "y": y, "duration": round(end - start), "start": round(start)})
    # A screen on which the eye was lost keeps its answer.
    return rows or [{"x": "", "y": "", "duration": "", "start": round(shown[0])}]


# ---- Replay's tables


def read_rows(path: Path) -> list[Row]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[Row]) -> None:
    """Replaces a table in one step, so that a crash leaves the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    with scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
        file.flush()
        os.fsync(file.fileno())
    scratch.replace(path)


def declare_screen(name: str, words: list[Row]) -> str:
    """Adds a screen's words to the stimuli, and gives its name there.

    On another monitor the same screen has other boxes, and so gets a name of its own.
    """
    rows, free, copy = read_rows(WORDS), name, 1
    while True:
        new = [{"screen": free} | {key: str(cell) for key, cell in row.items()} for row in words]
        old = [row for row in rows if row["screen"] == free]
        if not old:
            write_rows(WORDS, rows + new)
        if old in ([], new):
            return free
        copy += 1
        free = f"{name}-{copy}"


def sessions_file(participant: str) -> Path:
    return HERE / "study" / "sessions" / f"participant-{participant}.csv"


# ---- The session


class Session:
    """One participant at the screen."""

    def __init__(self, participant: str, tracker: str, settings: Row, monitor: int) -> None:
        from psychopy import core, event, visual

        self.core, self.event, self.visual = core, event, visual
        self.participant, self.with_mouse = participant, tracker == TRACKERS["mouse"]
        self.plan = json.loads((HERE / "plan.json").read_text("utf-8"))
        self.pictures = json.loads((HERE / "pictures" / "pictures.json").read_text("utf-8"))
        self.window = visual.Window(
            fullscr=True,
            screen=monitor,
            monitor="testMonitor",
            units="pix",
            color=(255, 255, 255),
            colorSpace="rgb255",
            useRetina=False,
            checkTiming=False,
        )
        self.size = int(self.window.size[0]), int(self.window.size[1])
        self._lay_out()
        self.hub = self._connect(tracker, settings)
        self.tracker = self.hub.devices.tracker

    def _lay_out(self) -> None:
        """Place the screen's parts. Pictures shrink only if a screen would not fit the monitor."""
        font, sizes = self.pictures["font_size"], self.pictures["sizes"]
        goals = self.plan["practice"] + self.plan["goals"]
        goal_height = max(sizes[goal["name"]][1] for goal in goals)
        text_height = max(sizes[one["name"]][1] for goal in goals for one in goal["paragraphs"])
        width = self.plan["layout"]["width"] * font
        height = goal_height + text_height + sizes["question"][1] + 4 * font
        # Trackers are least accurate at the edges.
        needed = width + 6 * font, max(height, sizes["welcome"][1] + 4 * font) + font
        self.scale = min(1, self.size[0] / needed[0], self.size[1] / needed[1])
        self.font = font * self.scale
        self.left = round((self.size[0] - width * self.scale) / 2)
        self.top = round((self.size[1] - height * self.scale) / 2)
        self.text_top = round(self.top + goal_height * self.scale + 3 * self.font)
        self.question_top = round(self.text_top + text_height * self.scale + self.font)

    def _connect(self, tracker: str, settings: Row) -> Any:
        from psychopy.iohub import launchHubServer

        device: Row = {"name": "tracker"}
        if self.with_mouse:
            # Its own fixations end only at a jump, and a hand moves smoothly.
            device["monitor_event_types"] = ["MonocularEyeSampleEvent"]
            device["calibration"] = {"target_duration": 0.5}
        if tracker == TRACKERS["eyelink"]:
            stamp = time.strftime("%Y%m%d-%H%M%S")
            device["default_native_data_file_name"] = f"edf-{stamp}"
        return launchHubServer(window=self.window, **{tracker: device | settings})

    def calibrate(self) -> None:
        from psychopy.hardware.eyetracker import EyetrackerCalibration

        in_pixels = {"units": "pix", "colorSpace": "rgb255"}
        look = {"fillColor": "black", "borderColor": "black", "innerFillColor": "white"}
        target = self.visual.TargetStim(self.window, radius=14, innerRadius=3, **look, **in_pixels)
        points = "THREE_POINTS" if self.with_mouse else "NINE_POINTS"
        calibration = EyetrackerCalibration(
            self.window, self.tracker, target, targetLayout=points, **in_pixels
        )
        calibration.run()
        outcome = calibration.last
        # ioHub raises nothing: it gives a record of a calibration, and anything else for a fault.
        if not isinstance(outcome, dict):
            sys.exit(f"The tracker could not be calibrated ({outcome}). Its messages are above.")
        print("Calibration:", outcome)
        self.window.winHandle.activate()
        self.window.mouseVisible = self.with_mouse

    def picture(self, name: str, top: float, left: float | None = None) -> Any:
        """A picture on whole pixels; centred across the screen unless `left` is given."""
        width, height = (round(side * self.scale) for side in self.pictures["sizes"][name])
        left = (self.size[0] - width) // 2 if left is None else left
        centre = left + (width - self.size[0]) / 2, (self.size[1] - height) / 2 - round(top)
        path = str(HERE / "pictures" / f"{name}.png")
        return self.visual.ImageStim(
            self.window, path, pos=centre, size=(width, height), interpolate=self.scale < 1
        )

    def key(self, *keys: str) -> str:
        """The one of these keys that has been pressed, or "". Escape quits."""
        pressed = [key.removeprefix("num_") for key in self.event.getKeys()]
        if "escape" in pressed:
            raise KeyboardInterrupt
        time.sleep(0.001)
        return next((key for key in pressed if key in keys), "")

    def ask(self, names: list[str], *keys: str) -> str:
        """Shows pictures one below the other, until one of the keys is pressed."""
        heights = [self.pictures["sizes"][name][1] * self.scale + self.font for name in names]
        top = (self.size[1] - sum(heights)) / 2
        for number, name in enumerate(names):
            self.picture(name, top + sum(heights[:number])).draw()
        self.window.flip()
        self.event.clearEvents()
        while not (key := self.key(*keys)):
            pass
        return key

    def lefts(self, count: int) -> list[int]:
        """The left edge of each of a screen's paragraphs."""
        column = round(self.plan["layout"]["column"] * self.font)
        if count == 1:
            return [(self.size[0] - column) // 2]
        return [self.left, self.size[0] - self.left - column]

    def words(self, goal: Row, names: list[str]) -> list[Row]:
        """The rows of the stimuli for these paragraphs, as they stand on the screen."""
        return [
            {"goal": self.pictures["goals"][goal["name"]], "paragraph": name, "word": word}
            | {
                side: round(origin + at * self.scale, 1)
                for side, origin, at in zip(
                    ("left", "top", "right", "bottom"), (left, self.text_top) * 2, box, strict=True
                )
            }
            for name, left in zip(names, self.lefts(len(names)), strict=True)
            for word, *box in self.pictures["words"][name]
        ]

    def read(self, goal: Row, names: list[str]) -> tuple[str, list[Row], list[TrackerSample]]:
        """Shows the cross and then the text. Gives the arrow key, the fixations and the samples."""
        heading = self.picture(goal["name"], self.top)
        lefts = self.lefts(len(names))
        text = [self.picture(n, self.text_top, left) for n, left in zip(names, lefts, strict=True)]
        question = self.picture("question", self.question_top)
        heading.draw()
        self.picture("cross", self.text_top - 2.5 * self.font).draw()
        self.window.flip()
        self.tracker.clearEvents()
        self.tracker.sendMessage(f"TRIALID {'-'.join(names)}")
        self.tracker.setRecordingState(True)
        self.core.wait(CROSS_SECONDS, hogCPUperiod=0)
        for picture in (heading, *text, question):
            picture.draw()
        self.window.flip()
        onset = 1000 * self.core.getTime()
        self.tracker.sendMessage("SYNCTIME")
        self.event.clearEvents()
        events = []
        while not (key := self.key("left", "right")):
            events += self.tracker.getEvents()  # ioHub's buffer holds only about a second's
        end = 1000 * self.core.getTime()
        self.window.flip()
        self.core.wait(0.1, hogCPUperiod=0)  # a tracker reports a fixation a little late
        events += self.tracker.getEvents()
        self.tracker.setRecordingState(False)
        self.tracker.sendMessage("TRIAL_RESULT 0")
        found = (gaze_of(one, self.size) for one in events if "Sample" in type(one).__name__)
        samples = [sample for sample in found if sample]
        spans = tracked_spans(events, end) or detected_spans(samples)
        shown = [sample for sample in samples if onset <= sample.time <= end]
        return key, fixations(spans, samples, (onset, end)), shown

    def pursue(self, goal: Row, order: int) -> None:
        """Runs a goal's screens. `order` is its place among the goals, and 0 for practice."""
        while self.ask([f"heading-{order}", goal["name"], "continue"], "space", "c") == "c":
            self.calibrate()
        waiting = [one["name"] for one in shuffled(goal["paragraphs"], self.participant)]
        pairs = self.plan["procedure"] == "pairs"
        shown, waiting = waiting[: 1 + pairs], waiting[1 + pairs :]
        while True:
            key, rows, samples = self.read(goal, shown)
            confidence = self.ask(["confidence"], *"12345")
            right = int(key == "right")
            answer: Row = {"choice": shown[right]} if pairs else {"related": right}
            if order:
                answer |= {"confidence": confidence, "trial_order": order}
                self.save(goal, shown, answer, rows, samples)
            if not waiting:
                return
            shown[1 if pairs and key == "left" else 0] = waiting.pop(0)

    def save(
        self,
        goal: Row,
        names: list[str],
        answer: Row,
        rows: list[Row],
        samples: list[TrackerSample],
    ) -> None:
        """Adds a screen to the tables. Its words go first, so that the study always opens."""
        screen = declare_screen("-".join(names), self.words(goal, names))
        key = {"participant": self.participant, "trial": goal["name"], "screen": screen}
        about = answer | ({"pointer_data": "stand-in"} if self.with_mouse else {})
        path = sessions_file(self.participant)
        write_rows(path, read_rows(path) + [key | row | about for row in rows])
        (HERE / "samples").mkdir(exist_ok=True)
        with (HERE / "samples" / path.name).open("a", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            if not file.tell():
                writer.writerow([*key, *TrackerSample._fields, *about])
            for sample in samples:
                writer.writerow([*key.values(), *(round(v, 1) for v in sample), *about.values()])

    def run(self) -> None:
        begun = {row["trial"] for row in read_rows(sessions_file(self.participant))}
        self.calibrate()
        self.ask(["welcome", "continue"], "space")
        for goal in [] if begun else self.plan["practice"]:
            self.pursue(goal, 0)
        for order, goal in enumerate(shuffled(self.plan["goals"], self.participant), 1):
            if goal["name"] not in begun:
                self.pursue(goal, order)
        self.ask(["end", "continue"], "space")

    def close(self) -> None:
        self.tracker.setConnectionState(False)
        self.hub.quit()
        self.window.close()


def chosen_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("participant", help="a code of letters, digits, - and _")
    parser.add_argument(
        "--tracker", required=True, help=f"{', '.join(TRACKERS)}, or an ioHub device's full name"
    )
    parser.add_argument("--resume", action="store_true", help="go on with the goals not yet begun")
    parser.add_argument("--monitor", type=int, default=1, help="the monitor to use, from 1")
    options = parser.parse_args(sys.argv[1:] or asked_arguments())
    options.participant = name = unicodedata.normalize("NFC", options.participant.strip())
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        parser.error("a participant's code has up to 60 letters, digits, - and _")
    if options.tracker not in TRACKERS and not options.tracker.startswith("eyetracker."):
        parser.error(f"there is no tracker “{options.tracker}”. Choose from {', '.join(TRACKERS)}")
    path = sessions_file(name)
    # Windows and macOS take P1 and p1 for one file.
    taken = [p.name for p in path.parent.glob("*") if p.name.casefold() == path.name.casefold()]
    if taken and not (options.resume and taken == [path.name]):
        parser.error(f"{taken[0]} is already in the study. Choose another code, or add --resume")
    return options


def asked_arguments() -> list[str]:
    from psychopy import gui

    answers = {"Participant": "", "Tracker": list(TRACKERS), "Monitor": 1, "Resume": False}
    if not gui.DlgFromDict(answers, title="Replay", sortKeys=False).OK:
        sys.exit()
    flags = [f"--{name.lower()}={answers[name]}" for name in ("Tracker", "Monitor")]
    return [*flags, *["--resume"] * bool(answers["Resume"]), "--", str(answers["Participant"])]


def main() -> None:
    options, own = chosen_options(), HERE / "tracker.json"
    settings = json.loads(own.read_text("utf-8-sig")) if own.exists() else {}
    tracker = TRACKERS.get(options.tracker, options.tracker)
    session = Session(options.participant, tracker, settings, options.monitor - 1)
    try:
        session.run()
    except KeyboardInterrupt:
        print("Stopped. Every screen that was answered is saved.")
    finally:
        session.close()


if __name__ == "__main__":
    main()
