"""Gaze that does not fit its words: one screen as it was recorded, and as it would fit."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from replay.analysis import misfits
from replay.analysis.analysis import Analysis
from replay.analysis.moment import Scanpath
from replay.app.parts import messages, widgets
from replay.app.parts.chart_view import ChartView
from replay.importing.import_options import ImportOptions
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.paragraphs_page import ParagraphsPage
from replay.reading.gaze_fit import Misfit
from replay.semantics.space import NO_SPACE
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import Tables


def scanpath_of(screen: Tables) -> Scanpath:
    """Of tables with one presentation, whose pictures are named by their whole paths."""
    study = Study(screen, Settings(lines="nearest"), folder=Path())
    return Scanpath(Analysis.of(study, NO_SPACE), 0)


class MisfitView(QWidget):
    chosen = Signal(object)  # the options with which to import

    def __init__(self) -> None:
        super().__init__()
        self.recorded = ChartView("The gaze as it was recorded")
        self.mended = ChartView("The gaze as it would fit")
        self.finding = messages.label()
        self.mend = widgets.button("Mend the Gaze", lambda: self.chosen.emit(self._mending))
        tip = "Import the gaze as it was recorded, if you know that it is right"
        self.trust = widgets.button(
            "Keep It As It Is", lambda: self.chosen.emit(self._trusting), tip
        )
        self._mending = self._trusting = ImportOptions()
        pictures = widgets.row(self.recorded, self.mended)
        choices = widgets.row(self.finding, self.trust, self.mend, grow=self.finding)
        self.setLayout(widgets.column(pictures, choices, grow=pictures))

    def show_misfit(
        self, tables: Tables, misfit: Misfit, options: ImportOptions, theme: Theme
    ) -> None:
        screen, better = tables.only(np.array([misfit.presentation])), None
        self._trusting = options.changed(trust_gaze=True)
        if misfit.mend:
            mend = options.mend().then(misfit.mend)
            x, y = misfit.mend.apply(screen.column("x"), screen.column("y"))
            better = Tables(screen.words, screen.fixations.assign(x=x, y=y))
            self._mending, title = options.with_mend(mend), f"With {misfits.flags(mend)}"
        elif misfit.better is not None:
            words = tables.only(np.array([misfit.better])).words
            better = Tables(words, screen.fixations.assign(screen=words["screen"].iloc[0]))
            title = "On another screen's text"
        advice = "" if misfit.mend else " Choose what names the text, under Screen." * bool(better)
        self.finding.setText(f"The gaze does not fit: {misfits.described(misfit)}.{advice}")
        self.recorded.show_chart(_page(screen, "As recorded"), theme)
        self.mended.show_chart(_page(better, title) if better else None, theme)
        self.mended.setVisible(better is not None)
        self.mend.setVisible(misfit.mend is not None)


def _page(screen: Tables, title: str) -> ParagraphsPage:
    page = ParagraphsPage(scanpath_of(screen), [], [])
    page.title = title
    return page
