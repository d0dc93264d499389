"""The tables of an analysis, whole or in parts, with the user's own columns after ours."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress, silent
from replay.reading import saccades
from replay.reading.areas import ReadingAreas
from replay.reading.fixated_words import fixated_words
from replay.reading.measures import MEASURES, AreaFixations
from replay.reading.trace import Trace
from replay.semantics import tokens
from replay.semantics.similarity import word_cosines
from replay.stopping import gap
from replay.stopping.decisions import Decisions
from replay.study.tables import SCREEN_KEY, SIMULATED
from replay.study.variables import free_name

REGION = "region"  # the column of the stimuli that defines regions, unless another is named
_PART = 32_768  # rows
_PART_CELLS = 2**22  # of the user's columns; a study with very many has shorter parts
# Newer measures stand after `showing`, so that the columns before it keep their places.
_LEADING = list(MEASURES)[: list(MEASURES).index("processed_rank") + 1]
Columns = dict[str, Any]


class ResultTables:
    """Makes the tables of fixations, visits, words and regions from an analysis's arrays."""

    def __init__(self, trace: Trace, decisions: Decisions, selected: Bools, counted: Bools) -> None:
        """`selected` and `counted` are (presentations,). One counts if selected and not
        excluded."""
        self.trace, self.decisions = trace, decisions
        self.selected, self.counted = selected, counted
        self.study, self.layout = trace.study, trace.layout
        self.presentations = trace.study.tables.presentations

    def parts(self, table: str, progress: Progress = silent) -> Iterator[pd.DataFrame]:
        """Yield the table "fixations", "words" or "regions" in parts, so that memory stays low."""
        tables = self.study.tables
        size = min(_PART, _PART_CELLS // (tables.fixations.shape[1] + tables.words.shape[1]))
        if table == "fixations":
            edges = np.append(np.arange(0, len(self.word), size), len(self.word))
        else:
            first, end = self.layout.words_of(self.presentations.screen)
            edges = ragged.run_offsets(ragged.run_starts(np.cumsum(end - first) // size))
        for start, stop in pairwise(edges.tolist()):
            progress(start / edges[-1], f"Writing {table}.csv")
            yield getattr(self, table)(range(start, stop))

    def fixations(self, rows: range | None = None) -> pd.DataFrame:
        """The table of the selected trials' fixations: the input's columns, then the models'.

        `rows` limits it to a range of the input's rows.
        """
        visits, gaze, decisions = self.trace.visits, self.trace.gaze, self.decisions
        blocks, words = self.layout.blocks, self.layout.words
        span = slice(rows.start, rows.stop) if rows else slice(None)
        given, fixation = self.study.tables.fixations.iloc[span], self._from_input[span]
        if not (kept := self.selected[self.presentations.of_fixation[fixation]]).all():
            given, fixation = given[kept], fixation[kept]
        presentation = self.presentations.of_fixation[fixation]
        counted = self.counted[presentation]
        at = np.where(counted, self._index_in_visits[fixation], -1)
        word = np.where(counted, self.word[fixation], -1)
        visit = ragged.take_or(visits.of_fixation, at, -1)
        line = np.where(counted, gaze.line[fixation], -1)
        block = ragged.take_or(self.layout.lines.block, line, -1)

        def decided(*names: str) -> Columns:
            return {name: ragged.take_or_nan(getattr(decisions, name), at) for name in names}

        added = {
            "paragraph": blocks.name.take(block, allow_fill=True),
            "line": line - ragged.take_or_nan(blocks.lines[:-1], block) + 1,
            "visit": ragged.take_or_nan(visits.number, visit),
            **decided("rank", "words", "sim"),
            "prior_sim": ragged.take_or_nan(decisions.prior_sim, visit),
            **decided("gap", "gap0", "successes", "failures"),
            "x_corrected": gaze.x[fixation],
            "y_corrected": np.round(gaze.y[fixation], 2),
            "line_confidence": np.round(gaze.confidence[fixation], 4),
            "excluded": (gaze.excluded[fixation] | ~counted).astype(int),
            "fixated_word": self._spelt.take(
                ragged.take_or(words.token, word, -1), allow_fill=True
            ),
            "fixated_position": ragged.take_or_nan(self._position, word),
            **{
                name: np.where(counted & ~gaze.excluded[fixation], values[fixation], np.nan)
                for name, values in self._landings.items()
            },
            "screen_confidence": np.round(gaze.screen_confidence[presentation], 4),
            "showing": self.presentations.table["showing"].to_numpy()[presentation],
            "goal": self._variables["goal"].take(presentation),
            "glance": np.where(line >= 0, at < 0, np.nan),
            "finished": ragged.take_or_nan(decisions.finished.astype(np.int8), at),
        }
        taken = {*given.columns, *added}
        names = {name: free_name(name, taken) if name in added else name for name in given.columns}
        columns = {names[name]: given[name].array for name in given.columns} | added
        others = self.study.variables.only_in_stimuli
        return _with_own(columns, {n: self._variables[n].take(presentation) for n in others})

    def visits(self, chosen: Ints, reached_end: Bools) -> pd.DataFrame:
        """The table of the `chosen` visits, given by index. `reached_end` is (all visits,)."""
        visits, decisions, blocks = self.trace.visits, self.decisions, self.layout.blocks
        prior_block = ragged.take_or(visits.block, visits.prior, -1)
        columns: Columns = {
            "paragraph": blocks.name.take(visits.block),
            "visit": visits.number,
            "condition": pd.array(gap.CONDITIONS, dtype="str").take(decisions.condition),
            "fixations": np.diff(visits.offsets),
            "prior_paragraph": blocks.name.take(prior_block, allow_fill=True),
            "prior_sim": decisions.prior_sim,
            **decisions.stops,
            "sim": decisions.sim[visits.last],
            "gap": decisions.gap[visits.last],
            "reached_end": reached_end.astype(int),
            "event": pd.array(["F", "N", "S"], dtype="str").take(decisions.event + 1),
        }
        time = ragged.group_sums(self.trace.gaze.duration[visits.fixations], visits.of_fixation)
        sure = self.trace.gaze.screen_confidence[visits.presentation]
        return self._table(
            visits.presentation[chosen],
            {name: values[chosen] for name, values in columns.items()},
            {
                "reading_time": np.round(time[chosen], 4),
                "screen_confidence": np.round(sure[chosen], 4),
                "finished": decisions.finished[visits.last[chosen]].astype(int),
            },
            self.of_words(
                self.study.variables.paragraph_columns, blocks.words[visits.block[chosen]]
            ),
        )

    def words(self, shown: range | None = None) -> pd.DataFrame:
        """The table of words and their reading measures, for the presentations that count.

        `shown` limits it to a range of presentations.
        """
        presentation, word, measures = self._measured(self.word_areas, shown)
        words, blocks = self.layout.words, self.layout.blocks
        block, token = words.block[word], words.token[word]
        leading = {
            "paragraph": blocks.name.take(block),
            "word": self._spelt.take(token),
            **{name: measures.pop(name) for name in _LEADING},
            "position": self._position[word],
            "line": words.line[word] - blocks.lines[block] + 1,
        }
        own = self.of_words(self.study.variables.word_columns, word)
        return self._table(
            presentation, leading, self.described(presentation, word) | measures, own
        )

    def described(self, presentation: Ints, word: Ints) -> Columns:
        """Each word's length, its letters, and its cosine with its presentation's goal."""
        length, letters = self._lengths[:, self.layout.words.token[word]]
        return {"length": length, "letters": letters, "cosine": self.cosines(presentation, word)}

    def regions(self, shown: range | None = None) -> pd.DataFrame:
        """The table of regions and their reading measures, for the presentations that count.

        `shown` limits it to a range of presentations. Words without a label count as areas in
        between, but have no rows.
        """
        labels = self.study.variables.of_words(self.region_column).array.take(
            self.layout.words.rows
        )
        areas = ReadingAreas.of(self.layout, labels)
        presentation, area, measures = self._measured(areas, shown)
        named = np.flatnonzero(~labels.isna()[areas.words[area]])
        first, end = areas.words[area[named]], areas.words[area[named] + 1]
        distinct, index = np.unique(area[named], return_inverse=True)
        texts = [
            self._text(self.layout.words.token[start:stop])
            for start, stop in zip(areas.words[distinct], areas.words[distinct + 1], strict=True)
        ]
        leading = {
            "paragraph": self.layout.blocks.name.take(self.layout.words.block[first]),
            REGION: labels.take(first),
            "text": pd.array(texts, dtype="str").take(index),
            "position": self._position[first],
            "words": end - first,
            "length": np.array([tokens.length(text) for text in texts], int)[index],
            **{name: values[named] for name, values in measures.items()},
        }
        columns = [n for n in self.study.variables.paragraph_columns if n != self.region_column]
        return self._table(presentation[named], leading, {}, self.of_words(columns, first))

    @property
    def region_column(self) -> str:
        """The name of the stimuli's column that defines regions, or "" if there is none."""
        named = self.study.settings.regions
        return named or (REGION if REGION in self.study.variables.word_columns else "")

    def by_screen(self, presentation: Ints, columns: Columns) -> pd.DataFrame:
        """A table of `columns` about these presentations, with their keys, goal and variables."""
        return self._table(presentation, {}, columns, {})

    def with_variables(
        self, ours: Columns | pd.DataFrame, presentation: Ints, own: Columns | None = None
    ) -> pd.DataFrame:
        """A table of the columns `ours`, then the goal, the user's `own` columns and the variables.
        `presentation` is each row's."""
        variables = {name: values.take(presentation) for name, values in self._variables.items()}
        columns = {str(name): values for name, values in ours.items()}
        if SIMULATED in columns:
            variables.pop(SIMULATED, None)
        goal = {free_name("goal", columns): variables.pop("goal")}
        return _with_own(columns | goal, own or {}, variables)

    def measures(self, areas: ReadingAreas, shown: range | None = None) -> AreaFixations:
        """The reading measures of words or regions, on all presentations or those in `shown`."""
        shown = range(len(self.presentations)) if shown is None else shown
        return AreaFixations(self.trace, self.decisions.rank, self.word, areas, shown)

    def cosines(self, presentation: Ints, word: Ints) -> Floats:
        """The cosine of each of these words with the goal of its presentation."""
        shift, cosines = self._cosines
        return cosines.take(shift[presentation] + word)

    @cached_property
    def _cosines(self) -> tuple[Ints, Floats]:
        """Words' cosines with their goals, as `shift` and `cosines[shift[presentation] + word]`.

        Each screen is worked out once for each of its goals, however many readers saw it.
        """
        (goal, texts), screen = self.presentations.goals, self.presentations.screen
        pair = ragged.group_ids(screen, goal)
        distinct = ragged.first_rows(pair)
        first, end = self.layout.words_of(screen[distinct])
        shift = (np.cumsum(end - first) - end)[pair]
        owner, word = ragged.expand_ranges(first, end)
        if not texts or not len(word):
            return shift, np.full(len(word), np.nan)
        token, used = pd.factorize(self.layout.words.whole_token[word])
        spellings = [self.layout.vocabulary[n] for n in used]
        return shift, word_cosines(self.trace.space, spellings, token, texts, goal[distinct][owner])

    @cached_property
    def word(self) -> Ints:
        """(fixations,) the word that each counts for, or -1."""
        return fixated_words(self.trace)

    @cached_property
    def word_areas(self) -> ReadingAreas:
        return ReadingAreas.of(self.layout)

    def _measured(self, areas: ReadingAreas, shown: range | None) -> tuple[Ints, Ints, Columns]:
        """The presentation, the area and the measures of each row that counts."""
        measures = self.measures(areas, shown)
        presentation, area = measures.rows
        kept = slice(None) if self.counted.all() else self.counted[presentation]
        return presentation[kept], area[kept], {name: measures[name][kept] for name in MEASURES}

    def _table(
        self, presentation: Ints, leading: Columns, following: Columns, own: Columns
    ) -> pd.DataFrame:
        table = self.presentations.table
        key = {name: table[name].array.take(presentation) for name in SCREEN_KEY}
        marks: Columns = {"showing": table["showing"].to_numpy()[presentation]}
        if SIMULATED in self.study.tables.fixations:
            first_rows = self.presentations.rows[self.presentations.offsets[presentation]]
            marks[SIMULATED] = self.study.tables.fixations[SIMULATED].array.take(first_rows)
        return self.with_variables(key | leading | marks | following, presentation, own)

    def of_words(self, names: list[str], word: Ints) -> Columns:
        """These columns of the stimuli, for each of the layout's words given."""
        rows = self.layout.words.rows[word]
        return {name: self.study.tables.words[name].array.take(rows) for name in names}

    def _text(self, token: Ints) -> str:
        words = [self.layout.vocabulary[n] for n in token.tolist()]
        return ("" if tokens.mostly(tokens.unspaced, words) else " ").join(words)

    @cached_property
    def _variables(self) -> Columns:
        variables = self.study.variables
        return {name: variables.table[name].array for name in ("goal", *variables.own)}

    @cached_property
    def _from_input(self) -> Ints:
        """(fixations,) where each row of the sessions stands in the models' order."""
        rows = self.presentations.rows
        return ragged.scatter(np.arange(len(rows)), rows, len(rows), 0)

    @cached_property
    def _index_in_visits(self) -> Ints:
        """(fixations,) each one's index among the fixations in visits, or -1."""
        in_visits = self.trace.visits.fixations
        return ragged.scatter(np.arange(len(in_visits)), in_visits, len(self.word), -1)

    @cached_property
    def _landings(self) -> dict[str, Floats]:
        found = saccades.landings(self.trace, self.word)
        return {name: np.round(values, 2) for name, values in found.items()}

    @cached_property
    def _position(self) -> Ints:
        """(words,) each word's number in its paragraph, from 1."""
        block = self.layout.words.block
        return np.arange(len(block)) - self.layout.blocks.words[block] + 1

    @cached_property
    def _spelt(self) -> Any:
        return pd.array(self.layout.vocabulary, dtype="str")

    @cached_property
    def _lengths(self) -> Ints:
        """(2, vocabulary) each word's length in characters: as shown, and without punctuation."""
        words = self.layout.vocabulary
        bare = (word if word.isalnum() else "".join(tokens.parts(word)) for word in words)
        return np.array(
            [[tokens.length(word) for word in words], [tokens.length(word) for word in bare]], int
        )


def _with_own(ours: Columns, *groups: Columns) -> pd.DataFrame:
    """A table of our columns and then the user's. One whose name is taken gets "_input" added."""
    columns, given = dict(ours), {name for group in groups for name in group}
    for name, values in (item for group in groups for item in group.items()):
        columns[free_name(name, {*columns, *given}) if name in columns else name] = values
    return pd.DataFrame(columns, copy=False)
