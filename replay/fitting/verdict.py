"""The hazard model's findings, as a psychologist would write them."""

import math

import pandas as pd

from replay.fitting.comparison import Comparison, Effect, RuleTest
from replay.phrases import number
from replay.stopping.rule import Evidence


def headline(compared: Comparison, people: str = "Readers") -> str:
    if compared.problem:
        return f"There is no verdict: {compared.problem}."
    if not compared.credited:
        return (
            f"No rule foretold where {people.lower()} stopped better than the amount they had read."
        )
    best = compared.credited[0]
    evidence, effect = evidence_of(best), best.effect
    size = "larger" if effect.direction > 0 else "smaller"
    opening = f"{people} stopped sooner where {evidence.label} was {size}"
    if not effect.bounded:
        return f"{opening}, so regularly that the odds ratio has no limit."
    ratio, low, high = map(ratio_text, odds_ratios(effect, evidence))
    return (
        f"{opening}: odds ratio {ratio} for each {evidence.step:g}, 95% interval {low} to {high}."
    )


def other_rules(compared: Comparison) -> str:
    """What became of each rule but the best."""
    others = [test.rule for test in compared.credited[1:]]
    adding = [rule.label for rule in others if compared.still_adds(rule.name)]
    echoing = [rule.label for rule in others if not compared.still_adds(rule.name)]
    refused = [test.rule.label for test in compared.tests.values() if not test.credited]
    sentences = [
        adding
        and f"Also credited, and still adding something with the others fitted: {_and(adding)}.",
        echoing and f"Credited alone, but adding nothing with the others fitted: {_and(echoing)}.",
        refused and f"Not credited: {_and(refused)}.",
    ]
    if others and not compared.still_adds(compared.best):
        sentences.insert(0, "The credited rules are too alike for these data to tell apart.")
    return " ".join(sentence for sentence in sentences if sentence)


def effects_table(compared: Comparison) -> pd.DataFrame:
    """One row a rule, as text."""

    def row(test: RuleTest) -> dict[str, str]:
        evidence = evidence_of(test)
        ratio, low, high = map(ratio_text, odds_ratios(test.effect, evidence))
        return {
            "Rule": rule_name(test),
            "Evidence": evidence.label,
            "For each": f"{evidence.step:g}",
            "Odds ratio (95%)": f"{ratio} ({low} to {high})" if test.effect.bounded else "–",
            "p (Holm)": p_text(test.corrected_p),
            "Held-out loss": number(test.held_out_change, 4),
            "Outcome": outcome(compared, test),
        }

    return pd.DataFrame([row(test) for test in compared.tests.values()])


def outcome(compared: Comparison, test: RuleTest) -> str:
    if math.isnan(test.effect.p):
        return "varies only with the amount read"
    if not test.significant:
        return "no clear effect"
    if not test.as_predicted:
        return "against its prediction"
    if not test.credited:
        return "no gain on held-out data"
    if test.rule.name == compared.best:
        return "supported"
    return "credited" if compared.still_adds(test.rule.name) else "credited, but adds nothing"


def evidence_of(test: RuleTest) -> Evidence:
    assert test.rule.evidence  # only such rules are tested
    return test.rule.evidence


def rule_name(test: RuleTest) -> str:
    """For a heading or an axis."""
    name = test.rule.label.removeprefix("the ")
    return name[0].upper() + name[1:]


def odds_ratios(effect: Effect, evidence: Evidence) -> list[float]:
    """For one step of the evidence, and the ends of its interval."""
    return [
        math.exp(min(value * evidence.step, 700)) for value in (effect.estimate, *effect.interval)
    ]


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}" if 0.1 <= ratio < 1000 else f"{ratio:.2g}"


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3)


def _and(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
