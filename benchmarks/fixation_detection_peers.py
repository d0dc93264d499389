"""Fixation detection beside I2MC: agreement with human coders, and processor time.

    pip install I2MC==2.2.8
    python benchmarks/fixation_detection_peers.py ../shared/data/samples/lund.csv

The "even" recordings are the file's 2nd, 4th, 6th …; docs/samples.md says why they stand apart.
"""

import sys
import time
import warnings

import I2MC
import numpy as np
import pandas as pd

from replay.reading.fixation_detection import Samples, Thresholds, detect

SCREEN = 1024, 768
PIXELS_IN_A_DEGREE = 31.5
CODERS = ["coder_1", "coder_2"]


def ours(recording: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    found = detect(Samples(*recording[["time", "x", "y"]].to_numpy(float).T), Thresholds())
    return found.start, found.start + found.duration


def i2mc(recording: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    interval = recording["time"].diff().median()
    gaze = recording[["x", "y"]].mask((recording["x"] == 0) & (recording["y"] == 0))
    data = pd.DataFrame({"time": recording["time"], "average_X": gaze["x"], "average_Y": gaze["y"]})
    options = {"xres": SCREEN[0], "yres": SCREEN[1], "freq": round(1000 / interval)}
    options |= {"missingx": np.nan, "missingy": np.nan}
    found = I2MC.I2MC(data.reset_index(drop=True), options, logging=False)[0]
    return np.array(found["startT"]), np.array(found["endT"]) + interval


def kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's, of two labellings of the samples."""
    chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return float(((first == second).mean() - chance) / (1 - chance))


def noisy(recording: pd.DataFrame, degrees: float, rng: np.random.Generator) -> pd.DataFrame:
    """At 300 Hz, with white noise of this SD and a 20 ms loss each second. The labels stay."""
    times = np.arange(0, recording["time"].max(), 1000 / 300)
    made = recording.iloc[np.searchsorted(recording["time"], times)].assign(time=times)
    lost = ((made["x"] == 0) & (made["y"] == 0)).to_numpy()
    lost = lost | (np.convolve(rng.random(len(made)) < 1 / 300, np.ones(6), "same") > 0)
    gaze = made[["x", "y"]].to_numpy() + rng.normal(0, degrees * PIXELS_IN_A_DEGREE, (len(made), 2))
    gaze[lost] = 0
    return made.assign(x=gaze[:, 0], y=gaze[:, 1])


def compare(name: str, recordings: list[pd.DataFrame]) -> None:
    cells, seconds = [name], []
    for detector in (ours, i2mc):
        began = time.process_time()
        found = [detector(recording) for recording in recordings]
        seconds.append(time.process_time() - began)
        kappas = []
        for recording, (start, end) in zip(recordings, found, strict=True):
            times = recording["time"].to_numpy()[:, None] + 0.01  # clear of rounding at the edges
            within = ((times >= start) & (times < end)).any(axis=1)
            kappas += [kappa(within, recording[coder].to_numpy() == 1) for coder in CODERS]
        cells.append(f"{np.mean(kappas):.3f} ({sum(len(start) for start, _ in found)})")
    coded = sum((np.diff(r[CODERS], axis=0, prepend=0) == 1).sum() for r in recordings) / 2
    print("|", " | ".join([*cells, f"{coded:.0f}", f"{seconds[1] / seconds[0]:.0f}×"]), "|")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    table = pd.read_csv(sys.argv[1])
    every = [rows for _, rows in table.groupby(["participant", "trial"], sort=False)]
    print("| Recordings | Replay: κ (fixations) | I2MC | Coders' fixations | Speed |")
    print("|---|---|---|---|---|")
    compare("even", every[1::2])
    compare("all", every)
    generator = np.random.default_rng(0)
    for sd in (0.1, 0.3, 0.6):
        compare(f"even, 300 Hz, {sd}° of noise", [noisy(r, sd, generator) for r in every[1::2]])
