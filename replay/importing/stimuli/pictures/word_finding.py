"""Word boxes from a picture of the screen, and its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from PIL import ImageFont

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.formats import limits
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog
from replay.importing.stimuli import paragraphs
from replay.importing.stimuli.pictures.alignment import InkMarks, align
from replay.importing.stimuli.pictures.ink import is_dot, read_ink
from replay.importing.stimuli.typesetting import MONO, SANS, Text, ems
from replay.phrases import counted
from replay.semantics import tokens

MOST_WORDS = 3000  # five times a dense page; matching takes time in the square of the words
_ACCENT = 0.3  # of a line's height: the most for a band of accents, and for the blank below it
_FARTHEST_LINE = 5  # line heights; quadruple spacing is nearer
# The shares of the ink that the text might account for. The rest would be titles and buttons.
_SHARES = (1.0, 0.88, 0.77, 0.66, 0.55)
# Blanks, as shares of the usual space.
_NARROWEST_SPACE = 0.5
_LIKELY_SPACE = 0.8
_LETTER_BLANK = 0.9  # the widest between two letters
_PUNCTUATION_BLANK = 1.25  # a full stop or a figure 1 leaves most of its cell empty
# A box's width against its word's, in characters.
_LETTERS_ERROR = 1.2, 0.3  # so many, and so many for each letter, in all but a few words
_FEW = 0.05
_FONT_ERROR = 1, 5  # so many, and so many times the median error, in any word
_CLOSE_ERROR = 0.8  # in either of two words that nearly touch
_HEADING = 1.1  # times the usual height and width
_DESCENDERS = 1.4  # a line with them is so much taller than one without
# For Chinese and Japanese.
_WIDEST_MARGIN = 0.9  # line heights of blank in a line's first or last cell
_SQUARE = 0.95, 1.35  # a cell's least and greatest width, in line heights
_MOST_CUT = 0.08  # the ink on the cells' edges, as a share of that in a usual column


@dataclass(frozen=True)
class _Page:
    """A picture's ink as runs of columns, line by line from the left."""

    ink: Bools
    box: Floats  # (runs, 4): left, top, right, bottom
    line: Ints
    blank: Floats  # pixels before each run; infinite where a line begins
    space: float  # about the narrowest blank between words, in pixels

    def joined(self, widest_blank: float) -> tuple[Floats, Ints]:
        """The boxes of runs that narrower blanks join, and the first run of each."""
        first = np.flatnonzero(self.blank >= widest_blank)
        box = self.box[first]
        box[:, 2] = self.box[np.append(first[1:], len(self.box)) - 1, 2]
        return box, first


def from_picture(
    path: Path, texts: list[Text], options: ImportOptions, log: ImportLog | None = None
) -> Areas:
    """Matches the words to the ink by their widths and the blanks between them.

    Ink that stands apart, such as a fixation dot, a title or a button, need not be in the text.
    """
    words = [word for text in texts for word in text.words]
    limits.check_count(path, len(words), MOST_WORDS, "words in a picture")
    page = _page(read_ink(path))
    box = None
    unspaced = tokens.mostly(tokens.unspaced, words)
    if page and words:
        box = _unspaced_boxes(page, texts) if unspaced else _spaced_boxes(page, words, options)
    if not page or box is None:
        lines = counted(int(page.line.max()) + 1 if page else 0, "line")
        raise InputError(
            f"{path}: the {counted(len(words), 'word')} given in {texts[0].path.name} cannot be "
            f"matched to its {lines}. The text must have every word of the picture's paragraphs, "
            "in order, and hyphenated as there"
            + (", with its line breaks. Vertical text is not read." if unspaced else ".")
            + " If it has, give the words' boxes in a table, or leave the picture out and give the "
            "font and the text's place (--font, --font-size, --line-spacing)."
        )
    if log and (unused := _unused(page, box)):
        log.note(f"the marks at {unused} are not in its text, and were left out.", path)
    names = [text.paragraph for text in texts for _ in text.words]
    return Areas(words, box, names if all(names) else None, picture=path)


def _unused(page: _Page, box: Floats) -> str:
    """Where the ink outside every word's box begins, on each line that has some."""
    ink = page.ink.copy()
    for left, top, right, bottom in np.round(box).astype(int):
        ink[top:bottom, max(left - 1, 0) : right + 1] = False
    starts = (
        f"({ink[top:bottom].any(axis=0).argmax()}, {top})" for top, bottom in _runs(ink.any(axis=1))
    )
    return ", ".join(starts)


def _page(ink: Bools) -> _Page | None:
    if not (bands := _bands(ink)):
        return None
    rows = [
        (left, top, right, bottom, line)
        for line, (top, bottom) in enumerate(bands)
        for left, right in _runs(ink[top:bottom].any(axis=0)).tolist()
    ]
    table = np.array(rows)
    box, line = table[:, :4].astype(float), table[:, 4]
    blank = np.where(ragged.run_starts(line), np.inf, box[:, 0] - np.roll(box[:, 2], 1))
    height = float(np.median(box[:, 3] - box[:, 1]))
    return _Page(ink, box, line, blank, _space(blank[np.isfinite(blank)], height))


def _runs(flags: Bools | np.bool_) -> Ints:
    """(runs, 2): where each run of True begins, and the place after its end."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _bands(ink: Bools) -> list[tuple[int, int]]:
    """Bands of inked rows. A thin one, of accents or vowel points, joins the nearer line."""
    bands = [(top, bottom) for top, bottom in _runs(ink.any(axis=1)).tolist()]
    thin = _ACCENT * max((bottom - top for top, bottom in bands), default=0)
    for n in reversed(range(len(bands))):
        top, bottom = bands[n]
        above = top - bands[n - 1][1] if n else np.inf
        below = bands[n + 1][0] - bottom if n + 1 < len(bands) else np.inf
        if bottom - top < thin > min(above, below):
            upper = n - 1 if above < below else n
            bands[upper : upper + 2] = [(bands[upper][0], bands[upper + 1][1])]
    return bands


def _space(blanks: Floats, line_height: float) -> float:
    """Blanks fall in two groups, between letters and between words: Otsu's threshold parts them."""
    # Gutters and wide spaces would draw the threshold up among the ordinary spaces.
    sizes = np.sort(np.minimum(blanks, line_height))
    if len(sizes) < 2:
        return line_height / 2
    narrow = np.arange(1, len(sizes))
    wide = len(sizes) - narrow
    sums = np.cumsum(sizes)[:-1]
    narrow_mean, wide_mean = sums / narrow, (sizes.sum() - sums) / wide
    best = (narrow * wide * (wide_mean - narrow_mean) ** 2).argmax()
    return float(np.percentile(sizes[best + 1 :], 25))


def _spaced_boxes(page: _Page, words: list[str], options: ImportOptions) -> Floats | None:
    rough = page.joined(_LIKELY_SPACE * page.space)[0]
    inked = (rough[:, 2] - rough[:, 0]).sum()
    letters = np.array([tokens.length(word) for word in words])
    backwards = tokens.mostly(tokens.right_to_left, words)
    # An f or a j can reach across its space, which then looks like a blank between letters.
    narrowest = [_NARROWEST_SPACE * page.space, *[1] * bool(_overhang(words).any())]
    orders = [
        marks
        for blank in narrowest
        for marks in _reading_orders(page, inked / letters.sum(), blank, backwards, options)
    ]
    fonts = [_widths(words, font) for font in (MONO, SANS)]
    for share, marks, widths in product(_SHARES, orders, fonts):
        character = share * inked / letters.sum()
        spans = align(marks, widths * share * inked / widths.sum(), character, page.space)
        if spans is None:
            continue
        ends = marks.box[spans]
        box = np.c_[ends[:, :, :2].min(axis=1), ends[:, :, 2:].max(axis=1)]
        close = marks.blank[spans[:, 0]] < _NARROWEST_SPACE * page.space
        if _blanks_fit(words, marks, spans, page.space) and _widths_fit(words, fonts, box, close):
            return np.asarray(box)
    return None


def _widths(words: list[str], font_file: Path) -> Floats:
    """The width of each word's ink in a font. A comma leaves most of its place empty."""
    font = ImageFont.truetype(font_file, 100)

    @cache
    def margins(letter: str) -> tuple[float, float]:
        mask, (offset, _) = font.getmask2(letter)
        left, _, right, _ = mask.getbbox() or (0, 0, font.getlength(letter), 0)
        return offset + left, font.getlength(letter) - offset - right

    inked = (font.getlength(word) - margins(word[0])[0] - margins(word[-1])[1] for word in words)
    return np.fromiter(inked, float).clip(1)


def _overhang(words: list[str]) -> Bools:
    """Which words may have next to no blank before them."""
    return np.array([a[-1] == "f" or b[0] in "jJf" for a, b in pairwise([" ", *words])])


def _reading_orders(
    page: _Page, character: float, narrowest: float, backwards: bool, options: ImportOptions
) -> Iterator[InkMarks]:
    """The marks paragraph by paragraph, then straight across the picture if that differs.

    Marks are parted by blanks of `narrowest` pixels or more.
    """
    rough, rough_first = page.joined(_LIKELY_SPACE * page.space)
    box, first = page.joined(narrowest)
    line = page.line[first]
    ahead = -1 if backwards else 1
    across = np.lexsort((ahead * rough[:, 0], page.line[rough_first]))
    paragraph = np.empty(len(rough), np.int64)
    paragraph[across] = paragraphs.infer(rough[across], character, options)[0]
    block = paragraph[np.searchsorted(rough_first, first, "right") - 1]
    by_block, by_line = (
        np.lexsort((ahead * box[:, 0], line, block)),
        np.lexsort((ahead * box[:, 0], line)),
    )
    yield _marks(page, box[by_block], block[by_block])
    if (by_block != by_line).any():
        yield _marks(page, box[by_line], block[by_line])


def _marks(page: _Page, box: Floats, block: Ints) -> InkMarks:
    left, top, right, bottom = box.T
    blank = np.maximum(left - np.roll(right, 1), np.roll(left, 1) - right)
    blank[ragged.run_starts(top, block)] = np.inf
    far_below = np.diff(top, prepend=top[0]) > _FARTHEST_LINE * np.median(bottom - top)
    omit_from = np.full(len(box), -1)
    ends_line = np.roll(np.isinf(blank), -1)
    for n in np.flatnonzero(np.isinf(blank) | ends_line):
        x0, y0, x1, y1 = box[n].astype(int)
        apart = min(blank[n], np.roll(blank, -1)[n]) >= _LIKELY_SPACE * page.space
        if apart and is_dot(page.ink[y0:y1, x0:x1]):
            omit_from[n] = n
    for start, stop in pairwise(ragged.run_offsets(ragged.run_starts(block) | far_below)):
        omit_from[stop - 1] = start
    return InkMarks(box, blank, omit_from)


def _blanks_fit(words: list[str], marks: InkMarks, spans: Ints, space: float) -> bool:
    """Whether the picture's blanks fall between the words, and nowhere else.

    With a word missing or added, one word holds a space or two are parted by none.
    """
    spaces = marks.blank[spans[:, 0]]
    if not np.isfinite(spaces).any():
        return True
    within = np.array([marks.blank[first + 1 : last + 1].max(initial=0) for first, last in spans])
    allowed = np.where([word.isalpha() for word in words], _LETTER_BLANK, _PUNCTUATION_BLANK)
    usual = np.percentile(spaces[np.isfinite(spaces)], 25)
    wide_enough = (spaces >= _NARROWEST_SPACE * usual) | _overhang(words)
    return bool(wide_enough.all() and (within <= allowed * min(usual, space)).all())


def _widths_fit(words: list[str], fonts: list[Floats], box: Floats, close: Bools) -> bool:
    """Whether each box is about as wide as its word, which fails if one is missing or added.

    `close` marks the words with no real space before them.
    """
    letters = np.array([tokens.length(word) for word in words])
    width, height = box[:, 2] - box[:, 0], box[:, 3] - box[:, 1]
    line = np.cumsum(ragged.run_starts(box[:, 1])) - 1
    size = np.bincount(line, width) / np.bincount(line, letters)
    usual = width.sum() / letters.sum()
    # A heading is both taller and wider than the rest, and is judged by its own size.
    heading = (height > _HEADING * np.median(height)) & (size[line] > _HEADING * usual)
    body = width[~heading].sum() / letters[~heading].sum()
    largest = body * _DESCENDERS * height / np.median(height)
    width = width / np.where(heading, np.minimum(size[line], largest), body)
    too_few = body > 2 * height.max()  # no font is so wide
    if (
        too_few
        or (abs(width - letters) > _LETTERS_ERROR[0] + _LETTERS_ERROR[1] * letters).mean() > _FEW
    ):
        return False
    strays = [abs(width - expected * np.median(width / expected)) for expected in fonts]
    # The better that either font explains the other boxes, the less one may stray.
    stray = min(strays, key=np.median)
    # A word that was added to the text could be cut from its neighbour, which is then too short.
    if (stray[close | np.roll(close, -1)] > _CLOSE_ERROR).any():
        return False
    ligatures = [len(re.findall("f(?=[fil])", word)) for word in words]
    return bool((stray - ligatures).max() <= _FONT_ERROR[0] + _FONT_ERROR[1] * np.median(stray))


def _unspaced_boxes(page: _Page, texts: list[Text]) -> Floats | None:
    """The word boxes of a text without spaces, from the grid that its characters stand on.

    Each typed line is one band of ink. None if no grid fits.
    """
    typed = [line for text in texts for line in text.lines if line]
    bands = page.joined(np.inf)[0]
    for first in range(len(bands) - len(typed) + 1):
        found = [_on_grid(page, *pair) for pair in zip(bands[first:], typed, strict=False)]
        if all(map(len, found)):
            return np.vstack(found)
    return None


def _on_grid(page: _Page, band: Floats, line: list[tuple[int, str]]) -> Floats:
    """The words' boxes, (words, 4); none unless a grid of characters fits the band's ink."""
    left, top, right, bottom = band
    font = ImageFont.truetype(MONO, 100)
    cells = [ems(c, font) for spaces, word in line for c in " " * spaces + word]
    edges = np.append(0, np.cumsum(cells))  # in character widths
    inked = page.ink[int(top) : int(bottom)].sum(axis=0)
    # The first and last characters do not fill their cells, least of all a comma or a bracket.
    margins = np.arange(0, _WIDEST_MARGIN * (bottom - top))
    starts, ends = (np.ravel(side) for side in np.meshgrid(left - margins, right + margins))
    size = (ends - starts) / edges[-1]
    grids = starts[:, None] + size[:, None] * edges
    cut = inked.take(np.round(grids).astype(int), mode="clip").mean(axis=1)
    square = (size > _SQUARE[0] * (bottom - top)) & (size < _SQUARE[1] * (bottom - top))
    cut = np.where(square, cut, np.inf)
    if cut.min() > _MOST_CUT * inked[int(left) : int(right)].mean():
        return np.zeros((0, 4))
    grid = grids[cut.argmin()].round(2)
    stops = np.cumsum([spaces + len(word) for spaces, word in line])
    return np.array(
        [
            (grid[stop - len(word)], top, grid[stop], bottom)
            for stop, (_, word) in zip(stops, line, strict=True)
        ]
    )
