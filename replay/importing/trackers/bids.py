"""Eye tracking in BIDS: samples in physio.tsv.gz, events in physioevents.tsv.gz, and neither
with a header, since JSON files beside or above them name the columns."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from replay.arrays import Floats
from replay.errors import InputError
from replay.formats.decoding import read_text
from replay.formats.tables.table import Table, read_tables
from replay.importing.import_options import ImportOptions
from replay.importing.trackers.asc_lines import Events, efix
from replay.importing.trackers.samples_table import SampleTable
from replay.progress import Progress

_PHYSIO = re.compile(r"(sub-[^_]+.*?)(_recording-[^_]+)?_physio\.tsv(\.gz)?")
_LEVELS = 4  # folders in which a sidecar may stand: the data type's, session's, subject's and root
_Line = tuple[float, int, str]  # when a tracker would write it, in ms; its row; and an ASC line


@dataclass
class Dataset:
    recordings: list[Events] = field(default_factory=list)
    samples: list[SampleTable] = field(default_factory=list)
    used: set[Path] = field(default_factory=set)
    passed_over: dict[Path, str] = field(default_factory=dict)


def read(files: list[Path], progress: Progress) -> Dataset:
    """Takes the files that are BIDS's. Each run is one recording, with one eye or both."""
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
    return dataset


def _add_run(dataset: Dataset, run: Path, paths: list[Path]) -> None:
    participant, lines, first = run.name.split("_")[0], list[_Line](), None
    for path in paths:
        sidecar = _sidecar(path, dataset)
        listed = path.with_name(path.name.replace("_physio.", "_physioevents."))
        if "x_coordinate" not in sidecar.get("Columns", ["x_coordinate"]):
            dataset.passed_over |= dict.fromkeys(filter(Path.is_file, (path, listed)), "not gaze")
            continue
        eye = _Eye(path, sidecar, _table(path, sidecar, dataset), _screen(run, dataset))
        own = eye.events(listed, dataset) if listed.is_file() else []
        if not any(line.startswith("EFIX") for *_, line in own):
            dataset.samples.append(eye.as_samples(participant, run.name))
            if listed.is_file():
                dataset.used.discard(listed)
                dataset.passed_over[listed] = "it lists no fixations, so they were detected"
            continue
        # Both eyes' files hold the same messages.
        lines += [line for line in own if first is None or line[2].startswith("EFIX")]
        first = first or eye
    if first:
        if not any("TRIALID" in line for *_, line in lines):
            lines += first.trials(run.with_name(f"{run.name}_events.tsv"), dataset)
        _, numbers, written = map(list, zip(*sorted(lines, key=lambda line: line[0]), strict=True))
        events = Events(
            first.listed, numbers, written, True, source="BIDS", participant=participant
        )
        dataset.recordings.append(events)


class _Eye:
    def __init__(
        self, path: Path, sidecar: dict[str, Any], table: Table, screen: dict[str, Any]
    ) -> None:
        self.path, self.sidecar, self.table, self.listed = path, sidecar, table, path
        self.side = "L" if sidecar.get("RecordedEye") == "left" else "R"
        clock, x, y = table.require(["timestamp", "x_coordinate", "y_coordinate"])
        stamps, rate = table.measured(clock, 1e19), sidecar.get("SamplingFrequency")
        steps = np.diff(stamps)[np.diff(stamps) > 0]
        if not (isinstance(rate, int | float) and rate > 0 and len(steps)):
            raise InputError(f"{path}: it needs samples, and a SamplingFrequency in its JSON file.")
        # The clock's unit is a power of 1000, and the rate shows which.
        self.tick = 1000.0 ** round(np.log10(1000 / rate / np.median(steps)) / 3)
        self.time = stamps * self.tick
        self.x, self.y = _from_top_left(path, table.numbers(x), table.numbers(y), sidecar, screen)

    def events(self, path: Path, dataset: Dataset) -> list[_Line]:
        sidecar, self.listed = _sidecar(path, dataset), path
        table = _table(path, sidecar, dataset)
        start = self._onsets(table, sidecar)
        columns = {name: table.text(name, optional=True).fillna("") for name in table.columns}
        lines = [
            (time, row, f"MSG {time:.3f} {text}")
            for time, row, text in zip(start, table.lines, columns.get("message", ()), strict=False)
            if text
        ]
        if not {"trial_type", "duration"} <= set(columns):
            return lines
        kept = (columns["trial_type"].str.lower() == "fixation").to_numpy()
        duration = table.numbers("duration")[kept]
        table.where(kept).refuse(~(duration >= 0), "duration", "a fixation needs a duration.")
        # The specification says seconds, but converters have written milliseconds.
        duration = np.round(duration * (1000 if kept.any() and np.median(duration) < 5 else 1), 3)
        for time, length, row in zip(start[kept], duration, table.lines[kept], strict=True):
            span = slice(*np.searchsorted(self.time, [time - 1e-3, time + length - 1e-3]))
            x, y = self.x[span], self.y[span]
            seen = np.isfinite(x + y) & ((x != 0) | (y != 0))
            where = (round(v[seen].mean(), 2) if seen.any() else np.nan for v in (x, y))
            lines.append((time + length, row, efix(self.side, time, length, *where)))
        return lines

    def _onsets(self, table: Table, sidecar: dict[str, Any]) -> Floats:
        """On the samples' clock, in ms."""
        onset = table.measured(table.require(["onset"])[0], 1e19)
        table.refuse(np.isnan(onset), "onset", "an event needs an onset.")
        if not len(onset):
            return onset
        if sidecar.get("OnsetSource") == "n/a":  # they are row numbers
            return np.asarray(np.interp(onset, np.arange(len(self.time)), self.time))
        for time in (onset * self.tick, self.time[0] + onset * 1000):
            if self.time[0] <= np.median(time) <= self.time[-1]:
                return np.asarray(time)
        raise table.error(0, "onset", f"the events are not on the clock of {self.path.name}.")

    def trials(self, path: Path, dataset: Dataset) -> list[_Line]:
        """The task's own events, in seconds from its start, with their columns as variables."""
        if not path.is_file():
            return []
        dataset.used.add(path)
        table, lines = read_tables(path, ("onset", "duration"))[0], []
        onset, duration = (
            table.numbers(name) * 1000 for name in table.require(["onset", "duration"])
        )
        onset += self.time[0] - 1000 * float(self.sidecar.get("StartTime", 0))
        cells = {name: table.text(name, True).fillna("").tolist() for name in table.columns}
        for row, (start, length) in enumerate(zip(onset, duration, strict=True)):
            said = [f"TRIALID {row + 1}"]
            said += [
                f"!V TRIAL_VAR {n} {cells[n][row]}" for n in cells if n not in ("onset", "duration")
            ]
            lines += [(start, 0, f"MSG {start:.3f} {text}") for text in said]
            if length > 0:
                lines.append((start + length, 0, f"MSG {start + length:.3f} TRIAL_RESULT 0"))
        return lines

    def as_samples(self, participant: str, run: str) -> SampleTable:
        values = {"time": self.time, "x": self.x, "y": self.y}
        columns = {name: pa.array(v, from_pandas=True) for name, v in values.items()}
        for name, value in (("participant", participant), ("trial", run), ("eye", self.side)):
            columns[name] = pa.repeat(value, len(self.time))
        text = {name: pa.chunked_array([c.cast(pa.large_string())]) for name, c in columns.items()}
        found = SampleTable.of(replace(self.table, columns=text), ImportOptions(time_unit="ms"))
        assert found
        return found


def _from_top_left(
    path: Path, x: Floats, y: Floats, sidecar: dict[str, Any], screen: dict[str, Any]
) -> tuple[Floats, Floats]:
    column = sidecar.get("x_coordinate")
    unit = str(column.get("Units", "pixel")) if isinstance(column, dict) else "pixel"
    system = sidecar.get("SampleCoordinateSystem", "gaze-on-screen")
    if system != "gaze-on-screen" or not re.match(r"(?i)pix|px|a\.?u", unit):
        raise InputError(
            f"{path}: gaze is in {unit} of “{system}”, not in pixels on a screen. Export it so."
        )
    origin, size = screen.get("ScreenOrigin", ["top", "left"]), screen.get("ScreenResolution")
    if origin == ["top", "left"]:
        return x, y
    if not (isinstance(size, list) and len(size) == 2 and origin == ["bottom", "left"]):
        raise InputError(
            f"{path}: with the ScreenOrigin {origin}, the axes' directions or the ScreenResolution "
            "are unknown. Import the samples as a table, with --units and --screen-size."
        )
    return x, size[1] - y


def _screen(run: Path, dataset: Dataset) -> dict[str, Any]:
    found = _sidecar(run.with_name(f"{run.name}_events.tsv"), dataset).get("StimulusPresentation")
    return found if isinstance(found, dict) else {}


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
