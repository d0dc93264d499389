"""Fixations as the models take them: corrected, cleaned, and each on a line or on none."""

from dataclasses import dataclass

import numpy as np

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress, part
from replay.reading import checked_lines
from replay.reading.drift import chance_wrong
from replay.reading.drift.correction import Edited, correct, expect_drift
from replay.reading.drift.learning import Expectation
from replay.reading.layout import Layout
from replay.reading.lines import nearest_block, nearest_line
from replay.study.corrections import ScreenEdit
from replay.study.excerpt import Excerpt
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import Presentations, Tables

_LEARNING = 0.6  # its share of the time


@dataclass(frozen=True, eq=False)
class Gaze:
    """A study's fixations after corrections and cleaning, with the line that each is on."""

    # (fixations,), in pixels and ms
    x: Floats
    y: Floats  # with the drift taken out
    y_with_drift: Floats  # as recorded, or as moved by hand
    duration: Floats
    excluded: Bools  # by hand, or as too short or long: these count for nothing
    line: Ints  # -1 off the text
    confidence: Floats  # in the line, where drift was corrected
    left_out: Bools  # (presentations,) out of the results, but still part of the history
    screen_confidence: Floats  # (presentations,) that it is not a whole line off, under `auto`
    expected_errors: Floats  # (presentations,) how many of its fixations are likely on a wrong line
    error_rate: Floats  # (presentations,) the share that scatter alone is likely to put there
    checked: Bools  # (presentations,) accepted by hand, with the lines that it has now
    expectation: Expectation | None  # what `auto` learnt of the drift


def place(
    study: Study, layout: Layout, progress: Progress, expectation: Expectation | None = None
) -> Gaze:
    """Put each of a study's fixations on a line of text, or on none.

    Corrections by hand come first, then the rules for short and long fixations, and then drift
    correction if the settings ask for it. `expectation` saves learning the drift again, where it is
    known.
    """
    tables, settings, presentations = study.tables, study.settings, study.tables.presentations
    x, y, duration = (tables.column(name) for name in ("x", "y", "duration"))
    excluded, by_hand = np.zeros(len(x), bool), np.zeros(len(x), bool)
    sent, shifted = np.full(len(x), -1), np.zeros(len(presentations), bool)
    participants = presentations.table["participant"]
    left_out = participants.isin(study.corrections.excluded_participants).to_numpy(copy=True)
    edits = study.corrections.applying(tables)
    for presentation, edit in edits.items():
        span = presentations.span(presentation)
        left_out[presentation] |= edit.excluded
        shifted[presentation] = any(edit.shift)
        lines = _line_numbers(layout, presentations.screen[presentation])
        _apply(edit, lines, x[span], y[span], excluded[span], by_hand[span], sent[span])
    presentation_of = presentations.of_fixation
    if settings.short_fixations != "keep":
        _clean(x, y, duration, excluded, presentation_of, settings)
    if settings.long_fixations == "drop":
        excluded |= duration > settings.longest
    sent[excluded | np.isnan(x)] = -1

    screen = presentations.screen[presentation_of]
    block = np.where(excluded, -1, nearest_block(layout, screen, x, y, settings))
    line, confidence = nearest_line(layout, block, y), np.full(len(x), np.nan)
    screen_confidence, y_with_drift = np.full(len(presentations), np.nan), y.copy()
    error_rate: Floats = np.zeros(len(presentations))
    if settings.lines == "auto" and not tables.by_pointer.all():
        expectation = expectation or expect_drift(study, layout, part(progress, 0, _LEARNING))
        free = ~excluded & ~by_hand & ~(expectation.flat | tables.by_pointer)[presentation_of]
        edited = Edited(x, y, block, free, sent, shifted)
        rows, found = correct(study, layout, edited, expectation, part(progress, _LEARNING, 1))
        line[rows], y[rows], confidence[rows] = found.line, found.y, found.confidence
        screen_confidence, error_rate = found.screen_confidence, found.error_rate
    else:
        expectation = None
    forced = sent >= 0
    line[forced], y[forced], confidence[forced] = sent[forced], layout.lines.y[sent[forced]], 1

    checked = _still_checked(edits, presentations, layout, line, excluded)
    confidence[checked[presentation_of] & ~np.isnan(confidence)] = 1
    screen_confidence[checked & ~np.isnan(screen_confidence)] = 1
    wrong = np.nan_to_num(chance_wrong(confidence))
    errors = ragged.group_sums(wrong, presentation_of, len(presentations))
    return Gaze(
        x,
        y,
        y_with_drift,
        duration,
        excluded,
        line,
        confidence,
        left_out,
        screen_confidence,
        errors,
        error_rate,
        checked,
        expectation,
    )


def of_excerpt(
    whole: Gaze, whole_layout: Layout, excerpt: Excerpt, tables: Tables, layout: Layout
) -> Gaze:
    """The part of a whole study's gaze that belongs to an excerpt of it.

    `tables` and `layout` are the excerpt's own, and the result's lines are those of that layout.
    """
    taken, source = excerpt.presentations, excerpt.source.presentations
    _, rows = ragged.expand_ranges(source.offsets[taken], source.offsets[taken + 1])
    first_line = layout.blocks.lines[layout.screen_blocks[tables.presentations.screen]]
    first_in_whole = whole_layout.blocks.lines[whole_layout.screen_blocks[source.screen[taken]]]
    line, renumbering = whole.line[rows], first_line - first_in_whole
    return Gaze(
        whole.x[rows],
        whole.y[rows],
        whole.y_with_drift[rows],
        whole.duration[rows],
        whole.excluded[rows],
        np.where(line < 0, -1, line + renumbering[tables.presentations.of_fixation]),
        whole.confidence[rows],
        whole.left_out[taken],
        whole.screen_confidence[taken],
        whole.expected_errors[taken],
        whole.error_rate[taken],
        whole.checked[taken],
        whole.expectation and whole.expectation.only(taken),
    )


def _still_checked(
    edits: dict[int, ScreenEdit],
    presentations: Presentations,
    layout: Layout,
    line: Ints,
    excluded: Bools,
) -> Bools:
    """(presentations,) whether each was accepted by hand, and has the same lines as then."""
    checked = np.zeros(len(presentations), bool)
    for presentation, edit in edits.items():
        if edit.checked:
            span, screen = presentations.span(presentation), presentations.screen[presentation]
            numbers = checked_lines.numbered_on_screen(layout, screen, line[span])
            checked[presentation] = checked_lines.still_holds(edit.checked, numbers, excluded[span])
    return checked


def _line_numbers(layout: Layout, screen: int) -> dict[tuple[str, int], int]:
    """The layout's index of each line of a screen, by paragraph id and line number from 1."""
    blocks = layout.blocks
    return {
        (blocks.name[block], number): line
        for block in range(*layout.screen_blocks[screen : screen + 2])
        for number, line in enumerate(range(*blocks.lines[block : block + 2]), 1)
    }


def _apply(
    edit: ScreenEdit,
    lines: dict[tuple[str, int], int],
    x: Floats,
    y: Floats,
    excluded: Bools,
    by_hand: Bools,
    sent: Ints,
) -> None:
    """Apply one screen's corrections, in place, to the (fixations,) arrays of that screen."""
    x += edit.shift[0]
    y += edit.shift[1]
    for one in edit.fixations:
        if (n := one.fixation - 1) >= len(x):
            continue
        excluded[n] = one.excluded
        if one.position:
            x[n], y[n] = one.position
            by_hand[n] = True
        if one.line:
            sent[n] = lines.get(one.line, -1)


def _clean(
    x: Floats, y: Floats, duration: Floats, excluded: Bools, presentation: Ints, settings: Settings
) -> None:
    """Exclude short fixations, in place. Merging first adds each one's time to a near neighbour."""
    short = np.flatnonzero((duration < settings.shortest) & ~excluded)
    excluded[short] = True
    if settings.short_fixations == "merge":
        neighbour = np.clip(short + np.array([[-1], [1]]), 0, len(x) - 1)
        away = np.hypot(x[neighbour] - x[short], y[neighbour] - y[short])
        close = (away <= settings.merge_within) & (presentation[neighbour] == presentation[short])
        away = np.where(close & ~excluded[neighbour], away, np.inf)
        merged = np.isfinite(away.min(axis=0))
        into = np.choose(away.argmin(axis=0), neighbour)
        np.add.at(duration, into[merged], duration[short[merged]])
