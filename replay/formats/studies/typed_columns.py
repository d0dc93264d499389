"""One table of a study's stimuli/ or sessions/, with each column in its type."""

from typing import Any

import pandas as pd

from replay.formats import limits
from replay.formats.tables.table import Table
from replay.study.tables import (
    BOX,
    FIXATION_COLUMNS,
    FIXATION_OPTIONS,
    SCREEN_KEY,
    WORD_COLUMNS,
    WORD_OPTIONS,
)


def read_words(table: Table) -> pd.DataFrame:
    theirs = dict(zip(WORD_COLUMNS, table.require(WORD_COLUMNS), strict=True))
    frame = pd.DataFrame({"screen": table.filled(theirs["screen"])})
    for name in WORD_COLUMNS[1:]:
        frame[name] = table.measured(theirs[name]) if name in BOX else table.text(theirs[name])
    empty = frame[list(WORD_COLUMNS[1:])].isna()
    declaration = empty.all(axis=1)
    for name in WORD_COLUMNS[1:]:
        wrong = (empty[name] & ~declaration).to_numpy()
        table.refuse(wrong, theirs[name], "there is no value. Add one, or delete the row.")
    for low, high in (("left", "right"), ("top", "bottom")):
        problem = f"{{}} is not beyond {low}. Boxes are in pixels from the top left."
        table.refuse((frame[high] <= frame[low]).to_numpy(), theirs[high], problem)
    for name in WORD_OPTIONS:
        if column := table.find(name):
            theirs[name] = column
            frame[name] = table.text(column, optional=name != "relevance")
    if "goal" in frame:
        code, goals = pd.factorize(frame["goal"])
        tidy = [" ".join(goal.split()) for goal in goals]
        frame["goal"] = pd.array(tidy, dtype="str").take(code, allow_fill=True)
    for column in table.columns:
        if column not in theirs.values():
            frame[column] = table.variable(column)
    return frame


def read_fixations(table: Table) -> pd.DataFrame:
    ours = dict(zip(table.require(FIXATION_COLUMNS), FIXATION_COLUMNS, strict=True))
    ours |= {column: name for name in FIXATION_OPTIONS if (column := table.find(name))}
    frame: dict[str, Any] = {}
    for column in table.columns:
        name = ours.get(column, column)
        if name in SCREEN_KEY:
            frame[name] = table.filled(column)
            if name != "screen":  # which has to be spelt as in the stimuli
                frame[name] = table.names(column)
        elif name in ("x", "y", "duration", "start"):
            values = table.measured(column, 1e15 if name == "start" else limits.COORDINATE)
            if name == "duration":
                table.refuse(values < 0, column, "{} is negative. Leave it empty if unknown.")
            frame[name] = pd.Series(values)
        else:
            frame[name] = table.text(column, True) if name == "choice" else table.variable(column)
    return pd.DataFrame(frame, copy=False)
