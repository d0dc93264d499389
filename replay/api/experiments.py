"""Writing an experiment that runs as it is, in a browser or under PsychoPy."""

import shutil
import warnings
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from replay.api.keywords import FilePath, keywords
from replay.errors import InputError, StudyWarning
from replay.experiment import browser_page, experiment_plan, lab_script
from replay.experiment import instructions as instructions_file
from replay.experiment.experiment_options import ExperimentOptions
from replay.formats import goal_texts, spaces
from replay.formats.goal_texts import Texts
from replay.formats.output import saving_results
from replay.progress import Progress, silent
from replay.semantics.space import Space

_IN_CHARACTERS = (
    "Chinese or Japanese text without spaces was split into single characters. To have words, type "
    "spaces between them (they are not shown), or give a space for the language (--space)."
)


@keywords(ExperimentOptions.fields())
def write_experiment(
    texts: FilePath | Texts,
    out: FilePath,
    *,
    instructions: FilePath | None = None,
    space: FilePath | Space | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Path:
    """Writes a folder with experiment.html, for a browser, and run_psychopy.py, for a tracker.

    Parameters
    ----------
    texts : dict or path
        Each goal's paragraphs, or a file of them.
    out : path
        The folder. Recordings that are in it already are left alone.
    instructions : path, optional
        An edited instructions.txt. Without it, the folder's own is used, or else the English one.
    space : path or Space, optional
        Its words are those into which Chinese or Japanese is split, if it has no spaces.

    Returns
    -------
    pathlib.Path
        The page.

    Raises
    ------
    InputError
        If a paragraph fits no screen, or a file that Replay did not write is in the way.

    Examples
    --------
    >>> texts = {"snow": ["Skiers fill the alpine resorts.", "Send the tax form today."]}
    >>> replay.write_experiment(texts, "experiment").name
    'experiment.html'
    """
    chosen, folder = ExperimentOptions().changed(**options), Path(out)
    if warning := write(goal_texts.given(texts), folder, instructions, space, chosen, progress):
        warnings.warn(warning, StudyWarning, stacklevel=3)
    return folder / browser_page.NAME


def write(
    texts: Texts,
    folder: Path,
    instructions: FilePath | None,
    space: FilePath | Space | None,
    options: ExperimentOptions,
    progress: Progress,
) -> str:
    """Does the work of `write_experiment`, and gives any warning as text for the window."""
    from replay.plotting import experiment_pictures  # which loads Qt

    source = _instructions(folder, instructions)
    said = instructions_file.read(source)
    practice = goal_texts.parse(said[experiment_plan.PRACTICE], f"{source}, under [practice]")
    vocabulary = _vocabulary(space, texts, practice)
    plan = experiment_plan.make(texts, practice, said, options, vocabulary)
    with saving_results(folder, "experiment", named=instructions_file.NAME) as scratch:
        experiment_pictures.write(plan, options.lab_font_size, scratch / "pictures", progress)
        (scratch / "plan.json").write_bytes(msgspec.json.encode(plan))
        (scratch / browser_page.NAME).write_bytes(browser_page.html(plan).encode())
        lab_script.write(scratch)
        shutil.copyfile(source, scratch / instructions_file.NAME)
        progress(1, "Saving")
    return _IN_CHARACTERS if experiment_plan.is_split_into_characters(plan) else ""


def _instructions(folder: Path, given: FilePath | None) -> Path:
    """The instructions to use. Those that the user has edited in the folder are never replaced."""
    own, english = folder / instructions_file.NAME, instructions_file.ENGLISH
    if given is None:
        return own if own.is_file() else english
    instructions_file.read(Path(given))
    if own.is_file() and own.read_bytes() not in (english.read_bytes(), Path(given).read_bytes()):
        raise InputError(
            f"{own}: these differ from {given}, and would be lost. Delete or rename them, or "
            "leave out --instructions to use them."
        )
    return Path(given)


def _vocabulary(space: FilePath | Space | None, *texts: Texts) -> Mapping[str, int]:
    if space is None or isinstance(space, Space):
        return space.index if space else {}
    return spaces.open_space(str(space), sum(map(goal_texts.token_counts, texts), Counter())).index
