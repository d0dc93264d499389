"""The beginning of a large study, to look at while the whole is being read."""

from pathlib import Path

import numpy as np
import pandas as pd

from replay.errors import InputError
from replay.formats.decoding import as_utf8
from replay.formats.studies import study_file
from replay.formats.studies.study_tables import SESSIONS, STIMULI, Home, data_files
from replay.formats.tables.table import parse_table
from replay.study.study import Study
from replay.study.tables import Tables

LARGE = 20_000_000  # bytes of tables: anything smaller is read whole in about a second
_BYTES = {STIMULI: 1_000_000, SESSIONS: 200_000}  # some dozens of screens, for the drift


def of(folder: Path) -> Study | None:
    """A study's first screens, unchecked, to show while the rest loads.

    None if it is small, or begins in any way that is not plain: reading the whole will then say
    what is wrong, if anything is.
    """
    try:
        paths = {home: data_files(folder / home.name) for home in _BYTES}
        if sum(path.stat().st_size for some in paths.values() for path in some) < LARGE:
            return None
        saved = study_file.read(folder)
        words, fixations = (_beginning(paths[h][0], h, saved.settings.encoding) for h in _BYTES)
    except (InputError, OSError, IndexError):
        return None
    shown = np.logical_and.accumulate(fixations["screen"].isin(words["screen"]).to_numpy())
    if not shown.any():
        return None
    tables = Tables(words, fixations[shown])
    tables = tables.only(np.arange(len(tables.presentations)))
    return Study(tables, saved.settings, saved.corrections, folder.resolve())


def _beginning(path: Path, home: Home, encoding: str) -> pd.DataFrame:
    with path.open("rb") as file:
        data = file.read(_BYTES[home])
    cut = len(data) == _BYTES[home]
    data = as_utf8(data[: data.rfind(b"\n") + 1] if cut else data, path, encoding)[0]
    table = home.read(parse_table(path, data, home.columns))
    # The last screen may go on beyond the cut.
    return table[table["screen"] != table["screen"].iloc[-1]] if cut else table
