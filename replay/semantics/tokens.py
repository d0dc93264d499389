"""How a word on the screen is matched with a word in a semantic space."""

import unicodedata
from functools import lru_cache


class _Table(dict[int, str]):
    """For `str.translate`: punctuation becomes a space, and invisible characters vanish."""

    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        self[code] = chr(code) if category[0] in "LMN" else "" if category == "Cf" else " "
        return self[code]


_BLANK_PUNCTUATION = _Table()
_SPELLINGS = str.maketrans(
    {"œ": "oe", "’": "'", "ʼ": "'", "‐": "-", "‑": "-", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"}
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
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


def length(token: str) -> int:
    """How many character cells the token takes: accents and vowel points take none."""
    if token.isascii():
        return len(token)
    composed = unicodedata.normalize("NFC", token)
    return max(1, sum(unicodedata.category(c) not in ("Mn", "Me", "Cf") for c in composed))


def right_to_left(token: str) -> bool:
    return any(unicodedata.bidirectional(c) in ("R", "AL") for c in token)
