"""Trying out goals and paragraphs before anyone reads them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Floats
from replay.phrases import counted
from replay.semantics import splitting
from replay.semantics.similarity import similarities
from replay.semantics.space import Space
from replay.stopping import gap
from replay.study.settings import Settings

SETTINGS = ("space", "slope", "intercept", "strong", "weak")  # all that a design depends on


@dataclass(frozen=True, repr=False)
class Design:
    """Candidate paragraphs scored against their goals: each as a whole, and word by word."""

    paragraphs: pd.DataFrame
    curves: pd.DataFrame  # word by word

    def __repr__(self) -> str:
        return f"<Design of {counted(len(self.paragraphs), 'paragraph')}>"


def design(texts: dict[str, list[str]], space: Space, settings: Settings) -> Design:
    """Scores each paragraph against its goal, word by word.

    Stops are for a reader who takes in one word a rank: with no previous paragraph, and after
    the goal's best other paragraph. A stop is missing where the paragraph ends first."""
    goal = np.repeat(np.arange(len(texts)), [len(some) for some in texts.values()])
    every_text = [text for some in texts.values() for text in some]
    split = [[word for word, _ in splitting.split(text, space.index)] for text in every_text]
    offsets = np.cumsum([0, *map(len, split)])
    owner, words = (
        ragged.group_of_rows(offsets),
        np.array([w for text in split for w in text], object),
    )
    token, spellings = pd.factorize(words)
    cosine, sim = similarities(space, list(spellings), token, list(texts), goal[owner], offsets)
    rank, final = ragged.occurrence(owner), sim[offsets[1:] - 1]
    other_sims = [final[(goal == goal[n]) & (np.arange(len(goal)) != n)] for n in range(len(goal))]
    best = np.array(
        [np.nan_to_num(others).max() if len(others) else np.nan for others in other_sims]
    )

    def stops(prior: Floats) -> Floats:
        found = gap.stops(
            rank, gap.gap(prior[owner], sim), offsets, settings.slope, settings.intercept
        )
        return np.where(found <= np.diff(offsets), found, np.nan)

    goals, number = pd.array(list(texts), dtype="str").take(goal), ragged.occurrence(goal)
    paragraphs = pd.DataFrame(
        {
            "goal": goals,
            "paragraph": number,
            "words": np.diff(offsets),
            "unknown": np.bincount(owner, np.isnan(cosine), len(goal)).astype(int),
            "sim": final,
            "class": pd.array(gap.CONDITIONS, dtype="str").take(gap.condition(final, settings)),
            "stop_alone": stops(np.zeros(len(goal))),
            "stop_after_best": stops(best),
            "text": pd.array([" ".join(text.split()) for text in every_text], dtype="str"),
        }
    )
    curves = {"goal": goals.take(owner), "paragraph": number[owner], "rank": rank}
    return Design(
        paragraphs,
        pd.DataFrame(curves | {"word": pd.array(words, dtype="str"), "cosine": cosine, "sim": sim}),
    )
