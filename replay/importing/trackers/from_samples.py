"""Fixations detected from gaze samples, in the forms that the readers of fixations take."""

from dataclasses import dataclass, field, replace
from heapq import merge
from pathlib import Path

import numpy as np
import pyarrow as pa

from replay import ragged
from replay.arrays import Floats
from replay.errors import InputError
from replay.formats import decoding, limits
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.trackers.samples.in_asc import AscSamples
from replay.importing.trackers.samples.in_tables import SampleTable
from replay.importing.trackers.samples.stretches import RecordingKey, Stretch
from replay.importing.trackers.tracker_events import (
    Event,
    Fixation,
    GazeSamples,
    TrackerRecording,
    in_time_order,
)
from replay.importing.trackers.units import TIME_UNITS
from replay.phrases import counted, quoted
from replay.progress import Progress, silent
from replay.reading.fixation_detection import DetectedFixations, Thresholds, detect

SampleFile = SampleTable | GazeSamples
_OURS = ("start", "duration", "x", "y")
_SMALL = 50  # positions below this are no pixels, and need more decimals


def thresholds(options: ImportOptions) -> Thresholds:
    return Thresholds(options.saccade_threshold, options.shortest_fixation, options.longest_gap)


def recognise(path: Path, options: ImportOptions) -> SampleTable | None:
    """A text file's samples, if that is what it holds. Only its beginning is read."""
    return SampleTable.in_file(path, options)


@dataclass
class _Detection:
    """The fixations of a file so far, and a count of its samples."""

    path: Path
    thresholds: Thresholds
    marked: str = ""  # the column that numbers the file's own fixations, if any
    keys: list[RecordingKey] = field(default_factory=list)  # one for each fixation
    # For each stretch, (fixations, 6): start, duration, x, y, first line and last line.
    found: list[Floats] = field(default_factory=list)
    intervals: list[float] = field(default_factory=list)
    recordings: dict[RecordingKey, int] = field(default_factory=dict)  # each one's fixations
    samples: int = 0
    lost: int = 0

    def add(self, stretch: Stretch) -> None:
        found = _as_marked(stretch) if self.marked else detect(stretch.samples, self.thresholds)
        interval = stretch.samples.interval
        lines = map(stretch.lines_at, (found.start, found.start + found.duration - 1.5 * interval))
        self.found.append(np.column_stack([found.start, found.duration, found.x, found.y, *lines]))
        self.keys += [stretch.key] * len(found.start)
        self.recordings[stretch.key] = self.recordings.get(stretch.key, 0) + len(found.start)
        self.intervals += [interval] if interval else []
        self.samples += len(stretch.lines)
        self.lost += int(stretch.samples.lost.sum())
        limits.check_count(self.path, len(self.keys), limits.FIXATIONS, "fixations")

    def in_file_order(self) -> tuple[list[RecordingKey], Floats]:
        table = np.vstack([np.zeros((0, 6)), *self.found])
        order = np.argsort(table[:, -1], kind="stable")
        return [self.keys[row] for row in order], table[order]

    def report(self, file: SampleFile, log: ImportLog) -> None:
        rate = f" at {1000 / np.median(self.intervals):.0f} Hz" if self.intervals else ""
        chosen = self.thresholds
        how = (
            f"as “{self.marked}” numbers them; --column fixation= detects them anew"
            if self.marked
            else f"saccade threshold {chosen.saccade:g}, shortest fixation "
            f"{chosen.shortest_fixation:g} ms, longest gap {chosen.longest_gap:g} ms"
        )
        log.note(
            f"{'took' if self.marked else 'detected'} {counted(len(self.keys), 'fixation')} in "
            f"{counted(self.samples, 'gaze sample')}{rate}, {self.lost / self.samples:.0%} of them "
            f"lost ({how}).",
            self.path,
        )
        if empty := [file.name_of(key) for key, count in self.recordings.items() if not count]:
            log.note(f"no fixation was found in {quoted(empty)}.", self.path)


def _as_marked(stretch: Stretch) -> DetectedFixations:
    """The fixations that the file numbers. Each is at the mean of its samples."""
    assert stretch.marks is not None
    gaze, marks = stretch.samples, stretch.marks
    rows = np.flatnonzero((marks >= 0) & ~gaze.lost)
    # A 0 that keeps coming back stands for no fixation.
    if (marks[rows][ragged.run_starts(marks[rows])] == 0).sum() > 1:
        rows = rows[marks[rows] > 0]
    offsets = ragged.run_offsets(ragged.run_starts(marks[rows]))
    start, last = gaze.time[rows[offsets[:-1]]], gaze.time[rows[offsets[1:] - 1]]
    fixation = ragged.group_of_rows(offsets)
    x, y = (ragged.group_sums(axis[rows], fixation) / np.diff(offsets) for axis in (gaze.x, gaze.y))
    return DetectedFixations(start=start, duration=last - start + gaze.interval, x=x, y=y)


def detected_table(
    file: SampleTable, options: ImportOptions, log: ImportLog, progress: Progress = silent
) -> Table:
    """Detect the fixations in a table of gaze samples, and give them as a table.

    It has `x` and `y` in the file's unit, `start` and `duration` in ms, and the file's own keys and
    variables. Where the file has both eyes, so has this, in rows marked by `eye`.
    """
    detection = _Detection(file.path, thresholds(options), file.theirs.get("fixation", ""))
    for stretch in file.stretches(progress, collect=True):
        detection.add(stretch)
    if not detection.samples:
        raise InputError(
            f"{file.path}: no row has a time. Check the column “{file.theirs['time']}”."
        )
    _report_columns(file, log)
    detection.report(file, log)
    keys, found = detection.in_file_order()
    cells: dict[str, list[str | None]] = {}
    for place, name in enumerate(file.key_columns):
        cells[name] = [key[place] or None for key in keys]
    for name, values in file.variables.items():
        if name.lower() not in _OURS:
            cells[name] = [values.get(key[:-1]) for key in keys]
    if "" not in file.gaze:
        cells["eye"] = [key[-1] for key in keys]
    decimals = 2 if abs(found[:, 2:4]).max(initial=0) > _SMALL else 6
    for name, column, places in zip(_OURS, found.T, (4, 4, decimals, decimals), strict=False):
        cells[name] = [f"{value:.{places}f}" for value in column.tolist()]
    columns = {
        name: pa.chunked_array([column], pa.large_string()) for name, column in cells.items()
    }
    return Table(file.path, columns, found[:, 4].astype(np.int64), frozenset(), file.head.sheet)


def _report_columns(file: SampleTable, log: ImportLog) -> None:
    path, time = file.path, file.theirs["time"]
    positions = [column for pair in file.gaze.values() for column in pair]
    log.columns |= dict.fromkeys(file.head.columns)
    log.note(
        f"gaze samples in {quoted(positions)}, timed by “{time}” in {TIME_UNITS[file.unit]}.", path
    )
    if valid := file.theirs.get("valid"):
        log.note(f"samples that “{valid}” marks as invalid count as lost.", path)
    log.warn(decoding.doubt(file.head.encoding), path)
    log.leave_out(file.path, "a message, or with no time", file.unreadable)
    if unused := [c for c in file.other_columns if c not in file.variables or c.lower() in _OURS]:
        log.note(
            f"the columns {quoted(unused, len(unused))} were not copied, as they vary "
            "within a trial. If one tells trials apart, say so, as in --column trial=NAME.",
            path,
        )


def with_fixations(
    recording: TrackerRecording, options: ImportOptions, log: ImportLog, progress: Progress = silent
) -> TrackerRecording:
    """A recording with no fixations of its own gets them where the tracker would put them."""
    if not (file := recording.samples):
        return recording
    detection = _Detection(recording.path, thresholds(options))
    for stretch in file.stretches(progress):
        detection.add(stretch)
    log.leave_out(recording.path, "incomplete or unreadable", file.unreadable)
    if not detection.samples:
        return recording
    detection.report(file, log)
    keys, found = detection.in_file_order()
    found = found.round(1 if abs(found[:, 2:4]).max(initial=0) > _SMALL else 6)
    detected = [
        Fixation(start, duration, x, y, np.nan, int(line), key[-1])
        for key, (start, duration, x, y, _, line) in zip(keys, found.tolist(), strict=True)
    ]
    if isinstance(file, AscSamples):  # whose messages may be sent with an offset
        return replace(recording, events=list(merge(recording.events, detected, key=_line)))
    return replace(recording, events=in_time_order([*recording.events, *detected]))


def _line(event: Event) -> int:
    return event.line
