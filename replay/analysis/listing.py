"""Filters and orders for the list of screens."""

from typing import Annotated, Literal

from replay.options import Options, about

Only = Literal[
    "all", "strong", "between", "weak", "none", "starred", "corrected", "doubtful", "line-off"
]


class Listing(Options, frozen=True):
    """Which screens the window's list of trials shows, and in what order."""

    find: Annotated[
        str, about("Find", "words that the participant, trial, screen, goal or note must hold")
    ] = ""
    only: Annotated[
        Only,
        about("Only", "screens of one condition, or with one mark"),
    ] = "all"
    sort: Annotated[
        Literal["none", "participant", "goal", "place", "condition", "stop", "error"],
        about("Sort by", "the order of the screens"),
    ] = "none"
    descending: Annotated[bool, about("Descending", "reverse the order")] = False

    @property
    def by_visit(self) -> bool:
        """Whether it goes by what a screen's main visit was like."""
        marks = "all", "starred", "corrected", "doubtful", "line-off"
        return self.sort in ("condition", "stop", "error") or self.only not in marks
