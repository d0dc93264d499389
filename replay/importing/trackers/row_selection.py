"""Which rows of a tracker's table are fixations, of one eye and one interest period."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Ints
from replay.errors import InputError
from replay.formats.tables import row_kinds
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog, Origin
from replay.importing.trackers import vendors
from replay.importing.trackers.vendors import Vendor, first_of
from replay.phrases import quoted


def origins(table: Table, theirs: dict[str, str], rows: Ints) -> list[Origin]:
    """For each of these rows, its file and the values that name its participant and trial."""
    keys = {
        name: values.take(rows).fillna("").tolist()
        for name, values in vendors.keys(table, theirs).items()
        if name in ("participant", "session", "block", "trial", "screen")
    }
    people = keys.pop("participant", [""] * len(rows))
    # A key that is empty throughout is missing, which can change as rows are left out.
    return [
        Origin(table.paths[file], person, tuple(filter(None, trial)))
        for file, person, *trial in zip(table.places[0][rows], people, *keys.values(), strict=True)
    ]


def count_left_out(
    table: Table,
    theirs: dict[str, str],
    gone: Bools,
    reason: str,
    log: ImportLog,
    fixation: Ints | None = None,
) -> None:
    """Count, for the results, the fixations that are lost with the rows that are `gone`.

    `fixation` gives rows of one fixation the same number. By default each row is a fixation,
    unless the rows are samples that name theirs. One that keeps a row is not lost.
    """
    if not gone.any():
        return
    if fixation is None and "event" in theirs:
        keys = (values for name, values in vendors.keys(table, theirs).items() if name != "screen")
        named = (table.text(theirs[name]) for name in ("event", "eye") if name in theirs)
        fixation = ragged.group_ids(*keys, *named)
    rows = np.flatnonzero(gone)
    if fixation is not None:
        rows = ragged.first_rows(fixation)[np.bincount(fixation, ~gone) == 0]
    _, first, counts = np.unique(
        _screens(table, theirs)[rows], return_index=True, return_counts=True
    )
    for origin, count in zip(origins(table, theirs, rows[first]), counts.tolist(), strict=True):
        log.fixations_left_out[origin, reason] += count


def _keep(
    table: Table, theirs: dict[str, str], kept: Any, reason: str, log: ImportLog, counted_as: str
) -> Table:
    """The table with only the `kept` rows. The log gives the `reason` for the others, and the
    results count them under `counted_as`, unless that is empty."""
    kept = np.asarray(kept, bool)
    log.leave_out_rows(table, reason, ~kept)
    if counted_as:
        count_left_out(table, theirs, ~kept, counted_as, log)
    return table if kept.all() else table.where(kept)


def select(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> Table:
    """The rows that are fixations of one eye, and say whose they are. The log gets the others."""
    if vendor.valid and (column := first_of(table, vendor.valid[:1])):
        _, value, reason = vendor.valid
        code, marks = pd.factorize(table.text(column).fillna(""))
        marks = marks.str.normalize("NFKC").str.lower().str.removesuffix(".0").str.strip(" .")
        true = ["1", "true", "wahr", "vrai"]  # as a spreadsheet may have saved it
        kept = marks.isin(true if value in true else [value.lower()])[code]
        counted_as = f"fixations {reason}" if reason.startswith("off the") else ""
        table = _keep(table, theirs, kept, reason, log, counted_as)
    elif not vendor.signs:
        others = {n: cells for n, cells in table.columns.items() if n not in theirs.values()}
        if found := row_kinds.by_event_type(others, partial(_screens, table, theirs)):
            reason = f"which “{found[0]}” calls no fixation"
            table = _keep(table, theirs, found[1], reason, log, row_kinds.OTHER_EVENTS)
    if "event" in theirs:
        named = table.text(theirs["event"]).notna()
        table = _keep(table, theirs, named, "samples outside fixations", log, "")
        placed = ~np.isnan(table.numbers(theirs["x"]))
        table = _keep(table, theirs, placed, "no position", log, "fixations with no position")
    # Where a fixation can span two screens, the part of it that is on none is left out later.
    for key in ("participant", "trial", *["screen"] * ("event" not in theirs)):
        if (values := vendors.keys(table, theirs).get(key)) is not None:
            counted_as = f"fixations with no {key}"
            table = _keep(table, theirs, values.notna(), f"no {key}", log, counted_as)
    if "eye" in theirs and len(table):
        table = _one_eye(table, theirs, options.eye, log)
    return table


def _screens(table: Table, theirs: dict[str, str]) -> Ints:
    """For each row, a number for its screen of a trial."""
    return ragged.group_ids(np.zeros(len(table), int), *vendors.keys(table, theirs).values())


def _one_eye(table: Table, theirs: dict[str, str], wanted: str, log: ImportLog) -> Table:
    keys = vendors.keys(table, theirs)
    whose = [keys[name] for name in ("participant", "session") if name in keys]
    file = table.places[0] * ("participant" not in keys)  # which then names the reader
    reader = ragged.group_ids(file, *whose)
    # The durations' unit is not known yet, so a fixation counts as the moment of its start.
    start = table.numbers(theirs["start"]) if "start" in theirs else np.full(len(table), np.nan)
    cells, end = table.columns[theirs["eye"]], np.nextafter(start, np.inf)
    eye = row_kinds.one_eye(cells, reader, _screens(table, theirs), start, end, wanted)
    if not eye.kept.any():
        raise InputError(
            f"{table.path}, column “{theirs['eye']}”: no row is of the {wanted} eye; it has "
            f"{quoted(eye.sides)}. Leave out the option “eye”, or write L and R there."
        )
    if len(eye.sides) > 1:
        log.note(f"{eye.sentence}.", table.path)
    return _keep(table, theirs, eye.kept, "the other eye", log, row_kinds.OTHER_EYE)


def one_period(
    table: Table, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> Table:
    """The table's rows of one interest period, as Data Viewer lists a trial again for each."""
    if "period" not in theirs:
        return table
    period, chosen = table.text(theirs["period"]).fillna(""), options.interest_period
    names = period.unique().tolist()
    log.periods |= dict.fromkeys(names)
    remedy = f"Choose one of {quoted(names, 12)} with --interest-period."
    if chosen and chosen not in names:
        raise InputError(f"{table.path}: it has no interest period “{chosen}”. {remedy}")
    if not chosen and (len(names) < 2 or "x" not in theirs):
        return table
    place = [table.text(theirs[axis]) for axis in "xy" if axis in theirs]
    fixation = ragged.group_ids(_screens(table, theirs), *place)
    if not chosen:
        counts = pd.Series(fixation).groupby(period).nunique()
        if counts.max() <= fixation.max():
            raise InputError(
                f"{table.path}: it has several interest periods, and none holds all the "
                f"fixations. {remedy}"
            )
        chosen = str(counts.idxmax())
        log.warn(
            f"took the interest period “{chosen}”, which holds the others. "
            f"If it has more than the reading, c{remedy[1:]}",
            table.path,
        )
    kept = (period == chosen).to_numpy()
    if place:
        count_left_out(table, theirs, ~kept, "fixations outside the interest period", log, fixation)
    return _keep(table, theirs, kept, "of another interest period", log, "")
