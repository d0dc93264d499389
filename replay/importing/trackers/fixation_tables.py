"""Records from a table of fixations or of samples, whoever wrote it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Ints
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog, Record
from replay.importing.trackers.units import milliseconds, positions
from replay.importing.trackers.vendors import Vendor, first_of

_KEYS = ("participant", "session", "trial", "screen")
_TAKEN = (*_KEYS, "x", "y", "duration", "start", "end", "event")
Columns = dict[str, Any]


@dataclass(frozen=True)
class _Runs:
    """A table's rows in order, one for each fixation, and which of them begin a screen."""

    rows: Ints
    first: Bools

    def by_screen(self, values: "pd.Series[str]") -> list[str]:
        return values.take(self.rows[self.first]).tolist()


def records(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> list[Record]:
    table = _fixation_rows(table, vendor, theirs, options, log)
    if not len(table):
        return []
    columns = positions(table, vendor, theirs, options, log)
    columns |= milliseconds(table, vendor, theirs, options, log)
    keys = _keys(table, theirs, log)
    runs = _runs(table, keys, columns, theirs.get("event"))
    variables, varying = _other_columns(table, vendor, theirs, runs, log)
    columns |= varying

    participants = runs.by_screen(keys["participant"])
    screens = runs.by_screen(keys["screen"]) if "screen" in keys else [""] * len(participants)
    labels = runs.by_screen(keys["trial"]) if "trial" in keys else [s or "1" for s in screens]
    goals = _goals(table, vendor, theirs, runs, screens)
    trials = set(zip(participants, labels, strict=True))
    several = "trial" in keys and len(trials) < len(screens)  # screens to a trial
    return [
        Record(
            table.path,
            participants[n],
            labels[n],
            {name: values[runs.rows[start:end]] for name, values in columns.items()},
            {name: values[n] for name, values in variables.items()},
            screens[n],
            goals[n],
            alone=vendor.alone or several,
            continues=several and "screen" in keys,
        )
        for n, (start, end) in enumerate(pairwise(ragged.run_offsets(runs.first)))
    ]


def _fixation_rows(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> Table:
    def keep(kept: Any, reason: str) -> Table:
        log.leave_out(table.path, reason, table.lines[~np.asarray(kept, bool)])
        return table.where(np.asarray(kept, bool))

    if vendor.valid and (column := first_of(table, vendor.valid[:1])):
        _, value, reason = vendor.valid
        table = keep(table.text(column).str.lower().str.removesuffix(".0") == value.lower(), reason)
    if "eye" in theirs:
        table = keep(_one_eye(table, theirs, options.eye, log), "the other eye")
    for key in _KEYS:
        if key in theirs and table.text(theirs[key]).isna().all() and key != "participant":
            del theirs[key]
        elif key in theirs:
            table = keep(table.text(theirs[key]).notna(), f"no {key}")
    if "event" in theirs:
        table = keep(~np.isnan(table.numbers(theirs["x"])), "no position")
    return table


def _one_eye(table: Table, theirs: dict[str, str], eye: str, log: ImportLog) -> Bools:
    """Each trial keeps one eye, even where the tracked eye changes between trials."""
    eyes = table.text(theirs["eye"]).str[0].str.upper()
    left, right = (eyes == "L").sum(), (eyes == "R").sum()
    if not (left and right):
        return np.ones(len(table), bool)
    free = eye == "auto"
    eye = ("left" if left > right else "right") if free else eye
    wanted = eyes == eye[0].upper()
    keys = (table.text(theirs[key]) for key in _KEYS if key in theirs)
    lacks = ~wanted.groupby(ragged.group_ids(np.zeros(len(table)), *keys)).transform("any") & free
    but = ", or the only one in a trial" if lacks.any() else ""
    log.note(f"{table.path.name}: {eye} eye of two{but}.")
    return (wanted | lacks).to_numpy()


def _keys(table: Table, theirs: dict[str, str], log: ImportLog) -> Columns:
    keys = {name: table.names(theirs[name]) for name in _KEYS if name in theirs}
    if "participant" not in keys:
        name = re.sub(r"(?i)[_ ](fixations|all_gaze|data[_ ]export)$", "", table.path.stem)
        log.note(f"{table.path.name}: no column names the participant, who is called “{name}”.")
        keys["participant"] = pd.Series(name, range(len(table)), dtype="str")
    return keys


def _runs(table: Table, keys: Columns, columns: Columns, event: str | None) -> _Runs:
    person = ragged.group_ids(*(keys[name] for name in _KEYS[:2] if name in keys))
    trial = ragged.group_ids(person, keys["trial"]) if "trial" in keys else person
    rows = np.argsort(trial, kind="stable")
    screen = ragged.group_ids(trial, keys["screen"]) if "screen" in keys else trial
    start = columns.get("start", np.zeros(len(rows)))
    if event:
        # Samples repeat their fixation: it begins at the first, and is complete at the last.
        edges = ragged.run_offsets(
            ragged.run_starts(ragged.group_ids(screen, table.text(event))[rows])
        )
        start[rows[edges[1:] - 1]] = start[rows[edges[:-1]]]
        rows = rows[edges[1:] - 1]
    first = ragged.run_starts(screen[rows])
    backwards = (np.diff(start[rows], prepend=0) < 0) & ~first
    if backwards.any() and "trial" in keys:
        return _Runs(rows[np.lexsort((start[rows], np.cumsum(first)))], first)
    return _Runs(rows, first | backwards)


def _other_columns(
    table: Table, vendor: Vendor, theirs: dict[str, str], runs: _Runs, log: ImportLog
) -> tuple[Columns, Columns]:
    """Those with one value for each screen, and those with one for each fixation."""
    taken = {theirs[name] for name in _TAKEN if name in theirs}
    ours = {column: name for name, column in theirs.items() if name in ("choice", "confidence")}
    constant, varying, dropped = {}, {}, []
    for column in (column for column in table.columns if column not in taken):
        name, text = ours.get(column, column), table.text(column)
        if not (ragged.run_starts(ragged.group_ids(text)[runs.rows]) & ~runs.first).any():
            constant[name] = runs.by_screen(text)
        elif vendor.wide and column not in ours:
            dropped.append(column)
        else:
            varying[name] = np.asarray(table.variable(column))
    log.note_names(table.path, "columns that vary within a trial were not copied: {}", dropped)
    return constant, varying


def _goals(
    table: Table, vendor: Vendor, theirs: dict[str, str], runs: _Runs, screens: list[str]
) -> list[str]:
    if "goal" in theirs:
        given = table.text(theirs["goal"], optional=True).take(runs.rows)
        return given.groupby(np.cumsum(runs.first)).first().fillna("").tolist()
    named = (vendor.goal_in_name and re.fullmatch(vendor.goal_in_name, name) for name in screens)
    return [found[1].replace("_", " ") if found else "" for found in named]
