"""A study: the tables, and what the researcher chose and corrected."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from replay.arrays import Ints
from replay.errors import InputError
from replay.notebook import summary_html
from replay.phrases import counted, quoted
from replay.study.corrections import Corrections
from replay.study.excerpt import Excerpt, whole_trials
from replay.study.settings import Settings
from replay.study.tables import MODEL_WRITTEN, SIMULATED, Tables
from replay.study.variables import Variables


@dataclass(frozen=True, repr=False)
class Study:
    """Stimuli and fixations, with their settings and corrections, as `replay.load` gives them.

    `replay.Study.of(words, fixations)` makes one from two DataFrames. It is never changed: an edit
    makes a new one.

    Attributes
    ----------
    words, fixations : pandas.DataFrame
        The stimuli and the sessions.
    settings : Settings
    folder : pathlib.Path or None
        Where it was loaded from.
    """

    tables: Tables
    settings: Settings = field(default_factory=Settings)
    corrections: Corrections = field(default_factory=Corrections)
    folder: Path | None = None
    notes: tuple[str, ...] = ()  # what loading decided or passed over, such as an encoding
    excerpt: Excerpt | None = None  # for trials that were taken out of a larger study
    _variables: Variables | None = field(default=None, compare=False)  # handed on by an edit
    # From two DataFrames. api/study_class.py supplies it, as the checks are those of formats/.
    of: ClassVar[Callable[[Any, Any], "Study"]]

    def __post_init__(self) -> None:
        if not self._variables or self._variables.tables is not self.tables:
            object.__setattr__(self, "_variables", Variables(self.tables))

    @property
    def variables(self) -> Variables:
        return self._variables or Variables(self.tables)

    def __repr__(self) -> str:
        return f"<Study of {self.describe()}>"

    def _repr_html_(self) -> str:
        facts = {
            "Variables": ", ".join(self.variables.own),
            "Columns of words": ", ".join(self.variables.word_columns),
            "Notes": "\n".join(self.notes),
            "Tables": ".words, .fixations",
        }
        return summary_html(f"Study of {self.describe()}", facts, self.notice)

    def describe(self) -> str:
        presentations = self.tables.presentations
        counts = {
            "participant": presentations.table["participant"].nunique(),
            "trial": len(presentations.trial_offsets) - 1,
            "screen": len(presentations),
            "fixation": len(self.tables.fixations),
        }
        return ", ".join(counted(count, noun) for noun, count in counts.items())

    @property
    def words(self) -> pd.DataFrame:
        """The stimuli: one row for each word on a screen."""
        return self.tables.words.copy(deep=False)

    @property
    def fixations(self) -> pd.DataFrame:
        """The sessions: one row for each fixation."""
        return self.tables.fixations.copy(deep=False)

    @property
    def notice(self) -> str:
        """What every picture must say of data that are not real, or not from an eye tracker."""
        parts = ["simulated readers"] if SIMULATED in self.tables.fixations else []
        if (by_pointer := self.tables.by_pointer).any():
            parts.append("pointer data" if by_pointer.all() else "partly pointer data")
        parts += ["model-written text"] if MODEL_WRITTEN in self.tables.words else []
        return ", ".join(parts).capitalize()

    def with_settings(self, **changes: Any) -> "Study":
        return replace(self, settings=self.settings.changed(**changes)) if changes else self

    def trials_of(self, presentations: Ints) -> "Study":
        """The whole trials that hold these presentations: history runs along a trial.

        They are analysed just as in the whole study, with the drift of their readers' other trials.
        """
        wanted = whole_trials(self.tables, presentations)
        within = self.excerpt
        if within:
            excerpt = Excerpt(within.source, within.presentations[wanted])
        else:
            excerpt = Excerpt(self.tables, wanted)
        return replace(self, tables=self.tables.only(wanted), excerpt=excerpt)

    def select(self, **wanted: object) -> Ints:
        """The presentations with this participant, trial and screen; None matches all."""
        table = self.tables.presentations.table
        for column, value in wanted.items():
            if value is None:
                continue
            found = table[table[column].astype("str") == unicodedata.normalize("NFC", str(value))]
            if found.empty:
                known = quoted(map(str, table[column].unique()), 8)
                raise InputError(f"There is no {column} “{value}” here. Choose one of: {known}")
            table = found
        return table.index.to_numpy()
