"""Work in parts, on two threads. NumPy and Arrow let another thread run while they compute."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
Other = TypeVar("Other")
_THREADS = 2  # more would wait on Python itself, and hold more parts in memory


def each(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """The results in order. Parts are taken only a little ahead of them."""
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
    """Two jobs at once. If both fail, the first one's error is raised."""
    with ThreadPoolExecutor(1) as beside:
        running = beside.submit(other)
        return one(), running.result()
