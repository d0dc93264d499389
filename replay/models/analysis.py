"""The result of analysing a study, as the three tables of the contract."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from replay.models import gap, measures
from replay.models.decisions import Decisions, decide
from replay.models.space import Space
from replay.models.trace import Trace, trace
from replay.progress import Progress, silent
from replay.study import ragged
from replay.study.ragged import Floats, Ints
from replay.study.study import Study
from replay.study.tables import SCREEN_KEY, SIMULATED


@dataclass(frozen=True, eq=False)
class Analysis:
    """The tables are made when first asked for."""

    trace: Trace
    decisions: Decisions

    @staticmethod
    def of(
        study: Study, space: Space, previous: "Analysis | None" = None, progress: Progress = silent
    ) -> "Analysis":
        traced = trace(study, space, previous.trace if previous else None, progress)
        return Analysis(traced, decide(traced))

    @property
    def study(self) -> Study:
        return self.trace.study

    @property
    def space(self) -> Space:
        return self.trace.space

    @cached_property
    def fixated_word(self) -> Ints:
        return measures.fixated_words(self.trace)

    @cached_property
    def counted_visits(self) -> Ints:
        """Those not on an excluded screen."""
        return np.flatnonzero(~self.trace.gaze.left_out[self.trace.visits.showing])

    @cached_property
    def reached_end(self) -> Floats:
        """By visit: whether the paragraph's last word had been processed when it ended."""
        visits, intake, words = self.trace.visits, self.trace.intake, self.trace.layout.blocks.words
        block = visits.block[visits.of_fixation[intake.fixation]]
        return intake.total(intake.position == np.diff(words)[block] - 1)[visits.last] > 0

    @cached_property
    def fixations(self) -> pd.DataFrame:
        """Every fixation in input order: the input's columns, then the models'."""
        visits, gaze, decisions = self.trace.visits, self.trace.gaze, self.decisions
        showings, blocks = self.study.tables.showings, self.trace.layout.blocks
        size = len(gaze.x)
        left_out = gaze.left_out[showings.of_fixation]
        to_input = ragged.scatter(np.arange(size), showings.rows, size, 0)
        on_text = ragged.scatter(np.arange(len(visits.fixations)), visits.fixations, size, -1)
        at = np.where(left_out, -1, on_text)[to_input]
        visit = ragged.pick(visits.of_fixation, at, -1)
        block = ragged.pick(visits.block, visit, -1)
        added = {
            "paragraph": blocks.name.take(block, allow_fill=True),
            "line": gaze.line[to_input] - ragged.pick(blocks.lines[:-1], block) + 1,
            "visit": ragged.pick(visits.number, visit),
            **{
                name: ragged.pick(getattr(decisions, name), at) for name in ("rank", "words", "sim")
            },
            "prior_sim": ragged.pick(decisions.prior_sim, visit),
            **{
                n: ragged.pick(getattr(decisions, n), at)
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
        prior_block = ragged.pick(visits.block, visits.prior, -1)
        columns = {
            "paragraph": names.take(visits.block),
            "visit": visits.number,
            "condition": pd.array(gap.CONDITIONS, dtype="str").take(decisions.condition),
            "fixations": np.diff(visits.offsets),
            "prior_paragraph": names.take(prior_block, allow_fill=True),
            "prior_sim": decisions.prior_sim,
            "reader_stop": decisions.reader_stop,
            "gap_stop": decisions.gap_stop,
            "kantor_stop": decisions.kantor_stop,
            "sim": decisions.sim[visits.last],
            "gap": decisions.gap[visits.last],
            "reached_end": self.reached_end.astype(int),
            "event": pd.array(["F", "N", "S"], dtype="str").take(decisions.event + 1),
        }
        table = self._by_showing(visits.showing, columns)
        return table.take(self.counted_visits).reset_index(drop=True)

    @cached_property
    def shown_words(self) -> tuple[Ints, Ints]:
        """The showing and the word of each row of `measures`."""
        return ragged.expand(*self.trace.layout.words_of(self.study.tables.showings.screen))

    @cached_property
    def measures(self) -> dict[str, Floats]:
        showing, word = self.shown_words
        base = np.zeros(len(self.study.tables.showings), int)
        base[showing] = np.arange(len(word)) - word
        found = measures.measure(self.trace, self.fixated_word, base, len(word))
        visits, intake = self.trace.visits, self.trace.intake
        visit = visits.of_fixation[intake.fixation]
        first_word = self.trace.layout.blocks.words[visits.block[visit]]
        row = base[visits.showing[visit]] + first_word + intake.position
        found["processed_rank"] = ragged.scatter(
            self.decisions.rank[intake.fixation], row, len(word)
        )
        return found

    @cached_property
    def words(self) -> pd.DataFrame:
        """Every word of every screen shown, in reading order, with its reading measures."""
        layout = self.trace.layout
        left_out = self.trace.gaze.left_out
        counted = ~left_out[self.shown_words[0]] if left_out.any() else slice(None)  # no copies
        showing, word = (numbers[counted] for numbers in self.shown_words)
        block = layout.words.block[word]
        columns = {
            "paragraph": layout.blocks.name.take(block),
            "word": pd.array(layout.vocabulary, dtype="str").take(layout.words.token[word]),
            **{name: values[counted] for name, values in self.measures.items()},
            "position": word - layout.blocks.words[block] + 1,
            "line": layout.words.line[word] - layout.blocks.lines[block] + 1,
        }
        return self._by_showing(showing, columns)

    def _by_showing(self, showing: Ints, columns: dict[str, Any]) -> pd.DataFrame:
        tables = self.study.tables
        table = tables.showings.table
        key = {name: table[name].array.take(showing) for name in SCREEN_KEY}
        extra: dict[str, Any] = {"showing": table["showing"].to_numpy()[showing]}
        if SIMULATED in tables.fixations:
            first_rows = tables.showings.rows[tables.showings.offsets[showing]]
            extra[SIMULATED] = tables.fixations[SIMULATED].array.take(first_rows)
        return pd.DataFrame(key | columns | extra, copy=False)


def _free_name(name: str, table: pd.DataFrame) -> str:
    """For an input column that has the name of one of ours."""
    name += "_input"
    return _free_name(name, table) if name in table else name
