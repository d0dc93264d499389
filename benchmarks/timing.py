"""Runs one case in this process, and prints its seconds and peak memory as JSON."""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median, in seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def repeats(pages: int) -> int:
    """A long batch is timed once."""
    return 5 if pages < 100 else 1


def megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    status = Path("/proc/self/status")
    # Linux counts the parent's peak in ru_maxrss.
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return peak / 2**20


def main(cases: dict[str, Callable[..., object]]) -> None:
    name, source, *arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as out:
        result = cases[name](Path(source), Path(out), *arguments)
    print(json.dumps({"result": result, "megabytes": megabytes()}))
