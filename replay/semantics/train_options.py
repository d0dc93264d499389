"""The choices that training a space takes."""

from typing import Annotated, Literal

from msgspec import Meta

from replay.options import Options, about


class TrainOptions(Options, frozen=True):
    dimensions: Annotated[int, Meta(ge=2, le=1000), about("Dimensions", "of the space")] = 300
    fold_in: Annotated[
        Literal["centred", "textbook"],
        about("Fold-in", "centred puts unrelated text at 0; textbook is plain LSA"),
    ] = "centred"
    seed: Annotated[int, Meta(ge=0), about("Seed", "for the solver's start")] = 0
