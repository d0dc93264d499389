"""Which rule readers follow, from a hazard model: the chance of stopping at each fixation.

Each rule adds its evidence to a baseline that knows how much has been read. It is credited if its
effect has the predicted sign at the 5% level, after Holm's correction, and it lowers the log loss
on held-out participants. Nothing that comes after a fixation is used to judge it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats
from replay.fitting import mixed_model
from replay.fitting.baseline import Baseline
from replay.fitting.mixed_model import Estimate, NotConverged, Observations
from replay.fitting.resampling import Groups, Interval
from replay.fitting.stop_rows import StopRows
from replay.progress import Progress, part, silent
from replay.stopping.rule import Rule

FEWEST_STOPS = 20
LEVEL = 0.05
BASELINE = "rank_only"
Z = 1.959963984540054  # standard errors on each side of a 95% interval
_UNBOUNDED = 2.0  # a standard error, in log odds for one SD, at which the data set no limit
_MOST_CELLS = 30_000_000  # participants × paragraphs


@dataclass(frozen=True)
class Effect:
    """In log odds for one unit of a rule's evidence. NaN where the data put no bound on it."""

    estimate: float = np.nan
    se: float = np.nan
    p: float = np.nan
    direction: int = 0  # 1 if more of the evidence makes a stop likelier

    @property
    def interval(self) -> Interval:
        return [self.estimate - Z * self.se, self.estimate + Z * self.se]

    @property
    def bounded(self) -> bool:
        return not np.isnan(self.estimate)

    def as_json(self) -> dict[str, Any]:
        return {"estimate": self.estimate, "se": self.se, "interval": self.interval, "p": self.p}


@dataclass(frozen=True)
class RuleTest:
    rule: Rule
    effect: Effect  # when it is added alone to the baseline
    corrected_p: float  # by Holm's method
    held_out_change: float  # in the log loss for a visit, from the baseline's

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
        return self.effect.as_json() | found | {"credited": self.credited}


class HazardModel:
    """The baseline, with the evidence of some rules."""

    def __init__(
        self,
        rows: StopRows,
        baseline: Baseline,
        rules: Sequence[str] = (),
        simpler: "HazardModel | None" = None,
        progress: Progress = silent,
    ) -> None:
        self.rows, self.baseline, self.rules, self.simpler = rows, baseline, tuple(rules), simpler
        self.means = np.array([rows.evidence[name].mean() for name in rules])
        self.sds = np.array([rows.evidence[name].std() for name in rules])
        near = simpler.estimate if simpler else None
        self.estimate: Estimate = mixed_model.fit(self.observations(), near, progress)

    def observations(self) -> Observations:
        """Made anew each time, as a copy for every model would fill the memory."""
        rows, evidence = self.rows, zip(self.rules, self.means, self.sds, strict=True)
        scaled = (((rows.evidence[name] - mean) / sd)[:, None] for name, mean, sd in evidence)
        predictors = self.baseline.predictors, *scaled
        levels = (ragged.group_ids(ids[rows.first]) for ids in (rows.participant, rows.paragraph))
        participant, paragraph = levels
        return Observations(
            rows.stop.astype(float), predictors, rows.offsets, participant, paragraph
        )

    def effect(self, rule: str) -> Effect:
        n = self.rules.index(rule)
        place = n - len(self.rules)
        estimate, variance = (
            self.estimate.coefficients[place],
            self.estimate.covariance[place, place],
        )
        se, direction = float(np.sqrt(variance)), int(np.sign(estimate))
        if se < _UNBOUNDED:
            p = 2 * scipy.special.ndtr(-abs(estimate) / se)
            return Effect(
                float(estimate / self.sds[n]), float(se / self.sds[n]), float(p), direction
            )
        if len(self.rules) > 1 or not self.simpler:
            return Effect()
        # Wald's test fails where the evidence parts stops from the rest; the likelihood's holds.
        gain = max(self.estimate.log_likelihood - self.simpler.estimate.log_likelihood, 0)
        return Effect(p=float(scipy.special.chdtrc(1, 2 * gain)), direction=direction)

    def held_out_loss(self, groups: Groups, progress: Progress) -> float:
        """The log loss for a visit, with each fold predicted from the others."""
        data, log_odds = self.observations(), np.empty(len(self.rows))
        for n, weights in enumerate(groups.training):
            progress(n / len(groups.training), "Predicting held-out participants")
            training = replace(data, weight=weights[groups.of_visit])
            fitted = mixed_model.refit(training, self.estimate)
            of_paragraphs = replace(fitted, sd=fitted.sd * (0, 1)).log_odds(data)
            np.copyto(log_odds, of_paragraphs, where=np.equal(training.row_weight, 0))
        losses = mixed_model.held_out_losses(data, log_odds, float(self.estimate.sd[0]))
        return float(losses.sum() / len(data.participant))


@dataclass(frozen=True, eq=False)
class Comparison:
    rows: StopRows
    problem: str = ""  # why there is no verdict
    tests: dict[str, RuleTest] = field(default_factory=dict)
    together: dict[str, Effect] = field(default_factory=dict)  # of the credited rules, if several
    models: dict[str, HazardModel] = field(default_factory=dict)  # by rule, and the baseline
    held_out_loss: float = np.nan  # the baseline's, for a visit
    folds: int = 0

    @property
    def credited(self) -> list[RuleTest]:
        """From the least held-out loss."""
        tests = (test for test in self.tests.values() if test.credited)
        return sorted(tests, key=lambda test: test.held_out_change)

    @property
    def best(self) -> str:
        """The name of the best credited rule, or else the baseline's."""
        return next((test.rule.name for test in self.credited), BASELINE)

    @property
    def model(self) -> HazardModel | None:
        return self.models.get(self.best)

    @property
    def supported(self) -> str | None:
        """The best credited rule, or "rank_only". None where there is no verdict."""
        if self.problem:
            return None
        best = (test.rule.supported_as or test.rule.name for test in self.credited)
        return next(best, BASELINE)

    def credits(self, rule: str) -> bool:
        return rule in self.tests and self.tests[rule].credited

    def still_adds(self, rule: str) -> bool:
        """Whether it does beside the other credited rules."""
        effect = self.together[rule]
        return effect.p < LEVEL and _as_predicted(self.tests[rule].rule, effect)

    def as_json(self) -> dict[str, Any]:
        sds = self.model.estimate.sd.round(3).tolist() if self.model else [None, None]
        return {
            "rows": len(self.rows),
            "stops": int(self.rows.stop.sum()),
            "problem": self.problem or None,
            "effects": {name: test.as_json() for name, test in self.tests.items()},
            "together": {
                name: effect.as_json() | {"still_adds": self.still_adds(name)}
                for name, effect in self.together.items()
            },
            "held_out_loss": self.held_out_loss,
            "participant_sd": sds[0],
            "paragraph_sd": sds[1],
        }


def compare(
    rows: StopRows, rules: Mapping[str, Rule], seed: int = 0, progress: Progress = silent
) -> Comparison:
    if (stops := int(rows.stop.sum())) < FEWEST_STOPS:
        return Comparison(
            rows,
            f"too few visits ended before the text did: {stops}, where {FEWEST_STOPS} are needed",
        )
    if stops == len(rows):
        return Comparison(rows, "every visit ended on its first fixation")
    if len(np.unique(rows.participant)) * len(np.unique(rows.paragraph)) > _MOST_CELLS:
        return Comparison(rows, f"participants × paragraphs is over {_MOST_CELLS:,}, the limit")
    try:
        return _compare(rows, rules, seed, progress)
    except (NotConverged, np.linalg.LinAlgError):
        return Comparison(rows, "the model of stopping did not converge")


def _compare(
    rows: StopRows, rules: Mapping[str, Rule], seed: int, progress: Progress
) -> Comparison:
    baseline = Baseline.of(rows)
    groups = Groups.of(rows.participant[rows.first], seed, draws=0)
    steps = [
        part(progress, n / (len(rules) + 1), (n + 1) / (len(rules) + 1))
        for n in range(len(rules) + 1)
    ]
    simplest = HazardModel(rows, baseline, progress=steps[0])
    baseline_loss = simplest.held_out_loss(groups, steps[0])

    models = {BASELINE: simplest}
    effects, changes = dict.fromkeys(rules, Effect()), dict.fromkeys(rules, np.nan)
    for name, step in zip(rules, steps[1:], strict=True):
        if not baseline.spans(rows.evidence[name]):
            model = models[name] = HazardModel(rows, baseline, [name], simplest, step)
            effects[name] = model.effect(name)
            changes[name] = model.held_out_loss(groups, step) - baseline_loss
    corrected = holm(np.array([effect.p for effect in effects.values()]))
    tests = {
        name: RuleTest(rules[name], effects[name], float(p), changes[name])
        for name, p in zip(rules, corrected, strict=True)
    }
    for name, test in tests.items():
        # A rule of ours cannot know the future, but a user's column can.
        if test.significant and not test.effect.bounded and not _sign(test.rule):
            problem = (
                f"the model did not converge, because “{name}” tells some stops from other "
                "fixations without fail. Check that it is not worked out from what followed"
            )
            return Comparison(rows, problem)

    found = Comparison(rows, "", tests, {}, models, baseline_loss, len(groups.training))
    credited = [test.rule.name for test in found.credited]
    if len(credited) > 1:
        joint = HazardModel(rows, baseline, credited, models[credited[0]], part(progress, 1, 1))
        found = replace(found, together={name: joint.effect(name) for name in credited})
    return found


def _sign(rule: Rule) -> int:
    return rule.evidence.sign if rule.evidence else 0


def _as_predicted(rule: Rule, effect: Effect) -> bool:
    return _sign(rule) in (0, effect.direction)


def holm(p: Floats) -> Floats:
    """Corrected for the tests along the last axis. NaN is one that could not be made."""
    order = np.argsort(p, axis=-1)  # with NaN last
    remaining = np.isfinite(p).sum(axis=-1, keepdims=True) - np.arange(p.shape[-1])
    corrected = np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1)
    return np.take_along_axis(np.minimum(corrected, 1), np.argsort(order, axis=-1), -1)
