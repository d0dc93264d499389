"""Word and character boxes as EyeLink experiments write them."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from replay.formats import decoding, limits
from replay.importing.records import ImportLog

_BOX = r"\s+".join([r"(-?\d{1,6}(?:\.\d+)?)"] * 4)
_TIMES = r"(?:(-?\d{1,9})\s+)?(?:(-?\d{1,9})\s+)?"
_RECTANGLE = re.compile(rf"(?:!V\s+IAREA\s+)?{_TIMES}RECTANGLE\s+(\S+)\s+{_BOX}(?:\s(.*))?$")
# EyeTrack writes a space as an empty field.
_CHARACTER = re.compile(rf"REGION CHAR\s+(\d+)\s+\d+\s+(?:(\S+)\s+)?{_BOX}$")
_AFTER_THE_LABEL = re.compile(r"(?:^|\s+)-?\d+(?:\.\d+)?$")


class Area(NamedTuple):
    label: str
    left: float
    top: float
    right: float
    bottom: float
    id: str = ""
    start: float = 0  # ms after the message that names its file
    end: float | None = None


def parse(line: str) -> Area | None:
    if found := _CHARACTER.match(line):
        number, label, *box = found.groups("")
        return Area(label, float(box[0]), float(box[1]), float(box[2]), float(box[3]), number)
    if not (found := _RECTANGLE.match(line)):
        return None
    first, last, number, *box, label = found.groups("")
    left, top, right, bottom = map(float, box)
    # Like a message's offset, these are subtracted. Some programs count forwards all the same.
    start, end = -float(first or 0), -float(last) if last else None
    if end is not None and end < start:
        start, end = -start, -end
    label = label.partition("\t")[0].strip()
    return Area(label, left, top, right, bottom, number, start, None if end == start else end)


def read(path: Path, log: ImportLog, encoding: str = "") -> list[Area]:
    limits.check_size(path, limits.SMALL_FILE_BYTES)
    text, encoding = decoding.decoded(path.read_bytes(), path, encoding)
    log.warn(decoding.doubt(encoding), path)
    log.used.add(path.resolve())
    lines = [line.strip() for line in text.splitlines()]
    parsed = [(n, parse(line)) for n, line in enumerate(lines, 1) if line and line[0] != "#"]
    log.leave_out(path, "not a rectangular interest area", (n for n, area in parsed if not area))
    areas = [area for _, area in parsed if area]
    # With spaces between the fields, only every label's ending in a number shows a further one.
    while all(_AFTER_THE_LABEL.search(a.label) for a in areas) and _differ_in_more(areas):
        areas = [area._replace(label=_AFTER_THE_LABEL.sub("", area.label)) for area in areas]
    return areas


def _differ_in_more(areas: list[Area]) -> bool:
    """“IA 1” and “IA 2” differ only in their number, which is then part of the label."""
    return len({_AFTER_THE_LABEL.sub("", area.label) for area in areas}) > 1


def find(named: str, recording: Path, given: dict[str, list[Path]]) -> Path | None:
    """The .ias file that a recording names. Its path is often stale, so its trailing parts are
    tried beside the recording, in the two folders above, and among the files given, which
    are listed by their names in lower case."""
    forms = dict.fromkeys(unicodedata.normalize(form, named) for form in ("NFC", "NFD"))
    return next(filter(None, (_find(form, recording, given) for form in forms)), None)


def _find(named: str, recording: Path, given: dict[str, list[Path]]) -> Path | None:
    parts = [part for part in re.split(r"[\\/]", named.strip('" ')) if part not in ("", ".", "..")]
    if not parts or not parts[-1].lower().endswith(".ias") or max(map(len, parts)) > 200:
        return None
    homes = recording.absolute().parents[:3]
    alike = given.get(parts[-1].lower(), [])
    for start in range(max(0, len(parts) - 8), len(parts)):
        tail = parts[start:]
        if any(":" in part for part in tail):
            continue
        # Above the recording, a bare name could be another participant's file.
        near = [home.joinpath(*tail) for home in (homes if len(tail) > 1 else homes[:1])]
        if found := next(filter(Path.is_file, near), None):
            return found
        listed = [path for path in alike if list(path.parts[-len(tail) : -1]) == tail[:-1]]
        if len(listed) == 1 and not _of_another(listed[0], parts):
            return listed[0]
    return None


def _of_another(path: Path, named: list[str]) -> bool:
    """Experiment Builder keeps each participant's areas in dataviewer/NAME/aoi."""
    parts = list(path.absolute().parts)
    return parts[-4:-3] == named[-4:-3] == ["dataviewer"] and parts[-3] != named[-3]
