"""López-Orozco's rule: stop at the first rank with Gap > Gap₀."""

from dataclasses import dataclass

import numpy as np

from replay import ragged
from replay.arrays import Floats, Ints
from replay.semantics.space import DECIMALS
from replay.stopping import frontier
from replay.stopping.error_surface import Family
from replay.stopping.rule import Model, Rule, Stop, Threshold, TrainingSet
from replay.stopping.sample import History, Sample
from replay.study.settings import Settings

CONDITIONS = ("strong", "between", "weak", "none")
STRONG, BETWEEN, WEAK, NONE = range(len(CONDITIONS))
_SLOPES = 240  # tried by the direct fit
_SLIGHT = 0.1  # the share of the stop by which Gap must be able to move it


def gap(prior_sim: Floats, sim: Floats) -> Floats:
    """Gap: how far this paragraph's similarity to the goal is from the previous paragraph's."""
    return np.round(abs(prior_sim - sim), DECIMALS)


def gap0(rank: Ints | Floats, slope: float, intercept: float) -> Floats:
    """Gap₀ at each rank: the Gap above which the reader stops."""
    return np.round(slope * rank + intercept, DECIMALS)


def condition(sim: Floats, settings: Settings) -> Ints:
    """For each similarity, an index into `CONDITIONS`."""
    tests = [np.isnan(sim), sim > settings.strong, sim < settings.weak]
    return np.select(tests, [NONE, STRONG, WEAK], BETWEEN)


def stops(rank: Ints, gaps: Floats, offsets: Ints, slope: float, intercept: float) -> Floats:
    """(visits,) the rank at which the line stops, from the (fixations,) ranks and Gaps.

    If the reader leaves first, the model goes on with the last Gap.
    """
    crossed = ragged.first_true(gaps > gap0(rank, slope, intercept), offsets)
    last = offsets[1:] - 1
    later = np.full(len(last), np.nan)
    if slope < 0:
        # The division may round either way, so the rule itself decides between its neighbours.
        later = np.round((gaps[last] - intercept) / slope)
        later += ~(gaps[last] > gap0(later, slope, intercept))
    return np.where(crossed >= 0, ragged.take_or_nan(rank, crossed), later)


@dataclass(frozen=True)
class GapLine(Threshold):
    """The stopping line Gap₀ = slope·Rank + intercept."""

    slope: float
    intercept: float

    @staticmethod
    def of(settings: Settings) -> "GapLine":
        return GapLine(settings.slope, settings.intercept)

    def stops(self, history: History) -> Floats:
        """(visits,) the rank at which this line stops each visit."""
        return stops(history.rank, history.gap, history.offsets, self.slope, self.intercept)

    def errors(self, sample: Sample) -> Floats:
        return sample.errors(self.stops(sample))

    @property
    def upright(self) -> bool:
        """Whether Gap's whole range moves the stop so little that this is really a fixed rank."""
        return abs(self.slope) > 1 or self.intercept > 1 / _SLIGHT

    def describe(self) -> str:
        if self.upright and self.slope:
            return f"Rank ≈ {(0.5 - self.intercept) / self.slope:.0f}, whatever the Gap"
        return f"Gap > {self.slope:.3f}·Rank + {self.intercept:.3f}".replace("-", "−")

    def as_settings(self, settings: Settings) -> dict[str, object]:
        return {name: float(f"{value:.6g}") for name, value in self.parameters.items()}


def lines_to_try(sample: Sample) -> Family:
    """The stopping lines among which the direct fit searches.

    Gap > Gap₀ is Rank + w·Gap > T, with w = −1/slope and T = intercept·w.
    """
    typical_stop = float(np.median(sample.stop))
    # From near 0, where Gap counts for nothing, to six typical stops, where it rules alone.
    weights = typical_stop * (np.geomspace(1, 9, _SLOPES + 1)[1:] - 1) * 0.75
    # The thresholds tried follow the line through the usual last Gap, with room for steep ones.
    usual_gap = np.median(sample.gap[sample.last])
    lowest = weights * usual_gap - 0.25 * np.maximum(weights - typical_stop, 0)
    return Family(sample.rank.astype(float), sample.gap, weights, lowest)


def _published(training: TrainingSet, weights: Floats) -> list[GapLine]:
    return [GapLine.of(Settings())] * len(weights)


def _frontier(training: TrainingSet, weights: Floats) -> list[GapLine | None]:
    def line(of_visits: Floats) -> GapLine | None:
        try:
            return GapLine(*frontier.learn(training.sample, of_visits).line())
        except frontier.NoFrontier:
            return None

    return [line(of_visits) for of_visits in training.visit_weights(weights)]


def _direct(training: TrainingSet, weights: Floats) -> list[GapLine]:
    best = training.surface(lines_to_try).best(weights)
    return [GapLine(-1 / weight, threshold / weight) for weight, threshold in best]


RULE = Rule(
    "gap",
    lambda fixations: fixations["gap"],
    sign=1,
    label="Gap",
    evidence_label="Gap",
    step=0.1,
    typical=0.5,
    usual_effect=1.5,
    stop=Stop(
        lambda history, settings: GapLine.of(settings).stops(history),
        settings=("slope", "intercept"),
        label="Gap",
        action="Gap's Stop",
        key="M",
        colour="model",
        shape="diamond",
    ),
    models=(
        Model("published", "Published line", _published, colour="ink", dash=(1.5, 2)),
        Model(
            "frontier",
            "Paper's procedure",
            _frontier,
            most_draws=200,
            colour="regression",
            dash=(5, 2),
        ),
        Model("direct", "Least-error line", _direct, most_draws=100_000, colour="reader"),
    ),
    settings=("Stopping line", ("slope", "intercept", "rank")),
    supported_as="direct",
)
