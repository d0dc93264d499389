"""UMass EyeDoctor's .da1: a line for each trial, with fixations by character and line."""

from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.importing.records import Areas, Record, name_of_file
from replay.reading.layout import find_lines

_USUAL_FIELDS = 8  # before the fixations. The first three are the order, condition and item
_OF_A_FIXATION = 4  # fields: character, line, start and end


def records(path: Path, text: str) -> list[Record]:
    """A trial's text is named after its item and condition, as in 12-3, or after its item."""
    trials: dict[int, list[int]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        try:
            trials |= {number: [int(field) for field in line.split()]} if line.strip() else {}
        except ValueError:
            raise InputError(
                f"{path}, line {number}: a .da1 file holds only whole numbers."
            ) from None
    fields, found = _leading_fields(list(trials.values())), []
    for number, numbers in trials.items():
        if len(numbers) < 3 or len(numbers[fields:]) % _OF_A_FIXATION:
            raise InputError(
                f"{path}, line {number}: after {fields} fields, each fixation should have a "
                "character, a line, a start and an end. Save the file again from EyeDoctor."
            )
        order, condition, item = numbers[:3]
        x, y, start, end = np.array(numbers[fields:], float).reshape(-1, _OF_A_FIXATION).T
        if (end < start).any():
            raise InputError(
                f"{path}, line {number}: a fixation ends before it starts. Correct it."
            )
        found.append(
            Record(
                path,
                name_of_file(path),
                str(order),
                {"x": x, "y": y, "start": start, "duration": end - start},
                {"item": str(item), "condition": str(condition)},
                lines=np.full(len(x), number),
                stimuli=(f"{item}-{condition}", f"{item}_{condition}", str(item)),
                in_characters=True,
            )
        )
    return found


def _leading_fields(trials: list[list[int]]) -> int:
    """Programs write different numbers of them, but the last is the count of the fixations."""

    def ends_in_count(fields: int) -> bool:
        return all(
            len(one) >= fields and len(one) == fields + _OF_A_FIXATION * one[fields - 1]
            for one in trials
        )

    return next(filter(ends_in_count, (_USUAL_FIELDS, *range(4, 13))), _USUAL_FIELDS)


def place_on_text(record: Record, words: Areas) -> None:
    """Gives each fixation the centre of its character. One on no line has no position."""
    if not words.labels:
        raise InputError(
            f"{record.path}: its positions are characters, so item {record.stimuli[-1]} needs "
            f"its words. Add them as {record.stimuli[-1]}.txt, or as {record.stimuli[0]}.txt for "
            "that condition, with --font-size, --line-spacing, --text-left and --text-top."
        )
    left, _, right, _ = words.box.T
    letters = np.array([len(word) for word in words.labels])
    width = np.median((right - left) / letters)
    line, _, heights = find_lines(words.box.T, np.zeros(len(left), int), 1)
    # Blank lines have their numbers too.
    pitch = np.diff(heights).min() if len(heights) > 1 else 1
    character, numbered = record.fixations["x"], record.fixations["y"]
    x, y = np.full((2, len(record)), np.nan)
    for own, height in enumerate(heights):
        on = np.flatnonzero(line == own)
        blanks = np.round((left[on] - np.append(left.min(), right[on][:-1])) / width)
        ends = np.cumsum(np.maximum(blanks, np.arange(len(on)) > 0) + letters[on])
        places = np.column_stack([ends - letters[on], ends]).ravel()
        pixels = np.column_stack([left[on], right[on]]).ravel()
        here = (numbered == round((height - heights[0]) / pitch)) & (character >= 0)
        centre = character[here] + 0.5
        beyond = centre - centre.clip(places[0], places[-1])
        x[here], y[here] = np.interp(centre, places, pixels) + beyond * width, height
    record.fixations |= {"x": np.round(x, 2), "y": np.round(y, 2)}
