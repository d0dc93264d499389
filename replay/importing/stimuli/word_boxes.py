"""From a screen's areas, whatever they hold, to a box for each word."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np

from replay import ragged
from replay.analysis.plausibility import plausible_words
from replay.analysis.result_tables import REGION
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.importing.records import Areas, ImportLog
from replay.phrases import quoted
from replay.semantics import tokens

_LONGEST_MEAN_WORD = 15  # letters; runs that are longer on average are lines
_MISFIT = 0.15  # of a character's width, by which boxes may stray from a fixed-width grid
_COVERED = 0.85  # of a word's box, by a region; padding overlaps less
_MOST_REGIONS = 0.4  # of the boxes


def as_words(areas: Areas, text: list[str], log: ImportLog) -> Areas:
    """Blank and empty boxes are dropped, and boxes of single characters are joined.

    `text` has the screen's words, if the user gave them.
    """
    corners = areas.box[:, :2], areas.box[:, 2:]
    box = np.c_[np.minimum(*corners), np.maximum(*corners)]
    sound = np.flatnonzero((box[:, 2:] > box[:, :2]).all(axis=1))
    listed = [(areas.labels[n], *box[n].tolist()) for n in sound]
    distinct = np.unique(ragged.group_ids(np.fromiter(listed, object)), return_index=True)[1]
    areas = replace(areas, box=box).take(sound[distinct])
    characters = _are_characters(areas.labels)
    blanks = ("", "_") if characters and "" not in areas.labels else ("",)
    kept = np.flatnonzero([label not in blanks for label in areas.labels])
    if not len(kept):
        return areas.take(kept)
    if characters or (text and _are_characters(areas.labels, unspaced=True)):
        return _joined(areas, kept, _word_starts(areas, kept, text, log))
    areas = _without_regions(areas.take(kept), log)
    return _one_box_a_word(areas)


def are_words(labels: list[str]) -> bool:
    """Whether boxes with these labels hold words, and not regions, lines or nothing."""
    odd = (plausible_words.is_region(label) or plausible_words.is_line(label) for label in labels)
    return any(labels) and 2 * sum(odd) <= len(labels) and not all(map(str.isdigit, labels))


def _are_characters(labels: list[str], unspaced: bool = False) -> bool:
    """Whether boxes with these labels hold single characters, to be joined into words.

    In Chinese and Japanese, nothing in the boxes says where a word ends.
    """
    single = [label for label in labels if not label or tokens.length(label) == 1]
    return len(single) >= max(3, 0.9 * len(labels)) and tokens.unspaced("".join(single)) == unspaced


def _touch(box: Floats) -> Bools:
    """For each box, whether it goes on from the one before it, on the same line."""
    left, top, right, bottom = box.T
    gap = np.maximum(left - np.roll(right, 1), np.roll(left, 1) - right)
    same_line = abs(np.diff(top + bottom, prepend=np.inf)) < bottom - top
    return np.asarray(same_line & (gap < 0.4 * np.median(right - left)))


def _word_starts(areas: Areas, kept: Ints, text: list[str], log: ImportLog) -> Bools:
    """For each of the `kept` characters, whether it begins a word."""
    box, letters = areas.box[kept], [areas.labels[n] for n in kept]
    touch: Bools = _touch(box) & (np.diff(kept, prepend=-1) == 1)
    if tokens.fold("".join(letters)) == tokens.fold("".join(text)):
        ends = np.cumsum([len(tokens.fold(word)) for word in text])
        before = np.cumsum([0, *(len(tokens.fold(letter)) for letter in letters[:-1])])
        return np.isin(before, ends) | ~touch
    if tokens.unspaced("".join(letters)):
        log.warn("Characters stayed apart where the text given does not spell the same.")
        return np.ones(len(kept), bool)
    runs = np.diff(ragged.run_offsets(~touch))
    spaced = len(kept) < len(areas.labels) or (~touch[1:] & _same_line(box)).any()
    if spaced or (runs.mean() <= _LONGEST_MEAN_WORD and _is_even(box)):
        return ~touch
    if (starts := _shared_spaces(box, touch, letters)) is None:
        raise InputError(
            f"{areas.source}: the boxes of {quoted([''.join(letters[:30])])}… are single letters, "
            "and nothing shows where their words end. Add the text, in a .txt file of the "
            "screen's name, or import word boxes."
        )
    log.warn("Boxes of letters had no spaces. Words were parted where the boxes are wider.")
    return starts


def _same_line(box: Floats) -> Bools:
    return np.asarray(abs(np.diff(box[:, 1] + box[:, 3])) < (box[:, 3] - box[:, 1])[1:])


def _is_even(box: Floats) -> bool:
    width = box[:, 2] - box[:, 0]
    return bool(np.ptp(width) < 2 * _MISFIT * width.min())


def _shared_spaces(box: Floats, touch: Bools, letters: list[str]) -> Bools | None:
    """In a fixed-width font, a letter's box is wider by the part of a space that it was given."""
    width = box[:, 2] - box[:, 0]
    narrow = np.percentile(width, 25)
    extra = width / width[width < 1.2 * narrow].mean() - 1
    begins, ends = ~touch, np.roll(~touch, -1)
    # Who has the space shows at a line's ends, and at punctuation, which ends a word.
    closing = np.array([letter in ",.;:!?" for letter in letters]) & ~ends
    to_last = (extra[closing] > 0.5).any() or (extra[ends] > 0.5).any()
    to_first = (extra[np.roll(closing, 1)] > 0.5).any() or (extra[begins] > 0.5).any()
    shares = [0.5, *([1.0] if to_last > to_first else [0.0] if to_first > to_last else [])]
    misfit, starts = min((_best_spaces(extra, touch, s) for s in shares), key=lambda fit: fit[0])
    return starts if misfit < _MISFIT and len(starts) / starts.sum() <= _LONGEST_MEAN_WORD else None


def _best_spaces(extra: Floats, touch: Bools, share: float) -> tuple[float, Bools]:
    """The spaces that best explain the extra widths, if the letter before a space has this share
    of it; and the typical width left unexplained. It is Viterbi's algorithm over two states."""
    cost, choices = [0.0, 0.0], []  # so far, without and with a space before the next letter
    for width, first in zip(extra.tolist(), ~touch, strict=True):
        # A line may or may not be padded at its ends.
        paid = [min(cost)] * 2 if first else cost
        options = [
            [paid[a] + (width - a * (1 - share) - b * share) ** 2 for a in (0, 1)] for b in (0, 1)
        ]
        choices.append(([int(pair[1] < pair[0]) for pair in options], int(cost[1] < cost[0])))
        cost = [min(pair) for pair in options]
    starts, state = np.zeros(len(extra), bool), int(cost[1] < cost[0])
    for n in reversed(range(len(extra))):
        best, of_line_before = choices[n]
        starts[n] = best[state] or not touch[n]
        state = best[state] if touch[n] else of_line_before
    return math.sqrt(min(cost) / len(extra)), starts


def _joined(areas: Areas, kept: Ints, starts: Bools, spell: bool = True) -> Areas:
    """Join characters' boxes into words', each with its first character's other values."""
    first = np.flatnonzero(starts)
    words = areas.take(kept[first])
    if spell:
        runs = np.split(kept, first[1:])
        words.labels[:] = ["".join(areas.labels[n] for n in run) for run in runs]
    words.box[:, :2] = np.minimum.reduceat(areas.box[kept, :2], first)
    words.box[:, 2:] = np.maximum.reduceat(areas.box[kept, 2:], first)
    return words


def _one_box_a_word(areas: Areas) -> Areas:
    """Merge the boxes of a table that has a row for each character, labelled with its word."""
    same_line, starts, at = np.append(False, _same_line(areas.box)), list[int](), 0
    line = np.cumsum(~same_line).tolist()
    for (label, _), run in groupby(zip(areas.labels, line, strict=True)):
        count, letters = len(list(run)), len(label)
        # “that that” is two words, whether or not its spaces have rows.
        size = next((n for n in (letters, letters + 1) if count % n == 0), count)
        starts += range(at, at + count, size)
        at += count
    # One word alone is told from a row of placeholders by having a row for each letter.
    alone = len(set(areas.labels)) == 1 and at != len(areas.labels[0])
    if at < 3 or len(starts) > 0.7 * at or alone:
        return areas
    return _joined(areas, np.arange(at), np.isin(np.arange(at), starts), spell=False)


def _without_regions(areas: Areas, log: ImportLog) -> Areas:
    """An area that lies over words is no word. One over a part of the text names their region."""
    box, count = areas.box, len(areas.box)
    size, centre = (box[:, 2:] - box[:, :2]).prod(axis=1), (box[:, :2] + box[:, 2:]) / 2
    # A word follows or leads its neighbour in the list along a line. An added area does neither.
    step = np.sign(np.diff(centre[:, 0], prepend=centre[0, 0]))
    follows = np.append(False, _same_line(box)) & (step == (-1 if step.sum() < 0 else 1))
    apart = ~(follows | np.roll(follows, -1))
    under: dict[int, Bools] = {}
    for n in np.flatnonzero(apart | (size > 2 * np.median(size))).tolist():
        shared = (np.minimum(box[n, 2:], box[:, 2:]) - np.maximum(box[n, :2], box[:, :2])).clip(0)
        covered = (shared.prod(axis=1) > _COVERED * size) & (np.arange(count) != n)
        covered[list(under)] &= size[list(under)] < size[n]
        if covered.sum() > (0 if apart[n] else 1):
            under[n] = covered
    if len(under) > _MOST_REGIONS * count + 1:  # rather the words of several screens
        under = {n: covered for n, covered in under.items() if covered.sum() > 3}
    if not under:
        return areas
    names = (areas.labels[n] for n in under)
    log.list_names("Areas that lie over words were not taken as words: {}.", names)
    words, region = np.delete(np.arange(count), list(under)), np.full(count, None, object)
    for n in sorted(under, key=lambda n: -size[n]):
        if not under[n][words].all():
            region[under[n]] = areas.labels[n]
    columns = {REGION: region} if any(region[words]) else {}
    return replace(areas, columns=columns | areas.columns).take(words)
