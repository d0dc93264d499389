"""The similarity of words to a goal: of each alone, and of their running sum."""

import numpy as np

from replay import parallel, ragged
from replay.arrays import Floats, Ints
from replay.progress import Progress, silent
from replay.semantics.space import DECIMALS, Space, unit

# So many running sums fit the processor's cache.
_AT_ONCE = 256


def similarities(
    space: Space,
    spellings: list[str],
    token: Ints,
    goal_texts: list[str],
    goal: Ints,
    offsets: Ints,
    progress: Progress = silent,
) -> tuple[Floats, Floats]:
    """Each word's cosine with its goal, and that of its run's sum so far; both (words,).

    `token` and `goal` are (words,) indexes into `spellings` and `goal_texts`, and `offsets` parts
    the words into runs. A cosine is NaN where either side is unknown.
    """
    vectors = space.vectors(spellings)
    product, cosine = _with_goals(space, vectors, token, goal_texts, goal)
    running_product, squared_norm = _running_sums(vectors, token, product, offsets, progress)
    return cosine, _cosine(running_product, squared_norm)


def word_cosines(
    space: Space, spellings: list[str], token: Ints, goal_texts: list[str], goal: Ints
) -> Floats:
    """(words,) each word's cosine with its goal. The arguments are those of `similarities`."""
    return _with_goals(space, space.vectors(spellings), token, goal_texts, goal)[1]


def _with_goals(
    space: Space, vectors: Floats, token: Ints, goal_texts: list[str], goal: Ints
) -> tuple[Floats, Floats]:
    """Each word's product with its goal's unit vector, and its cosine."""
    goals = unit(space.vectors([*goal_texts, ""]))  # the last, for goal -1, is unknown
    pair = ragged.group_ids(token, goal)
    distinct = ragged.first_rows(pair)
    products = [
        np.einsum("ij,ij->i", vectors[token[some]], goals[goal[some]])
        for some in np.array_split(distinct, len(distinct) // _AT_ONCE + 1)
    ]
    product = np.concatenate(products)[pair]
    return product, _cosine(product, np.einsum("ij,ij->i", vectors, vectors)[token])


def _cosine(product: Floats, squared_norm: Floats) -> Floats:
    return np.round(product / np.sqrt(np.where(squared_norm > 0, squared_norm, np.nan)), DECIMALS)


def _running_sums(
    vectors: Floats, token: Ints, product: Floats, offsets: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    """For each run's sum of words so far: its product with the goal, and its squared length.

    Both are (words,). The k-th words of many runs are added at once. The longest runs go first, so
    those not yet ended always lead.
    """
    running, squared = np.empty(len(token)), np.empty(len(token))
    lengths = np.diff(offsets)
    order = np.argsort(-lengths, kind="stable")

    def add_up(done: int) -> None:
        progress(done / len(order), "Comparing words with goals")
        runs = order[done : done + _AT_ONCE]
        sums, total = np.zeros((len(runs), vectors.shape[1])), np.zeros(len(runs))
        live = np.searchsorted(-lengths[runs], -np.arange(lengths[runs[0]]))
        starts = offsets[runs]
        for step, count in enumerate(live.tolist()):
            rows, summed = starts[:count] + step, sums[:count]
            summed += vectors[token[rows]]
            total[:count] += product[rows]
            running[rows] = total[:count]
            squared[rows] = np.vecdot(summed, summed)

    list(parallel.each(add_up, range(0, len(order), _AT_ONCE)))
    return running, squared
