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
    """The option that chooses trials by the values of their variables."""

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
    """A study's *variables*: the columns of its sessions or stimuli that have one value on each
    screen shown."""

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
        """The names of the columns of `table` that come from the user."""
        return list(self.table.columns[len(self.tables.presentations.table.columns) :])

    @cached_property
    def conditions(self) -> list[str]:
        """The variables worth offering to split a study by: those with a few values."""
        names = [*self.own, "goal", "participant"]
        return [name for name in names if 1 < self.table[name].nunique(dropna=False) <= _FEW]

    @property
    def only_in_stimuli(self) -> list[str]:
        """The names of the user's variables that the fixations' table lacks. They end `own`."""
        return self.own[len(self.of_sessions) :]

    @cached_property
    def of_sessions(self) -> dict[str, "pd.Series[Any]"]:
        """The variables among the fixations' columns, by name, each (presentations,).

        A value may be given in just one of a screen's rows. A column that changes within a few
        screens becomes NAME_first, with the first value. One that changes within most is no
        variable.
        """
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
        """The variables among the word table's columns, by name, each (presentations,)."""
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
        """The names in `word_columns` that have one value for each paragraph."""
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
        """(fixations,) the number of blinks from each fixation's start to the next one's, in the
        models' order. None if blinks were not recorded."""
        recorded = BLINK in self.tables.fixations and self.tables.fixations[BLINK].dtype != "str"
        return self.tables.column(BLINK) if recorded else None

    def column(self, name: str) -> "pd.Series[Any]":
        """(presentations,) a variable's values, found by its name in any case.

        Raises `InputError`, with advice, if there is no such variable.
        """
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
        """(presentations,) a variable's values as text, with "" for a missing one and 2 for 2.0."""
        code, values = pd.factorize(self.column(name))
        texts = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
        return pd.Series(pd.array([*texts, ""], dtype="str").take(code))

    def values(self, name: str) -> list[str]:
        """A variable's distinct values as text, in the order that people count: p2 before p10."""
        numeric = self.column(name).dtype.kind in "iuf"
        found = self.as_text(name).unique().tolist()
        if numeric:
            return sorted(found, key=lambda text: float(text or "inf"))
        return sorted(found, key=lambda text: (not text, _counting_order(text)))

    def matching(self, where: Iterable[str]) -> Bools:
        """(presentations,) whether each meets the conditions, which read NAME=VALUE.

        Several values of one name are alternatives. Different names must all be met.
        """
        alternatives = defaultdict(list)
        for name, value in map(self.parts, where):
            alternatives[name].append(self.having(name, value))
        met = np.ones(len(self.table), bool)
        for masks in alternatives.values():
            met &= np.any(masks, axis=0)
        return met

    def having(self, name: str, value: str) -> Bools:
        """(presentations,) whether each has this value of a variable. `InputError` if none has.

        A value's case counts only where two values differ by nothing else.
        """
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
        """Split a condition NAME=VALUE into the name, as the study spells it, and the value."""
        if "=" not in condition:
            raise InputError(f"where: write “{condition}” as NAME=VALUE, such as difficulty=hard.")
        # A name may hold an equals sign itself.
        named = (name for name in self.table.columns if condition.startswith(f"{name}="))
        name = max(named, key=len, default=condition.partition("=")[0])
        return str(self.column(name.strip()).name), condition[len(name) + 1 :].strip()


def free_name(name: str, taken: Collection[str]) -> str:
    """A name for a user's column that is not yet taken: "_input" is added as often as needed."""
    return free_name(f"{name}_input", taken) if name in taken else name


def _constant(values: "pd.Series[Any]", first_of_group: Ints) -> bool:
    code = ragged.group_ids(values)
    return bool((code == code[first_of_group]).all())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _counting_order(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())
