"""A reading measure over the words of a screen, for one reader or for all."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.analysis.moment import Scanpath
from replay.analysis.readers import Readers, own_measure
from replay.phrases import counted, number
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Chart, LegendEntry
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels, page_text
from replay.plotting.charts.page import PageChart
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.stimulus import stimulus_of
from replay.reading.measures import MEASURES


class HeatMap(PageChart):
    weight = 1.5

    def __init__(self, scanpath: Scanpath, measure: str, everyone: bool) -> None:
        self.stimulus, self.measure = stimulus_of(scanpath), measure
        self.bounds = self.stimulus.bounds("text")
        self.title = MEASURES[measure].label
        who = f"Participant {scanpath.key.participant} · trial {scanpath.key.trial}"
        self.values = own_measure(scanpath, measure)
        if everyone and scanpath.blocks:
            readers = [Readers(scanpath, block) for block in scanpath.blocks]
            self.values = np.concatenate([some.mean(measure) for some in readers])
            fewest, most = (pick(len(some.visits) for some in readers) for pick in (min, max))
            span = f"{fewest} to " if fewest < most else ""
            who = f"Mean of {span}{counted(most, 'first reading')}"
        self.notes = (f"{who} · {labels.goal(scanpath)}" if scanpath.goal else who,)
        self.top = max(float(np.nanmax(np.append(self.values, 0))), 1.0)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        steps = np.linspace(0, 1, 5)
        decimals = 0 if self.top >= 10 else 2
        return [
            LegendEntry(number(s * self.top, decimals), Style(fill=theme.tint(s)), "box")
            for s in steps
        ]

    def draw(self, canvas: Canvas) -> None:
        self.stimulus.tint(canvas, self.values / self.top)
        page_text.draw(self.stimulus, canvas)

    def explain(self, frame: Frame, point: QPointF) -> str:
        n = self.stimulus.word_at(frame, point)
        return (
            ""
            if n is None
            else f"“{self.stimulus.scanpath.spellings[n]}”: {number(self.values[n])}"
        )

    def data(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "word": pd.array(self.stimulus.scanpath.spellings, dtype="str"),
                self.measure: self.values,
            }
        )


def heat_panel(scene: Scene) -> list[Chart]:
    return [HeatMap(scene.moment.scanpath, scene.options.measure, everyone=False)]


def mean_heat_panel(scene: Scene) -> list[Chart]:
    return [HeatMap(scene.moment.scanpath, scene.options.measure, everyone=True)]
