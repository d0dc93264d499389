"""Records from an EyeLink ASC file: one eye, while the text was shown."""

import math
import re
from pathlib import Path

import numpy as np

from replay.arrays import Floats
from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog, Record
from replay.importing.stimuli import interest_areas
from replay.importing.trackers.asc_events import EYES, AscParser, Fixation, Trial
from replay.importing.trackers.asc_lines import Events
from replay.phrases import quoted


def records(
    events: Events, options: ImportOptions, area_files: list[Path], log: ImportLog
) -> list[Record]:
    path, parser = events.path, AscParser(events, options, log)
    before, *trials = parser.parse()
    log.messages |= dict.fromkeys(name for name, _ in parser.messages.most_common(60) if name)
    if events.damage:
        log.note(events.damage)
    eye, binocular = _eye(path, trials, options.eye)
    log.leave_out(path, "before the first trial", (line for *_, line in before.eyes[eye]))
    _check_messages(path, trials, options, log)
    log.note(f"{path.name}: EyeLink ASC, {EYES[eye]} eye{' of two' if binocular else ''}.")

    participant = re.sub(r"(?i)(\.asc|\.txt)?(\.gz)?$", "", path.name, count=1) or path.name
    found, other_eye = [], []
    for trial in trials:
        fixations = trial.eyes[eye]
        if options.eye == "auto" and not fixations and any(trial.eyes.values()):
            fixations = trial.eyes["L"] + trial.eyes["R"]
            other_eye.append(trial.label)
        columns = _while_shown(path, trial, fixations, log)
        record = Record(path, participant, trial.label, columns, before.variables | trial.variables)
        found.append(record)
    empty = [record.label for record in found if not len(record)]
    which = " of that eye" if binocular else ""
    log.note_names(path, "trials {} have no fixations" + which, empty)
    log.note_names(path, "trials {} have only the other eye, which was used", other_eye)
    for record, areas in zip(found, _areas(path, trials, area_files, log), strict=True):
        record.areas = areas
    return [record for record in found if len(record)]


def _eye(path: Path, trials: list[Trial], wanted: str) -> tuple[str, bool]:
    """L or R, and whether both were recorded."""
    counts = {eye: sum(len(trial.eyes[eye]) for trial in trials) for eye in "RL"}
    eye = max(counts, key=lambda e: counts[e]) if wanted == "auto" else wanted[0].upper()
    if not counts[eye] and any(counts.values()):
        raise InputError(
            f"{path}: only the other eye was recorded, not the {wanted}. Choose that one."
        )
    return eye, all(counts.values())


def _check_messages(
    path: Path, trials: list[Trial], options: ImportOptions, log: ImportLog
) -> None:
    for name, message in (("onset", options.onset_message), ("offset", options.offset_message)):
        if not message:
            continue
        lacking = [trial.label for trial in trials if getattr(trial, name) is None]
        if len(lacking) == len(trials):
            raise InputError(
                f"{path}: no trial has the {name} message “{message}”. "
                f"It has: {quoted(log.messages, 25)}"
            )
        message = f"trials {{}} lack the {name} message, and are not cut there"
        log.note_names(path, message, lacking)


def _areas(
    path: Path, trials: list[Trial], area_files: list[Path], log: ImportLog
) -> list[Areas | None]:
    found, lost = [], []
    for trial in trials:
        areas = trial.areas
        if listed := interest_areas.find(trial.area_file, path, area_files):
            areas = areas + interest_areas.read(listed, log)
        elif trial.area_file:
            lost.append(trial.area_file)
        found.append(Areas.of(areas) if areas else None)
    log.note_names(path, "the interest-area files {} were not found. Import them with it", lost)
    return found


def _while_shown(
    path: Path, trial: Trial, fixations: list[Fixation], log: ImportLog
) -> dict[str, Floats]:
    """A fixation under way at the onset or the offset keeps the part when the text was there."""
    table = np.array(fixations).reshape(-1, 5)
    start, duration, x, y, line = table[np.argsort(table[:, 0], kind="stable")].T
    onset = -math.inf if trial.onset is None else trial.onset
    offset = math.inf if trial.offset is None else trial.offset
    early, late = (start < onset) & ~(start + duration > onset), start >= offset
    log.leave_out(path, "before the onset message", line[early])
    log.leave_out(path, "after the offset message", line[late])
    duration = duration - np.maximum(onset - start, 0) - np.maximum(start + duration - offset, 0)
    start, duration = np.maximum(start, onset), np.maximum(duration, 0)
    columns = {"x": x, "y": y, "start": start, "duration": duration}
    return {name: values[~early & ~late] for name, values in columns.items()}
