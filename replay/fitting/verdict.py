"""The hazard model's findings, as a psychologist would write them."""

import math

import pandas as pd

from replay.fitting.comparison import BASELINE, Comparison, RuleTest
from replay.fitting.hazard_model import PARTICIPANT, Effect
from replay.fitting.resampling import Z
from replay.phrases import listed, number
from replay.stopping.rule import Rule

_NO_SPREAD = 0.05  # of the effect's standard error: a slope's SD under this is none


def headline(compared: Comparison, people: str = "Readers") -> str:
    """The verdict, in one sentence."""
    if compared.problem:
        return f"There is no verdict: {compared.problem}."
    if compared.tied:
        names = listed(compared.tests[name].rule.label for name in compared.tied)
        return f"These data cannot tell {names} apart, so no rule is named."
    leader = compared.leader
    if not (leader and compared.credited):
        return (
            f"No rule clearly foretold where {people.lower()} stopped better than the amount they "
            "had read."
        )
    if not leader.credited:
        return f"No rule is named: {leader.rule.label} predicted best, but had no clear effect."
    return _finding(leader, people)


def _finding(test: RuleTest, people: str) -> str:
    size = "larger" if test.effect.direction > 0 else "smaller"
    opening = f"{people} stopped sooner where {test.rule.evidence_label} was {size}"
    if not test.effect.bounded:
        return f"{opening}, so regularly that the odds ratio has no limit."
    ratio, low, high = map(ratio_text, odds_ratios(test.effect, test.rule))
    return (
        f"{opening}: odds ratio {ratio} for each {test.rule.step:g}, 95% interval {low} to {high}."
    )


def other_rules(compared: Comparison, people: str = "Readers") -> str:
    """What became of each rule but the one that is named."""
    sentences: list[str] = []
    by_outcome: dict[str, list[str]] = {}
    if compared.tied:
        leader = compared.tests[compared.best]
        rivals = listed((compared.tests[name].rule.label for name in compared.tied[1:]), "or")
        sentences += [_finding(leader, people), f"But that added nothing clear beside {rivals}."]
    for name, test in compared.tests.items():
        if name != compared.best and name not in compared.tied:
            by_outcome.setdefault(_fate(compared, test), []).append(test.rule.label)
    sentences += [f"{fate}: {listed(names)}." for fate, names in sorted(by_outcome.items())]
    return " ".join(sentences)


def _fate(compared: Comparison, test: RuleTest) -> str:
    if not test.credited:
        return "Not credited"
    if compared.best == BASELINE:
        return "Credited, but predicting less well"
    leader = compared.tests[compared.best].rule.label
    if compared.still_adds(test.rule.name):
        return f"Also credited, and still adding something beside {leader}"
    return f"Credited alone, but adding nothing beside {leader}"


def spread(compared: Comparison) -> str:
    """How much readers, and goals, differ in the leader's effect; empty if it predicts nothing."""
    test = compared.leader
    if not (test and test.effect.bounded and test.slope_sds and test.held_out_change < 0):
        return ""
    sds = listed(f"{sd:.2f} between {factor}s" for factor, sd in test.slope_sds.items())
    sentence = (
        f"The effect of {test.rule.evidence_label}, {number(test.effect.estimate)} log odds for "
        f"one unit, had an SD of {sds}"
    )
    if (sd := test.slope_sds.get(PARTICIPANT, 0)) < _NO_SPREAD * test.effect.se:
        return f"{sentence}."
    low, high = (ratio_text(odds_ratio(test.effect.estimate + z * sd, test.rule)) for z in (-Z, Z))
    return f"{sentence}, which puts 95% of readers' odds ratios between {low} and {high}."


def effects_table(compared: Comparison) -> pd.DataFrame:
    """One row a rule, as text."""

    def row(test: RuleTest) -> dict[str, str]:
        sd = test.slope_sds.get(PARTICIPANT, math.nan) if test.effect.bounded else math.nan
        return {
            "Rule": rule_name(test),
            "For each": f"{test.rule.step:g}",
            "Odds ratio (95%)": interval_text(test.effect, test.rule),
            "Readers' SD": "–" if math.isnan(sd) else f"×{ratio_text(odds_ratio(sd, test.rule))}",
            "p (Holm)": p_text(test.corrected_p),
            "Held-out loss": number(test.held_out_change, 4),
            "Outcome": outcome(compared, test),
        }

    table = pd.DataFrame([row(test) for test in compared.tests.values()])
    has_readers = any(PARTICIPANT in test.slope_sds for test in compared.tests.values())
    return table if has_readers or table.empty else table.drop(columns="Readers' SD")


def outcome(compared: Comparison, test: RuleTest) -> str:
    """A few words on how one rule fared."""
    name = test.rule.name
    if math.isnan(test.effect.p):
        return f"varies only with the amount read{' or a control' * bool(compared.rows.controls)}"
    if name in compared.tied:
        return "tied"
    if not test.significant:
        return "no clear effect"
    if not test.as_predicted:
        return "against its prediction"
    if not test.credited:
        return "no gain on held-out data"
    if name == compared.best:
        return "supported"
    if compared.best == BASELINE:
        return "credited, but not the best"
    return "credited" if compared.still_adds(name) else "credited, but adds nothing"


def named(compared: Comparison) -> str:
    """The verdict in a few words, for a table's cell."""
    if compared.problem:
        return "no verdict"
    names = listed((compared.tests[name].rule.label for name in compared.tied), "or")
    return names or (
        "no rule" if compared.best == BASELINE else compared.tests[compared.best].rule.label
    )


def rule_name(test: RuleTest) -> str:
    """A rule's name for a heading or an axis."""
    name = test.rule.label.removeprefix("the ")
    return name[0].upper() + name[1:]


def odds_ratio(log_odds: float, rule: Rule) -> float:
    """The odds ratio for one step of a rule's evidence, from the log odds for one unit."""
    return math.exp(min(log_odds * (rule.step or 1), 700))


def odds_ratios(effect: Effect, rule: Rule) -> list[float]:
    """An effect's odds ratio for one step of the evidence, and the ends of its interval."""
    return [odds_ratio(value, rule) for value in (effect.estimate, *effect.interval)]


def interval_text(effect: Effect, rule: Rule) -> str:
    ratio, low, high = map(ratio_text, odds_ratios(effect, rule))
    return f"{ratio} ({low} to {high})" if effect.bounded else "–"


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}" if 0.1 <= ratio < 1000 else f"{ratio:.2g}"


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3)


def p_equals(p: float) -> str:
    """A p value for a sentence: "p = 0.042" or "p < 0.001"."""
    return f"p {p_text(p)}" if p < 0.001 else f"p = {p_text(p)}"
