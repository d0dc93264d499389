"""Every constant of the models. The defaults are the papers' values where they give one."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta

from replay.errors import InputError
from replay.options import Options, about
from replay.study.exclusion_rules import ExclusionRule

LARGEST_PRIOR = 1_000_000
# The settings that matter in a study with no goal.
READING_SETTINGS = (
    *("window_left", "window_right", "boxes", "lines", "reach_vertical", "reach_sideways"),
    *("short_fixations", "shortest", "merge_within", "long_fixations", "longest", "regions"),
    *("glance", "finish_share", "ending_share", "ending_fixations"),
)

Characters = Annotated[float, Meta(ge=0, le=100)]
Cosine = Annotated[float, Meta(ge=-1, le=1)]
Share = Annotated[float, Meta(gt=0, le=1)]
Pitches = Annotated[float, Meta(ge=0, le=100)]


class Settings(Options, frozen=True):
    """The constants of the models, which `replay.analyze` takes as keywords. It is never changed:
    `changed(rank="words")` gives a copy. A value that will not do raises `InputError`."""

    window_left: Annotated[
        Characters, about("Window behind", "characters left of the fixation point")
    ] = 4.0
    window_right: Annotated[
        Characters, about("Window ahead", "characters right of the fixation point")
    ] = 8.0
    boxes: Annotated[
        Literal["centred", "space-before", "space-after"],
        about("Characters in a box", "where a word's characters lie in its box"),
    ] = "centred"
    lines: Annotated[
        Literal["auto", "nearest"],
        about("Lines", "auto corrects vertical drift; nearest takes the nearest line"),
    ] = "auto"
    reach_vertical: Annotated[
        Pitches, about("Reach up and down", "line pitches beyond a paragraph's outer lines")
    ] = 1.5
    reach_sideways: Annotated[
        Pitches, about("Reach sideways", "line pitches beyond a paragraph's characters")
    ] = 1.0
    short_fixations: Annotated[
        Literal["keep", "drop", "merge"],
        about("Short fixations", "what to do with fixations under the shortest duration"),
    ] = "keep"
    shortest: Annotated[
        float, Meta(ge=0, le=1000), about("Shortest", "ms under which a fixation is short")
    ] = 80.0
    merge_within: Annotated[
        float, Meta(ge=0, le=1000), about("Merge within", "pixels to the neighbour merged into")
    ] = 20.0
    long_fixations: Annotated[
        Literal["keep", "drop"],
        about("Long fixations", "what to do with fixations over the longest duration"),
    ] = "keep"
    longest: Annotated[
        float, Meta(ge=100, le=100_000), about("Longest", "ms over which a fixation is long")
    ] = 800.0
    glance: Annotated[
        int,
        Meta(ge=0, le=100),
        about("Longest glance", "fixations on another paragraph that do not yet begin a visit"),
    ] = 2
    finish_share: Annotated[
        Share, about("Finished from", "a paragraph is finished from this share of words processed")
    ] = 0.75
    ending_share: Annotated[
        Share, about("The ending", "the share of a paragraph's words that are its ending")
    ] = 0.2
    ending_fixations: Annotated[
        int,
        Meta(ge=1, le=100_000),
        about("Finished after", "a visit's fixations in the ending that finish the paragraph"),
    ] = 3
    space: Annotated[
        str,
        about(
            "Space",
            "en, fr or a file of word vectors; auto is the bundled one that fits",
            python="FilePath | Space",
        ),
    ] = "auto"
    function_words: Annotated[
        str,
        about(
            "Function words",
            "a file of words that are neutral for Kantor's searcher",
            python="FilePath",
        ),
    ] = ""
    encoding: Annotated[
        str,
        about("Encoding", "of tables that are not Unicode, such as cp1250; else it is detected"),
    ] = ""
    rank: Annotated[
        Literal["fixations", "words"],
        about("Rank counts", "fixations in the visit, or words processed in the paragraph"),
    ] = "fixations"
    slope: Annotated[float, Meta(ge=-1000, le=1000), about("Slope", "the slope of Gap₀")] = -0.09
    intercept: Annotated[
        float, Meta(ge=-100_000, le=100_000), about("Intercept", "Gap₀ at Rank 0")
    ] = 1.768
    strong: Annotated[Cosine, about("Strong above", "a paragraph is strong above this sim")] = 0.25
    weak: Annotated[Cosine, about("Weak below", "a paragraph is weak below this sim")] = 0.05
    a: Annotated[Fraction, about("a", "successes in the searcher's prior")] = Fraction(20)
    b: Annotated[Fraction, about("b", "failures in the searcher's prior")] = Fraction(10)
    pi: Annotated[
        Fraction, about("π", "the searcher continues while the mean belief is above this")
    ] = Fraction(1, 2)
    success: Annotated[
        Cosine, about("Success from", "a word is a success from this cosine with the goal")
    ] = 0.25
    paragraph_events: Annotated[
        Literal["sim", "relevance"],
        about("Judge paragraphs by", "what makes a paragraph a success for the searcher"),
    ] = "sim"
    regions: Annotated[
        str,
        about("Regions", "a column of the stimuli whose runs of one value are measured as wholes"),
    ] = ""
    exclude_screens: Annotated[
        tuple[str, ...],
        about("Exclude screens", 'by a measure of quality, as in "off_text>30"'),
    ] = ()
    exclude_participants: Annotated[
        tuple[str, ...],
        about("Exclude participants", 'by a measure of quality, as in "calibration_error>1"'),
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_searcher(self.a, self.b, self.pi)
        for rule in (*self.exclude_screens, *self.exclude_participants):
            ExclusionRule.of(rule)
        if self.weak > self.strong:
            raise InputError(f"weak ({self.weak:g}) must not be above strong ({self.strong:g})")


def check_searcher(a: Fraction, b: Fraction, pi: Fraction) -> None:
    """Raise `InputError` unless the prior (a, b) and the threshold π suit Kantor's searcher."""
    if not (0 < a <= LARGEST_PRIOR and 0 < b <= LARGEST_PRIOR):
        raise InputError(f"a and b must be above 0 and at most {LARGEST_PRIOR:,}, not {a} and {b}")
    if not Fraction(1, LARGEST_PRIOR) <= pi < 1:
        raise InputError(f"π must lie between 0 and 1, not {pi}")
