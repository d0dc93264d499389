"""What a stopping rule is made of. Each rule has a module, and is listed in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

from replay.arrays import Floats, Ints
from replay.progress import Progress, silent
from replay.stopping.error_surface import Family, Surface, error_surface
from replay.stopping.sample import History, Sample
from replay.study.settings import Settings


@dataclass(frozen=True)
class Threshold(ABC):
    """A rule's fitted parameters, which are the fields of a subclass."""

    @property
    def parameters(self) -> dict[str, float]:
        return asdict(self)

    @abstractmethod
    def errors(self, sample: Sample) -> Floats:
        """(visits,) how many ranks its stop lies from the reader's."""

    @abstractmethod
    def describe(self) -> str:
        """As a formula, for tables."""

    def as_settings(self, settings: Settings) -> dict[str, object]:
        """The changes to `settings` that make the replay stop by it."""
        return {}


@dataclass(frozen=True)
class TrainingSet:
    """Visits in groups. Weighting the groups gives a fold, or a bootstrap draw."""

    sample: Sample
    group: Ints  # (visits,)
    progress: Progress = silent
    _surfaces: dict[object, Surface] = field(default_factory=dict)

    def surface(self, family: Callable[[Sample], Family]) -> Surface:
        """Worked out once, as every fold and draw is a weighted sum of it."""
        if family not in self._surfaces:
            found = error_surface(self.sample, family(self.sample), self.group, self.progress)
            self._surfaces[family] = found
        return self._surfaces[family]

    def visit_weights(self, weights: Floats) -> Iterator[Floats]:
        """(visits,) for each row of (fits, groups) weights."""
        for n, row in enumerate(weights):
            self.progress(n / len(weights), "Fitting thresholds")
            yield row[self.group]


@dataclass(frozen=True)
class Model:
    """One way to set a rule's threshold. The paper's score compares these."""

    name: str  # in fit.json
    label: str  # in tables and legends
    # From (fits, groups) weights, a threshold for each row; None where there is none.
    learn: Callable[[TrainingSet, Floats], Sequence[Threshold | None]]
    most_draws: int = 0  # of the bootstrap, for its parameters' intervals
    colour: str = "muted"  # of the theme
    dash: tuple[float, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """The number that a rule's reader watches."""

    label: str  # in sentences
    sign: int  # 1 if more of it should make a stop likelier, -1 if less should, 0 if either
    step: float  # the difference for which an odds ratio is quoted
    values: Callable[[History, Settings], Floats]  # (fixations,)
    settings: tuple[str, ...] = ()  # that its values depend on
    # For simulated readers: a middling value, and the log odds for a unit unless one is given.
    typical: float = 0.0
    usual_effect: float = 0.0


@dataclass(frozen=True)
class Stop:
    """Where a rule stops under the study's settings, and how the replay shows that."""

    ranks: Callable[[History, Settings], Floats]  # (visits,), NaN where it never stops
    settings: tuple[str, ...]  # those that set its threshold
    label: str  # in legends
    action: str  # in the Play menu
    key: str
    colour: str  # of the theme
    shape: Literal["diamond", "triangle", "circle"]


@dataclass(frozen=True)
class Rule:
    name: str  # in options, keys and columns
    label: str  # in sentences
    evidence: Evidence | None = None
    stop: Stop | None = None
    models: tuple[Model, ...] = ()
    # The heading of its settings in the window, and their names.
    settings: tuple[str, tuple[str, ...]] | None = None
    supported_as: str = ""  # its name in fit.json's `supported`, if not `name`
