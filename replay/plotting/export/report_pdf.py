"""Writes the report: one PDF about a whole study, for a supervisor or a supplement."""

from pathlib import Path

import numpy as np
import pandas as pd

from replay.analysis import checks, data_source, descriptives, methods, references
from replay.analysis.analysis import Analysis
from replay.analysis.moment import Moment, Scanpath
from replay.analysis.quality import outliers
from replay.errors import InputError
from replay.fitting import fit as fitting
from replay.fitting import report as fit_report
from replay.fitting import verdict
from replay.fitting.fit import Fit
from replay.fitting.fit_options import FitOptions
from replay.formats import results
from replay.formats.output import replacing
from replay.formats.studies import study_folder
from replay.formats.studies.named_files import without_folders
from replay.phrases import counted, number
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts.quality_plots import descriptive_plots, quality_plot
from replay.plotting.charts.scene import Scene, charts_of
from replay.plotting.export import figure_files
from replay.plotting.export.report_pages import ReportPages
from replay.plotting.export.sheet import Sheet
from replay.plotting.figure_options import TWO_COLUMNS, FigureOptions
from replay.plotting.report_options import ReportOptions
from replay.progress import Progress, part, silent
from replay.study.exclusion_rules import QUALITY
from replay.study.settings import READING_SETTINGS, Settings

_WORST_SCREENS = 15
_ACROSS = 4  # values of a variable, side by side in a table
_MOST_PLOTTED = 10  # values of a variable
_PLOTTED = ["duration", "gaze_duration", "skipped", "regressions"]
_CHECKS = "reader-effects", "reproduction", "calibration", "median-stop"
_LOOK = FigureOptions(width_mm=TWO_COLUMNS, letters=False)


def write(
    analysis: Analysis,
    path: Path,
    options: ReportOptions,
    fit_options: FitOptions,
    progress: Progress = silent,
) -> int:
    """Saves the report of an analysis at `path`, and returns its number of pages."""
    if path.suffix.lower() != ".pdf":
        raise InputError(f"{path}: a report is a PDF. End its name with .pdf.")
    study, analysis = analysis.study, analysis.only(fit_options.where)
    study_folder.protect_sources(study, path)
    progress(0, "Describing the reading")
    summary = descriptives.summary(analysis, fit_options.by)
    has_goal = bool(study.tables.presentations.goals[1])
    wanted = has_goal and options.fit
    fit = _fit(analysis, fit_options, part(progress, 0.1, 0.8)) if wanted else None

    progress(0.8, "Laying out the pages")
    name = (
        "The example"
        if study.folder == study_folder.EXAMPLE
        else study.folder and study.folder.name
    )
    footer = " · ".join(filter(None, (figure_files.SOFTWARE, study.notice)))
    recorded = "pointer data" if study.tables.by_pointer.any() else "eye movements"
    pages = ReportPages(options.title or f"{name or 'A study'}: {recorded} in reading", footer)
    pages.paragraph(data_source.statement(study), bold=True)
    if wanted:
        _verdict(pages, fit, fit_options)
    _data(pages, analysis)
    if fit:
        _checks(pages, fit)
    _descriptives(pages, summary)
    pages.heading("Methods")
    for paragraph in fit_report.paragraphs(fit) if fit else methods.paragraphs(analysis):
        pages.paragraph(paragraph)
    pages.heading("References")
    for reference in references.of(analysis, fitted=fit is not None):
        pages.paragraph(reference)
    # The long tables come last, for those who look things up.
    if fit:
        _fit_tables(pages, fit)
    _quality(pages, analysis)
    _exclusions(pages, analysis)
    _settings(pages, analysis, has_goal)
    content, count = pages.pdf(
        options.page_size, figure_files.describe(results.provenance(analysis))
    )
    progress(1, "Saving")
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    return count


def _fit(analysis: Analysis, options: FitOptions, progress: Progress) -> Fit | None:
    """Fits the stopping rules, or returns None if there are too few visits. Most designs lack the
    paper's strong condition, so that default gives way to all first visits."""
    if options.condition == FitOptions().condition and not fitting.can_fit(analysis, options):
        options = options.changed(condition="all")
    return fitting.fit(analysis, options, progress) if fitting.can_fit(analysis, options) else None


def _figure(pages: ReportPages, charts: list[Chart], caption: str = "") -> None:
    if charts and caption:
        pages.caption(caption)
    start = 0
    while start < len(charts):  # a row at a time, so that pages fill
        across = 3 if len(charts) - start == 3 else 2
        pages.figure(Sheet(charts[start : start + across], _LOOK))
        start += across


def _data(pages: ReportPages, analysis: Analysis) -> None:
    pages.heading("The data")
    pages.paragraph(methods.sample(analysis))
    pages.paragraph(methods.exclusions(analysis.excluded))
    for problem in checks.problems(analysis):
        pages.paragraph(f"To check: {problem}")
    sizes = np.diff(analysis.study.tables.presentations.offsets)
    if len(counting := np.flatnonzero(analysis.counted)):
        typical = counting[np.argsort(sizes[counting], kind="stable")[len(counting) // 2]]
        scene = Scene(Moment.whole_screen(Scanpath(analysis, int(typical))), _LOOK)
        _figure(pages, charts_of("page", scene), "The screen with the median number of fixations.")


def _quality(pages: ReportPages, analysis: Analysis) -> None:
    people, screens, settings = analysis.quality, analysis.screens, analysis.study.settings
    recorded = [name for name in QUALITY if people[name].notna().any()]
    missing = [QUALITY[name].label.lower() for name in QUALITY if name not in recorded]
    pages.heading("Participants and data quality")
    pages.caption(
        f"Very short fixations last under {settings.shortest:g} ms, and very long ones over "
        f"{settings.longest:g} ms. A shaded value lies far above the other participants'. "
        + (f"Not measured here: {', '.join(missing)}." if missing else "")
    )
    _quality_table(pages, people, ["participant", "screens"], recorded, outliers(people))
    plotted = [name for name in recorded if QUALITY[name].notable and screens[name].max() > 0]
    charts: list[Chart] = [
        quality_plot(screens, name, "screens", settings.exclude_screens) for name in plotted
    ]
    if len(screens) > 1:
        _figure(pages, charts, "Every screen's quality, from the best to the worst.")
    flags = outliers(screens)
    if count := int(flags.any(axis=1).sum()):
        # How far a value lies out, in the steps that matter for its measure.
        steps = pd.Series({name: QUALITY[name].notable for name in flags.columns})
        excess = ((screens[flags.columns] - screens[flags.columns].median()) / steps).where(flags)
        worst = excess.max(axis=1).nlargest(min(count, _WORST_SCREENS)).index
        rest = " These lie furthest out; screens.csv has them all." if count > len(worst) else ""
        pages.caption(f"Outliers: {counted(count, 'screen')} of {len(screens):,}.{rest}")
        keys = ["participant", "trial", "screen"]
        _quality_table(pages, screens.loc[worst], keys, ["fixations", *plotted], flags.loc[worst])


def _quality_table(
    pages: ReportPages, table: pd.DataFrame, keys: list[str], measures: list[str], far: pd.DataFrame
) -> None:
    text = table[keys].astype("str").rename(columns=str.capitalize)
    for name in measures:
        text[QUALITY[name].heading] = table[name].map(QUALITY[name].text)
    if table["excluded"].any():
        text["Excluded"] = np.where(table["excluded"], "yes", "")
    marked = np.zeros(text.shape, bool)
    marked[:, len(keys) : len(keys) + len(measures)] = far[measures]
    pages.table(text, marked)


def _exclusions(pages: ReportPages, analysis: Analysis) -> None:
    counts = analysis.excluded
    if not len(counts):
        return
    pages.heading("Exclusions")
    pages.caption(
        "Data with several reasons count under the first. The share is of all participants, "
        "screens or fixations, whichever the reason applies to."
    )
    sizes = {
        name: counts[name].map("{:,}".format) for name in ("participants", "screens", "fixations")
    }
    table = counts.assign(**sizes, percent=counts["percent"].map("{:.1f}".format))
    pages.table(table.rename(columns={"percent": "share (%)"}).rename(columns=str.capitalize))


def _descriptives(pages: ReportPages, summary: pd.DataFrame) -> None:
    by = summary["variable"].iloc[0]
    pages.heading(f"Reading, by {by}" if by else "Reading")
    pages.caption("The mean of participants' means, with its standard error between participants.")
    columns = {}
    for value, rows in summary.groupby("value", sort=False):
        means = [
            number(mean, 1) + ("" if np.isnan(se) else f" ({number(se, 1)})")
            for mean, se in zip(rows["mean"], rows["se"], strict=True)
        ]
        name = str(value) or ("(none)" if by else "Mean (SE)")
        columns[name] = [f"{rows['participants'].max():,}", *means]
    table = pd.DataFrame(columns)
    labels = pd.Series(["Participants", *descriptives.DESCRIPTIVES.values()], name="Measure")
    for start in range(0, len(columns), _ACROSS):
        pages.table(pd.concat([labels, table.iloc[:, start : start + _ACROSS]], axis=1))
    if 1 < len(columns) <= _MOST_PLOTTED:
        _figure(pages, descriptive_plots(summary, _PLOTTED))


def _verdict(pages: ReportPages, fit: Fit | None, asked: FitOptions) -> None:
    pages.heading("When readers stop")
    if not fit:
        pages.paragraph("There is no fit: too few first visits to a paragraph have a Gap.")
        return
    compared, condition = fit.comparison, fit.options.condition
    which = (
        "All first visits" if condition == "all" else f"First visits in the {condition} condition"
    )
    why = (
        f", as the {asked.condition} condition has too few" if condition != asked.condition else ""
    )
    pages.paragraph(verdict.headline(compared), bold=True, keep=True)
    _figure(pages, charts_of("effects", fit))
    pages.paragraph(f"{which} were fitted{why}. {fit_report.findings(fit)}")
    if compared.tests:
        pages.table(verdict.effects_table(compared))


def _checks(pages: ReportPages, fit: Fit) -> None:
    if not fit.reproduction:
        return
    pages.heading("Checks on the verdict")
    pages.paragraph(fit_report.reproduced(fit), keep=True)
    _figure(pages, [chart for panel in _CHECKS for chart in charts_of(panel, fit)])
    if fit.interactions:
        pages.caption(f"Odds ratios, with 95% intervals. {fit_report.differences(fit)}")
        pages.table(fit_report.differences_table(fit))


def _fit_tables(pages: ReportPages, fit: Fit) -> None:
    by_previous = "First visits, by how related to the goal the previous paragraph was."
    tables = {
        fit_report.BY_VALUE: fit_report.by_value_table(fit),
        by_previous: fit_report.contrast_table(fit),
        fit_report.SENSITIVITY: fit_report.sensitivity_table(fit),
    }
    if tables := {caption: table for caption, table in tables.items() if len(table)}:
        pages.heading("More tables of the fit")
    for caption, table in tables.items():
        pages.caption(caption)
        pages.table(table)


def _settings(pages: ReportPages, analysis: Analysis, has_goal: bool) -> None:
    settings, usual, rows = without_folders(analysis.study.settings), Settings(), []
    for name, field in Settings.fields(*() if has_goal else READING_SETTINGS).items():
        value = analysis.space.name if name == "space" else getattr(settings, name)
        if value not in ("", ()) and not name.startswith("exclude_"):
            text = f"{value:g}".replace("-", "−") if isinstance(value, float) else str(value)
            changed = getattr(settings, name) != getattr(usual, name)
            rows.append((field.title, text, field.description, changed))
    pages.heading("Settings")
    pages.caption("A shaded value is not the default.")
    table = pd.DataFrame(rows, columns=["Setting", "Value", "Meaning", "changed"])
    pages.table(table.iloc[:, :3], np.outer(table["changed"], [False, True, False]))
