"""A fit's pictures, among them López-Orozco's Figs. 4, 5 and 6 for the loaded data."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from replay.arrays import Floats, Ints
from replay.fitting import behaviour
from replay.fitting.fit import Fit
from replay.fitting.paper_score import FEWEST_VISITS, Score
from replay.phrases import number
from replay.plotting.canvas.chart import Axis, Chart, Notice
from replay.plotting.canvas.plot import Grid, Plot, Series, categories, spanning
from replay.plotting.charts import labels
from replay.plotting.charts.gap_plot import gap_axis, rank_axis
from replay.stopping.frontier import counts
from replay.stopping.gap import GapLine
from replay.stopping.registry import MODELS
from replay.study.settings import Settings

_ABOUT_CONDITIONS = (
    "A condition says how related to the goal the previous paragraph was: strongly, weakly, "
    "in between, or none where there was no previous paragraph."
)
_ABOUT_ERROR = "The error is the mean distance between a model's stop and the reader's."
_MOST_POINTS = 6000


def _ranks(fit: Fit, highest: float | None = None) -> Axis:
    return rank_axis(fit.analysis.study.settings, (highest or fit.sample.stop.max()) + 0.5)


def _unit(fit: Fit) -> str:
    return fit.analysis.study.settings.rank


def jitter(size: int, seed: int = 0) -> Floats:
    """Whole numbers would hide one another."""
    return np.random.default_rng(seed).uniform(-0.35, 0.35, size)


def cloud(name: str, x: Floats, y: Floats, ids: Ints, tone: str = "reader") -> Series:
    every = len(x) // _MOST_POINTS + 1
    name += f" (1 in {every})" if every > 1 else ""
    return Series(name, "cloud", x[::every], y[::every], tone, ids=ids[::every])


def count_plots(fit: Fit) -> list[Chart]:
    def plot(title: str, counted: str, grid: Floats, tone: str, about: str) -> Plot:
        top = 4 * np.ceil(grid.max(initial=1) / 4)
        shaded = Grid("count", grid, top, tone, title=counted)
        return Plot(title, _ranks(fit, len(grid)), gap_axis(), grid=shaded, about=about)

    no_abandon, abandon = counts(fit.sample.take(fit.paper.train))
    going = "Every fixation of a visit but its last is counted."
    stopped = "A visit's last fixation is counted, and so is a virtual one at every later rank."
    return [
        plot("Reading on (no-abandon counts)", "Fixations reading on", no_abandon, "reader", going),
        plot("Stopped (abandon counts)", "Fixations stopped", abandon, "model", stopped),
    ]


def parameter_plots(fit: Fit) -> list[Chart]:
    if not (learnt := fit.frontier):
        return [Notice(fit.models["frontier"]["explanation"])]
    plots: list[Chart] = []
    sides = ("Reading on", learnt.no_abandon, "reader"), ("Stopped", learnt.abandon, "model")
    for name, label in (("marginal", "Share of counts"), ("mean", "Mean Gap"), ("sd", "SD of Gap")):
        for title, side, tone in sides:
            rank, seen = np.arange(len(side.counts)) + 1, side.observed[name]
            fitted = np.where(np.isnan(seen), np.nan, side.fitted[name])
            dots = Series(title, "dots", rank, seen, "muted")
            curve = Series("Fitted curve", "line", rank, fitted, tone)
            y = spanning(label, seen, fitted, zero=True)
            plots.append(
                Plot(f"{label}, {title.lower()}", _ranks(fit, len(rank)), y, [dots, curve])
            )
    return plots


@lru_cache(maxsize=1)
def _posterior_ground(fit: Fit) -> tuple[Series, Grid | None]:
    sample = fit.sample
    rank, gap = sample.stop + jitter(len(sample)), sample.gap[sample.last]
    title, learnt = "Probability of having stopped", fit.frontier
    grid = Grid("posterior", learnt.posterior, 1, "model", 0.35, title) if learnt else None
    return cloud("Readers' stops", rank, gap, sample.visit, "muted"), grid


def posterior_plot(fit: Fit, own: Settings | None = None) -> Plot:
    """`own` adds the replay's present line, with its error on all the visits."""
    stops, grid = _posterior_ground(fit)
    series, notes = [stops], []
    for name, score in fit.paper.scores.items():
        if isinstance(fitted := score.held_out.threshold, GapLine):
            pen = MODELS[name].colour, MODELS[name].dash
            series.append(
                Series(MODELS[name].label, "straight", fitted.slope, fitted.intercept, *pen)
            )
    if own:
        line = own.slope, own.intercept
        error = GapLine(*line).errors(fit.sample).mean()
        series.append(Series("The replay's line (drag it)", "straight", *line, "model", width=2.6))
        notes = [f"{labels.line(own)}: error {error:.2f} {_unit(fit)}, {len(fit.sample):,} visits"]
    return Plot(
        "The frontier between reading on and stopping",
        _ranks(fit),
        gap_axis(max(1, stops.y.max())),
        series,
        grid,
        notes,
        "Each dot is where a reader stopped. The shading is the posterior probability that a "
        "reader has stopped by then, and each line is one way to set the stopping line.",
    )


def error_plot(scores: dict[str, Score], unit: str) -> Plot:
    names = [name for name, score in scores.items() if score.held_out.threshold][::-1]
    held, se = np.array([(scores[n].held_out.error, scores[n].held_out.se) for n in names]).T
    crossed = [scores[name].cross_validated for name in names]
    interval = np.array([one.interval if one else [np.nan] * 2 for one in crossed]).T
    place = np.arange(len(names))
    bars, means = (held - se, held + se), [one.error if one else np.nan for one in crossed]
    third = Series("Held-out third, ± SE", "dots", held, place + 0.17, "muted", (), "square", bars)
    folds = Series("Cross-validated, 95%", "dots", means, place - 0.17, x_interval=interval)
    x = spanning(f"Error of the stop ({unit})", held + se, interval, zero=True)
    return Plot(
        "The paper's score",
        x,
        categories("", [MODELS[name].label for name in names]),
        [third, folds],
        notes=["It sets thresholds, and is no verdict on the rules"],
        about=_ABOUT_ERROR,
    )


def stop_plots(fit: Fit) -> list[Chart]:
    sample = fit.sample
    predicted = fit.direct_line.stops(sample)
    across, up = sample.stop + jitter(len(sample)), predicted + jitter(len(sample), 1)
    visits = cloud("Visits (jittered)", across, up, sample.visit)
    series = [visits, Series("Equal", "straight", 1, 0, "muted", (4, 2), width=1)]
    x = spanning(f"Reader's stop ({_unit(fit)})", visits.x, visits.y, zero=True, whole=True)
    about = "Each dot is a visit. The least-error line is the stopping line that errs least here."
    y = replace(x, label=f"Least-error line's stop ({_unit(fit)})")
    return [Plot("Predicted against observed stops", x, y, series, about=about)]


def line_plots(fit: Fit) -> list[Chart]:
    lines, whole = fit.participants, fit.direct_line
    rows = zip(lines["participant"], lines["slope"], lines["intercept"], strict=True)
    series = [
        Series(name, "straight", a, b, "faint", width=0.9, listed=False) for name, a, b in rows
    ]
    series.append(Series("All participants", "straight", whole.slope, whole.intercept, width=2))
    note = f"{len(lines)} of {fit.counts['participants']} have the {FEWEST_VISITS} visits needed"
    about = "Each thin line is the stopping line that errs least for one participant."
    title = "Stopping lines by participant"
    return [Plot(title, _ranks(fit), gap_axis(), series, notes=[note], about=about)]


def condition_plots(fit: Fit) -> list[Chart]:
    table, plots = fit.conditions, list[Chart]()
    x = categories("Previous paragraph's relation to the goal", table["condition"].tolist())
    for name, label in behaviour.BEHAVIOURS.items():
        mean, se = table[name].to_numpy(), table[f"{name}_se"].to_numpy()
        bars = mean - se, mean + se
        series = Series(name, "dots", np.arange(len(table)), mean, y_interval=bars, listed=False)
        y, note = spanning(label, mean, mean - 2 * se, mean + 2 * se), "Mean ± SE of participants"
        plots.append(Plot(label, x, y, [series], notes=[note], about=_ABOUT_CONDITIONS))
    return plots


def contrast_plots(fit: Fit) -> list[Chart]:
    plots: list[Chart] = []
    for measure, table in fit.contrasts.groupby("measure", sort=False):
        table = table[::-1]
        found, bars = table["difference"].to_numpy(), table[["low", "high"]].to_numpy().T
        dots = Series(
            "Difference", "dots", found, np.arange(len(table)), x_interval=bars, listed=False
        )
        label = behaviour.BEHAVIOURS[str(measure)]
        x = spanning(f"Difference in {label[0].lower()}{label[1:]}", found, bars, 0)
        y = categories("Previous paragraph", table["contrast"].tolist())
        series, notes = [no_effect(y), dots], ["With 95% intervals"]
        plots.append(Plot(label, x, y, series, notes=notes, about=_ABOUT_CONDITIONS))
    return plots


def no_effect(rows: Axis) -> Series:
    """An upright at 0."""
    ends = np.array([rows.low, rows.high])
    return Series("No effect", "line", np.zeros(2), ends, "muted", (3, 2), width=1, listed=False)


def choice_plots(fit: Fit) -> list[Chart]:
    if not (summary := behaviour.choice_summary(table := fit.choices)):
        return []
    share = table.groupby((table["difference"] * 10).round() / 10)["chose_current"].mean()
    dots = Series("Share", "dots", share.index.to_numpy(), share.to_numpy(), listed=False)
    x = spanning("Similarity to the goal: last paragraph read minus the previous", share.index)
    y = Axis("Share choosing the last", -0.04, 1.04)
    note = f"The sign predicts {summary['predicted']:.1%} of {summary['screens']:,} choices"
    choices, rated = Plot("Choices", x, y, [dots], notes=[note]), table.dropna()
    if rated.empty:
        return [choices]
    return [choices, _confidence_plot(rated, summary["gap_confidence_spearman"])]


def _confidence_plot(rated: pd.DataFrame, spearman: float) -> Plot:
    gap, confidence = rated["difference"].abs(), rated["confidence"].to_numpy()
    means = gap.groupby(confidence).mean()
    spread = confidence + jitter(len(rated)) * np.diff(means.index).min(initial=1) * 0.7
    series = [
        cloud("Screens", spread, gap.to_numpy(), rated["visit"].to_numpy()),
        Series("Mean", "dots", means.index.to_numpy(), means.to_numpy(), "model", shape="diamond"),
    ]
    x, y = (
        spanning("Confidence (rating)", spread),
        spanning(gap_axis().label, gap, zero=True),
    )
    note = f"Rank correlation (Spearman's ρ) {number(spearman)}"
    return Plot("Gap against confidence", x, y, series, notes=[note])


def posterior_plots(fit: Fit) -> list[Chart]:
    return [posterior_plot(fit)]


def error_plots(fit: Fit) -> list[Chart]:
    return [error_plot(fit.paper.scores, _unit(fit))]
