"""Numbers as people write them: 1234.5, 1234,5, 1 234,5 or 1,234.5."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from replay.arrays import Floats

UNDEFINED = ["UNDEFINED", "UNDEFINEDnull"]  # Data Viewer's marks for a variable that was not set
MISSING = [".", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "None", "#N/A", "-", "?"]
MISSING += UNDEFINED
# A mark before exactly three digits may be a decimal mark or a thousands mark.
_EITHER = r"^[-+]?[1-9]\d{0,2}[%s]\d{3}$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}(?:[%s]\d{3})+(?:[%s]\d*)?$"
_NUMBER = r"^[-+]?(?:\d+[%s]?\d*|[%s]\d+)(?:[eE][-+]?\d+)?$"


class BadNumber(Exception):
    def __init__(self, row: int, ambiguous: bool) -> None:
        self.row, self.ambiguous = row, ambiguous


def without_missing(column: Any) -> Any:
    return pc.if_else(pc.is_in(column, pa.array(MISSING, column.type)), None, column)


def decimal_mark(columns: Iterable[Any]) -> str | None:
    """The mark that the columns' unmistakable numbers use, if they agree on one."""
    marks = set()
    for column in columns:
        for mark, other in (".,", ",."):
            marked = _tidy(pc.filter(column, pc.match_substring(column, mark)))
            decimal = pc.or_(
                _like(marked, _NUMBER, mark, mark), _like(marked, _GROUPED, other, mark)
            )
            if pc.any(pc.and_not(decimal, _like(marked, _EITHER, mark))).as_py():
                marks.add(mark)
    return marks.pop() if len(marks) == 1 else None


def parse(column: Any, mark: str | None) -> Floats:
    """A column of text as numbers. `mark` is the table's decimal mark, where that is known."""
    plain = _cast(column) if mark != "," else None
    if plain is None:
        column = without_missing(column)
        plain = _cast(column) if mark != "," else None
    _refuse_lone_thousands(column, mark or ".")
    values = np.array(pc.cast(_plainly(column, mark), pa.float64()) if plain is None else plain)
    _refuse(pa.array(np.isinf(values)), ambiguous=False)
    return values


def _plainly(column: Any, mark: str | None) -> Any:
    """A column's text with decimal points, and without thousands marks."""
    column = _tidy(column)
    mark = mark or decimal_mark([column])
    if mark is None:
        _refuse(_like(column, _EITHER, ","), ambiguous=True)
    else:
        other = ",."[mark == ","]
        ungrouped = pc.replace_substring(column, other, "")
        column = pc.if_else(_like(column, _GROUPED, other, mark), ungrouped, column)
    column = pc.replace_substring(column, ",", ".")
    _refuse(pc.invert(_like(column, _NUMBER, ".", ".")), ambiguous=False)
    return column


def _refuse_lone_thousands(column: Any, mark: str) -> None:
    """Among whole numbers such as 861, 1.301 may be 1301, whatever the other columns do."""
    marked = pc.filter(column, pc.match_substring(column, mark))
    # The first few nearly always settle it.
    alike = all(pc.all(_like(some, _EITHER, mark)).as_py() for some in (marked[:100], marked))
    if alike and pc.any(_like(column, r"^\d\d+$")).as_py():
        _refuse(_like(column, _EITHER, mark), ambiguous=True)


def _cast(column: Any) -> Any:
    """A column of text as floats; None unless every cell is a plain number."""
    try:
        return pc.cast(column, pa.float64())
    except pa.ArrowInvalid:
        return None


def _tidy(column: Any) -> Any:
    column = pc.replace_substring(column, "−", "-")
    return pc.replace_substring_regex(column, "[ \u00a0\u202f\u2009'’](\\d{3})", r"\1")


def _like(column: Any, pattern: str, *marks: str) -> Any:
    return pc.match_substring_regex(column, pattern % marks)


def _refuse(flags: Any, ambiguous: bool) -> None:
    if (row := pc.index(flags, True).as_py()) >= 0:
        raise BadNumber(row, ambiguous)
