"""Positions to pixels from the top left, and times to milliseconds."""

from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Floats
from replay.errors import InputError
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.trackers.vendors import Vendor

_MILLISECONDS = {"ms": 1, "s": 1000, "us": 0.001}
_SPELLED = {"s": "seconds", "us": "microseconds"}


def positions(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> dict[str, Any]:
    x, y = table.measured(theirs["x"]), table.measured(theirs["y"])
    units = vendor.units if options.units == "auto" else options.units
    if options.units == "auto" and "norm" in theirs["x"].lower():
        units = "fractions"
    if units == "auto" and (abs(np.r_[x, y]) <= 1).sum() > 0.8 * np.isfinite(np.r_[x, y]).sum():
        raise InputError(
            f"{table.path}, column “{theirs['x']}”: these positions are not pixels. Say what they "
            "are, as in --units fractions --screen-size 1920x1080."
        )
    if units in ("auto", "pixels"):
        return {"x": x, "y": y}
    if not (size := options.size()):
        raise InputError(
            f"{table.path}, column “{theirs['x']}”: positions are relative to a screen whose size "
            "the file does not give. Give it, as in --screen-size 1920x1080."
        )
    wide, high = size
    log.note(f"{table.path.name}: positions in {units} units of a {wide}×{high} screen.")
    across, down = {
        "fractions": (wide, high),
        "centred": (1, -1),
        "height": (high, -high),
        "norm": (wide / 2, -high / 2),
    }[units]
    middle = 0 if units == "fractions" else 0.5
    return {
        "x": np.round(x * across + middle * wide, 4),
        "y": np.round(y * down + middle * high, 4),
    }


def milliseconds(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, log: ImportLog
) -> dict[str, Any]:
    def times(name: str) -> Floats:
        return table.measured(theirs[name], 1e17)

    duration = times("duration") if "duration" in theirs else times("end") - times("start")
    source = theirs.get("duration") or theirs["end"]
    problem = "{} gives a negative duration. Correct it, or leave it empty."
    table.refuse(duration < 0, source, problem)
    unit = vendor.time_unit if options.time_unit == "auto" else options.time_unit
    if unit == "auto":
        typical = _typical(duration)
        unit = "s" if typical < 5 else "us" if typical > 20_000 else "ms"
    if unit != "ms":
        log.note(f"{table.path.name}: durations read as {_SPELLED[unit]}.")
    duration = np.round(duration * _MILLISECONDS[unit], 4)
    table.refuse(duration > 1e7, source, "{} is too long for a fixation. Check the unit.")
    if "start" not in theirs:
        return {"duration": duration}
    start = begins = times("start")
    if "event" in theirs:
        begins = start[ragged.run_starts(ragged.group_ids(table.text(theirs["event"])))]
    factor = _MILLISECONDS[_clock_unit(duration, begins) or unit]
    if factor != _MILLISECONDS[unit]:
        log.note(f"{table.path.name}: start times multiplied by {factor:g} to make milliseconds.")
    return {"duration": duration, "start": np.round(start * factor, 4)}


def _clock_unit(duration: Floats, begins: Floats) -> str | None:
    """The clock can be in another unit than the durations, but fixations follow each other."""
    ratio = _typical(duration) / _typical(np.diff(begins))
    if np.isnan(ratio):
        return None
    return "s" if ratio > 30 else "us" if ratio < 0.005 else "ms"


def _typical(values: Floats) -> float:
    return float(np.median(values[values > 0])) if (values > 0).any() else np.nan
