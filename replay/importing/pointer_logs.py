"""The logs of the experiment's page, as records of dwells."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from replay.analysis.data_source import DWELLS, LONGEST_DWELL, SHORTEST_DWELL
from replay.errors import InputError
from replay.experiment import pointer_log
from replay.experiment.pointer_log import LoggedScreen, PointerLog
from replay.importing.given_files import list_files
from replay.importing.grouping import UniqueNames
from replay.importing.records import Areas, ImportLog, Record
from replay.phrases import counted
from replay.study.tables import POINTER


def are_logs(places: list[Path]) -> bool:
    """Whether these files, and those in these folders, are all logs of the experiment's page."""

    def head(path: Path) -> bytes:
        with path.open("rb") as file:
            return file.read(pointer_log.HEAD)

    try:
        files = list_files(places).files
        return bool(files) and all(pointer_log.is_log(head(path)) for path in files)
    except (InputError, OSError):
        return False  # an import will say what is wrong


def records(logs: list[tuple[Path, PointerLog]], log: ImportLog) -> list[Record]:
    """A record for each screen of each participant. `logs` has each log with its file."""
    found: list[Record] = []
    people, counts = UniqueNames(), Counter[str]()
    for path, one in _fullest(logs, log):
        if not (screens := _answered(one)):
            log.warn(f"{path.name}: “{one.participant}” stopped before the first answer.")
            continue
        if (person := people.free(one.participant)) != one.participant:
            log.warn(f"{path.name}: somebody else has this code too, so this is “{person}”.")
        if not one.finished:
            log.warn(f"{path.name}: it is unfinished. The screens that were answered are kept.")
        found += _of_participant(path, person, one, screens, counts)
    if found:
        _tell(counts, log)
    return found


def _fullest(logs: list[tuple[Path, PointerLog]], log: ImportLog) -> list[tuple[Path, PointerLog]]:
    """Of a sitting that was saved several times, the save that has the most."""
    saves = defaultdict(list)
    for path, one in logs:
        saves[one.participant, one.sitting].append((path, one))
    twice = (name for (name, _), some in saves.items() if len(some) > 1)
    log.list_names("The logs of {} were saved more than once. The fullest was taken.", twice)
    return [max(some, key=lambda s: (s[1].finished, len(s[1].screens))) for some in saves.values()]


def _answered(log: PointerLog) -> list[tuple[LoggedScreen, LoggedScreen]]:
    """Each showing of a screen, with the showing that has the answer, and without practice.

    A screen that was never answered is left out, as its last dwell would pass for a stop.
    """
    answers = {(one.trial, one.step): one for one in log.screens if one.answer and one.order}
    return [(one, answers[key]) for one in log.screens if (key := (one.trial, one.step)) in answers]


def _of_participant(
    path: Path,
    person: str,
    log: PointerLog,
    screens: list[tuple[LoggedScreen, LoggedScreen]],
    counts: Counter[str],
) -> Iterator[Record]:
    """`counts` is added to: the stays by what became of them, and the odd screens."""
    interrupted = {(screen.trial, screen.step) for screen, _ in screens if not screen.answer}
    counts["interrupted"] += len(interrupted)
    trial = ""
    for screen, answered in screens:
        stays = pointer_log.stays(screen)
        short, long = stays.duration < SHORTEST_DWELL, stays.duration > LONGEST_DWELL
        dwells = {name: values[~short & ~long] for name, values in stays._asdict().items()}
        counts.update(short=int(short.sum()), long=int(long.sum()))
        if not len(dwells["x"]):
            if not screen.answer:
                continue
            counts["empty"] += 1
            dwells = {name: np.array([np.nan]) for name in dwells}
            dwells["start"][0] = screen.start
        variables = _answer(answered, log) | {"trial_order": str(screen.order), POINTER: DWELLS}
        variables["interrupted"] = str(int((screen.trial, screen.step) in interrupted))
        yield Record(
            path,
            person,
            screen.trial,
            dwells,
            variables,
            screen="-".join(paragraph.name for paragraph in screen.paragraphs),
            goal=screen.goal,
            areas=_areas(screen, path),
            alone=True,
            follows=screen.trial == trial,
            lines=np.zeros(len(dwells["x"]), int),
        )
        trial = screen.trial


def _answer(screen: LoggedScreen, log: PointerLog) -> dict[str, str]:
    right, confidence = screen.answer == "right", str(screen.confidence or "")
    if log.procedure == "single":
        return {"related": str(int(right)), "confidence": confidence}
    return {"choice": screen.paragraphs[-1 if right else 0].name, "confidence": confidence}


def _areas(screen: LoggedScreen, path: Path) -> Areas:
    words = screen.words
    return Areas(
        [word[0] for word in words],
        np.array([word[1:] for word in words]),
        [paragraph.name for paragraph in screen.paragraphs for _ in paragraph.words],
        goal=screen.goal,
        source=path,
    )


def _tell(counts: Counter[str], log: ImportLog) -> None:
    log.note(
        f"Pointer data: a dwell is a stay of {SHORTEST_DWELL} ms to {LONGEST_DWELL / 1000:g} s on "
        f"one word. {counts['short']:,} stays were shorter and {counts['long']:,} longer. These "
        "and the practice are left out."
    )
    if counts["interrupted"]:
        log.warn(
            f"{counted(counts['interrupted'], 'screen')} had to be shown again after a reload or "
            "a resize. Both showings are kept, with 1 in the column “interrupted”."
        )
    if counts["empty"]:
        log.warn(
            f"{counted(counts['empty'], 'screen')} had an answer but no dwell. Each has one row "
            "with no position, which keeps the answer."
        )
