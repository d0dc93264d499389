"""What the charts of a page share: true proportions, at whatever size there is room for."""

from PySide6.QtCore import QRectF

from replay.views.charts import lettering
from replay.views.charts.stimulus import Bounds, Stimulus
from replay.views.drawing.chart import Chart, Range
from replay.views.drawing.theme import Theme


class PageChart(Chart):
    """A chart in the screen's own pixels, with the same scale on both axes."""

    stimulus: Stimulus
    bounds: Bounds
    headroom = 0.0  # lines of type above the text, for captions

    def _fit(self, width: float, height: float, theme: Theme) -> float:
        left, top, right, bottom = self.bounds
        tall = max(height - self.headroom * theme.size, 10) / (bottom - top)
        # Beyond this a short text would look like a poster.
        largest = theme.size * (1.25 if theme.live else 1.0) / self.stimulus.unit
        return min(width / (right - left), tall, largest)

    def ranges(self, rect: QRectF, theme: Theme) -> tuple[Range, Range]:
        left, top, right, bottom = self.bounds
        scale = self._fit(rect.width(), rect.height(), theme)
        x, y = (left + right) / 2, (top + bottom - self.headroom * theme.size / scale) / 2
        across, down = rect.width() / scale / 2, rect.height() / scale / 2
        return (x - across, x + across), (y + down, y - down)

    def height(self, width: float, theme: Theme) -> float:
        # A video is to fit a monitor, with its plots under the page.
        scale = self._fit(width, (0.36 if theme.live else 1.3) * width, theme)
        return (self.bounds[3] - self.bounds[1]) * scale + self.headroom * theme.size

    def legible(self, width: float, theme: Theme) -> bool:
        return lettering.legible(self.stimulus, self._fit(width, 1.3 * width, theme), theme)
