import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph

import replay
from replay.study.study import Study
from replay.study.tables import Tables

TEXT = "\n".join([" ".join(["word"] * 16)] * 8)


def reading(lines, left=100, offset=0.0, tilt=0.0, seed=0):
    """Each line is read from left to right, and the recording is off by so many lines."""
    rng = np.random.default_rng(seed)
    line, across = np.repeat(lines, 9), np.tile(np.linspace(0.03, 0.95, 9), len(lines))
    y = 100 + 50 * (line + offset + tilt * across) + rng.normal(0, 2.5, len(line))
    return fixations(*zip(left + 790 * across, y, strict=True)), (line + 1).tolist()


@given(
    st.sampled_from([[0, 1], [0, 1, 2, 3], [0, 1, 2, 1, 2, 3], list(range(8))]),
    st.floats(-0.35, 0.35),
    st.floats(-0.7, 0.7),
    st.integers(0, 99),
)
def test_drift_is_corrected_though_the_reader_stops_early_or_rereads(lines, offset, tilt, seed):
    points, true = reading(lines, offset=offset, tilt=tilt, seed=seed)
    assert analyse(paragraph(TEXT), points, lines="auto").fixations["line"].tolist() == true


@given(st.lists(st.tuples(st.integers(100, 890), st.integers(0, 7)), min_size=1, max_size=30))
def test_fixations_exactly_on_lines_stay_there_however_the_reader_jumps(points):
    result = analyse(
        paragraph(TEXT), fixations(*[(x, 100 + 50 * line) for x, line in points]), lines="auto"
    )
    assert result.fixations["line"].tolist() == [line + 1 for _, line in points]


@given(st.lists(st.integers(38, 62), min_size=7, max_size=7), st.integers(-3, 3))
def test_uneven_line_spacing_never_moves_a_fixation_off_the_line_it_is_on(spacing, offset):
    levels, words = np.cumsum([100, *spacing]), paragraph(TEXT)
    centre = levels[(words["top"] - 90) // 50]
    points = fixations(*[(x, y + offset) for y in levels for x in (130, 500, 850)])
    result = analyse(words.assign(top=centre - 10, bottom=centre + 10), points, lines="auto")
    assert result.fixations["line"].tolist() == np.repeat(np.arange(1, 9), 3).tolist()


def test_paragraphs_side_by_side():
    (one, first), (other, second) = reading([0, 1, 2], tilt=0.4), reading([0, 1], 1100, 0.45, 0.4)
    words = [paragraph(TEXT), paragraph(TEXT, name="q", left=1100)]
    result = analyse(words, [one, other], lines="auto").fixations
    assert result["line"].tolist() == first + second
    assert result["paragraph"].tolist() == ["p"] * 27 + ["q"] * 18


def test_drift_does_not_carry_a_line_into_the_paragraph_below():
    two = "\n".join(TEXT.split("\n")[:2])
    points, _ = reading([0, 1], offset=0.2, tilt=0.7)
    words = [paragraph(two), paragraph(two, name="q", top=215)]
    assert set(analyse(words, points).fixations["paragraph"]) == {"p", "q"}
    assert set(analyse(words, points, lines="auto").fixations["paragraph"]) == {"p"}


def test_it_does_no_harm_on_the_simulated_example(example, analysed):
    assert analysed.fixations["line"].equals(
        replay.analyze(example, lines="nearest").fixations["line"]
    )


@pytest.mark.parametrize(
    ("share", "target"), [(1, 0.994), (0.2, 0.985), (0.4, 0.985), (0.6, 0.985), (0.8, 0.985)]
)
def test_it_agrees_with_carrs_correctors(data, share, target):
    study = replay.load(data / "studies" / "carr")
    by_trial = study.fixations.groupby("trial")
    cut = study.fixations[by_trial.cumcount() < by_trial["x"].transform("size") * share]
    table = replay.analyze(Study(Tables(study.words, cut.reset_index(drop=True)))).fixations.query(
        "human_line > 0"
    )
    right = table["line"] == table["human_line"]
    assert right.mean() >= target
    assert right.groupby(table["trial"]).mean().min() >= 0.9
