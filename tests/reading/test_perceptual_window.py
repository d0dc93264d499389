"""science: which words a fixation processes."""

import pytest
from making import analyse, fixations, paragraph, values


def processed(words, x, y=100, **settings):
    table = analyse(words, fixations((x, y)), **settings).words
    return table["word"][table["processed_rank"].notna()].tolist()


# "abcdef" spans 200 to 260, so its first third ends at 220.
LINE = paragraph("aaaaaaaaa abcdef bbbbbbbbbbbb cc")


@pytest.mark.parametrize(
    ("x", "counts"), [(139.9, False), (140, True), (240, True), (260, True), (260.1, False)]
)
def test_a_word_needs_its_first_third_or_last_two_thirds_and_edges_are_inside(x, counts):
    assert ("abcdef" in processed(LINE, x)) == counts


def test_a_window_inside_a_long_word_processes_nothing():
    assert processed(paragraph("a" * 30 + " b"), 170) == []


def test_the_window_stays_on_its_line_and_in_its_paragraph():
    words = [paragraph("one two\nsix ten"), paragraph("far", name="q", left=200)]
    assert processed(words, 150) == ["one", "two"]


def test_the_window_is_mirrored_for_right_to_left_text():
    mirrored = LINE.assign(left=1000 - LINE["right"], right=1000 - LINE["left"])
    for x in (139.9, 140, 260, 260.1, 330):
        assert processed(mirrored, 1000 - x) == processed(LINE, x)


def test_a_single_hebrew_word_is_right_to_left():
    assert analyse(paragraph("שלום"), fixations((120, 100))).trace.layout.blocks.direction == [-1]


@pytest.mark.parametrize(
    ("boxes", "before", "after"),
    [("centred", 5, 5), ("space-before", 10, 0), ("space-after", 0, 10)],
)
def test_boxes_that_take_in_the_spaces_give_the_same_words(boxes, before, after):
    wide = LINE.assign(left=LINE["left"] - before, right=LINE["right"] + after, top=75, bottom=125)
    for x in (139.9, 140, 260, 260.1):
        assert processed(wide, x, boxes=boxes) == processed(LINE, x)


def test_reach_is_one_and_a_half_pitches_up_and_down_and_one_sideways():
    points = [
        (120, 25),
        (120, 24.9),
        (120, 225),
        (120, 225.1),
        (50, 100),
        (49.9, 100),
        (220, 126),
        (220.1, 100),
    ]
    result = analyse(paragraph("one two\nsix ten"), fixations(*points))
    assert values(result.fixations["line"]) == [1, None, 2, None, 1, None, 2, None]


def test_a_single_lines_pitch_is_four_characters():
    result = analyse(paragraph("one two"), fixations((120, 160), (120, 160.1)))
    assert values(result.fixations["line"]) == [1, None]


def test_a_fixation_off_the_text_has_no_rank_and_does_not_end_the_visit():
    result = analyse(LINE, fixations((120, 100), (120, 700), (float("nan"), 100), (220, 100)))
    assert values(result.fixations["rank"]) == [1, None, None, 2]
    assert result.visits["fixations"].tolist() == [2]


def test_onestop_has_19_pixels_a_character(data):
    import replay

    blocks = replay.analyze(replay.load(data / "studies" / "onestop")).trace.layout.blocks
    assert set(blocks.character) == {19}


@pytest.mark.parametrize(("lower", "lines"), [(10, [1, 1]), (11, [1, 2])])
def test_boxes_are_on_one_line_within_half_their_height(lower, lines):
    words = paragraph("snow ice")
    words.loc[1, ["top", "bottom"]] += lower
    assert analyse(words, fixations((110, 100))).words["line"].tolist() == lines
