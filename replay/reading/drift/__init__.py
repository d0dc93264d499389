"""`--lines auto`: which line each fixation is on, when the recording drifts.

`learning` decodes every screen alone, and then compares a reader's screens to find what drift to
expect on each. `assignment` decodes them again with that expectation and any hand corrections.
Both use `tracking`, and `correction` runs them on a study. docs/lines.md describes the model.
"""

DOUBTFUL = 0.9  # confidence below which a fixation or a screen is worth a look
