"""Records from a recording of events and messages: one eye, while a text was shown."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from replay import ragged
from replay.arrays import Floats
from replay.errors import InputError
from replay.formats.tables import row_kinds
from replay.formats.tables.numbers import UNDEFINED
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog, Origin, Record, name_of_file
from replay.importing.stimuli import interest_areas
from replay.importing.stimuli.interest_areas import Area
from replay.importing.trackers import recorded_quality
from replay.importing.trackers.displays import Display
from replay.importing.trackers.tracker_events import EYES, TrackerRecording
from replay.importing.trackers.trial_starts import says
from replay.importing.trackers.trial_timeline import (
    DURATION,
    LINE,
    PUPIL,
    START,
    Screen,
    TrialTimeline,
    X,
    Y,
    within,
)
from replay.importing.trackers.trials import Trial, TrialParser
from replay.importing.trackers.vendors import plain
from replay.phrases import quoted

NO_ONSET = "none"
# In order of trust: SYNCTIME is sometimes sent as the recording starts.
_USUAL_ONSETS = ("DISPLAY_ON", "DISPLAY ON", "DISPLAY_ONSET", "SYNCTIME")
_OFFERED = 60  # messages


def records(
    recording: TrackerRecording, options: ImportOptions, area_files: list[Path], log: ImportLog
) -> list[Record]:
    path, parser = recording.path, TrialParser(recording, options, log)
    before, *trials = parser.parse()
    for sentence in recording.damage:
        log.warn(sentence, path)
    if parser.converted:
        log.warn("the gaze was converted from its GAZE_COORDS to the DISPLAY_COORDS.", path)
    log.leave_out(path, "incomplete or unreadable", recording.unreadable)
    eye = _keep_one_eye(recording, trials, options.eye, log)
    early = [one.line for one in before.fixations if one.eye == eye]
    log.leave_out(path, "before the first trial", early)
    log.fixations_left_out[Origin(path), "fixations before the first trial"] += len(early)
    log.fixations_left_out[Origin(path), row_kinds.OTHER_EYE] += len(before.fixations) - len(early)
    onsets, offsets = _onsets_and_offsets(path, trials, options, log)
    files = _AreaFiles(path, area_files, log, options.encoding)
    blank = Record(path, recording.participant or name_of_file(path), "", {})
    blank.screen_size = parser.screen_size
    naming = plain(options.mapping().get("screen", ""))
    found, eyes, empty = [], [], []
    for number, trial in enumerate(trials):
        trial.variables = {n: v[-1:] for n, v in before.variables.items()} | trial.variables
        names = next((v for n, v in trial.variables.items() if plain(n) == naming), [])
        table = np.array([one[: LINE + 1] for one in trial.fixations]).reshape(-1, LINE + 1)
        table = table[np.argsort(table[:, START], kind="stable")]
        own_onsets = None if onsets is None else onsets[number]
        timeline = TrialTimeline(
            trial, table, files.sent(trial), own_onsets, offsets[number], names
        )
        own = _of_a_trial(replace(blank, origin=_origin(path, number)), timeline, log)
        found += own
        eyes += [trial.fixations[0].eye] * len(own) if own else []
        empty += [] if own else [trial.label]
    recorded_quality.add_to(found, recording, eyes)
    which = "" if options.eye == "auto" else " of that eye"
    log.note_names(path, "trials {} have no fixations" + which, empty)
    several = [record.label for record in found if record.follows]
    log.note_names(path, "trials {} show more than one screen", several)
    log.note_names(
        path, "the interest-area files {} were not found. Import them with it", files.lost
    )
    return found


def _origin(path: Path, trial: int) -> Origin:
    return Origin(path, trial=(str(trial),))


def _of_a_trial(blank: Record, timeline: TrialTimeline, log: ImportLog) -> list[Record]:
    """A copy of `blank` for each screen of a trial. The log gets the fixations that are on none."""
    assert blank.origin
    screens, unshown = timeline.screens()
    placed = {line for screen in screens for line in screen.fixations[:, LINE].tolist()}
    for span in unshown:
        lines = set(within(timeline.fixations, span)[:, LINE].tolist()) - placed
        log.leave_out(blank.path, span.reason, map(int, lines))
        reason = span.reason.partition(" (")[0]  # without its advice
        log.fixations_left_out[blank.origin, f"fixations {reason}"] += len(lines)
        placed |= lines
    found: list[Record] = []
    for screen in screens:
        display, table = screen.display, screen.fixations
        record = replace(blank, label=timeline.trial.label, fixations=_columns(table))
        record.variables = _variables(blank.path, timeline, screen, len(screens) == 1, log)
        record.lines, record.follows = table[:, LINE].astype(int), bool(found)
        record.pictures = dict(reversed(display.pictures))
        if display.areas:
            areas = Areas.of(area[:5] for area in display.areas)
            record.areas = replace(areas, source=display.file or blank.path)
        found.append(record)
    return found


def _columns(table: Floats) -> dict[str, Floats]:
    places = {"x": X, "y": Y, "start": START, "duration": DURATION}
    places |= {"pupil": PUPIL} if np.isfinite(table[:, PUPIL]).any() else {}
    return {name: table[:, place] for name, place in places.items()}


def _variables(
    path: Path, timeline: TrialTimeline, screen: Screen, alone: bool, log: ImportLog
) -> dict[str, str]:
    found = {}
    for name, values in timeline.trial.variables.items():
        if not alone or values is timeline.names:
            found[name] = timeline.value(values, screen.fixations[0, START])
            continue
        found[name] = values[-1].text
        if values[0].text not in (values[-1].text, "", ".", *UNDEFINED):
            found[f"{name}_first"] = values[0].text
            log.note(
                f"“{name}” is given twice in a trial. It has the last value, and "
                f"“{name}_first” the first.",
                path,
            )
    return {name: "" if text in UNDEFINED else text for name, text in found.items()}


def _keep_one_eye(
    recording: TrackerRecording, trials: list[Trial], wanted: str, log: ImportLog
) -> str:
    """Takes the other eye's fixations out of the trials. Gives the usual eye, as a key of EYES."""
    path, every = recording.path, [one for trial in trials for one in trial.fixations]
    if not every:
        return "R"
    offsets = np.cumsum([0, *(len(trial.fixations) for trial in trials)])
    start, duration = np.array([one[:2] for one in every]).T
    sides, trial_of = [EYES[one.eye] for one in every], ragged.group_of_rows(offsets)
    eye = row_kinds.one_eye(sides, 0 * trial_of, trial_of, start, start + duration, wanted)
    if not eye.kept.any():
        raise InputError(
            f"{path}: only the other eye was recorded, not the {wanted}. Choose that one."
        )
    seen = set(compress(every, eye.kept))  # one that spans two trials is in both
    for number, (trial, first) in enumerate(zip(trials, offsets.tolist(), strict=False)):
        other = set(trial.fixations) - seen
        log.fixations_left_out[_origin(path, number), row_kinds.OTHER_EYE] += len(other)
        seen |= other
        trial.fixations = list(compress(trial.fixations, eye.kept[first:]))
    log.note(f"{recording.source}, {eye.usual[0]} eye{' of two' * (len(eye.sides) > 1)}.", path)
    others = (trials[number].label for number in trial_of[eye.stood_in])
    log.note_names(
        path, "trials {} have only the other eye, at least in part, which was used", others
    )
    return next(key for key, side in EYES.items() if side == eye.usual[0])


def _onsets_and_offsets(
    path: Path, trials: list[Trial], options: ImportOptions, log: ImportLog
) -> tuple[list[list[float]] | None, list[list[float]]]:
    """The times of the onset messages and of the offset messages, in each trial."""
    once = _once_a_trial(trials)
    counts = Counter(_name(text) for trial in trials for _, text in trial.messages)
    names = [*once, *(name for name, _ in counts.most_common(_OFFERED))]
    log.messages |= dict.fromkeys(name for name in names if name and name[0] != "!")

    def times(kind: str, message: str, found: list[list[float]] | None = None) -> list[list[float]]:
        found = found or [
            [t for t, text in each.messages if says(text, message)] for each in trials
        ]
        lacking = [trial.label for trial, own in zip(trials, found, strict=True) if not own]
        if message and len(lacking) == len(trials):
            raise InputError(
                f"{path}: no trial has the {kind} message “{message}”. "
                f"It has: {quoted(log.messages, 25)}"
            )
        if message:
            log.note_names(
                path, f"trials {{}} lack the {kind} message, and are not cut there", lacking
            )
        return found

    offset = "" if options.offset_message.lower() == NO_ONSET else options.offset_message
    if options.onset_message.lower() == NO_ONSET:
        return None, times("offset", offset)
    message, usual = (
        (options.onset_message, None) if options.onset_message else _usual_onset(trials)
    )
    if usual:
        log.note(
            f"Reading is counted from the message “{message}”, which usually marks the text's "
            "onset. To count from the start of the recording, use --onset-message none."
        )
    elif not message and once:
        log.warn(
            "No usual onset message was found, so fixations from before the text appeared may be "
            f"counted. If one of {quoted(once, 12)} marks its onset, name it (--onset-message)."
        )
    return times("onset", message, usual), times("offset", offset)


def _usual_onset(trials: list[Trial]) -> tuple[str, list[list[float]] | None]:
    """The one in the most trials, and its times in each."""
    times = {name: [list[float]() for _ in trials] for name in _USUAL_ONSETS}
    for number, trial in enumerate(trials):
        for time, text in trial.messages:
            if (name := text.upper().rstrip("0123456789-+ \t")) in times:
                times[name][number].append(time)
    best = max(times, key=lambda name: sum(map(bool, times[name])))
    return (best, times[best]) if any(times[best]) else ("", None)


def _name(text: str) -> str:
    return " ".join(word for word in text.split()[:2] if not word[-1].isdigit())


def _once_a_trial(trials: list[Trial]) -> list[str]:
    """The messages that nearly every trial has once in a recording block, with most of that
    block's fixations still to come."""
    recorded, counts = [trial for trial in trials if trial.fixations], Counter[str]()
    for trial in recorded:
        ends, once = [one.start + one.duration for one in trial.fixations], dict[str, int]()
        for since, until in pairwise([*(trial.block_starts or [trial.time]), math.inf]):
            own = sorted(end for end in ends if since < end <= until)
            middle = own[len(own) // 2] if own else since
            said = Counter(_name(text) for time, text in trial.messages if since < time < middle)
            once |= {name: 1 for name, count in said.items() if count == 1}
        counts.update(once)
    usual = (name for name, count in counts.items() if count >= 0.8 * len(recorded))
    return [name for name in usual if name and not re.match("!|TRIALID", name)]


class _AreaFiles:
    """The .ias files that a recording names."""

    def __init__(self, recording: Path, given: list[Path], log: ImportLog, encoding: str) -> None:
        self.recording, self.log, self.encoding = recording, log, encoding
        self.given: dict[str, list[Path]] = {}
        for path in given:
            self.given.setdefault(path.name.lower(), []).append(path)
        self.lost: list[str] = []

    def sent(self, trial: Trial) -> list[Display]:
        """A display for each thing that a trial sent, with a file's rows at their own times."""
        found = []
        for time, area, name, picture in trial.sent:
            if not name:
                areas, pictures = [area] if area else [], [picture] if picture else []
                found.append(Display(time, areas, pictures, whole=not (area or picture)))
            elif path := interest_areas.find(name, self.recording, self.given):
                rows = interest_areas.read(path, self.log, self.encoding)
                found += [_timed(row, time, path) for row in rows]
            else:
                self.lost.append(name)
        return found


def _timed(area: Area, sent: float, file: Path) -> Display:
    until = -math.inf if area.end is None else sent + area.end
    return Display(sent + area.start, [area], file=file, whole=not area.start, until=until)
