"""Collecting Python's garbage on the window's thread.

Left to Python, a widget in a reference cycle could be collected on a worker thread, and crash Qt.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_EVERY = 1000  # ms


class GarbageCollector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_EVERY)
        self.timeout.connect(_collect)
        gc.disable()
        self.start()


def _collect() -> None:
    """Collect the oldest generation that is due, as Python would."""
    counts = enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True))
    if due := [generation for generation, (count, limit) in counts if count > limit]:
        gc.collect(max(due))
