"""A study's two tables, with the indexes that make a trial or a screen a slice."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.study import hyphenation
from replay.study.odd_fixations import OddFixations

BOX = ("left", "top", "right", "bottom")
WORD_COLUMNS = ("screen", "paragraph", "word", *BOX)
WORD_OPTIONS = ("goal", "relevance", "image")
SCREEN_KEY = ("participant", "trial", "screen")
FIXATION_COLUMNS = (*SCREEN_KEY, "x", "y", "duration")
FIXATION_OPTIONS = ("start", "choice", "confidence")
SIMULATED = "simulated"
MODEL_WRITTEN = "model_written"
# Marks the rows that a pointer gave, not an eye: "dwells" on blurred text, or a "stand-in" mouse.
POINTER = "pointer_data"


class PresentationKey(NamedTuple):
    participant: str
    trial: str
    screen: str
    showing: int  # 2 when the trial shows the screen again


class LeftOut(NamedTuple):
    """Rows of a trial in the sessions that are not read as fixations."""

    participant: str
    trial: str
    rows: int
    reason: str


class Tokens(NamedTuple):
    """The word table's rows as indexes into a vocabulary, with -1 where there is no word."""

    shown: Ints
    whole: Ints  # for similarity: a word hyphenated over two lines is whole at its first part
    vocabulary: list[str]


@dataclass(frozen=True)
class Screens:
    """A screen that has no words is declared by a row with an empty word."""

    names: "pd.Index[str]"
    rows: Ints  # of the word table, screen by screen
    offsets: Ints
    first_row: Ints
    goal: Any  # text, or missing
    image: Any


@dataclass(frozen=True)
class Presentations:
    """A presentation is one screen shown once: a run of a trial's fixations on that screen.

    The models hold fixations in the order of `rows`, which keeps each trial together.
    """

    rows: Ints  # of the fixation table
    offsets: Ints  # (presentations + 1,) into `rows`
    trial: Ints  # (presentations,)
    screen: Ints  # (presentations,) into `Screens`
    table: pd.DataFrame  # participant, trial, screen, showing (2 when shown again), goal

    def __len__(self) -> int:
        return len(self.trial)

    @cached_property
    def of_fixation(self) -> Ints:
        return ragged.group_of_rows(self.offsets)

    @cached_property
    def trial_offsets(self) -> Ints:
        return ragged.run_offsets(ragged.run_starts(self.trial))

    @cached_property
    def keys(self) -> list[PresentationKey]:
        columns = (self.table[name].tolist() for name in PresentationKey._fields)
        return list(map(PresentationKey, *columns))

    @cached_property
    def by_key(self) -> dict[PresentationKey, int]:
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def goals(self) -> tuple[Ints, list[str]]:
        """Each presentation's goal as a number (-1 for none), and the goals' texts."""
        number, texts = pd.factorize(self.table["goal"])
        return number, texts.tolist()

    def span(self, presentation: int) -> slice:
        return slice(int(self.offsets[presentation]), int(self.offsets[presentation + 1]))

    def in_trial(self, presentation: int) -> range:
        """The presentations of the trial that holds this one."""
        trial = self.trial[presentation]
        return range(self.trial_offsets[trial], self.trial_offsets[trial + 1])


@dataclass(frozen=True, eq=False)
class Tables:
    """Never changed once made."""

    words: pd.DataFrame
    fixations: pd.DataFrame
    # The screens whose boxes are not the words of a running text, each with what they are.
    not_running_text: dict[str, str] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()

    @cached_property
    def screens(self) -> Screens:
        screen, names = pd.factorize(self.words["screen"])
        rows = np.argsort(screen, kind="stable")
        offsets = ragged.group_offsets(screen[rows], len(names))

        def first_given(column: str) -> Any:
            values = self.words.get(column, pd.Series(dtype="str"))
            given = values.notna().to_numpy()[rows] if len(values) else np.zeros(len(rows), bool)
            found = ragged.take_or(rows, ragged.first_true(given, offsets), -1)
            return values.array.take(found, allow_fill=True)

        words = rows[self.words["word"].notna().to_numpy()[rows]]
        spans = ragged.group_offsets(screen[words], len(names))
        return Screens(
            names, words, spans, rows[offsets[:-1]], first_given("goal"), first_given("image")
        )

    @cached_property
    def presentations(self) -> Presentations:
        trial = ragged.group_ids(self.fixations["participant"], self.fixations["trial"])
        rows = np.argsort(trial, kind="stable")
        shown = ragged.group_ids(self.fixations["screen"])
        offsets = ragged.run_offsets(ragged.run_starts(trial[rows], shown[rows]))
        first = rows[offsets[:-1]]
        table = self.fixations[list(SCREEN_KEY)].take(first).reset_index(drop=True)
        screen = self.screens.names.get_indexer(pd.Index(table["screen"]))
        trial = trial[first]
        table["showing"] = ragged.occurrence(ragged.group_ids(trial, shown[first]))
        # A trial pursues one goal, also on screens that do not repeat it.
        goal = pd.Series(self.screens.goal.take(screen, allow_fill=True))
        table["goal"] = goal.fillna(goal.groupby(trial).transform("first"))
        return Presentations(rows, offsets, trial, screen, table)

    @cached_property
    def by_pointer(self) -> Bools:
        """(presentations,) which were read with a pointer, and not with an eye tracker."""
        shown = self.presentations
        if POINTER not in self.fixations:
            return np.zeros(len(shown), bool)
        return np.asarray(self.fixations[POINTER].notna())[shown.rows[shown.offsets[:-1]]]

    @cached_property
    def lacks_running_text(self) -> Bools:
        """(screens,) which have boxes that get no word measures."""
        return np.asarray(self.screens.names.isin(list(self.not_running_text)))

    @cached_property
    def odd_fixations(self) -> OddFixations:
        """The fixations that cannot follow the one before them."""
        shown = self.presentations
        x, y, duration = map(self.column, ("x", "y", "duration"))
        start = self.column("start") if "start" in self.fixations else np.full(len(x), np.nan)
        reader = ragged.group_ids(shown.table["participant"])
        screen = ragged.group_ids(shown.trial, shown.screen)
        of = shown.of_fixation
        return OddFixations.of(reader[of], screen[of], of, x, y, duration, start)

    @cached_property
    def tokens(self) -> Tokens:
        shown, spellings = pd.factorize(self.words["word"])
        return Tokens(shown, *hyphenation.rejoined(self.words, shown, spellings.tolist()))

    @cached_property
    def token_counts(self) -> Counter[str]:
        """How often each token stands in the stimuli and in their goals."""
        _, whole, vocabulary = self.tokens
        found = np.bincount(whole[whole >= 0], minlength=len(vocabulary)).tolist()
        counts = Counter({word: n for word, n in zip(vocabulary, found, strict=True) if word and n})
        counts.update(" ".join(self.screens.goal.dropna().unique()).split())
        # A word box can hold a phrase.
        for phrase in [token for token in counts if len(token.split()) > 1]:
            counts.update(dict.fromkeys(phrase.split(), counts.pop(phrase)))
        return counts

    def column(self, name: str, rows: slice = slice(None)) -> Floats:
        """A numeric column of the fixations, in the models' order."""
        return self.fixations[name].to_numpy(float)[self.presentations.rows[rows]]

    def only(self, presentations: Ints) -> "Tables":
        """These presentations, and the words of their screens."""
        shown, screens = self.presentations, self.screens
        _, fixations = ragged.expand_ranges(
            shown.offsets[presentations], shown.offsets[presentations + 1]
        )
        used = np.unique(shown.screen[presentations])
        _, words = ragged.expand_ranges(screens.offsets[used], screens.offsets[used + 1])
        rows = np.union1d(screens.rows[words], screens.first_row[used])
        return Tables(
            self.words.take(rows).reset_index(drop=True),
            self.fixations.take(shown.rows[fixations]).reset_index(drop=True),
            self.not_running_text,
        )
