"""Kantor's searcher against logs of real searches, each a run of successes and failures."""

from typing import Any

import numpy as np

from replay.models import kantor
from replay.models.fitting import comparison, report
from replay.models.fitting.sample import Sample
from replay.progress import Progress, silent
from replay.study import ragged


def fit_log(
    searches: list[str], censored_at: int = 0, seed: int = 0, progress: Progress = silent
) -> dict[str, Any]:
    """A search of `censored_at` events ran out of items, and so did not quit. 0 means none did."""
    paths = [path for search in searches if len((path := np.array(kantor.path(search))[:, 1:])[0])]
    successes, failures = np.concatenate([np.zeros((2, 0)), *paths], axis=1)
    lengths = np.array([path.shape[1] for path in paths], int)
    offsets, each = np.append(0, np.cumsum(lengths)), np.arange(len(paths))
    rank = ragged.occurrence(ragged.owners(offsets))
    censored = (lengths >= censored_at) & (censored_at > 0)
    sample = Sample(
        rank, np.zeros(len(rank)), successes, failures, offsets, each, each * 0, ~censored, censored
    )
    compared = comparison.compare(sample, ("rank_only", "random", "kantor"), seed, 1000, progress)
    success = successes > np.where(rank > 1, np.roll(successes, 1), 0)
    early = success[sample.last[~censored]]
    share = float(early.mean()) if len(early) else np.nan
    return {
        "searches": len(sample),
        "censored": int(censored.sum()),
        "stops_after_success": share,
        "success_rate": float(success.mean()),
        "models": compared.scores,
        "supported": compared.supported,
        "verdict": f"{len(sample):,} searches, of which {censored.sum():,} ran out of items. "
        f"{report.verdict(compared)} Of {len(early)} stops, {share:.0%} follow a success "
        f"({success.mean():.0%} of all events are successes); Kantor's searcher never does.",
    }
