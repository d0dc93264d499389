"""Long work off the window's thread, with progress and cancel. Only the latest of a kind counts."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from replay.errors import InputError
from replay.progress import Cancelled, Progress


@dataclass(eq=False)
class Job:
    kind: str
    done: Callable[[Any], object]
    failed: Callable[[str], object] | None
    began: float
    share: float = 0.0
    doing: str = ""
    cancelled: bool = False

    def report(self, share: float, doing: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.share, self.doing = share, doing


class Jobs(QObject):
    failed = Signal(str)
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._pool = ThreadPoolExecutor(4, "replay")
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        kind: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """`done` and `failed` run on the window's thread. A cancel fails with an empty message."""
        self.drop(kind)
        job = self.running[kind] = Job(kind, done, failed, time.monotonic())

        def run() -> Any:
            job.report(0, "Working")
            return work(job.report)

        self._pool.submit(run).add_done_callback(lambda future: self._ended.emit(job, future))

    def drop(self, *kinds: str) -> None:
        """Stops work whose result nobody wants any more."""
        for kind in kinds:
            if job := self.running.pop(kind, None):
                job.cancelled = True

    def cancel(self, kind: str) -> None:
        if job := self.running.get(kind):
            self.drop(kind)
            if job.failed:
                job.failed("")

    def close(self) -> None:
        self.drop(*self.running)
        self._pool.shutdown()

    def _deliver(self, job: Job, future: Future[Any]) -> None:
        if job.cancelled:
            return
        del self.running[job.kind]
        error = future.exception()
        if isinstance(error, InputError | OSError):
            (job.failed or self.failed.emit)(str(error))
            return
        if error and job.failed:
            job.failed("")
        job.done(future.result())
