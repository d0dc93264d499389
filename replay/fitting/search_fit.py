"""Kantor's searcher against logs of real searches, each a run of successes and failures."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from replay import ragged
from replay.fitting import comparison, report
from replay.fitting.comparison import Comparison
from replay.progress import Progress, silent
from replay.stopping import baselines, kantor
from replay.stopping.sample import Sample
from replay.stopping.searcher import event_counts


@dataclass(frozen=True)
class SearchFit:
    searches: int
    censored: int  # those that ran out of items
    stops_after_success: float  # as a share of the stops
    success_rate: float
    comparison: Comparison

    @property
    def verdict(self) -> str:
        return (
            f"{self.searches:,} searches, of which {self.censored:,} ran out of items. "
            f"{report.verdict(self.comparison)} Of {self.searches - self.censored} stops, "
            f"{self.stops_after_success:.0%} follow a success ({self.success_rate:.0%} of all "
            "events are successes); Kantor's searcher never does."
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "searches": self.searches,
            "censored": self.censored,
            "stops_after_success": self.stops_after_success,
            "success_rate": self.success_rate,
            "models": {name: score.as_json() for name, score in self.comparison.scores.items()},
            "supported": self.comparison.supported,
            "verdict": self.verdict,
        }


def fit_log(
    searches: list[str], censored_at: int = 0, seed: int = 0, progress: Progress = silent
) -> SearchFit:
    """A search of `censored_at` events ran out of items, and so did not quit. 0 means none did."""
    paths = [path for search in searches if len((path := np.array(event_counts(search))[:, 1:])[0])]
    successes, failures = np.concatenate([np.zeros((2, 0)), *paths], axis=1)
    lengths = np.array([path.shape[1] for path in paths], int)
    offsets, each = np.append(0, np.cumsum(lengths)), np.arange(len(paths))
    rank = ragged.occurrence(ragged.group_of_rows(offsets))
    censored = (lengths >= censored_at) & (censored_at > 0)
    sample = Sample(
        rank, np.zeros(len(rank)), successes, failures, offsets, each, each * 0, ~censored, censored
    )
    compared = comparison.compare(
        sample, baselines.RULE.models + kantor.RULE.models, seed, 1000, progress
    )
    success = successes > np.where(rank > 1, np.roll(successes, 1), 0)
    early = success[sample.last[~censored]]
    share = float(early.mean()) if len(early) else np.nan
    return SearchFit(len(sample), int(censored.sum()), share, float(success.mean()), compared)
