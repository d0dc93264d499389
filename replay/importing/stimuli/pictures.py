"""Word boxes from a picture of the screen, and its text."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageFont

from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas
from replay.importing.stimuli import paragraphs
from replay.importing.stimuli.typesetting import MONO, SANS, Text
from replay.semantics import tokens

_MOST_PIXELS = 50_000_000


def from_picture(path: Path, texts: list[Text], options: ImportOptions) -> Areas:
    """The widest blanks in the picture's lines are the spaces between the text's words."""
    words = [word for text in texts for word in text.text.split()]
    ink = _ink(path)
    bands = _lines(ink)
    marks = [_runs(ink[top:bottom].any(axis=0)) for top, bottom in bands]
    blanks = np.sort(np.concatenate([[np.inf], *(m[1:, 0] - m[:-1, 1] for m in marks)]))[::-1]
    spaces = len(words) - len(bands)
    mismatch = InputError(
        f"{path}: its {len(bands)} lines do not hold the {len(words)} words given in "
        f"{texts[0].path.name}. The text must have every word of the picture, in order."
    )
    if not bands or not 0 <= spaces < len(blanks):
        raise mismatch
    found = []
    for (top, bottom), runs in zip(bands, marks, strict=True):
        breaks = np.flatnonzero(runs[1:, 0] - runs[:-1, 1] >= blanks[spaces])
        edges = zip(runs[np.r_[0, breaks + 1], 0], runs[np.r_[breaks, -1], 1], strict=True)
        line = [(left, top, right, bottom) for left, right in edges]
        found += line[::-1] if tokens.right_to_left(words[0]) else line
    if len(found) != len(words):
        raise mismatch
    box = np.array(found, float)
    character = (box[:, 2] - box[:, 0]).sum() / sum(map(tokens.length, words))
    box = box[paragraphs.infer(box, character, options)[1]]
    too_few = character > 2 * (box[:, 3] - box[:, 1]).max()
    if too_few or _misfit(words, (box[:, 2] - box[:, 0]) / character):
        raise mismatch
    names = [text.paragraph for text in texts for _ in text.text.split()]
    return Areas(words, box, names if all(names) else None, picture=path)


def _misfit(words: list[str], widths: Floats) -> bool:
    """With a word missing or added, some box's width, in characters, is far from its word's."""
    letters = np.array([tokens.length(word) for word in words])
    if (abs(widths - letters) > 1.2 + 0.3 * letters).mean() > 0.05:
        return True
    strays = []
    for path in (MONO, SANS):
        font = ImageFont.truetype(path, 1000)
        expected = np.array([max(font.getlength(word), 1) for word in words])
        strays.append(abs(widths - expected * np.median(widths / expected)))
    # The better that either font explains the other boxes, the less one may stray.
    stray = min(strays, key=np.median)
    ligatures = [len(re.findall("f(?=[fil])", word)) for word in words]
    return bool((stray - ligatures).max() > 1 + 5 * np.median(stray))


def _ink(path: Path) -> Bools:
    try:
        with Image.open(path) as picture:
            if picture.width * picture.height > _MOST_PIXELS:
                raise ValueError(f"over {_MOST_PIXELS:,} pixels")
            grey, opacity = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA")), 2, 0)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{path}: this picture cannot be read ({error}). Save it as PNG."
        ) from None
    grey = opacity if np.median(opacity) < 128 else grey
    contrast = abs(grey.astype(np.int16) - np.bincount(grey.ravel()).argmax())
    return np.asarray(contrast > 0.35 * contrast.max())


def _runs(flags: Any) -> Ints:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _lines(ink: Bools) -> list[tuple[int, int]]:
    """Bands of inked rows. A thin one, of accents or dots, joins the band below it."""
    runs = _runs(ink.any(axis=1))
    tallest, bands = np.diff(runs).max(initial=0), list[tuple[int, int]]()
    for top, bottom in runs.tolist():
        if bands and bands[-1][1] - bands[-1][0] < 0.3 * tallest > top - bands[-1][1]:
            top = bands.pop()[0]
        bands.append((top, bottom))
    return bands
