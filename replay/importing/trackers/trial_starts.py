"""Where a recording's trials start: at a message, or where that message was evidently lost."""

import math
from itertools import pairwise

from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.trackers.tracker_events import (
    BlockStart,
    Event,
    Fixation,
    Message,
    TrackerRecording,
    TrialStart,
)

_PYGAZE_TRIAL = "start_trial"
_RESULT, _LOST = "TRIAL_RESULT", "ERROR MESSAGES LOST"
_OF_A_SCREEN = _LOST, "!V IAREA", "!V IMGLOAD", "REGION CHAR"
_RARE = 0.2  # of the trials; what is more usual is the experiment's own way


def marked(recording: TrackerRecording, wanted: str, log: ImportLog) -> list[Event]:
    """The recording's events, with a `TrialStart` for each message that begins with `wanted`."""
    marker, events = _marker(recording, wanted), list[Event]()
    own_starts = wanted == ImportOptions().trial_message
    for event in recording.events:
        if isinstance(event, Message) and says(event.text, marker):
            events.append(TrialStart(event.time, event.text[len(marker) :].strip(), event.line))
        if own_starts or not isinstance(event, TrialStart):
            events.append(event)
    lost = _lost_starts(events) if marker else []
    if lines := [str(events[place].line) for place in lost]:
        text = (
            f"the message “{marker}” was lost at lines {', '.join(lines)}, and trials begun there."
        )
        log.warn(text, recording.path)
    for place in reversed(lost):
        events.insert(place, TrialStart(-math.inf, "", events[place].line))
    return events


def _marker(recording: TrackerRecording, wanted: str) -> str:
    """The message that starts a trial; or none."""
    events = recording.events

    def count(marker: str) -> int:
        return sum(isinstance(event, Message) and says(event.text, marker) for event in events)

    if not wanted or count(wanted):
        return wanted
    if wanted != ImportOptions().trial_message:
        raise InputError(
            f"{recording.path}: no message begins “{wanted}”. Check the trial message."
        )
    blocks = sum(isinstance(event, BlockStart) for event in events)
    return _PYGAZE_TRIAL if count(_PYGAZE_TRIAL) > max(blocks, 1) else ""


def _lost_starts(events: list[Event]) -> list[int]:
    """The places of recordings that end with a result, but that no start precedes."""

    def begins(event: Event, *texts: str) -> bool:
        return isinstance(event, Message) and event.text.startswith(texts)

    starts = {n for n, event in enumerate(events) if isinstance(event, TrialStart)}
    results = [n for n, event in enumerate(events) if begins(event, _RESULT)]
    found, sure = [], []
    for before, end in pairwise(sorted([-1, *starts, *results])):
        if before in starts or end in starts:
            continue
        between = events[before + 1 : end]
        blocks = [n for n, event in enumerate(between) if isinstance(event, BlockStart)]
        if (blocks or before < 0) and any(isinstance(event, Fixation) for event in between):
            sent = (n for n, event in enumerate(between) if begins(event, *_OF_A_SCREEN))
            found.append(before + 1 + min([*blocks[-1:], *sent], default=0))
            sure += found[-1:] * (before < 0 or any(begins(event, _LOST) for event in between))
    return found if len(found) <= _RARE * len(starts) else sure


def says(text: str, message: str) -> bool:
    """Whether the text begins with this message, as whole words or before a number."""
    return (
        bool(message)
        and text.startswith(message)
        and not (text[len(message) :][:1].isalpha() and message[-1].isalnum())
    )
