"""A reading measure over the words of a screen, for one reader or for all."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.models.measures import MEASURES
from replay.models.moment import Shown
from replay.models.readers import Readers, own_measure
from replay.phrases import counted, number
from replay.views.charts import lettering, wording
from replay.views.charts.page_chart import PageChart
from replay.views.charts.stimulus import stimulus_of
from replay.views.drawing.chart import Key
from replay.views.drawing.frame import Frame
from replay.views.drawing.ink import Ink, Style
from replay.views.drawing.theme import Theme


class HeatMap(PageChart):
    weight = 1.5

    def __init__(self, shown: Shown, measure: str, everyone: bool) -> None:
        self.stimulus, self.measure = stimulus_of(shown), measure
        self.bounds = self.stimulus.bounds("text")
        self.title = MEASURES[measure]
        who = f"Participant {shown.key.participant} · trial {shown.key.trial}"
        self.values = own_measure(shown, measure)
        if everyone and shown.blocks:
            readers = [Readers(shown, block) for block in shown.blocks]
            self.values = np.concatenate([some.mean(measure) for some in readers])
            fewest, most = (pick(len(some.visits) for some in readers) for pick in (min, max))
            span = f"{fewest} to " if fewest < most else ""
            who = f"Mean of {span}{counted(most, 'first reading')}"
        self.notes = (f"{who} · {wording.goal(shown)}" if shown.goal else who,)
        self.top = max(float(np.nanmax(np.append(self.values, 0))), 1.0)

    def legend(self, theme: Theme) -> list[Key]:
        steps = np.linspace(0, 1, 5)
        decimals = 0 if self.top >= 10 else 2
        return [
            Key(number(s * self.top, decimals), Style(fill=theme.tint(s)), "box") for s in steps
        ]

    def draw(self, ink: Ink) -> None:
        self.stimulus.tint(ink, self.values / self.top)
        lettering.draw(self.stimulus, ink)

    def explain(self, frame: Frame, point: QPointF) -> str:
        n = self.stimulus.word_at(frame, point)
        return (
            "" if n is None else f"“{self.stimulus.shown.spellings[n]}”: {number(self.values[n])}"
        )

    def data(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "word": pd.array(self.stimulus.shown.spellings, dtype="str"),
                self.measure: self.values,
            }
        )
