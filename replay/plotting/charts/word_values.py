"""What a page can be tinted by: a reading measure, or one of the stimuli's own columns."""

from functools import lru_cache

import numpy as np
import pandas as pd

from replay.analysis.moment import Scanpath
from replay.analysis.readers import own_measure
from replay.errors import InputError
from replay.options import nearest
from replay.phrases import quoted
from replay.plotting.charts.shading import Shading, round_range
from replay.reading.measures import MEASURES
from replay.study.study import Study

_MOST_CATEGORIES = 8  # more tints than this cannot be told apart


def tint_choices(study: Study) -> dict[str, str]:
    """The names by which a page can be tinted, with their titles. The user's own column hides a
    measure of the same name."""
    own = {name: name for name in study.variables.word_columns}
    return own | {name: one.label for name, one in MEASURES.items() if name not in own}


@lru_cache(maxsize=2)
def shading_of(scanpath: Scanpath, name: str) -> Shading:
    """The tints of a screen's words by the measure, or the stimuli's column, of this name."""
    study = scanpath.analysis.study
    if name in MEASURES and name not in study.tables.words:
        values = own_measure(scanpath, name)
        return Shading(MEASURES[name].label, values, *round_range(values))
    if name not in study.tables.words:
        choices = tint_choices(study)
        advice = nearest(name, choices).strip() or f"Choose from: {quoted(choices, 60)}."
        raise InputError(f"tint: there is no column or measure “{name}”. {advice}")
    column, rows = study.variables.of_words(name), scanpath.layout.words.rows[scanpath.words]
    # The scale is that of all the stimuli, so that a tint means the same on every page.
    if column.dtype != "str":
        values = column.to_numpy(float, na_value=np.nan)
        return Shading(name, values[rows], *round_range(values))
    names = sorted(column.value_counts().index[:_MOST_CATEGORIES].tolist())
    if column.nunique() > len(names):
        names = sorted(column.value_counts().index[: _MOST_CATEGORIES - 1].tolist())
        column = column.where(column.isin(names) | column.isna(), others := "any other")
        names = list(dict.fromkeys([others, *names]))
    codes = pd.Index(names).get_indexer(pd.Index(column.take(rows)))
    return Shading(name, np.where(codes < 0, np.nan, codes), 0, 1, tuple(names))
