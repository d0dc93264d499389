"""The choices that shape an experiment."""

from typing import Annotated, Literal

from msgspec import Meta

from replay.options import Options, about

FontSize = Annotated[int, Meta(ge=10, le=72)]


class ExperimentOptions(Options, frozen=True):
    procedure: Annotated[
        Literal["pairs", "single"],
        about(
            "Procedure",
            "pairs shows two paragraphs and keeps the better; single shows one, and asks whether "
            "it is related",
        ),
    ] = "pairs"
    font_size: Annotated[
        FontSize, about("Font in the browser (px)", "the text's size in a browser, in pixels")
    ] = 20
    lab_font_size: Annotated[
        FontSize, about("Font in the lab (px)", "the text's size in pixels, under PsychoPy")
    ] = 28
