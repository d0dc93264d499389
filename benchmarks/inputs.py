"""Seeded, simulated inputs of every size. None is the data that any default was tuned on."""

import gzip
import string
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd

import replay
from replay.formats.goal_texts import example
from replay.formats.studies import study_writing
from replay.study.tables import Tables

DICTIONARIES = [Path("/usr/share/dictd") / f"{name}.dict.dz" for name in ("gcide", "wn")]


def make(name: str, folder: Path) -> Path:
    path = folder / name
    if not path.exists():
        print(f"(making {name})", flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        _MAKERS[name](path)
    return path


def _save(words: pd.DataFrame, fixations: pd.DataFrame, path: Path) -> None:
    with study_writing.writing(Tables(words, fixations), path):
        pass


def _copies(path: Path, size: int) -> None:
    """The paper's design, with the same readers repeated under new names."""
    study, rng = replay.load(make("paper", path.parent)), np.random.default_rng(0)
    table = study.fixations
    copies = [
        table.assign(
            participant=table["participant"] + f"-{n}",
            x=table["x"] + rng.integers(-9, 9, len(table)),
        )
        for n in range(size // len(table) + 1)
    ]
    _save(study.words, pd.concat(copies)[:size], path)


def _pages(path: Path, screens: int, words: int, fixations: int, line: int = 80) -> None:
    """OneStop's shape: long pages, each listed again for each reader, read with some drift."""
    rng, texts = np.random.default_rng(0), example()
    pool, goals = " ".join(p for some in texts.values() for p in some).split(), list(texts)
    pages = []
    for number in range(min(screens, 160)):
        rows, start = [], rng.integers(len(pool) - words)
        for down, text in enumerate(
            textwrap.wrap(" ".join(pool[start : start + words]), line, break_on_hyphens=False)
        ):
            left = 100
            for word in text.split():
                rows.append(
                    (
                        goals[number % 20],
                        f"p{number}",
                        word,
                        left,
                        100 + 60 * down,
                        left + 14 * len(word),
                        126 + 60 * down,
                    )
                )
                left += 14 * len(word) + 14
        pages.append(
            pd.DataFrame(
                rows, columns=["goal", "paragraph", "word", "left", "top", "right", "bottom"]
            )
        )
    page = np.arange(screens) % len(pages)
    stimuli = pd.concat(pages, ignore_index=True).take(
        (page[:, None] * words + np.arange(words)).ravel()
    )
    names = pd.array([f"s{n}" for n in range(screens)], dtype="str")
    stimuli.insert(0, "screen", names.repeat(words))
    at = np.linspace(0, words - 1, fixations) + rng.normal(0, 0.6, (screens, fixations))
    at = (
        np.where(rng.random(at.shape) < 0.03, at - rng.integers(0, 12, at.shape), at)
        .round()
        .clip(0, words - 1)
    )
    boxes = stimuli.take((np.arange(screens)[:, None] * words + at.astype(int)).ravel())
    x = (boxes["left"] + rng.random(len(boxes)) * (boxes["right"] - boxes["left"])).to_numpy()
    drift = np.repeat(rng.normal(0, 14, screens), fixations) * x / 700 + rng.normal(0, 5, len(x))
    readers = pd.array([f"r{n // 54}" for n in range(screens)], dtype="str").repeat(fixations)
    table = {
        "participant": readers,
        "trial": boxes["screen"].array,
        "screen": boxes["screen"].array,
        "x": x.round(1),
    }
    table |= {
        "y": (boxes["top"].to_numpy() + 13 + drift).round(1),
        "duration": rng.lognormal(5.3, 0.35, len(x)).round(),
    }
    _save(stimuli.reset_index(drop=True), pd.DataFrame(table).assign(simulated=1), path)


def _asc(path: Path, megabytes: int) -> None:
    rng, time, trial = np.random.default_rng(0), 1_000_000, 0
    with path.open("w") as file:
        file.write("** CONVERTED FROM simulated.edf\n** DATE: Mon Mar  4 10:00:00 2024\n")
        while file.tell() < megabytes * 1e6:
            trial += 1
            file.write(f"MSG\t{time} TRIALID {trial}\nSTART\t{time} \tRIGHT\tSAMPLES\tEVENTS\n")
            for x, y, duration in rng.integers((100, 100, 100), (900, 700, 350), (100, 3)).tolist():
                end = time + duration - 1
                file.write(f"SFIX R   {time}\n")
                file.writelines(
                    f"{t}\t  {x}.3\t  {y}.7\t 1021.0\t...\n" for t in range(time, end + 30)
                )
                file.write(f"EFIX R   {time}\t{end}\t{duration}\t  {x}.0\t  {y}.0\t   1021\n")
                file.write(f"ESACC R  {end + 1}\t{end + 29}\t29\t{x}\t{y}\t{x}\t{y}\t 1.5\t 120\n")
                time = end + 30
            file.write(f"END\t{time} \tSAMPLES\tEVENTS\nMSG\t{time} !V TRIAL_VAR item {trial}\n")


def _dictionaries(path: Path, copies: float) -> None:
    """Debian's dict-gcide and dict-wn. Beyond one copy, the text is repeated with two letters
    swapped, so that the vocabulary grows as well."""
    text = "\n\n".join(
        gzip.decompress(source.read_bytes()).decode("ascii", "ignore") for source in DICTIONARIES
    )
    swaps = ("", "gk", "vw")
    copied = "\n\n".join(text.translate(str.maketrans(pair, pair[::-1])) for pair in swaps)
    path.write_text(copied[: int(len(text) * copies)], "utf-8")


def _vectors(path: Path) -> None:
    """Two million words of 300 numbers, as word2vec's binary; the example's words come last."""
    rng = np.random.default_rng(0)
    known = sorted(replay.load().tables.token_counts)
    letters = np.array(list(string.ascii_lowercase))[
        rng.integers(26, size=(2_000_000 - len(known), 8))
    ]
    rows = [row.tobytes() for row in rng.normal(size=(997, 300)).astype("<f4")]
    with path.open("wb") as file:
        file.write(b"2000000 300\n")
        for n, word in enumerate([*letters.view("U8").ravel().tolist(), *known]):
            file.write(word.encode() + b" " + rows[n % 997] + b"\n")


_MAKERS = {
    "paper": lambda path: replay.simulate(path, participants=38, seed=2027),
    "22-readers": lambda path: replay.simulate(path, participants=22, seed=2028),
    "22-noisy": lambda path: replay.simulate(path, participants=22, seed=2029, noise="paper"),
    "100k": lambda path: _copies(path, 100_000),
    "1m": lambda path: _copies(path, 1_000_000),
    "passages": lambda path: _pages(path, 48, 130, 240),
    "onestop-tenth": lambda path: _pages(path, 2000, 130, 125),
    "onestop-sized": lambda path: _pages(path, 20_000, 130, 125),
    "dense": lambda path: _pages(path, 3, 600, 2000, 150),
    "50mb.asc": lambda path: _asc(path, 50),
    "500mb.asc": lambda path: _asc(path, 500),
    "9m.txt": lambda path: _dictionaries(path, 1),
    "24m.txt": lambda path: _dictionaries(path, 2.65),
    "2m.bin": _vectors,
}
