"""The whole study: which rule its readers follow, with the fit's tables and figures."""

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QGridLayout, QTabBar, QWidget

from replay.analysis.analysis import Analysis
from replay.app.core.jobs import Work
from replay.app.core.state import State
from replay.app.parts import messages, option_words, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.inputs import Choice
from replay.app.views.movable_line import MovableLine
from replay.fitting import report, verdict
from replay.fitting.fit import Fit, fit
from replay.fitting.fit_options import FitOptions
from replay.fitting.fixation_table import offered_columns
from replay.fitting.paper_score import FEWEST_VISITS
from replay.fitting.sampling import visits_with_gap
from replay.phrases import counted
from replay.plotting.canvas.chart import Chart, Notice
from replay.plotting.charts import fit_plots
from replay.plotting.charts.scene import charts_of
from replay.plotting.panels import FIT_PANELS, PANELS
from replay.progress import Progress
from replay.stopping.registry import RULES, STOPS
from replay.stopping.rule import Model

_PAGES = dict.fromkeys(PANELS[name].page for name in FIT_PANELS)
# The settings that no fit depends on.
_THRESHOLDS = {"paragraph_events", *(name for stop in STOPS.values() for name in stop.settings)}
_THRESHOLDS -= {name for rule in RULES.values() for name in rule.depends_on}
_APPLICABLE = [model for rule in RULES.values() if rule.stop for model in rule.models]
_BEST_LINE = "direct"
_NOTHING = {"": "Nothing"}
_VERDICT_LINES = 4.6
_WHEN_EMPTY = {
    "choices": "No choices are recorded.",
    "contrasts": "The study has only one of the conditions strong, weak and none.",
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
        self._where: tuple[str, ...] = ()  # the list's filter
        self._line_wanted = False  # by the replay, as soon as there is a fit
        self._build()
        for signal in (
            self.condition.activated,
            self.evidence.activated,
            self.by.activated,
            self.only_listed.toggled,
            self.pages.currentChanged,
        ):
            signal.connect(self._refit)
        self.surprises.cellClicked.connect(self._replay_surprise)
        self.surprises.cellActivated.connect(self._replay_surprise)
        state.opened.connect(self._opened)
        state.analysed.connect(self._refit)
        state.edited.connect(self._edited)
        state.restyled.connect(self._draw)
        self._show(None)

    def _build(self) -> None:
        self.condition = Choice(option_words.choices(FitOptions.fields()["condition"]))
        self.condition.setMinimumContentsLength(23)
        self.evidence = Choice(_NOTHING)
        self.evidence.setMinimumContentsLength(10)
        self.by = widgets.named(
            Choice(_NOTHING), "Split by", "Also fit each value of a variable apart."
        )
        self.by.setMinimumContentsLength(10)
        self.only_listed = QCheckBox("Use the list's filter")
        self.only_listed.setEnabled(False)
        self.only_listed.setToolTip(
            "Fit only the trials with the values chosen under Filter in the list"
        )
        for name, field in FitOptions.fields("condition", "evidence").items():
            widgets.describe(getattr(self, name), field)
        tip = "A methods paragraph, with the model, its estimates and the settings used"
        copy = widgets.button("Copy Methods", self._copy, tip)
        export = widgets.button("Export…", self.export_asked.emit, "The numbers and all figures")
        self.uses = widgets.holding(widgets.column(copy, export, None))
        self.headline, self.findings = messages.label(role="headline"), messages.label(role="hint")
        self.headline.setStyleSheet("padding-left: 0; font-size: 11pt")
        top = widgets.row(
            *("First visits", self.condition, "Also test", self.evidence, "Split by", self.by),
            *(self.only_listed, None),
        )
        # Of one height, so that the pages' tabs stay put while a fit comes and goes.
        said = widgets.scrolling(
            widgets.holding(widgets.column(self.headline, self.findings, None))
        )
        said.setFixedHeight(round(_VERDICT_LINES * self.fontMetrics().lineSpacing()))
        head = widgets.column(top, widgets.row(said, self.uses, grow=said), margin=8)

        self.pages = widgets.named(QTabBar(expanding=False, drawBase=False), "The fit's pages")
        for name in _PAGES:
            self.pages.addTab(name)
        self.table = widgets.named(widgets.TableView(), "The page's numbers")
        self.by_table = widgets.named(widgets.TableView(scrolls=True), "The fit of each value")
        note = widgets.row(messages.label(report.BY_VALUE, role="hint"), margin=6)
        self.by_value = widgets.holding(widgets.column(self.by_table, note, gap=0))
        self.by_value.setMaximumHeight(145)
        self.surprises = widgets.named(
            widgets.TableView(scrolls=True), "The most surprising visits"
        )
        self.surprises.setToolTip("Click a visit to replay it")
        self.grid = QGridLayout()
        self.grid.setSpacing(1)
        body = widgets.row(self.surprises, self.grid, gap=0)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        parts = head, self.pages, self._build_thresholds(), self.table, self.by_value, body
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
        page = self.pages.tabText(self.pages.currentIndex())
        return tuple(name for name in FIT_PANELS if PANELS[name].page == page)

    def show_page(self, page: str) -> None:
        self.pages.setCurrentIndex(list(_PAGES).index(page))

    def offer_filter(self, where: tuple[str, ...]) -> None:
        changed, self._where = where != self._where, where
        self.only_listed.setEnabled(bool(where))
        if changed and self.only_listed.isChecked():
            self.only_listed.setChecked(bool(where))
            self._outdated()
            self._refit()

    def showEvent(self, event: QShowEvent) -> None:
        self._refit()

    def _opened(self) -> None:
        self._asked, self._started, self._line_wanted = None, False, False
        columns = offered_columns(self.state.study)
        self.evidence.offer(_NOTHING | {name: name for name in columns}, "")
        self.by.offer(_NOTHING, "")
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
            self.condition.show_value(_first_condition(whole))
            self.by.offer(_NOTHING | {name: name for name in whole.study.variables.conditions}, "")
        options = FitOptions().changed(
            condition=self.condition.value,
            evidence=[self.evidence.value],
            by=self.by.value,
            where=self._where if self.only_listed.isChecked() else (),
            sensitivity="sensitivity" in self.panels,
        )
        inputs = self._inputs()
        if self._asked in ((inputs, options), (inputs, options.changed(sensitivity=True))):
            self._draw()
            return
        self._asked = inputs, options

        def work(progress: Progress) -> Fit:
            found = fit(whole, options, progress)
            # The rest is worked out here too, off the window's thread.
            report.summary(found)
            _ = found.surprises
            return found

        self._show(None, "Fitting…")
        self.state.jobs.start(Work.FIT, work, self._show, self._failed)

    def _failed(self, message: str) -> None:
        if self._line_wanted and message:
            self.state.refused.emit(f"No line can be fitted. {message}")
        self._asked, self._line_wanted = None, False
        self._show(None, message or "The fit was cancelled. Choose a condition to start it again.")

    def _show(self, found: Fit | None, instead: str = "") -> None:
        self.state.set_fit(found)
        self._instead = instead
        self.headline.setText(verdict.headline(found.comparison) if found else "")
        self.findings.setText(report.findings(found) if found else "")
        for label in (self.headline, self.findings):
            label.setVisible(found is not None)
        self.uses.setEnabled(found is not None)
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
        return charts or [Notice(_WHEN_EMPTY.get(self.panels[0], no_model))]

    def _table(self, found: Fit) -> pd.DataFrame:
        """The numbers that go with the page; empty if it has none."""
        if "effects" in self.panels:
            return verdict.effects_table(found.comparison)
        if "contrasts" in self.panels:
            return report.contrast_table(found)
        if "errors" in self.panels:
            return report.score_table(found.paper.scores)
        if "sensitivity" in self.panels and found.sensitivity is not None:
            return report.sensitivity_table(found)
        return pd.DataFrame()

    def _draw(self) -> None:
        found, charts = self.fit, self._charts()
        table = self._table(found) if found else pd.DataFrame()
        self.table.setVisible(not table.empty)
        self.table.show_table(table)
        self.by_value.hide()
        if found and found.groups and "effects" in self.panels:
            self.by_table.show_table(report.by_value_table(found))
            self.by_value.show()
        self.thresholds.setVisible(found is not None and "errors" in self.panels)
        surprises = found.surprises if found and "surprises" in self.panels else None
        self.surprises.setVisible(surprises is not None)
        if surprises is not None:
            listed = surprises[["participant", "trial", "paragraph", "rank", "surprise", "chance"]]
            self.surprises.show_table(listed.rename(columns=str.capitalize))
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
        if self.fit and self.fit.surprises is not None:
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


def _first_condition(analysis: Analysis) -> str:
    """The paper's, if the study has enough of it."""
    return "strong" if len(visits_with_gap(analysis, "strong")) >= FEWEST_VISITS else "all"
