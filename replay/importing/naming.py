"""Paragraphs for boxes that came without any, named from their words alone."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from replay.formats import limits
from replay.importing import paragraphs
from replay.importing.options import ImportOptions
from replay.importing.records import Account, Areas
from replay.models import tokens
from replay.study import ragged


def with_paragraphs(path: Path, areas: Areas, options: ImportOptions, account: Account) -> Areas:
    limits.check_count(path, len(areas.labels), limits.WORDS_ON_A_SCREEN, "words on a screen")
    if not areas.labels or (areas.paragraphs and all(areas.paragraphs)):
        return areas
    letters = np.array([tokens.length(label) for label in areas.labels])
    character = float(np.median((areas.box[:, 2] - areas.box[:, 0]) / letters))
    paragraph, order = paragraphs.infer(areas.box, character, options)
    most = limits.PARAGRAPHS_ON_A_SCREEN
    limits.check_count(path, paragraph.max() + 1, most, "paragraphs on a screen")
    goal, names, kept = tokens.parts(tokens.fold(areas.goal)), [], [order[:0]]
    for run in np.split(order, ragged.offsets_of(ragged.changes(paragraph[order]))[1:-1]):
        text = tokens.fold(" ".join(areas.labels[n] for n in run))
        said = tokens.parts(text)
        # "Goal: mountain tourism" on the screen is no paragraph to read.
        if goal and paragraph.any() and goal in (said, said[1:]):
            account.note("Boxes that hold the goal itself were left out.")
        else:
            kept.append(run)
            names += [_name(text)] * len(run)
    account.note("Paragraphs were inferred from the layout; the same words have the same id.")
    return replace(areas.take(np.concatenate(kept)), paragraphs=names)


def _name(text: str) -> str:
    """The same in every import."""
    opening = (part[:12] for part in tokens.parts(text)[:2])
    return "-".join([*opening, hashlib.sha256(text.encode()).hexdigest()[:6]])
