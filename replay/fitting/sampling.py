"""The visits of a study that rules are fitted to."""

import numpy as np

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Ints
from replay.stopping import gap
from replay.stopping.sample import Sample


def first_visits(analysis: Analysis, condition: str) -> Ints:
    counted = analysis.counted_visits
    wanted = analysis.trace.visits.number[counted] == 1
    if condition != "all":
        wanted &= analysis.decisions.condition[counted] == gap.CONDITIONS.index(condition)
    return np.asarray(counted[wanted])


def visits_with_gap(analysis: Analysis, condition: str) -> Ints:
    """The first visits that have one by their end."""
    chosen = first_visits(analysis, condition)
    return chosen[~np.isnan(analysis.decisions.gap[analysis.trace.visits.last[chosen]])]


def sample_of(analysis: Analysis, condition: str) -> Sample:
    visits, decisions = analysis.trace.visits, analysis.decisions
    chosen = visits_with_gap(analysis, condition)
    owner, rows = ragged.expand_ranges(visits.offsets[chosen], visits.offsets[chosen + 1])
    owner, rows = (values[~np.isnan(decisions.gap[rows])] for values in (owner, rows))
    participant = ragged.group_ids(analysis.study.tables.presentations.table["participant"])
    return Sample(
        decisions.rank[rows],
        decisions.gap[rows],
        decisions.successes[rows],
        decisions.failures[rows],
        decisions.recent_failures[rows],
        ragged.group_offsets(owner, len(chosen)),
        chosen,
        participant[visits.presentation[chosen]],
        ~analysis.finished[chosen],
        np.zeros(len(chosen), bool),
    )
