"""Dragging the stopping line: near its middle it slides; near an end it turns about the other."""

from PySide6.QtCore import QPointF

from replay.app.core.state import State
from replay.app.parts.chart_view import Drag
from replay.plotting.canvas.frame import Frame

_REACH = 10  # pixels


def grab(state: State, frame: Frame, start: QPointF) -> Drag | None:
    slope, intercept = state.study.settings.slope, state.study.settings.intercept
    if slope >= 0:
        return None
    rank, gap = frame.values(start)
    beside = abs((gap - intercept) / slope - rank) * frame.scale
    if beside > _REACH * max(1, -0.03 / slope):  # a shallow line is far away sideways
        return None
    pivot = 1.0 if gap < 0.3 else 0.0 if gap > 0.7 else None  # the Gap that stays put

    def drag(point: QPointF, finished: bool) -> None:
        x, y = frame.values(point)
        turned = slope
        if pivot is not None:
            across = x - (pivot - intercept) / slope
            turned = (y - pivot) / across if across else 0
        if -100 < turned < -1e-4:
            state.change(slope=float(f"{turned:.4g}"), intercept=float(f"{y - turned * x:.4g}"))

    return drag
