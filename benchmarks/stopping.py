"""The hazard model beside lme4's glmer (Debian's r-cran-lme4), long visits, and planning."""

import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from timing import main, timed

import replay
from replay.fitting import stop_rows
from replay.fitting.baseline import Baseline
from replay.fitting.fixation_table import FixationTable
from replay.fitting.hazard_model import HazardModel
from replay.fitting.sampling import first_visits
from replay.stopping.registry import RULES
from replay.study.tables import Tables

warnings.simplefilter("ignore", replay.StudyWarning)


def hazard(source: Path, out: Path) -> float:
    """Gap added to the baseline, from the rows to the effect and its standard error."""
    analysis = replay.analyze(replay.load(source))
    rows = stop_rows.stop_rows(FixationTable(analysis), first_visits(analysis, "strong"), RULES)[0]
    return timed(lambda: HazardModel(rows, Baseline.of(rows), ["gap"]).effect("gap"), 3)


def glmer(source: Path, out: Path) -> float:
    """The same model, by the script that a fit writes."""
    replay.save_fit(replay.fit(replay.load(source), draws=20), out)
    definitions = (out / "stops.R").read_text("utf-8").partition("effects <-")[0]
    (out / "timed.R").write_text(f'{definitions}cat(system.time(effect(columns[1]))[["elapsed"]])')
    return float(
        subprocess.run(["Rscript", "timed.R"], cwd=out, capture_output=True, check=True).stdout
    )


def long_visits(source: Path, out: Path, fixations: str) -> float:
    """Readers who linger on the example's paragraphs, and leave the sooner the larger the Gap."""
    example, rng = replay.load(), np.random.default_rng(0)
    visits = replay.analyze(example).visits.query("visit == 1 and condition == 'none'")
    sessions = []
    for n, visit in enumerate(visits.iloc[np.arange(30) // 6].itertuples()):
        words = example.words.query("screen == @visit.screen and paragraph == @visit.paragraph")
        length = int(int(fixations) * (1.3 - visit.gap + rng.normal(0, 0.1)))
        at = words.iloc[np.linspace(0, rng.uniform(8, 24), length).astype(int)]
        key = {"participant": f"p{n % 6}", "trial": str(n), "screen": visit.screen}
        x, y = at["left"].to_numpy() + 9.0, at["top"].to_numpy() + 13.0
        sessions.append(pd.DataFrame(key | {"x": x, "y": y, "duration": 200.0}))
    study = replay.Study(Tables(example.words, pd.concat(sessions, ignore_index=True)))
    analysis = replay.analyze(study, lines="nearest")
    return timed(lambda: replay.fit(analysis, condition="all").models)


def plan(source: Path, out: Path) -> float:
    return timed(replay.plan)


if __name__ == "__main__":
    main(globals())
