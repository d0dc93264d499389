"""The rival stopping rules. Each learns from weighted groups of visits, and is scored alike."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay.models.fitting import frontier, thresholds
from replay.models.fitting.sample import Sample
from replay.models.fitting.thresholds import Family, Surface
from replay.progress import Progress, silent
from replay.study.ragged import Floats, Ints
from replay.study.settings import Settings

MODELS = ("published", "frontier", "direct", "rank_only", "random", "kantor")
LINES = MODELS[:3]
Rule = dict[str, float]  # empty where a model has no fit
_CHANCES = np.geomspace(1e-4, 1, 1500)


@dataclass(frozen=True)
class Teacher:
    """Fits the models to any weighting of a sample's groups: a fold, or a bootstrap draw."""

    sample: Sample
    group: Ints
    progress: Progress = silent

    @cached_property
    def gap_surface(self) -> Surface:
        return thresholds.surface(
            self.sample, Family.of_gap(self.sample), self.group, self.progress
        )

    @cached_property
    def kantor_surface(self) -> Surface:
        return thresholds.surface(
            self.sample, Family.of_kantor(self.sample), self.group, self.progress
        )

    def learn(self, model: str, counts: Floats) -> list[Rule]:
        """A rule for each row of how often each group counts."""
        if model == "direct":
            found = zip(*self.gap_surface.best(counts), strict=True)
            return [{"slope": -1 / w, "intercept": t / w} for w, t in found]
        if model == "kantor":
            found = zip(*self.kantor_surface.best(counts), strict=True)
            return [{"failures_per_success": w, "failures_tolerated": t} for w, t in found]
        rules = []
        for n, row in enumerate(counts):
            self.progress(n / len(counts), f"Fitting {model}")
            rules.append(self._learn(model, row[self.group]))
        return rules

    def _learn(self, model: str, weights: Floats) -> Rule:
        if model == "published":
            return {"slope": Settings().slope, "intercept": Settings().intercept}
        if model == "frontier":
            try:
                slope, intercept = frontier.learn(self.sample, weights).line()
            except frontier.NoFrontier:
                return {}
            return {"slope": slope, "intercept": intercept}
        stops, kind = np.unique(self.sample.stop * 2 + self.sample.censored, return_inverse=True)
        (stop, censored), often = np.divmod(stops, 2), np.bincount(kind, weights)
        if model == "rank_only":
            # The median stop, with searches that were cut off counted as longer.
            miss = stop[:, None] - stop
            totals = abs(miss) * ~((miss > 0) & (censored > 0)) @ often
            return {"rank": float(stop[totals.argmin()])}
        totals = random_error(_CHANCES[:, None], stop, censored) @ often
        return {"p": float(_CHANCES[totals.argmin()])}


def random_error(p: Floats, stop: Ints, censored: Ints) -> Floats:
    """The exact expected error of stopping with chance p after each rank."""
    late = (1 - p) ** stop / p
    return np.asarray(stop - 1 / p + late * (2 - censored))


def stops(model: str, rule: Rule, sample: Sample) -> Floats:
    if not rule:
        return np.full(len(sample), np.nan)
    if model in LINES:
        return sample.line_stops(rule["slope"], rule["intercept"])
    if model == "kantor":
        return thresholds.kantor_stops(
            sample, rule["failures_per_success"], rule["failures_tolerated"]
        )
    return np.full(len(sample), rule["rank"])


def errors(model: str, rule: Rule, sample: Sample) -> Floats:
    if model == "random":
        return random_error(np.array(rule["p"]), sample.stop, sample.censored)
    return sample.errors(stops(model, rule, sample))
