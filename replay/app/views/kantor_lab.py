"""Kantor's searcher alone: any prior, any run of events, and logs of real searches."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFormLayout, QGridLayout, QLayout, QLineEdit, QWidget

from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.parts import messages, option_words, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.form import add_row, rows
from replay.app.parts.inputs import NumberBox
from replay.errors import InputError
from replay.fitting import search_fit, verdict
from replay.formats import search_log
from replay.options import exact
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts.hazard_plots import effects_plot
from replay.plotting.charts.searcher_plots import BeliefPlot, LengthPlot, PathPlot
from replay.plotting.export import lab_figure
from replay.stopping.searcher import Searcher, check_density, pi_from_utilities, prior_from_moments
from replay.study.settings import Settings

_STEPS = dict.fromkeys(("a", "b", "censored"), "1") | {"sd": "0.005"}
_STEPS |= dict.fromkeys(("mean", "pi", "density"), "0.01")
_UTILITIES = {"success": 1, "failure": 0, "go_on": -0.5, "stop": 0}

# Each box's label, unit and explanation.
_BOXES = {
    "mean": ("Mean", "probability", "The chance of a success that the searcher expects at first."),
    "sd": ("Spread (SD)", "probability", "How unsure of that chance it is."),
    "success": ("A success, v(R)", "utility", "What finding a relevant item is worth."),
    "failure": ("A failure, v(R′)", "utility", "What finding an irrelevant item is worth."),
    "go_on": ("Going on, v₀(C)", "utility", "What looking at one more item costs, if negative."),
    "stop": ("Quitting, v₀(C′)", "utility", "What quitting is worth."),
    "density": ("True density", "probability", "The real share of the items that are relevant."),
    "censored": (
        "Cut off at",
        "events",
        "Searches of this many events ran out of items, and did not quit. 0 for none.",
    ),
} | {
    name: (option_words.label(field), option_words.unit(field), option_words.explanation(field))
    for name, field in Settings.fields("a", "b", "pi").items()
}


class KantorLab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.searcher = Searcher()
        self.density = 0.04
        self.at = 0
        self.searches: list[str] = []
        self.boxes = box = {
            name: widgets.named(NumberBox(_STEPS.get(name, "0.1"), unit=unit), label, tip)
            for name, (label, unit, tip) in _BOXES.items()
        }
        for name, value in (_UTILITIES | {"censored": 0}).items():
            box[name].show_value(value)
        for name, one in box.items():
            one.changed.connect(lambda _, name=name: self._typed(name))
        self.events = widgets.named(
            QLineEdit(placeholderText="SFFNF…", maxLength=2000),
            "Events",
            "What the searcher meets, in order: S for a success, F a failure and N neither.",
        )
        self.events.setValidator(QRegularExpressionValidator(QRegularExpression("[SFNsfn]*"), self))
        self.events.textChanged.connect(lambda text: self.step(len(text)))
        self.place = messages.label(wrap=False)
        self.problem = messages.label(role="problem")
        self.verdict = messages.label()
        self.belief, self.path, self.length, self.fitted = (
            ChartView(name)
            for name in ("Belief", "Path", "Search length", "Kantor's Fig. 1, or the fit")
        )
        self.table = widgets.named(widgets.TableView(), "The fit of the log")
        self.table.hide()
        grid = QGridLayout()
        grid.setSpacing(1)
        for n, view in enumerate((self.belief, self.path, self.length, self.fitted)):
            grid.addWidget(view, *divmod(n, 2))
        side = widgets.scrolling(widgets.holding(self._controls()))
        side.setFixedWidth(310)
        main = widgets.column(grid, self.table, grow=grid)
        self.setLayout(widgets.row(main, side, grow=main))
        self._log: Chart | None = None
        state.restyled.connect(self._draw)

    def _controls(self) -> QFormLayout:
        box, form = self.boxes, rows()
        kinds = ("Success", "Failure", "Neutral")
        adding = [widgets.button(text, partial(self._add, text[0])) for text in kinds]
        stepping = widgets.row(
            widgets.button("Back", lambda: self.step(-1)),
            self.place,
            widgets.button("Forward", lambda: self.step(1)),
        )
        sections: dict[str, tuple[str | QWidget | QLayout, ...]] = {
            "Events": (self.events, widgets.row(*adding), stepping),
            "Prior belief": ("a", "b", "mean", "sd"),
            "When to quit": ("pi", *_UTILITIES),
            "Search length": ("density", self.problem),
            "Logs of searches": ("censored", widgets.button("Fit a Log…", self._choose_log)),
        }
        for heading, parts in sections.items():
            form.addRow(messages.label(heading, role="heading"))
            for part in parts:
                if isinstance(part, str):
                    add_row(form, _BOXES[part][0], box[part])
                else:
                    form.addRow(part)
        form.addRow(self.verdict)
        return form

    def showEvent(self, event: QShowEvent) -> None:
        self._typed("")

    def _add(self, event: str) -> None:
        self.events.setText(self.events.text() + event)

    def step(self, steps: int) -> None:
        self.at = min(max(self.at + steps, 0), len(self.events.text()))
        self._draw()

    def _typed(self, name: str) -> None:
        try:
            self.searcher, self.density = searcher, density = self._read(name)
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.problem.clear()
        self._show_values(name)
        self._draw()
        if name in ("censored", "a", "b", "mean", "sd"):
            self._fit_log()
        self.state.jobs.start(
            Work.SEARCH_LENGTH, lambda _: LengthPlot(searcher, density), self._show_length
        )

    def _read(self, name: str) -> tuple[Searcher, float]:
        """The searcher and the density, with what the box of this name now says."""
        text, now = {key: box.text() for key, box in self.boxes.items()}, self.searcher
        given: dict[str, object] = {"a": now.a, "b": now.b, "pi": now.pi}
        if name in ("mean", "sd"):
            given["a"], given["b"] = prior_from_moments(text["mean"], text["sd"])
        elif name in _UTILITIES:
            given["pi"] = pi_from_utilities(*(text[key] for key in _UTILITIES))
        elif name in given:
            given[name] = text[name]
        density = check_density(text[name] if name == "density" else self.density)
        return Searcher.of(**given), float(density)

    def _show_values(self, typed: str) -> None:
        now = self.searcher
        shown: dict[str, object] = {"a": now.a, "b": now.b, "pi": now.pi, "density": self.density}
        if typed not in ("mean", "sd"):
            shown |= {"mean": round(float(now.mean), 4), "sd": round(now.variance**0.5, 4)}
        if typed == "pi":  # the utilities are kept true to it through the cost of continuing
            success, failure, stop = map(self._utility, ("success", "failure", "stop"))
            shown["go_on"] = stop - failure - now.pi * (success - failure)
        for key, value in shown.items():
            self.boxes[key].show_value(value)

    def _show_length(self, plot: LengthPlot) -> None:
        self.length.show_chart(plot, self.state.theme)

    def _utility(self, name: str) -> Fraction:
        try:
            return exact(self.boxes[name].text())
        except InputError:
            return exact(_UTILITIES[name])

    def _draw(self) -> None:
        search = lab_figure.search_of(self.searcher, self.events.text(), self.at)
        theme = self.state.theme
        self.place.setText(f"{self.at} of {len(self.events.text())}")
        self.belief.show_chart(BeliefPlot(search), theme)
        self.path.show_chart(PathPlot(search), theme)
        self.length.show_chart(self.length.chart, theme)
        self.fitted.show_chart(self._log or PathPlot(search, paper_lines=True), theme)

    @property
    def passed(self) -> str:
        return self.events.text()[: self.at]

    @property
    def charts(self) -> list[Chart]:
        return [
            view.chart for view in (self.belief, self.path, self.length, self.fitted) if view.chart
        ]

    def _choose_log(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Choose a Table of Searches")[0]:
            self.open_log(Path(name))

    def open_log(self, path: Path) -> None:
        def read(searches: list[str]) -> None:
            self.searches = searches
            self.boxes["censored"].show_value(search_log.cut_off(searches))
            self._fit_log()

        self.state.jobs.start(Work.SEARCH_LOG, lambda _: search_log.read(path), read)

    def _fit_log(self) -> None:

        def show(found: search_fit.SearchFit) -> None:
            self.verdict.setText(found.verdict)
            self.table.show_table(verdict.effects_table(found.comparison))
            self.table.setVisible(bool(found.comparison.tests))
            self._log = next(iter(effects_plot(found.comparison)), None)
            self._draw()

        if searches := self.searches:
            cut, prior = (
                self.boxes["censored"].text(),
                Settings(a=self.searcher.a, b=self.searcher.b),
            )
            self.state.jobs.start(
                Work.SEARCH_LOG,
                lambda progress: search_fit.fit_log(searches, int(exact(cut)), prior, progress),
                show,
            )
