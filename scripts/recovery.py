"""Simulates paper-sized studies as noisy as people, and prints what the hazard model makes of them.

python scripts/recovery.py [STUDIES] [--participants N] [--only WORD]
"""

import argparse
from collections import Counter

import numpy as np

import replay
from replay.fitting import comparison, stop_rows
from replay.simulation.simulate_options import ReaderOptions

KINDS: dict[str, dict[str, object]] = {
    "Gap": {"rule": "gap"},
    "Kantor's rule": {"rule": "kantor"},
    "rank alone": {"rule": "rank"},
    "words read alone": {"rule": "words"},
    "rank, paragraphs differing widely": {"rule": "rank", "paragraph_sd": 0.8},
    "words read, paragraphs differing widely": {"rule": "words", "paragraph_sd": 0.8},
}


def compare(study: replay.Study) -> comparison.Comparison:
    """As `replay.fit` does, without the paper's score."""
    analysis = replay.analyze(study)
    rules = stop_rows.rules_for(analysis, ())
    return comparison.compare(stop_rows.stop_rows(analysis, "strong", rules)[0], rules)


def row(name: str, found: list[comparison.Comparison], readers: ReaderOptions) -> str:
    named = ", ".join(f"`{k}` {n}" for k, n in Counter(c.supported for c in found).most_common())
    cells = [name, named, str(sum(bool(one.credited) for one in found)), "", ""]
    if true := readers.log_odds_per_unit:
        effects = [one.tests[readers.rule].effect for one in found if one.tests]
        cells[3] = f"{np.mean([effect.estimate for effect in effects]):.2f} (true {true:g})"
        cells[4] = str(sum(e.interval[0] <= true <= e.interval[1] for e in effects))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="?", type=int, default=100)
    parser.add_argument("--participants", type=int, default=22)
    parser.add_argument("--only", default="")
    chosen = parser.parse_args()
    print("| Readers stop by | Named | Something credited | Mean effect | Interval holds it |")
    print("|---|---|---|---|---|")
    for number, (name, kind) in enumerate(KINDS.items(), 1):
        if chosen.only in name:
            options = kind | {"participants": chosen.participants, "noise": "paper"}
            seeds = range(1000 * number, 1000 * number + chosen.studies)
            found = [compare(replay.simulate(seed=seed, **options)) for seed in seeds]
            print(row(name, found, ReaderOptions(**kind)), flush=True)
