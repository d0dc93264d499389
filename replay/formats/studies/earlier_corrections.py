"""Corrections that were made when other rows of the same tables were read.

Replay 0.1.0 read every row as it stood, and 0.2.0 chose one eye for the whole study. A correction
holds a checksum of its screen's rows, and counts the fixations among them.
"""

import numpy as np
from msgspec import structs

from replay.formats.studies.settling import Sessions
from replay.study.corrections import Corrections, checksum
from replay.study.stacked import StackedTable
from replay.study.tables import Tables


def renewed(
    corrections: Corrections, tables: Tables, listed_words: StackedTable, sessions: Sessions
) -> Corrections:
    """The corrections, with each edit of an earlier reading moved to the rows that are read now.

    An edit of a single fixation goes with its row, if that is no longer read.
    """
    if not corrections.screens or not (sessions.changed or listed_words.frame is not tables.words):
        return corrections
    applying = corrections.applying(tables)
    applied = set(applying.values())
    lapsed = [edit for edit in corrections.screens if edit not in applied]
    if not lapsed:
        return corrections
    listed, shown, moved = sessions.listed.frame, tables.presentations, {}
    place = np.full(len(listed), -1)  # of each listed row, in the models' order
    place[sessions.rows[shown.rows]] = np.arange(len(shown.rows))
    by_eye = ((tables.words, rows) for rows in sessions.rows_of_each_eye())
    for words, rows in [(listed_words.frame, np.arange(len(listed))), *by_eye]:
        old = Tables(words, listed.take(rows).reset_index(drop=True))
        for before, edit in Corrections(screens=tuple(lapsed)).applying(old).items():
            if (now := shown.by_key.get(edit.key)) is None or now in applying:
                continue
            own = rows[old.presentations.rows[old.presentations.span(before)]]
            numbers = dict(enumerate((place[own] - shown.offsets[now] + 1).tolist(), 1))
            count = shown.offsets[now + 1] - shown.offsets[now]
            fixations = [
                structs.replace(one, fixation=numbers[one.fixation])
                for one in edit.fixations
                if 1 <= numbers.get(one.fixation, 0) <= count
            ]
            # Work on the other eye's fixations stays as it is, and is named as lapsed.
            if fixations or not edit.fixations or edit.excluded:
                fixations.sort(key=lambda one: one.fixation)
                applying[now] = moved[edit] = structs.replace(
                    edit, checksum=checksum(tables, now), fixations=tuple(fixations)
                )
    return structs.replace(corrections, screens=tuple(moved.get(e, e) for e in corrections.screens))
