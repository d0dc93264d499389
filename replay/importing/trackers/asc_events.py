"""Trials, fixations, variables and word boxes, from the event lines of an EyeLink ASC file."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

from replay.errors import InputError
from replay.formats import limits
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.stimuli import interest_areas
from replay.importing.stimuli.interest_areas import Area
from replay.importing.trackers.asc_lines import Events

# A leading whole number is an offset to subtract, unless it is all the message says.
_MESSAGE = re.compile(r"MSG\s+(\d+(?:\.\d+)?)\s+(?:([-+]?\d{1,9})\s+(?=\S))?(.*)")
EYES = {"L": "left", "R": "right"}
Fixation = tuple[float, float, float, float, int]  # start, duration, x, y, line


@dataclass
class Trial:
    label: str
    time: float = -math.inf
    eyes: dict[str, list[Fixation]] = field(default_factory=lambda: {"L": [], "R": []})
    variables: dict[str, str] = field(default_factory=dict)
    areas: list[Area] = field(default_factory=list)
    area_file: str = ""
    onset: float | None = None
    offset: float | None = None
    block: int = -1  # the last one in which it had a fixation


class AscParser:
    def __init__(self, events: Events, options: ImportOptions, log: ImportLog) -> None:
        self.events, self.options, self.log = events, options, log
        marker = options.trial_message
        self.by_message = bool(marker) and any(
            marker in line and (found := _MESSAGE.match(line)) and _says(found[3], marker)
            for line in events.lines
        )
        if not self.by_message and marker not in ("", ImportOptions().trial_message):
            raise InputError(
                f"{events.path}: no message begins “{marker}”. Check the trial message."
            )
        self.trials = [Trial("")]  # the first holds whatever comes before any trial
        self.block, self.recording, self.gaze_at = 0, False, 5
        self.trailing = 0  # fields of resolution at the end of an event
        self.coming = Trial("")  # holds the boxes sent before a block
        self.boxes_come_first = False
        self.messages: Counter[str] = Counter()

    def parse(self) -> list[Trial]:
        for number, line in zip(self.events.numbers, self.events.lines, strict=True):
            if line.startswith("EFIX"):
                self._fixation(number, line.split())
            elif found := _MESSAGE.match(line):
                self._message(number, float(found[1]) - int(found[2] or 0), found[3].rstrip())
            elif line.startswith("START"):
                self.block, self.recording = self.block + 1, True
                if not self.by_message:
                    self._start_block()
            elif line.startswith("END"):
                self.recording = False
            elif line.startswith("EVENTS"):
                self.gaze_at = 8 if "HREF" in line else 5
                self.trailing = 2 * ("RES" in line.split())
        return self.trials

    def _start_block(self) -> None:
        self.coming.label = str(len(self.trials))
        self.trials.append(self.coming)
        self.coming = Trial("")

    def _fixation(self, number: int, fields: list[str]) -> None:
        path, at = self.events.path, self.gaze_at
        if at > 5 and 8 <= len(fields) < at + 2 + self.trailing:
            raise InputError(
                f"{path}, line {number}: fixations are in head-referenced units (EVENTS HREF), "
                "with no screen position. Convert the EDF again with gaze events."
            )
        # A file cut off in its last line may have lost digits of the position.
        cut = number == self.events.numbers[-1] and not self.events.complete
        if (cut and len(fields) < at + 3) or not (values := _sound_values(fields, at)):
            self.log.leave_out(path, "incomplete or unreadable", [number])
            return
        start, duration, x, y = values
        if not self.by_message and len(self.trials) == 1:
            self._start_block()
        trial = self.trials[-1]
        # In one block, a fixation can outlast the message that starts the next trial.
        mostly_before = start + duration / 2 < trial.time
        if mostly_before and len(self.trials) > 2 and self.trials[-2].block == self.block:
            trial = self.trials[-2]
        trial.block = self.block
        trial.eyes[fields[1]].append((start, duration, x, y, number))

    def _message(self, number: int, time: float, text: str) -> None:
        options = self.options
        if self.by_message and _says(text, options.trial_message):
            label = text[len(options.trial_message) :].strip()
            self.trials.append(Trial(label or str(len(self.trials)), time))
        trial = self.trials[-1]
        if trial.onset is None and _says(text, options.onset_message):
            trial.onset = time
        elif (
            trial.offset is None
            and _says(text, options.offset_message)
            and (trial.onset is not None or not options.onset_message)
        ):
            trial.offset = time
        words = text.split(None, 3)
        if words[:2] == ["!V", "TRIAL_VAR"] and len(words) > 2:
            trial.variables[words[2]] = "".join(words[3:])
        elif words[:2] in (["!V", "IAREA"], ["REGION", "CHAR"]):
            self._area(number, text, words)
        elif words and not text.startswith("!"):
            self.messages[" ".join(w for w in words[:2] if not w[-1].isdigit())] += 1

    def _area(self, number: int, text: str, words: list[str]) -> None:
        # Where blocks are the trials, the first one shows whether boxes are sent before or after.
        self.boxes_come_first |= not self.by_message and len(self.trials) == 1
        trial = self.coming if self.boxes_come_first and not self.recording else self.trials[-1]
        if words[2:3] == ["FILE"]:
            trial.area_file = "".join(words[3:])
        elif not (area := interest_areas.parse(text)):
            self.log.leave_out(self.events.path, "not a rectangular interest area", [number])
        else:
            trial.areas.append(area)


def _sound_values(fields: list[str], gaze_at: int) -> list[float] | None:
    """An EFIX line's start, duration, x and y."""
    try:
        cells = (fields[n] for n in (2, 4, gaze_at, gaze_at + 1))
        start, *sizes = values = [math.nan if cell == "." else float(cell) for cell in cells]
    except (ValueError, IndexError):
        return None
    wild = sizes[0] < 0 or any(abs(size) > limits.COORDINATE for size in sizes)
    return values if fields[1] in EYES and 0 <= start < 1e15 and not wild else None


def _says(text: str, message: str) -> bool:
    """Whether the text begins with this message, as whole words or before a number."""
    return (
        bool(message)
        and text.startswith(message)
        and not (text[len(message) :][:1].isalpha() and message[-1].isalnum())
    )
