"""Several tables end to end, with messages that name the file and line of a row."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from replay.arrays import Bools, Ints
from replay.errors import InputError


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
        row = int(wrong.argmax() if rows is None else rows[wrong.argmax()])
        return f"{self.place(row)}: {problem.format_map(self.frame.iloc[row])}"

    def refuse(self, wrong: Bools, problem: str, rows: Ints | None = None) -> None:
        if message := self.fault(wrong, problem, rows):
            raise InputError(message)

    def take(self, rows: Ints) -> "StackedTable":
        frame = self.frame.take(rows).reset_index(drop=True)
        return replace(self, frame=frame, file=self.file[rows], line=self.line[rows])
