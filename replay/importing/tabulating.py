"""Records and screens as the study's two tables."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replay.importing.records import Areas, ImportLog, Record
from replay.study.tables import BOX, SCREEN_KEY, WORD_OPTIONS

_MEASURED = "x", "y", "duration", "start"
_OURS = (*SCREEN_KEY, *_MEASURED)


def sessions_table(records: list[Record], trials: list[str], screens: list[str]) -> pd.DataFrame:
    lengths = [len(record) for record in records]
    each = np.repeat(np.arange(len(records)), lengths)

    def spread(values: list[Any]) -> Any:
        return _text(values).take(each)

    table = {
        "participant": spread([r.participant for r in records]),
        "trial": spread(trials),
        "screen": spread(screens),
    }
    for name in dict.fromkeys(name for record in records for name in record.fixations):
        values = [r.fixations.get(name, np.full(len(r), np.nan)) for r in records]
        clashes = name not in _MEASURED and name.lower() in _OURS
        table[f"{name}_input" if clashes else name] = _joined(values)
    for name in dict.fromkeys(name for record in records for name in record.variables):
        clashes = name.lower() in _OURS or name in table
        table[f"{name}_input" if clashes else name] = spread(
            [r.variables.get(name) for r in records]
        )
    if any(record.label != trial for record, trial in zip(records, trials, strict=True)):
        table["recorded_trial"] = spread([record.label for record in records])
    return pd.DataFrame(table)


def share_out_columns(records: list[Record], screens: list[str], log: ImportLog) -> list[str]:
    """Which other columns of the word boxes describe words.

    One that has a single value on each screen becomes a variable of the records instead.
    """
    areas = [(record, record.areas) for record in records if record.areas and record.areas.labels]
    names = dict.fromkeys(name for _, own in areas for name in own.columns)
    distinct = {id(own): own for _, own in areas}.values()
    of_words = [n for n in names if any(_varies(own.columns.get(n)) for own in distinct)]
    for record, own in areas:
        for name in (n for n in own.columns if n not in of_words and n not in record.fixations):
            value = own.columns[name][0]
            text = f"{value:.15g}" if isinstance(value, float) and value == value else value
            record.variables.setdefault(name, text)
    first: dict[str, Areas] = {}
    by_reader: set[str] = set()
    for record, screen in zip(records, screens, strict=True):
        if record.areas and (other := first.setdefault(screen, record.areas)) is not record.areas:
            differing = other.column_values.items() ^ record.areas.column_values.items()
            by_reader |= {name for name, _ in differing}
    message = "The word boxes' columns {} differ between readers of a screen, and were not copied."
    log.list_names(message, (name for name in of_words if name in by_reader))
    return [name for name in of_words if name not in by_reader]


def _varies(values: Any) -> bool:
    return values is not None and len(pd.unique(values)) > 1


def stimuli_table(
    screens: list[tuple[str, Areas]], pictures: dict[Path, str], others: list[str]
) -> pd.DataFrame:
    names, boxes = zip(*screens, strict=True)
    counts = [len(areas.labels) or 1 for areas in boxes]
    each = np.repeat(np.arange(len(screens)), counts)

    def by_word(name: str) -> Any:
        lists = (getattr(areas, name) or [None] * n for areas, n in zip(boxes, counts, strict=True))
        return _text(chain.from_iterable(lists))

    box = np.concatenate([areas.box if areas.labels else [[np.nan] * 4] for areas in boxes])
    columns = {
        "screen": _text(names).take(each),
        "goal": _text(areas.goal for areas in boxes).take(each),
        "paragraph": by_word("paragraphs"),
        "word": by_word("labels"),
        **dict(zip(BOX, box.T, strict=True)),
        "relevance": by_word("relevance"),
        "image": _text(pictures.get(areas.picture) for areas in boxes).take(each),
    }
    unused = [name for name in WORD_OPTIONS if columns[name].isna().all()]
    ours = set(columns)
    for name in others:
        parts = zip(boxes, counts, strict=True)
        values = [
            a.columns[name] if name in a.columns and a.labels else np.full(n, np.nan)
            for a, n in parts
        ]
        columns[f"{name}_input" if name.lower() in ours else name] = _joined(values)
    return pd.DataFrame(columns).drop(columns=unused)


def _joined(parts: list[Any]) -> Any:
    values = np.concatenate(parts)
    return pd.array(values, dtype="str") if values.dtype == object else values


def _text(values: Iterable[object]) -> Any:
    return pd.array([v if isinstance(v, str) and v else None for v in values], dtype="str")
