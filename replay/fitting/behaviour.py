"""How readers behaved: by condition, as in the paper's §3.2, and in their choices."""

import math
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Bools, Floats, Ints
from replay.fitting.sampling import first_visits
from replay.reading import saccades
from replay.stopping import gap

BEHAVIOURS = {
    "fixations": "Fixations a visit",
    "duration": "Fixation duration (ms)",
    "saccade": "Saccade length (characters)",
    "regressions": "Regression rate",
}


CONTRASTS = ("strong", "weak"), ("strong", "none"), ("weak", "none")


def by_visit(analysis: Analysis) -> pd.DataFrame:
    """Each first visit's behaviour, with its condition, participant and paragraph."""
    visits, presentations = analysis.trace.visits, analysis.study.tables.presentations
    length, back = saccades.within_visits(analysis.trace)
    duration = analysis.trace.gaze.duration[visits.fixations]
    regression = np.where(np.isnan(length), np.nan, back)  # no saccade leads to a visit's first
    each = pd.DataFrame({"duration": duration, "saccade": length, "regressions": regression})
    table = each.groupby(visits.of_fixation).mean()
    return table.assign(
        fixations=np.diff(visits.offsets),
        condition=pd.Categorical.from_codes(analysis.decisions.condition, pd.Index(gap.CONDITIONS)),
        participant=presentations.table["participant"].array.take(visits.presentation),
        paragraph=analysis.trace.layout.blocks.text[visits.block],
    ).take(first_visits(analysis, "all"))


def conditions(visits: pd.DataFrame) -> pd.DataFrame:
    """Each condition's behaviour: the mean of participants' means, and its standard error."""
    by_participant = visits.groupby(["condition", "participant"]).mean()
    means = by_participant.groupby("condition")[list(BEHAVIOURS)]
    found = pd.concat([means.mean(), means.sem().add_suffix("_se")], axis=1)
    found["visits"] = visits.groupby("condition").size()
    return found.reset_index().astype({"condition": "str"})


def contrasts(visits: pd.DataFrame) -> pd.DataFrame:
    """Differences between the conditions' mean visits, for each pair that the study has."""
    rows = []
    for measure, (one, other) in product(BEHAVIOURS, CONTRASTS):
        both = visits[visits["condition"].isin((one, other)) & visits[measure].notna()]
        if both["condition"].nunique() == 2:
            first, values = (both["condition"] == one).to_numpy(), both[measure].to_numpy(float)
            clusters = (ragged.group_ids(both[name]) for name in ("participant", "paragraph"))
            rows.append(
                (measure, f"{one} − {other}", *difference(values, first, *clusters), len(both))
            )
    columns = ["measure", "contrast", "difference", "se", "low", "high", "p", "visits"]
    return pd.DataFrame(rows, columns=columns)


def difference(
    values: Floats, first: Bools, participant: Ints, paragraph: Ints
) -> tuple[float, float, float, float, float]:
    """The mean of the `first` values less that of the rest, its SE, its 95% interval and p.

    The SE is clustered both ways, so participants and paragraphs may differ in their level and in
    the effect itself. With one participant, or one paragraph, in either condition, there is none.
    """
    means = values[first].mean(), values[~first].mean()
    found = float(means[0] - means[1])
    clusters = min(
        len(np.unique(ids[side])) for ids in (participant, paragraph) for side in (first, ~first)
    )
    weight = np.where(first, 1 / first.sum(), -1 / (~first).sum())
    influence = weight * (values - np.where(first, *means))

    def variance(cluster: Ints) -> float:
        sums = ragged.group_sums(influence, cluster)
        return float(sums @ sums * len(sums) / max(len(sums) - 1, 1))

    one_way = variance(participant), variance(paragraph)
    both_ways = sum(one_way) - variance(ragged.group_ids(participant, paragraph))
    se = math.sqrt(max(*one_way, both_ways))  # by chance, the last can be the smallest
    if clusters < 2 or not se:
        return found, np.nan, np.nan, np.nan, np.nan
    half = se * scipy.special.stdtrit(clusters - 1, 0.975)
    p = 2 * scipy.special.stdtr(clusters - 1, -abs(found) / se)
    return found, se, float(found - half), float(found + half), float(p)


def choices(analysis: Analysis) -> pd.DataFrame:
    """One row for each screen on which the reader chose the last paragraph or the prior one."""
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
