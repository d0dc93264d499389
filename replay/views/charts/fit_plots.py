"""A fit's pictures, among them López-Orozco's Figs. 4, 5 and 6 for the loaded data."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from replay.models.fitting import behaviour, rivals
from replay.models.fitting.comparison import FEWEST_VISITS
from replay.models.fitting.fit import WINDOWS, Fit
from replay.models.fitting.frontier import counts
from replay.phrases import number
from replay.study.ragged import Floats
from replay.study.settings import Settings
from replay.views.charts import wording
from replay.views.charts.gap_plot import rank_axis
from replay.views.drawing.chart import Axis, Chart, Notice
from replay.views.drawing.plot import Grid, Plot, Series, categories, spanning

_GAP = Axis("Gap", 0, 1)
_MOST_POINTS = 6000
_PENS: dict[str, tuple[str, tuple[float, ...]]] = {
    "published": ("ink", (1.5, 2)),
    "frontier": ("regression", (5, 2)),
    "direct": ("reader", ()),
    "rank_only": ("muted", (6, 2, 1.5, 2)),
    "kantor": ("kantor", (3, 3)),
}


def _ranks(fit: Fit, highest: float | None = None) -> Axis:
    return rank_axis(fit.analysis.study.settings, (highest or fit.sample.stop.max()) + 0.5)


def _jitter(size: int, seed: int = 0) -> Floats:
    """Whole numbers would hide one another."""
    return np.random.default_rng(seed).uniform(-0.35, 0.35, size)


def _cloud(name: str, x: Floats, y: Floats, ids: Floats, tone: str = "reader") -> Series:
    every = len(x) // _MOST_POINTS + 1
    name += f" (1 in {every})" if every > 1 else ""
    return Series(name, "cloud", x[::every], y[::every], tone, ids=ids[::every])


def count_plots(fit: Fit) -> list[Chart]:
    def plot(title: str, grid: Floats, tone: str) -> Plot:
        top = 4 * np.ceil(max(grid.max(), 1) / 4)
        return Plot(title, _ranks(fit, len(grid)), _GAP, grid=Grid("count", grid, top, tone))

    reading, abandon = counts(fit.sample.take(fit.comparison.train))
    return [
        plot("No-abandon counts", reading, "reader"),
        plot("Abandon counts, with virtual fixations", abandon, "model"),
    ]


def parameter_plots(fit: Fit) -> list[Chart]:
    if not (learnt := fit.frontier):
        return [Notice(fit.models["frontier"]["explanation"])]
    plots: list[Chart] = []
    sides = ("No-abandon", learnt.reading, "reader"), ("Abandon", learnt.abandon, "model")
    for name, label in (("marginal", "Share of counts"), ("mean", "Mean Gap"), ("sd", "SD of Gap")):
        for title, side, tone in sides:
            rank, seen = np.arange(len(side.counts)) + 1, side.observed[name]
            fitted = np.where(np.isnan(seen), np.nan, side.fitted[name])
            dots = Series("Data", "dots", rank, seen, "muted")
            curve = Series("Fit", "line", rank, fitted, tone)
            y = spanning(label, seen, fitted, zero=True)
            plots.append(Plot(title, _ranks(fit, len(rank)), y, [dots, curve]))
    return plots


@lru_cache(maxsize=1)
def _posterior_ground(fit: Fit) -> tuple[Series, Grid | None]:
    sample = fit.sample
    rank, gap = sample.stop + _jitter(len(sample)), sample.gap[sample.last]
    grid = Grid("posterior", fit.frontier.posterior, 1, "model", 0.28) if fit.frontier else None
    return _cloud("Readers' stops", rank, gap, sample.visit, "muted"), grid


def posterior_plot(fit: Fit, own: Settings | None = None) -> Plot:
    """`own` adds the replay's present line, with its error on all the visits."""
    stops, grid = _posterior_ground(fit)
    series, notes = [stops], ["Shading: the posterior probability of abandoning"] if grid else []
    for model in rivals.LINES:
        if (rule := fit.models[model])["error"] is not None:
            line = rule["slope"], rule["intercept"]
            series.append(Series(model, "straight", *line, *_PENS[model]))
    if own:
        line = own.slope, own.intercept
        error = fit.sample.errors(fit.sample.line_stops(*line)).mean()
        series.append(Series("the replay's line (drag it)", "straight", *line, "model", width=2.6))
        notes = [f"{wording.line(own)}: error {error:.2f} on all {len(fit.sample):,} visits"]
    y = Axis("Gap", 0, max(1, stops.y.max()))
    return Plot("The frontier between reading on and stopping", _ranks(fit), y, series, grid, notes)


def error_plot(scores: dict[str, dict[str, Any]]) -> Plot:
    names = [name for name, score in scores.items() if score["error"] is not None][::-1]
    held, se = (np.array([scores[name][key] for name in names]) for key in ("error", "se"))
    blank = {"error": np.nan, "interval": [np.nan] * 2}
    crossed = [scores[name]["cross_validated"] or blank for name in names]
    interval = np.array([c["interval"] for c in crossed]).T
    place = np.arange(len(names))
    bars, means = (held - se, held + se), [c["error"] for c in crossed]
    third = Series("Held-out third, ± SE", "dots", held, place + 0.17, "muted", (), "square", bars)
    folds = Series("Cross-validated, 95%", "dots", means, place - 0.17, x_interval=interval)
    x = spanning("Mean absolute error of the stop", held + se, interval, zero=True)
    return Plot("Error of each model", x, categories("", names), [third, folds])


def stop_plot(fit: Fit) -> Plot:
    sample = fit.sample
    predicted = rivals.stops("direct", fit.models["direct"]["all_visits"], sample)
    across, up = sample.stop + _jitter(len(sample)), predicted + _jitter(len(sample), 1)
    cloud = _cloud("Visits (jittered)", across, up, sample.visit)
    series = [cloud, Series("Equal", "straight", 1, 0, "muted", (4, 2), width=1)]
    x = spanning("Reader's stop", cloud.x, cloud.y, zero=True, whole=True)
    y = replace(x, label="Direct line's stop")
    return Plot("Predicted against observed stops", x, y, series)


def line_plot(fit: Fit) -> Plot:
    lines, whole = fit.participants, fit.models["direct"]["all_visits"]
    rows = zip(lines["participant"], lines["slope"], lines["intercept"], strict=True)
    series = [
        Series(name, "straight", a, b, "faint", width=0.9, listed=False) for name, a, b in rows
    ]
    series.append(
        Series("All participants", "straight", whole["slope"], whole["intercept"], width=2)
    )
    note = f"{len(lines)} of {fit.counts['participants']} have the {FEWEST_VISITS} visits needed"
    return Plot("Direct lines by participant", _ranks(fit), _GAP, series, notes=[note])


def condition_plots(fit: Fit) -> list[Chart]:
    table, plots = fit.conditions, list[Chart]()
    x = categories("Condition (mean ± SE of participants)", table["condition"].tolist())
    for name, label in behaviour.BEHAVIOURS.items():
        mean, se = table[name].to_numpy(), table[f"{name}_se"].to_numpy()
        bars = mean - se, mean + se
        series = Series(name, "dots", np.arange(len(table)), mean, y_interval=bars, listed=False)
        plots.append(Plot(label, x, spanning("", mean, mean - 2 * se, mean + 2 * se), [series]))
    return plots


def choice_plots(fit: Fit) -> list[Chart]:
    if not (summary := behaviour.choice_summary(table := fit.choices)):
        return []
    share = table.groupby((table["difference"] * 10).round() / 10)["chose_current"].mean()
    dots = Series("Share", "dots", share.index.to_numpy(), share.to_numpy(), listed=False)
    x, y = spanning("Current sim − prior sim", share.index), Axis("Chose the current", -0.04, 1.04)
    note = f"The sign predicts {summary['predicted']:.1%} of {summary['screens']:,} choices"
    choices, rated = Plot("Choices", x, y, [dots], notes=[note]), table.dropna()
    if rated.empty:
        return [choices]
    return [choices, _confidence_plot(rated, summary["gap_confidence_spearman"])]


def _confidence_plot(rated: pd.DataFrame, spearman: float) -> Plot:
    gap, confidence = rated["difference"].abs(), rated["confidence"].to_numpy()
    means = gap.groupby(confidence).mean()
    spread = confidence + _jitter(len(rated)) * np.diff(means.index).min(initial=1) * 0.7
    series = [
        _cloud("Screens", spread, gap.to_numpy(), rated["visit"].to_numpy()),
        Series("Mean", "dots", means.index.to_numpy(), means.to_numpy(), "model", shape="diamond"),
    ]
    x, y = spanning("Confidence", spread), spanning("Last Gap", gap, zero=True)
    note = f"Spearman's ρ = {number(spearman)}"
    return Plot("Gap against confidence", x, y, series, notes=[note])


def sensitivity_plots(fit: Fit) -> list[Chart]:
    if fit.sensitivity is None:
        return []
    plots: list[Chart] = []
    x = categories("Window (characters behind + ahead)", [f"{a}+{b}" for a, b in WINDOWS])
    for rank, table in fit.sensitivity.groupby("rank"):
        errors = table.reindex(columns=[f"{model}_error" for model in _PENS]).to_numpy().T
        series = [
            Series(model, "line", np.arange(len(table)), error, *_PENS[model])
            for model, error in zip(_PENS, errors, strict=True)
        ]
        y = spanning("Held-out error", errors, zero=True)
        plots.append(Plot(f"Rank in {rank}", x, y, series))
    return plots


PANELS: dict[str, Callable[[Fit], list[Chart]]] = {
    "counts": count_plots,
    "parameters": parameter_plots,
    "posterior": lambda fit: [posterior_plot(fit)],
    "errors": lambda fit: [error_plot(fit.models)],
    "stops": lambda fit: [stop_plot(fit)],
    "lines": lambda fit: [line_plot(fit)],
    "conditions": condition_plots,
    "choices": choice_plots,
    "sensitivity": sensitivity_plots,
}
