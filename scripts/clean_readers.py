"""Simulated readers with no drift, who do what drift correction could mistake for it."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from replay.arrays import Floats

LINES, PITCH, MARGIN, WORD = 10, 50, 100, 72  # pixels, but for the first
SCREENS = 12
# The SD of y in pitches, and the number of screens. Readers of one screen have no others to help.
READERS = [(noise, SCREENS) for noise in (0.08, 0.1, 0.12, 0.15)]
READERS += [*[(0.12, 1)] * 20, *[(0.05, 1)] * 6]

Points = Iterator[tuple[float, float]]  # x, and the line from 0
Random = np.random.Generator


def _read(rng: Random, ends: Floats, first: int, last: int) -> Points:
    for line in range(first, last):
        x = rng.normal(MARGIN + 20, 12)
        while x < ends[line]:
            yield x, line
            if line > first and rng.random() < 0.06:
                yield float(np.clip(rng.normal(x, 150), MARGIN, ends[line - 1])), line - 1
            x += rng.normal(95, 35)


def looks_back(rng: Random, ends: Floats) -> Points:
    """Reads part of the text. After 6% of fixations comes a single look at the line above."""
    return _read(rng, ends, 0, rng.integers(4, LINES + 1))


def starts_late(rng: Random, ends: Floats) -> Points:
    """Never reads the first line."""
    return _read(rng, ends, rng.integers(1, 3), rng.integers(4, LINES + 1))


def reads_a_heading(rng: Random, ends: Floats) -> Points:
    """First reads something just above the text, which has no word boxes."""
    above = rng.uniform(1.6, 2.2)
    yield from ((MARGIN + 90 * n, -above) for n in range(1, 4))
    yield from looks_back(rng, ends)


def skims(rng: Random, ends: Floats) -> Points:
    line = rng.integers(2)
    while line < LINES:
        x = rng.uniform(MARGIN, 0.7 * ends[line]) + np.cumsum(rng.normal(130, 40, 4)) - 130
        yield from ((value, line) for value in x[: rng.integers(1, 5)] if value < ends[line])
        line = max(0, line + rng.choice([1, 1, 1, 2, 2, -1]))


def scans_a_list(rng: Random, ends: Floats) -> Points:
    for line in range(rng.choice([0, 0, 1, 2]), rng.integers(5, LINES + 1)):
        yield from ((x, line) for x in rng.normal(MARGIN + 70, 30, rng.choice([1, 1, 2])))


def roams(rng: Random, ends: Floats) -> Points:
    """Looks anywhere on six lines, even past their ends."""
    top = rng.integers(LINES - 5)
    return zip(rng.uniform(MARGIN, ends.max(), 30), rng.integers(top, top + 6, 30), strict=True)


def reads_everything(rng: Random, ends: Floats) -> Points:
    return _read(rng, ends, 0, LINES)


HABITS = [looks_back, starts_late, reads_a_heading, skims, scans_a_list, roams]


def simulate(
    habit: Callable[[Random, Floats], Points], seed: int, lines_off: float = 0, noisier: float = 1
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Words, and fixations with a `true_line`. Readers are `lines_off` up and down in turn,
    and have `noisier` times the usual scatter."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(11, 13, (SCREENS, LINES))
    lengths[::2] = 12  # justified text, whose shape says less
    lengths[:, -1] = rng.integers(3, 10, SCREENS)
    words = pd.DataFrame(
        (f"s{screen}", "p", "words", MARGIN + WORD * word, 90 + PITCH * line)
        for (screen, line), length in np.ndenumerate(lengths)
        for word in range(length)
    ).set_axis(["screen", "paragraph", "word", "left", "top"], axis=1)
    rows = []
    for reader, (noise, screens) in enumerate(READERS):
        drift = lines_off * (-1) ** reader
        for screen in rng.permutation(SCREENS)[:screens]:
            for x, line in habit(rng, MARGIN - 12 + WORD * lengths[screen].astype(float)):
                y = 100 + PITCH * rng.normal(line + drift, noisier * noise)
                rows.append((f"r{reader}", f"t{screen}", f"s{screen}", x, y, max(line + 1, 0)))
    fixations = pd.DataFrame(
        rows, columns=["participant", "trial", "screen", "x", "y", "true_line"]
    )
    return (
        words.assign(right=words["left"] + WORD - 12, bottom=words["top"] + 20),
        fixations.assign(duration=200.0),
    )
