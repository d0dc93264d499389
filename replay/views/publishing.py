"""What `import replay` offers for figures, videos and fits. It needs no display."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from replay import api
from replay.errors import InputError, StudyWarning
from replay.formats import spaces, study_file
from replay.formats.output import staged, write_csv
from replay.models.analysis import Analysis
from replay.models.fitting.options import FitOptions
from replay.models.space import Space
from replay.progress import Progress, part, silent
from replay.study.ragged import Ints
from replay.study.study import Study
from replay.views import batch, export
from replay.views.figures import Figures, needs_everyone, needs_fit
from replay.views.options import FIT_PANELS, PAPER_FIGURES, FigureOptions, Selection, VideoOptions

if TYPE_CHECKING:
    from replay.models.fitting.fit import Fit

ILLEGIBLE = "The words do not fit at 7 pt, so they are drawn as bars. Widen the figure, or crop it."


def figure(
    source: Study | Analysis,
    out: api.Place,
    *,
    data: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> None:
    """Saves one figure, in the format of the name's ending; with `data`, its numbers beside it.

    Keywords are the command's options, such as `trial="01", fixation=12, panels="page,gap"`.
    """
    export.format_of(str(out))
    made, showings = _prepare(source, options, progress, first_only=True)
    if data:
        api.refuse_sources(made.analysis.study, Path(out).parent)
    sheet = made.sheet(showings[0])
    export.save(sheet, Path(out), made.metadata(showings[0], Path(out).name), data)
    if sheet.illegible:
        warnings.warn(ILLEGIBLE, StudyWarning, stacklevel=2)


def figures(
    source: Study | Analysis,
    out: api.Place,
    format: str = "png",
    *,
    data: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> list[Path]:
    """Saves every selected screen: in a folder, or as one booklet if `out` ends in .pdf."""
    export.format_of(format)
    made, showings = _prepare(source, options, part(progress, 0, 0.1), first_only=False)
    if Path(out).suffix.lower() == ".pdf":
        batch.save_booklet(made, showings.tolist(), Path(out), part(progress, 0.1, 1))
        return [Path(out)]
    api.refuse_sources(made.analysis.study, Path(out))
    return batch.save_files(
        made, showings.tolist(), Path(out), format, data, part(progress, 0.1, 1)
    )


def video(
    source: Study | Analysis, out: api.Place, *, progress: Progress = silent, **options: Any
) -> int:
    """Saves the replay of one screen as MP4 or GIF, and returns the number of frames."""
    from replay.views.video import save

    chosen = VideoOptions.taken_from(options)
    made, showings = _prepare(source, options, part(progress, 0, 0.05), first_only=True)
    return save(made, showings[0], Path(out), chosen, part(progress, 0.05, 1))


def save_fit(fit: "Fit", folder: api.Place, *, progress: Progress = silent) -> None:
    """Writes fit.json, methods.txt, the tables, and each figure as PDF and PNG."""
    from replay.models.fitting import report
    from replay.views import fit_plots

    api.refuse_sources(fit.analysis.study, Path(folder))
    with staged(Path(folder)) as scratch:
        (scratch / "fit.json").write_bytes(
            study_file.to_json(report.summary(fit) | api.provenance(fit.analysis))
        )
        (scratch / "methods.txt").write_text(report.methods(fit) + "\n", "utf-8")
        tables = {
            "conditions": fit.conditions,
            "participants": fit.participants,
            "sensitivity": fit.sensitivity,
        }
        for name, table in tables.items():
            if table is not None:
                write_csv(table, scratch / f"{name}.csv")
        for n, panel in enumerate(FIT_PANELS):
            progress(n / len(FIT_PANELS), "Drawing figures")
            if charts := fit_plots.FIT_PANELS[panel](fit):
                made = Figures(
                    fit.analysis,
                    FigureOptions((panel,), width_mm=174 if len(charts) > 1 else 84),
                    fit,
                )
                sheet = made.sheet(0)
                for kind in ("pdf", "png"):
                    export.write(
                        sheet,
                        scratch / f"{panel}.{kind}",
                        kind,
                        made.metadata(0, f"{panel}.{kind}"),
                    )


def _prepare(
    source: Study | Analysis, options: dict[str, Any], progress: Progress, first_only: bool
) -> tuple[Figures, Ints]:
    if (paper := options.pop("paper", None)) is not None:
        if paper not in PAPER_FIGURES:
            raise InputError(
                f"There is no figure “{paper}”. Choose from: {', '.join(PAPER_FIGURES)}"
            )
        options = PAPER_FIGURES[paper] | options
    selection, chosen = Selection.taken_from(options), FigureOptions.taken_from(options)
    fitting = FitOptions.taken_from(options).changed(sensitivity="sensitivity" in chosen.panels)
    study = source.study if isinstance(source, Analysis) else source
    wanted = {name: getattr(selection, name) or None for name in Selection.fields()}
    showings = study.select(**wanted)
    if isinstance(source, Analysis):
        analysis = api.analyze(study, progress=progress, **options) if options else source
    else:
        if first_only and not needs_everyone(chosen):
            # One trial is all that is needed, but the space is chosen for the whole study.
            key = study.tables.showings.keys[showings[0]]
            if not isinstance(options.get("space"), Space):
                study = api.with_settings(study, **options)
                options = {"space": spaces.for_study(study, progress)}
            study = study.trials_of(showings[:1])
            showings = np.array([study.tables.showings.by_key[key]])
        analysis = api.analyze(study, progress=progress, **options)
    fit = None
    if needs_fit(chosen):
        fit = api.fit(analysis, progress=progress, **fitting.as_keywords())
    return Figures(analysis, chosen, fit), showings
