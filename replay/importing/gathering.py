"""Every recording and table of an import, read into records."""

import filecmp
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from replay.errors import InputError
from replay.formats import decoding
from replay.formats.tables.table import Table
from replay.importing import naming, pointer_logs
from replay.importing.grouping import UniqueNames
from replay.importing.import_options import ImportOptions
from replay.importing.matching import Stimuli
from replay.importing.notes import Note
from replay.importing.records import GOAL_NAMES, ImportLog, Origin, Record, UnreadKind, name_of_file
from replay.importing.sources import Sources
from replay.importing.trackers import (
    fixation_tables,
    from_samples,
    json_files,
    participant_column,
    periods,
    recorded_screens,
    row_selection,
    units,
    vendors,
)
from replay.phrases import quoted
from replay.progress import Progress, part

_OF_THE_SAMPLES = (
    "x",
    "y",
    "time",
    "fixation",
    "duration",
    "start",
)  # roles that detection has dealt with


class Gatherer:
    def __init__(
        self, sources: Sources, options: ImportOptions, stimuli: Stimuli, log: ImportLog
    ) -> None:
        self.sources, self.options, self.stimuli, self.log = sources, options, stimuli, log
        self.tables = [
            *sources.tables,
            *(f.table for f in sources.json_files if f.table is not None),
        ]
        self.passed_over = dict(sources.passed_over)
        self.unnamed = _participants_by_file([*self.tables, *(f.head for f in sources.samples)])

    def records(self, progress: Progress) -> list[Record]:
        log, mapping = self.log, self.options.mapping()
        for table in self.tables:
            log.columns |= dict.fromkeys(table.columns)
        for path, encoding in self.sources.encodings.items():
            log.warn(decoding.doubt(encoding), path)
        for path, lines in self.sources.other_rows.items():
            log.leave_out(path, "not gaze", lines)
        found = [
            *pointer_logs.records(self.sources.pointer_logs, log),
            *self._of_recordings(part(progress, 0, 0.4)),
            *self._of_trials(),
            *self._of_samples(part(progress, 0.4, 0.7)),
            *self._of_tables(part(progress, 0.7, 1)),
        ]
        self._add_texts_of_json(found)
        self._name_passed_over()
        known = {vendors.plain(name) for name in log.columns}
        for ours, name in mapping.items():
            own = ours == "screen" and name in (naming.TRIAL, naming.FILE)
            if name and not own and vendors.plain(name) not in known:
                raise InputError(
                    f"No file has the column or variable “{name}”, given for {ours}. "
                    f"There are: {quoted(log.columns, 40)}"
                )
        naming.check_participants(found, self.options, log)
        return found

    def _of_recordings(self, progress: Progress) -> Iterator[Record]:
        log, options, recordings = self.log, self.options, self.sources.recordings
        people, files = UniqueNames(), defaultdict[int, list[Path]](list)
        for number, recording in enumerate(recordings):
            path, share = recording.path, 1 / len(recordings)
            report = part(progress, number * share, (number + 1) * share)
            report(0, f"Reading {path.name}")
            log.met |= {"recordings", "eyes", *["samples"] * bool(recording.samples)}
            log.columns |= dict.fromkeys(recording.columns)
            log.roles |= {"x", "y", "time"} if recording.columns else set()
            recording = from_samples.with_fixations(recording, options, log, report)
            recording = periods.with_trials(recording, options.interest_period, log)
            found = recorded_screens.records(recording, options, self.sources.area_files, log)
            if not found:
                log.warn("it has no fixations.", path)
                continue
            # Two files of one name, from two folders, are two people.
            person = recording.participant or people.free(found[0].participant)
            if person != found[0].participant:
                log.warn(f"{path}: another file has this name, so this is “{person}”.")
            for record in found:
                record.participant = person
                _apply_variables(record, options.mapping(), log)
                if recording.unknown_units:
                    self._put_in_pixels(record, recording.unknown_units)
            same_size = files[path.stat().st_size]
            _refuse_copy(path, same_size)
            same_size.append(path)
            yield from found

    def _put_in_pixels(self, record: Record, doubt: str) -> None:
        if self.options.units == "auto":
            raise InputError(f"{record.path}: {doubt}")
        self.log.met.add("units")
        x, y, size = record.fixations["x"], record.fixations["y"], self.options.size()
        record.fixations |= units.in_pixels(
            x, y, self.options.units, size or record.screen_size, record.path, self.log
        )

    def _of_trials(self) -> Iterator[Record]:
        """Yield copies of the records that needed no options: the dialog assembles them again."""
        for trial in self.sources.trials:
            self.log.note_names(
                trial.path, "trials {} have no fixations", [trial.label] * (not trial)
            )
            record = replace(trial, fixations={**trial.fixations}, variables={**trial.variables})
            _apply_variables(record, self.options.mapping(), self.log)
            yield from [record] * bool(record)

    def _of_samples(self, progress: Progress) -> Iterator[Record]:
        files, options = self.sources.samples, self.options
        kept = {k: v for k, v in options.mapping().items() if k not in _OF_THE_SAMPLES}
        kinds = {}
        for number, file in enumerate(files):
            report = part(progress, number / len(files), (number + 1) / len(files))
            table = from_samples.detected_table(file, options, self.log, report)
            self.log.met |= set() if "fixation" in file.theirs else {"samples"}
            self.log.roles |= {"x", "y", "time", "fixation"}
            vendor, theirs = vendors.recognise(table, kept)
            vendor = replace(vendor, units=units.UPWARDS) if file.runs_upwards else vendor
            kinds[table] = vendor, theirs
            # A rival that changes within a trial is not among the fixations' columns.
            rivals = participant_column.candidates(file.head, vendor)
            changing = set(file.other_columns).difference(file.variables).intersection(rivals)
            if changing and "participant" not in kept:
                raise participant_column.undecided(file.path, rivals)
        self._settle_participant(kinds)
        for file, (table, (vendor, theirs)) in zip(files, kinds.items(), strict=True):
            self.log.mapping |= theirs | {"time": file.theirs["time"]}
            self.log.mapping |= dict(zip("xy", next(iter(file.gaze.values())), strict=True))
            yield from self._fixations(table, vendor, theirs, options.changed(time_unit="ms"))

    def _of_tables(self, progress: Progress) -> Iterator[Record]:
        log, kinds = self.log, self._recognised()
        self._settle_participant(kinds)
        # A screen is a page of a text only if both the fixations and the words say which.
        paged = all("page" in theirs for _, theirs in kinds.values())
        for number, (table, (vendor, theirs)) in enumerate(kinds.items()):
            progress(number / len(kinds), f"Reading {table.path.name}")
            if "screen" in theirs and (self.sources.recordings or not paged):
                theirs.pop("page", None)
            # Where two kinds of table have a column for one of ours, the fixations' is shown.
            fixations = vendor.kind == "fixations"
            log.mapping = log.mapping | theirs if fixations else theirs | log.mapping
            log.roles |= set(theirs) & {*vendor.columns, "eye", "start", "end"}
            renamed = tuple(pair for pair in theirs.items() if pair[0] != pair[1])
            kind = f"{vendor.name}{'' if renamed else ' (our own columns)'}."
            log.add(Note(kind, table.path.name, columns=renamed))
            log.met |= {"periods"} if "period" in theirs else set()
            table = row_selection.one_period(table, theirs, self.options, log)
            if fixations:
                yield from self._fixations(table, vendor, theirs, self.options)
            elif vendor.kind == "areas":
                self.stimuli.add_areas(table, theirs)
            else:
                self.stimuli.add_texts(table, theirs)

    def _settle_participant(self, kinds: vendors.Recognised) -> None:
        if "participant" not in self.options.mapping():
            participant_column.settle(kinds, self.log)

    def _recognised(self) -> vendors.Recognised:
        kinds, unread = {}, {}
        for table in self.tables:
            try:
                kinds[table] = vendors.recognise(table, self.options.mapping())
            except UnreadKind as error:
                unread[table] = error
        read = {table.file for table in (*kinds, *(file.head for file in self.sources.samples))}
        for table, kind in unread.items():
            # A folder or a workbook may hold other things; a file named alone was meant.
            if table.file in self.sources.named - read or not (read or self.sources.recordings):
                raise kind
            self.passed_over[table.path] = kind.reason.partition(" The header has")[0]
        return kinds

    def _fixations(
        self, table: Table, vendor: vendors.Vendor, theirs: dict[str, str], options: ImportOptions
    ) -> list[Record]:
        self.log.met |= {"tables", "units", *["eyes"] * ("eye" in theirs)}
        self.log.roles |= set(theirs) & {"eye"}
        return fixation_tables.records(table, vendor, theirs, options, self.log, self.unnamed)

    def _add_texts_of_json(self, records: list[Record]) -> None:
        for file in self.sources.json_files:
            self.log.leave_out(file.path, "marked as discarded", file.discarded)
            discarded = Origin(file.path), "fixations marked as discarded"
            self.log.fixations_left_out[discarded] += len(file.discarded)
            self.log.note_names(file.path, "the keys {} were not read", file.unused)
            for key, blocks in file.texts.items():
                if areas := json_files.text_areas(file.path, blocks, self.options, self.log):
                    self.log.met.add("font")
                    # Beside fixations it is their trial's text; alone it is a screen's.
                    own = [r for r in records if r.path == file.path and key in ("", r.label)]
                    for record in own:
                        record.areas = areas
                    self.stimuli.add_screens({} if own else {("", "", key): areas})

    def _name_passed_over(self) -> None:
        by_reason = defaultdict(list)
        for path, reason in self.passed_over.items():
            by_reason[reason.removesuffix(".")].append(
                f"{path.parent.name}/{path.name}".lstrip("/")
            )
        for reason, names in by_reason.items():
            self.log.list_names(f"Not imported, {{}}: {reason}.", names, warn=True)


def _participants_by_file(tables: list[Table]) -> dict[Path, str]:
    """A participant's name for each file, to use where no column gives one.

    It is the sheet's or the file's name, with its folder's where that alone tells them apart.
    """
    alike, names = defaultdict(list), {}
    for table in tables:
        for path in table.paths:
            file = table.file if table.sheet else path
            alike[table.sheet or name_of_file(path)].append((path, file, table.sheet))
    for name, group in alike.items():
        places = [(*file.absolute().parent.parts, name_of_file(file)) for _, file, _ in group]
        shared = set(places[0]).intersection(*places)
        for (path, _, sheet), place in zip(group, places, strict=True):
            telling = [part for part in place if part not in shared]
            names[path] = "-".join([*telling, *[name] * bool(sheet)]) or name
    return names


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


def _refuse_copy(path: Path, others: list[Path]) -> None:
    for other in others:
        if filecmp.cmp(path, other, shallow=False):
            raise InputError(
                f"{path}: it is a copy of {other}, so one recording would count as two "
                "participants. Import only one of them."
            )


def without_copies(records: list[Record], log: ImportLog) -> list[Record]:
    """The records, but for those that repeat a trial of an earlier file."""
    first: dict[tuple[object, ...], Path] = {}
    kept = []
    for record in records:
        values = (record.fixations[name].tobytes() for name in ("x", "y", "duration"))
        key = record.participant, record.label, record.screen, *values
        if first.setdefault(key, record.path) == record.path:
            kept.append(record)
        else:
            log.note(f"trials that {first[key].name} holds too were taken once.", record.path)
    return kept
