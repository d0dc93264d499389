"""Fixations as the models take them: corrected, cleaned, and each on a line or on none."""

from dataclasses import dataclass

import numpy as np

from replay.arrays import Bools, Floats, Ints
from replay.progress import Progress
from replay.reading import drift
from replay.reading.layout import Layout
from replay.reading.lines import nearest_block, nearest_line
from replay.study.corrections import ScreenEdit
from replay.study.settings import Settings
from replay.study.study import Study


@dataclass(frozen=True, eq=False)
class Gaze:
    # (fixations,), in pixels and ms
    x: Floats
    y: Floats  # with the drift taken out
    duration: Floats
    excluded: Bools  # by hand or as too short: these count for nothing
    line: Ints  # -1 off the text
    confidence: Floats  # in the line, where drift was corrected
    left_out: Bools  # (presentations,) out of the results, but still part of the history


def place(study: Study, layout: Layout, progress: Progress) -> Gaze:
    tables, settings, presentations = study.tables, study.settings, study.tables.presentations
    x, y, duration = (tables.column(name) for name in ("x", "y", "duration"))
    excluded, by_hand = np.zeros(len(x), bool), np.zeros(len(x), bool)
    sent = np.full(len(x), -1)
    participants = presentations.table["participant"]
    left_out = participants.isin(study.corrections.excluded_participants).to_numpy(copy=True)
    for presentation, edit in study.corrections.applying(tables).items():
        span = presentations.span(presentation)
        left_out[presentation] |= edit.excluded
        lines = _line_numbers(layout, presentations.screen[presentation])
        _apply(edit, lines, x[span], y[span], excluded[span], by_hand[span], sent[span])
    presentation_of = presentations.of_fixation
    if settings.short_fixations != "keep":
        _clean(x, y, duration, excluded, presentation_of, settings)

    screen = presentations.screen[presentation_of]
    block = np.where(excluded, -1, nearest_block(layout, screen, x, y, settings))
    line, confidence = nearest_line(layout, block, y), np.full(len(x), np.nan)
    if settings.lines == "auto":
        free = np.flatnonzero((block >= 0) & ~by_hand)
        line[free], y[free], confidence[free] = drift.correct(
            layout, presentation_of[free], block[free], x[free], y[free], progress
        )
    forced = (sent >= 0) & ~excluded & ~np.isnan(x)
    line[forced], y[forced] = sent[forced], layout.lines.y[sent[forced]]
    confidence[forced] = 1
    return Gaze(x, y, duration, excluded, line, confidence, left_out)


def _line_numbers(layout: Layout, screen: int) -> dict[tuple[str, int], int]:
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
    """Short fixations are excluded; merging first adds each one's time to a close neighbour."""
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
