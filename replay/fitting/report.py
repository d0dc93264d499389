"""A fit in words and tables, ready for a paper."""

import math
from typing import Any

import pandas as pd

from replay.fitting import behaviour
from replay.fitting.comparison import FEWEST_VISITS, Comparison, Score
from replay.fitting.fit import Fit
from replay.fitting.resampling import Interval
from replay.phrases import counted, number
from replay.version import __version__

_SUPPORTED = {
    "direct": "A line in Gap and Rank predicts the stops best.",
    "kantor": "Kantor's rule predicts the stops best.",
    "rank_only": "No model is credited over a fixed rank.",
}


def headline(compared: Comparison) -> str:
    return _SUPPORTED[compared.supported]


def verdict(compared: Comparison) -> str:
    return f"{headline(compared)} {_reasons(compared)}"


def _reasons(compared: Comparison) -> str:
    sentences = []
    for model, name in (("direct", "Gap"), ("kantor", "Kantor's rule")):
        if model in compared.scores and (found := compared.scores[model].cross_validated):
            low, high = found.difference_interval
            credit = "is credited" if compared.credits(model) else "is not credited"
            sentences.append(
                f"{name} {credit}: its error less a fixed rank's is {number(found.difference)} "
                f"(95% interval {number(low)} to {number(high)}){_reservation(compared, model)}."
            )
    return " ".join(sentences)


def _reservation(compared: Comparison, model: str) -> str:
    if compared.credits(model) or not compared.beats_rank(model):
        return ""
    if compared.foresees(model):
        return ", but the other model does reliably better"
    if (foresight := compared.scores[model].foresight) and math.isnan(foresight.excess):
        return f", but under {FEWEST_VISITS} visits were abandoned before the end"
    return ", but at a given rank it does not tell those who stop from those who go on"


def findings(fit: Fit) -> str:
    """What stands under the headline."""
    counts, notice = fit.counts, fit.analysis.study.notice
    sample = (
        f"{counts['visits']:,} visits by {counted(counts['participants'], 'participant')}, of "
        f"which {counts['reached_end']:,} reached the end of the text."
    )
    no_frontier = fit.models["frontier"].get("explanation")
    parts = notice and f"{notice}.", sample, _reasons(fit.comparison), no_frontier
    return " ".join(filter(None, parts))


def table(scores: dict[str, Score]) -> pd.DataFrame:
    """One row a model, as text."""

    def spread(value: float, interval: Interval) -> str:
        return "{} ({} to {})".format(*map(number, (value, *interval)))

    def row(name: str, score: Score) -> dict[str, str]:
        held_out, crossed = score.held_out, score.cross_validated
        error = f"{held_out.error:.2f} ({held_out.se:.2f})"
        difference = crossed and spread(crossed.difference, crossed.difference_interval)
        return {
            "Model": name,
            "Held-out error (SE)": error if held_out.threshold else "–",
            "Cross-validated (95%)": spread(crossed.error, crossed.interval) if crossed else "–",
            "Less rank_only (95%)": difference if difference and name != "rank_only" else "–",
            "Rule, from all visits": score.threshold.describe() if score.threshold else "no fit",
        }

    return pd.DataFrame([row(name, score) for name, score in scores.items()])


def sensitivity_table(fit: Fit) -> pd.DataFrame:
    """The held-out errors and the direct line, by window and meaning of Rank."""
    assert fit.sensitivity is not None
    names = {"window_left": "Behind", "window_right": "Ahead", "rank": "Rank", "visits": "Visits"}
    names |= {f"{model}_error": model for model in fit.models}
    names |= {"direct_slope": "direct slope", "direct_intercept": "direct intercept"}
    return fit.sensitivity.reindex(columns=list(names)).rename(columns=names)


def methods(fit: Fit) -> str:
    study, counts, compared = fit.analysis.study, fit.counts, fit.comparison
    settings, condition = study.settings, fit.options.condition
    lines = "after drift correction" if settings.lines == "auto" else "by proximity"
    which = "in all conditions" if condition == "all" else f"in the {condition} condition"
    folds = "participant" if counts["participants"] > 1 else "blocks of visits"
    merged = f"merged within {settings.merge_within:g} px, or else dropped"
    fate = {"keep": "kept", "drop": "dropped", "merge": merged}[settings.short_fixations]
    notice = f"{study.notice}: these are not observations. " if study.notice else ""
    return (
        f"{notice}Stops were modelled with Replay {__version__}, after López-Orozco, Guérin-Dugué "
        f"and Lemaire (2012) and Kantor (1987). Fixations were assigned to lines {lines}, and "
        f"{len(study.corrections.applying(study.tables))} screens were corrected or excluded by "
        f"hand; {len(study.corrections.excluded_participants)} participants were excluded. "
        f"Fixations under {settings.shortest:g} ms were {fate}. "
        f"A word was processed when its first third or last two thirds lay within "
        f"{settings.window_left:g} characters behind and {settings.window_right:g} ahead of a "
        f"fixation. Similarity to the goal was the cosine of summed word vectors in the space "
        f"“{fit.analysis.space.name}”; prior paragraphs were strong above {settings.strong:g} and "
        f"weak below {settings.weak:g}. Rank counted {settings.rank}. We analysed "
        f"{counts['visits']:,} first visits {which} by {counts['participants']} participants; "
        f"{counts['reached_end']:,} of them reached the end of the text, and were kept. "
        f"{counts['gaps_over_1']:,} Gaps above 1 were counted in the last bin. Models were trained "
        f"on {counts['training_visits']:,} visits and scored on the other "
        f"{counts['test_visits']:,} by the mean absolute error of the stop. They were also "
        f"cross-validated by {folds} in {compared.folds} folds, with 95% percentile intervals from "
        f"{fit.options.draws:,} bootstrap draws of {compared.resampled} (seed {fit.options.seed}). "
        f"For Kantor's searcher, a content word was a success from a cosine of "
        f"{settings.success:g}. {verdict(compared)}"
    )


def summary(fit: Fit) -> dict[str, Any]:
    """The contents of fit.json."""
    return {
        "models": fit.models,
        "supported": fit.comparison.supported,
        "gap_credited": fit.comparison.credits("direct"),
        "verdict": verdict(fit.comparison),
        "counts": fit.counts,
        "options": fit.options,
        "resampled": fit.comparison.resampled,
        "conditions": fit.conditions.to_dict("records"),
        "choices": behaviour.choice_summary(fit.choices),
        "participants": fit.participants.to_dict("records"),
    }
