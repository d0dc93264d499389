"""What must hold across a study's tables for its results to mean anything."""

import numpy as np
import pandas as pd

from replay import ragged
from replay.formats import limits
from replay.study.stacked import StackedTable
from replay.study.tables import BOX, Tables


def check_screens(words: StackedTable) -> None:
    _check_words(words.distinct)
    if "goal" in words.frame:
        goal = pd.Series(ragged.group_ids(words.frame["goal"]))
        first = goal.where(goal >= 0).groupby(words.screen_content[0]).transform("first")
        words.refuse(
            ((goal >= 0) & (goal != first)).to_numpy(),
            "screen “{screen}” has a second goal, “{goal}”. Give it one.",
        )


def _check_words(words: StackedTable) -> None:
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
    boxes = frame[list(BOX)].assign(screen=screen)
    repeated = pd.util.hash_pandas_object(boxes, index=False).duplicated()
    words.refuse(
        (repeated & frame["word"].notna()).to_numpy(),
        "screen “{screen}” already has a word in this box. List each screen once, and remove any "
        "copy of a table from the folder.",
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
