"""One row for each screen shown, and the filters and orders that find screens in it."""

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.analysis.listing import Listing
from replay.analysis.moment import main_visits
from replay.arrays import Ints
from replay.reading.drift import DOUBTFUL
from replay.stopping import gap
from replay.study.study import Study

SEARCHED = ("participant", "trial", "screen", "goal", "note")


def overview(study: Study, analysis: Analysis | None) -> pd.DataFrame:
    """Without an analysis, the models' columns are empty."""
    presentations, notes = study.tables.presentations, study.corrections.notes
    table, everyone = presentations.table, np.arange(len(presentations))
    noted = pd.MultiIndex.from_arrays([[n.participant for n in notes], [n.trial for n in notes]])
    note = noted.get_indexer(pd.MultiIndex.from_frame(table[["participant", "trial"]]))
    table = table.assign(
        goal=table["goal"].fillna(""),
        place=everyone - presentations.trial_offsets[presentations.trial] + 1,
        note=pd.array([*(n.note for n in notes), ""], dtype="str").take(note),
        starred=np.array([*(n.starred for n in notes), False])[note],
        corrected=np.isin(everyone, list(study.corrections.applying(study.tables))),
    )
    if not analysis:
        marks = dict.fromkeys(("excluded", "doubtful", "line-off", "flat"), False)
        return table.assign(condition="", stop=np.nan, error=np.nan, **marks)
    decisions, gaze = analysis.decisions, analysis.trace.gaze
    visit = main_visits(analysis.trace.visits, len(presentations))
    condition = np.where(np.isnan(decisions.prior_sim), -1, decisions.condition)
    names = pd.array([*gap.CONDITIONS, ""], dtype="str")
    return table.assign(
        condition=names.take(ragged.take_or(condition, visit, -1)),
        stop=ragged.take_or_nan(decisions.stop, visit),
        error=ragged.take_or_nan(decisions.stops["gap_stop"] - decisions.stop, visit),
        excluded=gaze.left_out,
        doubtful=ragged.first_true(gaze.confidence < DOUBTFUL, presentations.offsets) >= 0,
        flat=gaze.expectation.flat if gaze.expectation else False,
        **{"line-off": gaze.screen_confidence < DOUBTFUL},
    )


def listed(table: pd.DataFrame, listing: Listing) -> Ints:
    """The presentations of an overview that pass the filters, in order."""
    if listing.only in gap.CONDITIONS:
        table = table[table["condition"] == listing.only]
    elif listing.only != "all":
        table = table[table[listing.only]]
    for word in listing.find.split():
        holds = [table[name].str.contains(word, case=False, regex=False) for name in SEARCHED]
        table = table[np.any(holds, axis=0)]
    if listing.sort == "none":
        return table.index.to_numpy()[:: -1 if listing.descending else 1]
    values = table[listing.sort]
    if values.dtype == "str":  # p2 comes before p10
        padded = values.str.lower().str.replace(r"(\d+)", r"00000000\1", regex=True)
        values = padded.str.replace(r"0*(\d{8})", r"\1", regex=True)
    return values.sort_values(ascending=not listing.descending, kind="stable").index.to_numpy()
