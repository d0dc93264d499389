"""Telling a screen's paragraphs apart by their layout."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from replay import ragged
from replay.analysis.plausibility import plausible_words
from replay.arrays import Floats, Ints
from replay.formats import limits
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog
from replay.reading.layout import find_lines, is_vertical
from replay.semantics import tokens

_GUTTER = 2.5  # character widths of blank that part two paragraphs on one line
_GUTTER_SPACES = 1.5  # and as many usual spaces, where the words stand wide apart
_WIDEST_SPACE = 8  # character widths; words that are all further apart are separate items
_BLANK_LINE = 1.4  # line pitches that part two paragraphs above each other


def with_paragraphs(path: Path, areas: Areas, options: ImportOptions, log: ImportLog) -> Areas:
    limits.check_count(path, len(areas.labels), limits.WORDS_ON_A_SCREEN, "words on a screen")
    if not areas.labels:
        return areas
    if areas.paragraphs and all(areas.paragraphs):
        named = ragged.group_ids(np.array(areas.paragraphs, object))
        return areas.take(_in_reading_order(areas, named, np.argsort(named, kind="stable"), log))
    if is_vertical(areas.labels, areas.box):
        return replace(areas, paragraphs=["1"] * len(areas.labels))  # for the gate to judge
    letters = np.array([tokens.length(label) for label in areas.labels])
    character = float(np.median((areas.box[:, 2] - areas.box[:, 0]) / letters))
    paragraph, order = infer(areas.box, character, options)
    order = _in_reading_order(areas, paragraph, order, log)
    most = limits.PARAGRAPHS_ON_A_SCREEN
    limits.check_count(path, paragraph.max() + 1, most, "paragraphs on a screen")
    goal, names, kept = tokens.parts(tokens.fold(areas.goal)), [], [order[:0]]
    for run in np.split(order, ragged.run_offsets(ragged.run_starts(paragraph[order]))[1:-1]):
        text = tokens.fold(" ".join(areas.labels[n] for n in run))
        said = tokens.parts(text)
        # "Goal: mountain tourism" on the screen is no paragraph to read.
        if goal and paragraph.any() and goal in (said, said[1:]):
            log.note("Boxes that hold the goal itself were left out.")
        else:
            kept.append(run)
            names += [_name(text)] * len(run)
    log.note("Paragraphs were inferred from the layout; the same words have the same id.")
    return replace(areas.take(np.concatenate(kept)), paragraphs=names)


def _in_reading_order(areas: Areas, paragraph: Ints, order: Ints, log: ImportLog) -> Ints:
    """The words in reading order. `order` lists them paragraph by paragraph.

    Where that cannot be the order of reading, as in a report that was saved while sorted, the boxes
    give it.
    """
    script = np.array([plausible_words.direction(label) for label in areas.labels])
    backward = plausible_words.backward_steps(areas.box[order].T, paragraph[order], script[order])
    if not backward.any():
        return order
    log.note("Words that were not listed in reading order were put in the order of their boxes.")
    along = (areas.box[:, 0] + areas.box[:, 2]) * np.where(
        np.bincount(paragraph, script) < 0, -1, 1
    )[paragraph]
    placed = np.lexsort((along, _lines(areas.box, paragraph)))
    return np.where(np.isin(paragraph[order], paragraph[order][backward]), placed, order)


def _name(text: str) -> str:
    """The same in every import."""
    opening = (part[:12] for part in tokens.parts(text)[:2])
    return "-".join([*opening, hashlib.sha256(text.encode()).hexdigest()[:6]])


def infer(box: Floats, character: float, options: ImportOptions) -> tuple[Ints, Ints]:
    """Each word's paragraph, and the words in reading order.

    Words on a line keep the order they came in, which may be right to left.
    """
    left, top, right, bottom = box.T
    x, y = (left + right) / 2, (top + bottom) / 2
    split_x, split_y = options.splits()
    cell = ragged.group_ids(np.searchsorted(split_x, x), np.searchsorted(split_y, y))
    piece = _pieces(box, cell, np.inf if options.paragraphs == "one" else character)
    starts, ends = ragged.group_extents(left, right, piece, piece.max() + 1)
    level = ragged.group_medians(y, piece, len(starts))
    if options.paragraphs == "auto":
        paragraph = _stack(starts, ends, level, cell[np.unique(piece, return_index=True)[1]])[piece]
    else:
        paragraph = cell if options.paragraphs == "one" else piece
    paragraph = ragged.group_ids(paragraph)
    return paragraph, np.argsort(_lines(box, paragraph), kind="stable")


def _lines(box: Floats, group: Ints) -> Ints:
    return find_lines(box.T, group, group.max() + 1)[0]


def _pieces(box: Floats, cell: Ints, character: float) -> Ints:
    """Runs of words on one line, with no wide blank among them."""
    left, right, row = box[:, 0], box[:, 2], _lines(box, cell)
    order = np.lexsort((left, row))
    new, blank = ragged.run_starts(row[order]), left[order] - np.roll(right[order], 1)
    spaces = blank[~new & (blank <= _WIDEST_SPACE * character)]
    # One blank alone could as well be a gutter.
    usual_space = np.percentile(spaces, 50, method="lower") if len(spaces) > 1 else 0
    new |= blank > max(_GUTTER * character, _GUTTER_SPACES * usual_space)
    return ragged.scatter(np.cumsum(new) - 1, order, len(row), 0)


def _stack(starts: Floats, ends: Floats, level: Floats, cell: Ints) -> Ints:
    """Joins pieces that lie one line above each other."""
    below = []
    for n in range(len(starts)):
        overlap = (starts < ends[n]) & (ends > starts[n]) & (cell == cell[n]) & (level > level[n])
        drop = np.where(overlap, level - level[n], np.inf)
        below.append((np.flatnonzero(overlap & (drop <= 1.1 * drop.min())), drop.min()))
    drops = [drop for pieces, drop in below if len(pieces)]
    pitch = np.percentile(drops, 25, method="lower") if drops else 0
    label = np.arange(len(starts))
    for n, (pieces, drop) in enumerate(below):
        if drop <= _BLANK_LINE * pitch:
            label[np.isin(label, label[pieces])] = label[n]
    return label
