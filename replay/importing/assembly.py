"""From the files as read to a study as it would be written."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from replay.errors import InputError
from replay.formats import limits
from replay.formats.output import file_names
from replay.importing.grouping import UniqueNames, trials_of
from replay.importing.import_options import ImportOptions
from replay.importing.matching import Stimuli
from replay.importing.records import GOAL_NAMES, Areas, ImportLog, Record
from replay.importing.sources import Sources
from replay.importing.tabulating import fixation_table, word_table
from replay.importing.trackers import eyelink, fixation_tables, vendors
from replay.phrases import counted, quoted
from replay.progress import Progress, silent
from replay.study.study import Study
from replay.study.tables import Tables


@dataclass(frozen=True, repr=False)
class Imported:
    words: pd.DataFrame  # a screen without words has one row, with its name alone
    fixations: pd.DataFrame
    pictures: dict[str, Path]  # by their names in the study
    log: ImportLog

    @property
    def tables(self) -> Tables:
        return Tables(self.words, self.fixations)

    @property
    def summary(self) -> str:
        words = counted(int(self.words["word"].count()), "word")
        return f"{Study(self.tables).describe()}, {words}."

    def __repr__(self) -> str:
        return f"<Imported {self.summary.removesuffix('.')}>"


def assemble(
    sources: Sources,
    options: ImportOptions,
    log: ImportLog,
    taken: frozenset[str] = frozenset(),
    progress: Progress = silent,
) -> Imported:
    """`taken` holds the names of the screens and pictures of a study that is being added to."""
    stimuli = Stimuli(sources, options, log)
    records = _without_copies(_records(sources, options, stimuli, log, progress), log)
    _check_counts(records, sources, log)
    screens: dict[tuple[object, ...], tuple[str, Areas]] = {}
    names, shown = UniqueNames(taken), []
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
    fixations = fixation_table(records, trials_of(records, options, log), shown)
    words = word_table(list(screens.values()), copies)
    return Imported(words, fixations, {name: path for path, name in copies.items()}, log)


def _check_counts(records: list[Record], sources: Sources, log: ImportLog) -> None:
    if not records:
        names = [events.path.name for events in sources.recordings]
        names += [table.path.name for table in sources.tables]
        message = f"There are no fixations in {quoted(names) or 'the files'}."
        remedy = "Add a recording or a fixation report."
        raise InputError(" ".join([message, remedy, *log.lines()[:5]]))
    limits.check_count(records[-1].path, sum(map(len, records)), limits.FIXATIONS, "fixations")
    longest, most = max(records, key=len), limits.FIXATIONS_ON_A_SCREEN
    limits.check_count(longest.path, len(longest), most, "fixations on one screen")


def _records(
    sources: Sources, options: ImportOptions, stimuli: Stimuli, log: ImportLog, progress: Progress
) -> list[Record]:
    mapping, records, people = options.mapping(), [], UniqueNames()
    for table in sources.tables:
        log.columns |= dict.fromkeys(table.columns)
    for number, events in enumerate(sources.recordings):
        progress(0.2 * number / len(sources.recordings), f"Reading {events.path.name}")
        found = eyelink.records(events, options, sources.area_files, log)
        # Two files of one name, from two folders, are two people.
        person = people.free(found[0].participant) if found else ""
        for record in found:
            record.participant = person
            _apply_variables(record, mapping, log)
        records += found
    for number, table in enumerate(sources.tables):
        progress(0.2 + 0.2 * number / len(sources.tables), f"Reading {table.path.name}")
        vendor, theirs = vendors.recognise(table, mapping)
        # Where two kinds of table have a column for one of ours, the fixations' is shown.
        fixations = vendor.kind == "fixations"
        log.mapping = log.mapping | theirs if fixations else theirs | log.mapping
        renamed = ", ".join(f"{ours}={name}" for ours, name in theirs.items() if ours != name)
        log.note(f"{table.path.name}: {vendor.name} ({renamed or 'our own columns'}).")
        if fixations:
            records += fixation_tables.records(table, vendor, theirs, options, log)
        else:
            (stimuli.add_areas if vendor.kind == "areas" else stimuli.add_texts)(table, theirs)
    known = {vendors.plain(name) for name in log.columns}
    for ours, name in mapping.items():
        if name and vendors.plain(name) not in known:
            raise InputError(
                f"No file has the column or variable “{name}”, given for {ours}. "
                f"There are: {quoted(log.columns, 40)}"
            )
    return records


def _apply_variables(record: Record, mapping: dict[str, str], log: ImportLog) -> None:
    log.columns |= dict.fromkeys(record.variables)
    spelled = {vendors.plain(name): name for name in record.variables}
    for ours, names in ({"goal": GOAL_NAMES} | {k: (v,) for k, v in mapping.items()}).items():
        found = (n if n in record.variables else spelled.get(vendors.plain(n)) for n in names)
        name = next(filter(None, found), None)
        if name and (value := record.variables[name].strip()) not in ("", "."):
            log.mapping[ours] = name
            if ours in ("participant", "trial", "screen", "goal"):
                log.note(f"The {ours} is the variable “{name}”.")
                setattr(record, "label" if ours == "trial" else ours, value)
            elif ours in ("choice", "confidence"):
                record.variables[ours] = value


def _without_copies(records: list[Record], log: ImportLog) -> list[Record]:
    first: dict[tuple[object, ...], Path] = {}
    kept = []
    for record in records:
        values = (record.fixations[name].tobytes() for name in ("x", "y", "duration"))
        key = record.participant, record.label, *values
        if first.setdefault(key, record.path) == record.path:
            kept.append(record)
        else:
            log.note(
                f"{record.path.name}: trials that {first[key].name} holds too were taken once."
            )
    return kept
