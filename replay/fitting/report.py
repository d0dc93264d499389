"""A fit in words and tables, ready for a paper."""

import math
from typing import Any

import pandas as pd

from replay.analysis import methods as analysis_methods
from replay.fitting import behaviour, sensitivity, verdict
from replay.fitting.comparison import BASELINE, Comparison
from replay.fitting.fit import Fit
from replay.fitting.hazard_model import Effect
from replay.fitting.interactions import Difference
from replay.fitting.paper_score import Score
from replay.fitting.reproduction import SIMULATIONS, STATISTICS, Reproduction
from replay.phrases import counted, listed, number
from replay.stopping.registry import MODELS

PAPER_SCORE = (
    "The paper's score: each model's mean error in ranks. It sets thresholds, but is no verdict, "
    "as it flatters any model that goes on from where the reader left."
)
BY_VALUE = (
    "Each rule's log odds for one unit (SE), fitted to each value apart. Different verdicts do not "
    "show that the effects differ: “differs by” tests that."
)
SENSITIVITY = (
    "The verdict under other settings. In a placebo, each text is judged against another text's "
    "goal, so no rule should be named."
)


def findings(fit: Fit) -> str:
    """What stands under the headline: the sample, the other rules, and how readers differ."""
    counts, notice, compared = fit.counts, fit.analysis.study.notice, fit.comparison
    stops = counted(int(compared.rows.stop.sum()), "stop")
    parts = (
        notice and f"{notice}.",
        f"{counts['visits']:,} visits by {counted(counts['participants'], 'participant')}, "
        f"with {stops} before the text was finished.",
        fit.options.control and f"Held constant: {_controls(fit)}.",
        verdict.other_rules(compared),
        verdict.spread(compared),
        differences(fit),
        fit.without_evidence and f"Left out: {_lacking(fit)}.",
    )
    return " ".join(part for part in parts if part)


def _controls(fit: Fit) -> str:
    return listed(f"“{name}”" for name in fit.options.control)


def _lacking(fit: Fit) -> str:
    what = "some rule's evidence or a control" if fit.options.control else "some rule's evidence"
    return f"{counted(fit.without_evidence, 'fixation')} without {what}"


def differences(fit: Fit) -> str:
    """Which rules' effects differ with the variable `differs_by`; empty if none was asked for."""
    name, tests = fit.options.differs_by, fit.comparison.tests
    if not name or fit.comparison.problem:
        return ""
    if not fit.interactions:
        return f"Whether the effects differ by “{name}” could not be estimated."
    differing = [
        f"{tests[rule].rule.evidence_label} ({_f_test(one)}, {_corrected(one.corrected_p)})"
        for rule, one in fit.interactions.items()
        if one.significant
    ]
    if differing:
        return f"The effect differed by “{name}” for {listed(differing)}."
    rule, least = min(fit.interactions.items(), key=lambda item: item[1].p)
    return (
        f"No rule's effect differed clearly by “{name}”; the nearest was {tests[rule].rule.label} "
        f"({_f_test(least)}, {_corrected(least.corrected_p)})."
    )


def _corrected(p: float) -> str:
    return f"corrected {verdict.p_equals(p)}"


def _f_test(one: Difference) -> str:
    return f"F({one.df1}, {'∞' if math.isinf(one.df2) else f'{one.df2:.0f}'}) = {one.f:.2f}"


def differences_table(fit: Fit) -> pd.DataFrame:
    """One row a rule, with its odds ratio at each value of `differs_by`, as text."""
    tests, name = fit.comparison.tests, fit.options.differs_by
    return pd.DataFrame(
        {
            "Rule": verdict.rule_name(tests[rule]),
            **{
                f"{name} = {value}": verdict.interval_text(effect, tests[rule].rule)
                for value, effect in one.effects.items()
            },
            "Difference": _f_test(one),
            "p": verdict.p_text(one.p),
            "p (Holm)": verdict.p_text(one.corrected_p),
        }
        for rule, one in fit.interactions.items()
    )


def reproduced(fit: Fit) -> str:
    """Whether stops simulated for held-out readers are like theirs; empty without a model."""
    if not (found := fit.reproduction):
        return ""
    table = found.statistics.set_index("statistic")
    (stopped, low, high), (mean, least, most) = (
        table.loc[name, ["observed", "low", "high"]] for name in ("stopped", "mean_stop")
    )
    missed = listed(
        STATISTICS[name].rpartition(" (")[0].lower().replace("sd", "SD") for name in found.missed
    )
    return (
        f"Of {found.visits:,} held-out visits, {stopped:.0f}% ended in a stop, on average at "
        f"fixation {mean:.1f}; 95% of {SIMULATIONS} simulations from the model gave {low:.0f} to "
        f"{high:.0f}% and {least:.1f} to {most:.1f}." + (missed and f" The model missed: {missed}.")
    )


def reproduction_table(found: Reproduction) -> pd.DataFrame:
    """One row a statistic, as text."""
    return pd.DataFrame(
        {
            "Of held-out readers": STATISTICS[row["statistic"]],
            "Observed": f"{row['observed']:.1f}",
            "Simulated (95%)": "{simulated:.1f} ({low:.1f} to {high:.1f})".format_map(row),
            "Reproduced": "no" if row["statistic"] in found.missed else "yes",
        }
        for row in found.statistics.to_dict("records")
    )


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
        cells["Supported"] = verdict.named(compared)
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


def sensitivity_table(fit: Fit) -> pd.DataFrame:
    """The verdict under each variation, and the effect of the main fit's leader, as text."""
    if fit.sensitivity is None:
        return pd.DataFrame()
    leader = fit.comparison.leader

    def cells(row: dict[Any, Any]) -> dict[str, str]:
        found = {"Variation": sensitivity.label(row), "Visits": f"{row['visits']:,}"}
        found["Stops"] = f"{row['stops']:,}"
        if leader:
            effect, se = (
                row.get(f"{leader.rule.name}_effect{end}", math.nan) for end in ("", "_se")
            )
            text = "–" if math.isnan(effect) else f"{number(effect)} ({number(se)})"
            found[f"{verdict.rule_name(leader)}: log odds (SE)"] = text
        return found | {"Supported": row["verdict"]}

    return pd.DataFrame(map(cells, fit.sensitivity.to_dict("records")))


def methods(fit: Fit) -> str:
    return " ".join(paragraphs(fit))


def paragraphs(fit: Fit) -> list[str]:
    """The methods, and then the results."""
    compared = fit.comparison
    results = (
        verdict.headline(compared),
        _estimates(compared),
        verdict.other_rules(compared),
        verdict.spread(compared),
        differences(fit),
        reproduced(fit),
        _line(fit),
    )
    model = " ".join(filter(None, (_sample(fit), _model(fit))))
    found = " ".join(filter(None, results))
    return [*analysis_methods.paragraphs(fit.analysis), model, found, _paper_score(fit)]


def _sample(fit: Fit) -> str:
    rows, counts, condition = fit.comparison.rows, fit.counts, fit.options.condition
    settings = fit.analysis.study.settings
    which = "in all conditions" if condition == "all" else f"in the {condition} condition"
    after_glance = f" from fixation {settings.glance + 1} on" if settings.glance else ""
    lacking = f", and we left out {_lacking(fit)}" if fit.without_evidence else ""
    return (
        f"We analysed {counts['visits']:,} first visits {which} by "
        f"{counted(counts['participants'], 'participant')}{after_glance}. A visit was censored "
        f"once {100 * settings.finish_share:g}% of the paragraph's words were processed, or at "
        f"{counted(settings.ending_fixations, 'fixation')} in the last "
        f"{100 * settings.ending_share:g}% of them. That applied to "
        f"{counted(counts['finished'], 'visit')}{lacking}, leaving "
        f"{counted(len(rows), 'fixation')} and {counted(int(rows.stop.sum()), 'stop')}."
    )


def _model(fit: Fit) -> str:
    compared, options = fit.comparison, fit.options
    if not compared.models:
        return ""
    baseline = compared.models[BASELINE]
    terms = max(map(len, baseline.baseline.knots.values()), default=1) - 1
    random = listed(f"{name}s (SD {sd:.2f})" for name, (sd, _) in baseline.random_sds().items())
    intercepts = random and f", with random intercepts for {random}"
    controls = f" Every model also held {_controls(fit)} constant." if options.control else ""
    factors = dict.fromkeys(name for test in compared.tests.values() for name in test.slope_sds)
    slopes = f", centred, with uncorrelated random slopes by {listed(factors)}" if factors else ""
    held_out = "participants" if fit.counts["participants"] > 1 else "blocks of visits"
    interaction = options.differs_by and (
        f" To test whether an effect differed by “{options.differs_by}”, we added that variable, "
        "its product with log Rank and its product with the evidence; the last had random slopes "
        "by each factor within which the variable changed."
    )
    return (
        "The chance of stopping at each fixation was fitted with a discrete-time logistic hazard "
        "model, by Laplace's approximation as in lme4 (Bates et al., 2015). Its baseline had "
        f"natural cubic splines (up to {terms} df each) of log Rank, of the log of the words "
        f"processed and of the share of the paragraph processed{intercepts}.{controls} Each "
        f"rule's evidence was added alone{slopes}. A rule was credited if its effect had the "
        "predicted sign at the 5% level (two-sided t tests whose degrees of freedom allow for the "
        "slopes, corrected after Holm, 1979) and it lowered the log loss of held-out "
        f"{held_out} ({len(compared.held_out[BASELINE].fits)} folds, seed {options.seed}). Of the "
        "rules with the predicted sign, we named the one that lowered it most, if it was credited "
        f"and kept its effect beside each rival that had one.{interaction}"
    )


def _estimates(compared: Comparison) -> str:
    def estimate(label: str, effect: Effect, p: str) -> str:
        if not effect.bounded:
            return f"{label}, no estimate"
        return f"{label}, {number(effect.estimate, 3)} (SE {effect.se:.3f}, {p})"

    of_rules = "; ".join(
        estimate(t.rule.evidence_label, t.effect, _corrected(t.corrected_p))
        for t in compared.tests.values()
    )
    controls = compared.model.control_effects() if compared.model else {}
    of_controls = "; ".join(
        estimate(f"“{name}”", effect, verdict.p_equals(effect.p))
        for name, effect in controls.items()
    )
    return (of_rules and f"The log odds for one unit were: {of_rules}.") + (
        of_controls and f" Those of the controls were: {of_controls}."
    )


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
    slope, intercept = (
        " to ".join(number(end, 3) for end in direct.intervals[name])
        for name in ("slope", "intercept")
    )
    if fit.direct_line.upright:
        line = "was in effect a fixed rank, whatever the Gap"
    elif not fit.comparison.credits("gap"):
        line = "is not given here, as Gap was not credited"
    else:
        line = (
            f"was {fit.direct_line.describe()} (95% intervals {slope} and {intercept}, from "
            f"{fit.options.draws:,} bootstrap draws of {fit.paper.resampled})"
        )
    return (
        "By the paper's own score, the mean absolute error of the stop with every visit kept, "
        f"the best line {line}. Trained on {counts['training_visits']:,} visits and scored on "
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
        "tied": compared.tied,
        "gap_credited": compared.credits("gap"),
        "verdict": f"{verdict.headline(compared)} {verdict.other_rules(compared)}".strip(),
        "hazard": compared.as_json()
        | {"without_evidence": fit.without_evidence, "median_stops": curve},
        "reproduction": fit.reproduction and fit.reproduction.statistics.to_dict("records"),
        "differences": None if fit.differences is None else fit.differences.to_dict("records"),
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
