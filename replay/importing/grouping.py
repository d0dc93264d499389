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
    """The name of each record's trial, with consecutive screens grouped as the options say.

    A tracker makes each screen a trial, which would wipe the reader's history.
    """
    by = options.group_by
    if by not in ("auto", "goal", "none") and not any(by in record.variables for record in records):
        known = quoted(dict.fromkeys(n for record in records for n in record.variables), 40)
        raise InputError(f"There is no trial variable “{by}” to group by. There are: {known}")
    names: dict[str, UniqueNames] = defaultdict(UniqueNames)
    trials: list[str] = []
    seen: set[object] = set()
    if _goal_is_a_question(records, options, log):
        for record in records:
            record.alone = True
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
        own = sum(record.follows for record in records) >= len(records) - count
        basis = "trial" if own else "goal" if by == "auto" else by
        log.note(f"{len(records):,} screens make {counted(count, 'trial')}, by their {basis}.")
    return trials


def _goal_is_a_question(records: list[Record], options: ImportOptions, log: ImportLog) -> bool:
    """Whether the goal was taken, unasked, from a column called “question”; if so, warn.

    A question often comes after the reading, and is alike in all trials.
    """
    name = log.mapping.get("goal", "")
    if "goal" in options.mapping() or not name.lower().startswith("question"):
        return False
    if any(record.goal for record in records):
        log.warn(
            f"“{name}” was taken as the reader's goal. If it was asked only after the reading, it "
            "is no goal: import again with --column goal= (and nothing after the sign). Trials "
            "with the same question stay apart, unless you give --group-by goal."
        )
    return True


def _continues(before: Record, record: Record, by: str, reread: bool) -> bool:
    if (before.path, before.participant) != (record.path, record.participant) or by == "none":
        return False
    if before.goal and record.goal and before.goal != record.goal:
        return False
    if by == "auto" and (record.alone or record.follows):
        return record.follows
    if by in ("auto", "goal"):
        return bool(before.goal and record.goal) and not reread
    value = record.variables.get(by)
    return isinstance(value, str) and value == before.variables.get(by)
