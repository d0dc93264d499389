"""Records from a table of fixations, or of samples that repeat them, whoever wrote it."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from replay import ragged
from replay.formats.tables.numbers import UNDEFINED
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog, Placement, Record
from replay.importing.trackers import row_selection, screen_runs, vendors
from replay.importing.trackers.screen_runs import Columns, Runs
from replay.importing.trackers.units import milliseconds, positions
from replay.importing.trackers.vendors import Vendor, first_of

_TAKEN = ("participant", "trial", "screen", "x", "y", "duration", "start", "end", "event")
# Tobii Pro Lab's names, then Studio's.
_MEDIA = (
    ("Presented Media position X", "MediaPosX"),
    ("Presented Media position Y", "MediaPosY"),
    ("Presented Media width", "MediaWidth"),
    ("Presented Media height", "MediaHeight"),
)
_RESOLUTION = "Recording resolution width", "Recording resolution height"


def records(
    table: Table,
    vendor: Vendor,
    theirs: dict[str, str],
    options: ImportOptions,
    log: ImportLog,
    unnamed: dict[Path, str],
) -> list[Record]:
    """A record for each screen in a table of fixations.

    `unnamed` is what to call each file's participant if no column does.
    """
    table = row_selection.select(table, vendor, theirs, options, log)
    if not len(table):
        log.warn("it has no fixations.", table.path)
        return []
    columns = positions(table, vendor, theirs, options, log)
    columns |= milliseconds(table, vendor, theirs, options, log)
    keys = _keys(table, theirs, unnamed, log)
    runs = screen_runs.arrange(table, keys, columns, theirs, log)
    if not len(runs.rows):
        return []
    variables, varying = _other_columns(table, theirs, runs, log)
    columns |= varying

    participants = runs.by_screen(keys["participant"])
    screens = runs.by_screen(keys["screen"]) if "screen" in keys else [""] * len(participants)
    labels = runs.by_screen(keys["trial"]) if "trial" in keys else [s or "1" for s in screens]
    goals = _goals(table, vendor, theirs, runs, screens)
    trial = runs.trial[runs.first]
    follows = ~ragged.run_starts(trial) & ("trial" in keys and "screen" in keys)
    placements, sizes = _media(table, theirs, runs)
    file, line = table.places
    origins = row_selection.origins(table, theirs, runs.rows[runs.first])
    alone = vendor.alone or bool(follows.any())
    return [
        Record(
            table.paths[file[runs.rows[start]]],
            participants[n],
            labels[n],
            {name: values[runs.rows[start:end]] for name, values in columns.items()},
            {name: values[n] for name, values in variables.items()},
            screens[n],
            goals[n],
            alone=alone,
            follows=bool(follows[n]),
            placement=placements[n],
            screen_size=sizes[n],
            lines=line[runs.rows[start:end]],
            origin=origins[n],
        )
        for n, (start, end) in enumerate(pairwise(ragged.run_offsets(runs.first)))
    ]


def _keys(
    table: Table, theirs: dict[str, str], unnamed: dict[Path, str], log: ImportLog
) -> Columns:
    keys = vendors.keys(table, theirs)
    if "participant" not in keys:
        names = pd.array([unnamed[path] for path in table.paths], dtype="str")
        name = pd.Series(names.take(table.places[0]))
        if "session" in keys and keys["session"].nunique() > 1:
            name += "-" + keys["session"].fillna("")
        log.note_names(
            table.path, "no column names the participant, who is called {}", [*name.unique()]
        )
        keys["participant"] = name
    if "event" in theirs and "screen" in keys:
        # Other sensors' rows, in the middle of a fixation, may not name the screen.
        fixation = keys["screen"].groupby(
            ragged.run_starts(ragged.group_ids(table.text(theirs["event"]))).cumsum()
        )
        before = fixation.ffill()
        keys["screen"] = before.where(keys["screen"].notna() | (before == fixation.bfill()))
    return keys


def _other_columns(
    table: Table, theirs: dict[str, str], runs: Runs, log: ImportLog
) -> tuple[Columns, Columns]:
    """The table's own columns: those with a value for each screen, and those for each fixation."""
    taken = {theirs[name] for name in _TAKEN if name in theirs}
    ours = {column: name for name, column in theirs.items() if name in ("choice", "confidence")}
    # Where rows are samples, a column's last value need not be the fixation's.
    event = ragged.group_ids(table.text(theirs["event"])) if "event" in theirs else None
    constant, varying, dropped = {}, {}, []
    for column in (column for column in table.columns if column not in taken):
        name, text = ours.get(column, column), table.text(column)
        text = text.mask(text.isin(UNDEFINED))
        value = ragged.group_ids(text)
        if not (ragged.run_starts(value[runs.rows]) & ~runs.first).any():
            constant[name] = runs.by_screen(text)
        elif event is not None and (ragged.run_starts(value) & ~ragged.run_starts(event)).any():
            dropped.append(column)
        else:
            varying[name] = np.asarray(table.variable(column))
    log.note_names(table.path, "columns that vary within a fixation were not copied: {}", dropped)
    return constant, varying


def _goals(
    table: Table, vendor: Vendor, theirs: dict[str, str], runs: Runs, screens: list[str]
) -> list[str]:
    if "goal" in theirs:
        given = table.text(theirs["goal"], optional=True).take(runs.rows)
        return given.groupby(np.cumsum(runs.first)).first().fillna("").tolist()
    named = (vendor.goal_in_name and re.fullmatch(vendor.goal_in_name, name) for name in screens)
    return [found[1].replace("_", " ") if found else "" for found in named]


def _media(
    table: Table, theirs: dict[str, str], runs: Runs
) -> tuple[list[Placement | None], list[tuple[int, int] | None]]:
    """For each screen, where Tobii says that its picture stood, and the screen's size."""
    rows = runs.rows[runs.first]

    def numbers(names: list[tuple[str, ...]]) -> list[list[float] | None]:
        columns = [column for aliases in names if (column := first_of(table, aliases))]
        if len(columns) < len(names):
            return [None] * len(rows)
        values = np.column_stack([table.measured(column)[rows] for column in columns])
        return [row.tolist() if np.isfinite(row).all() else None for row in values]

    # These positions are in the picture itself.
    if re.search("MCS|Mapped", theirs["x"]):
        return [Placement(0, 0)] * len(rows), [None] * len(rows)
    sizes = numbers([(name,) for name in _RESOLUTION])
    return (
        [
            Placement(place[0], place[1], place[2], place[3]) if place else None
            for place in numbers([*_MEDIA])
        ],
        [(int(size[0]), int(size[1])) if size else None for size in sizes],
    )
