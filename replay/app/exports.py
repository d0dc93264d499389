"""What "export" means in each view."""

from typing import TYPE_CHECKING

from replay.models.analysis import Analysis
from replay.views.figures import Figures
from replay.views.options import FigureOptions

if TYPE_CHECKING:
    from replay.app.subjects import Subject
    from replay.app.window import Window


class Exports:
    def __init__(self, window: "Window") -> None:
        self.window, self.state = window, window.state

    def figure(self, kind: str = "pdf") -> str:
        from replay.app.subjects import LabSubject, StudySubject

        window, view, tab = self.window, self.state.view, self.window.tabs.currentWidget()
        window.player.play(False)
        if tab is (lab := window.lab):
            self._open(
                LabSubject(lab.charts, lab.searcher, lab.events.text()[: lab.at], lab.density),
                view,
                kind,
            )
        elif tab is window.study and (fit := window.study.fit):
            subject = StudySubject(window.study.panels[0], Figures(fit.analysis, fit=fit))
            self._open(subject, FigureOptions().changed(panels=window.study.panels), kind)
        elif tab is window.study or not self.state.moment:
            return "There is nothing to export yet."
        elif tab is window.readers:
            self._screen(view.changed(panels=window.readers.panels), kind)
        else:
            self._screen(view.changed(readers=()), kind)
        return ""

    def _screen(self, options: FigureOptions, kind: str) -> None:
        from replay.app.subjects import StudySubject

        state = self.state
        assert state.study and state.moment
        study, space, previous, showing = state.study, state.space, state.whole, state.showing
        name, listed = (
            "_".join(dict.fromkeys(state.moment.shown.key[:3])),
            self.window.browser.listed.tolist(),
        )
        options = options.changed(fixation=state.moment.fixation + 1)
        self.window.files.saver.save()

        def done(analysis: Analysis) -> None:
            self._open(
                StudySubject(name, Figures(analysis), showing, listed or [showing]), options, kind
            )

        state.jobs.start(
            "export", lambda progress: Analysis.of(study, space, previous, progress), done
        )

    def _open(self, subject: "Subject", options: FigureOptions, kind: str) -> None:
        from replay.app.export_dialog import ExportDialog

        ExportDialog(self.window, self.state, subject, options, kind).open()

    def fit(self) -> str:
        if fit := self.window.study.fit:
            self.window.files.save_fit(fit)
            return ""
        self.window.tabs.setCurrentWidget(self.window.study)
        return "Export the fit once it shows here."
