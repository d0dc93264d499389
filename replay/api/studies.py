"""Making, loading, analysing and fitting a study. None of it needs Qt."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.errors import StudyWarning
from replay.formats import results, spaces, study_folder, study_writing, texts
from replay.formats.named_files import with_settings
from replay.importing.options import ImportOptions
from replay.models import checks, simulation
from replay.models.analysis import Analysis
from replay.models.fitting import fit as fitting
from replay.models.options import FitOptions, SimulateOptions
from replay.models.space import Space
from replay.progress import Progress, part, silent
from replay.study.settings import Settings
from replay.study.study import Study

if TYPE_CHECKING:
    from replay.importing.assembly import Imported

Place = str | os.PathLike[str]
Source = Study | Analysis


def load(folder: Place | None = None, *, progress: Progress = silent) -> Study:
    """Reads a study with its saved settings and corrections; without a folder, the example."""
    return study_folder.load(study_folder.EXAMPLE if folder is None else Path(folder), progress)


def analyze(source: Source, *, progress: Progress = silent, **settings: Any) -> Analysis:
    """Runs the models. Keywords override the source's settings, as in `rank="words"`.

    Whatever would spoil the results is given as a `StudyWarning`.
    """
    if isinstance(source, Analysis) and not settings:
        return source
    study, space = study_and_space(source, settings, part(progress, 0, 0.2))
    analysis = Analysis.of(study, space, progress=part(progress, 0.2, 1))
    for problem in checks.problems(analysis):
        warnings.warn(problem, StudyWarning, stacklevel=2)
    return analysis


def study_and_space(
    source: Source, settings: dict[str, Any], progress: Progress
) -> tuple[Study, Space]:
    """An analysis keeps its space unless the settings name another."""
    study = source.study if isinstance(source, Analysis) else source
    if isinstance(given := settings.get("space"), Space):
        study = with_settings(study, **{k: v for k, v in settings.items() if k != "space"})
        return study, spaces.with_function_words(given, study)
    study = with_settings(study, **settings)
    if isinstance(source, Study) or "space" in settings:
        return study, spaces.for_study(study, progress)
    return study, spaces.with_function_words(source.space, study)


def save_tables(analysis: Analysis, folder: Place, *, progress: Progress = silent) -> None:
    """Writes fixations.csv, visits.csv, words.csv and settings.json, all or none."""
    results.write(analysis, Path(folder), progress)


def fit(source: Source, *, progress: Progress = silent, **options: Any) -> fitting.Fit:
    """Fits and compares the stopping rules. Keywords are the command's, such as `seed=3`."""

    chosen = FitOptions.taken_from(options)
    analysis = analyze(source, progress=part(progress, 0, 0.1), **options)
    return fitting.fit(analysis, chosen, part(progress, 0.1, 1))


def import_files(
    files: Place | Iterable[Place],
    folder: Place,
    *,
    add: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> "Imported":
    """Makes a study from a tracker's files, or adds to one. Keywords are the command's options;
    `column` may be a dict. The result's `summary` and `account.lines()` say what was done."""
    from replay.importing import importer

    if isinstance(options.get("column"), dict):
        options["column"] = [f"{ours}={theirs}" for ours, theirs in options["column"].items()]
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    to = importer.Destination(Path(folder), add, overwrite)
    return importer.run(paths, to, ImportOptions().changed(**options), progress)


def simulate(
    folder: Place | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> Study:
    """Simulated readers of model-written text, written to `folder` if one is given.

    Keywords are the command's: `participants`, `seed`, `rule`, and the settings of that rule.
    """
    chosen = SimulateOptions.taken_from(options)
    settings = Settings().changed(**options)
    tables = simulation.simulate(texts.example(), spaces.bundled("en"), chosen, settings, progress)
    if folder is None:
        return Study(tables)
    with study_writing.writing(tables, Path(folder), overwrite):
        progress(1, "Writing the study")
    return load(folder)
