"""The curvature of a mixed model's loss in its random effects, and that matrix's inverse."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from replay import ragged
from replay.arrays import Floats
from replay.fitting.observations import Observations, Term


def largest_factor(terms: Sequence[Term]) -> str:
    """The name of the factor with the most random effects."""
    sizes: Counter[str] = Counter()
    for term in terms:
        sizes[term.factor] += term.levels
    return sizes.most_common(1)[0][0]


class Curvature:
    """H = I + ΛZ′WZΛ, where Z holds the random terms, Λ their SDs and W the rows' variances.

    Within one factor, H has only a small block for each level. The largest factor (`many`) is
    therefore eliminated block by block, and only what is left of the others (`few`) is inverted.
    """

    def __init__(self, data: Observations, sd: Floats, variance: Floats) -> None:
        """Factorises H, from the (terms,) SDs and the (rows,) variances p·(1 − p)."""
        self.data, self.sd = data, sd
        largest, terms = largest_factor(data.terms), data.terms
        self.many = [n for n, term in enumerate(terms) if term.factor == largest]
        self.few = [n for n, term in enumerate(terms) if term.factor != largest]
        self.in_many = np.isin(data.term_of_score, self.many)
        edges = np.cumsum([0, *(terms[n].levels for n in self.few)]).tolist()
        self.spans = {n: slice(*edges[place : place + 2]) for place, n in enumerate(self.few)}
        sums = {
            pair: data.visit_sums(data.times(data.times(variance, pair[0]), pair[1]))
            for pair in combinations_with_replacement(data.columns, 2)
        }
        count, levels = len(self.many), terms[self.many[0]].levels
        self.blocks = np.tile(np.eye(count), (levels, 1, 1))  # (levels, terms, terms)
        cross, rest = np.empty((count, levels, edges[-1])), np.eye(edges[-1])
        for one, other in self._pairs():
            first, second = terms[one], terms[other]
            by_visit = sd[one] * sd[other] * sums[_columns(first, second)]
            if other in self.many:
                a, b = self.many.index(one), self.many.index(other)
                self.blocks[:, a, b] += ragged.group_sums(by_visit, first.level, levels)
                self.blocks[:, b, a] = self.blocks[:, a, b]
            elif one in self.many:
                cross[self.many.index(one), :, self.spans[other]] = _table(first, second, by_visit)
            else:
                rest[self.spans[one], self.spans[other]] += _table(first, second, by_visit)
                rest[self.spans[other], self.spans[one]] = rest[
                    self.spans[one], self.spans[other]
                ].T
        self.block_inverses = np.linalg.inv(self.blocks)
        cross = cross.reshape(count * levels, edges[-1])
        self.ratio = self._divide(cross)  # (many's scores, few's scores)
        self.complement = rest - cross.T @ self.ratio
        self.inverse = np.linalg.inv(self.complement)

    @property
    def log_determinant(self) -> float:
        return float(
            np.linalg.slogdet(self.complement)[1] + np.linalg.slogdet(self.blocks)[1].sum()
        )

    def solve(self, right: Floats) -> Floats:
        """H⁻¹ · right, for (scores,) or (scores, columns)."""
        found, many = np.empty_like(right), right[self.in_many]
        few = found[~self.in_many] = self.inverse @ (right[~self.in_many] - self.ratio.T @ many)
        found[self.in_many] = self._divide(many) - self.ratio @ few
        return found

    def score_variances(self) -> Floats:
        """(scores,) the diagonal of H⁻¹: how uncertain each score still is."""
        found = np.empty(len(self.in_many))
        found[self.in_many] = np.einsum("laa->al", self._covariances[0]).ravel()
        found[~self.in_many] = np.diag(self.inverse)
        return found

    def row_variances(self) -> Floats:
        """(rows,) how uncertain each row's summed random effects still are."""
        data, (within, between) = self.data, self._covariances
        by_visit = dict.fromkeys(combinations_with_replacement(data.columns, 2), np.zeros(1))
        for one, other in self._pairs():
            first, second = data.terms[one], data.terms[other]
            if other in self.many:
                found = within[first.level, self.many.index(one), self.many.index(other)]
            elif one in self.many:
                found = between[
                    self.many.index(one), first.level, self.spans[other].start + second.level
                ]
            else:
                found = self.inverse[self.spans[one], self.spans[other]][first.level, second.level]
            share = (1 if one == other else 2) * self.sd[one] * self.sd[other]
            by_visit[_columns(first, second)] = by_visit[_columns(first, second)] + share * found
        total = np.zeros(len(data.stop))
        for (a, b), values in by_visit.items():
            spread = np.repeat(np.broadcast_to(values, data.lengths.shape), data.lengths)
            total += data.times(data.times(spread, a), b)
        return total

    @cached_property
    def _covariances(self) -> tuple[Floats, Floats]:
        """Two parts of H⁻¹: `many`'s blocks, and (its terms, its levels, few's scores)."""
        shape = len(self.many), len(self.blocks), len(self.inverse)
        between = (-self.ratio @ self.inverse).reshape(shape)
        through_few = np.einsum("alr,blr->lab", between, self.ratio.reshape(shape))
        return self.block_inverses - through_few, between

    def _pairs(self) -> list[tuple[int, int]]:
        """Every pair of terms once, with any of `many` first."""
        return list(combinations_with_replacement(self.many + self.few, 2))

    def _divide(self, right: Floats) -> Floats:
        """The inverse of the largest factor's part of H, times a vector or a matrix."""
        levels, count, _ = self.blocks.shape
        by_term = right.reshape(count, levels, right.size // (count * levels))
        return np.asarray(
            np.einsum("lab,blr->alr", self.block_inverses, by_term).reshape(right.shape)
        )


def _columns(one: Term, other: Term) -> tuple[int, int]:
    return min(one.column, other.column), max(one.column, other.column)


def _table(one: Term, other: Term, by_visit: Floats) -> Floats:
    """(one's levels, other's levels) the sum over the visits that have both."""
    cell = one.level * other.levels + other.level
    return ragged.group_sums(by_visit, cell, one.levels * other.levels).reshape(one.levels, -1)
