"""Trackers' own columns for blinks and calibration, under the names that Replay reads."""

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Floats
from replay.importing.records import ImportLog
from replay.study.tables import SCREEN_KEY
from replay.study.variables import BLINK

# Data Viewer's, with the values that mean a blink and whether it comes before the fixation.
_BLINKS = {
    "NEXT_SAC_CONTAINS_BLINK": (("true", "1", "1.0"), False),
    "CURRENT_FIX_BLINK_AROUND": (("after", "both"), False),
    "PREVIOUS_SAC_CONTAINS_BLINK": (("true", "1", "1.0"), True),
}
# Tobii Pro Lab's, the better one first.
_ERRORS = ("Average validation accuracy (degrees)", "Average calibration accuracy (degrees)")


def added(fixations: pd.DataFrame, log: ImportLog) -> pd.DataFrame:
    if BLINK not in fixations and (name := next(filter(fixations.__contains__, _BLINKS), None)):
        log.note(f"Blinks are taken from “{name}”.")
        fixations = fixations.assign(**{BLINK: _blinks(fixations, name)})
    given = (name for name in _ERRORS if name in fixations and fixations[name].notna().any())
    if "calibration_error" not in fixations and (name := next(given, None)):
        log.note(f"The calibration error is taken from “{name}”.")
        text = fixations[name].astype("str").str.replace(",", ".")
        fixations = fixations.assign(calibration_error=pd.to_numeric(text, errors="coerce"))
    return fixations


def _blinks(fixations: pd.DataFrame, name: str) -> Floats:
    values, before = _BLINKS[name]
    flagged = fixations[name].astype("str").str.lower().isin(values).to_numpy()
    if before:
        screen = ragged.group_ids(*(fixations[key] for key in SCREEN_KEY))
        flagged = np.roll(flagged & ~ragged.run_starts(screen), -1)
    return flagged.astype(float)
