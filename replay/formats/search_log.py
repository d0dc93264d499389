"""Logs of searches: a table with a run such as SFFSF on each row, in the column `events`."""

from pathlib import Path

from replay.formats.tables.table import read_table


def read(path: Path) -> list[str]:
    table = read_table(path, ("search", "events"))
    (column,) = table.require(["events"])
    events = table.filled(column)
    wrong = ~events.str.fullmatch("[SFNsfn ,]+").to_numpy(bool)
    table.refuse(wrong, column, "{} is not a run of S, F and N (success, failure, neutral).")
    return events.str.replace("[ ,]", "", regex=True).tolist()


def cut_off(searches: list[str]) -> int:
    """The length at which searches ran out of items, if a tenth or more share the longest."""
    lengths = [len(search) for search in searches]
    longest = max(lengths, default=0)
    return longest if 10 * lengths.count(longest) >= len(lengths) else 0
