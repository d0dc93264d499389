"""Saves a fit as a folder: its numbers, its methods paragraph and its figures."""

from pathlib import Path

import pandas as pd

from replay.analysis import data_source
from replay.fitting import r_script, report
from replay.fitting.fit import Fit
from replay.formats import results
from replay.formats.column_meanings import write_tables
from replay.formats.output import file_names, saving_results
from replay.formats.studies import study_file, study_folder
from replay.plotting.charts.scene import charts_of
from replay.plotting.export import figure_files
from replay.plotting.export.figures import Figures
from replay.plotting.figure_options import ONE_COLUMN, TWO_COLUMNS, FigureOptions
from replay.plotting.panels import FIT_PANELS
from replay.progress import Progress, part

_TABLES = (
    "stops",
    "median_stops",
    "surprises",
    "contrasts",
    "conditions",
    "participants",
    "sensitivity",
    "reader_effects",
    "differences",
)


def write(fit: Fit, folder: Path, progress: Progress) -> None:
    """Writes the fit into `folder`, with a subfolder for each group that was fitted by itself."""
    study_folder.protect_sources(fit.analysis.study, folder)
    names = file_names(f"{fit.options.by}-{value or 'none'}" for value in fit.groups)
    groups = {name: one for name, one in zip(names, fit.groups.values(), strict=True) if one}
    by_value = fit.by_value
    if by_value is not None:
        by_value = by_value.assign(folder=[name if name in groups else "" for name in names])
    with saving_results(folder, "fit") as scratch:
        share = 1 / (len(groups) + 1)
        _fill(fit, scratch, by_value, part(progress, 0, share))
        for done, (name, one) in enumerate(groups.items(), 1):
            (scratch / name).mkdir()
            _fill(one, scratch / name, None, part(progress, done * share, (done + 1) * share))
        progress(1, "Saving")


def _fill(fit: Fit, folder: Path, by_value: pd.DataFrame | None, progress: Progress) -> None:
    summary = report.summary(fit) | results.provenance(fit.analysis)
    (folder / "fit.json").write_bytes(study_file.to_json(summary))
    (folder / "methods.txt").write_text(report.methods(fit) + "\n", "utf-8", newline="\n")
    if script := r_script.script(fit.comparison):
        (folder / "stops.R").write_text(script, "utf-8", newline="\n")
    tables = {name: getattr(fit, name) for name in _TABLES}
    tables["reproduction"] = fit.reproduction and fit.reproduction.statistics
    marks = data_source.marks(fit.analysis.study)
    write_tables(tables | {"by_value": by_value}, folder, "fit_columns.csv", marks)
    for n, panel in enumerate(FIT_PANELS):
        progress(n / len(FIT_PANELS), "Drawing figures")
        _draw(fit, panel, folder)


def _draw(fit: Fit, panel: str, folder: Path) -> None:
    if not (charts := charts_of(panel, fit)):
        return
    width = TWO_COLUMNS if len(charts) > 1 else ONE_COLUMN
    figures = Figures(fit.analysis, FigureOptions().changed(panels=panel, width_mm=width), fit)
    sheet = figures.sheet(0)
    for kind in ("pdf", "png"):
        path = folder / f"{panel}.{kind}"
        path.write_bytes(figure_files.encode(sheet, kind, figures.recipe.metadata(0, path.name)))
