"""A fit in words and tables, ready for a paper."""

from typing import Any

import pandas as pd

from replay.analysis import methods as analysis_methods
from replay.fitting import behaviour, verdict
from replay.fitting.comparison import BASELINE, Comparison, RuleTest
from replay.fitting.fit import Fit
from replay.fitting.paper_score import Score
from replay.phrases import counted, number
from replay.stopping.registry import MODELS, RULES

PAPER_SCORE = (
    "The paper's score: each model's mean error in ranks. It sets thresholds, but is no verdict, "
    "as it flatters any model that goes on from where the reader left."
)
BY_VALUE = (
    "Each rule's log odds for one unit (SE), fitted to each value apart. Different verdicts do not "
    "show that the effects differ: to test that, add the interaction in stops.R."
)
_LABELS = {rule.supported_as or name: rule.label for name, rule in RULES.items()}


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


def by_value_table(fit: Fit) -> pd.DataFrame:
    """One row for each value of the variable `by`, as text."""

    def row(value: str, one: Fit | None) -> dict[str, str]:
        cells = {fit.options.by: value or "(none)"}
        if not one:
            return cells | {"Supported": "too few visits"}
        compared = one.comparison
        cells |= {"Visits": f"{len(one.sample):,}", "Stops": f"{compared.rows.stop.sum():,}"}
        cells["Supported"] = _LABELS.get(
            compared.supported or "", compared.supported or "no verdict"
        )
        for test in compared.tests.values():
            effect = f"{number(test.effect.estimate)} ({number(test.effect.se)})"
            cells[verdict.rule_name(test)] = effect if test.effect.bounded else "–"
        return cells

    rows = [row(value, one) for value, one in fit.groups.items()]
    columns = [
        fit.options.by,
        "Visits",
        "Stops",
        "Supported",
        *(n for cells in rows for n in cells),
    ]
    return pd.DataFrame(rows, columns=list(dict.fromkeys(columns)), dtype="str").fillna("–")


def sensitivity_table(table: pd.DataFrame) -> pd.DataFrame:
    """The verdict and Gap's effect, by window and meaning of Rank."""
    names = {"window_left": "Behind", "window_right": "Ahead", "rank": "Rank", "visits": "Visits"}
    names |= {"supported": "Supported", "gap_effect": "Gap's log odds", "gap_effect_se": "SE"}
    names |= {"direct_slope": "Least-error slope", "direct_intercept": "Intercept"}
    found = table.reindex(columns=list(names)).replace({"supported": _LABELS})
    return found.rename(columns=names)


def methods(fit: Fit) -> str:
    return " ".join(paragraphs(fit))


def paragraphs(fit: Fit) -> list[str]:
    """The methods, and then the results."""
    results = (
        verdict.headline(fit.comparison),
        _estimates(fit.comparison),
        verdict.other_rules(fit.comparison),
    )
    found = " ".join(filter(None, (*results, _line(fit))))
    return [*analysis_methods.paragraphs(fit.analysis), _model(fit), found, _paper_score(fit)]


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
        "by": None if fit.by_value is None else fit.by_value.to_dict("records"),
    }
