"""What `import replay` offers for loading and analysing. None of it needs Qt."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.errors import InputError, StudyWarning
from replay.formats import spaces, study_file, study_folder
from replay.formats.output import staged, write_csv
from replay.importing.options import ImportOptions
from replay.models import checks, design, simulation
from replay.models.analysis import Analysis
from replay.models.fitting.options import FitOptions
from replay.models.space import Space, coverage
from replay.progress import Progress, part, silent
from replay.study.settings import Settings
from replay.study.study import Study
from replay.version import __version__

if TYPE_CHECKING:
    from replay.importing.assembly import Imported
    from replay.models.fitting.fit import Fit

Place = str | os.PathLike[str]
FILE_SETTINGS = ("space", "function_words")
_NO_FILE = ("", "auto", *spaces.BUNDLED)
MOST_SIMULATED = 1000
EXAMPLE_TEXT = spaces.FOLDER.parent / "example_text.txt"


def load(folder: Place | None = None, *, progress: Progress = silent) -> Study:
    """Reads a study with its saved settings and corrections; without a folder, the example."""
    return study_folder.load(study_folder.EXAMPLE if folder is None else Path(folder), progress)


def analyze(study: Study, *, progress: Progress = silent, **settings: Any) -> Analysis:
    """Runs the models. Keywords override the study's settings, as in `rank="words"`.

    Whatever would spoil the results is given as a `StudyWarning`.
    """
    space = settings.pop("space") if isinstance(settings.get("space"), Space) else None
    study = with_settings(study, **settings)
    space = space or spaces.for_study(study, part(progress, 0, 0.2))
    analysis = Analysis.of(study, space, progress=part(progress, 0.2, 1))
    for problem in checks.problems(analysis):
        warnings.warn(problem, StudyWarning, stacklevel=2)
    return analysis


def with_settings(study: Study, **settings: Any) -> Study:
    """Files named here are found from the working folder, and kept relative to the study."""
    for name in FILE_SETTINGS:
        unchanged = getattr(study.settings, name)
        if str(settings.get(name, "")) not in (unchanged, *_NO_FILE):
            path = Path(settings[name]).resolve()
            inside = study.folder and path.is_relative_to(study.folder)
            settings[name] = (
                "./" + path.relative_to(study.folder or "").as_posix() if inside else path
            )
    return study.with_settings(**settings)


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
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else map(Path, files)
    return importer.run(
        paths,
        importer.Destination(Path(folder), add, overwrite),
        ImportOptions().changed(**options),
        progress,
    )


def located(study: Study) -> Settings:
    """The study's settings, with the files that they name found from its folder."""
    named = {name: getattr(study.settings, name) for name in FILE_SETTINGS}
    files = {k: (study.folder or Path()) / v for k, v in named.items() if v not in _NO_FILE}
    return study.settings.changed(**files)


def fit(source: Study | Analysis, *, progress: Progress = silent, **options: Any) -> "Fit":
    """Fits and compares the stopping rules. Keywords are the command's, such as `seed=3`."""
    from replay.models.fitting import fit as fitting

    chosen = FitOptions.taken_from(options)
    if isinstance(source, Study) or options:
        study = source if isinstance(source, Study) else source.study
        source = analyze(study, progress=part(progress, 0, 0.1), **options)
    return fitting.fit(source, chosen, part(progress, 0.1, 1))


def provenance(analysis: Analysis) -> dict[str, Any]:
    """What a result must carry to be made again. Results get shared, so it names no folder."""
    study, space = analysis.study, analysis.space
    files = {name: Path(getattr(study.settings, name)).name for name in FILE_SETTINGS}
    share = coverage(space.index, study.tables.token_counts)
    return {
        "version": 1,
        "replay": __version__,
        "notice": study.notice,
        "space": {"name": space.name, "sha256": space.checksum, "coverage": round(share, 4)},
        "settings": study.settings.changed(**files),
    }


def save_tables(analysis: Analysis, folder: Place, *, progress: Progress = silent) -> None:
    """Writes fixations.csv, visits.csv, words.csv and settings.json, all or none."""
    refuse_sources(analysis.study, Path(folder))
    with staged(Path(folder)) as scratch:
        for number, name in enumerate(("fixations", "visits", "words")):
            progress(number / 3, f"Writing {name}.csv")
            # A copy, so that each table is freed once it is written.
            write_csv(getattr(replace(analysis), name), scratch / f"{name}.csv")
        used = provenance(analysis) | {"corrections": analysis.study.corrections}
        (scratch / "settings.json").write_bytes(study_file.to_json(used))


def refuse_sources(study: Study, folder: Path) -> None:
    """Output among the sources would overwrite them, or be read as data the next time."""
    if study.folder and folder.resolve() in (study.folder / "stimuli", study.folder / "sessions"):
        raise InputError(f"{folder}: this holds the study's own files. Choose another folder.")


def simulate(
    folder: Place | None = None,
    participants: int = 4,
    seed: int = 11,
    rule: simulation.Rule = "gap",
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> Study:
    """Simulated readers of model-written text, written to `folder` if one is given.

    They stop by the line in `settings` ("gap"), by Kantor's rule, or by rank alone.
    """
    if not 1 <= participants <= MOST_SIMULATED or seed < 0:
        raise InputError(f"Simulate 1 to {MOST_SIMULATED} participants, with a seed of 0 or more.")
    texts = design.parse(EXAMPLE_TEXT.read_text("utf-8"))
    chosen = Settings().changed(**settings)
    tables = simulation.simulate(
        texts, spaces.bundled("en"), participants, seed, rule, chosen, progress
    )
    if folder is None:
        return Study(tables)
    with study_folder.writing(tables, Path(folder), overwrite):
        progress(1, "Writing the study")
    return load(folder)
