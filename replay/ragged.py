"""Groups of rows held as flat arrays, so that no loop runs over fixations.

Rows in order are described by `offsets`, (groups + 1,): group g is rows offsets[g] up to
offsets[g + 1]. Rows in any order are described by `group`, (rows,): each row's group, from 0.
An index of -1 stands for "none".
"""

from collections.abc import Iterator
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from replay import parallel
from replay.arrays import Bools, Floats, Ints, Numbers

Scalar = TypeVar("Scalar", bound=np.generic)
_SMALL = 2**31  # so that the product of two fits 64 bits


def run_starts(*keys: NDArray[Any]) -> Bools:
    """True at the first row, and wherever a key differs from the row before."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def run_offsets(starts: Bools) -> Ints:
    """The offsets of the groups that begin where `starts` is true."""
    return np.append(np.flatnonzero(starts), len(starts))


def group_of_rows(offsets: Ints) -> Ints:
    """The group of every row: [0, 2, 3] gives [0, 0, 1]."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def group_offsets(group: Ints, groups: int) -> Ints:
    """The offsets of sorted group numbers; a group may be empty."""
    return np.searchsorted(group, np.arange(groups + 1))


def expand_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every index in the ranges from `starts` up to `ends`, as two arrays: its range, and itself.

    Starts [5, 9] and ends [7, 10] give ranges [0, 0, 1] and indexes [5, 6, 9].
    """
    counts = ends - starts
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (ends - np.cumsum(counts))[which]


def nth_members(offsets: Ints, group: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Walk through the members of many groups at once.

    For k = 0, 1, …, it yields the rows of `group` whose group has a k-th member, and the index of
    that member for each.
    """
    rows = np.arange(len(group))
    member, end = offsets[group], offsets[group + 1]
    while (left := member < end).any():
        rows, member, end = rows[left], member[left], end[left]
        yield rows, member
        member = member + 1


def group_ids(*keys: Any) -> Ints:
    """Each row's group, where rows with equal keys are a group, numbered from 0 as they appear.

    With only one key, a row whose key is missing gets -1.
    """
    group = keys[0]
    for key in keys[1:]:
        other = _codes(key)
        group = _codes(group) * (other.max(initial=0) + 2) + other
    return np.asarray(pd.factorize(group)[0])


def _codes(key: Any) -> Ints:
    """Numbers from -1 up that are equal where the key is. Small whole numbers are their own."""
    whole = isinstance(key, np.ndarray) and key.dtype.kind == "i" and len(key)
    if whole and key.min() >= -1 and key.max() < _SMALL:
        return np.asarray(key, np.int64)
    return np.asarray(pd.factorize(key)[0])


def first_rows(group: Ints) -> Ints:
    """The first row of each group, for groups numbered in order of appearance."""
    return np.flatnonzero(run_starts(np.maximum.accumulate(group)))


def occurrence(group: Ints) -> Ints:
    """Each row's number within its group, from 1, wherever the group's rows stand."""
    order = np.argsort(group, kind="stable")
    in_order = running_total(np.ones(len(group), int), run_starts(group[order]))
    return scatter(in_order, order, len(group), 0)


def running_total(values: NDArray[Scalar], starts: Bools) -> NDArray[Scalar]:
    """A cumulative sum that starts again at each group."""
    total = np.cumsum(values)
    before_group = (total - np.asarray(values))[starts]
    return np.asarray(total - before_group[np.cumsum(starts) - 1])


def running_maximum(values: Floats, group: Ints) -> Floats:
    """The highest value so far in each row's group, for sorted group numbers."""
    lift = group * (np.ptp(values) + 1)  # puts each group above all those before it
    return np.asarray(np.maximum.accumulate(values + lift) - lift)


def group_sums(values: Numbers | Bools, group: Ints, groups: int = 0) -> Floats:
    """The sum of the values in each group, for at least `groups` groups."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def group_medians(values: Floats, group: Ints, groups: int) -> Floats:
    """The median of each group; NaN for an empty one."""
    offsets = np.append(0, np.cumsum(np.bincount(group, minlength=groups)))
    # Whole numbers sort ten times as fast as pairs, and boxes have few distinct sizes.
    distinct = np.unique(values)
    rank = np.searchsorted(distinct, values)
    ordered = np.append(distinct[np.sort(group << 32 | rank) & (2**32 - 1)], np.nan)
    return np.where(np.diff(offsets) > 0, sorted_medians(ordered, offsets), np.nan)


def sorted_medians(ordered: Floats, offsets: Ints) -> Floats:
    """The median of each group, where the values are already sorted within their groups."""
    twice_middle = offsets[:-1] + offsets[1:]
    return np.asarray((ordered[(twice_middle - 1) // 2] + ordered[twice_middle // 2]) / 2)


def group_extents(low: Floats, high: Floats, group: Ints, groups: int) -> tuple[Floats, Floats]:
    """The least `low` and the greatest `high` of each group."""
    lowest, highest = np.full(groups, np.inf), np.full(groups, -np.inf)
    np.minimum.at(lowest, group, low)
    np.maximum.at(highest, group, high)
    return lowest, highest


def order_in_groups(group: Ints, values: Numbers) -> Ints:
    """The indexes that sort the rows by group, and within each by value. Ties keep their order."""
    return np.argsort(_pairs(group, values), kind="stable")


class SortedGroups:
    """Binary search among rows that are sorted by group, and within each by value."""

    def __init__(self, group: Ints, values: Numbers) -> None:
        self._keys = _pairs(group, values)

    def search(self, group: Ints, values: Numbers, side: Literal["left", "right"] = "left") -> Ints:
        """The row at which each value would be inserted in its group, as `np.searchsorted`
        gives."""
        return parallel.by_rows(
            lambda rows: np.searchsorted(self._keys, _pairs(group[rows], values[rows]), side),
            len(values),
        )


def _pairs(group: Ints, values: Numbers) -> NDArray[np.complex128]:
    """An exact key for sorting by two columns. Complex numbers sort by their real part first."""
    pairs = np.empty(len(values), complex)
    pairs.real, pairs.imag = group, values
    return pairs


def first_true(flag: Bools, offsets: Ints) -> Ints:
    """The first flagged row of each group, or -1."""
    rows = np.append(np.flatnonzero(flag), len(flag))
    found = rows[np.searchsorted(rows, offsets[:-1])]
    return np.where(found < offsets[1:], found, -1)


def take_or(values: NDArray[Scalar], index: Ints, missing: float) -> NDArray[Scalar]:
    """`values[index]`, with `missing` where the index is -1."""
    if len(values) <= np.size(index):
        return np.append(values, missing)[index]
    return np.where(index < 0, missing, values[index])[()]  # without copying all for a few


def take_or_nan(values: Numbers, index: Ints) -> Floats:
    return take_or(values, index, np.nan).astype(float, copy=False)


def scatter(
    values: NDArray[Scalar], index: Ints, size: int, missing: float = np.nan
) -> NDArray[Scalar]:
    """An array of `size` missing values, with `values` put at `index`. Only floats can hold NaN."""
    spread = np.full(size, missing, np.result_type(values, missing))
    spread[index] = values
    return spread
