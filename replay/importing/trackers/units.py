"""Positions to pixels from the top left, and times to milliseconds."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Floats, Ints
from replay.errors import InputError
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.trackers.vendors import Vendor, first_of, keys

MILLISECONDS = {"s": 1000, "ms": 1, "us": 1e-3, "ns": 1e-6}
TIME_UNITS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
UPWARDS = "fractions from the bottom left"
_MEDIA_SIZE = "Original Media width", "Original Media height"
_CLOCK_ROWS = 20  # durations never rise so many times in a row
_STILL = 0.01  # of the furthest position; from one sample to the next, gaze usually moves less


def positions(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> dict[str, Any]:
    x, y = table.measured(theirs["x"]), table.measured(theirs["y"])
    units = vendor.units if options.units == "auto" else options.units
    if options.units == "auto" and "norm" in theirs["x"].lower():
        units = "fractions"
    if units == "fractions" and vendor.units == UPWARDS:
        units = UPWARDS
    if units == "the window's":
        raise InputError(
            f"{table.path}: ioHub's positions are in the units of PsychoPy's window, from its "
            "centre. Say which: --units centred (for pix), height or norm, with --screen-size."
        )
    if units == "auto" and (abs(np.r_[x, y]) <= 1).sum() > 0.8 * np.isfinite(np.r_[x, y]).sum():
        raise InputError(
            f"{table.path}, column “{theirs['x']}”: these positions are not pixels. Say what they "
            "are, as in --units fractions --screen-size 1920x1080."
        )
    if (
        "MCS" in theirs["x"] and options.units == "auto" and units == "fractions"
    ):  # fractions of the picture itself
        sides = table.require(first_of(table, [name]) or name for name in _MEDIA_SIZE)
        width, height = map(table.measured, sides)
        return {"x": np.round(x * width, 4), "y": np.round(y * height, 4)}
    return in_pixels(x, y, units, options.size(), table.path, log)


def in_pixels(
    x: Floats, y: Floats, units: str, size: tuple[int, int] | None, path: Path, log: ImportLog
) -> dict[str, Any]:
    """The columns x and y, from the top left of a screen of this size. They are from `path`."""
    if units in ("auto", "pixels"):
        return {"x": x, "y": y}
    if not size:
        raise InputError(
            f"{path}: positions are relative to a screen whose size "
            "the file does not give. Give it, as in --screen-size 1920x1080."
        )
    wide, high = size
    log.note(f"positions in {units}, on a {wide}×{high} screen.", path)
    across, down = {
        "fractions": (wide, high),
        UPWARDS: (wide, -high),
        "centred": (1, -1),
        "height": (high, -high),
        "norm": (wide / 2, -high / 2),
    }[units]
    origin = {"fractions": (0, 0), UPWARDS: (0, high)}.get(units, (wide / 2, high / 2))
    return {
        "x": np.round(x * across + origin[0], 4),
        "y": np.round(y * down + origin[1], 4),
    }


def milliseconds(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> dict[str, Any]:
    def times(name: str) -> Floats:
        return table.measured(theirs[name], 1e19)

    duration = times("duration") if "duration" in theirs else times("end") - times("start")
    source = theirs.get("duration") or theirs["end"]
    problem = "{} gives a negative duration. Correct it, or leave it empty."
    table.refuse(duration < 0, source, problem)
    if not vendor.signs:
        _refuse_clock(table, source, duration, table.numbers(theirs["x"]))
    unit = vendor.time_unit if options.time_unit == "auto" else options.time_unit
    if unit == "auto":
        unit = _duration_unit(_typical(duration))
    if unit != "ms":
        log.note(f"durations read as {TIME_UNITS[unit]}.", table.path)
    duration = np.round(duration * MILLISECONDS[unit], 4)
    table.refuse(duration > 1e7, source, "{} is too long for a fixation. Check the unit.")
    if "start" not in theirs and "end" not in theirs:
        return {"duration": duration}
    start = begins = times("start" if "start" in theirs else "end")
    trial = ragged.group_ids(np.zeros(len(table)), *keys(table, theirs).values())
    if marks := theirs.get("event") or theirs.get("index"):
        first = ragged.first_rows(ragged.group_ids(trial, table.text(marks)))
        begins, trial = start[first], trial[first]
    named = re.search(r"[\[(](n|m|)s[\])]", theirs.get("start", ""))
    factor = MILLISECONDS[f"{named[1]}s" if named else _clock_unit(duration, begins, trial) or unit]
    if factor != MILLISECONDS[unit]:
        log.note(f"start times multiplied by {factor:g} to make milliseconds.", table.path)
    start = start * factor - (0 if "start" in theirs else duration)
    return {"duration": duration, "start": np.round(start, 4)}


def _duration_unit(typical: float) -> str:
    return "s" if typical < 5 else "ms" if typical < 2e4 else "us" if typical < 2e7 else "ns"


def are_alike(table: Table, theirs: dict[str, str]) -> bool:
    """Whether the files that a table was joined from have their fixations in the same units."""
    file, times = (
        table.places[0],
        [table.numbers(theirs[n]) for n in ("end", "start") if n in theirs],
    )
    duration = table.numbers(theirs["duration"]) if "duration" in theirs else times[0] - times[1]

    def typical(values: Floats) -> list[float]:
        return list(pd.Series(values).where(values > 0).groupby(file).median().dropna())

    small = {x <= 1 for x in typical(abs(table.numbers(theirs["x"])))}
    return len(small) < 2 and len(set(map(_duration_unit, typical(duration)))) < 2


def _refuse_clock(table: Table, column: str, duration: Floats, x: Floats) -> None:
    steps = np.diff(duration)
    if len(steps) >= _CLOCK_ROWS and (steps > 0).mean() > 0.95:
        usual, moves = np.median(steps), abs(np.diff(x[np.isfinite(x)]))
        still = len(moves) and np.median(moves) <= _STILL * np.nanmax(abs(x))
        if still and (abs(steps - usual) <= usual / 2).mean() > 0.9:
            raise InputError(
                f"{table.path}, column “{column}”: it rises evenly from row to row, so it is a "
                "clock, not a duration. If the rows are gaze samples, name it with --column "
                f"time={column}, and fixations are detected."
            )


def _clock_unit(duration: Floats, begins: Floats, trial: Ints) -> str | None:
    """The clock can be in another unit than the durations, but fixations follow each other."""
    # Sorted within each trial, since the rows may not be.
    order = ragged.order_in_groups(trial, np.nan_to_num(begins))
    steps = np.diff(begins[order])[~ragged.run_starts(trial[order])[1:]]
    if not (steps > 0).any():
        return None
    # Where two eyes are listed, every other step is next to nothing.
    ratio = _typical(duration) / np.percentile(steps[steps > 0], 65)
    if np.isnan(ratio):
        return None
    return "s" if ratio > 30 else "ms" if ratio > 0.005 else "us" if ratio > 5e-6 else "ns"


def _typical(values: Floats) -> float:
    return float(np.median(values[values > 0])) if (values > 0).any() else np.nan
