"""Whether a verdict rests on the settings, or would be reached with the wrong goals too."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from replay.analysis.analysis import Analysis
from replay.arrays import Ints
from replay.fitting import comparison, paper_score, stop_rows, verdict
from replay.fitting.comparison import Comparison
from replay.fitting.fit_options import FitOptions
from replay.fitting.fixation_table import FixationTable
from replay.fitting.paper_score import FEWEST_VISITS
from replay.fitting.sampling import first_visits, sample_of
from replay.progress import Progress, part
from replay.reading.trace import with_goals
from replay.stopping.decisions import decide, known
from replay.stopping.registry import MODELS
from replay.stopping.rule import Rule

WINDOWS = ((2, 5), (3, 7), (4, 8), (4, 11), (4, 15))
WINDOW, PLACEBO = "window", "placebo"
_OTHER_VALUES = {"glance": (0, 1, 2, 4), "finish_share": (0.6, 0.75, 0.9)}
_SETTINGS = "window_left", "window_right", "rank"
_PLACEBOS = 3


def table_of(
    analysis: Analysis, options: FitOptions, own: Sequence[Rule], progress: Progress
) -> pd.DataFrame:
    """The table sensitivity.csv: one row for each variation of the analysis."""
    settings = analysis.study.settings
    rows: list[dict[str, Any]] = []
    variations: list[tuple[str, dict[str, Any]]] = [
        (WINDOW, dict(zip(_SETTINGS, (*window, rank), strict=True)))
        for window in WINDOWS
        for rank in ("fixations", "words")
    ]
    for name, values in _OTHER_VALUES.items():
        variations += [(name, {name: one}) for one in values if one != getattr(settings, name)]
    total = len(variations) + _PLACEBOS

    def row(kind: str, varied: Analysis, visits: Ints, found: dict[str, Any]) -> dict[str, Any]:
        used = varied.study.settings.as_keywords()
        step = part(progress, len(rows) / total, (len(rows) + 1) / total)
        table = FixationTable(varied)
        rules = stop_rows.rules_for(table, options.evidence, own)
        fitted = stop_rows.stop_rows(table, visits, rules, options.control)[0]
        found = {name: used[name] for name in _SETTINGS} | found
        compared = comparison.compare(fitted, rules, options.seed, step)
        found |= effects(compared) | {"verdict": verdict.named(compared)}
        more = {name: used[name] for name in _OTHER_VALUES} | {"stops": fitted.stop.sum()}
        return found | {"varied": kind} | more

    for kind, changes in variations:
        still = part(progress, len(rows) / total, len(rows) / total)
        study = analysis.study.with_settings(**changes)
        varied = Analysis.of(study, analysis.space, analysis, still).only(analysis.where)
        visits = first_visits(varied, options.condition)
        rows.append(row(kind, varied, visits, _paper_scores(varied, options, still)))
    # The true goals choose the visits: under wrong ones, hardly any paragraph would be strong.
    visits = first_visits(analysis, options.condition)
    for placebo in _with_other_goals(analysis, options.seed):
        rows.append(row(PLACEBO, placebo, visits, {"visits": len(visits)}))
    return pd.DataFrame(rows)


def label(row: Mapping[Any, Any]) -> str:
    """What one row of the table changes, in words."""
    if row["varied"] == WINDOW:
        return f"Window {row['window_left']:g} + {row['window_right']:g}, Rank in {row['rank']}"
    if row["varied"] == "glance":
        return f"Glances of up to {row['glance']}" if row["glance"] else "No glances"
    if row["varied"] == "finish_share":
        return f"Finished from {row['finish_share']:.0%}"
    return "Placebo: other goals"


def effects(compared: Comparison) -> dict[str, Any]:
    """A comparison's verdict and effects, as one row of a table."""
    found = {name: test.effect for name, test in compared.tests.items()}
    estimates = {f"{name}_effect": effect.estimate for name, effect in found.items()}
    errors = {f"{name}_effect_se": effect.se for name, effect in found.items()}
    tied = {"tied": ", ".join(compared.tied) or None}
    return {"supported": compared.supported} | estimates | errors | tied


def _paper_scores(analysis: Analysis, options: FitOptions, progress: Progress) -> dict[str, Any]:
    sample = sample_of(analysis, options.condition)
    found: dict[str, Any] = {"visits": len(sample)}
    if len(sample) >= FEWEST_VISITS:
        scores = paper_score.held_out(sample, list(MODELS.values()), options.seed, progress)[1]
        found |= {f"{m}_{k}": v for m in MODELS for k, v in scores[m].as_json().items()}
    return found


def _with_other_goals(analysis: Analysis, seed: int) -> Iterator[Analysis]:
    """A few analyses in which every goal that the space knows is replaced by another."""
    texts = analysis.study.tables.presentations.goals[1]
    goals = sorted(np.array(texts, object)[known(analysis.space, texts)])
    ring = np.random.default_rng([seed, 5]).permutation(np.array(goals, object)).tolist()
    for turn in range(1, min(len(ring), _PLACEBOS + 1)):
        other = dict(zip(ring, ring[turn:] + ring[:turn], strict=True))
        trace = with_goals(analysis.trace, [other.get(text, text) for text in texts])
        yield replace(analysis, trace=trace, decisions=decide(trace))
