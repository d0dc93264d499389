"""Records from a table of fixations or of samples, whoever wrote it."""

import re
from typing import Any

import numpy as np
import pandas as pd

from replay.formats.table import Table
from replay.importing.options import ImportOptions
from replay.importing.records import Account, Record
from replay.importing.units import milliseconds, positions
from replay.importing.vendors import Vendor, first_of
from replay.phrases import some
from replay.study import ragged

_KEYS = ("participant", "session", "trial", "screen")


def records(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, account: Account
) -> list[Record]:
    table = _fixation_rows(table, vendor, theirs, options, account)
    if not len(table):
        return []
    columns = positions(table, vendor, theirs, options, account) | milliseconds(
        table, vendor, theirs, options, account
    )
    keys = {name: table.names(theirs[name]) for name in _KEYS if name in theirs}
    if "participant" not in keys:
        name = re.sub(r"(?i)[_ ](fixations|all_gaze|data[_ ]export)$", "", table.path.stem)
        account.note(f"{table.path.name}: no column names the participant, who is called “{name}”.")
        keys["participant"] = pd.Series(name, range(len(table)), dtype="str")
    rows, first = _runs(table, keys, columns, theirs.get("event"))
    offsets = ragged.offsets_of(first)

    used = {
        theirs[name]
        for name in (*_KEYS, "x", "y", "duration", "start", "end", "event")
        if name in theirs
    }
    ours = {column: name for name, column in theirs.items() if name in ("choice", "confidence")}
    variables, varying = {}, []
    for column in (column for column in table.columns if column not in used):
        text, code = table.text(column), ragged.codes(table.text(column))[rows]
        if not (ragged.changes(code) & ~first).any():
            variables[ours.get(column, column)] = text.take(rows[first]).tolist()
        elif not vendor.signs or column in ours:
            columns[ours.get(column, column)] = np.asarray(table.variable(column))
        else:
            varying.append(column)
    if varying:
        account.note(
            f"{table.path.name}: columns that vary within a trial were not copied: {some(varying)}."
        )

    named = {name: values.take(rows[first]).tolist() for name, values in keys.items()}
    goals = (
        table.text(theirs["goal"], optional=True)
        .take(rows)
        .groupby(np.cumsum(first))
        .first()
        .fillna("")
        .tolist()
        if "goal" in theirs
        else None
    )
    several = (
        "trial" in named
        and len(set(zip(named["participant"], named["trial"], strict=True))) < first.sum()
    )
    found = []
    for n in range(len(offsets) - 1):
        screen = named["screen"][n] if "screen" in named else ""
        label = named["trial"][n] if "trial" in named else screen or "1"
        fixations = {
            name: values[rows[offsets[n] : offsets[n + 1]]] for name, values in columns.items()
        }
        record = Record(
            table.path,
            named["participant"][n],
            label,
            fixations,
            {k: v[n] for k, v in variables.items()},
            screen,
        )
        in_name = vendor.goal_in_name and re.fullmatch(vendor.goal_in_name, screen)
        record.goal = goals[n] if goals else in_name[1].replace("_", " ") if in_name else ""
        record.alone, record.continues = vendor.alone or several, several and "screen" in named
        found.append(record)
    return found


def _fixation_rows(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, account: Account
) -> Table:
    def keep(kept: Any, reason: str) -> Table:
        account.leave_out(table.path, reason, table.lines[~np.asarray(kept, bool)])
        return table.where(np.asarray(kept, bool))

    if vendor.valid and (column := first_of(table, vendor.valid[:1])):
        table = keep(
            table.text(column).str.lower().str.removesuffix(".0") == vendor.valid[1].lower(),
            vendor.valid[2],
        )
    if "eye" in theirs:
        eyes = table.text(theirs["eye"]).str[0].str.upper()
        if (eyes == "L").any() and (eyes == "R").any():
            # Each trial keeps one eye, even where the tracked eye changes between trials.
            trial = ragged.codes(
                np.zeros(len(table)), *(table.text(theirs[k]) for k in _KEYS if k in theirs)
            )
            usual = "L" if (eyes == "L").sum() > (eyes == "R").sum() else "R"
            wanted = eyes == (usual if options.eye == "auto" else options.eye[0].upper())
            lacks = ~wanted.groupby(trial).transform("any") & (options.eye == "auto")
            eye = {"L": "left", "R": "right"}[usual] if options.eye == "auto" else options.eye
            but = ", or the only one in a trial" if lacks.any() else ""
            account.note(f"{table.path.name}: {eye} eye of two{but}.")
            table = keep(wanted | lacks, "the other eye")
    for key in _KEYS:
        if key in theirs and table.text(theirs[key]).isna().all() and key != "participant":
            del theirs[key]
        elif key in theirs:
            table = keep(table.text(theirs[key]).notna(), f"no {key}")
    if "event" in theirs:
        table = keep(~np.isnan(table.numbers(theirs["x"])), "no position")
    return table


def _runs(
    table: Table, keys: dict[str, Any], columns: dict[str, Any], event: str | None
) -> tuple[Any, Any]:
    """The rows in order, one for each fixation, and the first of each screen."""
    person = ragged.codes(*(keys[name] for name in _KEYS[:2] if name in keys))
    trial = ragged.codes(person, keys["trial"]) if "trial" in keys else person
    rows = np.argsort(trial, kind="stable")
    screen = ragged.codes(trial, keys["screen"]) if "screen" in keys else trial
    start = columns.get("start", np.zeros(len(rows)))
    if event:
        # Samples repeat their fixation: it begins at the first, and is complete at the last.
        edges = ragged.offsets_of(ragged.changes(ragged.codes(screen, table.text(event))[rows]))
        start[rows[edges[1:] - 1]] = start[rows[edges[:-1]]]
        rows = rows[edges[1:] - 1]
    first = ragged.changes(screen[rows])
    backwards = (np.diff(start[rows], prepend=0) < 0) & ~first
    if backwards.any() and "trial" in keys:
        return rows[np.lexsort((start[rows], np.cumsum(first)))], first
    return rows, first | backwards
