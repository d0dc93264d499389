"""Converts a chart's units to pixels, and back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from replay.arrays import Floats

_SEQUENCES = list, tuple


@dataclass(frozen=True)
class Frame:
    """The plotting area, and the values at its left, right, bottom and top."""

    rect: QRectF
    x: tuple[float, float]
    y: tuple[float, float]

    @property
    def scale(self) -> float:
        """Pixels for each unit of x."""
        return self.rect.width() / (self.x[1] - self.x[0])

    def pixels(self, x: Any, y: Any) -> tuple[Floats, Floats]:
        """Converts x and y from the chart's units to pixels, always as arrays."""
        across, down = self.map(x, y)
        return np.atleast_1d(across), np.atleast_1d(down)

    def map(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Converts x and y from the chart's units to pixels. A single number stays a number, which
        is many times quicker than an array."""
        across, left, down, top = self._transform
        x = np.array(x) if isinstance(x, _SEQUENCES) else x
        y = np.array(y) if isinstance(y, _SEQUENCES) else y
        return x * across + left, y * down + top

    @cached_property
    def _transform(self) -> tuple[float, float, float, float]:
        down = self.rect.height() / (self.y[0] - self.y[1])
        left, top = self.rect.left() - self.x[0] * self.scale, self.rect.top() - self.y[1] * down
        return self.scale, left, down, top

    def values(self, point: QPointF) -> tuple[float, float]:
        """Converts a point in pixels to x and y in the chart's units."""
        down = (point.y() - self.rect.top()) / self.rect.height()
        x = self.x[0] + (point.x() - self.rect.left()) / self.scale
        return x, self.y[1] + down * (self.y[0] - self.y[1])

    def nearest(self, point: QPointF, x: Any, y: Any, within: float = 12) -> int | None:
        """The index of the (x, y) nearest to a point, or None if none is `within` pixels."""
        across, down = self.pixels(x, y)
        away = np.nan_to_num(np.hypot(across - point.x(), down - point.y()), nan=np.inf)
        return int(away.argmin()) if len(away) and away.min() <= within else None


PIXELS = Frame(QRectF(0, 0, 1, 1), (0, 1), (1, 0))
