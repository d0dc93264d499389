"""Figures, videos and a fit's report. They need Qt, but no display."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from replay.api import studies
from replay.api.studies import Place, Source
from replay.errors import StudyWarning
from replay.formats import study_folder
from replay.models import overview
from replay.models.analysis import Analysis
from replay.models.fitting.fit import Fit
from replay.models.options import FitOptions, Listing
from replay.progress import Progress, part, silent
from replay.study.study import Study
from replay.views.exporting import batch, export, fit_folder
from replay.views.exporting.figures import Figures
from replay.views.exporting.sheet import ILLEGIBLE
from replay.views.options import FigureOptions, Selection, VideoOptions, paper_figure


def figure(
    source: Source, out: Place, *, data: bool = False, progress: Progress = silent, **options: Any
) -> None:
    """Saves one figure, in the format of the name's ending; with `data`, its numbers beside it.

    Keywords are the command's options, such as `trial="01", fixation=12, panels="page,gap"`.
    """
    export.format_of(str(out))
    made, screens = _prepare(source, out, options, progress, first_only=True)
    if made.save(screens.showings[0], Path(out), data).illegible:
        warnings.warn(ILLEGIBLE, StudyWarning, stacklevel=2)


def figures(
    source: Source,
    out: Place,
    format: str = "png",
    *,
    data: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> list[Path]:
    """Saves every selected screen: in a folder, or as one booklet if `out` ends in .pdf."""
    export.format_of(format)
    made, screens = _prepare(source, out, options, part(progress, 0, 0.1), first_only=False)
    if Path(out).suffix.lower() == ".pdf":
        batch.save_booklet(made, screens, Path(out), part(progress, 0.1, 1))
        return [Path(out)]
    return batch.save_files(made, screens.showings, Path(out), format, data, part(progress, 0.1, 1))


def video(source: Source, out: Place, *, progress: Progress = silent, **options: Any) -> int:
    """Saves the replay of one screen as MP4 or GIF, and returns the number of frames."""
    from replay.views.exporting.video import save

    chosen = VideoOptions.taken_from(options)
    made, screens = _prepare(source, out, options, part(progress, 0, 0.05), first_only=True)
    return save(made, screens.showings[0], Path(out), chosen, part(progress, 0.05, 1))


def save_fit(fit: Fit, folder: Place, *, progress: Progress = silent) -> None:
    """Writes fit.json, methods.txt, the tables, and each figure as PDF and PNG."""

    fit_folder.write(fit, Path(folder), progress)


def _prepare(
    source: Source, out: Place, options: dict[str, Any], progress: Progress, first_only: bool
) -> tuple[Figures, batch.Screens]:
    if paper := options.pop("paper", None):
        options = paper_figure(paper) | options
    selection, listing = Selection.taken_from(options), Listing.taken_from(options)
    chosen = FigureOptions.taken_from(options)
    fitting = FitOptions.taken_from(options).changed(sensitivity="sensitivity" in chosen.panels)
    study = source.study if isinstance(source, Analysis) else source
    study_folder.refuse_sources(study, Path(out))  # while it is still the whole study
    showings = study.select(**{k: v or None for k, v in selection.as_keywords().items()})
    one_trial = first_only and listing == Listing() and not chosen.needs_everyone
    if one_trial and isinstance(source, Study):
        # The space is still the one for the whole study.
        study, space = studies.study_and_space(source, options, progress)
        key = study.tables.showings.keys[showings[0]]
        source, options = study.trials_of(showings[:1]), {"space": space}
        showings = np.array([source.tables.showings.by_key[key]])
    analysis = studies.analyze(source, progress=progress, **options)
    if listing != Listing():
        listed = overview.listed(overview.overview(analysis.study, analysis), listing)
        showings = listed[np.isin(listed, showings)]
    screens, fit = batch.Screens.of(showings, selection, listing), None
    if chosen.needs_fit:
        fit = studies.fit(analysis, progress=progress, **fitting.as_keywords())
    return Figures(analysis, chosen, fit), screens
