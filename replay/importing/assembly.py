"""From the files as read to a study as it would be written."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replay.analysis import misfits
from replay.analysis.plausibility.gate import Gate, kinds
from replay.analysis.plausibility.plausible_words import odd_screens
from replay.errors import InputError
from replay.formats import limits
from replay.formats.output import file_names
from replay.formats.studies.consistency import check_screens, check_sessions
from replay.importing import applicable, left_out, naming, quality_columns
from replay.importing.gathering import Gatherer, without_copies
from replay.importing.grouping import UniqueNames, trials_of
from replay.importing.import_options import ImportOptions
from replay.importing.matching import Stimuli
from replay.importing.records import Areas, ImportLog, Record
from replay.importing.sources import Sources
from replay.importing.tabulating import sessions_table, share_out_columns, stimuli_table
from replay.importing.trackers import da1
from replay.phrases import counted, quoted
from replay.progress import Progress, part, silent
from replay.reading import gaze_fit
from replay.reading.gaze_fit import Mend, Misfit
from replay.reading.gaze_sample import GazeSample
from replay.study.corrections import Corrections
from replay.study.stacked import StackedTable
from replay.study.study import Study
from replay.study.tables import LeftOut, Tables


@dataclass(frozen=True, repr=False)
class Imported:
    tables: Tables  # a screen without words has one row, with its name alone
    pictures: dict[str, Path]  # by their names in the study
    log: ImportLog

    @property
    def words(self) -> pd.DataFrame:
        return self.tables.words

    @property
    def fixations(self) -> pd.DataFrame:
        return self.tables.fixations

    @property
    def summary(self) -> str:
        words = counted(int(self.words["word"].count()), "word")
        return f"{Study(self.tables).describe()}, {words}."

    def __repr__(self) -> str:
        return f"<Imported {self.summary.removesuffix('.')}>"


class GazeMisfit(InputError):
    """The gaze does not fit the words. It has what the dialog needs to show that."""

    def __init__(self, message: str, imported: Imported, misfit: Misfit) -> None:
        super().__init__(message)
        self.imported, self.misfit = imported, misfit


def assemble(
    sources: Sources,
    options: ImportOptions,
    log: ImportLog,
    added_to: Study | None = None,
    progress: Progress = silent,
) -> Imported:
    """The study that the sources make; or, with a study that is `added_to`, its new part."""
    taken = _names_in(added_to) if added_to else frozenset()
    stimuli = Stimuli(sources, options, log)
    gathered = Gatherer(sources, options, stimuli, log).records(part(progress, 0, 0.4))
    records = without_copies(gathered, log)
    _check_counts(records, sources, log)
    mend = options.mend()
    for record in (r for r in records if not r.in_characters) if mend != Mend() else ():
        moved = mend.apply(record.fixations["x"], record.fixations["y"])
        record.fixations |= {axis: np.round(v, 4) for axis, v in zip("xy", moved, strict=True)}
    records = _not_yet_in(added_to, records, log) if added_to else records
    naming.name_stimuli(records, stimuli, options, log)
    stimuli.name_screens(records)
    screens: dict[tuple[object, ...], tuple[str, Areas]] = {}
    names, shown = UniqueNames(taken), []
    for number, record in enumerate(records):
        progress(0.4 + 0.5 * number / len(records), "Finding paragraphs")
        areas = record.areas = stimuli.words_of(record)
        record.goal = areas.goal
        if record.in_characters:
            da1.place_on_text(record, areas)
        key = (record.screen, areas.content, areas.picture) if record.screen else (number,)
        if key not in screens:
            name = names.free(record.screen or f"{record.participant}-{record.label}")
            screens[key] = name, areas
        shown.append(screens[key][0])
    stimuli.report_unused(records)
    applicable.check(options, log)
    pictures = list(dict.fromkeys(areas.picture for _, areas in screens.values() if areas.picture))
    stems = file_names((path.stem for path in pictures), (Path(name).stem for name in taken))
    copies = {path: stem + path.suffix.lower() for path, stem in zip(pictures, stems, strict=True)}
    of_words = share_out_columns(records, shown, log)
    trials = trials_of(records, options, log)
    fixations = sessions_table(records, trials, shown)
    fixations = quality_columns.added(fixations, log)
    words = stimuli_table(list(screens.values()), copies, of_words)
    progress(0.9, "Checking the study")
    lost = left_out.by_trial(gathered, dict(zip(records, trials, strict=True)), log)
    tables = _through_the_gate(words, fixations, lost, records, [a for _, a in screens.values()])
    imported = Imported(tables, {name: path for path, name in copies.items()}, log)
    _check_gaze(imported, records, options)
    return imported


def _names_in(study: Study) -> frozenset[str]:
    """The names of a study's screens and files."""
    files = (study.folder / "stimuli").iterdir() if study.folder else ()
    return frozenset({*study.tables.screens.names, *(path.name for path in files)})


def _not_yet_in(study: Study, records: list[Record], log: ImportLog) -> list[Record]:
    """The records, without the participants whom the study has with these very fixations."""
    old, own = study.fixations.groupby("participant"), dict[str, list[Record]]()
    for record in records:
        own.setdefault(record.participant, []).append(record)

    def is_there(name: str) -> bool:
        columns = ["x", "y", "duration"]
        new = np.hstack([[record.fixations[c] for c in columns] for record in own[name]]).T
        there = old.get_group(name)[columns].to_numpy(float)
        return new.shape == there.shape and np.allclose(new, there, equal_nan=True)

    known = [name for name in own if name in old.groups and is_there(name)]
    if len(known) == len(own):
        raise InputError(
            f"{study.folder}: participants {quoted(known)} are already in this study, so there is "
            "nothing to add."
        )
    log.list_names("Participants {} are already in the study, and were passed over.", known)
    return [record for record in records if record.participant not in known]


def _check_counts(records: list[Record], sources: Sources, log: ImportLog) -> None:
    if not records:
        files: list[Any] = [
            *sources.recordings,
            *sources.tables,
            *sources.samples,
            *sources.json_files,
        ]
        message = f"There are no fixations in {quoted(f.path.name for f in files) or 'the files'}."
        remedy = "Add a recording or a fixation report."
        raise InputError(" ".join([message, remedy, *log.lines()[:8]]))
    limits.check_count(records[-1].path, sum(map(len, records)), limits.FIXATIONS, "fixations")
    longest, most = max(records, key=len), limits.FIXATIONS_ON_A_SCREEN
    limits.check_count(longest.path, len(longest), most, "fixations on one screen")


def _through_the_gate(
    words: pd.DataFrame,
    fixations: pd.DataFrame,
    lost: list[LeftOut],
    records: list[Record],
    screens: list[Areas],
) -> Tables:
    """The tables, checked before anything is written, with the places of the user's own files."""

    def stacked(frame: pd.DataFrame, paths: list[Path], counts: list[int]) -> StackedTable:
        numbers = {path: number for number, path in enumerate(dict.fromkeys(paths))}
        file = np.repeat([numbers[path] for path in paths], counts)
        return StackedTable(frame, list(numbers), file, np.zeros(len(frame), int))

    sizes = [len(areas.labels) or 1 for areas in screens]
    stimuli = stacked(words, [areas.source or Path() for areas in screens], sizes)
    sessions = stacked(fixations, [r.path for r in records], list(map(len, records)))
    sessions.line[:] = np.concatenate([record.lines for record in records])
    check_screens(stimuli)
    odd = odd_screens(stimuli)
    tables = Tables(words, fixations, kinds(odd), tuple(lost))
    check_sessions(sessions, tables)
    Gate(tables, odd, sessions).check(Corrections())
    return tables


def _check_gaze(imported: Imported, records: list[Record], options: ImportOptions) -> None:
    tables = imported.tables
    sample = GazeSample.of(tables, np.ones(len(tables.presentations), bool))
    if not (misfit := gaze_fit.misfit(sample, options.size() or records[0].screen_size)):
        return
    found = f"the gaze does not fit the words: {misfits.described(misfit)}."
    if options.trust_gaze:
        imported.log.warn(f"Imported on trust, though {found}")
        return
    row = tables.presentations.rows[tables.presentations.offsets[misfit.presentation]]
    path = records[np.searchsorted(np.cumsum(list(map(len, records))), row, "right")].path
    in_all = replace(misfit, mend=misfit.mend and options.mend().then(misfit.mend))
    raise GazeMisfit(
        f"{path}: {found} Import with {misfits.remedy(in_all)}. If you know that it is right as it "
        "is, give --trust-gaze.",
        imported,
        misfit,
    )
