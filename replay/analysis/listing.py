"""Filters and orders for the list of screens."""

from typing import Annotated, Literal, get_args

from replay.options import about
from replay.stopping.registry import STOPS
from replay.study.variables import Where

Mark = Literal["starred", "corrected", "excluded", "doubtful", "line-off", "queue", "checked"]
Only = Literal[
    "all", "strong", "between", "weak", "none", "left-early", "finished", "disagree", Mark
]
# The list's columns that are counted in ranks.
RANK_COLUMNS = ("stop", *STOPS, "disagreement", "error")


class Listing(Where, frozen=True):
    """Which screens the window's list of trials shows, and in what order."""

    find: Annotated[
        str,
        about(
            "Find",
            "words that the participant, trial, screen, goal, note, a paragraph's name or a "
            "variable must hold",
        ),
    ] = ""
    only: Annotated[
        Only,
        about("Only", "screens of one condition, with one mark, or where the rules disagree"),
    ] = "all"
    sort: Annotated[
        str,
        about(
            "Sort by",
            "the order of the screens: participant, trial, screen, goal, place, paragraphs, "
            "fixations, condition, stop, gap_stop, kantor_stop, disagreement, error or a variable",
        ),
    ] = "none"
    descending: Annotated[bool, about("Descending", "reverse the order")] = False
    group: Annotated[
        str, about("Group by", "keep together the screens that share this; as for sorting")
    ] = ""

    @property
    def by_visit(self) -> bool:
        """Whether the filter, order or grouping depends on each screen's main visit."""
        marks = "all", *get_args(Mark)
        of_visit = {"condition", *RANK_COLUMNS}
        return bool(of_visit & {self.sort, self.group}) or self.only not in marks
