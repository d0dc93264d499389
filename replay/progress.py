"""How long work reports itself. A callback stops the work by raising."""

from collections.abc import Callable

Progress = Callable[[float, str], None]


class Cancelled(Exception):
    """Raised by a progress callback when the user gives up."""


def silent(share: float, doing: str) -> None:
    """The callback for work that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that takes the whole from `start` to `end`."""
    return lambda share, doing: progress(start + share * (end - start), doing)
