"""Trials, with their fixations and messages, from the event lines of an EyeLink ASC file."""

import math
import re
import shlex
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from replay.errors import InputError
from replay.formats import limits
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog, Placement
from replay.importing.stimuli import interest_areas
from replay.importing.stimuli.interest_areas import Area
from replay.importing.trackers.asc_lines import Events

# A leading whole number is an offset to subtract, unless it is all the message says.
_MESSAGE = re.compile(r"MSG\s+(-?\d+(?:\.\d+)?)\s+(?:([-+]?\d{1,9})\s+(?=\S))?(.*)")
_NUMBER = r"(-?\d{1,6}(?:\.\d+)?)"
_COORDS = re.compile(r"DISPLAY[_ ]COORDS[\s=]+" + r"[\s,]+".join([_NUMBER] * 4))
_PICTURE = re.compile(rf"(\S+)\s+(.+?)(?:\s+{_NUMBER}\s+{_NUMBER})?(?:\s+{_NUMBER}\s+{_NUMBER})?$")
_FRAME = 8  # ms; a fixation is not split for a part shorter than any screen takes to redraw
_PYGAZE_TRIAL = "start_trial"
EYES = {"L": "left", "R": "right"}
Fixation = tuple[float, float, float, float, float, int]  # start, duration, x, y, pupil, line


class Picture(NamedTuple):
    name: str
    placement: Placement | None


class Sent(NamedTuple):
    """One thing that a message put on the screen. With none of them, it cleared the screen."""

    time: float
    area: Area | None = None
    area_file: str = ""
    picture: Picture | None = None


class Value(NamedTuple):
    time: float
    text: str
    after_result: bool  # it was sent after the trial's TRIAL_RESULT


@dataclass
class Trial:
    """Times are ms on the tracker's clock."""

    label: str
    time: float = -math.inf
    eyes: dict[str, list[Fixation]] = field(default_factory=lambda: {"L": [], "R": []})
    variables: dict[str, list[Value]] = field(default_factory=dict)
    sent: list[Sent] = field(default_factory=list)
    messages: list[tuple[float, str]] = field(default_factory=list)  # the experiment's own
    block_starts: list[float] = field(default_factory=list)
    result: float = math.inf  # when TRIAL_RESULT ended it
    # Where one recording holds several trials, the fixations on either side are another's.
    since: float = -math.inf
    until: float = math.inf
    block: int = -1  # the last one in which it was recorded

    @property
    def last_start(self) -> float:
        return max((f[0] for eye in self.eyes.values() for f in eye), default=math.inf)


class AscParser:
    def __init__(self, events: Events, options: ImportOptions, log: ImportLog) -> None:
        self.events, self.log = events, log
        self.marker = self._marker(options.trial_message)
        self.trials = [Trial("")]  # the first holds whatever comes before any trial
        self.block, self.recording, self.gaze_at = 0, False, 5
        self.trailing = 0  # fields of resolution at the end of an event
        self.coming: list[Sent] = []  # boxes sent between trials, for the next one
        self.boxes_come_first = False
        self.labels: list[str] = []  # of TRIAL_VAR_DATA
        self.screen_size: tuple[int, int] | None = None

    def _marker(self, wanted: str) -> str:
        """The message that starts a trial; or none, if each recording block is one."""
        lines = self.events.lines

        def count(marker: str) -> int:
            found = (_MESSAGE.match(line) for line in lines if marker in line)
            return sum(bool(message and says(message[3], marker)) for message in found)

        if not wanted or count(wanted):
            return wanted
        if wanted != ImportOptions().trial_message:
            raise InputError(
                f"{self.events.path}: no message begins “{wanted}”. Check the trial message."
            )
        blocks = sum(line.startswith("START") for line in lines)
        return _PYGAZE_TRIAL if count(_PYGAZE_TRIAL) > max(blocks, 1) else ""

    def parse(self) -> list[Trial]:
        for number, line in zip(self.events.numbers, self.events.lines, strict=True):
            if line.startswith("EFIX"):
                self._fixation(number, line.split())
            elif found := _MESSAGE.match(line):
                self._message(number, float(found[1]) - int(found[2] or 0), found[3].rstrip())
            elif line.startswith("START"):
                self._start_block(line)
            elif line.startswith("END"):
                self.recording = False
            elif line.startswith("EVENTS"):
                self.gaze_at = 8 if "HREF" in line else 5
                self.trailing = 2 * ("RES" in line.split())
        self._share_fixations()
        self._move_early_variables()
        return self.trials

    def _start_block(self, line: str) -> None:
        self.block, self.recording = self.block + 1, True
        if not self.marker:
            self._start_trial("", -math.inf)
        if time := re.search(r"\d+(\.\d+)?", line):
            self.trials[-1].block_starts.append(float(time[0]))

    def _start_trial(self, label: str, time: float) -> None:
        last, trial = self.trials[-1], Trial(label or str(len(self.trials)), time)
        if len(self.trials) > 1 and last.block == self.block and time > last.time:
            last.until = trial.since = time
        trial.block = self.block if self.recording and self.marker else -1
        trial.sent, self.coming = self.coming, []
        self.trials.append(trial)

    def _fixation(self, number: int, fields: list[str]) -> None:
        path, at = self.events.path, self.gaze_at
        if at > 5 and 8 <= len(fields) < at + 2 + self.trailing:
            raise InputError(
                f"{path}, line {number}: fixations are in head-referenced units (EVENTS HREF), "
                "with no screen position. Convert the EDF again with gaze events."
            )
        # A file cut off in its last line may have lost digits of the position.
        cut = number == self.events.numbers[-1] and not self.events.complete
        if (cut and len(fields) < at + 3) or not (fixation := _sound_fixation(fields, at, number)):
            self.log.leave_out(path, "incomplete or unreadable", [number])
            return
        if not self.marker and len(self.trials) == 1:
            self._start_trial("", -math.inf)
        self.trials[-1].block = self.block
        self.trials[-1].eyes[fields[1]].append(fixation)

    def _message(self, number: int, time: float, text: str) -> None:
        if says(text, self.marker):
            self._start_trial(text[len(self.marker) :].strip(), time)
        trial = self.trials[-1]
        command, rest = _first_word(text[2:] if text.startswith("!V") else text)
        if command in ("TRIAL_VAR", "var") and rest:
            self._variable(time, *_first_word(rest))
        elif command == "TRIAL_VAR_LABELS":
            self.labels = rest.split()
        elif command == "TRIAL_VAR_DATA":
            self._variable_data(number, time, rest)
        elif text.startswith("REGION CHAR") or (text.startswith("!V") and command == "IAREA"):
            self._area(number, time, text, rest)
        elif text.startswith("!V") and command in ("IMGLOAD", "CLEAR"):
            picture = self._picture(rest) if command == "IMGLOAD" else None
            trial.sent += [Sent(time, picture=picture)] if picture or command == "CLEAR" else []
        elif found := _COORDS.match(text):
            left, top, right, bottom = map(float, found.groups())
            # The last pixel, or one past it: screens have an even size.
            width, height = (2 * math.ceil(side / 2) for side in (right - left, bottom - top))
            self.screen_size = width, height
        else:
            trial.messages.append((time, text))
            if command == "TRIAL_RESULT":
                trial.result = min(trial.result, time)

    def _variable(self, time: float, name: str, text: str) -> None:
        trial = self.trials[-1]
        trial.variables.setdefault(name, []).append(Value(time, text, trial.result < math.inf))

    def _variable_data(self, number: int, time: float, text: str) -> None:
        try:
            quoted = shlex.split(text)
        except ValueError:
            quoted = []
        for values in (text.split(), text.split("\t"), quoted, [text]):
            if len(values) == len(self.labels):
                for name, value in zip(self.labels, values, strict=True):
                    self._variable(time, name, value.strip())
                return
        reason = "TRIAL_VAR_DATA without one value for each of the TRIAL_VAR_LABELS"
        self.log.leave_out(self.events.path, reason, [number])

    def _area(self, number: int, time: float, text: str, rest: str) -> None:
        # The first trial shows whether boxes are sent before a trial begins.
        self.boxes_come_first |= len(self.trials) == 1
        trial = self.trials[-1]
        between = not self.recording and (trial.block >= 0 or len(self.trials) == 1)
        early = len(self.trials) == 1 or (self.boxes_come_first and between)
        sent = self.coming if early else trial.sent
        kind, name = _first_word(rest)
        if kind == "FILE":
            sent.append(Sent(time, area_file=name))
        elif area := interest_areas.parse(text):
            sent.append(Sent(time, area))
        else:
            self.log.leave_out(self.events.path, "not a rectangular interest area", [number])

    def _picture(self, text: str) -> Picture | None:
        if not (found := _PICTURE.match(text)):
            return None
        how, name, *numbers = found.groups()
        x, y, width, height = (None if n is None else float(n) for n in numbers)
        screen, placement = self.screen_size, None
        if how == "FILL" and screen:
            placement = Placement(0, 0, *screen)
        elif how in ("CENTER", "TOP_LEFT") and x is not None and y is not None:
            placement = Placement(x, y, width, height, centred=how == "CENTER")
        elif how == "TOP_LEFT":
            placement = Placement(0, 0)
        elif how == "CENTER" and screen:
            placement = Placement(screen[0] / 2, screen[1] / 2, centred=True)
        return Picture(re.split(r"[\\/]", name.strip('"'))[-1], placement)

    def _share_fixations(self) -> None:
        """A fixation under way when the next trial starts is in both, and each keeps its part."""
        for last, trial in pairwise(self.trials[1:]):
            if trial.since == -math.inf:
                continue
            own = (f for each in (last, trial) for eye in each.eyes.values() for f in eye)
            for start, duration, *_ in [f for f in own if f[0] < trial.since < f[0] + f[1]]:
                nearest = min(start, start + duration, key=lambda t: abs(t - last.until))
                if abs(nearest - last.until) < _FRAME:
                    last.until = trial.since = nearest
            for eye in EYES:
                early = [f for f in trial.eyes[eye] if f[0] < trial.since]
                trial.eyes[eye] += [f for f in last.eyes[eye] if f[0] + f[1] > trial.since]
                last.eyes[eye] += early

    def _move_early_variables(self) -> None:
        """One that is sent before the first trial and between the others is for the next trial."""
        before, *trials = self.trials

        def late(trial: Trial, name: str) -> list[Value]:
            ended, last = trial.result < math.inf, trial.last_start
            values = trial.variables.get(name, [])
            return [v for v in values if (v.after_result if ended else v.time > last)]

        for name in before.variables if len(trials) > 1 else ():
            moved = [late(trial, name) for trial in trials]
            if moved[-1] or not any(moved):
                continue
            for trial, values, earlier in zip(trials, moved, [[], *moved], strict=False):
                own = [v for v in trial.variables.pop(name, []) if v not in values]
                held = earlier[-1:] or before.variables[name][-1:]
                trial.variables[name] = own or held
                before.variables[name] = held


def _first_word(text: str) -> tuple[str, str]:
    first, rest = [*text.split(None, 1), "", ""][:2]
    return first, rest


def _number(cell: str) -> float:
    return math.nan if cell == "." else float(cell)


def _sound_fixation(fields: list[str], gaze_at: int, line: int) -> Fixation | None:
    try:
        start, duration = float(fields[2]), _number(fields[4])
        x, y = _number(fields[gaze_at]), _number(fields[gaze_at + 1])
    except (ValueError, IndexError):
        return None
    most = limits.COORDINATE
    wild = duration < 0 or duration > most or abs(x) > most or abs(y) > most
    if wild or fields[1] not in EYES or not 0 <= start < 1e15:
        return None
    size = fields[gaze_at + 2] if len(fields) > gaze_at + 2 else ""
    pupil = float(size) if size.replace(".", "", 1).isdecimal() else 0
    return start, duration, x, y, pupil or math.nan, line


def says(text: str, message: str) -> bool:
    """Whether the text begins with this message, as whole words or before a number."""
    return (
        bool(message)
        and text.startswith(message)
        and not (text[len(message) :][:1].isalpha() and message[-1].isalnum())
    )
