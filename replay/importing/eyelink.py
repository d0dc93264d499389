"""Records from an EyeLink ASC file: one eye, while the text was shown."""

import math
import re
from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.importing import interest_areas
from replay.importing.asc_events import EYES, Parser, Trial
from replay.importing.asc_lines import Events
from replay.importing.options import ImportOptions
from replay.importing.records import Account, Areas, Record
from replay.phrases import some


def records(
    events: Events, options: ImportOptions, area_files: list[Path], account: Account
) -> list[Record]:
    path, parser = events.path, Parser(events, options, account)
    before, *trials = parser.parse()
    account.messages |= dict.fromkeys(name for name, _ in parser.messages.most_common(60) if name)
    if events.damage:
        account.note(events.damage)
    counts = {eye: sum(len(trial.eyes[eye]) for trial in trials) for eye in "RL"}
    eye = max(counts, key=lambda e: counts[e]) if options.eye == "auto" else options.eye[0].upper()
    if not counts[eye] and any(counts.values()):
        raise InputError(
            f"{path}: only the other eye was recorded, not the {options.eye}. Choose that one."
        )
    account.leave_out(path, "before the first trial", (f[4] for f in before.eyes[eye]))
    for name, times in (
        ("onset", [t.onset for t in trials]),
        ("offset", [t.offset for t in trials]),
    ):
        if message := getattr(options, f"{name}_message"):
            _check_message(
                path,
                name,
                message,
                [t.label for t, at in zip(trials, times, strict=True) if at is None],
                len(trials),
                account,
            )

    found: list[Record] = []
    empty: list[Record] = []
    other, lost = [], []
    participant = re.sub(r"(?i)(\.asc|\.txt)?(\.gz)?$", "", path.name, count=1) or path.name
    for trial in trials:
        fixations = trial.eyes[eye]
        if (
            not fixations
            and options.eye == "auto"
            and (fixations := trial.eyes["L"] + trial.eyes["R"])
        ):
            other.append(trial.label)
        columns = _while_shown(path, trial, np.array(fixations).reshape(-1, 5), account)
        if trial.area_file:
            listed = interest_areas.find(trial.area_file, path, area_files)
            trial.areas += interest_areas.read(listed, account) if listed else []
            lost += [] if listed else [trial.area_file]
        record = Record(path, participant, trial.label, columns, before.variables | trial.variables)
        record.areas = Areas.of(trial.areas) if trial.areas else None
        (found if len(record) else empty).append(record)
    account.note(
        f"{path.name}: EyeLink ASC, {EYES[eye]} eye" + (" of two." if all(counts.values()) else ".")
    )
    for names, told in (
        (
            [record.label for record in empty],
            "trials {} have no fixations" + (" of that eye." if all(counts.values()) else "."),
        ),
        (other, "trials {} have only the other eye, which was used."),
        (
            lost,
            "the interest-area files {} were not found. Import them with it.",
        ),
    ):
        if names:
            account.note(f"{path.name}: {told.replace('{}', some(names))}")
    return found


def _check_message(
    path: Path, name: str, message: str, lacking: list[str], trials: int, account: Account
) -> None:
    if len(lacking) == trials:
        raise InputError(
            f"{path}: no trial has the {name} message “{message}”. "
            f"It has: {some(account.messages, 25)}"
        )
    if lacking:
        account.note(
            f"{path.name}: trials {some(lacking)} lack the {name} message, and are not cut there."
        )


def _while_shown(
    path: Path, trial: Trial, table: np.ndarray, account: Account
) -> dict[str, np.ndarray]:
    """A fixation under way at the onset or the offset keeps the part when the text was there."""
    start, duration, x, y, line = table[np.argsort(table[:, 0], kind="stable")].T
    onset = -math.inf if trial.onset is None else trial.onset
    offset = math.inf if trial.offset is None else trial.offset
    early, late = (start < onset) & ~(start + duration > onset), start >= offset
    account.leave_out(path, "before the onset message", line[early])
    account.leave_out(path, "after the offset message", line[late])
    duration = duration - np.maximum(onset - start, 0) - np.maximum(start + duration - offset, 0)
    columns = {
        "x": x,
        "y": y,
        "start": np.maximum(start, onset),
        "duration": np.maximum(duration, 0),
    }
    return {name: values[~early & ~late] for name, values in columns.items()}
