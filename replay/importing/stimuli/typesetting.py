"""Word boxes for those who have none, from the text and its font."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ImageFont

from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas
from replay.semantics import tokens

_FONTS = Path(__file__).resolve().parents[2] / "data" / "fonts"
MONO, SANS = (_FONTS / f"Liberation{name}-Regular.ttf" for name in ("Mono", "Sans"))
_MEASURING_SIZE = 1000  # hinted widths are whole pixels; measuring large avoids that
_BOUNDARY = "\u200b"  # Unicode's word boundary of no width
_WORD = re.compile(f"(\\s*){_BOUNDARY}?([^\\s{_BOUNDARY}]+)")


class _SetWord(NamedTuple):
    word: str
    start: float  # pixels from where its line begins
    end: float


@dataclass(frozen=True)
class Text:
    """A paragraph of a screen, with its own position if it has one."""

    path: Path
    text: str
    goal: str = ""
    paragraph: str = ""
    left: float = np.nan
    top: float = np.nan

    @property
    def lines(self) -> list[list[tuple[int, str]]]:
        """Each line's words, each with the number of spaces before it."""
        text = _with_word_boundaries(self.text) if tokens.unspaced(self.text) else self.text
        return [
            [(len(spaces), word) for spaces, word in _WORD.findall(line)]
            for line in text.splitlines()
        ]

    @property
    def words(self) -> list[str]:
        return [word for line in self.lines for _, word in line]

    @staticmethod
    def split(path: Path, text: str) -> list["Text"]:
        """Blank lines part the paragraphs."""
        return [Text(path, paragraph) for paragraph in re.split(r"\n\s*\n", text.strip())]


def _with_word_boundaries(text: str) -> str:
    """“|” or spaces part Chinese and Japanese words. With neither, each character is one."""
    text = text.replace("|", _BOUNDARY)
    if _BOUNDARY in text or any(
        tokens.unspaced(before) and tokens.unspaced(after)
        for before, after in re.findall(r"(\S) +(?=(\S))", text)
    ):
        return text
    # Punctuation stays with the character that it opens or closes.
    parted = (
        _BOUNDARY + character
        if tokens.unspaced(before + character)
        and (character.isalnum() or _opens(character))
        and not _opens(before)
        else character
        for before, character in pairwise(" " + text)
    )
    return "".join(parted)


def _opens(character: str) -> bool:
    return unicodedata.category(character) in ("Ps", "Pi")


def from_font(texts: list[Text], options: ImportOptions) -> Areas:
    """Lines are flush left, or flush right in a right-to-left script.

    A paragraph with no position of its own follows after one blank line.
    """
    font = _font(texts[0].path, options)
    height = sum(font.getmetrics()) * options.font_size / _MEASURING_SIZE
    paragraphs = [_wrapped(text, font, options) for text in texts]
    widest = max((line[-1].end for lines in paragraphs for line in lines if line), default=0)
    rows, names, top = [], [], options.text_top
    for number, (text, lines) in enumerate(zip(texts, paragraphs, strict=True), 1):
        left = options.text_left if np.isnan(text.left) else text.left
        top = top if np.isnan(text.top) else text.top
        right = left + (options.text_width or widest)
        backwards = tokens.mostly(tokens.right_to_left, text.words)
        for line in lines:
            for word, start, end in _with_other_script_turned(line, backwards):
                x0, x1 = (right - end, right - start) if backwards else (left + start, left + end)
                rows.append(
                    (word, round(x0, 2), round(top, 2), round(x1, 2), round(top + height, 2))
                )
                names.append(text.paragraph or str(number))
            top += options.line_spacing
        top += options.line_spacing
    return replace(Areas.of(rows), paragraphs=names if texts[0].paragraph else None)


def _font(text_file: Path, options: ImportOptions) -> ImageFont.FreeTypeFont:
    if not options.font_size or not options.line_spacing:
        raise InputError(
            f"{text_file}: to place its words, give a picture of the same name, or the font's "
            "size and the text's place (--font-size, --line-spacing, --text-left, --text-top)."
        )
    try:
        return ImageFont.truetype(options.font or MONO, _MEASURING_SIZE)
    except OSError:
        raise InputError(
            f"{options.font}: no such font. Give the path of a .ttf or .otf file."
        ) from None


def ems(text: str, font: ImageFont.FreeTypeFont) -> float:
    """The text's width in font sizes. Chinese and Japanese take one a character, in any font."""
    if not tokens.unspaced(text):
        return font.getlength(text) / font.size
    return sum(
        1.0 if tokens.unspaced(c) else ems(c, font) for c in unicodedata.normalize("NFC", text)
    )


def _wrapped(
    text: Text, font: ImageFont.FreeTypeFont, options: ImportOptions
) -> list[list[_SetWord]]:
    space = ems(" ", font) * options.font_size
    room = (options.text_width or np.inf) + 0.01  # a word that just fits must not be rounded out
    lines: list[list[_SetWord]] = []
    for typed in text.lines:
        lines.append([])
        end = 0.0
        for spaces, word in typed:
            start, width = end + spaces * space, ems(word, font) * options.font_size
            if start and start + width > room:
                lines.append([])
                start = 0.0
            end = start + width
            lines[-1].append(_SetWord(word, start, end))
    return lines


def _with_other_script_turned(line: list[_SetWord], backwards: bool) -> Iterator[_SetWord]:
    """A run of English words in a Hebrew line keeps its own direction, and the other way round."""

    def is_other(placed: _SetWord) -> bool:
        return any(map(str.isalpha, placed.word)) and tokens.right_to_left(placed.word) != backwards

    for other, group in groupby(line, is_other):
        run = list(group)
        mirror = run[0].start + run[-1].end
        for word, start, end in run:
            yield (
                _SetWord(word, mirror - end, mirror - start)
                if other
                else _SetWord(word, start, end)
            )
