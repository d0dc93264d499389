"""Gaze that does not fit its words, in the user's terms: what it looks like, and what mends it."""

from replay.arrays import Bools
from replay.phrases import quoted
from replay.reading import gaze_fit
from replay.reading.gaze_fit import Mend, Misfit
from replay.reading.gaze_sample import GazeSample
from replay.study.tables import Tables

_LOOKS_LIKE = {
    "upwards": "y seems to run upwards",
    "scale": "the gaze and the words seem to be at different scales",
    "origin": "positions seem to be measured from the screen's centre",
    "other texts": "the screens seem to have been given each other's texts",
    "away": "the gaze and the words seem to be measured from different places",
}


def described(misfit: Misfit) -> str:
    return f"{_LOOKS_LIKE[misfit.kind]} ({misfit.evidence})"


def remedy(misfit: Misfit) -> str:
    """The options to import with, to follow the word “with”."""
    if misfit.kind == "other texts":
        return "--column screen=NAME, naming the column or variable that says which text was shown"
    if not (mend := misfit.mend):
        return "--gaze-shift X,Y to move the gaze, or with the text's or the picture's true place"
    return f"{flags(mend)}, which fits best (check it against the screen's size)"


def flags(mend: Mend) -> str:
    """The options of an import that make this change."""
    given = (
        f"--flip-y {mend.flip_y:g}" * bool(mend.flip_y),
        f"--gaze-scale {mend.scale:g}" * (mend.scale != 1),
        f"--gaze-shift={mend.shift[0]:g},{mend.shift[1]:g}" * any(mend.shift),
    )
    return " ".join(filter(None, given)) or "the gaze as it was recorded"


def problem(tables: Tables, counted: Bools) -> str:
    """What is wrong with the counted presentations as a whole, or with some participants'."""
    if not (sample := GazeSample.of(tables, counted)):
        return ""
    if misfit := gaze_fit.misfit(sample):
        return (
            f"The gaze does not fit the words: {described(misfit)}. Correct the tables, or import "
            f"them again with {remedy(misfit)}."
        )
    if not (misfits := list(gaze_fit.misfits_of_readers(sample).values())):
        return ""
    names = tables.presentations.table["participant"].take([one.presentation for one in misfits])
    return (
        f"The gaze of participants {quoted(names)} does not fit the words. For “{names.iloc[0]}”, "
        f"{described(misfits[0])}. Look at their screens. Then exclude them, or import them apart "
        f"(--add) with {remedy(misfits[0])}."
    )
