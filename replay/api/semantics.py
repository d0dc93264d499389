"""Semantic spaces: training, calibrating, and designing stimuli with one."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from replay.api.studies import Place
from replay.errors import InputError
from replay.formats import spaces
from replay.formats.corpus import passages
from replay.formats.output import refuse_strangers, staged, write_csv
from replay.formats.texts import Texts
from replay.formats.texts import read as read_texts
from replay.models import calibration, design
from replay.models.options import TrainOptions
from replay.models.space import NO_SPACE, Space
from replay.progress import Progress, part, silent
from replay.study.settings import Settings

CALIBRATED_WORDS = 200_000


def train_space(corpus: Place, out: Place, *, progress: Progress = silent, **options: Any) -> Space:
    """Trains LSA on a file or folder of plain text, and saves it for use as `space`."""
    from replay.models import lsa

    chosen = TrainOptions().changed(**options)
    _refuse_source(Path(corpus), Path(out))
    batches = passages(Path(corpus), part(progress, 0, 0.25))
    try:
        space = lsa.train(batches, chosen, part(progress, 0.25, 1))
    except lsa.TooSmall as error:
        raise InputError(f"{corpus}: {error}") from None
    spaces.write(space, Path(out))
    return space


def calibrate_space(
    vectors: Place,
    out: Place,
    *,
    corpus: Place | None = None,
    keep: Iterable[str] = (),
    progress: Progress = silent,
) -> Space:
    """Saves a copy on the paper's scale: the first 200,000 words, and any tokens in `keep`.

    Frequencies are counted in `corpus` if it is given, and otherwise taken from the words' order.
    """
    _refuse_source(Path(vectors), Path(out))
    counts = None
    if corpus is not None:
        from replay.models import lsa

        found = lsa.count(passages(Path(corpus), part(progress, 0, 0.3)))
        counts = dict(zip(found.terms, found.frequency, strict=True))
    space = spaces.read(
        Path(vectors), spaces.keys_of(keep), part(progress, 0.3, 0.8), CALIBRATED_WORDS
    )
    progress(0.8, "Calibrating")
    space = calibration.calibrated(space, counts)
    progress(0.9, "Saving")
    spaces.write(space, Path(out))
    return space


def design_stimuli(texts: Place | Texts, **settings: Any) -> design.Design:
    """Each candidate paragraph's similarity, class, word-by-word curve and predicted stop.

    `texts` maps goals to paragraphs, or names a file of them.
    """
    chosen = Settings().changed(**settings)
    found = texts if isinstance(texts, dict) else read_texts(Path(texts))
    found = {goal: kept for goal, some in found.items() if (kept := [t for t in some if t.strip()])}
    if not found:
        raise InputError(
            "There is nothing to score. Write a goal on one line, and its paragraphs below it."
        )
    counts = Counter(
        word for goal, some in found.items() for word in " ".join([goal, *some]).split()
    )
    if (space := spaces.open_space(chosen.space, counts)) is NO_SPACE:
        raise InputError(
            "Neither bundled space (English, French) covers these words. Choose or train another."
        )
    return design.design(found, space, chosen)


def save_design(found: design.Design, folder: Place) -> None:
    """Writes paragraphs.csv and curves.csv."""
    signs = {"paragraphs.csv": "stop_after_best", "curves.csv": "cosine"}
    refuse_strangers(Path(folder), signs)
    with staged(Path(folder)) as scratch:
        write_csv(found.paragraphs, scratch / "paragraphs.csv")
        write_csv(found.curves, scratch / "curves.csv")


def _refuse_source(source: Path, out: Path) -> None:
    source, resolved = source.resolve(), out.resolve()
    in_corpus = out.exists() and resolved.is_relative_to(source) and out.suffix != ".npz"
    if in_corpus or resolved == source:
        raise InputError(f"{out}: this is one of the sources. Choose another name.")
