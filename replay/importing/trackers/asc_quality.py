"""What an ASC file says of its own quality: validations, drift checks and blinks."""

import re

import numpy as np

from replay.arrays import Floats
from replay.importing.records import Record
from replay.importing.trackers.asc_lines import Events
from replay.study.variables import BLINK

_NUMBER = r"(\d{1,15}(?:\.\d+)?)"
_MESSAGE = rf"MSG\s+{_NUMBER}\s+(?:-?\d+\s+)?"
_EYE = r"(?:([LR])(?:EFT|IGHT))"
_CALIBRATION = re.compile(rf"{_MESSAGE}!CAL CALIBRATION \S+ \S+\s+{_EYE}\s+(?:GOOD|FAIR|POOR)")
_VALIDATION = re.compile(
    rf"{_MESSAGE}!CAL VALIDATION \S+ \S+\s+{_EYE}\s+\S+ ERROR\s+{_NUMBER} avg\.\s+{_NUMBER} max"
)
_DRIFT_CHECK = re.compile(rf"{_MESSAGE}DRIFTCORRECT \S+\s+{_EYE}\s.*?OFFSET\s+{_NUMBER} deg")
_BLINK = re.compile(rf"EBLINK\s+([LR])\s+{_NUMBER}")
Timed = dict[str, list[tuple[float, ...]]]  # for each eye: a time, then any values


def add_to(records: list[Record], events: Events, eyes: list[str]) -> None:
    """Gives each record its blinks, and the errors that were last measured before it.

    `eyes` has L or R for each record, whose fixations start on the tracker's clock.
    """
    validations, checks, blinks = _read(events)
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


def _read(events: Events) -> tuple[Timed, Timed, Timed]:
    validations: Timed = {"L": [], "R": []}
    checks: Timed = {"L": [], "R": []}
    blinks: Timed = {"L": [], "R": []}
    for line in events.lines:
        if line.startswith("EBLINK") and (found := _BLINK.match(line)):
            blinks[found[1]].append((float(found[2]),))
        elif "!CAL VALIDATION" in line and (found := _VALIDATION.match(line)):
            validations[found[2]].append((float(found[1]), float(found[3]), float(found[4])))
        elif "!CAL CALIBRATION" in line and (found := _CALIBRATION.match(line)):
            # The last validation says nothing of a new calibration.
            validations[found[2]].append((float(found[1]), np.nan, np.nan))
        elif "DRIFTCORRECT" in line and (found := _DRIFT_CHECK.match(line)):
            checks[found[2]].append((float(found[1]), float(found[3])))
    return validations, checks, blinks


def _in_order(rows: list[tuple[float, ...]], width: int) -> Floats:
    """(width, rows), by time."""
    return np.array(sorted(rows, key=lambda row: row[0]), float).reshape(-1, width).T


def _last_before(table: Floats, time: float) -> Floats:
    passed = int(np.searchsorted(table[0], time, "right"))
    return table[:, passed - 1] if passed else np.full(len(table), np.nan)
