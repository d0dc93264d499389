"""Drift correction for a study: which fixations each of its two stages is given."""

from dataclasses import dataclass

import numpy as np

from replay import parallel, ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress, silent
from replay.reading.drift.assignment import Assignment, assign, expected_drift
from replay.reading.drift.columns import Columns, find_columns
from replay.reading.drift.learning import Expectation, learn
from replay.reading.drift.parameters import SHIPPED, SHIPPED_DOUBT, DoubtWeights, DriftParameters
from replay.reading.drift.recording import Recording, place_on_page
from replay.reading.layout import Layout, lay_out
from replay.reading.lines import nearest_block
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import Tables


@dataclass(frozen=True)
class Edited:
    """A study's fixations with the hand corrections applied."""

    # (fixations,)
    x: Floats  # pixels
    y: Floats
    block: Ints  # the nearest within reach, or -1
    free: Bools  # to be corrected
    sent: Ints  # the line that it was sent to by hand, or -1
    shifted: Bools  # (presentations,) moved as a whole by hand


def expect_drift(study: Study, layout: Layout, progress: Progress) -> Expectation:
    """Learn what drift to expect on each of a study's presentations.

    It learns from the fixations as recorded: no correction counts, nor any setting but `boxes`. So
    an edit needs no new learning, and changes no screen but its own.
    """
    if not study.excerpt:
        return learn(*as_recorded(study.tables, layout), progress)
    excerpt = study.excerpt.trimmed()
    around = as_recorded(excerpt.source, lay_out(excerpt.source, study.settings.boxes))
    return learn(*around, progress).only(excerpt.presentations)


def as_recorded(tables: Tables, layout: Layout) -> tuple[Recording, Ints]:
    """The fixations within the usual reach of the text, and each presentation's reader.

    A pointer does not drift, so its screens have none.
    """
    presentations, x, y = tables.presentations, tables.column("x"), tables.column("y")
    block = nearest_block(layout, presentations.screen[presentations.of_fixation], x, y, Settings())
    block[tables.by_pointer[presentations.of_fixation]] = -1
    recording = _recording(tables, find_columns(layout), x, y, block)
    return recording, ragged.group_ids(presentations.table["participant"])


def correct(
    study: Study,
    layout: Layout,
    edited: Edited,
    expectation: Expectation,
    progress: Progress = silent,
    parameters: DriftParameters = SHIPPED,
    doubt_weights: DoubtWeights = SHIPPED_DOUBT,
) -> tuple[Ints, Assignment]:
    """Give a line to each free fixation that is within reach of the text, with or without its
    drift. Returns the indexes of those fixations, and their `Assignment`."""
    tables, columns, x, y = study.tables, find_columns(layout), edited.x, edited.y
    presentation = tables.presentations.of_fixation
    if edited.shifted.any():
        # Such a screen no longer has its neighbours' drift, so each is a reader of its own.
        moved = np.where(edited.free & edited.shifted[presentation], edited.block, -1)
        recording, each = _recording(tables, columns, x, y, moved), np.arange(len(edited.shifted))
        expectation = expectation.replaced(
            edited.shifted, learn(recording, each, silent, parameters)
        )

    screen = tables.presentations.screen[presentation]
    plane = expectation.plane

    def without_drift(rows: slice) -> Floats:
        place = place_on_page(columns, screen[rows], x[rows], y[rows])
        return y[rows] - expected_drift(plane.take(presentation[rows], axis=1), place)

    block = nearest_block(
        layout, screen, x, parallel.by_rows(without_drift, len(y)), study.settings
    )
    block = np.where(block >= 0, block, edited.block)
    block = np.where(edited.sent >= 0, ragged.take_or(layout.lines.block, edited.sent, -1), block)
    block = np.where(edited.free & ~np.isnan(y), block, -1)
    rows, recording = np.flatnonzero(block >= 0), _recording(tables, columns, x, y, block)
    return rows, assign(
        recording, edited.sent[rows], expectation, progress, parameters, doubt_weights
    )


def _recording(tables: Tables, columns: Columns, x: Floats, y: Floats, block: Ints) -> Recording:
    """A `Recording` of the fixations whose block is not -1."""
    near, presentations = block >= 0, tables.presentations
    presentation, column = presentations.of_fixation[near], columns.of_block[block[near]]
    return Recording(columns, presentations.screen, presentation, column, x[near], y[near])
