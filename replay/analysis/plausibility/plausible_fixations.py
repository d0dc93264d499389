"""What cannot be a recording of somebody's fixations.

Each check gives a message with the place, the cause and the remedy, or "" if all is well. It needs
strong evidence about a whole participant, whatever files hold them.
"""

import re

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats
from replay.study.odd_fixations import distinct_values, first_alike, group_share
from replay.study.stacked import StackedTable
from replay.study.tables import Tables

_MANY = 0.1  # of a participant's fixations
_SEVERAL = 10  # fixations; fewer say little of a participant
_LONG_RECORDING = 20  # fixations; shorter ones are examples, which people do copy
_DURATIONS = 5, 20_000  # ms; seconds lie below, and microseconds above
_SMALLEST_REACH = 50  # pixels; fractions, degrees and centimetres stay below


class Recorded:
    """The fixations that count, in the models' order. Each array is (fixations,)."""

    def __init__(self, sessions: StackedTable, tables: Tables, kept: Bools) -> None:
        """`kept` is (fixations,), for all that the tables have."""
        shown = tables.presentations
        self.sessions, self.rows, self.kept = sessions, shown.rows[kept], kept
        self.presentation = shown.of_fixation[kept]
        self.participant = ragged.group_ids(shown.table["participant"])[self.presentation]
        self.trial = shown.trial[self.presentation]
        # A screen of a trial, however often it is shown.
        self.screen = ragged.group_ids(
            ragged.group_ids(shown.trial, shown.screen)[self.presentation]
        )
        self.follows = ~ragged.run_starts(self.presentation)
        self.x, self.y, self.duration, self.start = map(
            self._column, ("x", "y", "duration", "start")
        )
        self.odd = tables.odd_fixations
        self.fingerprint = self.odd.fingerprint[kept]

    def _column(self, name: str) -> Floats:
        if name not in self.sessions.frame:
            return np.full(len(self.rows), np.nan)
        return self.sessions.frame[name].to_numpy(float)[self.rows]

    def fault(self, wrong: Bools, problem: str) -> str:
        return self.sessions.fault(wrong, problem, self.rows)

    def widespread(self, wrong: Bools) -> Bools:
        """Which of the `wrong` fixations belong to a participant who has too many for a slip."""
        if not wrong.any():
            return wrong
        several = np.bincount(self.participant, wrong)[self.participant] >= _SEVERAL
        many = group_share(wrong, self.participant) >= _MANY
        return np.asarray(wrong & many & (several | (wrong.mean() >= _MANY)))

    def name(self, column: str, fixation: int) -> str:
        """A cell, safe to stand in a problem's text."""
        cell = str(self.sessions.frame[column].iloc[self.rows[fixation]])
        return cell.replace("{", "{{").replace("}", "}}")


def faults(sessions: StackedTable, tables: Tables, kept: Bools) -> list[str]:
    """A message for each way in which the sessions cannot be a recording of fixations.

    `kept` is (fixations,), in the models' order, and marks those that are not excluded.
    """
    if not kept.any():
        return []
    recorded = Recorded(sessions, tables, kept)
    # One cause, such as a copied table, often shows in several of these ways.
    doubling = (_in_two_tables, _repeats, _trial_comes_back, _goes_back, _overlaps)
    first = next(filter(None, (check(recorded) for check in doubling)), "")
    return list(filter(None, [first, _other_units(recorded), _under_two_names(recorded)]))


def _in_two_tables(recorded: Recorded) -> str:
    """An earlier copy of a table, though rows were since removed or their positions corrected."""
    file = recorded.sessions.file[recorded.rows]
    if (file[ragged.first_rows(recorded.screen)[recorded.screen]] == file).all():
        return ""
    piece, duration = ragged.group_ids(recorded.screen, file), recorded.duration
    same_row = first_alike(recorded.screen, recorded.fingerprint)
    goes_on = (
        group_share(~(np.diff(recorded.start, prepend=-np.inf) > 0), piece) == 0
    )  # by its clock
    same_times = first_alike(recorded.screen, duration, np.roll(duration, -1))
    timed_alike = (file[same_times] != file) & (duration != np.roll(duration, -1))
    copied = ((file[same_row] != file) | timed_alike) & ~goes_on
    if not (wrong := copied & (group_share(copied, piece) > 0.3)).any():
        return ""
    at = wrong.argmax()
    other = recorded.sessions.paths[file[min(same_row[at], same_times[at])]].name
    return (
        recorded.fault(
            wrong,
            "this fixation of participant “{participant}” is in another table too. Remove the copy "
            "from the folder.",
        )
        + f" The other table is {other}."
    )


def _repeats(recorded: Recorded) -> str:
    return recorded.fault(
        recorded.widespread(recorded.odd.repeats[recorded.kept]),
        "this fixation of participant “{participant}”, trial “{trial}”, repeats an earlier row. "
        "Keep one row for each fixation, and remove any rows that were pasted twice.",
    )


def _trial_comes_back(recorded: Recorded) -> str:
    """The message for a trial that goes on after others, with no clock to show that it is one."""
    if (np.diff(recorded.rows) == 1).all():
        return ""
    reader = np.empty(len(recorded.sessions.frame), int)
    reader[:], reader[recorded.rows] = -1, recorded.participant
    place = ragged.occurrence(reader)[recorded.rows]  # among the participant's rows
    file = recorded.sessions.file[recorded.rows]
    resumes = (np.diff(place, prepend=0) > 1) & (file == np.roll(file, 1))
    resumes &= (ragged.occurrence(recorded.screen) > 1) & ~(np.diff(recorded.start, prepend=0) > 0)
    resumed = ragged.running_total(resumes.astype(int), ~recorded.follows) > 0
    return recorded.fault(
        recorded.widespread(resumed),
        "trial “{trial}” of participant “{participant}” comes back after other trials. If trial "
        "numbers start again in each block, make them differ; if the rows were sorted, put them "
        "back in time order.",
    )


def _goes_back(recorded: Recorded) -> str:
    return recorded.fault(
        recorded.widespread(recorded.odd.goes_back[recorded.kept]),
        "“start” goes back in time, to {start:g}. Sort the rows by time, or give a second reading "
        "of a screen its own trial.",
    )


def _overlaps(recorded: Recorded) -> str:
    return recorded.fault(
        recorded.widespread(recorded.odd.overlaps[recorded.kept]),
        "this fixation of participant “{participant}”, trial “{trial}”, overlaps the one before "
        "it in time. Keep one eye and one row for each fixation, give each trial its own name, "
        "and check that “start” and “duration” are both in milliseconds.",
    )


def _other_units(recorded: Recorded) -> str:
    """Judged against the other participants; `replay check` warns where all are odd."""
    reader = recorded.participant

    def mostly(flags: Bools, share: float) -> Bools:
        """The flagged fixations of readers who have this share of them, if others have few."""
        flagged, counts = np.bincount(reader, flags), np.bincount(reader)
        odd = (flagged > share * counts) & (flagged >= _SEVERAL)
        return np.asarray(flags & (odd & (flagged < share * counts / 2).any())[reader])

    duration, reach = recorded.duration, np.maximum(abs(recorded.x), abs(recorded.y))
    # A webcam's gaze can come every few milliseconds, but seconds have decimals.
    in_seconds = (duration < _DURATIONS[0]) & (duration % 1 > 0)
    # From the screen's centre, much of any text has a negative x.
    centred = mostly((recorded.x < 0) | (recorded.y < 0), 0.5) & mostly(recorded.x < 0, 0.25)
    remedy = "Convert them, import that participant apart (--add), or exclude the participant."
    return recorded.fault(
        mostly(in_seconds, 0.7) | mostly(duration > _DURATIONS[1], 0.7),
        "the durations of participant “{participant}”, such as {duration:g}, are in another unit "
        f"than the others' milliseconds. {remedy}",
    ) or recorded.fault(
        mostly((reach < _SMALLEST_REACH) & (reach > 0), 0.8) | centred,
        "the positions of participant “{participant}”, such as ({x:g}, {y:g}), are in other units "
        f"than the others' pixels from the top left. {remedy}",
    )


def _under_two_names(recorded: Recorded) -> str:
    """A fixation is a copy if it and the one before it stand in another trial as well."""
    first = first_alike(recorded.fingerprint, np.roll(recorded.fingerprint, 1))
    copied = (recorded.trial[first] != recorded.trial) & recorded.follows & np.isfinite(recorded.x)
    if not (at := np.flatnonzero(copied)).size:
        return ""
    reader, source = recorded.participant[at], recorded.participant[first[at]]
    # Within one participant, each trial is judged alone.
    own = np.where(reader == source, recorded.trial[at], -1)
    pair = ragged.group_ids(reader, source, own)
    count, varied = np.bincount(pair)[pair] + 1, distinct_values(recorded.duration[at], pair)
    whole = group_share(copied, recorded.trial)[at] > 0.5
    wrong = whole & (count >= _LONG_RECORDING) & (varied >= _LONG_RECORDING / 2)
    for one in ragged.first_rows(pair):
        names = (recorded.name("participant", n) for n in (at[one], first[at[one]]))
        wrong[one] |= whole[one] and _named_as_copy(*names)
    if not wrong.any():
        return ""
    copy = at[wrong.argmax()]
    return recorded.fault(
        np.arange(len(copied)) == copy,
        "participant “{participant}”, trial “{trial}”, has the very fixations of participant "
        f"“{recorded.name('participant', first[copy])}”, trial "
        f"“{recorded.name('trial', first[copy])}”. It is one recording under two names: remove "
        "the copy, or exclude it.",
    )


def _named_as_copy(*names: str) -> bool:
    """Whether names differ only as a copy's does, like “p01” and “p01 (2)” or “Copy of p01”."""
    short, long = sorted(names, key=len)
    return short != long and bool(re.search(rf"(?<![^\W_]){re.escape(short)}(?![^\W_])", long))
