"""Each participant's own effect of a rule, so that a mixture of readers can be seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from replay import ragged
from replay.fitting import mixed_model
from replay.fitting.comparison import Comparison
from replay.fitting.hazard_model import PARTICIPANT, HazardModel
from replay.fitting.resampling import Z

# In log odds for one SD of the evidence: wide enough to pull no reader towards the others, and yet
# keep the estimate finite for one who never stops.
_WIDE_SD = 4.0
_COLUMNS = "participant", "rule", "stops", "estimate", "se", "low", "high", "pooled"


def table_of(compared: Comparison, names: Sequence[str]) -> pd.DataFrame:
    """The table reader_effects.csv. `names` has the name of each participant's number."""
    bounded = [name for name, test in compared.tests.items() if test.effect.bounded]
    parts = [_of_rule(compared.models[name], names) for name in bounded]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=_COLUMNS)


def _of_rule(model: HazardModel, names: Sequence[str]) -> pd.DataFrame:
    data, fitted, rows, unit = model.observations(), model.estimate, model.rows, model.sds[0]
    intercept, slope = model.of_participants
    log_odds = model.log_odds_of_anybody(data, fitted)
    sd = np.array([fitted.sd[intercept], _WIDE_SD])
    own = mixed_model.fit_levels(data, log_odds, PARTICIPANT, sd)
    mean, level = fitted.coefficients[-1], model.terms[slope].level
    estimate, se = (mean + own.effects[1]) / unit, own.errors[1] / unit
    columns = (
        [names[n] for n in rows.participant[rows.first][ragged.first_rows(level)]],
        model.rules[0],
        ragged.group_sums(rows.stop[rows.last], level).astype(int),
        *(estimate, se, estimate - Z * se, estimate + Z * se),
        (mean + fitted.random_effects(data)[data.term_of_score == slope]) / unit,
    )
    return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))
