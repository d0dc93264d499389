"""The stopping line as something to drag: it slides, and either handle turns it about the other."""

import math
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt

from replay.app.core.state import State
from replay.app.parts.chart_view import ChartView
from replay.plotting.canvas.theme import colour

_HANDLE_GAPS = 0.1, 0.9  # where the handles sit on the line
_GRIP = 14  # pixels: the width within which the line can be taken


class MovableLine:
    """Handles over the line that a chart of Gap by Rank draws. Moving them changes the settings."""

    def __init__(self, state: State, view: ChartView) -> None:
        self.state = state
        self.line = pg.InfiniteLine(movable=True, pen=pg.mkPen(None))
        self.handles = [pg.TargetItem(size=11, symbol="o") for _ in _HANDLE_GAPS]
        self.line.sigDragged.connect(self._slid)
        for n, handle in enumerate(self.handles):
            handle.sigPositionChanged.connect(partial(self._turned, n))
        for item in (self.line, *self.handles):
            item.setCursor(Qt.CursorShape.SizeHorCursor)
            item.hide()
            view.carry(item)

    def show(self, wanted: bool) -> None:
        """Puts the handles on the settings' line, or hides them. Only a falling line has any."""
        wanted = wanted and self.state.study.settings.slope < 0
        for item in (self.line, *self.handles):
            item.setVisible(wanted)
        if not wanted:
            return
        theme, slope = self.state.theme, self.state.study.settings.slope
        self.line.setHoverPen(colour(theme.model, 0.25), width=_GRIP)
        if not self.line.moving:
            self.line.setAngle(math.degrees(math.atan(slope)))
            self.line.setPos(self._point(0.5))
        for handle, gap in zip(self.handles, _HANDLE_GAPS, strict=True):
            handle.setPen(theme.model, width=2)
            handle.setHoverPen(theme.model, width=2)
            handle.setBrush(theme.paper)
            handle.setHoverBrush(theme.model)
            with QSignalBlocker(handle):
                handle.setPos(self._point(gap))

    def _point(self, gap: float) -> tuple[float, float]:
        """The Rank and Gap at which the settings' line has this Gap."""
        settings = self.state.study.settings
        return (gap - settings.intercept) / settings.slope, gap

    def _slid(self) -> None:
        self._set(self.state.study.settings.slope, *self.line.getPos())

    def _turned(self, n: int, handle: pg.TargetItem) -> None:
        rank, gap = self._point(_HANDLE_GAPS[1 - n])
        across = handle.pos().x() - rank
        self._set((_HANDLE_GAPS[n] - gap) / across if across else 0, rank, gap)

    def _set(self, slope: float, rank: float, gap: float) -> None:
        """Takes the line with this slope through this point, if it still falls."""
        if -100 < slope < -1e-4:
            intercept = gap - slope * rank
            self.state.change(slope=float(f"{slope:.4g}"), intercept=float(f"{intercept:.4g}"))
        self.show(True)
