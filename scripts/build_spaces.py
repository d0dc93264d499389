"""Rebuilds the bundled spaces from their public sources, with the product's own calibration.

Needs wordfreq, spacy and sentence-transformers, and spaCy's en_core_web_lg and fr_core_news_md:

    python scripts/build_spaces.py OUT_DIR [--models DIR_OF_SPACY_MODELS]
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import spacy
import wordfreq
from sentence_transformers import SentenceTransformer

from replay.formats import spaces
from replay.semantics import calibration, tokens
from replay.semantics.space import Space

RECIPES = {
    "en": (50_000, "en_core_web_lg", "all-MiniLM-L6-v2"),
    "fr": (60_000, "fr_core_news_md", "paraphrase-multilingual-MiniLM-L12-v2"),
}
DIMENSIONS = 300


def build(language: str) -> Space:
    size, spacy_model, encoder = RECIPES[language]
    vocabulary = spacy.load(spacy_model).vocab
    common = [word for word in wordfreq.top_n_list(language, 2 * size) if word.isalpha()][:size]
    spellings: dict[str, str] = {}
    for word in common:
        if vocabulary.has_vector(word):
            spellings.setdefault(tokens.key(word), word)
    words = list(spellings.values())
    frequency = np.array([wordfreq.word_frequency(word, language) for word in words])
    tables = (
        np.array([vocabulary.get_vector(word) for word in words]),
        SentenceTransformer(f"sentence-transformers/{encoder}").encode(words, batch_size=256),
    )
    joined = np.hstack([calibration.whitened(table, frequency) for table in tables])
    weights = calibration.weights(frequency)
    vectors = calibration.principal(joined, frequency * weights, DIMENSIONS)[0]
    return Space(language, "", {key: row for row, key in enumerate(spellings)}, vectors, weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--models", help="a folder that holds spaCy's model packages")
    arguments = parser.parse_args()
    sys.path += [arguments.models] if arguments.models else []
    for language in RECIPES:
        spaces.write(build(language), arguments.out / f"{language}.npz")
