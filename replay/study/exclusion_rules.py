"""The measures of data quality by name, and rules that exclude by them."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from replay.errors import InputError
from replay.options import exact, nearest


@dataclass(frozen=True)
class QualityMeasure:
    label: str
    unit: str
    meaning: str
    pooled: Literal["sum", "mean", "max", "share"]  # over a participant's screens
    notable: float = 0  # the least excess over the median that can make an outlier; 0 for none

    def amount(self, value: float) -> str:
        return f"{value:g}{self.unit if self.unit in ('%', '°') else f' {self.unit}'}".strip()

    def text(self, value: float) -> str:
        """For a table, whose heading has the unit."""
        decimals = {"": 0, "°": 2, "lines": 2}.get(self.unit, 1)
        return "–" if math.isnan(value) else f"{value:,.{decimals}f}"

    @property
    def heading(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


QUALITY = {
    "fixations": QualityMeasure("Fixations", "", "the number recorded", "sum"),
    "calibration_error": QualityMeasure(
        "Calibration error", "°", "the mean error at the last validation", "mean", 0.3
    ),
    "calibration_error_max": QualityMeasure(
        "Worst calibration point", "°", "the largest error at the last validation", "max", 0.5
    ),
    "drift_check": QualityMeasure(
        "Drift check", "°", "the error at the drift check before the trial", "mean", 0.5
    ),
    "blinks": QualityMeasure("Blinks", "", "the number while the text was read", "sum"),
    "blink_rate": QualityMeasure(
        "Blink rate", "a minute", "blinks for each minute of fixation time", "share", 10
    ),
    "off_text": QualityMeasure(
        "Off the text", "%", "fixations that belong to no paragraph", "share", 5
    ),
    "short": QualityMeasure(
        "Very short", "%", "fixations under the shortest duration, as recorded", "share", 5
    ),
    "long": QualityMeasure(
        "Very long", "%", "fixations over the longest duration, as recorded", "share", 5
    ),
    "drift": QualityMeasure(
        "Drift removed", "lines", "the mean height by which fixations were moved", "share", 0.25
    ),
    "doubtful": QualityMeasure(
        "Doubtful lines", "%", "fixations whose line the drift correction doubts", "share", 10
    ),
    "line_off": QualityMeasure(
        "A line off",
        "%",
        "the chance that the screen, or a long stretch of it, is a line too high or low",
        "mean",
        10,
    ),
    "out_of_order": QualityMeasure(
        "Out of order", "%", "fixations that repeat a row, go back in time or overlap", "share", 1
    ),
}
_RULE = re.compile(r"\s*(\w+?)\s*(>|<|\sabove\s|\sbelow\s)\s*([\d.,]+)\s*[%°]?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class ExclusionRule:
    measure: str
    above: bool
    limit: float

    @staticmethod
    def of(text: str) -> "ExclusionRule":
        if not (found := _RULE.fullmatch(text)):
            raise InputError(
                f'“{text}” is not a rule. Write it like "off_text>30" or "fixations below 5", '
                "in quotes."
            )
        name = found[1].lower()
        if name not in QUALITY:
            advice = nearest(name, QUALITY).strip() or f"There are: {', '.join(QUALITY)}."
            raise InputError(f"There is no measure of quality “{found[1]}”. {advice}")
        above = found[2].strip().lower() in (">", "above")
        return ExclusionRule(name, above, float(exact(found[3])))

    def __str__(self) -> str:
        return f"{self.measure}{'>' if self.above else '<'}{self.limit:.12g}"

    @property
    def reason(self) -> str:
        measure = QUALITY[self.measure]
        side = "above" if self.above else "below"
        return f"{measure.label.lower()} {side} {measure.amount(self.limit)}"
