"""Kantor's searcher alone: any prior, any run of events, and logs of real searches."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFormLayout, QGridLayout, QLineEdit, QWidget

from replay.app import messages, widgets
from replay.app.chart_view import ChartView
from replay.app.form import NumberBox
from replay.app.state import State
from replay.errors import InputError
from replay.formats import search_log
from replay.models import kantor
from replay.models.kantor import Searcher
from replay.study.options import exact
from replay.views import lab_figure
from replay.views.chart import Chart
from replay.views.searcher_plots import BeliefPlot, LengthPlot, PathPlot

_STEPS = {
    "a": "1",
    "b": "1",
    "mean": "0.01",
    "sd": "0.005",
    "pi": "0.01",
    "density": "0.01",
    "censored": "1",
}
_UTILITIES = {"success": 1, "failure": 0, "go_on": -0.5, "stop": 0}


class KantorLab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.searcher, self.density, self.at = state, Searcher(), 0.04, 0
        self.searches: list[str] = []
        self.boxes = box = {
            name: NumberBox(_STEPS.get(name, "0.1")) for name in (*_STEPS, *_UTILITIES)
        }
        for name, value in (_UTILITIES | {"censored": 0}).items():
            box[name].show_value(value)
        for name, one in box.items():
            one.setAccessibleName(name)
            one.changed.connect(lambda _, name=name: self._typed(name))
        self.events = widgets.named(QLineEdit(placeholderText="SFFNF…", maxLength=2000), "Events")
        self.events.setValidator(QRegularExpressionValidator(QRegularExpression("[SFNsfn]*"), self))
        self.events.textChanged.connect(lambda text: self.step(len(text)))
        self.place, self.problem, self.verdict = (
            messages.label(wrap=False),
            messages.label(role="problem"),
            messages.label(),
        )
        self.belief, self.path, self.length, self.fitted = (
            ChartView(name)
            for name in ("Belief", "Path", "Search length", "Kantor's Fig. 1, or the fit")
        )
        self.table = widgets.TableView()
        self.table.hide()
        grid = QGridLayout()
        grid.setSpacing(1)
        for n, view in enumerate((self.belief, self.path, self.length, self.fitted)):
            grid.addWidget(view, *divmod(n, 2))
        side = widgets.scrolling(widgets.holding(self._controls()))
        side.setFixedWidth(290)
        main = widgets.column(grid, self.table, grow=grid)
        self.setLayout(widgets.row(main, side, grow=main))
        self._log: Chart | None = None
        state.restyled.connect(self._draw)

    def _controls(self) -> QFormLayout:
        box, form = self.boxes, QFormLayout()
        kinds = ("Success", "Failure", "Neutral")
        adding = [widgets.button(text, partial(self._add, text[0])) for text in kinds]
        stepping = widgets.row(
            widgets.button("Back", lambda: self.step(-1)),
            self.place,
            widgets.button("Forward", lambda: self.step(1)),
        )
        rows: list[Any] = [
            "Prior",
            ("a, b", widgets.row(box["a"], box["b"])),
            ("Mean, SD", widgets.row(box["mean"], box["sd"])),
            "When to quit",
            ("π", box["pi"]),
            ("v(R), v(R′)", widgets.row(box["success"], box["failure"])),
            ("v₀(C), v₀(C′)", widgets.row(box["go_on"], box["stop"])),
            *("Events", [self.events], [widgets.row(*adding)], [stepping]),
            *("Search length", ("True density", box["density"]), [self.problem]),
            *("Logs of searches", ("Cut off at", box["censored"])),
            *([widgets.button("Fit a Log…", self._choose_log)], [self.verdict]),
        ]
        for row in rows:
            form.addRow(*([messages.label(row, role="heading")] if isinstance(row, str) else row))
        box["censored"].setToolTip(
            "Searches of this many events ran out of items, and did not quit. 0 for none."
        )
        return form

    def showEvent(self, event: QShowEvent) -> None:
        self._typed("")

    def _add(self, event: str) -> None:
        self.events.setText(self.events.text() + event)

    def step(self, steps: int) -> None:
        self.at = min(max(self.at + steps, 0), len(self.events.text()))
        self._draw()

    def _typed(self, name: str) -> None:
        text, now = {key: box.text() for key, box in self.boxes.items()}, self.searcher
        try:
            given: dict[str, object] = {"a": now.a, "b": now.b, "pi": now.pi}
            if name in ("mean", "sd"):
                given["a"], given["b"] = kantor.prior_from_moments(text["mean"], text["sd"])
            elif name in _UTILITIES:
                given["pi"] = kantor.pi_from_utilities(*(text[key] for key in _UTILITIES))
            elif name in given:
                given[name] = text[name]
            density = float(exact(text["density"])) if name == "density" else self.density
            searcher = Searcher.of(**given)
            kantor.check_density(density)
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.searcher, self.density = searcher, density
        self.problem.clear()
        moments = {
            "mean": round(float(searcher.mean), 4),
            "sd": round(float(searcher.variance) ** 0.5, 4),
        }
        shown = {"a": searcher.a, "b": searcher.b, "pi": searcher.pi, "density": density}
        shown |= {} if name in moments else moments
        # The utilities are kept true to π through the cost of continuing.
        if name == "pi":
            success, failure, stop = (
                exact(self._utility(key)) for key in ("success", "failure", "stop")
            )
            shown["go_on"] = stop - failure - searcher.pi * (success - failure)
        for key, value in shown.items():
            self.boxes[key].show_value(value)
        self._draw()
        if name == "censored":
            self._fit_log()
        self.state.jobs.start(
            "length",
            lambda _: LengthPlot(searcher, density),
            lambda plot: self.length.show_chart(plot, self.state.theme),
        )

    def _utility(self, name: str) -> object:
        try:
            return exact(self.boxes[name].text())
        except InputError:
            return _UTILITIES[name]

    def _draw(self) -> None:
        search, theme = (
            lab_figure.search_of(self.searcher, self.events.text(), self.at),
            self.state.theme,
        )
        self.place.setText(f"{self.at} of {len(self.events.text())}")
        self.belief.show_chart(BeliefPlot(search), theme)
        self.path.show_chart(PathPlot(search), theme)
        self.length.show_chart(self.length.chart, theme)
        self.fitted.show_chart(self._log or PathPlot(search, paper_lines=True), theme)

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

        self.state.jobs.start("log", lambda _: search_log.read(path), read)

    def _fit_log(self) -> None:
        from replay.models.fitting import logs, report
        from replay.views import fit_plots

        def show(found: dict[str, Any]) -> None:
            self.verdict.setText(found["verdict"])
            self.table.show_table(report.table(found["models"]))
            self.table.show()
            self._log = fit_plots.error_plot(found["models"])
            self._draw()

        if searches := self.searches:
            cut = self.boxes["censored"].text()
            self.state.jobs.start(
                "log",
                lambda progress: logs.fit_log(searches, int(exact(cut)), progress=progress),
                show,
            )
