"""Records and screens as the study's two tables."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replay.importing.records import Areas, Record
from replay.study.tables import BOX, SCREEN_KEY, WORD_OPTIONS

_MEASURED = "x", "y", "duration", "start"
_OURS = (*SCREEN_KEY, *_MEASURED)


def fixation_table(records: list[Record], trials: list[str], screens: list[str]) -> pd.DataFrame:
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
        values = np.concatenate([r.fixations.get(name, np.full(len(r), np.nan)) for r in records])
        clashes = name not in _MEASURED and name.lower() in _OURS
        table[f"{name}_input" if clashes else name] = (
            pd.array(values, dtype="str") if values.dtype == object else values
        )
    for name in dict.fromkeys(name for record in records for name in record.variables):
        clashes = name.lower() in _OURS or name in table
        table[f"{name}_input" if clashes else name] = spread(
            [r.variables.get(name) for r in records]
        )
    if any(record.label != trial for record, trial in zip(records, trials, strict=True)):
        table["recorded_trial"] = spread([record.label for record in records])
    return pd.DataFrame(table)


def word_table(screens: list[tuple[str, Areas]], pictures: dict[Path, str]) -> pd.DataFrame:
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
    return pd.DataFrame(columns).drop(columns=unused)


def _text(values: Iterable[object]) -> Any:
    return pd.array([v if isinstance(v, str) and v else None for v in values], dtype="str")
