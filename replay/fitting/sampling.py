"""The visits of a study that rules are fitted to."""

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Ints
from replay.stopping import gap
from replay.stopping.sample import Sample


def participant_numbers(analysis: Analysis) -> Ints:
    """(presentations,) each one's participant, numbered from 0 in the order of their names."""
    names = analysis.study.tables.presentations.table["participant"]
    return np.asarray(pd.factorize(names, sort=True)[0])


def participant_names(analysis: Analysis) -> list[str]:
    """The name that each of `participant_numbers` stands for."""
    names = analysis.study.tables.presentations.table["participant"]
    return list(pd.factorize(names, sort=True)[1])


def first_visits(analysis: Analysis, condition: str) -> Ints:
    """The first visits in a condition that count, participant by participant.

    Going by their names keeps the order of the files from changing any split or fold.
    """
    counted = analysis.counted_visits
    wanted = analysis.trace.visits.number[counted] == 1
    if condition != "all":
        wanted &= analysis.decisions.condition[counted] == gap.CONDITIONS.index(condition)
    participant = participant_numbers(analysis)[analysis.trace.visits.presentation[counted[wanted]]]
    return np.asarray(counted[wanted][np.argsort(participant, kind="stable")])


def visits_with_gap(analysis: Analysis, condition: str) -> Ints:
    """The first visits that have a Gap by their end."""
    chosen = first_visits(analysis, condition)
    return chosen[~np.isnan(analysis.decisions.gap[analysis.trace.visits.last[chosen]])]


def sample_of(analysis: Analysis, condition: str) -> Sample:
    visits, decisions = analysis.trace.visits, analysis.decisions
    chosen = visits_with_gap(analysis, condition)
    owner, rows = ragged.expand_ranges(visits.offsets[chosen], visits.offsets[chosen + 1])
    owner, rows = (values[~np.isnan(decisions.gap[rows])] for values in (owner, rows))
    return Sample(
        decisions.rank[rows],
        decisions.gap[rows],
        decisions.successes[rows],
        decisions.failures[rows],
        decisions.recent_failures[rows],
        ragged.group_offsets(owner, len(chosen)),
        chosen,
        participant_numbers(analysis)[visits.presentation[chosen]],
        ~analysis.finished[chosen],
        np.zeros(len(chosen), bool),
    )
