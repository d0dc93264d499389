"""A fit on disk: its numbers, its methods paragraph and its figures."""

from pathlib import Path

from replay.fitting import r_script, report
from replay.fitting.fit import Fit
from replay.formats import results
from replay.formats.output import saving_results, write_csv
from replay.formats.studies import study_file, study_folder
from replay.plotting.charts.scene import charts_of
from replay.plotting.export import figure_files
from replay.plotting.export.figures import Figures
from replay.plotting.figure_options import ONE_COLUMN, TWO_COLUMNS, FigureOptions
from replay.plotting.panels import FIT_PANELS
from replay.progress import Progress

_TABLES = (
    "stops",
    "median_stops",
    "surprises",
    "contrasts",
    "conditions",
    "participants",
    "sensitivity",
)


def write(fit: Fit, folder: Path, progress: Progress) -> None:
    study_folder.protect_sources(fit.analysis.study, folder)
    summary = report.summary(fit) | results.provenance(fit.analysis)
    with saving_results(folder, "fit") as scratch:
        (scratch / "fit.json").write_bytes(study_file.to_json(summary))
        (scratch / "methods.txt").write_text(report.methods(fit) + "\n", "utf-8", newline="\n")
        if script := r_script.script(fit.comparison):
            (scratch / "stops.R").write_text(script, "utf-8", newline="\n")
        for name in _TABLES:
            if (table := getattr(fit, name)) is not None:
                write_csv(table, scratch / f"{name}.csv")
        for n, panel in enumerate(FIT_PANELS):
            progress(n / len(FIT_PANELS), "Drawing figures")
            _draw(fit, panel, scratch)
        progress(1, "Saving")


def _draw(fit: Fit, panel: str, folder: Path) -> None:
    if not (charts := charts_of(panel, fit)):
        return
    width = TWO_COLUMNS if len(charts) > 1 else ONE_COLUMN
    figures = Figures(fit.analysis, FigureOptions().changed(panels=panel, width_mm=width), fit)
    sheet = figures.sheet(0)
    for kind in ("pdf", "png"):
        path = folder / f"{panel}.{kind}"
        path.write_bytes(figure_files.encode(sheet, kind, figures.recipe.metadata(0, path.name)))
