"""The geometry of the stimuli: paragraphs, their lines and the extent of each word's characters.

A *block* is a paragraph as it stands on one screen. Blocks with the same id and words share a
*text*, which is the paragraph that a reader remembers.
"""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.semantics import tokens
from replay.study.tables import BOX, Tables

SINGLE_LINE_PITCH = 4  # character widths
_LONG_WORD = 4  # letters; set across, it is never twice as high as wide


@dataclass(frozen=True)
class Words:
    """All the words, in reading order, block by block. Arrays are (words,); positions are
    pixels."""

    rows: Ints  # of the word table
    token: Ints  # into the vocabulary
    whole_token: Ints  # for similarity: a word hyphenated over two lines is whole at its first part
    block: Ints
    line: Ints
    box: Floats  # (4, words): left, top, right, bottom
    left: Floats  # of the characters
    right: Floats


@dataclass(frozen=True)
class Lines:
    """All the lines, top to bottom, block by block. Arrays are (lines,); positions are pixels."""

    block: Ints
    y: Floats
    left: Floats
    right: Floats


@dataclass(frozen=True)
class Blocks:
    """All the blocks, screen by screen. Arrays are (blocks,); positions are pixels."""

    name: Any
    screen: Ints
    text: Ints
    words: Ints  # (blocks + 1,) offsets
    lines: Ints  # (blocks + 1,) offsets
    character: Floats  # a character's width
    pitch: Floats  # from one line to the next
    direction: Ints  # 1, or -1 for right to left
    left: Floats
    right: Floats
    top: Floats  # the centre of the first line
    bottom: Floats


@dataclass(frozen=True)
class Layout:
    """Where the words, lines and blocks of all a study's screens lie."""

    vocabulary: list[str]
    words: Words
    lines: Lines
    blocks: Blocks
    screen_blocks: Ints  # (screens + 1,) offsets

    def words_of(self, screen: Any) -> tuple[Any, Any]:
        """The first word of a screen, and one past its last."""
        words = self.blocks.words
        return words[self.screen_blocks[screen]], words[self.screen_blocks[screen + 1]]


def lay_out(tables: Tables, boxes: str) -> Layout:
    """Work out the layout from a study's word boxes.

    `boxes` is the setting that says where a word's characters lie in its box.
    """
    rows, block, block_screen = _blocks(tables)
    offsets = ragged.group_offsets(block, len(block_screen))
    token, whole_token = tables.tokens.shown[rows], tables.tokens.whole[rows]
    vocabulary = tables.tokens.vocabulary
    unspaced = np.array([tokens.unspaced(word) for word in vocabulary], bool)[token]
    letters = np.array([tokens.length(word) for word in vocabulary], float)[token]
    box = np.array([tables.words[name].to_numpy(float)[rows] for name in BOX])

    line, line_block, line_y = find_lines(box, block, len(block_screen))
    line_offsets = ragged.group_offsets(line_block, len(block_screen))
    centre = (box[0] + box[2]) / 2
    character = _character_width(box, letters, unspaced, block, line, len(block_screen))
    direction = _direction(centre, block, line, [vocabulary[t] for t in token[offsets[:-1]]])
    half = letters * character[block] / 2
    if boxes != "centred":
        flush_left = (direction[block] > 0) == (boxes == "space-after")
        centre = np.where(flush_left, box[0] + half, box[2] - half)
    words = Words(rows, token, whole_token, block, line, box, centre - half, centre + half)

    line_left, line_right = ragged.group_extents(words.left, words.right, line, len(line_y))
    below = np.flatnonzero(~ragged.run_starts(line_block))
    pitch = ragged.group_medians(
        line_y[below] - line_y[below - 1], line_block[below], len(character)
    )
    name = tables.words["paragraph"].array.take(rows[offsets[:-1]])
    blocks = Blocks(
        name,
        block_screen,
        _texts(name.tolist(), vocabulary, token, offsets),
        offsets,
        line_offsets,
        character,
        np.where(np.isnan(pitch), SINGLE_LINE_PITCH * character, pitch),
        direction,
        *ragged.group_extents(line_left, line_right, line_block, len(character)),
        top=line_y[line_offsets[:-1]],
        bottom=line_y[line_offsets[1:] - 1],
    )
    screen_blocks = ragged.group_offsets(block_screen, len(tables.screens.offsets) - 1)
    lines = Lines(line_block, line_y, line_left, line_right)
    return Layout(vocabulary, words, lines, blocks, screen_blocks)


def _blocks(tables: Tables) -> tuple[Ints, Ints, Ints]:
    """The word table's rows block by block, each word's block, and each block's screen."""
    screens = tables.screens
    screen = ragged.group_of_rows(screens.offsets)
    block = ragged.group_ids(screen, ragged.group_ids(tables.words["paragraph"])[screens.rows])
    order = np.argsort(block, kind="stable")
    return screens.rows[order], block[order], screen[ragged.first_rows(block)]


def find_lines(box: Floats, block: Ints, blocks: int) -> tuple[Ints, Ints, Floats]:
    """Group (4, words) boxes into lines. Returns each word's line, and each line's block and y.

    Boxes are on one line while their centres lie within half a box's height of each other.
    """
    y = (box[1] + box[3]) / 2
    height = ragged.group_medians(box[3] - box[1], block, blocks)
    order = ragged.order_in_groups(block, y)
    block, y = block[order], y[order]
    first = ragged.run_starts(block)
    first[1:] |= np.diff(y) > height[block[1:]] / 2
    line = ragged.scatter(np.cumsum(first) - 1, order, len(order), 0)
    return line, block[first], ragged.sorted_medians(y, ragged.run_offsets(first))


def is_vertical(words: list[str], box: Floats) -> bool:
    """Whether the text runs down the screen. `box` is (words, 4), in reading order.

    Most words then stand right under the one before; but so they do in a list of one word a
    line, whose boxes are not upright.
    """
    left, top, right, bottom = box.T
    width, height = right - left, bottom - top
    under = (abs(np.diff(left + right)) < width[1:]) & (np.diff(top) > height[:-1] / 2)
    if len(under) < 2 or under.mean() <= 0.5:
        return False
    letters = np.array([tokens.length(word) for word in words])
    upright = np.where(
        [tokens.unspaced(word) for word in words],
        height > width * (letters - 0.5),
        (letters >= _LONG_WORD) & (height > 2 * width),
    )
    return bool(upright.mean() > 1 / 3)


def _character_width(
    box: Floats, letters: Floats, unspaced: Bools, block: Ints, line: Ints, blocks: int
) -> Floats:
    """(blocks,) the width of a character, in pixels.

    It comes from the distance between neighbouring words' centres, which the boxes' padding does
    not change.
    """
    after = np.flatnonzero(~ragged.run_starts(line))
    centre = (box[0] + box[2]) / 2
    spaces = ~(unspaced[after] | unspaced[after - 1])
    cells = (letters[after] + letters[after - 1]) / 2 + spaces
    width = ragged.group_medians(
        abs(centre[after] - centre[after - 1]) / cells, block[after], blocks
    )
    alone = np.flatnonzero(~(width > 0)[block])
    of_box = ragged.group_medians((box[2] - box[0])[alone] / letters[alone], block[alone], blocks)
    return np.where(width > 0, width, of_box)


def _direction(centre: Floats, block: Ints, line: Ints, first_words: list[str]) -> Ints:
    """(blocks,) 1 if the words run left to right, or -1. For single words, the script decides."""
    after = np.flatnonzero(~ragged.run_starts(line))
    steps = np.sign(centre[after] - centre[after - 1])
    direction = np.sign(np.bincount(block[after], steps, len(first_words))).astype(int)
    for undecided in np.flatnonzero(direction == 0):
        direction[undecided] = -1 if tokens.right_to_left(first_words[undecided]) else 1
    return direction


def _texts(names: list[str], vocabulary: list[str], token: Ints, offsets: Ints) -> Ints:
    """(blocks,) each block's text: a number shared by blocks with the same id and words."""
    composed = np.array([unicodedata.normalize("NFC", word) for word in vocabulary], object)
    same = ragged.group_ids(composed).astype(np.int32)[token]
    seen: dict[tuple[str, bytes], int] = {}
    spans = zip(names, offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
    return np.array(
        [seen.setdefault((n, same[a:b].tobytes()), len(seen)) for n, a, b in spans], int
    )
