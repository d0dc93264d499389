"""Which rule readers follow, from a hazard model: the chance of stopping at each fixation.

Each rule adds its evidence, with random slopes, to a baseline that knows how much has been read. It
is *credited* if its effect has the predicted sign at the 5% level, after Holm's correction, and it
lowers the log loss on held-out participants. Only the *leader* can be named: the rule that predicts
best of all those with the right sign. Nothing that comes after a fixation is used to judge it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from replay.arrays import Floats
from replay.fitting.baseline import Baseline
from replay.fitting.hazard_model import (
    PARAGRAPH,
    PARTICIPANT,
    Effect,
    FoldFits,
    HazardModel,
    factor_levels,
    slope_factors,
)
from replay.fitting.mixed_model import NotConverged
from replay.fitting.resampling import Groups
from replay.fitting.stop_rows import StopRows
from replay.progress import Progress, part, silent
from replay.stopping.registry import RULES
from replay.stopping.rule import Rule

FEWEST_STOPS = 20
LEVEL = 0.05
BASELINE = "rank_only"
_MOST_CELLS = 30_000_000  # participants × paragraphs
_MOST_GOALS = 5000
_ALONE = 0.75  # the share of the time that goes to the rules by themselves


@dataclass(frozen=True)
class RuleTest:
    """One rule, added alone to the baseline."""

    rule: Rule
    effect: Effect
    corrected_p: float  # by Holm's method
    held_out_change: float  # in the log loss for a visit, from the baseline's
    # By factor, the SD of the effect between participants, and between goals or paragraphs.
    slope_sds: dict[str, float] = field(default_factory=dict)

    @property
    def significant(self) -> bool:
        return bool(self.corrected_p < LEVEL)

    @property
    def as_predicted(self) -> bool:
        return _as_predicted(self.rule, self.effect)

    @property
    def credited(self) -> bool:
        return self.significant and self.as_predicted and bool(self.held_out_change < 0)

    def as_json(self) -> dict[str, Any]:
        found = {"p_holm": self.corrected_p, "held_out_change": self.held_out_change}
        more = {"credited": self.credited, "slope_sds": self.slope_sds}
        return self.effect.as_json() | found | more


@dataclass(frozen=True)
class Pair:
    """The effects of the leader and of a rival, fitted together."""

    leader: Effect
    rival: Effect


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every rule's test, and the verdict that follows from them."""

    rows: StopRows
    problem: str = ""  # why there is no verdict
    tests: dict[str, RuleTest] = field(default_factory=dict)
    models: dict[str, HazardModel] = field(default_factory=dict)  # by rule, and the baseline
    held_out: dict[str, FoldFits] = field(default_factory=dict)  # likewise
    # Where the leader is credited: by each other rule that has an effect, the best predictor first.
    pairs: dict[str, Pair] = field(default_factory=dict)

    @property
    def ranked(self) -> list[RuleTest]:
        """The rules whose effect has the right sign, from the least held-out loss."""
        tests = (t for t in self.tests.values() if t.as_predicted and t.effect.direction)
        return sorted(tests, key=lambda test: test.held_out_change)

    @property
    def leader(self) -> RuleTest | None:
        return next(iter(self.ranked), None)

    @property
    def credited(self) -> list[RuleTest]:
        """The credited rules, from the least held-out loss."""
        return [test for test in self.ranked if test.credited]

    @property
    def best(self) -> str:
        """The name of the leader if it is credited, or else the baseline's."""
        return self.leader.rule.name if self.leader and self.leader.credited else BASELINE

    @property
    def model(self) -> HazardModel | None:
        """The model of `best`; None where there is no verdict."""
        return self.models.get(self.best)

    @property
    def tied(self) -> list[str]:
        """The leader and the rivals beside which it adds nothing; empty if there are none."""
        rivals = [
            name
            for name, pair in self.pairs.items()
            if not _adds(self.tests[self.best].rule, pair.leader)
        ]
        return [self.best, *rivals] if rivals else []

    @property
    def supported(self) -> str | None:
        """The rule that is named, or "rank_only" for none. None for a tie, or with no verdict."""
        return None if self.problem or self.tied else self._published_name(self.best)

    @property
    def together(self) -> dict[str, Effect]:
        """The leader's effect beside the runner-up, and each rival's beside the leader."""
        rivals = {name: pair.rival for name, pair in self.pairs.items()}
        return rivals and {self.best: next(iter(self.pairs.values())).leader} | rivals

    @property
    def held_out_loss(self) -> float:
        """The baseline's log loss for a visit."""
        return self.held_out[BASELINE].loss if self.held_out else np.nan

    def credits(self, rule: str) -> bool:
        return rule in self.tests and self.tests[rule].credited

    def still_adds(self, rule: str) -> bool:
        """Whether a rule of `together` keeps its effect there."""
        return _adds(self.tests[rule].rule, self.together[rule])

    def as_json(self) -> dict[str, Any]:
        sds = self.model.random_sds() if self.model else {}
        controls = self.model.control_effects() if self.model else {}
        return {
            "rows": len(self.rows),
            "stops": int(self.rows.stop.sum()),
            "problem": self.problem or None,
            "leader": self.leader and self.leader.rule.name,
            "effects": {name: test.as_json() for name, test in self.tests.items()},
            "together": {
                name: effect.as_json() | {"still_adds": self.still_adds(name)}
                for name, effect in self.together.items()
            },
            "controls": {name: effect.as_json() for name, effect in controls.items()},
            "held_out_loss": self.held_out_loss,
            **{
                f"{factor}_sd": round(sds.get(factor, (0.0, 1))[0], 3) if self.model else None
                for factor in (PARTICIPANT, PARAGRAPH)
            },
        }

    def _published_name(self, name: str) -> str:
        return (name in self.tests and self.tests[name].rule.supported_as) or name


def compare(
    rows: StopRows, rules: Mapping[str, Rule], seed: int = 0, progress: Progress = silent
) -> Comparison:
    """Tests each rule on the rows. `seed` fixes the folds of participants."""
    if problem := _obstacle(rows):
        return Comparison(rows, problem)
    try:
        found = _each_alone(rows, rules, seed, part(progress, 0, _ALONE))
        return replace(found, pairs=_pairs(found, part(progress, _ALONE, 1)))
    except (NotConverged, np.linalg.LinAlgError):
        return Comparison(rows, "the model of stopping did not converge")


def _obstacle(rows: StopRows) -> str:
    if (stops := int(rows.stop.sum())) < FEWEST_STOPS:
        return f"too few visits ended before the text did: {stops}, where {FEWEST_STOPS} are needed"
    if stops == len(rows):
        return "every visit ended on the first fixation at which it could"
    factors = PARTICIPANT, PARAGRAPH, slope_factors(rows)[1]
    participants, paragraphs, goals = (factor_levels(rows, f).max() + 1 for f in factors)
    if participants * paragraphs > _MOST_CELLS:
        return f"participants × paragraphs is over {_MOST_CELLS:,}, the limit"
    if factors[2] != PARAGRAPH and goals > _MOST_GOALS:
        return f"there are over {_MOST_GOALS:,} goals, the limit"
    return ""


def _each_alone(
    rows: StopRows, rules: Mapping[str, Rule], seed: int, progress: Progress
) -> Comparison:
    baseline = Baseline.of(rows)
    groups = Groups.of(rows.participant[rows.first], seed, draws=0)
    testable = [name for name in rules if not baseline.spans(rows.evidence[name])]
    models: dict[str, HazardModel] = {}
    held_out = {}
    for n, name in enumerate([BASELINE, *testable]):
        step = part(progress, n / (len(testable) + 1), (n + 1) / (len(testable) + 1))
        models[name] = HazardModel(rows, baseline, [name] if n else [], models.get(BASELINE), step)
        held_out[name] = models[name].held_out(groups, step)
    effects = dict.fromkeys(rules, Effect())
    effects |= {name: models[name].effect(name, models[BASELINE]) for name in testable}
    tests = {}
    for name, p in zip(rules, holm(np.array([one.p for one in effects.values()])), strict=True):
        test = RuleTest(rules[name].with_step(rows.evidence[name]), effects[name], float(p), np.nan)
        if name in models:
            sds = {factor: sd for factor, (sd, _) in models[name].random_sds(name).items()}
            change = held_out[name].loss - held_out[BASELINE].loss
            test = replace(test, held_out_change=change, slope_sds=sds)
        # A rule of ours cannot know the future, but a user's can.
        if test.significant and not test.effect.bounded and name not in RULES:
            problem = (
                f"the model did not converge, because “{name}” tells some stops from other "
                "fixations without fail. Check that it is not worked out from what followed"
            )
            return Comparison(rows, problem)
        tests[name] = test
    return Comparison(rows, "", tests, models, held_out)


def _pairs(found: Comparison, progress: Progress) -> dict[str, Pair]:
    if found.best == BASELINE:
        return {}
    # Uncorrected: a correction would here make it easier to name a rule, and not harder.
    rivals = [test.rule.name for test in found.ranked[1:] if test.effect.p < LEVEL]
    alone, pairs = found.models[found.best], {}
    for n, name in enumerate(rivals):
        step = part(progress, n / len(rivals), (n + 1) / len(rivals))
        joint = HazardModel(found.rows, alone.baseline, [found.best, name], alone, step)
        pairs[name] = Pair(joint.effect(found.best, found.models[name]), joint.effect(name, alone))
    return pairs


def _as_predicted(rule: Rule, effect: Effect) -> bool:
    return rule.sign in (0, effect.direction)


def _adds(rule: Rule, beside_another: Effect) -> bool:
    return bool(beside_another.p < LEVEL) and _as_predicted(rule, beside_another)


def holm(p: Floats) -> Floats:
    """The p values, corrected for the tests along the last axis. NaN is a test not made."""
    order = np.argsort(p, axis=-1)  # with NaN last
    remaining = np.isfinite(p).sum(axis=-1, keepdims=True) - np.arange(p.shape[-1])
    corrected = np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1)
    return np.take_along_axis(np.minimum(corrected, 1), np.argsort(order, axis=-1), -1)
