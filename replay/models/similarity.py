"""What each reading has taken in so far, and how similar that is to the goal."""

from dataclasses import dataclass

import numpy as np

from replay.models.layout import Layout
from replay.models.space import DECIMALS, Space, unit
from replay.models.visits import Visits
from replay.progress import Progress, silent
from replay.study import ragged
from replay.study.ragged import Bools, Floats, Ints

# So many running sums fit the processor's cache.
_AT_ONCE = 256


@dataclass(frozen=True)
class Intake:
    """One row each time a word position is first processed, reading by reading, in time order."""

    reading: Ints
    fixation: Ints  # among those on the text
    position: Ints  # in the paragraph
    cosine: Floats  # of the word with the goal; NaN if either is unknown
    content: Bools  # not a function word
    sim: Floats  # of all the reading's words so far
    latest: Ints  # by fixation: the reading's last row so far, or -1

    def total(self, flag: Bools) -> Ints:
        """By fixation: how many of the reading's rows so far are flagged."""
        total = ragged.running_total(flag.astype(int), ragged.changes(self.reading))
        return ragged.pick(total, self.latest, 0)


def take_in(
    layout: Layout,
    visits: Visits,
    seen: tuple[Ints, Ints],
    goals: tuple[Ints, list[str]],
    space: Space,
    progress: Progress,
) -> Intake:
    """`seen` holds the window's (fixation, word) pairs; `goals`, each showing's goal."""
    fixation, word = seen
    reading_of = visits.reading[visits.of_fixation]
    position = word - layout.blocks.words[layout.words.block[word]]
    new = ragged.firsts(ragged.codes(reading_of[fixation] * len(layout.words.rows) + position))
    new = new[np.argsort(reading_of[fixation[new]], kind="stable")]
    fixation, position = fixation[new], position[new]
    reading = reading_of[fixation]

    used, token = np.unique(layout.words.token[word[new]], return_inverse=True)
    spellings = [layout.vocabulary[n] for n in used]
    goal = goals[0][visits.showing[visits.of_fixation[fixation]]]
    offsets = ragged.offsets_of(ragged.changes(reading))
    cosine, sim = similarities(space, spellings, token, goals[1], goal, offsets, progress)
    content = ~np.array([space.is_function_word(word) for word in spellings], bool)[token]

    everyone = np.arange(len(reading_of))
    latest = ragged.search(reading, fixation, reading_of, everyone, "right") - 1
    latest[ragged.pick(reading, latest, -1) != reading_of] = -1
    return Intake(reading, fixation, position, cosine, content, sim, latest)


def similarities(
    space: Space,
    spellings: list[str],
    token: Ints,
    goal_texts: list[str],
    goal: Ints,
    offsets: Ints,
    progress: Progress = silent,
) -> tuple[Floats, Floats]:
    """For runs of tokens: each one's cosine with its goal, and that of the run's sum so far."""
    vectors = space.vectors(spellings)
    goals = unit(space.vectors([*goal_texts, ""]))  # the last, for goal -1, is unknown
    pair = ragged.codes(token, goal)
    distinct = ragged.firsts(pair)
    products = [
        np.einsum("ij,ij->i", vectors[token[some]], goals[goal[some]])
        for some in np.array_split(distinct, len(distinct) // _AT_ONCE + 1)
    ]
    product = np.concatenate(products)[pair]
    running_product, squared_norm = _running_sums(vectors, token, product, offsets, progress)
    own_norm = np.einsum("ij,ij->i", vectors, vectors)[token]
    return _cosine(product, own_norm), _cosine(running_product, squared_norm)


def _cosine(product: Floats, squared_norm: Floats) -> Floats:
    return np.round(product / np.sqrt(np.where(squared_norm > 0, squared_norm, np.nan)), DECIMALS)


def _running_sums(
    vectors: Floats, token: Ints, product: Floats, offsets: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    """Adds the k-th word of many runs at once. The longest go first, so the live ones lead."""
    running, squared = np.empty(len(token)), np.empty(len(token))
    lengths = np.diff(offsets)
    order = np.argsort(-lengths, kind="stable")
    for done in range(0, len(order), _AT_ONCE):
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
    return running, squared
