"""A reader's screens just before and after each one, which share its calibration."""

import numpy as np

from replay import ragged
from replay.arrays import Floats, Ints
from replay.study.excerpt import SURROUNDING

# Learning looks at neighbours three times over, so a screen's lines depend on those within three
# times this many, which is what a trial takes with it when it is analysed alone.
_EACH_SIDE = SURROUNDING // 3
_FADING = 5.0  # screens over which a neighbour's weight falls to 1/e


class Neighbours:
    """The neighbours of every presentation, with weights that fade with their distance.

    `index` and `weight` are (neighbours, presentations). The middle row is each one itself.
    """

    OWN = _EACH_SIDE

    def __init__(self, reader: Ints) -> None:
        """`reader` is (presentations,). A reader's presentations are in the order shown."""
        count = len(reader)
        order = np.argsort(reader, kind="stable")
        lag = np.arange(-_EACH_SIDE, _EACH_SIDE + 1)[:, None]
        place = ragged.scatter(np.arange(count), order, count, 0) + lag
        index = order[place.clip(0, count - 1)]
        exists = (place >= 0) & (place < count) & (reader[index] == reader)
        self.index: Ints = np.where(exists, index, np.arange(count))
        self.weight: Floats = exists * np.exp(-abs(lag) / _FADING)

    def total(self, values: Floats, weight: Floats | None = None) -> Floats:
        """Weighted sums over the neighbours, for values whose last axis is the presentations."""
        weights = self.weight if weight is None else weight
        # One by one, since numpy's order of addition, and so its rounding, depends on the shape.
        terms = (
            values.take(index, axis=-1) * w for index, w in zip(self.index, weights, strict=True)
        )
        return np.asarray(sum(terms))
