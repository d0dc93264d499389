"""The choices that an import takes."""

import re
import unicodedata
from typing import Annotated, Literal

from msgspec import Meta

from replay.errors import InputError
from replay.formats.decoding import check_encoding
from replay.options import Options, about, exact
from replay.reading.gaze_fit import Mend

ROLES = (
    *("participant", "trial", "screen", "goal", "x", "y", "duration", "start", "end", "eye"),
    *("time", "fixation", "choice", "confidence", "paragraph", "relevance", "text"),
    *("word", "left", "top", "right", "bottom", "width", "height"),
)
Length = Annotated[float, Meta(ge=0, le=10_000)]


class ImportOptions(Options, frozen=True):
    column: Annotated[
        tuple[str, ...],
        about(
            "Columns",
            "OURS=THEIRS: their column or trial variable for one of ours",
            python="Sequence[str] | Mapping[str, str]",
        ),
    ] = ()
    encoding: Annotated[
        str, about("Encoding", "of files that are not Unicode, such as cp1250; else it is detected")
    ] = ""
    eye: Annotated[
        Literal["auto", "left", "right"], about("Eye", "auto is the eye with more fixations")
    ] = "auto"
    screen_size: Annotated[str, about("Screen size", "WxH in pixels, as in 1920x1080")] = ""
    units: Annotated[
        Literal["auto", "pixels", "fractions", "centred", "height", "norm"],
        about(
            "Positions in",
            "fractions of the screen; the last three are PsychoPy's, from the centre with y up",
        ),
    ] = "auto"
    time_unit: Annotated[
        Literal["auto", "ms", "s", "us"], about("Durations in", "the unit of a table's durations")
    ] = "auto"
    flip_y: Annotated[
        float,
        Meta(ge=0, le=100_000),
        about("Turn y over in (px)", "for gaze whose y runs upwards: the screen's height"),
    ] = 0.0
    gaze_scale: Annotated[
        float,
        Meta(ge=0.01, le=100),
        about("Scale the gaze by", "for gaze that was recorded in pixels of another size"),
    ] = 1.0
    gaze_shift: Annotated[
        tuple[str, ...],
        about(
            "Shift the gaze by",
            "X,Y: pixels to the right and down, after turning and scaling",
            python="str | Sequence[float]",
        ),
    ] = ()
    trust_gaze: Annotated[
        bool, about("Trust the gaze", "import even if the gaze does not seem to fit the words")
    ] = False
    trial_message: Annotated[
        str, about("Trial message", "the EyeLink message that starts a trial")
    ] = "TRIALID"
    onset_message: Annotated[
        str,
        about(
            "Onset message",
            "the EyeLink message sent when the text appears, or none; else a usual one is used",
        ),
    ] = ""
    offset_message: Annotated[
        str, about("Offset message", "the EyeLink message sent when the text goes")
    ] = ""
    interest_period: Annotated[
        str, about("Interest period", "the one to take from a Data Viewer report with several")
    ] = ""
    saccade_threshold: Annotated[
        float,
        Meta(ge=1.5, le=20),
        about(
            "Saccade threshold",
            "for gaze samples: times the recording's usual speed, which is its noise",
        ),
    ] = 5.0
    shortest_fixation: Annotated[
        float,
        Meta(ge=0, le=1000),
        about("Shortest fixation (ms)", "for gaze samples: shorter ones are dropped"),
    ] = 40.0
    longest_gap: Annotated[
        float,
        Meta(ge=0, le=1000),
        about(
            "Longest gap (ms)",
            "for gaze samples: a fixation goes on across lost samples up to this long",
        ),
    ] = 75.0
    group_by: Annotated[
        str,
        about(
            "Group screens by",
            "the variable that consecutive screens of one trial share: goal, none or a name",
        ),
    ] = "auto"
    paragraphs: Annotated[
        Literal["auto", "one", "lines"],
        about("Paragraphs", "inferred from the layout, one a screen, or one a line"),
    ] = "auto"
    split_x: Annotated[
        tuple[str, ...],
        about(
            "Split at x",
            "pixels at which paragraphs side by side part",
            python="str | Sequence[float]",
        ),
    ] = ()
    split_y: Annotated[
        tuple[str, ...],
        about(
            "Split at y", "pixels at which stacked paragraphs part", python="str | Sequence[float]"
        ),
    ] = ()
    picture_place: Annotated[
        str,
        about(
            "Picture's place",
            "where pictures stood on the screen: centre, fit, fill, top-left, or "
            "LEFT,TOP,WIDTH,HEIGHT in pixels",
        ),
    ] = ""
    font: Annotated[
        str,
        about(
            "Font file",
            "for texts with no boxes or picture; the default has Courier New's widths",
            python="FilePath",
        ),
    ] = ""
    font_size: Annotated[Length, about("Font size (px)", "the font's em size in pixels")] = 0.0
    line_spacing: Annotated[
        Length, about("Line spacing (px)", "pixels from one line to the next")
    ] = 0.0
    text_left: Annotated[Length, about("Text left (px)", "where the text's lines begin")] = 0.0
    text_top: Annotated[Length, about("Text top (px)", "the top of its first line")] = 0.0
    text_width: Annotated[
        Length, about("Text width (px)", "wrap lines at this width; 0 keeps the text's own")
    ] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        self.mapping()
        self.size()
        self.splits()
        self.mend()

    def mapping(self) -> dict[str, str]:
        pairs = [pair.partition("=") for pair in self.column]
        for ours, sign, _ in pairs:
            if not sign or ours.strip().lower() not in ROLES:
                raise InputError(
                    f"column: write OURS=THEIRS, not “{ours}”. Ours are: {', '.join(ROLES)}"
                )
        return {
            ours.strip().lower(): unicodedata.normalize("NFC", theirs.strip())
            for ours, _, theirs in pairs
        }

    def size(self) -> tuple[int, int] | None:
        found = re.fullmatch(r"\s*([1-9]\d{1,4})\s*[xX×*, ]\s*([1-9]\d{1,4})\s*", self.screen_size)
        if self.screen_size and not found:
            raise InputError(f"screen size: write it like 1920x1080, not “{self.screen_size}”")
        return (int(found[1]), int(found[2])) if found else None

    def mend(self) -> Mend:
        if len(self.gaze_shift) not in (0, 2):
            raise InputError("gaze shift: give two numbers, to the right and down, as in 160,-40.")
        x, y = (float(exact(pixels)) for pixels in self.gaze_shift or (0, 0))
        return Mend(self.flip_y, self.gaze_scale, (x, y))

    def with_mend(self, mend: Mend) -> "ImportOptions":
        shift = [f"{pixels:g}" for pixels in mend.shift] if any(mend.shift) else []
        return self.changed(flip_y=mend.flip_y, gaze_scale=mend.scale, gaze_shift=shift)

    def splits(self) -> list[list[float]]:
        return [sorted(float(exact(at)) for at in cuts) for cuts in (self.split_x, self.split_y)]


def column_option(ours: str, theirs: str) -> str:
    """The option that gives a file's column for one of ours, as the user would type it."""
    return f'--column {ours}="{theirs}"' if " " in theirs else f"--column {ours}={theirs}"
