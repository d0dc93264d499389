"""Groups of rows held as flat arrays and offsets, so that a group is a slice."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Ints = NDArray[Any]
Floats = NDArray[Any]
Bools = NDArray[Any]


def changes(*keys: NDArray[Any]) -> Bools:
    """True at the first row, and wherever a key differs from the row before."""
    changed = np.zeros(len(keys[0]), bool)
    changed[:1] = True
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return changed


def offsets_of(first: Bools) -> Ints:
    """Where each group starts, and where the last one ends."""
    return np.append(np.flatnonzero(first), len(first))


def owners(offsets: Ints) -> Ints:
    """The group of every row."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def bounds(group: Ints, groups: int) -> Ints:
    """The offsets of sorted group numbers; a group may be empty."""
    return np.searchsorted(group, np.arange(groups + 1))


def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every index in every range, with the number of its range: (range, index)."""
    counts = ends - starts
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (ends - np.cumsum(counts))[owner]


def members(offsets: Ints, group: Ints) -> Iterator[tuple[Ints, Ints]]:
    """For k = 0, 1, …: the rows whose group has a k-th member, and that member."""
    rows = np.arange(len(group))
    member, end = offsets[group], offsets[group + 1]
    while (left := member < end).any():
        rows, member, end = rows[left], member[left], end[left]
        yield rows, member
        member = member + 1


def codes(*keys: Any) -> Ints:
    """One number for each combination of the keys, in order of appearance."""
    code = pd.factorize(keys[0])[0]
    for key in keys[1:]:
        other, values = pd.factorize(key)
        code = pd.factorize(code * (len(values) + 1) + other)[0]
    return np.asarray(code)


def firsts(code: Ints) -> Ints:
    """The first row of each number that `codes` gave."""
    return np.flatnonzero(changes(np.maximum.accumulate(code)))


def running_total(values: NDArray[Any], first: Bools) -> NDArray[Any]:
    """A cumulative sum that starts again at each group."""
    total = np.cumsum(values)
    return np.asarray(total - (total - values)[first][np.cumsum(first) - 1])


def occurrence(group: Ints) -> Ints:
    """1 for the first row of each group, 2 for its second, wherever the rows stand."""
    return np.asarray(pd.Series(group).groupby(group, sort=False).cumcount() + 1)


def medians(values: Floats, group: Ints, groups: int) -> Floats:
    """The median of each group; NaN for an empty one."""
    edges = np.append(0, np.cumsum(np.bincount(group, minlength=groups)))
    ordered = np.append(np.sort(group + 1j * values).imag, np.nan)
    middle = edges[:-1] + edges[1:]
    both = ordered[(middle - 1) // 2] + ordered[middle // 2]
    return np.where(np.diff(edges) > 0, both / 2, np.nan)


def extents(low: Floats, high: Floats, group: Ints, groups: int) -> tuple[Floats, Floats]:
    """The least `low` and the greatest `high` of each group."""
    lowest, highest = np.full(groups, np.inf), np.full(groups, -np.inf)
    np.minimum.at(lowest, group, low)
    np.maximum.at(highest, group, high)
    return lowest, highest


def search(
    group: Ints, value: Floats, in_group: Ints, of: Floats, side: Literal["left", "right"] = "left"
) -> Ints:
    """`searchsorted` inside groups. Complex numbers sort by real part first, and stay exact."""
    return np.searchsorted(group + 1j * value, in_group + 1j * of, side)


def first_true(flag: Bools, offsets: Ints) -> Ints:
    """The first flagged row of each group, or -1."""
    rows = np.append(np.flatnonzero(flag), len(flag))
    found = rows[np.searchsorted(rows, offsets[:-1])]
    return np.where(found < offsets[1:], found, -1)


def pick(values: NDArray[Any], index: Ints, missing: Any = np.nan) -> NDArray[Any]:
    """`values[index]`, where -1 stands for a missing value."""
    return np.append(values, missing)[index]


def scatter(values: NDArray[Any], index: Ints, size: int, missing: Any = np.nan) -> NDArray[Any]:
    """An array of `size` missing values, with `values` put at `index`."""
    spread = np.full(size, missing, np.result_type(values, missing))
    spread[index] = values
    return spread
