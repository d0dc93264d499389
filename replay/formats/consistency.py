"""What must hold across a study's tables for its results to mean anything."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from replay.errors import InputError
from replay.formats import limits
from replay.study import ragged
from replay.study.ragged import Bools, Ints
from replay.study.tables import BOX, FIXATION_COLUMNS, Tables


@dataclass(frozen=True)
class Joined:
    """The tables of one folder, end to end, remembering where each row came from."""

    frame: pd.DataFrame
    paths: list[Path]
    file: Ints
    line: Ints

    def place(self, row: int) -> str:
        return f"{self.paths[self.file[row]]}, line {self.line[row]}"

    def refuse(
        self, wrong: Bools, problem: Callable[["pd.Series[str]"], str], rows: Ints | None = None
    ) -> None:
        if wrong.any():
            row = int(wrong.argmax() if rows is None else rows[wrong.argmax()])
            raise InputError(f"{self.place(row)}: {problem(self.frame.iloc[row])}")


def check_screens(words: Joined) -> None:
    frame = words.frame
    screen = ragged.codes(frame["screen"])
    words.refuse(
        np.bincount(screen)[screen] > limits.WORDS_ON_A_SCREEN,
        lambda row: (
            f"screen “{row['screen']}” has more than {limits.WORDS_ON_A_SCREEN:,} words, "
            "which is the limit. Does every screen have its own name?"
        ),
    )
    blocks = ragged.firsts(ragged.codes(screen, frame["paragraph"].fillna("")))
    words.refuse(
        np.bincount(screen[blocks])[screen[blocks]] > limits.PARAGRAPHS_ON_A_SCREEN,
        lambda row: (
            f"screen “{row['screen']}” has more than {limits.PARAGRAPHS_ON_A_SCREEN} "
            "paragraphs, which is the limit. Give the words of a paragraph one id."
        ),
        blocks,
    )
    repeated = (
        pd.Series(screen).to_frame().assign(**{name: frame[name] for name in BOX}).duplicated()
    )
    words.refuse(
        (repeated & frame["word"].notna()).to_numpy(),
        lambda row: (
            f"screen “{row['screen']}” already has a word in this box. List each screen "
            "once, and remove any copy of a table from the folder."
        ),
    )
    if "goal" in frame:
        goal = pd.Series(ragged.codes(frame["goal"]))
        words.refuse(
            (
                (goal >= 0) & (goal != goal.where(goal >= 0).groupby(screen).transform("first"))
            ).to_numpy(),
            lambda row: (
                f"screen “{row['screen']}” has a second goal, “{row['goal']}”. Give it one."
            ),
        )


def check_sessions(sessions: Joined, tables: Tables) -> None:
    showings = tables.showings
    first_rows = showings.rows[showings.offsets[:-1]]
    sessions.refuse(
        showings.screen < 0,
        lambda row: (
            f"screen “{row['screen']}” is not in stimuli/. Add its words there, or "
            "correct its name in the column “screen”."
        ),
        first_rows,
    )
    sessions.refuse(
        ragged.changes(showings.goals[0]) & ~ragged.changes(showings.trial),
        lambda row: (
            f"screen “{row['screen']}” brings a second goal into trial “{row['trial']}”. "
            "A trial pursues one goal: give each goal its own value in the column “trial”."
        ),
        first_rows,
    )
    folder, words = sessions.paths[0].parent, np.diff(tables.screens.offsets)[showings.screen]
    longest = np.diff(showings.offsets).max()
    limits.check_count(folder, longest, limits.FIXATIONS_ON_A_SCREEN, "fixations on one screen")
    limits.check_count(folder, words.sum(), limits.WORDS_SHOWN, "words shown in all")
    file = sessions.file[showings.rows]
    pieces = np.flatnonzero(ragged.changes(showings.of_fixation, file))
    starts = sessions.frame[list(FIXATION_COLUMNS)].take(showings.rows[pieces])
    earlier = (
        pd.Series(file[pieces])
        .groupby(starts.groupby(list(starts), dropna=False).ngroup().to_numpy())
        .transform("first")
    )
    sessions.refuse(
        earlier.to_numpy() != file[pieces],
        lambda row: (
            f"this fixation of participant “{row['participant']}” is in another table "
            "too. Remove the copy from the folder."
        ),
        showings.rows[pieces],
    )
    if "start" in sessions.frame:
        sessions.refuse(
            (np.diff(tables.column("start"), prepend=0) < 0)
            & ~ragged.changes(showings.of_fixation),
            lambda row: (
                f"“start” goes back in time, to {row['start']:g}. Sort the rows by time, "
                "or give a second reading of a screen its own trial."
            ),
            showings.rows,
        )
