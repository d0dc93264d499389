"""Putting word vectors on the paper's scale, where unrelated text scores about 0."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from replay.arrays import Floats
from replay.errors import InputError
from replay.semantics.space import Space, coverage, unit, unknown_words
from replay.study.tables import Tables

DIMENSIONS = 256
FAR_FROM_ZERO = 0.1
_SMOOTHING = 0.001
_SAMPLE = 200  # screens


def weights(frequency: Floats) -> Floats:
    """Each word's weight in a sum, from its share of running text. Common words count little."""
    return np.asarray(_SMOOTHING / (_SMOOTHING + frequency))


def _zipf(words: int) -> Floats:
    frequency = 1 / (np.arange(words) + 2.7)
    return np.asarray(frequency / frequency.sum())


def principal(vectors: Floats, mass: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """Centre (words, dimensions) vectors and turn them to their leading principal axes.

    `mass` is each word's weight. Returns the vectors along at most `dimensions` axes, and the SD
    along each axis.
    """
    share = (mass / mass.sum()).astype(vectors.dtype)
    centred = vectors - share @ vectors
    variance, axes = np.linalg.eigh(((centred * share[:, None]).T @ centred).astype(float))
    kept = np.flatnonzero(variance > 1e-6 * variance[-1])[::-1][:dimensions]
    return centred @ axes[:, kept].astype(vectors.dtype), np.sqrt(variance[kept])


def whitened(vectors: Floats, frequency: Floats) -> Floats:
    """(words, dimensions) vectors with the mean and covariance of running text taken out.

    `frequency` is each word's share of such text. The rows come back with length 1.
    """
    along, sd = principal(np.nan_to_num(unit(vectors)), frequency * weights(frequency), DIMENSIONS)
    return np.nan_to_num(unit(along / sd.astype(along.dtype)))


def calibrated(space: Space, counts: Mapping[str, float] | None = None) -> Space:
    """A copy of a space on the paper's scale: whitened, with common words weighted down.

    `counts` are the words' counts in a corpus. Without them, frequencies follow from the order of
    the words, by Zipf's law.
    """
    words = list(space.index)
    if len(words) < max(100, 2 * min(space.table.shape[1], DIMENSIONS)):
        raise InputError(
            f"{space.name}: {len(words)} words are too few to calibrate. Give the whole space."
        )
    # Words of equal frequency are often in order too, so neighbours would prove nothing.
    spaced = words[:: len(words) // 40]
    if counts is None and np.mean([a <= b for a, b in pairwise(spaced)]) > 0.85:
        raise InputError(
            f"{space.name}: its words are in alphabetical order, which says nothing of how common "
            "they are. Give some text to count them in: replay space calibrate --corpus."
        )
    frequency = (
        _zipf(len(words)) if counts is None else np.array([counts.get(w, 0) + 0.5 for w in words])
    )
    frequency /= frequency.sum()
    vectors = whitened(space.table[list(space.index.values())].astype(np.float32), frequency)
    vectors = principal(vectors, frequency * weights(frequency), DIMENSIONS)[0]
    return Space(
        space.name, "", {word: row for row, word in enumerate(words)}, vectors, weights(frequency)
    )


@dataclass(frozen=True)
class SpaceCheck:
    """What to know of a space before trusting its results on a study."""

    words: float  # the share known
    goal_words: float
    unknown: dict[str, int]  # the commonest first
    unrelated: float  # the mean sim of text that has nothing to do with the goal

    @property
    def needs_calibration(self) -> bool:
        return bool(abs(self.unrelated) > FAR_FROM_ZERO)


def check_space(space: Space, tables: Tables) -> SpaceCheck:
    """Measure how much of a study a space knows, and how near 0 it scores unrelated text."""
    unknown = unknown_words(space.index, tables.token_counts)
    goal_words = dict.fromkeys(" ".join(tables.presentations.goals[1]).split(), 1)
    return SpaceCheck(
        coverage(space.index, tables.token_counts),
        coverage(space.index, goal_words) if goal_words else np.nan,
        dict(sorted(unknown.items(), key=lambda item: -item[1])),
        _unrelated(space, tables),
    )


def _unrelated(space: Space, tables: Tables) -> float:
    """The mean similarity of each goal to the screens of the other goals.

    With only one goal, words drawn from the space stand in for those screens.
    """
    screens, rng = tables.screens, np.random.default_rng(0)
    chosen = [
        n for n in rng.permutation(len(screens.names))[:_SAMPLE] if isinstance(screens.goal[n], str)
    ]
    goals = [screens.goal[n] for n in chosen]
    spans = (screens.rows[screens.offsets[n] : screens.offsets[n + 1]][:30] for n in chosen)
    texts = [" ".join(tables.words["word"].take(rows)) for rows in spans]
    other = np.array(goals, object)[:, None] != np.array(goals, object)
    if not other.any() and space.index:
        common = list(space.index)[:5000]
        texts = [" ".join(rng.choice(common, 30, p=_zipf(len(common)))) for _ in range(50)]
        other = np.ones((len(goals), len(texts)), bool)
    sims = (unit(space.vectors(goals)) @ unit(space.vectors(texts)).T)[other]
    return float(np.nanmean(sims)) if np.isfinite(sims).any() else np.nan
