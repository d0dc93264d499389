"""Checks for what would put fixations on the wrong lines. Each gives a message, or ""."""

import numpy as np

from replay.analysis.analysis import Analysis
from replay.analysis.line_queue import too_scattered
from replay.arrays import Bools, Floats
from replay.phrases import counted, quoted
from replay.reading.drift import DOUBTFUL, chance_wrong
from replay.reading.drift.columns import find_columns
from replay.reading.drift.correction import as_recorded
from replay.reading.drift.flat import flat_presentations
from replay.reading.drift.neighbours import Neighbours
from replay.reading.layout import Layout


def no_vertical_information(analysis: Analysis) -> str:
    """A warning about screens whose y does not tell the lines apart, or ""."""
    trace = analysis.trace
    if trace.gaze.expectation:
        flat = trace.gaze.expectation.flat
    else:
        recording, reader = as_recorded(trace.study.tables, trace.layout)
        flat = flat_presentations(recording, Neighbours(reader))
    flat = flat & ~analysis.left_out
    if not flat.any():
        return ""
    return (
        f"The recording does not tell the lines apart on {_screens(analysis, flat)}: y stays "
        "level, as after a horizontal (H3) calibration. Those fixations are left on the nearest "
        "line, so their words and measures cannot be trusted. Check the y column, or exclude them."
    )


def a_line_off(analysis: Analysis) -> str:
    """A warning about screens whose fixations might be a whole line off, or ""."""
    doubted = (analysis.trace.gaze.screen_confidence < DOUBTFUL) & ~analysis.left_out
    doubted &= ~too_scattered(analysis)  # no correction would help them
    if not doubted.any():
        return ""
    return (
        f"The fixations, or a long stretch of them, might be a whole line off on "
        f"{_screens(analysis, doubted)}. In the window, press Q to check the likeliest errors "
        "first, or list only these screens, as “Perhaps a line off”."
    )


def unclear_lines(analysis: Analysis) -> str:
    """A warning about participants whose gaze is too scattered to be given lines, or ""."""
    scattered = too_scattered(analysis)
    if not scattered.any():
        return ""
    gaze, presentations = analysis.trace.gaze, analysis.study.tables.presentations
    names = list(map(str, presentations.table["participant"][scattered].unique()))
    theirs = scattered[presentations.of_fixation] & ~np.isnan(gaze.confidence)
    wrong = chance_wrong(gaze.confidence[theirs])
    astray = (wrong * _leaves_paragraph(analysis.trace.layout)[gaze.line[theirs]]).mean()
    return (
        f"The gaze of {counted(len(names), 'participant')} ({quoted(names)}) is too scattered to "
        f"tell the lines apart, even by hand. About {wrong.mean():.0%} of their fixations are on a "
        "wrong line, or more. Do not rely on their measures of words, or on which words they "
        "processed. Durations hold. So do counts and times for whole paragraphs, as far as the "
        f"errors are of one line: those put about {astray:.0%} of their fixations in another "
        "paragraph."
    )


def _leaves_paragraph(layout: Layout) -> Floats:
    """(lines,) the share of one-line errors, up or down, that fall in another paragraph."""
    columns = find_columns(layout)
    block, row = layout.lines.block[columns.rows.line], columns.row_of_line
    return np.asarray(np.mean([block[row + step] != block[row] for step in (-1, 1)], axis=0))


def _screens(analysis: Analysis, chosen: Bools) -> str:
    keys = analysis.study.tables.presentations.table.loc[chosen, ["participant", "trial", "screen"]]
    names = quoted(" / ".join(map(str, key)) for key in keys.itertuples(index=False))
    return f"{counted(len(keys), 'screen')} ({names})"


LINE_CHECKS = (no_vertical_information, a_line_off, unclear_lines)
