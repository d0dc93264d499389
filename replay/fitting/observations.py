"""The data of a mixed model: its rows, predictors and random terms, and the sums over them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy  # which loads its slow parts on first use

from replay import ragged
from replay.arrays import Floats, Ints

_AT_ONCE = 8192  # rows


@dataclass(frozen=True, eq=False)
class Term:
    """A random intercept or slope: one effect for each level of a factor, with one SD.

    A factor with a single level gets an SD of 0.
    """

    factor: str  # such as "participant"
    level: Ints  # (visits,) numbered from 0
    levels: int
    column: int = 0  # 0 for an intercept, or n for a slope on the n-th of `Observations.slopes`


@dataclass(frozen=True, eq=False)
class Observations:
    """Rows in visits. A *score* is one random effect: one term's, for one level."""

    stop: Floats  # (rows,) 1 or 0
    # Blocks of columns that make (rows, coefficients) side by side, so that models can share one
    predictors: tuple[Floats, ...]
    offsets: Ints  # (visits + 1,); no visit is empty
    terms: tuple[Term, ...]
    slopes: tuple[Floats, ...] = ()  # each (rows,): what the random slopes multiply
    weight: Floats | None = None  # (visits,) 0 for those that are held out

    @cached_property
    def term_offsets(self) -> Ints:
        """(terms + 1,) where each term's scores start."""
        return np.cumsum([0, *(term.levels for term in self.terms)])

    @cached_property
    def term_of_score(self) -> Ints:
        return ragged.group_of_rows(self.term_offsets)

    @cached_property
    def lengths(self) -> Ints:
        """(visits,) the number of rows in each."""
        return np.diff(self.offsets)

    @cached_property
    def row_weight(self) -> Floats | float:
        return 1.0 if self.weight is None else np.repeat(self.weight, self.lengths)

    @cached_property
    def size(self) -> int:
        """The number of coefficients."""
        return sum(block.shape[1] for block in self.predictors)

    @property
    def columns(self) -> range:
        """The values that `Term.column` can have."""
        return range(len(self.slopes) + 1)

    def times(self, by_row: Floats, column: int) -> Floats:
        """(rows,) values, times the column of a term."""
        return by_row * self.slopes[column - 1] if column else by_row

    def weighted_predictors(self, coefficients: Floats) -> Floats:
        """(rows,) predictors · coefficients."""
        total, first = np.zeros(len(self.stop)), 0
        for block in self.predictors:
            end = first + block.shape[1]
            total += np.dot(block, coefficients[first:end])
            first = end
        return total

    def predictor_sums(self, weights: Floats) -> Floats:
        """(coefficients,) each predictor's sum over the rows, with (rows,) weights."""
        return np.concatenate([weights @ block for block in self.predictors])

    def moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """The predictors' sums for each score, and the sums of their products, with row weights.

        They are (scores, coefficients) and (coefficients, coefficients), and are worked out a few
        visits at a time, to spare memory.
        """
        sums = np.empty((len(self.columns), len(self.lengths), self.size))
        products = np.zeros((self.size, self.size))
        runs = ragged.run_offsets(ragged.run_starts(self.offsets[:-1] // _AT_ONCE))
        for first, end in pairwise(runs.tolist()):
            rows = slice(*self.offsets[[first, end]])
            plain = np.concatenate([block[rows].T for block in self.predictors])
            weighted, starts = plain * weights[rows], self.offsets[first:end] - rows.start
            products += weighted @ plain.T
            for column in self.columns:
                sloped = weighted * self.slopes[column - 1][rows] if column else weighted
                sums[column, first:end] = np.add.reduceat(sloped, starts, axis=1).T
        return np.asarray(self._indicators @ sums.reshape(-1, self.size)), products

    def visit_sums(self, by_row: Floats) -> Floats:
        return np.add.reduceat(by_row, self.offsets[:-1])

    def score_sums(self, by_row: Floats) -> Floats:
        """(scores,) the sum over each level's rows of the values times the term's column."""
        sums = [self.visit_sums(self.times(by_row, column)) for column in self.columns]
        return np.concatenate(
            [ragged.group_sums(sums[term.column], term.level, term.levels) for term in self.terms]
        )

    def to_rows(self, effects: Floats) -> Floats:
        """(rows,) what (scores,) random effects add to each row's log odds."""
        by_visit = np.zeros((len(self.columns), len(self.lengths)))
        for term, start in zip(self.terms, self.term_offsets, strict=False):
            by_visit[term.column] += effects[start + term.level]
        total = np.repeat(by_visit[0], self.lengths)
        for column in self.columns[1:]:
            total += self.times(np.repeat(by_visit[column], self.lengths), column)
        return total

    @cached_property
    def _indicators(self) -> "scipy.sparse.csr_array[np.float64]":
        """(scores, columns × visits) 1 where a visit has that score, in its term's column."""
        visits = len(self.lengths)
        starts = zip(self.terms, self.term_offsets, strict=False)
        score = np.concatenate([start + term.level for term, start in starts])
        visit = np.concatenate([term.column * visits + np.arange(visits) for term in self.terms])
        shape = len(self.term_of_score), len(self.columns) * visits
        return scipy.sparse.csr_array((np.ones(len(score)), (score, visit)), shape)
