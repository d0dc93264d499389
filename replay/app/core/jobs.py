"""Long work off the window's thread, with progress and cancel. Only the latest of a kind counts."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from replay.errors import InputError
from replay.progress import Cancelled, Progress


class Work(Enum):
    """The kinds of job. Any other object can be a kind too, as each dialog has its own."""

    OPEN = auto()
    COPY = auto()
    ANALYSIS = auto()
    SPACE = auto()
    OTHER_SPACE = auto()
    SPACE_CHECK = auto()
    CHECKS = auto()
    READERS = auto()
    FIT = auto()
    EXPORT = auto()
    SAVE_TABLES = auto()
    SAVE_FIT = auto()
    SEARCH_LENGTH = auto()
    SEARCH_LOG = auto()


# Their results are of no use once another study is opened.
FOR_THE_OPEN_STUDY = (
    Work.ANALYSIS,
    Work.SPACE,
    Work.OTHER_SPACE,
    Work.CHECKS,
    Work.READERS,
    Work.FIT,
    Work.EXPORT,
)


@dataclass(eq=False)
class Job:
    kind: Hashable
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
        self.running: dict[Hashable, Job] = {}
        self._pool = ThreadPoolExecutor(4, "replay")
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        kind: Hashable,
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

    def drop(self, *kinds: Hashable) -> None:
        """Stops work whose result nobody wants any more."""
        for kind in kinds:
            if job := self.running.pop(kind, None):
                job.cancelled = True

    def cancel(self, kind: Hashable) -> None:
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
