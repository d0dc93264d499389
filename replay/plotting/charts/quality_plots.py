"""Charts of the data's quality, and of descriptive measures by condition."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.analysis.quality import outliers
from replay.plotting.canvas.canvas import Shape
from replay.plotting.canvas.chart import Axis, Chart
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.plot import Plot, Series, categories, spanning
from replay.study.exclusion_rules import QUALITY, ExclusionRule

_MOST_DOTS = 2_000  # of a kind: more would only darken the same curve
_KINDS: tuple[tuple[str, str, Shape], ...] = (
    ("Kept", "reader", "circle"),
    ("Outlier", "model", "diamond"),
    ("Excluded", "muted", "square"),
)
_LONGEST_NAME = 18  # characters of a value, on an axis


class _QualityPlot(Plot):
    def explain(self, frame: Frame, point: QPointF) -> str:
        return "" if self.pick(frame, point) is None else "Click to replay"


def quality_plot(table: pd.DataFrame, measure: str, rows: str, rules: tuple[str, ...] = ()) -> Plot:
    """Plots a measure of quality for each row of `table`, from the lowest to the highest.

    `rows` is "participants" or "screens", and `rules` are their exclusion rules, whose limits are
    drawn. A click gives the row's position in `table`.
    """
    values = table[measure].to_numpy(float)
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    excluded = table["excluded"].to_numpy(bool)[order]
    far = outliers(table[[measure]])[measure].to_numpy(bool)[order] & ~excluded
    limits = [rule.limit for rule in map(ExclusionRule.of, rules) if rule.measure == measure]
    series = [Series("Limit", "straight", 0, limit, "muted", (4, 2), width=1) for limit in limits]
    for (name, tone, shape), among in zip(_KINDS, (~far & ~excluded, far, excluded), strict=True):
        places = np.flatnonzero(among)
        if len(places):
            places = places[
                np.unique(np.linspace(0, len(places) - 1, _MOST_DOTS).round().astype(int))
            ]
            shown, listed = order[places], name != "Kept"
            series.append(
                Series(
                    name,
                    "dots",
                    places + 1,
                    values[shown],
                    tone,
                    shape=shape,
                    ids=shown,
                    listed=listed,
                )
            )
    x = Axis(f"{rows.capitalize()}, in order", 0, len(order) * 1.03 + 1, whole=True)
    return _QualityPlot(
        QUALITY[measure].heading, x, spanning("", values, limits, zero=True), series
    )


def descriptive_plots(summary: pd.DataFrame, measures: list[str]) -> list[Chart]:
    """A plot for each measure in a table from `descriptives.summary`: the mean for each value of
    the variable, with a standard error on each side."""
    plots: list[Chart] = []
    for measure in measures:
        table = summary[summary["measure"] == measure][::-1]
        mean, se = table["mean"].to_numpy(), table["se"].to_numpy()
        if np.isnan(mean).all():
            continue
        bars, rows = (mean - se, mean + se), np.arange(len(table))
        names = [
            value[: _LONGEST_NAME - 1] + "…" if len(value) > _LONGEST_NAME else value or "(none)"
            for value in table["value"]
        ]
        dots = Series("Mean", "dots", mean, rows, x_interval=bars, listed=False)
        x = spanning("Mean ± SE of participants", mean, bars)
        plots.append(Plot(table["label"].iloc[0], x, categories("", names), [dots]))
    return plots
