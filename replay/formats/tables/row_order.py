"""Putting a table's fixations in the order in which they were made, for studies and imports alike.

Each array is (rows,), and groups are numbered in order of appearance. A *clock* is anything that
rises from one fixation to the next: their starts, or their index. No trial affects another's order.
"""

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints

# Of the rows go back in time, or change screens. A clock that restarts does so far less often.
SHUFFLED = 0.25


def by_clock(screen: Ints, clock: Floats, trial: Ints | None = None) -> Ints:
    """The rows in order: each screen's by the clock, unless it has a NaN. Ties stay as listed.

    `screen` numbers each screen of each trial. With `trial`, each trial's rows come together, and
    its screens are put in order too. Without it, each screen keeps the places that it has.
    """
    listed = np.arange(len(screen))
    places: Ints = listed
    sortable = (np.bincount(screen, np.isnan(clock)) == 0)[screen]
    if trial is not None:
        places, disordered = _screens_in_order(trial, screen, clock)
        sortable &= disordered
    order = ragged.order_in_groups(screen, np.where(sortable, clock, listed))
    return ragged.scatter(order, np.argsort(screen[places], kind="stable"), len(screen), 0)


def _screens_in_order(trial: Ints, screen: Ints, clock: Floats) -> tuple[Ints, Bools]:
    """The rows trial by trial with their screens in order, and which are of a disordered trial."""

    def count(rows: Ints, flags: Bools) -> Ints:
        return np.bincount(trial[rows], flags).astype(int)

    rows, timed = np.argsort(trial, kind="stable"), ragged.order_in_groups(trial, clock)
    screens = np.bincount(trial[ragged.first_rows(screen)])
    starts = ragged.run_starts(screen[rows])
    back = (np.diff(clock[rows], prepend=0) < 0) & ~ragged.run_starts(trial[rows])
    runs, runs_in_time = count(rows, starts), count(timed, ragged.run_starts(screen[timed]))
    scattered = runs > np.maximum(SHUFFLED * np.bincount(trial), 2 * screens)
    disordered = count(rows, back & (~starts | scattered[trial[rows]])) > 0
    # Screens with clocks of their own start together, or are dealt like cards by a trial's sort.
    first = timed[ragged.occurrence(screen[timed]) == 1]
    together = count(first, ~ragged.run_starts(trial[first], clock[first])) > 0
    own_clocks = together | (runs_in_time >= 2 * screens)
    whole_screens = (runs == screens) & (runs_in_time == screens)
    by_time = ~own_clocks & (disordered | whole_screens)
    key = np.where(by_time[trial], clock, np.where(disordered[trial], screen, 0))
    return np.lexsort((key, trial)), disordered[trial]
