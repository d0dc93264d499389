"""One row for each screen shown: what a researcher looks for trials by."""

import numpy as np
import pandas as pd

from replay.models import gap
from replay.models.analysis import Analysis
from replay.models.drift import DOUBTFUL
from replay.models.moment import main_visits
from replay.study import ragged
from replay.study.study import Study


def overview(study: Study, analysis: Analysis | None) -> pd.DataFrame:
    """Without an analysis, the models' columns are empty."""
    showings, corrections = study.tables.showings, study.corrections
    table, everyone = showings.table, np.arange(len(showings))
    trials = pd.MultiIndex.from_tuples(
        [(n.participant, n.trial) for n in corrections.notes], names=["p", "t"]
    )
    note = (
        trials.get_indexer(pd.MultiIndex.from_frame(table[["participant", "trial"]]))
        if len(trials)
        else everyone * 0 - 1
    )
    table = table.assign(
        goal=table["goal"].fillna(table["trial"]),
        place=everyone - showings.trial_offsets[showings.trial] + 1,
        note=pd.array([*(n.note for n in corrections.notes), ""], dtype="str").take(note),
        starred=np.array([*(n.starred for n in corrections.notes), False])[note],
        corrected=np.isin(everyone, list(corrections.applying(study.tables))),
    )
    if not analysis:
        return table.assign(condition="", stop=np.nan, error=np.nan, excluded=False, doubtful=False)
    visit, made, gaze = main_visits(analysis), analysis.decisions, analysis.trace.gaze
    condition = np.where(np.isnan(made.prior_sim), -1, made.condition)
    return table.assign(
        condition=pd.array([*gap.CONDITIONS, ""], dtype="str").take(
            ragged.pick(condition, visit, -1)
        ),
        stop=ragged.pick(made.reader_stop, visit),
        error=ragged.pick(made.gap_stop - made.reader_stop, visit),
        excluded=gaze.left_out,
        doubtful=ragged.first_true(gaze.confidence < DOUBTFUL, showings.offsets) >= 0,
    )
