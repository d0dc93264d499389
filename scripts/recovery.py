"""Fits simulated paper-sized studies whose rule is known, and prints what the comparison finds."""

import sys
from collections import Counter

import numpy as np

import replay

if __name__ == "__main__":
    seeds = range(101, 101 + int(sys.argv[1] if len(sys.argv) > 1 else 10))
    for rule in ("gap", "kantor", "rank"):
        studies = (replay.simulate(participants=22, seed=seed, rule=rule) for seed in seeds)
        fits = [replay.fit(study) for study in studies]
        print(rule, "readers: named", dict(Counter(f.comparison.supported for f in fits)))
        print("  Gap credited in", sum(f.comparison.credits("direct") for f in fits))
        for model in fits[0].models:
            errors = [f.models[model]["cross_validated"] for f in fits]
            found = [e["error"] for e in errors if e]
            print(
                f"  {model}: {np.mean(found):.2f} ({len(found)} fits)" if found else f"  {model}: –"
            )
        for model in ("direct", "frontier") if rule == "gap" else ():
            lines = [f.models[model]["all_visits"] for f in fits]
            for name, true in (("slope", -0.09), ("intercept", 1.768)):
                held = sum(
                    r[f"{name}_interval"][0] <= true <= r[f"{name}_interval"][1] for r in lines
                )
                mean = np.mean([r[name] for r in lines])
                print(f"  {model} {name}: {mean:.3f}, interval held in {held}")
