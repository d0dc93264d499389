"""The data's quality, by participant and by screen, and the rules that exclude by it."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QTabBar, QTableView, QWidget

from replay.analysis.analysis import Analysis
from replay.analysis.exclusions import PARTICIPANTS, SCREENS
from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.app.views.quality_rules import RuleEditor
from replay.app.views.quality_table import QualityTable
from replay.phrases import counted, listed
from replay.plotting.canvas.chart import Chart, Notice
from replay.plotting.charts.quality_plots import quality_plot
from replay.progress import Progress
from replay.study.exclusion_rules import QUALITY

_KINDS = PARTICIPANTS, SCREENS
_SIDE_WIDTH = 330


class QualityView(QWidget):
    screen_chosen = Signal()
    report_asked = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.analysis: Analysis | None = None
        self.kinds = widgets.named(QTabBar(expanding=False, drawBase=False), "Quality by")
        for kind in _KINDS:
            self.kinds.addTab(kind.capitalize())
        self.summary = messages.label(role="hint")
        self.summary.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.model, self.table = QualityTable(), widgets.named(QTableView(), "The data's quality")
        self._set_up_table()
        self.plot, self.rules = ChartView("The chosen measure of quality"), RuleEditor(state)
        tip = "One PDF with the quality, exclusions, measures, fit and methods"
        report = widgets.button("Report…", self.report_asked.emit, tip)
        top = widgets.row(self.kinds, self.summary, report, margin=8, grow=self.summary, gap=12)
        side = widgets.holding(widgets.column(self.plot, self.rules, grow=self.plot, gap=0))
        side.setMinimumWidth(_SIDE_WIDTH)
        body = widgets.row(self.table, side, gap=1)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        self.setLayout(widgets.column(top, body, grow=body, gap=0))

        self.kinds.currentChanged.connect(self._fill)
        self.rules.drafted.connect(self._draw)
        self.plot.clicked.connect(lambda point: self._replay(self.plot.picked(point)))
        state.opened.connect(self._opened)
        state.edited.connect(self._outdated)
        state.analysed.connect(self._measure)
        state.restyled.connect(self._draw)
        self._fill()

    def _set_up_table(self) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setModel(self.model)
        table.setToolTip("Click a row to replay it; for a participant, their worst screen")
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().setResizeContentsPrecision(50)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        header.setSortIndicatorShown(False)  # it would lie over the words; the heading has its own
        header.sectionClicked.connect(self._heading_clicked)
        table.clicked.connect(self._row_chosen)
        table.activated.connect(self._row_chosen)

    @property
    def of(self) -> str:
        return _KINDS[self.kinds.currentIndex()]

    @property
    def chart(self) -> Chart:
        if not self.analysis or self.rules.measure.value not in self.model.measures:
            return Notice("")
        return quality_plot(self.model.table, self.rules.measure.value, self.of, self.rules.rules)

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()

    def _opened(self) -> None:
        self.state.jobs.drop(self)
        self.analysis = None
        self._fill()

    def _outdated(self) -> None:
        """Disable the rules after an edit. The outdated table stays until the new one comes."""
        if self.analysis and self.analysis is not self.state.fresh:
            self.rules.setEnabled(False)

    def _measure(self) -> None:
        if not self.isVisible() or not self.state.is_open:
            return
        self.state.catch_up()
        if not (whole := self.state.fresh) or whole is self.analysis:
            return

        def work(progress: Progress) -> Analysis:
            progress(0, "Measuring the quality")
            _ = whole.quality, whole.screens, whole.excluded
            return whole

        def done(analysis: Analysis) -> None:
            self.analysis = analysis
            self._fill()

        self.state.jobs.start(self, work, done)

    def _fill(self) -> None:
        analysis, header = self.analysis, self.table.horizontalHeader()
        column = header.sortIndicatorSection()
        sorted_by = self.model.names[column] if 0 <= column < len(self.model.names) else ""
        if analysis:
            self.model.show(analysis.quality if self.of == PARTICIPANTS else analysis.screens)
        elif len(self.model.table):
            self.model.show(self.model.table.iloc[:0])
        names = self.model.names
        column = names.index(sorted_by) if sorted_by in names else -1
        self.table.sortByColumn(column, header.sortIndicatorOrder())
        self._fit_columns()
        self.summary.setText(self._summary() if analysis else "")
        self.rules.setEnabled(analysis is not None and analysis is self.state.fresh)
        outliers = {name: int(self.model.far[name].sum()) for name in self.model.measures}
        self.rules.show_for(analysis, self.of, outliers)

    def _fit_columns(self) -> None:
        """Fit the columns to their contents, more tightly than Qt would."""
        for column in range(len(self.model.names)):
            heading = self.model.headerData(column, Qt.Orientation.Horizontal)
            needed = max(map(self.fontMetrics().horizontalAdvance, heading.split("\n"))) + 14
            self.table.setColumnWidth(column, max(needed, self.table.sizeHintForColumn(column) + 4))

    def _summary(self) -> str:
        far, rows = int(self.model.far.any(axis=1).sum()), len(self.model.table)
        missing = [one.label.lower() for n, one in QUALITY.items() if n not in self.model.measures]
        shaded = f"Outliers, which are shaded: {far:,}." if far else "None stands out."
        absent = f"Not measured here: {listed(missing)}." if missing else ""
        return f"{counted(rows, self.of[:-1])}. {shaded} {absent}"

    def _draw(self) -> None:
        self.model.theme = self.state.theme
        self.plot.show_chart(self.chart, self.state.theme)
        self.plot.reset_zoom()

    def _heading_clicked(self, column: int) -> None:
        name = self.model.names[column]
        if name in QUALITY and name != self.rules.measure.value:
            self.rules.choose(name)
            self.table.sortByColumn(column, Qt.SortOrder.DescendingOrder)  # the worst first

    def _row_chosen(self, index: QModelIndex) -> None:
        self._replay(int(self.model.order[index.row()]), self.model.names[index.column()])

    def _replay(self, row: int | None, measure: str = "") -> None:
        if row is None or not self.analysis:
            return
        if self.of == PARTICIPANTS:
            screens = self.analysis.screens
            theirs = np.flatnonzero(
                screens["participant"] == self.model.table["participant"].iloc[row]
            )
            values = screens[measure if measure in QUALITY else self.rules.measure.value]
            row = int(theirs[np.nan_to_num(values.to_numpy(float)[theirs], nan=-1).argmax()])
        self.state.show(row)
        self.screen_chosen.emit()
