"""The stopping rules against logs of real searches, each a run of successes and failures."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from replay import parallel, ragged
from replay.fitting import comparison, paper_score, verdict
from replay.fitting.comparison import Comparison
from replay.fitting.fixation_table import searcher_columns
from replay.fitting.paper_score import PaperScore
from replay.fitting.stop_rows import StopRows
from replay.phrases import counted
from replay.progress import Progress, part, silent
from replay.stopping import baselines, kantor
from replay.stopping.registry import RULES
from replay.stopping.sample import Sample
from replay.stopping.searcher import event_counts
from replay.study.settings import Settings

_DRAWS = 1000
# The rules that a log of successes and failures can test, in a search's own terms.
_RULES = {
    "kantor": RULES["kantor"],
    "satisfaction": replace(
        RULES["satisfaction"], evidence_label="the number of relevant items found"
    ),
    "give_up": replace(RULES["give_up"], evidence_label="the run of irrelevant items"),
}


@dataclass(frozen=True)
class SearchFit:
    searches: int
    censored: int  # those that ran out of items
    stops_after_success: float  # as a share of the stops
    success_rate: float
    comparison: Comparison
    paper: PaperScore

    @property
    def verdict(self) -> str:
        stops = self.searches - self.censored
        after_success = (
            f"Of {counted(stops, 'stop')}, {self.stops_after_success:.0%} follow a success "
            f"({self.success_rate:.0%} of all events are successes); Kantor's searcher never does."
        )
        sentences = (
            verdict.headline(self.comparison, "Searchers"),
            verdict.other_rules(self.comparison, "Searchers"),
            f"{self.searches:,} searches, of which {self.censored:,} ran out of items.",
            after_success if stops else "",
        )
        return " ".join(filter(None, sentences))

    def as_json(self) -> dict[str, Any]:
        return {
            "searches": self.searches,
            "censored": self.censored,
            "stops_after_success": self.stops_after_success,
            "success_rate": self.success_rate,
            "supported": self.comparison.supported,
            "tied": self.comparison.tied,
            "verdict": self.verdict,
            "hazard": self.comparison.as_json(),
            "models": {name: score.as_json() for name, score in self.paper.scores.items()},
        }


@parallel.serial_matrix_products()
def fit_log(
    searches: list[str], censored_at: int, settings: Settings, progress: Progress = silent
) -> SearchFit:
    """Tests the rules on searches, each a run of S, F and N.

    A search of `censored_at` events ran out of items, and so did not quit. 0 means that none did.
    """
    sample = _sample(searches, censored_at)
    models = baselines.MODELS + kantor.RULE.models
    scored = paper_score.score_models(sample, models, 0, _DRAWS, part(progress, 0, 0.5))
    rows = _rows(sample, settings, censored_at)
    compared = comparison.compare(rows, _RULES, progress=part(progress, 0.5, 1))
    success = sample.successes > np.where(sample.rank > 1, np.roll(sample.successes, 1), 0)
    at_stops = success[sample.last[~sample.censored]]
    share = float(at_stops.mean()) if len(at_stops) else np.nan
    return SearchFit(
        len(sample), int(sample.censored.sum()), share, float(success.mean()), compared, scored
    )


def _sample(searches: list[str], censored_at: int) -> Sample:
    """The searches as a sample, with a visit for each search and a rank for each event."""
    counts = [np.array(event_counts(search))[:, 1:] for search in searches if search]
    successes, failures = np.concatenate([np.zeros((2, 0)), *counts], axis=1)
    lengths = np.array([search.shape[1] for search in counts], int)
    offsets = np.append(0, np.cumsum(lengths))
    search = ragged.group_of_rows(offsets)
    new_run = ragged.run_starts(search, successes)
    # A run of failures opens with the search or with a success, which adds no failure.
    before_run = np.where(ragged.run_starts(search), 0, failures)[new_run][np.cumsum(new_run) - 1]
    censored = (lengths >= censored_at) & (censored_at > 0)
    return Sample(
        rank=ragged.occurrence(search),
        gap=np.full(len(search), np.nan),
        successes=successes,
        failures=failures,
        recent_failures=failures - before_run,
        offsets=offsets,
        visit=np.arange(len(lengths)),
        participant=np.zeros(len(lengths), int),
        abandoned=~censored,
        censored=censored,
    )


def _rows(sample: Sample, settings: Settings, censored_at: int) -> StopRows:
    """A log's rows. It names neither searchers nor lists, so there are no random effects."""
    events = pd.DataFrame(searcher_columns(sample, settings))
    search, nobody = sample.visit_of_fixation, np.zeros(len(sample.rank), int)
    rows = StopRows(
        search,
        fixation=sample.rank,
        stop=sample.rank == sample.stop[search],
        rank=sample.rank,
        words=sample.rank,
        length=np.full(len(search), sample.rank.max()),
        participant=nobody,
        paragraph=nobody,
        goal=nobody,
        evidence={name: rule.values(events) for name, rule in _RULES.items()},
    )
    return rows.take(sample.rank < censored_at) if censored_at else rows
