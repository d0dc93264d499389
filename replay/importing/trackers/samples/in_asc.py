"""The gaze samples of an EyeLink ASC file, recording block by recording block."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.formats import limits, stream
from replay.importing.trackers.samples.stretches import (
    RecordingKey,
    Stretch,
    StretchBuffer,
    whole_lines,
)
from replay.progress import Progress

_VALUE = r"[ \t]+(?:-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|\.)"
_FIELDS_OF_AN_EYE = 3  # x, y and pupil, after the time


@dataclass
class AscSamples:
    path: Path
    unreadable: list[int] = field(default_factory=list, compare=False)  # lines, once read

    def name_of(self, key: RecordingKey) -> str:
        return f"block {key[0]}, eye {key[1]}"

    def stretches(self, progress: Progress) -> Iterator[Stretch]:
        buffer, eyes, block, before = StretchBuffer(self.path), "R", 0, 0
        unreadable: list[int] = []
        for data in _readable(self.path, progress):
            lines, opening = _split(data)
            is_sample = (opening >= ord("0")) & (opening <= ord("9"))
            settings = pc.or_(pc.starts_with(lines, "START"), pc.starts_with(lines, "SAMPLES"))
            done = 0
            for stop in [*np.flatnonzero(settings).tolist(), len(lines)]:
                rows = done + np.flatnonzero(is_sample[done:stop])
                for eye, samples in self._parsed(
                    lines.take(rows), rows + before + 1, eyes, unreadable
                ):
                    yield from buffer.add((str(max(block, 1)), eye), samples)
                if stop < len(lines):
                    words = lines[stop].as_py().split()
                    self._check_gaze(words, stop + before + 1)
                    named = "L" * (b"LEFT" in words) + "R" * (b"RIGHT" in words)
                    eyes, block = named or eyes, block + (words[0] == b"START")
                    yield from buffer.finish()
                done = stop
            before += len(lines)
        yield from buffer.finish()
        self.unreadable = unreadable

    def _check_gaze(self, words: list[bytes], line: int) -> None:
        if words[0] == b"SAMPLES" and words[1:2] in ([b"HREF"], [b"PUPIL"]):
            raise InputError(
                f"{self.path}, line {line}: the samples are not screen positions "
                f"({words[1].decode()}). Convert the EDF again with gaze samples or events."
            )

    def _parsed(
        self, lines: Any, numbers: Ints, eyes: str, unreadable: list[int]
    ) -> Iterator[tuple[str, Floats]]:
        """For each eye, (samples, 4): time, x, y and line. Other lines join `unreadable`."""
        count = _FIELDS_OF_AN_EYE * len(eyes)
        sound = np.array(
            pc.match_substring_regex(lines, rf"^\d+(?:\.\d*)?(?:{_VALUE}){{{count}}}\s")
        )
        unreadable += numbers[~sound].tolist()
        limits.check_count(self.path, len(unreadable), limits.FIXATIONS, "unreadable lines")
        if not sound.any():
            return
        text = lines.filter(sound).cast(pa.large_string(), safe=False)
        fields = pc.ascii_split_whitespace(text, max_splits=count)

        def column(place: int) -> Floats:
            cells = pc.list_element(fields, place)
            return np.array(pc.if_else(pc.equal(cells, "."), None, cells).cast(pa.float64()))

        time = column(0)
        for number, eye in enumerate(eyes):
            x = 1 + number * _FIELDS_OF_AN_EYE
            yield eye, np.column_stack([time, column(x), column(x + 1), numbers[sound]])


def _readable(path: Path, progress: Progress) -> Iterator[bytes]:
    """A damaged archive gives what it can; the reader of events has reported it."""
    with contextlib.suppress(*stream.DAMAGE):
        yield from whole_lines(path, progress)


def _split(data: bytes) -> tuple[Any, Ints]:
    """The lines as an Arrow array, with no copy, and each one's first byte."""
    values = np.frombuffer(data, np.uint8)
    offsets = np.append(0, np.flatnonzero(values == ord("\n")) + 1).astype(np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers), values[offsets[:-1]]
