"""Positions to pixels from the top left, and times to milliseconds."""

from typing import Any

import numpy as np

from replay.errors import InputError
from replay.formats.study_folder import measured
from replay.formats.table import Table
from replay.importing.options import ImportOptions
from replay.importing.records import Account
from replay.importing.vendors import Vendor
from replay.study import ragged
from replay.study.ragged import Floats

_MILLISECONDS = {"ms": 1, "s": 1000, "us": 0.001}


def positions(
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, account: Account
) -> dict[str, Any]:
    x, y = measured(table, theirs["x"]), measured(table, theirs["y"])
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
    account.note(f"{table.path.name}: positions in {units} units of a {wide}×{high} screen.")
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
    table: Table, vendor: Vendor, theirs: dict[str, str], options: ImportOptions, account: Account
) -> dict[str, Any]:
    times = {
        name: measured(table, theirs[name], 1e17)
        for name in ("start", "end", "duration")
        if name in theirs
    }
    duration = times["duration"] if "duration" in times else times["end"] - times["start"]
    source = theirs.get("duration") or theirs["end"]
    table.refuse(
        duration < 0, source, "{} gives a negative duration. Correct it, or leave it empty."
    )
    unit, typical = (
        vendor.time_unit if options.time_unit == "auto" else options.time_unit,
        _typical(duration),
    )
    if unit == "auto":
        unit = "s" if typical < 5 else "us" if typical > 20_000 else "ms"
    if unit != "ms":
        account.note(
            f"{table.path.name}: durations read as {'seconds' if unit == 's' else 'microseconds'}."
        )
    found = {"duration": np.round(duration * _MILLISECONDS[unit], 4)}
    table.refuse(found["duration"] > 1e7, source, "{} is too long for a fixation. Check the unit.")
    if "start" in times:
        # The clock can be in another unit than the durations, but fixations follow each other.
        begins = (
            times["start"][ragged.changes(ragged.codes(table.text(theirs["event"])))]
            if "event" in theirs
            else times["start"]
        )
        ratio = _typical(found["duration"]) / _typical(np.diff(begins))
        factor = (
            _MILLISECONDS[unit]
            if np.isnan(ratio)
            else 1000
            if ratio > 30
            else 0.001
            if ratio < 0.005
            else 1
        )
        if factor != _MILLISECONDS[unit]:
            account.note(
                f"{table.path.name}: start times multiplied by {factor:g} to make milliseconds."
            )
        found["start"] = np.round(times["start"] * factor, 4)
    return found


def _typical(values: Floats) -> float:
    return float(np.median(values[values > 0])) if (values > 0).any() else np.nan
