"""A recording's events sorted into trials, with what their messages say in EyeLink's way."""

import math
import re
import shlex
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from replay.arrays import Floats
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog, Placement
from replay.importing.stimuli import interest_areas
from replay.importing.stimuli.interest_areas import Area
from replay.importing.trackers import trial_starts
from replay.importing.trackers.tracker_events import (
    BlockEnd,
    BlockStart,
    Fixation,
    Message,
    PictureShown,
    TrackerRecording,
    TrialEnd,
    TrialStart,
    Variable,
)

_NUMBER = r"(-?\d{1,6}(?:\.\d+)?)"
_COORDS = re.compile(r"(DISPLAY|GAZE)[_ ]COORDS[\s=]+" + r"[\s,]+".join([_NUMBER] * 4))
_PICTURE = re.compile(rf"(\S+)\s+(.+?)(?:\s+{_NUMBER}\s+{_NUMBER})?(?:\s+{_NUMBER}\s+{_NUMBER})?$")
_FRAME = 8  # ms; a fixation is not split for a part shorter than any screen takes to redraw


class SentPicture(NamedTuple):
    name: str
    placement: Placement | None


class Sent(NamedTuple):
    """One thing that a message put on the screen. With none of them, it cleared the screen."""

    time: float
    area: Area | None = None
    area_file: str = ""
    picture: SentPicture | None = None


class Value(NamedTuple):
    time: float
    text: str
    after_result: bool  # it was sent after the trial's TRIAL_RESULT


@dataclass
class Trial:
    """Times are ms on the tracker's clock."""

    label: str
    time: float = -math.inf
    fixations: list[Fixation] = field(default_factory=list)  # of every eye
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
        return max((fixation.start for fixation in self.fixations), default=math.inf)


class TrialParser:
    def __init__(self, recording: TrackerRecording, options: ImportOptions, log: ImportLog) -> None:
        self.path, self.log = recording.path, log
        self.events = trial_starts.marked(recording, options.trial_message, log)
        # Without a mark for the start of a trial, each recording block is one.
        self.marked = any(isinstance(event, TrialStart) for event in self.events)
        self.trials = [Trial("")]  # the first holds whatever comes before any trial
        self.block, self.recording = 0, False
        self.coming: list[Sent] = []  # boxes sent between trials, for the next one
        self.boxes_come_first = False
        self.labels: list[str] = []  # of TRIAL_VAR_DATA
        self.screen_size = recording.screen_size
        # Left, top, right and bottom, as DISPLAY_COORDS and GAZE_COORDS last gave them.
        self.coords: dict[str, list[float]] = {}
        self.to_display: tuple[Floats, Floats] | None = None  # a factor and an offset for x and y
        self.converted = False  # some fixation was changed by them

    def parse(self) -> list[Trial]:
        for event in self.events:
            match event:
                case Fixation():
                    self._fixation(event)
                case Message(time, text, line):
                    self._message(line, time, text)
                case Variable(time, name, value):
                    self._variable(time, name, value)
                case PictureShown(time, name):
                    self.trials[-1].sent.append(Sent(time, picture=SentPicture(name, None)))
                case TrialStart(time, label):
                    self._start_trial(label, time)
                case TrialEnd(time):
                    self.trials[-1].result = min(self.trials[-1].result, time)
                case BlockStart(time):
                    self._start_block(time)
                case BlockEnd():
                    self.recording = False
        self._share_fixations()
        self._move_early_variables()
        return self.trials

    def _start_block(self, time: float) -> None:
        self.block, self.recording = self.block + 1, True
        if not self.marked:
            self._start_trial("", -math.inf)
        self.trials[-1].block_starts += [] if math.isnan(time) else [time]

    def _start_trial(self, label: str, time: float) -> None:
        last, trial = self.trials[-1], Trial(label or str(len(self.trials)), time)
        if len(self.trials) > 1 and last.block == self.block and time > last.time:
            last.until = trial.since = time
        trial.block = self.block if self.recording and self.marked else -1
        trial.sent, self.coming = self.coming, []
        self.trials.append(trial)

    def _fixation(self, fixation: Fixation) -> None:
        if not self.marked and len(self.trials) == 1:
            self._start_trial("", -math.inf)
        if self.to_display:
            self.converted, (factor, offset) = True, self.to_display
            x, y = np.round(factor * (fixation.x, fixation.y) + offset, 2).tolist()
            fixation = fixation._replace(x=x, y=y)
        self.trials[-1].block = self.block
        self.trials[-1].fixations.append(fixation)

    def _message(self, number: int, time: float, text: str) -> None:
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
            self._coords(found[1], [float(side) for side in found.groups()[1:]])
        else:
            trial.messages.append((time, text))
            if command == "TRIAL_RESULT":
                trial.result = min(trial.result, time)

    def _coords(self, of: str, sides: list[float]) -> None:
        """Areas and pictures are in the display's coordinates, so the gaze is put in those too."""
        self.coords[of] = sides
        size = {name: np.subtract(own[2:], own[:2]) for name, own in self.coords.items()}
        if of == "DISPLAY":
            # The last pixel, or one past it: screens have an even size.
            width, height = (2 * math.ceil(abs(side) / 2) for side in size[of])
            self.screen_size = width, height
        self.to_display = None
        if len(size) < 2 or not all(own.all() for own in size.values()):
            return
        display, gaze = self.coords["DISPLAY"], self.coords["GAZE"]
        if not np.allclose(display, gaze, atol=2):
            factor = size["DISPLAY"] / size["GAZE"]
            self.to_display = factor, display[:2] - factor * gaze[:2]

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
        self.log.leave_out(self.path, reason, [number])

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
            self.log.leave_out(self.path, "not a rectangular interest area", [number])

    def _picture(self, text: str) -> SentPicture | None:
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
        return SentPicture(re.split(r"[\\/]", name.strip('"'))[-1], placement)

    def _share_fixations(self) -> None:
        """A fixation under way when the next trial starts is in both, and each keeps its part."""
        for last, trial in pairwise(self.trials[1:]):
            if trial.since == -math.inf:
                continue
            own = (*last.fixations, *trial.fixations)
            for start, duration, *_ in [f for f in own if f[0] < trial.since < f[0] + f[1]]:
                nearest = min(start, start + duration, key=lambda t: abs(t - last.until))
                if abs(nearest - last.until) < _FRAME:
                    last.until = trial.since = nearest
            early = [f for f in trial.fixations if f.start < trial.since]
            trial.fixations += [f for f in last.fixations if f.start + f.duration > trial.since]
            last.fixations += early

    def _move_early_variables(self) -> None:
        """Give a variable that is sent before and between the trials to the trial after it."""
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
