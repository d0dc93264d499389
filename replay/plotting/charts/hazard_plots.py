"""The hazard model's pictures: its effects, its line, and how well it fits."""

from dataclasses import replace

import numpy as np

from replay.fitting import verdict
from replay.fitting.comparison import BASELINE, Comparison
from replay.fitting.fit import Fit
from replay.plotting.canvas.canvas import Shape
from replay.plotting.canvas.chart import Axis, Chart
from replay.plotting.canvas.plot import Plot, Series, categories, spanning
from replay.plotting.charts.fit_plots import cloud, jitter, no_effect
from replay.plotting.charts.gap_plot import gap_axis, rank_axis
from replay.stopping.gap import GapLine
from replay.stopping.registry import MODELS
from replay.study.settings import Settings

_MOST_DOTS = 60
_SHAPES: tuple[Shape, ...] = "diamond", "circle"


def effects_plot(compared: Comparison) -> list[Chart]:
    tests = [test for test in compared.tests.values() if test.effect.bounded][::-1]
    if not tests:
        return []
    evidence = [verdict.evidence_of(test) for test in tests]
    logs = np.array([[test.effect.estimate, *test.effect.interval] for test in tests]).T
    logs *= [one.step for one in evidence]
    names = [
        f"{verdict.rule_name(t)[:24]}, +{e.step:g}" for t, e in zip(tests, evidence, strict=True)
    ]
    y, credited = (
        categories("Rule, and step in evidence", names),
        np.array([test.credited for test in tests]),
    )
    series = [no_effect(y)]
    for name, rows, tone in (
        ("Credited", credited, "reader"),
        ("Not credited", ~credited, "faint"),
    ):
        if rows.any():
            shape: Shape = "circle" if name == "Credited" else "square"
            series.append(
                Series(
                    name,
                    "dots",
                    logs[0, rows],
                    np.flatnonzero(rows),
                    tone,
                    (),
                    shape,
                    logs[1:, rows],
                )
            )
    x = replace(spanning("Odds ratio of stopping, with 95% interval", logs, 0), log=True)
    about = (
        "How many times the odds of stopping are multiplied when a rule's evidence rises by the "
        "step beside its name. A rule is credited if its effect has the predicted sign, and helps "
        "to predict participants who were left out of the fit."
    )
    return [Plot("The effect of each rule's evidence", x, y, series, about=about)]


def effects_plots(fit: Fit) -> list[Chart]:
    return effects_plot(fit.comparison)


def median_stop_plots(fit: Fit) -> list[Chart]:
    if (curve := fit.median_stops) is None:
        return []
    rows, published, paper = fit.comparison.rows, GapLine.of(Settings()), MODELS["published"]
    rank, gap = rows.rank[rows.stop], rows.evidence["gap"][rows.stop]
    band = curve[["low", "high"]].to_numpy().T
    median = curve["median_stop"].to_numpy(), curve["gap"].to_numpy()
    series = [
        cloud("Readers' stops", rank + jitter(len(rank)), gap, rows.visit[rows.stop], "faint"),
        Series(
            paper.label, "straight", published.slope, published.intercept, paper.colour, paper.dash
        ),
        Series("Median stop, 95% band", "line", *median, x_interval=band, width=2),
    ]
    x, y = (
        rank_axis(fit.analysis.study.settings, max(float(rank.max()), 20) + 1),
        gap_axis(max(1, float(gap.max()))),
    )
    about = "Each dot is where a reader stopped. The curve is the fitted median for a steady Gap."
    return [Plot("Where half of typical readers have stopped", x, y, series, about=about)]


def survival_plots(fit: Fit) -> list[Chart]:
    if not (predictions := fit.predictions):
        return []
    compared = fit.comparison
    groups = {"": np.ones(len(compared.rows), bool)}
    if compared.best != BASELINE:
        above = predictions.above_usual(compared.best)
        groups = {", high evidence": above, ", low evidence": ~above}
    series = []
    for (which, among), tone, shape in zip(
        groups.items(), ("model", "reader"), _SHAPES, strict=False
    ):
        curve = predictions.survival(among)
        every = len(curve) // _MOST_DOTS + 1
        x, observed, predicted = (
            curve[name].to_numpy() for name in ("fixation", "observed", "predicted")
        )
        series.append(
            Series(f"Observed{which}", "dots", x[::every], observed[::every], tone, (), shape)
        )
        series.append(Series(f"Predicted{which}", "line", x, predicted, tone))
    notes = [_model_note(fit)]
    if compared.best != BASELINE:
        notes.append("High and low: above and below its mean at that fixation")
    x_axis = spanning("Fixations in the visit", *(one.x for one in series), zero=True, whole=True)
    return [
        Plot(
            "How many are still reading (survival)",
            x_axis,
            Axis("Share still reading", 0, 1.03),
            series,
            notes=notes,
            about="Dots are the share of visits that had not stopped, and lines are the fit's.",
        )
    ]


def calibration_plots(fit: Fit) -> list[Chart]:
    if not fit.predictions:
        return []
    predicted, observed, low, high = fit.predictions.calibration().to_numpy().T
    series = [
        Series("Equal", "straight", 1, 0, "muted", (4, 2), width=1),
        Series("Groups of fixations, 95%", "dots", predicted, observed, y_interval=(low, high)),
    ]
    x = spanning("Predicted chance of stopping", predicted, high, zero=True)
    return [
        Plot(
            "Calibration",
            x,
            replace(x, label="Share that stopped"),
            series,
            notes=[_model_note(fit)],
            about="Fixations are grouped by predicted chance. A good fit follows the diagonal.",
        )
    ]


def surprise_plots(fit: Fit) -> list[Chart]:
    if not fit.predictions or fit.surprises is None:
        return []
    rows = fit.comparison.rows
    last = rows.offsets[1:] - 1
    rank, chance, visit = (
        rows.rank[last] + jitter(len(last)),
        fit.predictions.stopped_by[last],
        rows.visit[last],
    )
    listed = np.isin(visit, fit.surprises.index)
    series = [
        cloud("Visits", rank[~listed], chance[~listed], visit[~listed], "faint"),
        Series(
            f"The {listed.sum()} least likely",
            "dots",
            rank[listed],
            chance[listed],
            "model",
            (),
            "diamond",
            ids=visit[listed],
        ),
    ]
    x = replace(
        rank_axis(fit.analysis.study.settings, rank.max() + 1),
        label=f"Length of the visit ({fit.analysis.study.settings.rank})",
    )
    return [
        Plot(
            "How surprising each visit was",
            x,
            Axis("Chance of a stop by then", -0.03, 1.03),
            series,
            notes=[_model_note(fit)],
            about="Low visits ended sooner than the fit expects, and high ones later.",
        )
    ]


def _model_note(fit: Fit) -> str:
    compared = fit.comparison
    if compared.best == BASELINE:
        return "Predicted from the amount read alone"
    evidence = verdict.evidence_of(compared.tests[compared.best])
    return f"Predicted from the amount read, and {evidence.label}"
