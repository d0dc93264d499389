"""Numbers, counts and lists in messages."""

import math
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def quoted(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(f"“{name}”" for name in listed[:most]) + more


def listed(items: Iterable[str], last: str = "and") -> str:
    """As in a sentence: a, b and c."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def number(value: float, decimals: int = 2) -> str:
    """With a true minus sign, and a dash for a missing value."""
    return "–" if math.isnan(value) else f"{value:z.{decimals}f}".replace("-", "−")
