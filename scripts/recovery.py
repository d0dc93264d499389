"""Simulates studies of readers with people's noise and habits, and prints what the fit names.

python scripts/recovery.py [STUDIES] [--first-seed N] [--only WORD ...] [--power]

With --power, it sets `replay.plan`'s predictions beside studies that are simulated in full.
"""

import argparse
from collections import Counter
from typing import Any

import numpy as np

import replay
from replay import parallel
from replay.fitting import comparison, stop_rows
from replay.fitting.comparison import BASELINE, Comparison
from replay.fitting.fixation_table import FixationTable
from replay.fitting.hazard_model import Effect
from replay.fitting.sampling import first_visits
from replay.simulation.simulate_options import SimulateOptions
from replay.stopping.registry import RULES

Options = dict[str, Any]
USUAL = {"participants": 22, "goals": 10, "noise": "paper"}
NO_MEAN = {"rule": "gap", "effect": 0}
KINDS: dict[str, Options] = {
    "no rule": {"rule": "rank"},
    "no rule, glancing": {"rule": "rank", "glancing": 0.03},
    "no rule, peeking": {"rule": "rank", "peeking": 0.5},
    "no mean effect, readers differ": NO_MEAN | {"participant_slope_sd": 1.5, "goals": 20},
    "no mean effect, goals differ": NO_MEAN | {"goal_slope_sd": 1.5},
    "no mean effect, 6 readers differ": NO_MEAN | {"participant_slope_sd": 1.5, "participants": 6},
    "sim, −1.5": {"rule": "sim"},
    "Gap, 1.5": {"rule": "gap"},
    "Gap, 1.5, readers and goals differ": {"participant_slope_sd": 1.5, "goal_slope_sd": 0.75},
    "Gap, 0.75": {"rule": "gap", "effect": 0.75},
    "Kantor, −6": {"rule": "kantor"},
    "Gap, 1.5, all 20 goals": {"rule": "gap", "goals": 20},
}
# Each is planned with the defaults: readers and goals that differ, and lost trials.
PLANS: dict[str, Options] = {
    "Gap, 10 participants, 20 goals": {"participants": 10, "goals": 20},
    "Gap, 22 participants, 10 goals": {"participants": 22, "goals": 10},
    "Gap, 28 participants, 20 goals": {"participants": 28, "goals": 20},
    "Kantor, 30 participants, 12 goals": {"rule": "kantor", "participants": 30, "goals": 12},
}
AS_PLANNED = {"participant_slope_sd": "usual", "goal_slope_sd": "usual", "lost": 0.1}


def compare(options: Options, seed: int) -> tuple[str, Effect | None]:
    """What `replay.fit` names in one simulated study, and its estimate of the readers' rule."""
    analysis = replay.analyze(replay.simulate(seed=seed, **options))
    rows = stop_rows.stop_rows(FixationTable(analysis), first_visits(analysis, "strong"), RULES)[0]
    compared = comparison.compare(rows, RULES)
    test = compared.tests.get(options.get("rule", "gap"))
    return outcome(compared), test.effect if test else None


def outcome(compared: Comparison) -> str:
    if compared.supported is None:
        return "a tie" if compared.tied else "no verdict"
    return "nothing" if compared.best == BASELINE else f"`{compared.best}`"


def recovery_row(options: Options, seeds: range) -> list[str]:
    named, effects = zip(*(compare(options, seed) for seed in seeds), strict=True)
    cells = [", ".join(f"{name} {count}" for name, count in Counter(named).most_common()), "", ""]
    if effects := [effect for effect in effects if effect]:
        true = SimulateOptions(**options).log_odds_per_unit
        cells[1] = f"{np.mean([effect.estimate for effect in effects]):.2f}"
        cells[2] = str(sum(e.interval[0] <= true <= e.interval[1] for e in effects))
    return cells


def power_row(options: Options, seeds: range) -> list[str]:
    curve = replay.plan(rule=options.get("rule", "gap"), goals=options["goals"]).curve
    predicted = curve["power"][curve["participants"] == options["participants"]].item()
    true = f"`{options.get('rule', 'gap')}`"
    found = [compare(AS_PLANNED | options, seed)[0] == true for seed in seeds]
    return [f"{predicted:.0%}", f"{sum(found)} of {len(found)}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="?", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("--only", nargs="+", default=[""])
    parser.add_argument("--power", action="store_true")
    chosen = parser.parse_args()
    if chosen.power:
        print("| Study | Predicted power | Named in full simulation |\n|---|---|---|")
    else:
        print(
            "| Readers follow | Named | Mean effect | Interval holds the truth |\n|---|---|---|---|"
        )
    for number, (name, kind) in enumerate((PLANS if chosen.power else KINDS).items()):
        if any(word in name for word in chosen.only):
            first = chosen.first_seed + 1000 * number + 500 * chosen.power
            row = power_row if chosen.power else recovery_row
            with parallel.serial_matrix_products():
                cells = row(USUAL | kind, range(first, first + chosen.studies))
            print(f"| {' | '.join([name, *cells])} |", flush=True)
