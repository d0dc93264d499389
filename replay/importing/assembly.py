"""Records become a study's two tables, with consecutive screens grouped into trials."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replay.errors import InputError
from replay.formats import limits
from replay.formats.output import file_names
from replay.importing import eyelink, fixation_tables, vendors
from replay.importing.options import ImportOptions
from replay.importing.records import GOAL_NAMES, Account, Areas, Record
from replay.importing.sources import Sources
from replay.importing.stimuli import Stimuli
from replay.models.checks import some
from replay.progress import Progress, silent
from replay.study.tables import BOX, FIXATION_COLUMNS, Tables


@dataclass(frozen=True)
class Imported:
    words: pd.DataFrame  # a screen without words has one row, with its name alone
    fixations: pd.DataFrame
    pictures: dict[str, Path]  # by their names in the study
    account: Account

    @property
    def tables(self) -> Tables:
        return Tables(self.words, self.fixations)

    @property
    def summary(self) -> str:
        table = self.tables.showings.table
        counts = {
            "participant": table["participant"].nunique(),
            "trial": len(self.tables.showings.trial_offsets) - 1,
            "screen": len(table),
            "fixation": len(self.fixations),
            "word": int(self.words["word"].count()),
        }
        return (
            ", ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())
            + "."
        )


def assemble(
    sources: Sources,
    options: ImportOptions,
    account: Account,
    taken: frozenset[str] = frozenset(),
    progress: Progress = silent,
) -> Imported:
    """`taken` holds the names of the screens and pictures of a study that is being added to."""
    stimuli = Stimuli(sources, options, account)
    records = _without_copies(_records(sources, options, stimuli, account, progress), account)
    if not records:
        named = some([s.path.name for s in (*sources.recordings, *sources.tables)]) or "the files"
        raise InputError(
            " ".join(
                [
                    f"There are no fixations in {named}. Add the tracker's recording or fixation report.",
                    *account.lines()[:5],
                ]
            )
        )
    limits.check_count(records[-1].path, sum(map(len, records)), limits.FIXATIONS, "fixations")
    screens: dict[tuple[object, ...], tuple[str, Areas]] = {}
    names, shown = _Names(taken), []
    for number, record in enumerate(records):
        progress(0.4 + 0.5 * number / len(records), "Finding paragraphs")
        areas = record.areas = stimuli.words_of(record) or stimuli.bare(record)
        record.goal = areas.goal
        key = (record.screen, areas.content) if record.screen else (number,)
        if key not in screens:
            screens[key] = (
                names.free(record.screen or f"{record.participant}-{record.label}"),
                areas,
            )
        shown.append(screens[key][0])
    stimuli.report_unused(records)
    pictures = list(dict.fromkeys(areas.picture for _, areas in screens.values() if areas.picture))
    stems = file_names((path.stem for path in pictures), (Path(name).stem for name in taken))
    copies = {path: stem + path.suffix.lower() for path, stem in zip(pictures, stems, strict=True)}
    fixations = _fixations(records, _trials(records, options, account), shown)
    return Imported(
        _words(list(screens.values()), copies),
        fixations,
        {name: path for path, name in copies.items()},
        account,
    )


class _Names:
    def __init__(self, taken: frozenset[str] = frozenset()) -> None:
        self.used, self.copies = set(taken), Counter[str]()

    def free(self, name: str) -> str:
        found = name
        while found in self.used:
            self.copies[name] += 1
            found = f"{name}-{self.copies[name] + 1}"
        self.used.add(found)
        return found


def _records(
    sources: Sources, options: ImportOptions, stimuli: Stimuli, account: Account, progress: Progress
) -> list[Record]:
    mapping, records, people = options.mapping(), [], _Names()
    for table in sources.tables:
        account.columns |= dict.fromkeys(table.columns)
    for number, events in enumerate(sources.recordings):
        progress(0.2 * number / len(sources.recordings), f"Reading {events.path.name}")
        found = eyelink.records(events, options, sources.area_files, account)
        # Two files of one name, from two folders, are two people.
        person = people.free(found[0].participant) if found else ""
        for record in found:
            record.participant = person
            _apply_variables(record, mapping, account)
        records += found
    for number, table in enumerate(sources.tables):
        progress(0.2 + 0.2 * number / len(sources.tables), f"Reading {table.path.name}")
        vendor, theirs = vendors.recognise(table, mapping)
        account.mapping |= theirs
        account.note(
            f"{table.path.name}: {vendor.name} ({', '.join(f'{k}={v}' for k, v in theirs.items() if k != v) or 'our own columns'})."
        )
        if vendor.kind == "fixations":
            records += fixation_tables.records(table, vendor, theirs, options, account)
        else:
            (stimuli.add_areas if vendor.kind == "areas" else stimuli.add_texts)(table, theirs)
    known = {vendors.plain(name) for name in account.columns}
    for ours, name in mapping.items():
        if name and vendors.plain(name) not in known:
            raise InputError(
                f"No file has the column or variable “{name}”, given for {ours}. There are: {some(list(account.columns), 40)}"
            )
    return records


def _apply_variables(record: Record, mapping: dict[str, str], account: Account) -> None:
    account.columns |= dict.fromkeys(record.variables)
    spelled = {vendors.plain(name): name for name in record.variables}
    for ours, names in ({"goal": GOAL_NAMES} | {k: (v,) for k, v in mapping.items()}).items():
        name = next(
            (
                n if n in record.variables else spelled[vendors.plain(n)]
                for n in names
                if vendors.plain(n) in spelled
            ),
            None,
        )
        if name and (value := record.variables[name].strip()) not in ("", "."):
            account.mapping[ours] = name
            if ours in ("participant", "trial", "screen", "goal"):
                account.note(f"The {ours} is the variable “{name}”.")
                setattr(record, "label" if ours == "trial" else ours, value)
            elif ours in ("choice", "confidence"):
                record.variables[ours] = value


def _without_copies(records: list[Record], account: Account) -> list[Record]:
    first: dict[tuple[object, ...], Path] = {}
    kept = []
    for record in records:
        key = (
            record.participant,
            record.label,
            *(record.fixations[n].tobytes() for n in ("x", "y", "duration")),
        )
        if first.setdefault(key, record.path) == record.path:
            kept.append(record)
        else:
            account.note(
                f"{record.path.name}: trials that {first[key].name} holds too were taken once."
            )
    return kept


def _trials(records: list[Record], options: ImportOptions, account: Account) -> list[str]:
    """A tracker makes each screen a trial, which would wipe the reader's history."""
    by = options.group_by
    if by not in ("auto", "goal", "none") and not any(by in record.variables for record in records):
        raise InputError(
            f"There is no trial variable “{by}” to group by. There are: {some(list(records[0].variables), 40)}"
        )
    names: dict[str, _Names] = {}
    trials: list[str] = []
    seen: set[object] = set()
    for n, record in enumerate(records):
        before = records[n - 1]
        content = (
            tuple(record.areas.labels)
            if record.areas and record.areas.labels
            else record.screen or n
        )
        joins = n > 0 and (before.path, before.participant) == (record.path, record.participant)
        if by == "auto" and record.alone:
            joins = joins and record.continues and record.label == before.label
        elif by in ("auto", "goal"):
            joins = joins and bool(record.goal) and content not in seen
        else:
            joins = (
                joins
                and by != "none"
                and isinstance(value := record.variables.get(by), str)
                and value == before.variables.get(by)
            )
        if joins and (
            record.goal == before.goal
            or ((by not in ("auto", "goal") or record.alone) and not (record.goal and before.goal))
        ):
            record.goal = record.goal or before.goal
            trials.append(trials[-1])
        else:
            trials.append(names.setdefault(record.participant, _Names()).free(record.label))
            seen = set()
        seen.add(content)
    if (count := len({(r.participant, t) for r, t in zip(records, trials, strict=True)})) < len(
        records
    ):
        account.note(
            f"{len(records):,} screens make {count:,} trials, by their {by.replace('auto', 'trial' if records[0].alone else 'goal')}."
        )
    return trials


def _fixations(records: list[Record], trials: list[str], screens: list[str]) -> pd.DataFrame:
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


def _words(screens: list[tuple[str, Areas]], pictures: dict[Path, str]) -> pd.DataFrame:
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
            "image": by_screen([areas.picture and pictures[areas.picture] for _, areas in screens]),
        }
    )
    return table.drop(
        columns=[name for name in ("goal", "relevance", "image") if table[name].isna().all()]
    )
