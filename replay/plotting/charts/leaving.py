"""Where all the readers of a paragraph left it: on its text, and reader by reader."""

from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay.analysis.moment import FINISHED
from replay.analysis.readers import Readers
from replay.phrases import counted
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Axis, Chart, ColourBar, LegendEntry, sentences
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts import labels, page_notes, page_text
from replay.plotting.charts.page import PageChart
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.shading import Shading
from replay.plotting.charts.stimulus import stimulus_of
from replay.plotting.charts.stops import stop_marks
from replay.stopping.decisions import READER_STOP
from replay.stopping.registry import STOPS

_MOST_NAMED = 8  # readers, in a tooltip or along an axis


def _tally(leaving: pd.DataFrame) -> str:
    left, finished = leaving[READER_STOP].count(), leaving[FINISHED].count()
    glanced = len(leaving) - left - finished
    parts = [f"{left} left early", f"{finished} finished"]
    parts += [f"{glanced} only glanced"] if glanced else []
    return f"{counted(len(leaving), 'first visit')}: {', '.join(parts)}"


class LeavingPage(PageChart):
    weight, headroom = 1.5, 0.6
    about = (
        "An outlined word is the last that somebody fixated before leaving the paragraph "
        "unfinished, with the number of readers who did. Words are tinted by the share of readers "
        "whose first visit got at least that far."
    )

    def __init__(self, readers: Readers) -> None:
        self.stimulus, self.block = stimulus_of(readers.scanpath), readers.block
        self.leaving, self.words = readers.leaving, self.stimulus.span(readers.block)
        left, top, right, bottom = self.stimulus.bounds("paragraph words", readers.block)
        self.bounds = left, top, right + self.stimulus.unit, bottom
        self.title = labels.goal(readers.scanpath)
        name = readers.layout.blocks.name[readers.block]
        self.notes = (f"Paragraph {name} · {_tally(self.leaving)}",)
        count = len(readers.words)
        self.left_at = np.bincount(self.leaving[READER_STOP].dropna().astype(int) - 1, None, count)
        furthest = np.bincount(self.leaving["furthest"].astype(int) - 1, None, count)
        self.reached = 100 * furthest[::-1].cumsum()[::-1] / max(len(self.leaving), 1)
        values = np.full(len(self.stimulus.block), np.nan)
        values[self.words] = self.reached
        self.shading = Shading("Readers who got this far (%)", values, 0, 100, tone="reader")

    @property
    def caption(self) -> str:
        return sentences(self.title, *self.notes, self.about)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        return [LegendEntry("Readers who left here", Style(theme.ink, 1.2), "box")]

    def colour_bar(self, theme: Theme) -> ColourBar | None:
        return self.shading.colour_bar(theme)

    def draw(self, canvas: Canvas) -> None:
        self.shading.draw(self.stimulus, canvas)
        page_text.draw(self.stimulus, canvas, self.block)
        for word in np.flatnonzero(self.left_at).tolist():
            count = str(self.left_at[word])
            page_notes.draw_count(canvas, self.stimulus, self.words.start + word, count)

    def _leavers(self, word: int | None) -> pd.DataFrame:
        """The rows of the readers who left at one of the screen's words."""
        return self.leaving.iloc[
            np.flatnonzero(self.leaving[READER_STOP] + self.words.start - 1 == word)
        ]

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        """The visit of the first reader who left at the word that was clicked, or None."""
        return next(iter(self._leavers(self.stimulus.word_at(frame, point)).index), None)

    def explain(self, frame: Frame, point: QPointF) -> str:
        word = self.stimulus.word_at(frame, point)
        if word is None or self.stimulus.block[word] != self.block:
            return ""
        names = self._leavers(word)["participant"].tolist()
        listed = ", ".join(names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)
        far = f"{self.shading.values[word]:.0f}% of the readers got this far."
        return f"{far}\nLeft here: {listed}. Click to replay." if names else far

    def data(self) -> pd.DataFrame:
        words = pd.array(self.stimulus.scanpath.spellings[self.words], dtype="str")
        return pd.DataFrame({"word": words, "left_here": self.left_at, "reached": self.reached})


class LeavingPlot(Chart):
    weight = 1.45
    about = (
        "Each row is one reader's first visit, as far as the furthest word fixated. A rule has no "
        "mark where the reader left before it would have stopped."
    )

    def __init__(self, readers: Readers) -> None:
        table = readers.leaving
        self.leaving = table.sort_values([READER_STOP, FINISHED], kind="stable")
        self.rows = np.arange(len(table))
        rules = ", and where each rule would have" if readers.scanpath.goal else ""
        self.title = f"Where each reader stopped{rules}"
        self.x = Axis("Word of the paragraph", 0, len(readers.words) + 1, whole=True)
        names = tuple(self.leaving["participant"])
        named = len(names) <= _MOST_NAMED and all(len(name) < 20 for name in names)
        self.y = Axis("Readers", -0.8, len(names) - 0.2, ticked=(np.inf, np.inf))  # no ticks
        self.y = replace(self.y, names=names) if named else self.y
        self.marked = [name for name in (*STOPS, FINISHED, READER_STOP) if table[name].count()]

    @property
    def caption(self) -> str:
        return sentences(self.title, self.about)

    def legend(self, theme: Theme) -> list[LegendEntry]:
        return [LegendEntry(*mark) for n, mark in stop_marks(theme).items() if n in self.marked]

    def draw(self, canvas: Canvas) -> None:
        theme, rows = canvas.theme, self.rows
        pitch = canvas.frame.rect.height() / (canvas.frame.y[1] - canvas.frame.y[0])
        course = Style(theme.pale(theme.reader, 0.3), min(0.5 * pitch, 2.5))
        canvas.segments(1, rows, self.leaving["furthest"].to_numpy(float), rows, course)
        radius = min(max(0.36 * pitch, 1.5), 0.36 * theme.size)
        for name in self.marked:
            stop_marks(theme)[name].draw(canvas, self.leaving[name].to_numpy(float), rows, radius)

    def pick(self, frame: Frame, point: QPointF) -> int | None:
        """The visit in the row that was clicked, or None."""
        row = round(frame.values(point)[1])
        return int(self.leaving.index[row]) if row in self.rows else None

    def explain(self, frame: Frame, point: QPointF) -> str:
        if (visit := self.pick(frame, point)) is None:
            return ""
        return f"Participant {self.leaving['participant'][visit]}. Click to replay."

    def data(self) -> pd.DataFrame:
        return self.leaving.reset_index(drop=True)


def leaving_charts(readers: Readers) -> list[Chart]:
    return [LeavingPage(readers), LeavingPlot(readers)]


def leaving_panel(scene: Scene) -> list[Chart]:
    return leaving_charts(scene.readers)
