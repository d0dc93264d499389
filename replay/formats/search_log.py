"""Logs of searches: a table with a run such as SFFSF on each row, in the column `events`."""

from pathlib import Path

from replay.formats.table import read_table


def read(path: Path) -> list[str]:
    table = read_table(path, ("search", "events"))
    (column,) = table.require(["events"])
    events = table.filled(column)
    wrong = ~events.str.fullmatch("[SFNsfn ,]+").to_numpy(bool)
    table.refuse(wrong, column, "{} is not a run of S, F and N (success, failure, neutral).")
    return events.tolist()
