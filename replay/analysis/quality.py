"""How good the recording is, by screen and by participant."""

from functools import cached_property

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints, Numbers
from replay.reading.drift import DOUBTFUL
from replay.reading.trace import Trace
from replay.study.exclusion_rules import QUALITY

RECORDED = "calibration_error", "calibration_error_max", "drift_check"  # columns of the sessions
_FAR = 3.5  # robust standard deviations, after Iglewicz and Hoaglin (1993)
_MAD_TO_SD = 1.4826  # for normal data
_FEWEST = 5  # rows among which one can stand out
_MINUTE = 60_000  # ms


class Quality:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.presentations = trace, trace.study.tables.presentations
        codes, self.participants = pd.factorize(self.presentations.table["participant"])
        self.participant: Ints = codes  # (presentations,)

    def by_screen(self) -> pd.DataFrame:
        """One row for each presentation, and a column for each measure; NaN if not recorded."""
        return self._pooled(np.arange(len(self.presentations)), len(self.presentations))

    def by_participant(self, screens: Bools | None = None) -> pd.DataFrame:
        """One row for each of `participants`, over all their presentations or only these."""
        others = len(self.participants)
        group = self.participant if screens is None else np.where(screens, self.participant, others)
        return self._pooled(group, others + 1).iloc[:others]

    def _pooled(self, group: Ints, groups: int) -> pd.DataFrame:
        columns = {}
        for name, (total, out_of) in self._parts.items():
            known, pooled = ~np.isnan(total) & (out_of > 0), QUALITY[name].pooled
            value = ragged.group_sums(total[known], group[known], groups)
            weight = ragged.group_sums(out_of[known], group[known], groups)
            if pooled == "max":
                value = ragged.group_extents(total[known], total[known], group[known], groups)[1]
            elif pooled != "sum":
                value /= np.where(weight > 0, weight, 1)
            columns[name] = np.where(weight > 0, np.round(value, 4), np.nan)
        return pd.DataFrame(columns)

    @cached_property
    def _parts(self) -> dict[str, tuple[Floats, Floats]]:
        """For each measure, two (presentations,) arrays: a total, and what it is divided by."""
        study, gaze, layout = self.trace.study, self.trace.gaze, self.trace.layout
        settings, presentations = study.settings, self.presentations
        duration, once = study.tables.column("duration"), np.ones(len(presentations))

        def total(values: Numbers | Bools) -> Floats:
            return ragged.group_sums(values, presentations.of_fixation, len(presentations))

        def percent(flagged: Bools, among: Bools) -> tuple[Floats, Floats]:
            return 100 * total(flagged & among), total(among)

        with_words = (np.diff(layout.screen_blocks) > 0)[presentations.screen]
        pitch = ragged.take_or_nan(layout.blocks.pitch[layout.lines.block], gaze.line)
        moved = abs(gaze.y - study.tables.column("y")) / pitch
        counted = study.variables.blinks
        counted = np.full(len(duration), np.nan) if counted is None else counted
        blinks = np.where(total(~np.isnan(counted)) > 0, total(np.nan_to_num(counted)), np.nan)
        return {
            "fixations": (np.diff(presentations.offsets).astype(float), once),
            **{name: (self._recorded(name), once) for name in RECORDED},
            "blinks": (blinks, once),
            "blink_rate": (blinks, total(np.nan_to_num(duration)) / _MINUTE),
            "off_text": percent(
                gaze.line < 0, with_words[presentations.of_fixation] & ~gaze.excluded
            ),
            "short": percent(duration < settings.shortest, ~np.isnan(duration)),
            "long": percent(duration > settings.longest, ~np.isnan(duration)),
            "drift": (total(np.nan_to_num(moved)), total(~np.isnan(moved))),
            "doubtful": percent(gaze.confidence < DOUBTFUL, ~np.isnan(gaze.confidence)),
            "line_off": (100 * (1 - gaze.screen_confidence), once),
            "out_of_order": percent(study.tables.odd_fixations.any, np.ones(len(duration), bool)),
        }

    def _recorded(self, name: str) -> Floats:
        """(presentations,) the first value on each of a numeric column of the sessions."""
        tables = self.trace.study.tables
        if name not in tables.fixations or tables.fixations[name].dtype == "str":
            return np.full(len(self.presentations), np.nan)
        values = tables.column(name)
        first = ragged.first_true(~np.isnan(values), self.presentations.offsets)
        return ragged.take_or_nan(values, first)


def outliers(table: pd.DataFrame) -> pd.DataFrame:
    """Which values of a table of quality lie far above the others in their column."""
    names = [name for name in QUALITY if name in table]
    values = table[names]
    excess = values - values.median()
    spread = excess.abs().median() * _MAD_TO_SD
    notable = pd.Series({name: QUALITY[name].notable or np.inf for name in names})
    return (excess > np.maximum(_FAR * spread, notable)) & (values.count() >= _FEWEST)
