"""What results must say of data that are simulated, or that a pointer gave."""

from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import POINTER, SIMULATED

# In ms, after Wilcox, Ding, Sachan and Jäger (2024).
SHORTEST_DWELL, LONGEST_DWELL = 160, 4000
DWELLS, STAND_IN = "dwells", "stand-in"  # the values of the column POINTER


def statement(study: Study) -> str:
    """The sentences that open a methods paragraph or a report. Empty for a tracker's data."""
    if SIMULATED in study.tables.fixations or not study.tables.by_pointer.any():
        return study.notice and f"{study.notice}: these are not observations."
    by_pointer, kinds, shown = study.tables.by_pointer, _kinds(study), Settings()
    share = "" if by_pointer.all() else f"on {by_pointer.sum():,} of {len(by_pointer):,} screens, "
    sentences = [f"{study.notice}: {share}a pointer was recorded, and not the eyes."]
    if DWELLS in kinds:
        sentences.append(
            f"The text was blurred but for {shown.window_left:g} characters behind the pointer and "
            f"{shown.window_right:g} ahead of it (mouse tracking for reading; Wilcox, Ding, Sachan "
            f"and Jäger, 2024). Dwells of {SHORTEST_DWELL} to {LONGEST_DWELL:,} ms on one word "
            "stand for fixations. They are fewer and longer, so the published stopping line is not "
            "expected to hold."
        )
    if STAND_IN in kinds:
        sentences.append("A mouse stood in for the eye tracker, on text that was not blurred.")
    return " ".join([*sentences, "Pointer data get no drift correction."])


def marks(study: Study) -> dict[str, str]:
    """The column for a table that pools pointer data, with its value; otherwise nothing."""
    by_pointer = study.tables.by_pointer
    if not by_pointer.any():
        return {}
    return {POINTER: ("" if by_pointer.all() else "partly ") + " and ".join(_kinds(study))}


def _kinds(study: Study) -> list[str]:
    return sorted(map(str, study.tables.fixations[POINTER].dropna().unique()))
