"""Words that a hyphen parts over the end of a line."""

import numpy as np
import pandas as pd

from replay import ragged

# Stands for the hyphen in a rejoined word, since only a space can tell "moun-tain" from "pop-art".
LINE_BREAK = "\u2027"
_HYPHENS = ("-", "\u2010", "\u00ad")


def rejoined(words: pd.DataFrame) -> "pd.Series[str]":
    """The word table's words, with a broken word whole at its first part and "" at its others."""
    spellings = words["word"]
    if not len(words) or not (hyphenated := spellings.str.endswith(_HYPHENS, na=False)).any():
        return spellings
    block = ragged.group_ids(words["screen"], words["paragraph"])
    order = np.argsort(block, kind="stable")
    row, following = order[:-1], order[1:]
    top, bottom = words["top"].to_numpy(float), words["bottom"].to_numpy(float)
    lower = (top + bottom)[following] / 2 > bottom[row]
    broken = hyphenated.to_numpy(bool)[row] & (block[row] == block[following]) & lower
    whole = spellings.to_numpy(object, copy=True)
    # From the end, so that a word in three parts gathers them all.
    for first, second in zip(row[broken][::-1], following[broken][::-1], strict=True):
        if whole[first][-2:-1].isalpha() and whole[second][:1].isalpha():
            whole[first], whole[second] = whole[first][:-1] + LINE_BREAK + whole[second], ""
    return pd.Series(whole, words.index, dtype="str")
