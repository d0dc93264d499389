"""The hazard model's pictures: its effects, its line, and how well it fits."""

from dataclasses import replace

import numpy as np

from replay.arrays import Floats
from replay.fitting import sensitivity, verdict
from replay.fitting.comparison import BASELINE, Comparison, RuleTest
from replay.fitting.fit import Fit
from replay.fitting.hazard_model import PARTICIPANT, Effect
from replay.fitting.report import SENSITIVITY
from replay.plotting.canvas.canvas import Shape
from replay.plotting.canvas.chart import Axis, Chart
from replay.plotting.canvas.plot import Plot, Series, categories, spanning
from replay.plotting.charts.fit_plots import cloud, jitter, no_effect
from replay.plotting.charts.gap_plot import gap_axis, rank_axis
from replay.stopping.gap import GapLine
from replay.stopping.registry import MODELS
from replay.study.settings import Settings

_MOST_DOTS = 60
_SHORT_NAMES = {"sim": "Current similarity", "prior_sim": "Previous similarity"}
_SHAPES: tuple[Shape, ...] = "diamond", "circle", "square", "triangle"


def effects_plot(compared: Comparison) -> list[Chart]:
    tests = [test for test in compared.tests.values() if test.effect.bounded][::-1]
    if not tests:
        return []
    logs = np.array([_for_a_step(test.effect, test) for test in tests]).T
    y = categories("Rule, and step in evidence", [_with_step(test) for test in tests])
    leading = compared.tied or [compared.best]
    kind = np.array([0 if t.rule.name in leading else 1 if t.credited else 2 for t in tests])
    marks: list[tuple[str, str, Shape]] = [
        ("Tied" if compared.tied else "Supported", "model", "diamond"),
        ("Credited alone", "reader", "circle"),
        ("Not credited", "faint", "square"),
    ]
    series = [no_effect(y)]
    for n, (name, tone, shape) in enumerate(marks):
        if len(rows := np.flatnonzero(kind == n)):
            series.append(
                Series(name, "dots", logs[0, rows], rows, tone, (), shape, logs[1:, rows])
            )
    about = (
        "How many times the odds of stopping are multiplied when a rule's evidence rises by the "
        "step beside its name. A rule is credited if its effect has the predicted sign, and helps "
        "to predict participants who were left out of the fit."
    )
    return [Plot("The effect of each rule's evidence", _odds_axis(logs), y, series, about=about)]


def _for_a_step(effect: Effect, test: RuleTest) -> Floats:
    """The log odds for one step of a rule's evidence, and the ends of their interval."""
    return np.array([effect.estimate, *effect.interval], np.float64) * float(test.rule.step or 1)


def _with_step(test: RuleTest) -> str:
    name = _SHORT_NAMES.get(test.rule.name) or verdict.rule_name(test)[:24]
    return f"{name}, +{test.rule.step:g}"


def _odds_axis(*logs: Floats) -> Axis:
    return replace(spanning("Odds ratio of stopping, with 95% interval", *logs, 0), log=True)


def reader_effect_plots(fit: Fit) -> list[Chart]:
    """For the rule that predicts best, whether or not it is credited."""
    test = fit.comparison.leader
    if not (test and test.effect.bounded and PARTICIPANT in test.slope_sds):
        return []
    table = fit.reader_effects[fit.reader_effects["rule"] == test.rule.name].sort_values("estimate")
    logs = table[["estimate", "low", "high"]].to_numpy(float).T * (test.rule.step or 1)
    place, mean = np.arange(len(table)) + 1, _for_a_step(test.effect, test)
    y = Axis("Readers, in order", 0.3, len(table) + 0.7, whole=True)
    # A reader with hardly any stops has an interval that would dwarf the rest.
    x = _odds_axis(logs[0], mean, np.percentile(logs[1:], (2, 98)))
    ends, bars = np.array([y.low, y.high]), np.clip(logs[1:], x.low, x.high)
    band = np.repeat(mean[1:, None], 2, axis=1)
    series = [
        no_effect(y),
        Series("Mean, 95%", "line", np.repeat(mean[0], 2), ends, "model", x_interval=band),
        Series("One reader, 95%", "dots", logs[0], place, x_interval=bars),
    ]
    about = (
        "Each reader's effect is estimated from their own stops, and is not drawn towards the "
        "mean. Two clusters would suggest that only some readers follow the rule."
    )
    note = f"For each {test.rule.step:g} in {test.rule.evidence_label}"
    return [Plot("Each reader's effect", x, y, series, notes=[note], about=about)]


def difference_plots(fit: Fit) -> list[Chart]:
    if not fit.interactions:
        return []
    rules, name = list(fit.interactions)[::-1], fit.options.differs_by
    tests, values = fit.comparison.tests, list(fit.interactions[rules[0]].effects)
    y = categories("Rule, and step in evidence", [_with_step(tests[rule]) for rule in rules])
    series, every = [no_effect(y)], []
    for n, value in enumerate(values):
        logs = np.array(
            [_for_a_step(fit.interactions[r].effects[value], tests[r]) for r in rules]
        ).T
        place = np.arange(len(rules)) + 0.6 * (0.5 - (n + 0.5) / len(values))
        shape = _SHAPES[n % len(_SHAPES)]
        series.append(Series(value[:24], "dots", logs[0], place, n, (), shape, logs[1:]))
        every.append(logs)
    about = "Each rule's effect at each value of the variable, from one model of all the visits."
    return [Plot(f"The effects, by {name[:40]}", _odds_axis(*every), y, series, about=about)]


def reproduction_plots(fit: Fit) -> list[Chart]:
    if not fit.reproduction or (curve := fit.reproduction.curve).empty:
        return []
    x, observed, simulated, low, high = curve.to_numpy(float).T
    every = len(x) // _MOST_DOTS + 1
    series = [
        Series("Simulated, 95%", "line", x, simulated, "model", y_interval=(low, high)),
        Series("Observed", "dots", x[::every], observed[::every]),
    ]
    return [
        Plot(
            "Observed and simulated stops, of held-out readers",
            spanning("Fixations in the visit", x, zero=True, whole=True),
            Axis("Share still reading", 0, 1.03),
            series,
            notes=[_model_note(fit)],
            about="Each reader's visits are simulated from a fit that left that reader out.",
        )
    ]


def sensitivity_plots(fit: Fit) -> list[Chart]:
    """The effect of the rule that predicts best, under each variation of the analysis."""
    test, table = fit.comparison.leader, fit.sensitivity
    if table is None or not test:
        return []
    table, name, step = table[::-1], f"{test.rule.name}_effect", test.rule.step or 1
    effect, se = table.reindex(columns=[name, f"{name}_se"]).to_numpy(float).T * step
    y = categories("", [sensitivity.label(row) for row in table.to_dict("records")])
    placebo, series = (table["varied"] == sensitivity.PLACEBO).to_numpy(), [no_effect(y)]
    for label, chosen, tone in (
        ("Other settings", ~placebo, "model"),
        ("Placebo", placebo, "faint"),
    ):
        if len(rows := np.flatnonzero(chosen & ~np.isnan(effect))):
            bars = effect[rows] + np.outer((-1, 1), se[rows])
            series.append(Series(label, "dots", effect[rows], rows, tone, x_interval=bars))
    x = replace(_odds_axis(effect - se, effect + se), label="Odds ratio of stopping, ± one SE")
    note = f"For each {step:g} in {test.rule.evidence_label}"
    return [Plot("The effect under other settings", x, y, series, notes=[note], about=SENSITIVITY)]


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
    last = rows.last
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
    return (
        f"Predicted from the amount read, and {compared.tests[compared.best].rule.evidence_label}"
    )
