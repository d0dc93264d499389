"""The usual descriptive measures of reading, overall or for each value of a variable."""

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis.analysis import Analysis
from replay.arrays import Floats, Ints, Numbers
from replay.reading import saccades

DESCRIPTIVES = {
    "screen_fixations": "Fixations on a screen",
    "screen_time": "Fixation time on a screen (s)",
    "duration": "Fixation duration (ms)",
    "forward_saccade": "Forward saccade in a line (characters)",
    "regressions": "Regressions (% of saccades)",
    "first_pass_fixation": "First-pass first fixation (ms)",
    "single_fixation": "Single fixation (ms)",
    "gaze_duration": "Gaze duration (ms)",
    "total_time": "Total time on a fixated word (ms)",
    "skipped": "Words skipped in first pass (%)",
    "never_fixated": "Words never fixated (%)",
    "reached_end": "First visits that reach the end (%)",
    "finished": "First visits that finish the paragraph (%)",
    "glances": "Fixations on the text that are glances (%)",
}


def summary(analysis: Analysis, by: str = "") -> pd.DataFrame:
    """A table of each descriptive measure: the mean of participants' means, and its SE.

    It has a row for each measure, and for each value of the variable `by` if one is named.
    """
    participant = analysis.exclusions.quality.participant
    observations, rows = _observations(analysis), []
    groups = analysis.split(by) if by else {"": analysis}
    for value, group in groups.items():
        for name, (total, count) in observations.items():
            sums, counts = (
                ragged.group_sums(each[group.counted], participant[group.counted])
                for each in (total, count)
            )
            means = pd.Series(sums[counts > 0] / counts[counts > 0])
            found = means.mean(), means.sem(), len(means), int(counts.sum())
            rows.append((by, value, name, DESCRIPTIVES[name], *found))
    columns = [
        "variable",
        "value",
        "measure",
        "label",
        "mean",
        "se",
        "participants",
        "observations",
    ]
    return pd.DataFrame(rows, columns=columns).round(4)


def _observations(analysis: Analysis) -> dict[str, tuple[Floats, Floats]]:
    """For each measure, two (presentations,) arrays: the sum of its known values, and how many."""
    gaze, visits = analysis.trace.gaze, analysis.trace.visits
    presentations, words = analysis.study.tables.presentations, analysis.measures

    def gathered(values: Numbers, presentation: Ints) -> tuple[Floats, Floats]:
        known = ~np.isnan(values)
        return (
            ragged.group_sums(values[known], presentation[known], len(presentations)),
            ragged.group_sums(known, presentation, len(presentations)),
        )

    fixation, word, once = presentations.of_fixation, words.rows[0], np.ones(len(presentations))
    landed = saccades.landings(analysis.trace, analysis.results.word)
    forward = (landed["regression"] == 0) & ~np.isnan(landed["launch_distance"])
    time, timed = gathered(np.where(gaze.excluded, np.nan, gaze.duration), fixation)
    fixated, first = words["fixation_count"] > 0, visits.number == 1
    return {
        "screen_fixations": (ragged.group_sums(~gaze.excluded, fixation), once),
        "screen_time": (time / 1000, (timed > 0).astype(float)),
        "duration": (time, timed),
        "forward_saccade": gathered(landed["saccade_length"][forward], fixation[forward]),
        "regressions": gathered(100 * landed["regression"], fixation),
        "first_pass_fixation": gathered(words["first_pass_fixation"], word),
        "single_fixation": gathered(words["single_fixation"], word),
        "gaze_duration": gathered(words["gaze_duration"], word),
        "total_time": gathered(words["total_time"][fixated], word[fixated]),
        "skipped": gathered(100 * words["skipped"], word),
        "never_fixated": gathered(100.0 * ~fixated, word),
        "reached_end": gathered(100.0 * analysis.reached_end[first], visits.presentation[first]),
        "finished": gathered(100.0 * analysis.finished[first], visits.presentation[first]),
        "glances": gathered(
            np.repeat([100.0, 0], (len(visits.glances), len(visits.fixations))),
            fixation[np.r_[visits.glances, visits.fixations]],
        ),
    }
