"""Several tables end to end, with messages that name the file and line of a row."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Ints
from replay.errors import InputError
from replay.study.tables import BOX, WORD_COLUMNS


@dataclass(frozen=True)
class StackedTable:
    frame: pd.DataFrame
    paths: list[Path]
    file: Ints  # (rows,) into `paths`
    line: Ints  # (rows,) 0 where a row has no line of its own

    def place(self, row: int) -> str:
        path = self.paths[self.file[row]]
        return f"{path}, line {self.line[row]}" if self.line[row] else str(path)

    def fault(self, wrong: Bools, problem: str, rows: Ints | None = None) -> str:
        """The message for the first wrong row, if any. `rows` are those that `wrong` speaks of.

        `{name}` in the problem stands for that column's cell.
        """
        if not wrong.any():
            return ""
        return self.message(int(wrong.argmax() if rows is None else rows[wrong.argmax()]), problem)

    def message(self, row: int, problem: str) -> str:
        return f"{self.place(row)}: {problem.format_map(self.frame.iloc[row])}"

    def refuse(self, wrong: Bools, problem: str, rows: Ints | None = None) -> None:
        if message := self.fault(wrong, problem, rows):
            raise InputError(message)

    def take(self, rows: Ints) -> "StackedTable":
        frame = self.frame.take(rows).reset_index(drop=True)
        return replace(self, frame=frame, file=self.file[rows], line=self.line[rows])

    @cached_property
    def screen_content(self) -> tuple[Ints, Ints]:
        """For a word table: each row's screen, and for each screen a number for its content.

        Screens with the same words and boxes share one, as Data Viewer lists a page for each
        reader.
        """
        screen, paragraph, word = (ragged.group_ids(self.frame[n]) for n in WORD_COLUMNS[:3])
        rows = self.frame[list(BOX)].assign(
            paragraph=paragraph, word=word, place=ragged.occurrence(screen)
        )
        sums = np.zeros(screen.max(initial=-1) + 1, np.uint64)
        np.add.at(sums, screen, pd.util.hash_pandas_object(rows, index=False).to_numpy())
        return screen, ragged.group_ids(sums)

    @cached_property
    def distinct(self) -> "StackedTable":
        """A word table without the screens that repeat an earlier one."""
        screen, content = self.screen_content
        kept = np.isin(np.arange(len(content)), ragged.first_rows(content))[screen]
        return self if kept.all() else self.take(np.flatnonzero(kept))
