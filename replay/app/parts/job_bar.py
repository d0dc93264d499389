"""Progress and a cancel button, for work that lasts long enough to notice."""

import time
from collections.abc import Collection, Hashable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from replay.app.core.jobs import Jobs
from replay.app.parts import messages, widgets

_NOTICED = 0.35  # seconds


class JobBar(QWidget):
    def __init__(self, jobs: Jobs, kinds: Collection[Hashable] | None = None) -> None:
        super().__init__(visible=False)
        self.jobs, self.kinds = jobs, kinds
        self._kind: Hashable = None
        self.doing = messages.label(wrap=False, role="hint")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(130, 10)
        self.cancel = widgets.button("Cancel", lambda: jobs.cancel(self._kind))
        self.setLayout(widgets.row(self.doing, self.bar, self.cancel))
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._poll)
        timer.start()

    def _poll(self) -> None:
        slow = (
            job for job in self.jobs.running.values() if time.monotonic() - job.began > _NOTICED
        )
        job = next((job for job in slow if self.kinds is None or job.kind in self.kinds), None)
        self.setVisible(job is not None)
        if job:
            self._kind = job.kind
            self.doing.setText(job.doing[:40])
            self.bar.setValue(round(100 * job.share))
