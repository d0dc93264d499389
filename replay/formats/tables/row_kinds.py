"""Which rows of a recording stand for its fixations: by event, by eye, and once each.

Studies and every kind of import share these rules. None looks beyond one participant's rows for a
choice, so the files that hold them, and the other participants, change nothing.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints

EYE_COLUMNS = ("eye", "eye_used", "eye_tracked", "tracked_eye", "recorded_eye", "which_eye")
# Why rows are left out, as the results and the methods say it.
OTHER_EVENTS = "events other than fixations"
OTHER_EYE = "the other eye's fixations"
REPEATS = "repeats of a fixation"
_EVENT_COLUMN = re.compile(r"(?i)event|evt|type|kind|categ|class|label|name|state")
_FIXATION = re.compile(r"(?i)e?fix(a|ation)?s?([ _-]?(l|r|b|left|right|end\w*|i[vd]t))?")
_OTHER_EVENT = re.compile(r"(?i)e?sac|e?blink|.*(saccade|pursuit)|pso$|glissade|unclassified")
_FLAG_COLUMN = re.compile(r"(?i)is[_ .]?fix(ation)?")
_MOSTLY_LOST = 0.7  # of the other eye's fixations on a screen; with fewer, the usual eye gives way
_STRETCH = 3  # fixations; fewer of the other eye, just before or after, are not a change of eye
_MOST_KINDS = 20  # of event; a column with more values holds something else
# EyeLink counts the eyes from 0, and ioHub from 21.
_SIDES = dict.fromkeys(("l", "left", "left eye", "left_eye", "os", "0", "21"), "left")
_SIDES |= dict.fromkeys(("r", "right", "right eye", "right_eye", "od", "1", "22"), "right")


def by_event_type(columns: dict[str, Any], screens: Callable[[], Ints]) -> tuple[str, Bools] | None:
    """The column that tells fixations from saccades and blinks, if any, and which rows they are.

    `screens()` numbers each row's screen of a trial. Events take turns on a screen, whereas a
    condition that is called “fixation” holds for all of it. A screen with no value keeps its rows.
    """
    for name, cells in columns.items():
        if not (_EVENT_COLUMN.search(name) or _FLAG_COLUMN.fullmatch(name)):
            continue
        code, values = pd.factorize(pd.Series(cells, dtype="str"))
        kinds = [str(value).lower() for value in values[: _MOST_KINDS + 1]]
        if _FLAG_COLUMN.fullmatch(name):
            fixation = [kind in ("1", "1.0", "true", "yes") for kind in kinds]
        elif {"f", "s"} <= set(kinds) <= {"f", "s", "b"} and re.search("(?i)event|evt", name):
            fixation = [kind == "f" for kind in kinds]
        else:
            fixation = [bool(_FIXATION.fullmatch(kind)) for kind in kinds]
            if not any(map(_OTHER_EVENT.match, kinds)):
                continue
        if not any(fixation) or len(kinds) > _MOST_KINDS:
            continue
        kept, screen = np.append(fixation, False)[code], screens()
        mixed = np.bincount(screen, kept) * np.bincount(screen, ~kept & (code >= 0))
        if mixed.any() or _FLAG_COLUMN.fullmatch(name):
            return name, kept | (np.bincount(screen, code >= 0) == 0)[screen]
    return None


@dataclass(frozen=True)
class OneEye:
    kept: Bools  # (rows,)
    sides: list[str]  # all that the rows have: left, right, or the file's own codes
    usual: list[str]  # those that some reader was given
    stood_in: Bools  # (rows,) kept, though not of their reader's usual eye

    @property
    def sentence(self) -> str:
        names = (f"{s} eye" if s in ("left", "right") else f"eye “{s}”" for s in self.usual)
        eye = "better recorded eye of each reader" if len(self.usual) > 1 else next(names, "eye")
        two = " of two" * (len(self.sides) > 1 and len(self.usual) < 2)
        return f"{eye}{two}{', or the other where it was lost' if self.stood_in.any() else ''}"


def one_eye(
    cells: Any, reader: Ints, screen: Ints, start: Floats, end: Floats, wanted: str = "auto"
) -> OneEye:
    """Choose the rows of one eye wherever two were recorded at once. Each array is (rows,).

    A reader's usual eye is the one with more fixations. `start` and `end` may be NaN, and the eyes
    of a screen then count as simultaneous.
    """
    code, values = pd.factorize(pd.Series(cells, dtype="str"))
    codes = [str(value).lower().removesuffix(".0") for value in values]
    # With 1 and 2, nothing says which is the left.
    names = codes if "2" in codes else [_SIDES.get(c, c) for c in codes]
    # The right eye wins a tie.
    sides = sorted(set(names), key=lambda side: (side != "right", side != "left", side))
    eye, nobody = np.array([*map(sides.index, names), -1])[code], np.zeros(len(code), bool)
    if wanted != "auto":
        return OneEye(
            np.array([*(s == wanted for s in sides), False])[eye], sides, [wanted], nobody
        )
    if len(sides) < 2:
        return OneEye(~nobody, sides, sides, nobody)

    def counts(group: Ints) -> Floats:
        return np.column_stack([np.bincount(group, eye == n) for n in range(len(sides))])

    usual, on_screen = counts(reader).argmax(axis=1)[reader], counts(screen)
    lost = on_screen[screen, usual] < _MOSTLY_LOST * on_screen.max(axis=1)[screen]
    first = eye == np.where(lost, on_screen.argmax(axis=1)[screen], usual)
    timed = first & np.isfinite(start + end)
    since, until = ragged.group_extents(start[timed], end[timed], screen[timed], len(on_screen))
    alone = ((end <= since[screen]) | (start >= until[screen])) & np.isfinite(since)[screen]
    alone &= ~first & (eye >= 0)
    # With one fixation of each eye, only their lengths can show that they are apart.
    stretch = np.bincount(screen, ~first & (eye >= 0)).clip(2, _STRETCH)
    kept = first | (eye < 0) | (alone & (np.bincount(screen, alone) >= stretch)[screen])
    taken = [sides[n] for n in np.unique(usual[eye >= 0])]
    return OneEye(kept, sides, taken, kept & (eye != usual) & (eye >= 0))


def repeats(screen: Ints, mark: Floats, *values: Any) -> Bools:
    """The rows that list an earlier fixation of their screen again.

    They have its `mark`, which is its index or its start, and all its other `values`.
    """
    columns = pd.DataFrame(dict(enumerate([screen, mark, *values])), copy=False)
    return np.asarray(columns.duplicated().to_numpy() & np.isfinite(mark))
