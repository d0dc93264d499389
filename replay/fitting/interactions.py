"""Whether a rule's effect differs with a variable, such as the conditions of an experiment.

The variable gets its own level and its own growth with Rank, so that a group who merely stop sooner
do not seem to weigh the evidence differently. The interaction has random slopes by each factor
within which the variable changes.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy  # which loads its slow parts on first use

from replay.analysis.analysis import Analysis
from replay.arrays import Floats
from replay.errors import InputError
from replay.fitting.baseline import Baseline
from replay.fitting.comparison import BASELINE, LEVEL, Comparison, holm
from replay.fitting.hazard_model import Effect, HazardModel, factor_levels, slope_factors
from replay.fitting.mixed_model import NotConverged
from replay.fitting.stop_rows import StopRows
from replay.progress import Progress, part
from replay.stopping import gap

MOST_VALUES = 8  # a number with more is taken as a scale, and text with more is refused
CONDITION = "condition"  # of a visit, unless the study has a variable of that name
_COLUMNS = "variable", "rule", "value", "estimate", "se", "low", "high"
_TEST = "f", "df1", "df2", "p", "p_holm"


@dataclass(frozen=True)
class Moderator:
    """A variable, coded for a model."""

    codes: Floats  # (rows, contrasts), centred; NaN where the variable is missing
    shown: dict[str, Floats]  # the (contrasts,) code of each value whose effect is reported


@dataclass(frozen=True)
class Difference:
    """One rule's effect at each value of the variable, and Wald's test that they are equal."""

    effects: dict[str, Effect]
    f: float
    df1: int
    df2: float
    p: float
    corrected_p: float = np.nan  # by Holm's method, over the rules

    @property
    def significant(self) -> bool:
        return self.corrected_p < LEVEL


def _values_by_visit(analysis: Analysis, name: str) -> "pd.Series[Any]":
    """(visits,) the variable's value during each visit of the analysis."""
    variables = analysis.study.variables
    if name == CONDITION and name not in variables.table:
        return pd.Series(np.array(gap.CONDITIONS)[analysis.decisions.condition])
    return variables.column(name).take(analysis.trace.visits.presentation)


def moderator(analysis: Analysis, name: str, rows: StopRows) -> Moderator:
    """The variable on these rows. It is refused where no test can be made of it."""
    values = _values_by_visit(analysis, name).take(rows.visit)
    code, distinct = pd.factorize(values, sort=True)
    if len(distinct) < 2:
        remedy = "Fit the condition “all”." if name == CONDITION else "Choose another variable."
        raise InputError(f"differs_by: the fitted visits do not differ in “{name}”. {remedy}")
    if len(distinct) <= MOST_VALUES:
        plain = np.eye(len(distinct))[:, 1:]
        codes = np.where(code[:, None] < 0, np.nan, plain[code])
        shown = {_text(value): one for value, one in zip(distinct, plain, strict=True)}
    elif pd.api.types.is_numeric_dtype(values):
        codes = values.to_numpy(float, na_value=np.nan)[:, None]
        quartiles = np.nanpercentile(codes[rows.first], (25, 75))
        shown = {f"{value:.4g}": np.array([value]) for value in quartiles}
    else:
        raise InputError(
            f"differs_by: “{name}” has {len(distinct):,} values, and at most {MOST_VALUES} can be "
            "compared. Choose a variable with fewer."
        )
    mean = np.nanmean(codes, axis=0)
    return Moderator(codes - mean, {value: one - mean for value, one in shown.items()})


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def differences(
    compared: Comparison, variable: Moderator, progress: Progress
) -> dict[str, Difference]:
    """Each rule's interaction with the variable, where it can be estimated."""
    known = ~np.isnan(variable.codes[:, 0])
    rows, codes = compared.rows.take(known), variable.codes[known]
    growth = np.log1p(rows.rank)
    own = [*codes.T, *(codes.T * (growth - growth.mean()))]
    rows = replace(rows, controls=rows.controls | {f"\0{n}": one for n, one in enumerate(own)})
    baseline, found = Baseline.of(rows), {}
    names = [name for name in compared.models if name != BASELINE]
    for n, name in enumerate(names):
        step = part(progress, n / len(names), (n + 1) / len(names))
        if difference := _difference(rows, baseline, name, replace(variable, codes=codes), step):
            found[name] = difference
    corrected = holm(np.array([one.p for one in found.values()])).tolist()
    return {
        name: replace(one, corrected_p=p)
        for (name, one), p in zip(found.items(), corrected, strict=True)
    }


def _difference(
    rows: StopRows, baseline: Baseline, rule: str, variable: Moderator, progress: Progress
) -> Difference | None:
    evidence = rows.evidence[rule] - rows.evidence[rule].mean()
    products = {f"\0{n}": evidence * code for n, code in enumerate(variable.codes.T)}
    if any(map(baseline.spans, [evidence, *products.values()])):
        return None
    between = {}  # the factors within whose levels the variable never changes, with their sizes
    for factor in slope_factors(rows):
        level = factor_levels(rows, factor)
        if len(np.unique(np.c_[level, variable.codes[rows.first]], axis=0)) == level.max() + 1:
            between[factor] = int(level.max()) + 1
    columns = {rule: evidence} | products
    fixed = {(name, factor) for name in products for factor in between}
    try:
        model = HazardModel(
            replace(rows, evidence=columns), baseline, list(columns), None, progress, fixed
        )
    except (NotConverged, np.linalg.LinAlgError):
        return None
    each = [model.effect(name) for name in columns]
    if not all(effect.bounded for effect in each):
        return None
    estimates, covariance = model.rule_effects()
    count = len(products)
    df = min(
        *(one.df for one in each[1:]), *(size - count - 1 for size in between.values()), np.inf
    )
    if df < 1:
        return None
    f = float(estimates[1:] @ np.linalg.solve(covariance[1:, 1:], estimates[1:]) / count)
    p = scipy.special.fdtrc(count, df, f) if df < np.inf else scipy.special.chdtrc(count, f * count)
    effects = {}
    for value, code in variable.shown.items():
        weights = np.r_[1, code]
        se = np.sqrt(weights @ covariance @ weights)
        effects[value] = Effect.of(weights @ estimates, se, min(df, each[0].df))
    return Difference(effects, f, count, df, float(p))


def table_of(found: dict[str, Difference], variable: str) -> pd.DataFrame:
    """The table differences.csv: a row for each rule and value, with the rule's test."""
    rows = [
        (
            *(variable, rule, value, effect.estimate, effect.se, *effect.interval),
            *(one.f, one.df1, one.df2 if one.df2 < np.inf else np.nan, one.p, one.corrected_p),
        )
        for rule, one in found.items()
        for value, effect in one.effects.items()
    ]
    return pd.DataFrame(rows, columns=[*_COLUMNS, *_TEST])
