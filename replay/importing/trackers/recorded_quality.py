"""What a recording says of its own quality: validations, drift checks and blinks."""

import re

import numpy as np

from replay.arrays import Floats
from replay.importing.records import Record
from replay.importing.trackers.tracker_events import EYES, Blink, Message, TrackerRecording
from replay.study.variables import BLINK

_NUMBER = r"(\d{1,15}(?:\.\d+)?)"
_EYE = r"(?:([LR])(?:EFT|IGHT))"
_CALIBRATION = re.compile(rf"!CAL CALIBRATION \S+ \S+\s+{_EYE}\s+(?:GOOD|FAIR|POOR)")
_VALIDATION = re.compile(
    rf"!CAL VALIDATION \S+ \S+\s+{_EYE}\s+\S+ ERROR\s+{_NUMBER} avg\.\s+{_NUMBER} max"
)
_DRIFT_CHECK = re.compile(rf"DRIFTCORRECT \S+\s+{_EYE}\s.*?OFFSET\s+{_NUMBER} deg")
Timed = dict[str, list[tuple[float, ...]]]  # for each eye: a time, then any values


def add_to(records: list[Record], recording: TrackerRecording, eyes: list[str]) -> None:
    """Gives each record its blinks, and the errors that were last measured before it.

    `eyes` has the eye of each record, whose fixations start on the tracker's clock.
    """
    validations, checks, blinks = _read(recording)
    errors = {eye: _in_order(rows, 3) for eye, rows in validations.items()}
    drifts = {eye: _in_order(rows, 2) for eye, rows in checks.items()}
    onsets = {eye: _in_order(rows, 1)[0] for eye, rows in blinks.items()}
    recorded = [(r, eye) for r, eye in zip(records, eyes, strict=True) if len(r)]
    firsts = np.sort([record.fixations["start"][0] for record, _ in recorded])
    for record, eye in recorded:
        start, duration = record.fixations["start"], record.fixations["duration"]
        _, mean, worst = _last_before(errors[eye], start[0])
        checked_at, drift = _last_before(drifts[eye], start[0])
        # A validation holds until the next one, but a drift check is for one trial.
        earlier = np.searchsorted(firsts, start[0])
        drift = np.nan if earlier and checked_at < firsts[earlier - 1] else drift
        found = {"calibration_error": mean, "calibration_error_max": worst, "drift_check": drift}
        for name, value in found.items():
            if not np.isnan(value):
                record.variables.setdefault(name, f"{value:g}")
        # A file without any blink may have been converted without them.
        if any(blinks.values()):
            edges = np.append(start, start[-1] + np.nan_to_num(duration[-1]))
            record.fixations[BLINK] = np.diff(np.searchsorted(onsets[eye], edges)).astype(float)


def _read(recording: TrackerRecording) -> tuple[Timed, Timed, Timed]:
    validations, checks, blinks = (
        {eye: list[tuple[float, ...]]() for eye in EYES} for _ in range(3)
    )
    for event in recording.events:
        if isinstance(event, Blink):
            blinks[event.eye].append((event.time,))
        elif not (isinstance(event, Message) and event.text.startswith(("!CAL", "DRIFT"))):
            continue
        elif found := _VALIDATION.match(event.text):
            validations[found[1]].append((event.time, float(found[2]), float(found[3])))
        elif found := _CALIBRATION.match(event.text):
            # The last validation says nothing of a new calibration.
            validations[found[1]].append((event.time, np.nan, np.nan))
        elif found := _DRIFT_CHECK.match(event.text):
            checks[found[1]].append((event.time, float(found[2])))
    return validations, checks, blinks


def _in_order(rows: list[tuple[float, ...]], width: int) -> Floats:
    """Rows that begin with a time, sorted by it, as an array (width, rows)."""
    return np.array(sorted(rows, key=lambda row: row[0]), float).reshape(-1, width).T


def _last_before(table: Floats, time: float) -> Floats:
    passed = int(np.searchsorted(table[0], time, "right"))
    return table[:, passed - 1] if passed else np.full(len(table), np.nan)
