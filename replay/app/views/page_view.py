"""The page, with a zoom that can follow the reader."""

from replay.app.parts.chart_view import ChartView
from replay.plotting.canvas.chart import Chart
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.correcting_page import CorrectingPage
from replay.plotting.charts.following import Follower, on_the_eyes
from replay.plotting.charts.page import Page


class PageView(ChartView):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.following = False
        self._follower = Follower()

    def reset_zoom(self) -> None:
        self._follower = Follower()
        super().reset_zoom()

    def show_chart(self, chart: Chart | None, theme: Theme) -> None:
        before = self.chart
        super().show_chart(chart, theme)
        if not (self.zoomed and isinstance(chart, Page)) or self.box.drag:
            return
        # At the user's own zoom, a page being corrected moves only to a fixation out of view.
        stepped = isinstance(before, Page) and before.moment.fixation != chart.moment.fixation
        eyes = (at[chart.moment.fixation] for at in (chart.scanpath.x, chart.scanpath.y))
        lost = stepped and not self.frame.rect.contains(*self.frame.map(*eyes))
        if self.following or (lost and isinstance(chart, CorrectingPage)):
            self.frame = on_the_eyes(self.frame, chart, theme)
            self.box.setRange(xRange=self.frame.x, yRange=self.frame.y)

    def unzoomed(self, whole: Frame) -> Frame:
        if self.following and isinstance(self.chart, Page):
            return self._follower.frame(whole, self.chart, self.theme)
        return whole
