"""Which column names the stimulus, and which the participant: the evidence decides, or the user."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from replay.arrays import Floats
from replay.errors import InputError
from replay.importing.import_options import ImportOptions, column_option
from replay.importing.matching import Stimuli, stem
from replay.importing.records import ImportLog, Record, name_of_file
from replay.importing.tabulating import sessions_table, stimuli_table
from replay.phrases import listed, quoted
from replay.reading.gaze_sample import GazeSample
from replay.study.tables import Tables

TRIAL, FILE = "trial", "file"  # what `--column screen=` can name besides columns and variables
_TRIED = 200  # screens on which the gaze is compared
Names = list[str]  # for each record: a stimulus, or ""


def name_stimuli(
    records: list[Record], stimuli: Stimuli, options: ImportOptions, log: ImportLog
) -> None:
    """Gives a stimulus to each record whose source names none, by whatever has such names."""
    unnamed = [record for record in records if not stimuli.is_named(record) and not record.stimuli]
    if not unnamed or not (known := stimuli.names):
        return
    candidates = _candidates(unnamed, known, options.mapping().get("screen"))
    if not candidates:
        return
    by, how = next(iter(candidates)), ""
    if len(candidates) > 1 and not all(map(stimuli.has_words, unnamed)):
        by, how = _by_gaze(unnamed, candidates, stimuli, log), ", which fits the gaze best"
    for record, name in zip(unnamed, candidates[by], strict=True):
        record.stimuli = (name,) if name else ()
        if name and by != TRIAL and not record.screen and not stimuli.has_words(record):
            record.screen = name
    # Numbers agree by chance, as the order of shuffled trials does with the numbers of items.
    by_chance = not how and len(known) > 1 and all(map(str.isdigit, filter(None, candidates[by])))
    said = f"Stimuli were matched to the trials by {_called(by)}{how}."
    if by_chance:
        log.warn(f"{said} If something else names them, give --column screen=NAME.")
    else:
        log.note(said)


def _called(candidate: str) -> str:
    return {TRIAL: "the trial's name", FILE: "the file's name"}.get(candidate, f"“{candidate}”")


def _candidates(records: list[Record], known: set[str], chosen: str | None) -> dict[str, Names]:
    """For each thing that could name the stimuli, the stimulus that it gives to each record.

    Of those that agree, only the first is given.
    """

    def named(values: Iterable[object]) -> Names:
        texts = (stem(text) if isinstance(text, str) else "" for text in values)
        return [text if text in known else "" for text in texts]

    found = {
        TRIAL: named(record.label for record in records),
        FILE: named(_in_name(name_of_file(record.path), known) for record in records),
    }
    if chosen is not None:
        by = FILE if chosen == FILE else TRIAL
        return {by: found[by]} if any(found[by]) and chosen in (by, "") else {}
    for name in dict.fromkeys(name for record in records for name in record.variables):
        found.setdefault(name, named(record.variables.get(name) for record in records))
    used = {by: set(names) - {""} for by, names in found.items()}
    most, distinct = max(map(len, used.values())), dict[tuple[str, ...], str]()
    for by, names in found.items():
        # A number that only ever names a few of the stimuli is a condition, or an answer.
        few = 2 * len(used[by]) <= min(len(known), len(records))
        few &= all(map(str.isdigit, used[by]))
        few &= by != TRIAL or len({record.label for record in records}) == 1
        if 2 * len(used[by]) > most and not few:
            distinct.setdefault(tuple(names), by)
    return {by: list(names) for names, by in distinct.items()}


def _in_name(file_name: str, known: set[str]) -> str:
    """The longest stimulus whose name is a part of a file's. A number has to be its last part."""
    name = stem(file_name)
    edges = [0, *(mark.end() for mark in re.finditer(r"[\W_]", name)), len(name) + 1]
    parts = (
        (name[start : end - 1], end > len(name)) for start in edges for end in edges if start < end
    )
    found = (part for part, last in parts if part in known and (last or not part.isdigit()))
    return max(found, key=len, default="")


def _by_gaze(
    records: list[Record], candidates: dict[str, Names], stimuli: Stimuli, log: ImportLog
) -> str:
    """The candidate under which clearly fewer fixations miss the text than under any other."""
    shared = np.flatnonzero([all(names) for names in zip(*candidates.values(), strict=True)])
    tried, trial_run = shared[:: len(shared) // _TRIED + 1].tolist(), stimuli.for_trying()
    misses = {
        by: _misses([replace(records[n], stimuli=(names[n],)) for n in tried], trial_run)
        for by, names in candidates.items()
    }
    best = min(misses, key=lambda by: np.nansum(misses[by]))

    def loses(rival: str) -> bool:
        more = misses[rival] - misses[best]
        clearly = np.nansum(more) > max(4, float(np.nansum(misses[best])) / 2)
        return bool(clearly and (more > 0).sum() >= 5 + 2 * (more < 0).sum())

    if all(loses(rival) for rival in misses if rival != best):
        return best
    columns = (log.mapping.get(by, by) if by == TRIAL else by for by in candidates)
    possible = listed(map(_called, candidates), "or")
    raise InputError(
        f"{records[0].path}: the stimuli could be named by {possible}, "
        "and the gaze does not show which. Say it: "
        f"{listed((column_option('screen', name) for name in columns), 'or')}."
    )


def _misses(records: list[Record], stimuli: Stimuli) -> Floats:
    """For each record, how many of its fixations are off its words; NaN if it has none."""
    misses, names = np.full(len(records), np.nan), [str(n) for n in range(len(records))]
    if not records:
        return misses
    screens = [(name, stimuli.words_of(r)) for name, r in zip(names, records, strict=True)]
    own = [
        replace(record, participant=name, variables={})
        for name, record in zip(names, records, strict=True)
    ]
    tables = Tables(stimuli_table(screens, {}, []), sessions_table(own, names, names))
    if sample := GazeSample.of(tables, np.ones(len(records), bool)):
        misses[sample.presentation] = sample.off_text(np.ones(len(sample.x), bool))
    return misses


def check_participants(records: list[Record], options: ImportOptions, log: ImportLog) -> None:
    """Refuses a table that is taken for one reader's, though the same trials come round again."""
    named = "participant" in log.mapping | options.mapping()
    if named or "tables" not in log.met or len({record.participant for record in records}) > 1:
        return
    values = {
        name: [record.variables.get(name) for record in records]
        for name in records[0].variables
        if name not in log.mapping.values()
    }
    others: list[Sequence[object]] = [[r.label for r in records], [r.screen for r in records]]
    others += values.values()
    if found := [name for name, own in values.items() if any(_recurs(o, own) for o in others)]:
        raise InputError(
            f"{records[0].path}: no column is known to name the participant, but the trials start "
            f"again with each value of {quoted(found)}. If those are readers, give "
            f"{column_option('participant', found[0])}. If it is all one reader, give --column "
            "participant= (and nothing after the sign)."
        )


def _recurs(trials: Sequence[object], readers: Sequence[object]) -> bool:
    """Whether each reader is one run of several trials, which differ, and come again in others."""
    runs = [
        [trial for _, trial in run]
        for _, run in groupby(zip(readers, trials, strict=True), lambda pair: pair[0])
    ]
    if len(runs) < 2 or len(runs) > len(set(readers)) or 2 * len(runs) > len(trials):
        return False
    return all(len(set(run)) == len(run) for run in runs) and len(set(trials)) <= 0.6 * len(trials)
