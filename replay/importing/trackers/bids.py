"""Eye tracking in BIDS: samples in physio.tsv.gz, events in physioevents.tsv.gz, and neither
with a header, since JSON files beside or above them name the columns."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from replay.arrays import Bools, Floats
from replay.errors import InputError
from replay.formats.decoding import read_text
from replay.formats.tables.table import Table, read_tables
from replay.importing.trackers.samples.stretches import HeldSamples
from replay.importing.trackers.tracker_events import (
    Blink,
    BlockEnd,
    BlockStart,
    Event,
    Fixation,
    Message,
    Period,
    TrackerRecording,
    TrialStart,
    in_time_order,
)
from replay.progress import Progress

_PHYSIO = re.compile(r"(sub-[^_]+.*?)(_recording-[^_]+)?_physio\.tsv(\.gz)?")
# The specification's other tables, some of which have an x and a y, and all of its sidecars.
_NOT_GAZE = re.compile(
    r"(.*_(electrodes|optodes|channels|scans|sessions|events|motion|stim|beh)|participants|samples)"
    r"\.tsv(\.gz)?|((sub|task)-.*|participants|dataset_description)\.json"
)
_LEVELS = 4  # folders in which a sidecar may stand: the data type's, session's, subject's and root
_LEEWAY = 1000  # ms before the first sample, in which a trial may have begun


@dataclass
class Dataset:
    recordings: list[TrackerRecording] = field(default_factory=list)
    used: set[Path] = field(default_factory=set)
    passed_over: dict[Path, str] = field(default_factory=dict)


def read(files: list[Path], progress: Progress) -> Dataset:
    """Read those of the files that belong to a BIDS dataset. Each run is one recording."""
    dataset, runs = Dataset(), defaultdict(list)
    beside = (p.with_name(p.name.replace("_physioevents.tsv", "_physio.tsv")) for p in files)
    for path in dict.fromkeys(beside):
        if found := _PHYSIO.fullmatch(path.name):
            runs[path.with_name(found[1])].append(path)
    for number, (run, paths) in enumerate(runs.items()):
        progress(number / len(runs), f"Reading {run.name}")
        _add_run(dataset, run, paths)
    resolved = {path.resolve() for path in dataset.used}
    dataset.used = {path for path in files if resolved and path.resolve() in resolved}
    if dataset.recordings:
        others = (p for p in files if _NOT_GAZE.fullmatch(p.name) and p not in dataset.used)
        dataset.passed_over |= dict.fromkeys(others, "another part of the BIDS dataset")
    return dataset


def _add_run(dataset: Dataset, run: Path, paths: list[Path]) -> None:
    task_file = run.with_name(f"{run.name}_events.tsv")
    task, eyes = _sidecar(task_file, dataset), dict[str, _Eye]()
    screen = found if isinstance(found := task.get("StimulusPresentation"), dict) else {}
    for path in paths:
        sidecar = _sidecar(path, dataset)
        is_gaze = "x_coordinate" in sidecar.get("Columns", ["x_coordinate"])
        eye = _Eye(path, sidecar, _table(path, sidecar, dataset), screen) if is_gaze else None
        if not eye or eyes.setdefault(eye.side, eye) is not eye:
            own = [file for file in (path, _events_file(path)) if file.is_file()]
            dataset.used -= set(own)
            dataset.passed_over |= dict.fromkeys(own, "that eye again" if eye else "not gaze")
    if not eyes:
        return
    listed = [eye.events(dataset) for eye in eyes.values()]
    # Every eye's file may hold the same messages.
    said = max(([e for e in own if not isinstance(e, Fixation | Blink)] for own in listed), key=len)
    seen = [event for own in listed for event in own if isinstance(event, Fixation | Blink)]
    first, events = next(iter(eyes.values())), _with_first_trial(in_time_order([*said, *seen]))
    has_trials = any(_is_trial_message(event) for event in events)
    periods = [] if has_trials else first.periods(task_file, task, dataset)
    path, samples = _events_file(first.path), None
    if not any(isinstance(event, Fixation) for event in events):
        path = first.path
        samples = HeldSamples(path, {("1", side): eye.samples for side, eye in eyes.items()})
        whole_run = not (has_trials or periods or any(isinstance(e, BlockStart) for e in events))
        events = [TrialStart(-np.inf, run.name, 0), *events] if whole_run else events
    recording = TrackerRecording(path, "BIDS", events, samples, periods, run.name.split("_")[0])
    dataset.recordings.append(
        replace(recording, screen_size=_resolution(screen), unknown_units=first.unknown_units)
    )


def _events_file(samples: Path) -> Path:
    return samples.with_name(samples.name.replace("_physio.", "_physioevents."))


def _is_trial_message(event: Event) -> bool:
    return isinstance(event, Message) and event.text.startswith("TRIALID")


def _with_first_trial(events: list[Event]) -> list[Event]:
    """eye2bids drops whatever came before the first START, and so the first TRIALID."""
    first = next((n for n, event in enumerate(events) if _is_trial_message(event)), 0)
    cut_off = any(isinstance(event, BlockEnd) for event in events[:first])
    return [TrialStart(-np.inf, "", 0), *events] if cut_off else events


class _Eye:
    """One eye's samples, with times in ms."""

    def __init__(
        self, path: Path, sidecar: dict[str, Any], table: Table, screen: dict[str, Any]
    ) -> None:
        self.path, self.sidecar, self.table = path, sidecar, table
        self.side = {"l": "L", "c": "C"}.get(str(sidecar.get("RecordedEye"))[:1].lower(), "R")
        clock, x, y = table.require(["timestamp", "x_coordinate", "y_coordinate"])
        stamps, rate = table.measured(clock, 1e19), sidecar.get("SamplingFrequency")
        steps = np.diff(stamps)[np.diff(stamps) > 0]
        if not (isinstance(rate, int | float) and rate > 0 and len(steps)):
            raise InputError(f"{path}: it needs samples, and a SamplingFrequency in its JSON file.")
        table.refuse(np.isnan(stamps), clock, "a sample needs a time.")
        # The clock's unit is a power of 1000, and the rate shows which.
        self.tick = 1000.0 ** round(np.log10(1000 / rate / np.median(steps)) / 3)
        self.time, self.x, self.y = stamps * self.tick, table.numbers(x), table.numbers(y)
        self.x = np.where((self.x == 0) & (self.y == 0), np.nan, self.x)  # a lost sample
        self.unknown_units = self._from_top_left(screen)

    @property
    def samples(self) -> Floats:
        return np.column_stack([self.time, self.x, self.y, self.table.lines])

    def _from_top_left(self, screen: dict[str, Any]) -> str:
        """Converts the positions; or says why the user has to, and how."""
        column, size = self.sidecar.get("x_coordinate"), _resolution(screen)
        unit = str(column.get("Units", "pixel")) if isinstance(column, dict) else "pixel"
        system = self.sidecar.get("SampleCoordinateSystem", "gaze-on-screen")
        if system != "gaze-on-screen":
            raise InputError(f"{self.path}: the gaze is “{system}”, not on a screen. Export it so.")
        origin = [str(side).lower() for side in screen.get("ScreenOrigin", ["top", "left"])]
        wide, high = size or (1920, 1080)
        if not re.match(r"(?i)pix|px|a\.?u|n/a", unit):
            return (
                f"the gaze is in “{unit}”. Say what that is, as in --units fractions --screen-size "
                f"{wide}x{high}; or give --units pixels, with --gaze-scale for the pixels in one."
            )
        if set(origin) == {"bottom", "left"} and size:
            self.y = high - self.y
        elif set(origin) == {"bottom", "left"}:
            return "y runs upwards. Give --units pixels, and the screen's height as --flip-y."
        elif set(origin) != {"top", "left"}:
            return (
                f"the ScreenOrigin is {', '.join(origin)}, and BIDS does not say which way y runs "
                f"from there. From the centre with y upwards, give --units centred --screen-size "
                f"{wide}x{high}; with y downwards, --units pixels --gaze-shift "
                f"{wide // 2},{high // 2}."
            )
        return ""

    def events(self, dataset: Dataset) -> list[Event]:
        """What its physioevents file lists, if it has one."""
        if not (path := _events_file(self.path)).is_file():
            return []
        sidecar = _sidecar(path, dataset)
        table = _table(path, sidecar, dataset)
        columns = {name: table.text(name, optional=True).fillna("") for name in table.columns}
        kind = columns["trial_type"].str.lower().to_numpy() if "trial_type" in columns else ""
        fixation = np.broadcast_to(kind == "fixation", len(table)) & ("duration" in columns)
        blink = np.broadcast_to(kind == "blink", len(table))
        start = self._onsets(table, sidecar, fixation)
        rows = zip(start.tolist(), columns.get("message", ()), table.lines.tolist(), strict=False)
        events = [_said(time, text, line) for time, text, line in rows if text]
        events += [Blink(start[n], self.side, table.lines[n]) for n in np.flatnonzero(blink)]
        return [*events, *self._fixations(table.where(fixation), start[fixation])]

    def _fixations(self, table: Table, start: Floats) -> list[Fixation]:
        if not len(table):
            return []
        duration, found = table.numbers("duration"), []
        table.refuse(~(duration >= 0), "duration", "a fixation needs a duration.")
        # The specification says seconds, but converters have written milliseconds.
        duration = np.round(duration * (1000 if np.median(duration) < 5 else 1), 3)
        for time, length, line in zip(start, duration, table.lines.tolist(), strict=True):
            span = slice(*np.searchsorted(self.time, [time - 1e-3, time + length - 1e-3]))
            seen = np.isfinite(self.x[span] + self.y[span])
            x, y = (
                v[span][seen].mean().round(4) if seen.any() else np.nan for v in (self.x, self.y)
            )
            found.append(Fixation(round(time, 3), length, x, y, np.nan, line, self.side))
        return found

    def _onsets(self, table: Table, sidecar: dict[str, Any], fixation: Bools) -> Floats:
        """The onsets of a table of the tracker's events, on the samples' clock.

        Messages may come before the first sample, but no fixation.
        """
        onset = table.measured(table.require(["onset"])[0], 1e19)
        table.refuse(np.isnan(onset), "onset", "an event needs an onset.")
        if not len(onset):
            return onset
        source = _onset_source(sidecar)
        if source == "n/a":  # they are row numbers
            return np.asarray(np.interp(onset, np.arange(len(self.time)), self.time))
        if source != "timestamp" and source in self.table.columns:
            return np.asarray(np.interp(onset, self.table.measured(source, 1e19), self.time))
        for time in (onset * self.tick, onset * 1000, self.time[0] + onset * 1000):
            inside = (self.time[0] <= time) & (time <= self.time[-1])
            if inside[fixation].mean() >= 0.5 if fixation.any() else inside.any() or source:
                return np.asarray(time)
        raise table.error(0, "onset", f"the events are not on the clock of {self.path.name}.")

    def periods(self, path: Path, sidecar: dict[str, Any], dataset: Dataset) -> list[Period]:
        """The rows of the task's events.tsv, with their columns as variables."""
        if not path.is_file():
            return []
        dataset.used.add(path)
        table = read_tables(path, ("onset", "duration"))[0]
        onset, duration = (table.numbers(name) for name in table.require(["onset", "duration"]))
        table.refuse(np.isnan(onset), "onset", "an event needs an onset.")
        if not len(table):
            return []
        start = self._task_onsets(table, onset, _onset_source(sidecar) not in ("", "n/a"))
        names = [name for name in table.columns if name not in ("onset", "duration")]
        cells = {name: table.text(name, optional=True).fillna("").tolist() for name in names}
        rows = [{name: cells[name][row] for name in names} for row in range(len(table))]
        return [
            Period(
                start[n], start[n] + duration[n] * 1000, str(n + 1), row.get("trial_type", ""), row
            )
            for n, row in enumerate(rows)
        ]

    def _task_onsets(self, table: Table, onset: Floats, names_its_clock: bool) -> Floats:
        """The onsets of the task's events, on the samples' clock.

        The specification counts seconds from the samples' StartTime.
        """
        given = self.sidecar.get("StartTime")
        start_time = given if isinstance(given, int | float) else 0
        # eye2bids writes the tracker's own clock there, which says nothing of the task.
        start_time = 0 if abs(start_time - self.time[0]) < _LEEWAY < start_time else start_time
        from_start = [self.time[0] + (onset - start_time) * 1000]
        on_clock = [onset * 1000, onset * self.tick]
        for time in [*on_clock, *from_start] if names_its_clock else [*from_start, *on_clock]:
            if np.mean((self.time[0] - _LEEWAY <= time) & (time <= self.time[-1])) >= 0.5:
                return np.asarray(np.round(time, 3))
        problem = f"most events lie outside {self.path.name}. Check its StartTime, in seconds."
        raise table.error(0, "onset", problem)


def _said(time: float, text: str, line: int) -> Event:
    """eye2bids keeps the starts and ends of recording blocks as messages."""
    if text in ("START", "END"):
        return (BlockStart if text == "START" else BlockEnd)(time, line)
    return Message.sent(time, text, line)


def _onset_source(sidecar: dict[str, Any]) -> str:
    """The samples' column that onsets refer to. A draft of the specification had another key."""
    return str(sidecar.get("OnsetSource", sidecar.get("ForeignIndexColumn", "")))


def _resolution(screen: dict[str, Any]) -> tuple[int, int] | None:
    match screen.get("ScreenResolution"):
        case [int(wide), int(high)] if min(wide, high) > 0:
            return wide + wide % 2, high + high % 2  # eye2bids gives the last pixel
    return None


def _sidecar(path: Path, dataset: Dataset) -> dict[str, Any]:
    """A JSON file applies if all the parts of its name are in the table's. The nearest wins."""
    parts, merged = path.name.split(".")[0].split("_"), dict[str, Any]()
    for folder in reversed(path.absolute().parents[:_LEVELS]):
        for file in sorted(folder.glob(f"*{parts[-1]}.json"), key=lambda file: len(file.name)):
            if set(file.stem.split("_")) <= set(parts):
                try:
                    merged |= json.loads(read_text(file))
                except (ValueError, TypeError) as error:
                    raise InputError(f"{file}: this is not sound JSON ({error}).") from None
                dataset.used.add(file)
    return merged


def _table(path: Path, sidecar: dict[str, Any], dataset: Dataset) -> Table:
    names = sidecar.get("Columns")
    if not isinstance(names, list):
        raise InputError(
            f"{path}: no JSON file names its Columns. Put the one that belongs to it beside it."
        )
    dataset.used.add(path)
    table = read_tables(path, headed=False)[0]
    numbered = {f"column {number}": str(name) for number, name in enumerate(names, 1)}
    return replace(table, columns={numbered.get(n, n): cells for n, cells in table.columns.items()})
