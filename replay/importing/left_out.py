"""Counting the fixations that an import leaves out, by the study's participants and trials."""

from collections import Counter

from replay.importing.records import ImportLog, Record
from replay.study.tables import LeftOut


def by_trial(gathered: list[Record], trials: dict[Record, str], log: ImportLog) -> list[LeftOut]:
    """The log's counts under the names that the study gives to its participants and trials.

    `gathered` is every record that was read, and `trials` names the trial of each that is written.
    Counts go with a record that is not written, such as a copy. Where nothing of a trial or a
    participant was kept, its name is "".
    """
    of_trial = {record.origin: record for record in reversed(gathered)}
    of_reader = {origin[:2]: record for origin, record in of_trial.items() if origin}
    of_file = {record.path: record for record in gathered}
    counts = Counter[tuple[str, str, str]]()
    for (origin, reason), count in log.fixations_left_out.items():
        own = of_trial.get(origin)
        reader = own or of_reader.get(origin[:2])
        if (reader or of_file.get(origin.path, gathered[0])) in trials:
            counts[reader.participant if reader else "", trials[own] if own else "", reason] += (
                count
            )
    return [LeftOut(who, trial, rows, why) for (who, trial, why), rows in counts.items() if rows]
