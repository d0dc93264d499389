"""The hazard model's rows: one for each fixation at which the reader could abandon the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.fitting.sampling import first_visits
from replay.options import nearest
from replay.phrases import quoted
from replay.stopping.registry import EVIDENCE, RULES
from replay.stopping.rule import Evidence, Rule
from replay.study.tables import SCREEN_KEY

# The columns of stops.csv, before those of the evidence.
COLUMNS = (*SCREEN_KEY, "showing", "paragraph", "fixation", "stop", "rank", "words", "share")
_TAKEN = {*COLUMNS, *RULES, "direct"}


@dataclass(frozen=True, eq=False)
class StopRows:
    # (rows,), visit after visit
    visit: Ints  # its number in the analysis, or that of the search
    fixation: Ints  # its number in the visit, from 1
    stop: Bools
    rank: Ints
    words: Ints  # processed so far
    share: Floats  # of the paragraph's words
    participant: Ints
    paragraph: Ints
    evidence: dict[str, Floats]  # by rule

    def __len__(self) -> int:
        return len(self.stop)

    @cached_property
    def offsets(self) -> Ints:
        return ragged.run_offsets(ragged.run_starts(self.visit))

    @property
    def first(self) -> Ints:
        """(visits,) each one's first row."""
        return self.offsets[:-1]

    @property
    def complete(self) -> Bools:
        """(rows,) whether every rule has its evidence."""
        return np.asarray(np.isfinite(list(self.evidence.values())).all(axis=0))

    def take(self, rows: Ints | Bools) -> "StopRows":
        evidence = {name: values[rows] for name, values in self.evidence.items()}
        return StopRows(**{name: getattr(self, name)[rows] for name in _ARRAYS}, evidence=evidence)

    @staticmethod
    def joined(parts: Sequence["StopRows"]) -> "StopRows":
        arrays = {name: np.concatenate([getattr(one, name) for one in parts]) for name in _ARRAYS}
        evidence = {
            n: np.concatenate([one.evidence[n] for one in parts]) for n in parts[0].evidence
        }
        return StopRows(**arrays, evidence=evidence)


_ARRAYS = [field.name for field in fields(StopRows) if field.name != "evidence"]


def rules_for(analysis: Analysis, columns: Sequence[str]) -> dict[str, Rule]:
    """Those that have evidence, and one for each of the user's columns."""
    # Several can be given at once, unless the comma is part of a column's name.
    split = ([given] if given in analysis.fixations else given.split(",") for given in columns)
    own = {name.strip(): _column_rule(analysis, name.strip()) for names in split for name in names}
    return {name: RULES[name] for name in EVIDENCE} | own


def testable_columns(fixations: pd.DataFrame) -> list[str]:
    return [str(name) for name in fixations.select_dtypes("number") if name not in _TAKEN]


def _column_rule(analysis: Analysis, name: str) -> Rule:
    table = analysis.fixations
    numeric = testable_columns(table)
    if name not in numeric:
        problem = "is no column of the fixations" if name not in table else "is not all numbers"
        problem = "is already part of the model" if name in _TAKEN else problem
        advice = nearest(name, numeric) or f"Choose from: {quoted(numeric, 30)}. "
        raise InputError(f"evidence: “{name}” {problem}. {advice.strip()}")
    in_order = analysis.study.tables.presentations.rows[analysis.trace.visits.fixations]
    values = table[name].to_numpy(float)[in_order]
    spread = pd.Series(values).std()
    # An odds ratio is quoted for the power of ten that is nearest to one SD.
    step = 10 ** round(np.log10(spread)) if spread > 0 else 1
    return Rule(name, f"“{name}”", Evidence(f"“{name}”", 0, step, lambda *_: values))


def whole_visits(
    analysis: Analysis, visits: Ints, rules: Mapping[str, Rule]
) -> tuple[StopRows, Bools]:
    """Every fixation of these visits, and whether the text's last word had been processed by it."""
    trace, decisions, settings = analysis.trace, analysis.decisions, analysis.study.settings
    offsets, blocks = trace.visits.offsets, trace.layout.blocks
    which, rows = ragged.expand_ranges(offsets[visits], offsets[visits + 1])
    visit = visits[which]
    participant = ragged.group_ids(analysis.study.tables.presentations.table["participant"])
    block = trace.visits.block[visit]
    evidence = {
        n: rule.evidence.values(decisions, settings)[rows]
        for n, rule in rules.items()
        if rule.evidence
    }
    found = StopRows(
        visit,
        fixation=rows - offsets[visit] + 1,
        stop=rows == offsets[visit + 1] - 1,
        rank=decisions.rank[rows],
        words=decisions.words[rows],
        share=decisions.words[rows] / np.diff(blocks.words)[block],
        participant=participant[trace.visits.presentation[visit]],
        paragraph=blocks.text[block],
        evidence=evidence,
    )
    return found, decisions.finished[rows]


def stop_rows(
    analysis: Analysis, condition: str, rules: Mapping[str, Rule]
) -> tuple[StopRows, int]:
    """The rows of the first visits, and how many more lacked the evidence of some rule.

    Finishing is not abandoning, so a visit is censored where it processes the text's last word.
    """
    rows, finished = whole_visits(analysis, first_visits(analysis, condition), rules)
    complete = rows.complete
    return rows.take(~finished & complete), int((~finished & ~complete).sum())


def table_of(rows: StopRows, analysis: Analysis) -> pd.DataFrame:
    """As in stops.csv."""
    visits, blocks = analysis.trace.visits, analysis.trace.layout.blocks
    screens = analysis.study.tables.presentations.table[[*SCREEN_KEY, "showing"]]
    # Paragraphs that share an id but not their words are different levels.
    names = pd.Series(blocks.name.take(ragged.first_rows(blocks.text)))
    shared = names.duplicated(keep=False)
    names = names.where(~shared, names + " #" + (names.groupby(names).cumcount() + 1).astype("str"))
    columns = {
        "paragraph": names.array.take(rows.paragraph),
        "fixation": rows.fixation,
        "stop": rows.stop.astype(int),
        "rank": rows.rank,
        "words": rows.words,
        "share": rows.share,
    }
    table = screens.take(visits.presentation[rows.visit]).reset_index(drop=True)
    return pd.concat([table, pd.DataFrame(columns | rows.evidence)], axis=1)
