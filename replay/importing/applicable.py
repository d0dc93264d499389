"""An option that has nothing to act on is a mistake, and is refused."""

from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.options import refuse_unused

# For each thing that an import may meet: the options that need it, and how to say that it lacks.
_NEEDS = {
    "recordings": (
        ("trial_message", "onset_message", "offset_message"),
        "to files without a tracker's messages",
    ),
    "units": (("units",), "without a table of fixations or gaze samples"),
    "tables": (("time_unit",), "without a table of fixations or gaze samples"),
    "eyes": (("eye",), "where no column says which eye a row is of (--column eye=NAME)"),
    "periods": (
        ("interest_period",),
        "without a Data Viewer report that has interest periods, or events in BIDS",
    ),
    "samples": (
        ("saccade_threshold", "shortest_fixation", "longest_gap"),
        "to files that have their own fixations",
    ),
    "paragraphs": (
        ("paragraphs", "split_x", "split_y"),
        "where there are no words, or their paragraphs are named already",
    ),
    "font": (
        ("font", "font_size", "line_spacing", "text_left", "text_top", "text_width"),
        "where every screen has boxes or a picture, or no text has a screen's name",
    ),
    "pictures": (("picture_place",), "where no screen has a picture"),
}
_OF_A_TRIAL = ("participant", "trial", "screen", "goal", "choice", "confidence")


def check(options: ImportOptions, log: ImportLog) -> None:
    given = options.differences(ImportOptions())
    given = [name for name in given if getattr(options, name) != "none"]  # it asks for nothing
    for need, (names, reason) in _NEEDS.items():
        if need not in log.met:
            refuse_unused(given, names, reason)
    for ours, theirs in options.mapping().items():
        if theirs and ours not in (*_OF_A_TRIAL, *log.roles):
            option = f"column {ours}={theirs}"
            refuse_unused([option], [option], f"where no table has a use for “{ours}”")
