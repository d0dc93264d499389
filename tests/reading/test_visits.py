"""Glances, visits and finishing."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph, values

LONG = "\n".join(["mountain forest valley glacier meadow"] * 4)
TOPS = {"A": 100, "B": 500, "C": 900}


def looking(path, texts=None, **settings):
    """Each letter is a fixation on that paragraph's first line, and a dot is off the text."""
    texts = dict.fromkeys(TOPS, LONG) | (texts or {})
    words = [paragraph(texts[n], name=n, top=top, goal="snow") for n, top in TOPS.items()]
    return analyse(words, fixations(*((120, TOPS.get(n, 3000)) for n in path)), **settings)


def visits(result):
    return list(zip(result.visits["paragraph"], result.visits["fixations"], strict=True))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("AAAABBAAA", [("A", 7)]),
        ("AAAABAB.BB", [("A", 5), ("B", 3)]),
        ("BBAAAC", [("A", 3)]),
        ("AAABBBAACCC", [("A", 3), ("B", 3), ("C", 3)]),
        ("AABA", [("A", 2), ("B", 1), ("A", 1)]),
    ],
)
def test_a_glance_neither_begins_nor_ends_a_visit(path, expected):
    assert visits(looking(path)) == expected


def test_a_glance_has_no_rank_and_adds_no_words_but_counts_for_reading_measures():
    result = looking("AAABA.")
    table = result.fixations
    assert values(table["rank"]) == [1, 2, 3, None, 4, None]
    assert values(table["glance"]) == [0, 0, 0, 1, 0, None]
    assert values(table["paragraph"]) == [*"AAABA", None]
    glanced = result.words.query("paragraph == 'B'")
    assert glanced["total_time"].sum() == 200 and glanced["processed_rank"].isna().all()


def test_an_item_of_a_list_is_visited_in_one_fixation():
    assert visits(looking("AAABCC", {"B": "fresh snow", "C": "dry rock"})) == [
        ("A", 3),
        ("B", 1),
        ("C", 2),
    ]


@given(st.text("ABC.", min_size=1, max_size=30), st.integers(0, 3))
def test_visits_agree_with_a_plain_reading_of_the_rule(path, glance):
    runs = [(name, len(list(run))) for name, run in groupby(path.replace(".", ""))]
    none_long, expected = all(length <= glance for _, length in runs), []
    for name, length in runs:
        if expected and expected[-1][0] == name:
            expected[-1] = name, expected[-1][1] + length
        elif length > glance or none_long:
            expected.append((name, length))
    assert visits(looking(path, glance=glance)) == expected


def reading(*words, mirrored=False, **settings):
    """One fixation on each of these words, in a paragraph of twenty long ones."""
    boxes = paragraph("\n".join(["extraordinarily " * 5] * 4), goal="snow")
    if mirrored:
        boxes = boxes.assign(left=2000 - boxes["right"], right=2000 - boxes["left"])
    x = boxes["right"] - 30 if mirrored else boxes["left"] + 30
    return analyse(boxes, fixations(*((x[n], boxes["top"][n] + 10) for n in words)), **settings)


@pytest.mark.parametrize("mirrored", [False, True])
def test_finishing_needs_most_of_the_words_or_three_fixations_in_the_ending(mirrored):
    def first_finished(*words, **settings):
        found = np.flatnonzero(reading(*words, mirrored=mirrored, **settings).fixations["finished"])
        return found[0] + 1 if len(found) else None

    assert first_finished(*range(18)) == 15
    assert first_finished(*range(18), finish_share=0.5) == 10
    assert first_finished(0, 5, 15, 16, 10, 17, 18, 0) == 7
    assert first_finished(0, 1, 15, 15, 15, 19, 19) is None


def test_a_peek_at_the_last_word_leaves_the_stop_a_stop():
    visit = reading(0, 1, 2, 3, 19).visits.iloc[0]
    assert (visit["reached_end"], visit["finished"]) == (1, 0)
