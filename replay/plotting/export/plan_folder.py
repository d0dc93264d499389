"""Saves a power analysis as a folder: its curve, its figure, and what was assumed."""

from pathlib import Path

from replay.formats.column_meanings import write_tables
from replay.formats.output import saving_results
from replay.formats.studies import study_file
from replay.formats.studies.named_files import without_folders
from replay.plotting.charts.power_plot import power_plot
from replay.plotting.export import figure_files
from replay.plotting.export.sheet import Sheet
from replay.plotting.figure_options import ONE_COLUMN, FigureOptions
from replay.simulation.planning import Plan
from replay.version import __version__


def write(plan: Plan, folder: Path) -> None:
    about = {
        "version": 1,
        "replay": __version__,
        "summary": plan.summary,
        "assumptions": plan.assumptions,
        "participants": plan.participants,
        "goals": plan.goals,
        "options": plan.options.as_keywords()
        | {"rule": plan.rule.name, "texts": Path(plan.options.texts).name},
        "settings": without_folders(plan.settings),
    }
    sheet = Sheet([power_plot(plan)], FigureOptions(width_mm=ONE_COLUMN), "Simulated readers")
    with saving_results(folder, "plan") as scratch:
        (scratch / "plan.json").write_bytes(study_file.to_json(about))
        write_tables({"power": plan.curve, "goals": plan.by_goals}, scratch, "plan_columns.csv")
        for kind in ("pdf", "png"):
            (scratch / f"power.{kind}").write_bytes(figure_files.encode(sheet, kind, about))
