"""A semantic space: a vector for each word it knows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from replay.models import tokens
from replay.study.ragged import Floats

# Far below any difference that means something, and enough to make a tie a tie.
DECIMALS = 12


@dataclass(frozen=True, eq=False)
class Space:
    name: str
    checksum: str
    index: Mapping[str, int]  # a word's row in `table`
    table: NDArray[Any]
    scale: Floats  # a word's vector is its row times its scale
    function_words: frozenset[str] = field(default_factory=frozenset)

    @staticmethod
    def of(vectors: Mapping[str, Any], name: str = "custom") -> "Space":
        """A space from a mapping of words to vectors."""
        table = np.array(list(vectors.values()), float)
        index = {tokens.key(word): row for row, word in enumerate(vectors)}
        return Space(name, "", index, table, np.ones(len(table)))

    def vectors(self, texts: Iterable[str]) -> Floats:
        """A row for each text: the sum of its words. All zeros if none is known."""
        found = [[row for word in text.split() for row in rows(self.index, word)] for text in texts]
        sums = np.zeros((len(found), self.table.shape[1]))
        # One pass for every text's first word, one for the second words, and so on.
        texts_left = [n for n, known in enumerate(found) if known]
        for place in range(max(map(len, found), default=0)):
            texts_left = [n for n in texts_left if len(found[n]) > place]
            added = [found[n][place] for n in texts_left]
            sums[texts_left] += self.table[added] * self.scale[added, None].astype(float)
        return sums

    def is_function_word(self, token: str) -> bool:
        key = tokens.key(token)
        return key in self.function_words or self.function_words.issuperset(
            tokens.parts(key) or [""]
        )


NO_SPACE = Space("none", "", {}, np.zeros((0, 1)), np.zeros(0))


def rows(index: Mapping[str, int], token: str) -> list[int]:
    """The token's own row, or else those of its known parts."""
    key = tokens.key(token)
    if key in index:
        return [index[key]]
    return [index[part] for part in tokens.parts(key) if part in index]


def unknown_words(index: Mapping[str, int], counts: Mapping[str, int]) -> dict[str, int]:
    return {token: n for token, n in counts.items() if not rows(index, token) and is_word(token)}


def coverage(index: Mapping[str, int], counts: Mapping[str, int]) -> float:
    """The share of word tokens that are known. Numbers and bare punctuation are no words."""
    words = sum(n for token, n in counts.items() if is_word(token))
    return 1 - sum(unknown_words(index, counts).values()) / words if words else 0.0


def is_word(token: str) -> bool:
    return any(map(str.isalpha, token))


def unit(vectors: Floats) -> Floats:
    """Rows of length 1; a row of zeros has no direction and becomes NaN."""
    norm = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.where(norm > 0, norm, np.nan)[:, None])
