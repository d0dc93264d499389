"""Work in parts, on two threads. NumPy and Arrow let another thread run while they compute."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain, islice, pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Part = TypeVar("Part")
Result = TypeVar("Result")
Other = TypeVar("Other")
Scalar = TypeVar("Scalar", bound=np.generic)
_SPAN = 60_000  # rows, whose arrays fit the processor's cache
_THREADS = 2  # more would wait on Python itself, and hold more parts in memory
_limiting, _limit = threading.Lock(), ExitStack()
_limited_jobs = 0


def each(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """Yield `work(part)` for each part, in order, computed on two threads.

    Parts are taken only a little ahead of the results, so few are in memory at once.
    """
    rest = iter(parts)
    first = list(islice(rest, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        running: deque[Future[Result]] = deque()
        for part in chain(first, rest):
            running.append(pool.submit(work, part))
            if len(running) > _THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def both(one: Callable[[], Result], other: Callable[[], Other]) -> tuple[Result, Other]:
    """Run two jobs at once, and return both results. If both fail, the first's error is raised."""
    with ThreadPoolExecutor(1) as beside:
        running = beside.submit(other)
        return one(), running.result()


def by_rows(work: Callable[[slice], NDArray[Scalar]], rows: int) -> NDArray[Scalar]:
    """What `work` gives for each span of the rows, joined along the last axis."""
    if rows <= _SPAN:
        return work(slice(0, rows))
    edges = np.linspace(0, rows, -(-rows // _SPAN) + 1).astype(int).tolist()
    return np.concatenate(list(each(work, (slice(*span) for span in pairwise(edges)))), axis=-1)


@contextmanager
def serial_matrix_products() -> Iterator[None]:
    """Keep NumPy's matrix products on one thread, for work with thousands of small ones.

    NumPy's own threads gain nothing there, and take four times as long if another program has a
    core. The limit lasts until the last such job ends.
    """
    global _limited_jobs
    with _limiting:
        if not _limited_jobs:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _limited_jobs += 1
    try:
        yield
    finally:
        with _limiting:
            _limited_jobs -= 1
            if not _limited_jobs:
                _limit.close()
