"""Splitting a paragraph into the words that are shown, pointed at and counted."""

import re
import unicodedata
from collections.abc import Mapping

from replay.semantics import tokens
from replay.semantics.space import segments

# A no-break space keeps its neighbours together. A zero-width space parts them, unseen.
_PIECE = re.compile("(?:[^\\s\u200b]|(?<=\\S)[\u00a0\u202f](?=\\S))+")
_TYPED_WORD = 4  # characters; where pieces are longer on average, the spaces do not mark words
_OPENING = ("Ps", "Pi")


def split(text: str, vocabulary: Mapping[str, int]) -> list[tuple[str, bool]]:
    """The words of a text, each with whether a space is shown before it.

    Chinese and Japanese are split at spaces if the user typed them between the words, and these
    are not shown. Otherwise they are split into words of the `vocabulary`, or else characters.
    """
    pieces = list(_PIECE.finditer(text))
    unspaced = [len(tokens.key(piece[0])) for piece in pieces if tokens.unspaced(piece[0])]
    typed = sum(unspaced) <= _TYPED_WORD * len(unspaced)
    words: list[tuple[str, bool]] = []
    for piece in pieces:
        first, *others = [piece[0]] if typed else _words_of(piece[0], vocabulary)
        spaced = bool(words) and text[piece.start() - 1] != "\u200b"
        hidden = spaced and tokens.unspaced(first) and tokens.unspaced(words[-1][0])
        words += [(first, spaced and not hidden), *((word, False) for word in others)]
    return words


def _words_of(piece: str, vocabulary: Mapping[str, int]) -> list[str]:
    """Text without spaces as words. Punctuation stays with its word, and Latin letters together."""
    if not tokens.unspaced(piece):
        return [piece]
    words = [""]
    for segment in segments(vocabulary, piece):
        last, opens = words[-1], unicodedata.category(segment[0]) in _OPENING
        latin = last[-1:].isalnum() and not tokens.unspaced(last[-1] + segment) and not opens
        begins = (segment[0].isalnum() or opens) and any(map(str.isalnum, last)) and not latin
        if begins:
            words.append(segment)
        else:
            words[-1] += segment
    return words
