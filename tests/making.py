"""Small studies with round numbers: a character is 10 px wide, and lines are 50 px apart."""

import shutil

import numpy as np
import pandas as pd

import replay
from replay.analysis.analysis import Analysis
from replay.formats import spaces
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import Tables

WORD_COLUMNS = ["screen", "goal", "paragraph", "word", "left", "top", "right", "bottom"]


def paragraph(text, screen="s", name="p", goal="goal", left=100, top=100):
    """Line n is centred at top + 50 n."""
    rows = []
    for number, line in enumerate(text.split("\n")):
        x, y = left, top + 50 * number
        for word in line.split():
            rows.append((screen, goal, name, word, x, y - 10, x + 10 * len(word), y + 10))
            x += 10 * len(word) + 10
    return pd.DataFrame(rows, columns=WORD_COLUMNS).astype({"goal": "str"})


def fixations(*points, participant="r", trial="t", screen="s"):
    """Each point is (x, y), (x, y, duration) or (screen, x, y)."""
    rows = []
    for point in points:
        where, (x, y, *duration) = (
            (point[0], point[1:]) if isinstance(point[0], str) else (screen, point)
        )
        rows.append((participant, trial, where, float(x), float(y), float(*duration or [200])))
    return pd.DataFrame(rows, columns=["participant", "trial", "screen", "x", "y", "duration"])


def space_with(**cosines):
    """Each word has that cosine with "goal", and is otherwise unlike the others."""
    axes = np.eye(len(cosines) + 1)
    words = {
        w: c * axes[0] + np.sqrt(1 - c * c) * axes[n] for n, (w, c) in enumerate(cosines.items(), 1)
    }
    return replay.Space.of({"goal": axes[0]} | words)


def study_of(words, sessions, **settings):
    joined = (
        pd.concat(t, ignore_index=True) if isinstance(t, list) else t for t in (words, sessions)
    )
    return Study(Tables(*joined), Settings(lines="nearest").changed(**settings))


def analyse(words, sessions, space=None, **settings):
    return Analysis.of(study_of(words, sessions, **settings), space or spaces.bundled("en"))


def write(folder, words, sessions):
    for name, table in (("stimuli", words), ("sessions", sessions)):
        (folder / name).mkdir(parents=True, exist_ok=True)
        table.to_csv(folder / name / "table.csv", index=False)
    return folder


def values(column):
    """As a list, with None for what is missing."""
    return [None if pd.isna(value) else value for value in column]


ODD = {
    "one word": (paragraph("mountain"), fixations((110, 100))),
    "zero and missing": (
        paragraph("snow and ice"),
        fixations((110, 100, 0), (np.nan, np.nan, np.nan), (150, 100, 0)),
    ),
    "all off the text": (paragraph("snow and ice"), fixations((5000, -900))),
    "no words": (
        paragraph("x")
        .assign(word=None, paragraph=None)
        .astype({"word": "str", "paragraph": "str"}),
        fixations((110, 100), (300, 200)),
    ),
    "right to left": (
        paragraph("שלום עולם", goal="שלום").assign(left=[200, 140], right=[240, 180]),
        fixations((230, 100)),
    ),
    "5,000 words": (
        paragraph("\n".join(["snow ice rock peak tarn " * 10] * 100)),
        fixations((110, 100), (900, 4000)),
    ),
}


def copy_folder(source, to, **options):
    """Contents alone, as Wine 8 lacks the call with which Python copies attributes too."""
    return shutil.copytree(source, to, copy_function=shutil.copyfile, **options)
