"""Scoring candidate paragraphs as they are typed."""

from collections.abc import Callable
from itertools import islice

import pandas as pd
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from replay.analysis.design import SETTINGS, Design
from replay.api import semantics
from replay.app.core.state import State
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.formats import goal_texts
from replay.formats.studies.named_files import located
from replay.plotting.canvas.chart import Axis
from replay.plotting.canvas.plot import Plot, Series, spanning
from replay.progress import Progress
from replay.study.settings import Settings

_MOST_CURVES = 12


class DesignDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Design Stimuli", "Save the Tables…")
        self.found: Design | None = None
        self.text = widgets.named(QPlainTextEdit(tabChangesFocus=True), "Goals and paragraphs")
        goal, paragraphs = next(iter(goal_texts.example().items()))
        self.text.setPlainText("\n".join([goal, *paragraphs[::2]]))
        self._saved = self.text.toPlainText()  # what closing would not lose
        self.table = widgets.named(widgets.TableView(scrolls=True), "The paragraphs' scores")
        self.view = ChartView("Similarity, word by word")
        hint = messages.label(
            "Write a goal on one line and each candidate paragraph on a line below it, "
            "with a blank line before the next goal (this sample is model-written). Stops are "
            "for one word a rank: alone, and after the goal's best other paragraph.",
            role="hint",
        )
        top = widgets.row(self.text, self.view)
        self.fill(widgets.column(hint, top, self.table, grow=top))
        self.resize(1040, 640)
        self._soon = QTimer(self, singleShot=True, interval=250)
        self._soon.timeout.connect(self._score)
        self.text.textChanged.connect(self._soon.start)
        self.table.itemSelectionChanged.connect(self._plot)
        self.settings = located(state.study) if state.is_open else Settings()
        self._score()

    def _scoring(self) -> Callable[[Progress], Design]:
        """The work of scoring the text as it stands now."""
        text = self.text.toPlainText()
        settings = {name: getattr(self.settings, name) for name in SETTINGS}
        return lambda _: semantics.design_stimuli(goal_texts.parse(text), **settings)

    def _score(self) -> None:
        self.preview(self._scoring(), self._show, self._show_nothing)

    def _show_nothing(self, problem: str) -> None:
        self.found = None
        self.table.show_table(pd.DataFrame())
        self.view.show_chart(None, self.state.theme)
        self.fail(problem)

    @property
    def ready(self) -> bool:
        return self.found is not None

    def _show(self, found: Design) -> None:
        self.found, table = found, found.paragraphs.head(1000)
        self.fail("")
        self.table.show_table(table.rename(columns=_heading))
        self._plot()

    def _plot(self) -> None:
        if not self.found:
            return
        paragraphs, curves = self.found.paragraphs, self.found.curves
        row = paragraphs.iloc[min(max(self.table.currentRow(), 0), len(paragraphs) - 1)]
        curves, series = curves[curves["goal"] == row["goal"]], []
        for tone, (n, one) in enumerate(islice(curves.groupby("paragraph"), _MOST_CURVES)):
            rank, sim = one["rank"].to_numpy(), one["sim"].to_numpy()
            width = 2.6 if n == row["paragraph"] else 1.2
            series.append(Series(str(n), "line", rank, sim, tone, width=width))
        for name, dash in (("strong", (5, 2)), ("weak", (1.5, 2))):
            level = getattr(self.settings, name)
            series.append(
                Series(f"{name.capitalize()} limit", "straight", 0, level, "muted", dash, width=1)
            )
        x = Axis("Words read", 0, curves["rank"].max() + 1, whole=True)
        y = spanning("Similarity to the goal", curves["sim"], [0, 0.5])
        self.view.show_chart(Plot(f"Goal: “{row['goal']}”", x, y, series), self.state.theme)

    def go(self) -> None:
        text, scoring, start = self.text.toPlainText(), self._scoring(), self.state.out_folder
        folder = choosing.results_folder(
            self, "Save the Tables", start / "design", "paragraphs.csv"
        )
        if not folder:
            return

        def done(_: object) -> None:
            self._saved = text
            self.state.saved("paragraphs.csv and curves.csv in ", folder)

        # Scored afresh, as the preview lags behind the typing.
        self.run(lambda progress: semantics.save_design(scoring(progress), folder), done)

    def reject(self) -> None:
        unsaved = self.text.toPlainText().strip() not in ("", self._saved.strip())
        if not unsaved or messages.confirm(self, "Your text has not been saved.", "Discard It"):
            super().reject()


def _heading(column: str) -> str:
    words = ["similarity" if word == "sim" else word for word in column.split("_")]
    return " ".join(words).capitalize()
