"""What each column of the results means. Every folder of results carries its part of this."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from replay.formats.output import write_csv
from replay.reading.measures import MEASURES
from replay.stopping.registry import MODELS, RULES, STOPS
from replay.study.exclusion_rules import QUALITY

_FILE = Path(__file__).resolve().parents[1] / "data" / "columns.toml"
OWN = "Your own column."
Meaning = tuple[str, str]  # the unit, and a sentence
Table = pd.DataFrame | Iterable[pd.DataFrame]


def write_tables(
    tables: Mapping[str, Table | None],
    folder: Path,
    described_in: str,
    marks: Mapping[str, str] | None = None,
) -> None:
    """Write each table as NAME.csv, and a description of their columns as `described_in`.

    `marks` are columns of one value, which are added to every table that lacks them.
    """

    def marked(part: pd.DataFrame) -> pd.DataFrame:
        return part.assign(**{k: value for k, value in (marks or {}).items() if k not in part})

    rows = []
    for name, table in tables.items():
        if table is not None:
            parts = [table] if isinstance(table, pd.DataFrame) else table
            columns = write_csv(map(marked, parts), folder / f"{name}.csv")
            rows += [(f"{name}.csv", column, *meaning(name, column)) for column in columns]
    write_csv(
        pd.DataFrame(rows, columns=["file", "column", "unit", "meaning"]), folder / described_in
    )


def meaning(table: str, column: str) -> Meaning:
    if found := _meanings(table).get(column):
        return found
    if column.endswith("_input"):
        name = re.sub(r"(_input)+$", "", column)
        return "", f"Your own column “{name}”, renamed because another has that name."
    if column.endswith("_first"):
        name = column.removesuffix("_first")
        return "", f"Your own column; or, where your “{name}” changes on a screen, its first value."
    return "", OWN


@cache
def _meanings(table: str) -> dict[str, Meaning]:
    found = _written()["every"] | _written().get(table, {})
    if table in ("words", "regions"):
        noun = table.removesuffix("s")
        for name, measure in MEASURES.items():
            found[name] = measure.unit, re.sub(r"\bword(?=s?\b)", noun, measure.definition)
    if table in ("quality", "screens"):
        pooled = {"sum": "added up", "mean": "averaged", "max": "the largest", "share": "pooled"}
        for name, one in QUALITY.items():
            over = f" Over screens, {pooled[one.pooled]}." if table == "quality" else ""
            found[name] = one.unit, f"{one.label}: {one.meaning}.{over}"
    return found | _of_rules(table)


def _of_rules(table: str) -> dict[str, Meaning]:
    found = {}
    if table == "visits":
        for name, stop in STOPS.items():
            found[name] = "rank", f"{stop.label}, under the study's settings; empty if never."
    for name, rule in RULES.items():
        if table == "stops":
            found[name] = "", f"A rule's evidence at this fixation: {rule.evidence_label}."
        elif table in ("sensitivity", "by_value"):
            found[f"{name}_effect"] = (
                "log odds",
                f"The effect of one unit of {rule.evidence_label}.",
            )
            found[f"{name}_effect_se"] = "log odds", "Its standard error."
    if table == "sensitivity":
        for name, model in MODELS.items():
            for part, (unit, text) in _written()["paper_score"].items():
                found[f"{name}_{part}"] = unit, f"{model.label}: {text}"
    return found


@cache
def _written() -> dict[str, dict[str, Meaning]]:
    sections = tomllib.loads(_FILE.read_text("utf-8"))
    return {
        section: {name: (unit, text) for name, (unit, text) in columns.items()}
        for section, columns in sections.items()
    }
