"""The table that a stopping rule is a function of: one row for each fixation of a visit.

It covers the whole study in the order of reading, whatever is selected or excluded, so that its
rows are those of `Analysis.decisions`.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.analysis.result_tables import ResultTables
from replay.arrays import Floats
from replay.errors import InputError
from replay.options import nearest
from replay.phrases import quoted
from replay.reading.nearest_words import nearest_words
from replay.stopping import kantor
from replay.stopping.registry import RULES
from replay.stopping.rule import Rule
from replay.stopping.sample import History
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import FIXATION_COLUMNS

# These say where, when or how a fixation was recorded, or what the reader did afterwards.
_NO_EVIDENCE = {*FIXATION_COLUMNS, "start", "simulated", "model_written", "choice", "confidence"}
_MOST_CATEGORIES = 50


def searcher_columns(history: History, settings: Settings) -> dict[str, Floats]:
    """What the rules that count successes and failures go by."""
    return {
        "successes": history.successes,
        "failures": history.failures,
        "recent_failures": history.recent_failures,
        "belief": kantor.mean_belief(history, settings),
    }


def offered_columns(study: Study) -> list[str]:
    """The numeric columns of a study's fixations and words that are worth testing as evidence."""
    fixations, words = study.tables.fixations, study.tables.words[study.variables.word_columns]
    own = [str(name) for table in (fixations, words) for name in table.select_dtypes("number")]
    kept = (name for name in own if name not in _NO_EVIDENCE and name not in RULES)
    return list(dict.fromkeys(["duration", "length", "cosine", *kept]))


class FixationTable:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    def evidence(self, rules: Mapping[str, Rule]) -> dict[str, Floats]:
        """Each rule's evidence at every row."""
        return {
            name: rule.values(self._of_models if name in RULES else self.whole)
            for name, rule in rules.items()
        }

    @cached_property
    def _of_models(self) -> pd.DataFrame:
        """The few columns that Replay's own rules need, which cost next to nothing."""
        decisions = self.analysis.decisions
        columns = {
            "sim": decisions.sim,
            "prior_sim": decisions.prior_sim[decisions.visit_of_fixation],
            "gap": decisions.gap,
            **searcher_columns(decisions, self.analysis.study.settings),
        }
        return pd.DataFrame(columns, copy=False)

    @cached_property
    def whole(self) -> pd.DataFrame:
        """The columns of fixations.csv, a few more of the models', and the nearest word's."""
        trace, decisions = self.analysis.trace, self.analysis.decisions
        presentations, visits = trace.study.tables.presentations, trace.visits
        every = np.ones(len(presentations), bool)
        results = ResultTables(trace, decisions, every, every)
        table = results.fixations().take(presentations.rows[visits.fixations])
        processed, rows = trace.processed, len(table)
        ours = {
            "visit_id": visits.of_fixation + 1,
            "fixation": ragged.occurrence(visits.of_fixation),
            "share": decisions.share,
            "new_words": np.bincount(processed.fixation, minlength=rows),
            "new_successes": ragged.group_sums(decisions.word_event > 0, processed.fixation, rows),
            **{name: self._of_models[name].to_numpy() for name in ("recent_failures", "belief")},
        }
        at = visits.fixations
        word = nearest_words(trace.layout, trace.gaze.line[at], trace.gaze.x[at])
        own = results.of_words(trace.study.variables.word_columns, word)
        described = results.described(presentations.of_fixation[at], word)
        columns = {str(name): table[name].array for name in table.columns}
        # A user's own column keeps its name, as that is the one that they will ask for.
        for added, prefix in ((own, "word_"), (described, "word_"), (ours, "replay_")):
            columns |= {(prefix + n if n in columns else n): values for n, values in added.items()}
        return pd.DataFrame(columns, copy=False)

    def names(self, given: Iterable[str]) -> list[str]:
        """Column names as typed. One item may hold several, unless the comma is part of a name."""
        split = ([item] if item in self.whole else item.split(",") for item in given)
        return list(dict.fromkeys(name.strip() for names in split for name in names))

    def numbers(self, name: str, option: str) -> Floats:
        """A numeric column, with NaN where it is missing. `option` is named in any error."""
        column = self._column(name, option)
        if not pd.api.types.is_numeric_dtype(column):
            raise InputError(f"{option}: “{name}” is not all numbers. {self._choices()}")
        values = column.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan)

    def covariates(self, name: str) -> dict[str, Floats]:
        """A numeric column as it is. A column of text gives one of 0 and 1 for each value but the
        first, called NAME=VALUE."""
        column = self._column(name, "control")
        if pd.api.types.is_numeric_dtype(column):
            return {name: self.numbers(name, "control")}
        code, values = pd.factorize(column, sort=True)
        if len(values) > _MOST_CATEGORIES:
            raise InputError(
                f"control: “{name}” is text with {len(values):,} values, and {_MOST_CATEGORIES} "
                "is the limit. If it should be numbers, look for a cell that is not one."
            )
        return {
            f"{name}={value}": np.where(code < 0, np.nan, code == n)
            for n, value in enumerate(values)
            if n or len(values) == 1
        }

    def _column(self, name: str, option: str) -> "pd.Series[float]":
        if name not in self.whole:
            advice = nearest(name, self.whole.columns).strip() or self._choices()
            raise InputError(
                f"{option}: “{name}” is no column of the fixations or the words. {advice}"
            )
        return self.whole[name]

    def _choices(self) -> str:
        return f"Choose from: {quoted(offered_columns(self.analysis.study), 30)}."
