"""A reading measure over the words of a screen: for one reader, for all, or by condition."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.analysis import word_means
from replay.analysis.moment import Scanpath
from replay.analysis.readers import own_measure
from replay.analysis.word_means import WordMeans
from replay.phrases import counted
from replay.plotting.canvas.canvas import Canvas
from replay.plotting.canvas.chart import Chart, ColourBar, Notice, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels, page_text
from replay.plotting.charts.page import PageChart
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.shading import Shading, round_range
from replay.plotting.charts.stimulus import stimulus_of
from replay.reading.measures import MEASURES


class ShadedPage(PageChart):
    weight = 1.5

    def __init__(self, scanpath: Scanpath, measure: str, shading: Shading, note: str) -> None:
        self.stimulus, self.measure, self.shading = stimulus_of(scanpath), measure, shading
        self.values, self.bounds = shading.values, self.stimulus.bounds("words")
        self.title = shading.title
        self.notes = (f"{note} · {labels.goal(scanpath)}" if scanpath.goal else note,)
        self.about = f"{MEASURES[measure].definition} A word with no tint has no value."

    @property
    def caption(self) -> str:
        bare = "Words with no tint have no value" if np.isnan(self.values).any() else ""
        return sentences(f"{self.title}, for each word", *self.notes, bare)

    def colour_bar(self, theme: Theme) -> ColourBar | None:
        return self.shading.colour_bar(theme)

    def draw(self, canvas: Canvas) -> None:
        self.shading.draw(self.stimulus, canvas)
        page_text.draw(self.stimulus, canvas)

    def explain(self, frame: Frame, point: QPointF) -> str:
        if (n := self.stimulus.word_at(frame, point)) is None:
            return ""
        word = self.stimulus.scanpath.spellings[n]
        return f"“{word}”\n{self.shading.title}: {self.shading.value_of(n)}"

    def data(self) -> pd.DataFrame:
        words = pd.array(self.stimulus.scanpath.spellings, dtype="str")
        return pd.DataFrame({"word": words, self.measure: self.values})


class HeatMap(ShadedPage):
    def __init__(self, scanpath: Scanpath, measure: str, everyone: bool) -> None:
        if everyone:
            means = WordMeans.of(scanpath, measure)
            values, note = means.values, _basis(means)
        else:
            values = own_measure(scanpath, measure)
            note = f"Participant {scanpath.key.participant} · trial {scanpath.key.trial}"
        shading = Shading(MEASURES[measure].label, values, *round_range(values))
        super().__init__(scanpath, measure, shading, note)


def _basis(means: WordMeans) -> str:
    fewest, most = min(means.readings, default=0), max(means.readings, default=0)
    return f"Mean of {f'{fewest} to ' if fewest < most else ''}{counted(most, 'first reading')}"


def compared(scanpath: Scanpath, measure: str, compare: str) -> list[Chart]:
    """Heat maps of a measure in two conditions, on one scale, and of their difference if both read
    the same words. `compare` is a variable, as NAME or NAME=A,B."""
    name, *values = word_means.two_conditions(scanpath.analysis.study.variables, compare)
    sides = [word_means.in_condition(scanpath, measure, name, value) for value in values]
    found, label = [side for side in sides if side], MEASURES[measure].label
    ends = round_range(np.concatenate([np.zeros(0), *(side.values for side in found)]))
    charts: list[Chart] = []
    for value, side in zip(values, sides, strict=True):
        if side is None:
            charts.append(
                Notice(f"Nobody read this text, or a version of it, with {name} {value}.")
            )
            continue
        shading = Shading(f"{label}, {name} {value}", side.values, *ends)
        note = f"{_basis(side)} · screen “{side.scanpath.key.screen}”"
        charts.append(ShadedPage(side.scanpath, measure, shading, note))
    if len(found) == 2 and found[0].scanpath.spellings == found[1].scanpath.spellings:
        difference = found[0].values - found[1].values
        most = round_range(np.append(abs(difference), 0))[1]
        title = f"{label}, {values[0]} minus {values[1]}"
        shading = Shading(title, difference, -most, most, diverging=True)
        charts.append(ShadedPage(found[0].scanpath, measure, shading, "Difference of the means"))
    return charts


def heat_panel(scene: Scene) -> list[Chart]:
    return [HeatMap(scene.moment.scanpath, scene.options.measure, everyone=False)]


def mean_heat_panel(scene: Scene) -> list[Chart]:
    return [HeatMap(scene.moment.scanpath, scene.options.measure, everyone=True)]


def compared_heat_panel(scene: Scene) -> list[Chart]:
    return compared(scene.moment.scanpath, scene.options.measure, scene.options.compare)
