"""What cannot be a recording of somebody's fixations.

Each check gives a message with the place, the cause and the remedy, or "" if all is well.
"""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.formats.studies.stacked_table import StackedTable
from replay.study.tables import Presentations

# Times are rounded, and a slow tracker's fixations can share a sample with their neighbours.
_ROUNDING = 50  # ms
_LONG_REPEAT = 5  # fixations in a row; a reader never repeats so many to the pixel and millisecond
_VARIED = 3  # different durations, without which equal rows could be a made-up example
_LONG_RECORDING = 20  # fixations; shorter ones are examples, which people do copy
_DURATIONS = 10, 10_000  # ms, between which any reader's median lies
_SMALLEST_REACH = 50  # pixels; fractions, degrees and centimetres stay below


class Recorded:
    """The fixations that count, in the models' order. Each array is (fixations,)."""

    def __init__(self, sessions: StackedTable, shown: Presentations, counted: Bools) -> None:
        """`counted` is (presentations,)."""
        kept = counted[shown.of_fixation]
        self.sessions, self.rows = sessions, shown.rows[kept]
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

    def _column(self, name: str) -> Floats:
        if name not in self.sessions.frame:
            return np.full(len(self.rows), np.nan)
        return self.sessions.frame[name].to_numpy(float)[self.rows]

    @cached_property
    def fingerprint(self) -> Ints:
        """Equal for fixations with the same position and duration."""
        return _hashed(self.x, self.y, self.duration)

    def fault(self, wrong: Bools, problem: str) -> str:
        return self.sessions.fault(wrong, problem, self.rows)

    def name(self, column: str, fixation: int) -> str:
        """A cell, safe to stand in a problem's text."""
        cell = str(self.sessions.frame[column].iloc[self.rows[fixation]])
        return cell.replace("{", "{{").replace("}", "}}")


def faults(sessions: StackedTable, shown: Presentations, counted: Bools) -> list[str]:
    if not counted.any():
        return []
    recorded = Recorded(sessions, shown, counted)
    # One cause, such as a copied table, often shows in several of these ways.
    doubling = (_in_two_tables, _repeats, _trial_comes_back, _goes_back, _overlaps)
    first = next(filter(None, (check(recorded) for check in doubling)), "")
    return list(filter(None, [first, _other_units(recorded), _under_two_names(recorded)]))


def _hashed(*keys: Ints | Floats) -> Ints:
    """One number for each row, which two different rows all but never share."""
    columns = pd.DataFrame(dict(enumerate(keys)), copy=False)
    return pd.util.hash_pandas_object(columns, index=False).to_numpy()


def _first_alike(*keys: Ints | Floats) -> Ints:
    """For each row, the first one with the same keys. Sorting shows quickly that most have none."""
    key, first = _hashed(*keys), np.arange(len(keys[0]))
    ordered = np.sort(key)
    rows = np.flatnonzero(pd.Series(key).isin(ordered[1:][ordered[1:] == ordered[:-1]]))
    group = ragged.group_ids(key[rows])
    first[rows] = rows[ragged.first_rows(group)[group]]
    return first


def _share(flags: Bools, group: Ints) -> Floats:
    """For each row, the share of its group that is flagged."""
    return (np.bincount(group, flags) / np.maximum(np.bincount(group), 1))[group]


def _distinct(values: Floats, group: Ints) -> Ints:
    """For each row, how many different values its group has."""
    first = _first_alike(group, values) == np.arange(len(group))
    return np.bincount(group, first).astype(int)[group]


def _in_two_tables(recorded: Recorded) -> str:
    """An earlier copy of a table, though rows were since removed or their positions corrected."""
    file = recorded.sessions.file[recorded.rows]
    if (file[ragged.first_rows(recorded.screen)[recorded.screen]] == file).all():
        return ""
    piece, duration = ragged.group_ids(recorded.screen, file), recorded.duration
    same_row = _first_alike(recorded.screen, recorded.fingerprint)
    goes_on = _share(~(np.diff(recorded.start, prepend=-np.inf) > 0), piece) == 0  # by its clock
    same_times = _first_alike(recorded.screen, duration, np.roll(duration, -1))
    timed_alike = (file[same_times] != file) & (duration != np.roll(duration, -1))
    copied = ((file[same_row] != file) | timed_alike) & ~goes_on
    if not (wrong := copied & (_share(copied, piece) > 0.3)).any():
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
    number = np.arange(len(recorded.rows))
    first = _first_alike(recorded.screen, recorded.fingerprint)
    # A later start makes it another fixation.
    again = (first != number) & ~(abs(recorded.start - recorded.start[first]) > 0)
    again &= np.isfinite(recorded.x)
    if not again.any():
        return ""
    timed = again & np.isfinite(recorded.start)
    at_once = again & recorded.follows & (first == np.roll(first, 1))
    distinct = np.bincount(recorded.screen, first == number)[recorded.screen]
    each_sample = at_once & (_share(at_once, recorded.screen) >= 0.5) & (distinct >= _VARIED)
    run = ragged.group_of_rows(ragged.run_offsets(ragged.run_starts(again, number - first)))
    enough = np.bincount(run)[run] >= np.minimum(_LONG_REPEAT, distinct)
    pasted = again & enough & (_distinct(recorded.duration, run) >= _VARIED)
    return recorded.fault(
        timed | each_sample | pasted,
        "this fixation of participant “{participant}”, trial “{trial}”, repeats an earlier row. "
        "Keep one row for each fixation, and remove any rows that were pasted twice.",
    )


def _trial_comes_back(recorded: Recorded) -> str:
    """With no clock to say that it goes on, it is another trial under the same name."""
    if (np.diff(recorded.rows) == 1).all():
        return ""
    reader = np.empty(len(recorded.sessions.frame), int)
    reader[:], reader[recorded.rows] = -1, recorded.participant
    place = ragged.occurrence(reader)[recorded.rows]  # among the participant's rows
    file = recorded.sessions.file[recorded.rows]
    interrupted = (np.diff(place, prepend=0) > 1) & (file == np.roll(file, 1))
    return recorded.fault(
        interrupted
        & (ragged.occurrence(recorded.screen) > 1)
        & ~(np.diff(recorded.start, prepend=0) > 0),
        "trial “{trial}” of participant “{participant}” comes back after other trials. If trial "
        "numbers start again in each block, make them differ; if the rows were sorted, put them "
        "back in time order.",
    )


def _goes_back(recorded: Recorded) -> str:
    return recorded.fault(
        recorded.follows & (np.diff(recorded.start, prepend=0) < 0),
        "“start” goes back in time, to {start:g}. Sort the rows by time, or give a second reading "
        "of a screen its own trial.",
    )


def _overlaps(recorded: Recorded) -> str:
    step, duration = np.diff(recorded.start, prepend=np.nan), recorded.duration
    before = np.roll(duration, 1)
    allowed = np.maximum(_ROUNDING, np.minimum(before, duration) / 2)
    # A screen's first fixation can have begun before the first sample that was exported.
    overlap = recorded.follows & np.roll(recorded.follows, 1) & (before - step > allowed)
    # Some programs note the time at which a fixation ends.
    as_ends = recorded.follows & (duration - step > allowed)
    together = recorded.follows & (step < 0.1 * np.minimum(before, duration))
    return recorded.fault(
        together | (overlap & (_share(as_ends, recorded.participant) > 0)),
        "this fixation of participant “{participant}”, trial “{trial}”, overlaps the one before "
        "it in time. Keep one eye and one row for each fixation, give each trial its own name, "
        "and check that “start” and “duration” are both in milliseconds.",
    )


def _other_units(recorded: Recorded) -> str:
    """Judged against the other participants; `replay check` warns where all are odd."""
    reader = ragged.group_ids(recorded.participant, recorded.sessions.file[recorded.rows])

    def mostly(flags: Bools, known: Bools, share: float) -> Bools:
        counts = np.bincount(reader, known)
        odd = np.bincount(reader, flags & known) > share * counts
        return np.asarray(odd & (~odd & (counts > 0)).any())[reader]

    duration, reach = recorded.duration, np.maximum(abs(recorded.x), abs(recorded.y))
    odd_durations = (duration < _DURATIONS[0]) | (duration > _DURATIONS[1])
    # From the screen's centre, three of four positions have a negative part.
    centred = mostly((recorded.x < 0) | (recorded.y < 0), reach > 0, 0.5)
    remedy = "Convert them, import that participant apart (--add), or exclude the participant."
    return recorded.fault(
        mostly(odd_durations, duration > 0, 0.8),
        "the durations of participant “{participant}”, such as {duration:g}, are in another unit "
        f"than the others' milliseconds. {remedy}",
    ) or recorded.fault(
        mostly(reach < _SMALLEST_REACH, reach > 0, 0.9) | centred,
        "the positions of participant “{participant}”, such as ({x:g}, {y:g}), are in other units "
        f"than the others' pixels from the top left. {remedy}",
    )


def _under_two_names(recorded: Recorded) -> str:
    """A fixation is a copy if it and the one before it stand in another trial as well."""
    first = _first_alike(recorded.fingerprint, np.roll(recorded.fingerprint, 1))
    copied = (recorded.trial[first] != recorded.trial) & recorded.follows & np.isfinite(recorded.x)
    if not (at := np.flatnonzero(copied)).size:
        return ""
    reader, source = recorded.participant[at], recorded.participant[first[at]]
    # Within one participant, each trial is judged alone.
    own = np.where(reader == source, recorded.trial[at], -1)
    pair = ragged.group_ids(reader, source, own)
    count, varied = np.bincount(pair)[pair] + 1, _distinct(recorded.duration[at], pair)
    whole = _share(copied, recorded.trial)[at] > 0.5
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
    """Such as “p01” and “p01 (2)” or “Copy of p01”."""
    short, long = sorted(names, key=len)
    return short != long and bool(re.search(rf"(?<![^\W_]){re.escape(short)}(?![^\W_])", long))
