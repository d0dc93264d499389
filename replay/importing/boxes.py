"""Word boxes for those who have none: from a font, or from a picture of the screen."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageFont

from replay.errors import InputError
from replay.importing import paragraphs
from replay.importing.options import ImportOptions
from replay.importing.records import Areas
from replay.models import tokens
from replay.study.ragged import Bools, Ints

_BUNDLED = Path(__file__).resolve().parents[1] / "data" / "fonts" / "LiberationMono-Regular.ttf"
_MOST_PIXELS = 50_000_000


@dataclass(frozen=True)
class Text:
    """A paragraph of a screen, with its own position if it has one."""

    path: Path
    text: str
    goal: str = ""
    paragraph: str = ""
    left: float = np.nan
    top: float = np.nan


def from_font(texts: list[Text], options: ImportOptions) -> Areas:
    """Left-aligned; a paragraph with no position of its own follows after one blank line."""
    if not options.font_size or not options.line_spacing:
        raise InputError(
            f"{texts[0].path}: to place its words, give a picture of the same name, or the font's "
            "size and the text's place (--font-size, --line-spacing, --text-left, --text-top)."
        )
    try:
        # Hinted widths are whole pixels; measuring large and scaling down avoids that.
        font = ImageFont.truetype(options.font or _BUNDLED, 1000)
    except OSError:
        raise InputError(
            f"{options.font}: no such font. Give the path of a .ttf or .otf file."
        ) from None
    scale, rows, names, top = options.font_size / 1000, [], [], options.text_top
    height, space = sum(font.getmetrics()) * scale, font.getlength(" ") * scale
    for number, text in enumerate(texts, 1):
        left = options.text_left if np.isnan(text.left) else text.left
        top = top if np.isnan(text.top) else text.top
        for line in text.text.splitlines():
            at = 0.0
            for word in line.split(" "):
                width = font.getlength(word) * scale
                if at and options.text_width and at + width > options.text_width + 0.01:
                    at, top = 0.0, top + options.line_spacing
                if word.strip():
                    x, y = round(left + at, 2), round(top, 2)
                    rows.append((word.strip(), x, y, round(x + width, 2), round(y + height, 2)))
                    names.append(text.paragraph or str(number))
                at += width + space
            top += options.line_spacing
        top += options.line_spacing
    return replace(Areas.of(rows), paragraphs=names if texts[0].paragraph else None)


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
        found += [(left, top, right, bottom) for left, right in edges][
            :: -1 if tokens.right_to_left(words[0]) else 1
        ]
    if len(found) != len(words):
        raise mismatch
    box, letters = np.array(found, float), np.array([tokens.length(word) for word in words])
    character = (box[:, 2] - box[:, 0]).sum() / letters.sum()
    box = box[paragraphs.infer(box, character, options)[1]]
    if (abs((box[:, 2] - box[:, 0]) / character - letters) > 1.2 + 0.3 * letters).mean() > 0.05:
        raise mismatch
    names = [text.paragraph for text in texts for _ in text.text.split()]
    return Areas(words, box, names if all(names) else None, picture=path)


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
