"""Which rows of a tracker's table are fixations, of one eye and one interest period."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Ints
from replay.errors import InputError
from replay.formats.tables import row_kinds
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.trackers import vendors
from replay.importing.trackers.vendors import Vendor, first_of
from replay.phrases import quoted


def keep(table: Table, kept: Any, reason: str, log: ImportLog) -> Table:
    kept = np.asarray(kept, bool)
    log.leave_out_rows(table, reason, ~kept)
    return table if kept.all() else table.where(kept)


def select(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> Table:
    if vendor.valid and (column := first_of(table, vendor.valid[:1])):
        _, value, reason = vendor.valid
        code, marks = pd.factorize(table.text(column).fillna(""))
        marks = marks.str.normalize("NFKC").str.lower().str.removesuffix(".0").str.strip(" .")
        true = ["1", "true", "wahr", "vrai"]  # as a spreadsheet may have saved it
        table = keep(
            table, marks.isin(true if value in true else [value.lower()])[code], reason, log
        )
    elif not vendor.signs:
        others = {n: cells for n, cells in table.columns.items() if n not in theirs.values()}
        if found := row_kinds.fixation_rows(others, partial(_screens, table, theirs)):
            table = keep(table, found[1], f"which “{found[0]}” calls no fixation", log)
    if "event" in theirs:
        table = keep(table, table.text(theirs["event"]).notna(), "samples outside fixations", log)
        table = keep(table, ~np.isnan(table.numbers(theirs["x"])), "no position", log)
    # Where a fixation can span two screens, the part of it that is on none is left out later.
    for key in ("participant", "trial", *["screen"] * ("event" not in theirs)):
        if (values := vendors.keys(table, theirs).get(key)) is not None:
            table = keep(table, values.notna(), f"no {key}", log)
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
    return keep(table, eye.kept, "the other eye", log)


def one_period(
    table: Table, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> Table:
    """Data Viewer writes a trial's rows again for each interest period."""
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
    if not chosen:
        columns = [*vendors.keys(table, theirs).values(), *(table.text(theirs[a]) for a in "xy")]
        fixation = pd.util.hash_pandas_object(pd.concat(columns, axis=1), index=False)
        counts = fixation.groupby(period).nunique()
        if counts.max() < fixation.nunique():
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
    return keep(table, period == chosen, "of another interest period", log)
