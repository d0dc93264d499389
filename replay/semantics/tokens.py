"""How a word on the screen is matched with a word in a semantic space."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from replay.study.hyphenation import LINE_BREAK


class _Table(dict[int, str]):
    """A table for `str.translate` that blanks punctuation and drops invisible characters."""

    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        self[code] = chr(code) if category[0] in "LMN" else "" if category == "Cf" else " "
        return self[code]


_BLANK_PUNCTUATION = _Table()
_SPELLINGS = str.maketrans(
    {"œ": "oe", "’": "'", "ʼ": "'", "‐": "-", "‑": "-", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"}
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
LONGEST_UNSPACED = 8  # characters in a Chinese or Japanese word; nearly all have four or fewer
# Their punctuation and kana, the ideographs, and the full-width forms.
_UNSPACED = re.compile(
    "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60\U00020000-\U0003ffff]"
)


def fold(text: str) -> str:
    """The text in the spelling of a space's keys."""
    return unicodedata.normalize("NFC", text.lower()).translate(_SPELLINGS)


def parts(text: str) -> list[str]:
    """The runs of letters and digits in folded text."""
    return text.translate(_BLANK_PUNCTUATION).split()


@lru_cache(maxsize=200_000)
def key(token: str) -> str:
    """The token without case or surrounding punctuation."""
    text = fold(token)
    if text.isalnum():
        return text
    found = parts(text)
    return text[text.find(found[0]) : text.rfind(found[-1]) + len(found[-1])] if found else ""


def spellings(key: str) -> tuple[str, ...]:
    """The forms under which a space may know the key whole, the likeliest first."""
    if LINE_BREAK not in key:
        # Word lists often have ss for ß.
        return (key,) if key.isascii() else (key, key.replace("ß", "ss"))
    return *spellings(key.replace(LINE_BREAK, "")), key.replace(LINE_BREAK, "-")


def length(token: str) -> int:
    """How many character cells the token takes: accents and vowel points take none."""
    if token.isascii():
        return len(token)
    composed = unicodedata.normalize("NFC", token)
    return max(1, sum(unicodedata.category(c) not in ("Mn", "Me", "Cf") for c in composed))


def right_to_left(token: str) -> bool:
    return not token.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in token)


def unspaced(text: str) -> bool:
    """Whether text has Chinese or Japanese characters, which are written without spaces."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def mostly(test: Callable[[str], bool], words: list[str]) -> bool:
    """Whether most of the words that have letters pass the test, such as `right_to_left`."""
    passed = [test(word) for word in words if any(map(str.isalpha, word))]
    return sum(passed) > len(passed) / 2
