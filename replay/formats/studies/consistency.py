"""What must hold across a study's tables for its results to mean anything."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Ints
from replay.errors import InputError
from replay.formats import limits
from replay.study.tables import BOX, FIXATION_COLUMNS, Presentations, Tables


@dataclass(frozen=True)
class StackedTable:
    """The tables of one folder, end to end, remembering where each row came from."""

    frame: pd.DataFrame
    paths: list[Path]
    file: Ints
    line: Ints

    def refuse(self, wrong: Bools, problem: str, rows: Ints | None = None) -> None:
        """Raises for the first wrong row. `{name}` in the problem stands for that column's cell."""
        if wrong.any():
            row = int(wrong.argmax() if rows is None else rows[wrong.argmax()])
            place = f"{self.paths[self.file[row]]}, line {self.line[row]}"
            raise InputError(f"{place}: {problem.format_map(self.frame.iloc[row])}")


def check_screens(words: StackedTable) -> None:
    frame = words.frame
    screen = ragged.group_ids(frame["screen"])
    words.refuse(
        np.bincount(screen)[screen] > limits.WORDS_ON_A_SCREEN,
        f"screen “{{screen}}” has more than {limits.WORDS_ON_A_SCREEN:,} words, which is the "
        "limit. Does every screen have its own name?",
    )
    blocks = ragged.first_rows(ragged.group_ids(screen, frame["paragraph"].fillna("")))
    words.refuse(
        np.bincount(screen[blocks])[screen[blocks]] > limits.PARAGRAPHS_ON_A_SCREEN,
        f"screen “{{screen}}” has more than {limits.PARAGRAPHS_ON_A_SCREEN} paragraphs, which is "
        "the limit. Give the words of a paragraph one id.",
        blocks,
    )
    repeated = frame[list(BOX)].assign(screen=screen).duplicated()
    words.refuse(
        (repeated & frame["word"].notna()).to_numpy(),
        "screen “{screen}” already has a word in this box. List each screen once, and remove any "
        "copy of a table from the folder.",
    )
    if "goal" in frame:
        goal = pd.Series(ragged.group_ids(frame["goal"]))
        first = goal.where(goal >= 0).groupby(screen).transform("first")
        words.refuse(
            ((goal >= 0) & (goal != first)).to_numpy(),
            "screen “{screen}” has a second goal, “{goal}”. Give it one.",
        )


def check_sessions(sessions: StackedTable, tables: Tables) -> None:
    presentations = tables.presentations
    first_rows = presentations.rows[presentations.offsets[:-1]]
    sessions.refuse(
        presentations.screen < 0,
        "screen “{screen}” is not in stimuli/. Add its words there, or correct its name in the "
        "column “screen”.",
        first_rows,
    )
    sessions.refuse(
        ragged.run_starts(presentations.goals[0]) & ~ragged.run_starts(presentations.trial),
        "screen “{screen}” brings a second goal into trial “{trial}”. A trial pursues one goal: "
        "give each goal its own value in the column “trial”.",
        first_rows,
    )
    folder = sessions.paths[0].parent
    longest = np.diff(presentations.offsets).max()
    words = np.diff(tables.screens.offsets)[presentations.screen].sum()
    limits.check_count(folder, longest, limits.FIXATIONS_ON_A_SCREEN, "fixations on one screen")
    limits.check_count(folder, words, limits.WORDS_SHOWN, "words shown in all")
    _refuse_copies(sessions, presentations)
    if "start" in sessions.frame:
        backwards = np.diff(tables.column("start"), prepend=0) < 0
        sessions.refuse(
            backwards & ~ragged.run_starts(presentations.of_fixation),
            "“start” goes back in time, to {start:g}. Sort the rows by time, or give a second "
            "reading of a screen its own trial.",
            presentations.rows,
        )


def _refuse_copies(sessions: StackedTable, presentations: Presentations) -> None:
    """A screen that begins with the same fixation in two files."""
    file = sessions.file[presentations.rows]
    pieces = np.flatnonzero(ragged.run_starts(presentations.of_fixation, file))
    starts = sessions.frame[list(FIXATION_COLUMNS)].take(presentations.rows[pieces])
    alike = starts.groupby(list(starts), dropna=False).ngroup().to_numpy()
    sessions.refuse(
        pd.Series(file[pieces]).groupby(alike).transform("first").to_numpy() != file[pieces],
        "this fixation of participant “{participant}” is in another table too. Remove the copy "
        "from the folder.",
        presentations.rows[pieces],
    )
