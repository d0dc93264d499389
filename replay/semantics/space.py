"""A semantic space: a vector for each word it knows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from replay.arrays import Floats
from replay.phrases import counted
from replay.semantics import tokens

# Far below any difference that means something, and enough to make a tie a tie.
DECIMALS = 12


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """A semantic space: a vector for each word it knows.

    Examples
    --------
    >>> replay.Space.of({"mountain": [1, 0], "alpine": [3, 4]})
    <Space 'custom' of 2 words in 2 dimensions>
    """

    name: str
    checksum: str
    index: Mapping[str, int]  # a word's row in `table`
    table: NDArray[Any]  # (words, dimensions)
    scale: Floats  # a word's vector is its row times its scale
    function_words: frozenset[str] = field(default_factory=frozenset)  # that come with it
    listed_words: frozenset[str] | None = None  # a study's own list, which stands in for them

    def __repr__(self) -> str:
        size = f"{counted(len(self.index), 'word')} in {counted(self.table.shape[1], 'dimension')}"
        return f"<Space {self.name!r} of {size}>"

    @staticmethod
    def of(vectors: Mapping[str, Any], name: str = "custom") -> "Space":
        """A space from a mapping of words to vectors."""
        table = np.array(list(vectors.values()), float)
        index = {tokens.key(word): row for row, word in enumerate(vectors)}
        return Space(name, "", index, table, np.ones(len(table)))

    def vectors(self, texts: Iterable[str]) -> Floats:
        """(texts, dimensions) the sum of each text's words; all zeros if none is known."""
        found = [[row for word in text.split() for row in rows(self.index, word)] for text in texts]
        sums = np.zeros((len(found), self.table.shape[1]))
        # One pass for every text's first word, one for the second words, and so on.
        texts_left = [n for n, known in enumerate(found) if known]
        for place in range(max(map(len, found), default=0)):
            texts_left = [n for n in texts_left if len(found[n]) > place]
            added = np.array([found[n][place] for n in texts_left])
            vectors = self.table[added] * self.scale[added, None].astype(float)
            sums[texts_left] = sums[texts_left] + vectors if place else vectors
        return sums

    def is_function_word(self, token: str) -> bool:
        key = tokens.key(token)
        words = self.function_words if self.listed_words is None else self.listed_words
        return tokens.spellings(key)[0] in words or words.issuperset(tokens.parts(key) or [""])


NO_SPACE = Space("none", "", {}, np.zeros((0, 1)), np.zeros(0))


def rows(index: Mapping[str, int], token: str) -> list[int]:
    """The rows of a space's table that stand for a token: its own, or else its known parts'."""
    key = tokens.key(token)
    if (row := index.get(key)) is not None:
        return [row]
    for spelling in tokens.spellings(key):
        if spelling in index:
            return [index[spelling]]
    return [index[word] for part in tokens.parts(key) for word in _known_words(index, part)]


def _known_words(index: Mapping[str, int], part: str) -> list[str]:
    if whole := [spelling for spelling in tokens.spellings(part) if spelling in index]:
        return whole[:1]
    return (
        [word for word in segments(index, part) if word in index] if tokens.unspaced(part) else []
    )


def segments(index: Mapping[str, int], text: str) -> list[str]:
    """Chinese or Japanese text as known words, and the single characters between them.

    The split leaves the fewest characters out, in the fewest words.
    """
    # For each beginning of the text: the characters left out, the count of words, and where its
    # last segment starts.
    best = [(0, 0, 0)]
    for end in range(1, len(text) + 1):
        splits = [(best[-1][0] + 1, best[-1][1], end - 1)]
        for start in range(max(0, end - tokens.LONGEST_UNSPACED), end):
            if text[start:end] in index:
                splits.append((best[start][0], best[start][1] + 1, start))
        best.append(min(splits, key=lambda split: split[:2]))
    found, end = [], len(text)
    while end:
        found.append(text[best[end][2] : end])
        end = best[end][2]
    return found[::-1]


def unknown_words(index: Mapping[str, int], counts: Mapping[str, int]) -> dict[str, int]:
    """The tokens in `counts` that are words and that the space lacks, with their counts."""
    return {token: n for token, n in counts.items() if not rows(index, token) and is_word(token)}


def coverage(index: Mapping[str, int], counts: Mapping[str, int]) -> float:
    """The share of word tokens that are known. Numbers and bare punctuation are no words."""
    words = sum(n for token, n in counts.items() if is_word(token))
    return 1 - sum(unknown_words(index, counts).values()) / words if words else 0.0


def is_word(token: str) -> bool:
    return token.isalpha() or any(map(str.isalpha, token))


def unit(vectors: Floats) -> Floats:
    """The vectors scaled to length 1, row by row. A row of zeros becomes NaN."""
    norm = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.where(norm > 0, norm, np.nan)[:, None])
