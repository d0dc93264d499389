"""A study with the models run on it, and which of its screens count."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from msgspec import structs

from replay.analysis import quality_tables
from replay.analysis.exclusions import PARTICIPANTS, Exclusions
from replay.analysis.quality import RECORDED, Quality
from replay.analysis.result_tables import ResultTables
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.notebook import summary_html
from replay.phrases import counted
from replay.progress import Progress, silent
from replay.reading.measures import AreaFixations
from replay.reading.trace import Trace, trace
from replay.semantics.space import Space, coverage
from replay.stopping.decisions import Decisions, decide
from replay.study.study import Study

MOST_VALUES = 500  # of a variable that a study is split by


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A study with the models run on it, as `replay.analyze` gives it.

    Attributes
    ----------
    fixations, visits, words : pandas.DataFrame
        The result tables, made when first asked for.
    regions : pandas.DataFrame or None
        The measures of regions, where the stimuli define them.
    quality, screens, excluded : pandas.DataFrame
        The data's quality by participant and by screen, and the exclusions by reason.
    study : Study
        With the settings that were used.
    space : Space
    """

    trace: Trace
    decisions: Decisions
    where: tuple[str, ...] = ()  # the conditions that trials must meet to be in the results

    @staticmethod
    def of(
        study: Study, space: Space, previous: "Analysis | None" = None, progress: Progress = silent
    ) -> "Analysis":
        """Run the models on a study. What still holds of a `previous` analysis is used again."""
        traced = trace(study, space, previous.trace if previous else None, progress)
        return Analysis(traced, decide(traced))

    def __repr__(self) -> str:
        visits = counted(len(self.counted_visits), "visit")
        return f"<Analysis of {self.study.describe()}; {visits}, in the space {self.space.name!r}>"

    def _repr_html_(self) -> str:
        space = f"{self.space.name}, which knows {self.coverage:.1%} of the words"
        facts = {
            "Only": ", ".join(self.where),
            "Visits": f"{len(self.counted_visits):,}",
            "Excluded": counted(int((self.left_out & self.selected).sum()), "screen"),
            "Space": space if self.space.index else "",
            "Tables": ".fixations, .visits, .words, .quality, .screens, .excluded",
        }
        return summary_html(f"Analysis of {self.study.describe()}", facts, self.study.notice)

    @property
    def study(self) -> Study:
        return self.trace.study

    @property
    def space(self) -> Space:
        return self.trace.space

    @cached_property
    def coverage(self) -> float:
        """The share of the study's words that the space knows."""
        return coverage(self.space.index, self.study.tables.token_counts)

    def only(self, where: tuple[str, ...]) -> "Analysis":
        """This analysis, narrowed to the trials that also meet these NAME=VALUE conditions.

        A condition replaces earlier ones on the same variable. The models are not run again, so
        every reader's history stays whole.
        """
        if not where:
            return self
        parts = self.study.variables.parts
        named = {parts(condition)[0] for condition in where}
        earlier = (condition for condition in self.where if parts(condition)[0] not in named)
        narrowed = replace(self, where=(*earlier, *where))
        if not narrowed.selected.any():
            raise InputError(f"No trial meets all of: {', '.join(narrowed.where)}.")
        vars(narrowed)["exclusions"] = self.exclusions  # the whole study's, so worked out once
        return narrowed

    def split(self, by: str) -> dict[str, "Analysis"]:
        """One narrowed analysis for each value of the variable `by` among the selected trials."""
        variables = self.study.variables
        present = set(variables.as_text(by)[self.selected].unique())
        if len(present) > MOST_VALUES:
            raise InputError(
                f"“{by}” has {len(present):,} values, and at most {MOST_VALUES} can be told apart. "
                "Choose a variable with fewer."
            )
        values = filter(present.__contains__, variables.values(by))
        return {value: self.only((f"{by}={value}",)) for value in values}

    def excerpt(self, presentations: Ints) -> Study:
        """A study of just the trials that hold these presentations.

        Participants whom a rule excluded from the whole study stay excluded in it.
        """
        study = self.study.trials_of(presentations)
        if not study.settings.exclude_participants:
            return study
        whole = self.exclusions.texts(PARTICIPANTS).notna()
        names = tuple(self.study.tables.presentations.table["participant"][whole].unique())
        corrections = structs.replace(study.corrections, excluded_participants=names)
        return replace(study, corrections=corrections)

    @cached_property
    def exclusions(self) -> Exclusions:
        return Exclusions.of(Quality(self.trace), self.study.settings)

    @cached_property
    def left_out(self) -> Bools:
        """(presentations,) whether each is excluded, by hand or by a rule.

        An excluded screen is still part of its reader's history.
        """
        return self.exclusions.left_out

    @cached_property
    def selected(self) -> Bools:
        """(presentations,) whether each meets the conditions in `where`."""
        everything = np.ones(len(self.study.tables.presentations), bool)
        return self.study.variables.matching(self.where) if self.where else everything

    @cached_property
    def counted(self) -> Bools:
        """(presentations,) whether each counts in the results: it is selected, and not excluded."""
        return self.selected & ~self.left_out

    @cached_property
    def counted_visits(self) -> Ints:
        """The indexes of the visits that count in the results."""
        return np.flatnonzero(self.counted[self.trace.visits.presentation])

    @cached_property
    def reached_end(self) -> Bools:
        """(visits,) whether the paragraph's last word had been processed by each visit's end."""
        visits, processed = self.trace.visits, self.trace.processed
        block = visits.block[visits.of_fixation[processed.fixation]]
        last_position = np.diff(self.trace.layout.blocks.words)[block] - 1
        return processed.total(processed.position == last_position)[visits.last] > 0

    @property
    def finished(self) -> Bools:
        """(visits,) whether the reader finished the paragraph, and so did not abandon it."""
        return self.decisions.finished[self.trace.visits.last]

    @cached_property
    def results(self) -> ResultTables:
        return ResultTables(self.trace, self.decisions, self.selected, self.counted)

    @cached_property
    def fixations(self) -> pd.DataFrame:
        """Every fixation in input order: the input's columns, then the models'."""
        return self.results.fixations()

    @cached_property
    def visits(self) -> pd.DataFrame:
        """One row for each visit to a paragraph."""
        return self.results.visits(self.counted_visits, self.reached_end)

    @cached_property
    def words(self) -> pd.DataFrame:
        """Every word of every screen shown, in reading order, with its reading measures."""
        return self.results.words()

    @cached_property
    def regions(self) -> pd.DataFrame | None:
        return self.results.regions() if self.results.region_column else None

    @cached_property
    def quality(self) -> pd.DataFrame:
        return quality_tables.by_participant(self.exclusions, self.selected)

    @cached_property
    def screens(self) -> pd.DataFrame:
        rows = np.flatnonzero(self.selected)
        table = quality_tables.by_screen(self.exclusions, self.selected)
        found = self.results.by_screen(rows, {name: table[name].array for name in table.columns})
        # Those that the tracker recorded are variables too, and would stand twice.
        recorded = [name for name in RECORDED if table[name].notna().any()]
        return found.drop(columns=[f"{name}_input" for name in recorded], errors="ignore")

    @cached_property
    def excluded(self) -> pd.DataFrame:
        return self.exclusions.counts(self.selected)

    @cached_property
    def measures(self) -> AreaFixations:
        """By name, each reading measure for every word shown, whether or not it counts."""
        return self.results.measures(self.results.word_areas)

    @property
    def word_rows(self) -> tuple[Ints, Ints]:
        """The presentation and the word of each value of `measures`."""
        return self.measures.rows

    @cached_property
    def word_cosines(self) -> Floats:
        """Each word's cosine with its presentation's goal, in the order of `word_rows`."""
        return self.results.cosines(*self.word_rows)
