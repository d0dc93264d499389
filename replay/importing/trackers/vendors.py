"""What each program calls its columns. A table is recognised by them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from replay.errors import InputError
from replay.formats.tables.table import Table
from replay.importing.records import GOAL_NAMES

ColumnNames = dict[str, tuple[str, ...]]
Kind = Literal["fixations", "areas", "texts"]
NEEDED: dict[Kind, tuple[str, ...]] = {
    "fixations": ("x", "y", "duration"),
    "areas": ("word", "left", "top", "right", "bottom"),
    "texts": ("screen", "text"),
}
_ANYWHERE: ColumnNames = {
    "participant": (
        *("participant", "participant_id", "RECORDING_SESSION_LABEL"),
        *("subject", "subject_id", "subj", "reader", "reader_id"),
    ),
    "trial": ("TRIAL_INDEX", "trial", "trial_id", "trial_number"),
    "goal": GOAL_NAMES,
}
_SCREEN: ColumnNames = {"screen": ("screen", "screen_id", "stimulus", "stimulus_id", "text_id")}
_POSITION = "{}", "fix_{}", "fixation_{}", "gaze_{}", "{}_pos", "pos_{}", "location_{}"
_DURATION = "duration", "dur", "fix_dur", "fix_duration", "fixation_duration", "duration_ms"
_ANSWERS: ColumnNames = {"choice": ("choice",), "confidence": ("confidence",)}


@dataclass(frozen=True)
class Vendor:
    name: str
    kind: Kind
    signs: tuple[str, ...]  # any of these columns tells it
    columns: ColumnNames
    valid: tuple[str, str, str] | None = None  # a column, the value to keep, and why others go
    time_unit: str = "ms"
    units: str = "pixels"
    wide: bool = False  # too many columns, or samples', to copy those that vary
    alone: bool = False  # every screen is a trial of its own
    goal_in_name: str = ""  # a pattern that finds the goal in the screen's name


VENDORS = (
    Vendor(
        "Data Viewer fixation report",
        "fixations",
        ("CURRENT_FIX_X", "CURRENT_FIX_DURATION", "CURRENT_FIX_START", "CURRENT_FIX_INDEX"),
        {
            **_ANYWHERE,
            **_ANSWERS,
            **{
                name: (f"CURRENT_FIX_{name.upper()}",)
                for name in ("x", "y", "duration", "start", "end")
            },
            "eye": ("EYE_USED",),
        },
        wide=True,
    ),
    Vendor(
        "Data Viewer interest-area report",
        "areas",
        ("IA_LABEL", "IA_LEFT", "IA_ID"),
        {
            **_ANYWHERE,
            "word": ("IA_LABEL",),
            **{n: (f"IA_{n.upper()}",) for n in NEEDED["areas"][1:]},
        },
    ),
    Vendor(
        "Tobii Pro Lab export",
        "fixations",
        ("Eye movement type",),
        {
            "participant": ("Participant name", "Recording name"),
            "session": ("Recording name",),
            "screen": ("Presented Stimulus name", "Presented Media name"),
            "event": ("Eye movement type index",),
            "x": ("Fixation point X",),
            "y": ("Fixation point Y",),
            "duration": ("Gaze event duration", "Eye movement event duration"),
            "start": ("Recording timestamp",),
            "goal": GOAL_NAMES,
        },
        valid=("Eye movement type", "Fixation", "samples outside fixations"),
        wide=True,
    ),
    Vendor(
        "Gazepoint export",
        "fixations",
        ("FPOGX",),
        {
            "screen": ("MEDIA_NAME",),
            "event": ("FPOGID",),
            "x": ("FPOGX",),
            "y": ("FPOGY",),
            "duration": ("FPOGD",),
            "start": ("FPOGS",),
        },
        valid=("FPOGV", "1", "marked invalid"),
        time_unit="s",
        units="fractions",
        wide=True,
    ),
    Vendor(
        "Grenoble lab table",
        "fixations",
        ("FDUR",),
        {
            "participant": ("SUBJ_NAME",),
            "screen": ("TEXT",),
            "x": ("X",),
            "y": ("Y",),
            "duration": ("FDUR",),
            "start": ("FIX_LATENCY",),
        },
        alone=True,
        goal_in_name=r"(.+)-[a-z]\d+",
    ),
    Vendor(
        "table of fixations",
        "fixations",
        (),
        {
            **_ANYWHERE,
            **_SCREEN,
            **_ANSWERS,
            **{axis: tuple(name.format(axis) for name in _POSITION) for axis in "xy"},
            "duration": _DURATION,
            "start": ("start", "onset", "start_time", "fix_start"),
            "end": ("end", "offset", "end_time", "fix_end"),
            "eye": ("eye",),
        },
        time_unit="auto",
        units="auto",
    ),
    Vendor(
        "table of word boxes",
        "areas",
        (),
        {
            **_ANYWHERE,
            **_SCREEN,
            "word": ("word", "label", "character", "char", "text"),
            "left": ("left", "x_min", "x1", "start_x"),
            "top": ("top", "y_min", "y1", "start_y"),
            "right": ("right", "x_max", "x2", "end_x"),
            "bottom": ("bottom", "y_max", "y2", "end_y"),
            "paragraph": ("paragraph",),
            "relevance": ("relevance",),
        },
    ),
    Vendor(
        "table of texts",
        "texts",
        (),
        {
            "screen": (*_SCREEN["screen"], "image", "name"),
            "text": ("text",),
            "goal": GOAL_NAMES,
            "paragraph": ("paragraph",),
            "left": ("left",),
            "top": ("top",),
        },
    ),
)
KNOWN_NAMES = frozenset(
    name for vendor in VENDORS for names in vendor.columns.values() for name in names
)


def plain(name: str) -> str:
    """Without case, a unit in brackets, or the difference between a space and an underscore."""
    return re.sub(r"[\s_.]+", " ", re.sub(r"\s*[\[(].*[\])]$", "", name)).lower()


def first_of(table: Table, names: Iterable[str]) -> str | None:
    for name in names:
        loosely = (column for column in table.columns if plain(column) == plain(name))
        if found := table.find(name) or table.find(next(loosely, name)):
            return found
    return None


def recognise(table: Table, mapping: dict[str, str]) -> tuple[Vendor, dict[str, str]]:
    """The table's kind, and its column for each of ours. The user's mapping comes first."""
    signed = [vendor for vendor in VENDORS if first_of(table, vendor.signs)]

    def misfit(vendor: Vendor) -> float:
        missing = _lacking(vendor, _columns(table, vendor, mapping))
        # Any table may have a column called text, so half of that kind proves little.
        return len(missing) / len(NEEDED[vendor.kind]) + 0.3 * bool(
            vendor.kind == "texts" and missing
        )

    vendor = min(signed or [vendor for vendor in VENDORS if not vendor.signs], key=misfit)
    columns = _columns(table, vendor, mapping)
    if missing := _lacking(vendor, columns):
        usual = ", ".join(vendor.columns[name][0] for name in missing)
        remedy = f"Export it again with {usual}, or name" if signed else "Name"
        raise InputError(
            f"{table.path}: read as a {vendor.name}, it has no column for {', '.join(missing)}. "
            f"{remedy} yours, as in --column {missing[0]}=NAME. The header has: {table.listed()}"
        )
    return vendor, columns


def _columns(table: Table, vendor: Vendor, mapping: dict[str, str]) -> dict[str, str]:
    given = {ours: (theirs, *vendor.columns.get(ours, ())) for ours, theirs in mapping.items()}
    wanted = {k: names for k, names in (vendor.columns | given).items() if mapping.get(k) != ""}
    return {ours: found for ours, names in wanted.items() if (found := first_of(table, names))}


def _lacking(vendor: Vendor, columns: dict[str, str]) -> list[str]:
    found = {*columns, "duration"} if {"start", "end"} <= set(columns) else set(columns)
    return [name for name in NEEDED[vendor.kind] if name not in found]
