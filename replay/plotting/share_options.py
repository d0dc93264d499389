"""What a shared replay holds, and how much it may hold. Plain data, without Qt."""

from typing import Annotated

from replay.options import Options, about
from replay.plotting.figure_options import FigureOptions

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


def shareable(options: FigureOptions) -> FigureOptions:
    """A figure's options, without those and the panels that a shared replay cannot have."""
    kept = {name: getattr(options, name) for name in SHARED_LOOK}
    panels = [name for name in options.panels if name in SHARED_PANELS]
    return FigureOptions().changed(**kept | {"panels": panels})
