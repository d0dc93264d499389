"""The choices that fitting, training, simulating and listing screens take."""

from typing import Annotated, Literal

from msgspec import Meta

from replay.study.options import Options, about


class FitOptions(Options, frozen=True):
    condition: Annotated[
        Literal["strong", "weak", "between", "none", "all"],
        about("Condition", "the first visits to fit"),
    ] = "strong"
    seed: Annotated[
        int, Meta(ge=0), about("Seed", "for the split, the folds and the bootstrap")
    ] = 0
    draws: Annotated[
        int, Meta(ge=20, le=100_000), about("Bootstrap draws", "bootstrap draws for the intervals")
    ] = 1000
    sensitivity: Annotated[
        bool, about("Sensitivity", "also fit over five windows and both meanings of Rank")
    ] = False


class TrainOptions(Options, frozen=True):
    dimensions: Annotated[int, Meta(ge=2, le=1000), about("Dimensions", "of the space")] = 300
    fold_in: Annotated[
        Literal["centred", "textbook"],
        about("Fold-in", "centred puts unrelated text at 0; textbook is plain LSA"),
    ] = "centred"
    seed: Annotated[int, Meta(ge=0), about("Seed", "for the solver's start")] = 0


class SimulateOptions(Options, frozen=True):
    participants: Annotated[
        int, Meta(ge=1, le=1000), about("Participants", "how many; the paper had 22")
    ] = 4
    seed: Annotated[int, Meta(ge=0), about("Seed", "the defaults give the example study")] = 11
    rule: Annotated[Literal["gap", "kantor", "rank"], about("Rule", "what the readers stop by")] = (
        "gap"
    )


Only = Literal["all", "strong", "between", "weak", "none", "starred", "corrected", "doubtful"]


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
        marks = "all", "starred", "corrected", "doubtful"
        return self.sort in ("condition", "stop", "error") or self.only not in marks
