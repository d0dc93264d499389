"""What a shared replay holds, and how much it may hold. Plain data, without Qt."""

from typing import Annotated

from replay.options import Options, about

# The panels that move with the replay, and show no other reader.
SHARED_PANELS = "page", "timeline", "gap", "similarities", "kantor", "boundaries"
# The fields of `FigureOptions` that apply to a shared replay.
SHARED_LOOK = "panels", "layers", "numbers", "fade", "tint", "level"
MOST_SCREENS, MOST_FIXATIONS, MOST_MEGABYTES = 2000, 50_000, 50


class ShareOptions(Options, frozen=True):
    all: Annotated[
        bool, about("All selected screens", "hold every selected screen, not just one trial's")
    ] = False
    anonymous: Annotated[
        bool,
        about(
            "Numbers in place of names",
            "replace the names of participants, trials and screens by numbers",
        ),
    ] = False
