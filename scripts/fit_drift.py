"""Scores `--lines auto` on a study with a `human_line` column, and cross-validates its parameters.

python scripts/fit_drift.py ../shared/data/studies/carr [--tune]
"""

import argparse
from dataclasses import asdict, replace

import numpy as np

import replay
from replay import ragged
from replay.reading import drift
from replay.reading.layout import lay_out
from replay.reading.lines import nearest_block

CUTS = (1.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
FOLDS = 4


class Trials:
    """Every trial, whole and cut, as separate screens."""

    def __init__(self, folder: str) -> None:
        study = replay.load(folder)
        tables, presentations = study.tables, study.tables.presentations
        self.layout, self.count = lay_out(tables, "centred"), len(presentations)
        starts, lengths = presentations.offsets[:-1], np.diff(presentations.offsets)
        ends = np.concatenate([starts + (lengths * cut).astype(int) for cut in CUTS])
        self.piece, rows = ragged.expand_ranges(np.tile(starts, len(CUTS)), ends)
        self.x, self.y, self.human = (tables.column(n)[rows] for n in ("x", "y", "human_line"))
        screen = presentations.screen[presentations.of_fixation[rows]]
        self.block = nearest_block(self.layout, screen, self.x, self.y, study.settings)
        self.reader = ragged.group_ids(presentations.table["participant"])

    def score(self, model: drift.Model, shift: float = 0) -> np.ndarray:
        """Right and kept fixations, by cut and trial."""
        on = self.block >= 0
        y = self.y + shift * self.layout.blocks.pitch[self.block]
        line = drift.correct(
            self.layout, self.piece[on], self.block[on], self.x[on], y[on], model=model
        )[0]
        right = line - self.layout.blocks.lines[self.block[on]] + 1 == self.human[on]
        counts = np.bincount(self.piece[on], right), np.bincount(self.piece, self.human > 0)
        return np.reshape(counts, (2, len(CUTS), self.count))


def tune(trials: Trials, train: np.ndarray) -> drift.Model:
    """Coordinate search on the training readers, starting from the shipped values."""

    def wrong(model: drift.Model) -> float:
        # Shifted copies keep it from learning how well these recordings happened to be calibrated.
        counts = sum(trials.score(model, shift) for shift in (-0.25, 0, 0.25))
        right, kept = counts[:, :, train].sum(axis=2)
        return float(np.average(1 - right / kept, weights=[len(CUTS) - 1] + [1] * (len(CUTS) - 1)))

    best = drift.Model()
    least = wrong(best)
    for factor in (1.5, 1.25):
        for name in asdict(best):
            for change in (factor, 1 / factor):
                model = replace(best, **{name: getattr(best, name) * change})
                if (error := wrong(model)) < least - 1e-3:
                    best, least = model, error
    return best


def show(title: str, counts: np.ndarray) -> None:
    right, kept = counts
    shares = ", ".join(
        f"{c:.0%}: {r / k:.2%}" for c, r, k in zip(CUTS, *counts.sum(2), strict=True)
    )
    worst = right / kept
    print(
        f"{title}\n  {shares}\n  worst trial: {worst[0].min():.1%} whole, {worst[1:].min():.1%} cut"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    trials = Trials(arguments.study)
    show("As shipped", trials.score(drift.SHIPPED))
    for shift in (-0.25, 0.25):
        show(f"With {shift:+} line of drift added", trials.score(drift.SHIPPED, shift))
    if arguments.tune:
        held_out = np.zeros((2, len(CUTS), trials.count))
        for fold in range(FOLDS):
            test = trials.reader % FOLDS == fold
            held_out[:, :, test] = trials.score(tune(trials, ~test))[:, :, test]
        show(f"Cross-validated by participant, {FOLDS} folds", held_out)
