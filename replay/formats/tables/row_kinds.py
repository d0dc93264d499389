"""What a row of a tracker's table is: which event, and of which eye."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools

EYE_COLUMNS = ("eye", "eye_used", "eye_tracked", "tracked_eye", "recorded_eye", "which_eye")
_EVENT_COLUMN = re.compile(r"(?i)event|evt|type|kind|categ|class|label|name|state")
_FIXATION = re.compile(r"(?i)e?fix(a|ation)?s?([ _-]?(l|r|b|left|right|end\w*|i[vd]t))?")
_OTHER_EVENT = re.compile(r"(?i)e?sac|e?blink|.*(saccade|pursuit)|pso$|glissade|unclassified")
_FLAG_COLUMN = re.compile(r"(?i)is[_ .]?fix(ation)?")
_MOST_KINDS = 20  # of event; a column with more values holds something else
# EyeLink counts the eyes from 0, and ioHub from 21.
_SIDES = dict.fromkeys(("l", "left", "left eye", "left_eye", "os", "0", "21"), "left")
_SIDES |= dict.fromkeys(("r", "right", "right eye", "right_eye", "od", "1", "22"), "right")


def fixation_rows(columns: dict[str, Any]) -> tuple[str, Bools] | None:
    """The column that tells fixations from saccades and blinks, if any, and which rows they are."""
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
        if any(fixation) and len(kinds) <= _MOST_KINDS:
            return name, np.append(fixation, False)[code]
    return None


@dataclass(frozen=True)
class OneEye:
    kept: Bools  # (rows,)
    side: str  # left, right, or the file's own code
    sides: list[str]  # all that the table has
    stood_in: bool  # some trial has only another eye, and keeps it

    @property
    def sentence(self) -> str:
        eye = f"{self.side} eye" if self.side in ("left", "right") else f"eye “{self.side}”"
        return f"{eye} of two{', or the only one in a trial' if self.stood_in else ''}"


def one_eye(cells: Any, trials: list[Any], wanted: str = "auto") -> OneEye:
    """`trials` are the columns that tell a trial. The tracked eye may change between trials."""
    code, values = pd.factorize(pd.Series(cells, dtype="str").fillna(""))
    codes = [str(value).lower().removesuffix(".0") for value in values]
    # With 1 and 2, nothing says which is the left.
    names = np.array(codes if "2" in codes else [_SIDES.get(c, c) for c in codes], object)
    eye = pd.Series(names[code], dtype="str")
    counts = eye[eye != ""].value_counts()
    # The right eye wins a tie.
    sides = sorted(map(str, counts.index), key=lambda s: (counts[s], s == "right"), reverse=True)
    if wanted != "auto":
        return OneEye((eye == wanted).to_numpy(), wanted, sides, False)
    if len(sides) < 2:
        return OneEye(np.ones(len(eye), bool), "".join(sides), sides, False)
    preference = pd.Series(pd.Index([*sides, ""]).get_indexer(pd.Index(eye)))
    best = preference.groupby(ragged.group_ids(np.zeros(len(eye)), *trials)).transform("min")
    return OneEye((preference == best).to_numpy(), sides[0], sides, bool(best.any()))
