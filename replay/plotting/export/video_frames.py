"""Draws the frames of a replay's video, each at its true time."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtGui import QImage

from replay.analysis.moment import Moment, Scanpath
from replay.arrays import Floats
from replay.errors import InputError
from replay.plotting.canvas.canvas import Layers
from replay.plotting.charts import readers_plots
from replay.plotting.charts.following import Follower
from replay.plotting.export import slide
from replay.plotting.export.figure_files import refuse_unmatched
from replay.plotting.export.figures import Figures
from replay.plotting.export.sheet import Sheet, theme_of
from replay.plotting.figure_options import USUAL_PANELS, VideoOptions

MOST_FRAMES = 200_000
_WIDTH_MM = 240  # of the layout, which is then scaled to the video's pixels


class VideoFrames:
    """The video of one presentation: `frames` images, each `wide` by `high` pixels."""

    def __init__(self, figures: Figures, presentation: int, video: VideoOptions) -> None:
        self.figures, self.scanpath = figures, Scanpath(figures.analysis, presentation)
        wide, high = slide.SIZE_MM if video.slides else (_WIDTH_MM, 0)
        self.options = figures.options.changed(width_mm=wide, height_mm=high, letters=False)
        self.theme = theme_of(self.options).on_screen(13)
        self.slides, self.follower = video.slides, Follower()
        self.last = figures.moment(self.scanpath)
        self.start, end = self.scanpath.times[[self.last.first, self.last.fixation + 1]]
        self.clocks: Floats = np.zeros(0)  # when anything changes in the readers panel
        if "readers" in self.options.panels:
            readers = readers_plots.chosen(figures.scene(self.last).readers, self.options.readers)
            self.clocks = readers_plots.clock(readers)
            end = self.start + self.clocks[-1] + 500
        self.step = 1000 * video.speed / video.fps
        self.frames = max(1, math.ceil((end - self.start) / self.step - 1e-9))
        if self.frames > MOST_FRAMES:
            raise InputError(
                f"That is over {MOST_FRAMES:,} frames. Raise the speed, or lower the frame rate."
            )
        # Legends change with the visit, so the frame is as tall as the tallest of them.
        ends = {self.scanpath.ends_of(visit)[1] for visit in self.scanpath.visits[:20]}
        ends |= {self.last.first, self.last.fixation}
        sheets = [self._sheet(fixation, 0) for fixation in ends]
        refuse_unmatched(sheets)
        self.wide = video.width_px // 2 * 2  # H.264 needs even sizes
        self.high = 2 * math.ceil(max(s.height / s.width for s in sheets) * self.wide / 2 - 1e-9)
        self.layers: list[Layers] = [{} for _ in sheets[0].charts]

    def _sheet(self, fixation: int, clock: float) -> Sheet:
        playing = Moment(self.scanpath, fixation, self.last.first, until=self.last.fixation)
        moment = self.last if len(self.clocks) else playing
        notice = self.figures.analysis.study.notice
        charts = self.figures.charts(moment, clock)
        if not self.slides:
            return Sheet(charts, self.options, notice, self.theme)
        if self.options.panels == USUAL_PANELS:
            charts = slide.fewer(charts)
        return slide.Slide(charts, self.options, notice, self.theme, self.follower)

    def state(self, frame: int) -> tuple[int, float]:
        """What a frame shows: a fixation's index, or for the readers panel a time in ms."""
        clock = frame * self.step
        if len(self.clocks):
            return 0, self.clocks[np.searchsorted(self.clocks, clock, "right") - 1]
        return self.scanpath.at_time(self.start + clock), 0

    def image(self, frame: int) -> QImage:
        return self._sheet(*self.state(frame)).image(self.wide, self.high, self.layers)

    def images(self) -> Iterator[QImage | None]:
        """Yields each frame's image in order, or None where a frame repeats the one before."""
        self.follower = Follower()
        for frame in range(self.frames):
            new = not frame or self.state(frame) != self.state(frame - 1)
            yield self.image(frame) if new else None
