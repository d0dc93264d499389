"""Gaze over time, with the fixations that the import will find in it."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from replay.app.core.jobs import Jobs
from replay.app.parts import messages, widgets
from replay.app.parts.form import FormRow
from replay.app.parts.inputs import Choice
from replay.importing.import_options import ImportOptions
from replay.importing.trackers import from_samples
from replay.importing.trackers.from_samples import SampleFile
from replay.importing.trackers.samples.stretches import Stretch
from replay.phrases import counted
from replay.plotting.canvas.theme import Theme
from replay.progress import Progress
from replay.reading.fixation_detection import DetectedFixations, Thresholds, detect

THRESHOLDS = "saccade_threshold", "shortest_fixation", "longest_gap"
_FIRST_SECONDS = 6  # shown at first: some twenty fixations, wide enough to judge
_SHOWN_PERCENTILES = 1, 99  # of the positions; a blink throws some far off the screen
_MOST_SAMPLES = 500_000  # held for the plot
_MOST_RECORDINGS = 200


@dataclass(frozen=True)
class _Recording:
    name: str
    stretch: Stretch


class SamplesPlot(QWidget):
    changed = Signal(str, object)  # a threshold's name, and its new value

    def __init__(self, jobs: Jobs, theme: Theme) -> None:
        super().__init__()
        self._jobs, self._kind = jobs, object()
        self._files: list[SampleFile] = []
        self._recordings: list[_Recording] = []
        self._thresholds = Thresholds()
        self.fixations: DetectedFixations | None = None
        self.editors = FormRow(ImportOptions, THRESHOLDS)
        self.which = widgets.named(Choice(), "Recording")
        self.summary = messages.label(role="hint")
        self.plot = widgets.named(pg.PlotWidget(background=theme.paper), "Gaze over time")
        self._arrange_plot(theme)
        self.setLayout(
            widgets.column(
                self.editors,
                self.plot,
                widgets.row(self.summary, self.which, grow=self.summary),
                grow=self.plot,
            )
        )
        self.which.setMinimumWidth(330)
        self.editors.changed.connect(self.changed)
        self.which.activated.connect(self._show_recording)

    def _arrange_plot(self, theme: Theme) -> None:
        item = self.plot.getPlotItem()
        item.setMenuEnabled(False)
        item.setMouseEnabled(x=True, y=False)
        item.addLegend(offset=(-4, 2), labelTextColor=theme.ink, brush=theme.paper, colCount=3)
        for side, title in (("bottom", "Time in the recording (s)"), ("left", "Position")):
            axis = item.getAxis(side)
            axis.setPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(title)
        self.traces = [
            item.plot(name=name, pen=colour, connect="finite")
            for name, colour in (("x", theme.reader), ("y", theme.model))
        ]
        for trace in self.traces:
            trace.setDownsampling(auto=True, method="peak")
            trace.setClipToView(True)
        pen = pg.mkPen(theme.faint, width=9)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        self.bars = item.plot(name="fixation", pen=pen, connect="pairs")
        self.bars.setZValue(-1)  # under the traces

    def offer(self, files: list[SampleFile], options: ImportOptions) -> None:
        """The files are read only when they are new; a threshold just marks the same samples."""
        self._thresholds = from_samples.thresholds(options)
        if files != self._files:
            self._files = files
            self._jobs.start(self._kind, partial(_first_recordings, files), self._loaded, _ignore)
        self._mark_fixations()

    def stop(self) -> None:
        self._jobs.drop(self._kind)

    def _loaded(self, recordings: list[_Recording]) -> None:
        self._recordings = recordings
        names = [recording.name for recording in recordings]
        self.which.offer(names, "")
        self._show_recording()

    def _show_recording(self) -> None:
        if not self._recordings:
            return
        gaze = self._recordings[self.which.currentIndex()].stretch.samples
        seconds = (gaze.time - gaze.time[0]) / 1000
        for trace, position in zip(self.traces, (gaze.x, gaze.y), strict=True):
            trace.setData(seconds, np.where(gaze.lost, np.nan, position))
        self.plot.setLimits(xMin=0, xMax=max(seconds[-1], 0.001))
        self.plot.setXRange(0, min(seconds[-1], _FIRST_SECONDS), padding=0)
        if not gaze.lost.all():
            positions = np.append(gaze.x[~gaze.lost], gaze.y[~gaze.lost])
            self.plot.setYRange(*np.percentile(positions, _SHOWN_PERCENTILES), padding=0.15)
        self._mark_fixations()

    def _mark_fixations(self) -> None:
        """A stretch takes a few hundredths of a second at most, so the window can wait for it."""
        if not self._recordings:
            return
        gaze = self._recordings[self.which.currentIndex()].stretch.samples
        found = self.fixations = detect(gaze, self._thresholds)
        ends = (np.column_stack([found.start, found.start + found.duration]) - gaze.time[0]) / 1000
        self.bars.setData(np.tile(ends.ravel(), 2), np.repeat(np.append(found.x, found.y), 2))
        usual = f", median {np.median(found.duration):.0f} ms" if len(found.start) else ""
        self.summary.setText(
            f"{counted(len(found.start), 'fixation')}{usual}; {gaze.lost.mean():.0%} of the "
            "samples lost. Drag or scroll."
        )


def _first_recordings(files: list[SampleFile], progress: Progress) -> list[_Recording]:
    found: list[_Recording] = []
    held = 0
    for file in files:
        for stretch in file.stretches(progress):
            found.append(_Recording(f"{file.path.name}: {file.name_of(stretch.key)}", stretch))
            held += len(stretch.lines)
            if held > _MOST_SAMPLES or len(found) == _MOST_RECORDINGS:
                return found
    return found


def _ignore(problem: str) -> None:
    """The import reads the same file, and reports it."""
