"""The hazard model's rows: one for each fixation at which the reader could abandon the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import itemgetter

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.fitting.fixation_table import FixationTable
from replay.fitting.sampling import participant_numbers
from replay.stopping.registry import MODELS, RULES
from replay.stopping.rule import Rule
from replay.study.tables import SCREEN_KEY

# The columns of stops.csv, before those of the evidence.
COLUMNS = (*SCREEN_KEY, "showing", "paragraph", "fixation", "stop", "rank", "words", "share")
_TAKEN = {*COLUMNS, *RULES, *MODELS, "goal"}


@dataclass(frozen=True, eq=False)
class StopRows:
    """Fixations, visit after visit. Every array is (rows,)."""

    visit: Ints  # its number in the analysis, or that of the search
    fixation: Ints  # its number in the visit, from 1
    stop: Bools
    rank: Ints
    words: Ints  # processed so far
    length: Ints  # of the paragraph, in words
    participant: Ints
    paragraph: Ints
    goal: Ints
    evidence: dict[str, Floats]  # by rule
    controls: dict[str, Floats] = field(default_factory=dict)  # covariates, by name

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
    def last(self) -> Ints:
        """(visits,) each one's last row."""
        return self.offsets[1:] - 1

    @property
    def share(self) -> Floats:
        """The share of the paragraph's words that is processed so far."""
        return self.words / self.length

    @property
    def complete(self) -> Bools:
        """(rows,) whether every rule has its evidence, and every control its value."""
        known = np.ones(len(self), bool)
        for values in (*self.evidence.values(), *self.controls.values()):
            known &= np.isfinite(values)
        return known

    def take(self, rows: Ints | Bools) -> "StopRows":
        return StopRows(
            **{name: getattr(self, name)[rows] for name in _ARRAYS},
            evidence={name: values[rows] for name, values in self.evidence.items()},
            controls={name: values[rows] for name, values in self.controls.items()},
        )

    @staticmethod
    def joined(parts: Sequence["StopRows"]) -> "StopRows":
        """The parts one after another, without their controls."""
        arrays = {name: np.concatenate([getattr(one, name) for one in parts]) for name in _ARRAYS}
        evidence = {
            n: np.concatenate([one.evidence[n] for one in parts]) for n in parts[0].evidence
        }
        return StopRows(**arrays, evidence=evidence, controls={})


_ARRAYS = [one.name for one in fields(StopRows) if one.name not in ("evidence", "controls")]


def rules_for(table: FixationTable, columns: Sequence[str], own: Sequence[Rule]) -> dict[str, Rule]:
    """Replay's rules, then one for each of the named columns, then the user's own."""
    rules = dict(RULES)
    for name in table.names(columns):
        # Released scripts name `sim` as evidence, which is now always tested.
        if name not in RULES:
            refuse_taken(name, "evidence")
            table.numbers(name, "evidence")
            rules[name] = Rule(name, itemgetter(name))
    for rule in own:
        if not isinstance(rule, Rule):
            raise InputError("rules: give a list of `replay.Rule(name, function)`.")
        refuse_taken(rule.name, "rules")
        if rules.setdefault(rule.name, rule) is not rule:
            raise InputError(f"rules: two are called “{rule.name}”. Give one another name.")
    return rules


def refuse_taken(name: str, option: str) -> None:
    if name in _TAKEN:
        raise InputError(f"{option}: “{name}” is already part of the model. Choose another.")


def whole_visits(
    analysis: Analysis,
    visits: Ints,
    evidence: Mapping[str, Floats],
    controls: Mapping[str, Floats] | None = None,
) -> tuple[StopRows, Bools]:
    """Every fixation of these visits, and whether each is one at which a stop can be observed.

    It cannot within the length of a glance, nor once the paragraph is finished. The `evidence` and
    the `controls` have a value for each row of the `FixationTable`.
    """
    trace, decisions = analysis.trace, analysis.decisions
    offsets, blocks = trace.visits.offsets, trace.layout.blocks
    which, rows = ragged.expand_ranges(offsets[visits], offsets[visits + 1])
    visit = visits[which]
    block, presentation = trace.visits.block[visit], trace.visits.presentation[visit]
    found = StopRows(
        visit,
        fixation=rows - offsets[visit] + 1,
        stop=rows == offsets[visit + 1] - 1,
        rank=decisions.rank[rows],
        words=decisions.words[rows],
        length=np.diff(blocks.words)[block],
        participant=participant_numbers(analysis)[presentation],
        paragraph=blocks.text[block],
        goal=analysis.study.tables.presentations.goals[0][presentation],
        evidence={name: values[rows] for name, values in evidence.items()},
        controls={name: values[rows] for name, values in (controls or {}).items()},
    )
    return found, (found.fixation > analysis.study.settings.glance) & ~decisions.finished[rows]


def stop_rows(
    table: FixationTable, visits: Ints, rules: Mapping[str, Rule], controls: Sequence[str] = ()
) -> tuple[StopRows, int]:
    """The rows of these visits, and how many more lacked some rule's evidence or some control."""
    covariates: dict[str, Floats] = {}
    for name in table.names(controls):
        if name not in RULES:
            refuse_taken(name, "control")
        covariates |= table.covariates(name)
    rows, at_risk = whole_visits(table.analysis, visits, table.evidence(rules), covariates)
    complete = rows.complete
    for name, values in (rows.evidence | rows.controls).items():
        if name not in RULES and at_risk.any() and np.isnan(values[at_risk]).all():
            raise InputError(f"“{name}” has no value at any fixation that is fitted. Leave it out.")
    return rows.take(at_risk & complete), int((at_risk & ~complete).sum())


def table_of(rows: StopRows, analysis: Analysis) -> pd.DataFrame:
    """The rows as stops.csv has them, before the goal and the user's variables."""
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
    return pd.concat([table, pd.DataFrame(columns | rows.evidence | rows.controls)], axis=1)


def column_number(rows: StopRows, name: str) -> int:
    """The place in stops.csv, from 1, of a rule's evidence or of a control."""
    return len(COLUMNS) + list(rows.evidence | rows.controls).index(name) + 1
