import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph, space_with, values

import replay
from replay.stopping.searcher import (
    Searcher,
    pi_from_utilities,
    prior_from_moments,
    search_length,
    searcher_summary,
)


@pytest.mark.parametrize(
    ("a", "b", "pi", "failure"),
    [
        (20, 10, "1/2", 10),
        (20, 10, "4/11", 25),
        (40, 20, "1/2", 20),
        (30, 10, 0.5, 20),
        (40, 20, "4/11", 50),
        (4, 2, "1/2", 2),
        (10, 20, "1/2", 0),
    ],
)
def test_the_papers_searchers_and_a_tie_quits(a, b, pi, failure):
    searcher = Searcher.of(a, b, pi)
    assert searcher.quits_on_failure == failure
    assert not searcher.after(0, failure).continues
    assert not failure or searcher.after(0, failure - 1).continues


def test_the_papers_numbers():
    assert float(Searcher().variance) == pytest.approx(0.00717, abs=5e-6)
    assert search_length(Searcher(), 0.04).before_success == pytest.approx(0.6648, abs=5e-5)
    assert search_length(Searcher.of(4, 2), 0.04).before_success == pytest.approx(0.9216)
    assert Searcher().line == (1, -10)


def test_the_prior_from_a_mean_and_sd_and_pi_from_utilities():
    a, b = prior_from_moments("1/2", "1/6")
    assert a == 4
    assert b == 4
    assert pi_from_utilities(10, -1, -3, 0) == Fraction(4, 11)
    with pytest.raises(replay.InputError, match="No Beta prior"):
        prior_from_moments(0.5, 0.5)


def test_the_density_integrates_to_one_around_the_mean():
    p = np.linspace(1e-6, 1 - 1e-6, 20001)
    assert np.trapezoid([Searcher().density(p), p * Searcher().density(p)], p) == pytest.approx(
        [1, 2 / 3]
    )


@given(
    st.integers(2, 6),
    st.integers(1, 3),
    st.sampled_from(["1/2", "4/11", "3/5"]),
    st.sampled_from([0.04, 0.2, 0.7]),
)
def test_search_length_agrees_with_every_sequence_spelled_out(a, b, pi, p):
    searcher, expected = Searcher.of(a, b, pi), np.zeros(10)
    for events in product((0, 1), repeat=9):
        ends = (
            n
            for n in range(10)
            if not searcher.after(sum(events[:n]), n - sum(events[:n])).continues
        )
        if (end := next(ends, None)) is not None:
            expected[end] += p ** sum(events) * (1 - p) ** (9 - sum(events))
    found = search_length(searcher, p)
    assert np.append(found.probability, np.zeros(10))[:10] == pytest.approx(expected)
    if p < searcher.pi:
        assert found.expected == pytest.approx(
            found.probability @ np.arange(len(found.probability))
        )


@pytest.mark.parametrize(
    ("density", "expected"), [(0.04, 10 / 0.92), (0.499, 5000), (0.5, None), (0.9, None), (0, 10)]
)
def test_expected_length_is_the_gamblers_ruin(density, expected):
    assert searcher_summary(Searcher(), density=density)["expected_length"] == pytest.approx(
        expected
    )


def test_the_command(run):
    status, out, _ = run(
        "kantor",
        "--a",
        20,
        "--b",
        10,
        "--pi",
        "4/11",
        "--events",
        "SFFNF",
        "--density",
        0.04,
        "--json",
    )
    found = json.loads(out)
    assert status == 0
    assert found["mean"] == 21 / 34
    assert found["continues"]
    assert found["quits_on_failure"] == 25
    assert found["variance"] == pytest.approx(21 * 13 / (34**2 * 35))
    assert found["p_quit_before_success"] == pytest.approx(0.96**25)


@pytest.mark.parametrize(
    "words",
    [
        ("--pi", "1"),
        ("--pi", "half"),
        ("--a", "0"),
        ("--a", "1e999999999"),
        ("--events", "SXF"),
        ("--density", "2"),
        ("--mean", "0.5"),
        ("--pi", "1/0"),
    ],
)
def test_bad_searchers_get_one_message(run, words):
    status, out, err = run("kantor", *words)
    assert status == 2
    assert out == ""
    assert err.count("\n") == 1


def test_words_are_events_once_and_function_words_and_unknown_words_are_neutral():
    plain = space_with(hit=0.25, miss=0.249, the=0.9)
    space = replay.Space("test", "", plain.index, plain.table, plain.scale, frozenset({"the"}))
    lines = [0, 0, 1, 2, 3, 4, 5, 6]
    result = analyse(
        paragraph("hit\nthe\nzzz\nmiss\nmiss\nmiss\nhit"),
        fixations(*[(110, 100 + 50 * n) for n in lines]),
        space,
        a=4,
        b=2,
    )
    assert result.fixations["successes"].tolist() == [1, 1, 1, 1, 1, 1, 1, 2]
    assert result.fixations["failures"].tolist() == [0, 0, 0, 0, 1, 2, 3, 3]
    assert values(result.visits["kantor_stop"]) == [7]


def test_paragraphs_are_events_on_their_first_visit_by_sim_or_by_label():
    words = [
        paragraph(w, name=w, top=100 + 300 * n).assign(relevance=r)
        for n, (w, r) in enumerate({"hit": "none", "half": "1", "miss": "moderate"}.items())
    ]
    points = fixations((110, 100), (110, 400), (110, 700), (110, 100))
    space = space_with(hit=0.6, half=0.1, miss=0)
    assert analyse(words, points, space).visits["event"].tolist() == list("SNFN")
    assert analyse(words, points, space, paragraph_events="relevance").visits[
        "event"
    ].tolist() == list("FSNN")
