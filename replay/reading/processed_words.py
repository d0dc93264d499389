"""The words that each reading has processed so far, and how similar they are to the goal."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress
from replay.reading.layout import Layout
from replay.reading.visits import Visits
from replay.semantics.similarity import similarities
from replay.semantics.space import Space


@dataclass(frozen=True)
class ProcessedWords:
    """One row each time a word position is first processed, reading by reading, in time order."""

    # (processed words,)
    reading: Ints
    fixation: Ints  # among the fixations in visits
    position: Ints  # in the paragraph
    cosine: Floats  # of the word with the goal; NaN if either is unknown
    content: Bools  # not a function word
    sim: Floats  # of all the reading's words so far
    latest: Ints  # (fixations in visits,) the reading's last row so far, or -1

    def total(self, flag: Bools) -> Ints:
        """(fixations in visits,) how many flagged words the reading has processed by each.

        `flag` is (processed words,).
        """
        total = ragged.running_total(flag.astype(int), ragged.run_starts(self.reading))
        return ragged.take_or(total, self.latest, 0)


def accumulate(
    layout: Layout,
    visits: Visits,
    seen: tuple[Ints, Ints],
    goals: tuple[Ints, list[str]],
    space: Space,
    progress: Progress,
) -> ProcessedWords:
    """List the words that each reading processes, with their similarity to the goal.

    `seen` holds the perceptual window's pairs of a fixation in a visit and a word. `goals` holds
    each presentation's goal, as an index, and the goals' texts.
    """
    fixation, word = seen
    reading_of = visits.reading[visits.of_fixation]
    position = word - layout.blocks.words[layout.words.block[word]]
    place = reading_of[fixation] * len(layout.words.rows) + position
    new = np.sort(np.unique(place, return_index=True)[1])
    new = new[np.argsort(reading_of[fixation[new]], kind="stable")]
    fixation, position = fixation[new], position[new]
    reading = reading_of[fixation]

    token, used = pd.factorize(layout.words.whole_token[word[new]])
    spellings = [layout.vocabulary[n] for n in used]
    goal = goals[0][visits.presentation[visits.of_fixation[fixation]]]
    offsets = ragged.run_offsets(ragged.run_starts(reading))
    cosine, sim = similarities(space, spellings, token, goals[1], goal, offsets, progress)
    content = ~np.array([space.is_function_word(word) for word in spellings], bool)[token]

    each_fixation = np.arange(len(reading_of))
    latest = ragged.SortedGroups(reading, fixation).search(reading_of, each_fixation, "right") - 1
    latest[ragged.take_or(reading, latest, -1) != reading_of] = -1
    return ProcessedWords(reading, fixation, position, cosine, content, sim, latest)
