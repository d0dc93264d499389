"""What a stopping rule goes by, and the visits that it is fitted to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class History:
    """What the reader had met by each fixation, visit after visit."""

    # (fixations,)
    rank: Ints
    gap: Floats
    successes: Floats  # in the paragraph so far
    failures: Floats
    recent_failures: Floats  # since the last success
    offsets: Ints  # (visits + 1,) where each visit's fixations start

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def visit_of_fixation(self) -> Ints:
        return ragged.group_of_rows(self.offsets)

    @property
    def last(self) -> Ints:
        """(visits,) the index of each visit's last fixation."""
        return self.offsets[1:] - 1

    @cached_property
    def stop(self) -> Ints:
        """(visits,) the rank at which the reader left."""
        return self.rank[self.last]

    def first_rank(self, flag: Bools) -> Floats:
        """(visits,) the rank of the first flagged fixation, or NaN."""
        return ragged.take_or_nan(self.rank, ragged.first_true(flag, self.offsets))


@dataclass(frozen=True)
class Sample(History):
    """Visits to fit, without the fixations that have no Gap."""

    # (visits,)
    visit: Ints  # its number in the analysis
    participant: Ints
    abandoned: Bools  # before the end of the text
    censored: Bools  # the search was cut off there, so a model that goes on makes no error

    def take(self, visits: Ints) -> "Sample":
        """A sample of the visits at these indexes, in that order."""
        visit, rows = ragged.expand_ranges(self.offsets[visits], self.offsets[visits + 1])
        return Sample(
            self.rank[rows],
            self.gap[rows],
            self.successes[rows],
            self.failures[rows],
            self.recent_failures[rows],
            ragged.group_offsets(visit, len(visits)),
            self.visit[visits],
            self.participant[visits],
            self.abandoned[visits],
            self.censored[visits],
        )

    def errors(self, stops: Floats) -> Floats:
        """(visits,) how many ranks each predicted stop lies from the reader's."""
        return np.where(self.censored & (stops > self.stop), 0, abs(stops - self.stop))
