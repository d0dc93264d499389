"""What "export" means in each view."""

from replay.analysis.analysis import Analysis
from replay.api import publishing, studies
from replay.app.core.jobs import Work
from replay.app.dialogs.export_dialog import ExportDialog
from replay.app.dialogs.export_sources import ExportSource, LabSource, StudySource
from replay.app.parts import choosing, messages
from replay.app.saving import Saver
from replay.app.workspace import Workspace
from replay.plotting.charts.scene import has_goal
from replay.plotting.export.figures import Figures
from replay.plotting.figure_options import FigureOptions, look_of, panels_for
from replay.progress import Progress, part


class Exports:
    def __init__(self, workspace: Workspace, saver: Saver) -> None:
        self.workspace, self.state, self.saver = workspace, workspace.state, saver
        workspace.fit.export_asked.connect(self.fit)
        workspace.quality.report_asked.connect(self.report)
        workspace.replay.timeline.export_asked.connect(self.figure)

    def figure(self, kind: str = "pdf") -> str:
        workspace = self.workspace
        workspace.player.play(False)
        workspace.leave_field()
        view, tab = self.state.view, workspace.tabs.currentWidget()
        if kind == "html":  # whichever view shows, it is of the replay
            tab = workspace.replay
        if tab is (lab := workspace.lab):
            self._open(LabSource(lab.charts, lab.searcher, lab.passed, lab.density), view, kind)
        elif tab is workspace.fit and (fit := workspace.fit.fit):
            panels = workspace.fit.panels
            subject = StudySource(panels[0], Figures(fit.analysis, fit=fit))
            self._open(subject, FigureOptions().changed(panels=panels, **look_of(view)), kind)
        elif tab is workspace.fit or not self.state.is_open:
            return "There is nothing to export yet."
        elif tab is workspace.quality:
            self.report()
        elif tab is workspace.readers:
            self._screen(view.changed(panels=workspace.readers.panels), kind)
        else:
            panels = view.panels if has_goal(self.state.study) else panels_for(has_goal=False)
            chance = ["chance"] if workspace.replay.shows("chance") else []
            self._screen(view.changed(readers=(), panels=[*panels, *chance]), kind)
        return ""

    def _screen(self, options: FigureOptions, kind: str) -> None:
        state, trial_list, presentation = (
            self.state,
            self.workspace.trial_list,
            self.state.presentation,
        )
        name = "_".join(dict.fromkeys(state.moment.scanpath.key[:3]))
        options = options.changed(fixation=state.moment.fixation + 1)
        if (chosen := self.workspace.player.range) and self.workspace.replay.isVisible():
            options = options.changed(from_fixation=chosen[0] + 1, fixation=chosen[1] + 1)
        fit = state.fit if state.fit and state.fit.predictions else None
        self.saver.save()

        def done(analysis: Analysis) -> None:
            subject = StudySource(
                name, Figures(analysis, fit=fit), presentation, trial_list.listing
            )
            self._open(subject, options, kind)

        state.jobs.start(Work.EXPORT, state.analysing(), done)

    def _open(self, subject: ExportSource, options: FigureOptions, kind: str) -> None:
        ExportDialog(self.workspace, self.state, subject, options, kind).open()

    def report(self) -> None:
        from replay.app.dialogs.report_dialog import ReportDialog  # slow to load

        if self.state.is_open:
            self.workspace.leave_field()
            ReportDialog(self.workspace, self.state).open()

    def tables(self) -> None:
        self.workspace.leave_field()
        if where := self.workspace.trial_list.listing.where:
            question = f"The list is filtered by {', '.join(where)}. Which trials do you want?"
            answer = messages.ask(self.workspace, question, ("All", "Only Those", "Cancel"))
            if answer == "Cancel":
                return
            where = () if answer == "All" else where
        title, start = "Export the Tables", self.state.out_folder / "results"
        if not (folder := choosing.results_folder(self.workspace, title, start, "fixations.csv")):
            return
        analysing = self.state.analysing()

        def work(progress: Progress) -> None:
            analysis = analysing(part(progress, 0, 0.4)).only(where)
            studies.save_tables(analysis, folder, progress=part(progress, 0.4, 1))

        self.state.jobs.start(
            (Work.SAVE_TABLES, folder), work, lambda _: self.state.saved("the tables in ", folder)
        )

    def fit(self) -> str:
        if not (fit := self.workspace.fit.fit):
            self.workspace.tabs.setCurrentWidget(self.workspace.fit)
            return "Export the fit once it shows here."
        title, start = "Export the Fit", self.state.out_folder / "fit"
        if folder := choosing.results_folder(self.workspace, title, start, "fit.json"):
            self.state.jobs.start(
                (Work.SAVE_FIT, folder),
                lambda progress: publishing.save_fit(fit, folder, progress=progress),
                lambda _: self.state.saved("the fit in ", folder),
            )
        return ""
