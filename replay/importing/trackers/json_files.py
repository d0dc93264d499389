"""Fixations in JSON, as eyekit and Fix8 save them, or as a plain list of rows."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageFont

from replay.errors import InputError
from replay.formats.tables.table import Table, parse_table
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog, UnreadKind
from replay.importing.stimuli.typesetting import MONO, Text, from_font

_SEQUENCE, _TEXT = "__FixationSequence__", "__TextBlock__"
_DEEPEST = 8  # levels of nesting
_LIKE_COURIER = re.compile(r"(?i)courier|liberation mono|cousine")
Row = dict[str, Any]
JSPSYCH = (
    "jsPsych nests its gaze samples in each trial, and is not read. Write each trial's "
    "webgazer_data as rows of participant, trial, time, x, y, and import that table."
)


@dataclass
class JsonFile:
    path: Path
    table: Table | None = None  # its lines count the fixations, from 1
    texts: dict[str, list[Row]] = field(default_factory=dict)  # eyekit's TextBlocks, by their key
    discarded: list[int] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # keys


def read(path: Path, text: str) -> JsonFile:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not sound JSON ({error}). Save it again.") from None
    if "webgazer_data" in text:
        raise UnreadKind(path, JSPSYCH)
    file = JsonFile(path)
    try:
        rows = list(_rows(file, data, (), {}))
    except (TypeError, KeyError, IndexError, ValueError):
        raise InputError(
            f"{path}: a fixation is neither [x, y, duration] nor [x, y, start, end]. Correct it."
        ) from None
    if not rows and not file.texts:
        raise UnreadKind(path, "this JSON holds no fixations in eyekit's or Fix8's form.")
    if rows:
        dropped = np.array([bool(row.pop("discarded", False)) for row in rows])
        table = _as_table(path, rows)
        file.table, file.discarded = table.where(~dropped), table.lines[dropped].tolist()
    return file


def _rows(file: JsonFile, node: Any, keys: tuple[str, ...], inherited: Row) -> Iterator[Row]:
    """A trial is named by the keys that lead to its fixations, and takes the values beside them."""
    own = [key for key in keys if key not in ("fixations", "data", "trials", "text", "texts")]
    name = "-".join(own)
    if isinstance(node, dict) and _TEXT in node:
        file.texts.setdefault(own[0] if own else "", []).append(node[_TEXT])
    elif (listed := _listed(node)) is not None:
        named = {"trial": name} if name and "trial" not in inherited else {}
        yield from (named | inherited | _fixation(one) for one in listed)
    elif isinstance(node, dict | list) and len(keys) < _DEEPEST:
        items = list(node.items() if isinstance(node, dict) else enumerate(node, 1))
        plain = {str(key): value for key, value in items if not isinstance(value, dict | list)}
        if isinstance(node, list) and plain:
            file.unused.append(keys[-1] if keys else "")
            return
        # Fix8 keeps the fixations' starts in a list of their own.
        starts = node.get("time_stamps", ()) if isinstance(node, dict) else ()
        for key, value in items:
            if str(key) not in plain and key != "time_stamps":
                rows = list(_rows(file, value, (*keys, str(key)), inherited | plain))
                for row, start in zip(
                    rows, starts if len(starts) == len(rows) else (), strict=False
                ):
                    row.setdefault("start", start)
                yield from rows


def _listed(node: Any) -> list[Any] | None:
    """The fixations, if the node is a sequence of them."""
    if isinstance(node, dict):
        if _SEQUENCE in node:
            return list(node[_SEQUENCE])
        # Fix8 used to number them.
        node = list(node.values()) if all(map(str.isdigit, node)) else None
    if not (isinstance(node, list) and node):
        return None
    first = node[0]
    if isinstance(first, dict):
        flat = not any(isinstance(value, dict) for value in first.values())
        return node if flat and {"x", "y"} <= {key.lower() for key in first} else None
    numbers = isinstance(first, list) and all(isinstance(v, int | float) for v in first[:3])
    return node if numbers and 3 <= len(first) <= 5 else None


def _fixation(one: Any) -> Row:
    if isinstance(one, dict):
        return {key: value for key, value in one.items() if not isinstance(value, dict | list)}
    timed = len(one) > 3 and not isinstance(one[3], bool)
    names = ("x", "y", "start", "end") if timed else ("x", "y", "duration")
    return {name: one[n] for n, name in enumerate(names)} | {"discarded": one[-1] is True}


def _as_table(path: Path, rows: list[Row]) -> Table:
    text = io.StringIO()
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.DictWriter(text, names, delimiter="\t")
    writer.writeheader()
    writer.writerows(rows)
    table = parse_table(path, text.getvalue().encode(errors="replace"), names)
    if len(table) < len(rows):
        raise InputError(f"{path}: a fixation is empty. Remove it.")
    return replace(table, lines=np.arange(1, len(table) + 1))


def text_areas(
    path: Path, blocks: list[Row], options: ImportOptions, log: ImportLog
) -> Areas | None:
    """eyekit places a text by the start of its first baseline, and names its font."""
    parts = []
    for number, block in enumerate(blocks, 1):
        try:
            face, size = str(block["font_face"]), float(block["font_size"])
            left, baseline = map(float, block["position"])
            text, spacing = "\n".join(block["text"]), float(block.get("line_height") or size)
        except (TypeError, KeyError, ValueError):
            raise InputError(f"{path}: a TextBlock lacks its text, position or font.") from None
        flush_left = {block.get("align"), block.get("anchor")} <= {"left", None}
        if not flush_left or block.get("right_to_left"):
            log.warn("texts that are not flush left were not placed. Add word boxes.", path)
            return None
        if not (options.font or _LIKE_COURIER.search(face)):
            log.warn(f"to place its texts, give the file of the font {face} (--font).", path)
            return None
        unmarked = re.sub(r"\[(.*?)\]\{.*?\}", r"\1", text)  # [word]{name} marks an interest area
        chosen = options.changed(font_size=size, line_spacing=spacing, text_width=0)
        placed = from_font([Text(path, unmarked, "", str(number), left, baseline)], chosen)
        ascent = ImageFont.truetype(options.font or MONO, 1000).getmetrics()[0] * size / 1000
        parts.append(replace(placed, box=np.round(placed.box - [0, ascent, 0, ascent], 2)))
    labels = [label for part in parts for label in part.labels]
    return Areas(labels, np.vstack([part.box for part in parts]), source=path)
