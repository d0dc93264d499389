"""The visits that a rule is fitted to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay.models import gap
from replay.models.analysis import Analysis
from replay.study import ragged
from replay.study.ragged import Bools, Floats, Ints


@dataclass(frozen=True)
class Sample:
    # By fixation; those without a Gap are skipped.
    rank: Ints
    gap: Floats
    successes: Floats
    failures: Floats
    # By visit.
    offsets: Ints
    visit: Ints  # in the analysis
    participant: Ints
    abandoned: Bools  # before the end of the text
    censored: Bools  # the search was cut off there, so a model that goes on makes no error

    def __len__(self) -> int:
        return len(self.visit)

    @cached_property
    def owner(self) -> Ints:
        return ragged.owners(self.offsets)

    @property
    def last(self) -> Ints:
        return self.offsets[1:] - 1

    @cached_property
    def stop(self) -> Ints:
        return np.asarray(self.rank[self.last])

    def take(self, visits: Ints) -> "Sample":
        owner, rows = ragged.expand(self.offsets[visits], self.offsets[visits + 1])
        return Sample(
            self.rank[rows],
            self.gap[rows],
            self.successes[rows],
            self.failures[rows],
            ragged.bounds(owner, len(visits)),
            self.visit[visits],
            self.participant[visits],
            self.abandoned[visits],
            self.censored[visits],
        )

    def line_stops(self, slope: float, intercept: float) -> Floats:
        return gap.stops(self.rank, self.gap, self.offsets, slope, intercept)

    def errors(self, stops: Floats) -> Floats:
        return np.where(self.censored & (stops > self.stop), 0, abs(stops - self.stop))


def first_visits(analysis: Analysis, condition: str) -> Ints:
    counted = analysis.counted_visits
    wanted = analysis.trace.visits.number[counted] == 1
    if condition != "all":
        wanted &= analysis.decisions.condition[counted] == gap.CONDITIONS.index(condition)
    return np.asarray(counted[wanted])


def sample_of(analysis: Analysis, condition: str) -> Sample:
    visits, decisions = analysis.trace.visits, analysis.decisions
    chosen = first_visits(analysis, condition)
    chosen = chosen[~np.isnan(decisions.gap[visits.last[chosen]])]
    owner, rows = ragged.expand(visits.offsets[chosen], visits.offsets[chosen + 1])
    owner, rows = (values[~np.isnan(decisions.gap[rows])] for values in (owner, rows))
    participant = ragged.codes(analysis.study.tables.showings.table["participant"])
    return Sample(
        decisions.rank[rows],
        decisions.gap[rows],
        decisions.successes[rows],
        decisions.failures[rows],
        ragged.bounds(owner, len(chosen)),
        chosen,
        participant[visits.showing[chosen]],
        ~analysis.reached_end[chosen],
        np.zeros(len(chosen), bool),
    )
