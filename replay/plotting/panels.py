"""Every panel that a figure can have. Options, dialogs, the Fit tab and exports loop over these.

A panel's drawing is named and not imported, so that listing the panels needs no Qt.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Panel:
    # A function in charts/, as "module:function", from a `Scene` (or a `Fit`) to a list of charts.
    draw: str
    # What it is drawn from: one trial, every reader of the screen's paragraphs, the fit.
    needs: Literal["trial", "readers", "trial and fit", "fit"]
    options: tuple[str, ...] = ()  # of `FigureOptions`, which apply only with such a panel
    page: str = ""  # of the Fit tab


_MOMENT = "fixation", "from_fixation"
PANELS = {
    "page": Panel("page:page_panel", "trial", (*_MOMENT, "crop", "layers", "numbers")),
    "gap": Panel("gap_plot:gap_panel", "trial", (*_MOMENT, "other_space")),
    "similarities": Panel("gap_plot:similarities_panel", "trial", (*_MOMENT, "other_space")),
    "kantor": Panel("searcher_plots:kantor_panel", "trial", (*_MOMENT, "level")),
    "boundaries": Panel("searcher_plots:boundaries_panel", "trial", (*_MOMENT, "level")),
    "heat": Panel("heat_map:heat_panel", "trial", ("measure",)),
    "heat-all": Panel("heat_map:mean_heat_panel", "readers", ("measure",)),
    "readers": Panel("readers_plots:readers_panel", "readers", ("fixation", "readers")),
    "chance": Panel("chance_plot:chance_panel", "trial and fit", _MOMENT),
    "effects": Panel("hazard_plots:effects_plots", "fit", page="Effects"),
    "median-stop": Panel("hazard_plots:median_stop_plots", "fit", page="Effects"),
    "survival": Panel("hazard_plots:survival_plots", "fit", page="Survival"),
    "calibration": Panel("hazard_plots:calibration_plots", "fit", page="Survival"),
    "surprises": Panel("hazard_plots:surprise_plots", "fit", page="Surprises"),
    "contrasts": Panel("fit_plots:contrast_plots", "fit", page="Contrasts"),
    "conditions": Panel("fit_plots:condition_plots", "fit", page="Conditions"),
    "choices": Panel("fit_plots:choice_plots", "fit", page="Choices"),
    "posterior": Panel("fit_plots:posterior_plots", "fit", page="Paper's score"),
    "errors": Panel("fit_plots:error_plots", "fit", page="Paper's score"),
    "counts": Panel("fit_plots:count_plots", "fit", page="Counts"),
    "parameters": Panel("fit_plots:parameter_plots", "fit", page="Parameters"),
    "stops": Panel("fit_plots:stop_plots", "fit", page="Lines"),
    "lines": Panel("fit_plots:line_plots", "fit", page="Lines"),
    "sensitivity": Panel("fit_plots:sensitivity_plots", "fit", page="Sensitivity"),
}
SCREEN_PANELS = tuple(name for name, panel in PANELS.items() if "fit" not in panel.needs)
FITTED_SCREEN_PANELS = tuple(name for name, panel in PANELS.items() if panel.needs != "fit")
FIT_PANELS = tuple(name for name, panel in PANELS.items() if panel.needs == "fit")
