"""What participants are told: a text file of headed sections, which the user edits."""

import re
from pathlib import Path

from replay.errors import InputError
from replay.formats.decoding import read_text
from replay.options import nearest

RUNNERS = Path(__file__).resolve().parent / "runners"
NAME = "instructions.txt"
ENGLISH = RUNNERS / NAME
_HEADING = re.compile(r"\[([A-Za-z ]+)\]")


def read(path: Path = ENGLISH) -> dict[str, str]:
    """The text under each heading of an instructions file, which must have them all."""
    known = _sections(ENGLISH)
    found = _sections(path)
    if unknown := [heading for heading in found if heading not in known]:
        raise InputError(
            f"{path}: there is no heading [{unknown[0]}]. {nearest(unknown[0], known)}"
            "Translate the text, but leave the headings in English."
        )
    if missing := [heading for heading in known if heading not in found]:
        raise InputError(
            f"{path}: the heading [{missing[0]}] is missing. Put it back, with its text below "
            f"it. In English that is: {known[missing[0]]}"
        )
    return found


def _sections(path: Path) -> dict[str, str]:
    sections: dict[str, list[str]] = {}
    heading = ""
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if found := _HEADING.fullmatch(line):
            if (heading := found[1].strip().lower()) in sections:
                raise InputError(f"{path}, line {number}: {line} is there twice. Keep one.")
            sections[heading] = []
        elif line.startswith("#"):
            continue
        elif heading:
            sections[heading].append(line)
        elif line:
            raise InputError(
                f"{path}, line {number}: this text is under no [heading], so nobody would see "
                "it. Move it below one, or begin the line with #."
            )
    return {heading: "\n".join(lines).strip() for heading, lines in sections.items()}
