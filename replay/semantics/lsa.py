"""Latent Semantic Analysis: log-entropy weights, and the leading singular vectors."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from replay.arrays import Floats
from replay.progress import Progress, silent
from replay.semantics import tokens
from replay.semantics.space import Space, is_word
from replay.semantics.svd import leading_vectors
from replay.semantics.train_options import TrainOptions

FEWEST_PASSAGES = 3  # in which a term must occur


class TooSmall(Exception):
    """The corpus is too small to train on. The message says what it lacks."""


@dataclass(frozen=True)
class Counts:
    """How often each term of a corpus occurs in each passage, as a sparse matrix."""

    terms: list[str]
    matrix: Any  # passages × terms

    @property
    def frequency(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=0, dtype=float))


def count(batches: Iterable[list[str]]) -> Counts:
    """Count the terms in batches of passages.

    Terms are matched as a study's words are, but each spelling is worked out only once.
    """
    terms: dict[str, int] = {}
    terms_of: dict[str, list[int]] = {}
    blocks = []
    for batch in batches:
        words = pc.utf8_split_whitespace(pa.array(batch, pa.large_string()))
        coded = words.flatten().dictionary_encode()
        found = []
        for spelling in coded.dictionary.to_pylist():
            if (known := terms_of.get(spelling)) is None:
                parts = filter(is_word, tokens.parts(tokens.fold(spelling)))
                known = terms_of[spelling] = [terms.setdefault(part, len(terms)) for part in parts]
            found.append(known)
        flat = np.array([term for known in found for term in known], np.int32)
        to_terms = _ones(flat, np.cumsum([0, *map(len, found)]), len(terms))
        blocks.append(
            _ones(coded.indices.to_numpy(), words.offsets.to_numpy(), len(found)) @ to_terms
        )
    for block in blocks:
        block.resize(block.shape[0], len(terms))
    return Counts(list(terms), sparse.vstack(blocks, "csr"))


def _ones(columns: Any, offsets: Any, width: int) -> Any:
    data = np.ones(len(columns), np.float32), columns, offsets.astype(np.int32)
    return sparse.csr_array(data, shape=(len(offsets) - 1, width))


def weighted(counts: Counts) -> tuple[list[str], Floats, Any, Floats]:
    """Drop the rare terms, and apply log-entropy weights.

    Returns the terms kept, their frequencies, the matrix of log(1 + tf) × g, and the weights g.
    """
    kept = np.bincount(counts.matrix.indices, minlength=len(counts.terms)) >= FEWEST_PASSAGES
    matrix = counts.matrix[:, kept]
    counts = Counts(list(compress(counts.terms, kept)), matrix[np.diff(matrix.indptr) > 0])
    matrix, frequency = counts.matrix, counts.frequency
    share = matrix.data / frequency[matrix.indices]
    entropy = -np.bincount(matrix.indices, share * np.log(share), len(counts.terms))
    weight = np.maximum(1 - entropy / np.log(max(matrix.shape[0], 2)), 0)
    matrix.data = (np.log1p(matrix.data) * weight[matrix.indices]).astype(np.float32)
    return counts.terms, frequency, matrix, weight


def train(
    batches: Iterable[list[str]], options: TrainOptions, progress: Progress = silent
) -> Space:
    """Train an LSA space on batches of passages. Raises `TooSmall` if they will not do."""
    dimensions = options.dimensions
    words, frequency, matrix, weight = weighted(count(batches))
    pa.default_memory_pool().release_unused()
    passages, terms = matrix.shape
    if min(passages, terms) < (fewest := max(2 * dimensions, 20)):
        raise TooSmall(
            f"the corpus is too small: {dimensions} dimensions need {fewest} passages, and as many "
            f"words that occur in {FEWEST_PASSAGES} or more, and it has {passages:,} and "
            f"{terms:,}. Add text (the paper used 24 million words), or ask for fewer dimensions."
        )
    vectors = leading_vectors(matrix, dimensions, options.seed, progress)
    if options.fold_in == "centred":
        # Unrelated text then scores about 0, as the paper's constants presume.
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        vectors -= (frequency * weight / (frequency @ weight)).astype(np.float32) @ vectors
    order = np.argsort(-frequency, kind="stable").tolist()
    return Space("lsa", "", {words[n]: n for n in order}, vectors, weight)
