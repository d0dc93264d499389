"""Scoring candidate paragraphs as they are typed, and going on to run them."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from replay.analysis.design import SETTINGS, Design
from replay.api import semantics
from replay.app.core.state import State
from replay.app.dialogs.experiment_dialog import ExperimentDialog
from replay.app.dialogs.make_space_dialog import MakeSpaceDialog
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, option_words, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.inputs import Choice
from replay.errors import InputError
from replay.formats import goal_texts, spaces
from replay.formats.output import replacing
from replay.formats.studies.named_files import located
from replay.plotting.canvas.chart import Axis
from replay.plotting.canvas.plot import Plot, Series, spanning
from replay.progress import Progress
from replay.semantics.encoder import LANGUAGES
from replay.study.settings import Settings

_MOST_CURVES = 12
_BROWSE = "A file…"
_HINT = (
    "Write a goal on one line and each candidate paragraph on a line below it, with a blank line "
    "before the next goal (this sample is model-written). Stops are for one word a rank: alone, "
    "and after the goal's best other paragraph. A dash means reading to the end."
)
_NO_SPACE = (
    "Neither bundled space (English, French) covers these words, so they have no scores. Press "
    "Make a Space, or choose a file under Space. You can save the text and run it without one."
)


class DesignDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Design Stimuli", "Save the Tables…")
        self.found: Design | None = None
        self.settings = located(state.study) if state.is_open else Settings()
        self.text = widgets.named(QPlainTextEdit(tabChangesFocus=True), "Goals and paragraphs")
        goal, paragraphs = next(iter(goal_texts.example().items()))
        self.text.setPlainText("\n".join([goal, *paragraphs[::2]]))
        self._saved = self.text.toPlainText()  # what closing would not lose
        self.table = widgets.named(widgets.TableView(scrolls=True), "The paragraphs' scores")
        self.view = ChartView("Similarity, word by word")
        self.space = widgets.named(Choice(), "Space", "The word vectors that give the scores")
        self._arrange()
        self._soon = QTimer(self, singleShot=True, interval=250)
        self._soon.timeout.connect(self._score)
        self.text.textChanged.connect(self._soon.start)
        self.table.itemSelectionChanged.connect(self._plot)
        self.space.chosen.connect(self._use_space)
        self._use_space(self.settings.space)

    def _arrange(self) -> None:
        self.space.setMinimumWidth(160)
        tools = widgets.row(
            widgets.button(
                "Open a Text…", self.open_text, "A .txt file, or a table of goal and text"
            ),
            widgets.button("Save the Text…", self.save_text),
            None,
            "Space",
            self.space,
            widgets.button("Make a Space…", self.make_space, "For another language"),
        )
        top = widgets.row(self.text, self.view)
        body = widgets.column(messages.label(_HINT, role="hint"), tools, top, self.table, grow=top)
        tip = "A folder that shows these texts to readers, in a browser or with a tracker"
        self.fill(body, widgets.button("Run an Experiment…", self.experiment, tip))
        self.resize(1040, 640)

    def _use_space(self, name: str) -> None:
        if name == _BROWSE:
            name = QFileDialog.getOpenFileName(self, "Choose a File of Word Vectors")[0]
        self.settings = self.settings.changed(space=name or self.settings.space)
        now = self.settings.space
        offered = {"auto": option_words.AUTOMATIC} | {n: LANGUAGES[n] for n in spaces.BUNDLED}
        self.space.offer(offered | {now: offered.get(now, Path(now).name), _BROWSE: _BROWSE}, now)
        self._score()

    def make_space(self) -> None:
        dialog = MakeSpaceDialog(self, self.state, self.text.toPlainText().split())
        dialog.made.connect(self._use_space)
        dialog.open()

    def experiment(self) -> None:
        text = self.text.toPlainText()
        try:
            texts = goal_texts.parse(text)
        except InputError as error:
            self.fail(str(error))
            return
        own_space = (
            None if self.settings.space in ("auto", *spaces.BUNDLED) else self.settings.space
        )
        ExperimentDialog(self, self.state, texts, own_space).open()

    def open_text(self) -> None:
        def show(text: str) -> None:
            self.text.setPlainText(text)
            self._saved = self.text.toPlainText()

        if self._may_lose_text() and (name := QFileDialog.getOpenFileName(self, "Open a Text")[0]):
            self.run(lambda _: goal_texts.as_text(Path(name)), show)

    def save_text(self) -> bool:
        """Saves what is typed, whether or not it can be scored. False if it was not saved."""
        if not (path := choosing.new_file(self, self.state.out_folder / "texts.txt", ("txt",))):
            return False
        text = self.text.toPlainText()
        try:
            with replacing(path) as scratch:
                scratch.write_text(text, "utf-8")
        except (InputError, OSError) as error:
            self.fail(str(error))
            return False
        self._saved = text
        self.state.saved("", path)
        return True

    def _may_lose_text(self) -> bool:
        if self.text.toPlainText().strip() in ("", self._saved.strip()):
            return True
        answers = "Save It…", "Discard It", "Cancel"
        answer = messages.ask(self, "Your text has not been saved.", answers)
        return self.save_text() if answer == "Save It…" else answer == "Discard It"

    def _scoring(self) -> Callable[[Progress], Design]:
        """The work of scoring the text as it stands now."""
        text = self.text.toPlainText()
        settings = {name: getattr(self.settings, name) for name in SETTINGS}

        def work(_: Progress) -> Design:
            try:
                return semantics.design_stimuli(goal_texts.parse(text), **settings)
            except semantics.NoSpace:
                raise InputError(_NO_SPACE) from None

        return work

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
        if self._may_lose_text():
            super().reject()


def _heading(column: str) -> str:
    words = ["similarity" if word == "sim" else word for word in column.split("_")]
    return " ".join(words).capitalize()
