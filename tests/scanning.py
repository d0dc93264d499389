"""Simulated readers of a page whose lines are 50 px apart, with the lines they were really on."""

import numpy as np
import pandas as pd
from making import fixations, paragraph, study_of

LENGTHS = [16] * 8  # words of 50 px


def page(lengths=LENGTHS, **keywords):
    return paragraph("\n".join(" ".join(["word"] * n) for n in lengths), **keywords)


def along(lines, lengths=LENGTHS, left=100):
    """(x, line) for reading these lines, numbered from 0, from end to end."""
    return [(x, n) for n in lines for x in np.arange(left + 24, left + 50 * lengths[n] - 20, 91)]


def recorded(points, offset=0.0, tilt=0.0, noise=0.05, seed=0, **keywords):
    """The drift and the noise are in lines. `true_line` is numbered from 1."""
    x, line = np.array(points, float).T
    error = (
        offset + tilt * (x - x.min()) / 790 + np.random.default_rng(seed).normal(0, noise, len(x))
    )
    table = fixations(*zip(x, 100 + 50 * (line + error), strict=True), **keywords)
    return table.assign(true_line=line + 1)


def session(screens, words=None, **settings):
    """A study of one trial for each table of fixations."""
    trials = [table.assign(trial=f"t{n}") for n, table in enumerate(screens)]
    words = page() if words is None else words
    return study_of(words, pd.concat(trials, ignore_index=True), **{"lines": "auto"} | settings)
