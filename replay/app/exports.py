"""What "export" means in each view."""

from typing import TYPE_CHECKING

from replay.models.analysis import Analysis
from replay.views import lab_figure
from replay.views.figures import Figures
from replay.views.sheet import Sheet

if TYPE_CHECKING:
    from replay.app.window import Window


class Exports:
    def __init__(self, window: "Window") -> None:
        self.window, self.state = window, window.state

    def figure(self, kind: str = "pdf") -> str:
        from replay.app.export_dialog import ExportDialog, Subject

        window, state, tab = self.window, self.state, self.window.tabs.currentWidget()
        window.player.play(False)

        def show(subject: Subject) -> None:
            ExportDialog(window, state, subject, kind).open()

        if tab is window.lab:
            charts, words = (
                window.lab.charts,
                (
                    window.lab.searcher,
                    window.lab.events.text()[: window.lab.at],
                    window.lab.density,
                ),
            )
            show(
                Subject(
                    "searcher",
                    state.view,
                    sheet=lambda options: Sheet(charts, options),
                    metadata=lambda name, options: lab_figure.metadata(*words, name, options),
                )
            )
        elif tab is window.study:
            if not (fit := window.study.fit):
                return "There is no fit to export yet."
            show(
                Subject(
                    window.study.panels[0],
                    state.view.changed(panels=window.study.panels),
                    Figures(fit.analysis, fit=fit),
                )
            )
        elif (study := state.study) and (moment := state.moment):
            options = state.view.changed(
                fixation=moment.fixation + 1,
                **{"panels": window.readers.panels} if tab is window.readers else {"readers": ()},
            )
            name, showing, listed = (
                "_".join(dict.fromkeys(moment.shown.key[:3])),
                state.showing,
                window.browser.listed.tolist(),
            )
            space, previous = state.space, state.whole
            window.files.saver.save()
            state.jobs.start(
                "export",
                lambda progress: Analysis.of(study, space, previous, progress),
                lambda analysis: show(
                    Subject(name, options, Figures(analysis), showing, listed or [showing])
                ),
            )
        else:
            return "Open a study first."
        return ""

    def fit(self) -> str:
        if fit := self.window.study.fit:
            self.window.files.save_fit(fit)
            return ""
        self.window.tabs.setCurrentWidget(self.window.study)
        return "Export the fit once it shows here."
