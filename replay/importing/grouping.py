"""Consecutive screens grouped into trials, under names that differ."""

from collections import Counter, defaultdict

from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog, Record
from replay.phrases import counted, quoted


class UniqueNames:
    def __init__(self, taken: frozenset[str] = frozenset()) -> None:
        self.used, self.copies = set(taken), Counter[str]()

    def free(self, name: str) -> str:
        found = name
        while found in self.used:
            self.copies[name] += 1
            found = f"{name}-{self.copies[name] + 1}"
        self.used.add(found)
        return found


def trials_of(records: list[Record], options: ImportOptions, log: ImportLog) -> list[str]:
    """A tracker makes each screen a trial, which would wipe the reader's history."""
    by = options.group_by
    if by not in ("auto", "goal", "none") and not any(by in record.variables for record in records):
        known = quoted(records[0].variables, 40)
        raise InputError(f"There is no trial variable “{by}” to group by. There are: {known}")
    names: dict[str, UniqueNames] = defaultdict(UniqueNames)
    trials: list[str] = []
    seen: set[object] = set()
    for n, record in enumerate(records):
        content = tuple(record.areas.labels if record.areas else ()) or record.screen or n
        if n and _continues(records[n - 1], record, by, reread=content in seen):
            record.goal = record.goal or records[n - 1].goal
            trials.append(trials[-1])
        else:
            trials.append(names[record.participant].free(record.label))
            seen = set()
        seen.add(content)
    if (count := sum(len(used.used) for used in names.values())) < len(records):
        basis = by if by != "auto" else "trial" if records[0].alone else "goal"
        log.note(f"{len(records):,} screens make {counted(count, 'trial')}, by their {basis}.")
    return trials


def _continues(before: Record, record: Record, by: str, reread: bool) -> bool:
    if (before.path, before.participant) != (record.path, record.participant) or by == "none":
        return False
    if before.goal and record.goal and before.goal != record.goal:
        return False
    if by == "auto" and record.alone:
        return record.continues and record.label == before.label
    if by in ("auto", "goal"):
        return bool(before.goal and record.goal) and not reread
    value = record.variables.get(by)
    return isinstance(value, str) and value == before.variables.get(by)
