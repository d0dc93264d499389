"""The screens of a table of word or character boxes."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Floats, Ints
from replay.formats.tables.table import Table
from replay.importing.records import Areas, ImportLog
from replay.importing.trackers import vendors
from replay.study.tables import BOX

ScreenId = tuple[str, str, str]  # participant, trial and screen; empty where the file has none
# Data Viewer's measures of one reader, which Replay works out anew.
_OF_A_READER = re.compile(r"(IA|TRIAL|IP)_[A-Z_%0-9]+")


def screens(table: Table, theirs: dict[str, str], log: ImportLog) -> dict[ScreenId, Areas]:
    box = _boxes(table, theirs, log)
    unplaced = np.asarray(np.isnan(box).any(axis=1))
    log.leave_out_rows(table, "no box", unplaced)
    table, box = table.where(~unplaced), box[~unplaced]

    def column(name: str) -> list[str]:
        if name not in theirs:
            return [""] * len(table)
        return table.text(theirs[name], optional=name == "goal").fillna("").tolist()

    keys = vendors.keys(table, theirs)
    names = (
        keys.get(name, pd.Series([""] * len(table))) for name in ("participant", "trial", "screen")
    )
    rows = defaultdict(list)
    for row, key in enumerate(zip(*(name.fillna("").tolist() for name in names), strict=True)):
        rows[key].append(row)
    labels = column("word")
    if theirs.get("character", theirs["word"]) != theirs["word"]:
        labels = [w if c else "" for w, c in zip(labels, column("character"), strict=True)]
    named = column("paragraph") if "paragraph" in theirs else None
    relevance = column("relevance") if "relevance" in theirs else None
    others = _other_columns(table, theirs, log)
    every = Areas(labels, box, named, relevance, source=table.path, columns=others)
    goals, index = column("goal"), _index(table, theirs)
    return {
        key: replace(every.take(_in_order(np.array(own), index)), goal=max(goals[n] for n in own))
        for key, own in rows.items()
    }


def _index(table: Table, theirs: dict[str, str]) -> Floats:
    if "index" not in theirs:
        return np.zeros(len(table))
    return pd.to_numeric(table.text(theirs["index"]), errors="coerce").to_numpy(float)


def _in_order(rows: Ints, index: Floats) -> Ints:
    """The rows in the order of their areas' numbers, unless those start again on the screen."""
    own = index[rows]
    return rows[np.argsort(own)] if len(np.unique(own[own == own])) == len(own) else rows


def _boxes(table: Table, theirs: dict[str, str], log: ImportLog) -> Floats:
    """Each row's box, (rows, 4): left, top, right and bottom."""
    if all(name in theirs for name in BOX):
        return np.column_stack([table.measured(theirs[name]) for name in BOX])
    x, y, width, height = (table.measured(theirs[n]) for n in ("left", "top", "width", "height"))
    centred = bool(re.search("(?i)cent|mid", theirs["left"])) or (
        vendors.plain(theirs["left"]) == "x" and _are_centres(x, y, width)
    )
    which = "centre" if centred else "top left corner"
    log.note(f"“{theirs['left']}” and “{theirs['top']}” are a box's {which}.", table.path)
    left, top = x - centred * width / 2, y - centred * height / 2
    return np.round(np.column_stack([left, top, left + width, top + height]), 4)


def _are_centres(x: Floats, y: Floats, width: Floats) -> bool:
    """Read the right way, the spaces between the words of a line are alike."""
    along = ~ragged.run_starts(y)[1:] & np.isfinite(np.diff(x + width))
    if along.sum() < 2:
        return False

    def spread(left: Floats) -> float:
        gaps = np.maximum(np.diff(left) - width[:-1], -np.diff(left) - width[1:])[along]
        return float(np.mean(abs(gaps - np.median(gaps))))

    return spread(x - width / 2) < spread(x) / 2


def _other_columns(table: Table, theirs: dict[str, str], log: ImportLog) -> dict[str, Any]:
    others = [name for name in table.columns if name not in theirs.values()]
    measures = [name for name in others if _OF_A_READER.fullmatch(name)]
    log.note_names(table.path, "Data Viewer's own measures were not copied: {}", measures)
    return {name: np.asarray(table.variable(name)) for name in others if name not in measures}
