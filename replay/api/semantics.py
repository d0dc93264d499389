"""Semantic spaces: making, training, calibrating, and designing stimuli with one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from replay.analysis import design
from replay.analysis.design import Design
from replay.api.keywords import FilePath, keywords
from replay.errors import InputError
from replay.formats import goal_texts, spaces
from replay.formats.column_meanings import write_tables
from replay.formats.corpus import passages
from replay.formats.goal_texts import Texts
from replay.formats.output import saving_results
from replay.progress import Progress, part, silent
from replay.semantics import calibration, encoder
from replay.semantics.space import NO_SPACE, Space
from replay.semantics.train_options import TrainOptions
from replay.study.settings import Settings

CALIBRATED_WORDS = 200_000


class NoSpace(InputError):
    """No bundled space covers the texts."""


@keywords()
def make_space(
    language: str, out: FilePath, *, keep: Iterable[str] = (), progress: Progress = silent
) -> Space:
    """Makes a calibrated space for a language, and saves it for use as `space`.

    It needs the extra `languages`, and fetches an encoder of 470 MB from Hugging Face once.

    Parameters
    ----------
    language : str
        Its code, such as "de", or its English name.
    out : path
        It is word2vec text if the name ends in .txt or .vec.
    keep : iterable of str, optional
        Words to have besides the language's 50,000 commonest. They never leave this computer.

    Returns
    -------
    Space

    Raises
    ------
    InputError
        If the language is not offered, the extra is not installed, or the encoder cannot be had.

    Examples
    --------
    >>> replay.make_space("de", "de.npz")  # doctest: +SKIP
    """
    space = encoder.make(encoder.language_code(language), keep, part(progress, 0, 0.98))
    progress(0.98, "Saving")
    spaces.write(space, Path(out))
    return space


@keywords(TrainOptions.fields())
def train_space(
    corpus: FilePath, out: FilePath, *, progress: Progress = silent, **options: Any
) -> Space:
    """Trains LSA on plain text, and saves it for use as `space`.

    Parameters
    ----------
    corpus : path
        A file, or a folder of .txt files.
    out : path
        It is word2vec text if the name ends in .txt or .vec.

    Returns
    -------
    Space

    Raises
    ------
    InputError
        If the corpus is too small for the dimensions.

    Examples
    --------
    >>> replay.train_space("corpus", "lsa.npz", dimensions=300)  # doctest: +SKIP
    """
    from replay.semantics import lsa

    chosen = TrainOptions().changed(**options)
    _refuse_source(Path(corpus), Path(out))
    batches = passages(Path(corpus), part(progress, 0, 0.25))
    try:
        space = lsa.train(batches, chosen, part(progress, 0.25, 1))
    except lsa.TooSmall as error:
        raise InputError(f"{corpus}: {error}") from None
    spaces.write(space, Path(out))
    return space


@keywords()
def calibrate_space(
    vectors: FilePath,
    out: FilePath,
    *,
    corpus: FilePath | None = None,
    keep: Iterable[str] = (),
    progress: Progress = silent,
) -> Space:
    """Saves a copy of some word vectors on the paper's scale, where unrelated text scores 0.

    Parameters
    ----------
    vectors : path
    out : path
    corpus : path, optional
        Text in which to count the words. Without it, their order gives their frequencies.
    keep : iterable of str, optional
        Words to keep besides the first 200,000.

    Returns
    -------
    Space

    Raises
    ------
    InputError
        If the words are too few, or in alphabetical order with no corpus.

    Examples
    --------
    >>> replay.calibrate_space("cc.de.300.vec", "de.npz")  # doctest: +SKIP
    """
    _refuse_source(Path(vectors), Path(out))
    counts = None
    if corpus is not None:
        from replay.semantics import lsa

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


@keywords(Settings.fields(*design.SETTINGS))
def design_stimuli(texts: FilePath | Texts, **settings: Any) -> Design:
    """Scores candidate paragraphs against their goals, before anyone reads them.

    Parameters
    ----------
    texts : dict or path
        Each goal's paragraphs, or a file of them.

    Returns
    -------
    Design
        Its `paragraphs` has each one's similarity, class and predicted stops, and its `curves` the
        similarity word by word.

    Raises
    ------
    InputError
        If there is no paragraph, or no space knows the words.

    Examples
    --------
    >>> texts = {"mountain tourism": ["Skiers fill the alpine resorts."]}
    >>> replay.design_stimuli(texts).paragraphs["class"].tolist()
    ['strong']
    """
    given = settings.pop("space") if isinstance(settings.get("space"), Space) else None
    chosen = Settings().changed(**settings)
    found = goal_texts.given(texts)
    if not found:
        raise InputError(
            "There is nothing to score. Write a goal on one line, and its paragraphs below it."
        )
    space = given or spaces.open_space(chosen.space, goal_texts.token_counts(found))
    if space is NO_SPACE:
        raise NoSpace(
            "Neither bundled space (English, French) covers these words. Make one for their "
            "language, as with `replay space make de --out de.npz`, and choose it with --space."
        )
    return design.design(found, space, chosen)


@keywords()
def save_design(found: Design, folder: FilePath) -> None:
    """Writes paragraphs.csv and curves.csv.

    Parameters
    ----------
    found : Design
    folder : path

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way.

    Examples
    --------
    >>> replay.save_design(replay.design_stimuli({"snow": ["The ice is cold."]}), "design")
    """
    with saving_results(Path(folder), "design") as scratch:
        tables = {"paragraphs": found.paragraphs, "curves": found.curves}
        write_tables(tables, scratch, "design_columns.csv")


def _refuse_source(source: Path, out: Path) -> None:
    source, resolved = source.resolve(), out.resolve()
    in_corpus = out.exists() and resolved.is_relative_to(source) and out.suffix != ".npz"
    if in_corpus or resolved == source:
        raise InputError(f"{out}: this is one of the sources. Choose another name.")
