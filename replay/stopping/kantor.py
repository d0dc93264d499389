"""Kantor's rule, among words: stop once the searcher's mean belief is no longer above π."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from replay.arrays import Floats
from replay.stopping.error_surface import Family
from replay.stopping.rule import Model, Rule, Stop, Threshold, TrainingSet
from replay.stopping.sample import History, Sample
from replay.stopping.searcher import Searcher
from replay.study.settings import Settings

_LEAST_WORTH = 0.01  # of a success, in failures: it stands for none


@dataclass(frozen=True)
class QuittingLine(Threshold):
    """The line past which a searcher quits, in failures F and successes S.

    Its two numbers are all that data identify of a searcher: never a and b apart.
    """

    failures_per_success: float
    failures_tolerated: float

    def stops(self, history: History) -> Floats:
        """(visits,) the rank at which this line stops each visit.

        If the reader left first, each further rank counts as one failure.
        """
        net_failures = history.failures - self.failures_per_success * history.successes
        crossed = history.first_rank(net_failures > self.failures_tolerated)
        later = history.stop + np.floor(self.failures_tolerated - net_failures[history.last]) + 1
        return np.where(np.isnan(crossed), later, crossed)

    def errors(self, sample: Sample) -> Floats:
        return sample.errors(self.stops(sample))

    def describe(self) -> str:
        if self.failures_per_success <= _LEAST_WORTH:
            return f"F > {self.failures_tolerated:.2f}, whatever the successes"
        return f"F > {self.failures_per_success:.2f}·S + {self.failures_tolerated:.2f}"

    def as_settings(self, settings: Settings) -> dict[str, object]:
        per_success, tolerated = (Fraction(f"{value:.4f}") for value in self.parameters.values())
        return {"pi": 1 / (1 + per_success), "a": (tolerated + settings.b) / per_success}


def lines_to_try(sample: Sample) -> Family:
    """The quitting lines F − w·S > T among which the fit searches.

    A success is worth w failures, from a hundredth to thirty.
    """
    weights = np.r_[_LEAST_WORTH, np.arange(1, 61) / 20, np.geomspace(3.2, 30, 20)]
    return Family(sample.failures, -sample.successes, weights, np.zeros(len(weights)))


def _learn(training: TrainingSet, weights: Floats) -> list[QuittingLine]:
    return [QuittingLine(*line) for line in training.surface(lines_to_try).best(weights)]


def mean_belief(history: History, settings: Settings) -> Floats:
    """(fixations,) the searcher's expectation that the next word is a success."""
    a, b = float(settings.a), float(settings.b)
    return np.asarray((a + history.successes) / (a + b + history.successes + history.failures))


def _stops(history: History, settings: Settings) -> Floats:
    """(visits,) the rank at which the settings' searcher quits; NaN if the reader left first."""
    successes = np.nan_to_num(history.successes).astype(int)
    quits_from = Searcher.of_settings(settings).quitting_failures(successes)
    return history.first_rank(history.failures >= quits_from)


RULE = Rule(
    "kantor",
    lambda fixations: fixations["belief"],
    sign=-1,
    label="Kantor's rule",
    evidence_label="the searcher's belief",
    step=0.1,
    depends_on=("a", "b", "success"),
    typical=0.58,
    usual_effect=-6,
    stop=Stop(
        _stops,
        settings=("a", "b", "pi"),
        label="Kantor",
        action="Kantor's Stop",
        key="K",
        colour="kantor",
        shape="triangle",
    ),
    models=(
        Model("kantor", "Kantor's line", _learn, most_draws=100_000, colour="kantor", dash=(3, 3)),
    ),
    settings=("Kantor's searcher", ("a", "b", "pi", "success", "paragraph_events")),
)
