"""Gaze samples in stretches of bounded length, so that memory does not grow with the file."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.formats import limits, stream
from replay.progress import Progress
from replay.reading.fixation_detection import Samples, safe_cut

LONGEST = 2**17  # samples: two minutes at 1000 Hz
_CUT_WITHIN = LONGEST // 8  # the last samples of a stretch, among which its end is chosen
_LATE_SAMPLE = 100  # ms; a clock that goes back further has been started again
_BLOCK = 2**20  # bytes
_SHORTEST_RECORDING = 20  # samples; if the clock goes back more often, the rows are out of order

RecordingKey = tuple[str, ...]  # what tells a recording from the file's others; the eye is last


@dataclass(frozen=True)
class Stretch:
    """One eye's recording, or a part of a long one."""

    key: RecordingKey
    samples: Samples
    lines: Ints  # (samples,) of the file, rising
    marks: Floats | None = None  # (samples,) the file's own number for the fixation of each

    def lines_at(self, times: Floats) -> Ints:
        """The lines of the samples taken at these times, or next after them."""
        return self.lines.take(np.searchsorted(self.samples.time, times), mode="clip")


def whole_lines(path: Path, progress: Progress) -> Iterator[bytes]:
    """A text file, gzipped or not, in blocks that end with a line."""
    rest = b""
    for block in stream.text_blocks(path, limits.ASC_BYTES, progress):
        rest += block
        if len(rest) >= _BLOCK:
            whole, newline, rest = rest.rpartition(b"\n")
            limits.check_count(path, len(rest), limits.LINE_BYTES, "bytes in a line")
            if newline:
                yield whole + newline
    if rest.strip():
        yield rest.removesuffix(b"\n") + b"\n"


class StretchBuffer:
    """Takes samples as a file gives them, in blocks that may mix recordings."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._waiting: dict[RecordingKey, Floats] = {}

    def add(self, key: RecordingKey, rows: Floats) -> Iterator[Stretch]:
        """Add samples to a recording, and yield the stretches that are now full.

        `rows` is (samples, 4): time in ms, x, y and line, and perhaps a mark after those.
        """
        rows = np.vstack([self._waiting.get(key, rows[:0]), rows])
        while len(rows) > LONGEST:
            tail = rows[LONGEST - _CUT_WITHIN : LONGEST]
            cut = LONGEST - _CUT_WITHIN + safe_cut(Samples(*tail.T[:3]))
            yield from self._in_time_order(key, rows[:cut], whole=False)
            rows = rows[cut:]
        self._waiting[key] = rows

    def finish(self, but: Collection[RecordingKey] = ()) -> Iterator[Stretch]:
        """What is left of every recording but these, which may go on."""
        for key in [key for key in self._waiting if key not in but]:
            yield from self._in_time_order(key, self._waiting.pop(key), whole=True)

    def _in_time_order(self, key: RecordingKey, rows: Floats, whole: bool) -> Iterator[Stretch]:
        back = np.flatnonzero(np.diff(rows[:, 0]) < 0) + 1
        restarts = back[rows[back - 1, 0] - rows[back, 0] > _LATE_SAMPLE]
        scattered = len(restarts) > 1 and np.median(np.diff(restarts)) < _SHORTEST_RECORDING
        if scattered or len(back) > len(rows) / 2:
            if not whole:
                raise InputError(
                    f"{self.path}, line {rows[back[0], 3]:.0f}: the samples are out of order, and "
                    "too many to sort here. Sort them by participant, trial and time."
                )
            restarts = restarts[:0]
        for run in np.split(rows, restarts):
            time, x, y, _, *marks = run[np.argsort(run[:, 0], kind="stable")].T.copy()
            yield Stretch(key, Samples(time, x, y), run[:, 3].astype(np.int64), *marks)


@dataclass(eq=False)
class HeldSamples:
    """Samples that have been read whole, by block and eye, as `StretchBuffer.add` takes them."""

    path: Path
    blocks: dict[RecordingKey, Floats]
    unreadable: list[int] = field(default_factory=list)

    def name_of(self, key: RecordingKey) -> str:
        return f"block {key[0]}, eye {key[1]}"

    def stretches(self, progress: Progress) -> Iterator[Stretch]:
        buffer = StretchBuffer(self.path)
        for number, (key, rows) in enumerate(self.blocks.items()):
            progress(number / len(self.blocks), f"Reading {self.path.name}")
            yield from buffer.add(key, rows)
            yield from buffer.finish()
