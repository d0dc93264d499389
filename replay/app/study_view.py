"""The whole study: the fit, its table of models, and its figures."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QTabBar, QWidget

from replay.app import messages, widgets
from replay.app.chart_view import ChartView, Drag
from replay.app.form import Choice
from replay.app.state import State
from replay.models.fitting.comparison import FEWEST_VISITS
from replay.models.fitting.options import FitOptions
from replay.models.fitting.sample import sample_of
from replay.models.gap import CONDITIONS
from replay.progress import Progress

if TYPE_CHECKING:
    from replay.models.fitting.fit import Fit

_PAGES = {
    "Frontier": ("posterior", "errors"),
    "Counts": ("counts",),
    "Parameters": ("parameters",),
    "Stops and lines": ("stops", "lines"),
    "Conditions": ("conditions",),
    "Choices": ("choices",),
    "Sensitivity": ("sensitivity",),
}
_RULES = {"slope", "intercept", "a", "b", "pi", "paragraph_events"}  # which no fit depends on
_REACH = 10  # pixels


class StudyView(QWidget):
    visit_chosen = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.fit: Fit | None = None
        self.condition, self.model = (
            Choice([*CONDITIONS, "all"]),
            Choice(["direct", "frontier", "published", "kantor"]),
        )
        self.apply = widgets.button(
            "Apply to the Replay",
            self._apply,
            "Uses the rule as fitted to all the visits; it can be undone",
        )
        self.copy = widgets.button(
            "Copy Methods", self._copy, "A methods paragraph, with the settings and counts used"
        )
        self.verdict, self.table, self.pages = (
            messages.label(),
            widgets.TableView(),
            QTabBar(expanding=False, drawBase=False),
        )
        for name in _PAGES:
            self.pages.addTab(name)
        self.grid = QGridLayout()
        self.grid.setSpacing(1)
        self.views: list[ChartView] = []
        top = widgets.row(
            "First visits in", self.condition, None, self.model, self.apply, self.copy
        )
        self.setLayout(
            widgets.column(
                widgets.column(top, self.verdict, margin=8),
                self.table,
                self.pages,
                self.grid,
                grow=self.grid,
                gap=0,
            )
        )
        self._asked: object = None
        self._started = False
        self.condition.activated.connect(self._refit)
        self.pages.currentChanged.connect(self._refit)
        state.opened.connect(self._opened)
        state.analysed.connect(self._refit)
        state.edited.connect(self._draw_line)
        state.restyled.connect(self._draw)
        self._show(None)

    @property
    def panels(self) -> tuple[str, ...]:
        return _PAGES[self.pages.tabText(self.pages.currentIndex())]

    def showEvent(self, event: QShowEvent) -> None:
        self._refit()

    def _opened(self) -> None:
        self._asked, self._started = None, False
        self._show(None)

    def _refit(self) -> None:
        state = self.state
        if not self.isVisible():
            return
        state.catch_up()
        if not (whole := state.fresh):
            self._draw()
            return
        if not self._started:
            # Start with a condition that this study has.
            self._started, enough = (
                True,
                (c for c in ("strong", "all") if len(sample_of(whole, c)) >= FEWEST_VISITS),
            )
            self.condition.setCurrentText(next(enough, "strong"))
        settings = {k: v for k, v in whole.study.settings.as_keywords().items() if k not in _RULES}
        options = FitOptions().changed(
            condition=self.condition.currentText(), sensitivity="sensitivity" in self.panels
        )
        key = settings, whole.trace.gaze, options.condition
        if self._asked == (key, True) or self._asked == (key, options.sensitivity):
            self._draw()
            return
        self._asked = key, options.sensitivity

        def work(progress: Progress) -> "Fit":
            from replay.models.fitting.fit import fit

            found = fit(whole, options, progress)
            found.models, found.frontier, found.conditions, found.choices  # noqa: B018 - off the window's thread
            return found

        self._show(None, "Fitting…")
        state.jobs.start("fit", work, self._show, self._failed)

    def _failed(self, message: str) -> None:
        self._asked = None
        self._show(None, message or "The fit was cancelled. Choose a condition to start it again.")

    def _show(self, fit: "Fit | None", text: str = "") -> None:
        self.fit = fit
        if fit:
            from replay.models.fitting import report

            text = report.findings(fit)
        self.verdict.setText(text)
        for widget in (self.apply, self.copy, self.model):
            widget.setEnabled(fit is not None)
        self._draw()

    def _draw(self) -> None:
        charts = []
        self.table.setVisible(
            self.fit is not None and self.panels[0] in ("posterior", "sensitivity")
        )
        if self.fit:
            from replay.models.fitting import report
            from replay.views import fit_plots

            sensitive = self.panels[0] == "sensitivity" and self.fit.sensitivity is not None
            self.table.show_table(
                report.sensitivity_table(self.fit) if sensitive else report.table(self.fit.models)
            )
            charts = [
                chart for panel in self.panels for chart in fit_plots.FIT_PANELS[panel](self.fit)
            ]
            charts = charts or [
                fit_plots.nothing("No choices are recorded." if self.panels[0] == "choices" else "")
            ]
        while len(self.views) < max(len(charts), 1):
            view = ChartView("A figure of the fit")
            view.clicked.connect(lambda point, _, view=view: self._replay(view.picked(point)))
            view.grab_at = self._grab if not self.views else view.grab_at
            self.grid.addWidget(view, *divmod(len(self.views), 2))
            self.views.append(view)
        for n, view in enumerate(self.views):
            view.setVisible(n < max(len(charts), 1))
            view.show_chart(charts[n] if n < len(charts) else None, self.state.theme)
            view.reset_zoom()
        self._draw_line()

    def _draw_line(self) -> None:
        if self.fit and self.state.study and self.panels[0] == "posterior":
            from replay.views import fit_plots

            self.views[0].show_chart(
                fit_plots.posterior_plot(self.fit, self.state.study.settings), self.state.theme
            )

    def _grab(self, start: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        """Near its middle the line slides; near an end it turns about the other."""
        study, frame = self.state.study, self.views[0].frame
        if not self.fit or not study or self.panels[0] != "posterior" or study.settings.slope >= 0:
            return None
        slope, intercept, (rank, gap) = (
            study.settings.slope,
            study.settings.intercept,
            frame.values(start),
        )
        if abs((gap - intercept) / slope - rank) * frame.scale > _REACH * max(1, -0.3 / slope / 10):
            return None
        pivot = 1.0 if gap < 0.3 else 0.0 if gap > 0.7 else None

        def drag(point: QPointF, finished: bool) -> None:
            x, y = frame.values(point)
            across = x - (pivot - intercept) / slope if pivot is not None else 0
            turned = slope if pivot is None else (y - pivot) / across if across else 0
            if -100 < turned < -1e-4:
                self.state.change(
                    slope=float(f"{turned:.4g}"), intercept=float(f"{y - turned * x:.4g}")
                )

        return drag

    def _replay(self, visit: int | None) -> None:
        if visit is not None and self.fit:
            self.state.show_visit(self.fit.analysis, visit)
            self.visit_chosen.emit()

    def _apply(self) -> None:
        assert self.fit
        model = self.model.currentText()
        if self.fit.models[model]["all_visits"]:
            self.state.change(f"Apply the {model} Fit", **self.fit.settings_for(model))
        else:
            self.state.tell(f"{model} has no fit to apply.")

    def _copy(self) -> None:
        from replay.models.fitting import report

        assert self.fit
        QApplication.clipboard().setText(report.methods(self.fit))
        self.state.tell("The methods paragraph is on the clipboard.")
