"""`--lines auto`: which line each fixation is on, when the recording drifts.

`learning` decodes every screen alone, and then compares a reader's screens to find what drift to
expect on each. `assignment` decodes them again with that expectation and any hand corrections.
Both use `tracking`, and `correction` runs them on a study. docs/lines.md describes the model.
"""

from replay.arrays import Floats

DOUBTFUL = 0.9  # confidence below which a fixation or a screen is worth a look
CAUTION = 4  # a confidence takes the odds of a wrong line to be this many times what they are


def chance_wrong(confidence: Floats) -> Floats:
    """The chance that a line is wrong, with the caution taken out of its confidence."""
    return (1 - confidence) / (1 + (CAUTION - 1) * confidence)
