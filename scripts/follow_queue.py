"""A scripted corrector who knows the true lines, and works through the queue as the window does.

    python scripts/follow_queue.py ../shared/data/studies/culemann

On each screen it makes the correction that is meant to put most fixations right, until none is
wrong, or only two. A correction is one key, pressed on one fixation or on a selection.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication

import replay
from replay import ragged
from replay.analysis import line_queue
from replay.analysis.analysis import Analysis
from replay.app.core.state import State
from replay.app.views.corrector import Corrector
from replay.arrays import Bools, Ints
from replay.reading.checked_lines import numbered_on_screen

REPORTED = (10, 20, 40, 80, 160)  # corrections

# Given a screen's lines, its true ones and which are wrong, it makes one correction.
Habit = Callable[[Corrector, Ints, Ints, Bools], None]


def one_fixation(corrector: Corrector, line: Ints, true: Ints, wrong: Bools) -> None:
    """Sends the middle one of the longest run of wrong fixations to its line."""
    run = np.cumsum(ragged.run_starts(wrong, true))
    longest = np.flatnonzero(run == np.bincount(run[wrong]).argmax())
    middle = int(longest[len(longest) // 2])
    corrector.state.select(frozenset([middle]))
    corrector.send_to_line(int(true[middle]))


def a_selection(corrector: Corrector, line: Ints, true: Ints, wrong: Bools) -> None:
    """Selects all that are a line too high, or too low, or belong on one line, and sends them."""
    groups = [
        (wrong & (line > 0) & (true - line == step), corrector.send_by_a_line, step)
        for step in (-1, 1)
    ]
    groups += [(wrong & (true == n), corrector.send_to_line, n) for n in set(true[wrong].tolist())]
    chosen, send, where = max(groups, key=lambda group: group[0].sum())
    corrector.state.select(frozenset(np.flatnonzero(chosen).tolist()))
    send(where)


def true_lines(analysis: Analysis) -> Ints:
    """(fixations,) from 1, and 0 where discarded. Each of these sets has one paragraph a screen."""
    tables = analysis.study.tables
    name = "reference_line" if "reference_line" in tables.fixations else "human_line"
    return tables.column(name).astype(int)


def errors_removed(analysis: Analysis, queue: Ints, habit: Habit, left: int) -> Iterator[int]:
    """How many errors each correction removes. It is negative where one does harm.

    The corrector goes on to the next screen when no more than `left` errors are left.
    """
    application = QCoreApplication.instance() or QCoreApplication([])
    state, everything = State(application), true_lines(analysis)
    state.open(analysis.study, 0, Analysis.of(analysis.excerpt(np.array([0])), analysis.space))
    state.whole, corrector = analysis, Corrector(state)

    def lines() -> Ints:
        scanpath = state.moment.scanpath
        return numbered_on_screen(scanpath.layout, scanpath.screen, scanpath.line)

    for presentation in queue.tolist():
        state.show(presentation)
        true = everything[analysis.study.tables.presentations.span(presentation)]
        while (wrong := (lines() != true) & (true > 0)).sum() > left:
            habit(corrector, lines(), true, wrong)
            yield int(wrong.sum() - ((lines() != true) & (true > 0)).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    analysis = replay.analyze(replay.load(parser.parse_args().study))
    gaze, shown = analysis.trace.gaze, analysis.study.tables.presentations
    queue = line_queue.worst_first(analysis, np.flatnonzero(line_queue.in_queue(analysis)))
    true, screen = true_lines(analysis), shown.screen[shown.of_fixation]
    wrong = (numbered_on_screen(analysis.trace.layout, screen, gaze.line) != true) & (true > 0)
    errors = ragged.group_sums(wrong, shown.of_fixation, len(shown))
    print(
        f"{errors.sum():.0f} errors, and {gaze.expected_errors.sum():.0f} expected. The queue has "
        f"{len(queue)} of {len(shown)} screens. The first tenth of all screens holds "
        f"{errors[queue[: -(-len(shown) // 10)]].sum() / errors.sum():.0%} of the errors."
    )
    for habit, left in ((one_fixation, 0), (a_selection, 0), (a_selection, 2)):
        removed = np.array([*islice(errors_removed(analysis, queue, habit, left), max(REPORTED))])
        shares = ", ".join(f"{removed[:n].sum() / errors.sum():.0%} in {n}" for n in REPORTED)
        print(f"{habit.__name__}, leaving {left}: {shares}; {(removed < 1).sum()} did not help")


if __name__ == "__main__":
    main()
