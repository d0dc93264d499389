"""The result of analysing a study, as the three tables of the contract."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Ints, Numbers
from replay.phrases import counted
from replay.progress import Progress, silent
from replay.reading.measures import MEASURES, WordFixations
from replay.reading.trace import Trace, trace
from replay.semantics.space import Space
from replay.stopping import gap
from replay.stopping.decisions import Decisions, decide
from replay.study.study import Study
from replay.study.tables import SCREEN_KEY, SIMULATED


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A study with the models run on it, as `replay.analyze` gives it.

    Attributes
    ----------
    fixations, visits, words : pandas.DataFrame
        The result tables, made when first asked for.
    study : Study
        With the settings that were used.
    space : Space
    """

    trace: Trace
    decisions: Decisions

    @staticmethod
    def of(
        study: Study, space: Space, previous: "Analysis | None" = None, progress: Progress = silent
    ) -> "Analysis":
        traced = trace(study, space, previous.trace if previous else None, progress)
        return Analysis(traced, decide(traced))

    def __repr__(self) -> str:
        visits = counted(len(self.counted_visits), "visit")
        return f"<Analysis of {self.study.describe()}; {visits}, in the space {self.space.name!r}>"

    @property
    def study(self) -> Study:
        return self.trace.study

    @property
    def space(self) -> Space:
        return self.trace.space

    @cached_property
    def counted_visits(self) -> Ints:
        """Those not on an excluded screen."""
        return np.flatnonzero(~self.trace.gaze.left_out[self.trace.visits.presentation])

    @cached_property
    def text_finished(self) -> Bools:
        """(fixations on the text,) whether the paragraph's last word has been processed."""
        visits, processed = self.trace.visits, self.trace.processed
        block = visits.block[visits.of_fixation[processed.fixation]]
        last_position = np.diff(self.trace.layout.blocks.words)[block] - 1
        return processed.total(processed.position == last_position) > 0

    @property
    def reached_end(self) -> Bools:
        """(visits,) whether it had been by the visit's end."""
        return self.text_finished[self.trace.visits.last]

    @cached_property
    def fixations(self) -> pd.DataFrame:
        """Every fixation in input order: the input's columns, then the models'."""
        visits, gaze, decisions = self.trace.visits, self.trace.gaze, self.decisions
        presentations, blocks = self.study.tables.presentations, self.trace.layout.blocks
        size = len(gaze.x)
        left_out = gaze.left_out[presentations.of_fixation]
        to_input = ragged.scatter(np.arange(size), presentations.rows, size, 0)
        on_text = ragged.scatter(np.arange(len(visits.fixations)), visits.fixations, size, -1)
        at = np.where(left_out, -1, on_text)[to_input]
        visit = ragged.take_or(visits.of_fixation, at, -1)
        block = ragged.take_or(visits.block, visit, -1)
        added = {
            "paragraph": blocks.name.take(block, allow_fill=True),
            "line": gaze.line[to_input] - ragged.take_or_nan(blocks.lines[:-1], block) + 1,
            "visit": ragged.take_or_nan(visits.number, visit),
            **{
                name: ragged.take_or_nan(getattr(decisions, name), at)
                for name in ("rank", "words", "sim")
            },
            "prior_sim": ragged.take_or_nan(decisions.prior_sim, visit),
            **{
                n: ragged.take_or_nan(getattr(decisions, n), at)
                for n in ("gap", "gap0", "successes", "failures")
            },
            "x_corrected": gaze.x[to_input],
            "y_corrected": np.round(gaze.y[to_input], 2),
            "line_confidence": np.round(gaze.confidence[to_input], 4),
            "excluded": (gaze.excluded | left_out)[to_input].astype(int),
        }
        given = self.study.tables.fixations
        renamed = given.rename(columns={name: _free_name(name, given) for name in added})
        return pd.concat([renamed, pd.DataFrame(added, copy=False)], axis=1)

    @cached_property
    def visits(self) -> pd.DataFrame:
        """One row for each visit to a paragraph."""
        visits, decisions, names = self.trace.visits, self.decisions, self.trace.layout.blocks.name
        prior_block = ragged.take_or(visits.block, visits.prior, -1)
        columns = {
            "paragraph": names.take(visits.block),
            "visit": visits.number,
            "condition": pd.array(gap.CONDITIONS, dtype="str").take(decisions.condition),
            "fixations": np.diff(visits.offsets),
            "prior_paragraph": names.take(prior_block, allow_fill=True),
            "prior_sim": decisions.prior_sim,
            **decisions.stops,
            "sim": decisions.sim[visits.last],
            "gap": decisions.gap[visits.last],
            "reached_end": self.reached_end.astype(int),
            "event": pd.array(["F", "N", "S"], dtype="str").take(decisions.event + 1),
        }
        table = self._by_presentation(visits.presentation, columns)
        return table.take(self.counted_visits).reset_index(drop=True)

    @cached_property
    def word_rows(self) -> tuple[Ints, Ints]:
        """The presentation and the word of each row of `measures`."""
        return ragged.expand_ranges(
            *self.trace.layout.words_of(self.study.tables.presentations.screen)
        )

    @cached_property
    def measures(self) -> dict[str, Numbers]:
        """Each reading measure, for every word shown."""
        fixations = WordFixations(self.trace, self.decisions.rank)
        return {name: measure.compute(fixations) for name, measure in MEASURES.items()}

    @cached_property
    def words(self) -> pd.DataFrame:
        """Every word of every screen shown, in reading order, with its reading measures."""
        layout = self.trace.layout
        left_out = self.trace.gaze.left_out
        kept = ~left_out[self.word_rows[0]] if left_out.any() else slice(None)  # no copies
        presentation, word = (numbers[kept] for numbers in self.word_rows)
        block = layout.words.block[word]
        columns = {
            "paragraph": layout.blocks.name.take(block),
            "word": pd.array(layout.vocabulary, dtype="str").take(layout.words.token[word]),
            **{name: values[kept] for name, values in self.measures.items()},
            "position": word - layout.blocks.words[block] + 1,
            "line": layout.words.line[word] - layout.blocks.lines[block] + 1,
        }
        return self._by_presentation(presentation, columns)

    def _by_presentation(self, presentation: Ints, columns: dict[str, Any]) -> pd.DataFrame:
        tables = self.study.tables
        table = tables.presentations.table
        key = {name: table[name].array.take(presentation) for name in SCREEN_KEY}
        extra: dict[str, Any] = {"showing": table["showing"].to_numpy()[presentation]}
        if SIMULATED in tables.fixations:
            first_rows = tables.presentations.rows[tables.presentations.offsets[presentation]]
            extra[SIMULATED] = tables.fixations[SIMULATED].array.take(first_rows)
        return pd.DataFrame(key | columns | extra, copy=False)


def _free_name(name: str, table: pd.DataFrame) -> str:
    """For an input column that has the name of one of ours."""
    name += "_input"
    return _free_name(name, table) if name in table else name
