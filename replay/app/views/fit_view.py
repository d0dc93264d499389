"""The whole study: the fit, its table of models, and its figures."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QTabBar, QWidget

from replay.analysis.analysis import Analysis
from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView, Drag
from replay.app.parts.inputs import Choice
from replay.app.views import line_drag
from replay.fitting import report
from replay.fitting.comparison import FEWEST_VISITS
from replay.fitting.fit import Fit, fit
from replay.fitting.fit_options import FitOptions
from replay.fitting.sampling import sample_of
from replay.plotting.canvas.chart import Chart, Notice
from replay.plotting.charts import fit_plots
from replay.plotting.charts.scene import charts_of
from replay.plotting.panels import FIT_PANELS, PANELS
from replay.progress import Progress
from replay.stopping.gap import CONDITIONS
from replay.stopping.registry import RULES, STOPS

_PAGES = dict.fromkeys(PANELS[name].page for name in FIT_PANELS)
# The settings that no fit depends on.
_THRESHOLDS = {"paragraph_events", *(name for stop in STOPS.values() for name in stop.settings)}


class FitView(QWidget):
    visit_chosen = Signal()
    export_asked = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.fit: Fit | None = None
        self.views: list[ChartView] = []
        self._asked: tuple[object, str, bool] | None = None
        self._started, self._instead = False, ""
        self._build()
        self.condition.activated.connect(self._refit)
        self.pages.currentChanged.connect(self._refit)
        state.opened.connect(self._opened)
        state.analysed.connect(self._refit)
        state.edited.connect(self._edited)
        state.restyled.connect(self._draw)
        self._show(None)

    def _build(self) -> None:
        self.condition = Choice([*CONDITIONS, "all"])
        self.model = Choice(m.name for rule in RULES.values() if rule.stop for m in rule.models)
        self.model.setCurrentText("direct")
        tip = "Uses the rule as fitted to all the visits; it can be undone"
        self.apply = widgets.button("Apply to the Replay", self._apply, tip)
        tip = "A methods paragraph, with the settings and counts used"
        copy = widgets.button("Copy Methods", self._copy, tip)
        export = widgets.button("Export…", self.export_asked.emit, "The numbers and all figures")
        self.uses = widgets.holding(widgets.row(self.model, self.apply, copy, export))
        self.headline, self.findings = messages.label(role="headline"), messages.label(role="hint")
        self.table, self.pages = widgets.TableView(), QTabBar(expanding=False, drawBase=False)
        for name in _PAGES:
            self.pages.addTab(name)
        self.grid = QGridLayout()
        self.grid.setSpacing(1)
        top = widgets.row(
            "First visits in", self.condition, self.headline, self.uses, grow=self.headline
        )
        head = widgets.column(top, self.findings, margin=8)
        parts = head, self.table, self.pages, self.grid
        self.setLayout(widgets.column(*parts, grow=self.grid, gap=0))

    @property
    def panels(self) -> tuple[str, ...]:
        page = self.pages.tabText(self.pages.currentIndex())
        return tuple(name for name in FIT_PANELS if PANELS[name].page == page)

    def showEvent(self, event: QShowEvent) -> None:
        self._refit()

    def _opened(self) -> None:
        self._asked, self._started = None, False
        self._show(None)

    def _edited(self) -> None:
        """An outdated fit must be neither shown nor exported."""
        if self._asked and self._asked[0] != self._inputs():
            self.state.jobs.drop(Work.FIT)
            self._asked = None
            self._show(None, "Fitting…")
        self._draw_line()

    def _inputs(self) -> object:
        """All that a fit depends on, apart from its own options."""
        study = self.state.study
        used = {k: v for k, v in study.settings.as_keywords().items() if k not in _THRESHOLDS}
        return used, study.corrections.without_notes, self.state.space

    def _refit(self) -> None:
        if not self.isVisible():
            return
        self.state.catch_up()
        if not (whole := self.state.fresh):
            self._draw()
            return
        if not self._started:
            self._started = True
            self.condition.setCurrentText(_first_condition(whole))
        condition, sensitivity = self.condition.currentText(), "sensitivity" in self.panels
        key = self._inputs(), condition
        if self._asked in ((*key, True), (*key, sensitivity)):
            self._draw()
            return
        self._asked = (*key, sensitivity)
        options = FitOptions().changed(condition=condition, sensitivity=sensitivity)

        def work(progress: Progress) -> Fit:
            found = fit(whole, options, progress)
            report.summary(found)  # works out the rest, off the window's thread
            return found

        self._show(None, "Fitting…")
        self.state.jobs.start(Work.FIT, work, self._show, self._failed)

    def _failed(self, message: str) -> None:
        self._asked = None
        self._show(None, message or "The fit was cancelled. Choose a condition to start it again.")

    def _show(self, found: Fit | None, instead: str = "") -> None:
        self.fit, self._instead = found, instead
        self.headline.setText(report.headline(found.comparison) if found else "")
        self.findings.setText(report.findings(found) if found else "")
        self.findings.setVisible(found is not None)
        self.uses.setEnabled(found is not None)
        self._draw()

    def _charts(self) -> list[Chart]:
        if not self.fit:
            return [Notice(self._instead)]
        charts = [chart for panel in self.panels for chart in charts_of(panel, self.fit)]
        return charts or [Notice("No choices are recorded." if "choices" in self.panels else "")]

    def _draw(self) -> None:
        found, charts = self.fit, self._charts()
        self.table.setVisible(found is not None and self.panels[0] in ("posterior", "sensitivity"))
        if found and "sensitivity" in self.panels and found.sensitivity is not None:
            self.table.show_table(report.sensitivity_table(found))
        elif found:
            self.table.show_table(report.table(found.comparison.scores))
        while len(self.views) < len(charts):
            self._add_view()
        for n, view in enumerate(self.views):
            view.setVisible(n < len(charts))
            view.show_chart(charts[n] if n < len(charts) else None, self.state.theme)
            view.reset_zoom()
        self._draw_line()

    def _add_view(self) -> None:
        view = ChartView("A figure of the fit")
        view.clicked.connect(lambda point: self._replay(view.picked(point)))
        if not self.views:
            view.grab_at = self._grab
        self.grid.addWidget(view, *divmod(len(self.views), 2))
        self.views.append(view)

    def _draw_line(self) -> None:
        if self.fit and "posterior" in self.panels:
            plot = fit_plots.posterior_plot(self.fit, self.state.study.settings)
            self.views[0].show_chart(plot, self.state.theme)

    def _grab(self, start: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        has_line = self.fit and "posterior" in self.panels
        return line_drag.grab(self.state, self.views[0].frame, start) if has_line else None

    def _replay(self, visit: int | None) -> None:
        if visit is not None and self.fit:
            self.state.show_visit(self.fit.analysis, visit)
            self.visit_chosen.emit()

    def _apply(self) -> None:
        assert self.fit
        model = self.model.currentText()
        if settings := self.fit.settings_for(model):
            self.state.change(f"Apply the {model} Fit", **settings)
        else:
            self.state.tell(f"{model} has no fit to apply.")

    def _copy(self) -> None:
        assert self.fit
        QApplication.clipboard().setText(report.methods(self.fit))
        self.state.tell("The methods paragraph is on the clipboard.")


def _first_condition(analysis: Analysis) -> str:
    """The paper's, if the study has enough of it."""
    return "strong" if len(sample_of(analysis, "strong")) >= FEWEST_VISITS else "all"
