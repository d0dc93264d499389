"""Everyone who read one paragraph: their first visits, and its words' measures."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.moment import FINISHED, Scanpath
from replay.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Reader:
    """One participant's first visit to a paragraph, moved onto the screen being shown."""

    participant: str
    x: Floats
    y: Floats
    times: Floats  # ms from the visit's start to each fixation, and to its end
    rank: Ints
    gap: Floats
    ending: str  # as `Scanpath.ending` gives it

    def passed(self, time: float) -> int:
        """How many of the visit's fixations have begun by `time`, in ms from its start."""
        return min(int(np.searchsorted(self.times, time, "right")), len(self.x))


class Readers:
    """The first visits, among those that count, to the paragraph `block` of a scanpath's screen.

    Visits to the same paragraph on other screens are included.
    """

    def __init__(self, scanpath: Scanpath, block: int) -> None:
        self.scanpath, self.block = scanpath, block
        self.analysis, self.layout = scanpath.analysis, scanpath.layout
        self.words = np.arange(*self.layout.blocks.words[block : block + 2])
        counted = self.analysis.counted_visits
        visits = scanpath.trace.visits
        text = self.layout.blocks.text
        same = text[visits.block[counted]] == text[block]
        self.visits = counted[same & (visits.number[counted] == 1)]
        names = scanpath.tables.presentations.table["participant"]
        self.participants: list[str] = names.take(visits.presentation[self.visits]).tolist()

    @cached_property
    def each(self) -> list[Reader]:
        return [
            self._reader(v, name) for v, name in zip(self.visits, self.participants, strict=True)
        ]

    def _reader(self, visit: int, participant: str) -> Reader:
        visits, words, lines = self.scanpath.trace.visits, self.layout.words, self.layout.lines
        theirs = Scanpath(self.analysis, visits.presentation[visit])
        span = theirs.visit_span(visit)
        n = visits.fixations[span] - theirs.span.start
        # Their screen may break the lines elsewhere, so each fixation keeps to its nearest word.
        own = np.arange(*self.layout.blocks.words[visits.block[visit] : visits.block[visit] + 2])
        centre = (words.left[own] + words.right[own]) / 2
        on_line = theirs.line[n, None] == words.line[own]
        away = np.where(on_line, abs(theirs.x[n, None] - centre), np.inf)
        position = away.argmin(axis=1)
        here = self.words[position]
        zoom = np.divide(*self.layout.blocks.character[[self.block, visits.block[visit]]])
        x = (words.left[here] + words.right[here]) / 2 + (theirs.x[n] - centre[position]) * zoom
        y = lines.y[words.line[here]] + (theirs.y[n] - lines.y[theirs.line[n]]) * zoom
        times = theirs.times[np.append(n, n[-1] + 1)] - theirs.times[n[0]]
        rank, gap = theirs.decisions.rank[span], theirs.decisions.gap[span]
        return Reader(participant, x, y, times, rank, gap, theirs.ending(visit))

    @cached_property
    def leaving(self) -> pd.DataFrame:
        """Where each reader left: a row for each first visit, indexed by the visit.

        It has the `participant`, the `furthest` word fixated, and the word of each stop under its
        name in `StopOnText`. Words are numbered from 1 within the paragraph.
        """
        visits, rows = self.scanpath.trace.visits, []
        for visit, participant in zip(self.visits.tolist(), self.participants, strict=True):
            theirs = Scanpath(self.analysis, visits.presentation[visit])
            before = self.layout.blocks.words[visits.block[visit]] - theirs.words.start - 1
            words = {stop.name: stop.word - before for stop in theirs.stops_in(visit)}
            furthest = theirs.furthest_word(visit) - before
            rows.append({"participant": participant, "furthest": furthest, **words})
        stops = [FINISHED, *self.analysis.decisions.stops]
        table = pd.DataFrame(rows, self.visits, ["participant", "furthest", *stops])
        return table.astype(dict.fromkeys(stops, float))

    def mean(self, measure: str) -> Floats:
        """(words,) a measure's mean over the screens on which the paragraph was first visited."""
        visits, (presentations, words) = self.scanpath.trace.visits, self.analysis.word_rows
        first = self.layout.blocks.words[visits.block[self.visits]]
        start = ragged.SortedGroups(presentations, words).search(
            visits.presentation[self.visits], first
        )
        values = self.analysis.measures[measure][start[:, None] + np.arange(len(self.words))]
        return pd.DataFrame(values).mean().to_numpy(float)


@lru_cache(maxsize=2)
def readers_of(scanpath: Scanpath, block: int) -> Readers:
    return Readers(scanpath, block)


def own_measure(scanpath: Scanpath, measure: str) -> Floats:
    """One reader's measure for each word of the screen."""
    presentations = scanpath.analysis.word_rows[0]
    rows = slice(
        *np.searchsorted(presentations, [scanpath.presentation, scanpath.presentation + 1])
    )
    return scanpath.analysis.measures[measure][rows].astype(float)
