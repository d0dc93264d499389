"""The Python functions for figures, videos, shared replays and a fit's folder. They need Qt, but no
display."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from replay.analysis import overview
from replay.analysis.analysis import Analysis
from replay.analysis.overview import Listing
from replay.api import studies
from replay.api.keywords import FilePath, keywords
from replay.api.studies import Source
from replay.arrays import Ints
from replay.errors import InputError, StudyWarning
from replay.fitting.fit import Fit
from replay.fitting.fit_options import OF_ONE_FIT, FitOptions
from replay.formats.studies import study_folder
from replay.options import refuse_unused
from replay.plotting import styles
from replay.plotting.canvas import fonts
from replay.plotting.export import batch, figure_files, fit_folder
from replay.plotting.export.figures import Figures
from replay.plotting.export.picture import Picture
from replay.plotting.figure_options import (
    STILL_ONLY,
    FigureOptions,
    PaperFigure,
    Selection,
    VideoOptions,
)
from replay.plotting.share_options import SHARED_LOOK, ShareOptions
from replay.plotting.web import shared_replay
from replay.plotting.web.shared_replay import SharedReplay
from replay.progress import Progress, part, silent
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.variables import Where

_PICTURE = [
    *(record.fields() for record in (Selection, Where, Listing, PaperFigure, FigureOptions)),
    FitOptions.fields(*OF_ONE_FIT),
    Settings.fields(),
]
_MOVING_PICTURE = [{n: f for n, f in fields.items() if n not in STILL_ONLY} for fields in _PICTURE]


@keywords(*_PICTURE)
def figure(
    source: Source | Fit,
    out: FilePath | None = None,
    *,
    data: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> Picture | None:
    """Saves or shows one figure, of the first screen that the keywords select.

    Parameters
    ----------
    source : Study, Analysis or Fit
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
        A fit is drawn as it is, with any rules of your own.
    out : path, optional
        Its ending gives the format: .png, .svg, .pdf or .tiff.
    data : bool, default False
        Save each panel's numbers beside it.

    Returns
    -------
    Picture or None
        Without `out`, a picture that a notebook shows.

    Raises
    ------
    InputError
        If nothing is selected, or an option belongs to a panel that the figure lacks.

    Warns
    -----
    StudyWarning
        If the page's words are too small to print.

    Examples
    --------
    >>> replay.figure(replay.load(), "a.svg", trial="01", fixation=12, panels="page,gap")
    """
    if out is not None:
        figure_files.format_of(str(out))
    elif data:
        raise InputError("The option “data” does not apply without a file. Name one.")
    made, screens = _prepare(source, out, options, progress, first_only=True)
    if out is None:
        return Picture.of(made.sheet(screens.presentations[0]))
    if advice := made.save(screens.presentations[0], Path(out), data).advice:
        warnings.warn(advice, StudyWarning, stacklevel=3)
    return None


@keywords(*_PICTURE)
def figures(
    source: Source | Fit,
    out: FilePath,
    format: str | None = None,
    *,
    data: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> list[Path]:
    """Saves a figure of every screen that the keywords select.

    Parameters
    ----------
    source : Study, Analysis or Fit
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
        A fit is drawn as it is, with any rules of your own.
    out : path
        A folder; or one booklet, if it ends in .pdf.
    format : {'png', 'svg', 'pdf', 'tiff'}, optional
        Of the files in a folder; PNG by default.
    data : bool, default False
        Save each panel's numbers beside each file.

    Returns
    -------
    list of pathlib.Path

    Raises
    ------
    InputError
        If nothing is selected, or an option does not apply.

    Examples
    --------
    >>> len(replay.figures(replay.load(), "figures", "svg", participant="sim01", trial="01"))
    6
    """
    booklet = Path(out).suffix.lower() == ".pdf"
    kind = figure_files.format_of(format or ("pdf" if booklet else "png"))
    if booklet and (data or kind != "pdf"):
        raise InputError(
            f"The option “{'data' if data else 'format'}” does not apply to a booklet. "
            f"Leave it out, or name a folder in place of {out}."
        )
    made, screens = _prepare(source, out, options, part(progress, 0, 0.1), first_only=False)
    if booklet:
        batch.save_booklet(made, screens, Path(out), part(progress, 0.1, 1))
        return [Path(out)]
    return batch.save_files(
        made, screens.presentations, Path(out), kind, data, part(progress, 0.1, 1)
    )


@keywords(VideoOptions.fields(), *_MOVING_PICTURE)
def video(
    source: Source | Fit, out: FilePath, *, progress: Progress = silent, **options: Any
) -> int:
    """Saves the replay of the first screen that the keywords select.

    Parameters
    ----------
    source : Study, Analysis or Fit
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
        A fit is drawn as it is, with any rules of your own.
    out : path
        It ends in .mp4 or .gif.

    Returns
    -------
    int
        The number of frames.

    Raises
    ------
    InputError
        If nothing is selected, or an option does not apply.

    Examples
    --------
    >>> frames = replay.video(replay.load(), "replay.mp4", speed=8, width_px=480)
    """
    from replay.plotting.export.video import save

    chosen = VideoOptions.taken_from(options)
    made, screens = _prepare(source, out, options, part(progress, 0, 0.05), first_only=True)
    return save(made, screens.presentations[0], Path(out), chosen, part(progress, 0.05, 1))


@keywords(
    *(record.fields() for record in (ShareOptions, Selection, Where, Listing)),
    FigureOptions.fields(*SHARED_LOOK),
    Settings.fields(),
)
def share(
    source: Source, out: FilePath | None = None, *, progress: Progress = silent, **options: Any
) -> SharedReplay:
    """Makes the replay into one web page, which plays in any browser with no network.

    It holds the selected screens of the first trial that has any; or, with `all`, every one.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    out : path, optional
        Where to save it. It ends in .html.

    Returns
    -------
    SharedReplay
        It plays in a notebook's cell.

    Raises
    ------
    InputError
        If nothing is selected, or more than 2,000 screens, 50,000 fixations or 50 MB.

    Examples
    --------
    >>> replay.share(replay.load(), "replay.html", participant="sim01", trial="01").screens
    6
    """
    if out is not None:
        shared_replay.check_name(Path(out))
    shared_replay.check_panels(FigureOptions.taken_from(dict(options)).panels)
    chosen = ShareOptions.taken_from(options)
    made, screens = _prepare(source, out, options, part(progress, 0, 0.1), not chosen.all)
    presentations = screens.presentations
    if not chosen.all:
        trial = made.analysis.study.tables.presentations.in_trial(presentations[0])
        presentations = [n for n in presentations if n in trial]
    page = shared_replay.make(made, presentations, chosen.anonymous, part(progress, 0.1, 1))
    if out is not None:
        page.save(out)
    return page


@keywords()
def save_fit(fit: Fit, folder: FilePath, *, progress: Progress = silent) -> None:
    """Writes fit.json, methods.txt, the tables, and each figure as PDF and PNG.

    Parameters
    ----------
    fit : Fit
    folder : path

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way.

    Examples
    --------
    >>> replay.save_fit(replay.fit(replay.load(), draws=20), "fit")
    """
    fonts.start(on_display=True)
    fit_folder.write(fit, Path(folder), progress)


def _prepare(
    source: Source | Fit,
    out: FilePath | None,
    options: dict[str, Any],
    progress: Progress,
    first_only: bool,
) -> tuple[Figures, batch.Batch]:
    """Analyses what a call needs, and returns the `Figures` that its options ask for and the
    screens that they select.

    With `first_only`, screens beyond the first one's trial are not wanted, and may go unanalysed.
    """
    fonts.start(on_display=True)
    given = set(options)
    presets = PaperFigure.taken_from(options)
    options = styles.of_presets(presets) | options
    where = Where.taken_from(options).where
    selection, listing = Selection.taken_from(options), Listing.taken_from(options)
    chosen = FigureOptions.taken_from(options)
    fitting = FitOptions.taken_from(options).changed(sensitivity="sensitivity" in chosen.panels)
    refuse_unused(given, _unused(chosen), f"to the panels {', '.join(chosen.panels)}")
    fit = None
    if isinstance(source, Fit):
        decided = [*FitOptions.fields(), *Settings.fields()]
        refuse_unused(given, decided, "to a fit that is already made")
        fit, source = source, source.analysis
    study = source.study if isinstance(source, Analysis) else source
    if out is not None:
        study_folder.protect_sources(study, Path(out))  # while it is still the whole study
    presentations = study.select(**{k: v or None for k, v in selection.as_keywords().items()})
    presentations = _among(presentations, study, where)
    by_rule = options.get("exclude_participants", study.settings.exclude_participants)
    one_trial = first_only and listing == Listing() and not (chosen.needs_everyone or by_rule)
    if one_trial and isinstance(source, Study):
        # The space is still the one for the whole study.
        study, space = studies.study_and_space(source, options, progress)
        analysis = studies.checked(Analysis.of(study.trials_of(presentations[:1]), space))
        trial = study.tables.presentations.in_trial(presentations[0])
        presentations = presentations[presentations < trial.stop] - trial.start
    else:
        analysis = studies.analyze(source, progress=progress, where=where, **options)
        presentations = _among(presentations, study, analysis.where)
    if listing != Listing():
        listed = overview.listed(overview.overview(analysis.study, analysis), listing)
        presentations = listed[np.isin(listed, presentations)]
    screens = batch.Batch.of(presentations, selection, listing)
    if chosen.needs_fit and not fit:
        fit = studies.fit(analysis, progress=progress, **fitting.as_keywords())
    elif fit and fitting.sensitivity and fit.sensitivity is None:
        fit = fit.with_sensitivity(progress)
    if presets.save_style:
        styles.write(chosen, Path(presets.save_style))
    return Figures(analysis, chosen, fit), screens


def _among(presentations: Ints, study: Study, where: tuple[str, ...]) -> Ints:
    """Keeps the presentations that meet the `where` conditions, and refuses if none does."""
    found = (
        presentations[study.variables.matching(where)[presentations]] if where else presentations
    )
    if not len(found):
        raise InputError(f"None of the selected screens has {', '.join(where)}.")
    return found


def _unused(chosen: FigureOptions) -> list[str]:
    """The names of the options that have no effect on the chosen panels."""
    of_fit = [] if chosen.needs_fit else OF_ONE_FIT
    of_screen = (
        []
        if chosen.shows_screen
        else [n for n in Selection.fields() | Listing.fields() if n != "where"]
    )
    return [*chosen.unused, *of_fit, *of_screen]
