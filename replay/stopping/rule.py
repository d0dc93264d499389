"""What a stopping rule is made of. Replay's own rules are listed in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from replay.arrays import Floats, Ints
from replay.errors import InputError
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
        """(visits,) how many ranks this threshold's stop lies from the reader's."""

    @abstractmethod
    def describe(self) -> str:
        """The threshold as a formula, for tables."""

    def as_settings(self, settings: Settings) -> dict[str, object]:
        """The changes to `settings` that make the replay stop by this threshold."""
        return {}


@dataclass(frozen=True)
class TrainingSet:
    """The visits that thresholds are fitted to, in groups.

    Weighting the groups gives a fold, or a bootstrap draw.
    """

    sample: Sample
    group: Ints  # (visits,)
    progress: Progress = silent
    _surfaces: dict[object, Surface] = field(default_factory=dict)

    def surface(self, family: Callable[[Sample], Family]) -> Surface:
        """The error surface of a family of scores.

        It is worked out once, as every fold and draw is a weighted sum of it.
        """
        if family not in self._surfaces:
            found = error_surface(self.sample, family(self.sample), self.group, self.progress)
            self._surfaces[family] = found
        return self._surfaces[family]

    def visit_weights(self, weights: Floats) -> Iterator[Floats]:
        """Yield the (visits,) weights for each row of (fits, groups) weights, reporting
        progress."""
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
    """A stopping rule: the number that its reader watches, as a function of the fixations.

    Parameters
    ----------
    name : str
        Its name in tables and in fit.json.
    evidence : callable
        Takes a DataFrame with one row for each fixation of a visit, in the order of reading, and
        gives one number for each row. It must use no later row. "A rule of your own" in the manual
        lists the columns.
    sign : {1, -1, 0}, default 0
        1 if more evidence should make a stop likelier, -1 if less should, 0 if either may.
    label, evidence_label : str, optional
        What sentences and figures call the rule, and its evidence.
    step : float, optional
        The difference in evidence for which odds ratios are quoted. Else it suits the values.

    Examples
    --------
    >>> replay.Rule("long_looks", lambda fixations: fixations["duration"], sign=1).label
    '“long_looks”'
    """

    name: str
    evidence: Callable[[pd.DataFrame], Any]
    sign: int = 0
    _: KW_ONLY
    label: str = ""
    evidence_label: str = ""
    step: float | None = None
    # The rest is for Replay's own rules.
    depends_on: tuple[str, ...] = ()  # the settings that change its evidence
    # For simulated readers: a middling value, and the log odds for a unit unless one is given.
    typical: float | None = None
    usual_effect: float = 0.0
    stop: Stop | None = None
    models: tuple[Model, ...] = ()
    # The heading of its settings in the window, and their names.
    settings: tuple[str, tuple[str, ...]] | None = None
    supported_as: str = ""  # its name in fit.json's `supported`, if not `name`

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip() and callable(self.evidence)):
            raise InputError("A rule takes a name, and then a function of the table of fixations.")
        if self.sign not in (-1, 0, 1):
            raise InputError(f"The sign of the rule “{self.name}” must be 1, -1 or 0.")
        if self.step is not None and not self.step > 0:
            raise InputError(f"The step of the rule “{self.name}” must be above 0.")
        object.__setattr__(self, "label", self.label or f"“{self.name}”")
        object.__setattr__(self, "evidence_label", self.evidence_label or f"“{self.name}”")

    def values(self, fixations: pd.DataFrame) -> Floats:
        """The evidence at each of the fixations, with NaN where it is missing."""
        found = self.evidence(fixations.copy(deep=False))
        if isinstance(found, pd.Series):
            # Grouped windows come back group by group, with the rows' numbers as the last level.
            found = found.set_axis(found.index.get_level_values(-1))
            found = found.sort_index() if len(found) == len(fixations) else found
        try:
            values = pd.Series(found, copy=False).to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError):
            raise InputError(f"The rule “{self.name}” must give a column of numbers.") from None
        if len(values) != len(fixations):
            raise InputError(
                f"The rule “{self.name}” must give one number for each of the "
                f"{len(fixations):,} fixations, and gave {len(values):,}."
            )
        return np.where(np.isfinite(values), values, np.nan)

    def with_step(self, values: Floats) -> "Rule":
        """This rule, with a step that suits these values of its evidence if it had none."""
        return self if self.step else replace(self, step=_step_for(values[~np.isnan(values)]))


def _step_for(values: Floats) -> float:
    """A step for odds ratios that suits a rule's evidence.

    It is the difference, if the evidence has two values, or else the power of ten nearest to one
    SD.
    """
    distinct = np.unique(values)
    if len(distinct) <= 2:
        return float(np.ptp(distinct)) if len(distinct) == 2 else 1.0
    step = 10.0 ** round(np.log10(values.std()))
    return max(step, 1.0) if (distinct == np.round(distinct)).all() else step
