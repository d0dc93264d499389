"""The order of a table's rows, one for each fixation, screen by screen."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.formats.tables import row_kinds
from replay.formats.tables.table import Table
from replay.importing.records import ImportLog
from replay.importing.trackers.fixation_rows import count_left_out

Columns = dict[str, Any]
_SHUFFLED = 0.25  # of the rows go back in time; a clock that restarts does so far less often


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
    """Where a fixation has several rows, its start and duration in `columns` are set anew."""
    index = _index(table, theirs)
    clock = columns["start"] if np.isfinite(columns.get("start", np.nan)).all() else index
    person = ragged.group_ids(*(keys[n] for n in ("participant", "session", "file") if n in keys))
    trial = ragged.group_ids(person, keys["trial"]) if "trial" in keys else person
    screen = ragged.group_ids(trial, keys["screen"]) if "screen" in keys else trial
    if "block" in keys and _starts_again(person, trial, keys["block"], clock):
        log.note(f"trials of one name are told apart by “{theirs['block']}”.", table.path)
        trial, screen = (ragged.group_ids(ids, keys["block"]) for ids in (trial, screen))
    rows: Ints = np.argsort(trial, kind="stable")
    ordered = None if clock is None else _by_clock(rows, trial, screen, clock, "trial" in keys)
    if ordered is None:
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
        if ordered is not None and clock is index and index is not None:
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
    """(rows,) which go on with a trial after rows of the participant's other trials."""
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


def _by_clock(rows: Ints, trial: Ints, screen: Ints, clock: Floats, named: bool) -> Ints | None:
    """The rows in time order, unless they are in it. `named` is whether a column names trials."""
    follows = ~ragged.run_starts(screen[rows])
    back = np.diff(clock[rows], prepend=0) < 0
    scattered = (~follows).sum() > max(_SHUFFLED * len(rows), 2 * (screen.max() + 1))
    within_trial = ~ragged.run_starts(trial[rows])
    if not (back & within_trial).any():
        return None
    if not named and (back & within_trial).mean() < _SHUFFLED:
        return None
    by_trial = ragged.order_in_groups(trial, clock)
    # If each screen has a clock of its own, sorting a whole trial deals its screens like cards.
    changes = np.bincount(trial[by_trial], ragged.run_starts(screen[by_trial]))
    dealt = changes > 2 * np.bincount(trial[ragged.first_rows(screen)]) - 1
    if not ((back & follows).any() or scattered):
        # Only whole screens are out of place. They are moved if they share a clock.
        apart = ragged.run_starts(screen[by_trial]).sum() == screen.max() + 1 == (~follows).sum()
        return by_trial if apart else None
    return np.lexsort((clock, np.where(dealt[trial], screen, 0), trial))


def _trials_in_order(rows: Ints, person: Ints, trial: Ints, labels: Any) -> Ints:
    """Where rows were shuffled, the trials' numbers are all that is left of their order."""
    if labels is None or ragged.run_starts(trial).sum() <= 2 * (trial.max() + 1):
        return rows
    number = pd.to_numeric(labels, errors="coerce").fillna(0).to_numpy(float)
    return rows[np.lexsort((trial[rows], number[rows], person[rows]))]


def _one_row_each(rows: Ints, trial: Ints, screen: Ints, event: Ints, columns: Columns) -> Ints:
    """Samples repeat their fixation: it begins at the first, and is complete at the last.

    One that spans a change of screen is split there.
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
