"""What would put fixations on the wrong lines. Each check gives a message, or nothing."""

import numpy as np

from replay.analysis.analysis import Analysis
from replay.arrays import Bools
from replay.phrases import counted, quoted
from replay.reading.drift import DOUBTFUL
from replay.reading.drift.correction import as_recorded
from replay.reading.drift.flat import flat_presentations
from replay.reading.drift.neighbours import Neighbours

_UNCLEAR = 0.4  # share of a participant's lines in doubt: badly calibrated readers stay under it
_FEWEST = 50  # fixations to judge a participant by


def no_vertical_information(analysis: Analysis) -> str:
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
    participant = analysis.study.tables.presentations.table["participant"]
    doubted = (analysis.trace.gaze.screen_confidence < DOUBTFUL) & ~analysis.left_out
    doubted &= ~participant.isin(_unclear(analysis)).to_numpy()  # no correction would help them
    if not doubted.any():
        return ""
    return (
        f"The fixations, or a long stretch of them, might be a whole line off on "
        f"{_screens(analysis, doubted)}. In the window, list the “line-off” screens, and on each "
        "send one fixation to its line."
    )


def unclear_lines(analysis: Analysis) -> str:
    names = quoted(_unclear(analysis))
    return names and (
        f"Most lines are in doubt for participants {names}: their gaze is too scattered to tell "
        "one line from the next. Measures of whole paragraphs are safer than those of words."
    )


def _unclear(analysis: Analysis) -> list[str]:
    placed, presentations = analysis.trace.gaze, analysis.study.tables.presentations
    screen, count = presentations.of_fixation, len(presentations)
    # By a doubt of its own, and not just because its screen is in doubt.
    doubtful = placed.confidence < np.minimum(DOUBTFUL, placed.screen_confidence)[screen]
    counts = presentations.table[["participant"]].assign(
        judged=np.bincount(screen[~np.isnan(placed.confidence)], minlength=count),
        doubtful=np.bincount(screen[doubtful], minlength=count),
    )
    totals = counts[~analysis.left_out].groupby("participant", sort=False).sum()
    unclear = (totals["judged"] >= _FEWEST) & (totals["doubtful"] > _UNCLEAR * totals["judged"])
    return list(map(str, totals.index[unclear]))


def _screens(analysis: Analysis, chosen: Bools) -> str:
    keys = analysis.study.tables.presentations.table.loc[chosen, ["participant", "trial", "screen"]]
    names = quoted(" / ".join(map(str, key)) for key in keys.itertuples(index=False))
    return f"{counted(len(keys), 'screen')} ({names})"


LINE_CHECKS = (no_vertical_information, a_line_off, unclear_lines)
