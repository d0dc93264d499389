"""Making, loading, analysing and fitting a study. None of it needs Qt."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from replay.analysis import checks, descriptives
from replay.analysis.analysis import Analysis
from replay.api.keywords import FilePath, keywords
from replay.errors import InputError, StudyWarning
from replay.fitting import fit as fitting
from replay.fitting.fit import Fit
from replay.fitting.fit_options import FitOptions
from replay.formats import goal_texts, results, spaces
from replay.formats.goal_texts import Texts
from replay.formats.studies import study_file, study_folder, study_writing
from replay.formats.studies.named_files import with_settings
from replay.importing.import_options import ImportOptions
from replay.options import refuse_unused
from replay.progress import Progress, part, silent
from replay.semantics.space import Space
from replay.simulation import planning
from replay.simulation.experiment import Experiment
from replay.simulation.planning import Plan
from replay.simulation.simulate_options import (
    PLAN_SETTINGS,
    READER_SETTINGS,
    PlanOptions,
    ReaderOptions,
    SimulateOptions,
)
from replay.stopping.rule import Rule
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.variables import Where

if TYPE_CHECKING:
    from replay.importing.assembly import Imported

Source = Study | Analysis
Readers = TypeVar("Readers", bound=ReaderOptions)


@keywords(Settings.fields("exclude_participants", "exclude_screens"))
def load(
    folder: FilePath | None = None, *, encoding: str = "", progress: Progress = silent, **rules: Any
) -> Study:
    """Reads a study, with its saved settings and corrections.

    Parameters
    ----------
    folder : path, optional
        It holds stimuli/ and sessions/. Without it, the simulated example is read.
    encoding : str, optional
        Of tables that are not Unicode, such as cp1250. Else the saved one, or it is detected.

    Returns
    -------
    Study

    Raises
    ------
    InputError
        If a table cannot be read. The message names the file, the line and the remedy.

    Examples
    --------
    >>> replay.load()
    <Study of 4 participants, 80 trials, 480 screens, 8,565 fixations>
    """
    path = study_folder.EXAMPLE if folder is None else Path(folder)
    return study_folder.load(path, progress, encoding, **rules)


@keywords(Where.fields(), Settings.fields())
def analyze(source: Source, *, progress: Progress = silent, **settings: Any) -> Analysis:
    """Runs the models on every fixation.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.

    Returns
    -------
    Analysis
        Its `fixations`, `visits` and `words` are the result tables, and `quality` rates the data.

    Raises
    ------
    InputError
        If a setting will not do, or names a file that cannot be read.

    Warns
    -----
    StudyWarning
        For whatever would spoil the results.

    Examples
    --------
    >>> result = replay.analyze(replay.load(), rank="words", pi="4/11")
    >>> len(result.fixations)
    8565
    """
    where = Where.taken_from(settings).where
    if isinstance(source, Analysis) and not settings:
        return source.only(where)
    study, space = study_and_space(source, settings, part(progress, 0, 0.2))
    if where:
        study.variables.matching(where)  # a mistake is named before the long work
    analysis = Analysis.of(study, space, progress=part(progress, 0.2, 1))
    return checked(analysis.only(source.where if isinstance(source, Analysis) else ()).only(where))


def checked(analysis: Analysis) -> Analysis:
    for problem in checks.problems(analysis):
        warnings.warn(problem, StudyWarning, stacklevel=4)  # the line that called `analyze`
    return analysis


def study_and_space(
    source: Source, settings: dict[str, Any], progress: Progress
) -> tuple[Study, Space]:
    """An analysis keeps its space unless the settings name another."""
    study = source.study if isinstance(source, Analysis) else source
    if "encoding" in settings:
        study = study_folder.in_encoding(study, settings["encoding"])
    if isinstance(given := settings.get("space"), Space):
        # The settings must not go on naming a space that is no longer used.
        name = given.name if given.name in spaces.BUNDLED else "auto"
        study = with_settings(study, **settings | {"space": name})
        return study, spaces.with_function_words(given, study)
    study = with_settings(study, **settings)
    if isinstance(source, Study) or "space" in settings:
        return study, spaces.for_study(study, progress)
    return study, spaces.with_function_words(source.space, study)


@keywords()
def save_tables(
    analysis: Analysis, folder: FilePath, *, by: str = "", progress: Progress = silent
) -> None:
    """Writes the result tables, with columns.csv and settings.json, all or none.

    Parameters
    ----------
    analysis : Analysis
    folder : path
        It is made if it is not there.
    by : str, optional
        A variable, for each value of which summary.csv describes the reading.

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way, or the folder cannot be written to.

    Examples
    --------
    >>> replay.save_tables(replay.analyze(replay.load()), "results")
    """
    results.write(analysis, Path(folder), progress, by)


@keywords()
def summarize(analysis: Analysis, by: str = "") -> pd.DataFrame:
    """Gives the usual descriptive measures of reading: means of participants' means, with SEs.

    Parameters
    ----------
    analysis : Analysis
    by : str, optional
        A variable, for each value of which they are given.

    Returns
    -------
    pandas.DataFrame
        One row for each value and measure.

    Raises
    ------
    InputError
        If there is no such variable.

    Examples
    --------
    >>> replay.summarize(replay.analyze(replay.load()), by="participant")["value"].nunique()
    4
    """
    return descriptives.summary(analysis, by)


@keywords(FitOptions.fields(), Settings.fields())
def fit(
    source: Source, *, rules: Iterable[Rule] = (), progress: Progress = silent, **options: Any
) -> Fit:
    """Fits the stopping rules, and says which one the stops support.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    rules : list of Rule, optional
        Your own, which are tested beside Replay's.

    Returns
    -------
    Fit

    Raises
    ------
    InputError
        If the condition has too few visits.

    Examples
    --------
    >>> replay.fit(replay.load(), draws=20).comparison.supported
    'direct'
    """
    chosen = FitOptions.taken_from(options)
    analysis = analyze(source, progress=part(progress, 0, 0.1), **options)
    own = [rules] if isinstance(rules, Rule) else list(rules)
    return fitting.fit(analysis, chosen, part(progress, 0.1, 1), own)


@keywords(ImportOptions.fields())
def import_files(
    files: FilePath | Iterable[FilePath],
    folder: FilePath,
    *,
    add: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> "Imported":
    """Makes a study from a tracker's files, or adds to one.

    Parameters
    ----------
    files : path, or iterable of paths
        Recordings, reports, word boxes, texts and pictures. A folder stands for its files.
    folder : path
        The study's.
    add : bool, default False
        Add participants to the study that is there.
    overwrite : bool, default False
        Replace the study that is there, keeping its tables in replaced/.

    Returns
    -------
    Imported
        Its `summary` and `log.lines()` say what was done.

    Raises
    ------
    InputError
        If a file cannot be read, or is ambiguous.

    Examples
    --------
    >>> replay.import_files(["p01.asc"], "study", column={"goal": "topic"})  # doctest: +SKIP
    """
    from replay.importing import importer

    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    if add and overwrite:
        raise InputError("Give either “add” or “overwrite”.")
    to = importer.Destination(Path(folder), add, overwrite)
    return importer.run(paths, to, ImportOptions().changed(**options), progress)


@keywords(SimulateOptions.fields(), Settings.fields(*READER_SETTINGS))
def simulate(
    folder: FilePath | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> Study:
    """Makes a study of simulated readers, in the paper's design.

    Parameters
    ----------
    folder : path, optional
        Where to write it.
    overwrite : bool, default False
        Replace the study that is there, keeping its tables in replaced/.

    Returns
    -------
    Study

    Raises
    ------
    InputError
        If a study is in the way, or an option could change nothing for these readers.

    Examples
    --------
    >>> replay.simulate(participants=1, noise="paper", effect=2).fixations["trial"].nunique()
    20
    """
    if overwrite and folder is None:
        raise InputError("The option “overwrite” does not apply without a folder. Name one.")
    if isinstance(options.get("rule"), Rule):
        options.setdefault("noise", "paper")  # it has no threshold for tidy readers to keep to
    chosen, texts, space, settings = _readers(SimulateOptions, options)
    tables = Experiment(texts, space, chosen, settings).run(progress)
    kept = Settings(space=settings.space)  # without which there would be no Gap
    if folder is None:
        return Study(tables, kept)
    with study_writing.writing(tables, Path(folder), overwrite) as scratch:
        progress(1, "Writing the study")
        if kept != Settings():
            study_file.write(scratch, study_file.Saved(settings=kept))
    return load(folder)


@keywords(PlanOptions.fields(), Settings.fields(*PLAN_SETTINGS))
def plan(*, progress: Progress = silent, **options: Any) -> Plan:
    """Works out how many participants and goals a study needs, from simulated readers.

    Parameters
    ----------

    Returns
    -------
    Plan

    Raises
    ------
    InputError
        If the texts give no visits in the condition, or the effect has the wrong sign.

    Examples
    --------
    >>> found = replay.plan(effect=1.5, power=0.8)
    >>> 10 < found.participants < 40
    True
    """
    chosen, texts, space, settings = _readers(PlanOptions, options)
    return planning.plan(texts, space, chosen, settings, progress)


def _readers(
    record: type[Readers], options: dict[str, Any]
) -> tuple[Readers, Texts, Space, Settings]:
    given = set(options)
    chosen = record.taken_from(options)
    refuse_unused(given, chosen.unused, f"to {chosen.description}")
    own_space = options.pop("space") if isinstance(options.get("space"), Space) else None
    settings = Settings().changed(**options)
    if not chosen.texts:
        return chosen, goal_texts.example(), spaces.bundled("en"), settings
    if settings.space not in ("auto", *spaces.BUNDLED):
        settings = settings.changed(space=Path(settings.space).resolve())
    texts = goal_texts.read(Path(chosen.texts))
    counts = Counter(" ".join([*texts, *chain(*texts.values())]).split())
    space = own_space or spaces.open_space(settings.space, counts)
    if texts and not space.index:
        raise InputError(
            f"{chosen.texts}: neither bundled space (English, French) covers these words. Choose "
            "or train another."
        )
    return chosen, texts, space, settings
