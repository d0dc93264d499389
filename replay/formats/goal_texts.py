"""Goals with their paragraphs, before anyone has read them."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from replay.errors import InputError
from replay.formats.decoding import read_text
from replay.formats.tables.table import read_table

Texts = dict[str, list[str]]
_EXAMPLE = Path(__file__).resolve().parents[1] / "data" / "example_text.txt"
_SENTENCE = re.compile(r"[.!…。！][\s\"'”’»)]*$")
_GOAL_WORDS = 12  # a goal is a phrase, and the paper's paragraphs have about 30 words


def parse(text: str, source: str = "The text") -> Texts:
    """A goal on one line, then a paragraph a line; a blank line before the next goal.

    Blank lines may part paragraphs too: what reads as prose after one is no goal.
    """
    found: Texts = {}
    goal, line_of = "", {}
    for block in _blocks(text):
        (number, first), rest = block[0], [line for _, line in block[1:]]
        awaits_paragraph = bool(goal) and not found[goal] and bool(_SENTENCE.search(first))
        starts_goal = not goal or (
            not awaits_paragraph and _is_goal(first, bool(rest), next(iter(found)))
        )
        if starts_goal is None:
            raise InputError(
                f"{source}, line {number}: this could be a goal or a paragraph. Above a paragraph, "
                "delete the blank line. Write a goal with no full stop, right above its paragraphs."
            )
        if starts_goal:
            goal, line_of[first] = first, number
        found.setdefault(goal, []).extend(rest if starts_goal else [first, *rest])
    if bare := [goal for goal, paragraphs in found.items() if not paragraphs]:
        raise InputError(
            f"{source}, line {line_of[bare[0]]}: the goal “{bare[0][:60]}” has no paragraph. Write "
            "one below it; or, if it is a paragraph itself, delete the blank line above it."
        )
    return found


def _blocks(text: str) -> Iterator[list[tuple[int, str]]]:
    """Runs of numbered lines between blank ones, without comments."""
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line[:1] != "#"]
    return (list(run) for filled, run in groupby(lines, lambda line: bool(line[1])) if filled)


def _is_goal(line: str, has_lines_below: bool, first_goal: str) -> bool | None:
    """Whether a line that follows a blank one is a goal; None if there is no telling."""
    sentence, long = bool(_SENTENCE.search(line)), len(line.split()) > _GOAL_WORDS
    if _SENTENCE.search(first_goal):  # these goals look like paragraphs, so only the layout tells
        return has_lines_below or None
    if has_lines_below:
        return not sentence or (False if long else None)
    return not sentence and (not long or line.endswith("?"))


def read(path: Path) -> Texts:
    """Read goals and paragraphs from plain text, or a table with the columns goal and text."""
    if path.suffix.lower() == ".txt":
        return parse(read_text(path), str(path))
    table = read_table(path, ("goal", "text"))
    goals, paragraphs = map(table.filled, table.require(("goal", "text")))
    return {str(goal): some.tolist() for goal, some in paragraphs.groupby(goals, sort=False)}


def given(texts: str | os.PathLike[str] | Texts) -> Texts:
    """The texts that a caller gave, or those of the file that they named, without empty ones."""
    found = texts if isinstance(texts, dict) else read(Path(texts))
    return {
        goal: kept
        for goal, some in found.items()
        if (kept := [t for t in some if t.replace("\u200b", "").strip()])
    }


def as_text(path: Path) -> str:
    """A file of texts in the plain form that `parse` reads, for editing."""
    if path.suffix.lower() == ".txt":
        return read_text(path)
    texts = {
        " ".join(goal.splitlines()): [" ".join(text.splitlines()) for text in some]
        for goal, some in read(path).items()
    }
    text = "\n\n".join("\n".join([goal, *some]) for goal, some in texts.items())
    if parse(text, f"{path}, as plain text") != texts:
        raise InputError(
            f"{path}: as plain text, its goals and paragraphs could not be told apart. Write goals "
            "with no full stop, and begin no text with #; or give the table to the command."
        )
    return text


def token_counts(texts: Texts) -> Counter[str]:
    """How often each token stands in the goals and their paragraphs."""
    return Counter(word for goal, some in texts.items() for word in " ".join([goal, *some]).split())


def example() -> Texts:
    """The example's goals and paragraphs, which are model-written."""
    return parse(_EXAMPLE.read_text("utf-8"))
