"""Numbers, counts and lists in messages."""

import math
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in "1 trial" or "1,200 trials"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def quoted(names: Iterable[str], most: int = 5) -> str:
    """The first `most` names in quotation marks, and then how many more there are."""
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(f"“{name}”" for name in listed[:most]) + more


def listed(items: Iterable[str], last: str = "and") -> str:
    """The items joined as in a sentence: "a, b and c"."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def number(value: float, decimals: int = 2) -> str:
    """A number as text, with a true minus sign, or a dash if it is NaN."""
    return "–" if math.isnan(value) else f"{value:z.{decimals}f}".replace("-", "−")
