"""What `import replay` offers for semantic spaces: training, calibrating and designing stimuli."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from replay.api import Place
from replay.errors import InputError
from replay.formats import corpus, spaces
from replay.formats.output import staged, write_csv
from replay.formats.table import read_table
from replay.formats.text import read_text
from replay.models import calibration, design
from replay.models.space import NO_SPACE, Space
from replay.progress import Progress, part, silent
from replay.study.settings import Settings
from replay.study.training import TrainOptions

CALIBRATED_WORDS = 200_000


def train_space(text: Place, out: Place, *, progress: Progress = silent, **options: Any) -> Space:
    """Trains LSA on a file or folder of plain text, and saves it for use as `space`."""
    from replay.models import lsa

    chosen = TrainOptions().changed(**options)
    _refuse_source(Path(text), Path(out))
    try:
        batches = corpus.passages(Path(text), part(progress, 0, 0.25))
        space = lsa.train(
            batches, chosen.dimensions, chosen.fold_in, chosen.seed, part(progress, 0.25, 1)
        )
    except lsa.TooSmall as error:
        raise InputError(f"{text}: {error}") from None
    spaces.write(space, Path(out))
    return space


def calibrate_space(
    vectors: Place,
    out: Place,
    *,
    text: Place | None = None,
    keep: Iterable[str] = (),
    progress: Progress = silent,
) -> Space:
    """Saves a copy on the paper's scale: the first 200,000 words, and any tokens in `keep`.

    Frequencies are counted in `text` if it is given, and otherwise taken from the words' order.
    """
    _refuse_source(Path(vectors), Path(out))
    counts = None
    if text is not None:
        from replay.models import lsa

        found = lsa.count(corpus.passages(Path(text), part(progress, 0, 0.3)))
        counts = dict(zip(found.terms, found.frequency, strict=True))
    space = spaces.read(
        Path(vectors), spaces.keys_of(keep), part(progress, 0.3, 0.8), CALIBRATED_WORDS
    )
    progress(0.8, "Calibrating")
    space = calibration.calibrated(space, counts)
    progress(0.9, "Saving")
    spaces.write(space, Path(out))
    return space


def design_stimuli(texts: Place | dict[str, list[str]], **settings: Any) -> design.Design:
    """Each candidate paragraph's similarity, class, word-by-word curve and predicted stop.

    `texts` maps goals to paragraphs, or names a file of them.
    """
    chosen = Settings().changed(**settings)
    found = texts if isinstance(texts, dict) else _read_texts(Path(texts))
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
    with staged(Path(folder)) as scratch:
        write_csv(found.paragraphs, scratch / "paragraphs.csv")
        write_csv(found.curves, scratch / "curves.csv")


def _read_texts(path: Path) -> dict[str, list[str]]:
    if path.suffix.lower() == ".txt":
        return design.parse(read_text(path))
    table = read_table(path, ("goal", "text"))
    goals, paragraphs = map(table.filled, table.require(("goal", "text")))
    return {str(goal): some.tolist() for goal, some in paragraphs.groupby(goals, sort=False)}


def _refuse_source(source: Path, out: Path) -> None:
    if out.resolve() == source.resolve() or (
        out.exists() and out.resolve().is_relative_to(source.resolve()) and out.suffix != ".npz"
    ):
        raise InputError(f"{out}: this is one of the sources. Choose another name.")
