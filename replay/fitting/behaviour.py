"""How readers behaved: by condition, as in the paper's §3.2, and in their choices."""

from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.fitting.sampling import first_visits
from replay.reading import saccades
from replay.stopping import gap

BEHAVIOURS = {
    "fixations": "Fixations a visit",
    "duration": "Fixation duration (ms)",
    "saccade": "Saccade length (characters)",
    "regressions": "Regression rate",
}


def conditions(analysis: Analysis) -> pd.DataFrame:
    """Over first visits: the mean of participants' means, and its standard error."""
    visits, presentations = analysis.trace.visits, analysis.study.tables.presentations
    length, back = saccades.within_visits(analysis.trace)
    duration = analysis.trace.gaze.duration[visits.fixations]
    regression = np.where(np.isnan(length), np.nan, back)  # no saccade leads to a visit's first
    each = pd.DataFrame({"duration": duration, "saccade": length, "regressions": regression})
    table = each.groupby(visits.of_fixation).mean()
    table = table.assign(
        fixations=np.diff(visits.offsets),
        condition=pd.Categorical.from_codes(analysis.decisions.condition, pd.Index(gap.CONDITIONS)),
        participant=presentations.table["participant"].array.take(visits.presentation),
    ).take(first_visits(analysis, "all"))
    by_participant = table.groupby(["condition", "participant"]).mean()
    means = by_participant.groupby("condition")[list(BEHAVIOURS)]
    found = pd.concat([means.mean(), means.sem().add_suffix("_se")], axis=1)
    found["visits"] = table.groupby("condition").size()
    return found.reset_index().astype({"condition": "str"})


def choices(analysis: Analysis) -> pd.DataFrame:
    """For each screen's last visit, where the reader chose that paragraph or the prior one."""
    tables, visits, decisions = analysis.study.tables, analysis.trace.visits, analysis.decisions
    last = np.intersect1d(
        ragged.run_offsets(ragged.run_starts(visits.presentation))[1:] - 1, analysis.counted_visits
    )
    last = last[visits.prior[last] >= 0]
    presentations = tables.presentations

    def answer(column: str) -> "pd.Series[Any]":
        given = tables.fixations.get(column, pd.Series(np.nan, tables.fixations.index))
        by_presentation = given.take(presentations.rows).groupby(presentations.of_fixation).last()
        return by_presentation.take(visits.presentation[last]).reset_index(drop=True)

    names = analysis.trace.layout.blocks.name
    choice = answer("choice").astype("str")
    current, prior = (
        # A column with gaps in it is often saved with 1.0 for 1.
        (choice == (name := names.take(visits.block[v]))) | (choice == name + ".0")
        for v in (last, visits.prior[last])
    )
    difference = decisions.sim[visits.last[last]] - decisions.prior_sim[last]
    table = pd.DataFrame(
        {
            "visit": last,
            "difference": difference,
            "chose_current": current,
            "predicted": current == (difference > 0),
            "confidence": pd.to_numeric(answer("confidence"), errors="coerce"),
        }
    )
    return table.take(np.flatnonzero((current != prior) & ~np.isnan(difference)))


def choice_summary(table: pd.DataFrame) -> dict[str, float] | None:
    if table.empty:
        return None
    rated = table.dropna().assign(difference=lambda t: t["difference"].abs())
    ranks = rated[["difference", "confidence"]].rank()
    varied = len(rated) > 2 and (ranks.nunique() > 1).all()
    spearman = ranks["difference"].corr(ranks["confidence"]) if varied else np.nan
    predicted = float(table["predicted"].mean())
    return {"screens": len(table), "predicted": predicted, "gap_confidence_spearman": spearman}
