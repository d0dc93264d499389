"""Sharing out a tracker's table among trials and screens, with one row for each fixation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.formats.tables import row_kinds, row_order
from replay.formats.tables.table import Table
from replay.importing.records import ImportLog
from replay.importing.trackers.row_selection import count_left_out

Columns = dict[str, Any]


@dataclass(frozen=True)
class Runs:
    """The rows that stand for the fixations, in order, and which of them begin a screen."""

    rows: Ints
    first: Bools
    trial: Ints  # of each row

    def by_screen(self, values: "pd.Series[str]") -> list[str]:
        return values.take(self.rows[self.first]).tolist()


def arrange(
    table: Table, keys: Columns, columns: Columns, theirs: dict[str, str], log: ImportLog
) -> Runs:
    """The table's fixations in order, screen by screen.

    `keys` holds the values that name each row's participant, trial and screen, `columns` its
    measurements, and `theirs` the table's column for each of ours. Where a fixation has several
    rows, its start and duration in `columns` are set anew.
    """
    index = _index(table, theirs)
    clock = columns["start"] if np.isfinite(columns.get("start", np.nan)).all() else index
    person = ragged.group_ids(*(keys[n] for n in ("participant", "session", "file") if n in keys))
    trial = ragged.group_ids(person, keys["trial"]) if "trial" in keys else person
    screen = ragged.group_ids(trial, keys["screen"]) if "screen" in keys else trial
    if "block" in keys and _starts_again(person, trial, keys["block"], clock):
        log.note(f"trials of one name are told apart by “{theirs['block']}”.", table.path)
        trial, screen = (ragged.group_ids(ids, keys["block"]) for ids in (trial, screen))
    rows: Ints = np.argsort(trial, kind="stable")
    ordered = rows
    if clock is not None and ("trial" in keys or not _restarts(rows, trial, clock)):
        ordered = row_order.by_clock(screen, clock, trial)
    if not (moved := (ordered != rows).any()):
        again = _interrupted(person, trial, rows) & (ragged.occurrence(screen)[rows] > 1)
        again &= clock is None or np.diff(clock[rows], prepend=0) < 0
        _refuse_interrupted(table, theirs, rows[again])
    else:
        log.note("the rows were out of order, and were sorted by time.", table.path)
        rows = _trials_in_order(ordered, person, trial, keys.get("trial"))
    if "event" in theirs:
        rows = _one_row_each(
            rows, trial, screen, ragged.group_ids(table.text(theirs["event"])), columns
        )
        if "screen" in keys:
            unshown = keys["screen"].isna().to_numpy()
            log.leave_out_rows(table, "no screen", unshown)
            count_left_out(table, theirs, unshown, "fixations with no screen", log)
            rows = rows[~unshown[rows]]
    else:
        repeated = _repeated(rows, screen, index, columns)
        log.leave_out_rows(table, row_kinds.REPEATS, repeated)
        count_left_out(table, theirs, repeated, row_kinds.REPEATS, log)
        rows = rows[~repeated[rows]]
        if moved and clock is index and index is not None:
            twice = rows[~ragged.run_starts(screen[rows], index[rows])]
            table.refuse(
                np.isin(np.arange(len(table)), twice),
                theirs["index"],
                "two fixations of one trial have the number {}. Keep one eye, and give each "
                "reading its own trial.",
            )
    first = ragged.run_starts(screen[rows])
    # Without a column for the trial, a clock that starts again begins one.
    if clock is not None and "trial" not in keys:
        first |= np.diff(clock[rows], prepend=0) < 0
    return Runs(rows, first, trial[rows])


def _index(table: Table, theirs: dict[str, str]) -> Floats | None:
    if not (column := theirs.get("index") or theirs.get("event")):
        return None
    index = pd.to_numeric(table.text(column), errors="coerce").to_numpy(float)
    return index if np.isfinite(index).all() else None


def _interrupted(person: Ints, trial: Ints, rows: Ints) -> Bools:
    """For each of `rows`, whether it goes on with a trial after its reader's other trials."""
    return ~ragged.run_starts(trial[rows]) & (
        np.diff(ragged.occurrence(person)[rows], prepend=0) > 1
    )


def _starts_again(person: Ints, trial: Ints, block: Any, clock: Floats | None) -> bool:
    """Whether trials are numbered anew in each block, or a block is just a part of a trial."""
    rows = np.argsort(trial, kind="stable")
    changes = ragged.run_starts(ragged.group_ids(block)[rows]) & ~ragged.run_starts(trial[rows])
    back = np.zeros(len(rows), bool) if clock is None else np.diff(clock[rows], prepend=0) <= 0
    return bool((changes & (back | _interrupted(person, trial, rows))).any())


def _refuse_interrupted(table: Table, theirs: dict[str, str], rows: Ints) -> None:
    table.refuse(
        np.isin(np.arange(len(table)), rows),
        theirs.get("trial", theirs["x"]),
        "trial {} comes back after other trials. If it is another reader's, name their column "
        "(--column participant=NAME). Add a column “block” if trial numbers start again, or each "
        "fixation's start if the rows were sorted.",
    )


def _restarts(rows: Ints, trial: Ints, clock: Floats) -> bool:
    """Whether the clock goes back so seldom that it starts again, and the rows are not shuffled."""
    back = (np.diff(clock[rows], prepend=0) < 0) & ~ragged.run_starts(trial[rows])
    return bool(back.mean() < row_order.SHUFFLED)


def _trials_in_order(rows: Ints, person: Ints, trial: Ints, labels: Any) -> Ints:
    """The rows with each reader's trials sorted by their numbers, if the table was shuffled."""
    if labels is None or ragged.run_starts(trial).sum() <= 2 * (trial.max() + 1):
        return rows
    number = pd.to_numeric(labels, errors="coerce").fillna(0).to_numpy(float)
    return rows[np.lexsort((trial[rows], number[rows], person[rows]))]


def _one_row_each(rows: Ints, trial: Ints, screen: Ints, event: Ints, columns: Columns) -> Ints:
    """The last row of each fixation, in a table of samples that repeat their fixation.

    One that spans a change of screen is split there. Starts and durations are set in `columns`.
    """
    whole = ragged.run_starts(trial[rows], event[rows])
    edges = ragged.run_offsets(whole | ragged.run_starts(screen[rows]))
    first, last, begins = rows[edges[:-1]], rows[edges[1:] - 1], whole[edges[:-1]]
    fixation, duration = np.cumsum(begins) - 1, columns["duration"][last]
    start = columns.get("start", np.zeros(len(screen)))[first]
    elapsed = start - start[begins][fixation]
    # Where each row has the fixation's own start, its duration grows instead.
    elapsed = np.where(begins | (elapsed > 0), elapsed, np.roll(duration, 1))
    until = np.where(np.roll(begins, -1), duration, np.roll(elapsed, -1))
    columns["duration"][last] = np.round(np.maximum(until - elapsed, 0), 4)
    if "start" in columns:
        columns["start"][last] = np.round(start[begins][fixation] + elapsed, 4)
    return last


def _repeated(rows: Ints, screen: Ints, index: Floats | None, columns: Columns) -> Bools:
    """For each row of the table, whether it has the index or start, and the duration, of one that
    comes before it in `rows`."""
    repeated = np.zeros(len(screen), bool)
    if (mark := columns.get("start") if index is None else index) is None:
        return repeated
    # With an index, the rows may be samples, each with its own time and position.
    same = ("duration",) if index is not None else ("x", "y", "duration")
    # A screen that comes again, or a mark that starts again, begins other fixations.
    run = np.cumsum(ragged.run_starts(screen[rows]) | (np.diff(mark[rows], prepend=0) < 0))
    repeated[rows] = row_kinds.repeats(run, mark[rows], *(columns[name][rows] for name in same))
    return repeated
