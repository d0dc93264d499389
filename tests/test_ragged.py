"""The helpers for groups of rows, against plain loops."""

from bisect import bisect_left

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from replay import ragged

NUMBERS = st.sampled_from([-(2**40), -2, -1, 0, 1, 2, 2**31 - 1, 2**40])
SMALL = st.integers(-1, 3)
ROWS = st.lists(st.tuples(SMALL, NUMBERS | SMALL, SMALL), min_size=1, max_size=12)


@given(ROWS)
def test_group_ids_number_each_combination_as_it_appears(rows):
    seen = list(dict.fromkeys(rows))
    assert ragged.group_ids(*np.array(rows).T).tolist() == [seen.index(row) for row in rows]


@given(st.lists(SMALL, max_size=12))
def test_occurrence_counts_each_groups_rows(group):
    expected = [group[: n + 1].count(one) for n, one in enumerate(group)]
    assert ragged.occurrence(np.array(group, int)).tolist() == expected


@given(ROWS, ROWS, st.sampled_from([int, float]))
def test_ordering_and_searching_go_by_group_and_then_by_value(rows, wanted, kind):
    pairs = [row[:2] for row in rows]
    group, values = np.array(pairs).T
    order = ragged.order_in_groups(group, values.astype(kind))
    assert [pairs[n] for n in order] == sorted(pairs)
    in_group, of, _ = np.array(wanted).T
    found = ragged.SortedGroups(group[order], values[order].astype(kind)).search(in_group, of)
    assert found.tolist() == [bisect_left(sorted(pairs), row[:2]) for row in wanted]


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(-9, 9) | SMALL), max_size=12))
def test_medians_are_each_groups_own(rows):
    group, values = np.array(rows, float).reshape(-1, 2).T
    own = [[value for g, value in rows if g == n] for n in range(5)]
    expected = [np.median(some) if some else np.nan for some in own]
    np.testing.assert_array_equal(ragged.group_medians(values, group.astype(int), 5), expected)
