"""What a figure or a video shows, and how. Plain data, without Qt."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from replay.options import Options, about
from replay.plotting.panels import PANELS
from replay.reading.measures import MEASURES

LAYERS = {
    "picture": "The screen's picture",
    "boxes": "Word boxes",
    "tints": "Word tints",
    "window": "Perceptual window",
    "fixations": "Fixations",
    "saccades": "Saccades",
    "coming": "Coming fixations",
    "recorded": "Recorded positions",
    "captions": "Paragraph captions",
    "stops": "Flags at the stops",
}
USUAL_PANELS = "page", "gap", "kantor"
WITHOUT_GOAL = "page", "timeline"  # what the usual panels become
WITH_SIMILARITIES = "page", "similarities", "kantor"
USUAL_LAYERS = tuple(layer for layer in LAYERS if layer != "boxes")
# Options that any figure has.
LOOK = ("width_mm", "height_mm", "dpi", "font", "titles", "legends", "letters", "caption", "grey")
# A video has its own size, and no letters or caption.
STILL_ONLY = ("width_mm", "height_mm", "dpi", "letters", "caption")
ONE_COLUMN, TWO_COLUMNS = 84.0, 174.0
FORMATS = ("png", "svg", "pdf", "tiff", "tif")
Count = Annotated[int, Meta(ge=0)]


class Selection(Options, frozen=True):
    """Which screens to draw. An empty field means the first that matches or, in a batch, all."""

    participant: Annotated[str, about("Participant", "the participant", python="str | int")] = ""
    trial: Annotated[str, about("Trial", "the trial", python="str | int")] = ""
    screen: Annotated[str, about("Screen", "the screen", python="str | int")] = ""
    showing: Annotated[Count, about("Showing", "2 for a screen's second showing in a trial")] = 0


class FigureOptions(Options, frozen=True):
    panels: Annotated[tuple[str, ...], about("Panels", "the panels, in order", PANELS)] = (
        USUAL_PANELS
    )
    fixation: Annotated[
        Count, about("At fixation", "the moment to show; 0 is the whole screen")
    ] = 0
    from_fixation: Annotated[
        Count, about("From fixation", "leave out the fixations before this")
    ] = 0
    width_mm: Annotated[
        float, Meta(ge=50, le=600), about("Width (mm)", "84 is one column, and 174 is two")
    ] = TWO_COLUMNS
    height_mm: Annotated[
        float, Meta(ge=0, le=1200), about("Height (mm)", "0 is whatever the panels need")
    ] = 0.0
    dpi: Annotated[int, Meta(ge=50, le=1200), about("Resolution (dpi)", "of PNG and TIFF")] = 300
    crop: Annotated[
        Literal["text", "paragraph", "screen"], about("Crop to", "how much of the screen to show")
    ] = "text"
    beside: Annotated[
        bool, about("Page beside the plots", "put the page in a row with the plots")
    ] = False
    layers: Annotated[tuple[str, ...], about("Layers", "what the page shows", LAYERS)] = (
        USUAL_LAYERS
    )
    numbers: Annotated[bool, about("Fixation numbers", "number the fixations")] = False
    fade: Annotated[
        bool, about("Fade old fixations", "draw old fixations as strongly as the latest")
    ] = True
    tint: Annotated[
        str,
        about("Tint words by", "a column of the stimuli, or a measure, in place of similarity"),
    ] = ""
    titles: Annotated[bool, about("Titles", "leave out the titles and subtitles")] = True
    wording: Annotated[
        tuple[str, ...],
        about(
            "Wording",
            "PART=TEXT: your own words for title, subtitle, x, y, bar or a label's present "
            "words, as in b.title=Experiment 1; no text removes it",
            python="str | Sequence[str] | Mapping[str, str]",
        ),
    ] = ()
    caption: Annotated[bool, about("Draft caption", "write a draft caption beside the figure")] = (
        False
    )
    legends: Annotated[bool, about("Legends", "leave out the legends")] = True
    letters: Annotated[bool, about("Panel letters", "leave out the letters a, b, c")] = True
    grey: Annotated[bool, about("Grey", "shades of grey, for print")] = False
    font: Annotated[str, about("Font", "an installed font family, instead of the bundled one")] = ""
    level: Annotated[
        Literal["words", "paragraphs"], about("Searcher's level", "what the searcher's events are")
    ] = "words"
    measure: Annotated[str, about("Heat map of", "the heat maps' measure", MEASURES)] = "total_time"
    compare: Annotated[
        str, about("Compare by", "the variable whose heat maps are compared: NAME, or NAME=A,B")
    ] = ""
    readers: Annotated[
        tuple[str, ...], about("Readers", "the participants in the readers panel")
    ] = ()
    other_space: Annotated[
        str, about("Other space", "a second space, whose Gap is overlaid", python="FilePath")
    ] = ""

    @property
    def shows_screen(self) -> bool:
        return any(PANELS[name].needs != "fit" for name in self.panels)

    @property
    def needs_fit(self) -> bool:
        return any("fit" in PANELS[name].needs for name in self.panels)

    @property
    def needs_everyone(self) -> bool:
        """Whether a panel looks beyond one trial, as does the scale of a column's tint."""
        by_column = bool(self.tint) and self.tint not in MEASURES
        return by_column or any(PANELS[name].needs != "trial" for name in self.panels)

    @property
    def unused(self) -> list[str]:
        """The options that belong to panels which this figure lacks."""
        used = {option for name in self.panels for option in PANELS[name].options}
        of_panels = (option for panel in PANELS.values() for option in panel.options)
        return [option for option in dict.fromkeys(of_panels) if option not in used]

    @property
    def plots_gap(self) -> bool:
        """Whether the figure has a Gap plot, whose legend explains the marks of the stops."""
        return not {"gap", "similarities"}.isdisjoint(self.panels)

    def without(self, names: Iterable[str]) -> "FigureOptions":
        """A copy with the named options back at their defaults."""
        return self.changed(**{name: self.fields()[name].default for name in names})


def panels_for(has_goal: bool) -> tuple[str, ...]:
    """The default figure's panels. Without a goal there is no Gap, and the searcher has no
    events."""
    return USUAL_PANELS if has_goal else WITHOUT_GOAL


class VideoOptions(Options, frozen=True):
    speed: Annotated[float, Meta(ge=0.01, le=100), about("Speed", "1 is real time")] = 1.0
    fps: Annotated[int, Meta(ge=1, le=120), about("Frames a second", "at most 50 for GIF")] = 25
    width_px: Annotated[int, Meta(ge=320, le=3840), about("Width (px)", "the video's width")] = 1280
    slides: Annotated[bool, about("16:9, for slides", "fill a 16:9 frame, with large labels")] = (
        False
    )


PAPER_FIGURES: dict[str, dict[str, object]] = {
    "lopez-2": {"panels": ("page",), "layers": ("picture", "fixations", "saccades"), "fixation": 0},
    "lopez-3": {
        "panels": ("page", "gap"),
        "beside": True,
        "crop": "paragraph",
        "numbers": True,
        "fixation": 0,
    },
    "lopez-4": {"panels": ("counts",)},
    "lopez-5": {"panels": ("parameters",)},
    "lopez-6": {"panels": ("posterior",)},
    "kantor-1": {"panels": ("boundaries",), "fixation": 0},
}


class PaperFigure(Options, frozen=True):
    paper: Annotated[
        str, about("Paper's figure", "one of the papers' own figures", PAPER_FIGURES)
    ] = ""
    style: Annotated[
        str,
        about(
            "Style",
            "“journal” (no titles or drift stalks, a draft caption, 600 dpi), or a saved "
            "style's file",
            python="FilePath",
        ),
    ] = ""
    save_style: Annotated[
        str, about("Save the style as", "a .json file to keep this look in", python="FilePath")
    ] = ""


def look_of(options: FigureOptions) -> dict[str, object]:
    return {name: getattr(options, name) for name in LOOK}
