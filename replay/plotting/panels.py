"""Every panel that a figure can have. Options, dialogs, the Fit tab and exports loop over these.

A panel's drawing is named and not imported, so that listing the panels needs no Qt.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Panel:
    title: str
    # A function in charts/, as "module:function", from a `Scene` (or a `Fit`) to a list of charts.
    draw: str
    # What it is drawn from: one trial, every reader of the screen's paragraphs, the fit.
    needs: Literal["trial", "readers", "trial and fit", "fit"]
    options: tuple[str, ...] = ()  # of `FigureOptions`, which apply only with such a panel
    page: str = ""  # of the Fit tab
    needs_goal: bool = False


def _of_visit(title: str, draw: str, option: str) -> Panel:
    return Panel(title, draw, "trial", (*_MOMENT, option), needs_goal=True)


def _of_fit(title: str, draw: str, page: str) -> Panel:
    return Panel(title, draw, "fit", page=page)


_MOMENT = "fixation", "from_fixation"
PANELS = {
    "page": Panel(
        "The page",
        "page:page_panel",
        "trial",
        (*_MOMENT, "crop", "layers", "numbers", "fade", "tint"),
    ),
    "timeline": Panel("Timeline", "timeline:timeline_panel", "trial", _MOMENT),
    "gap": _of_visit("Gap against the stopping line", "gap_plot:gap_panel", "other_space"),
    "similarities": _of_visit(
        "Similarity to the goal", "gap_plot:similarities_panel", "other_space"
    ),
    "kantor": _of_visit("Kantor's searcher", "searcher_plots:kantor_panel", "level"),
    "boundaries": _of_visit("Kantor's quitting lines", "searcher_plots:boundaries_panel", "level"),
    "heat": Panel("Heat map, this reader", "heat_map:heat_panel", "trial", ("measure",)),
    "heat-all": Panel("Heat map, all readers", "heat_map:mean_heat_panel", "readers", ("measure",)),
    "heat-compare": Panel(
        "Heat maps of two conditions",
        "heat_map:compared_heat_panel",
        "readers",
        ("measure", "compare"),
    ),
    "readers": Panel(
        "Readers of the paragraph",
        "readers_plots:readers_panel",
        "readers",
        ("fixation", "readers"),
    ),
    "leaving": Panel("Where readers left", "leaving:leaving_panel", "readers", ("fixation",)),
    "chance": Panel(
        "Chance of stopping", "chance_plot:chance_panel", "trial and fit", _MOMENT, needs_goal=True
    ),
    "effects": _of_fit("Each rule's effect", "hazard_plots:effects_plots", "Effects"),
    "reader-effects": _of_fit(
        "Each reader's effect", "hazard_plots:reader_effect_plots", "Effects"
    ),
    "differences": _of_fit(
        "Effects by a variable", "hazard_plots:difference_plots", "By condition"
    ),
    "median-stop": _of_fit("Median stop", "hazard_plots:median_stop_plots", "Median stop"),
    "reproduction": _of_fit(
        "Observed and simulated stops", "hazard_plots:reproduction_plots", "Simulated stops"
    ),
    "survival": _of_fit("Share still reading", "hazard_plots:survival_plots", "Survival"),
    "calibration": _of_fit("Calibration", "hazard_plots:calibration_plots", "Survival"),
    "surprises": _of_fit("Surprising visits", "hazard_plots:surprise_plots", "Surprises"),
    "contrasts": _of_fit("Differences between conditions", "fit_plots:contrast_plots", "Contrasts"),
    "conditions": _of_fit("Reading by condition", "fit_plots:condition_plots", "Conditions"),
    "choices": _of_fit("Choices and confidence", "fit_plots:choice_plots", "Choices"),
    "posterior": _of_fit("The frontier", "fit_plots:posterior_plots", "Paper's score"),
    "errors": _of_fit("The paper's score", "fit_plots:error_plots", "Paper's score"),
    "counts": _of_fit("Counts of fixations", "fit_plots:count_plots", "Counts"),
    "parameters": _of_fit("The frontier's curves", "fit_plots:parameter_plots", "Parameters"),
    "stops": _of_fit("Predicted and observed stops", "fit_plots:stop_plots", "Lines"),
    "lines": _of_fit("Each participant's line", "fit_plots:line_plots", "Lines"),
    "sensitivity": _of_fit(
        "Other settings, and a placebo", "hazard_plots:sensitivity_plots", "Sensitivity"
    ),
}
SCREEN_PANELS = tuple(name for name, panel in PANELS.items() if "fit" not in panel.needs)
FITTED_SCREEN_PANELS = tuple(name for name, panel in PANELS.items() if panel.needs != "fit")
FIT_PANELS = tuple(name for name, panel in PANELS.items() if panel.needs == "fit")
