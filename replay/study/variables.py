"""The user's own columns: those that describe a screen shown, and choosing trials by them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.options import Options, about, exact, nearest
from replay.phrases import quoted
from replay.study.tables import FIXATION_COLUMNS, WORD_COLUMNS, Tables

BLINK = "blink"  # how many began between a fixation's start and the next one's
_NEVER_VARIABLES = (*FIXATION_COLUMNS, "start", BLINK)
_FEW = 100
_ROUNDING = 1e-12  # relative: a number as typed need not have every digit of a double


class Where(Options, frozen=True):
    where: Annotated[
        tuple[str, ...],
        about(
            "Where",
            "NAME=VALUE: only the trials with that value of a variable; "
            "several values of one name are alternatives",
            python="str | Sequence[str] | Mapping[str, object]",
        ),
    ] = ()


class Variables:
    """A *variable* is a column of the sessions or the stimuli with one value on each screen."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each presentation: its key and goal, then every variable."""
        table = self.tables.presentations.table
        columns: dict[str, Any] = {name: table[name] for name in table.columns}
        for name, values in self.of_sessions.items():
            columns[free_name(name, columns)] = values
        for name, values in self.of_stimuli.items():
            if not (name in columns and columns[name].equals(values)):
                columns[free_name(name, columns)] = values
        return pd.DataFrame(columns)

    @cached_property
    def own(self) -> list[str]:
        """The names in `table` that come from the user."""
        return list(self.table.columns[len(self.tables.presentations.table.columns) :])

    @cached_property
    def conditions(self) -> list[str]:
        """The variables worth offering to split a study by: those with a few values."""
        names = [*self.own, "goal", "participant"]
        return [name for name in names if 1 < self.table[name].nunique(dropna=False) <= _FEW]

    @property
    def only_in_stimuli(self) -> list[str]:
        """The last of `own`: those that the fixations' table lacks."""
        return self.own[len(self.of_sessions) :]

    @cached_property
    def of_sessions(self) -> dict[str, "pd.Series[Any]"]:
        """It may be given in just one of a screen's rows. If it changes on a few screens, it is
        NAME_first, with the first value; if on most, it belongs to the fixations alone."""
        presentations, fixations = self.tables.presentations, self.tables.fixations
        found, several = {}, np.diff(presentations.offsets) > 1
        for name in (name for name in fixations.columns if name not in _NEVER_VARIABLES):
            code = ragged.group_ids(fixations[name])[presentations.rows]
            first = ragged.first_true(code >= 0, presentations.offsets)
            differs = (code >= 0) & (code != code[first][presentations.of_fixation])
            changing = np.count_nonzero(ragged.first_true(differs, presentations.offsets) >= 0)
            if changing <= np.count_nonzero(several & (first >= 0)) / 2:
                rows = ragged.take_or(presentations.rows, first, -1)
                known_as = free_name(f"{name}_first", fixations.columns) if changing else name
                found[known_as] = pd.Series(fixations[name].array.take(rows, allow_fill=True))
        return found

    @cached_property
    def of_stimuli(self) -> dict[str, "pd.Series[Any]"]:
        screens, words = self.tables.screens, self.tables.words
        screen = ragged.group_ids(words["screen"])
        rows = screens.first_row[self.tables.presentations.screen]
        return {
            name: words[name].take(rows).reset_index(drop=True)
            for name in self._in_stimuli
            if name != "relevance" and _constant(words[name], screens.first_row[screen])
        }

    @cached_property
    def word_columns(self) -> list[str]:
        """The stimuli's own columns that differ from word to word, or paragraph to paragraph."""
        return [name for name in self._in_stimuli if name not in self.of_stimuli]

    @cached_property
    def paragraph_columns(self) -> list[str]:
        """Those of `word_columns` with one value for each paragraph."""
        words = self.tables.words
        block = ragged.group_ids(words["screen"], words["paragraph"])
        first = ragged.first_rows(block)[block]
        return [name for name in self.word_columns if _constant(words[name], first)]

    @property
    def _in_stimuli(self) -> list[str]:
        return [n for n in self.tables.words.columns if n not in (*WORD_COLUMNS, "goal", "image")]

    def of_words(self, name: str) -> "pd.Series[Any]":
        """A column of the stimuli, with a value for each row of the word table."""
        if name not in self._in_stimuli:
            advice = nearest(name, self._in_stimuli).strip()
            choices = quoted(self._in_stimuli, 30) or "none of their own"
            raise InputError(
                f"The stimuli have no column “{name}”. {advice or f'They have {choices}.'}"
            )
        return self.tables.words[name]

    @cached_property
    def blinks(self) -> Floats | None:
        """(fixations,) in the models' order, or None where they were not recorded."""
        recorded = BLINK in self.tables.fixations and self.tables.fixations[BLINK].dtype != "str"
        return self.tables.column(BLINK) if recorded else None

    def column(self, name: str) -> "pd.Series[Any]":
        names = {_plain(known): known for known in reversed(self.table.columns)}
        if found := (name if name in self.table else names.get(_plain(name))):
            return self.table[found]
        if name in self.tables.fixations or name in self.tables.words:
            first = f" “{name}_first” is its first value." if f"{name}_first" in self.table else ""
            raise InputError(f"“{name}” changes within a screen, so it picks no trials.{first}")
        advice = (
            nearest(name, names.values()).strip() or f"There are: {quoted(self.table.columns, 40)}."
        )
        raise InputError(f"There is no variable “{name}”. {advice}")

    def as_text(self, name: str) -> "pd.Series[str]":
        """(presentations,) with "" for a missing value, and 2 for 2.0."""
        code, values = pd.factorize(self.column(name))
        texts = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
        return pd.Series(pd.array([*texts, ""], dtype="str").take(code))

    def values(self, name: str) -> list[str]:
        """Each value once, in the order that people count: p2 before p10."""
        numeric = self.column(name).dtype.kind in "iuf"
        found = self.as_text(name).unique().tolist()
        if numeric:
            return sorted(found, key=lambda text: float(text or "inf"))
        return sorted(found, key=lambda text: (not text, _counting_order(text)))

    def matching(self, where: Iterable[str]) -> Bools:
        """(presentations,) whether each meets the conditions, which read NAME=VALUE."""
        alternatives = defaultdict(list)
        for name, value in map(self.parts, where):
            alternatives[name].append(self.having(name, value))
        met = np.ones(len(self.table), bool)
        for masks in alternatives.values():
            met &= np.any(masks, axis=0)
        return met

    def having(self, name: str, value: str) -> Bools:
        """(presentations,) A value's case counts only where two values differ by nothing else."""
        texts = self.as_text(name)
        met = (texts == value).to_numpy(bool)
        if not met.any():
            met = texts.isin([t for t in texts.unique() if _plain(t) == _plain(value)]).to_numpy()
        if not met.any() and self.column(name).dtype != "str" and re.search(r"\d", value):
            met = np.isclose(self.column(name).to_numpy(float), float(exact(value)), _ROUNDING, 0)
        if not met.any():
            choices = quoted(self.values(name), 12)
            raise InputError(f"No trial has “{value}” for {name}. Choose one of: {choices}")
        return met

    def parts(self, condition: str) -> tuple[str, str]:
        """The variable, as the study spells it, and the value."""
        if "=" not in condition:
            raise InputError(f"where: write “{condition}” as NAME=VALUE, such as difficulty=hard.")
        # A name may hold an equals sign itself.
        named = (name for name in self.table.columns if condition.startswith(f"{name}="))
        name = max(named, key=len, default=condition.partition("=")[0])
        return str(self.column(name.strip()).name), condition[len(name) + 1 :].strip()


def free_name(name: str, taken: Collection[str]) -> str:
    """For a user's column that has the name of another."""
    return free_name(f"{name}_input", taken) if name in taken else name


def _constant(values: "pd.Series[Any]", first_of_group: Ints) -> bool:
    code = ragged.group_ids(values)
    return bool((code == code[first_of_group]).all())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _counting_order(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())
