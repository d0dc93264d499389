"""Word boxes for those who have none, from the text and its font."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import ImageFont

from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas

_FONTS = Path(__file__).resolve().parents[2] / "data" / "fonts"
MONO, SANS = (_FONTS / f"Liberation{name}-Regular.ttf" for name in ("Mono", "Sans"))


@dataclass(frozen=True)
class Text:
    """A paragraph of a screen, with its own position if it has one."""

    path: Path
    text: str
    goal: str = ""
    paragraph: str = ""
    left: float = np.nan
    top: float = np.nan

    @staticmethod
    def split(path: Path, text: str) -> list["Text"]:
        """Blank lines part the paragraphs."""
        return [Text(path, paragraph) for paragraph in re.split(r"\n\s*\n", text.strip())]


def from_font(texts: list[Text], options: ImportOptions) -> Areas:
    """Left-aligned; a paragraph with no position of its own follows after one blank line."""
    if not options.font_size or not options.line_spacing:
        raise InputError(
            f"{texts[0].path}: to place its words, give a picture of the same name, or the font's "
            "size and the text's place (--font-size, --line-spacing, --text-left, --text-top)."
        )
    try:
        # Hinted widths are whole pixels; measuring large and scaling down avoids that.
        font = ImageFont.truetype(options.font or MONO, 1000)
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
