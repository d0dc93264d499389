"""Simulated eye movements over a paragraph set in a fixed-width font."""

import textwrap
from dataclasses import dataclass
from functools import cache

import numpy as np

CHARACTER, PITCH, HEIGHT = 14, 60, 26  # pixels
LINE = 36  # characters
LEFT, TOP = (80, 696), 260  # of the two paragraphs, on a screen of 1280 × 800


@cache
def typeset(text: str) -> list[tuple[str, int, int]]:
    """Each word with its line and its first column."""
    words = []
    for line, row in enumerate(textwrap.wrap(text, LINE, break_on_hyphens=False)):
        column = 0
        for word in row.split():
            words.append((word, line, column))
            column += len(word) + 1
    return words


def boxes(text: str, side: int) -> list[tuple[str, int, int, int, int]]:
    corners = [(w, LEFT[side] + c * CHARACTER, TOP + n * PITCH) for w, n, c in typeset(text)]
    return [(w, x, y, x + len(w) * CHARACTER, y + HEIGHT) for w, x, y in corners]


@dataclass(frozen=True)
class Habits:
    """One reader's habits."""

    duration: float  # median, ms
    skipping: float
    regressing: float

    @staticmethod
    def drawn(rng: np.random.Generator) -> "Habits":
        return Habits(rng.normal(205, 18), rng.uniform(0.6, 0.9), rng.uniform(0.06, 0.14))

    def read(
        self, text: str, side: int, first: int, rng: np.random.Generator
    ) -> list[tuple[int, int, int]]:
        """(x, y, duration) from a word to the end, with skips, refixations and regressions."""
        words = typeset(text)
        # Short words are skipped more, long ones fixated twice, and the eye lands left of centre.
        targets: list[tuple[int, float]] = []  # a word, and how far into it
        for n in range(first, len(words)):
            letters = len(words[n][0])
            may_skip = targets and targets[-1][0] == n - 1
            if may_skip and rng.random() < self.skipping - 0.11 * (letters - 2):
                continue
            targets.append((n, rng.normal(0.42, 0.15)))
            if rng.random() < 0.05 * (letters - 4):
                targets.append((n, rng.normal(0.8, 0.1)))
            if n > first and words[n - 1][1] == words[n][1] and rng.random() < self.regressing:
                targets.append((n - 1, rng.normal(0.5, 0.2)))
        return self._fixate(text, side, targets, rng)

    def glance(self, text: str, side: int, rng: np.random.Generator) -> list[tuple[int, int, int]]:
        """(x, y, duration) of one or two fixations on neighbouring words, anywhere in a text."""
        count = len(typeset(text))
        words = np.minimum(rng.integers(count) + np.arange(rng.integers(1, 3)), count - 1)
        return self._fixate(text, side, [(n, 0.5) for n in words.tolist()], rng)

    def peek(self, text: str, side: int, rng: np.random.Generator) -> list[tuple[int, int, int]]:
        """(x, y, duration) of one fixation on a text's last word."""
        return self._fixate(text, side, [(len(typeset(text)) - 1, 0.42)], rng)

    def _fixate(
        self, text: str, side: int, targets: list[tuple[int, float]], rng: np.random.Generator
    ) -> list[tuple[int, int, int]]:
        """One fixation for each target: a word's number, and the share of the way into it."""
        words, path = typeset(text), []
        for n, into in targets:
            word, line, column = words[n]
            x = LEFT[side] + (column + min(max(into, 0), 1) * len(word)) * CHARACTER
            y = TOP + line * PITCH + HEIGHT / 2 + rng.normal(0, 4)
            duration = self.duration * rng.lognormal(0.02 * (len(word) - 5), 0.28)
            path.append((round(x), round(y), round(duration)))
        return path
