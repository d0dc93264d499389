"""The gaze samples of a table with a time, an x and a y on each row, read block by block."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow.compute as pc

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.formats import decoding, stream
from replay.formats.tables.table import Table, parse_table
from replay.importing.import_options import ImportOptions
from replay.importing.trackers import vendors
from replay.importing.trackers.samples.stretches import (
    RecordingKey,
    Stretch,
    StretchBuffer,
    whole_lines,
)
from replay.importing.trackers.units import MILLISECONDS
from replay.progress import Progress, silent

_HEAD = 2**17  # bytes from which the columns and the clock are told
_ANY_SIZE = 1e30  # clocks count nanoseconds, and a lost sample's code can be huge
_TIMES = (
    *("time", "timestamp", "time_stamp", "t", "time_ms", "timestamp_ms", "time_s", "ms"),
    *("sample_time", "tracker_time", "trial_time", "recording_timestamp", "gaze_timestamp"),
    *("device_time_stamp", "system_time_stamp"),
)
_GAZE = (
    *("{a}", "gaze_{a}", "gaze{a}", "{a}_gaze", "gaze_point_{a}", "gazepoint{a}", "{a}_pos"),
    *("pos_{a}", "{a}_coordinate", "{a}_px", "{a}_pix", "{a}p", "eye_{a}", "average_gaze_{a}"),
    "{a}_norm",
)
_GAZE_OF_AN_EYE = (
    *("{e}_{a}", "{a}_{e}", "{e}{a}", "{a}{e}", "{a}p{e}", "{e}_gaze_{a}", "gaze_{e}_{a}"),
    *("gaze_{a}_{e}", "gaze_point_{e}_{a}", "{e}_por_{a}"),
)
_EXPECTED = vendors.KNOWN_NAMES | {*_TIMES, *(name.format(a=a) for name in _GAZE for a in "xy")}
_FIXATION_NUMBERS = (*vendors.FIXATION_INDEX, "FixationIndex", "fixationid")
# Not "validity", whose 0 is Tobii's best code.
_VALID = "valid", "is_valid", "gaze_valid", "BPOGV", "FPOGV", "on_surf"
_NO = "0", "0.0", "false", "falsch", "faux", "no", "invalid"
_KEYS = ("participant", "session", "block", "trial", "screen", "goal", "eye")
# The ms between samples. A fixation table's rows are further apart, and each unit is 1000 times
# the next, so at most one unit fits.
_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 0.4, 120
_FAST_INTERVAL = 2  # ms; trackers as fast as this keep an even pace
_RISES_PER_FALL = 10
_MOST_REPEATS = 2  # of one time: whole ms at 2000 Hz
_EVEN_PACE = 1.25  # the most that the intervals' upper quartile then exceeds the lower


@dataclass
class SampleTable:
    head: Table  # the first rows; all of them if it is `held`
    held: bool
    theirs: dict[str, str]  # the file's columns for the time, and for any keys and validity
    gaze: dict[str, tuple[str, str]]  # the x and y columns of each eye: L and R, or ""
    time_unit: str  # as the user gave it
    encoding: str = ""
    # Known once the samples have been read.
    unit: str = field(default="", compare=False)  # of the clock
    variables: dict[str, dict[RecordingKey, str]] = field(default_factory=dict, compare=False)
    unreadable: list[int] = field(default_factory=list, compare=False)  # lines

    @classmethod
    def of(cls, table: Table, options: ImportOptions, held: bool = True) -> Self | None:
        """The table as gaze samples; None if it lacks a time or positions, or is another kind."""
        mapping = options.mapping()
        time = vendors.first_of(table, [mapping["time"]] if "time" in mapping else _TIMES)
        if not time or not (gaze := _gaze_columns(table, mapping)):
            return None
        if vendors.first_of(table, [mapping.get("duration", "")]) == time:
            if not _rises(table.numbers(time)):
                return None
            raise InputError(
                f"{table.path}: “{time}” is a clock, not a duration. Leave that option out, and "
                "the fixations are detected from the samples."
            )
        if _is_another_kind(table, mapping):
            return None
        theirs = {"time": time} | _key_columns(table, mapping)
        if valid := vendors.first_of(table, _VALID):
            theirs["valid"] = valid
        numbered = [mapping["fixation"]] if "fixation" in mapping else _FIXATION_NUMBERS
        if (marks := vendors.first_of(table, numbered)) and table.text(marks).notna().any():
            theirs["fixation"] = marks
        return cls(table, held, theirs, gaze, options.time_unit, options.encoding)

    @classmethod
    def in_file(cls, path: Path, options: ImportOptions) -> Self | None:
        """Reads only the beginning. A file that cannot be read is left to the other readers."""
        try:
            head = next(_blocks(path, options.encoding, silent, _HEAD), None)
        except InputError:
            return None
        return cls.of(head, options, held=False) if head else None

    @property
    def path(self) -> Path:
        return self.head.path

    @property
    def key_columns(self) -> list[str]:
        """The columns whose values make a recording's key, before its eye."""
        return [self.theirs[role] for role in _KEYS if role in self.theirs]

    @property
    def runs_upwards(self) -> bool:
        """Pupil Core gives fractions of a surface, from its bottom left."""
        x = next(iter(self.gaze.values()))[0]
        return "on_surf" in self.head.columns and "norm" in x

    @property
    def other_columns(self) -> list[str]:
        taken = {*self.theirs.values(), *(name for pair in self.gaze.values() for name in pair)}
        return [name for name in self.head.columns if name not in taken]

    def stretches(self, progress: Progress, collect: bool = False) -> Iterator[Stretch]:
        """Yield the samples in stretches. `collect` also fills `variables` and `unreadable`."""
        if collect:
            self.variables, self.unreadable = {name: {} for name in self.other_columns}, []
        buffer = StretchBuffer(self.path)
        for table in [self.head] if self.held else _blocks(self.path, self.encoding, progress):
            time = table.measured(self.theirs["time"], _ANY_SIZE)
            if (unusable := np.isnan(time) | _messages(table)).any():
                self.unreadable += table.lines[unusable].tolist() if collect else []
                table, time = table.where(~unusable), time[~unusable]
            if not len(table):
                continue
            recordings = list(self._recordings(table))
            self.unit = self.unit or self._unit([time[rows] for _, rows in recordings])
            time = np.round(time * MILLISECONDS[self.unit], 4)
            if collect:
                self._collect_variables(table, recordings)
            yield from buffer.finish(
                but={(*key, eye) for key, _ in recordings for eye in self.gaze}
            )
            invalid = self._invalid(table)
            marks = [table.numbers(self.theirs["fixation"])] if "fixation" in self.theirs else []
            for eye, names in self.gaze.items():
                samples = np.column_stack(
                    [time, *map(table.numbers, names), table.lines.astype(float), *marks]
                )
                samples[invalid, 1:3] = np.nan
                for key, rows in recordings:
                    yield from buffer.add((*key, eye), samples[rows])
        yield from buffer.finish()

    def name_of(self, key: RecordingKey) -> str:
        named = [f"{column} {value}" for column, value in zip(self.key_columns, key, strict=False)]
        return ", ".join([*named, *[f"eye {key[-1]}"] * bool(key[-1])]) or "the recording"

    def _invalid(self, table: Table) -> Bools:
        if "valid" not in self.theirs:
            return np.zeros(len(table), bool)
        return table.text(self.theirs["valid"]).str.lower().isin(_NO).to_numpy()

    def _recordings(self, table: Table) -> Iterator[tuple[RecordingKey, Ints]]:
        """Yield the key of each recording in a block, without its eye, and its rows there."""
        columns = [table.text(name).fillna("") for name in self.key_columns]
        group = ragged.group_ids(np.zeros(len(table), int), *columns)
        order = np.argsort(group, kind="stable")
        for start, stop in pairwise(ragged.run_offsets(ragged.run_starts(group[order]))):
            yield tuple(column.iat[order[start]] for column in columns), order[start:stop]

    def _collect_variables(self, table: Table, recordings: list[tuple[RecordingKey, Ints]]) -> None:
        """A column is dropped as soon as a recording has two values in it."""
        for name, values in list(self.variables.items()):
            for key, rows in recordings if name in table.columns else ():
                found = pc.unique(table.columns[name].take(rows)).drop_null()[:2].to_pylist()
                if any(values.setdefault(key, value) != value for value in found):
                    del self.variables[name]
                    break

    def _unit(self, clocks: list[Floats]) -> str:
        intervals = np.concatenate([np.diff(np.unique(clock)) for clock in clocks])
        low, usual, high = np.percentile(intervals, [25, 50, 75]) if len(intervals) else (0, 0, 0)
        # A column of durations, once sorted, would pass for a clock but for its uneven pace.
        in_order = _rises(np.concatenate([np.append(clock, np.nan) for clock in clocks]))
        repeats = max(np.unique(clock, return_counts=True)[1].max() for clock in clocks)
        even = high <= _EVEN_PACE * low and (in_order or repeats <= _MOST_REPEATS)
        for unit in MILLISECONDS if self.time_unit == "auto" else [self.time_unit]:
            interval = usual * MILLISECONDS[unit]
            trusted = in_order and (interval > _FAST_INTERVAL or unit == self.time_unit)
            if _SHORTEST_INTERVAL <= interval <= _LONGEST_INTERVAL and (trusted or even):
                return unit
        raise InputError(
            f"{self.path}, column “{self.theirs['time']}”: its usual step is {usual:g}, which is "
            "not the pace of gaze samples (9 to 2500 a second). If the rows are fixations, name "
            "their durations, as in --column duration=NAME; otherwise check --time-unit."
        )


def _messages(table: Table) -> Bools:
    """SMI's exports put their messages among the samples."""
    if not (kind := table.find("Type")):
        return np.zeros(len(table), bool)
    return (table.text(kind) == "MSG").to_numpy(bool)


def _rises(values: Floats) -> bool:
    """Whether values rise as a clock does, though it may start again in each trial."""
    steps = np.diff(values)
    return bool((steps > 0).sum() > _RISES_PER_FALL * (steps < 0).sum())


def _gaze_columns(table: Table, mapping: dict[str, str]) -> dict[str, tuple[str, str]]:
    def pair(names: dict[str, list[str]]) -> tuple[str, str] | None:
        x, y = (vendors.first_of(table, names[axis]) for axis in "xy")
        return (x, y) if x and y else None

    usual = {a: [n.format(a=a) for n in _GAZE] for a in "xy"}
    for a in "xy":
        if "time" in mapping:  # the user says that these are samples, whatever else they look like
            usual[a] += [name for vendor in vendors.VENDORS for name in vendor.columns.get(a, ())]
        usual[a] = [mapping[a]] if a in mapping else usual[a]
    if (found := pair(usual)) or mapping.keys() & {"x", "y"}:
        return {"": found} if found else {}
    eyes = {
        eye[0].upper(): pair(
            {a: [n.format(a=a, e=e) for n in _GAZE_OF_AN_EYE for e in (eye, eye[0])] for a in "xy"}
        )
        for eye in ("left", "right")
    }
    return {eye: names for eye, names in eyes.items() if names}


def _key_columns(table: Table, mapping: dict[str, str]) -> dict[str, str]:
    usual = next(vendor for vendor in vendors.VENDORS if vendor.name == "table of fixations")
    names = {
        role: [mapping[role]] if role in mapping else usual.columns.get(role, ()) for role in _KEYS
    }
    return {role: found for role in _KEYS if (found := vendors.first_of(table, names[role]))}


def _is_another_kind(table: Table, mapping: dict[str, str]) -> bool:
    try:
        vendors.recognise(table, mapping)
    except InputError:
        return False
    return True


def _blocks(
    path: Path, chosen: str, progress: Progress, most_bytes: int | None = None
) -> Iterator[Table]:
    """The table in parts, each read under the file's own header."""
    header, encoding, lines_before = b"", "", 0
    try:
        for data in whole_lines(path, progress):
            if most_bytes:
                data = data[: data.find(b"\n", most_bytes) + 1 or None]
            if not data.isascii() or b"\0" in data:
                encoding = encoding or decoding.detect(data, chosen)
                data = decoding.as_utf8(data, path, encoding)[0]
            table = _parsed(path, header + data, lines_before - header.count(b"\n"))
            if not header and len(table):
                header = b"".join(data.splitlines(keepends=True)[: table.lines[0] - 1])
            lines_before += data.count(b"\n")
            yield replace(table, encoding=encoding or "utf-8")
    except stream.DAMAGE as error:
        raise stream.damaged(path, error) from None


def _parsed(path: Path, data: bytes, lines_before: int) -> Table:
    """A block of a file as a table, whose line numbers and errors are those of the whole."""
    try:
        table = parse_table(path, data, _EXPECTED)
    except InputError as error:
        message = re.sub(r"(?<=, line )\d+", lambda n: str(int(n[0]) + lines_before), str(error))
        raise InputError(message) from None
    return replace(table, lines=table.lines + lines_before)
