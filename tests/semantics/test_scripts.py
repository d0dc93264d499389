"""Text without spaces, words hyphenated over a line break, and vertical text."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import WORD_COLUMNS, analyse, fixations, paragraph, space_with, study_of, write

import replay
from replay.formats import spaces
from replay.reading import layout
from replay.semantics.space import rows

CHINESE = ["山区", "旅游", "每年", "吸引", "很多", "的", "外国", "游客", "前来", "观光"]


def chinese(words=CHINESE, goal="山区旅游"):
    """Characters are 24 px wide, from x = 100."""
    edges = 100 + 24 * np.cumsum([0, *map(len, words)])
    boxes = [("s", goal, "p", w, edges[n], 88, edges[n + 1], 112) for n, w in enumerate(words)]
    return pd.DataFrame(boxes, columns=WORD_COLUMNS)


def lay_out(words):
    return layout.lay_out(study_of(words, fixations((110, 100))).tables, "centred")


@given(st.lists(st.sampled_from([*CHINESE, "博物馆", "ひらがな"]), min_size=2, max_size=12))
def test_a_chinese_character_is_as_wide_as_it_stands(words):
    assert lay_out(chinese(words)).blocks.character.tolist() == [24]


def test_the_window_covers_twelve_chinese_characters():
    found = analyse(chinese(list("山区旅游每年吸引很多外国游客前来")), fixations((220, 100)))
    assert found.fixations["words"].tolist() == [12]


def test_a_chinese_goal_is_split_into_known_words(tmp_path):
    folder = write(tmp_path / "study", chinese(["游客"]), fixations((110, 100)))
    (folder / "zh.vec").write_text("山区 1 0\n旅游 0 1\n游客 1 1\n", "utf-8")
    assert replay.analyze(replay.load(folder), space=folder / "zh.vec").fixations[
        "sim"
    ].tolist() == [1]


def test_splitting_prefers_the_words_that_leave_nothing_out():
    assert rows({"研究生": 0, "研究": 1, "生命": 2}, "研究生命") == [1, 2]


def test_a_large_file_keeps_the_words_inside_a_chinese_goal():
    assert spaces.keys_of(["山区旅游"]) >= {"山区", "旅游"}


def sims(text, space, *points):
    return analyse(paragraph(text), fixations(*points), space).fixations["sim"].tolist()


@pytest.mark.parametrize("hyphen", ["-", "\u2010", "\u00ad"])
def test_a_hyphenated_word_counts_whole_at_its_first_part(hyphen):
    space = space_with(mountain=0.6, moun=0.1, tain=-0.5)
    found = sims(f"moun{hyphen}\ntain,", space, (110, 100), (110, 150))
    assert found == pytest.approx([0.6, 0.6])


def test_the_second_part_alone_adds_nothing():
    assert np.isnan(sims("moun-\ntain", space_with(mountain=0.6, tain=0.5), (110, 150))[0])


def test_a_compound_keeps_its_own_hyphen():
    space = space_with(**{"pop-art": 0.7, "pop": 0.1, "art": 0.2})
    assert sims("pop-\nart", space, (110, 100)) == pytest.approx([0.7])


@pytest.mark.parametrize("text", ["pre- and post", "ice -\nand snow", "1914-\n1918"])
def test_other_hyphens_join_nothing(text):
    tables = study_of(paragraph(text), fixations((110, 100))).tables
    assert [tables.tokens.vocabulary[n] for n in tables.tokens.whole] == text.split()


def test_a_file_of_vectors_keeps_the_rejoined_word():
    tables = study_of(paragraph("moun-\ntain"), fixations((110, 100))).tables
    assert "mountain" in spaces.keys_of(tables.token_counts)


@pytest.mark.parametrize("words", [CHINESE, list("山区旅游"), ["turned", "on", "their", "side"]])
def test_vertical_text_is_noticed(words):
    across = chinese(words)
    down = across.assign(left=across.top, right=across.bottom, top=across.left, bottom=across.right)
    assert layout.is_vertical(words, down.iloc[:, 4:].to_numpy(float))
    assert not layout.is_vertical(words, across.iloc[:, 4:].to_numpy(float))


def test_a_list_of_one_word_a_line_is_not_vertical_text():
    words = paragraph("snow\nice\nrock\npeak")
    assert not layout.is_vertical(words["word"].tolist(), words.iloc[:, 4:].to_numpy(float))


@pytest.mark.parametrize(
    "text",
    ["3 2\nsnow 1 0\nice 0 1\n", "3 2\nsnow 1 0\nice 0 1\nrock 1", "snow 1 0\nice 0 1\nrock 1"],
)
def test_a_vector_file_that_is_cut_short_is_refused(tmp_path, text):
    (tmp_path / "a.vec").write_text(text)
    with pytest.raises(replay.InputError, match="ends after 2 of 3 words"):
        spaces.read(tmp_path / "a.vec", {"snow"})


def test_a_fasttext_model_is_named_with_the_way_out(tmp_path):
    (tmp_path / "cc.bin").write_bytes(b"\xba\x16\x4f\x2f\x0c\0\0\0" + bytes(200))
    with pytest.raises(replay.InputError, match=r"fastText model.*\.vec"):
        spaces.read(tmp_path / "cc.bin", {"snow"})
