"""The data's quality as tables, with what stands out and what is excluded."""

import numpy as np
import pandas as pd

from replay.analysis.exclusions import PARTICIPANTS, Exclusions
from replay.analysis.quality import outliers
from replay.arrays import Bools


def by_screen(exclusions: Exclusions, selected: Bools) -> pd.DataFrame:
    """The selected presentations, indexed by their numbers."""
    table = exclusions.quality.by_screen()
    return table.assign(
        outliers=_named(table[selected]),
        excluded=exclusions.left_out.astype(int),
        reason=exclusions.texts(),
    )[selected]


def by_participant(exclusions: Exclusions, selected: Bools) -> pd.DataFrame:
    """Those who have selected presentations, measured on these, excluded or not."""
    quality, people = exclusions.quality, len(exclusions.quality.participants)
    screens = np.bincount(quality.participant[selected], minlength=people)
    reason = exclusions.texts(PARTICIPANTS).groupby(quality.participant).first()
    left_out = quality.participant[selected & exclusions.left_out]
    measures = quality.by_participant(selected)
    table = pd.DataFrame({"participant": quality.participants, "screens": screens}).join(measures)
    table = table.assign(
        outliers=_named(measures[screens > 0]),
        screens_excluded=np.bincount(left_out, minlength=people),
        excluded=reason.notna().astype(int),
        reason=reason,
    )
    return table[screens > 0].reset_index(drop=True)


def _named(table: pd.DataFrame) -> "pd.Series[str]":
    """For each row, the measures in which it stands out."""
    flags = outliers(table)
    patterns, row = np.unique(
        flags.to_numpy() @ 2 ** np.arange(flags.shape[1]), return_inverse=True
    )
    names = [
        " ".join(name for bit, name in enumerate(flags.columns) if pattern >> bit & 1) or None
        for pattern in patterns.tolist()
    ]
    return pd.Series(pd.array(names, dtype="str").take(row), index=table.index)
