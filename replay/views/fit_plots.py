"""A fit's pictures, among them López-Orozco's Figs. 4, 5 and 6 for the loaded data."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from replay.models.fitting import behaviour, rivals
from replay.models.fitting.fit import WINDOWS, Fit
from replay.models.fitting.frontier import counts
from replay.study.ragged import Floats
from replay.study.settings import Settings
from replay.views import wording
from replay.views.chart import Axis, Chart
from replay.views.gap_plot import rank_axis
from replay.views.plot import Grid, Plot, Series, categories, spanning

_GAP = Axis("Gap", 0, 1)
_MOST_POINTS = 6000


def _ranks(fit: Fit, highest: float | None = None) -> Axis:
    return rank_axis(fit.analysis.study.settings, (highest or fit.sample.stop.max()) + 0.5)


def _jitter(size: int, seed: int = 0) -> Floats:
    """Whole numbers would hide one another."""
    return np.random.default_rng(seed).uniform(-0.35, 0.35, size)


def _cloud(name: str, x: Floats, y: Floats, ids: Floats, tone: str = "reader") -> Series:
    every = len(x) // _MOST_POINTS + 1
    name += f" (1 in {every})" if every > 1 else ""
    return Series(name, "cloud", x[::every], y[::every], tone, ids=ids[::every])


def nothing(why: str) -> Chart:
    return Plot(why, Axis("", 0, 1, names=("",)), Axis("", 0, 1, names=("",)))


def count_plots(fit: Fit) -> list[Chart]:
    grids = counts(fit.sample.take(fit.comparison.train))
    return [
        Plot(
            title,
            _ranks(fit, len(grid)),
            _GAP,
            grid=Grid("count", grid, 4 * np.ceil(max(grid.max(), 1) / 4), tone),
        )
        for title, grid, tone in zip(
            ("No-abandon counts", "Abandon counts, with virtual fixations"),
            grids,
            ("reader", "model"),
            strict=True,
        )
    ]


def parameter_plots(fit: Fit) -> list[Chart]:
    if not (learnt := fit.frontier):
        return [nothing(fit.models["frontier"]["explanation"])]
    plots: list[Chart] = []
    for name, label in (("marginal", "Share of counts"), ("mean", "Mean Gap"), ("sd", "SD of Gap")):
        for title, side, tone in (
            ("No-abandon", learnt.reading, "reader"),
            ("Abandon", learnt.abandon, "model"),
        ):
            rank, seen = np.arange(len(side.counts)) + 1, side.observed[name]
            fitted = np.where(np.isnan(seen), np.nan, side.fitted[name])
            series = [
                Series("Data", "dots", rank, seen, "muted"),
                Series("Fit", "line", rank, fitted, tone),
            ]
            plots.append(
                Plot(
                    title, _ranks(fit, len(rank)), spanning(label, seen, fitted, zero=True), series
                )
            )
    return plots


@lru_cache(maxsize=1)
def _posterior_ground(fit: Fit) -> tuple[Series, Grid | None]:
    sample = fit.sample
    stops = _cloud(
        "Readers' stops",
        sample.stop + _jitter(len(sample)),
        sample.gap[sample.last],
        sample.visit,
        "muted",
    )
    return stops, Grid(
        "posterior", fit.frontier.posterior, 1, "model", 0.28
    ) if fit.frontier else None


def posterior_plot(fit: Fit, own: Settings | None = None) -> Plot:
    """`own` adds the replay's present line, with its error on all the visits."""
    stops, grid = _posterior_ground(fit)
    series, notes = [stops], ["Shading: the posterior probability of abandoning"] if grid else []
    for model, tone, dash in (
        ("published", "ink", (1.5, 2)),
        ("frontier", "regression", (5, 2)),
        ("direct", "reader", ()),
    ):
        if (rule := fit.models[model])["error"] is not None:
            series.append(Series(model, "straight", rule["slope"], rule["intercept"], tone, dash))
    if own:
        error = fit.sample.errors(fit.sample.line_stops(own.slope, own.intercept)).mean()
        series.append(
            Series(
                "the replay's line (drag it)",
                "straight",
                own.slope,
                own.intercept,
                "model",
                width=2.6,
            )
        )
        notes = [f"{wording.line(own)}: error {error:.2f} on all {len(fit.sample):,} visits"]
    return Plot(
        "The frontier between reading on and stopping",
        _ranks(fit),
        Axis("Gap", 0, max(1, stops.y.max())),
        series,
        grid,
        notes,
    )


def error_plot(scores: dict[str, dict[str, Any]]) -> Plot:
    names = [name for name, score in scores.items() if score["error"] is not None][::-1]
    held, se = (np.array([scores[name][key] for name in names]) for key in ("error", "se"))
    blank = {"error": np.nan, "interval": [np.nan] * 2}
    crossed = [scores[name]["cross_validated"] or blank for name in names]
    interval, place = np.array([c["interval"] for c in crossed]).T, np.arange(len(names))
    series = [
        Series(
            "Held-out third, ± SE",
            "dots",
            held,
            place + 0.17,
            "muted",
            shape="square",
            x_interval=(held - se, held + se),
        ),
        Series(
            "Cross-validated, 95%",
            "dots",
            [c["error"] for c in crossed],
            place - 0.17,
            x_interval=interval,
        ),
    ]
    return Plot(
        "Error of each model",
        spanning("Mean absolute error of the stop", held + se, interval, zero=True),
        categories("", names),
        series,
    )


def stop_plot(fit: Fit) -> Plot:
    sample = fit.sample
    predicted = rivals.stops("direct", fit.models["direct"]["all_visits"], sample)
    cloud = _cloud(
        "Visits (jittered)",
        sample.stop + _jitter(len(sample)),
        predicted + _jitter(len(sample), 1),
        sample.visit,
    )
    series = [cloud, Series("Equal", "straight", 1, 0, "muted", (4, 2), width=1)]
    x, y = (
        spanning(label, cloud.x, cloud.y, zero=True, whole=True)
        for label in ("Reader's stop", "Direct line's stop")
    )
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
    note = f"{len(lines)} of {fit.counts['participants']} have the 20 visits needed"
    return Plot("Direct lines by participant", _ranks(fit), _GAP, series, notes=[note])


def condition_plots(fit: Fit) -> list[Chart]:
    table, plots = fit.conditions, list[Chart]()
    x = categories("Condition (mean ± SE of participants)", table["condition"].tolist())
    for name, label in behaviour.BEHAVIOURS.items():
        mean, se = table[name].to_numpy(), table[f"{name}_se"].to_numpy()
        series = Series(
            name,
            "dots",
            np.arange(len(table)),
            mean,
            y_interval=(mean - se, mean + se),
            listed=False,
        )
        plots.append(Plot(label, x, spanning("", mean, mean - 2 * se, mean + 2 * se), [series]))
    return plots


def choice_plots(fit: Fit) -> list[Chart]:
    table, summary = fit.choices, behaviour.choice_summary(fit.choices)
    if not summary:
        return []
    share = table.groupby((table["difference"] * 10).round() / 10)["chose_current"].mean()
    plots: list[Chart] = [
        Plot(
            "Choices",
            spanning("Current sim − prior sim", share.index),
            Axis("Chose the current", -0.04, 1.04),
            [Series("Share", "dots", share.index.to_numpy(), share.to_numpy(), listed=False)],
            notes=[
                f"The sign predicts {summary['predicted']:.1%} of {summary['screens']:,} choices"
            ],
        )
    ]
    if not (rated := table.dropna()).empty:
        gap, confidence = rated["difference"].abs(), rated["confidence"].to_numpy()
        means = gap.groupby(confidence).mean()
        spread = confidence + _jitter(len(rated)) * np.diff(means.index).min(initial=1) * 0.7
        series = [
            _cloud("Screens", spread, gap.to_numpy(), rated["visit"].to_numpy()),
            Series(
                "Mean", "dots", means.index.to_numpy(), means.to_numpy(), "model", shape="diamond"
            ),
        ]
        note = f"Spearman's ρ = {summary['gap_confidence_spearman']:.2f}"
        plots.append(
            Plot(
                "Gap against confidence",
                spanning("Confidence", spread),
                spanning("Last Gap", gap, zero=True),
                series,
                notes=[note],
            )
        )
    return plots


def sensitivity_plots(fit: Fit) -> list[Chart]:
    if fit.sensitivity is None:
        return []
    plots: list[Chart] = []
    x = categories("Window (characters behind + ahead)", [f"{a}+{b}" for a, b in WINDOWS])
    for rank, table in fit.sensitivity.groupby("rank"):
        errors = table.reindex(columns=[f"{m}_error" for m in rivals.MODELS if m != "random"])
        dashes = ((1.5, 2), (5, 2), (), (6, 2, 1.5, 2), (3, 3))
        series = [
            Series(
                column.removesuffix("_error"),
                "line",
                np.arange(len(table)),
                errors[column].to_numpy(),
                tone,
                dash,
            )
            for column, tone, dash in zip(
                errors.columns,
                ("ink", "regression", "reader", "muted", "kantor"),
                dashes,
                strict=True,
            )
        ]
        plots.append(
            Plot(
                f"Rank in {rank}",
                x,
                spanning("Held-out error", errors.to_numpy(), zero=True),
                series,
            )
        )
    return plots


FIT_PANELS: dict[str, Callable[[Fit], list[Chart]]] = {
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
