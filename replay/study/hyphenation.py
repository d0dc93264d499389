"""Rejoining words that are hyphenated over the end of a line."""

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Ints

# Stands for the hyphen in a rejoined word, since only a space can tell "moun-tain" from "pop-art".
LINE_BREAK = "\u2027"
_HYPHENS = ("-", "\u2010", "\u00ad")


def rejoined(words: pd.DataFrame, token: Ints, vocabulary: list[str]) -> tuple[Ints, list[str]]:
    """Make hyphenated words whole again. `token` is each word's index into `vocabulary`.

    Returns new tokens, in which a broken word is whole at its first part and "" at its others, and
    the vocabulary with those spellings added.
    """
    hyphenated = np.array([*(word.endswith(_HYPHENS) for word in vocabulary), False])
    if not hyphenated.any():
        return token, vocabulary
    block = ragged.group_ids(words["screen"], words["paragraph"])
    order = np.argsort(block, kind="stable")
    row, following = order[:-1], order[1:]
    top, bottom = words["top"].to_numpy(float), words["bottom"].to_numpy(float)
    lower = (top + bottom)[following] / 2 > bottom[row]
    broken = hyphenated[token[row]] & (block[row] == block[following]) & lower
    whole, spelt = token.copy(), list(vocabulary)
    numbers = {word: number for number, word in enumerate(spelt)}

    def number_of(word: str) -> int:
        if word not in numbers:
            numbers[word] = len(spelt)
            spelt.append(word)
        return numbers[word]

    # From the end, so that a word in three parts gathers them all.
    for first, second in zip(row[broken][::-1], following[broken][::-1], strict=True):
        start, end = spelt[whole[first]], spelt[whole[second]]
        if start[-2:-1].isalpha() and end[:1].isalpha():
            whole[first], whole[second] = number_of(start[:-1] + LINE_BREAK + end), number_of("")
    return whole, spelt
