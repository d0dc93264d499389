"""The whole study: which rule its readers follow, with the fit's tables and figures."""

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QTabBar, QWidget

from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.inputs import Choice
from replay.app.views.fit_choices import FitChoices
from replay.app.views.movable_line import MovableLine
from replay.fitting import report, verdict
from replay.fitting.fit import Fit, fit
from replay.fitting.fit_options import FitOptions
from replay.phrases import counted
from replay.plotting.canvas.chart import Chart, Notice
from replay.plotting.charts import fit_plots
from replay.plotting.charts.scene import charts_of
from replay.plotting.panels import FIT_PANELS, PANELS
from replay.progress import Progress
from replay.stopping.registry import RULES, STOPS
from replay.stopping.rule import Model

# Each tab's pages, which `Panel.page` names.
TABS = {
    "Verdict": ("Effects", "By condition", "Median stop"),
    "Checks": ("Simulated stops", "Survival", "Surprises", "Sensitivity"),
    "Reading": ("Contrasts", "Conditions", "Choices"),
    "The paper's method": ("Paper's score", "Lines", "Counts", "Parameters"),
}
# The settings that no fit depends on.
_THRESHOLDS = {"paragraph_events", *(name for stop in STOPS.values() for name in stop.settings)}
_THRESHOLDS -= {name for rule in RULES.values() for name in rule.depends_on}
_APPLICABLE = [model for rule in RULES.values() if rule.stop for model in rule.models]
_BEST_LINE = "direct"
_VERDICT_LINES = 4.6
_VARYING = "Fitting again under other settings…"
_WHEN_EMPTY = {
    "By condition": "Choose a variable above, to test whether the rules' effects differ with it.",
    "Median stop": "The median stop is drawn only where Gap is credited.",
    "Choices": "No choices are recorded.",
    "Contrasts": "Too few kinds of previous paragraph occur here to contrast.",
}


class FitView(QWidget):
    visit_chosen = Signal()
    export_asked = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.views: list[ChartView] = []
        self._asked: tuple[object, FitOptions] | None = None
        self._started, self._instead = False, ""
        self._varying = ""  # what stands in for the sensitivity table, once it is asked for
        self._line_wanted = False  # by the replay, as soon as there is a fit
        self._build()
        self.choices.changed.connect(self._refit)
        self.tabs.currentChanged.connect(self._turn_tab)
        self.pages.activated.connect(self._refit)
        self.long_table.cellClicked.connect(self._replay_surprise)
        self.long_table.cellActivated.connect(self._replay_surprise)
        state.opened.connect(self._opened)
        state.analysed.connect(self._refit)
        state.edited.connect(self._edited)
        state.restyled.connect(self._draw)
        self._show(None)

    def _build(self) -> None:
        self.choices = FitChoices(self)
        tip = "A methods paragraph, with the model, its estimates and the settings used"
        copy = widgets.button("Copy Methods", self._copy, tip)
        export = widgets.button("Export…", self.export_asked.emit, "The numbers and all figures")
        self.uses = widgets.holding(widgets.column(copy, export, None))
        self.headline, self.findings = messages.label(role="headline"), messages.label(role="hint")
        self.headline.setStyleSheet("padding-left: 0; font-size: 11pt")
        # Of one height, so that the pages' tabs stay put while a fit comes and goes.
        said = widgets.scrolling(
            widgets.holding(widgets.column(self.headline, self.findings, None))
        )
        said.setFixedHeight(round(_VERDICT_LINES * self.fontMetrics().lineSpacing()))
        head = widgets.column(self.choices.main, widgets.row(said, self.uses, grow=said), margin=8)

        self.tabs = widgets.named(QTabBar(expanding=False, drawBase=False), "The fit's tabs")
        for name in TABS:
            self.tabs.addTab(name)
        self.pages = widgets.named(Choice(next(iter(TABS.values()))), "The tab's pages")
        self.pages.setMinimumContentsLength(14)
        turning = widgets.row(self.tabs, "   Show", self.pages, None)
        self.table = widgets.named(widgets.TableView(), "The page's numbers")
        self.long_table = widgets.named(widgets.TableView(scrolls=True), "The page's list")
        self.by_table = widgets.named(widgets.TableView(scrolls=True), "The fit of each value")
        note = widgets.row(messages.label(report.BY_VALUE, role="hint"), margin=6)
        self.by_value = widgets.holding(widgets.column(self.by_table, note, gap=0))
        self.by_value.setMaximumHeight(145)
        self.grid = QGridLayout()
        self.grid.setSpacing(1)
        body = widgets.row(self.long_table, self.grid, gap=0)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        above = head, turning, self.choices.conditions, self._build_thresholds()
        parts = *above, self.table, self.by_value, body
        self.setLayout(widgets.column(*parts, grow=body, gap=0))

    def _build_thresholds(self) -> QWidget:
        self.model = widgets.named(
            Choice(model.label for model in _APPLICABLE), "The threshold to apply"
        )
        self.model.setMinimumContentsLength(15)
        self.model.setCurrentIndex([model.name for model in _APPLICABLE].index(_BEST_LINE))
        tip = "Uses the threshold as fitted to all the visits; it can be undone"
        self.apply = widgets.button(
            "Apply to the Replay", lambda: self._apply(_APPLICABLE[self.model.currentIndex()]), tip
        )
        caveat = messages.label(report.PAPER_SCORE, role="hint")
        self.thresholds = widgets.holding(
            widgets.row(caveat, self.model, self.apply, margin=8, grow=caveat)
        )
        return self.thresholds

    @property
    def fit(self) -> Fit | None:
        return self.state.fit

    @property
    def panels(self) -> tuple[str, ...]:
        return tuple(name for name in FIT_PANELS if PANELS[name].page == self.pages.value)

    def show_page(self, page: str) -> None:
        self.tabs.setCurrentIndex([page in pages for pages in TABS.values()].index(True))
        self.pages.show_value(page)
        self._refit()

    def _turn_tab(self, number: int) -> None:
        pages = list(TABS.values())[number]
        self.pages.offer(pages, pages[0])
        self._refit()

    def offer_filter(self, where: tuple[str, ...]) -> None:
        choices = self.choices
        changed, choices.where = where != choices.where, where
        choices.only_listed.setEnabled(bool(where))
        if changed and choices.only_listed.isChecked():
            choices.only_listed.setChecked(bool(where))
            self._outdated()
            self._refit()

    def showEvent(self, event: QShowEvent) -> None:
        self._refit()

    def _opened(self) -> None:
        self._asked, self._started, self._line_wanted = None, False, False
        self.choices.offer(None)
        self._show(None)

    def _edited(self) -> None:
        """An outdated fit must be neither shown nor exported."""
        if self._asked and self._asked[0] != self._inputs():
            self._outdated()
        self._draw_line()

    def _outdated(self) -> None:
        self.state.jobs.drop(Work.FIT)
        self._asked = None
        self._show(None, "Fitting…")

    def _inputs(self) -> object:
        """All that a fit depends on, apart from its own options."""
        study = self.state.study
        used = {k: v for k, v in study.settings.as_keywords().items() if k not in _THRESHOLDS}
        return used, study.corrections.without_notes, self.state.space

    def _refit(self) -> None:
        if not (self.isVisible() or self._line_wanted):
            return
        self.state.catch_up()
        if not (whole := self.state.fresh):
            self._draw()
            return
        if not self._started:
            self._started = True
            self.choices.offer(whole)
        options = self.choices.options
        if self._asked == (self._inputs(), options):
            self._vary()
            self._draw()
            return
        self._asked = self._inputs(), options

        def work(progress: Progress) -> Fit:
            found = fit(whole, options, progress)
            # The rest is worked out here too, off the window's thread.
            report.summary(found)
            _ = found.surprises, found.reader_effects
            return found

        self._show(None, "Fitting…")
        self.state.jobs.start(Work.FIT, work, self._show, self._failed)

    def _vary(self) -> None:
        """Adds the sensitivity table once its page is open. The finished fit stays meanwhile."""
        if self.pages.value != "Sensitivity":
            return
        if self.fit and self.fit.sensitivity is None and self._varying != _VARYING:
            self._varying = _VARYING
            self.state.jobs.start(Work.FIT, self.fit.with_sensitivity, self._show, self._not_varied)

    def _not_varied(self, message: str) -> None:
        self._varying = message or "That was cancelled. Choose this page again to start it again."
        self._draw()

    def _failed(self, message: str) -> None:
        if self._line_wanted and message:
            self.state.refused.emit(f"No line can be fitted. {message}")
        self._asked, self._line_wanted = None, False
        self._show(None, message or "The fit was cancelled. Choose a condition to start it again.")

    def _show(self, found: Fit | None, instead: str = "") -> None:
        self.state.set_fit(found)
        self._instead, self._varying = instead, ""
        self.headline.setText(verdict.headline(found.comparison) if found else "")
        self.findings.setText(report.findings(found) if found else "")
        for label in (self.headline, self.findings):
            label.setVisible(found is not None)
        self.uses.setEnabled(found is not None)
        self._vary()
        self._draw()
        if found and self._line_wanted:
            self.use_fitted_line()

    def use_fitted_line(self) -> None:
        """Fits the study first, if need be."""
        self._line_wanted = self.fit is None
        if self.fit:
            self._apply(next(model for model in _APPLICABLE if model.name == _BEST_LINE))
        else:
            self.state.tell("Fitting the line to this study's readers…")
            self._refit()

    def _charts(self) -> list[Chart]:
        if not self.fit:
            return [Notice(self._instead)]
        charts = [chart for panel in self.panels for chart in charts_of(panel, self.fit)]
        no_model = "Without a model of stopping there is nothing to draw here."
        reasons = _WHEN_EMPTY | {"Sensitivity": self._varying}
        return charts or [Notice(reasons.get(self.pages.value) or no_model)]

    def _table(self, found: Fit) -> pd.DataFrame:
        """The numbers that go with the page; empty if it has none."""
        if "effects" in self.panels:
            return verdict.effects_table(found.comparison)
        if "contrasts" in self.panels:
            return report.contrast_table(found)
        if "errors" in self.panels:
            return report.score_table(found.paper.scores)
        if "differences" in self.panels:
            return report.differences_table(found)
        if "reproduction" in self.panels and found.reproduction:
            return report.reproduction_table(found.reproduction)
        return pd.DataFrame()

    def _list(self, found: Fit) -> pd.DataFrame:
        """The long table that stands beside the page's figure; empty if it has none."""
        if "surprises" in self.panels and found.surprises is not None:
            columns = ["participant", "trial", "paragraph", "rank", "surprise", "chance"]
            return found.surprises[columns].rename(columns=str.capitalize)
        return report.sensitivity_table(found) if "sensitivity" in self.panels else pd.DataFrame()

    def _draw(self) -> None:
        found, charts = self.fit, self._charts()
        for widget, make in ((self.table, self._table), (self.long_table, self._list)):
            table = make(found) if found else pd.DataFrame()
            widget.setVisible(not table.empty)
            widget.show_table(table)
        self.long_table.setToolTip("Click a visit to replay it" * ("surprises" in self.panels))
        self.choices.conditions.setVisible("differences" in self.panels)
        self.by_value.hide()
        if found and found.groups and "differences" in self.panels:
            self.by_table.show_table(report.by_value_table(found))
            self.by_value.show()
        self.thresholds.setVisible(found is not None and "errors" in self.panels)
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
            self.line = MovableLine(self.state, view)
        self.grid.addWidget(view, *divmod(len(self.views), 2))
        self.views.append(view)

    def _draw_line(self) -> None:
        if self.fit and "posterior" in self.panels:
            plot = fit_plots.posterior_plot(self.fit, self.state.study.settings)
            self.views[0].show_chart(plot, self.state.theme)
        self.line.show(bool(self.fit) and "posterior" in self.panels)

    def _replay_surprise(self, row: int) -> None:
        if "surprises" in self.panels and self.fit and self.fit.surprises is not None:
            self._replay(int(self.fit.surprises.index[row]))

    def _replay(self, visit: int | None) -> None:
        if visit is not None and self.fit:
            self.state.show_visit(self.fit.analysis, visit)
            self.visit_chosen.emit()

    def _apply(self, model: Model) -> None:
        if self.fit and (settings := self.fit.settings_for(model.name)):
            self.state.change(f"Apply “{model.label}”", **settings)
            visits = counted(len(self.fit.sample), "first visit")
            self.state.tell(
                f"The replay now uses “{model.label}”, from {visits}. Edit undoes it, "
                "and the Fit tab says how well it does."
            )
        else:
            self.state.tell(f"“{model.label}” has no fit to apply.")

    def _copy(self) -> None:
        if self.fit:
            QApplication.clipboard().setText(report.methods(self.fit))
            self.state.tell("The methods paragraph is on the clipboard.")
