"""Training LSA, and designing stimuli with a space."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from replay import api, semantics
from replay.app import messages, widgets
from replay.app.chart_view import ChartView
from replay.app.form import Form
from replay.app.state import State
from replay.app.task_dialog import TaskDialog
from replay.models import design
from replay.models.design import Design
from replay.study.settings import Settings
from replay.study.training import TrainOptions
from replay.views.chart import Axis
from replay.views.plot import Plot, Series, spanning


class TrainDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Train LSA", "Train…")
        self.options, self.form = TrainOptions(), Form(TrainOptions, {"": TrainOptions.fields()})
        self.corpus = QLineEdit(placeholderText="A file or folder of plain text")
        file = widgets.button(
            "File…",
            lambda: self.corpus.setText(QFileDialog.getOpenFileName(self, "Choose a Corpus")[0]),
        )
        folder = widgets.button(
            "Folder…",
            lambda: self.corpus.setText(QFileDialog.getExistingDirectory(self, "Choose a Corpus")),
        )
        self.form.rows.insertRow(0, "Corpus", widgets.row(self.corpus, file, folder))
        self.form.changed.connect(self._change)
        hint = messages.label(
            "Each paragraph is one passage. The paper used 24 million words of general text.",
            role="hint",
        )
        self.fill(widgets.column(hint, self.form, None))
        self.resize(560, 240)

    def _change(self, name: str, value: object) -> None:
        self.options = self.changed(self.options, self.form, name, value)

    def go(self) -> None:
        corpus, options = self.corpus.text(), self.options.as_keywords()
        if not corpus:
            self.fail("Choose a corpus first.")
        elif out := QFileDialog.getSaveFileName(
            self, "Save the Space", "lsa.npz", "Replay space (*.npz);;word2vec text (*.txt)"
        )[0]:

            def done(_: object) -> None:
                self.state.use_new_space(out)
                self.state.tell(f"The space is saved as {out}.")
                self.accept()

            self.run(
                lambda progress: semantics.train_space(corpus, out, progress=progress, **options),
                done,
            )


class DesignDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Design Stimuli", "Save the Tables…")
        self.found: Design | None = None
        self.text = widgets.named(QPlainTextEdit(), "Goals and paragraphs")
        goal, paragraphs = next(iter(design.parse(api.EXAMPLE_TEXT.read_text("utf-8")).items()))
        self.text.setPlainText("\n".join([goal, *paragraphs[::2]]))
        self.table, self.view = (
            widgets.TableView(scrolls=True),
            ChartView("Similarity, word by word"),
        )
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
        self.settings = api.located(state.study) if state.study else Settings()
        self._score()

    def _score(self) -> None:
        texts, settings = design.parse(self.text.toPlainText()), self.settings.as_keywords()
        self.preview(lambda _: semantics.design_stimuli(texts, **settings), self._show)

    def _show(self, found: Design) -> None:
        self.found = found
        self.table.show_table(
            found.paragraphs.head(1000).rename(
                columns=lambda name: name.replace("_", " ").capitalize()
            )
        )
        self._plot()

    def _plot(self) -> None:
        assert self.found
        row = self.found.paragraphs.iloc[
            min(max(self.table.currentRow(), 0), len(self.found.paragraphs) - 1)
        ]
        curves = self.found.curves[self.found.curves["goal"] == row["goal"]]
        series = [
            Series(
                str(n),
                "line",
                one["rank"].to_numpy(),
                one["sim"].to_numpy(),
                k,
                width=2.6 if n == row["paragraph"] else 1.2,
            )
            for k, (n, one) in enumerate(curves.groupby("paragraph"))
        ][:12]
        series += [
            Series(name, "straight", 0, getattr(self.settings, name), "muted", dash, width=1)
            for name, dash in (("strong", (5, 2)), ("weak", (1.5, 2)))
        ]
        axes = (
            Axis("Words read", 0, curves["rank"].max() + 1, whole=True),
            spanning("sim", curves["sim"], np.array([0, 0.5])),
        )
        self.view.show_chart(Plot(f"Goal: “{row['goal']}”", *axes, series), self.state.theme)

    def go(self) -> None:
        if (found := self.found) and (
            folder := QFileDialog.getExistingDirectory(self, "Save the Tables")
        ):
            self.run(
                lambda _: semantics.save_design(found, folder),
                lambda _: self.state.tell(f"Saved paragraphs.csv and curves.csv in {folder}."),
            )
