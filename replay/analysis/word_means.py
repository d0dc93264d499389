"""A word measure's mean over the readers of a screen, and over those of each of two conditions."""

from dataclasses import dataclass

import numpy as np

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.analysis.moment import Scanpath
from replay.analysis.readers import Readers
from replay.arrays import Floats
from replay.errors import InputError
from replay.phrases import quoted
from replay.study.variables import Variables

# Of the distinct words in either of two texts, the share in both from which they are versions of
# one text. Unrelated texts share little more than their function words.
_VERSIONS_FROM = 1 / 3


@dataclass(frozen=True, eq=False)
class WordMeans:
    """A reading measure for each word of one screen, averaged over its readers."""

    scanpath: Scanpath  # whose screen has the words
    values: Floats  # (words,)
    readings: list[int]  # for each paragraph, how many first readings its means are of

    @staticmethod
    def of(scanpath: Scanpath, measure: str) -> "WordMeans":
        readers = [Readers(scanpath, block) for block in scanpath.blocks]
        values = np.concatenate([np.zeros(0), *(some.mean(measure) for some in readers)])
        return WordMeans(scanpath, values, [len(some.visits) for some in readers])


def two_conditions(variables: Variables, compare: str) -> tuple[str, str, str]:
    """The variable and the two values to compare, from `compare` written as NAME or NAME=A,B."""
    if not compare:
        own = quoted(variables.own or ["participant"], 40)
        raise InputError(f"Choose a variable to compare by, as NAME or NAME=A,B. There are: {own}.")
    whole_name = compare in variables.table or "=" not in compare
    name, pair = (
        (str(variables.column(compare).name), "") if whole_name else variables.parts(compare)
    )
    values = [value for value in variables.values(name) if value]
    # A value may hold a comma itself.
    splits = [(pair[:n].strip(), pair[n + 1 :].strip()) for n, c in enumerate(pair) if c == ","]
    if len(splits) > 1:
        splits = [split for split in splits if set(split) <= set(values)]
    if not pair and len(values) == 2:
        return name, values[0], values[1]
    if len(splits) != 1:
        raise InputError(
            f"compare: name two values of “{name}”, as {name}=A,B. It has: {quoted(values, 12)}."
        )
    return name, *splits[0]


def in_condition(scanpath: Scanpath, measure: str, name: str, value: str) -> WordMeans | None:
    """A measure's word means over the trials in which the variable `name` has `value`.

    They are for the scanpath's screen or, if the condition has its own version of the text, for
    that. None if the condition has read neither.
    """
    analysis = scanpath.analysis.only((f"{name}={value}",))
    means = WordMeans.of(Scanpath(analysis, scanpath.presentation), measure)
    if any(means.readings):
        return means
    version = _closest_version(scanpath, analysis)
    return None if version is None else WordMeans.of(Scanpath(analysis, version), measure)


def _closest_version(scanpath: Scanpath, analysis: Analysis) -> int | None:
    """The presentation, of those counted, whose screen shares most words with this one."""
    layout = scanpath.layout
    read = np.unique(analysis.trace.visits.presentation[analysis.counted_visits])
    screens, first = np.unique(scanpath.tables.presentations.screen[read], return_index=True)
    if not len(screens):
        return None
    screen, words = ragged.expand_ranges(*layout.words_of(screens))
    once = ragged.first_rows(ragged.group_ids(screen, layout.words.token[words]))
    screen, tokens = screen[once], layout.words.token[words[once]]
    ours = np.unique(layout.words.token[scanpath.words])
    shared = np.bincount(screen, np.isin(tokens, ours))
    overlap = shared / (np.bincount(screen) + len(ours) - shared)
    return int(read[first[overlap.argmax()]]) if overlap.max() >= _VERSIONS_FROM else None
