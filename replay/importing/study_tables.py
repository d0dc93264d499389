"""Records and screens as the study's two tables."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replay.importing.records import Areas, Record
from replay.study.tables import BOX, FIXATION_COLUMNS


def fixation_table(records: list[Record], trials: list[str], screens: list[str]) -> pd.DataFrame:
    lengths = [len(record) for record in records]
    each = np.repeat(np.arange(len(records)), lengths)

    def spread(values: list[Any]) -> Any:
        return pd.array(
            [v if isinstance(v, str) and v else None for v in values], dtype="str"
        ).take(each)

    table = {
        "participant": spread([r.participant for r in records]),
        "trial": spread(trials),
        "screen": spread(screens),
    }
    ours = {*FIXATION_COLUMNS, "start"}
    for name in dict.fromkeys(name for record in records for name in record.fixations):
        values = np.concatenate([r.fixations.get(name, np.full(len(r), np.nan)) for r in records])
        own = name in ("x", "y", "duration", "start")
        table[name if own or name.lower() not in ours else f"{name}_input"] = (
            values if values.dtype != object else pd.array(values, dtype="str")
        )
    for name in dict.fromkeys(name for record in records for name in record.variables):
        table[f"{name}_input" if name.lower() in ours or name in table else name] = spread(
            [r.variables.get(name) for r in records]
        )
    if any(record.label != trial for record, trial in zip(records, trials, strict=True)):
        table["recorded_trial"] = spread([record.label for record in records])
    return pd.DataFrame(table)


def word_table(screens: list[tuple[str, Areas]], pictures: dict[Path, str]) -> pd.DataFrame:
    counts = [len(areas.labels) or 1 for _, areas in screens]
    each = np.repeat(np.arange(len(screens)), counts)

    def by_screen(values: list[str | None]) -> Any:
        return pd.array([value or None for value in values], dtype="str").take(each)

    def by_word(name: str) -> Any:
        lists = (
            getattr(areas, name) or [None] * count
            for (_, areas), count in zip(screens, counts, strict=True)
        )
        return pd.array([value or None for values in lists for value in values], dtype="str")

    box = np.concatenate(
        [areas.box if areas.labels else np.full((1, 4), np.nan) for _, areas in screens]
    )
    table = pd.DataFrame(
        {
            "screen": by_screen([name for name, _ in screens]),
            "goal": by_screen([areas.goal for _, areas in screens]),
            "paragraph": by_word("paragraphs"),
            "word": by_word("labels"),
            **dict(zip(BOX, box.T, strict=True)),
            "relevance": by_word("relevance"),
            "image": by_screen(
                [pictures[areas.picture] if areas.picture else None for _, areas in screens]
            ),
        }
    )
    return table.drop(
        columns=[name for name in ("goal", "relevance", "image") if table[name].isna().all()]
    )
