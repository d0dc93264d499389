"""Long work off the window's thread, with progress and cancel. Only the latest of a kind counts."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from replay.errors import InputError
from replay.formats import transaction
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
    """One piece of running work: its progress, its callbacks, and whether it was cancelled."""

    kind: Hashable
    done: Callable[[Any], object]
    failed: Callable[[str], object] | None
    began: float
    share: float = 0.0
    doing: str = ""
    cancelled: bool = False
    committed: bool = False  # its files are moving into place, so it is too late to cancel
    _deciding: threading.Lock = field(default_factory=threading.Lock)

    def report(self, share: float, doing: str) -> None:
        """The work's progress callback. It raises `Cancelled` once the job has been cancelled."""
        if self.cancelled:
            raise Cancelled
        self.share, self.doing = share, doing

    def commit(self) -> None:
        """Mark the point past which the job cannot be cancelled, as its files move into place."""
        with self._deciding:
            self.report(1, "Saving")
            self.committed = True

    def cancel(self) -> bool:
        """Cancel the job, and return whether that was in time. If so, it will change no file."""
        with self._deciding:
            self.cancelled = not self.committed
        return self.cancelled


class Jobs(QObject):
    """Runs jobs on worker threads, one of each kind, and hands their results to the window."""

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
        """Run `work` on a worker thread, in place of any running job of this kind.

        `done` gets its result, or `failed` a message, on the window's thread. A cancel fails with
        an empty message.
        """
        self.drop(kind)
        job = self.running[kind] = Job(kind, done, failed, time.monotonic())

        def run() -> Any:
            transaction.before_commit.set(job.commit)
            job.report(0, "Working")
            return work(job.report)

        self._pool.submit(run).add_done_callback(lambda future: self._ended.emit(job, future))

    def drop(self, *kinds: Hashable) -> None:
        """Stops work whose result nobody wants any more."""
        for kind in kinds:
            if job := self.running.pop(kind, None):
                job.cancel()

    def cancel(self, kind: Hashable) -> bool:
        """Cancel the job of this kind at the user's wish. Returns False if it is too late.

        The job then ends as usual, so that the window shows it.
        """
        if job := self.running.get(kind):
            if not job.cancel():
                return False
            self.drop(kind)
            if job.failed:
                job.failed("")
        return True

    def close(self) -> None:
        self.drop(*self.running)
        self._pool.shutdown()

    def _deliver(self, job: Job, future: Future[Any]) -> None:
        if self.running.get(job.kind) is not job:
            return
        del self.running[job.kind]
        error = future.exception()
        if isinstance(error, InputError | OSError):
            (job.failed or self.failed.emit)(str(error))
            return
        if error and job.failed:
            job.failed("")
        job.done(future.result())
