"""Word and character boxes as EyeLink experiments write them."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np

from replay.arrays import Ints
from replay.formats.decoding import read_text
from replay.importing.records import Areas, ImportLog

Area = tuple[str, float, float, float, float]
_BOX = r"\s+".join([r"(-?\d{1,6}(?:\.\d+)?)"] * 4)
_RECTANGLE = re.compile(rf"(?:!V\s+IAREA\s+|-?\d+\s+)?RECTANGLE\s+\S+\s+{_BOX}(?:\s+(.*))?$")
# EyeTrack writes a space as an empty field.
_CHARACTER = re.compile(rf"REGION CHAR\s+\d+\s+\d+\s+(?:(\S+)\s+)?{_BOX}$")


def parse(line: str) -> Area | None:
    if found := _RECTANGLE.match(line):
        *box, label = found.groups("")
    elif found := _CHARACTER.match(line):
        label, *box = found.groups("")
    else:
        return None
    left, top, right, bottom = map(float, box)
    return label.strip(), left, top, right, bottom


def read(path: Path, log: ImportLog) -> list[Area]:
    lines = [line.strip() for line in read_text(path).splitlines()]
    parsed = [(n, parse(line)) for n, line in enumerate(lines, 1) if line and line[0] != "#"]
    log.leave_out(path, "not a rectangular interest area", (n for n, area in parsed if not area))
    return [area for _, area in parsed if area]


def find(named: str, recording: Path, given: list[Path]) -> Path | None:
    """The .ias file that a recording names. Its path is often stale, so its trailing parts are
    tried beside the recording, in the two folders above, and among the files given."""
    parts = [part for part in re.split(r"[\\/]", named.strip('" ')) if part not in ("", ".", "..")]
    if not parts or not parts[-1].lower().endswith(".ias") or max(map(len, parts)) > 200:
        return None
    homes = recording.absolute().parents[:3]
    for start in range(max(0, len(parts) - 8), len(parts)):
        tail = parts[start:]
        if any(":" in part for part in tail):
            continue
        # Above the recording, a bare name could be another participant's file.
        near = [home.joinpath(*tail) for home in (homes if len(tail) > 1 else homes[:1])]
        listed = [path for path in given if list(path.parts[-len(tail) :]) == tail]
        if found := next(filter(Path.is_file, near), None):
            return found
        if len(listed) == 1:
            return listed[0]
    return None


def as_words(areas: Areas) -> Areas:
    """Boxes of single characters are joined into words; blank and empty boxes are dropped."""
    corners = areas.box[:, :2], areas.box[:, 2:]
    box = np.c_[np.minimum(*corners), np.maximum(*corners)]
    sound = np.flatnonzero((box[:, 2:] > box[:, :2]).all(axis=1))
    distinct = np.sort(np.unique(box[sound], axis=0, return_index=True)[1])
    areas = replace(areas, box=box).take(sound[distinct])
    characters = _are_characters(areas.labels)
    blanks = ("", "_") if characters else ("",)
    kept = np.flatnonzero([label not in blanks for label in areas.labels])
    return _joined(areas, kept) if characters and len(kept) else areas.take(kept)


def _are_characters(labels: list[str]) -> bool:
    single = [label for label in labels if len(label) <= 1]
    # In Chinese and Japanese, nothing in the boxes says where a word ends.
    unspaced = any(unicodedata.east_asian_width(c) == "W" for c in "".join(single))
    return len(single) >= max(3, 0.9 * len(labels)) and not unspaced


def _joined(areas: Areas, kept: Ints) -> Areas:
    left, top, right, bottom = areas.box.T
    one, following = kept[:-1], kept[1:]
    gap = np.maximum(left[following] - right[one], left[one] - right[following])
    same_line = abs((top + bottom)[following] - (top + bottom)[one]) < (bottom - top)[one]
    joined = (following == one + 1) & same_line & (gap < 0.4 * np.median(right - left))
    starts = np.flatnonzero(np.append(True, ~joined))
    words = areas.take(kept[starts])
    words.labels[:] = ["".join(areas.labels[n] for n in run) for run in np.split(kept, starts[1:])]
    words.box[:, :2] = np.minimum.reduceat(areas.box[kept, :2], starts)
    words.box[:, 2:] = np.maximum.reduceat(areas.box[kept, 2:], starts)
    return words
