"""Which column names the participant, where tables have several that usually do."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from replay.errors import InputError
from replay.formats.tables.numbers import UNDEFINED
from replay.formats.tables.table import Table
from replay.importing.import_options import column_option
from replay.importing.records import ImportLog
from replay.importing.trackers import vendors
from replay.phrases import listed, quoted

_TRIAL = "\0trial"  # a name that no file's column has


def candidates(table: Table, vendor: vendors.Vendor) -> list[str]:
    """The table's columns that have a usual name for the participant, the most usual first.

    There are none where the tracker's own export says which is meant.
    """
    if vendor.columns.get("participant") != vendors.PARTICIPANT:
        return []
    found = (vendors.first_of(table, [name]) for name in vendors.PARTICIPANT)
    return list(dict.fromkeys(filter(None, found)))


def settle(tables: vendors.Recognised, log: ImportLog) -> None:
    """Set the participant's column in `tables`, for fixations that have several candidates.

    Tables with the same candidates are judged together, so it does not matter how they are split.
    """
    alike: dict[tuple[str, ...], dict[Table, pd.DataFrame]] = defaultdict(dict)
    for table, (vendor, theirs) in tables.items():
        if vendor.kind == "fixations" and len(names := candidates(table, vendor)) > 1:
            keys = vendors.keys(table, theirs)
            cells = {name: table.names(name) for name in names}
            cells[_TRIAL] = keys.get("trial", keys.get("screen", pd.Series("", range(len(table)))))
            alike[tuple(names)][table] = pd.DataFrame(cells).drop_duplicates()
    for frames in alike.values():
        values = pd.concat(frames.values(), ignore_index=True)
        values = values.mask(values.isin(UNDEFINED))
        chosen = _by_evidence(values, next(iter(frames)).path, log)
        # Word boxes that are listed for each reader go by the same column.
        for table, (vendor, theirs) in tables.items():
            if table in frames or (vendor.kind == "areas" and table.find(chosen)):
                theirs["participant"] = table.find(chosen) or chosen


def _by_evidence(values: pd.DataFrame, path: Path, log: ImportLog) -> str:
    """The column of `values` that names the participant, or an error that asks for it."""
    every = list(values.columns.drop(_TRIAL))
    filled = [name for name in every if values[name].notna().any()] or every
    values = values.dropna(how="all", subset=filled).fillna("")

    def splits(name: str, *groups: str) -> bool:
        return bool((values.groupby(list(groups))[name].nunique() > 1).any())

    # Columns that share out the rows in the same way are other names for the same readers.
    rivals: list[str] = []
    for name in filled:
        if all(splits(name, other) or splits(other, name) for other in rivals):
            rivals.append(name)
    if len(rivals) == 1:
        return rivals[0]

    def is_of_the_trial(name: str, reader: str) -> bool:
        """Whether a column cuts across the readers, and would put several in one trial.

        One that merely groups another's values may be the person, and the other a session.
        """
        crossed = splits(name, reader) and splits(reader, name)
        return crossed and splits(reader, name, _TRIAL) and not splits(name, reader, _TRIAL)

    for reader in rivals:
        others = [name for name in rivals if name != reader]
        if all(is_of_the_trial(name, reader) for name in others):
            log.note(
                f"The participant is “{reader}”, since {quoted(others)} would put several "
                "readers in one trial."
            )
            return reader
    raise undecided(path, rivals)


def undecided(path: Path, names: list[str]) -> InputError:
    """The error that asks which of these columns names the participant."""
    options = (column_option("participant", name) for name in names)
    return InputError(
        f"{path}: the columns {quoted(names)} could each name the participant, and they disagree. "
        f"Say which does: {listed(options, 'or')}."
    )
