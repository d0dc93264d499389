"""What each program calls its columns. A table is recognised by them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import pandas as pd

from replay.errors import InputError
from replay.formats.tables.numbers import UNDEFINED
from replay.formats.tables.row_kinds import EYE_COLUMNS
from replay.formats.tables.table import Table
from replay.importing.records import GOAL_NAMES, UnreadKind
from replay.importing.trackers.json_files import JSPSYCH
from replay.study.tables import BOX

ColumnNames = dict[str, tuple[str, ...]]
Kind = Literal["fixations", "areas", "texts"]
NEEDED: dict[Kind, tuple[str, ...]] = {
    "fixations": ("x", "y", "duration"),
    "areas": ("word", *BOX),
    "texts": ("screen", "text"),
}
# What can stand in for a column that is needed.
_INSTEAD = {"duration": {"start", "end"}, "right": {"width"}, "bottom": {"height"}}
PARTICIPANT = (
    *("participant", "participant_id", "RECORDING_SESSION_LABEL"),
    *("subject", "subject_id", "subj", "reader", "reader_id"),
    *("participant_name", "subject_nr", "subj_id", "subjectid", "participantid", "pid", "sub"),
)
_ANYWHERE: ColumnNames = {
    "participant": PARTICIPANT,
    "trial": (
        *("TRIAL_INDEX", "trial", "trial_id", "trial_number"),
        *("TRIAL_LABEL", "trialid", "trial_nr", "trial_num", "trialn"),
    ),
    "goal": GOAL_NAMES,
}
_SCREEN: ColumnNames = {
    "screen": (
        *("screen", "screen_id", "stimulus", "stimulus_id", "text_id"),
        *("stimulus_name", "passage_id", "image"),
    ),
    "page": ("page", "page_id", "page_number"),
}
_POSITION = (
    *("{}", "fix_{}", "fixation_{}", "gaze_{}", "{}_pos", "pos_{}", "location_{}", "{}_px"),
    *("{}pos", "{}_cord", "{}_coord", "position_{}", "{}_position", "avg_{}", "mean_{}", "a{}p"),
    *("{}_mean", "{}_avg", "gav{}", "mean{}", "avg{}", "fix{}"),
)
_DURATION = (
    *("duration", "dur", "fix_dur", "fix_duration", "fixation_duration", "duration_ms"),
    *("fixdur", "fixationduration", "fixation_dur"),
)
_START = (
    *("start", "onset", "start_time", "fix_start", "fixation_start", "start_time_ms", "stime"),
    *("starttime", "sttime", "start_timestamp", "time_stamp", "timestamp", "time"),
)
_END = (
    *("end", "offset", "end_time", "fix_end", "fixation_end", "end_time_ms", "etime", "endtime"),
    *("entime", "end_timestamp", "stop"),
)
FIXATION_INDEX = (
    "fixation_index",
    "fixation_id",
    "fix_index",
    "fix_id",
    "fixation_number",
    "fix_num",
)
_ANSWERS: ColumnNames = {"choice": ("choice",), "confidence": ("confidence",)}
_PERIOD: ColumnNames = {"period": ("IP_LABEL", "IP_INDEX")}
_PUPIL_CLOUD: ColumnNames = {
    "participant": ("wearer name", "recording id"),
    "trial": ("section id",),
    "event": ("fixation id",),
    "duration": ("duration [ms]",),
    "start": ("start timestamp [ns]",),
    "x": ("fixation x [normalized]", "fixation x [px]"),
    "y": ("fixation y [normalized]", "fixation y [px]"),
}


@dataclass(frozen=True)
class Vendor:
    name: str
    kind: Kind
    signs: tuple[str, ...]  # any of these columns tells it; with a +, it takes both
    columns: ColumnNames  # `event` is what the rows of one fixation share; `index` is their order
    valid: tuple[str, str, str] | None = None  # a column, the value to keep, and why others go
    time_unit: str = "ms"
    units: str = "pixels"
    alone: bool = False  # every screen is a trial of its own
    goal_in_name: str = ""  # a pattern that finds the goal in the screen's name


# For each table: its kind, and its column for each of ours.
Recognised = dict[Table, tuple[Vendor, dict[str, str]]]
# Exports that are told by any of these columns, and why each is not read.
_UNREAD = {
    ("webgazer_data",): JSPSYCH,
    ("azimuth [deg]", "start_frame_index", "gaze_point_3d_x"): "its positions are in the scene "
    "camera's picture, not on the text. Map the gaze onto a surface (Pupil's Surface Tracker or "
    "Marker Mapper), and import that export's fixations.",
    ("CURRENT_SAC_INDEX", "CURRENT_SAC_AMPLITUDE"): "it is a saccade report. Export a fixation "
    "report from Data Viewer.",
}
VENDORS = (
    Vendor(
        "Data Viewer fixation report",
        "fixations",
        ("CURRENT_FIX_X", "CURRENT_FIX_DURATION", "CURRENT_FIX_START", "CURRENT_FIX_INDEX"),
        {
            **_ANYWHERE,
            **_ANSWERS,
            **_PERIOD,
            **{
                name: (f"CURRENT_FIX_{name.upper()}",)
                for name in ("x", "y", "duration", "start", "end", "index")
            },
            "eye": ("EYE_USED",),
        },
    ),
    Vendor(
        "Data Viewer interest-area report",
        "areas",
        ("IA_LABEL", "IA_LEFT", "IA_ID"),
        {
            **_ANYWHERE,
            **_PERIOD,
            "word": ("IA_LABEL",),
            "index": ("IA_ID",),
            **{name: (f"IA_{name.upper()}",) for name in BOX},
        },
    ),
    Vendor(
        "Tobii Pro Lab export of gaze mapped to a snapshot",
        "fixations",
        ("Mapped fixation X",),
        {
            "participant": ("Participant name", "Recording name"),
            "session": ("Recording name",),
            "event": ("Eye movement type index",),
            **{axis: (f"Mapped fixation {axis}",) for axis in "xy"},
            "duration": ("Gaze event duration", "Eye movement event duration"),
            "start": ("Recording timestamp",),
        },
        valid=("Eye movement type", "Fixation", "samples outside fixations"),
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
            **{a: (f"Fixation point {a} [DACS px]", f"Fixation point {a}") for a in "xy"},
            "duration": ("Gaze event duration", "Eye movement event duration"),
            "start": ("Recording timestamp",),
            "goal": GOAL_NAMES,
        },
        valid=("Eye movement type", "Fixation", "samples outside fixations"),
    ),
    Vendor(
        "Tobii Studio export",
        "fixations",
        ("GazeEventType", "GazeEventDuration", "FixationPointX", "MappedFixationPointX"),
        {
            "participant": ("ParticipantName", "RecordingName"),
            "session": ("RecordingName",),
            "screen": ("MediaName", "StimuliName"),
            "event": ("FixationIndex",),
            **{a: (f"FixationPoint{a}", f"MappedFixationPoint{a}") for a in "xy"},
            "duration": ("GazeEventDuration", "FixationDuration"),
            "start": ("RecordingTimestamp", "Timestamp"),
            "goal": GOAL_NAMES,
        },
        valid=("GazeEventType", "Fixation", "samples outside fixations"),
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
    ),
    Vendor(
        "SMI BeGaze event export",
        "fixations",
        ("Fixation Position X", "Event Start Trial Time"),
        {
            **_ANYWHERE,
            "screen": ("Stimulus",),
            "x": ("Fixation Position X",),
            "y": ("Fixation Position Y",),
            "duration": ("Event Duration",),
            "start": ("Event Start Trial Time", "Event Start Raw Time"),
            "end": ("Event End Trial Time",),
            "eye": ("Eye L/R",),
        },
        valid=("Category", "Fixation", "events that are not fixations"),
    ),
    Vendor(
        "Pupil Core surface export",
        "fixations",
        ("on_surf",),
        {
            **_ANYWHERE,
            **_SCREEN,
            "event": ("fixation_id",),
            "x": ("norm_pos_x",),
            "y": ("norm_pos_y",),
            "duration": ("duration",),
            "start": ("start_timestamp",),
        },
        valid=("on_surf", "true", "off the surface"),
        units="fractions from the bottom left",
    ),
    Vendor(
        "Pupil Cloud surface export",
        "fixations",
        ("fixation detected on surface",),
        {**_SCREEN, **_PUPIL_CLOUD, "goal": GOAL_NAMES},
        valid=("fixation detected on surface", "true", "off the surface"),
    ),
    Vendor(
        "Pupil Cloud reference-image export",
        "fixations",
        ("fixation detected in reference image",),
        {**_SCREEN, **_PUPIL_CLOUD, "goal": GOAL_NAMES},
        valid=("fixation detected in reference image", "true", "off the image"),
    ),
    Vendor(
        "table of ioHub's fixations",
        "fixations",
        ("average_gaze_x",),
        {
            **_ANYWHERE,
            **_SCREEN,
            "session": ("session_id",),
            "x": ("average_gaze_x",),
            "y": ("average_gaze_y",),
            "duration": ("duration",),
            "end": ("time",),
            "eye": ("eye",),
        },
        time_unit="auto",
        units="the window's",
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
        "table of EMreading's character boxes",
        "areas",
        ("letter+wordID",),
        {
            **_ANYWHERE,
            **_SCREEN,
            "word": ("wordID",),
            "character": ("letter",),
            **dict(zip(BOX, (("x1",), ("y1",), ("x2",), ("y2",)), strict=True)),
        },
    ),
    Vendor(
        "region file of pyemread or FDBeye",
        "areas",
        ("x1_pos+Word",),
        {
            **_ANYWHERE,
            **_SCREEN,
            "word": ("Word",),
            "index": ("WordID",),
            **dict(zip(BOX, (("x1_pos",), ("y1_pos",), ("x2_pos",), ("y2_pos",)), strict=True)),
        },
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
            "session": ("session", "session_id", "recording", "recording_id"),
            "block": ("block", "block_id", "block_number", "block_nr", "run"),
            "duration": _DURATION,
            "start": _START,
            "end": _END,
            "index": FIXATION_INDEX,
            "eye": EYE_COLUMNS,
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
            "word": ("word", "label", "character", "char", "text", "token"),
            "character": ("character", "char"),
            "left": ("left", "x_min", "x1", "start_x", "xmin", "top_left_x", "x", "center_x"),
            "top": ("top", "y_min", "y1", "start_y", "ymin", "top_left_y", "y", "center_y"),
            "right": ("right", "x_max", "x2", "end_x", "xmax"),
            "bottom": ("bottom", "y_max", "y2", "end_y", "ymax"),
            "width": ("width", "w"),
            "height": ("height", "h"),
            "index": ("char_idx", "word_index", "word_idx", "word_id", "word_number", "aoi"),
            "paragraph": ("paragraph",),
            "relevance": ("relevance",),
        },
    ),
    Vendor(
        "table of texts",
        "texts",
        (),
        {
            "screen": (*_SCREEN["screen"], "name"),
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


@lru_cache(maxsize=20_000)
def plain(name: str) -> str:
    """A column's name in lower case, with no unit in brackets, and spaces for _ and dots."""
    return re.sub(r"[\s_.]+", " ", re.sub(r"\s*[\[(].*[\])]$", "", name)).lower()


def first_of(table: Table, names: Iterable[str]) -> str | None:
    for name in names:
        loosely = [column for column in table.columns if plain(column) == plain(name)]
        # Tobii gives each position in pixels, and again in fractions or millimetres.
        loosely.sort(key=lambda column: bool(re.search(r"(?i)(norm|mm)[\])]$", column)))
        if found := table.find(name) or table.find(next(iter(loosely), name)):
            return found
    return None


def recognise(table: Table, mapping: dict[str, str]) -> tuple[Vendor, dict[str, str]]:
    """The table's kind, and its column for each of ours. The user's mapping comes first."""
    signed = [vendor for vendor in VENDORS if any(_has(table, sign) for sign in vendor.signs)]
    for signs, reason in _UNREAD.items() if not signed and "x" not in mapping else ():
        if first_of(table, signs):
            raise UnreadKind(table.path, reason)
    if _is_from_glasses(table) and "x" not in mapping:
        raise UnreadKind(
            table.path,
            "its positions are in the scene camera's picture, not on the text. Map the gaze to a "
            "snapshot of the text in Pro Lab, and export “Mapped fixation X” and Y of that one.",
        )

    def misfit(vendor: Vendor) -> float:
        missing = _lacking(vendor, _columns(table, vendor, mapping))
        # Any table may have a column called text, so half of that kind proves little.
        return len(missing) / len(NEEDED[vendor.kind]) + 0.3 * bool(
            vendor.kind == "texts" and missing
        )

    vendor = min(signed or [vendor for vendor in VENDORS if not vendor.signs], key=misfit)
    columns = _columns(table, vendor, mapping)
    if not (missing := _lacking(vendor, columns)):
        return vendor, columns
    header = f"The header has: {table.listed()}"
    if (2 * len(missing) > len(NEEDED[vendor.kind]) and not signed) or vendor.kind == "texts":
        raise UnreadKind(
            table.path,
            "its columns are not those of fixations (x, y, duration), gaze samples (time, x, y), "
            "word boxes (word, left, top, right, bottom) or texts (screen, text). If it holds one "
            f"of these, name yours, as in --column x=NAME. {header}",
        )
    usual = ", ".join(vendor.columns[name][0] for name in missing)
    remedy = f"Export it again with {usual}, or name" if signed else "Name"
    samples = ", or, if the rows are gaze samples, their clock (--column time=NAME)"
    message = (
        f"read as a {vendor.name}, it has no column for {', '.join(missing)}. {remedy} yours, as "
        f"in --column {missing[0]}=NAME{samples if missing == ['duration'] else ''}. {header}"
    )
    if len(missing) == len(NEEDED[vendor.kind]):
        raise UnreadKind(table.path, message)
    raise InputError(f"{table.path}: {message}")


def _has(table: Table, sign: str) -> bool:
    return all(first_of(table, [name]) for name in sign.split("+"))


def _is_from_glasses(table: Table) -> bool:
    """Whether a table is from Tobii's glasses, with gaze mapped to no snapshot or to several."""
    mapped = [name for name in table.columns if plain(name) == "mapped fixation x"]
    sensor = table.find("Sensor") if first_of(table, ["Eye movement type"]) else None
    worn = bool(sensor and (table.text(sensor) == "Gyroscope").any()) or "Gyro X" in table.columns
    return len(mapped) > 1 or (worn and not mapped)


def _columns(table: Table, vendor: Vendor, mapping: dict[str, str]) -> dict[str, str]:
    given = {ours: (theirs, *vendor.columns.get(ours, ())) for ours, theirs in mapping.items()}
    wanted = {k: names for k, names in (vendor.columns | given).items() if mapping.get(k) != ""}
    found = {ours: column for ours, names in wanted.items() if (column := first_of(table, names))}
    if "start" in found and "start" not in mapping and not _is_a_clock(table, found["start"]):
        del found["start"]
    # A column that the user has given a meaning has no other, unless both name the screen or trial.
    named = {found[ours] for ours in mapping if ours in found}
    either = (*mapping, "participant", "trial", "screen", "character")
    return {ours: column for ours, column in found.items() if ours in either or column not in named}


def _is_a_clock(table: Table, column: str) -> bool:
    """Whether a column can hold fixations' starts. “time” may be a date, or a reading time."""
    if plain(column) not in ("time", "timestamp", "time stamp"):
        return True
    cells = pd.Series(table.columns[column][:200], dtype="str").dropna()
    return bool(cells.str.fullmatch(r"-?[\d.,e+ ]+").all() and 2 * cells.nunique() > len(cells))


def _lacking(vendor: Vendor, columns: dict[str, str]) -> list[str]:
    found = set(columns)
    if {"right", "bottom"} - found and not {"width", "height"} <= found:
        found -= {"width", "height"}
    return [n for n in NEEDED[vendor.kind] if n not in found and not _INSTEAD.get(n, {n}) <= found]


def keys(table: Table, theirs: dict[str, str]) -> dict[str, "pd.Series[Any]"]:
    """The columns that tell one screen of one trial from another, spelt as in the other tables.

    A column with nothing in it is not among them.
    """
    found: dict[str, pd.Series[Any]] = {}
    for name in ("participant", "session", "block", "trial", "screen", "page"):
        if name in theirs:
            values = table.names(theirs[name])
            values = values.mask(values.isin(UNDEFINED))
            if name == "participant" or values.notna().any():
                found[name] = values
    if table.joined:
        found["file"] = pd.Series(table.places[0])
    if "trial" in found:
        found["trial"] = found["trial"].str.removeprefix("Trial: ")  # Data Viewer's TRIAL_LABEL
    if (page := found.pop("page", None)) is not None:
        found["screen"] = (
            (found["screen"] + "-" + page).fillna(found["screen"]) if "screen" in found else page
        )
    return found
