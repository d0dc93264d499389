"""Goals with their paragraphs, before anyone has read them."""

import re
from pathlib import Path

from replay.formats.decoding import read_text
from replay.formats.tables.table import read_table

Texts = dict[str, list[str]]
_EXAMPLE = Path(__file__).resolve().parents[1] / "data" / "example_text.txt"


def parse(text: str) -> Texts:
    """A goal on one line, then a paragraph a line; a blank line before the next goal."""
    found: Texts = {}
    for block in re.split(r"\n\s*\n", text.replace("\r\n", "\n").strip()):
        lines = [line.strip() for line in block.splitlines() if not line.startswith("#")]
        if len(lines) > 1:
            found.setdefault(lines[0], []).extend(lines[1:])
    return found


def read(path: Path) -> Texts:
    """From plain text, or from a table with the columns goal and text."""
    if path.suffix.lower() == ".txt":
        return parse(read_text(path))
    table = read_table(path, ("goal", "text"))
    goals, paragraphs = map(table.filled, table.require(("goal", "text")))
    return {str(goal): some.tolist() for goal, some in paragraphs.groupby(goals, sort=False)}


def example() -> Texts:
    """Model-written."""
    return parse(_EXAMPLE.read_text("utf-8"))
