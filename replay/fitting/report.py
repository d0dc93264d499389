"""A fit in words and tables, ready for a paper."""

from typing import Any

import pandas as pd

from replay.fitting import behaviour, verdict
from replay.fitting.comparison import BASELINE, Comparison, RuleTest
from replay.fitting.fit import Fit
from replay.fitting.paper_score import Score
from replay.phrases import counted, number
from replay.stopping.registry import MODELS, RULES
from replay.version import __version__

PAPER_SCORE = (
    "The paper's score: each model's mean error in ranks. It sets thresholds, but is no verdict, "
    "as it flatters any model that goes on from where the reader left."
)
_SPACES = {
    "en": "Replay's bundled English space (calibrated word embeddings, not LSA",
    "fr": "Replay's bundled French space (calibrated word embeddings, not LSA",
}
_LINES = {
    "auto": "by Replay's drift correction, a hidden Markov model over lines that follows the "
    "tracker's vertical error and assumes neither that every line is read nor that it is read once",
    "nearest": "by proximity, with no drift correction",
}


def findings(fit: Fit) -> str:
    """What stands under the headline."""
    counts, notice, stops = fit.counts, fit.analysis.study.notice, fit.comparison.rows.stop.sum()
    sample = (
        f"{counts['visits']:,} visits by {counted(counts['participants'], 'participant')}: "
        f"{stops:,} ended before the text did."
    )
    lacking = (
        f"{counted(fit.without_evidence, 'fixation')} lacked the evidence of some rule, and are "
        "left out."
    )
    parts = notice and f"{notice}.", sample, verdict.other_rules(fit.comparison)
    return " ".join(filter(None, (*parts, lacking if fit.without_evidence else "")))


def score_table(scores: dict[str, Score]) -> pd.DataFrame:
    """The paper's score, one row a model, as text."""

    def row(name: str, score: Score) -> dict[str, str]:
        held_out, crossed = score.held_out, score.cross_validated
        error = f"{held_out.error:.2f} ({held_out.se:.2f})"
        spread = crossed and "{} ({} to {})".format(
            *map(number, (crossed.error, *crossed.interval))
        )
        return {
            "Model": MODELS[name].label,
            "Held-out error (SE)": error if held_out.threshold else "–",
            "Cross-validated (95%)": spread or "–",
            "Threshold, from all visits": score.threshold.describe()
            if score.threshold
            else "no fit",
        }

    return pd.DataFrame([row(name, score) for name, score in scores.items()])


def contrast_table(fit: Fit) -> pd.DataFrame:
    """One row a measure and one column a pair of conditions, as text."""
    cells: dict[str, dict[str, str]] = {}
    for row in fit.contrasts.to_dict("records"):
        decimals = 3 if row["measure"] == "regressions" else 2
        value, low, high = (number(row[name], decimals) for name in ("difference", "low", "high"))
        text = value if pd.isna(row["low"]) else f"{value} ({low} to {high})"
        cells.setdefault(behaviour.BEHAVIOURS[row["measure"]], {})[f"{row['contrast']} (95%)"] = (
            text
        )
    return pd.DataFrame([{"Measure": label} | found for label, found in cells.items()])


def sensitivity_table(table: pd.DataFrame) -> pd.DataFrame:
    """The verdict and Gap's effect, by window and meaning of Rank."""
    names = {"window_left": "Behind", "window_right": "Ahead", "rank": "Rank", "visits": "Visits"}
    names |= {"supported": "Supported", "gap_effect": "Gap's log odds", "gap_effect_se": "SE"}
    names |= {"direct_slope": "Least-error slope", "direct_intercept": "Intercept"}
    labels = {rule.supported_as or name: rule.label for name, rule in RULES.items()}
    found = table.reindex(columns=list(names)).replace({"supported": labels})
    return found.rename(columns=names)


def methods(fit: Fit) -> str:
    notice = fit.analysis.study.notice
    opening = f"{notice}: these are not observations." if notice else ""
    results = (
        verdict.headline(fit.comparison),
        _estimates(fit.comparison),
        verdict.other_rules(fit.comparison),
    )
    parts = opening, _processing(fit), _model(fit), *results, _line(fit), _paper_score(fit)
    return " ".join(filter(None, parts))


def _processing(fit: Fit) -> str:
    study, space = fit.analysis.study, fit.analysis.space
    settings, corrections = study.settings, study.corrections
    merged = f"merged within {settings.merge_within:g} px, or else dropped"
    fate = {"keep": "kept", "drop": "dropped", "merge": merged}[settings.short_fixations]
    kind = f"{_SPACES[space.name]}; " if space.name in _SPACES else f"the space “{space.name}” ("
    checksum = f", SHA-256 {space.checksum[:12]}" if space.checksum else ""
    return (
        f"Stops were modelled with Replay {__version__}, after López-Orozco, Guérin-Dugué and "
        "Lemaire (2012) and Kantor (1987). Fixations were assigned to lines "
        f"{_LINES[settings.lines]}. By hand, we corrected or excluded "
        f"{counted(len(corrections.applying(study.tables)), 'screen')} and excluded "
        f"{counted(len(corrections.excluded_in(study.tables)), 'participant')}. Fixations under "
        f"{settings.shortest:g} ms were {fate}. A word was processed when its first third or last "
        f"two thirds lay within {settings.window_left:g} characters behind and "
        f"{settings.window_right:g} ahead of a fixation. Similarity to the goal was the cosine of "
        f"summed word vectors in {kind}{space.table.shape[1]} dimensions{checksum}). Gap was the "
        "absolute difference between the current and the prior paragraph's similarities; prior "
        f"paragraphs were strong above {settings.strong:g} and weak below {settings.weak:g}. Rank "
        f"counted {settings.rank}. A content word was a success from a cosine of "
        f"{settings.success:g}, and otherwise a failure; the searcher's prior was "
        f"Beta({settings.a}, {settings.b})."
    )


def _model(fit: Fit) -> str:
    compared, counts, condition = fit.comparison, fit.counts, fit.options.condition
    which = "in all conditions" if condition == "all" else f"in the {condition} condition"
    sample = (
        f"We analysed {counts['visits']:,} first visits {which} by "
        f"{counted(counts['participants'], 'participant')}. The {counts['reached_end']:,} that "
        "processed the text's last word were censored there, and "
        f"{counted(fit.without_evidence, 'fixation')} without evidence were left out, leaving "
        f"{len(compared.rows):,} fixations and {counted(int(compared.rows.stop.sum()), 'stop')}."
    )
    if not compared.models:
        return sample
    baseline = compared.models[BASELINE]
    terms = max(map(len, baseline.baseline.knots.values()), default=1) - 1
    levels = zip(
        ("participants", "paragraphs"),
        baseline.observations().levels,
        baseline.estimate.sd,
        strict=True,
    )
    random = [f"{name} (SD {sd:.2f})" for name, count, sd in levels if count > 1]
    intercepts = f", with random intercepts for {' and '.join(random)}" if random else ""
    held_out = "participants" if counts["participants"] > 1 else "blocks of visits"
    return (
        f"{sample} The chance of stopping at each fixation was fitted with a discrete-time "
        "logistic hazard model, by Laplace's approximation. Its baseline had natural cubic "
        f"splines (up to {terms} df each) of log Rank, of the log of the words processed and of "
        f"the share of the paragraph processed{intercepts}. Each rule's evidence was added alone, "
        "and the rule was credited if its effect had the predicted sign at the 5% level "
        "(two-sided Wald tests, with Holm's correction) and it lowered the log loss of held-out "
        f"{held_out} ({compared.folds} folds, seed {fit.options.seed}); the supported rule "
        "lowered it most."
    )


def _estimates(compared: Comparison) -> str:
    def estimate(test: RuleTest) -> str:
        label, effect = verdict.evidence_of(test).label, test.effect
        if not effect.bounded:
            return f"{label}, no estimate"
        p = verdict.p_text(test.corrected_p)
        return (
            f"{label}, {number(effect.estimate, 3)} (SE {effect.se:.3f}, corrected p "
            f"{p if p[0] == '<' else f'= {p}'})"
        )

    listed = "; ".join(map(estimate, compared.tests.values()))
    return listed and f"The log odds for one unit were: {listed}."


def _line(fit: Fit) -> str:
    if fit.median_stops is None or (curve := fit.median_stops.dropna()).empty:
        return ""
    ends = (
        f"rank {row['median_stop']:.1f} (95% band {row['low']:.1f} to {row['high']:.1f}) at a Gap "
        f"of {row['gap']:.2f}"
        for row in curve.iloc[[0, -1]].to_dict("records")
    )
    return f"A typical reader's median stop ran from {' to '.join(ends)}."


def _paper_score(fit: Fit) -> str:
    counts, scores = fit.counts, fit.paper.scores
    direct, published, fixed = (scores[name] for name in ("direct", "published", BASELINE))
    spans = {
        name: " to ".join(number(end, 3) for end in ends) for name, ends in direct.intervals.items()
    }
    return (
        "By the paper's own score, the mean absolute error of the stop with every visit kept, "
        f"the best line was {fit.direct_line.describe()} (95% intervals {spans['slope']} and "
        f"{spans['intercept']}, from {fit.options.draws:,} bootstrap draws of "
        f"{fit.paper.resampled}). Trained on {counts['training_visits']:,} visits and scored on "
        f"the other {counts['test_visits']:,}, such a line erred by {direct.held_out.error:.2f} "
        f"ranks, the published line by {published.held_out.error:.2f} and a fixed rank by "
        f"{fixed.held_out.error:.2f}; this score was not used to choose between rules."
    )


def summary(fit: Fit) -> dict[str, Any]:
    """The contents of fit.json."""
    compared = fit.comparison
    curve = None if fit.median_stops is None else fit.median_stops.to_dict("records")
    return {
        "supported": compared.supported,
        "gap_credited": compared.credits("gap"),
        "verdict": f"{verdict.headline(compared)} {verdict.other_rules(compared)}".strip(),
        "hazard": compared.as_json()
        | {"without_evidence": fit.without_evidence, "median_stops": curve},
        "models": fit.models,
        "counts": fit.counts,
        "options": fit.options,
        "resampled": fit.paper.resampled,
        "conditions": fit.conditions.to_dict("records"),
        "contrasts": fit.contrasts.to_dict("records"),
        "choices": behaviour.choice_summary(fit.choices),
        "participants": fit.participants.to_dict("records"),
    }
